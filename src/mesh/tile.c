/* Greedy insertion, after Garland and Heckbert, "Fast Polygonal Approximation of Terrains and
 * Height Fields" (1995), with two changes. A tile's four sides are simplified first, each as a line
 * by itself, so that neighbors agree on them. And in place of a heap, each round inserts the worst
 * samples of all triangles above a falling threshold, then measures what changed. */
#include "mesh/tile.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "field/facet.h"
#include "mesh/outline.h"
#include "mesh/scan.h"

#include <string.h>

/* The threshold falls by this much a round. Nearer 1 is nearer to worst first, and slower. */
#define THRESHOLD_STEP 0.94F

typedef struct meshing {
    relief_tile *tile;
    const relief_tile_rules *rules;
    relief_tile_scratch *scratch;
    relief_delaunay *mesh;
    const float *heights; /* At the tile's south-west corner. */
    int recent;           /* A triangle beside the vertex that was last added. */
} meshing;

static bool add_vertex(meshing *work, int x, int y)
{
    relief_site point = relief_site_make(x, y);
    work->recent = relief_delaunay_locate(work->mesh, work->recent, point);
    return relief_delaunay_insert(work->mesh, work->recent, point);
}

static bool has_required(const relief_tile_rules *rules)
{
    return rules->voids || rules->tolerance == 0;
}

static bool is_required(const meshing *work, int x, int y)
{
    return relief_sample_is_required(work->rules->field, work->tile->column + x,
                                     work->tile->row + y, work->rules->tolerance == 0);
}

/* The largest power of two that is at most `count`. */
static int coarsest_step(int count)
{
    return 1 << (31 - __builtin_clz((unsigned)count));
}

/* The side that starts at (x, y) and runs east or north. Here and below, vertices go in from coarse
 * to fine: in plain order, each would redo a whole fan of triangles. */
static bool add_side(meshing *work, int x, int y, bool northward)
{
    const relief_tile_rules *rules = work->rules;
    int cells = northward ? work->tile->height : work->tile->width;
    int dx = !northward, dy = northward;
    uint8_t *marks = work->scratch->marks;
    marks[0] = marks[cells] = 1;
    for (int k = 1; k < cells; k++)
        marks[k] = has_required(rules) && is_required(work, x + k * dx, y + k * dy);
    ptrdiff_t stride = rules->field->width;
    if (rules->tolerance > 0) {
        float left = relief_line_simplify(work->heights + y * stride + x, northward ? stride : 1,
                                          cells + 1, rules->tolerance, marks);
        work->tile->error = relief_maxf(left, work->tile->error);
    }
    for (int step = coarsest_step(cells); step > 0; step /= 2)
        for (int k = step; k < cells; k += 2 * step)
            if (marks[k] && !add_vertex(work, x + k * dx, y + k * dy))
                return false;
    return true;
}

static bool add_required(meshing *work)
{
    int width = work->tile->width;
    int height = work->tile->height;
    for (int step = coarsest_step(relief_maxi(width, height)); step > 0; step /= 2) {
        for (int y = step; y < height; y += step) {
            int gap = y & step ? step : 2 * step; /* Coarser steps had the rest of this row. */
            for (int x = step; x < width; x += gap)
                if (is_required(work, x, y) && !add_vertex(work, x, y))
                    return false;
        }
    }
    return true;
}

/* Keeps the listed triangles that still fail, and returns the largest of their errors. */
static float drop_changed(const relief_delaunay *mesh, int32_t *failing, int *count)
{
    int kept = 0;
    float most = 0;
    for (int k = 0; k < *count; k++) {
        float error = mesh->triangles[failing[k]].error;
        failing[kept] = failing[k];
        kept += error != RELIEF_UNMEASURED;
        most = relief_maxf(error, most);
    }
    *count = kept;
    return most;
}

/* Inserts until no sample is off by more than the tolerance. */
static bool refine(meshing *work)
{
    relief_delaunay *mesh = work->mesh;
    relief_tile_scratch *scratch = work->scratch;
    const relief_tile_rules *rules = work->rules;
    relief_scan scan = {work->heights,      rules->field->width, work->tile->width,
                        work->tile->height, rules->tolerance,    rules->dither};
    float threshold = INFINITY;
    for (int count = 0;;) {
        if (!relief_job_reserve(rules->job, &scratch->failing, &scratch->failing_capacity,
                                (size_t)mesh->count, sizeof *scratch->failing, NULL))
            return false;
        int32_t *failing = scratch->failing;
        count +=
            RELIEF_PICK_KERNEL(rules->job, relief_scan_triangles)(&scan, mesh, failing + count);
        if (count == 0)
            return true;
        float most = drop_changed(mesh, failing, &count);
        threshold = relief_minf(threshold, most) * THRESHOLD_STEP;
        for (int k = 0; k < count; k++) {
            const relief_triangle *triangle = &mesh->triangles[failing[k]];
            if (triangle->error >= threshold &&
                !relief_delaunay_insert(mesh, failing[k], triangle->worst))
                return false;
        }
        drop_changed(mesh, failing, &count);
    }
}

