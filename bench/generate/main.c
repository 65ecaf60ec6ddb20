/* Generators: fBm beside stb_perlin in 2D, each method at three sizes, an endless world's tiles at
 * each level, and Olsen's scores beside his. RELIEF_ONLY=fbm, methods, levels or scores runs that
 * part. */
#include "support/bench.h"

#include "base/simd.h"

#include <stdlib.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#include <stdio.h>

enum { SIDE = 4096, OCTAVES = 8, WAVELENGTH = 256, OLSEN_SIDE = 512, OLSEN_SEEDS = 64 };

typedef struct order {
    relief_generate_options options;
    relief_job job;
} order;

static relief_field *make(const order *wanted)
{
    relief_error error;
    relief_field *field = relief_generate(&wanted->options, &wanted->job, &error);
    bench_require(field, &error);
    return field;
}

static void run_ours(void *context)
{
    relief_field_destroy(make(context));
}

/* stb_perlin has only 3D noise, which blends eight corners where relief's blends four. This is its
 * plane z = 0, from its own tables and functions, with the four corners that count there. */
static float stb_noise_2d(float x, float y, int seed)
{
    int west = stb__perlin_fastfloor(x);
    int south = stb__perlin_fastfloor(y);
    x -= (float)west;
    y -= (float)south;
    float columns[2];
    for (int i = 0; i < 2; i++) {
        int column = stb__perlin_randtab[((west + i) & 255) + seed];
        float corners[2];
        for (int j = 0; j < 2; j++) {
            int corner = stb__perlin_randtab[column + ((south + j) & 255)];
            corners[j] = stb__perlin_grad(stb__perlin_randtab_grad_idx[corner], x - (float)i,
                                          y - (float)j, 0);
        }
        columns[i] = stb__perlin_lerp(corners[0], corners[1], stb__perlin_ease(y));
    }
    return stb__perlin_lerp(columns[0], columns[1], stb__perlin_ease(x));
}

static float stb_fbm_2d(float x, float y)
{
    float sum = 0;
    float frequency = 1;
    float amplitude = 1;
    for (int octave = 0; octave < OCTAVES; octave++) {
        sum += stb_noise_2d(x * frequency, y * frequency, octave) * amplitude;
        frequency *= 2;
        amplitude /= 2;
    }
    return sum;
}

static void run_stb(void *context)
{
    const relief_field *field = context;
    for (int y = 0; y < field->height; y++)
        for (int x = 0; x < field->width; x++)
            relief_field_row(field, y)[x] =
                stb_fbm_2d((float)x / WAVELENGTH, (float)y / WAVELENGTH);
}

/* The most by which the diagonal of what run_stb made differs from stb_perlin's own function. */
static double difference_from_stb(const relief_field *field)
{
    double most = 0;
    for (int k = 0; k < SIDE; k++) {
        float at = (float)k / WAVELENGTH;
        float own = stb_perlin_fbm_noise3(at, at, 0, 2, 0.5F, OCTAVES);
        most = fmax(most, fabsf(relief_field_row(field, k)[k] - own));
    }
    return most;
}

static order order_of(relief_generator method, int side)
{
    order wanted = {relief_generate_defaults(), relief_job_defaults()};
    wanted.options.method = method;
    wanted.options.size[0] = wanted.options.size[1] = side;
    wanted.job.threads = 2;
    return wanted;
}

/* Ours allocates its result each time; the peer writes into memory that is already there. */
static bool compare_fbm(void)
{
    order wanted = order_of(RELIEF_GENERATOR_FBM, SIDE);
    wanted.options.octaves = OCTAVES;
    relief_field *field = make(&wanted);
    double peer = bench_time(run_stb, field, 3) * 1000;
    bool holds = bench_at_most("stb_perlin in 2D: its most from the 3D one's plane",
                               difference_from_stb(field), 1e-6);
    relief_field_destroy(field);
    /* The targets are for one thread against one. */
    static const struct {
        const char *name;
        double target;
    } sets[] = {[RELIEF_ISA_BASELINE] = {"fBm 4096x4096, baseline, stb_perlin in 2D", 1},
                [RELIEF_ISA_AVX2] = {"fBm 4096x4096, AVX2, stb_perlin in 2D", 8},
                [RELIEF_ISA_AVX512] = {"fBm 4096x4096, AVX-512, stb_perlin in 2D", 15}};
    for (int isa = RELIEF_ISA_BASELINE; isa <= (int)relief_job_isa(NULL); isa++) {
        wanted.job.max_isa = (relief_isa)isa;
        wanted.job.threads = 1;
        holds &= bench_ratio(sets[isa].name, "ms", bench_time(run_ours, &wanted, 11) * 1000, peer,
                             sets[isa].target);
        wanted.job.threads = 2;
        bench_compare("  on two threads", "ms", bench_time(run_ours, &wanted, 11) * 1000, peer);
    }
    return holds;
}

