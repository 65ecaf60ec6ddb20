#include "raster.h"
#include "support/pixel_error.h"
#include "support/testing.h"

#include "base/random.h"

enum { WIDTH = 112, HEIGHT = 64 };

typedef struct world {
    relief_field *field;
    relief_lod *lod;
    uint64_t seed;
} world;

static world make_world(relief_field *field, uint64_t seed)
{
    relief_error error;
    relief_lod *lod = relief_lod_create(field, NULL, &error);
    assert_ok(lod, error);
    return (world){field, lod, seed};
}

/* Of any size and cell shape; some are terraced, some have spikes and some are powers of two. */
static world random_world(uint32_t number)
{
    uint64_t seed = number;
    int width =
        number % 5 == 0 ? 129 : (int)relief_random_between(&seed, 2, number % 7 ? 150 : 700);
    int height = number % 5 == 0 ? 65 : (int)relief_random_between(&seed, 2, 150);
    relief_field *field = test_hills(width, height, 2, relief_random_between(&seed, 5, 80), number);
    field->cell_y = relief_random_between(&seed, 1, 4);
    for (size_t k = 0; k < relief_field_samples(field); k++) {
        if (number % 3 == 1)
            field->heights[k] = 6 * roundf(field->heights[k] / 6);
        if (number % 4 == 2 && relief_random_next(&seed) % 500 == 0)
            field->heights[k] += 25;
    }
    return make_world(field, seed);
}

static void release(world *place)
{
    relief_lod_destroy(place->lod);
    relief_field_destroy(place->field);
}

/* From over the map: on foot, low or high, and looking anywhere. */
static relief_view random_view(world *place, int kind)
{
    uint64_t *seed = &place->seed;
    relief_camera camera = {
        .eye = {relief_random_between(seed, 0, relief_field_extent_x(place->field)),
                relief_random_between(seed, 0, relief_field_extent_y(place->field)), 0},
        .fov = relief_random_between(seed, 20, 100)};
    camera.eye.z = relief_field_height(place->field, camera.eye.x, camera.eye.y) +
                   (double[]){0.5, 8, 120}[kind % 3];
    double altitude = kind % 3 == 2 ? relief_random_between(seed, -90, -20)
                                    : relief_random_between(seed, -30, 15);
    camera.look = relief_vec3_add(
        camera.eye, relief_vec3_from_angles(relief_random_between(seed, 0, 360), altitude));
    return relief_camera_view(&camera, WIDTH, HEIGHT);
}

static relief_view whole_view(const world *place, double altitude, bool ortho)
{
    relief_camera camera =
        relief_camera_overview(relief_lod_pyramid(place->lod),
                               &(relief_overview){200, altitude, 80, ortho, 1.75, .water = NAN});
    camera.fov = 90;
    return relief_camera_view(&camera, 2 * WIDTH, 2 * HEIGHT);
}

static const relief_lod_mesh *select_mesh(world *place, const relief_view *view,
                                          const relief_lod_options *options)
{
    relief_error error;
    const relief_lod_mesh *mesh = relief_lod_select(place->lod, view, options, NULL, &error);
    assert_ok(mesh, error);
    return mesh;
}

static relief_lod_options method(relief_lod_method chosen, double bound)
{
    relief_lod_options options = relief_lod_defaults();
    options.method = chosen;
    options.pixel_error = bound;
    return options;
}

static pixel_error measure(world *place, const relief_view *view, relief_lod_options options)
{
    int disorder = 0;
    float *depth = raster_depth(select_mesh(place, view, &options), view, &disorder);
    /* Only a triangle that reaches into the next strip may come too early. */
    assert_true(disorder <=
                (options.method == RELIEF_LOD_ADAPTIVE ? view->width * view->height / 16 : 0));
    pixel_error found = pixel_error_measure(relief_lod_pyramid(place->lod), view, depth, 0);
    free(depth);
    return found;
}