/* Rims are edges of the mesh, so the cell under a triangle's centroid speaks for all of it. */
static bool is_ground(const meshing *work, const relief_site corners[3])
{
    relief_site sum = corners[0] + corners[1] + corners[2];
    return relief_cell_is_ground(work->rules->field, work->tile->column + relief_site_x(sum) / 3,
                                 work->tile->row + relief_site_y(sum) / 3);
}

static size_t count_open_edges(const meshing *work, const relief_triangle *triangle)
{
    const relief_tile *tile = work->tile;
    size_t count = 0;
    for (int k = 0; k < 3; k++) {
        bool on_side = triangle->twins[k] < 0;
        if (!on_side && !work->rules->voids)
            continue;
        int x = relief_site_x(triangle->corners[k]);
        int y = relief_site_y(triangle->corners[k]);
        int east = relief_site_x(triangle->corners[(k + 1) % 3]) - x;
        int north = relief_site_y(triangle->corners[(k + 1) % 3]) - y;
        count +=
            (on_side && tile->cut[relief_edge_heading(east, north)]) ||
            relief_edge_is_open(work->rules->field, tile->column + x, tile->row + y, east, north);
    }
    return count;
}

static bool keep_triangles(const meshing *work)
{
    relief_tile *tile = work->tile;
    tile->corners = relief_job_allocate(work->rules->job, (size_t)work->mesh->count,
                                        3 * sizeof *tile->corners, NULL);
    if (!tile->corners)
        return false;
    for (int k = 0; k < work->mesh->count; k++) {
        const relief_triangle *triangle = &work->mesh->triangles[k];
        if (work->rules->voids && !is_ground(work, triangle->corners))
            continue;
        memcpy(tile->corners + 3 * tile->triangle_count++, triangle->corners,
               sizeof triangle->corners);
        tile->open_edges += count_open_edges(work, triangle);
        tile->error = relief_maxf(triangle->error, tile->error);
    }
    return true;
}

/* Its count of open edges leaves out the rims of holes. */
static bool keep_every_cell(relief_tile *tile, const relief_field *field, const relief_job *job)
{
    size_t cells = (size_t)tile->width * (size_t)tile->height;
    relief_site *to = tile->corners = relief_job_allocate(job, cells, 6 * sizeof *to, NULL);
    if (!to)
        return false;
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            if (!relief_cell_is_ground(field, tile->column + x, tile->row + y))
                continue;
            relief_site ring[5] = {relief_site_make(x, y), relief_site_make(x + 1, y),
                                   relief_site_make(x + 1, y + 1), relief_site_make(x, y + 1),
                                   relief_site_make(x, y)};
            const relief_site *at =
                ring + !relief_cell_splits_northeast(tile->column + x, tile->row + y);
            relief_site both[6] = {at[0], at[1], at[2], at[0], at[2], at[3]};
            to = mempcpy(to, both, sizeof both);
            tile->triangle_count += 2;
        }
    }
    int level_sides = tile->cut[0] + tile->cut[2];
    int upright_sides = tile->cut[1] + tile->cut[3];
    tile->open_edges = (size_t)level_sides * tile->width + (size_t)upright_sides * tile->height;
    return true;
}

/* Rough ground at no error: there is nothing to merge, and so no need to triangulate. */
static bool needs_every_sample(const meshing *work)
{
    if (work->rules->tolerance > 0 || work->rules->voids)
        return false;
    for (int y = 0; y <= work->tile->height; y++)
        for (int x = 0; x <= work->tile->width; x++)
            if (!is_required(work, x, y))
                return false;
    return true;
}

bool relief_tile_mesh(relief_tile *tile, const relief_tile_rules *rules,
                      relief_tile_scratch *scratch)
{
    const float *heights = relief_field_row(rules->field, tile->row) + tile->column;
    meshing work = {tile, rules, scratch, &scratch->mesh, heights, 0};
    scratch->mesh.job = rules->job;
    if (rules->every_cell || needs_every_sample(&work))
        return keep_every_cell(tile, rules->field, rules->job);
    return relief_job_reserve(rules->job, &scratch->marks, &scratch->marks_capacity,
                              (size_t)relief_maxi(tile->width, tile->height) + 1, 1, NULL) &&
           relief_delaunay_reset(work.mesh, tile->column, tile->row, tile->width, tile->height) &&
           add_side(&work, 0, 0, false) && add_side(&work, tile->width, 0, true) &&
           add_side(&work, 0, tile->height, false) && add_side(&work, 0, 0, true) &&
           (!has_required(rules) || add_required(&work)) &&
           (rules->tolerance == 0 || refine(&work)) && keep_triangles(&work);
}

void relief_tile_scratch_release(relief_tile_scratch *scratch)
{
    relief_delaunay_release(&scratch->mesh);
    relief_free(scratch->failing);
    relief_free(scratch->marks);
}
