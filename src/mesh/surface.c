/* A piece's surface, meshed a window at a time and joined where the windows meet. */
#include "base/memory.h"
#include "base/naming.h"
#include "base/random.h"
#include "mesh/stages.h"

#include <math.h>
#include <string.h>

typedef struct window_mesh {
    relief_mesh mesh;
    relief_subgrid cells;
} window_mesh;

typedef struct surfacing {
    relief_mesh_plan *plan;
    relief_subgrid cells;
    relief_tile_sums sums;
    bool holes;
    window_mesh *parts;
    size_t part_count, part_capacity;
} surfacing;

bool relief_mesh_check_size(const relief_mesh_plan *plan, double triangles, const relief_job *job,
                            relief_error *error)
{
    if (triangles > RELIEF_MESH_MAX_TRIANGLES)
        return relief_fail(
            error, RELIEF_ERROR_LIMIT,
            RELIEF_NAMED(
                job, "the mesh would pass the limit of %d triangles; allow a larger `max_error`"),
            RELIEF_MESH_MAX_TRIANGLES);
    bool cuttable = plan->options->triangles == 0;
    return !(triangles > plan->most_triangles) ||
           relief_fail(error, RELIEF_ERROR_LIMIT,
                       RELIEF_NAMED(job, "a mesh of about %.0f triangles takes %.0f MB: raise "
                                         "`memory` to that, or %s"),
                       triangles,
                       ceil(triangles * RELIEF_TRIANGLE_MEGABYTES + plan->held_megabytes),
                       cuttable ? RELIEF_NAMED(job, "make it coarser, or cut it into more `tiles`")
                                : RELIEF_NAMED(job, "ask for fewer `triangles`"));
}

typedef struct visiting {
    const relief_mesh_plan *plan;
    const relief_tiling *tiling;
    const relief_tile_rules *rules;
    relief_range_fn *visit;
    void *context;
} visiting;

static bool visit_window(void *context, relief_subgrid box, const relief_job *job,
                         relief_error *error)
{
    const visiting *work = context;
    const relief_mesh_plan *plan = work->plan;
    relief_subgrid range = relief_tiling_range(work->tiling, box);
    if (relief_subgrid_is_empty(range))
        return true;
    /* Whether a sample must be a vertex depends on the cells on both sides of it. */
    relief_subgrid samples = relief_subgrid_widen(relief_tiling_cells(work->tiling, range), 2,
                                                  plan->grid.width, plan->grid.height);
    relief_source_window window;
    bool done = relief_source_window_open(&window, &plan->grid, samples, job, error);
    relief_tile_rules rules = *work->rules;
    rules.field = &window.field;
    rules.job = job;
    rules.column = window.column;
    rules.row = window.row;
    rules.voids = done && plan->stats.voids > 0 &&
                  (!window.owned || relief_field_measure(rules.field, job).voids > 0);
    done = done && work->visit(work->context, range, &rules, error);
    relief_source_window_release(&window);
    return done;
}

bool relief_mesh_visit_tiles(const relief_mesh_plan *plan, const relief_tiling *tiling,
                             relief_subgrid cells, const relief_tile_rules *rules,
                             relief_range_fn *visit, void *context, relief_error *error)
{
    visiting work = {plan, tiling, rules, visit, context};
    if (relief_terrain_source_field(&plan->grid))
        return visit_window(&work, cells, rules->job, error);
    return relief_visit_boxes(cells, plan->window_side, "meshing", visit_window, &work, rules->job,
                              error);
}

static bool add_part(void *context, relief_subgrid range, const relief_tile_rules *rules,
                     relief_error *error)
{
    surfacing *work = context;
    relief_mesh_plan *plan = work->plan;
    if (!relief_job_reserve(rules->job, &work->parts, &work->part_capacity, work->part_count + 1,
                            sizeof *work->parts, error))
        return false;
    window_mesh *part = &work->parts[work->part_count++];
    *part = (window_mesh){.cells = relief_tiling_cells(&plan->tiling, range)};
    work->holes |= rules->voids;
    const relief_tile_sums *sums = &work->sums;
    if (!relief_tiling_mesh(&plan->tiling, range, rules, plan->most_triangles, &work->sums, error))
        return false;
    double expected = (double)sums->triangles * relief_subgrid_area(work->cells) / sums->cells;
    if ((double)sums->triangles > plan->most_triangles)
        return relief_mesh_check_size(plan, expected, rules->job, error);
    return relief_tiling_weld(&plan->tiling, range, rules, &part->mesh, error);
}

