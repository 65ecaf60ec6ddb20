/* Finding the files that a job reads: among its `files` if it has those, and otherwise on disk.
 * Writers look at the disk whatever their job is, so they pass none. */
#ifndef RELIEF_IO_LOOKUP_H
#define RELIEF_IO_LOOKUP_H

#include "base/report.h"

/* Whether the host serves the job's files. */
static inline bool relief_job_has_files(const relief_job *job)
{
    return job && job->files.open;
}

/* Opens one of the host's files, or returns NULL with `errno` set. */
void *relief_job_open_hosted(const relief_job *job, const char *path, uint64_t *size);

typedef enum relief_path_kind {
    RELIEF_PATH_MISSING, /* `errno` says why. */
    RELIEF_PATH_FILE,
    RELIEF_PATH_FOLDER,
    RELIEF_PATH_SPECIAL /* Such as a pipe. */
} relief_path_kind;

relief_path_kind relief_job_find(const relief_job *job, const char *path);

static inline bool relief_job_finds(const relief_job *job, const char *path)
{
    return relief_job_find(job, path) != RELIEF_PATH_MISSING;
}

/* Fills `names`, which is empty, with the own names of a folder's files and folders, in strcmp's
 * order. Release them, also on failure. */
bool relief_job_list(const relief_job *job, const char *folder, relief_lines *names,
                     relief_error *error);

/* Whether it is a folder in which some own name has that ending, in any letter case. */
bool relief_job_folder_holds(const relief_job *job, const char *folder, const char *ending);

/* Adds the paths that match a shell's pattern. Among the host's files, only its last part may have
 * wildcards. */
bool relief_job_match(const relief_job *job, const char *pattern, relief_lines *paths,
                      relief_error *error);

#endif
