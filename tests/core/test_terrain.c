#include "support/testing.h"

#include "base/parallel.h"
#include "base/random.h"
#include "terrain/lattice.h"
#include "terrain/terrain.h"

enum { CELLS = RELIEF_LATTICE_CELLS };

static relief_terrain *make_terrain(relief_field *field, bool tiled, const relief_job *job)
{
    relief_error error;
    relief_terrain_source source = test_source(field);
    relief_terrain *terrain = tiled ? relief_terrain_create_from(&source, job, &error)
                                    : relief_terrain_create(field, job, &error);
    assert_ok(terrain, error);
    return terrain;
}

static void write_heights(relief_terrain *terrain, relief_rect rect, const float *heights)
{
    relief_error error;
    assert_ok(relief_terrain_write(terrain, rect, heights, &error), error);
}

static int random_below(uint64_t *seed, int limit)
{
    return (int)(relief_random_next(seed) % (uint64_t)limit);
}

/* Sizes on, just past and far from the tiles' borders. */
static relief_field *random_field(uint32_t number)
{
    static const int sizes[][2] = {{2, 2},    {3, 70},    {65, 65},   {66, 129}, {257, 257},
                                   {258, 64}, {385, 200}, {700, 130}, {97, 530}, {513, 513}};
    const int *size = sizes[number % (sizeof sizes / sizeof *sizes)];
    relief_field *field = test_hills(size[0], size[1], 2, 60, number);
    field->cell_y = 3;
    return field;
}

/* Often on a coarse lattice's lines, or over the border. */
static int random_start(uint64_t *seed, int samples, int size)
{
    int start = random_below(seed, samples + size) - size;
    if (random_below(seed, 3) == 0)
        return start / CELLS * CELLS - random_below(seed, size + 1) + 1;
    return random_below(seed, 6) == 0 ? samples - 1 - random_below(seed, size) : start;
}

/* Writes rough, level or void ground to the terrain, and by hand to `model`. */
static void edit_both(relief_terrain *terrain, relief_field *model, uint64_t *seed)
{
    enum { WIDEST = 80 };
    int widest = random_below(seed, 2) ? 3 : WIDEST;
    relief_rect rect = {0, 0, 1 + random_below(seed, widest), 1 + random_below(seed, widest)};
    rect.column = random_start(seed, model->width, rect.width);
    rect.row = random_start(seed, model->height, rect.height);
    int kind = random_below(seed, 8);
    double level = relief_random_between(seed, -900, 900);
    float heights[WIDEST * WIDEST];
    for (int k = 0; k < rect.width * rect.height; k++) {
        int i = rect.column + k % rect.width;
        int j = rect.row + k / rect.width;
        heights[k] = (float)(kind < 4 ? 30 : level + relief_random_between(seed, 0, 10));
        if (kind == 7 && i + j > 0)
            heights[k] = NAN;
        if (i >= 0 && j >= 0 && i < model->width && j < model->height)
            relief_field_row(model, j)[i] = heights[k];
    }
    write_heights(terrain, rect, heights);
}

static uint64_t hash_node(const relief_terrain *terrain, relief_node node)
{
    struct {
        relief_lattice lattice;
        relief_span span;
        float error;
    } all = {.span = relief_node_span(terrain, node), .error = relief_node_error(terrain, node)};
    relief_node_read(terrain, node, &all.lattice);
    return test_hash(&all, sizeof all);
}

static void assert_same_tiles(const relief_terrain *first, const relief_terrain *second)
{
    for (int level = 0; level <= first->pyramid->top; level++) {
        const relief_pyramid_level *tiles = &first->pyramid->levels[level];
        for (int k = 0; k < tiles->columns * tiles->rows; k++) {
            relief_node node = {level, k % tiles->columns, k / tiles->columns};
            require(hash_node(first, node) == hash_node(second, node),
                    "tile %d,%d of level %d differs, on a map of %dx%d", node.column, node.row,
                    level, first->field->width, first->field->height);
        }
    }
}

