/* Paths, whole files, and outputs that appear whole or not at all. Link with relief-io. */
#ifndef RELIEF_FILE_H
#define RELIEF_FILE_H

#include <relief/base.h>
#include <stdio.h>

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

/* Asked about each file before any is replaced or removed, so that a program can protect its
 * inputs. If `allows` refuses an output, the call fails with its error. Zero allows everything. */
typedef struct relief_guard {
    bool (*allows)(void *context, const char *path, relief_error *error);
    void *context;
    void (*removed)(void *context, const char *path); /* Told each file that went. May be NULL. */
} relief_guard;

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
} relief_commit_options;

/* The same as relief_output_finish, and the job's notes tell what was removed. `options` may be
 * NULL. */
bool relief_output_commit(relief_output *outputs, size_t count, bool keep,
                          const relief_commit_options *options, const relief_job *job,
                          relief_error *error);

RELIEF_END_API

#endif
