/* --generate, in place of a file. */
#include "io/scene/contents.h"
#include "relief_command.h"

static void require_same_terrain(const char *first, const char *second)
{
    relief_field *a = relief_field_read(&first, 1, NULL, NULL, NULL);
    relief_field *b = relief_field_read(&second, 1, NULL, NULL, NULL);
    require(a && b && a->width == b->width && a->height == b->height && a->cell_x == b->cell_x,
            "%s is unlike %s", first, second);
    assert_memory_equal(a->heights, b->heights, relief_field_samples(a) * sizeof(float));
    relief_field_destroy(a);
    relief_field_destroy(b);
}

#define WORLD                                                                                      \
    "--seed", "5", "--cell", "3", "--range", "-5,80", "--octaves", "4", "--wavelength", "90",      \
        "--warp", "0.2", "--offset", "-9,70000"

TEST(it_is_the_terrain_that_generate_writes)
{
    run_ok("generate", "ridged", "--size", "40x30", WORLD, "-o", "a.r32");
    assert_string_equal(
        run_ok("convert", "--generate", "ridged", "--samples", "40x30", WORLD, "-o", "b.r32").err,
        "");
    require_same_terrain("a.r32", "b.r32");
}

TEST(a_scene_has_wilds_a_million_kilometres_out)
{
    test_write_text("a.ini", "generate = wilds\nseed = 4\nsamples = 40\noffset = 100000000,-7\n");
    run_ok("generate", "wilds", "--seed", "4", "--size", "40", "--offset", "100000000,-7", "-o",
           "a.r32");
    run_ok("convert", "a.ini", "-o", "b.r32");
    require_same_terrain("a.r32", "b.r32");
    run_ok("bake", "slope", "a.r32", "--water", "0", "-o", "c.r32");
    run_ok("bake", "slope", "a.ini", "-o", "d.r32");
    require_same_terrain("c.r32", "d.r32");
}

TEST(a_job_that_needs_an_edge_says_which_it_took)
{
    assert_contains(run_ok("convert", "--generate", "flat", "--size", "9", "-o", "a.r32").err,
                    "no edge, so this is of the 4097x4097 samples at its origin; --samples");
}

TEST(a_name_that_the_command_has_too_sets_both)
{
    run_ok("generate", "fbm", "--size", "40", "--seed", "5", "--wrap", "-o", "a.r32");
    run_ok("erode", "a.r32", "--seed", "5", "--wrap", "-o", "b.r32");
    run_ok("erode", "--generate", "fbm", "--samples", "40", "--seed", "5", "--wrap", "-o", "c.r32");
    require_same_terrain("b.r32", "c.r32");
}

TEST(the_command_line_replaces_a_scenes_terrain)
{
    run_ok("generate", "fbm", "--size", "20", "-o", "a.r32");
    run_ok("generate", "voronoi", "--size", "9", "-o", "b.r32");
    test_write_text("made.ini", "generate = voronoi\nsamples = 9\n");
    test_write_text("read.ini", "terrain = a.r32\n");
    run_ok("convert", "made.ini", "-o", "c.r32");
    require_same_terrain("b.r32", "c.r32");
    run_ok("convert", "made.ini", "a.r32", "-o", "c.r32");
    require_same_terrain("a.r32", "c.r32");
    run_ok("convert", "read.ini", "--generate", "voronoi", "--samples", "9", "-o", "c.r32");
    require_same_terrain("b.r32", "c.r32");
    run_refused(2, "is an input", "convert", "read.ini", "--generate", "fbm", "-o", "a.r32");
}

TEST(what_cannot_be_made_is_refused)
{
    run_refused(2, "--generate", "info", "a.r32", "--generate", "fbm");
    test_write_text("both.ini", "generate = fbm\nterrain = a.r32\n");
    run_refused(1, "both.ini:2", "info", "both.ini");
    run_refused(1, "40 MB", "info", "--generate", "fault", "--samples", "2000", "--memory", "39");
    run_refused(2, "endless", "info", "--generate", "fault", "--samples", "70000x2");
    run_refused(2, "--offset", "info", "--generate", "fault", "--offset", "1,1");
}

static relief_scene_terrain open_terrain(relief_scene *scene)
{
    relief_scene_terrain terrain;
    relief_description description;
    relief_error error;
    assert_ok(relief_scene_open_terrain(scene, RELIEF_VOIDS_AUTO, true, &terrain, &description,
                                        NULL, &error),
              error);
    return terrain;
}

TEST(a_world_is_a_field_or_a_source_by_its_size)
{
    test_write_text("a.ini", "generate = fbm\nsamples = 400x250\nseed = 8\nexaggerate = 1.7\n"
                             "memory = 1\noffset = -3,4\n");
    relief_scene scene;
    assert_true(relief_scene_read(&scene, "a.ini", NULL));
    relief_scene_terrain whole = open_terrain(&scene);
    require(whole.field && isnan(scene.look.water), "no field, or a sea");
    static const int heights[] = {251, 0};
    for (int k = 0; k < 2; k++) {
        scene.generating.size[0] = heights[k] ? 400 : 0;
        scene.generating.size[1] = heights[k];
        assert_true(relief_scene_write(&scene, "b.ini", NULL));
        relief_scene_release(&scene);
        assert_true(relief_scene_read(&scene, "b.ini", NULL));
        relief_scene_terrain streamed = open_terrain(&scene);
        relief_terrain_source source = streamed.source;
        require(!streamed.field && source.endless == !heights[k], "case %d", k);
        float row[400];
        assert_true(source.read(source.context, 0, (relief_rect){0, 99, 400, 1}, row, NULL));
        assert_memory_equal(row, relief_field_row(whole.field, 99), sizeof row);
        relief_scene_terrain_release(&streamed);
    }
    relief_scene_terrain_release(&whole);
    relief_scene_release(&scene);
}

TEST(a_sea_has_its_water_unless_the_scene_says)
{
    for (int k = 0; k < 2; k++) {
        relief_scene scene = relief_scene_defaults();
        scene.generating.method = RELIEF_GENERATOR_ISLAND;
        scene.generating.size[0] = 33;
        scene.look.water = k ? 7 : NAN;
        relief_scene_terrain terrain = open_terrain(&scene);
        assert_near(scene.look.water, k ? 7 : 0, 0);
        assert_int_equal(relief_scene_count_entry(&scene, 0), 0);
        relief_scene_terrain_release(&terrain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_is_the_terrain_that_generate_writes),
        scratch_test(a_scene_has_wilds_a_million_kilometres_out),
        scratch_test(a_job_that_needs_an_edge_says_which_it_took),
        scratch_test(a_name_that_the_command_has_too_sets_both),
        scratch_test(the_command_line_replaces_a_scenes_terrain),
        scratch_test(what_cannot_be_made_is_refused),
        scratch_test(a_world_is_a_field_or_a_source_by_its_size),
        cmocka_unit_test(a_sea_has_its_water_unless_the_scene_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
