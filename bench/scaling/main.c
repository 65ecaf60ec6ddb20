/* Every command at 257², 4097² and 16385², on mountains, flat ground and white noise: does its time
 * or memory grow faster than the samples? It needs 10 GB of disk.
 * RELIEF_LARGEST=4097 leaves out the last size, and RELIEF_ONLY=TEXT runs the rows that contain it.
 */
#include "io/paths.h"
#include "support/bench.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES = 3, GROUNDS = 3, MOST_WORDS = 16 };

/* Caches and page tables alone make the largest size dearer by up to about this. */
#define GROWTH_LIMIT 2.0

static const int sides[SIZES] = {257, 4097, 16385};
static const char *const grounds[GROUNDS] = {"mountains", "flat", "noise"};

/* A job that starts with generate takes no input, and runs once a size. */
static const char *const jobs[] = {
    "generate fbm -o out.r32",
    "generate mountains -o out.r32",
    "generate island -o out.r32",
    "generate voronoi -o out.r32",
    "generate diamond-square -o out.r32",
    "generate fault -o out.r32",
    "generate deposit -o out.r32",
    "generate olsen -o out.r32",
    "info",
    "info --scores",
    "sample",
    "convert -o out.png",
    "convert -o out.tif",
    "convert -o out.exr",
    "convert --size 1000 -o out.r32",
    "convert --despike -o out.r32",
    "convert --for unity -o out.raw",
    "erode -o out.r32",
    "erode --method thermal -o out.r32",
    "erode --method hydraulic -o out.r32",
    "erode --method olsen -o out.r32",
    "erode --method droplets -o out.r32",
    "erode --method rivers -o out.r32",
    "bake hillshade -o out.png",
    "bake normal -o out.png",
    "bake shadow -o out.png",
    "bake occlusion -o out.png",
    "bake color -o out.png",
    "bake splat -o out.png",
    "bake flow -o out.png",
    "bake walkable -o out.png",
    "mesh -o out.stl",
    "mesh --triangles 100000 -o out.glb",
    "render -o out.png",
};

static void write_noise(int side, const char *file)
{
    relief_error error;
    relief_field *field = relief_field_create(side, side, 10, 10, &error);
    bench_require(field, &error);
    unsigned seed = 1;
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = (float)(rand_r(&seed) % 10000) / 1000;
    bench_require(relief_field_write(field, file, NULL, NULL, &error), &error);
    relief_field_destroy(field);
}

/* Through GNU time, since a child of this process would be charged with this one's memory. */
static process_result run_job(const char *job, const char *last, const char *value)
{
    char text[256];
    snprintf(text, sizeof text, "%s", job);
    const char *words[MOST_WORDS + 8] = {"time", "-f", "%M", RELIEF_PROGRAM};
    int count = 4;
    for (char *rest = text; rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, " ");
    words[count++] = "--quiet";
    words[count++] = last;
    words[count] = value;
    process_result result = bench_command(words, 1);
    result.peak_mb = strtod(result.err, NULL) * 1024 / 1e6;
    /* Or the next run would be charged with deleting them. */
    glob_t outputs = {0};
    glob("out*", 0, NULL, &outputs);
    for (size_t k = 0; k < outputs.gl_pathc; k++)
        remove(outputs.gl_pathv[k]);
    globfree(&outputs);
    return result;
}

static bool measure(const char *job, const char *ground, int sizes)
{
    printf("%-38s %-10s", job, ground ? ground : "");
    double seconds[SIZES] = {0};
    double megabytes[SIZES] = {0};
    for (int size = 0; size < sizes; size++) {
        char word[64];
        if (ground)
            snprintf(word, sizeof word, "%s-%d.r32", ground, sides[size]);
        else
            snprintf(word, sizeof word, "%d", sides[size]);
        process_result result = ground ? run_job(job, word, NULL) : run_job(job, "--size", word);
        seconds[size] = result.seconds;
        megabytes[size] = result.peak_mb;
        printf(" %8.3f s %5.0f MB", result.seconds, result.peak_mb);
    }
    double more = (double)sides[2] * sides[2] / sides[1] / sides[1];
    double growth = fmax(seconds[2] / seconds[1], megabytes[2] / megabytes[1]) / more;
    if (sizes == SIZES)
        printf(" %5.2fx a sample%s", growth, growth > GROWTH_LIMIT ? ": MISSED" : "");
    putchar('\n');
    fflush(stdout);
    return growth <= GROWTH_LIMIT;
}

static void make_inputs(int side)
{
    char size[16];
    snprintf(size, sizeof size, "%d", side);
    for (int k = 0; k < GROUNDS; k++) {
        char file[64];
        snprintf(file, sizeof file, "%s-%d.r32", grounds[k], side);
        if (relief_path_same_file(file, file))
            continue; /* It is there from an earlier run. */
        if (strcmp(grounds[k], "noise") == 0)
            write_noise(side, file);
        else
            BENCH_COMMAND(1, RELIEF_PROGRAM, "generate", grounds[k], "--size", size, "-o", file);
    }
}

int main(void)
{
    const char *largest = getenv("RELIEF_LARGEST");
    int sizes = largest && strtol(largest, NULL, 10) < sides[SIZES - 1] ? SIZES - 1 : SIZES;
    printf("%-49s", "");
    for (int size = 0; size < sizes; size++) {
        make_inputs(sides[size]);
        printf(" %18d²", sides[size]);
    }
    putchar('\n');
    bool holds = true;
    for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++) {
        bool generates = strncmp(jobs[k], "generate", strlen("generate")) == 0;
        for (int ground = 0; ground < (generates ? 1 : GROUNDS); ground++) {
            char row[256];
            snprintf(row, sizeof row, "%s %s", jobs[k], generates ? "" : grounds[ground]);
            if (bench_wants(row))
                holds &= measure(jobs[k], generates ? NULL : grounds[ground], sizes);
        }
    }
    return !holds;
}
