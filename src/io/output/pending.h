/* Outputs that appear whole or not at all. */
#ifndef RELIEF_IO_OUTPUT_PENDING_H
#define RELIEF_IO_OUTPUT_PENDING_H

#include "io/paths.h"

#include <relief/io.h>

#include <stdio.h>

RELIEF_BEGIN_API

/* Fails where writing `path` would be refused: for refusing before a long job. docs/outputs.md has
 * the rules. */
bool relief_output_check(const char *path, relief_guard guard, relief_error *error);

/* A file being written under a hidden name beside its final one. */
typedef struct relief_output {
    FILE *stream;
    char *path;
    char *temporary; /* Has the same extension: for writers that want a path, not a stream. */
    char *target;    /* The file that it replaces: `path`, or where that links to. */
    bool unplaced;   /* Set by the writer of a TIFF with no place, which a world file would move. */
    char *keep_as;   /* If set, the earlier file takes this name. Freed with the output. */
} relief_output;

/* Fails if `path` is write-protected, or is not a regular file. */
bool relief_output_open(relief_output *output, const char *path, relief_error *error);

/* Adds a short text, with no quotation mark or backslash, to an open output that holds a whole PNG,
 * JPEG, TIFF, EXR or sidecar of relief's. Other formats have no room, and stay as they are. */
bool relief_output_mark(relief_output *output, const char *text, relief_error *error);

/* The same for one of a numbered set, whose name nobody typed. An earlier file there that could
 * have the mark, and has not, is kept as NAME.EXT.~1~. */
bool relief_output_mark_numbered(relief_output *output, const char *text, relief_error *error);

/* Whether a file has that mark. One that another program has written again has none. */
bool relief_file_has_mark(const char *path, const char *text);

/* Closes the stream ahead of relief_output_finish, so that many outputs can wait for it at once. */
bool relief_output_close(relief_output *output, relief_error *error);

/* Closes `count` outputs. If `keep` and every write to every one succeeded, they replace their
 * paths, all or none, and what described the earlier files, such as a world file, is removed.
 * Otherwise the outputs are removed and the result is false, with `error` untouched unless `keep`.
 * A zeroed output, or one that failed to open, is passed over. */
bool relief_output_finish(relief_output *outputs, size_t count, bool keep, relief_error *error);

typedef struct relief_commit_options {
    relief_guard guard;
    /* Files of an earlier, larger set, which go when the outputs come. One that is among the
     * outputs, guarded or write-protected stays. Borrowed. */
    relief_lines leftovers;
    /* If the outputs are one relief_part of a job: the files that its other parts write, spelled as
     * the leftovers are. They stay, whether those parts have run yet or not. Borrowed. */
    relief_lines other_parts;
} relief_commit_options;

/* The same as relief_output_finish, and the job's notes tell what was removed. `options` may be
 * NULL. */
bool relief_output_commit(relief_output *outputs, size_t count, bool keep,
                          const relief_commit_options *options, const relief_job *job,
                          relief_error *error);

RELIEF_END_API

#endif
