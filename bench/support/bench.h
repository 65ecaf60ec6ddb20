/* What all benchmarks share: timing, and results beside their targets.
 *
 * bench/run starts each benchmark in build/bench-data, where it may keep inputs and peers from one
 * run to the next. Its arguments are absolute paths of real data: files, or folders of tiles. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "support/process.h"

#include <relief/relief.h>

/* The value below which `share` of them lie. Sorts the values. */
double bench_quantile(double *values, int count, double share);

/* A geometric mean. Start it at zero. */
typedef struct bench_mean {
    double log_sum;
    int count;
} bench_mean;

void bench_mean_add(bench_mean *mean, double value);
double bench_mean_of(const bench_mean *mean);

/* The median seconds of `runs` calls. */
double bench_time(void (*work)(void *context), void *context, int runs);

/* Runs a program `runs` times, and ends the benchmark if it fails. `seconds` is the median. */
process_result bench_command(const char *const *words, int runs);

#define BENCH_COMMAND(runs, ...) bench_command((const char *const[]){__VA_ARGS__, NULL}, runs)

/* NaN if it is missing. */
double bench_file_bytes(const char *path);

/* A terrain with its voids filled, and a generated one. Each ends the benchmark if it fails. */
relief_field *bench_read(const char *path);
relief_field *bench_generate(relief_generator method, int side);

/* Writes a terrain as one uncompressed, tiled GeoTIFF, for a peer that reads no folder. Whole
 * metres stay integers. */
void bench_write_plain_tiff(const char *path, const char *tiff);

/* Ends the benchmark with the error's message unless `done`. */
void bench_require(bool done, const relief_error *error);

/* Whether to run the part of that name: RELIEF_ONLY=TEXT keeps those whose names contain it. */
bool bench_wants(const char *part);

/* Prints a cost of ours, the peer's, and the peer's over ours. */
void bench_compare(const char *what, const char *unit, double ours, double peer);

/* The same, beside the least that the ratio should be. Returns whether that holds. */
bool bench_ratio(const char *what, const char *unit, double ours, double peer, double target);

/* Print a figure beside its limit, and return whether that holds. */
bool bench_at_least(const char *what, double value, double limit);
bool bench_at_most(const char *what, double value, double limit);

#endif
