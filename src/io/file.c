
#include "base/memory.h"
#include "io/paths.h"
#include "io/raster/source.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* As in Linux. */

bool relief_path_ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    size_t tail = strlen(suffix);
    return length >= tail && strcasecmp(path + length - tail, suffix) == 0;
}

const char *relief_path_extension(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : path + strlen(path);
}

char *relief_path_beside(const char *base, const char *name, relief_error *error)
{
    int folder = name[0] == '/' ? 0 : relief_path_folder_length(base);
    return relief_format(error, "%.*s%s", folder, base, name);
}

bool relief_path_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool relief_path_follow(const char *path, char target[PATH_MAX])
{
    const char *next = path;
    char link[PATH_MAX];
    size_t kept = 0;
    for (int hops = 0; hops <= MOST_LINKS; hops++) {
        if (kept + strlen(next) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + kept, next, strlen(next) + 1);
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        next = link;
        kept = link[0] == '/' ? 0 : (size_t)relief_path_folder_length(target);
    }
    errno = ELOOP;
    return false;
}

DIR *relief_path_open_folder(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", relief_path_folder_length(path), path);
    return opendir(folder);
}

bool relief_path_same_output(const char *first, const char *second)
{
    char targets[2][PATH_MAX];
    if (relief_path_same_file(first, second))
        return true;
    if (!relief_path_follow(first, targets[0]) || !relief_path_follow(second, targets[1]) ||
        strcmp(basename(targets[0]), basename(targets[1])) != 0)
        return false;
    char folders[2][PATH_MAX];
    for (int k = 0; k < 2; k++)
        snprintf(folders[k], PATH_MAX, "%.*s.", relief_path_folder_length(targets[k]), targets[k]);
    return relief_path_same_file(folders[0], folders[1]);
}

size_t relief_file_peek(const char *path, char *bytes, size_t room)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    size_t size = stream ? fread(bytes, 1, room - 1, stream) : 0;
    bytes[size] = '\0';
    if (stream)
        fclose(stream);
    return size;
}

bool relief_fail_file(relief_error *error, const char *path)
{
    char buffer[128];
    const char *cause = strerror_r(errno, buffer, sizeof buffer);
    return relief_fail(error, RELIEF_ERROR_FILE, "%s: %s", path, cause);
}

static char *read_whole(const relief_source *source, size_t limit, relief_error *error)
{
    if (source->size > limit || source->size >= SIZE_MAX) {
        relief_fail(error, RELIEF_ERROR_LIMIT, "%s: larger than the limit of %zu bytes",
                    source->name, limit);
        return NULL;
    }
    size_t size = (size_t)source->size;
    char *bytes = relief_job_allocate(source->job, size + 1, 1, error);
    if (!bytes)
        return NULL;
    size_t count = relief_source_read(source, 0, bytes, size);
    if (count < size) {
        relief_fail(error, RELIEF_ERROR_FILE, "%s: only %zu of its %zu bytes could be read",
                    source->name, count, size);
        relief_free(bytes);
        return NULL;
    }
    bytes[size] = '\0';
    return bytes;
}

char *relief_job_read_file(const relief_job *job, const char *path, size_t limit, size_t *size,
                           relief_error *error)
{
    relief_source source;
    if (!relief_source_open(&source, path, job, error))
        return NULL;
    char *bytes = read_whole(&source, limit, error);
    if (bytes && size)
        *size = (size_t)source.size;
    relief_source_close(&source);
    return bytes;
}

char *relief_job_read_text(const relief_job *job, const char *path, size_t limit, size_t *size,
                           relief_error *error)
{
    size_t length = 0;
    char *text = relief_job_read_file(job, path, limit, &length, error);
    if (!text)
        return NULL;
    if (strlen(text) != length) {
        relief_fail(error, RELIEF_ERROR_DATA,
                    "%s: not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
        relief_free(text);
        return NULL;
    }
    const char *from = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    char *to = text;
    while (*from) {
        size_t run = (size_t)(strchrnul(from, '\r') - from);
        memmove(to, from, run);
        to += run;
        from += run;
        if (*from == '\r' && *++from != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    if (size)
        *size = (size_t)(to - text);
    return text;
}

char *relief_file_read(const char *path, size_t limit, size_t *size, relief_error *error)
{
    return relief_job_read_file(NULL, path, limit, size, error);
}

char *relief_text_read(const char *path, size_t limit, size_t *size, relief_error *error)
{
    return relief_job_read_text(NULL, path, limit, size, error);
}
