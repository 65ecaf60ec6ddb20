/* Which samples of a source each output of a resampling takes, along one axis. */
#ifndef RELIEF_FIELD_RESAMPLE_AXIS_H
#define RELIEF_FIELD_RESAMPLE_AXIS_H

#include <relief/base.h>

enum { RELIEF_CUBIC_TAPS = 4 };

typedef struct relief_axis {
    int sources, count;
    bool wrap, shrinks;
    double step;    /* Sources from one output to the next. */
    int taps;       /* No tap lies more than this many samples off either end. */
    int *firsts;    /* Of each output's taps. */
    float *weights; /* taps × count if it shrinks; otherwise each output's share of its cell. */
} relief_axis;

/* Fills in what follows `wrap`. Release the axis, also on failure. */
bool relief_axis_plan(relief_axis *line, double start, double step, const relief_job *job,
                      relief_error *error);
void relief_axis_release(relief_axis *line);

/* The sample that a tap stands for, or -1. */
int relief_axis_source(const relief_axis *line, int tap);

#endif
