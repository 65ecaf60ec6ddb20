/* `relief mesh`, from a raw file to an STL, beside the triangulation alone of npm's delatin,
 * which is JavaScript on one thread.
 *
 * Everything large happens in other processes: a child's peak memory never reads below this one's.
 */
#include "support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEIGHTS "mesh-heights.r32"
#define MESH "mesh.stl"

enum { SMALL_SAMPLES = 2000000, MOST_RUNS = 8 };

/* The number after `key` in a report. */
static double reported(const process_result *result, const char *key)
{
    const char *at = strstr(result->out, key);
    return at ? strtod(strchr(at, ':') + 1, NULL) : NAN;
}

typedef struct terrain {
    char width[16], height[16];
    double range; /* Metres. */
    int runs;
} terrain;

static terrain describe(void)
{
    process_result info = BENCH_COMMAND(1, RELIEF_PROGRAM, "info", HEIGHTS, "--json");
    double width = reported(&info, "\"width\""), height = reported(&info, "\"height\"");
    terrain ground = {.range = reported(&info, "\"max\"") - reported(&info, "\"min\""),
                      .runs = width * height < SMALL_SAMPLES ? 5 : 1};
    snprintf(ground.width, sizeof ground.width, "%.0f", width);
    snprintf(ground.height, sizeof ground.height, "%.0f", height);
    return ground;
}

/* Each run makes a new file, as freeing the last one's pages is no part of meshing. */
static process_result run_relief(const char *max_error, const char *threads, int runs)
{
    double seconds[MOST_RUNS];
    process_result result = {0};
    for (int run = 0; run < runs; run++) {
        result = BENCH_COMMAND(1, RELIEF_PROGRAM, "mesh", HEIGHTS, "--max-error", max_error, "-o",
                               MESH, "--json", "--threads", threads);
        seconds[run] = result.seconds;
        unlink(MESH);
    }
    result.seconds = bench_quantile(seconds, runs, 0.5);
    return result;
}

static bool compare_at(const terrain *ground, double share)
{
    char max_error[32];
    snprintf(max_error, sizeof max_error, "%.9g", ground->range * share);
    process_result ours = run_relief(max_error, "2", ground->runs + 2);
    process_result alone = run_relief(max_error, "1", ground->runs + 2);
    process_result peer = {0};
    double seconds[MOST_RUNS];
    double peer_triangles = NAN;
    for (int run = 0; run < ground->runs; run++) {
        peer = BENCH_COMMAND(1, "node", "delatin/triangulate.mjs", HEIGHTS, ground->width,
                             ground->height, max_error);
        char *rest = NULL;
        seconds[run] = strtod(peer.out, &rest);
        peer_triangles = strtod(rest, NULL);
    }
    double triangles = reported(&ours, "\"triangles\"");
    printf(" at %g%% of the height range, %.0f triangles\n", share * 100, triangles);
    double peer_seconds = bench_quantile(seconds, ground->runs, 0.5);
    bool holds = bench_ratio("  time, on two threads", "s", ours.seconds, peer_seconds, 8);
    bench_compare("  time, on one thread", "s", alone.seconds, peer_seconds);
    holds &= bench_ratio("  peak memory", "MB", ours.peak_mb, peer.peak_mb, 2);
    return holds & bench_at_most("  triangles over delatin's", triangles / peer_triangles, 1.05);
}

static bool compare(const char *name)
{
    terrain ground = describe();
    printf("%s, %sx%s\n", name, ground.width, ground.height);
    bool holds = compare_at(&ground, 0.005);
    return compare_at(&ground, 0.001) && holds;
}

static void generate(const char *size)
{
    BENCH_COMMAND(1, RELIEF_PROGRAM, "generate", "ridged", "--size", size, "--cell", "10",
                  "--wavelength", "10000", "-o", HEIGHTS);
}

static bool fits_in_memory(void)
{
    generate("16385");
    char max_error[32];
    snprintf(max_error, sizeof max_error, "%.9g", describe().range * 0.001);
    process_result ours = run_relief(max_error, "2", 1);
    printf("generated, 16385x16385\n at 0.1%% of the height range, %.0f triangles in %.1f s\n",
           reported(&ours, "\"triangles\""), ours.seconds);
    return bench_at_most("  peak memory, MB", ours.peak_mb, 4096);
}

/* With files, it measures those; without, generated terrain. */
int main(int argc, char **argv)
{
    bool holds = true;
    for (int k = 1; k < argc; k++) {
        BENCH_COMMAND(1, RELIEF_PROGRAM, "convert", argv[k], "--voids", "fill", "-o", HEIGHTS);
        holds &= compare(basename(argv[k]));
    }
    if (argc == 1) {
        generate("1025");
        holds &= compare("generated");
        generate("4097");
        holds &= compare("generated");
        holds &= fits_in_memory();
    }
    unlink(HEIGHTS);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
