/* Cutting a mesh for 16-bit indices. Its triangles come tile by tile, so a run of them is compact.
 */
#include <relief/mesh.h>

#include "base/memory.h"

#include <string.h>

typedef struct splitting {
    const relief_mesh *mesh;
    uint16_t *slots;                             /* Each vertex's place in the chunk, plus one. */
    uint32_t members[RELIEF_CHUNK_MAX_VERTICES]; /* The chunk's vertices. */
    int member_count;
} splitting;

/* Takes triangles from `first` for as long as their vertices fit, and returns how many. */
static size_t take_triangles(splitting *work, size_t first)
{
    for (int k = 0; k < work->member_count; k++)
        work->slots[work->members[k]] = 0;
    work->member_count = 0;
    size_t end = first;
    for (; end < work->mesh->triangle_count; end++) {
        const uint32_t *corners = work->mesh->indices + 3 * end;
        int fresh = !work->slots[corners[0]] + !work->slots[corners[1]] + !work->slots[corners[2]];
        if (work->member_count + fresh > RELIEF_CHUNK_MAX_VERTICES)
            break;
        for (int k = 0; k < 3; k++) {
            if (!work->slots[corners[k]]) {
                work->members[work->member_count++] = corners[k];
                work->slots[corners[k]] = (uint16_t)work->member_count;
            }
        }
    }
    return end - first;
}

static bool gather(const splitting *work, const float *from, size_t each, float **to,
                   const relief_job *job, relief_error *error)
{
    if (!from)
        return true;
    *to = relief_job_allocate(job, (size_t)work->member_count, each * sizeof *from, error);
    for (int k = 0; *to && k < work->member_count; k++)
        memcpy(*to + (size_t)k * each, from + work->members[k] * each, each * sizeof *from);
    return *to;
}

static bool fill_chunk(splitting *work, size_t first, relief_mesh_chunk *chunk,
                       const relief_job *job, relief_error *error)
{
    const relief_mesh *mesh = work->mesh;
    size_t count = take_triangles(work, first);
    *chunk = (relief_mesh_chunk){work->member_count, (int)count,
                                 .indices =
                                     relief_job_allocate(job, count, 3 * sizeof(uint16_t), error)};
    for (size_t k = 0; chunk->indices && k < 3 * count; k++)
        chunk->indices[k] = (uint16_t)(work->slots[mesh->indices[3 * first + k]] - 1);
    return chunk->indices && gather(work, mesh->positions, 3, &chunk->positions, job, error) &&
           gather(work, mesh->normals, 3, &chunk->normals, job, error) &&
           gather(work, mesh->texcoords, 2, &chunk->texcoords, job, error);
}

static bool fill_chunks(splitting *work, relief_mesh_chunks *chunks, const relief_job *job,
                        relief_error *error)
{
    size_t capacity = 0;
    size_t total = work->mesh->triangle_count;
    for (size_t first = 0; first < total;) {
        if (!relief_job_reserve(job, &chunks->items, &capacity, chunks->count + 1,
                                sizeof *chunks->items, error))
            return false;
        relief_mesh_chunk *chunk = &chunks->items[chunks->count++];
        if (!fill_chunk(work, first, chunk, job, error))
            return false;
        first += (size_t)chunk->triangle_count;
        if (!relief_job_progress(job, "splitting the mesh", (double)first / (double)total, error))
            return false;
    }
    return true;
}

relief_mesh_chunks *relief_mesh_split(const relief_mesh *mesh, const relief_job *job,
                                      relief_error *error)
{
    splitting *work = relief_job_allocate_zeroed(job, 1, sizeof *work, error);
    if (!work)
        return NULL;
    work->mesh = mesh;
    work->slots = relief_job_allocate_zeroed(job, mesh->vertex_count, sizeof *work->slots, error);
    relief_mesh_chunks *chunks = relief_job_allocate_zeroed(job, 1, sizeof *chunks, error);
    if (!work->slots || !chunks || !fill_chunks(work, chunks, job, error)) {
        relief_mesh_chunks_destroy(chunks);
        chunks = NULL;
    }
    relief_free(work->slots);
    relief_free(work);
    return chunks;
}

void relief_mesh_chunks_destroy(relief_mesh_chunks *chunks)
{
    if (!chunks)
        return;
    for (size_t k = 0; k < chunks->count; k++) {
        relief_free(chunks->items[k].positions);
        relief_free(chunks->items[k].normals);
        relief_free(chunks->items[k].texcoords);
        relief_free(chunks->items[k].indices);
    }
    relief_free(chunks->items);
    relief_free(chunks);
}
