/* Running each side of a race, and reading what it reports. */
#ifndef BENCH_SIDES_H
#define BENCH_SIDES_H

#include "course.h"

typedef struct result {
    double median, p99; /* Milliseconds a frame. */
    double triangles;
    double most_triangles, cpu_ms, first_frame_ms, peak_mb; /* 0 if the side does not say. */
} result;

/* What both sides are asked to draw, in the words of their command lines. */
typedef struct screen {
    const char *width, *height, *pixel_error;
} screen;

/* That of WIDTH, HEIGHT and FAST. */
extern const screen fast_screen;

/* Reads the JSON of `relief bench`, or a driver's array of `count` such reports. Ends the
 * benchmark if the side escaped GALLIUM_NOOP. */
void read_results(const process_result *run, result *results, int count);

/* Gives ogre_driver.cpp one of its jobs: on the course's sites for "craters", else on its paths. */
process_result run_ogre(const char *job, const course *track, const screen *shown);

/* The run with the middle median. Each is so short that one busy moment could fill it. */
result middle_of_three(const result runs[3]);

#endif
