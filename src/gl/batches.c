#include "gl/batches.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/atmosphere.h"

#include <math.h>
#include <string.h>

/* How far above the water the mesh may lie where the tiles show it. */
enum { SHORE_PIXELS = 2 };

bool relief_batches_reserve(relief_batches *batches, const relief_lod_mesh *mesh,
                            const relief_job *job, relief_error *error)
{
    return relief_job_reserve(job, &batches->homes, &batches->home_capacity,
                              mesh->triangle_count + mesh->vertex_count + 1, sizeof *batches->homes,
                              error) &&
           relief_job_reserve(job, &batches->indices, &batches->index_capacity,
                              3 * mesh->triangle_count * BATCH_KINDS + 1, sizeof *batches->indices,
                              error);
}

void relief_batches_release(relief_batches *batches)
{
    relief_free(batches->homes);
    relief_free(batches->indices);
    glDeleteBuffers(1, &batches->buffer);
}

/* Metres from the mesh's origin. */
typedef struct bounds {
    float clearness, water;
    float shore_growth; /* How much higher the water may seem for each metre of distance. */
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
    bool wet = relief_minf(a.z, relief_minf(b.z, c.z)) <=
               atmosphere->water + atmosphere->shore_growth * range;
    return !(bends | wet);
}

/* Which corner can name the triangle's home, as it names no other; or -1. */
static int find_host(relief_tile_home *hosts, const uint32_t *corners, const relief_tile_home *home)
{
    for (int k = 0; home->slot >= 0 && k < 3; k++) {
        relief_tile_home *host = &hosts[corners[k]];
        if (host->slot < 0 || host->slot == home->slot) {
            *host = *home;
            return k;
        }
    }
    return -1;
}

void relief_batches_sort(relief_batches *batches, const relief_frame *frame)
{
    const relief_lod_mesh *mesh = frame->mesh;
    size_t *counts = memset(batches->counts, 0, sizeof batches->counts);
    if (frame->options->quality != RELIEF_QUALITY_FAST) {
        counts[BATCH_EXACT] = 3 * mesh->triangle_count;
        return;
    }
    const relief_view *view = frame->view;
    double shore = SHORE_PIXELS / view->focal;
    bounds atmosphere = {relief_atmosphere_haze(frame).clearness,
                         (float)(frame->look->water - mesh->origin.z + (view->ortho ? shore : 0)),
                         view->ortho ? 0 : (float)shore};
    GLint provoking = GL_LAST_VERTEX_CONVENTION;
    glGetIntegerv(GL_PROVOKING_VERTEX, &provoking);
    relief_tile_home *hosts = batches->homes + mesh->triangle_count;
    for (size_t k = 0; k < mesh->vertex_count; k++)
        hosts[k] = (relief_tile_home){.slot = -1};

    size_t room = 3 * mesh->triangle_count;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->indices + 3 * t;
        bool vertex_fog = allows_vertex_fog(&atmosphere, mesh->vertices, corners);
        int host = vertex_fog ? find_host(hosts, corners, &batches->homes[t]) : -1;
        relief_batch_kind kind = host >= 0    ? BATCH_SINGLE_TILE
                                 : vertex_fog ? BATCH_VERTEX_FOG
                                              : BATCH_EXACT;
        int first = host < 0 ? 0 : host + (provoking == GL_LAST_VERTEX_CONVENTION);
        for (int k = 0; k < 3; k++)
            batches->indices[kind * room + counts[kind]++] = corners[(first + k) % 3];
    }
    for (size_t kind = 1, end = counts[0]; kind < BATCH_KINDS; end += counts[kind++])
        memmove(batches->indices + end, batches->indices + kind * room,
                counts[kind] * sizeof *batches->indices);
}

void relief_batches_send(relief_batches *batches, const relief_lod_mesh *mesh,
                         relief_stream *stream)
{
    bool sorted = batches->counts[BATCH_EXACT] < 3 * mesh->triangle_count;
    relief_stream_fill(stream, mesh->vertices, mesh->vertex_count,
                       sorted ? batches->indices : mesh->indices, 3 * mesh->triangle_count);
    if (batches->counts[BATCH_SINGLE_TILE] == 0)
        return;
    if (!batches->buffer)
        glGenBuffers(1, &batches->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, batches->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * sizeof *batches->homes),
                 batches->homes + mesh->triangle_count, GL_STREAM_DRAW);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof *batches->homes, NULL);
    glVertexAttribIPointer(2, 1, GL_INT, sizeof *batches->homes,
                           relief_buffer_offset(offsetof(relief_tile_home, slot)));
}

bool relief_batches_draw(const relief_batches *batches, const relief_frame *frame,
                         relief_batch_kind kind, relief_error *error)
{
    size_t first = 0;
    for (relief_batch_kind before = 0; before < kind; before++)
        first += batches->counts[before];
    for (GLuint attribute = 1; kind == BATCH_SINGLE_TILE && attribute <= 2; attribute++)
        glEnableVertexAttribArray(attribute);
    bool drawn =
        relief_frame_draw_indices(frame, GL_TRIANGLES, first, batches->counts[kind], error);
    glDisableVertexAttribArray(1);
    glDisableVertexAttribArray(2);
    return drawn;
}
