/* What `relief info` says of a character. */
#include "character_info.h"

#include "needs.h"
#include "report.h"

static const char *axis_name(relief_vec3 axis)
{
    static const char *const names[] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    double along[] = {axis.x, -axis.x, axis.y, -axis.y, axis.z, -axis.z};
    int best = 0;
    for (int k = 1; k < 6; k++)
        best = along[k] > along[best] ? k : best;
    return names[best];
}

/* An axis, or else the angle that --character-facing would take. */
static const char *facing_text(const relief_body *body, relief_axes axes, char *text, size_t size)
{
    relief_vec3 east = relief_vec3_to_axes(relief_vec3_make(1, 0, 0), axes);
    relief_vec3 north = relief_vec3_to_axes(relief_vec3_make(0, 1, 0), axes);
    double angle =
        atan2(relief_vec3_dot(body->forward, east), relief_vec3_dot(body->forward, north));
    long degrees = (lround(angle / relief_radians(1)) + 360) % 360;
    snprintf(text, size, "%ld°", degrees);
    return degrees % 90 ? text : axis_name(body->forward);
}

static void say_clip(const invocation *call, const relief_clip *clip, double speed)
{
    const relief_model *model = clip->model;
    const relief_body *body = &clip->body;
    command_say(call, "%s: a character", call->inputs[0]);
    command_say(call, "Mesh       %zu vertices, %zu faces, %zu triangles", model->position_count,
                model->face_count, clip->triangle_count);
    command_say(call, "Materials  %zu", model->material_count);
    command_say(call, "Textures   %zu", model->texture_count);
    if (clip->key_count == 1)
        command_say(call, "Keys       1: it does not move");
    else
        command_say(call, "Keys       %d over %.4g s, %s", clip->key_count, clip->duration,
                    clip->once ? "played once" : "looping");
    for (size_t k = 0; k < clip->animations.count; k++)
        command_say(call, "%-10s %s%s", k ? "" : "Clips", clip->animations.items[k],
                    (int)k == clip->animation ? " (this one)" : "");
    char angle[32];
    command_say(call, "Body       %.4g units tall along %s, facing %s%s", body->height,
                axis_name(body->up),
                facing_text(body, call->scene.character.clip.axes, angle, sizeof angle),
                body->stride > 0 || !isnan(call->scene.character.clip.facing)
                    ? ""
                    : " (assumed; --character-facing sets it)");
    if (body->stride > 0)
        command_say(call, "Stride     %.4g units a loop: %.2f m/s at a height of %g m",
                    body->stride, speed, call->scene.character.crowd.height);
    else
        command_say(call, "Stride     none found, so it plays by the clock");
}

bool character_describe(invocation *call)
{
    relief_clip_options options = call->scene.character.clip;
    options.in_place = true;
    relief_clip *clip =
        relief_clip_read(call->inputs, call->input_count, &options, &call->job, &call->error);
    if (!clip)
        return false;
    needs_learn_clip(call, clip);
    const relief_model *model = clip->model;
    double speed = relief_clip_pace(clip, call->scene.character.crowd.height);
    say_clip(call, clip, speed);
    report_add(call, "{ss sI sI sI sI sI si sf so sf ss sf sf}", "kind", "character", "vertices",
               (json_int_t)model->position_count, "faces", (json_int_t)model->face_count,
               "triangles", (json_int_t)clip->triangle_count, "materials",
               (json_int_t)model->material_count, "textures", (json_int_t)model->texture_count,
               "keys", clip->key_count, "duration", clip->duration, "clips",
               report_lines(&clip->animations), "height", clip->body.height, "facing",
               axis_name(clip->body.forward), "stride", clip->body.stride, "speed", speed);
    relief_clip_destroy(clip);
    return true;
}
