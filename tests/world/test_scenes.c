#include "support/testing.h"

#include <epoxy/gl.h>

enum { WIDTH = 96, HEIGHT = 54 };

typedef struct picture {
    uint8_t pixels[HEIGHT][WIDTH][4];
} picture;

static void write_hills(void)
{
    relief_error error;
    relief_field *hills = test_hills(65, 65, 2, 12, 3);
    assert_ok(relief_field_write(hills, "hills.exr", NULL, NULL, &error), error);
    relief_field_destroy(hills);
}

#define HILLS "version = 2\nterrain = hills.exr\nsize = 96x54\n"
#define GIANTS "[character giants]\ncount = 3\nheight = 15\nrange = 30\n"

static relief_world *open_scene(const char *text)
{
    write_hills();
    test_write_text("scene.ini", text);
    relief_error error;
    relief_world *world = relief_world_open("scene.ini", NULL, &error);
    assert_ok(world, error);
    return world;
}

static picture capture(relief_world *world, double seconds)
{
    picture taken;
    relief_image color = {WIDTH, HEIGHT, 4, RELIEF_PIXEL_U8, .pixels = taken.pixels};
    relief_error error;
    assert_ok(relief_world_capture(world, seconds, NULL, NULL, &color, NULL, NULL, &error), error);
    return taken;
}

static picture read_framebuffer(void)
{
    picture taken;
    for (int row = 0; row < HEIGHT; row++)
        glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, taken.pixels[row]);
    return taken;
}

static int count_changes(picture first, picture second, int tolerance)
{
    int changes = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            bool changed = false;
            for (int k = 0; k < 3; k++)
                changed |= abs(first.pixels[y][x][k] - second.pixels[y][x][k]) > tolerance;
            changes += changed;
        }
    return changes;
}

static relief_camera camera_at(relief_world *world, double seconds)
{
    relief_camera camera;
    relief_error error;
    assert_ok(relief_world_camera(world, seconds, &camera, &error), error);
    return camera;
}

TEST(it_opens_a_terrain_a_character_and_the_demo_without_drawing)
{
    write_hills();
    static const struct {
        const char *path;
        int width;
        bool peopled;
    } cases[] = {{"hills.exr", 65, false}, {"walker", 17, true}, {NULL, 1025, true}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        relief_error error;
        relief_world *world = relief_world_open(cases[k].path, NULL, &error);
        assert_ok(world, error);
        assert_int_equal(relief_terrain_get_shape(relief_world_terrain(world)).width,
                         cases[k].width);
        assert_int_equal(relief_world_characters(world, 0) != NULL, cases[k].peopled);
        assert_null(relief_world_characters(world, 1));
        assert_null(relief_world_renderer(world));
        relief_world_destroy(world);
    }
}

