#include "io/output/pipeline.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

enum { BLOCKS_PER_THREAD = 4, LONGEST_BATCH = 64, BATCH_BYTES = 1 << 25, CACHE_LINE = 64 };

/* Double buffering: one batch is written, as the loop's first item, while the next is made. */
typedef struct batches {
    const relief_pipeline *pipeline;
    int length; /* Blocks in a batch. */
    int first;  /* Of the batch being made. */
    size_t room;
    uint8_t *rooms;
    size_t sizes[2 * LONGEST_BATCH];
    relief_error *error;
    bool failed;
} batches;

static size_t slot_of(const batches *all, int block)
{
    return (size_t)(block % (2 * all->length));
}

static bool write_batch(const batches *all, int first)
{
    const relief_pipeline *pipeline = all->pipeline;
    for (int block = first; block < relief_mini(first + all->length, pipeline->count); block++) {
        size_t slot = slot_of(all, block);
        if (all->sizes[slot] == 0)
            return relief_fail_memory(all->error);
        if (!pipeline->write(pipeline->context, block, all->rooms + slot * all->room,
                             all->sizes[slot], all->error))
            return false;
    }
    return true;
}

static void make_or_write(void *context, int item, int worker)
{
    (void)worker;
    batches *all = context;
    int writers = all->first > 0;
    if (item < writers) {
        all->failed = !write_batch(all, all->first - all->length);
        return;
    }
    int block = all->first + item - writers;
    size_t slot = slot_of(all, block);
    all->sizes[slot] =
        all->pipeline->make(all->pipeline->context, block, all->rooms + slot * all->room);
}

bool relief_pipeline_run(const relief_pipeline *pipeline, const relief_job *job,
                         relief_error *error)
{
    int count = pipeline->count;
    if (count == 0)
        return true;
    int fitting = relief_clampi((int)(BATCH_BYTES / pipeline->room), 1, LONGEST_BATCH);
    batches all = {.pipeline = pipeline,
                   .length = relief_mini(relief_job_threads(job) * BLOCKS_PER_THREAD, fitting),
                   .room = (pipeline->room / CACHE_LINE + 1) * CACHE_LINE,
                   .error = error};
    all.rooms =
        relief_job_allocate(job, (size_t)relief_mini(2 * all.length, count), all.room, error);
    bool done = all.rooms != NULL;
    for (; done && all.first < count + all.length; all.first += all.length) {
        int made = relief_clampi(count - all.first, 0, all.length);
        done = made == 0 || !pipeline->prepare ||
               pipeline->prepare(pipeline->context, all.first, all.first + made, error);
        if (!done)
            break;
        relief_parallel_for(job, made + (all.first > 0), make_or_write, &all);
        double written = (double)relief_mini(all.first, count) / count;
        done = !all.failed && relief_job_progress(job, pipeline->stage, written, error);
    }
    relief_free(all.rooms);
    return done;
}
