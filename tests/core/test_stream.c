#include "support/sources.h"

#include "base/parallel.h"
#include "base/random.h"
#include "field/facet.h"
#include "terrain/stream.h"
#include "terrain/terrain.h"

enum { CELLS = RELIEF_TERRAIN_TILE_POINTS - 1, BLOCK = CELLS / RELIEF_TERRAIN_TILE_BLOCKS };

#define LITTLE_MEMORY 1.0

static relief_terrain *stream(relief_terrain_source source)
{
    relief_error error;
    relief_terrain *terrain = relief_terrain_stream(&source, LITTLE_MEMORY, NULL, &error);
    assert_ok(terrain, error);
    return terrain;
}

static relief_field *hills_with_a_hole(int width, int height)
{
    relief_field *field = test_hills(width, height, 3, 200, (uint32_t)width);
    field->cell_y = 2;
    for (int j = height / 3; j < height / 2; j++)
        for (int i = width / 4; i < width / 3; i++)
            relief_field_row(field, j)[i] = NAN;
    return field;
}

static void assert_same(double value, double expected)
{
    require(value == expected || (isnan(value) && isnan(expected)), "%.12g is not %.12g", value,
            expected);
}

static relief_vec3 random_point(const relief_field *field, uint64_t *seed)
{
    relief_vec3 point = {relief_random_between(seed, -0.02, 1.02) * relief_field_extent_x(field),
                         relief_random_between(seed, -0.02, 1.02) * relief_field_extent_y(field),
                         relief_random_between(seed, 0, 400)};
    if (relief_random_next(seed) % 2) { /* On a sample, where rims and borders are. */
        point.x = round(point.x / field->cell_x) * field->cell_x;
        point.y = round(point.y / field->cell_y) * field->cell_y;
    }
    return point;
}

static void compare_ground(const relief_terrain *terrain, relief_field *field, uint64_t seed)
{
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, NULL);
    for (int k = 0; k < 400; k++) {
        relief_vec3 at = random_point(field, &seed);
        assert_same(relief_terrain_height(terrain, at.x, at.y),
                    relief_field_height(field, at.x, at.y));
        assert_same(relief_terrain_normal(terrain, at.x, at.y).x,
                    relief_field_normal(field, at.x, at.y).x);
        relief_vec3 toward = relief_vec3_sub(random_point(field, &seed), at);
        relief_hit hit = {0};
        relief_hit expected = {0};
        assert_int_equal(relief_terrain_cast(terrain, RELIEF_Z_UP, at, toward, 1, &hit),
                         relief_ray_cast(pyramid, at, toward, 1, &expected));
        assert_near(hit.distance, expected.distance, 1e-9);
    }
    relief_pyramid_destroy(pyramid);
}

static const int sizes[][2] = {{2, 2}, {65, 3}, {258, 513}, {1000, 700}};

TEST(queries_and_rays_meet_the_one_surface)
{
    for (size_t k = 0; k < 2 * sizeof sizes / sizeof *sizes; k++) {
        test_streamed streamed = {.field = hills_with_a_hole(sizes[k / 2][0], sizes[k / 2][1])};
        if (k < 2)
            streamed.field->heights[0] = 5;
        relief_terrain *terrain = stream(test_streamed_source(&streamed, k % 2));
        if (k % 2 || k >= 4) /* Only an index tells of hills between a coarse level's points. */
            compare_ground(terrain, streamed.field, k);
        relief_field_stats stats = relief_field_measure(relief_terrain_field(terrain), NULL);
        assert_same(stats.max, relief_field_measure(streamed.field, NULL).max);
        assert_int_equal(stats.voids, relief_field_measure(streamed.field, NULL).voids);
        relief_terrain_destroy(terrain);
        relief_field_destroy(streamed.field);
    }
}