TEST(an_edited_terrain_is_a_new_one_bit_for_bit)
{
    for (uint32_t number = 0; number < 20; number++) {
        relief_field *model = random_field(number);
        relief_field *field = relief_field_copy(model, NULL);
        relief_terrain *edited = make_terrain(field, number >= 10, NULL);
        relief_job job = {.threads = 1 + (int)number % 3, .max_isa = (relief_isa)(number % 3)};
        uint64_t seed = number;
        for (int round = 0; round < 6; round++) {
            for (int k = 0; k < 3; k++)
                edit_both(edited, model, &seed);
            if (round == 4) {
                relief_terrain_exaggerate(edited, 1.7, NULL);
                relief_field_scale(model, 1.7, 0, NULL);
            }
            relief_terrain *fresh = make_terrain(model, round % 2, &job);
            assert_same_tiles(edited, fresh);
            relief_terrain_destroy(fresh);
        }
        relief_field *copy = relief_field_copy(relief_terrain_field(edited), NULL);
        assert_memory_equal(copy->heights, model->heights,
                            relief_field_samples(model) * sizeof(float));
        relief_terrain_destroy(edited);
        relief_field_destroy(copy);
        relief_field_destroy(field);
        relief_field_destroy(model);
    }
}

TEST(an_edit_changes_no_error_of_a_node_over_four_of_its_cells_away)
{
    enum { TILES = 8, REACH = 4 };
    relief_field *field = test_hills(TILES * CELLS + 1, TILES * CELLS - 20, 2, 60, 1);
    relief_terrain *terrain = make_terrain(field, false, NULL);
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        int level = 1 + round % 2;
        relief_node node = {level, random_below(&seed, TILES >> level),
                            random_below(&seed, TILES >> level)};
        int aside = random_below(&seed, 2) ? -REACH : CELLS + REACH;
        int i = (node.column * CELLS + aside) * (1 << level) + (aside < 0 ? -1 : 1);
        int j = (node.row * CELLS << level) + random_below(&seed, CELLS << level);
        float before = relief_node_error(terrain, node);
        write_heights(terrain, (relief_rect){i, j, 1, 1}, &(float){(float)round * 50});
        assert_near(relief_node_error(terrain, node), before, 0);
    }
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

static float clamped_sample(const relief_field *field, int i, int j)
{
    return relief_field_row(field,
                            relief_mini(j, field->height - 1))[relief_mini(i, field->width - 1)];
}

/* The most by which the map's samples miss a square of `side` cells that is two triangles. */
static double square_error(const relief_field *field, int west, int south, int side)
{
    float corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = clamped_sample(field, west + k % 2 * side, south + k / 2 * side);
    bool flipped = (west + south) / side % 2;
    double worst = 0;
    for (int j = south; j <= south + side && j < field->height; j++) {
        for (int i = west; i <= west + side && i < field->width; i++) {
            double u = (double)(flipped ? west + side - i : i - west) / side;
            double v = (double)(j - south) / side;
            double apex = corners[(u > v ? 1 : 2) ^ flipped];
            double flat = corners[flipped] * (1 - fmax(u, v)) + apex * fabs(u - v) +
                          corners[3 ^ flipped] * fmin(u, v);
            worst = fmax(worst, fabs(relief_field_row(field, j)[i] - flat));
        }
    }
    return worst;
}

