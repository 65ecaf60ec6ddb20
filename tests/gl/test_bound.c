/* The pixel-error bound at each pixel, in every way of drawing, while the terrain is edited. The
 * terrain is a solid, with its sides and its water, so a crack or a stray skirt breaks it too. */
#include "base/random.h"
#include "terrain/terrain.h"
#include "ways.h"

enum { WIDTH = 128, HEIGHT = 72, STEPS = 24 };

/* Where an edge ends in the middle of another, as a side's does, a pixel may slip between them. */
enum { PINHOLES = 1 };

/* Pixels by which a rasterizer may move an edge. */
#define RASTER_SLACK 0.03

typedef struct shot {
    const relief_terrain *terrain;
    relief_view view;
    double water, nearest, farthest;
    double curvature;
} shot;

/* In pixels; 0 on the solid's surface. */
typedef struct distance {
    double outside, inside;
} distance;

static distance distance_from_solid(const shot *taken, int pixel, double depth)
{
    const relief_view *view = &taken->view;
    int row = pixel / WIDTH;
    relief_vec3 origin;
    relief_vec3 direction;
    relief_view_ray(view, pixel % WIDTH + 0.5, row + 0.5, &origin, &direction);
    relief_vec3 point =
        relief_view_lower(view, -taken->curvature, relief_vec3_along(origin, direction, depth));
    double metres = (view->ortho ? 1 : depth) / view->focal;
    double slack = RASTER_SLACK * metres;
    double base = relief_terrain_base(taken->terrain);
    double low = INFINITY;
    double high = -INFINITY;
    for (int k = 0; k < 9; k++) {
        int north = k / 3 - 1;
        double top = relief_terrain_height(taken->terrain, point.x + slack * (k % 3 - 1),
                                           point.y + slack * north);
        top = top < taken->water ? taken->water : top;
        low = fmin(low, isnan(top) ? base : top);
        high = fmax(high, top);
    }
    return (distance){fmax(fmax(point.z - high, base - point.z), 0) / metres,
                      fmax(fmin(low - point.z, point.z - base), 0) / metres};
}

/* `exact` is the depth that the full mesh shows, before which the ray is in the open. */
static double error_at(const shot *taken, int pixel, double shown, double exact)
{
    double worst = 0;
    /* Or it is the full mesh's own triangle, which a rasterizer misplaces if it is edge-on. */
    if (shown > 0 && fabs(shown - exact) > 1e-5 * exact) {
        distance found = distance_from_solid(taken, pixel, shown);
        worst = fmax(found.outside, found.inside);
    }
    double passed = (shown > 0 ? shown : taken->farthest) - exact;
    for (int k = 0; exact > 0 && passed > 0 && k < STEPS; k++, passed *= 0.7)
        worst = fmax(worst, distance_from_solid(taken, pixel, exact + passed).inside);
    return worst;
}

static relief_image *capture_depth(studio *set, const shot *taken,
                                   const relief_draw_options *options)
{
    relief_image *depth = NULL;
    relief_image_destroy(studio_capture(set, &taken->view, options, &depth));
    return depth;
}

/* `mirrors` has a bit for each of the picture's axes that the host's projection turns over. */
static relief_image *depth_in_scene(studio *set, const shot *taken,
                                    const relief_draw_options *options, int mirrors)
{
    double nearest = taken->nearest;
    double range = taken->farthest - nearest;
    float view[16];
    float projection[16];
    relief_view_matrices(&taken->view, RELIEF_Y_UP, nearest, taken->farthest, view, projection);
    for (int k = 0; k < 16; k++)
        projection[k] *= mirrors >> k % 4 & 1 ? -1 : 1;
    glViewport(0, 0, WIDTH, HEIGHT);
    glClear(GL_DEPTH_BUFFER_BIT);
    relief_error error;
    relief_image *depth = relief_image_create(WIDTH, HEIGHT, 1, RELIEF_PIXEL_F32, &error);
    assert_ok(depth && relief_renderer_draw_in_scene(set->renderer, view, projection, RELIEF_Y_UP,
                                                     options, NULL, &error),
              error);
    static float stored[HEIGHT][WIDTH];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, stored);
    for (int y = 0; y < HEIGHT; y++) {
        float *row = relief_image_row(depth, y);
        for (int x = 0; x < WIDTH; x++) {
            double z = stored[mirrors & 2 ? y : HEIGHT - 1 - y][mirrors & 1 ? WIDTH - 1 - x : x];
            double metres = taken->view.ortho
                                ? nearest + z * range
                                : taken->farthest * nearest / (taken->farthest - z * range);
            row[x] = z == 1 ? 0 : (float)metres;
        }
    }
    return depth;
}

