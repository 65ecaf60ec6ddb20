/* The keys that change the scene: its mesh, and how it looks. */
#ifndef APP_VIEWER_SCENE_KEYS_H
#define APP_VIEWER_SCENE_KEYS_H

#include "viewer/key_binding.h"

extern const key_group mesh_keys, look_keys;

#endif