static void check_node(const relief_terrain *terrain, const relief_field *field, relief_node node)
{
    relief_lattice lattice;
    relief_node_read(terrain, node, &lattice);
    relief_span span = relief_node_span(terrain, node);
    int cell = 1 << node.level;
    for (int b = 0; b <= CELLS; b++) {
        for (int a = 0; a <= CELLS; a++) {
            int i = (node.column * CELLS + a) * cell;
            int j = (node.row * CELLS + b) * cell;
            float height = lattice.heights[b][a];
            assert_true(height == clamped_sample(field, i, j));
            assert_true(height >= span.low && height <= span.high);
            int half = (a | b) & -(a | b);
            bool is_center = a & half && b & half && half < CELLS;
            if (is_center && i - half * cell < field->width - 1 &&
                j - half * cell < field->height - 1)
                assert_true(lattice.errors[b][a] + 1e-3 >=
                            square_error(field, i - half * cell, j - half * cell, 2 * half * cell));
            if (a < CELLS && b < CELLS && i < field->width - 1 && j < field->height - 1)
                assert_true(relief_node_error(terrain, node) + 1e-3 >=
                            square_error(field, i, j, cell));
        }
    }
}

TEST(every_tile_is_subsampled_and_bounds_all_below_it)
{
    for (uint32_t number = 0; number < 9; number++) {
        relief_field *field = random_field(number);
        uint64_t seed = number;
        for (size_t k = 0; k < relief_field_samples(field); k++)
            field->heights[k] += random_below(&seed, 3000) == 0 ? 40.0F : 0;
        relief_terrain *terrain = make_terrain(field, number % 2, NULL);
        for (int level = 0; level <= terrain->pyramid->top; level++) {
            const relief_pyramid_level *tiles = &terrain->pyramid->levels[level];
            for (int k = 0; k < tiles->columns * tiles->rows; k++)
                check_node(terrain, field,
                           (relief_node){level, k % tiles->columns, k / tiles->columns});
        }
        relief_terrain_destroy(terrain);
        relief_field_destroy(field);
    }
}

static void assert_same_point(relief_vec3 first, relief_vec3 second)
{
    assert_near(relief_vec3_distance(first, second), 0, 0);
}

static void compare_queries(const relief_terrain *terrain, const relief_pyramid *pyramid,
                            uint64_t *seed)
{
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_vec3 at = {relief_random_between(seed, -5, relief_field_extent_x(field) + 5),
                      relief_random_between(seed, -5, relief_field_extent_y(field) + 5), 1000};
    if (random_below(seed, 4) == 0)
        at.x = round(at.x / field->cell_x / CELLS) * CELLS * field->cell_x;
    double height = relief_field_height(field, at.x, at.y);
    assert_true(isnan(height) ? isnan(relief_terrain_height(terrain, at.x, at.y))
                              : height == relief_terrain_height(terrain, at.x, at.y));
    relief_vec3 point = relief_vec3_to_axes(at, RELIEF_Y_UP);
    relief_vec3 normal;
    assert_int_equal(relief_terrain_drop(terrain, RELIEF_Y_UP, &point, &normal), !isnan(height));
    if (!isnan(height)) {
        assert_near(point.y, height, 0);
        assert_same_point(relief_terrain_normal(terrain, at.x, at.y),
                          relief_field_normal(field, at.x, at.y));
    }
    at.z = relief_random_between(seed, -100, 200);
    relief_vec3 direction = relief_vec3_from_angles(relief_random_between(seed, 0, 360),
                                                    relief_random_between(seed, -60, 20));
    relief_hit hits[2] = {0};
    assert_int_equal(relief_ray_cast(pyramid, at, direction, INFINITY, &hits[0]),
                     relief_terrain_cast(terrain, RELIEF_Y_UP, relief_vec3_to_axes(at, RELIEF_Y_UP),
                                         relief_vec3_to_axes(direction, RELIEF_Y_UP), INFINITY,
                                         &hits[1]));
    assert_same_point(relief_vec3_to_axes(hits[0].point, RELIEF_Y_UP), hits[1].point);
}

