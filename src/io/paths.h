/* What the writers need of paths, beyond <relief/file.h>. */
#ifndef RELIEF_IO_PATHS_H
#define RELIEF_IO_PATHS_H

#include <relief/file.h>

#include <dirent.h>
#include <limits.h>
#include <string.h>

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

#endif
