#include "support/fuzzing.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPORTS = 10 };

static char folder[] = "relief-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_write_file(const char *name, const void *bytes, size_t size)
{
    static char path[PATH_MAX];
    if (!path[0] && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        abort();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path); /* Truncating a file would make some file systems write it to disk. */
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        abort();
    return path;
}

void fuzz_check(bool done, const relief_error *error)
{
    if (!done && (error->status == RELIEF_OK || !error->message[0]))
        abort();
}

static bool count_down(void *listener, const char *stage, double done)
{
    (void)done;
    return strcmp(stage, "reading") != 0 || --*(int *)listener > 0;
}

/* A few bytes can validly describe a large grid, which would only slow the run. */
static relief_job brief_job(int *reports)
{
    return (relief_job){.threads = 1, .progress = count_down, .listener = reports};
}

static void read_terrain(const char *path, const relief_read_options *options)
{
    int reports = MOST_REPORTS;
    relief_job job = brief_job(&reports);
    relief_error error = {0};
    relief_field *field = relief_field_read(&path, 1, options, &job, &error);
    fuzz_check(field, &error);
    if (!field)
        return;
    relief_field_stats stats = relief_field_measure(field, &job);
    if (!isfinite(stats.min + stats.max) || !(field->cell_x > 0 && field->cell_y > 0) ||
        !isfinite(field->cell_x + field->cell_y))
        abort();
    relief_field_destroy(field);
}

void fuzz_terrain(const char *path)
{
    relief_read_options options = relief_read_defaults();
    read_terrain(path, &options);
    memcpy(options.crop, (const int[]){1, 2, 3, 4}, sizeof options.crop);
    options.voids = RELIEF_VOIDS_FILL;
    read_terrain(path, &options);
}

void fuzz_raster(const char *signature, const uint8_t *data, size_t size)
{
    if (size < strlen(signature) || memcmp(data, signature, strlen(signature)) != 0)
        return;
    int reports = MOST_REPORTS;
    relief_job job = brief_job(&reports);
    relief_error error = {0};
    relief_image *image = relief_image_decode(data, size, "picture", &job, &error);
    fuzz_check(image, &error);
    relief_image_destroy(image);
    fuzz_terrain(fuzz_write_file("terrain", data, size));
}

void fuzz_character(const char *const *sources, int count, const char *clip_name)
{
    relief_job job = relief_job_defaults();
    job.threads = 1;
    relief_clip_options options = relief_clip_defaults();
    options.in_place = true;
    options.key_rate = 3;
    options.name = clip_name;
    relief_error error = {0};
    relief_clip *clip = relief_clip_read(sources, count, &options, &job, &error);
    fuzz_check(clip, &error);
    if (!clip)
        return;
    const relief_model *model = clip->model;
    relief_clip_pose(clip, 0.1, model->positions, model->normals);
    for (size_t k = 0; k < 3 * clip->triangle_count; k++) {
        relief_corner corner = model->corners[clip->triangles[k]];
        if (!isfinite(relief_vec3_length(relief_point_at(model->positions, corner.position))) ||
            !(fabs(relief_vec3_length(relief_point_at(model->normals, corner.normal)) - 1) < 1e-3))
            abort();
    }
    relief_clip_destroy(clip);
}
