/* What the library's messages call options: flags, or the keys of the scene file that set them. */
#ifndef APP_NAMING_H
#define APP_NAMING_H

#include "command.h"

/* Has the call's job name options so. If `from_scene_file`, the call's scene was read from one, and
 * then overridden by what `launch` typed. */
void naming_attach(invocation *call, const invocation *launch, bool from_scene_file);

#endif
