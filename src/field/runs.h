/* A set of a field's samples as runs along its rows, and the regions that they form. */
#ifndef RELIEF_FIELD_RUNS_H
#define RELIEF_FIELD_RUNS_H

#include <relief/field.h>

typedef struct relief_row_run {
    int first, end;
} relief_row_run;

typedef struct relief_row_runs {
    relief_row_run *runs;
    size_t *starts; /* Row j has the runs from starts[j] up to starts[j + 1], from west to east. */
    size_t samples; /* In all of them. */
} relief_row_runs;

void relief_row_runs_release(relief_row_runs *set);

/* For each run, the index of the first run of its region; the caller frees them. Samples join by
 * their sides, and with `wrap` across the field's edges too. */
size_t *relief_row_runs_join(const relief_row_runs *set, const relief_field *field, bool wrap,
                             const relief_job *job, relief_error *error);

#endif
