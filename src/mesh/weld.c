/* Numbering vertices by their place in the field, which joins the tiles with no search. */
#include "mesh/tiling.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef struct welding {
    relief_tiling *tiling;
    relief_subgrid range, cells;
    const relief_tile_rules *rules;
    relief_mesh *mesh;
    relief_vertex_map map;   /* From the first of those cells. */
    size_t *first_triangles; /* Of each tile. */
    int odd;                 /* Which rows of tiles are being marked: neighbors share samples. */
} welding;

static relief_tile tile_on_map(const welding *work, int item)
{
    relief_tile tile = *relief_tiling_tile(work->tiling, work->range, item);
    tile.column -= work->cells.west;
    tile.row -= work->cells.south;
    return tile;
}

static void mark_tile_row(void *context, int item, int worker)
{
    (void)worker;
    const welding *work = context;
    int across = work->range.east - work->range.west;
    size_t row_words = work->map.row_words;
    for (int column = 0; column < across; column++) {
        relief_tile tile = tile_on_map(work, (2 * item + work->odd) * across + column);
        uint64_t *words = work->map.words + (size_t)tile.row * row_words;
        for (size_t k = 0; k < 3 * tile.triangle_count; k++) {
            unsigned i = (unsigned)(tile.column + relief_site_x(tile.corners[k]));
            words[relief_site_y(tile.corners[k]) * row_words + i / 64] |= (uint64_t)1 << i % 64;
        }
    }
}

static void index_tile(void *context, int item, int worker)
{
    (void)worker;
    const welding *work = context;
    relief_tile tile = tile_on_map(work, item);
    uint32_t *indices = work->mesh->indices + 3 * work->first_triangles[item];
    RELIEF_PICK_KERNEL(work->rules->job, relief_vertex_map_index)(&work->map, &tile, indices);
    relief_free(tile.corners);
    relief_tiling_tile(work->tiling, work->range, item)->corners = NULL;
}

static void place_vertices(void *context, int first, int end, int worker)
{
    (void)worker;
    const welding *work = context;
    const relief_vertex_map *map = &work->map;
    const relief_tile_rules *rules = work->rules;
    float *to = work->mesh->positions + 3 * (size_t)map->before[first * map->row_words];
    for (int j = first; j < end; j++) {
        int row = work->cells.south + j;
        const float *heights = relief_field_row(rules->field, row - rules->row);
        for (size_t k = 0; k < map->row_words; k++) {
            for (uint64_t bits = map->words[j * map->row_words + k]; bits; bits &= bits - 1) {
                int column = work->cells.west + (int)k * 64 + __builtin_ctzll(bits);
                *to++ = (float)column;
                *to++ = (float)row;
                *to++ = heights[column - rules->column];
            }
        }
    }
}

static bool weld(welding *work, int width, int height, relief_error *error)
{
    const relief_job *job = work->rules->job;
    relief_mesh *mesh = work->mesh;
    int rows = work->range.north - work->range.south;
    for (work->odd = 0; work->odd < 2; work->odd++)
        relief_parallel_for(job, (rows + 1 - work->odd) / 2, mark_tile_row, work);
    int tile_count = (int)relief_subgrid_area(work->range);
    float most = 0;
    for (int k = 0; k < tile_count; k++) {
        const relief_tile *tile = relief_tiling_tile(work->tiling, work->range, k);
        work->first_triangles[k] = mesh->triangle_count;
        mesh->triangle_count += tile->triangle_count;
        most = relief_maxf(tile->error, most);
    }
    mesh->error = most;
    mesh->vertex_count = RELIEF_PICK_KERNEL(job, relief_vertex_map_count)(&work->map, height);
    mesh->indices =
        relief_job_allocate(job, mesh->triangle_count, 3 * sizeof *mesh->indices, error);
    if (!mesh->indices ||
        !relief_parallel_stage(job, "joining tiles", tile_count, index_tile, work, error))
        return false;
    mesh->positions =
        relief_job_allocate(job, mesh->vertex_count, 3 * sizeof *mesh->positions, error);
    return mesh->positions && relief_parallel_rows(job, "placing vertices", width, height,
                                                   place_vertices, work, error);
}

bool relief_tiling_weld(relief_tiling *tiling, relief_subgrid range, const relief_tile_rules *rules,
                        relief_mesh *mesh, relief_error *error)
{
    relief_subgrid cells = relief_tiling_cells(tiling, range);
    int width = cells.east - cells.west + 1;
    int height = cells.north - cells.south + 1;
    size_t row_words = ((size_t)width + 63) / 64;
    size_t words = row_words * (size_t)height;
    size_t tile_count = (size_t)relief_subgrid_area(range);
    welding work = {tiling, range, cells, rules, mesh, .map.row_words = row_words};
    work.map.words = relief_job_allocate_zeroed(rules->job, words, sizeof *work.map.words, error);
    work.map.before = relief_job_allocate(rules->job, words, sizeof *work.map.before, error);
    work.first_triangles =
        relief_job_allocate(rules->job, tile_count, sizeof *work.first_triangles, error);
    bool done = work.map.words && work.map.before && work.first_triangles &&
                weld(&work, width, height, error);
    relief_free(work.map.words);
    relief_free(work.map.before);
    relief_free(work.first_triangles);
    return done;
}