static void time_methods(void)
{
    static const char *const names[] = {"mountains", "island",         "fbm",   "ridged",
                                        "voronoi",   "diamond-square", "fault", "deposit",
                                        "olsen",     "waves",          "flat",  "wilds"};
    printf("\n%-16s %10s %10s %10s\n", "ms", "257x257", "1025x1025", "4097x4097");
    for (int method = 0; method <= RELIEF_GENERATOR_WILDS; method++) {
        printf("%-16s", names[method]);
        for (int side = 257; side <= 4097; side = 4 * side - 3) {
            order wanted = order_of((relief_generator)method, side);
            printf(" %10.1f", bench_time(run_ours, &wanted, side < 4097 ? 3 : 1) * 1000);
        }
        putchar('\n');
    }
}

enum { LARGEST_TILE = 259, TILES = 8, TOP_LEVEL = 12 };

typedef struct tiling {
    relief_terrain_source source;
    int level, side;
} tiling;

static void read_tiles(void *context)
{
    const tiling *tiles = context;
    static float heights[LARGEST_TILE * LARGEST_TILE];
    for (int k = 0; k < TILES; k++) {
        relief_rect rect = {k * tiles->side, k * tiles->side, tiles->side, tiles->side};
        relief_error error;
        bench_require(
            tiles->source.read(tiles->source.context, tiles->level, rect, heights, &error), &error);
    }
}

static void time_tiles(const char *name, relief_generator method, int side)
{
    relief_generate_options options = order_of(method, 0).options;
    relief_error error;
    relief_endless *world = relief_endless_create(&options, NULL, &error);
    bench_require(world, &error);
    printf("\n%-7s %3dx%-3d", name, side, side);
    for (int level = 0; level <= TOP_LEVEL; level++) {
        tiling tiles = {relief_endless_source(world), level, side};
        printf(" %5.1f", TILES * side * side / bench_time(read_tiles, &tiles, 9) / 1e6);
    }
    relief_endless_destroy(world);
}

static void time_levels(void)
{
    printf("\nMillions of samples a second, on one thread\n%-15s", "Level");
    for (int level = 0; level <= TOP_LEVEL; level++)
        printf(" %5d", level);
    for (int side = 67; side <= LARGEST_TILE; side = 4 * side - 9) {
        time_tiles("wilds", RELIEF_GENERATOR_WILDS, side);
        time_tiles("ridged", RELIEF_GENERATOR_RIDGED, side);
    }
    putchar('\n');
}

static relief_scores mean_scores(order wanted, bool eroded)
{
    relief_erode_options erosion = relief_erode_defaults();
    erosion.method = RELIEF_EROSION_OLSEN;
    erosion.wrap = wanted.options.wrap = true;
    relief_scores mean = {0};
    for (wanted.options.seed = 1; wanted.options.seed <= OLSEN_SEEDS; wanted.options.seed++) {
        relief_field *field = make(&wanted);
        relief_scores scores;
        relief_error error;
        bench_require((!eroded || relief_erode(field, &erosion, NULL, NULL, &error)) &&
                          relief_score(field, true, &scores, NULL, &error),
                      &error);
        mean.erosion += scores.erosion / OLSEN_SEEDS;
        mean.unit += scores.unit / OLSEN_SEEDS;
        mean.building += scores.building / OLSEN_SEEDS;
        mean.game += scores.game / OLSEN_SEEDS;
        relief_field_destroy(field);
    }
    return mean;
}

static bool compare_scores(void)
{
    static const struct {
        const char *name;
        relief_generator method;
        double warp, his;
    } rows[] = {{"midpoint displacement", RELIEF_GENERATOR_DIAMOND_SQUARE, 0, 0.478},
                {"Voronoi", RELIEF_GENERATOR_VORONOI, 0, 0.347},
                {"combined", RELIEF_GENERATOR_OLSEN, 0, 0.460},
                {"perturbed", RELIEF_GENERATOR_OLSEN, 0.25, 0.657}};
    bool holds = true;
    putchar('\n');
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        order wanted = order_of(rows[k].method, OLSEN_SIDE);
        wanted.options.warp = rows[k].warp;
        double ours = mean_scores(wanted, false).erosion;
        char what[80];
        snprintf(what, sizeof what, "%s: %.3f, Olsen %.3f; %% off", rows[k].name, ours,
                 rows[k].his);
        holds &= bench_at_most(what, fabs(ours / rows[k].his - 1) * 100, 5);
    }
    for (int eroded = 0; eroded < 2; eroded++) {
        relief_scores mean = mean_scores(order_of(RELIEF_GENERATOR_OLSEN, OLSEN_SIDE), eroded);
        printf("%s his fast erosion: erosion %.3f, unit %.3f, building %.3f, game %.3f\n",
               eroded ? "after" : "before", mean.erosion, mean.unit, mean.building, mean.game);
    }
    return holds;
}

int main(void)
{
    bool holds = !bench_wants("fbm") || compare_fbm();
    if (bench_wants("methods"))
        time_methods();
    if (bench_wants("levels"))
        time_levels();
    holds &= !bench_wants("scores") || compare_scores();
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