static void check_bounds(relief_store *store, const relief_field *field, relief_node node)
{
    relief_terrain_tile tile = relief_store_fetch(store, node)->tile;
    relief_field lattice = {CELLS + 1, CELLS + 1, 1, 1, .heights = (float *)tile.heights};
    for (int j = 0; j < field->height - 1; j++) {
        for (int i = 0; i < field->width - 1; i++) {
            double u = ldexp(i, -node.level) - node.column * CELLS;
            double v = ldexp(j, -node.level) - node.row * CELLS;
            if (u < 0 || v < 0 || u >= CELLS || v >= CELLS)
                continue;
            float height = relief_field_row(field, j)[i];
            relief_span span = tile.spans[(int)v / BLOCK][(int)u / BLOCK];
            require(height >= span.low && height <= span.high, "%g is outside its span", height);
            assert_near(height, relief_field_height(&lattice, u, v),
                        tile.errors[(int)v / BLOCK][(int)u / BLOCK] + 1e-3);
        }
    }
}

TEST(edits_last_and_bounds_follow_them)
{
    test_streamed streamed = {.field = test_hills(900, 513, 3, 200, 5)};
    relief_field *model = relief_field_copy(streamed.field, NULL);
    relief_terrain *terrain = stream(test_streamed_source(&streamed, true));
    uint64_t seed = 1;
    for (int edit = 0; edit < 30; edit++) {
        enum { SIDE = 9 };
        relief_rect rect = {(int)(relief_random_next(&seed) % 15) * CELLS - edit % SIDE,
                            (int)(relief_random_next(&seed) % 9) * CELLS - edit % 5, SIDE, SIDE};
        float heights[SIDE * SIDE];
        for (int k = 0; k < SIDE * SIDE; k++) {
            heights[k] = (float)relief_random_between(&seed, -500, 900);
            int i = rect.column + k % SIDE;
            int j = rect.row + k / SIDE;
            if (i >= 0 && j >= 0 && i < model->width && j < model->height)
                relief_field_row(model, j)[i] = heights[k];
        }
        relief_error error;
        assert_ok(relief_terrain_write(terrain, rect, heights, &error), error);
    }
    relief_terrain_exaggerate(terrain, 2, NULL);
    relief_field_scale(model, 2, 0, NULL);
    compare_ground(terrain, model, 2);
    relief_store *store = &terrain->streaming->store;
    pthread_mutex_lock(&store->lock);
    for (int level = 1; level <= 5; level++)
        for (int column = 0; column * CELLS << level < model->width - 1; column++)
            check_bounds(store, model, (relief_node){level, column, 0});
    pthread_mutex_unlock(&store->lock);
    relief_terrain_destroy(terrain);
    relief_field_destroy(model);
    relief_field_destroy(streamed.field);
}

typedef struct asking {
    const relief_terrain *terrain;
    const relief_field *field;
    atomic_int wrong;
} asking;

static void ask(void *context, int item, int worker)
{
    (void)worker;
    asking *all = context;
    uint64_t seed = (uint64_t)item;
    relief_vec3 at = random_point(all->field, &seed);
    double height = relief_terrain_height(all->terrain, at.x, at.y);
    all->wrong += !isnan(height) && height != relief_field_height(all->field, at.x, at.y);
}

TEST(threads_share_a_store_that_keeps_to_its_size)
{
    test_streamed streamed = {.field = test_hills(1500, 1300, 3, 200, 2)};
    relief_terrain *terrain = stream(test_streamed_source(&streamed, true));
    assert_true(streamed.samples_read == 0);
    asking all = {.terrain = terrain, .field = streamed.field};
    relief_parallel_for(&(relief_job){.threads = 4}, 1000, ask, &all);
    assert_int_equal(all.wrong, 0);
    const relief_store *store = &terrain->streaming->store;
    assert_int_equal(store->tiles.count, store->capacity);
    assert_true(store->capacity < 200);
    relief_terrain_destroy(terrain);
    relief_field_destroy(streamed.field);
}