TEST(queries_and_rays_see_edits_as_a_new_field_would)
{
    for (uint32_t number = 0; number < 20; number++) {
        relief_field *model = random_field(number);
        relief_field *field = relief_field_copy(model, NULL);
        relief_terrain *terrain = make_terrain(field, number >= 10, NULL);
        uint64_t seed = number + 50;
        for (int k = 0; k < 10; k++)
            edit_both(terrain, model, &seed);
        relief_pyramid *pyramid = relief_pyramid_create(model, NULL, NULL);
        for (int k = 0; k < 500; k++)
            compare_queries(terrain, pyramid, &seed);
        relief_field_stats stats = relief_field_measure(relief_terrain_field(terrain), NULL);
        assert_int_equal(stats.voids, relief_field_measure(model, NULL).voids);
        assert_near(stats.mean, relief_field_measure(model, NULL).mean, 1e-6);
        assert_near(stats.min, relief_terrain_get_shape(terrain).span.low, 0);
        relief_pyramid_destroy(pyramid);
        relief_terrain_destroy(terrain);
        relief_field_destroy(field);
        relief_field_destroy(model);
    }
}

TEST(a_rectangle_is_clipped_and_bad_heights_change_nothing)
{
    relief_field *field = test_hills(70, 70, 1, 10, 1);
    relief_terrain *terrain = make_terrain(field, true, NULL);
    relief_rect corner = {68, -1, 3, 2};
    write_heights(terrain, corner, (float[]){INFINITY, 2, 3, 4, 5, -INFINITY});
    float heights[6];
    relief_terrain_read(terrain, corner, heights);
    assert_true(isnan(heights[0]) && isnan(heights[2]) && isnan(heights[5]));
    assert_true(heights[3] == 4 && heights[4] == 5);

    uint64_t changes = terrain->changes.count;
    relief_error error;
    assert_false(relief_terrain_write(terrain, corner, (float[]){0, 0, 0, 9, INFINITY, 0}, &error));
    assert_non_null(strstr(error.message, "column 69, row 0"));
    assert_false(relief_terrain_write(terrain, (relief_rect){0, 0, -1, 2}, heights, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    write_heights(terrain, (relief_rect){INT32_MAX, INT32_MIN, 3, 2}, heights);
    write_heights(terrain, (relief_rect){5, 5, 0, 0}, NULL);
    assert_near(relief_terrain_height(terrain, 68, 0), 4, 0);
    assert_int_equal(terrain->changes.count, changes);
    relief_change last = terrain->changes.latest[changes - 1];
    assert_memory_equal(&last.rect, &((relief_rect){68, 0, 2, 1}), sizeof last.rect);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

static const relief_lod_mesh *select_from_above(relief_lod *lod, relief_lod_method method)
{
    relief_overview overview = relief_overview_defaults();
    relief_camera camera = relief_camera_overview(relief_lod_pyramid(lod), &overview);
    relief_view view = relief_camera_view(&camera, 320, 180);
    relief_lod_options options = relief_lod_defaults();
    options.method = method;
    return relief_lod_select(lod, &view, &options, &(relief_job){.threads = 1}, NULL);
}

TEST(the_sides_keep_their_foot_until_the_ground_is_dug_below_it)
{
    relief_field *field = test_hills(101, 101, 10, 50, 2);
    relief_lod *lod = relief_lod_create(field, NULL, NULL);
    relief_terrain *terrain = relief_lod_terrain(lod);
    double base = select_from_above(lod, RELIEF_LOD_ADAPTIVE)->base;
    relief_rect spot = {40, 40, 1, 1};
    write_heights(terrain, spot, &(float){(float)base + 1});
    assert_near(select_from_above(lod, RELIEF_LOD_ADAPTIVE)->base, base, 0);
    write_heights(terrain, spot, &(float){-500});
    assert_near(select_from_above(lod, RELIEF_LOD_ADAPTIVE)->base, -515, 1e-9);
    write_heights(terrain, spot, &(float){0});
    assert_near(select_from_above(lod, RELIEF_LOD_ADAPTIVE)->base, -515, 1e-9);
    relief_lod_destroy(lod);
    relief_field_destroy(field);
}

TEST(all_the_ground_can_be_taken_away_and_put_back)
{
    relief_field *field = test_hills(40, 30, 1, 5, 2);
    relief_terrain *terrain = make_terrain(field, true, NULL);
    relief_lod *lod = relief_lod_create_on(terrain, NULL);
    size_t triangles = select_from_above(lod, RELIEF_LOD_ADAPTIVE)->triangle_count;
    relief_rect whole = {0, 0, 40, 30};
    float voids[40 * 30];
    for (int k = 0; k < 40 * 30; k++)
        voids[k] = NAN;
    write_heights(terrain, whole, voids);
    for (relief_lod_method method = RELIEF_LOD_ADAPTIVE; method <= RELIEF_LOD_FULL; method++)
        assert_int_equal(select_from_above(lod, method)->triangle_count, 0);
    assert_false(relief_terrain_cast(terrain, RELIEF_Z_UP, (relief_vec3){9, 9, 99},
                                     (relief_vec3){0, 0, -1}, INFINITY, NULL));
    write_heights(terrain, whole, field->heights);
    assert_false(relief_terrain_has_holes(terrain));
    assert_int_equal(select_from_above(lod, RELIEF_LOD_ADAPTIVE)->triangle_count, triangles);
    relief_lod_destroy(lod);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

static bool fail_in_the_east(void *context, int level, relief_rect rect, float *heights,
                             relief_error *error)
{
    if (rect.column < 128)
        return test_source(context).read(context, level, rect, heights, error);
    *error = (relief_error){RELIEF_ERROR_DATA, "east.tif is damaged"};
    return false;
}

TEST(a_bad_source_is_refused_and_tiles_are_no_array)
{
    relief_field *field = test_hills(200, 100, 1, 5, 2);
    relief_error error;
    relief_terrain_source source = test_source(field);
    source.read = fail_in_the_east;
    assert_null(relief_terrain_create_from(&source, NULL, &error));
    assert_string_equal(error.message, "east.tif is damaged");
    source.read = NULL;
    assert_null(relief_terrain_create_from(&source, NULL, &error));
    source = test_source(field);
    source.cell_y = 0;
    assert_null(relief_terrain_create_from(&source, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);

    relief_terrain *terrain = make_terrain(field, true, NULL);
    const relief_field *tiled = relief_terrain_field(terrain);
    assert_null(relief_mesh_create(tiled, NULL, NULL, &error));
    assert_non_null(strstr(error.message, "relief_field_copy"));
    assert_null(relief_field_crop(tiled, 0, 0, 9, 9, &error));
    assert_null(relief_flow_map(tiled, false, NULL, &error));
    assert_null(relief_walkable_map(tiled, false, NULL, &error));
    assert_null(relief_pyramid_create(tiled, NULL, &error));
    assert_near(relief_field_find_step(tiled), relief_field_find_step(field), 0);
    relief_look look = relief_look_defaults();
    look.water = 2;
    assert_near(relief_look_shore(&look, tiled), relief_look_shore(&look, field), 0);
    relief_terrain_destroy(terrain);

    field->heights[777] = INFINITY;
    source = test_source(field);
    assert_null(relief_terrain_create_from(&source, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_DATA);
    relief_field_destroy(field);
}

enum { TRAVELERS = 8 };

typedef struct journey {
    relief_terrain *terrain;
    relief_vec3 ends[TRAVELERS];
    uint64_t meshes[RELIEF_LOD_FULL + 1];
} journey;

/* Everything that moves over the ground, and each way of drawing it. */
static void travel(void *context, int item, int worker)
{
    (void)worker;
    journey *trip = (journey *)context + item;
    const relief_field *ground = relief_terrain_field(trip->terrain);
    relief_overview overview = relief_overview_defaults();
    relief_camera start = relief_camera_turntable(relief_terrain_pyramid(trip->terrain), &overview);
    trip->ends[0] = start.eye;
    trip->ends[1] = relief_camera_fly(&start, ground, &(relief_fly_input){1, 0, 0, 2}, 3).eye;

    relief_walker walker = relief_walker_start(ground, (relief_vec3){126, 128, 0}, NULL);
    walker =
        relief_walker_step(ground, walker, &(relief_walk_input){60, 1, 0, true, true}, 9, NULL);
    trip->ends[2] = relief_walker_eye(ground, &walker, NULL);

    relief_clip *clip = relief_clip_walker(NULL, NULL, NULL);
    relief_crowd_options options = relief_crowd_defaults();
    options.count = 1;
    relief_crowd *crowd = relief_crowd_create(ground, clip, &options, NULL, NULL);
    relief_placement placement;
    relief_crowd_place(crowd, 20, &placement);
    trip->ends[3] = placement.feet;
    placement = relief_placement_move(&placement, clip, ground, walker.feet, 1);
    trip->ends[4] = (relief_vec3){placement.slope[0], placement.slope[1], 0};
    trip->ends[5] = relief_camera_follow(&start, &placement, ground, 40).eye;
    relief_crowd_destroy(crowd);
    relief_clip_destroy(clip);

    relief_camera_path *paths[] = {relief_camera_path_tour(&start, ground, NULL),
                                   relief_camera_path_orbit(&start, 10, ground, NULL)};
    for (int k = 0; k < 2; k++) {
        relief_camera_path_place(paths[k], 9, &start);
        trip->ends[6 + k] = start.eye;
        relief_camera_path_destroy(paths[k]);
    }
    relief_lod *lod = relief_lod_create_on(trip->terrain, NULL);
    for (relief_lod_method method = RELIEF_LOD_ADAPTIVE; method <= RELIEF_LOD_FULL; method++) {
        const relief_lod_mesh *mesh = select_from_above(lod, method);
        trip->meshes[method] =
            test_hash(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    }
    relief_lod_destroy(lod);
}

TEST(threads_walk_fly_and_select_alike_on_a_field_and_on_tiles)
{
    relief_field *field = test_hills(150, 129, 2, 20, 4);
    for (int j = 60; j < 70; j++)
        for (int i = 58; i < 68; i++)
            relief_field_row(field, j)[i] = NAN;
    relief_terrain *terrains[] = {make_terrain(field, false, NULL),
                                  make_terrain(field, true, NULL)};
    journey trips[4];
    for (int k = 0; k < 4; k++)
        trips[k].terrain = terrains[k % 2];
    relief_parallel_for(&(relief_job){.threads = 4}, 4, travel, trips);
    for (int k = 1; k < 4; k++) {
        for (int end = 0; end < TRAVELERS; end++)
            assert_same_point(trips[k].ends[end], trips[0].ends[end]);
        assert_memory_equal(trips[k].meshes, trips[0].meshes, sizeof trips->meshes);
    }
    relief_terrain_destroy(terrains[0]);
    relief_terrain_destroy(terrains[1]);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_terrain_is_a_new_one_bit_for_bit),
        cmocka_unit_test(an_edit_changes_no_error_of_a_node_over_four_of_its_cells_away),
        cmocka_unit_test(every_tile_is_subsampled_and_bounds_all_below_it),
        cmocka_unit_test(queries_and_rays_see_edits_as_a_new_field_would),
        cmocka_unit_test(a_rectangle_is_clipped_and_bad_heights_change_nothing),
        cmocka_unit_test(the_sides_keep_their_foot_until_the_ground_is_dug_below_it),
        cmocka_unit_test(all_the_ground_can_be_taken_away_and_put_back),
        cmocka_unit_test(a_bad_source_is_refused_and_tiles_are_no_array),
        cmocka_unit_test(threads_walk_fly_and_select_alike_on_a_field_and_on_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
