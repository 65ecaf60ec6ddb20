/* Maps follow the real ground: under exaggeration, over many latitudes, by water and beside missing
 * land. */
#include "pixels.h"
#include "support/testing.h"

static relief_image *bake(const relief_field *field, relief_map map, const relief_look *look)
{
    relief_error error;
    relief_bake_options options = relief_bake_defaults();
    options.type = RELIEF_PIXEL_F32;
    options.lit = false;
    relief_image *image = relief_bake(field, map, look, &options, NULL, &error);
    assert_ok(image, error);
    return image;
}

static float baked_at(const relief_field *field, relief_map map, const relief_look *look, int i,
                      int j)
{
    relief_image *image = bake(field, map, look);
    float value = value_at(image, i, j, 0);
    relief_image_destroy(image);
    return value;
}

/* The mean difference of two maps of one size, which it destroys. */
static double compare(relief_image *a, relief_image *b)
{
    double sum = 0;
    for (int j = 0; j < a->height; j++)
        for (int k = 0; k < a->width * a->channels; k++)
            sum += fabsf(value_at(a, 0, j, k) - value_at(b, 0, j, k));
    sum /= a->width * a->height * a->channels;
    relief_image_destroy(a);
    relief_image_destroy(b);
    return sum;
}

static relief_image *weights(const relief_field *field, const relief_look *look)
{
    relief_splat *splat = relief_bake_splat(field, 4, look, NULL, NULL, NULL);
    relief_image *first = splat->images[0];
    splat->images[0] = NULL;
    relief_splat_destroy(splat);
    return first;
}

static relief_field *level_ground(int width, int height, double cell)
{
    relief_field *field = relief_field_create(width, height, cell, cell, NULL);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = 0;
    return field;
}

/* Cells from 1.5 times as wide as the field's, in the south, to half as wide. */
static void narrow_northward(relief_field *field)
{
    field->place = (relief_place){0, 40, 1, 1, .scale = {40, 39 + field->height, .factors = {{0}}}};
    for (int k = 0; k < RELIEF_SCALE_KNOTS; k++) {
        field->place.scale.factors[k][0] = 1.5F - (float)k / (RELIEF_SCALE_KNOTS - 1);
        field->place.scale.factors[k][1] = 1;
    }
}

TEST(exaggeration_moves_no_default_layer_and_no_shore)
{
    relief_field *field = test_hills(90, 70, 1000, 3000, 2);
    relief_look look = relief_look_defaults();
    look.water = 700;
    relief_image *layers[] = {weights(field, &look), weights(field, &look)};
    relief_image *dry = bake(field, RELIEF_MAP_COLOR, NULL);
    relief_image *wet = bake(field, RELIEF_MAP_COLOR, &look);
    look.exaggeration = 10;
    relief_field_scale(field, 10, 0, NULL);
    relief_image *raised = bake(field, RELIEF_MAP_COLOR, &look);
    assert_true(compare(dry, bake(field, RELIEF_MAP_COLOR, &look)) > 2 * compare(wet, raised));
    assert_near(compare(layers[0], weights(field, &look)), 0, 0.05);
    look.fit_exaggerated = true;
    assert_true(compare(layers[1], weights(field, &look)) > 10);
    relief_field_destroy(field);
}

TEST(a_layers_height_is_before_exaggeration)
{
    relief_field *field = test_hills(90, 70, 100, 3000, 2);
    relief_look look = relief_look_defaults();
    look.layers[look.layer_count++] = relief_layer_defaults("grass");
    look.layers[look.layer_count++] = relief_layer_defaults("snow");
    look.layers[1].height[0] = 1500;
    relief_image *layers = weights(field, &look);
    look.exaggeration = 3;
    relief_field_scale(field, 3, 0, NULL);
    assert_near(compare(layers, weights(field, &look)), 0, 0.05);
    relief_field_destroy(field);
}