TEST(the_bound_holds_at_every_pixel_and_is_used)
{
    double nearest_miss[] = {[RELIEF_LOD_ADAPTIVE] = 0, [RELIEF_LOD_BLOCKS] = 0};
    for (uint32_t number = 0; number < 30; number++) {
        world place = random_world(number);
        if (number % 6 == 0)
            relief_lod_exaggerate(place.lod, 2.5, NULL);
        for (int k = 0; k < 6; k++) {
            relief_view view = random_view(&place, k);
            relief_lod_method chosen = k < 4 ? RELIEF_LOD_ADAPTIVE : RELIEF_LOD_BLOCKS;
            double bound = relief_random_between(&place.seed, 0.2, 4);
            pixel_error found = measure(&place, &view, method(chosen, bound));
            require(fmax(found.worst, found.buried) <= bound + 0.002,
                    "world %u, view %d: %g px off and %g px under, for a bound of %g", number, k,
                    found.worst, found.buried, bound);
            nearest_miss[chosen] = fmax(nearest_miss[chosen], found.worst / bound);
        }
        release(&place);
    }
    assert_true(nearest_miss[RELIEF_LOD_ADAPTIVE] > 0.8 && nearest_miss[RELIEF_LOD_BLOCKS] > 0.3);
}

/* A pit or a tower, at times far outside the old heights, which may hang over the border. */
static void edit_at_random(world *place)
{
    uint64_t *seed = &place->seed;
    enum { WIDEST = 40 };
    relief_rect rect = {(int)relief_random_between(seed, -10, place->field->width),
                        (int)relief_random_between(seed, -10, place->field->height),
                        (int)relief_random_between(seed, 1, WIDEST),
                        (int)relief_random_between(seed, 1, WIDEST)};
    double depth = relief_random_between(seed, -1, 1) * (relief_random_next(seed) % 3 ? 10 : 600);
    relief_terrain *terrain = relief_lod_terrain(place->lod);
    float heights[WIDEST * WIDEST];
    relief_terrain_read(terrain, rect, heights);
    for (int j = 0; j < rect.height; j++)
        for (int i = 0; i < rect.width; i++)
            heights[j * rect.width + i] -= (float)(depth * sin(RELIEF_PI * (i + 0.5) / rect.width) *
                                                   sin(RELIEF_PI * (j + 0.5) / rect.height));
    relief_error error;
    assert_ok(relief_terrain_write(terrain, rect, heights, &error), error);
}

TEST(the_bound_holds_after_random_edits)
{
    for (uint32_t number = 0; number < 21; number++) {
        world place = random_world(number + 300);
        for (int k = 0; k < 6; k++) {
            edit_at_random(&place);
            if (k == 2 && number % 4 == 0)
                relief_lod_exaggerate(place.lod, 0.6, NULL);
            relief_view view = random_view(&place, k);
            relief_lod_method chosen = (k + number) % 3 ? RELIEF_LOD_ADAPTIVE : RELIEF_LOD_BLOCKS;
            double bound = relief_random_between(&place.seed, 0.2, 4);
            pixel_error found = measure(&place, &view, method(chosen, bound));
            require(fmax(found.worst, found.buried) <= bound + 0.01,
                    "world %u, edit %d: %g px off and %g px under, for a bound of %g", number, k,
                    found.worst, found.buried, bound);
        }
        release(&place);
    }
}

TEST(the_bound_holds_in_a_parallel_view_and_full_is_the_surface)
{
    for (uint32_t number = 1; number < 5; number++) {
        world place = random_world(number);
        relief_view view = whole_view(&place, 25.0 + 15 * number, true);
        assert_true(measure(&place, &view, method(RELIEF_LOD_ADAPTIVE, 1)).worst <= 1.002);
        view = random_view(&place, 1);
        pixel_error found = measure(&place, &view, method(RELIEF_LOD_FULL, 50));
        assert_true(found.worst < 0.002 && found.buried < 0.002);
        release(&place);
    }
}

typedef struct edge {
    float ends[2][3];
} edge;

static int compare_edges(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(edge));
}

typedef struct outline {
    double area;                        /* On the map. */
    double border_length, inner_length; /* Of the edges that lack their opposite. */
} outline;