static bool is_on_seam(const window_mesh *part, const float *at)
{
    int column = (int)at[0], row = (int)at[1];
    return column == part->cells.west || column == part->cells.east || row == part->cells.south ||
           row == part->cells.north;
}

/* A hash table of the joined mesh's vertices on seams: each slot is an index plus 1, or 0. */
typedef struct seams {
    uint32_t *slots;
    size_t count;
} seams;

/* The index of the vertex at that place, which is added unless `shared` has it. */
static uint32_t take_vertex(relief_mesh *mesh, const float *at, const seams *shared)
{
    if (shared) {
        size_t slot = relief_hash(relief_hash((uint32_t)at[0]) + (uint32_t)at[1]) % shared->count;
        for (; shared->slots[slot]; slot = (slot + 1) % shared->count) {
            const float *other = mesh->positions + 3 * (size_t)(shared->slots[slot] - 1);
            if (other[0] == at[0] && other[1] == at[1])
                return shared->slots[slot] - 1;
        }
        shared->slots[slot] = (uint32_t)mesh->vertex_count + 1;
    }
    memcpy(mesh->positions + 3 * mesh->vertex_count, at, 3 * sizeof *at);
    return (uint32_t)mesh->vertex_count++;
}

static bool append(relief_mesh *mesh, const window_mesh *part, const seams *shared,
                   const relief_job *job, relief_error *error)
{
    const relief_mesh *own = &part->mesh;
    uint32_t *indices = relief_job_allocate(job, own->vertex_count, sizeof *indices, error);
    if (!indices)
        return false;
    for (size_t k = 0; k < own->vertex_count; k++) {
        const float *at = own->positions + 3 * k;
        indices[k] = take_vertex(mesh, at, is_on_seam(part, at) ? shared : NULL);
    }
    for (size_t k = 0; k < 3 * own->triangle_count; k++)
        mesh->indices[3 * mesh->triangle_count + k] = indices[own->indices[k]];
    mesh->triangle_count += own->triangle_count;
    mesh->error = own->error > mesh->error ? own->error : mesh->error;
    relief_free(indices);
    return true;
}

static bool join(relief_mesh *mesh, surfacing *work, const relief_job *job, relief_error *error)
{
    size_t vertices = 0;
    seams shared = {.count = 1};
    for (const window_mesh *part = work->parts; part < work->parts + work->part_count; part++) {
        vertices += part->mesh.vertex_count;
        for (size_t k = 0; k < part->mesh.vertex_count; k++)
            shared.count += is_on_seam(part, part->mesh.positions + 3 * k) ? 2 : 0;
    }
    shared.slots = relief_job_allocate_zeroed(job, shared.count, sizeof *shared.slots, error);
    mesh->positions = relief_job_allocate(job, vertices, 3 * sizeof *mesh->positions, error);
    mesh->indices = relief_job_allocate(job, work->sums.triangles, 3 * sizeof(uint32_t), error);
    bool done = shared.slots && mesh->positions && mesh->indices;
    for (size_t k = 0; done && k < work->part_count; k++)
        done = append(mesh, &work->parts[k], &shared, job, error);
    relief_free(shared.slots);
    return done;
}

bool relief_mesh_surface(relief_mesh *mesh, relief_mesh_plan *plan, relief_subgrid cells,
                         bool *holes, const relief_job *job, relief_error *error)
{
    surfacing work = {plan, cells, .holes = false};
    relief_tile_rules rules = plan->rules;
    rules.job = job;
    bool done = relief_mesh_visit_tiles(plan, &plan->tiling, cells, &rules, add_part, &work, error);
    if (work.part_count == 1) {
        *mesh = work.parts[0].mesh;
        work.part_count = 0;
    } else {
        done = done && join(mesh, &work, job, error);
    }
    for (size_t k = 0; k < work.part_count; k++) {
        relief_free(work.parts[k].mesh.positions);
        relief_free(work.parts[k].mesh.indices);
    }
    relief_free(work.parts);
    *holes = work.holes;
    return done;
}