TEST(slopes_and_their_layers_use_the_cell_of_each_row_in_any_piece_or_size)
{
    relief_field *field = level_ground(41, 129, 10);
    narrow_northward(field);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = (float)(5 * i);
    relief_field *piece = relief_field_crop(field, 3, 64, 20, 65, NULL);
    relief_field *halved = relief_field_resample(field, 21, 65, NULL, NULL);
    double steep = relief_degrees(atan(5 / 7.5));
    assert_near(baked_at(field, RELIEF_MAP_SLOPE, NULL, 9, 32), relief_degrees(atan(5 / 12.5)),
                0.01);
    assert_near(baked_at(field, RELIEF_MAP_SLOPE, NULL, 9, 96), steep, 0.01);
    assert_near(baked_at(piece, RELIEF_MAP_SLOPE, NULL, 9, 32), steep, 0.01);
    assert_near(baked_at(halved, RELIEF_MAP_SLOPE, NULL, 9, 48), steep, 0.01);

    relief_look look = relief_look_defaults();
    look.layers[look.layer_count++] = relief_layer_defaults("grass");
    look.layers[look.layer_count++] = relief_layer_defaults("rock");
    look.layers[1].slope[0] = steep;
    look.layers[1].softness = 0;
    relief_image *layers = weights(field, &look);
    assert_near(value_at(layers, 20, 93, 1), 0, 0);
    assert_near(value_at(layers, 20, 99, 1), 255, 0);
    relief_image_destroy(layers);
    relief_field_destroy(halved);
    relief_field_destroy(piece);
    relief_field_destroy(field);
}

TEST(a_shadow_has_one_length_on_the_ground_in_every_row)
{
    relief_field *field = level_ground(90, 600, 10);
    narrow_northward(field);
    for (int j = 0; j < field->height; j++)
        relief_field_row(field, j)[5] = 300;
    relief_look look = relief_look_defaults();
    look.sun[0] = 270;
    look.sun[1] = 45;
    relief_image *shadow = bake(field, RELIEF_MAP_SHADOW, &look);
    for (int j = 0; j < field->height; j++) {
        double cell[2];
        relief_field_row_cell(field, j, cell);
        double length = 0;
        for (int i = 6; i < field->width; i++)
            length += cell[0] * (1 - value_at(shadow, i, j, 0));
        assert_near(length, 300, 35);
    }
    relief_image_destroy(shadow);
    relief_field_destroy(field);
}

/* Follows the sun's azimuth from a sample, a metre at a time, over each row's own cells. Returns by
 * how many metres the ray clears the ground. */
static double trace_to_sun(const relief_field *field, double i, double j, double azimuth,
                           double altitude)
{
    relief_vec3 level = relief_vec3_from_angles(azimuth, 0);
    double least = INFINITY;
    for (int metres = 0; metres < 900; metres++) {
        double height = relief_field_height(field, i * field->cell_x, j * field->cell_y);
        if (height > 0)
            least = fmin(least, metres * tan(relief_radians(altitude)) - height);
        double cell[2];
        relief_field_row_cell(field, j, cell);
        i += level.x / cell[0];
        j += level.y / cell[1];
    }
    return least;
}

static void compare_shadows_with_rays(const relief_field *field, double azimuth)
{
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = azimuth;
    look.sun[1] = 20;
    relief_image *shadow = bake(field, RELIEF_MAP_SHADOW, &look);
    relief_image *color = relief_bake(field, RELIEF_MAP_COLOR, &look, NULL, NULL, NULL);
    int shaded = 0;
    for (int j = 0; j < field->height; j += 3) {
        for (int i = 0; i < field->width; i += 3) {
            double clearance = trace_to_sun(field, i, j, azimuth, look.sun[1]);
            if (relief_field_row(field, j)[i] > 0 || fabs(clearance) < 25)
                continue;
            shaded += clearance < 0;
            double lit = value_at(shadow, i, j, 0);
            double red = value_at(color, i, j, 0);
            require((lit < 0.5) == (clearance < 0) && (red < 135) == (clearance < 0),
                    "from %g degrees, (%d, %d) clears by %g m, with light %g and red %g", azimuth,
                    i, j, clearance, lit, red);
        }
    }
    assert_true(shaded > 20);
    relief_image_destroy(shadow);
    relief_image_destroy(color);
}

TEST(shadows_and_colors_follow_the_sun_across_rows_of_any_cell)
{
    for (int mercator = 0; mercator < 2; mercator++) {
        relief_field *field = level_ground(120, 150, 10);
        narrow_northward(field);
        for (int k = 0; mercator && k < RELIEF_SCALE_KNOTS; k++)
            field->place.scale.factors[k][1] = field->place.scale.factors[k][0];
        for (int j = 0; j < field->height; j++) {
            for (int i = 0; i < field->width; i++) {
                double apart = hypot(i - 60, fmin(abs(j - 30), abs(j - 115)));
                relief_field_row(field, j)[i] = (float)fmax(200 - 16 * apart, 0);
            }
        }
        static const double azimuths[] = {20, 50, 90, 160, 245};
        for (size_t k = 0; k < sizeof azimuths / sizeof *azimuths; k++)
            compare_shadows_with_rays(field, azimuths[k]);
        relief_field_destroy(field);
    }
}

