/* The names of an export's files, and which tiles an earlier export of that name has left. */
#ifndef RELIEF_IO_EXPORT_TILE_NAMES_H
#define RELIEF_IO_EXPORT_TILE_NAMES_H

#include "io/output/pending.h"

#include <limits.h>

typedef struct relief_tile_names {
    const char *path;          /* As the user gave it. */
    const char *const *labels; /* What precedes a tile's column, and its row. NULL for no tiles. */
    int digits;                /* The least, of each. */
} relief_tile_names;

/* Where the tile at `index` of `count` starts. */
static inline int relief_tile_start(int span, int index, int count)
{
    return (int)((int64_t)span * index / count);
}

/* Of the heights, or if `map` is not NULL, the usual name of that map. */
void relief_tile_name(const relief_tile_names *names, const char *map, int column, int row,
                      char name[PATH_MAX]);

/* Tells a tile's heights from a file that the user gave such a name. The second output is the
 * sidecar of a raw file, or zero. */
bool relief_mark_tile(relief_output outputs[2], relief_error *error);

/* Adds the tiles of an earlier export, those that this one replaces among them. One that is beyond
 * `tiles` and has no mark gets a note. */
bool relief_find_earlier_tiles(const relief_tile_names *names, const int tiles[2],
                               relief_lines *files, const relief_job *job, relief_error *error);

#endif
