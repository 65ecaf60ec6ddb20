/* Closing a surface for printing. After welding by position, every edge must have two faces: so the
 * bottom meets each vertex of the walls, and ground that touches at a corner is pulled apart. */
#include "base/memory.h"
#include "mesh/outline.h"
#include "mesh/stages.h"

#include <string.h>

/* In cells: how far such a corner retreats into its own cell. */
#define PINCH_RETREAT 0.25F

typedef struct closing {
    relief_mesh *mesh;
    const relief_field *field;
    size_t vertex_capacity, triangle_capacity;
    uint32_t *partners; /* For each vertex: first its copy at a pinch, later the one below it. */
    const relief_job *job;
    relief_error *error;
} closing;

static float *position(const closing *work, size_t vertex)
{
    return work->mesh->positions + 3 * vertex;
}

static bool add_vertex(closing *work, float x, float y, float z, uint32_t *index)
{
    relief_mesh *mesh = work->mesh;
    if (!relief_job_reserve(work->job, &mesh->positions, &work->vertex_capacity,
                            mesh->vertex_count + 1, 3 * sizeof *mesh->positions, work->error))
        return false;
    *index = (uint32_t)mesh->vertex_count++;
    memcpy(position(work, *index), (float[]){x, y, z}, 3 * sizeof(float));
    return true;
}

static bool add_triangle(closing *work, uint32_t a, uint32_t b, uint32_t c)
{
    relief_mesh *mesh = work->mesh;
    if (!relief_job_reserve(work->job, &mesh->indices, &work->triangle_capacity,
                            mesh->triangle_count + 1, 3 * sizeof *mesh->indices, work->error))
        return false;
    memcpy(mesh->indices + 3 * mesh->triangle_count++, (uint32_t[]){a, b, c}, 3 * sizeof a);
    return true;
}

static bool clear_partners(closing *work)
{
    relief_free(work->partners);
    work->partners = relief_job_allocate_zeroed(work->job, work->mesh->vertex_count,
                                                sizeof *work->partners, work->error);
    return work->partners;
}

/* 1 if ground lies only north-east and south-west of the sample, -1 if only north-west and
 * south-east, and otherwise 0. */
static int pinch_at(const relief_field *field, int i, int j)
{
    bool northeast = relief_cell_is_ground(field, i, j);
    if (relief_cell_is_ground(field, i - 1, j - 1) != northeast ||
        relief_cell_is_ground(field, i - 1, j) == northeast ||
        relief_cell_is_ground(field, i, j - 1) == northeast)
        return 0;
    return northeast ? 1 : -1;
}

static bool part_pinches(closing *work)
{
    relief_mesh *mesh = work->mesh;
    for (size_t vertex = 0, count = mesh->vertex_count; vertex < count; vertex++) {
        float *at = position(work, vertex);
        float east = (float)pinch_at(work->field, (int)at[0], (int)at[1]) * PINCH_RETREAT;
        if (east == 0)
            continue;
        float x = at[0], y = at[1];
        at[0] += east;
        at[1] += PINCH_RETREAT;
        if (!add_vertex(work, x - east, y - PINCH_RETREAT, at[2], &work->partners[vertex]))
            return false;
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint32_t *corners = mesh->indices + 3 * triangle;
        float rows[3];
        for (int k = 0; k < 3; k++)
            rows[k] = rintf(position(work, corners[k])[1]);
        for (int k = 0; k < 3; k++)
            if (work->partners[corners[k]] && rows[0] + rows[1] + rows[2] < 3 * rows[k])
                corners[k] = work->partners[corners[k]];
    }
    return true;
}

static bool is_open(const closing *work, uint32_t from, uint32_t to)
{
    const float *a = position(work, from);
    const float *b = position(work, to);
    int i = (int)lrintf(a[0]), j = (int)lrintf(a[1]);
    return relief_edge_is_open(work->field, i, j, (int)lrintf(b[0]) - i, (int)lrintf(b[1]) - j);
}

static bool add_below(closing *work, uint32_t vertex)
{
    const float *at = position(work, vertex);
    return work->partners[vertex] || add_vertex(work, at[0], at[1], NAN, &work->partners[vertex]);
}

/* Without holes, the bottom is a fan about its middle. With them, it mirrors the surface. */
static bool add_walls_and_bottom(closing *work, bool holes)
{
    uint32_t middle = 0;
    if (!holes && !add_vertex(work, (float)(work->field->width - 1) / 2,
                              (float)(work->field->height - 1) / 2, NAN, &middle))
        return false;
    const uint32_t *below = work->partners;
    for (size_t triangle = 0, count = work->mesh->triangle_count; triangle < count; triangle++) {
        uint32_t top[3];
        memcpy(top, work->mesh->indices + 3 * triangle, sizeof top);
        for (int k = 0; k < 3; k++) {
            uint32_t from = top[k], to = top[(k + 1) % 3];
            if (is_open(work, from, to) &&
                !(add_below(work, from) && add_below(work, to) &&
                  add_triangle(work, to, from, below[from]) &&
                  add_triangle(work, to, below[from], below[to]) &&
                  (holes || add_triangle(work, below[to], below[from], middle))))
                return false;
        }
        if (holes &&
            !(add_below(work, top[0]) && add_below(work, top[1]) && add_below(work, top[2]) &&
              add_triangle(work, below[top[2]], below[top[1]], below[top[0]])))
            return false;
    }
    return true;
}

bool relief_mesh_close(relief_mesh *mesh, const relief_field *field, bool holes,
                       const relief_job *job, relief_error *error)
{
    closing work = {mesh, field, mesh->vertex_count, mesh->triangle_count, NULL, job, error};
    bool done = (!holes || (clear_partners(&work) && part_pinches(&work))) &&
                clear_partners(&work) && add_walls_and_bottom(&work, holes);
    relief_free(work.partners);
    return done;
}
