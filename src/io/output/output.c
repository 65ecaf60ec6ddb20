#include "io/output/output.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { KEPT_NAME_BYTES = 64 };

bool relief_check_replaceable(const char *path, relief_guard guard, struct stat *earlier,
                              relief_error *error)
{
    *earlier = (struct stat){0};
    if (guard.allows && !guard.allows(guard.context, path, error))
        return false;
    if (stat(path, earlier) != 0)
        return errno == ENOENT || relief_fail_file(error, path);
    if (!S_ISREG(earlier->st_mode))
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: exists and is not a regular file", path);
    /* The system would let root, or anyone who may write in the folder, rename over it. */
    if (!(earlier->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: is write-protected", path);
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 || relief_fail_file(error, path);
}

char *relief_hidden_name(const char *path, const char *extension, relief_error *error)
{
    uint64_t token = 0;
    if (getentropy(&token, sizeof token) != 0) {
        relief_fail_file(error, path);
        return NULL;
    }
    int folder = relief_path_folder_length(path);
    int stem = relief_mini(relief_path_stem_length(path) - folder, KEPT_NAME_BYTES);
    return relief_format(error, "%.*s.relief-%016" PRIx64 "-%.*s%.*s", folder, path, token, stem,
                         path + folder, KEPT_NAME_BYTES, extension);
}

static bool create_temporary(relief_output *output, const struct stat *earlier, relief_error *error)
{
    char *name = relief_hidden_name(output->target, relief_path_extension(output->path), error);
    if (!name)
        return false;
    output->stream = fopen(name, "wbxe");
    if (!output->stream) {
        relief_fail_file(error, output->path);
        relief_free(name);
        return false;
    }
    output->temporary = name;
    if (earlier->st_mode) /* A private file is private while it is written, too. */
        fchmod(fileno(output->stream), (earlier->st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    return true;
}

bool relief_output_open(relief_output *output, const char *path, relief_error *error)
{
    *output = (relief_output){0};
    struct stat earlier;
    if (!relief_check_replaceable(path, (relief_guard){0}, &earlier, error))
        return false;
    char target[PATH_MAX];
    if (!relief_path_follow(path, target))
        return relief_fail_file(error, path);
    output->path = relief_format(error, "%s", path);
    output->target = output->path ? relief_format(error, "%s", target) : NULL;
    if (output->target && create_temporary(output, &earlier, error))
        return true;
    relief_output_discard(output);
    return false;
}

bool relief_output_close(relief_output *output, relief_error *error)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    if (!stream)
        return true;
    bool failed_before = ferror(stream);
    return (fclose(stream) == 0 && !failed_before) || relief_fail_file(error, output->path);
}

void relief_output_discard(relief_output *output)
{
    relief_output_close(output, NULL);
    if (output->temporary)
        unlink(output->temporary);
    relief_free(output->path);
    relief_free(output->temporary);
    relief_free(output->target);
    relief_free(output->keep_as);
    *output = (relief_output){0};
}

bool relief_output_check(const char *path, relief_guard guard, relief_error *error)
{
    struct stat earlier;
    char target[PATH_MAX];
    relief_stale_search search = {.guard = guard};
    bool allowed = relief_check_replaceable(path, guard, &earlier, error) &&
                   (relief_path_follow(path, target) || relief_fail_file(error, path)) &&
                   relief_stale_find(&search, path, RELIEF_SUCCESSOR_FILE, error) &&
                   (strcmp(path, target) == 0 ||
                    relief_stale_find(&search, target, RELIEF_SUCCESSOR_FILE, error));
    relief_lines_release(&search.found);
    return allowed;
}
