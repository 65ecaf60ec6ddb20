#include "viewer/keymap.h"

#include "viewer/camera_keys.h"
#include "viewer/character_keys.h"
#include "viewer/scene_keys.h"
#include "viewer/window_keys.h"

const key_group *const key_groups[] = {
    &camera_keys, &look_keys, &character_keys, &mesh_keys, &file_keys, &window_keys, NULL};

bool keymap_applies(const key_group *group, const workspace *space)
{
    return !group->applies || group->applies(space);
}

bool keymap_press(workspace *space, int key, bool repeated)
{
    for (const key_group *const *group = key_groups; *group; group++) {
        if (!keymap_applies(*group, space))
            continue;
        for (const key_binding *binding = (*group)->bindings; binding->label; binding++) {
            for (int which = 0; which < MOST_KEYS_A_BINDING; which++) {
                if (binding->keys[which] != key)
                    continue;
                if (binding->repeats || !repeated)
                    binding->act(space, which);
                return true;
            }
        }
    }
    return false;
}
