#include "io/raster/source.h"

#include "io/lookup.h"
#include "io/paths.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_folder(const char *path, relief_error *error)
{
    return relief_fail(error, RELIEF_ERROR_FILE, "%s: a folder, not a file", path);
}

static bool open_on_disk(relief_source *source, relief_error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    source->descriptor = open(source->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0)
        return relief_fail_file(error, source->name);
    if (S_ISDIR(status.st_mode))
        return refuse_folder(source->name, error);
    if (!S_ISREG(status.st_mode))
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: not a regular file", source->name);
    source->size = (uint64_t)status.st_size;
    return true;
}

static bool open_hosted(relief_source *source, relief_error *error)
{
    if (!source->job->files.read)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the job's files have no `read` function");
    source->hosted = relief_job_open_hosted(source->job, source->name, &source->size);
    if (source->hosted)
        return true;
    return relief_job_find(source->job, source->name) == RELIEF_PATH_FOLDER
               ? refuse_folder(source->name, error)
               : relief_fail_file(error, source->name);
}

bool relief_source_open(relief_source *source, const char *path, const relief_job *job,
                        relief_error *error)
{
    *source = (relief_source){.name = path, .job = job, .descriptor = -1};
    bool opened =
        relief_job_has_files(job) ? open_hosted(source, error) : open_on_disk(source, error);
    if (!opened)
        relief_source_close(source);
    return opened;
}

void relief_source_close(relief_source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    if (source->hosted && source->job->files.close)
        source->job->files.close(source->hosted);
    source->descriptor = -1;
    source->hosted = NULL;
}

/* It may read fewer bytes than asked for, and reads none on a fault. */
static size_t read_some(const relief_source *source, uint64_t offset, char *buffer, size_t size)
{
    if (source->hosted) {
        size_t count = source->job->files.read(source->hosted, offset, buffer, size);
        return count <= size ? count : 0; /* A host may pass on a -1. */
    }
    if (source->descriptor < 0) {
        memcpy(buffer, source->bytes + offset, size);
        return size;
    }
    ssize_t count = 0;
    do
        count = pread(source->descriptor, buffer, size, (off_t)offset);
    while (count < 0 && errno == EINTR);
    return count > 0 ? (size_t)count : 0;
}

size_t relief_source_read(const relief_source *source, uint64_t offset, void *buffer, size_t size)
{
    if (offset >= source->size)
        return 0;
    if (size > source->size - offset)
        size = (size_t)(source->size - offset);
    size_t done = 0;
    for (size_t count = 1; count > 0 && done < size; done += count)
        count = read_some(source, offset + done, (char *)buffer + done, size - done);
    return done;
}

bool relief_source_find_sidecar(const relief_source *source, bool whole_name, const char *ending,
                                char name[PATH_MAX])
{
    size_t length =
        strlen(source->name) - (whole_name ? 0 : strlen(relief_path_extension(source->name)));
    if (!relief_source_is_file(source) ||
        snprintf(name, PATH_MAX, "%.*s%s", (int)length, source->name, ending) >= PATH_MAX)
        return false;
    for (int upper = 0; upper < 2; upper++) {
        for (char *letter = name + length; *letter; letter++)
            *letter =
                (char)(upper ? toupper((unsigned char)*letter) : tolower((unsigned char)*letter));
        if (relief_job_finds(source->job, name))
            return true;
    }
    return false;
}

bool relief_source_has_sidecar(const relief_source *source, bool whole_name, const char *ending)
{
    char unused[PATH_MAX];
    return relief_source_find_sidecar(source, whole_name, ending, unused);
}
