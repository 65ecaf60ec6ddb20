/* Paths, and reading whole files. */
#ifndef RELIEF_IO_PATHS_H
#define RELIEF_IO_PATHS_H

#include "base/report.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>

/* Of each note that names a terrain's missing or damaged file. */
#define RELIEF_LOSS_ENDING "; what it lacks is taken as voids"

RELIEF_BEGIN_API

/* Whether `path` ends with `suffix`, such as ".png", in any letter case. */
bool relief_path_ends_with(const char *path, const char *suffix);

/* The last dot of the file's own name and what follows it, within `path`; or the end of `path`. */
const char *relief_path_extension(const char *path);

/* `name` as seen from the folder of the file `base`; an absolute one is kept. The caller frees it.
 */
char *relief_path_beside(const char *base, const char *name, relief_error *error);

/* Whether both paths lead to one existing file. */
bool relief_path_same_file(const char *first, const char *second);

/* Whether writing both would write one file, which need not exist yet. */
bool relief_path_same_output(const char *first, const char *second);

/* Fails with RELIEF_ERROR_FILE, naming the path and the cause in `errno`. */
bool relief_fail_file(relief_error *error, const char *path);

/* A file's bytes and a NUL after them; one longer than `limit` is refused. The caller frees them.
 */
char *relief_file_read(const char *path, size_t limit, size_t *size, relief_error *error);

/* The same for a text file, less its UTF-8 byte-order mark and with every line end as '\n'. */
char *relief_text_read(const char *path, size_t limit, size_t *size, relief_error *error);

/* Those two read the disk, for writers. These read the job's files, into a block for relief_free.
 */
char *relief_job_read_file(const relief_job *job, const char *path, size_t limit, size_t *size,
                           relief_error *error);
char *relief_job_read_text(const relief_job *job, const char *path, size_t limit, size_t *size,
                           relief_error *error);

/* With its final slash. */
static inline int relief_path_folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

/* All but the extension. */
static inline int relief_path_stem_length(const char *path)
{
    return (int)(relief_path_extension(path) - path);
}

/* Where a chain of symbolic links ends, which need not exist. Fails with `errno` set. */
bool relief_path_follow(const char *path, char target[PATH_MAX]);

/* The folder that holds `path`, for closedir; NULL if it cannot be listed. */
DIR *relief_path_open_folder(const char *path);

/* Reads the start of a regular file, and puts a NUL after it. Returns its size: 0 on failure. */
size_t relief_file_peek(const char *path, char *bytes, size_t room);

RELIEF_END_API

#endif
