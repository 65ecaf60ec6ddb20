/* A character as a sequence of OBJ files. The first gives the faces and materials; the others give
 * only their `v` lines, which is all that real sequences keep in step. */
#include "parts.h"
#include "words.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/lookup.h"
#include "io/paths.h"

#include <math.h>

/* Of the runs of digits in a name, this many are tried as its number, from the last. */
enum { MOST_RUNS = 4 };

typedef struct frame {
    const char *path;
    double number; /* NaN for none. */
    bool read;
} frame;

typedef struct sequence {
    const relief_job *job;
    relief_lines paths;
    bool listed; /* From a folder or a pattern, rather than named one by one. */
    frame *frames;
    int count;
    size_t vertex_count;
    float *positions;
} sequence;

static bool list_folder(sequence *all, const char *path, relief_error *error)
{
    const char *slash = relief_path_ends_with(path, "/") ? "" : "/";
    relief_lines names = {0};
    bool done = relief_job_list(all->job, path, &names, error);
    for (size_t k = 0; done && k < names.count; k++)
        if (names.items[k][0] != '.' && relief_path_ends_with(names.items[k], ".obj"))
            done = relief_lines_add(&all->paths, error, "%s%s%s", path, slash, names.items[k]);
    relief_lines_release(&names);
    return done;
}

static bool list_pattern(sequence *all, const char *pattern, relief_error *error)
{
    relief_lines found = {0};
    bool done = relief_job_match(all->job, pattern, &found, error);
    for (size_t k = 0; done && k < found.count; k++)
        if (relief_path_ends_with(found.items[k], ".obj"))
            done = relief_lines_add(&all->paths, error, "%s", found.items[k]);
    relief_lines_release(&found);
    return done;
}

static int compare_paths(const void *first, const void *second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

static bool list_source(sequence *all, const char *source, relief_error *error)
{
    relief_path_kind kind = relief_job_find(all->job, source);
    bool exists = kind != RELIEF_PATH_MISSING;
    if (!exists && !strpbrk(source, "*?["))
        return relief_fail_file(error, source);
    if (exists && kind != RELIEF_PATH_FOLDER)
        return relief_path_ends_with(source, ".obj")
                   ? relief_lines_add(&all->paths, error, "%s", source)
                   : relief_fail(error, RELIEF_ERROR_DATA,
                                 "%s: a character is OBJ frames, or one glTF or GLB file", source);
    size_t before = all->paths.count;
    if (!(exists ? list_folder : list_pattern)(all, source, error))
        return false;
    if (all->paths.count == before)
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: no OBJ files there", source);
    qsort(all->paths.items + before, all->paths.count - before, sizeof(char *), compare_paths);
    all->listed = true;
    return true;
}

/* The run of digits that has `skipped` others after it in the file's own name. */
static double number_of(const char *path, int skipped)
{
    const char *name = basename(path);
    for (const char *at = name + strlen(name); at-- != name;) {
        if (!relief_is_digit(*at) || (at > name && relief_is_digit(at[-1])) || skipped-- > 0)
            continue;
        double number = 0;
        while (relief_is_digit(*at))
            number = 10 * number + (*at++ - '0');
        return number;
    }
    return NAN;
}

/* Those with no number go last. */
static int compare_frames(const void *first, const void *second)
{
    const frame *a = first;
    const frame *b = second;
    int order = (a->number > b->number) - (a->number < b->number);
    order = order ? order : !!isnan(a->number) - !!isnan(b->number);
    return order ? order : strcmp(a->path, b->path);
}

/* Sorts the frames by one of their numbers and counts those that have it. Returns the first that
 * repeats the one before, or NULL. */
static const frame *sort_by_run(sequence *all, int skipped)
{
    all->count = 0;
    for (size_t k = 0; k < all->paths.count; k++) {
        all->frames[k] =
            (frame){all->paths.items[k], number_of(all->paths.items[k], skipped), false};
        all->count += !isnan(all->frames[k].number);
    }
    qsort(all->frames, all->paths.count, sizeof(frame), compare_frames);
    for (int k = 1; k < all->count; k++)
        if (all->frames[k].number == all->frames[k - 1].number)
            return &all->frames[k];
    return NULL;
}

static bool order_frames(sequence *all, const relief_job *job, relief_error *error)
{
    const frame *repeat = sort_by_run(all, 0);
    int numbered = all->count;
    for (int skipped = 1; repeat && skipped < MOST_RUNS; skipped++)
        repeat = sort_by_run(all, skipped) || all->count < numbered ? repeat : NULL;
    if (repeat && (repeat = sort_by_run(all, 0)))
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "%s: has the same number as %s; pick one sequence with a pattern such "
                           "as 'walk_*.obj'",
                           repeat->path, repeat[-1].path);
    if ((size_t)numbered == all->paths.count)
        return true;
    if (all->listed && numbered > 1) {
        for (size_t k = (size_t)numbered; k < all->paths.count; k++)
            relief_job_note(job, "%s: has no number, and is left out", all->frames[k].path);
        return true;
    }
    all->count = (int)all->paths.count;
    for (int k = 0; k < all->count; k++)
        all->frames[k] = (frame){all->paths.items[k], k, false};
    return true;
}

