/* `fast` and `high` show the same picture: the painter and the shader read the same rules. */
#include "ways.h"

enum { WIDTH = 160, HEIGHT = 96, BLOCK = 8, BLOCKS = WIDTH / BLOCK * (HEIGHT / BLOCK) };
enum { COLUMNS = 41, ROWS = 25, CELL = 40, RELIEF = 260 };

/* Levels of 255, between the mean colors of blocks: over the picture, and in all but a few. */
#define MEAN_TOLERANCE 2.5
#define BLOCK_TOLERANCE 10
enum { ODD_BLOCKS = 4 };

static const relief_camera overhead = {{800, 480, 480}, {800, 480, 0}, 90, true};
static const relief_camera aslant = {{-250, -350, 620}, {700, 480, 0}, 45, false};

typedef struct stage {
    studio set, ways[WAYS];
    double leeway; /* Multiplies the tolerances. */
} stage;

static stage open_stage(relief_field *field)
{
    stage made = {.set = studio_open(field, NULL), .leeway = 1};
    for (way which = 0; which < WAYS; which++)
        made.ways[which] = way_open(which, &made.set, NULL);
    return made;
}

static void close_stage(stage *made)
{
    for (way which = 0; which < WAYS; which++)
        relief_renderer_destroy(made->ways[which].renderer);
    studio_close(&made->set);
}

static relief_field *hills(void)
{
    return test_hills(COLUMNS, ROWS, CELL, RELIEF, 7);
}

static relief_image *shoot(stage *made, way which, const relief_look *look, relief_camera camera)
{
    relief_error error;
    assert_ok(relief_renderer_set_look(made->ways[which].renderer, look, &error), error);
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_draw_options options = way_options(which);
    options.lod.pixel_error = 0.25;
    return studio_capture(&made->ways[which], &view, &options, NULL);
}

static double block_gap(const relief_image *first, const relief_image *second, int block)
{
    int sums[3] = {0};
    for (int k = 0; k < BLOCK * BLOCK; k++) {
        int row = block / (WIDTH / BLOCK) * BLOCK + k / BLOCK;
        int column = block % (WIDTH / BLOCK) * BLOCK + k % BLOCK;
        for (int c = 0; c < 3; c++)
            sums[c] += ((uint8_t *)relief_image_row(first, row))[4 * column + c] -
                       ((uint8_t *)relief_image_row(second, row))[4 * column + c];
    }
    return fmax(fmax(abs(sums[0]), abs(sums[1])), abs(sums[2])) / (BLOCK * BLOCK);
}

typedef struct comparison {
    double mean;
    int odd_blocks;
    bool alike;
} comparison;

static comparison compare(const relief_image *first, const relief_image *second, double leeway)
{
    comparison found = {0};
    for (int block = 0; block < BLOCKS; block++) {
        double gap = block_gap(first, second, block);
        found.mean += gap / BLOCKS;
        found.odd_blocks += gap > leeway * BLOCK_TOLERANCE;
    }
    found.alike = found.mean <= leeway * MEAN_TOLERANCE && found.odd_blocks <= ODD_BLOCKS;
    return found;
}

static void assert_alike(stage *made, const relief_look *look, relief_camera camera,
                         const char *what)
{
    relief_image *fast = shoot(made, WAY_FAST, look, camera);
    for (way which = WAY_SOFTWARE; which < WAYS; which++) {
        relief_image *high = shoot(made, which, look, camera);
        comparison found = compare(fast, high, made->leeway);
        require(found.alike, "%s, %s: %.2f apart, with %d odd blocks", what, way_names[which],
                found.mean, found.odd_blocks);
        relief_image_destroy(high);
    }
    relief_image_destroy(fast);
}

static relief_camera on_foot(const stage *made, double x, double y)
{
    relief_vec3 eye = {x, y, relief_field_height(made->set.field, x, y) + 2};
    return (relief_camera){eye, relief_vec3_add(eye, (relief_vec3){3, 2, -1}), 60, false};
}