TEST(what_the_source_fails_to_give_is_void_and_told)
{
    test_streamed streamed = {.field = test_hills(900, 900, 1, 50, 2), .broken = {600, 600, 1, 1}};
    relief_terrain *terrain = stream(test_streamed_source(&streamed, true));
    relief_error error;
    assert_false(isnan(relief_terrain_height(terrain, 100, 100)));
    assert_ok(relief_terrain_check(terrain, &error), error);
    assert_true(isnan(relief_terrain_height(terrain, 601, 601)));
    assert_false(relief_terrain_check(terrain, &error));
    assert_string_equal(error.message, "north.tif: cut short");
    assert_false(relief_terrain_write(terrain, (relief_rect){601, 601, 1, 1}, &(float){3}, &error));

    streamed.broken = (relief_rect){0, 0, 1, 1};
    relief_terrain_retry(terrain);
    assert_same(relief_terrain_height(terrain, 601, 601),
                relief_field_height(streamed.field, 601, 601));
    assert_ok(relief_terrain_check(terrain, &error), error);
    relief_terrain_destroy(terrain);
    relief_field_destroy(streamed.field);
}

TEST(an_endless_world_goes_on_a_million_kilometres)
{
    enum { SIDE = 200, FAR = -100000000 };
    relief_endless *world = test_endless_world();
    relief_terrain *terrain = stream(relief_endless_source(world));
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_RIDGED;
    options.size[0] = options.size[1] = SIDE;
    options.offset[0] = FAR;
    options.offset[1] = -SIDE / 2;
    relief_field *tile = relief_generate(&options, NULL, NULL);
    relief_vec3 corner = {10.0 * FAR, -10.0 * SIDE / 2, 0};

    /* The same walk there and on the tile, which crosses y = 0. */
    const relief_field *ground = relief_terrain_field(terrain);
    relief_vec3 start = {1000, 990, 0};
    relief_walker near = relief_walker_start(tile, start, NULL);
    relief_walker far = relief_walker_start(ground, relief_vec3_add(start, corner), NULL);
    relief_walk_input input = {.heading = 20, .forward = 1};
    near = relief_walker_step(tile, near, &input, 10, NULL);
    far = relief_walker_step(ground, far, &input, 10, NULL);
    assert_true(relief_vec3_distance(near.feet, start) > 10);
    assert_near(relief_vec3_distance(relief_vec3_sub(far.feet, corner), near.feet), 0, 1e-3);

    relief_pyramid *pyramid = relief_pyramid_create(tile, NULL, NULL);
    relief_vec3 eye = {100, 100, relief_pyramid_span(pyramid).high};
    relief_vec3 toward = relief_vec3_sub(near.feet, eye);
    relief_hit hit;
    relief_hit expected;
    assert_true(relief_ray_cast(pyramid, eye, toward, INFINITY, &expected));
    assert_true(relief_terrain_cast(terrain, RELIEF_Z_UP, relief_vec3_add(eye, corner), toward,
                                    INFINITY, &hit));
    assert_near(hit.distance, expected.distance, 1e-6);
    eye.z += 3000;
    assert_false(
        relief_terrain_cast(terrain, RELIEF_Z_UP, eye, (relief_vec3){1, 1, 0}, INFINITY, NULL));

    float tower[4] = {9000, 9000, 9000, 9000};
    assert_true(relief_terrain_write(terrain, (relief_rect){FAR - 1, -1, 2, 2}, tower, NULL));
    assert_true(relief_terrain_cast(terrain, RELIEF_Z_UP, (relief_vec3){10.0 * FAR - 5e5, -5, 8999},
                                    (relief_vec3){1, 0, 0}, INFINITY, &hit));
    assert_near(hit.point.x, 10.0 * FAR - 10, 0.01);
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(tile);
    relief_terrain_destroy(terrain);
    relief_endless_destroy(world);
}

