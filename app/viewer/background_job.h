/* Work on a thread of its own, so that the window stays alive. Only this file knows of threads. */
#ifndef APP_VIEWER_BACKGROUND_JOB_H
#define APP_VIEWER_BACKGROUND_JOB_H

#include "viewer/window.h"

#include <pthread.h>

typedef struct job_progress {
    char step[64];
    double done; /* From 0 to 1. */
    bool finished, canceled;
} job_progress;

typedef struct background_job {
    void (*work)(void *context);
    void *context;
    const window *waiter;
    char notes[2048]; /* A line each. They belong to the thread until that finishes. */

    pthread_t thread;
    bool started;
    pthread_mutex_t lock;
    job_progress progress;
} background_job;

/* Returns the relief_job for `work` to use, with the threads and instruction set of `like`. */
relief_job background_job_init(background_job *self, void (*work)(void *context), void *context,
                               const relief_job *like);

/* Cancels it, and waits for it to stop. */
void background_job_release(background_job *self);

/* Wakes `waiter` when it finishes. One that cannot start sets `error`, and is finished at once. */
void background_job_start(background_job *self, const window *waiter, relief_error *error);

job_progress background_job_progress(background_job *self);
void background_job_cancel(background_job *self);

#endif
