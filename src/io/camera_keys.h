/* Recording a camera path, a key at a time. */
#ifndef RELIEF_IO_CAMERA_KEYS_H
#define RELIEF_IO_CAMERA_KEYS_H

#include <relief/path.h>

RELIEF_BEGIN_API

/* Adds a key to the end of such a file, which must exist but may be empty. Its text is kept. */
bool relief_camera_key_append(const relief_camera_key *key, const char *file, relief_error *error);

RELIEF_END_API

#endif
