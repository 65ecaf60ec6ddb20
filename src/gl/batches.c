#include "gl/batches.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/atmosphere.h"
#include "gl/distances.h"
#include "ground/quads.h"

#include <math.h>
#include <string.h>

/* How far above the water the mesh may lie where the tiles show it. */
enum { SHORE_PIXELS = 2 };

/* The share of its distance over which a triangle's fading is as good as linear. */
#define FADING_LENGTH 0.05F

bool relief_batches_reserve(relief_batches *batches, const relief_lod_mesh *mesh,
                            const relief_job *job, relief_error *error)
{
    size_t triangles = mesh->triangle_count + 1;
    return relief_job_reserve(job, &batches->homes, &batches->home_capacity, triangles,
                              sizeof *batches->homes, error) &&
           relief_job_reserve(job, &batches->kinds, &batches->kind_capacity, triangles,
                              sizeof *batches->kinds, error) &&
           relief_job_reserve(job, &batches->hosts, &batches->host_capacity, mesh->vertex_count + 1,
                              sizeof *batches->hosts, error) &&
           relief_job_reserve(job, &batches->indices, &batches->index_capacity, 3 * triangles,
                              sizeof *batches->indices, error);
}

void relief_batches_release(relief_batches *batches)
{
    relief_free(batches->homes);
    relief_free(batches->kinds);
    relief_free(batches->hosts);
    relief_free(batches->indices);
    glDeleteBuffers(1, &batches->buffer);
}

/* Metres from the mesh's origin. */
typedef struct bounds {
    float clearness, water;
    float shore_growth; /* How much higher the water may seem for each metre of distance. */
    float unfaded;      /* See relief_distances_unfaded. */
} bounds;

static bool allows_vertex_fog(const bounds *atmosphere, const relief_lod_vertex *vertices,
                              const uint32_t *corners)
{
    relief_lod_vertex a = vertices[corners[0]];
    relief_lod_vertex b = vertices[corners[1]];
    relief_lod_vertex c = vertices[corners[2]];
    float range = sqrtf(a.x * a.x + a.y * a.y + a.z * a.z);
    float length =
        relief_maxf(fabsf(b.x - a.x) + fabsf(b.y - a.y), fabsf(c.x - a.x) + fabsf(c.y - a.y));
    bool bends =
        length * length > 0.025F * (range + atmosphere->clearness) * relief_maxf(range, length);
    bends |= range + length > atmosphere->unfaded && length > FADING_LENGTH * range;
    bool wet = relief_minf(a.z, relief_minf(b.z, c.z)) <=
               atmosphere->water + atmosphere->shore_growth * range;
    return !(bends | wet);
}

/* Which corner can name the triangle's home, as it names no other; or -1. */
static int find_host(relief_vertex_home *hosts, const uint32_t *corners,
                     const relief_tile_home *home, const relief_ground *ground)
{
    if (home->slot == -1)
        return -1;
    for (int k = 0; k < 3; k++)
        if (hosts[corners[k]].home.slot == home->slot)
            return k;
    for (int k = 0; k < 3; k++) {
        relief_vertex_home *host = &hosts[corners[k]];
        if (host->home.slot != -1)
            continue;
        int slots[4] = {home->slot};
        if (relief_home_is_quad(home))
            relief_ground_quad_slots(ground, home, slots);
        host->home = *home;
        for (int tile = 0; tile < 4; tile++)
            host->slots[tile] = (uint16_t)relief_maxi(slots[tile], 0);
        return k;
    }
    return -1;
}

static void order_indices(relief_batches *batches, const relief_lod_mesh *mesh)
{
    uint32_t *ends[BATCH_KINDS] = {batches->indices};
    for (int kind = 1; kind < BATCH_KINDS; kind++)
        ends[kind] = ends[kind - 1] + batches->counts[kind - 1];
    static const int turned[] = {0, 1, 2, 0, 1, 2};
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const int *order = turned + batches->kinds[t] / BATCH_KINDS;
        uint32_t **end = &ends[batches->kinds[t] % BATCH_KINDS];
        for (int k = 0; k < 3; k++)
            *(*end)++ = mesh->indices[3 * t + order[k]];
    }
}

void relief_batches_sort(relief_batches *batches, const relief_frame *frame,
                         const relief_ground *ground)
{
    const relief_lod_mesh *mesh = frame->mesh;
    size_t *counts = memset(batches->counts, 0, sizeof batches->counts);
    const relief_view *view = frame->view;
    double shore = SHORE_PIXELS / view->focal;
    bounds atmosphere = {frame->air.haze.clearness,
                         (float)(frame->look->water - mesh->origin.z + (view->ortho ? shore : 0)),
                         view->ortho ? 0 : (float)shore, relief_distances_unfaded(frame)};
    GLint provoking = GL_LAST_VERTEX_CONVENTION;
    glGetIntegerv(GL_PROVOKING_VERTEX, &provoking);
    for (size_t k = 0; k < mesh->vertex_count; k++)
        batches->hosts[k] = (relief_vertex_home){.home.slot = -1};

    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->indices + 3 * t;
        const relief_tile_home *home = &batches->homes[t];
        int host = find_host(batches->hosts, corners, home, ground);
        int kind = host < 0 ? LOOKUP_PAGES : relief_home_is_quad(home) ? LOOKUP_QUAD : LOOKUP_TILE;
        if (!allows_vertex_fog(&atmosphere, mesh->vertices, corners))
            kind = BATCH_EXACT + relief_maxi(kind, LOOKUP_QUAD);
        int turns = host < 0 ? 0 : host + (provoking == GL_LAST_VERTEX_CONVENTION);
        batches->kinds[t] = (uint8_t)(kind + turns * BATCH_KINDS);
        counts[kind] += 3;
    }
    order_indices(batches, mesh);
}

void relief_batches_send(relief_batches *batches, const relief_lod_mesh *mesh,
                         relief_stream *stream)
{
    relief_stream_fill(stream, mesh->vertices, mesh->vertex_count, batches->indices,
                       3 * mesh->triangle_count);
    if (!batches->buffer)
        glGenBuffers(1, &batches->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, batches->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof *batches->hosts),
                 batches->hosts, GL_STREAM_DRAW);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof *batches->hosts, NULL);
    glVertexAttribPointer(2, 4, GL_UNSIGNED_SHORT, GL_FALSE, sizeof *batches->hosts,
                          relief_buffer_offset(offsetof(relief_vertex_home, slots)));
}

bool relief_batches_draw(const relief_batches *batches, const relief_frame *frame, int kind,
                         relief_error *error)
{
    size_t first = 0;
    for (int before = 0; before < kind; before++)
        first += batches->counts[before];
    for (GLuint attribute = 1; kind % LOOKUPS != LOOKUP_PAGES && attribute <= 2; attribute++)
        glEnableVertexAttribArray(attribute);
    bool drawn =
        relief_frame_draw_indices(frame, GL_TRIANGLES, first, batches->counts[kind], error);
    glDisableVertexAttribArray(1);
    glDisableVertexAttribArray(2);
    return drawn;
}
