/* What a timed run of frames reports. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "support/bench.h"

typedef struct result {
    double median, p99; /* Milliseconds a frame. */
    double triangles;
    double most_triangles, cpu_ms, first_frame_ms, peak_mb; /* 0 if the side does not say. */
} result;

/* Reads the JSON of `relief bench`, or a driver's array of `count` such reports. Ends the
 * benchmark if the side escaped GALLIUM_NOOP. */
void read_results(const process_result *run, result *results, int count);

/* The run with the middle median. Each is so short that one busy moment could fill it. */
result middle_of_three(const result runs[3]);

#endif
