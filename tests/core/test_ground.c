/* The cache of tiles, as a renderer with no graphics API sees it. */
#include "support/testing.h"

#include <pthread.h>

enum {
    TILE_BYTES = 4 * RELIEF_TILE_SIDE * RELIEF_TILE_SIDE,
    LEVELS = 28,
    WIDTH = 320,
    HEIGHT = 180
};

typedef struct world {
    relief_field *field;
    relief_lod *lod;
    relief_ground *ground;
    relief_view view;
    int most_slots, stored;
    uint8_t (*atlas)[TILE_BYTES];
    uint32_t pages[LEVELS][RELIEF_PAGE_SIDE][RELIEF_PAGE_SIDE];
} world;

static const relief_job two_threads = {.threads = 2, .max_isa = RELIEF_ISA_AVX512};

static bool resize(void *context, int slots, relief_error *error)
{
    (void)error;
    world *all = context;
    assert_in_range(slots, 1, all->most_slots);
    free(all->atlas);
    all->atlas = calloc((size_t)slots, TILE_BYTES);
    return true;
}

static void store_tile(void *context, int slot, const uint8_t *pixels)
{
    world *all = context;
    memcpy(all->atlas[slot], pixels, TILE_BYTES);
    all->stored++;
}

static void store_entry(void *context, int level, int column, int row, uint32_t entry)
{
    ((world *)context)->pages[level][row][column] = entry;
}

static world *open_world(const relief_look *look, int most_slots)
{
    world *all = calloc(1, sizeof *all);
    require(all, "no memory");
    all->field = test_hills(129, 100, 8, 220, 7);
    all->lod = relief_lod_create(all->field, NULL, NULL);
    all->ground = relief_ground_create(all->field, look, NULL, NULL);
    all->most_slots = most_slots;
    return all;
}

static void close_world(world *all)
{
    relief_ground_destroy(all->ground);
    relief_lod_destroy(all->lod);
    relief_field_destroy(all->field);
    free(all->atlas);
    free(all);
}

static void stand(world *all, double x, double y, double above)
{
    relief_vec3 eye = {x, y, relief_field_height(all->field, x, y) + above};
    relief_camera camera = {eye, relief_vec3_add(eye, relief_vec3_from_angles(40, -25)), 60, false};
    all->view = relief_camera_view(&camera, WIDTH, HEIGHT);
}

static bool update(world *all, bool complete)
{
    relief_error error;
    relief_lod_options detail = relief_lod_defaults();
    detail.method = RELIEF_LOD_FULL;
    relief_ground_frame frame = {&all->view,
                                 relief_lod_select(all->lod, &all->view, &detail, NULL, NULL),
                                 1,
                                 complete,
                                 all->most_slots,
                                 resize,
                                 store_tile,
                                 store_entry,
                                 all,
                                 NULL};
    bool settled = false;
    all->stored = 0;
    assert_ok(relief_ground_update(all->ground, &frame, &settled, &two_threads, &error), error);
    return settled;
}

static const uint8_t *find_tile(const world *all, int level, int x, int y)
{
    uint32_t entry = all->pages[level][y % RELIEF_PAGE_SIDE][x % RELIEF_PAGE_SIDE];
    bool same = (int)(entry & 0xffff) == ((x >> 7 & 255) << 8 | (y >> 7 & 255));
    return entry && same ? all->atlas[(entry >> 16) - 1] : NULL;
}

/* The finest tile under a point, and the metres across its texels. */
static const uint8_t *finest_tile(const world *all, relief_vec3 point, double *texel)
{
    relief_ground_layout layout = relief_ground_get_layout(all->ground);
    const uint8_t *tile = NULL;
    for (int level = 0; !tile && level < layout.level_count; level++) {
        *texel = ldexp(layout.texel, level);
        tile = find_tile(all, level, (int)((point.x - layout.west) / *texel / RELIEF_TILE_STEP),
                         (int)((point.y - layout.south) / *texel / RELIEF_TILE_STEP));
    }
    require(tile, "no tile at all under %g, %g", point.x, point.y);
    return tile;
}

