/* The bytes of an input, on disk, among a job's files or in memory. Files are read piece by piece
 * and never mapped, so that they take no memory and one that shrinks cannot crash the program. */
#ifndef RELIEF_IO_SOURCE_H
#define RELIEF_IO_SOURCE_H

#include <relief/base.h>

#include <limits.h>

typedef struct relief_source {
    const char *name;      /* A file's path. Borrowed. */
    const relief_job *job; /* That it was opened for. Borrowed. */
    /* One of these three is set. */
    int descriptor;       /* On disk; or -1. */
    void *hosted;         /* Among the job's files. */
    const uint8_t *bytes; /* Borrowed. */
    uint64_t size;
} relief_source;

/* Refuses all but regular files. */
bool relief_source_open(relief_source *source, const char *path, const relief_job *job,
                        relief_error *error);
void relief_source_close(relief_source *source);

static inline relief_source relief_source_in_memory(const void *bytes, size_t size,
                                                    const char *name)
{
    return (relief_source){.name = name, .descriptor = -1, .bytes = bytes, .size = size};
}

/* Whether it was opened by its name, so that it can have sidecars and be opened again. */
static inline bool relief_source_is_file(const relief_source *source)
{
    return source->descriptor >= 0 || source->hosted;
}

/* How many bytes it read: fewer than `size` only at the end or on a fault. Safe from any thread. */
size_t relief_source_read(const relief_source *source, uint64_t offset, void *buffer, size_t size);

/* Whether a file lies beside the source's, with `ending` in lower or upper case after its whole
 * name, or else in place of its extension. */
bool relief_source_has_sidecar(const relief_source *source, bool whole_name, const char *ending);

/* The same, giving its path. */
bool relief_source_find_sidecar(const relief_source *source, bool whole_name, const char *ending,
                                char name[PATH_MAX]);

/* A reading position in a source. */
typedef struct relief_cursor {
    const relief_source *source;
    uint64_t offset;
} relief_cursor;

static inline size_t relief_cursor_read(relief_cursor *cursor, void *buffer, size_t size)
{
    size_t count = relief_source_read(cursor->source, cursor->offset, buffer, size);
    cursor->offset += count;
    return count;
}

/* A cursor with a buffer, for reading a byte at a time. */
typedef struct relief_byte_stream {
    relief_cursor cursor;
    size_t next, end;
    bool ended; /* A read has passed the end. */
    uint8_t buffer[1 << 14];
} relief_byte_stream;

/* -1 at the end. */
static inline int relief_next_byte(relief_byte_stream *stream)
{
    if (stream->next == stream->end) {
        stream->next = 0;
        stream->end = relief_cursor_read(&stream->cursor, stream->buffer, sizeof stream->buffer);
        stream->ended = stream->end == 0;
    }
    return stream->ended ? -1 : stream->buffer[stream->next++];
}

#endif