static bool read_frame(sequence *all, int index, relief_error *error)
{
    frame *each = &all->frames[index];
    size_t count = 0;
    each->read = relief_obj_read_positions(each->path,
                                           all->positions + 3 * all->vertex_count * (size_t)index,
                                           all->vertex_count, &count, all->job, error) &&
                 (count == all->vertex_count ||
                  relief_fail(error, RELIEF_ERROR_DATA,
                              "%s: has %zu vertices, but the first frame, %s, has %zu", each->path,
                              count, all->frames[0].path, all->vertex_count));
    return each->read;
}

static void try_frame(void *context, int item, int worker)
{
    (void)worker;
    read_frame(context, item + 1, NULL);
}

static bool read_frames(sequence *all, relief_model *model, const relief_job *job,
                        relief_error *error)
{
    all->vertex_count = model->position_count;
    if (all->vertex_count * (size_t)all->count > RELIEF_MAX_CLIP_POINTS)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "%s: %d frames of %zu vertices are above the limit of %d in all",
                           all->frames[0].path, all->count, all->vertex_count,
                           RELIEF_MAX_CLIP_POINTS);
    size_t pose_bytes = 3 * all->vertex_count * sizeof(float);
    all->positions = relief_job_allocate(job, (size_t)all->count, pose_bytes, error);
    if (!all->positions ||
        !relief_parallel_stage(job, "reading frames", all->count - 1, try_frame, all, error))
        return false;
    memcpy(all->positions, model->positions, pose_bytes);
    /* One that failed is read again in turn, so that the error is always the first one's. */
    for (int k = 1; k < all->count; k++)
        if (!(all->frames[k].read || read_frame(all, k, error)) ||
            !relief_lines_add(&model->files, error, "%s", all->frames[k].path))
            return false;
    return true;
}

static relief_clip *make_clip(sequence *all, const relief_clip_options *options,
                              const relief_job *job, relief_error *error)
{
    double *times = relief_job_allocate(job, (size_t)all->count, sizeof *times, error);
    relief_model *model = times ? relief_model_read(all->frames[0].path, job, error) : NULL;
    relief_clip *clip = NULL;
    if (model && read_frames(all, model, job, error)) {
        for (int k = 0; k < all->count; k++)
            times[k] = (all->frames[k].number - all->frames[0].number) / options->key_rate;
        relief_keys keys = {.count = all->count, .times = times, .positions = all->positions};
        clip = relief_clip_adopt(model, &keys, options, job, error);
        if (!clip)
            relief_fail_in(error, all->frames[0].path);
    } else {
        relief_model_destroy(model);
    }
    relief_free(times);
    return clip;
}

relief_clip *relief_frames_read(const char *const *sources, int source_count,
                                const relief_clip_options *options, const relief_job *job,
                                relief_error *error)
{
    sequence all = {.job = job};
    bool listed = true;
    for (int k = 0; listed && k < source_count; k++)
        listed = list_source(&all, sources[k], error);
    all.frames = listed ? relief_job_allocate(job, all.paths.count, sizeof(frame), error) : NULL;
    relief_clip *clip =
        all.frames && order_frames(&all, job, error) ? make_clip(&all, options, job, error) : NULL;
    relief_lines_release(&all.paths);
    relief_free(all.frames);
    relief_free(all.positions);
    return clip;
}
