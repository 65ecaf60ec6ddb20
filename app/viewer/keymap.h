/* Every group of keys, and finding the action of one that is pressed. */
#ifndef APP_VIEWER_KEYMAP_H
#define APP_VIEWER_KEYMAP_H

#include "viewer/key_binding.h"

/* Ended by NULL. A key goes to the first binding that has it, in a group that applies. */
extern const key_group *const key_groups[];

bool keymap_applies(const key_group *group, const workspace *space);

/* Returns whether the key means anything. */
bool keymap_press(workspace *space, int key, bool repeated);

#endif
