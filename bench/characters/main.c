/* Characters: loading beside assimp, interpolation beside dropped frames, and a crowd beside
 * blending on the processor. The arguments are the OBJ frames of one looping character, or their
 * folder. With none, the generated walker is written out as frames. */
#include "characters.h"
#include "io/paths.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { WALKER_FRAMES = 23, RUNS = 7 };

typedef struct loading {
    const char *const *sources;
    int source_count;
    relief_lines frames;
    relief_job job;
} loading;

static void write_walker(const char *folder)
{
    relief_error error;
    relief_clip *clip = relief_clip_walker(NULL, NULL, &error);
    bench_require(clip, &error);
    mkdir(folder, ACCESSPERMS);
    for (int k = 0; k < WALKER_FRAMES; k++) {
        char path[64];
        snprintf(path, sizeof path, "%s/walk_%02d.obj", folder, k);
        relief_clip_pose(clip, clip->duration * k / WALKER_FRAMES, clip->model->positions,
                         clip->model->normals);
        bench_require(relief_model_write(clip->model, path, NULL, &error), &error);
    }
    relief_clip_destroy(clip);
}

static relief_clip *read_clip(const loading *work, relief_interpolation interpolation)
{
    relief_error error;
    relief_clip_options options = relief_clip_defaults();
    options.interpolation = interpolation;
    relief_clip *clip =
        relief_clip_read(work->sources, work->source_count, &options, &work->job, &error);
    bench_require(clip, &error);
    return clip;
}

static void load_clip(void *context)
{
    relief_clip_destroy(read_clip(context, RELIEF_INTERPOLATION_SMOOTH));
}

static void load_models(void *context)
{
    const loading *work = context;
    for (size_t k = 0; k < work->frames.count; k++) {
        relief_error error;
        relief_model *model = relief_model_read(work->frames.items[k], &work->job, &error);
        bench_require(model, &error);
        relief_model_destroy(model);
    }
}

/* With no post-processing, which is its fastest. */
static void load_with_assimp(void *context)
{
    const loading *work = context;
    for (size_t k = 0; k < work->frames.count; k++) {
        const struct aiScene *scene = aiImportFile(work->frames.items[k], 0);
        relief_error error;
        bench_require(scene || relief_fail(&error, RELIEF_ERROR_DATA, "%s", aiGetErrorString()),
                      &error);
        aiReleaseImport(scene);
    }
}

static bool bench_loading(loading *work)
{
    double peer = 1000 * bench_time(load_with_assimp, work, RUNS);
    bool held = bench_ratio("frames to a smooth clip, beside assimp", "ms",
                            1000 * bench_time(load_clip, work, RUNS), peer, 3);
    work->job.threads = 1;
    held &= bench_ratio("the same on one thread", "ms", 1000 * bench_time(load_clip, work, RUNS),
                        peer, 3);
    return held & bench_ratio("every frame read whole, on one thread", "ms",
                              1000 * bench_time(load_models, work, RUNS), peer, 3);
}

int main(int argc, char **argv)
{
    const char *folder = "walker-frames";
    loading work = {.sources = argc > 1 ? (const char *const *)argv + 1 : &folder,
                    .source_count = argc > 1 ? argc - 1 : 1,
                    .job = relief_job_defaults()};
    if (argc == 1)
        write_walker(folder);
    relief_clip *linear = read_clip(&work, RELIEF_INTERPOLATION_LINEAR);
    relief_clip *smooth = read_clip(&work, RELIEF_INTERPOLATION_SMOOTH);
    const relief_lines *files = &linear->model->files;
    relief_error error;
    for (size_t k = 0; k < files->count; k++)
        if (relief_path_ends_with(files->items[k], ".obj"))
            bench_require(relief_lines_add(&work.frames, &error, "%s", files->items[k]), &error);
    printf("%d frames of %zu triangles\n", linear->key_count, linear->triangle_count);

    bool held = work.frames.count == 0 || bench_loading(&work);
    held &= bench_interpolation(linear);
    held &= bench_crowd(smooth);
    relief_lines_release(&work.frames);
    relief_clip_destroy(linear);
    relief_clip_destroy(smooth);
    return held ? EXIT_SUCCESS : EXIT_FAILURE;
}
