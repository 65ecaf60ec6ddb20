#include "io/raster/source.h"

#include "io/paths.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool relief_source_open(relief_source *source, const char *path, relief_error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    *source = (relief_source){.name = path, .file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (source->file < 0 || fstat(source->file, &status) != 0) {
        relief_fail_file(error, path);
    } else if (!S_ISREG(status.st_mode)) {
        relief_fail(error, RELIEF_ERROR_FILE, "%s: %s", path,
                    S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    } else {
        source->size = (uint64_t)status.st_size;
        return true;
    }
    relief_source_close(source);
    return false;
}

void relief_source_close(relief_source *source)
{
    if (source->file >= 0)
        close(source->file);
    source->file = -1;
}

size_t relief_source_read(const relief_source *source, uint64_t offset, void *buffer, size_t size)
{
    if (offset >= source->size)
        return 0;
    if (size > source->size - offset)
        size = (size_t)(source->size - offset);
    if (source->file < 0) {
        memcpy(buffer, source->bytes + offset, size);
        return size;
    }
    size_t done = 0;
    while (done < size) {
        ssize_t count =
            pread(source->file, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return done;
}

bool relief_source_find_sidecar(const relief_source *source, bool whole_name, const char *ending,
                                char name[PATH_MAX])
{
    size_t length =
        strlen(source->name) - (whole_name ? 0 : strlen(relief_path_extension(source->name)));
    if (source->file < 0 ||
        snprintf(name, PATH_MAX, "%.*s%s", (int)length, source->name, ending) >= PATH_MAX)
        return false;
    for (int upper = 0; upper < 2; upper++) {
        for (char *letter = name + length; *letter; letter++)
            *letter =
                (char)(upper ? toupper((unsigned char)*letter) : tolower((unsigned char)*letter));
        if (access(name, F_OK) == 0)
            return true;
    }
    return false;
}

bool relief_source_has_sidecar(const relief_source *source, bool whole_name, const char *ending)
{
    char unused[PATH_MAX];
    return relief_source_find_sidecar(source, whole_name, ending, unused);
}
