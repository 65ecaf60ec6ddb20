#include "support/testing.h"

#include "base/random.h"

static relief_mesh *make(const relief_field *field, relief_mesh_options options)
{
    relief_error error;
    relief_mesh *mesh = relief_mesh_create(field, &options, NULL, &error);
    assert_ok(mesh, error);
    return mesh;
}

static relief_mesh_options within(double max_error)
{
    relief_mesh_options options = relief_mesh_defaults();
    options.max_error = max_error;
    return options;
}

static relief_vec3 corner(const relief_mesh *mesh, size_t triangle, size_t k)
{
    const float *at = mesh->positions + 3 * (size_t)mesh->indices[3 * triangle + k];
    return (relief_vec3){at[0], at[1], at[2]};
}

static double turn(relief_vec3 a, relief_vec3 b, relief_vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Makes every `one_in`-th sample or so a void, and a block of them. */
static void add_voids(relief_field *field, uint32_t one_in)
{
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            if (relief_hash_point((uint32_t)i, (uint32_t)j, 3) % one_in == 0 ||
                (i < field->width / 3 && j > field->height / 2))
                relief_field_row(field, j)[i] = NAN;
}

static void make_terraces(relief_field *field, float step)
{
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = floorf(field->heights[k] / step) * step;
}

static size_t count_ground_cells(const relief_field *field)
{
    size_t count = 0;
    for (int j = 0; j < field->height - 1; j++)
        for (int i = 0; i < field->width - 1; i++)
            count += !isnan(
                relief_field_height(field, (i + 0.5) * field->cell_x, (j + 0.5) * field->cell_y));
    return count;
}

/* The largest error at `split` points a cell, after checking that the faces point up and cover
 * the ground's area exactly. The field has 1 m cells. */
static double measure(const relief_mesh *mesh, const relief_field *field, int split)
{
    double most = 0;
    double covered = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        relief_vec3 a = corner(mesh, triangle, 0), b = corner(mesh, triangle, 1);
        relief_vec3 c = corner(mesh, triangle, 2);
        double area = turn(a, b, c);
        require(area > 0, "triangle %zu faces down", triangle);
        covered += area / 2;
        int west = (int)fmin(a.x, fmin(b.x, c.x)), east = (int)fmax(a.x, fmax(b.x, c.x));
        int south = (int)fmin(a.y, fmin(b.y, c.y)), north = (int)fmax(a.y, fmax(b.y, c.y));
        for (int j = south * split; j <= north * split; j++) {
            for (int i = west * split; i <= east * split; i++) {
                relief_vec3 p = {(double)i / split, (double)j / split, 0};
                double weights[3] = {turn(p, b, c), turn(a, p, c), turn(a, b, p)};
                if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0)
                    continue;
                double meshed = (weights[0] * a.z + weights[1] * b.z + weights[2] * c.z) / area;
                double height = split == 1 ? relief_field_row(field, j)[i]
                                           : relief_field_height(field, p.x, p.y);
                require(split > 1 || !isnan(height), "a face covers the void at %d,%d", i, j);
                most = fmax(most, fabs(meshed - height));
            }
        }
    }
    assert_near(covered, (double)count_ground_cells(field), 0);
    return most;
}

static int compare_edges(const void *first, const void *second)
{
    return memcmp(first, second, 6 * sizeof(float));
}