TEST(with_no_index_a_ray_meets_what_coarse_levels_miss)
{
    relief_terrain *terrain = stream(test_butte_source());
    for (int away = 10; away <= 10000; away *= 10) {
        relief_hit hit;
        assert_true(relief_terrain_cast(terrain, RELIEF_Z_UP,
                                        (relief_vec3){60000 - away, 60035, 150},
                                        (relief_vec3){1, 0, 0}, 1e5, &hit));
        assert_near(hit.point.x, 60005, 1e-6);
    }
    relief_terrain_destroy(terrain);
}

/* Waves that are far shorter than a coarse level's cells. */
static bool read_waves(void *context, int level, relief_rect rect, float *heights,
                       relief_error *error)
{
    (void)context;
    (void)error;
    for (int b = rect.row; b < rect.row + rect.height; b++)
        for (int a = rect.column; a < rect.column + rect.width; a++)
            *heights++ = (float)(300 * sin(ldexp(a, level) / 90) * cos(ldexp(b, level) / 130));
    return true;
}

TEST(with_no_index_a_mesh_has_no_t_junctions)
{
    relief_terrain *terrain =
        stream((relief_terrain_source){16385, 16385, 10, 10, .read = read_waves});
    relief_lod *lod = relief_lod_create_on(terrain, NULL);
    relief_lod_options options = relief_lod_defaults();
    options.cull_hidden = false;
    relief_overview overview = relief_overview_defaults();
    for (int side = 0; side < 20; side++, overview.azimuth += 37) {
        relief_camera camera = relief_camera_overview(relief_terrain_pyramid(terrain), &overview);
        relief_view view = relief_camera_view(&camera, 240, 135);
        const relief_lod_mesh *mesh = relief_lod_select(lod, &view, &options, NULL, NULL);
        for (size_t k = 0; k < 3 * mesh->triangle_count; k++) {
            relief_lod_vertex a = mesh->vertices[mesh->indices[k]];
            relief_lod_vertex b = mesh->vertices[mesh->indices[k / 3 * 3 + (k + 1) % 3]];
            for (size_t other = 0; other < mesh->vertex_count; other++) {
                relief_lod_vertex c = mesh->vertices[other];
                require(fabsf(2 * c.x - a.x - b.x) + fabsf(2 * c.y - a.y - b.y) > 1,
                        "side %d: a vertex lies in the middle of an edge", side);
            }
        }
    }
    relief_lod_destroy(lod);
    relief_terrain_destroy(terrain);
}

TEST(far_out_a_tour_stays_and_a_parallel_camera_clears_the_ground)
{
    relief_terrain *terrain = stream(test_butte_source());
    relief_camera start = {{1e9, -1e9, 500}, {1e9, 5000 - 1e9, 0}, 60, true};
    relief_camera_path *tour = relief_camera_path_tour(&start, relief_terrain_field(terrain), NULL);
    relief_camera end;
    relief_camera_path_place(tour, relief_camera_path_duration(tour), &end);
    assert_near(relief_vec3_distance(end.eye, start.look), 0, 1e4);
    relief_camera_path_destroy(tour);

    relief_camera backed = relief_camera_unclip(&start, relief_terrain_pyramid(terrain));
    relief_view view = relief_camera_view(&backed, 100, 100);
    relief_vec3 origin;
    relief_vec3 direction;
    relief_view_ray(&view, 50, 100, &origin, &direction);
    assert_near(origin.z, 0, 20);
    assert_near(view.focal, relief_camera_view(&start, 100, 100).focal, 1e-9);
    relief_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_and_rays_meet_the_one_surface),
        cmocka_unit_test(edits_last_and_bounds_follow_them),
        cmocka_unit_test(threads_share_a_store_that_keeps_to_its_size),
        cmocka_unit_test(what_the_source_fails_to_give_is_void_and_told),
        cmocka_unit_test(an_endless_world_goes_on_a_million_kilometres),
        cmocka_unit_test(with_no_index_a_ray_meets_what_coarse_levels_miss),
        cmocka_unit_test(with_no_index_a_mesh_has_no_t_junctions),
        cmocka_unit_test(far_out_a_tour_stays_and_a_parallel_camera_clears_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
