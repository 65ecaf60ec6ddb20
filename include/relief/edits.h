/* A terrain's edits in a file. Link with relief-io. */
#ifndef RELIEF_EDITS_H
#define RELIEF_EDITS_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

/* Before they are compressed. */
#define RELIEF_MAX_EDITS_BYTES 2000000000U

/* Writes what relief_terrain_pack_edits gives, compressed. After a failure, an earlier file at
 * `path` is as it was. */
bool relief_terrain_save_edits(const relief_terrain *terrain, const char *path,
                               const relief_job *job, relief_error *error);

/* As relief_terrain_unpack_edits, from such a file. */
bool relief_terrain_load_edits(relief_terrain *terrain, const char *path, const relief_job *job,
                               relief_error *error);

RELIEF_END_API

#endif
