#include "base/stretch.h"

#include "base/report.h"

#include <math.h>
#include <string.h>

static bool report(void *listener, const char *stage, double done)
{
    relief_stretch *part = listener;
    if (part->measure && strcmp(stage, part->measure) == 0)
        part->done = fmax(part->done, part->start + (part->end - part->start) * done);
    part->canceled = !relief_job_progress(part->whole, part->stage, fmin(part->done, 0.99), NULL);
    return !part->canceled;
}

relief_job relief_stretch_job(relief_stretch *part, const relief_job *whole, const char *stage)
{
    *part = (relief_stretch){.whole = whole, .stage = stage};
    relief_job job = whole ? *whole : relief_job_defaults();
    job.progress = report;
    job.note = NULL;
    job.listener = part;
    return job;
}

void relief_stretch_note(void *part, const char *text)
{
    relief_job_note(((relief_stretch *)part)->whole, "%s", text);
}

void relief_stretch_advance(relief_stretch *part, double end, const char *measure)
{
    part->measure = measure;
    part->start = part->done = part->end;
    part->end = end;
}

bool relief_stretch_end(const relief_stretch *part, bool succeeded, relief_error *error)
{
    if (part->canceled)
        return relief_fail(error, RELIEF_ERROR_CANCELED, "canceled while %s", part->stage);
    return succeeded && relief_job_progress(part->whole, part->stage, 1, error);
}
