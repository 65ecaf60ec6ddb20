#include "io/model/sources.h"
#include "io/paths.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/stat.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static char notes[2000];

static void keep_note(void *listener, const char *text)
{
    (void)listener;
    snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

static const relief_job job = {.note = keep_note};

static relief_model *read_text(const char *text)
{
    *notes = '\0';
    test_write_text("a.obj", text);
    relief_error error;
    relief_model *model = relief_model_read("a.obj", &job, &error);
    assert_ok(model, error);
    return model;
}

static void refuses(const char *text, const char *naming)
{
    test_write_text("a.obj", text);
    relief_error error;
    assert_null(relief_model_read("a.obj", NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_DATA);
    assert_contains(error.message, naming);
}

static void write_red_pixel(const char *path)
{
    relief_image image = {
        .width = 1, .height = 1, .channels = 3, .pixels = (uint8_t[]){200, 10, 20}};
    relief_error error;
    assert_ok(relief_image_write(&image, path, NULL, &error), error);
}

TEST(corners_index_three_separate_arrays)
{
    relief_model *model =
        read_text("o first\ng part\n" TRIANGLE "v 1 1 0\nvt 0.25 0.5\nvt 1\nvn 0 0 1\n"
                  "usemtl red\nf 1/2/1 2//1 4/1 3\n"
                  "o the second\nusemtl blue\nf -4/-1/-1 -3 -2\nusemtl red\nf 1 2 5\nv 2 2 2\n");
    const relief_corner corners[] = {{0, 1, 0},   {1, -1, 0},  {3, 0, -1},  {2, -1, -1},
                                     {0, 1, 0},   {1, -1, -1}, {2, -1, -1}, {0, -1, -1},
                                     {1, -1, -1}, {4, -1, -1}};
    const relief_face faces[] = {{0, 4, 0, 0}, {4, 3, 1, 1}, {7, 3, 0, 1}};
    assert_int_equal(model->face_count, 3);
    assert_memory_equal(model->corners, corners, sizeof corners);
    assert_memory_equal(model->faces, faces, sizeof faces);
    assert_memory_equal(model->texcoords, ((float[]){0.25F, 0.5F, 1, 0}), sizeof(float[4]));
    assert_string_equal(model->objects.items[1], "the second");
    assert_string_equal(notes, "");
    relief_model_destroy(model);
}

TEST(exporters_spellings_give_the_same_model)
{
    static const char *const spellings[] = {
        "\xef\xbb\xbfv -.5 0 0\r\nv\t1e0  0 0 1.0\r\n\r\n  v 0 +2.50 -0e-3 # top\r\nf 1 2 3",
        "V -0,5 0,0 0\rV 1 0 0\rV 0 2,5 0\rF 1/ 2// 3/0/0 \r",
        "v -5E-1, 0, 0\nv 1 \\\n0 0\n# C:\\models\\\nv 0 2.500000000000000000001 0\ns off\nf 1 \\ "
        "\n2 3\n",
        "v -0.5 0 0\nv 1. 0 0\nv 0 2.5 0\nvn -1.#IND00 -1.#IND00 0\nvn nan nan nan\nvt 0 "
        "-nan(ind)\nfo 1 2 3\n",
    };
    for (size_t k = 0; k < sizeof spellings / sizeof *spellings; k++) {
        relief_model *model = read_text(spellings[k]);
        assert_int_equal(model->position_count, 3);
        assert_int_equal(model->corner_count, 3);
        for (int n = 0; n < 9; n++)
            assert_near(model->positions[n], n == 0 ? -0.5 : n == 3 ? 1 : n == 7 ? 2.5 : 0, 0);
        assert_string_equal(notes, "");
        relief_model_destroy(model);
    }
}

TEST(faults_are_named_by_line)
{
    refuses(TRIANGLE "f 1 2 9\nf 1 2 3\n", "a.obj:4: expected one of the 3 vertices, not '9'");
    refuses(TRIANGLE "f 1 2 0\n", "a.obj:4");
    refuses(TRIANGLE "f 1 2 -4\n", "a.obj:4");
    refuses(TRIANGLE "f 1 2 99999999999999999999\n", "a.obj:4");
    refuses(TRIANGLE "f 1 2 3x\n", "a.obj:4");
    refuses("\nv 1 2\n", "a.obj:2: expected three coordinates");
    refuses("v 1,2,3\n", "a.obj:1");
    refuses("v 0 0 nan\n", "a.obj:1");
    refuses("v 0 0 1.#INF\n", "a.obj:1");
    refuses("v 0 0 1e39\n", "a.obj:1");
    refuses(TRIANGLE "vn 0 one 0\n", "a.obj:4");
    refuses("<html>\n", "has no vertices");
}

TEST(what_is_missing_is_a_note)
{
    test_write_text("b.mtl", "newmtl skin\nKd 0.5\nmap_Kd gone.png\nnewmtl cut\nmap_Kd cut.png\n");
    test_write_text("cut.png", "\x89PNG\r\n");
    relief_model *model =
        read_text("mtllib gone.mtl\nmtllib b.mtl\n" TRIANGLE "usemtl skin\nf 1/1 2/1 3/1\n"
                  "usemtl cut\nf 1 2 3\nusemtl other\nf 1 2 3\nf 1 2\nl 1 2\n");
    const char *expected[] = {"'gone.mtl' is missing",
                              "'gone.png' is missing",
                              "cut.png",
                              "'other' is not defined",
                              "3 corners name",
                              "a.obj:12",
                              "a.obj:13"};
    for (size_t k = 0; k < sizeof expected / sizeof *expected; k++)
        assert_contains(notes, expected[k]);
    assert_int_equal(model->face_count, 3);
    assert_int_equal(model->corners[0].texcoord, -1);
    assert_int_equal(model->materials[0].texture, -1);
    assert_near(model->materials[0].color[2], 0.5, 0);
    relief_model_destroy(model);
}

static void check_dressed(const relief_model *model)
{
    assert_int_equal(model->texture_count, 1);
    assert_int_equal(((uint8_t *)model->textures[0]->pixels)[0], 200);
    const relief_model_material *first = &model->materials[0];
    assert_string_equal(first->name, "Material #1");
    assert_near(first->color[1], 1, 0);
    assert_near(first->texture_scale[1], 3, 0);
    assert_near(first->texture_offset[0], 0.5, 0);
    assert_true(first->cutout);
    assert_near(model->materials[1].color[1], 0.25, 0);
    assert_int_equal(model->materials[1].texture, 0);
    assert_near(model->colors[0], 0.2159, 0.003);
    assert_near(model->colors[3], 1, 0.003);
}

TEST(materials_are_found_as_named_elsewhere_and_survive_writing)
{
    mkdir("maps", S_IRWXU);
    write_red_pixel("maps/my skin.png");
    test_write_text("my things.mtl",
                    "newmtl Material #1\r\n\tKd 0 0 0\r\n\tmap_Kd -clamp on -s 2 3 1 -o 0.5 "
                    "C:\\art\\maps\\My Skin.PNG\r\n"
                    "map_d x.png\nNEWMTL cloth\nkd 1 0.25 0 # orange\nmap_kd \"maps/my skin.png\"\n"
                    "newmtl unused\nmap_Kd gone.png\n");
    relief_model *model = read_text("mtllib My Things.mtl\nv 9 9 9 128 0 0\n" TRIANGLE
                                    "usemtl Material #1\nf 1 2 3\nusemtl Cloth\nf 2 3 4\n");
    assert_string_equal(notes, "");
    check_dressed(model);
    relief_error error;
    assert_ok(relief_model_write(model, "b.obj", NULL, &error), error);
    relief_model *again = relief_model_read("b.obj", &job, &error);
    assert_ok(again, error);
    assert_string_equal(notes, "");
    check_dressed(again);
    assert_memory_equal(again->positions, model->positions, sizeof(float[12]));

    int files = test_count_files();
    assert_false(relief_model_write(model, "a.obj", NULL, &error));
    assert_contains(error.message, "a.obj: is an input");
    assert_int_equal(test_count_files(), files);

    test_write_text("c.mtl", "newmtl mine\n");
    for (int run = 0; run < 2; run++)
        assert_ok(relief_model_write(model, "c.obj", NULL, &error), error);
    assert_int_equal(test_count_files(), files + 4); /* With c_2.mtl and c_2_1.png. */
    char *kept = relief_file_read("c.mtl", 100, NULL, &error);
    assert_string_equal(kept, "newmtl mine\n");
    free(kept);
    relief_model_destroy(again);
    again = relief_model_read("c.obj", &job, &error);
    assert_ok(again, error);
    check_dressed(again);
    relief_model_destroy(model);
    relief_model_destroy(again);
}

static void write_frame(const char *path, int x, const char *rest)
{
    char text[200];
    snprintf(text, sizeof text, "v %d 0 0\nv %d 1 0\nv %d 0 1\n%s", x, x, x, rest);
    test_write_text(path, text);
}

static relief_clip *read_frames(const char *const *sources, int count, relief_error *error)
{
    relief_clip_options options = relief_clip_defaults();
    options.interpolation = RELIEF_INTERPOLATION_LINEAR;
    options.key_rate = 2;
    *notes = '\0';
    return relief_clip_read(sources, count, &options, &job, error);
}

static void check_x(const char *const *sources, int count, double seconds, double x)
{
    relief_error error;
    relief_clip *clip = read_frames(sources, count, &error);
    assert_ok(clip, error);
    float pose[9];
    relief_clip_pose(clip, seconds, pose, NULL);
    assert_near(pose[0], x, 1e-5);
    relief_clip_destroy(clip);
}

TEST(frames_go_by_their_numbers_and_only_their_vertices_count)
{
    mkdir("walk", S_IRWXU);
    write_frame("walk/r2_10_v3.obj", 10, "vn 0 0 1\nf 3//1 2//1 1//1\n");
    write_frame("walk/r2_2_v3.OBJ", 2, "f 1 2 3\n");
    write_frame("walk/r2_4_v3.obj", 4, "");
    write_frame("walk/pose.obj", 99, "");
    check_x((const char *[]){"walk"}, 1, 2.5, 7);
    assert_contains(notes, "pose.obj: has no number");
    check_x((const char *[]){"walk/r2_*"}, 1, 4 + 1.5, 6); /* Half-way back to the first. */
    check_x((const char *[]){"walk/r2_10_v3.obj", "walk/r2_4_v3.obj"}, 2, 1, 6);
    check_x((const char *[]){"walk/pose.obj", "walk/r2_4_v3.obj"}, 2, 0.5, 4);
    check_x((const char *[]){"walk/pose.obj"}, 1, 3, 99);
    assert_true(relief_is_character("walk", NULL));
    assert_false(relief_is_character("walk.png", NULL));
}

TEST(sequences_that_do_not_fit_are_refused_by_name)
{
    relief_error error;
    assert_null(read_frames((const char *[]){"."}, 1, &error));
    assert_contains(error.message, "no OBJ files");
    write_frame("a1.obj", 0, "f 1 2 3\n");
    write_frame("a2.obj", 0, "v 1 1 1\n");
    write_frame("a3.obj", 0, "v 1 1\n");
    assert_null(read_frames((const char *[]){"a*.obj"}, 1, &error));
    assert_contains(error.message, "a2.obj: has 4 vertices, but the first frame, a1.obj, has 3");
    assert_null(read_frames((const char *[]){"a[13].obj"}, 1, &error));
    assert_contains(error.message, "a3.obj:4");
    write_frame("b1.obj", 0, "");
    assert_null(read_frames((const char *[]){"."}, 1, &error));
    assert_contains(error.message, "b1.obj: has the same number as ./a1.obj");
}

TEST(dissolve_blends_unless_it_would_hide_the_model)
{
    static const struct {
        const char *library;
        float opacity;
    } cases[] = {{"newmtl a\nd 0.25\n", 0.25F},
                 {"newmtl a\nTr 0.25\n", 0.75F},
                 {"newmtl a\nd 1\nTr 0.5\n", 1},
                 {"newmtl a\nd 0\n", 1}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        test_write_text("a.mtl", cases[k].library);
        relief_model *model = read_text("mtllib a.mtl\nusemtl a\n" TRIANGLE "f 1 2 3\n");
        assert_near(model->materials[0].opacity, cases[k].opacity, 0);
        assert_int_equal(model->materials[0].blended, cases[k].opacity < 1);
        relief_model_destroy(model);
    }
}

TEST(wrapping_alpha_sides_and_emission_survive_writing)
{
    write_red_pixel("skin.png");
    test_write_text("a.mtl", "newmtl a\nmap_Kd skin.png\nKe 2 1 0\nmap_Ke skin.png\n");
    relief_model *model = read_text("mtllib a.mtl\nusemtl a\n" TRIANGLE "f 1 2 3\n");
    relief_model_material *own = model->materials;
    own->wrap[0] = RELIEF_WRAP_MIRROR;
    own->wrap[1] = RELIEF_WRAP_CLAMP;
    own->nearest = own->single_sided = true;
    for (int blended = 0; blended < 2; blended++) {
        own->blended = blended;
        own->cutout = !blended;
        own->opacity = blended ? 1 : 0.75F;
        own->cutoff = blended ? 0.5F : 0.625F;
        relief_error error;
        assert_ok(relief_model_write(model, "b.obj", NULL, &error), error);
        relief_model *again = relief_model_read("b.obj", NULL, &error);
        assert_ok(again, error);
        const relief_model_material *read = again->materials;
        assert_memory_equal(read->wrap, own->wrap, sizeof own->wrap);
        assert_true(read->nearest && read->single_sided);
        assert_true(read->blended == own->blended && read->cutout == own->cutout);
        assert_near(read->opacity, own->opacity, 0);
        assert_near(read->cutoff, own->cutoff, 0);
        assert_near(read->emission[0], 2, 0);
        assert_int_equal(read->emission_texture, 0);
        relief_model_destroy(again);
    }
    relief_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(corners_index_three_separate_arrays),
        scratch_test(exporters_spellings_give_the_same_model),
        scratch_test(faults_are_named_by_line),
        scratch_test(what_is_missing_is_a_note),
        scratch_test(materials_are_found_as_named_elsewhere_and_survive_writing),
        scratch_test(frames_go_by_their_numbers_and_only_their_vertices_count),
        scratch_test(sequences_that_do_not_fit_are_refused_by_name),
        scratch_test(dissolve_blends_unless_it_would_hide_the_model),
        scratch_test(wrapping_alpha_sides_and_emission_survive_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
