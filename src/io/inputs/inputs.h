/* From the paths that a user gives to the rasters that they stand for. An archive is unpacked into
 * a temporary folder, so that its files are read exactly as any others are. */
#ifndef RELIEF_IO_INPUTS_H
#define RELIEF_IO_INPUTS_H

#include "io/raster/raster.h"

/* Starts zeroed. */
typedef struct relief_inputs {
    relief_lines rasters;
    char *scratch;         /* The temporary folder, or NULL. */
    relief_lines archives; /* The Nth is unpacked in the folder N under that. */
} relief_inputs;

/* Uses the reader's job, error, lists and options. Close the inputs afterwards, also on failure. */
bool relief_inputs_open(relief_inputs *inputs, relief_reader *reader, const char *const *paths,
                        int count);

/* Whether the file lasts only until they are closed. */
bool relief_inputs_unpacked(const relief_inputs *inputs, const char *path);

/* Makes a message call such a file ARCHIVE/FILE. */
void relief_inputs_name_archives(const relief_inputs *inputs, relief_error *failure);

/* Removes what was unpacked, and names the archives in `failure` unless that is NULL. */
void relief_inputs_close(relief_inputs *inputs, relief_error *failure);

/* Adds to `chosen` the tiles among the files of a folder or an archive: not the previews, masks and
 * documents that come with them. For a picture, it is just one. */
bool relief_members_choose(relief_reader *reader, const char *name, const relief_lines *members,
                           relief_lines *chosen);

/* Whether the file's name has a tile's column and row, as in "land_x1_y0.png" or "r0_c1.png". */
bool relief_tile_named(const char *path, int index[2]);

#endif
