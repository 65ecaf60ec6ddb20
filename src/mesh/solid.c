/* Closing a surface for printing. After welding by position, every edge must have two faces: so the
 * bottom meets each vertex of the walls, and ground that touches at a corner is pulled apart. */
#include "base/memory.h"
#include "mesh/outline.h"
#include "mesh/stages.h"

#include <string.h>

/* In cells: how far such a corner retreats into its own cell. */
#define PINCH_RETREAT 0.25F

enum { HEADINGS = 4, EAST_AND_WEST = 1 | 4, NORTH_AND_SOUTH = 2 | 8 };

typedef struct closing {
    relief_mesh *mesh;
    relief_subgrid cells;
    size_t vertex_capacity, triangle_capacity;
    uint32_t *partners; /* For each vertex: first its copy at a pinch, later the one below it. */
    /* For each vertex: a bit for each heading in which an edge leaves it, and above those, one for
     * each heading in which it has a neighbor whose edge comes to it. */
    uint8_t *edges;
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

/* Negative for an edge that runs along no row or column, which is never open. */
static int heading_of(const closing *work, uint32_t from, uint32_t to)
{
    const float *a = position(work, from);
    const float *b = position(work, to);
    int east = (int)(lrintf(b[0]) - lrintf(a[0]));
    int north = (int)(lrintf(b[1]) - lrintf(a[1]));
    return east != 0 && north != 0 ? -1 : relief_edge_heading(east, north);
}

static bool find_edges(closing *work)
{
    const relief_mesh *mesh = work->mesh;
    relief_free(work->edges);
    work->edges = relief_job_allocate_zeroed(work->job, mesh->vertex_count, 1, work->error);
    for (size_t k = 0; work->edges && k < 3 * mesh->triangle_count; k++) {
        uint32_t from = mesh->indices[k], to = mesh->indices[k % 3 == 2 ? k - 2 : k + 1];
        int heading = heading_of(work, from, to);
        if (heading < 0)
            continue;
        work->edges[from] |= (uint8_t)(1 << heading);
        work->edges[to] |= (uint8_t)(1 << (HEADINGS + (heading + 2) % HEADINGS));
    }
    return work->edges;
}

/* A bit for each heading in which an edge leaves the vertex, and none comes back. */
static unsigned open_headings(const closing *work, size_t vertex)
{
    unsigned edges = work->edges[vertex];
    return edges & ~(edges >> HEADINGS) & ((1U << HEADINGS) - 1);
}

/* 1 if ground lies only north-east and south-west of the vertex, -1 if only north-west and
 * south-east, and otherwise 0. */
static int pinch_at(const closing *work, size_t vertex)
{
    unsigned open = open_headings(work, vertex);
    return open == EAST_AND_WEST ? 1 : open == NORTH_AND_SOUTH ? -1 : 0;
}

static bool part_pinches(closing *work)
{
    relief_mesh *mesh = work->mesh;
    for (size_t vertex = 0, count = mesh->vertex_count; vertex < count; vertex++) {
        float *at = position(work, vertex);
        float east = (float)pinch_at(work, vertex) * PINCH_RETREAT;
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
    int heading = open_headings(work, from) ? heading_of(work, from, to) : -1;
    return heading >= 0 && (open_headings(work, from) >> heading & 1);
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
    relief_subgrid cells = work->cells;
    if (!holes && !add_vertex(work, (float)(cells.west + cells.east) / 2,
                              (float)(cells.south + cells.north) / 2, NAN, &middle))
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

bool relief_mesh_close(relief_mesh *mesh, relief_subgrid cells, bool holes, const relief_job *job,
                       relief_error *error)
{
    closing work = {mesh, cells, mesh->vertex_count, mesh->triangle_count, NULL, NULL, job, error};
    bool done = (!holes || (clear_partners(&work) && find_edges(&work) && part_pinches(&work))) &&
                clear_partners(&work) && find_edges(&work) && add_walls_and_bottom(&work, holes);
    relief_free(work.partners);
    relief_free(work.edges);
    return done;
}
