/* Terrain larger than memory, and with no edge, as whole commands. The argument is real ground of
 * over 4096 samples a side, which the terrains repeat. With none, those of the last run serve, or
 * else generated ground. It needs 25 GB of disk. */
#include "frames/course.h"
#include "frames/results.h"
#include "inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HUGE_SIDE = 65537, VAST_SIDE = 200000, MOST_MB = 750, RUNS = 3 };

#define HUGE_TIFF "large-65537.tif"
#define VAST "large-200000.vrt"
#define MIDDLING "large-4097.tif"
#define SMALL "large-1025.tif"
#define CACHE "large-cache"
#define BUDGET "--memory", "500"
#define SCREEN "--size", "1280x720"

static void empty_cache(void)
{
    BENCH_COMMAND(1, "cmake", "-E", "rm", "-rf", CACHE);
}

static double cache_megabytes(void)
{
    return strtod(BENCH_COMMAND(1, "du", "-sb", CACHE).out, NULL) / 1e6;
}

static bool check_memory(const char *job, const process_result *run)
{
    char what[128];
    snprintf(what, sizeof what, "%s (%.1f s): peak MB", job, run->seconds);
    return bench_at_most(what, run->peak_mb, MOST_MB);
}

/* It ends with a first picture, which GDAL's side does not. */
static process_result open_first(const char *terrain)
{
    empty_cache();
    return BENCH_COMMAND(1, RELIEF_PROGRAM, "render", terrain, BUDGET, FAST, SCREEN, "-o", "a.png");
}

static bool time_opening(void)
{
    double ours[RUNS];
    double peer[RUNS];
    process_result run;
    for (int k = 0; k < RUNS; k++) {
        peer[k] = BENCH_COMMAND(1, "gdaladdo", "-q", "-ro", "-r", "average", HUGE_TIFF).seconds;
        remove(HUGE_TIFF ".ovr");
        run = open_first(HUGE_TIFF);
        ours[k] = run.seconds;
    }
    bool met = bench_ratio("65,537²: first opening, and gdaladdo", "s",
                           bench_quantile(ours, RUNS, 0.5), bench_quantile(peer, RUNS, 0.5), 2);
    printf("  Its index takes %.0f MB\n", cache_megabytes());
    return check_memory("  opening", &run) && met;
}

static bool time_pictures(void)
{
    bool met = true;
    const char *const qualities[] = {"fast", "high"};
    for (int k = 0; k < 2; k++) {
        double seconds[2];
        for (int huge = 0; huge < 2; huge++)
            seconds[huge] = BENCH_COMMAND(5, RELIEF_PROGRAM, "render", huge ? HUGE_TIFF : SMALL,
                                          BUDGET, SCREEN, "--quality", qualities[k], "-o", "a.png")
                                .seconds;
        char what[128];
        snprintf(what, sizeof what, "First picture at %s: %.2f s, over 1025²'s", qualities[k],
                 seconds[1]);
        met &= bench_at_most(what, seconds[1] / seconds[0], 3);
    }
    return met;
}

static bool measure_commands(void)
{
    const char *const jobs[][8] = {
        {"render", "-o", "a.png"},
        {"render", "--eye", "400000,400000,8000", "--look", "410000,440000,5000", "-o", "a.png"},
        {"info"},
        {"convert", "--size", "8193", "-o", "a.png"},
        {"convert", "--cog", "-o", "a.tif"},
        {"bake", "hillshade", "-o", "a.png"},
        {"bake", "color", "--size", "8192", "-o", "a.png"},
        {"bake", "shadow", "--size", "8192", "-o", "a.png"},
        {"mesh", "--triangles", "1000000", "-o", "a.stl"}};
    bool met = true;
    for (size_t job = 0; job < sizeof jobs / sizeof *jobs; job++) {
        const char *words[16] = {RELIEF_PROGRAM};
        char name[128] = "";
        int count = 1;
        for (; jobs[job][count - 1]; count++) {
            words[count] = jobs[job][count - 1];
            snprintf(name + strlen(name), sizeof name - strlen(name), " %.12s", words[count]);
        }
        memcpy((void *)(words + count), (const char *[]){HUGE_TIFF, BUDGET}, 3 * sizeof *words);
        process_result run = bench_command(words, 1);
        met &= check_memory(name, &run);
        remove(words[count - 1]);
    }
    process_result run = process_run(
        (const char *[]){RELIEF_PROGRAM, "sample", HUGE_TIFF, BUDGET, NULL}, "9 9\n1e6 1e6\n");
    return run.status == 0 && check_memory(" sample", &run) && met;
}