enum { ON_FOOT, ALOFT, PARALLEL, LONG_LENS, CROPPED, FROM_OUTSIDE, SHOT_KINDS };

static shot aim(const relief_terrain *terrain, double water, relief_vec3 target, int kind,
                uint64_t *seed)
{
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    double extent = fmax(shape.width * shape.cell_x, shape.height * shape.cell_y) +
                    fmax(shape.span.high - shape.span.low, 0);
    const double ranges[SHOT_KINDS] = {0.1, 0.3, 3, 12, 0.2, 1};
    const double fovs[SHOT_KINDS] = {70, 60, 10, 1.5, 80, 40};
    const double altitudes[SHOT_KINDS] = {1, 70, 50, 30, 40, 12};
    /* The curve shows through a long lens, and from no further than a low orbit. */
    bool placed = shape.place->crs;
    double range = fmin(extent * ranges[kind], placed ? 1.2e6 : INFINITY);
    double azimuth = relief_random_between(seed, 0, 360);
    double altitude = altitudes[kind] * relief_random_between(seed, 0.3, 1);
    target.z = fmax(target.z, water);
    relief_vec3 eye = relief_vec3_along(target, relief_vec3_from_angles(azimuth, altitude), range);
    eye.z = fmax(eye.z, relief_terrain_height(terrain, eye.x, eye.y) + 3 * shape.cell_x);
    relief_camera camera = {eye, target, fovs[kind] / (placed ? 5 : 1), kind == PARALLEL};
    int zoom = kind == CROPPED ? 3 : 1;
    relief_view whole = relief_camera_view(&camera, zoom * WIDTH, zoom * HEIGHT);
    return (shot){terrain,
                  relief_view_crop(&whole, zoom / 2 * 150, zoom / 2 * 50, WIDTH, HEIGHT),
                  water,
                  fmax(range - 2 * extent, shape.cell_x / 4),
                  range + 2 * extent,
                  relief_view_curvature(&whole, relief_terrain_field(terrain))};
}

/* Returns the number of pixels that show the terrain. */
static int check_shot(studio *whole, studio sets[WAYS], const shot *taken, int number)
{
    relief_draw_options full = way_options(WAY_FAST);
    full.lod.method = RELIEF_LOD_FULL;
    /* What the curve is taken to hide is on trial too. */
    relief_vec3 eye = taken->view.eye;
    full.lod.cull_hidden =
        taken->curvature == 0 || isnan(relief_terrain_height(taken->terrain, eye.x, eye.y));
    relief_image *exact = capture_depth(whole, taken, &full);
    int cover = 0;
    for (way which = 0; which < WAYS; which++) {
        relief_draw_options options = way_options(which);
        options.lod.pixel_error = (double[]){NAN, 0.3, NAN, 6, NAN}[number % 5];
        options.lod.cull_hidden = number % 11 != 10;
        options.lod.host_curves = options.complete = true;
        if (taken->curvature > 0 && !sets[which].source && which == WAY_SOFTWARE && number % 4 == 0)
            options.lod.method = RELIEF_LOD_BLOCKS;
        bool hosted = number % 7 < 3 && taken->nearest > taken->farthest / 500;
        relief_image *depth = hosted ? depth_in_scene(&sets[which], taken, &options, number % 7)
                                     : capture_depth(&sets[which], taken, &options);
        int broken = 0;
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            float shown = ((float *)depth->pixels)[pixel];
            double error = error_at(taken, pixel, shown, ((float *)exact->pixels)[pixel]);
            cover += shown > 0;
            broken += !(error <= relief_draw_pixel_error(&options) + RASTER_SLACK);
            require(broken <= PINHOLES, "%s, shot %d: pixel (%d, %d) is %g off", way_names[which],
                    number, pixel % WIDTH, pixel / WIDTH, error);
        }
        relief_image_destroy(depth);
    }
    relief_image_destroy(exact);
    return cover / WAYS;
}

/* Makes the last edit on `streamed` too, and fills its holes on both: there the rim of a hole is
 * only as fine as a pixel. */
static void repeat_edit(relief_terrain *terrain, relief_terrain *streamed, uint64_t seen)
{
    enum { MOST = 40 * 40 };
    relief_change change;
    if (!relief_terrain_next_change(terrain, &seen, &change))
        return;
    float heights[MOST];
    relief_terrain_read(terrain, change.rect, heights);
    for (int k = 0; k < change.rect.width * change.rect.height; k++)
        heights[k] = isnan(heights[k]) ? 0 : heights[k];
    assert_true(relief_terrain_write(terrain, change.rect, heights, NULL) &&
                relief_terrain_write(streamed, change.rect, heights, NULL));
}

/* Takes over the field. The first shots are of the ground as it is, and each later one of an edit.
 */
