/* The keys for files, the overlay and the window. */
#ifndef APP_VIEWER_WINDOW_KEYS_H
#define APP_VIEWER_WINDOW_KEYS_H

#include "viewer/key_binding.h"

extern const key_group file_keys, window_keys;

#endif
