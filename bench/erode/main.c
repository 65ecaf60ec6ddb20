/* Erosion at 2048x2048 beside plain scalar code and FastScape, on the given terrains or else fBm.
 * RELIEF_ONLY=plain, fastscape or defaults runs that part. */
#include "support/bench.h"

#include "base/sine.h"
#include "core/plain_erosion.h"
#include "io/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 2048
#define CELL 10
#define ERODIBILITY 0.05
#define STEPS 3
#define TEXT_NOW(value) #value
#define TEXT(value) TEXT_NOW(value)

#define TALUS 25 /* Degrees. */
enum { DROPLETS = SIDE * SIDE / 2, RUNS = 5 };

/* What each method does by default on a fine grid. */
static const int iterations[RELIEF_EROSION_DROPLETS + 1] = {
    [RELIEF_EROSION_THERMAL] = 48, [RELIEF_EROSION_HYDRAULIC] = 160, [RELIEF_EROSION_OLSEN] = 50};

static relief_job job_on(int threads)
{
    relief_job job = relief_job_defaults();
    job.threads = threads;
    return job;
}

static relief_field *copy_of(const relief_field *field)
{
    relief_error error;
    relief_field *copy = relief_field_copy(field, &error);
    bench_require(copy, &error);
    return copy;
}

static double time_ours(const relief_field *ground, const relief_erode_options *options,
                        int threads, int runs)
{
    relief_job job = job_on(threads);
    double seconds[RUNS];
    for (int run = 0; run < runs; run++) {
        relief_field *field = copy_of(ground);
        relief_error error;
        double started = process_seconds();
        bench_require(relief_erode(field, options, NULL, &job, &error), &error);
        seconds[run] = process_seconds() - started;
        relief_field_destroy(field);
    }
    return bench_quantile(seconds, runs, 0.5);
}

static double time_plain(const relief_field *ground, relief_erosion method)
{
    relief_field *field = copy_of(ground);
    relief_field *scratch[2] = {copy_of(ground), copy_of(ground)};
    relief_field_stats stats = relief_field_measure(field, NULL);
    float span = (float)(stats.max - stats.min);
    float talus = (float)relief_tangent(TALUS);
    double started = process_seconds();
    if (method == RELIEF_EROSION_THERMAL)
        plain_thermal(field, talus, false, iterations[method], scratch[0]->heights);
    else if (method == RELIEF_EROSION_OLSEN)
        plain_olsen(field, talus * CELL, false, iterations[method], scratch[0]->heights);
    else if (method == RELIEF_EROSION_HYDRAULIC)
        plain_hydraulic(field, span / 100, false, iterations[method], scratch[0]->heights,
                        scratch[1]->heights);
    else
        plain_droplets(field, DROPLETS, 1);
    double seconds = process_seconds() - started;
    relief_field_destroy(field);
    relief_field_destroy(scratch[0]);
    relief_field_destroy(scratch[1]);
    return seconds;
}

static const char *const names[] = {"natural", "thermal",  "hydraulic",
                                    "olsen",   "droplets", "rivers"};

static bool compare_with_plain(const relief_field *ground)
{
    bool holds = true;
    for (int method = RELIEF_EROSION_THERMAL; method <= RELIEF_EROSION_DROPLETS; method++) {
        relief_erode_options options = relief_erode_defaults();
        options.method = (relief_erosion)method;
        options.iterations = iterations[method];
        options.droplets = DROPLETS;
        options.talus = TALUS;
        options.scale = CELL;
        bool drops = method == RELIEF_EROSION_DROPLETS;
        double unit = drops ? 1e9 / DROPLETS : 1e3 / iterations[method];
        char what[64];
        snprintf(what, sizeof what, "  %s, %s, plain", names[method],
                 drops ? "a drop" : "an iteration");
        const char *unit_name = drops ? "ns" : "ms";
        double plain = time_plain(ground, options.method) * unit;
        holds &= bench_ratio(what, unit_name, time_ours(ground, &options, 2, RUNS) * unit, plain,
                             drops ? 8 : 15);
        bench_compare("    on one thread", unit_name, time_ours(ground, &options, 1, RUNS) * unit,
                      plain);
    }
    return holds;
}

static void transfer(const relief_field *field, const char *path, bool out)
{
    FILE *file = fopen(path, out ? "wb" : "rb");
    size_t samples = relief_field_samples(field);
    size_t moved = !file ? 0
                   : out ? fwrite(field->heights, sizeof(float), samples, file)
                         : fread(field->heights, sizeof(float), samples, file);
    relief_error error;
    bench_require((file && fclose(file) == 0 && moved == samples) || relief_fail_file(&error, path),
                  &error);
}

static relief_field *create_square(void)
{
    relief_error error;
    relief_field *field = relief_field_create(SIDE, SIDE, CELL, CELL, &error);
    bench_require(field, &error);
    return field;
}

/* What fastscape_steps.py does, in a process of its own so that its memory can be measured. */
static void run_steps(int threads)
{
    relief_field *field = create_square();
    transfer(field, "ground.f32", false);
    relief_rivers_options options = relief_rivers_defaults();
    options.steps = STEPS;
    options.erodibility = ERODIBILITY;
    /* Like FastScape's, all of its water must then find a way to the edges. */
    options.sea = relief_field_measure(field, NULL).min - 1;
    relief_job job = job_on(threads);
    relief_error error;
    double started = process_seconds();
    bench_require(relief_rivers_run(field, &options, &job, &error), &error);
    double seconds = (process_seconds() - started) / STEPS;
    char status[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    bench_require((file && fread(status, 1, sizeof status - 1, file) && fclose(file) == 0) ||
                      relief_fail_file(&error, "/proc/self/status"),
                  &error);
    printf("%g %g\n", seconds, strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) / 1024);
    transfer(field, "ours.f32", true);
    relief_field_destroy(field);
}

