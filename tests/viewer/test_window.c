#include "viewer/desktop.h"

#include <sys/stat.h>
#include <unistd.h>

enum { SIDE = 65, CELL = 4 };

static relief_field *write_hills(const char *name, double relief, uint32_t seed)
{
    relief_field *field = test_hills(SIDE, SIDE, CELL, relief, seed);
    relief_error error;
    assert_ok(relief_field_write(field, name, NULL, NULL, &error), error);
    return field;
}

/* The share of the pixels that differ plainly. */
static double difference(const relief_image *a, const relief_image *b)
{
    require(a && b && a->width == b->width && a->height == b->height, "no two such pictures");
    int count = 0;
    for (int k = 0; k < a->width * a->height; k++) {
        const uint8_t *first = (uint8_t *)a->pixels + (size_t)k * (size_t)a->channels;
        const uint8_t *second = (uint8_t *)b->pixels + (size_t)k * (size_t)b->channels;
        count +=
            abs(first[0] - second[0]) + abs(first[1] - second[1]) + abs(first[2] - second[2]) > 24;
    }
    return (double)count / (a->width * a->height);
}

/* How much the screen differs from `before`, which it replaces; banners are left out. */
static double change_since(relief_image **before)
{
    relief_image *after = desktop_screen();
    after->height = DESKTOP_HEIGHT * 2 / 3;
    double share = *before ? difference(*before, after) : 0;
    relief_image_destroy(*before);
    *before = after;
    return share;
}

static relief_vec3 ground_at(const relief_field *field, const relief_camera *camera, int x, int y)
{
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    relief_view view = relief_camera_view(camera, DESKTOP_WIDTH, DESKTOP_HEIGHT);
    relief_vec3 origin;
    relief_vec3 direction;
    relief_hit hit;
    relief_view_ray(&view, x, y, &origin, &direction);
    require(relief_ray_cast(pyramid, origin, direction, INFINITY, &hit), "no ground there");
    relief_pyramid_destroy(pyramid);
    return hit.point;
}

static double clearance(const relief_field *field, const relief_camera *camera)
{
    return camera->eye.z - relief_field_height(field, camera->eye.x, camera->eye.y);
}

TEST(each_key_changes_the_picture)
{
    relief_field_destroy(write_hills("t.r32", 60, 1));
    desktop_open("t.r32", "--lod", "grid", "--grid", "16");
    xdotool("key", "Tab");
    const char *keys[] = {"plus",   "minus", "p", "o", "bracketright",
                          "period", "y",     "i", "n", "g",
                          "g",      "l",     "t", "c", "x",
                          "m",      "b",     "v", "h"};
    relief_image *screen = NULL;
    change_since(&screen);
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        xdotool("key", keys[k]);
        require(change_since(&screen) > 1e-4, "%s changed nothing", keys[k]);
    }
    relief_image_destroy(screen);
    desktop_quit();
}

TEST(what_is_saved_is_what_is_seen_and_replaces_nothing)
{
    relief_field_destroy(write_hills("t.r32", 60, 1));
    test_write_text("relief-001.png", "mine");
    test_write_text("relief-001.ini", "mine");
    desktop_open("t.r32", "--water", "20", "--grid", "12");
    xdotool("key", "Tab", "p", "bracketleft", "i", "minus", "b", "j", "f", "x", "click", "5");
    relief_image *screen = NULL;
    change_since(&screen);
    xdotool("key", "F12", "F2");
    desktop_await("Saved relief-002.png");
    desktop_await("Saved relief-002.ini");
    desktop_quit();

    assert_int_equal(PROCESS_RUN(RELIEF_PROGRAM, "render", "relief-002.ini", "-o", "r.png").status,
                     0);
    relief_image *shot = relief_image_read("relief-002.png", NULL, NULL);
    relief_image *rendered = relief_image_read("r.png", NULL, NULL);
    assert_near(difference(shot, rendered), 0, 1e-3);
    shot->height = screen->height;
    assert_near(difference(shot, screen), 0, 1e-3);
    assert_string_equal(PROCESS_RUN("cat", "relief-001.png", "relief-001.ini").out, "minemine");
    relief_image_destroy(screen);
    relief_image_destroy(shot);
    relief_image_destroy(rendered);
}

