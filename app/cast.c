#include "cast.h"

#include "demo.h"
#include "io/model/sources.h"
#include "needs.h"

#include <stdlib.h>

#define LEAST_SEEN 0.004 /* Of the picture's height. */

/* Where a character by itself faces, in degrees from the camera: a three-quarter view. */
#define SOLO_TURN 40
#define SOLO_ALTITUDE 0.4 /* Of an overview's. */

/* Of the floor's width: how far a model stands above it, so that a flat base is not in its plane.
 */
#define SOLO_CLEARANCE 2e-4

relief_character *cast_entry(relief_scene *scene, int entry)
{
    return entry ? &scene->characters[entry - 1] : &scene->character;
}

bool cast_is_input(const invocation *call)
{
    return call->input_count > 0 && relief_is_character(call->inputs[0]);
}

static bool add_troupe(cast *all, int entry, int count, invocation *call)
{
    const relief_character *character = cast_entry(&call->scene, entry);
    troupe *added = &all->troupes[all->count++];
    added->entry = entry;
    added->character = *character;
    added->character.crowd.count = count;
    added->character.clip.in_place = true;
    added->character.clip.prefer_walk = !all->solo;
    const relief_clip_options *options = &added->character.clip;
    if (all->solo)
        added->clip =
            relief_clip_read(call->inputs, call->input_count, options, &call->job, &call->error);
    else if (character->model)
        added->clip = relief_clip_read(&character->model, 1, options, &call->job, &call->error);
    else
        added->clip = relief_clip_walker(options, &call->job, &call->error);
    const relief_clip *clip = added->clip;
    if (clip && !all->solo && !options->name && clip->body.stride == 0 &&
        clip->animations.count > 1)
        relief_job_note(&call->job,
                        "%s: no clip was found to walk, so it plays %s; relief info lists the "
                        "others, for --clip",
                        character->model, clip->animations.items[clip->animation]);
    bool done = clip != NULL;
    if (done && entry == 0)
        needs_learn_clip(call, clip);
    for (size_t k = 0; done && k < clip->model->files.count; k++)
        done =
            relief_lines_add(&call->source.files, &call->error, "%s", clip->model->files.items[k]);
    return done && (!call->output || command_check_output(call, call->output));
}

/* How many there are of an entry; negative for the usual number. */
static int count_entry(const relief_scene *scene, int entry)
{
    const relief_character *given = &scene->character;
    int count = given->crowd.count;
    /* --crowd with no --character is about the scene's own, if it has any. */
    bool recounts = !given->model && count >= 0 && scene->character_count > 0;
    if (entry > 0)
        return recounts ? count : scene->characters[entry - 1].crowd.count;
    return recounts || (!given->model && count < 0) ? 0 : count;
}

bool cast_has_own(const void *context)
{
    const invocation *call = context;
    bool has_hiker = call->input_count == 0 && demo_adds_hiker(&call->scene);
    return cast_is_input(call) || has_hiker || count_entry(&call->scene, 0) != 0;
}

bool cast_has_any(const void *context)
{
    const invocation *call = context;
    bool any = cast_has_own(call);
    for (int entry = 1; entry <= call->scene.character_count; entry++)
        any |= count_entry(&call->scene, entry) != 0;
    return any;
}

bool cast_read(cast *all, invocation *call)
{
    all->solo = cast_is_input(call);
    if (all->solo)
        return add_troupe(all, 0, 1, call);
    bool done = true;
    for (int entry = 0; done && entry <= call->scene.character_count; entry++) {
        int count = count_entry(&call->scene, entry);
        done = count == 0 || add_troupe(all, entry, count, call);
    }
    return done;
}

relief_field *cast_floor(const cast *all, relief_scene *scene, relief_error *error)
{
    enum { SAMPLES = 17 };
    const relief_body *body = &all->troupes[0].clip->body;
    double scale = scene->character.crowd.height / body->height;
    double size = scale * relief_vec3_distance(body->high, body->low);
    size = fmax(size, scene->character.crowd.height);
    double cell = 3 * size / (SAMPLES - 1);
    relief_field *floor = relief_field_create(SAMPLES, SAMPLES, cell, cell, error);
    for (int k = 0; floor && k < SAMPLES * SAMPLES; k++)
        floor->heights[k] = 0;
    if (scene->look.colors == RELIEF_COLORS_NATURAL)
        scene->look.colors = RELIEF_COLORS_PLAIN;
    scene->look.haze = 0;
    relief_shot *shot = &scene->shot;
    if (isnan(scene->look.sun[0])) { /* Over the camera's shoulder. */
        scene->look.sun[0] = fmod(shot->from[0] + 360 + 1.5 * SOLO_TURN, 360);
        scene->look.sun[1] = 42;
    }
    if (isnan(shot->look[0])) {
        shot->look[0] = shot->look[1] = 1.5 * size;
        shot->look[2] = scale * (body->high.z + body->low.z) / 2;
    }
    if (isnan(shot->eye[0])) {

        double aspect = shot->size[1] ? (double)shot->size[0] / shot->size[1] : 1;
        double breadth = scale * hypot(body->high.x - body->low.x, body->high.y - body->low.y);
        double span = fmax(scale * (body->high.z - body->low.z), breadth / aspect);
        double distance = 0.62 * span / tan(relief_radians(shot->fov / 2)) + breadth / 3;
        double altitude = shot->from[1] * (fabs(shot->from[1]) <= 30 ? SOLO_ALTITUDE : 1);
        relief_vec3 back =
            relief_vec3_scale(relief_vec3_from_angles(shot->from[0], altitude), distance);
        shot->eye[0] = shot->look[0] + back.x;
        shot->eye[1] = shot->look[1] + back.y;
        shot->eye[2] = shot->look[2] + back.z;
    }
    return floor;
}