/* `terrain` has the words that name it. */
static result fly(const char *const terrain[4], const char *path)
{
    result runs[RUNS];
    for (int k = 0; k < RUNS; k++) {
        process_result run =
            BENCH_COMMAND(1, RELIEF_PROGRAM, "bench", BUDGET, FAST, SCREEN, "--json", "--path",
                          path, terrain[0], terrain[1], terrain[2], terrain[3]);
        read_results(&run, &runs[k], 1);
    }
    return middle_of_three(runs);
}

/* The large terrain has the course's ground `offset` metres east and north. The triangles show that
 * its frames do not gain from ground that has yet to come. */
static bool race(const char *name, const course *track, const char *const held[4],
                 const char *const large[4], double offset, bool has_targets)
{
    bool met = true;
    for (int path = 0; path < PATHS; path++) {
        relief_camera_key keys[FRAMES];
        relief_vec3 shift = {offset, offset, 0};
        for (int k = 0; k < FRAMES; k++)
            keys[k] = (relief_camera_key){0, relief_vec3_add(track->keys[path][k].eye, shift),
                                          relief_vec3_add(track->keys[path][k].look, shift)};
        course_write_keys("large.path", keys, FRAMES);
        result small = fly(held, track->path_files[path]);
        result ours = fly(large, "large.path");
        printf("%s, %s: %.1f ms and %.0f triangles; at 4097², %.1f and %.0f, p99 %.2fx\n", name,
               path_names[path], ours.median, ours.triangles, small.median, small.triangles,
               small.p99 / small.median);
        met &= bench_at_most("  median over that at 4097²", ours.median / small.median,
                             has_targets ? 1.5 : INFINITY);
        met &=
            bench_at_most("  p99 over median", ours.p99 / ours.median, has_targets ? 2 : INFINITY);
        met &= bench_at_most("  peak MB", ours.peak_mb, MOST_MB);
    }
    return met;
}

static bool fly_over_file(const char *name, const char *file)
{
    static course track;
    course_from_field(&track, bench_read(MIDDLING), "large");
    bool met = race(name, &track, (const char *[4]){MIDDLING}, (const char *[4]){file},
                    4 * PERIOD * track.field->cell_x, strcmp(file, VAST) != 0);
    course_release(&track);
    return met;
}

static bool fly_over_wilds(void)
{
    static course track;
    course_from_field(&track, bench_generate(RELIEF_GENERATOR_WILDS, SQUARE + 1), "wilds");
    bool met = race("wilds", &track, (const char *[4]){"--generate", "wilds", "--samples", "4097"},
                    (const char *[4]){"--generate", "wilds"}, 0, true);
    course_release(&track);
    return met;
}

static bool open_and_fly_vast(void)
{
    process_result run = open_first(VAST);
    printf("200,000²: its index takes %.0f MB\n", cache_megabytes());
    bool met = check_memory("  opening", &run);
    return fly_over_file("200,000²", VAST) && met;
}

/* In a process of its own, since a command's peak counts that of the process which starts it. */
static void write_inputs(const char *real)
{
    double cell = inputs_write_tile(real);
    inputs_write_tiff(SMALL, 1025, cell);
    inputs_write_tiff(MIDDLING, SQUARE + 1, cell);
    inputs_write_tiff(HUGE_TIFF, HUGE_SIDE, cell);
    inputs_write_mosaic(VAST, VAST_SIDE, cell);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--inputs") == 0) {
        write_inputs(argv[2]);
        return 0;
    }
    if (argc > 1 || access(HUGE_TIFF, R_OK) != 0)
        BENCH_COMMAND(1, argv[0], "--inputs", argv[1]);
    char *folder = realpath(".", NULL);
    char cache[4096];
    snprintf(cache, sizeof cache, "%s/" CACHE, folder);
    free(folder);
    setenv("XDG_CACHE_HOME", cache, 1);

    bool met = !bench_wants("opening") || time_opening();
    met &= !bench_wants("pictures") || time_pictures();
    met &= !bench_wants("commands") || measure_commands();
    met &= !bench_wants("flying") || fly_over_file("65,537²", HUGE_TIFF);
    met &= !bench_wants("wilds") || fly_over_wilds();
    met &= !bench_wants("vast") || open_and_fly_vast();
    return !met;
}
