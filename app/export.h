/* convert's --for and --tiles. */
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "command.h"

/* Writes the field to -o for an engine or as tiles, and tells what to do with the files. */
bool export_terrain(invocation *call, const relief_field *field, relief_export_options options);

#endif
