#include "viewer/background_job.h"

#include "io/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool on_progress(void *listener, const char *name, double done)
{
    background_job *self = listener;
    pthread_mutex_lock(&self->lock);
    snprintf(self->progress.step, sizeof self->progress.step, "%s", name);
    self->progress.done = done;
    bool wanted = !self->progress.canceled;
    pthread_mutex_unlock(&self->lock);
    return wanted;
}

static void on_note(void *listener, const char *text)
{
    background_job *self = listener;
    size_t used = strlen(self->notes);
    snprintf(self->notes + used, sizeof self->notes - used, "%s\n", text);
}

relief_job background_job_init(background_job *self, void (*work)(void *context), void *context,
                               const relief_job *like)
{
    *self = (background_job){.work = work, .context = context};
    pthread_mutex_init(&self->lock, NULL);
    /* With no runner, it leaves the command's pool of threads to the frames. */
    return (relief_job){like->threads, like->max_isa, .progress = on_progress, .note = on_note,
                        .listener = self};
}

void background_job_release(background_job *self)
{
    background_job_cancel(self);
    if (self->started)
        pthread_join(self->thread, NULL);
    pthread_mutex_destroy(&self->lock);
}

static void *run(void *context)
{
    background_job *self = context;
    self->work(self->context);
    pthread_mutex_lock(&self->lock);
    self->progress.finished = true;
    pthread_mutex_unlock(&self->lock);
    window_wake(self->waiter);
    return NULL;
}

void background_job_start(background_job *self, const window *waiter, relief_error *error)
{
    self->waiter = waiter;
    errno = pthread_create(&self->thread, NULL, run, self);
    self->started = errno == 0;
    if (!self->started) {
        relief_fail_file(error, "the loader's thread");
        self->progress.finished = true;
    }
}

job_progress background_job_progress(background_job *self)
{
    pthread_mutex_lock(&self->lock);
    job_progress progress = self->progress;
    pthread_mutex_unlock(&self->lock);
    return progress;
}

void background_job_cancel(background_job *self)
{
    pthread_mutex_lock(&self->lock);
    self->progress.canceled = true;
    pthread_mutex_unlock(&self->lock);
}
