#include "io/export/records.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <errno.h>
#include <string.h>

/* A batch goes to the system in one call: writes of a block's size take twice as long. */
enum { BLOCK_BYTES = 1 << 16, BATCH_BLOCKS = 16 };

typedef struct block {
    relief_records_fn *format;
    size_t first, end;
    char *bytes, *bytes_end;
} block;

typedef struct batch {
    int count;
    block blocks[BATCH_BLOCKS];
    char bytes[BATCH_BLOCKS * BLOCK_BYTES];
} batch;

typedef struct pipeline {
    const void *context;
    FILE *stream;
    batch *filling, *full;
    int write_error; /* An errno. */
} pipeline;

/* Item 0 writes the full batch, and each other fills a block of the next. */
static void advance(void *context, int item, int worker)
{
    (void)worker;
    pipeline *line = context;
    if (item > 0) {
        block *part = &line->filling->blocks[item - 1];
        part->bytes_end = part->format(line->context, part->first, part->end, part->bytes);
        return;
    }
    size_t size = 0;
    for (int k = 0; k < line->full->count; k++) {
        const block *part = &line->full->blocks[k];
        size_t used = (size_t)(part->bytes_end - part->bytes);
        if (part->bytes != line->full->bytes + size) /* Text leaves gaps. */
            memmove(line->full->bytes + size, part->bytes, used);
        size += used;
    }
    if (fwrite(line->full->bytes, 1, size, line->stream) != size)
        line->write_error = errno;
}

typedef struct cursor {
    const relief_records *run, *end;
    size_t at;    /* In the run. */
    size_t taken; /* From all runs. */
} cursor;

static void plan_batch(batch *next, cursor *from)
{
    char *bytes = next->bytes;
    next->count = 0;
    while (next->count < BATCH_BLOCKS && from->run < from->end) {
        size_t left = from->run->count - from->at;
        size_t room = BLOCK_BYTES / from->run->most_bytes;
        block *part = &next->blocks[next->count++];
        part->format = from->run->format;
        part->first = from->at;
        part->end = from->at + (left < room ? left : room);
        part->bytes = bytes;
        bytes += (part->end - part->first) * from->run->most_bytes;
        from->taken += part->end - part->first;
        from->at = left > room ? part->end : 0;
        from->run += left <= room;
    }
}

bool relief_records_write(const relief_output *output, const relief_records *runs, size_t run_count,
                          const void *context, const relief_job *job, relief_error *error)
{
    batch *batches = relief_job_allocate(job, 2, sizeof *batches, error);
    if (!batches)
        return false;
    size_t total = 0;
    for (size_t k = 0; k < run_count; k++)
        total += runs[k].count;
    pipeline line = {context, output->stream, &batches[0], &batches[1], 0};
    line.full->count = 0;
    cursor from = {runs, runs + run_count, 0, 0};
    bool done = true;
    do {
        plan_batch(line.filling, &from);
        relief_parallel_for(job, 1 + line.filling->count, advance, &line);
        batch *written = line.full;
        line.full = line.filling;
        line.filling = written;
        errno = line.write_error;
        done = line.write_error
                   ? relief_fail_file(error, output->path)
                   : relief_job_progress(job, "writing the mesh",
                                         (double)from.taken / (double)(total ? total : 1), error);
    } while (done && line.full->count > 0);
    relief_free(batches);
    return done;
}