TEST(the_mouse_acts_on_the_point_under_it)
{
    relief_field *field = write_hills("t.r32", 30, 2);
    desktop_open("t.r32", "--eye", "128,-60,200", "--look", "128,128,0");
    relief_camera before = desktop_resting_camera();
    relief_vec3 point = ground_at(field, &before, 300, 180);
    xdotool("mousemove", "300", "180", "click", "4", "click", "4");
    relief_camera after = desktop_resting_camera();
    assert_near(relief_vec3_distance(after.eye, point) / relief_vec3_distance(before.eye, point),
                exp(-0.4), 1e-6);
    assert_near(relief_vec3_distance(ground_at(field, &after, 300, 180), point), 0, 1e-3);

    xdotool("mousedown", "1", "mousemove", "340", "170", "mouseup", "1");
    after = desktop_resting_camera();
    assert_true(relief_camera_heading(&after) > 10);
    assert_near(relief_vec3_distance(ground_at(field, &after, 300, 180), point), 0, 1e-3);

    xdotool("mousemove", "300", "180", "mousedown", "3", "mousemove", "250", "150", "mouseup", "3");
    after = desktop_resting_camera();
    assert_near(relief_vec3_distance(ground_at(field, &after, 250, 150), point), 0, 1e-3);

    xdotool("click", "--repeat", "2", "--delay", "1", "1");
    assert_near(relief_vec3_distance(desktop_resting_camera().look, point), 0, 1e-3);

    xdotool("mousemove", "240", "300", "mousedown", "1", "mousemove", "240", "100", "mouseup", "1");
    after = desktop_resting_camera();
    assert_true(relief_camera_pitch(&after) > 45 && after.eye.z < 0);
    xdotool("key", "0");
    assert_near(relief_vec3_distance(desktop_resting_camera().eye, before.eye), 0, 1e-9);
    desktop_quit();
    relief_field_destroy(field);
}

TEST(the_walker_stays_on_the_ground_at_any_scale)
{
    relief_field *field = write_hills("t.r32", 20, 3);
    desktop_open("t.r32", "--eye", "128,20,90", "--look", "128,128,0");
    xdotool("key", "3");
    relief_camera before = desktop_resting_camera();
    assert_near(clearance(field, &before), 1.7, 1e-6);
    desktop_hold("w", 0.3);
    xdotool("key", "space", "p");
    relief_camera after = desktop_resting_camera();
    relief_field_scale(field, 1.25, 0, NULL);
    assert_true(after.eye.y > before.eye.y);
    assert_near(clearance(field, &after), 1.7, 1e-4);
    xdotool("mousemove_relative", "60", "0");
    after = desktop_resting_camera();
    assert_true(relief_camera_heading(&after) > relief_camera_heading(&before) + 3);

    xdotool("key", "2");
    desktop_hold("e", 0.3);
    after = desktop_resting_camera();
    assert_true(clearance(field, &after) > 1.8);
    xdotool("keydown", "shift+q", "sleep", "0.5", "keyup", "shift+q");
    after = desktop_resting_camera();
    assert_true(clearance(field, &after) > 1.699);
    desktop_quit();
    relief_field_destroy(field);
}

TEST(changed_files_reload_and_broken_ones_leave_the_view)
{
    relief_field_destroy(write_hills("t.png", 60, 1));
    test_write_text("s.ini", "terrain = t.png\nhaze = 0\n");
    desktop_open("s.ini", "--fov", "50");
    xdotool("key", "Tab", "l", "click", "4");
    relief_camera camera = desktop_resting_camera();
    relief_image *screen = NULL;
    change_since(&screen);

    test_write_text("t.png", "\x89PNG, or not");
    desktop_await("t.png: ");
    assert_near(change_since(&screen), 0, 0);
    relief_field_destroy(write_hills("t.png", 30, 2));
    desktop_await("Loaded");
    assert_true(change_since(&screen) > 0.01);
    relief_scene scene = desktop_scene();
    assert_true(scene.shot.wireframe);
    relief_scene_release(&scene);

    test_write_text("s.ini", "terrain = t.png\nhase = 2\n");
    desktop_await("s.ini:2: hase");
    test_write_text("s.ini", "terrain = t.png\nhaze = 2\nfov = 20\n");
    desktop_await("Loaded");
    scene = desktop_scene();
    assert_near(scene.look.haze, 2, 0);
    assert_near(scene.shot.fov, 50, 0);
    assert_near(relief_vec3_distance(desktop_resting_camera().eye, camera.eye), 0, 0);
    relief_scene_release(&scene);
    relief_image_destroy(screen);
    desktop_quit();
}

