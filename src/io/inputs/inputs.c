#include "io/inputs/inputs.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/inputs/archive.h"
#include "io/lookup.h"
#include "io/paths.h"
#include "io/raster/sidecars.h"

#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_ARCHIVE = 3, DEEPEST_FOLDER = 16, DEEPEST_TREE = 2 };

static bool is_folder(const char *path, const relief_job *job)
{
    return relief_job_find(job, path) == RELIEF_PATH_FOLDER;
}

/* Some formats are a folder, which one of its files marks. */
static bool find_mark(const char *folder, char path[PATH_MAX], const relief_job *job)
{
    static const char *const marks[] = {"hdr.adf", "HDR.ADF", ".zarray", ".zgroup", "attrib"};
    for (size_t k = 0; k < RELIEF_COUNT_OF(marks); k++)
        if (snprintf(path, PATH_MAX, "%s/%s", folder, marks[k]) < PATH_MAX &&
            relief_job_finds(job, path))
            return true;
    return false;
}

static bool is_shown(const char *name)
{
    return name[0] != '.' && strcmp(name, "__MACOSX") != 0;
}

/* Goes `depth` folders further down. `entered` gets each folder that is listed, and may be NULL. */
static bool list_folder(const char *folder, int depth, relief_lines *files, relief_lines *entered,
                        const relief_reader *reader)
{
    const relief_job *job = reader->job;
    relief_error *error = reader->error;
    char path[PATH_MAX];
    if (find_mark(folder, path, job))
        return relief_lines_add(files, error, "%s", path);
    if (depth < 0)
        return true;
    relief_lines names = {0};
    bool done = relief_job_list(job, folder, &names, error) &&
                (!entered || relief_lines_add(entered, error, "%s", folder));
    const char *slash = relief_path_ends_with(folder, "/") ? "" : "/";
    for (size_t k = 0; done && k < names.count; k++) {
        if (!is_shown(names.items[k]))
            continue;
        snprintf(path, sizeof path, "%s%s%s", folder, slash, names.items[k]);
        if (is_folder(path, job))
            done = list_folder(path, depth - 1, files, entered, reader);
        else if (!relief_sidecar_named(path))
            done = relief_lines_add(files, error, "%s", path);
    }
    relief_lines_release(&names);
    return done;
}

static void folder_of(const relief_inputs *inputs, size_t archive, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%zu", inputs->scratch, archive);
}

static bool make_scratch(relief_inputs *inputs, relief_error *error)
{
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char *scratch = relief_format(error, "%s/relief-XXXXXX", parent);
    if (scratch && mkdtemp(scratch)) {
        inputs->scratch = scratch;
        return true;
    }
    if (scratch)
        relief_fail(error, RELIEF_ERROR_FILE,
                    "archives are unpacked in %s: %s; TMPDIR names another", parent,
                    strerror(errno));
    relief_free(scratch);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, DEEPEST_FOLDER, FTW_DEPTH | FTW_PHYS);
}

typedef struct batch {
    const relief_inputs *inputs;
    size_t first; /* Among the archives. */
    const double *bounds;
    const relief_job *job;
    pthread_mutex_t lock; /* Over the rest, and the job's callback. */
    relief_lines *lost;   /* As a reader's. */
    size_t finished;
    relief_error failure;
} batch;

static bool go_on(void *listener, const char *stage, double done)
{
    (void)done;
    batch *all = listener;
    pthread_mutex_lock(&all->lock);
    double share = (double)all->finished / (double)(all->inputs->archives.count - all->first);
    bool going = !all->failure.status && relief_job_progress(all->job, stage, share, &all->failure);
    pthread_mutex_unlock(&all->lock);
    return going;
}

static void unpack_one(void *context, int item, int worker)
{
    (void)worker;
    batch *all = context;
    const char *archive = all->inputs->archives.items[all->first + (size_t)item];
    char folder[PATH_MAX];
    folder_of(all->inputs, all->first + (size_t)item, folder);
    relief_error error = {0};
    relief_job watch = all->job ? *all->job : relief_job_defaults();
    watch.progress = go_on;
    watch.note = NULL;
    watch.listener = all;
    if (mkdir(folder, S_IRWXU) != 0)
        relief_fail_file(&error, folder);
    else if (!relief_archive_unpack(archive, folder, all->bounds, &watch, &error))
        relief_fail_in(&error, archive);
    else
        relief_archive_bring_sidecars(archive, folder, &watch, &error);
    bool lost = all->lost && error.status == RELIEF_ERROR_DATA;
    if (lost) {
        remove_folder(folder);
        mkdir(folder, S_IRWXU);
    }
    pthread_mutex_lock(&all->lock);
    all->finished++;
    if (lost)
        relief_lines_add(all->lost, &all->failure, "%s", error.message);
    else if (!all->failure.status)
        all->failure = error;
    pthread_mutex_unlock(&all->lock);
}

/* Samples with no header may start as an archive does. */
static bool is_archive(const relief_reader *reader, const char *path)
{
    bool headerless =
        reader->raw.width > 0 || relief_raw_named(path) || relief_path_ends_with(path, ".hgt");
    return (relief_archive_named(path) || !headerless) &&
           relief_archive_recognized(path, reader->job);
}