/* Blotches that differ by channel, and are nowhere symmetric. The caller destroys it. */
static relief_image *blotches(int width, int height, int channels)
{
    relief_image *image = relief_image_create(width, height, channels, RELIEF_PIXEL_U8, NULL);
    require(image, "no memory");
    uint8_t *byte = image->pixels;
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            for (int c = 0; c < channels; c++) {
                double wave =
                    sin((5.0 + c) * i / width + c * c + width) * cos((7.0 - c) * j / height + c);
                *byte++ = (uint8_t)fmin(fmax(128 + 200 * wave, 0), 255);
            }
    return image;
}

static relief_look with_colored_layers(int count)
{
    relief_look look = relief_look_defaults();
    for (look.layer_count = 0; look.layer_count < count; look.layer_count++) {
        int k = look.layer_count;
        relief_layer *layer = &look.layers[k];
        *layer = relief_layer_defaults((char[]){(char)('a' + k), '\0'});
        layer->color =
            (relief_color){k & 1 ? 0.8F : 0.2F, k & 2 ? 0.8F : 0.2F, k & 4 ? 0.8F : 0.2F};
    }
    return look;
}

/* `fast` blends across an edge in sRGB and `high` in linear light, which shows where edges are many
 * and strong. */
static void mute(relief_color *color)
{
    *color = (relief_color){0.3F + 0.4F * color->r, 0.3F + 0.4F * color->g, 0.3F + 0.4F * color->b};
}

TEST(a_slightly_wrong_rule_is_told_apart)
{
    stage made = open_stage(hills());
    relief_look look = with_colored_layers(2);
    look.layers[1].height[0] = 130;
    look.sun[0] = 250;
    look.sun[1] = 20;
    assert_alike(&made, &look, overhead, "two layers");
    relief_image *right = shoot(&made, WAY_FAST, &look, overhead);
    for (int k = 0; k < 3; k++) {
        relief_look other = look;
        other.layers[1].height[0] += k == 0 ? 4 : 0;
        other.layers[1].color.r *= k == 1 ? 0.94F : 1;
        other.sun[0] += k == 2 ? 10 : 0;
        relief_image *wrong = shoot(&made, WAY_GPU, &other, overhead);
        assert_false(compare(right, wrong, 1).alike);
        relief_image_destroy(wrong);
    }
    relief_image_destroy(right);
    close_stage(&made);
}

TEST(the_default_look_with_paint_and_exaggeration)
{
    stage made = open_stage(hills());
    relief_look look = relief_look_defaults();
    assert_alike(&made, &look, overhead, "from above");
    assert_alike(&made, &look, aslant, "with sides");
    made.leeway = 2; /* At `high`, finer detail shows. */
    assert_alike(&made, &look, on_foot(&made, 300, 200), "on foot");
    made.leeway = 1;
    relief_terrain *terrain = relief_lod_terrain(made.set.lod);
    float strengths[10 * 8];
    for (int k = 0; k < 10 * 8; k++)
        strengths[k] = (float)(k % 10) / 9;
    const char *const layers[] = {"grass", "soil", "rock", "snow", "sand"};
    for (int k = 0; k < 5; k++)
        assert_true(relief_terrain_paint_layer(terrain, (relief_rect){7 * k, 3 * k, 10, 8},
                                               layers[k], strengths, NULL));
    assert_true(relief_terrain_paint_color(terrain, (relief_rect){5, 13, 10, 8},
                                           (relief_color){0.7F, 0.1F, 0.4F}, strengths, NULL));
    assert_alike(&made, &look, overhead, "painted");
    relief_lod_exaggerate(made.set.lod, 1.6, NULL);
    look.exaggeration = 1.6;
    assert_alike(&made, &look, overhead, "exaggerated");
    close_stage(&made);
}

TEST(water_and_flats)
{
    stage made = open_stage(hills());
    relief_look look = relief_look_defaults();
    look.water = 110;
    assert_alike(&made, &look, overhead, "water from above");
    assert_alike(&made, &look, aslant, "water's sides");
    look.water = RELIEF;
    assert_alike(&made, &look, on_foot(&made, 300, 200), "under water");
    close_stage(&made);

    relief_field *island = hills();
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++) {
            float *height = &relief_field_row(island, j)[i];
            *height = fmaxf(*height + 60 - (float)(20 * hypot(0.6 * (i - 20), j - 12)), 0);
        }
    made = open_stage(island);
    look.water = 0;
    assert_alike(&made, &look, aslant, "a flat at the water's level");
    look.water = 70;
    assert_alike(&made, &look, aslant, "an island in the open sea");
    close_stage(&made);
}

