/* What the parts of an output share: output.c opens one, stale.c finds what describes the file
 * that it replaces, and commit.c puts a set in place. */
#ifndef RELIEF_IO_OUTPUT_H
#define RELIEF_IO_OUTPUT_H

#include "io/output/pending.h"
#include "io/paths.h"

#include <sys/stat.h>

/* Fails unless the guard allows `path`, and it is missing or a regular file that may be written.
 * `earlier` gets its status, with a mode of 0 if it is missing. */
bool relief_check_replaceable(const char *path, relief_guard guard, struct stat *earlier,
                              relief_error *error);

/* A name in the folder of `path` that is hidden and free. The caller frees it. */
char *relief_hidden_name(const char *path, const char *extension, relief_error *error);

/* Has the earlier file, if there is one, kept as NAME.EXT.~1~ or the next such name that is free.
 */
bool relief_output_keep_earlier(relief_output *output, relief_error *error);

/* Removes the temporary file, if there is one, and leaves the output zero. */
void relief_output_discard(relief_output *output);

typedef struct relief_stale_search {
    const char **written; /* The paths and targets of the set, sorted. */
    size_t written_count;
    relief_guard guard;
    relief_lines found; /* The caller releases them. */
} relief_stale_search;

void relief_stale_sort_written(relief_stale_search *search);
bool relief_stale_is_written(const relief_stale_search *search, const char *path);

/* What is about to be at a path. */
typedef enum relief_successor {
    RELIEF_SUCCESSOR_NONE,
    RELIEF_SUCCESSOR_FILE,
    RELIEF_SUCCESSOR_UNPLACED /* See relief_output. */
} relief_successor;

/* Adds the files that describe `path` and nothing else. Fails if one that must stay would make
 * programs misread the successor. */
bool relief_stale_find(relief_stale_search *search, const char *path, relief_successor successor,
                       relief_error *error);

#endif
