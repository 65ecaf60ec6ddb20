#include "drawing.h"

#include "hint.h"
#include "io/scene/contents.h"

#include <string.h>

#define LEAST_SEEN 0.004 /* Of the picture's height. */

bool drawing_has_own_character(const void *context)
{
    const invocation *call = context;
    return relief_scene_is_solo(&call->scene, NULL) ||
           relief_scene_count_entry(&call->scene, 0) > 0;
}

bool drawing_has_characters(const void *context)
{
    const invocation *call = context;
    for (int entry = 1; entry <= call->scene.character_count; entry++)
        if (relief_scene_count_entry(&call->scene, entry) > 0)
            return true;
    return drawing_has_own_character(call);
}

static void hint_at_clips(const invocation *call, const relief_world *loaded)
{
    const relief_characters *group = NULL;
    for (int k = 0; (group = relief_world_characters(loaded, k)); k++) {
        const relief_clip *clip = group->clip;
        if (!group->character.clip.name && clip->body.stride == 0 && clip->animations.count > 1)
            relief_job_note(&call->job,
                            "%s: no clip was found to walk, so it plays %s; relief info lists the "
                            "others, for --clip",
                            group->character.model, clip->animations.items[clip->animation]);
    }
}

/* A longitude and a latitude make a point near the south-west corner, with no other sign. */
static void hint_at_camera(const invocation *call, const relief_world *loaded)
{
    const relief_shot *shot = &call->scene.shot;
    const double *points[] = {shot->eye, shot->look};
    for (int k = 0; k < 2; k++) {
        const char *likely =
            hint_coordinates(relief_world_description(loaded), relief_world_field(loaded),
                             points[k][0], points[k][1]);
        if (likely)
            relief_job_note(&call->job,
                            "--%s is in metres from the south-west sample, and looks like %s",
                            k == 0 ? "eye" : "look",
                            strcmp(likely, "map") == 0 ? "a point of the map" : "degrees");
    }
}

/* `asked` is the scene as it was before it was loaded. */
static void hint_at_size(const invocation *call, const relief_world *loaded, relief_scene *asked)
{
    const relief_shot *shot = &call->scene.shot;
    const relief_characters *first = relief_world_characters(loaded, 0);
    relief_camera camera;
    if (!first || !isnan(shot->eye[0]) || shot->path ||
        !relief_world_frame_shot(loaded, shot, &camera, NULL))
        return;
    const relief_crowd_options *crowd = &first->character.crowd;
    bool demos_own =
        relief_scene_is_demo(&call->scene) && !first->character.model && crowd->count == 1;
    /* Those with a place of their own, as from the viewer's keys and drops, may be anywhere. */
    bool gathered = isnan(relief_scene_entry(asked, first->entry)->crowd.at[0]) &&
                    crowd->at[0] == camera.look.x;
    double distance = relief_vec3_distance(camera.look, camera.eye);
    double share = crowd->height / (2 * distance * tan(relief_radians(camera.fov / 2)));
    if (!demos_own && gathered && share < LEAST_SEEN)
        relief_job_note(
            &call->job,
            "%.0f m away, characters are too small to see: come closer with --eye and --look",
            distance);
}

/* Only now are the sidecars, a mosaic's sources and the models' textures known. */
static bool spare_files(invocation *call, const relief_lines *files)
{
    for (size_t k = 0; k < files->count; k++)
        if (!relief_lines_add(&call->source.files, &call->error, "%s", files->items[k]))
            return false;
    return !call->output || command_check_output(call, call->output);
}

relief_world *drawing_load(invocation *call)
{
    relief_scene asked = call->scene;
    relief_world *loaded = relief_world_create(&call->scene, &call->job, &call->error);
    if (!loaded || !spare_files(call, &relief_world_description(loaded)->files)) {
        relief_world_destroy(loaded);
        return NULL;
    }
    call->is_unplaced = !relief_world_field(loaded)->place.crs;
    const relief_characters *first = relief_world_characters(loaded, 0);
    if (first && first->entry == 0)
        needs_learn_clip(call, first->clip);
    if (!relief_scene_is_solo(&call->scene, NULL)) {
        hint_at_clips(call, loaded);
        hint_at_camera(call, loaded);
        hint_at_size(call, loaded, &asked);
    }
    return loaded;
}

typedef struct opening {
    offscreen *made;
    invocation *call;
    relief_error graphics_error;
} opening;

static void open_part(void *context, int part)
{
    opening *both = context;
    if (part == 0)
        both->made->world = drawing_load(both->call);
    else
        both->made->context = relief_headless_create(&both->graphics_error);
}

bool offscreen_open(offscreen *self, invocation *call, int width, int height)
{
    /* The driver takes as long to start as a large terrain to read, so they go side by side. The
     * job's own pool stays free for the reading. */
    relief_pool *pair = relief_pool_create(&call->error);
    if (!pair)
        return false;
    opening both = {.made = self, .call = call};
    relief_pool_run(pair, 2, open_part, &both);
    relief_pool_destroy(pair);
    if (self->world && !self->context)
        call->error = both.graphics_error;
    return self->world && self->context &&
           relief_headless_use(self->context, width, height, &call->error) &&
           relief_world_prepare(self->world, NULL, &call->error);
}

void offscreen_release(offscreen *self)
{
    relief_world_destroy(self->world);
    relief_headless_destroy(self->context);
}

int drawing_channels(const relief_look *look)
{
    return look->background.kind == RELIEF_BACKGROUND_TRANSPARENT ? 4 : 3;
}
