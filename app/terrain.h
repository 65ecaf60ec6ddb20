/* The terrain that a command works on. */
#ifndef APP_TERRAIN_H
#define APP_TERRAIN_H

#include "command.h"

/* Reads the call's input files, or its scene's terrain, or makes the demo world. `voids` is what
 * the command does with voids unless --voids says. The caller destroys the field. */
relief_field *terrain_load(invocation *call, relief_voids voids);

/* The same, but what was assumed or looks wrong is left in call->source and not told. */
relief_field *terrain_load_quietly(invocation *call, relief_voids voids);

/* `options` for writing the terrain that was loaded: heights that were assumed stay marked so. */
relief_write_options terrain_writing(const invocation *call, relief_write_options options);

#endif
