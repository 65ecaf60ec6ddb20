#include "io/export/records.h"

#include "io/output/pipeline.h"

/* A block goes to the system in one call, and small calls cost more for each byte. */
enum { BLOCK_BYTES = 1 << 18 };

typedef struct record_writer {
    const relief_output *output;
    const relief_records *runs;
    const void *context;
} record_writer;

static size_t records_per_block(const relief_records *run)
{
    return BLOCK_BYTES / run->most_bytes;
}

static int count_blocks(const relief_records *run)
{
    return (int)((run->count + records_per_block(run) - 1) / records_per_block(run));
}

static size_t make_block(void *context, int block, uint8_t *room)
{
    const record_writer *writer = context;
    const relief_records *run = writer->runs;
    for (; block >= count_blocks(run); run++)
        block -= count_blocks(run);
    size_t first = (size_t)block * records_per_block(run);
    size_t end = first + records_per_block(run);
    if (end > run->count)
        end = run->count;
    char *start = (char *)room;
    return (size_t)(run->format(writer->context, first, end, start) - start);
}

static bool write_block(void *context, int block, uint8_t *bytes, size_t size, relief_error *error)
{
    (void)block;
    const relief_output *output = ((const record_writer *)context)->output;
    return fwrite(bytes, 1, size, output->stream) == size || relief_fail_file(error, output->path);
}

bool relief_records_write(const relief_output *output, const relief_records *runs, size_t run_count,
                          const void *context, const relief_job *job, relief_error *error)
{
    record_writer writer = {output, runs, context};
    relief_pipeline pipeline = {.room = BLOCK_BYTES,
                                .make = make_block,
                                .write = write_block,
                                .context = &writer,
                                .stage = "writing the mesh"};
    for (size_t k = 0; k < run_count; k++)
        pipeline.count += count_blocks(&runs[k]);
    return relief_pipeline_run(&pipeline, job, error);
}
