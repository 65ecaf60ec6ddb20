/* The names of an export's files, and which files an earlier export of that name has left. */
#ifndef RELIEF_IO_EXPORT_TILE_NAMES_H
#define RELIEF_IO_EXPORT_TILE_NAMES_H

#include <relief/file.h>

typedef struct relief_tile_names {
    const char *path;          /* As the user gave it. */
    const char *const *labels; /* What precedes a tile's column, and its row. NULL for no tiles. */
    int digits;                /* The least, of each. */
} relief_tile_names;

/* Of the heights, or if `map` is not NULL, of that map. The caller frees it. */
char *relief_tile_name(const relief_tile_names *names, const char *map, int column, int row,
                       relief_error *error);

/* A map is named after a layer, so only a mark in the file tells it from the user's pictures. */
bool relief_mark_map(const relief_tile_names *names, relief_output *map, relief_error *error);

/* Adds the tiles and the maps of an earlier export, those that this one replaces among them. */
bool relief_find_earlier_export(const relief_tile_names *names, relief_lines *files,
                                relief_error *error);

#endif
