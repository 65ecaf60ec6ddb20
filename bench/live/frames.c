/* Frames at `high` on a driver that draws nothing: the median beside Ogre's, and the processor's
 * time beside version 0.1.0's. */
#include "live.h"

#include <stdio.h>

enum { RUNS = 3 };

#define ONE_FRAME_FILE "one-frame.path"

typedef struct run {
    result reported;
    double cpu_seconds; /* Of the whole process. */
} run;

static run run_bench(const char *program, const course *track, const char *keys)
{
    char size[32];
    snprintf(size, sizeof size, "%sx%s", gpu_screen.width, gpu_screen.height);
    process_result process =
        BENCH_COMMAND(1, program, "bench", track->heights_file, "--json", "--quiet", "--path", keys,
                      "--size", size, "--pixel-error", gpu_screen.pixel_error, "--quality", "high",
                      "--threads", "1", "--water", track->water);
    run done = {.cpu_seconds = process.cpu_seconds};
    read_results(&process, &done.reported, 1);
    return done;
}

static result time_relief(const course *track, int path)
{
    result runs[RUNS];
    for (int k = 0; k < RUNS; k++)
        runs[k] = run_bench(RELIEF_PROGRAM, track, track->path_files[path]).reported;
    return middle_of_three(runs);
}

static void print_side(const char *path, const char *name, const result *side)
{
    printf("  %-11s %-10s %9.3f %9.3f %10.0f %10.0f", path, name, side->median, side->p99,
           side->triangles, side->most_triangles);
}

bool judge_frames(course *track, const terrains *real)
{
    puts("\nFrames beside a GPU: relief's full look at high, Ogre's one texture");
    use_noop_driver(true);
    bench_mean ours_ms = {0};
    bench_mean ogre_ms = {0};
    double most_triangles = 0;
    for (int k = 0; k <= real->count; k++) {
        course_from_terrains(track, real, k);
        result ogre[PATHS];
        process_result process = run_ogre("framebuffer", track, &gpu_screen);
        read_results(&process, ogre, PATHS);
        printf("\n%-24s    median    p99 ms  triangles    at most\n", track->name);
        for (int path = 0; path < PATHS; path++) {
            result ours = time_relief(track, path);
            print_side(path_names[path], "Ogre", &ogre[path]);
            putchar('\n');
            print_side("", "relief", &ours);
            printf(" %7.2fx\n", ogre[path].median / ours.median);
            bench_mean_add(&ours_ms, ours.median);
            bench_mean_add(&ogre_ms, ogre[path].median);
            most_triangles = fmax(most_triangles, ours.most_triangles);
        }
        course_release(track);
    }
    putchar('\n');
    bool quick = bench_ratio("Median frame against Ogre's, geometric mean", "ms",
                             bench_mean_of(&ours_ms), bench_mean_of(&ogre_ms), 2);
    return bench_at_most("Most triangles in any frame, millions", most_triangles / 1e6, 1) && quick;
}

/* The run that cost least, since a busy machine only adds. */
static run cheapest_run(const char *program, const course *track, const char *keys, int runs)
{
    run least = {.cpu_seconds = INFINITY};
    for (int k = 0; k < runs; k++) {
        run next = run_bench(program, track, keys);
        if (next.cpu_seconds < least.cpu_seconds)
            least = next;
    }
    return least;
}

typedef struct frame_cost {
    double outside_ms; /* The process's time for the path, less that for its first frame alone. */
    double own_ms;     /* As the program reports it. */
} frame_cost;

static frame_cost measure_cost(const char *program, const course *track, int path, int runs)
{
    course_write_keys(ONE_FRAME_FILE, track->keys[path], 1);
    run start = cheapest_run(program, track, ONE_FRAME_FILE, runs);
    run whole = cheapest_run(program, track, track->path_files[path], runs);
    return (frame_cost){1000 * (whole.cpu_seconds - start.cpu_seconds) / (FRAMES - 1),
                        whole.reported.cpu_ms};
}

bool judge_processor(course *track, const terrains *real)
{
    puts("\nProcessor time beside a GPU: all threads, mean ms a frame after the first");
    const char *released = released_program();
    if (!released)
        return false;
    use_noop_driver(true);
    bench_mean ours_ms = {0};
    bench_mean released_ms = {0};
    for (int k = 0; k <= real->count; k++) {
        course_from_terrains(track, real, k);
        printf("\n%-24s     0.1.0    relief  its cpu_ms\n", track->name);
        for (int path = 0; path < PATHS; path++) {
            /* Its path takes seconds, which drown the noise of its start. */
            double before = measure_cost(released, track, path, 1).outside_ms;
            frame_cost now = measure_cost(RELIEF_PROGRAM, track, path, RUNS);
            /* So that noise in the difference cannot count for relief. */
            double counted = fmax(now.outside_ms, now.own_ms);
            printf("  %-22s %9.3f %9.3f %11.3f %7.1fx\n", path_names[path], before, now.outside_ms,
                   now.own_ms, before / counted);
            bench_mean_add(&ours_ms, counted);
            bench_mean_add(&released_ms, before);
        }
        course_release(track);
    }
    putchar('\n');
    return bench_ratio("Processor time against 0.1.0's, geometric mean", "ms",
                       bench_mean_of(&ours_ms), bench_mean_of(&released_ms), 20);
}