/* Unpacks those of the files that are archives, side by side. They follow those before them. */
static bool unpack_all(relief_inputs *inputs, relief_reader *reader, const char *const *files,
                       size_t count)
{
    batch all = {inputs,
                 inputs->archives.count,
                 reader->bounds,
                 reader->job,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .lost = count > 1 ? reader->lost : NULL};
    for (size_t k = 0; k < count; k++)
        if (is_archive(reader, files[k]) &&
            !(relief_lines_add(&inputs->archives, reader->error, "%s", files[k]) &&
              relief_reader_used(reader, files[k])))
            return false;
    size_t added = inputs->archives.count - all.first;
    if (added == 0)
        return true;
    if (relief_job_has_files(reader->job))
        return relief_fail(
            reader->error, RELIEF_ERROR_UNSUPPORTED,
            "%s: an archive is read only from disk; put what it holds among the job's files",
            inputs->archives.items[all.first]);
    if (!inputs->scratch && !make_scratch(inputs, reader->error))
        return relief_fail_in(reader->error, inputs->archives.items[all.first]);
    relief_parallel_for(reader->job, (int)added, unpack_one, &all);
    if (all.failure.status)
        *reader->error = all.failure;
    return !all.failure.status;
}

/* A folder's own files; or if they are only documents, those of the folders in it too. */
static bool list_tree(const relief_reader *reader, const char *folder, relief_lines *files)
{
    if (!list_folder(folder, 0, files, NULL, reader))
        return false;
    bool suffices = false;
    for (size_t k = 0; k < files->count && !suffices; k++)
        suffices = is_archive(reader, files->items[k]);
    if (!suffices && !relief_members_find_raster(reader, files, &suffices))
        return false;
    if (suffices)
        return true;
    relief_lines_release(files);
    return list_folder(folder, DEEPEST_TREE, files, reader->files, reader);
}

/* Adds a folder's files to `members`, and those of the archives among them. */
static bool gather(relief_inputs *inputs, relief_reader *reader, const char *folder, int nesting,
                   relief_lines *members)
{
    relief_lines files = {0};
    size_t next = inputs->archives.count;
    bool done = (nesting > 0 ? list_folder(folder, DEEPEST_FOLDER, &files, NULL, reader)
                             : list_tree(reader, folder, &files)) &&
                (nesting == DEEPEST_ARCHIVE ||
                 unpack_all(inputs, reader, (const char *const *)files.items, files.count));
    for (size_t k = 0, end = inputs->archives.count; done && k < files.count; k++) {
        char inner[PATH_MAX];
        if (next < end && strcmp(inputs->archives.items[next], files.items[k]) == 0) {
            folder_of(inputs, next++, inner);
            done = gather(inputs, reader, inner, nesting + 1, members);
        } else {
            done = relief_lines_add(members, reader->error, "%s", files.items[k]);
        }
    }
    relief_lines_release(&files);
    return done;
}

bool relief_inputs_open(relief_inputs *inputs, relief_reader *reader, const char *const *paths,
                        int count)
{
    bool done = unpack_all(inputs, reader, paths, (size_t)count);
    size_t next = 0;
    size_t end = inputs->archives.count;
    for (int k = 0; done && k < count; k++) {
        bool packed = next < end && strcmp(inputs->archives.items[next], paths[k]) == 0;
        if (!packed && !is_folder(paths[k], reader->job)) {
            done = relief_lines_add(&inputs->rasters, reader->error, "%s", paths[k]);
            continue;
        }
        char folder[PATH_MAX];
        if (packed)
            folder_of(inputs, next++, folder);
        relief_lines members = {0};
        done = gather(inputs, reader, packed ? folder : paths[k], packed, &members);
        bool lost = packed && members.count == 0 && reader->lost && reader->lost->count > 0;
        done =
            done && (lost || relief_members_choose(reader, paths[k], &members, &inputs->rasters));
        relief_lines_release(&members);
    }
    if (reader->band_found) /* It has picked files, and so picks nothing in them. */
        reader->band = NULL;
    return done && (inputs->rasters.count > 0 ||
                    relief_fail(reader->error, RELIEF_ERROR_DATA, "%s", reader->lost->items[0]));
}

bool relief_inputs_unpack_member(relief_inputs *inputs, relief_reader *reader, const char *archive,
                                 const char *member, char path[PATH_MAX])
{
    size_t count = inputs->archives.count;
    bool is_last = count > 0 && strcmp(inputs->archives.items[count - 1], archive) == 0;
    if (!is_last && !unpack_all(inputs, reader, &archive, 1))
        return false;
    if (!is_last && inputs->archives.count == count)
        return relief_fail(reader->error, RELIEF_ERROR_DATA, "%s: not an archive", archive);
    folder_of(inputs, inputs->archives.count - 1, path);
    size_t length = strlen(path);
    snprintf(path + length, PATH_MAX - length, "/%s", member);
    return true;
}

bool relief_inputs_unpacked(const relief_inputs *inputs, const char *path)
{
    return inputs->scratch && strstr(path, basename(inputs->scratch));
}

void relief_inputs_name_archives(const relief_inputs *inputs, relief_error *failure)
{
    if (!inputs->scratch)
        return;
    size_t length = strlen(inputs->scratch);
    for (char *at; (at = strstr(failure->message, inputs->scratch)) && at[length] == '/';) {
        char *rest = NULL;
        size_t archive = strtoul(at + length + 1, &rest, 10);
        if (rest == at + length + 1 || archive >= inputs->archives.count)
            return;
        relief_fail(failure, failure->status, "%.*s%s%s", (int)(at - failure->message),
                    failure->message, inputs->archives.items[archive], rest);
    }
}

void relief_inputs_close(relief_inputs *inputs, relief_error *failure)
{
    if (inputs->scratch)
        remove_folder(inputs->scratch);
    if (failure)
        relief_inputs_name_archives(inputs, failure);
    relief_free(inputs->scratch);
    relief_lines_release(&inputs->rasters);
    relief_lines_release(&inputs->archives);
}
