#include "io/lookup.h"

#include "base/memory.h"
#include "io/paths.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>

static bool is_part(const char *part, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(part, word, length) == 0;
}

/* The path as relief_files promises it. The top folder is "". */
static bool tidy(const char *path, char name[PATH_MAX])
{
    if (strlen(path) >= PATH_MAX - 1) { /* A slash may yet be added. */
        errno = ENAMETOOLONG;
        return false;
    }
    char *start = path[0] == '/' ? stpcpy(name, "/") : name;
    char *end = start;
    int folders = 0; /* Those that a ".." can take back. */
    while (*path) {
        size_t length = strcspn(path, "/");
        bool up = is_part(path, length, "..");
        if (up && folders > 0) {
            char *slash = memrchr(start, '/', (size_t)(end - start));
            end = slash ? slash : start;
            folders--;
        } else if (length > 0 && !is_part(path, length, ".")) {
            if (end > start)
                *end++ = '/';
            end = mempcpy(end, path, length);
            folders += !up;
        }
        path += length + (path[length] == '/');
    }
    *end = '\0';
    return true;
}

void *relief_job_open_hosted(const relief_job *job, const char *path, uint64_t *size)
{
    char name[PATH_MAX];
    if (!tidy(path, name))
        return NULL;
    void *file = job->files.open(job->files.context, name, size);
    if (!file)
        errno = ENOENT;
    return file;
}

typedef struct listing {
    char prefix[PATH_MAX];
    relief_lines *names; /* Gets the own names; may be NULL. */
    const char *ending;  /* To look out for; may be NULL. */
    relief_error *error;
    bool found, has_ending, failed;
} listing;

static void hear_name(void *listener, const char *name)
{
    listing *all = listener;
    size_t skipped = strlen(all->prefix);
    if (all->failed || strncmp(name, all->prefix, skipped) != 0)
        return;
    all->found = true;
    const char *own = name + skipped;
    int length = (int)strcspn(own, "/");
    if (all->ending && !own[length])
        all->has_ending |= relief_path_ends_with(own, all->ending);
    if (all->names && length > 0)
        all->failed = !relief_lines_add(all->names, all->error, "%.*s", length, own);
}

/* The host has a folder if it has a file under that. Sets `errno` if it has not. */
static bool list_hosted(const relief_job *job, const char *folder, listing *all)
{
    if (!tidy(folder, all->prefix))
        return false;
    size_t length = strlen(all->prefix);
    if (length > 0 && all->prefix[length - 1] != '/')
        memcpy(all->prefix + length, "/", sizeof "/");
    if (job->files.list)
        job->files.list(job->files.context, all->prefix, hear_name, all);
    errno = ENOENT;
    return all->found;
}

relief_path_kind relief_job_find(const relief_job *job, const char *path)
{
    if (!relief_job_has_files(job)) {
        struct stat status;
        if (stat(path, &status) != 0)
            return RELIEF_PATH_MISSING;
        if (S_ISDIR(status.st_mode))
            return RELIEF_PATH_FOLDER;
        return S_ISREG(status.st_mode) ? RELIEF_PATH_FILE : RELIEF_PATH_SPECIAL;
    }
    uint64_t size = 0;
    void *file = relief_job_open_hosted(job, path, &size);
    if (!file)
        return *path && list_hosted(job, path, &(listing){0}) ? RELIEF_PATH_FOLDER
                                                              : RELIEF_PATH_MISSING;
    if (job->files.close)
        job->files.close(file);
    return RELIEF_PATH_FILE;
}

static bool list_on_disk(const char *folder, listing *all)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            hear_name(all, entry->d_name);
    closedir(entries);
    return true;
}

static bool list(const relief_job *job, const char *folder, listing *all)
{
    return relief_job_has_files(job) ? list_hosted(job, folder, all) : list_on_disk(folder, all);
}

bool relief_job_folder_holds(const relief_job *job, const char *folder, const char *ending)
{
    listing all = {.ending = ending};
    return list(job, folder, &all) && all.has_ending;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* The host tells of a folder once for each file under it. */
static void sort_without_repeats(relief_lines *names)
{
    if (names->count == 0)
        return;
    qsort(names->items, names->count, sizeof *names->items, compare_names);
    size_t kept = 1;
    for (size_t k = 1; k < names->count; k++) {
        if (strcmp(names->items[k], names->items[kept - 1]) == 0)
            relief_free(names->items[k]);
        else
            names->items[kept++] = names->items[k];
    }
    names->count = kept;
}

bool relief_job_list(const relief_job *job, const char *folder, relief_lines *names,
                     relief_error *error)
{
    listing all = {.names = names, .error = error};
    if (!list(job, folder, &all))
        return relief_fail_file(error, folder);
    sort_without_repeats(names);
    return !all.failed;
}

static bool match_hosted(const relief_job *job, const char *pattern, relief_lines *paths,
                         relief_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", relief_path_folder_length(pattern), pattern);
    relief_lines names = {0};
    listing all = {.names = &names, .error = error};
    list_hosted(job, folder, &all);
    sort_without_repeats(&names);
    bool done = !all.failed;
    for (size_t k = 0; done && k < names.count; k++)
        if (fnmatch(basename(pattern), names.items[k], FNM_PERIOD) == 0)
            done = relief_lines_add(paths, error, "%s%s", folder, names.items[k]);
    relief_lines_release(&names);
    return done;
}

bool relief_job_match(const relief_job *job, const char *pattern, relief_lines *paths,
                      relief_error *error)
{
    if (relief_job_has_files(job))
        return match_hosted(job, pattern, paths, error);
    glob_t found = {0};
    bool done =
        glob(pattern, GLOB_NOSORT, NULL, &found) != GLOB_NOSPACE || relief_fail_memory(error);
    for (size_t k = 0; done && k < found.gl_pathc; k++)
        done = relief_lines_add(paths, error, "%s", found.gl_pathv[k]);
    globfree(&found);
    return done;
}
