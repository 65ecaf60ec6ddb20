#include "command.h"
#include "needs.h"
#include "report.h"

#include <limits.h>
#include <stdlib.h>

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_CHARACTER] = RELIEF_ALWAYS,
    [RELIEF_TRAIT_CLIP] = RELIEF_ALL(&needs_moving_clip, RELIEF_WITH("time")),
    [RELIEF_TRAIT_CLOCK] = &needs_moving_clip,
};

static bool write_pose(invocation *call, const relief_clip *clip)
{
    relief_model posed = *clip->model;
    posed.positions = calloc(posed.position_count + posed.normal_count, 3 * sizeof(float));
    if (!posed.positions)
        return relief_fail_memory(&call->error);
    posed.normals = posed.positions + 3 * posed.position_count;
    relief_clip_pose(clip, call->scene.time, posed.positions, posed.normals);
    bool done = relief_model_write(&posed, call->output, &call->job, &call->error);
    free(posed.positions);
    return done;
}

static bool run(invocation *call)
{
    relief_clip *clip = relief_clip_read(call->inputs, call->input_count,
                                         &call->scene.character.clip, &call->job, &call->error);
    bool done = clip && write_pose(call, clip);
    if (done) {
        needs_learn_clip(call, clip);
        command_say(call, "%s: %zu vertices and %zu faces, at %g s of %.4g s", call->output,
                    clip->model->position_count, clip->model->face_count, call->scene.time,
                    clip->duration);
        report_add(call, "{sf sf sI sI}", "time", call->scene.time, "duration", clip->duration,
                   "vertices", (json_int_t)clip->model->position_count, "faces",
                   (json_int_t)clip->model->face_count);
    }
    relief_clip_destroy(clip);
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
