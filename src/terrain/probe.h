/* A painter for questions about one place of any terrain. */
#ifndef RELIEF_TERRAIN_PROBE_H
#define RELIEF_TERRAIN_PROBE_H

#include <relief/terrain.h>

typedef struct relief_probe relief_probe;

/* Returns a terrain whose painter has the look and can read the ground at `point`, and moves that
 * into its space. It is `terrain` itself, unless that is streamed. Call this, and use the result,
 * with the painter of `terrain` locked. */
relief_terrain *relief_terrain_probe(relief_terrain *terrain, relief_vec3 *point,
                                     relief_error *error);

void relief_probe_destroy(relief_probe *probe);

#endif
