/* Checking a camera path's keys. */
#ifndef RELIEF_CAMERA_KEY_H
#define RELIEF_CAMERA_KEY_H

#include <relief/path.h>

RELIEF_BEGIN_API

/* Whether `key` may follow `previous` (NULL for a first key): it is finite, later, and looks away
 * from its eye. Fails with RELIEF_ERROR_DATA and a message for the caller to put after its place.
 */
bool relief_camera_key_check(const relief_camera_key *key, const relief_camera_key *previous,
                             relief_error *error);

RELIEF_END_API

#endif
