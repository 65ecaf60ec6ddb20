/* The names of an engine's maps. The user names none of them, so each bears a mark that tells whose
 * it is, and gives way to a picture that is not relief's. */
#ifndef RELIEF_IO_EXPORT_MAP_NAMES_H
#define RELIEF_IO_EXPORT_MAP_NAMES_H

#include "io/export/tile_names.h"
#include "io/paths.h"

typedef struct relief_map_name {
    char path[PATH_MAX];
    bool keep;              /* The map at `path` is another heightmap's... */
    char keep_as[PATH_MAX]; /* ...and goes here, where that export finds it; or this is empty. */
} relief_map_name;

bool relief_name_map(const relief_tile_names *names, const char *map, int column, int row,
                     relief_map_name *name, const relief_job *job, relief_error *error);

/* For an output that holds the whole map. */
bool relief_mark_map(const relief_tile_names *names, const relief_map_name *name,
                     relief_output *output, relief_error *error);

/* Adds the maps of an earlier export, those that this one replaces among them. */
bool relief_find_earlier_maps(const relief_tile_names *names, relief_lines *files,
                              relief_error *error);

#endif
