/* Frames in which something changes: a crater, beside Ogre's, or the look. */
#include "live.h"

#include <stdio.h>

enum { LABEL_SIZE = 2 * NAME_SIZE };

typedef struct setting {
    const char *title, *quality, *threads;
    const screen *shown;
    bool noop;
} setting;

enum { BESIDE_GPU, SOFTWARE, SETTINGS };

static const setting settings[SETTINGS] = {
    [BESIDE_GPU] = {"high, beside a GPU", "high", "1", &gpu_screen, true},
    [SOFTWARE] = {"fast, on llvmpipe", "fast", "0", &fast_screen, false},
};

/* Gives driver/relief_driver.c one of its jobs. `keys` ends early with NULL. */
static process_result run_relief(const char *job, const course *track, const setting *chosen,
                                 const char *const keys[PATHS])
{
    const screen *shown = chosen->shown;
    use_noop_driver(chosen->noop);
    return BENCH_COMMAND(1, RELIEF_DRIVER, job, track->heights_file, track->water, chosen->quality,
                         chosen->threads, shown->width, shown->height, shown->pixel_error, keys[0],
                         keys[1], keys[2]);
}

static void time_craters(const char *job, const course *track, const setting *chosen,
                         result results[SITES])
{
    const char *keys[PATHS] = {track->site_files[0], track->site_files[1]};
    process_result process = run_relief(job, track, chosen, keys);
    read_results(&process, results, SITES);
}

/* Only beside a GPU is there a target: on a software renderer most of the time is the frame's. */
static bool judge(const setting *chosen, const char *what, double ours, double peer, double target)
{
    if (chosen->noop)
        return bench_ratio(what, "ms", ours, peer, target);
    bench_compare(what, "ms", ours, peer);
    return true;
}

static bool race_craters(const course *track, const setting *chosen, result ours[SITES])
{
    result ogre[SITES];
    result complete[SITES];
    use_noop_driver(chosen->noop);
    process_result process = run_ogre("craters", track, chosen->shown);
    read_results(&process, ogre, SITES);
    time_craters("craters", track, chosen, ours);
    time_craters("complete", track, chosen, complete);
    bool holds = true;
    for (int site = 0; site < SITES; site++) {
        char what[LABEL_SIZE];
        snprintf(what, sizeof what, "%s, %s, %s", track->name, chosen->title, site_names[site]);
        holds &= judge(chosen, what, ours[site].median, ogre[site].median, 2);
        bench_compare("  waiting for all shading", "ms", complete[site].median, ogre[site].median);
    }
    return holds;
}

static bool judge_growth(const course *track, const setting *chosen, const result small[SITES])
{
    result huge[SITES];
    time_craters("craters", track, chosen, huge);
    bool holds = true;
    for (int site = 0; site < SITES; site++) {
        char what[LABEL_SIZE];
        snprintf(what, sizeof what, "%s, %s, %s", track->name, chosen->title, site_names[site]);
        holds &= judge(chosen, what, huge[site].median, small[site].median, 0.5);
    }
    return holds;
}

bool judge_craters(course *track)
{
    printf("\nA crater and the next frame, median of %d places, against Ogre\n\n", CRATERS);
    bool holds = true;
    result small[SETTINGS][SITES];
    result large[SITES];
    course_from_noise(track, SMALL);
    for (int k = 0; k < SETTINGS; k++)
        holds &= race_craters(track, &settings[k], small[k]);
    course_release(track);
    course_from_noise(track, LARGE);
    for (int k = 0; k < SETTINGS; k++)
        holds &= race_craters(track, &settings[k], large);
    course_release(track);

    printf("\nThe same against relief on fbm-%d\n\n", SMALL);
    course_from_noise(track, HUGE_SIDE);
    course_release(track);
    for (int k = 0; k < SETTINGS; k++)
        holds &= judge_growth(track, &settings[k], small[k]);
    remove(track->heights_file); /* A gigabyte. */
    return holds;
}

static void time_look(const char *job, const course *track, result results[PATHS])
{
    const char *keys[PATHS] = {track->path_files[0], track->path_files[1], track->path_files[2]};
    process_result process = run_relief(job, track, &settings[BESIDE_GPU], keys);
    read_results(&process, results, PATHS);
}

void print_changing_look(course *track)
{
    puts("\nMedian frame beside a GPU as the sun, water and haze change, against a still look\n");
    const int sides[] = {SMALL, LARGE};
    for (size_t k = 0; k < sizeof sides / sizeof *sides; k++) {
        course_from_noise(track, sides[k]);
        result still[PATHS];
        result changing[PATHS];
        time_look("still", track, still);
        time_look("changing", track, changing);
        for (int path = 0; path < PATHS; path++) {
            char what[LABEL_SIZE];
            snprintf(what, sizeof what, "%s, %s", track->name, path_names[path]);
            bench_compare(what, "ms", changing[path].median, still[path].median);
        }
        course_release(track);
    }
}