TEST(bands_plain_ground_and_limits)
{
    stage made = open_stage(hills());
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_BANDS;
    assert_alike(&made, &look, overhead, "bands");
    look.colors = RELIEF_COLORS_PLAIN;
    assert_alike(&made, &look, aslant, "plain");
    look = with_colored_layers(5);
    look.layers[1].height[0] = 80;
    look.layers[1].height[1] = 150;
    look.layers[2].slope[0] = 22;
    look.layers[3].curvature[0] = 0.3;
    look.layers[4].height[0] = 180;
    look.layers[4].slope[1] = 18;
    look.layers[4].softness = 1;
    look.layers[4].material = RELIEF_MATERIAL_ROCK;
    for (int k = 0; k < look.layer_count; k++)
        mute(&look.layers[k].color);
    made.leeway = 1.5;
    assert_alike(&made, &look, overhead, "limits");
    close_stage(&made);
}

TEST(images_masks_and_splats)
{
    stage made = open_stage(hills());
    relief_image *images[] = {blotches(40, 24, 1), blotches(23, 37, 3), blotches(32, 32, 4),
                              blotches(50, 20, 4)};
    relief_look look = with_colored_layers(6);
    for (int k = 0; k < 2; k++) {
        look.layers[k].image = images[k];
        look.layers[k].color.r = look.layers[k].color.g = look.layers[k].color.b = NAN;
        look.layers[k].tile_size = k ? 500 : 30;
    }
    look.layers[1].height[0] = 120;
    look.layers[5].height[0] = 150;
    for (int k = 2; k < 6; k++)
        look.layers[k].mask = images[k - 2];
    assert_alike(&made, &look, overhead, "masks");
    look.layer_count = 2;
    assert_alike(&made, &look, overhead, "images");
    assert_alike(&made, &look, on_foot(&made, 300, 200), "images on foot");
    const int counts[] = {2, 3, 4, 8};
    for (int k = 0; k < 4; k++) {
        look = with_colored_layers(counts[k]);
        look.splats[0] = images[k];
        look.splats[1] = k == 3 ? images[2] : NULL;
        assert_alike(&made, &look, overhead, "splats");
    }
    for (int k = 0; k < 4; k++)
        relief_image_destroy(images[k]);
    close_stage(&made);
}

/* Each mode has each wrap, and each filter with and without alpha. */
TEST(draped_textures)
{
    stage made = open_stage(hills());
    relief_image *images[] = {blotches(5, 3, 3), blotches(4, 5, 4)};
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.blend_color = (relief_color){0.9F, 0.3F, 0.1F};
    for (int k = 0; k < 12; k++) {
        look.texture_mode = k / 4;
        look.texture_wrap = k % 3;
        look.texture_filter = k / 2 % 2;
        look.texture = images[k % 2];
        look.texture_repeat = k % 4 == 3 ? 1 : 2.5;
        assert_alike(&made, &look, overhead, "draped");
    }
    relief_image_destroy(images[0]);
    relief_image_destroy(images[1]);
    close_stage(&made);
}

TEST(rows_in_degrees_on_a_turned_grid)
{
    relief_field *field = hills();
    field->place = (relief_place){.step_x = 2, .step_y = 2, .north = 25, .scale.north = 48};
    for (int knot = 0; knot < RELIEF_SCALE_KNOTS; knot++) {
        field->place.scale.factors[knot][0] = 1.6F - 1.2F * (float)knot / RELIEF_SCALE_KNOTS;
        field->place.scale.factors[knot][1] = 1;
    }
    stage made = open_stage(field);
    relief_look look = with_colored_layers(2);
    look.layers[1].slope[0] = 18;
    mute(&look.layers[0].color);
    mute(&look.layers[1].color);
    look.sun[0] = 80;
    look.sun[1] = 65;
    assert_alike(&made, &look, overhead, "slopes by row");
    look.sun[1] = 15;
    assert_alike(&made, &look, overhead, "shadows by row");
    close_stage(&made);
}