/* The share of the screen's lowest third that is an error's red panel. */
static double share_of_red(void)
{
    relief_image *screen = desktop_screen();
    int first = DESKTOP_HEIGHT * 2 / 3 * DESKTOP_WIDTH;
    int end = DESKTOP_HEIGHT * DESKTOP_WIDTH;
    int count = 0;
    for (int k = first; k < end; k++) {
        const uint8_t *pixel = (uint8_t *)screen->pixels + (size_t)k * (size_t)screen->channels;
        count += pixel[0] > 60 && pixel[0] > 2 * pixel[1];
    }
    relief_image_destroy(screen);
    return (double)count / (end - first);
}

TEST(a_tile_that_is_damaged_meanwhile_is_named_in_the_window)
{
    mkdir("set", S_IRWXU);
    const char *const names[] = {"set/t_x0_y0.exr", "set/t_x1_y0.exr", "set/t_x0_y1.exr",
                                 "set/t_x1_y1.exr"};
    for (int k = 0; k < 4; k++)
        relief_field_destroy(write_hills(names[k], 60, 1));
    desktop_open("set", "--quality", "fast");
    assert_near(share_of_red(), 0, 0.001);
    test_write_text(names[3], "lost");
    desktop_await("t_x1_y1.exr: ");
    desktop_await("Loaded");
    assert_true(share_of_red() > 0.05);
    relief_field_destroy(write_hills(names[3], 60, 1));
    desktop_await("Loaded");
    assert_near(share_of_red(), 0, 0.001);
    desktop_quit();
}

TEST(dropped_files_open_as_what_they_are)
{
    relief_field_destroy(write_hills("a.r32", 60, 1));
    relief_field_destroy(write_hills("b.png", 30, 2));
    uint8_t pixels[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0};
    assert_true(relief_image_write(&(relief_image){2, 2, 3, RELIEF_PIXEL_U8, .pixels = pixels},
                                   "photo.png", NULL, NULL));
    test_write_text("junk.txt", "no terrain");
    test_write_text("s.ini", "terrain = a.r32\nwater = 7\n");
    desktop_open("a.r32");
    desktop_drop("b.png");
    desktop_await("Loaded b.png");
    desktop_drop("photo.png");
    desktop_await("Loaded");
    /* A key that is pressed during a load is not undone by it. */
    xdotool("key", "--delay", "0", "F5", "x");
    desktop_await("Loaded");
    desktop_drop("junk.txt");
    desktop_await("junk.txt: ");
    relief_scene scene = desktop_scene();
    assert_string_equal(scene.terrain[0], "b.png");
    assert_string_equal(scene.texture, "photo.png");
    assert_true(scene.shot.axes);
    relief_scene_release(&scene);
    desktop_drop("s.ini");
    desktop_await("Loaded s.ini");
    scene = desktop_scene();
    assert_null(scene.texture);
    assert_near(scene.look.water, 7, 0);
    relief_scene_release(&scene);
    desktop_quit();
}

static double clock_seconds(void)
{
    relief_scene scene = desktop_scene();
    double seconds = scene.time;
    relief_scene_release(&scene);
    return seconds;
}