static void check_held(relief_field *field, bool streamed, double water, int shots, uint64_t seed)
{
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.water = water;
    look.background.kind = RELIEF_BACKGROUND_TRANSPARENT;
    studio set = studio_open(field, &look);
    studio drawn = streamed ? studio_open_streamed(relief_field_copy(field, NULL), &look) : set;
    studio sets[WAYS];
    for (way which = 0; which < WAYS; which++)
        sets[which] = way_open(which, &drawn, &look);
    relief_terrain *terrain = relief_lod_terrain(set.lod);
    relief_vec3 target = {relief_field_extent_x(field) / 2, relief_field_extent_y(field) / 2, 0};
    int cover = 0;
    for (int number = 0; number < shots; number++) {
        uint64_t seen = terrain->changes.count;
        if (number >= shots / 4)
            target = edit_at_random(terrain, &seed);
        if (streamed)
            repeat_edit(terrain, relief_lod_terrain(drawn.lod), seen);
        shot taken = aim(terrain, water, target, number % SHOT_KINDS, &seed);
        cover += check_shot(&set, sets, &taken, number);
    }
    assert_true(cover > shots * WIDTH * HEIGHT / 100);
    for (way which = 0; which < WAYS; which++)
        relief_renderer_destroy(sets[which].renderer);
    if (streamed)
        studio_close(&drawn);
    studio_close(&set);
}

static void check_terrain(relief_field *field, double water, int shots, uint64_t seed)
{
    check_held(field, false, water, shots, seed);
}

TEST(it_holds_on_streamed_ground)
{
    check_held(test_hills(700, 530, 2, 250, 11), true, 60, 18, 11);
    check_held(studio_place(test_hills(513, 600, 1000, 3000, 12)), true, 1400, 12, 12);
    check_held(test_hills(7, 66, 1, 5, 6), true, NAN, 4, 6);
}

TEST(it_holds_on_hills_of_an_odd_size)
{
    check_terrain(test_hills(203, 139, 2, 50, 1), NAN, 24, 1);
}

TEST(it_holds_on_water_and_oblong_cells)
{
    relief_field *field = test_hills(129, 194, 30, 600, 2);
    field->cell_y = 17;
    check_terrain(field, 260, 24, 2);
}

/* Its triangles are long, so that a hole opens beside one, and only walls close a seam's gaps. */
TEST(it_holds_on_a_smooth_plain)
{
    relief_field *field = test_hills(258, 130, 0.05, 0, 3);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = i < 140 ? 0 : (float)(0.3 * sin(i / 19.0 + j / 31.0));
    check_terrain(field, NAN, 24, 3);
}

TEST(it_holds_along_missing_land)
{
    relief_field *field = test_hills(161, 150, 5, 90, 4);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            if (i > 128 || j < 64 - i || hypot(i - 64, j - 100) < 20)
                relief_field_row(field, j)[i] = NAN;
    check_terrain(field, 40, 18, 4);
}

TEST(it_holds_on_a_flat_at_the_level_of_the_water)
{
    relief_field *field = test_hills(150, 70, 30, 400, 7);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = fmaxf(field->heights[k], 250.25F);
    check_terrain(field, 250.25, 8, 7);
}

TEST(it_holds_on_tiny_grids)
{
    check_terrain(test_hills(2, 2, 10, 4, 5), NAN, 6, 5);
    check_terrain(test_hills(7, 66, 1, 5, 6), 2, 8, 6);
}

TEST(it_holds_on_curved_hills_and_their_sea)
{
    relief_field *field = studio_place(test_hills(257, 203, 2500, 3000, 8));
    check_terrain(field, 1400, 30, 8);
}

/* Only the curve splits its triangles. */
TEST(it_holds_on_a_curved_plain_and_an_ocean)
{
    for (int flooded = 0; flooded < 2; flooded++) {
        relief_field *field = studio_place(test_hills(300, 257, 3000, 0, 9));
        field->cell_y = 2000;
        check_terrain(field, flooded ? 900 : NAN, 24, 9 + flooded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_on_streamed_ground),
        cmocka_unit_test(it_holds_on_hills_of_an_odd_size),
        cmocka_unit_test(it_holds_on_water_and_oblong_cells),
        cmocka_unit_test(it_holds_on_a_smooth_plain),
        cmocka_unit_test(it_holds_along_missing_land),
        cmocka_unit_test(it_holds_on_a_flat_at_the_level_of_the_water),
        cmocka_unit_test(it_holds_on_tiny_grids),
        cmocka_unit_test(it_holds_on_curved_hills_and_their_sea),
        cmocka_unit_test(it_holds_on_a_curved_plain_and_an_ocean),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