/* The summed length of the edges that lack their opposite, after welding by position. */
static double open_length(const relief_mesh *mesh)
{
    size_t count = 3 * mesh->triangle_count;
    float(*edges)[6] = calloc(count + 1, sizeof *edges);
    require(edges, "no memory");
    for (size_t k = 0; k < count; k++) {
        size_t from = mesh->indices[k], to = mesh->indices[k - k % 3 + (k + 1) % 3];
        memcpy(edges[k], mesh->positions + 3 * from, 3 * sizeof(float));
        memcpy(edges[k] + 3, mesh->positions + 3 * to, 3 * sizeof(float));
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    double length = 0;
    for (size_t k = 0; k < count; k++) {
        const float *edge = edges[k];
        require(k == 0 || compare_edges(edge, edges[k - 1]) != 0, "an edge is doubled");
        float opposite[6] = {edge[3], edge[4], edge[5], edge[0], edge[1], edge[2]};
        if (!bsearch(opposite, edges, count, sizeof *edges, compare_edges))
            length += fabsf(edge[3] - edge[0]) + fabsf(edge[4] - edge[1]) +
                      (edge[3] == edge[0] && edge[4] == edge[1]);
    }
    free(edges);
    return length;
}

static double volume(const relief_mesh *mesh)
{
    double sum = 0;
    for (size_t k = 0; k < mesh->triangle_count; k++)
        sum += relief_vec3_dot(corner(mesh, k, 0),
                               relief_vec3_cross(corner(mesh, k, 1), corner(mesh, k, 2)));
    return sum / 6;
}

TEST(the_error_holds_at_every_sample_with_no_seams)
{
    const int sizes[][2] = {{2, 2}, {2, 90}, {300, 3}, {15, 17}, {16, 16}, {211, 150}};
    const double bounds[] = {1e-9, 0.2, 1, 8, 1000};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        relief_field *field = test_hills(sizes[s][0], sizes[s][1], 1, 100, (uint32_t)s);
        for (size_t b = 0; b < sizeof bounds / sizeof *bounds; b++) {
            relief_mesh *mesh = make(field, within(bounds[b]));
            assert_true(mesh->error <= bounds[b]);
            assert_near(measure(mesh, field, 1), mesh->error, 1e-4);
            assert_near(open_length(mesh), 2.0 * (field->width + field->height - 2), 0);
            relief_mesh_destroy(mesh);
        }
        relief_field_destroy(field);
    }
}

TEST(no_error_gives_the_surface_between_samples_too)
{
    for (int kind = 0; kind < 3; kind++) {
        relief_field *field = test_hills(101, 78, 1, 100, 2);
        if (kind > 0)
            make_terraces(field, 20);
        if (kind > 1)
            add_voids(field, 50);
        relief_mesh *mesh = make(field, within(0));
        assert_near(measure(mesh, field, 2), 0, 1e-9);
        size_t full = 2 * count_ground_cells(field);
        assert_true(kind == 0 ? mesh->triangle_count == full : mesh->triangle_count < full * 3 / 4);
        relief_mesh_destroy(mesh);
        relief_field_destroy(field);
    }
}

TEST(a_plane_is_two_triangles)
{
    relief_field *field = test_hills(200, 130, 1, 1, 1);
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)(k % 200) / 4;
    relief_mesh_options budget = relief_mesh_defaults();
    budget.triangles = 2;
    const relief_mesh_options all[] = {relief_mesh_defaults(), within(0), budget};
    for (size_t k = 0; k < 3; k++) {
        relief_mesh *mesh = make(field, all[k]);
        assert_int_equal(mesh->triangle_count, 2);
        assert_near(mesh->normals[0], -1 / sqrt(17), 1e-6);
        relief_mesh_destroy(mesh);
    }
    relief_field_destroy(field);
}

TEST(voids_are_holes)
{
    for (uint32_t one_in = 7; one_in < 1000; one_in *= 10) {
        relief_field *field = test_hills(140, 120, 1, 100, 4);
        add_voids(field, one_in);
        relief_mesh *mesh = make(field, within(1.5));
        assert_true(measure(mesh, field, 1) <= 1.5001);
        relief_mesh_options every_cell = relief_mesh_defaults();
        every_cell.grid[0] = every_cell.grid[1] = 1000;
        relief_mesh *full = make(field, every_cell);
        assert_near(measure(full, field, 2), 0, 1e-9);
        assert_near(open_length(mesh), open_length(full), 0);
        relief_mesh_destroy(full);
        relief_mesh_destroy(mesh);
        relief_field_destroy(field);
    }
}

TEST(a_budget_is_nearly_spent_and_never_passed)
{
    relief_field *field = test_hills(260, 200, 1, 100, 5);
    for (int terraced = 0; terraced < 2; terraced++, make_terraces(field, 2)) {
        double error = INFINITY;
        for (int limit = 300; limit < 30000; limit *= 3) {
            relief_mesh_options options = relief_mesh_defaults();
            options.triangles = limit;
            relief_mesh *mesh = make(field, options);
            assert_in_range(mesh->triangle_count, limit * 0.95, limit);
            assert_near(measure(mesh, field, 1), mesh->error, 1e-4);
            assert_true(mesh->error < error);
            error = mesh->error;
            relief_mesh_destroy(mesh);
        }
    }
    relief_field_destroy(field);
}