TEST(a_dropped_character_reloads_keeps_the_clock_and_is_steered)
{
    relief_field *field = write_hills("t.r32", 10, 1);
    mkdir("walk", S_IRWXU);
    test_write_text("walk/a_1.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    test_write_text("walk/a_2.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    desktop_open("t.r32");
    desktop_drop("walk");
    desktop_await("Loaded");
    test_write_text("walk/a_2.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 1 1 1\nf 1 2 3\n");
    desktop_await("a_2.obj");
    test_write_text("walk/a_2.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 2 3\n");
    desktop_await("Loaded");

    xdotool("key", "apostrophe");
    double paused = clock_seconds();
    xdotool("key", "apostrophe", "apostrophe", "apostrophe", "semicolon");
    assert_near(clock_seconds() - paused, 1.0 / 24, 1e-9);
    xdotool("key", "slash");
    for (int tries = 0; tries < 50 && clock_seconds() - paused <= 2.0 / 24; tries++)
        xdotool("sleep", "0.1");
    assert_true(clock_seconds() - paused > 2.0 / 24);

    xdotool("key", "4");
    relief_camera before = desktop_resting_camera();
    assert_true(clearance(field, &before) > 0 && clearance(field, &before) < 5);
    desktop_hold("w", 0.3);
    assert_true(relief_vec3_distance(desktop_resting_camera().eye, before.eye) > 0.01);
    desktop_quit();
    relief_field_destroy(field);
}

TEST(a_steered_character_swims_in_deep_water)
{
    relief_field *field = relief_field_create(SIDE, SIDE, 1, 1, NULL);
    require(field, "no memory");
    for (int k = 0; k < SIDE * SIDE; k++) /* An islet. */
        field->heights[k] = abs(k % SIDE - 32) < 3 && abs(k / SIDE - 32) < 3 ? 1 : -30;
    assert_true(relief_field_write(field, "t.r32", NULL, NULL, NULL));
    desktop_open("t.r32", "--water", "0", "--crowd", "1", "--character-at", "32,32",
                 "--character-range", "1", "--character-speed", "0", "--quality", "fast");
    xdotool("key", "4");
    desktop_resting_camera();
    desktop_hold("w", 5);
    relief_camera camera = desktop_resting_camera();
    assert_true(relief_field_height(field, camera.look.x, camera.look.y) < -2);
    assert_near(camera.look.z, 0.2, 0.2); /* Its shoulders. */
    desktop_quit();
    relief_field_destroy(field);
}

TEST(camera_keys_make_a_path_that_plays)
{
    relief_field_destroy(write_hills("t.r32", 60, 1));
    desktop_open("t.r32");
    xdotool("key", "k", "click", "5");
    relief_camera last = desktop_resting_camera();
    xdotool("key", "k");
    desktop_await("Key 2 of relief-001.path");
    size_t count = 0;
    relief_camera_key *keys = relief_camera_keys_read("relief-001.path", &count, NULL);
    require(keys && count == 2, "%zu keys", count);
    assert_near(relief_vec3_distance(keys[1].eye, last.eye), 0, 1e-6);
    xdotool("key", "r", "sleep", "0.5", "key", "r");
    relief_vec3 eye = desktop_resting_camera().eye;
    assert_near(relief_vec3_distance(keys[0].eye, eye) + relief_vec3_distance(eye, keys[1].eye),
                relief_vec3_distance(keys[0].eye, keys[1].eye), 1e-6);
    free(keys);
    desktop_quit();
}

TEST(a_still_view_rests)
{
    relief_field_destroy(write_hills("t.r32", 60, 1));
    desktop_open("t.r32");
    relief_image_destroy(desktop_screen());
    /* A late redraw may spoil one second. A viewer that spins spoils them all. */
    double used = INFINITY;
    for (int tries = 0; tries < 10 && used > 0.02; tries++) {
        double before = desktop_busy_seconds();
        sleep(1);
        used = desktop_busy_seconds() - before;
    }
    assert_near(used, 0, 0.02);
    desktop_quit();
}

TEST(a_bad_first_file_is_an_error)
{
    test_write_text("t.png", "no picture");
    process_result result = PROCESS_RUN(RELIEF_PROGRAM, "t.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "t.png: ");
}

#define window_test(name) cmocka_unit_test_setup_teardown(name, test_enter_scratch, desktop_clear)

TEST(raising_the_scale_keeps_the_ground_in_view_and_the_water_at_its_level)
{
    for (int high = 0; high < 2; high++) {
        relief_field *field = test_hills(65, 65, 4, 20, 3);
        relief_field_scale(field, 1, high ? 4000 : 0, NULL);
        assert_true(relief_field_write(field, "t.r32", NULL, NULL, NULL));
        /* The looked-at point is far under the ground. */
        desktop_open("t.r32", "--water", "5", "--eye", high ? "128,-100,4150" : "128,-100,150",
                     "--look", high ? "128,584,3730" : "128,584,-270");
        xdotool("key", "p", "p", "p", "p");
        relief_camera camera = desktop_resting_camera();
        relief_scene scene = desktop_scene();
        assert_near(scene.reading.exaggerate, pow(1.25, 4), 1e-9);
        assert_near(scene.look.water, 5, 0);
        double middle = relief_field_height(field, 128, 128) * scene.reading.exaggerate;
        assert_near(camera.eye.z - middle, 140, 25);
        relief_scene_release(&scene);
        desktop_quit();
        relief_field_destroy(field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(each_key_changes_the_picture),
        window_test(what_is_saved_is_what_is_seen_and_replaces_nothing),
        window_test(the_mouse_acts_on_the_point_under_it),
        window_test(the_walker_stays_on_the_ground_at_any_scale),
        window_test(changed_files_reload_and_broken_ones_leave_the_view),
        window_test(a_tile_that_is_damaged_meanwhile_is_named_in_the_window),
        window_test(dropped_files_open_as_what_they_are),
        window_test(a_dropped_character_reloads_keeps_the_clock_and_is_steered),
        window_test(a_steered_character_swims_in_deep_water),
        window_test(camera_keys_make_a_path_that_plays),
        window_test(a_still_view_rests),
        window_test(a_bad_first_file_is_an_error),
        window_test(raising_the_scale_keeps_the_ground_in_view_and_the_water_at_its_level),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
