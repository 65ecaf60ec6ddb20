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

/* Sets `path` to where a member of a further archive is unpacked. An archive's members must be
 * asked for one after another. */
bool relief_inputs_unpack_member(relief_inputs *inputs, relief_reader *reader, const char *archive,
                                 const char *member, char path[PATH_MAX]);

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

/* Sets `found` if any of them is a raster, even a damaged one. */
bool relief_members_find_raster(const relief_reader *reader, const relief_lines *members,
                                bool *found);

/* Whether the path has a tile's column and row, as in "land_x1_y0.png" and "r0_c1.png", or in a web
 * map's "12/2200/1343.png". */
bool relief_tile_named(const char *path, int index[2]);

/* The zoom of such a web map's tile; otherwise -1. */
int relief_tile_zoom(const char *path);

#endif