/* Hashes the tiles that are seen, and sets how much too coarse the worst is. */
static uint64_t look_around(const world *all, double *coarsest)
{
    uint64_t hash = 0;
    *coarsest = 0;
    for (int k = 0; k < WIDTH * HEIGHT; k += 211) {
        relief_vec3 origin;
        relief_vec3 direction;
        relief_hit hit;
        int row = k / WIDTH;
        relief_view_ray(&all->view, k % WIDTH, row, &origin, &direction);
        if (!relief_ray_cast(relief_lod_pyramid(all->lod), origin, direction, INFINITY, &hit))
            continue;
        double texel = 0;
        hash = hash * 31 + test_hash(finest_tile(all, hit.point, &texel), TILE_BYTES);
        double covered = hit.distance / all->view.focal *
                         sqrt(hit.normal.z / fabs(relief_vec3_dot(hit.normal, direction)));
        *coarsest =
            fmax(*coarsest, texel / fmax(covered, relief_ground_get_layout(all->ground).texel));
    }
    assert_int_not_equal(hash, 0);
    return hash;
}

TEST(every_pixel_has_a_tile_as_fine_as_itself)
{
    relief_look look = relief_look_defaults();
    world *all = open_world(&look, 4096);
    for (int k = 0; k < 3; k++) {
        stand(all, 200 + 150 * k, 300, 1.7 * pow(12, k));
        assert_true(update(all, true));
        double coarsest = 0;
        look_around(all, &coarsest);
        assert_near(coarsest, 0.75, 0.26);
    }
    close_world(all);
}

TEST(neighboring_tiles_agree_on_their_borders)
{
    relief_look look = relief_look_defaults();
    look.water = 90;
    world *all = open_world(&look, 4096);
    stand(all, 300, 250, 25);
    update(all, true);
    int pairs = 0;

    for (int page = 0; page < LEVELS * RELIEF_PAGE_SIDE * RELIEF_PAGE_SIDE; page++) {
        int level = page / RELIEF_PAGE_SIDE / RELIEF_PAGE_SIDE;
        int x = page % RELIEF_PAGE_SIDE;
        int y = page / RELIEF_PAGE_SIDE % RELIEF_PAGE_SIDE;
        const uint8_t *west = find_tile(all, level, x, y);
        const uint8_t *east = find_tile(all, level, x + 1, y);
        const uint8_t *north = find_tile(all, level, x, y + 1);
        pairs += west && east;
        for (int k = 0; west && north && k < 8 * RELIEF_TILE_SIDE; k++)
            assert_near(west[k + 4 * RELIEF_TILE_SIDE * RELIEF_TILE_STEP], north[k], 1);
        for (int k = 0; west && east && k < 8 * RELIEF_TILE_SIDE; k++) {
            int at = k / 8 * 4 * RELIEF_TILE_SIDE + k % 8;
            assert_near(west[at + 4 * RELIEF_TILE_STEP], east[at], 1);
        }
    }
    assert_true(pairs > 30);

    close_world(all);
}

TEST(bounded_frames_end_in_the_complete_picture)
{
    relief_look look = relief_look_defaults();
    world *moved = open_world(&look, 400);
    for (int k = 0; k < 4; k++) { /* Enough to fill the atlas, and so to reuse its slots. */
        stand(moved, 100 + 170 * k, 500, 4);
        update(moved, true);
    }
    look.sun[0] = 80;
    look.sun[1] = 12;
    assert_true(relief_ground_set_look(moved->ground, &look, NULL, NULL));
    stand(moved, 400, 200, 30);
    int frames = 1;
    for (; !update(moved, false); frames++)
        require(moved->stored <= 96 && frames < 50, "frame %d painted %d tiles", frames,
                moved->stored);
    assert_true(frames > 2);
    assert_true(relief_ground_set_look(moved->ground, &look, NULL, NULL) && update(moved, false));
    assert_int_equal(moved->stored, 0);

    world *fresh = open_world(&look, 4096);
    fresh->view = moved->view;
    update(fresh, true);
    double coarsest = 0;
    assert_int_equal(look_around(moved, &coarsest), look_around(fresh, &coarsest));
    close_world(moved);
    close_world(fresh);
}