static outline trace_outline(const relief_lod_mesh *mesh, const relief_field *field)
{
    size_t count = 3 * mesh->triangle_count;
    edge *edges = calloc(count, sizeof *edges);
    require(edges, "no memory for edges");
    for (size_t k = 0; k < count; k++) {
        memcpy(edges[k].ends[0], &mesh->vertices[mesh->indices[k]], sizeof edges->ends[0]);
        memcpy(edges[k].ends[1], &mesh->vertices[mesh->indices[k - k % 3 + (k + 1) % 3]],
               sizeof edges->ends[1]);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    outline found = {0};
    for (size_t k = 0; k < count; k++) {
        const float *from = edges[k].ends[0];
        const float *to = edges[k].ends[1];
        edge opposite = {{{to[0], to[1], to[2]}, {from[0], from[1], from[2]}}};
        found.area += ((double)from[0] * to[1] - (double)to[0] * from[1]) / 2;
        if (bsearch(&opposite, edges, count, sizeof *edges, compare_edges))
            continue;
        double x = mesh->origin.x + (from[0] + to[0]) / 2;
        double y = mesh->origin.y + (from[1] + to[1]) / 2;
        bool inner = fmin(fmin(x, relief_field_extent_x(field) - x),
                          fmin(y, relief_field_extent_y(field) - y)) > 1e-3;
        *(inner ? &found.inner_length : &found.border_length) +=
            hypotf(to[0] - from[0], to[1] - from[1]);
    }
    free(edges);
    return found;
}

TEST(every_method_covers_the_map_with_no_cracks_or_t_junctions)
{
    for (uint32_t number = 0; number < 40; number++) {
        world place = random_world(number + 100);
        relief_view view =
            whole_view(&place, relief_random_between(&place.seed, 15, 90), number % 8 == 4);
        relief_lod_options options = method(number % 2 ? number / 2 % 4 : RELIEF_LOD_ADAPTIVE,
                                            relief_random_between(&place.seed, 0.5, 12));
        options.cull_hidden = false;
        options.grid = 3 + (int)number;
        options.water =
            number % 3 ? NAN : 0.4 * relief_pyramid_span(relief_lod_pyramid(place.lod)).high;
        outline found = trace_outline(select_mesh(&place, &view, &options), place.field);
        double width = relief_field_extent_x(place.field);
        double height = relief_field_extent_y(place.field);
        assert_near(found.inner_length, 0, 0);
        assert_near(found.border_length, 2 * (width + height), 0.01);
        assert_near(found.area / (width * height), 1, 1e-4);
        release(&place);
    }
}

TEST(blocks_crack_without_stitching_and_a_grid_has_its_size)
{
    world place = make_world(test_hills(129, 129, 2, 40, 3), 0);
    relief_view view = whole_view(&place, 30, false);
    relief_lod_options options = method(RELIEF_LOD_BLOCKS, 3);
    options.cull_hidden = options.stitch = false;
    const relief_lod_mesh *mesh = select_mesh(&place, &view, &options);
    assert_true(trace_outline(mesh, place.field).inner_length > 100);
    assert_int_equal(mesh->box_count, 1 + 4 + 16 + 64);
    options.method = RELIEF_LOD_GRID;
    options.grid = 24;
    assert_int_equal(select_mesh(&place, &view, &options)->triangle_count, 2 * 24 * 24);
    release(&place);
}

TEST(kept_voids_are_holes_of_whole_cells)
{
    relief_field *field = test_hills(100, 75, 1, 10, 3);
    for (int j = 20; j < 60; j++)
        for (int i = 30; i < 70; i++)
            relief_field_row(field, j)[i] = NAN;
    relief_field_row(field, 7)[10] = relief_field_row(field, 8)[80] =
        relief_field_row(field, 74)[99] = NAN;
    world place = make_world(field, 0);
    relief_view view = whole_view(&place, 60, false);
    for (relief_lod_method chosen = RELIEF_LOD_ADAPTIVE; chosen <= RELIEF_LOD_BLOCKS; chosen++) {
        relief_lod_options options = method(chosen, 8);
        options.cull_hidden = false;
        outline found = trace_outline(select_mesh(&place, &view, &options), field);
        assert_near(found.area, 99 * 74 - 41 * 41 - 4 - 4 - 1, 0.01);
        assert_near(found.inner_length, 4 * 41 + 8 + 8 + 2, 0.01);
    }
    release(&place);
}

TEST(culling_drops_triangles_but_changes_no_pixel)
{
    size_t triangles[2] = {0, 0};
    for (uint32_t number = 0; number < 24; number++) {
        world place = random_world(number + 200);
        relief_view view =
            number % 4 ? random_view(&place, (int)number % 2) : whole_view(&place, 8, false);
        relief_lod_options options = method(RELIEF_LOD_ADAPTIVE, 0.5);
        options.water = number % 3 ? NAN : view.eye.z - 3;
        float *depths[2];
        for (int culled = 0; culled < 2; culled++) {
            options.cull_hidden = culled;
            const relief_lod_mesh *mesh = select_mesh(&place, &view, &options);
            triangles[culled] += mesh->triangle_count;
            depths[culled] = raster_depth(mesh, &view, NULL);
            raster_add_sides(depths[culled], mesh, &view);
        }
        for (int y = 0, k = 0; y < view.height; y++) {
            for (int x = 0; x < view.width; x++, k++) {
                relief_vec3 origin;
                relief_vec3 ray;
                relief_view_ray(&view, x + 0.5, y + 0.5, &origin, &ray);
                relief_vec3 shown = relief_vec3_along(origin, ray, depths[1][k]);
                assert_near(depths[1][k], depths[0][k], 0);
                assert_true(depths[1][k] == 0 ||
                            relief_lod_sees(place.lod, (relief_box){shown, shown}));
            }
        }
        free(depths[0]);
        free(depths[1]);
        release(&place);
    }
    assert_true(triangles[1] < triangles[0] / 2);
}

TEST(a_box_behind_a_ridge_is_hidden_and_the_rim_faces_the_eye)
{
    relief_field *field = test_hills(65, 65, 1, 0.1, 1);
    for (int j = 13; j < 28; j++)
        for (int i = 0; i < 65; i++)
            relief_field_row(field, j)[i] = 8 - (float)((j - 20) * (j - 20)) / 8;
    world place = make_world(field, 0);
    relief_camera camera = {{32.5, 2, 2}, {32, 60, 2}, 60, false};
    relief_view view = relief_camera_view(&camera, 640, 360);
    relief_lod_options options = relief_lod_defaults();
    assert_int_equal(select_mesh(&place, &view, &options)->rim_count, 0);
    assert_true(relief_lod_sees(place.lod, (relief_box){{31, 10, 0}, {33, 12, 2}}));
    assert_false(relief_lod_sees(place.lod, (relief_box){{31, 50, 0}, {33, 52, 2}}));
    assert_true(relief_lod_sees(place.lod, (relief_box){{31, 50, 0}, {33, 52, 25}}));
    assert_false(relief_lod_sees(place.lod, (relief_box){{0, 3, 0}, {1, 4, 2}}));

    camera.eye = (relief_vec3){32, -80, 30};
    view = relief_camera_view(&camera, 640, 360);
    const relief_lod_mesh *mesh = select_mesh(&place, &view, &options);
    double length = 0;
    for (size_t k = 0; k < mesh->rim_count; k++) {
        assert_near(raster_vertex(mesh, mesh->rim[2 * k]).y, 0, 1e-4);
        length +=
            raster_vertex(mesh, mesh->rim[2 * k + 1]).x - raster_vertex(mesh, mesh->rim[2 * k]).x;
    }
    assert_near(length, 64, 1e-3);
    release(&place);
}

/* Each frame's mesh is seen from the first frame's eye, so that only changes of detail show. */
TEST(detail_slides_in_without_popping)
{
    world place = make_world(test_hills(257, 257, 4, 90, 5), 0);
    relief_camera camera = {{500, 0, 500}, {500, 500, 0}, 40, false};
    relief_view fixed = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_lod_options options = method(RELIEF_LOD_ADAPTIVE, 2);
    float *before = NULL;
    double largest_step = 0;
    for (int frame = 0; frame < 60; frame++) {
        relief_view view = fixed;
        view.eye = relief_vec3_along(fixed.eye, fixed.forward, -3.0 * frame); /* 0.4% a frame. */
        float *depth = raster_depth(select_mesh(&place, &view, &options), &fixed, NULL);
        for (int k = 0; before && k < WIDTH * HEIGHT; k++)
            if (depth[k] > 0 && before[k] > 0)
                largest_step = fmax(largest_step, fabsf(depth[k] / before[k] - 1) *
                                                      -fixed.forward.z * fixed.focal);
        free(before);
        before = depth;
    }
    free(before);
    require(largest_step > 0.01 && largest_step < 0.4, "the ground moved %g px in a frame",
            largest_step);
    release(&place);
}

TEST(errors_are_the_same_on_every_path)
{
    relief_field *field = test_hills(1100, 600, 1, 150, 8);
    uint64_t hashes[2];
    for (int k = 0; k < 2; k++) {
        relief_job job = {.threads = 1 + 2 * k,
                          .max_isa = k ? RELIEF_ISA_AVX512 : RELIEF_ISA_BASELINE};
        world place = {field, relief_lod_create(field, &job, NULL), 0};
        relief_view view = whole_view(&place, 50, false);
        relief_lod_options options = method(RELIEF_LOD_ADAPTIVE, 1);
        const relief_lod_mesh *mesh = select_mesh(&place, &view, &options);
        hashes[k] = test_hash(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
        assert_true(measure(&place, &view, method(RELIEF_LOD_ADAPTIVE, 6 + 20 * k)).worst <
                    6 + 20 * k);
        relief_lod_destroy(place.lod);
    }
    assert_int_equal(hashes[0], hashes[1]);
    relief_field_destroy(field);
}

/* Cuts a winding bay out of the field's east, and one sample here and there. */
static world cut_world(uint32_t number)
{
    relief_field *field = test_hills(70 + 29 * (int)(number % 3), 65, 2, 40, number);
    uint64_t seed = number;
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            if (i > 45 + 20 * sin(j / 7.0 + number) || relief_random_next(&seed) % 400 == 0)
                relief_field_row(field, j)[i] = NAN;
    return make_world(field, seed);
}

/* Whether a ray is ever inside the solid ground, by more than `slack`, before that depth. */
static bool enters_ground(const world *place, relief_vec3 origin, relief_vec3 ray, double depth,
                          double base, double slack)
{
    for (int step = 1; step < (depth - slack) * 2; step++) {
        relief_vec3 at = relief_vec3_along(origin, ray, step / 2.0);
        bool inside = at.z > base + slack;
        for (int k = 0; inside && k < 4; k++)
            inside = at.z + slack * (1 + step / 10.0) <
                     relief_field_height(place->field, at.x + (k % 2 ? slack : -slack),
                                         at.y + (k / 2 ? slack : -slack));
        if (inside)
            return true;
    }
    return false;
}

TEST(sides_close_the_ground_around_its_holes)
{
    for (uint32_t number = 0; number < 16; number++) {
        world place = cut_world(number);
        double lowest = relief_pyramid_span(relief_lod_pyramid(place.lod)).low;
        /* From the bay: above the ground, and down beside its sides. */
        relief_camera camera = {{136, 20 + 6.0 * number, number % 2 ? 50 : lowest},
                                {40, 64, number % 3 ? 10 : -60},
                                70,
                                false};
        relief_view view = relief_camera_view(&camera, WIDTH / 2, HEIGHT / 2);
        relief_lod_options options = method(number < 8    ? RELIEF_LOD_ADAPTIVE
                                            : number < 13 ? RELIEF_LOD_BLOCKS
                                                          : RELIEF_LOD_FULL,
                                            0.25);
        options.water = number % 5 == 1 ? 15 : NAN;
        const relief_lod_mesh *mesh = select_mesh(&place, &view, &options);
        float *depth = raster_depth(mesh, &view, NULL);
        raster_add_sides(depth, mesh, &view);
        int shown = 0;
        for (int k = 0; k < view.width * view.height; k++) {
            int row = k / view.width;
            relief_vec3 origin;
            relief_vec3 ray;
            relief_view_ray(&view, k % view.width + 0.5, row + 0.5, &origin, &ray);
            shown += depth[k] > 0;
            assert_false(
                enters_ground(&place, origin, ray, depth[k] > 0 ? depth[k] : 170, mesh->base, 0.1));
        }
        assert_true(shown > 20);
        free(depth);
        release(&place);
    }
}

static bool cancel(void *listener, const char *stage, double done)
{
    (void)listener, (void)stage, (void)done;
    return false;
}

TEST(a_long_mesh_can_be_canceled)
{
    world place = make_world(test_hills(770, 770, 1, 1, 1), 0);
    relief_view view = whole_view(&place, 80, true);
    relief_lod_options options = method(RELIEF_LOD_FULL, 1);
    relief_error error;
    assert_null(
        relief_lod_select(place.lod, &view, &options, &(relief_job){.progress = cancel}, &error));
    assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
    release(&place);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_holds_at_every_pixel_and_is_used),
        cmocka_unit_test(the_bound_holds_after_random_edits),
        cmocka_unit_test(the_bound_holds_in_a_parallel_view_and_full_is_the_surface),
        cmocka_unit_test(every_method_covers_the_map_with_no_cracks_or_t_junctions),
        cmocka_unit_test(blocks_crack_without_stitching_and_a_grid_has_its_size),
        cmocka_unit_test(kept_voids_are_holes_of_whole_cells),
        cmocka_unit_test(culling_drops_triangles_but_changes_no_pixel),
        cmocka_unit_test(a_box_behind_a_ridge_is_hidden_and_the_rim_faces_the_eye),
        cmocka_unit_test(detail_slides_in_without_popping),
        cmocka_unit_test(errors_are_the_same_on_every_path),
        cmocka_unit_test(sides_close_the_ground_around_its_holes),
        cmocka_unit_test(a_long_mesh_can_be_canceled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