TEST(a_fault_is_told_on_opening_with_its_line_and_no_flag)
{
    write_hills();
    static const char *const cases[][2] = {
        {"terrain = absent.png\n", "scene.ini:1: absent.png"},
        {HILLS "path = absent.path\n", "scene.ini:4: absent.path"},
        {HILLS "[character a]\nmodel = absent.glb\n", "scene.ini:5: absent.glb"},
        {HILLS "eye = 1,2,3\nlook = 1,2,3\n", "are the same point"},
        {HILLS "from = 0,100\n", "the altitude is from"},
        {HILLS "path = absent.path\norbit = 3\n", "only one of them"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        test_write_text("scene.ini", cases[k][0]);
        relief_error error;
        assert_null(relief_world_open("scene.ini", NULL, &error));
        assert_contains(error.message, cases[k][1]);
        assert_null(strstr(error.message, "--"));
        assert_null(relief_world_open("scene.ini", NULL, NULL));
    }
    relief_scene scene = relief_scene_defaults();
    scene.terrain_count = 1;
    assert_null(relief_world_create(&scene, NULL, NULL));
}

TEST(a_scene_that_is_filled_in_draws_as_its_file_does)
{
    relief_world *from_file = open_scene(HILLS "water = 4\ncrowd = 2\ncharacter-height = 15\n");
    relief_scene scene = relief_scene_defaults();
    scene.terrain = &(const char *){"hills.exr"};
    scene.terrain_count = 1;
    scene.look.water = 4;
    scene.character.crowd.count = 2;
    scene.character.crowd.height = 15;
    relief_error error;
    relief_world *by_hand = relief_world_create(&scene, NULL, &error);
    assert_ok(by_hand, error);
    assert_int_equal(count_changes(capture(from_file, 3), capture(by_hand, 3), 0), 0);
    relief_world_destroy(by_hand);
    relief_world_destroy(from_file);
    relief_scene_release(&scene);
}

TEST(the_first_frame_fills_the_viewport_with_the_captured_picture)
{
    relief_world *world = open_scene(HILLS "quality = high\norbit = 8\n" GIANTS);
    relief_draw_stats stats;
    relief_error error;
    assert_ok(relief_world_draw(world, 2, NULL, NULL, &stats, &error), error);
    picture drawn = read_framebuffer();
    assert_int_equal(stats.characters, 3);
    assert_int_equal(count_changes(drawn, capture(world, 2), 2), 0);
    assert_true(count_changes(drawn, capture(world, 0), 2) > 100);
    assert_false(relief_world_draw(world, NAN, NULL, NULL, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    relief_world_destroy(world);
}

TEST(it_draws_ground_and_characters_into_a_hosts_scene)
{
    relief_world *world = open_scene(HILLS GIANTS);
    relief_camera camera = camera_at(world, 0);
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Y_UP, 1, 1000, matrices[0], matrices[1]);
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    picture cleared = read_framebuffer();
    relief_draw_stats stats;
    relief_error error;
    assert_ok(relief_world_draw_in_scene(world, 1, matrices[0], matrices[1], RELIEF_Y_UP, NULL,
                                         &stats, &error),
              error);
    assert_int_equal(stats.characters, 3);
    assert_in_range(count_changes(cleared, read_framebuffer(), 0), WIDTH * HEIGHT / 10,
                    WIDTH * HEIGHT * 9 / 10);
    relief_world_destroy(world);
}

TEST(changes_to_the_scene_show_in_the_next_frame)
{
    relief_world *edited = open_scene(HILLS GIANTS "at = 60,60\n");
    capture(edited, 0);
    relief_world_look(edited)->sun[0] = 80;
    relief_world_look(edited)->sun[1] = 50;
    relief_world_scene(edited)->shot.from[0] = 20;
    relief_world_scene(edited)->shot.from[1] = 30;
    relief_world_scene(edited)->time = 4;
    relief_world *fresh = open_scene(HILLS "sun = 80,50\nfrom = 20,30\n" GIANTS "at = 60,60\n");
    assert_int_equal(count_changes(capture(edited, 1), capture(fresh, 5), 3), 0);
    relief_world_destroy(fresh);
    relief_world_destroy(edited);
}

TEST(exaggerating_moves_the_ground_and_the_overview)
{
    relief_world *raised = open_scene(HILLS);
    camera_at(raised, 0);
    relief_world_exaggerate(raised, 2);
    relief_world *fresh = open_scene(HILLS "exaggerate = 2\n");
    assert_near(relief_terrain_height(relief_world_terrain(raised), 31, 47),
                relief_terrain_height(relief_world_terrain(fresh), 31, 47), 1e-4);
    assert_near(relief_vec3_distance(camera_at(raised, 0).eye, camera_at(fresh, 0).eye), 0, 1e-3);
    assert_near(relief_world_look(raised)->exaggeration, 2, 0);
    relief_world_destroy(fresh);
    relief_world_destroy(raised);
}

static double moved(const relief_characters *group, int member, const relief_placement *from)
{
    return relief_vec3_distance(group->placements[member].feet, from->feet);
}

TEST(one_who_is_steered_stays_put_while_the_others_walk)
{
    relief_world *world = open_scene(HILLS GIANTS);
    const relief_characters *giants = relief_world_characters(world, 0);
    relief_placement other = giants->placements[0];
    relief_placement start = giants->placements[1];
    relief_placement put = start;
    put.feet.x += 7;
    assert_true(relief_world_steer(world, giants, 1, &put, NULL));
    assert_true(relief_world_plan_walks(world, NULL, NULL));
    capture(world, 2);
    assert_near(moved(giants, 1, &put), 0, 0);
    assert_true(moved(giants, 0, &other) > 1);

    assert_true(relief_world_steer(world, giants, 1, NULL, NULL));
    assert_true(relief_world_place_characters(world, 0, NULL));
    assert_near(moved(giants, 1, &start), 0, 0);
    assert_false(relief_world_steer(world, giants, 3, &put, NULL));
    assert_false(relief_world_steer(world, &(relief_characters){.count = 1}, 0, &put, NULL));

    relief_world_look(world)->water = 1000;
    assert_true(relief_world_plan_walks(world, NULL, NULL));
    assert_int_equal(giants->count, 0);
    capture(world, 2);
    relief_world_destroy(world);
}

static void add_steered_giant(relief_world *world)
{
    relief_character giant = relief_character_defaults();
    relief_error error;
    const relief_characters *added = relief_world_add_characters(world, &giant, NULL, &error);
    assert_ok(added, error);
    assert_ptr_equal(added, relief_world_characters(world, 0));
    relief_placement at = {.feet = {64, 64, 10}, .facing = {0, 1}, .height = 30};
    assert_ok(relief_world_steer(world, added, 0, &at, &error), error);
}

TEST(a_character_can_be_added_before_or_after_the_first_frame)
{
    relief_world *early = open_scene(HILLS);
    relief_world *late = open_scene(HILLS);
    picture empty = capture(late, 0);
    add_steered_giant(early);
    add_steered_giant(late);
    assert_true(count_changes(capture(late, 0), empty, 8) > 5);
    assert_int_equal(count_changes(capture(late, 0), capture(early, 9), 0), 0);
    relief_world_destroy(late);
    relief_world_destroy(early);
}

TEST(the_look_that_was_changed_last_is_drawn)
{
    uint8_t red[3] = {255, 0, 0};
    relief_image texture = {1, 1, 3, RELIEF_PIXEL_U8, .pixels = red};
    assert_true(relief_image_write(&texture, "red.png", NULL, NULL));
    relief_world *world = open_scene(HILLS "texture = red.png\n[layer path]\n");
    relief_terrain *terrain = relief_world_terrain(world);
    assert_true(relief_terrain_paint_layer(terrain, (relief_rect){0, 0, 1, 1}, "path", NULL, NULL));
    picture first = capture(world, 0);
    relief_look *own = relief_world_look(world);
    relief_look loaded = *own;
    relief_look flooded = relief_look_defaults();
    flooded.water = 9;

    own->water = 3;
    assert_true(relief_terrain_set_look(terrain, &flooded, NULL));
    assert_true(count_changes(capture(world, 0), first, 8) > 100);
    assert_near(own->water, 9, 0);

    assert_true(relief_terrain_set_look(terrain, &flooded, NULL));
    *own = loaded;
    assert_int_equal(count_changes(capture(world, 0), first, 0), 0);

    flooded.texture = &texture; /* Only borrowed, so the world must not free it. */
    assert_true(relief_terrain_set_look(terrain, &flooded, NULL));
    relief_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_opens_a_terrain_a_character_and_the_demo_without_drawing),
        scratch_test(a_fault_is_told_on_opening_with_its_line_and_no_flag),
        scratch_test(a_scene_that_is_filled_in_draws_as_its_file_does),
        scratch_test(the_first_frame_fills_the_viewport_with_the_captured_picture),
        scratch_test(it_draws_ground_and_characters_into_a_hosts_scene),
        scratch_test(changes_to_the_scene_show_in_the_next_frame),
        scratch_test(exaggerating_moves_the_ground_and_the_overview),
        scratch_test(one_who_is_steered_stays_put_while_the_others_walk),
        scratch_test(a_character_can_be_added_before_or_after_the_first_frame),
        scratch_test(the_look_that_was_changed_last_is_drawn),
    };
    relief_error error;
    relief_headless *context = relief_headless_create(&error);
    assert_ok(context && relief_headless_use(context, WIDTH, HEIGHT, &error), error);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    relief_headless_destroy(context);
    return failed;
}
