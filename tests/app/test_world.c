/* The library draws a scene file exactly as the command does. */
#include "relief_command.h"

enum { WIDTH = 96, HEIGHT = 54 };

static void assert_library_draws(const char *input, double seconds, const char *picture)
{
    relief_error error;
    relief_image *expected = relief_image_read(picture, NULL, &error);
    assert_ok(expected, error);
    assert_int_equal(expected->width * expected->height, WIDTH * HEIGHT);
    relief_headless *context = relief_headless_create(&error);
    assert_ok(context && relief_headless_use(context, 1, 1, &error), error);
    uint8_t pixels[HEIGHT][WIDTH][4];
    relief_image drawn = {WIDTH, HEIGHT, 4, RELIEF_PIXEL_U8, .pixels = pixels};
    relief_world *world = relief_world_open(input, NULL, &error);
    assert_ok(world && relief_world_capture(world, seconds, NULL, NULL, &drawn, NULL, NULL, &error),
              error);
    assert_memory_equal(pixels, expected->pixels, sizeof pixels);
    relief_world_destroy(world);
    relief_headless_destroy(context);
    relief_image_destroy(expected);
}

#define SCENE "version = 2\nterrain = hills.png\nsize = 96x54\nwater = 3\ntime = 2\n"
#define SECTIONS                                                                                   \
    "[layer grass]\n[layer rock]\nmask = hills.png\n[character giants]\ncount = 3\nheight = 20\n"

TEST(a_still_and_a_frame_of_a_path_are_the_same_bits)
{
    run_ok("generate", "--size", "65", "--cell", "2", "--range", "0,20", "-o", "hills.png");
    test_write_text("still.ini", SCENE SECTIONS);
    run_ok("render", "still.ini", "-o", "still.png");
    assert_library_draws("still.ini", 0, "still.png");

    test_write_text("keys.path", "0 0 0 80 60 60 0\n1 90 -20 60 60 70 0\n");
    test_write_text("flight.ini", SCENE "path = keys.path\nfps = 2\n" SECTIONS);
    run_ok("render", "flight.ini", "-o", "flight.png");
    assert_library_draws("flight.ini", 0.5, "flight_0001.png");
}

TEST(so_is_the_demo_world)
{
    run_ok("render", "--size", "96x54", "-o", "demo.png");
    assert_library_draws(NULL, 0, "demo.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_still_and_a_frame_of_a_path_are_the_same_bits),
        scratch_test(so_is_the_demo_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
