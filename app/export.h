/* Writing a terrain as convert and generate do. */
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "command.h"

/* Writes the source to -o: for an engine, as the call's part of the tiles, or as one file. Then
 * tells what it wrote, and what to do with it. */
bool export_terrain(invocation *call, const relief_terrain_source *source,
                    relief_export_options options);

#endif