TEST(azimuths_are_from_true_north_but_for_a_hillshade)
{
    relief_field *grid = test_hills(60, 60, 10, 150, 4);
    relief_field *placed = relief_field_copy(grid, NULL);
    placed->place.north = -90;
    relief_look true_sun = relief_look_defaults();
    true_sun.sun[0] = 180;
    true_sun.sun[1] = 15;
    relief_look grid_sun = true_sun;
    grid_sun.sun[0] = 90;
    assert_near(compare(bake(placed, RELIEF_MAP_SHADOW, &true_sun),
                        bake(grid, RELIEF_MAP_SHADOW, &grid_sun)),
                0, 0);
    assert_true(
        compare(bake(placed, RELIEF_MAP_SHADOW, NULL), bake(grid, RELIEF_MAP_SHADOW, NULL)) > 0.05);
    assert_near(compare(bake(placed, RELIEF_MAP_HILLSHADE, &true_sun),
                        bake(grid, RELIEF_MAP_HILLSHADE, &true_sun)),
                0, 0);

    relief_pyramid *pyramid = relief_pyramid_create(placed, NULL, NULL);
    relief_overview overview = relief_overview_defaults();
    overview.azimuth = 180;
    relief_camera cameras[] = {relief_camera_overview(pyramid, &overview),
                               relief_camera_turntable(pyramid, &overview)};
    for (int k = 0; k < 2; k++)
        assert_near(remainder(relief_camera_heading(&cameras[k]) - 270, 360), 0, 1e-6);
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(placed);
    relief_field_destroy(grid);
}

TEST(water_is_level_and_open_and_parts_the_land)
{
    /* A gentle valley, whose eastern side is the larger. */
    relief_field *field = level_ground(101, 40, 10);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = 2 * fabsf((float)i - 40);
    relief_look wet = relief_look_defaults();
    wet.water = 20;
    assert_true(baked_at(field, RELIEF_MAP_SLOPE, NULL, 43, 20) > 10);
    assert_near(baked_at(field, RELIEF_MAP_SLOPE, &wet, 43, 20), 0, 0);
    assert_near(baked_at(field, RELIEF_MAP_NORMAL, &wet, 43, 20), 0.5, 0);
    assert_near(baked_at(field, RELIEF_MAP_HILLSHADE, &wet, 43, 20), sqrt(0.5), 0.005);
    assert_true(baked_at(field, RELIEF_MAP_OCCLUSION, &wet, 40, 20) >
                baked_at(field, RELIEF_MAP_OCCLUSION, NULL, 40, 20) + 0.02);
    assert_true(baked_at(field, RELIEF_MAP_FLOW, NULL, 40, 20) > 0.1);
    assert_near(baked_at(field, RELIEF_MAP_FLOW, &wet, 40, 20), 0, 0);
    assert_near(baked_at(field, RELIEF_MAP_WALKABLE, NULL, 10, 20), 1, 0);
    for (int i = 10; i < 100; i += 30)
        assert_near(baked_at(field, RELIEF_MAP_WALKABLE, &wet, i, 20), i > 50, 0);
    relief_image *bands = bake(field, RELIEF_MAP_BANDS, &wet);
    assert_true(value_at(bands, 40, 20, 2) > value_at(bands, 40, 20, 0) + 15);
    relief_image_destroy(bands);
    relief_field_destroy(field);
}

/* An L of land that rises to the north, with nothing in the north-east. */
static relief_field *create_corner(void)
{
    relief_field *field = level_ground(120, 120, 10);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = i >= 40 && j >= 50 ? NAN : (float)(900 + 5 * j);
    return field;
}

TEST(missing_land_casts_no_shadow_and_its_rim_is_no_cliff)
{
    relief_field *field = create_corner();
    relief_look look = relief_look_defaults();
    look.sun[0] = 0;
    look.sun[1] = 5;
    assert_near(baked_at(field, RELIEF_MAP_SHADOW, &look, 60, 49), 1, 0);
    assert_near(baked_at(field, RELIEF_MAP_SHADOW, &look, 20, 49), 0, 0);
    assert_near(baked_at(field, RELIEF_MAP_SLOPE, NULL, 39, 100), relief_degrees(atan(0.5)), 3);
    relief_field_destroy(field);
}

