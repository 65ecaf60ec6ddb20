/* The default look, held to the pictures in references/. After a change of the look that is meant,
 * `build/tests/app_references --remake` writes them again: look at them, and commit them. */
#include "relief_command.h"

#include <limits.h>
#include <stdio.h>

/* In levels of 255. Between its versions and instruction sets, llvmpipe differs by under 1.1 in a
 * block and 0.7 a pixel. 5% of any layer's linear color moves some block by over 1.8. */
#define BLOCK_TOLERANCE 1.5
#define PIXEL_TOLERANCE 1.2

enum { BLOCK = 16, WIDTH = 16 * BLOCK, HEIGHT = 9 * BLOCK, CHANNELS = 3, BYTES_A_PIXEL = 4 };

typedef struct viewpoint {
    const char *name, *eye, *look, *fov;
} viewpoint;

/* Between them, they show every layer. */
static const viewpoint viewpoints[] = {
    {"air", "5500,-900,1500", "3750,2700,-80", "36"},
    {"summit", "4100,2500,1000", "3750,3600,480", "36"},
    {"foot", "4000,1480,5.3", "3600,3500,-150", "60"},
};

static const char *const qualities[] = {"fast", "high"};

enum { VIEWPOINTS = sizeof viewpoints / sizeof *viewpoints };
enum { QUALITIES = sizeof qualities / sizeof *qualities };

/* The demo world without its hiker. `option` is one more word for the command, or NULL. */
static void render(const viewpoint *from, const char *quality, const char *option, const char *path)
{
    char size[32];
    snprintf(size, sizeof size, "%dx%d", WIDTH, HEIGHT);
    run_ok("render", "-o", path, "--size", size, "--crowd", "0", "--eye", from->eye, "--look",
           from->look, "--fov", from->fov, "--quality", quality, option);
}

static void name_reference(const viewpoint *from, const char *quality, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, RELIEF_SOURCE "/tests/app/references/%s_%s.png", from->name, quality);
}

static relief_image *read_picture(const char *path)
{
    relief_error error;
    relief_image *picture = relief_image_read(path, NULL, &error);
    assert_ok(picture, error);
    require(picture->width == WIDTH && picture->height == HEIGHT, "%s is not %dx%d pixels", path,
            WIDTH, HEIGHT);
    return picture;
}

typedef struct difference {
    double block; /* The largest of a block's mean color: it shows color, light and layers. */
    double pixel; /* The mean of each pixel's: it shows detail, which a block's mean hides. */
} difference;

static difference compare(const relief_image *first, const relief_image *second)
{
    int sums[HEIGHT / BLOCK][WIDTH / BLOCK][CHANNELS] = {0};
    int total = 0;
    for (int y = 0; y < HEIGHT; y++) {
        const uint8_t *first_row = relief_image_row(first, y);
        const uint8_t *second_row = relief_image_row(second, y);
        for (int x = 0; x < WIDTH; x++) {
            for (int c = 0; c < CHANNELS; c++) {
                int change = first_row[x * BYTES_A_PIXEL + c] - second_row[x * BYTES_A_PIXEL + c];
                sums[y / BLOCK][x / BLOCK][c] += change;
                total += abs(change);
            }
        }
    }
    double largest = 0;
    for (int row = 0; row < HEIGHT / BLOCK; row++)
        for (int column = 0; column < WIDTH / BLOCK; column++)
            for (int c = 0; c < CHANNELS; c++)
                largest = fmax(largest, abs(sums[row][column][c]));
    return (difference){largest / (BLOCK * BLOCK), (double)total / (WIDTH * HEIGHT * CHANNELS)};
}

static bool matches_reference(const viewpoint *from, const char *quality, const char *option)
{
    char path[PATH_MAX];
    name_reference(from, quality, path);
    render(from, quality, option, "t.png");
    relief_image *reference = read_picture(path);
    relief_image *picture = read_picture("t.png");
    difference found = compare(picture, reference);
    relief_image_destroy(reference);
    relief_image_destroy(picture);
    print_message("%s_%s.png: off by %.2f in a block and %.2f a pixel\n", from->name, quality,
                  found.block, found.pixel);
    return found.block <= BLOCK_TOLERANCE && found.pixel <= PIXEL_TOLERANCE;
}

TEST(the_default_look_is_that_of_the_references)
{
    int changed = 0;
    for (int v = 0; v < VIEWPOINTS; v++)
        for (int q = 0; q < QUALITIES; q++)
            changed += !matches_reference(&viewpoints[v], qualities[q], NULL);
    require(changed == 0,
            "%d pictures are off by more than %g in a block or %g a pixel; to see them or to "
            "accept them, run app_references --remake",
            changed, BLOCK_TOLERANCE, PIXEL_TOLERANCE);
}

TEST(a_slight_change_is_caught)
{
    assert_false(matches_reference(&viewpoints[0], "fast", "--haze=1.1"));
}

TEST(remake_the_references)
{
    for (int v = 0; v < VIEWPOINTS; v++) {
        for (int q = 0; q < QUALITIES; q++) {
            char path[PATH_MAX];
            name_reference(&viewpoints[v], qualities[q], path);
            render(&viewpoints[v], qualities[q], NULL, path);
        }
    }
}

int main(int count, char **words)
{
    /* A GPU filters and rounds in ways of its own. */
    setenv("RELIEF_DEVICE", "software", true);
    if (count == 2 && strcmp(words[1], "--remake") == 0) {
        const struct CMUnitTest remake[] = {cmocka_unit_test(remake_the_references)};
        return cmocka_run_group_tests(remake, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        scratch_test(the_default_look_is_that_of_the_references),
        scratch_test(a_slight_change_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
