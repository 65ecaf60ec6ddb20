/* Frame rate, start-up, memory and pixel error beside Ogre Terrain, on the software renderer.
 * Arguments: real terrains of at least 1025² samples. Generated ones of 4097² and 16385² follow.
 * RELIEF_ONLY=times or RELIEF_ONLY=errors runs that half. */
#include "errors.h"
#include "sides.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGE = 4097, HUGE_SIDE = 16385 };

typedef struct contest {
    result draped[PATHS], natural[PATHS], ogre[PATHS];
} contest;

typedef struct verdict {
    bench_mean draped, natural; /* Of the ratios. */
    double least_ratio, worst_p99;
} verdict;

static result run_relief(const course *track, int path, bool natural)
{
    const char *keys = track->path_files[path];
    process_result run =
        natural ? BENCH_COMMAND(1, RELIEF_PROGRAM, "bench", track->heights_file, "--json", "--path",
                                keys, FAST, "--water", track->water)
                : BENCH_COMMAND(1, RELIEF_PROGRAM, "bench", track->heights_file, "--json", "--path",
                                keys, FAST, DRAPED);
    result timed;
    read_results(&run, &timed, 1);
    return timed;
}

static result time_relief(const course *track, int path, bool natural)
{
    result runs[3];
    for (int k = 0; k < 3; k++)
        runs[k] = run_relief(track, path, natural);
    return middle_of_three(runs);
}

static void print_side(const char *path, const char *name, const result *side, const result *ogre)
{
    printf("  %-11s %-16s %7.2f %7.2f %10.0f", path, name, side->median, side->p99,
           side->triangles);
    if (ogre)
        printf(" %6.2fx", ogre->median / side->median);
    putchar('\n');
}

static void print_heading(const course *track)
{
    printf("\n%-30s  median  p99 ms  triangles\n", track->name);
}

static contest race(const course *track, verdict *all)
{
    contest results;
    process_result run = run_ogre("window", track, &fast_screen);
    read_results(&run, results.ogre, PATHS);
    for (int path = 0; path < PATHS; path++) {
        results.draped[path] = time_relief(track, path, false);
        results.natural[path] = time_relief(track, path, true);
    }
    print_heading(track);
    for (int path = 0; path < PATHS; path++) {
        const result *ogre = &results.ogre[path];
        const result *draped = &results.draped[path];
        print_side(path_names[path], "Ogre, draped", ogre, NULL);
        print_side("", "relief, draped", draped, ogre);
        print_side("", "relief, natural", &results.natural[path], ogre);
        bench_mean_add(&all->draped, ogre->median / draped->median);
        bench_mean_add(&all->natural, ogre->median / results.natural[path].median);
        all->least_ratio = fmin(all->least_ratio, ogre->median / draped->median);
        all->worst_p99 = fmax(all->worst_p99, draped->p99 / draped->median);
    }
    fflush(stdout);
    return results;
}

static result worst_of(const result results[PATHS])
{
    result worst = {0};
    for (int path = 0; path < PATHS; path++) {
        worst.first_frame_ms = fmax(worst.first_frame_ms, results[path].first_frame_ms);
        worst.peak_mb = fmax(worst.peak_mb, results[path].peak_mb);
    }
    return worst;
}

static bool judge_start(const char *look, const result ours[PATHS], const result ogre[PATHS])
{
    char what[2][64];
    snprintf(what[0], sizeof what[0], "4097², %s: first frame", look);
    snprintf(what[1], sizeof what[1], "4097², %s: peak memory", look);
    bool quick = bench_ratio(what[0], "ms", worst_of(ours).first_frame_ms, ogre->first_frame_ms, 5);
    return bench_ratio(what[1], "MB", worst_of(ours).peak_mb, worst_of(ogre).peak_mb, 3) && quick;
}

static bool judge_huge(course *track, const contest *large)
{
    course_from_noise(track, HUGE_SIDE);
    print_heading(track);
    double slowdown = 0;
    result results[PATHS];
    for (int path = 0; path < PATHS; path++) {
        results[path] = time_relief(track, path, false);
        print_side(path_names[path], "relief, draped", &results[path], NULL);
        slowdown = fmax(slowdown, results[path].median / large->draped[path].median);
    }
    double peak_mb = fmax(worst_of(results).peak_mb, run_relief(track, FLYING, true).peak_mb);
    double bytes = peak_mb * 1e6 / (double)relief_field_samples(track->field);
    course_release(track);
    remove(track->heights_file); /* A gigabyte. */
    putchar('\n');
    bool quick = bench_at_most("16385²: frame time over 4097²'s, worst path", slowdown, 1.5);
    return bench_at_most("16385²: bytes a sample", bytes, 10) && quick;
}

static bool judge_times(course *track, char **files, int count)
{
    verdict all = {.least_ratio = INFINITY};
    for (int k = 0; k < count; k++) {
        course_from_file(track, files[k]);
        race(track, &all);
        course_release(track);
    }
    course_from_noise(track, LARGE);
    contest large = race(track, &all);
    course_release(track);

    bool holds = judge_huge(track, &large);
    holds &= bench_at_least("Draped: frame rate over Ogre's, geometric mean",
                            bench_mean_of(&all.draped), 3);
    holds &= bench_at_least("Draped: frame rate over Ogre's, worst path", all.least_ratio, 2);
    holds &= bench_at_most("Draped: p99 over median, worst path", all.worst_p99, 2);
    holds &= bench_at_least("Natural: frame rate over Ogre's, geometric mean",
                            bench_mean_of(&all.natural), 2);
    holds &= judge_start("draped", large.draped, large.ogre);
    return judge_start("natural", large.natural, large.ogre) && holds;
}

static void print_errors(const char *path, const char *name, const errors *side)
{
    printf("  %-11s %-16s %7.2f %7.3f %10zu %10zu %7.2f\n", path, name, side->worst,
           side->sum / (double)side->shown, side->beyond, side->shown, side->buried);
    fflush(stdout);
}

/* Returns relief's worst. */
static double compare_errors(const course *track)
{
    char job[32];
    snprintf(job, sizeof job, "depths=%d", MEASURED_EVERY);
    run_ogre(job, track, &fast_screen);
    printf("\n%-30s   worst    mean  over %d px  of pixels  buried\n", track->name, PIXEL_BOUND);
    double worst = 0;
    for (int path = 0; path < PATHS; path++) {
        errors ogre = errors_of_ogre(track, path);
        errors ours = errors_of_relief(track, path);
        print_errors(path_names[path], "Ogre", &ogre);
        print_errors("", "relief", &ours);
        worst = fmax(worst, fmax(ours.worst, ours.buried));
    }
    return worst;
}

static bool judge_errors(course *track, char **files, int count)
{
    printf("\nPixel errors, in every pixel of %d frames a path\n", FRAMES / MEASURED_EVERY);
    double worst = 0;
    for (int k = 0; k <= count; k++) {
        if (k < count)
            course_from_file(track, files[k]);
        else
            course_from_noise(track, LARGE);
        worst = fmax(worst, compare_errors(track));
        course_release(track);
    }
    putchar('\n');
    return bench_at_most("Worst pixel error, with the rasterizer's", worst, PIXEL_BOUND + 0.25);
}

int main(int argc, char **argv)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);
    course_write_texture();
    static course track;
    bool holds = !bench_wants("times") || judge_times(&track, argv + 1, argc - 1);
    holds &= !bench_wants("errors") || judge_errors(&track, argv + 1, argc - 1);
    return !holds;
}
