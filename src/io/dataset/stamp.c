#include "io/dataset/stamp.h"

#include "base/memory.h"
#include "base/naming.h"
#include "io/paths.h"
#include "io/raster/sidecars.h"

#include <fcntl.h>
#include <isa-l/crc64.h>
#include <stdio.h>
#include <sys/stat.h>

/* It changes whenever an entry's layout does, or the heights that a reading gives. */
#define ENTRY_FORMAT "8"

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    return crc64_ecma_refl(hash, bytes, size);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return text ? mix(hash, text, strlen(text) + 1) : ~hash;
}

void relief_path_anchor(const char *path, char anchored[PATH_MAX])
{
    char folder[PATH_MAX];
    char real[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", relief_path_folder_length(path), path);
    bool found = realpath(folder, real) && snprintf(anchored, PATH_MAX, "%s/%s",
                                                    real[1] ? real : "", basename(path)) < PATH_MAX;
    if (!found)
        snprintf(anchored, PATH_MAX, "%s", path);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t relief_stamp_key(const char *const *paths, int path_count,
                          const relief_read_options *options, const relief_job *job)
{
    const double numbers[] = {
        options->cell[0],     options->cell[1],      options->range[0],   options->range[1],
        options->raw.width,   options->raw.height,   options->raw.type,   options->encoding,
        options->height_unit, options->nodata,       options->crop[0],    options->crop[1],
        options->crop[2],     options->crop[3],      options->bounds[0],  options->bounds[1],
        options->bounds[2],   options->bounds[3],    options->exaggerate, options->positive,
        options->despike,     options->smooth_steps, sizeof(void *)};
    /* The description's lines name options as the job does. */
    const char *texts[] = {ENTRY_FORMAT, relief_version(), options->band, options->crs,
                           RELIEF_NAMED(job, "`cell`")};
    uint64_t key = mix(0, numbers, sizeof numbers);
    for (size_t k = 0; k < RELIEF_COUNT_OF(texts); k++)
        key = mix_text(key, texts[k]);
    for (int k = 0; k < path_count; k++) {
        char anchored[PATH_MAX];
        if (!is_folder(paths[k]) || !realpath(paths[k], anchored))
            relief_path_anchor(paths[k], anchored);
        key = mix_text(key, anchored);
    }
    return key;
}

uint64_t relief_file_version(int descriptor, const char *path)
{
    struct stat status;
    if (fstatat(descriptor, path, &status, AT_EMPTY_PATH) != 0)
        return 0;
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return mix(0, facts, sizeof facts);
}

/* The time of its last change shows a file that was replaced by one of the same size and date. */
static uint64_t stamp_file(int folder, const char *name)
{
    struct stat status = {0};
    fstatat(folder, name, &status, 0);
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return mix(mix_text(0, name), facts, sizeof facts);
}

/* Up to the first dot of its own name, which is what a file and its sidecars share. */
static uint64_t stamp_stem(const char *name)
{
    return mix(0, name, strcspn(name, "."));
}

static int compare_stamps(const void *first, const void *second)
{
    const uint64_t stamps[2] = {*(const uint64_t *)first, *(const uint64_t *)second};
    return (stamps[0] > stamps[1]) - (stamps[0] < stamps[1]);
}

/* A sum, which the order of a listing does not change. With sorted `stems`, it is of their sidecars
 * alone. */
static uint64_t stamp_folder(DIR *listing, const uint64_t *stems, size_t count)
{
    uint64_t sum = 0;
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        uint64_t stem = stamp_stem(file->d_name);
        bool counts = stems ? bsearch(&stem, stems, count, sizeof stem, compare_stamps) &&
                                  relief_sidecar_named(file->d_name)
                            : file->d_name[0] != '.' && file->d_type != DT_DIR;
        sum += counts ? stamp_file(dirfd(listing), file->d_name) : 0;
    }
    if (listing)
        closedir(listing);
    return sum;
}

static bool share_folder(const char *first, const char *second)
{
    int length = relief_path_folder_length(first);
    return length == relief_path_folder_length(second) &&
           memcmp(first, second, (size_t)length) == 0;
}

bool relief_stamp_files(const char *const *paths, int path_count, const relief_lines *files,
                        uint64_t *stamp, const relief_job *job, relief_error *error)
{
    uint64_t *stems = relief_job_allocate(job, files->count + 1, sizeof *stems, error);
    if (!stems)
        return false;
    for (size_t k = 0; k < files->count; k++)
        stems[k] = stamp_stem(basename(files->items[k]));
    qsort(stems, files->count, sizeof *stems, compare_stamps);
    *stamp = 0;
    for (size_t k = 0; k < files->count; k++) {
        const char *path = files->items[k];
        *stamp += stamp_file(AT_FDCWD, path);
        if (k == 0 || !share_folder(path, files->items[k - 1]))
            *stamp += stamp_folder(relief_path_open_folder(path), stems, files->count);
    }
    for (int k = 0; k < path_count; k++)
        *stamp += stamp_folder(opendir(paths[k]), NULL, 0);
    relief_free(stems);
    return true;
}