TEST(noise_keeps_its_mesh_by_default)
{
    enum { SIDE = 1800 };
    relief_field *field = relief_field_create(SIDE, SIDE, 10, 10, NULL);
    assert_non_null(field);
    for (uint32_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)(relief_hash_point(k, 0, 1) % 600);
    relief_mesh_options options = relief_mesh_defaults();
    options.normals = options.texcoords = false;
    relief_mesh *mesh = make(field, options);
    assert_in_range(mesh->triangle_count, 500000, 3000000);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(a_budget_counts_the_walls_of_a_full_solid)
{
    relief_field *field = test_hills(80, 70, 1, 100, 5);
    relief_mesh_options options = relief_mesh_defaults();
    options.solid = true;
    int full = 2 * 79 * 69 + 3 * 2 * (79 + 69);
    for (options.triangles = full - 1; options.triangles <= full; options.triangles++) {
        relief_mesh *mesh = make(field, options);
        assert_in_range(mesh->triangle_count, options.triangles == full ? full : full * 0.95,
                        options.triangles);
        relief_mesh_destroy(mesh);
    }
    relief_field_destroy(field);
}

TEST(a_grid_is_even_and_reports_its_error)
{
    relief_field *field = test_hills(65, 33, 1, 100, 6);
    relief_mesh_options options = relief_mesh_defaults();
    options.grid[0] = options.grid[1] = 8;
    relief_mesh *mesh = make(field, options);
    assert_int_equal(mesh->triangle_count, 128);
    assert_near(measure(mesh, field, 1), mesh->error, 1e-4);
    relief_mesh_destroy(mesh);
    options.grid[0] = 10;
    mesh = make(field, options);
    assert_near(mesh->positions[3], 6.4, 1e-6);
    assert_near(mesh->positions[5], relief_field_height(field, 6.4, 0), 1e-4);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(solids_are_watertight)
{
    for (uint32_t one_in = 0; one_in < 30; one_in += 6) {
        relief_field *field = test_hills(90, 70, 10, 100, one_in);
        if (one_in)
            add_voids(field, one_in);
        relief_mesh_options all[] = {within(2), within(0), within(NAN), within(NAN)};
        all[2].grid[0] = all[2].grid[1] = 75;
        all[3].triangles = one_in ? 24000 : 1000;
        for (size_t k = 0; k < 4; k++) {
            all[k].width_mm = 120;
            relief_mesh *mesh = make(field, all[k]);
            assert_near(open_length(mesh), 0, 0);
            assert_true(volume(mesh) > 0);
            assert_true(k < 3 || mesh->triangle_count <= (size_t)all[k].triangles);
            assert_near(mesh->max[0] - mesh->min[0], 120, 1e-4);
            assert_near(mesh->min[2], 0, 0);
            relief_mesh_destroy(mesh);
        }
        relief_field_destroy(field);
    }
}

TEST(a_datum_and_scale_fix_a_print)
{
    float heights[] = {700, 700, 700, 700};
    relief_field field = {2, 2, 1000, 500, .heights = heights};
    relief_mesh_options options = relief_mesh_defaults();
    options.print_scale = 25000;
    options.datum = 200;
    options.base_mm = 2;
    relief_mesh *mesh = make(&field, options);
    assert_near(volume(mesh), 40 * 20 * (2 + 20), 1e-3);
    relief_mesh_destroy(mesh);

    relief_error error;
    options.datum = 751;
    assert_null(relief_mesh_create(&field, &options, NULL, &error));
    assert_contains(error.message, "`datum`");
}

TEST(y_up_puts_north_at_minus_z)
{
    float heights[] = {0, 0, 4, 4};
    relief_field field = {2, 2, 2, 3, .heights = heights};
    relief_mesh_options options = relief_mesh_defaults();
    options.axes = RELIEF_Y_UP;
    relief_mesh *mesh = make(&field, options);
    assert_memory_equal(mesh->positions + 9, ((float[]){2, 4, -3}), 3 * sizeof(float));
    assert_memory_equal(mesh->texcoords + 6, ((float[]){1, 0}), 2 * sizeof(float));
    assert_near(mesh->normals[1], 0.6, 1e-6);
    assert_near(mesh->normals[2], 0.8, 1e-6);
    relief_mesh_destroy(mesh);
}

TEST(chunks_hold_the_same_triangles)
{
    relief_field *field = test_hills(400, 330, 1, 100, 7);
    relief_mesh_options options = relief_mesh_defaults();
    options.grid[0] = options.grid[1] = 1000;
    relief_mesh *mesh = make(field, options);
    relief_error error;
    relief_mesh_chunks *chunks = relief_mesh_split(mesh, NULL, &error);
    assert_ok(chunks, error);
    assert_int_equal(chunks->count, 3);
    const uint32_t *index = mesh->indices;
    for (relief_mesh_chunk *part = chunks->items; part < chunks->items + chunks->count; part++) {
        assert_in_range(part->vertex_count, 3, 65535);
        for (int k = 0; k < 3 * part->triangle_count; k++, index++) {
            size_t at = part->indices[k], from = *index;
            assert_true(at < (size_t)part->vertex_count);
            assert_memory_equal(part->positions + 3 * at, mesh->positions + 3 * from, 12);
            assert_memory_equal(part->normals + 3 * at, mesh->normals + 3 * from, 12);
            assert_memory_equal(part->texcoords + 2 * at, mesh->texcoords + 2 * from, 8);
        }
    }
    assert_ptr_equal(index, mesh->indices + 3 * mesh->triangle_count);
    relief_mesh_chunks_destroy(chunks);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(every_thread_count_and_instruction_set_agrees)
{
    relief_field *field = test_hills(300, 280, 1, 100, 8);
    make_terraces(field, 0.5F); /* Ties between samples. */
    relief_mesh_options options = relief_mesh_defaults();
    options.triangles = 9000;
    for (relief_isa isa = RELIEF_ISA_BASELINE; isa <= RELIEF_ISA_AVX512; isa++) {
        relief_job job = {.threads = 1 + 2 * (int)isa, .max_isa = isa};
        relief_error error;
        relief_mesh *mesh = relief_mesh_create(field, &options, &job, &error);
        assert_ok(mesh, error);
        assert_int_equal(test_hash(mesh->indices, 12 * mesh->triangle_count) ^
                             test_hash(mesh->positions, 12 * mesh->vertex_count) ^
                             test_hash(mesh->normals, 12 * mesh->vertex_count),
                         0xc17a73768696e893U);
        relief_mesh_destroy(mesh);
    }
    relief_field_destroy(field);
}

static void assert_refused(const relief_field *field, relief_mesh_options options,
                           relief_status status, const char *naming)
{
    relief_error error;
    assert_null(relief_mesh_create(field, &options, NULL, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, naming);
}

TEST(a_coarse_outline_keeps_the_area_and_tells_its_error)
{
    relief_field *field = test_hills(200, 160, 1, 100, 9);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = hypot(i - 100, j - 80) < 70 ? 5 : NAN;
    relief_field_row(field, 81)[103] = 12; /* Between the coarse samples. */
    relief_mesh_options options = relief_mesh_defaults();
    options.triangles = 200;
    relief_mesh *mesh = make(field, options);
    double area = 0;
    for (size_t k = 0; k < mesh->triangle_count; k++)
        area += turn(corner(mesh, k, 0), corner(mesh, k, 1), corner(mesh, k, 2)) / 2;
    assert_in_range(mesh->triangle_count, 50, 200);
    assert_near(area / (M_PI * 70 * 70), 1, 0.1);
    assert_near(mesh->error, 7, 1e-4);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

static void count_outline_notes(void *listener, const char *text)
{
    *(int *)listener += strstr(text, "leaves few for the ground") != NULL;
}

TEST(an_outline_that_takes_most_of_the_triangles_gets_a_note)
{
    relief_field *field = test_hills(200, 200, 1, 100, 9);
    for (int j = 100; j < field->height; j++)
        for (int i = 100; i < field->width; i++)
            relief_field_row(field, j)[i] = NAN;
    relief_mesh_options options = relief_mesh_defaults();
    for (options.triangles = 300; options.triangles <= 600; options.triangles *= 2) {
        int notes = 0;
        relief_job job = {.note = count_outline_notes, .listener = &notes};
        relief_mesh *mesh = relief_mesh_create(field, &options, &job, NULL);
        assert_non_null(mesh);
        assert_in_range(mesh->triangle_count, 0.9 * options.triangles, options.triangles);
        assert_int_equal(notes, options.triangles == 300);
        relief_mesh_destroy(mesh);
    }
    relief_field_destroy(field);
}

TEST(what_cannot_be_done_is_refused)
{
    relief_field *field = test_hills(40, 40, 1, 100, 9);
    relief_mesh_options options = within(1);
    options.triangles = 100;
    assert_refused(field, options, RELIEF_ERROR_ARGUMENT, "only one of `max_error`");
    assert_refused(field, within(-1), RELIEF_ERROR_ARGUMENT, "negative");
    options.max_error = NAN;
    add_voids(field, 20);
    options.solid = true;
    options.triangles = 13;
    assert_refused(field, options, RELIEF_ERROR_ARGUMENT, "`triangles`");
    add_voids(field, 1);
    assert_refused(field, within(NAN), RELIEF_ERROR_DATA, "void");
    assert_refused(field, options, RELIEF_ERROR_DATA, "void");
    relief_field_destroy(field);
}

/* So little that a window has 64 samples a side. */
#define TIGHT_MEGABYTES 0.02

static relief_mesher *make_mesher(relief_field *field, const int tiles[2], double megabytes,
                                  relief_mesh_options options, relief_error *error)
{
    relief_terrain_source source = test_source(field);
    return relief_mesher_create(&source, relief_field_measure(field, NULL), tiles, megabytes,
                                &options, NULL, error);
}

/* All the pieces in one mesh, which shares no vertices between them. Each solid must be closed. */
static relief_mesh *make_pieces(relief_field *field, const int tiles[2], double megabytes,
                                relief_mesh_options options)
{
    relief_error error;
    relief_mesher *mesher = make_mesher(field, tiles, megabytes, options, &error);
    assert_ok(mesher, error);
    size_t most = 8 * relief_field_samples(field);
    relief_mesh *all = calloc(1, sizeof *all);
    require(all, "no memory");
    all->positions = calloc(most, 3 * sizeof *all->positions);
    all->indices = calloc(most, 3 * sizeof *all->indices);
    require(all->positions && all->indices, "no memory");
    for (int k = 0; k < tiles[0] * tiles[1]; k++) {
        relief_mesh *piece = relief_mesher_piece(mesher, k % tiles[0], k / tiles[0], NULL, &error);
        assert_ok(piece, error);
        require(!piece->solid || open_length(piece) == 0, "piece %d is not watertight", k);
        for (size_t at = 0; at < 3 * piece->vertex_count; at++)
            all->positions[3 * all->vertex_count + at] = piece->positions[at];
        for (size_t at = 0; at < 3 * piece->triangle_count; at++)
            all->indices[3 * all->triangle_count + at] =
                piece->indices[at] + (uint32_t)all->vertex_count;
        all->vertex_count += piece->vertex_count;
        all->triangle_count += piece->triangle_count;
        all->error = piece->error > all->error ? piece->error : all->error;
        relief_mesh_destroy(piece);
    }
    relief_mesher_destroy(mesher);
    return all;
}

TEST(windows_and_pieces_hold_the_error_with_no_cracks)
{
    const int tilings[][2] = {{1, 1}, {3, 2}, {7, 5}};
    for (int kind = 0; kind < 12; kind++) {
        relief_field *field = test_hills(230, 151, 1, 100, 5);
        if (kind % 2)
            add_voids(field, 300);
        relief_mesh_options options = within(kind / 2 % 2 ? 0 : 1.5);
        relief_mesh *whole = make(field, options);
        relief_mesh *mesh = make_pieces(field, tilings[kind / 4], TIGHT_MEGABYTES, options);
        assert_true(mesh->error <= options.max_error);
        assert_near(measure(mesh, field, options.max_error > 0 ? 1 : 2), mesh->error, 1e-4);
        assert_near(open_length(mesh), open_length(whole), 0);
        if (kind < 4 && options.max_error == 0)
            assert_int_equal(mesh->vertex_count, whole->vertex_count);
        relief_mesh_destroy(mesh);
        relief_mesh_destroy(whole);
        relief_field_destroy(field);
    }
}

TEST(a_mesh_from_a_coarser_copy_tells_its_true_error)
{
    relief_field *field = test_hills(257, 257, 1, 100, 6);
    relief_field_row(field, 131)[77] += 500; /* The copy has no sample here. */
    relief_mesh_options options = relief_mesh_defaults();
    options.triangles = 513;
    relief_mesh *mesh = make_pieces(field, (int[]){2, 2}, 0.042, options); /* 64 cells a side. */
    assert_in_range(mesh->triangle_count, 450, 513);
    assert_true(mesh->error > 450);
    assert_near(measure(mesh, field, 1), mesh->error, 1e-3);
    assert_near(open_length(mesh), 4 * 256, 0);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(a_budget_is_spent_on_the_samples_themselves)
{
    relief_field *field = test_hills(300, 260, 1, 100, 6);
    relief_field_row(field, 131)[77] += 500;
    relief_mesh_options options = relief_mesh_defaults();
    options.triangles = 9000;
    relief_mesh *whole = make(field, options);
    relief_mesh *mesh = make_pieces(field, (int[]){2, 1}, TIGHT_MEGABYTES, options);
    assert_in_range(mesh->triangle_count, 8500, 9000);
    assert_true(mesh->error < 1.2 * whole->error);
    assert_near(measure(mesh, field, 1), mesh->error, 1e-3);
    assert_near(open_length(mesh), 2 * (299 + 259), 0);
    relief_mesh_destroy(mesh);
    relief_mesh_destroy(whole);
    relief_field_destroy(field);
}

TEST(a_streamed_grid_is_the_resident_one)
{
    relief_field *field = test_hills(230, 151, 3, 100, 7);
    add_voids(field, 900);
    relief_mesh_options options = relief_mesh_defaults();
    options.grid[0] = 37;
    options.grid[1] = 41;
    relief_mesh *whole = make(field, options);
    relief_mesh *mesh = make_pieces(field, (int[]){1, 1}, TIGHT_MEGABYTES, options);
    assert_int_equal(mesh->vertex_count, whole->vertex_count);
    assert_memory_equal(mesh->positions, whole->positions, 3 * mesh->vertex_count * sizeof(float));
    assert_near(mesh->error, whole->error, 0);
    relief_mesh_destroy(mesh);
    relief_mesh_destroy(whole);
    relief_field_destroy(field);
}

TEST(solid_pieces_add_up_to_the_whole_print)
{
    for (int kind = 0; kind < 4; kind++) {
        relief_field *field = test_hills(150, 140, 1, 30, 8);
        if (kind % 2)
            add_voids(field, 2000);
        relief_mesh_options options = relief_mesh_defaults();
        options.solid = true;
        options.water = 9;
        options.max_error = kind < 2 ? 0.05 : NAN;
        options.triangles = kind < 2 ? 0 : 9000;
        relief_mesh *whole = make(field, options);
        relief_mesh *mesh =
            make_pieces(field, (int[]){4, 3}, kind < 2 ? TIGHT_MEGABYTES : 9, options);
        assert_near(volume(mesh) / volume(whole), 1, 0.003);
        assert_true(kind < 2 || mesh->triangle_count <= 9000);
        relief_mesh_destroy(mesh);
        relief_mesh_destroy(whole);
        relief_field_destroy(field);
    }
}

TEST(pieces_have_the_same_normals_where_they_meet)
{
    relief_field *field = test_hills(150, 90, 3, 10, 9);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] += (float)(2 * i - 3 * j);
    relief_mesh_options options = within(0.05);
    options.axes = RELIEF_Y_UP;
    relief_error error;
    relief_mesher *mesher = make_mesher(field, (int[]){2, 1}, TIGHT_MEGABYTES, options, &error);
    assert_ok(mesher, error);
    relief_mesh *west = relief_mesher_piece(mesher, 0, 0, NULL, &error);
    relief_mesh *east = relief_mesher_piece(mesher, 1, 0, NULL, &error);
    assert_ok(west && east, error);
    int shared = 0;
    for (size_t a = 0; a < 3 * west->vertex_count; a += 3) {
        for (size_t b = 0; west->positions[a] == east->min[0] && b < 3 * east->vertex_count;
             b += 3) {
            if (east->positions[b] != east->min[0] ||
                west->positions[a + 2] != east->positions[b + 2])
                continue;
            assert_memory_equal(west->normals + a, east->normals + b, 3 * sizeof(float));
            relief_vec3 own =
                relief_field_normal(field, west->positions[a], -west->positions[a + 2]);
            relief_vec3 given = {west->normals[a], -west->normals[a + 2], west->normals[a + 1]};
            assert_true(relief_vec3_dot(own, given) > 0.98);
            shared++;
        }
    }
    assert_true(shared > 5);
    relief_mesh_destroy(west);
    relief_mesh_destroy(east);
    relief_mesher_destroy(mesher);
    relief_field_destroy(field);
}

static bool read_noise(void *context, int level, relief_rect rect, float *heights,
                       relief_error *error)
{
    (void)context;
    (void)level;
    (void)error;
    for (int j = rect.row; j < rect.row + rect.height; j++)
        for (int i = rect.column; i < rect.column + rect.width; i++)
            *heights++ = (float)(relief_hash_point((uint32_t)i, (uint32_t)j, 1) % 100);
    return true;
}

TEST(a_mesh_that_cannot_fit_tells_what_it_takes)
{
    relief_terrain_source source = {9000, 9000, 1, 1, .read = read_noise};
    relief_field_stats stats = {0, 99, 50, 0};
    relief_mesh_options options = within(0.1);
    relief_error error;
    assert_null(relief_mesher_create(&source, stats, (int[]){1, 1}, 50, &options, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
    assert_contains(error.message, " MB: raise `memory`");
    relief_mesher *mesher =
        relief_mesher_create(&source, stats, (int[]){90, 90}, 50, &options, NULL, &error);
    relief_mesh *piece = mesher ? relief_mesher_piece(mesher, 89, 3, NULL, &error) : NULL;
    assert_ok(piece, error);
    assert_near(piece->max[0], 8999, 0);
    relief_mesh_destroy(piece);
    relief_mesher_destroy(mesher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_holds_at_every_sample_with_no_seams),
        cmocka_unit_test(no_error_gives_the_surface_between_samples_too),
        cmocka_unit_test(a_plane_is_two_triangles),
        cmocka_unit_test(voids_are_holes),
        cmocka_unit_test(a_budget_is_nearly_spent_and_never_passed),
        cmocka_unit_test(noise_keeps_its_mesh_by_default),
        cmocka_unit_test(a_budget_counts_the_walls_of_a_full_solid),
        cmocka_unit_test(a_grid_is_even_and_reports_its_error),
        cmocka_unit_test(solids_are_watertight),
        cmocka_unit_test(a_datum_and_scale_fix_a_print),
        cmocka_unit_test(y_up_puts_north_at_minus_z),
        cmocka_unit_test(chunks_hold_the_same_triangles),
        cmocka_unit_test(every_thread_count_and_instruction_set_agrees),
        cmocka_unit_test(a_coarse_outline_keeps_the_area_and_tells_its_error),
        cmocka_unit_test(an_outline_that_takes_most_of_the_triangles_gets_a_note),
        cmocka_unit_test(what_cannot_be_done_is_refused),
        cmocka_unit_test(windows_and_pieces_hold_the_error_with_no_cracks),
        cmocka_unit_test(a_mesh_from_a_coarser_copy_tells_its_true_error),
        cmocka_unit_test(a_budget_is_spent_on_the_samples_themselves),
        cmocka_unit_test(a_streamed_grid_is_the_resident_one),
        cmocka_unit_test(solid_pieces_add_up_to_the_whole_print),
        cmocka_unit_test(pieces_have_the_same_normals_where_they_meet),
        cmocka_unit_test(a_mesh_that_cannot_fit_tells_what_it_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
