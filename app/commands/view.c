#include "drawing.h"
#include "io/scene/contents.h"

#if RELIEF_VIEWER
#include "viewer/viewer.h"
#endif

#include <unistd.h>

static bool run(invocation *call)
{
    /* A mistyped name is told as such, with or without a display, and opens no window. */
    for (int k = 0; k < call->input_count && !relief_scene_is_solo(&call->scene, NULL); k++)
        if (access(call->inputs[k], R_OK) != 0)
            return relief_fail_file(&call->error, call->inputs[k]);
#if RELIEF_VIEWER
    return viewer_run(call);
#else
    return relief_fail(
        &call->error, RELIEF_ERROR_UNSUPPORTED,
        "this relief was built with no window; `relief render -o FILE.png` needs none");
#endif
}

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    DRAWING_TRAITS,
};

const command view_command = {
    .name = "view",
    .usage = "[INPUT...]",
    .summary = "Explore in a window: orbit, fly and walk",
    .details =
        "In the window, h lists every key. 1, 2 and 3 orbit, fly and walk; drag turns, the "
        "wheel zooms, W A S D move and Esc quits. Files that are dropped on the window open, "
        "and files that change on disk reload.",
    .most_operands = INT32_MAX,
    .scene_groups = {DRAWING_OPTION_GROUPS},
    .traits = traits,
    .run = run,
};
