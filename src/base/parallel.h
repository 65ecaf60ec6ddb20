/* Parallel loops. Items are dealt to whichever worker is free, so a result that must not depend on
 * the thread count may depend on `item` but never on `worker`. */
#ifndef RELIEF_BASE_PARALLEL_H
#define RELIEF_BASE_PARALLEL_H

#include "base/report.h"

RELIEF_BEGIN_API

/* How many workers the job's parallel loops use: at least 1. */
int relief_job_threads(const relief_job *job);

enum { RELIEF_MAX_THREADS = 256 };

/* `worker` is below relief_job_threads(job): an index for scratch space. */
typedef void relief_item_fn(void *context, int item, int worker);

/* Calls `body` once for each item below `count`. */
void relief_parallel_for(const relief_job *job, int count, relief_item_fn *body, void *context);

/* The same, as one stage of the job's progress. It stops early, and fails, if that is canceled. */
bool relief_parallel_stage(const relief_job *job, const char *stage, int count,
                           relief_item_fn *body, void *context, relief_error *error);

typedef bool relief_attempt_fn(void *context, int item, int worker, relief_error *error);

/* A stage of items that can fail: the first failure is the result, and no item starts after it.
 * `stage` may be NULL. */
bool relief_parallel_try(const relief_job *job, const char *stage, int count,
                         relief_attempt_fn *body, void *context, relief_error *error);

typedef void relief_rows_fn(void *context, int first, int end, int worker);

/* Cuts a grid's rows into bands of a size that depends on the grid alone and is worth a thread's
 * while, and runs them as a stage. With a NULL `stage` it reports nothing and cannot fail. */
bool relief_parallel_rows(const relief_job *job, const char *stage, int width, int height,
                          relief_rows_fn *body, void *context, relief_error *error);

RELIEF_END_API

#endif