/* Reads and removes a side's result. */
static relief_field *take_result(const char *path)
{
    relief_field *eroded = create_square();
    transfer(eroded, path, false);
    remove(path);
    return eroded;
}

/* The metres cut from a square block of samples, on average. What was raised counts as no cut:
 * FastScape silts up its lakes, and ours leaves their beds. */
static double cut_from(const relief_field *ground, const relief_field *eroded, int x, int y,
                       int block)
{
    double cut = 0;
    for (int j = y; j < y + block; j++)
        for (int i = x; i < x + block; i++)
            cut += fmaxf(relief_field_row(ground, j)[i] - relief_field_row(eroded, j)[i], 0);
    return cut / (block * block);
}

/* Pearson's, between what two results cut from each block. */
static double correlation(const relief_field *ground, const relief_field *ours,
                          const relief_field *peer, int block)
{
    double our_mean = cut_from(ground, ours, 0, 0, SIDE);
    double peer_mean = cut_from(ground, peer, 0, 0, SIDE);
    double products = 0;
    double our_squares = 0;
    double peer_squares = 0;
    for (int y = 0; y < SIDE; y += block) {
        for (int x = 0; x < SIDE; x += block) {
            double our_part = cut_from(ground, ours, x, y, block) - our_mean;
            double peer_part = cut_from(ground, peer, x, y, block) - peer_mean;
            products += our_part * peer_part;
            our_squares += our_part * our_part;
            peer_squares += peer_part * peer_part;
        }
    }
    return products / sqrt(our_squares * peer_squares);
}

/* Streams take other samples on the two sides, so blocks agree better than samples do. */
static bool compare_cuts(const relief_field *ground)
{
    relief_field *ours = take_result("ours.f32");
    relief_field *peer = take_result("peer.f32");
    double our_cut = cut_from(ground, ours, 0, 0, SIDE);
    double peer_cut = cut_from(ground, peer, 0, 0, SIDE);
    printf("  the mean cut is %.3f m in ours and %.3f m in FastScape\n", our_cut, peer_cut);
    bool holds = bench_at_most("    % apart", fabs(our_cut / peer_cut - 1) * 100, 10);
    printf("  the cuts' correlation by sample is %.3f\n", correlation(ground, ours, peer, 1));
    holds &= bench_at_least("    by blocks of 8x8", correlation(ground, ours, peer, 8), 0.9);
    relief_field_destroy(ours);
    relief_field_destroy(peer);
    return holds;
}

static bool compare_with_fastscape(const relief_field *ground)
{
    transfer(ground, "ground.f32", true);
    process_result ours = BENCH_COMMAND(1, "/proc/self/exe", "--steps", "2");
    process_result alone = BENCH_COMMAND(1, "/proc/self/exe", "--steps", "1");
    const char *driver = BENCH_SOURCE "/fastscape_steps.py";
    process_result peer = BENCH_COMMAND(1, "fastscape/bin/python", driver, "ground.f32", "peer.f32",
                                        TEXT(SIDE), TEXT(CELL), TEXT(ERODIBILITY), TEXT(STEPS));
    remove("ground.f32");
    char *our_peak = NULL;
    char *peer_peak = NULL;
    bool holds =
        bench_ratio("  stream power, a step, FastScape", "ms", strtod(ours.out, &our_peak) * 1000,
                    strtod(peer.out, &peer_peak) * 1000, 5);
    bench_compare("    on one thread", "ms", strtod(alone.out, NULL) * 1000,
                  strtod(peer.out, NULL) * 1000);
    holds &= bench_ratio("  stream power, peak memory, FastScape", "MB", strtod(our_peak, NULL),
                         strtod(peer_peak, NULL), 5);
    return compare_cuts(ground) && holds;
}

/* A terrain file stretched to the benchmark's grid, or fBm if `path` is NULL. */
static relief_field *load(const char *path)
{
    relief_error error;
    relief_field *source = path ? bench_read(path) : bench_generate(RELIEF_GENERATOR_FBM, SIDE);
    relief_field *field = relief_field_resample(source, SIDE, SIDE, NULL, &error);
    bench_require(field, &error);
    field->cell_x = field->cell_y = CELL;
    relief_field_scale(field, (SIDE - 1) * CELL / relief_field_extent_x(source), 0, NULL);
    relief_field_destroy(source);
    return field;
}

static void time_defaults(const relief_field *ground)
{
    printf("  defaults, ms:");
    for (int method = RELIEF_EROSION_NATURAL; method <= RELIEF_EROSION_RIVERS; method++) {
        relief_erode_options options = relief_erode_defaults();
        options.method = (relief_erosion)method;
        printf(" %s %.0f", names[method], time_ours(ground, &options, 2, 1) * 1000);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--steps") == 0) {
        run_steps((int)strtol(argv[2], NULL, 10));
        return EXIT_SUCCESS;
    }
    bool holds = true;
    for (int k = argc > 1; k < argc; k++) {
        relief_field *ground = load(k > 0 ? argv[k] : NULL);
        puts(k > 0 ? argv[k] : "fBm");
        holds &= !bench_wants("plain") || compare_with_plain(ground);
        holds &= !bench_wants("fastscape") || compare_with_fastscape(ground);
        if (bench_wants("defaults"))
            time_defaults(ground);
        relief_field_destroy(ground);
    }
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
