#include "gl/high/chunk_store.h"

#include "base/memory.h"
#include "gl/program.h"

enum { LEAST_BYTES = 4 << 20 };

/* Leaves the buffer bound to `target`. Returns whether it is a new one. */
static bool make_room(relief_growing_buffer *buffer, GLenum target, size_t bytes)
{
    if (buffer->name && buffer->used + bytes <= buffer->capacity) {
        glBindBuffer(target, buffer->name);
        return false;
    }
    GLuint old = buffer->name;
    buffer->capacity = LEAST_BYTES + 2 * buffer->used;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(target, buffer->name);
    glBufferData(target, (GLsizeiptr)buffer->capacity, NULL, GL_DYNAMIC_DRAW);
    if (buffer->used > 0) {
        glBindBuffer(GL_COPY_READ_BUFFER, old);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, target, 0, 0, (GLsizeiptr)buffer->used);
    }
    glDeleteBuffers(1, &old);
    return true;
}

static void append(relief_growing_buffer *buffer, GLenum target, const void *data, size_t bytes)
{
    if (bytes > 0)
        glBufferSubData(target, (GLintptr)buffer->used, (GLsizeiptr)bytes, data);
    buffer->used += bytes;
}

static void describe_vertices(void)
{
    GLsizei stride = sizeof(relief_chunk_vertex);
    glVertexAttribIPointer(0, 2, GL_INT, stride, NULL);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, stride,
                          relief_buffer_offset(offsetof(relief_chunk_vertex, height)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

bool relief_chunk_store_add(relief_chunk_store *store, const relief_chunk *chunk, int next,
                            const relief_job *job, relief_error *error)
{
    if (!relief_job_reserve(job, &store->chunks, &store->capacity, store->count + 1,
                            sizeof *store->chunks, error))
        return false;
    if (!store->array)
        glGenVertexArrays(1, &store->array);
    glBindVertexArray(store->array);
    size_t vertex_bytes = (size_t)chunk->vertex_count * sizeof *chunk->vertices;
    size_t ground_bytes = (size_t)chunk->ground_count * sizeof *chunk->ground;
    size_t side_bytes = (size_t)chunk->side_count * sizeof *chunk->sides;
    bool new_vertices = make_room(&store->vertices, GL_ARRAY_BUFFER, vertex_bytes);
    bool new_indices =
        make_room(&store->indices, GL_ELEMENT_ARRAY_BUFFER, ground_bytes + side_bytes);
    if (new_vertices)
        describe_vertices();
    if ((new_vertices || new_indices) && !relief_gl_check("making room for the terrain", error))
        return false;
    store->chunks[store->count++] =
        (relief_stored_chunk){.error = chunk->error,
                              .next_error = chunk->next_error,
                              .next = next,
                              .first_vertex = (int)(store->vertices.used / sizeof *chunk->vertices),
                              .ground_count = chunk->ground_count,
                              .side_count = chunk->side_count,
                              .first_index = store->indices.used / sizeof *chunk->ground};
    append(&store->vertices, GL_ARRAY_BUFFER, chunk->vertices, vertex_bytes);
    append(&store->indices, GL_ELEMENT_ARRAY_BUFFER, chunk->ground, ground_bytes);
    append(&store->indices, GL_ELEMENT_ARRAY_BUFFER, chunk->sides, side_bytes);
    return true;
}

void relief_chunk_store_empty(relief_chunk_store *store)
{
    store->count = store->vertices.used = store->indices.used = 0;
    /* Start new buffers. To write over what a GPU may still be drawing, a driver must wait or
     * stage the data, and staging corrupts the heap of Mesa's GALLIUM_NOOP driver. */
    store->vertices.capacity = store->indices.capacity = 0;
}

void relief_chunk_store_release(relief_chunk_store *store)
{
    glDeleteVertexArrays(1, &store->array);
    glDeleteBuffers(1, &store->vertices.name);
    glDeleteBuffers(1, &store->indices.name);
    relief_free(store->chunks);
    *store = (relief_chunk_store){0};
}

bool relief_chunk_draws_begin(relief_chunk_draws *draws, size_t most, const relief_job *job,
                              relief_error *error)
{
    draws->count = 0;
    return relief_job_reserve(job, &draws->counts, &draws->capacities[0], most,
                              sizeof *draws->counts, error) &&
           relief_job_reserve(job, &draws->first_vertices, &draws->capacities[1], most,
                              sizeof *draws->first_vertices, error) &&
           relief_job_reserve(job, &draws->offsets, &draws->capacities[2], most,
                              sizeof *draws->offsets, error);
}

size_t relief_chunk_draws_add(relief_chunk_draws *draws, const relief_stored_chunk *chunk,
                              bool sides)
{
    int count = sides ? chunk->side_count : chunk->ground_count;
    if (count == 0)
        return 0;
    size_t first = chunk->first_index + (size_t)(sides ? chunk->ground_count : 0);
    draws->counts[draws->count] = count;
    draws->first_vertices[draws->count] = chunk->first_vertex;
    draws->offsets[draws->count++] = relief_buffer_offset(first * sizeof(uint16_t));
    return (size_t)count / 3;
}

void relief_chunk_draws_issue(const relief_chunk_draws *draws, const relief_chunk_store *store)
{
    if (draws->count == 0)
        return;
    glBindVertexArray(store->array);
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, draws->counts, GL_UNSIGNED_SHORT, draws->offsets,
                                  (GLsizei)draws->count, draws->first_vertices);
}

void relief_chunk_draws_release(relief_chunk_draws *draws)
{
    relief_free(draws->counts);
    relief_free(draws->first_vertices);
    relief_free((void *)draws->offsets);
}
