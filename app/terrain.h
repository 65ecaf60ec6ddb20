/* The terrain that a command works on. */
#ifndef APP_TERRAIN_H
#define APP_TERRAIN_H

#include "command.h"
#include "io/scene/contents.h"

/* Opens the call's input files, or its scene's terrain, or makes the demo world. `voids` is what
 * the command does with voids unless --voids says. The terrain's `source` is set even if it has a
 * field. The caller passes it to relief_scene_terrain_release, also on failure. */
bool terrain_open(invocation *call, relief_voids voids, relief_scene_terrain *terrain);

/* The same, but what was assumed or looks wrong is left in call->source and not told. */
bool terrain_open_quietly(invocation *call, relief_voids voids, relief_scene_terrain *terrain);

/* A streamed generator takes a pass over its map for this. */
bool terrain_measure(invocation *call, const relief_scene_terrain *terrain,
                     relief_field_stats *stats);

/* A job that needs the whole map. It may take all of the machine's memory, unless --memory says. */
typedef struct whole_job {
    const char *name;
    double least_bytes, most_bytes; /* For each sample, its height included. */
    const int *size;                /* The job's --size, if it has that option; or NULL. */
} whole_job;

/* As terrain_open_quietly, and the terrain has a field. If the job cannot fit, this tells what it
 * takes, and where it can before the samples are read. So it does, in a note, if the job fits
 * but may pass the budget of other jobs. */
bool terrain_open_whole(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                        whole_job job);

/* As terrain_open_quietly, for a job on a whole copy at its --size, so the terrain may be streamed.
 * If the copy cannot fit, this tells what the job takes before the samples are read. */
bool terrain_open_to_resize(invocation *call, relief_voids voids, relief_scene_terrain *terrain,
                            whole_job job);

/* Tells what terrain_open_quietly has left untold. */
void terrain_note(invocation *call, const relief_scene_terrain *terrain);

/* The tiles, the part and the guard of the call, for a command's --tiles. */
relief_tile_options terrain_tiles(invocation *call, const int tiles[2], relief_lines *files);

/* `options` for writing the terrain that was loaded: heights that were assumed stay marked so. */
relief_write_options terrain_writing(const invocation *call, relief_write_options options);

#endif