static bool make_room(troupe *group, int count, relief_error *error)
{
    relief_placement *placements = calloc((size_t)count + 1, sizeof *placements);
    if (!placements)
        return relief_fail_memory(error);
    if (group->figure)
        relief_figure_show(group->figure, NULL, 0);
    free(group->placements);
    group->placements = placements;
    group->count = count;
    return true;
}

static bool plan_solo(troupe *alone, const relief_field *floor, relief_error *error)
{
    if (!make_room(alone, 1, error))
        return false;
    relief_vec3 facing =
        relief_vec3_from_angles(relief_scene_defaults().shot.from[0] + SOLO_TURN, 0);
    alone->placements[0] = (relief_placement){
        .feet = {relief_field_extent_x(floor) / 2, relief_field_extent_y(floor) / 2,
                 SOLO_CLEARANCE * relief_field_extent_x(floor)},
        .facing = {facing.x, facing.y},
        .height = alone->character.crowd.height};
    return true;
}

void cast_gather(cast *all, relief_scene *scene, relief_vec3 place)
{
    for (troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        double *at = cast_entry(scene, group->entry)->crowd.at;
        if (!isnan(at[0]) || all->solo)
            continue;
        group->character.crowd.at[0] = at[0] = place.x;
        group->character.crowd.at[1] = at[1] = place.y;
    }
}

void cast_note_size(const cast *all, const invocation *call, const relief_camera *camera)
{
    const relief_character *first = &all->troupes[0].character;
    const relief_shot *shot = &call->scene.shot;
    bool demos_own = call->input_count == 0 && !first->model && first->crowd.count == 1;
    double distance = relief_vec3_distance(camera->look, camera->eye);
    double share = first->crowd.height / (2 * distance * tan(relief_radians(camera->fov / 2)));
    bool placed = !isnan(first->crowd.at[0]); /* As the viewer's keys and drops do. */
    if (!demos_own && !placed && isnan(shot->eye[0]) && !shot->path && share < LEAST_SEEN)
        relief_job_note(
            &call->job,
            "%.0f m away, characters are too small to see: come closer with --eye and --look",
            distance);
}

bool cast_plan(cast *all, const relief_field *field, double water, const relief_job *job,
               relief_error *error)
{
    if (all->solo)
        return plan_solo(&all->troupes[0], field, error);
    for (troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        relief_character character = group->character;
        character.crowd.water = water;
        /* So that troupes with one seed do not walk inside each other. */
        character.crowd.seed += (uint64_t)group->entry << 32;
        relief_crowd *crowd = relief_character_crowd(&character, field, group->clip, job, error);
        if (!crowd || !make_room(group, relief_crowd_count(crowd), error)) {
            relief_crowd_destroy(crowd);
            return false;
        }
        relief_crowd_destroy(group->crowd);
        group->crowd = crowd;
    }
    return true;
}

bool cast_enter(cast *all, relief_renderer *renderer, relief_error *error)
{
    bool done = true;
    for (troupe *group = all->troupes; done && group < all->troupes + all->count; group++) {
        group->figure = relief_renderer_add_figure(renderer, group->clip, error);
        done = group->figure != NULL;
    }
    return done;
}

void cast_show(const cast *all, double seconds)
{
    for (const troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        if (group->crowd)
            relief_crowd_place(group->crowd, seconds + group->character.time, group->placements);
        else
            group->placements[0].seconds = seconds;
        relief_figure_show(group->figure, group->placements, (size_t)group->count);
    }
}

void cast_release(cast *all)
{
    for (troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        relief_crowd_destroy(group->crowd);
        relief_clip_destroy(group->clip);
        free(group->placements);
    }
    *all = (cast){0};
}
