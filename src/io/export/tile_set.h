/* The files of a terrain, a map or a mesh: one, or a part's share of its tiles. They appear
 * together. */
#ifndef RELIEF_IO_EXPORT_TILE_SET_H
#define RELIEF_IO_EXPORT_TILE_SET_H

#include <relief/export.h>

#include "io/export/tile_names.h"

typedef struct relief_tile_set {
    relief_tile_options options;
    bool cut;     /* Its files are numbered. */
    int tiles[2]; /* Each at least 1. */
    relief_output *outputs;
    size_t output_count, output_capacity;
    relief_commit_options placing;
} relief_tile_set;

/* `options` may be NULL. Commit the set, also on failure. */
bool relief_tile_set_begin(relief_tile_set *set, const relief_tile_options *options,
                           const relief_job *job, relief_error *error);

/* Writes the tile in that column and row, from the south-west, to outputs that it adds. */
typedef bool relief_tile_writer(void *context, const int tile[2], const char *path,
                                const relief_job *job, relief_error *error);

/* Has the part's tiles of that name written, and notes the files that an earlier set has left. */
bool relief_tile_set_write(relief_tile_set *set, const char *path, relief_tile_writer *write,
                           void *context, const relief_job *job, relief_error *error);

/* Sets `path` to that tile's. `job` is NULL if it is another part's, of which nothing is told. */
typedef bool relief_tile_namer(void *context, const int tile[2], char path[PATH_MAX],
                               const relief_job *job, relief_error *error);

/* The same for files with names of their own, whose leftovers the caller finds. */
bool relief_tile_set_write_named(relief_tile_set *set, relief_tile_namer *name,
                                 relief_tile_writer *write, void *context, const relief_job *job,
                                 relief_error *error);

/* Notes the files of an earlier set alone, for a name that this set does not use. */
bool relief_tile_set_retire(relief_tile_set *set, const char *path, const relief_job *job,
                            relief_error *error);

/* So many new outputs, all zero. They may move at the next call. */
relief_output *relief_tile_set_add(relief_tile_set *set, size_t count, const relief_job *job,
                                   relief_error *error);

/* As relief_output_commit. It releases the set. */
bool relief_tile_set_commit(relief_tile_set *set, bool keep, const relief_job *job,
                            relief_error *error);

#endif