TEST(only_a_flat_near_sea_level_on_a_real_place_is_painted_as_sea_and_is_a_shore)
{
    static const struct {
        float flat;
        bool placed, sea;
    } flats[] = {{0, true, true},     {1, true, true},    {0, false, false},
                 {1000, true, false}, {-86, true, false}, {NAN, true, false}};
    for (size_t k = 0; k < sizeof flats / sizeof *flats; k++) {
        relief_field *field = test_hills(120, 120, 30, 600, 5);
        if (flats[k].placed)
            field->place = (relief_place){0, 0, 30, 30, .crs = NULL};
        relief_field_scale(field, 1, 1100, NULL);
        for (int j = 0; j < field->height; j++)
            for (int i = 60; i < field->width; i++)
                relief_field_row(field, j)[i] = flats[k].flat;
        assert_true(relief_field_fill_voids(field, NULL, NULL, NULL));
        relief_image *color = bake(field, RELIEF_MAP_COLOR, NULL);
        assert_int_equal(value_at(color, 100, 60, 2) > value_at(color, 100, 60, 1), flats[k].sea);
        relief_look look = relief_look_defaults();
        double shore = relief_look_shore(&look, field);
        assert_true(flats[k].sea ? shore == flats[k].flat : isnan(shore));
        look.colors = RELIEF_COLORS_PLAIN;
        assert_true(isnan(relief_look_shore(&look, field)));
        look = relief_look_defaults();
        look.water = 7;
        assert_near(relief_look_shore(&look, field), 7, 0);
        relief_image_destroy(color);
        relief_field_destroy(field);
    }
}

TEST(the_overview_the_tour_and_the_walker_keep_to_the_land)
{
    relief_field *field = create_corner();
    relief_walker walker = relief_walker_start(field, (relief_vec3){1000, 900, 0}, NULL);
    assert_near(walker.feet.x, 1005, 1e-9);
    assert_near(walker.feet.y, 485, 1e-9);

    for (int k = 0; k < 50 * 80; k++)
        relief_field_row(field, k / 80)[40 + k % 80] = NAN;
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    relief_overview overview = {180, 90, 60, true, 1, .water = NAN};
    assert_near(relief_camera_overview(pyramid, &overview).look.x, 195, 60);
    overview = relief_overview_defaults();
    relief_camera start = relief_camera_overview(pyramid, &overview);
    relief_camera_path *tour = relief_camera_path_tour(&start, field, NULL);
    for (int second = 1; second <= 10; second++) {
        relief_camera_path_place(tour, second, &start);
        assert_true(start.eye.z > relief_field_height(field, start.eye.x, start.eye.y));
    }
    relief_camera_path_destroy(tour);
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

TEST(ground_is_too_steep_to_walk_where_its_cells_are_narrow)
{
    /* Corrugations of 0.6 m, where the span of 12.9 m allows 0.8 m over the field's cell. */
    relief_field *field = level_ground(41, 129, 10);
    narrow_northward(field);
    for (int j = 0; j < field->height; j++)
        for (int i = 1; i < field->width; i += 2)
            relief_field_row(field, j)[i] = 0.6F;
    field->heights[0] = 12.9F;
    assert_near(baked_at(field, RELIEF_MAP_WALKABLE, NULL, 20, 93), 1, 0);
    assert_near(baked_at(field, RELIEF_MAP_WALKABLE, NULL, 20, 99), 0, 0);
    relief_field_destroy(field);
}

TEST(the_overview_frames_a_speck_of_land_as_if_it_were_all)
{
    relief_field *field = test_hills(1000, 1000, 10, 0, 1);
    for (int k = 0; k < 1000 * 1000; k++)
        if (abs(k % 1000 - 700) > 20 || abs(k / 1000 - 310) > 20)
            field->heights[k] = NAN;
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    relief_overview overview = {180, 90, 90, false, 1, .water = NAN};
    relief_vec3 eye = relief_camera_overview(pyramid, &overview).eye;
    assert_near(relief_vec3_distance(eye, (relief_vec3){7000, 3100, 270}), 0, 80);
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exaggeration_moves_no_default_layer_and_no_shore),
        cmocka_unit_test(a_layers_height_is_before_exaggeration),
        cmocka_unit_test(slopes_and_their_layers_use_the_cell_of_each_row_in_any_piece_or_size),
        cmocka_unit_test(a_shadow_has_one_length_on_the_ground_in_every_row),
        cmocka_unit_test(shadows_and_colors_follow_the_sun_across_rows_of_any_cell),
        cmocka_unit_test(azimuths_are_from_true_north_but_for_a_hillshade),
        cmocka_unit_test(water_is_level_and_open_and_parts_the_land),
        cmocka_unit_test(missing_land_casts_no_shadow_and_its_rim_is_no_cliff),
        cmocka_unit_test(
            only_a_flat_near_sea_level_on_a_real_place_is_painted_as_sea_and_is_a_shore),
        cmocka_unit_test(the_overview_the_tour_and_the_walker_keep_to_the_land),
        cmocka_unit_test(ground_is_too_steep_to_walk_where_its_cells_are_narrow),
        cmocka_unit_test(the_overview_frames_a_speck_of_land_as_if_it_were_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
