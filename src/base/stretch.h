/* Many steps, each with stages of its own, reported as one stage, so that its time left is right.
 */
#ifndef RELIEF_BASE_STRETCH_H
#define RELIEF_BASE_STRETCH_H

#include <relief/base.h>

RELIEF_BEGIN_API

typedef struct relief_stretch {
    const relief_job *whole;
    const char *stage, *measure;
    double start, end, done; /* The step at hand, as shares of the stage, and how far it has got. */
    bool canceled;
} relief_stretch;

/* A job for the steps. It borrows `part`, and passes on no notes. */
relief_job relief_stretch_job(relief_stretch *part, const relief_job *whole, const char *stage);

/* As that job's `note`, it passes them on after all. */
void relief_stretch_note(void *part, const char *text);

/* Begins a step that ends when the stage is `end` done. Of the step's own stages, the one named
 * `measure` says how far it has got; the others can only be canceled. */
void relief_stretch_advance(relief_stretch *part, double end, const char *measure);

/* Ends the stage. Fails if the steps did not `succeed`, or if the job is canceled. */
bool relief_stretch_end(const relief_stretch *part, bool succeeded, relief_error *error);

RELIEF_END_API

#endif
