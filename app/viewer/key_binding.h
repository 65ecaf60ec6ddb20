/* The tables that give keys their actions. The help is made from them too. */
#ifndef APP_VIEWER_KEY_BINDING_H
#define APP_VIEWER_KEY_BINDING_H

#include "viewer/workspace.h"

enum { MOST_KEYS_A_BINDING = 4 };

typedef struct key_binding {
    const char *label; /* Each word is shown as a key. */
    const char *help;
    int keys[MOST_KEYS_A_BINDING]; /* None in one that only explains the mouse or held keys. */
    void (*act)(workspace *self, int which); /* `which` is the key's index in `keys`. */
    bool repeats;                            /* While the key is held. */
} key_binding;

typedef struct key_group {
    const char *title;
    const key_binding *bindings;            /* Ended by one with no label. */
    bool (*applies)(const workspace *self); /* NULL for always, even before a world has loaded. */
} key_group;

#endif
