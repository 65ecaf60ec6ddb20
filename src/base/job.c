#include "base/naming.h"
#include "base/parallel.h"
#include "base/pool.h"
#include "base/simd.h"

#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum { SAMPLES_PER_BAND = 1 << 16 };

relief_job relief_job_defaults(void)
{
    return (relief_job){.max_isa = RELIEF_ISA_AVX512};
}

int relief_job_threads(const relief_job *job)
{
    int threads = job ? job->threads : 0;
    if (threads <= 0) {
        cpu_set_t cores;
        threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    return threads < RELIEF_MAX_THREADS ? threads : RELIEF_MAX_THREADS;
}

relief_isa relief_job_isa(const relief_job *job)
{
    relief_isa isa = RELIEF_ISA_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        isa = RELIEF_ISA_AVX2;
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        isa = RELIEF_ISA_AVX512;
#endif
    return job && job->max_isa < isa ? job->max_isa : isa;
}

void relief_job_note(const relief_job *job, const char *format, ...)
{
    if (!job || !job->note)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, RELIEF_NAMED(job, format), arguments);
    va_end(arguments);
    job->note(job->listener, text);
}

bool relief_job_progress(const relief_job *job, const char *stage, double done, relief_error *error)
{
    return !job || !job->progress || job->progress(job->listener, stage, done) ||
           relief_fail(error, RELIEF_ERROR_CANCELED, "canceled while %s", stage);
}

typedef struct loop {
    const relief_job *job;
    const char *stage;
    int count;
    relief_item_fn *body;
    void *context;
    relief_error *error;
    atomic_int next;
    atomic_bool canceled;
} loop;

static void take_items(void *context, int worker)
{
    loop *run = context;
    for (int item; !run->canceled && (item = run->next++) < run->count;) {
        if (worker == 0 && run->stage &&
            !relief_job_progress(run->job, run->stage, (double)item / run->count, run->error))
            run->canceled = true;
        else
            run->body(run->context, item, worker);
    }
}

bool relief_parallel_stage(const relief_job *job, const char *stage, int count,
                           relief_item_fn *body, void *context, relief_error *error)
{
    loop run = {job, stage, count, body, context, error, 0, false};
    int threads = count > 1 ? relief_job_threads(job) : 1;
    int workers = threads < count ? threads : count;
    if (workers <= 1) {
        take_items(&run, 0);
    } else if (job && job->run) {
        job->run(job->runner, workers, take_items, &run);
    } else {
        relief_run_on_new_threads(workers, take_items, &run);
    }
    return !run.canceled && (!stage || relief_job_progress(job, stage, 1, error));
}

void relief_parallel_for(const relief_job *job, int count, relief_item_fn *body, void *context)
{
    relief_parallel_stage(job, NULL, count, body, context, NULL);
}

typedef struct attempts {
    relief_attempt_fn *body;
    void *context;
    atomic_bool failed;
    relief_error cause;
} attempts;

static void attempt(void *context, int item, int worker)
{
    attempts *all = context;
    relief_error cause = {0};
    if (!all->failed && !all->body(all->context, item, worker, &cause) &&
        !atomic_exchange(&all->failed, true))
        all->cause = cause;
}

bool relief_parallel_try(const relief_job *job, const char *stage, int count,
                         relief_attempt_fn *body, void *context, relief_error *error)
{
    attempts all = {.body = body, .context = context};
    bool ran = relief_parallel_stage(job, stage, count, attempt, &all, error);
    return all.failed ? relief_fail(error, all.cause.status, "%s", all.cause.message) : ran;
}

typedef struct bands {
    int rows_each, height;
    relief_rows_fn *body;
    void *context;
} bands;

static void run_band(void *context, int item, int worker)
{
    const bands *all = context;
    int first = item * all->rows_each;
    int end = all->height - first > all->rows_each ? first + all->rows_each : all->height;
    all->body(all->context, first, end, worker);
}

bool relief_parallel_rows(const relief_job *job, const char *stage, int width, int height,
                          relief_rows_fn *body, void *context, relief_error *error)
{
    bands all = {SAMPLES_PER_BAND / width + 1, height, body, context};
    int count = (height + all.rows_each - 1) / all.rows_each;
    return relief_parallel_stage(job, stage, count, run_band, &all, error);
}