TEST(shadows_of_a_low_sun_from_each_octant)
{
    relief_field *field = test_hills(81, 38, 20, RELIEF, 7);
    field->cell_y = 26;
    for (int k = 0; k < 10 * 10; k++)
        relief_field_row(field, 15 + k / 10)[50 + k % 10] = NAN;
    stage made = open_stage(field);
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    for (int k = 0; k < 12; k++) {
        look.sun[0] = k < 8 ? 45 * k + 17 : 90 * k;
        look.sun[1] = (double[]){14, 7, 20, 14, 7, 20, 14, 7, 14, 14, -4, 90}[k];
        assert_alike(&made, &look, overhead, "the sun");
    }
    close_stage(&made);
}

/* The sun grazes the border, so rays to it from the ground there leave the map at once. */
TEST(nothing_beyond_the_border_casts_a_shadow)
{
    relief_field *field = test_hills(COLUMNS, ROWS, CELL, 0, 1);
    for (int j = 0; j < 2; j++)
        relief_field_row(field, j)[COLUMNS - 5] = 600;
    stage made = open_stage(field);
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 103;
    look.sun[1] = 20;
    relief_camera camera = {{900, 32, 700}, {900, 32, 0}, 5, true};
    assert_alike(&made, &look, camera, "beside the border");
    close_stage(&made);
}

/* Its shadows come from a coarser level. */
TEST(a_terrain_longer_than_any_texture)
{
    enum { LENGTH = 17001, BREADTH = 49 };
    relief_field *field = relief_field_create(LENGTH, BREADTH, 20, 20, NULL);
    require(field, "no memory");
    for (int j = 0; j < BREADTH; j++)
        for (int i = 0; i < LENGTH; i++)
            relief_field_row(field, j)[i] = (float)(90 * sin(i / 7.0) * cos(j / 5.0));
    stage made = open_stage(field);
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 80;
    look.sun[1] = 15;
    relief_camera camera = {{339900, 400, 700}, {339000, 480, 0}, 50, false};
    assert_alike(&made, &look, camera, "along it");
    close_stage(&made);
}

TEST(a_character_stands_in_the_shadow_of_a_bank)
{
    relief_field *field = test_hills(101, 101, 2, 0, 1);
    for (int k = 0; k < 101 * 101; k++)
        field->heights[k] = k % 101 < 40 ? 20 : 0;
    stage made = open_stage(field);
    relief_clip *clip = relief_clip_walker(NULL, NULL, NULL);
    relief_placement places[] = {{.feet = {86, 100, 0}, .facing = {0, -1}, .height = 8},
                                 {.feet = {125, 100, 0}, .facing = {0, -1}, .height = 8}};
    for (way which = 0; which < WAYS; which++) {
        relief_figure *figure = relief_renderer_add_figure(made.ways[which].renderer, clip, NULL);
        assert_non_null(figure);
        relief_figure_show(figure, places, 2);
    }
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 240;
    look.sun[1] = 30;
    for (int k = 0; k < 2; k++) {
        relief_vec3 chest = relief_vec3_add(places[k].feet, (relief_vec3){0, 0, 4});
        relief_camera camera = {relief_vec3_add(chest, (relief_vec3){0, -8, 4}), chest, 50, false};
        assert_alike(&made, &look, camera, k ? "in the sun" : "in the shade");
    }
    close_stage(&made);
    relief_clip_destroy(clip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slightly_wrong_rule_is_told_apart),
        cmocka_unit_test(the_default_look_with_paint_and_exaggeration),
        cmocka_unit_test(water_and_flats),
        cmocka_unit_test(bands_plain_ground_and_limits),
        cmocka_unit_test(images_masks_and_splats),
        cmocka_unit_test(draped_textures),
        cmocka_unit_test(rows_in_degrees_on_a_turned_grid),
        cmocka_unit_test(shadows_of_a_low_sun_from_each_octant),
        cmocka_unit_test(nothing_beyond_the_border_casts_a_shadow),
        cmocka_unit_test(a_terrain_longer_than_any_texture),
        cmocka_unit_test(a_character_stands_in_the_shadow_of_a_bank),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
