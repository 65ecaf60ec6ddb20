#ifndef RELIEF_BASE_PINNED_H
#define RELIEF_BASE_PINNED_H

#include "base/parallel.h"

#include <relief/base.h>

/* The job with its threads counted once, for loops whose workers index scratch space. Otherwise
 * the count follows the process's cores, which may change meanwhile. */
static inline relief_job relief_job_pin(const relief_job *job)
{
    relief_job pinned = job ? *job : relief_job_defaults();
    pinned.threads = relief_job_threads(job);
    return pinned;
}

#endif
