#include "console.h"
#include "drawing.h"
#include "report.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct timings {
    int frames;
    double first_frame_ms;
    double cpu_ms;                    /* Of all threads: the mean a frame, after the first. */
    double *milliseconds, *triangles; /* One of each a frame. */
} timings;

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Sorts the values. */
static double quantile(double *values, int count, double share)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[lround(share * (count - 1))];
}

static double processor_ms(void)
{
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

/* The first frame is drawn whole, as start-up; the timed ones follow as in the viewer. */
static bool time_frames(invocation *call, relief_world *world, const relief_camera_path *path,
                        timings *timed)
{
    relief_camera camera;
    if (!relief_world_camera(world, 0, &camera, &call->error))
        return false;
    double start_up_cpu_ms = 0;
    for (int frame = -1; frame < timed->frames; frame++) {
        double started = console_seconds();
        double moment =
            relief_camera_path_frame_time(path, call->scene.shot.fps, frame < 0 ? 0 : frame);
        relief_camera_path_place(path, moment, &camera);
        relief_draw_stats stats;
        if (!relief_world_draw(world, moment, &camera, NULL, &stats, &call->error))
            return false;
        glFinish();
        if (frame < 0) {
            timed->first_frame_ms = 1000 * console_process_seconds();
            start_up_cpu_ms = processor_ms();
        } else {
            timed->milliseconds[frame] = 1000 * (console_seconds() - started);
            timed->triangles[frame] = (double)stats.triangles;
        }
        if (!relief_job_progress(&call->job, "timing frames", (frame + 1.0) / timed->frames,
                                 &call->error))
            return false;
    }
    timed->cpu_ms = (processor_ms() - start_up_cpu_ms) / timed->frames;
    return true;
}

/* getrusage would count the memory of the program that started this one. */
static double peak_megabytes(void)
{
    char status[4096] = "";
    FILE *stream = fopen("/proc/self/status", "re");
    if (stream) {
        status[fread(status, 1, sizeof status - 1, stream)] = '\0';
        fclose(stream);
    }
    const char *line = strstr(status, "VmHWM:");
    return line ? strtod(line + strlen("VmHWM:"), NULL) * 1024 / 1e6 : 0;
}

static void report(invocation *call, const timings *timed)
{
    double mean = 0;
    for (int k = 0; k < timed->frames; k++)
        mean += timed->milliseconds[k] / timed->frames;
    double median = quantile(timed->milliseconds, timed->frames, 0.5);
    double p99 = quantile(timed->milliseconds, timed->frames, 0.99);
    double triangles = quantile(timed->triangles, timed->frames, 0.5);
    double most_triangles = quantile(timed->triangles, timed->frames, 1);
    double peak_mb = peak_megabytes();
    const char *renderer = (const char *)glGetString(GL_RENDERER);

    command_say(call, "%d frames on %s", timed->frames, renderer);
    command_say(call, "A frame:     median %.2f ms (%.0f a second), mean %.2f ms, p99 %.2f ms",
                median, 1000 / median, mean, p99);
    command_say(call, "Processor:   mean %.2f ms a frame, over all threads", timed->cpu_ms);
    command_say(call, "Triangles:   median %.0f, at most %.0f", triangles, most_triangles);
    command_say(call, "First frame: %.0f ms from the start", timed->first_frame_ms);
    command_say(call, "Peak memory: %.0f MB", peak_mb);
    report_add(call, "{si sf s{sfsfsf} sf sI sI sf ss}", "frames", timed->frames, "first_frame_ms",
               timed->first_frame_ms, "frame_ms", "median", median, "mean", mean, "p99", p99,
               "cpu_ms", timed->cpu_ms, "triangles", (json_int_t)triangles, "most_triangles",
               (json_int_t)most_triangles, "peak_mb", peak_mb, "renderer", renderer);
}

static bool bench_world(invocation *call, relief_world *world)
{
    const relief_camera_path *path = relief_world_path(world, &call->error);
    if (!path)
        return false;
    timings timed = {.frames = relief_camera_path_frames(path, call->scene.shot.fps)};
    timed.milliseconds = calloc((size_t)timed.frames, 2 * sizeof(double));
    if (!timed.milliseconds)
        return relief_fail(&call->error, RELIEF_ERROR_MEMORY, "not enough memory for %d frames",
                           timed.frames);
    timed.triangles = timed.milliseconds + timed.frames;
    bool done = time_frames(call, world, path, &timed);
    if (done)
        report(call, &timed);
    free(timed.milliseconds);
    return done;
}

static bool run(invocation *call)
{
    int size[2];
    relief_shot_size(&call->scene.shot, size);
    offscreen scene = {0};
    bool done = offscreen_open(&scene, call, size[0], size[1]) && bench_world(call, scene.world);
    offscreen_release(&scene);
    return done;
}

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    DRAWING_TRAITS,
    [RELIEF_TRAIT_FRAMES] = RELIEF_ALWAYS,
};

const command bench_command = {
    .name = "bench",
    .usage = "[INPUT...] [--path FILE]",
    .summary = "Time frames along a camera path",
    .details = "Without --path or --orbit, a built-in tour comes down from the overview, flies low "
               "and walks. Each frame is drawn to its end before the next begins.",
    .most_operands = INT32_MAX,
    .scene_groups = {DRAWING_OPTION_GROUPS},
    .traits = traits,
    .run = run,
};