/* Follows a new sun with bounded frames. Returns NULL if anything fails. */
static void *follow_the_sun(void *context)
{
    world *all = context;
    relief_look look = relief_look_defaults();
    look.sun[0] = 80;
    look.sun[1] = 12;
    relief_terrain *terrain = relief_lod_terrain(all->lod);
    relief_layer_weights layers;
    bool sound = relief_ground_set_look(all->ground, &look, NULL, NULL) &&
                 relief_terrain_set_look(terrain, &look, NULL);
    for (int frames = 0; sound && !update(all, false); frames++)
        sound = frames < 200 && relief_terrain_layers(terrain, 9.0 * frames, 0, &layers, NULL) &&
                relief_ground_exposure(all->ground, 300, 300).sky > 0;
    return sound ? all : NULL;
}

TEST(views_on_threads_share_a_terrain_between_writes)
{
    enum { VIEWS = 3 };
    relief_look look = relief_look_defaults();
    relief_field *field = test_hills(129, 100, 8, 220, 7);
    relief_terrain *terrain = relief_terrain_create(field, NULL, NULL);
    world *views = calloc(VIEWS, sizeof *views);
    require(views, "no memory");
    for (world *all = views; all < views + VIEWS; all++) {
        all->field = field;
        all->lod = relief_lod_create_on(terrain, NULL);
        all->ground = relief_ground_create_on(terrain, &look, NULL, NULL);
        all->most_slots = 4096;
        stand(all, 300, 250, 60);
        update(all, all == views);
    }
    for (int round = 0; round < 2; round++) {
        stand(views, 100, 100 + 200 * round, 5);
        update(views, false); /* Leaves tiles being painted. */
        views->view = views[1].view;
        assert_true(relief_terrain_write(terrain, (relief_rect){45 + round, 40, 1, 2},
                                         (const float[]){300, 280}, NULL));
        pthread_t threads[VIEWS];
        for (int k = 0; k < VIEWS; k++)
            assert_int_equal(pthread_create(&threads[k], NULL, follow_the_sun, &views[k]), 0);
        void *results[VIEWS];
        for (int k = 0; k < VIEWS; k++)
            pthread_join(threads[k], &results[k]);
        double coarsest = 0;
        for (int k = 0; k < VIEWS; k++) {
            assert_non_null(results[k]);
            assert_int_equal(look_around(&views[k], &coarsest), look_around(views, &coarsest));
        }
    }
    for (world *all = views; all < views + VIEWS; all++) {
        relief_ground_destroy(all->ground);
        relief_lod_destroy(all->lod);
        free(all->atlas);
    }
    free(views);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

TEST(a_small_atlas_blurs_and_leaves_no_gap)
{
    relief_look look = relief_look_defaults();
    world *all = open_world(&look, 64);
    stand(all, 300, 300, 2);
    assert_true(update(all, true));
    double coarsest = 0;
    look_around(all, &coarsest);
    require(coarsest > 1 && coarsest < 16, "texels are up to %g pixels", coarsest);
    close_world(all);
}

TEST(exposure_follows_a_walls_shadow)
{
    relief_field *field = relief_field_create(100, 9, 1, 1, NULL);
    for (int k = 0; k < 900; k++)
        field->heights[k] = k % 100 < 10 ? 30 : 0;
    relief_look look = relief_look_defaults();
    look.sun[0] = 270;
    look.sun[1] = 45;
    relief_ground *ground = relief_ground_create(field, &look, NULL, NULL);
    assert_near(relief_ground_exposure(ground, 36.5, 4.2).sun, 0, 0);
    assert_near(relief_ground_exposure(ground, 41, 4).sun, 1, 0);
    assert_near(relief_ground_exposure(ground, 1e9, -5).sun, 1, 0);
    assert_true(relief_ground_exposure(ground, 11, 4).sky < 0.7F);
    assert_near(relief_ground_exposure(ground, 2, 4).sky, 1, 0.01);
    relief_ground_destroy(ground);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pixel_has_a_tile_as_fine_as_itself),
        cmocka_unit_test(neighboring_tiles_agree_on_their_borders),
        cmocka_unit_test(bounded_frames_end_in_the_complete_picture),
        cmocka_unit_test(views_on_threads_share_a_terrain_between_writes),
        cmocka_unit_test(a_small_atlas_blurs_and_leaves_no_gap),
        cmocka_unit_test(exposure_follows_a_walls_shadow),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
