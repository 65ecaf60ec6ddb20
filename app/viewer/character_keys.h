/* The keys for the characters' clock and clips. */
#ifndef APP_VIEWER_CHARACTER_KEYS_H
#define APP_VIEWER_CHARACTER_KEYS_H

#include "viewer/key_binding.h"

extern const key_group character_keys;

#endif
