#include "command.h"
#include "io/scene/tables.h"
#include "needs.h"
#include "report.h"

#include <limits.h>

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_CHARACTER] = RELIEF_ALWAYS,
    [RELIEF_TRAIT_CLIP] = RELIEF_ALL(&needs_moving_clip, RELIEF_WITH("time")),
    [RELIEF_TRAIT_CLOCK] = &needs_moving_clip,
};

static bool run(invocation *call)
{
    relief_moment moment = {.seconds = call->scene.time};
    relief_model *model =
        relief_pose_read(call->inputs, call->input_count, &call->scene.character.clip, &moment,
                         &call->job, &call->error);
    bool done = model && relief_model_write(model, call->output, &call->job, &call->error);
    if (done) {
        needs_learn_clip(call, &(relief_clip){.key_count = moment.key_count, .model = model});
        command_say(call, "%s: %zu vertices and %zu faces, at %g s of %.4g s", call->output,
                    model->position_count, model->face_count, moment.seconds, moment.duration);
        report_add(call, "{sf sf sI sI}", "time", moment.seconds, "duration", moment.duration,
                   "vertices", (json_int_t)model->position_count, "faces",
                   (json_int_t)model->face_count);
    }
    relief_model_destroy(model);
    return done;
}

const command pose_command = {
    .name = "pose",
    .usage = "CHARACTER -o FILE.obj",
    .summary = "Write a character's mesh at one moment",
    .details =
        "CHARACTER is a folder of numbered OBJ frames, a quoted pattern such as "
        "'walk_*.obj', one or more OBJ files, a glTF or GLB file, or the word walker for the "
        "generated one. The frame numbered n is the pose at (n - the first number) / "
        "--key-rate seconds. The output keeps the source's coordinates and the order of its "
        "vertices; its materials and textures are written beside it.",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_animation_options},
    .traits = traits,
    .run = run,
};
