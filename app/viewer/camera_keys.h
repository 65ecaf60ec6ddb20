/* The keys that choose how the camera moves. */
#ifndef APP_VIEWER_CAMERA_KEYS_H
#define APP_VIEWER_CAMERA_KEYS_H

#include "viewer/key_binding.h"

extern const key_group camera_keys;

#endif
