#include "viewer/characters.h"

#include "console.h"
#include "io/scene/contents.h"

#include <limits.h>
#include <string.h>

#define LONGEST_TICK 0.5    /* Seconds. */
#define LEAST_PIXELS 1.5    /* A smaller character is not worth a new frame. */
#define SHADOW_REACH 3.0    /* Heights. */
#define FOLLOW_DISTANCE 2.2 /* Times the body's height or length. */
#define EYE_LEVEL 0.94      /* Heights. */
#define FOLLOW_PITCH (-12.0)
#define ZOOM_PER_NOTCH 0.15

static relief_world *world_of(const characters *self)
{
    return document_world(self->document);
}

static const relief_field *field_of(const characters *self)
{
    return relief_pyramid_field(self->navigator->ground);
}

/* The group of the one that is steered, or NULL. */
static const relief_characters *group_of(const characters *self)
{
    return relief_world_characters(world_of(self), self->group);
}

static bool is_in_view(const characters *self, const relief_view *view, const relief_placement *at)
{
    double range = view->ortho ? 1 : relief_vec3_distance(at->feet, view->eye);
    relief_vec3 reach = {SHADOW_REACH, SHADOW_REACH, 1};
    relief_box box = {relief_vec3_along(at->feet, reach, -at->height),
                      relief_vec3_along(at->feet, reach, at->height)};
    return view->focal * at->height >= LEAST_PIXELS * range &&
           relief_lod_sees(relief_world_lod(world_of(self)), box);
}

/* Whether the last frame's view has anyone in it now. */
static bool anyone_in_view(const characters *self)
{
    relief_view view = relief_camera_view(&self->navigator->camera, self->viewport->screen.width,
                                          self->viewport->screen.height);
    double time = document_scene(self->document)->time;
    const relief_characters *group = NULL;
    for (int index = 0; (group = relief_world_characters(world_of(self), index)); index++) {
        const relief_clip *clip = group->clip;
        bool ended = clip->once && time > clip->duration + LONGEST_TICK;
        bool still = self->document->world->solo && (clip->key_count == 1 || ended);
        for (int k = 0; k < group->count && !still; k++)
            if (is_in_view(self, &view, &group->placements[k]))
                return true;
    }
    return false;
}

/* Where the camera is, or will be once it has stopped gliding. */
static relief_camera *camera_of(characters *self)
{
    return self->navigator->gliding ? &self->navigator->glide_to : &self->navigator->camera;
}

static relief_camera behind_steered(const characters *self, const relief_camera *camera)
{
    const relief_body *body = &group_of(self)->clip->body;
    double size = self->steered.height * fmax(1, body->length / body->height);
    return relief_camera_follow(camera, &self->steered, field_of(self),
                                FOLLOW_DISTANCE * size * exp(self->zoom));
}

static bool choose_nearest(characters *self)
{
    relief_vec3 target = navigator_ground_ahead(self->navigator, camera_of(self));
    double nearest = INFINITY;
    const relief_characters *group = NULL;
    for (int index = 0; (group = relief_world_characters(world_of(self), index)); index++) {
        for (int k = 0; k < group->count; k++) {
            const relief_placement *at = &group->placements[k];
            double apart = relief_vec3_distance(at->feet, target);
            if (apart >= nearest)
                continue;
            nearest = apart;
            self->group = index;
            self->member = k;
            self->steered = *at;
        }
    }
    return isfinite(nearest);
}

static void start_following(characters *self)
{
    if (!choose_nearest(self)) {
        messages_show(self->messages, "There is no dry ground to walk on");
        return;
    }
    const relief_placement *at = &self->steered;
    relief_camera camera = {.look = relief_vec3_from_angles(
                                relief_degrees(atan2(at->facing[0], at->facing[1])), FOLLOW_PITCH),
                            .fov = self->navigator->camera.fov};
    camera = behind_steered(self, &camera);
    navigator_return_to(self->navigator, &camera);
    self->navigator->mode = TRAVEL_WALK;
    self->navigator->walker = relief_walker_start(field_of(self), at->feet, NULL);
    self->navigator->pace =
        relief_crowd_speed(group_of(self)->clip, at->height) / relief_walk_defaults().walk_speed;
    self->following = true;
    self->lift = 0;
    window_capture_cursor(self->window, true);
    messages_show(self->messages,
                  "Steer: W A S D to move, Shift to run, wheel to zoom, Esc to free the mouse");
}

void characters_stop_following(characters *self)
{
    if (!self->following)
        return;
    self->following = false;
    relief_world_steer(world_of(self), group_of(self), self->member, NULL, NULL);
    self->navigator->pace = 1;
    viewport_invalidate(self->viewport);
}

void characters_change_world(characters *self)
{
    self->planned_water = relief_look_water(&document_scene(self->document)->look);
    self->planned_scale = document_scene(self->document)->reading.exaggerate;
    self->last_tick = console_seconds();
    bool solo = self->document->world->solo;
    bool peopled = document_characters(self->document);
    if (solo || !group_of(self))
        characters_stop_following(self);
    if (self->wanted && !solo && peopled)
        start_following(self);
    self->wanted = false;
    if (self->viewport->frames == 0 && peopled &&
        relief_scene_is_demo(document_scene(self->document)))
        messages_show(self->messages, "Press 4 to take the hiker for a walk");
}

/* Walks are planned for one water level and one set of slopes. */
static void replan(characters *self)
{
    const relief_scene *scene = document_scene(self->document);
    double water = relief_look_water(&scene->look);
    if ((water == self->planned_water || (isnan(water) && isnan(self->planned_water))) &&
        scene->reading.exaggerate == self->planned_scale)
        return;
    self->planned_water = water;
    self->planned_scale = scene->reading.exaggerate;
    relief_job job = self->document->world->call.job;
    job.note = NULL;
    relief_error error;
    if (!relief_world_plan_walks(world_of(self), &job, &error))
        messages_report(self->messages, &error);
}

void characters_release_camera(characters *self)
{
    if (self->navigator->mode != TRAVEL_WALK)
        characters_stop_following(self);
    if (self->following && self->lift != 0)
        *camera_of(self) =
            relief_camera_turn(camera_of(self), camera_of(self)->eye, 0, -self->lift);
}

/* Returns whether the steered one has yet to come to rest. */
static bool steer(characters *self, double seconds)
{
    const relief_field *field = field_of(self);
    const relief_characters *group = group_of(self);
    relief_walk_options body = relief_walk_defaults(); /* In deep water it swims, head out. */
    body.water = relief_look_water(&document_scene(self->document)->look);
    body.eye_height = EYE_LEVEL * self->steered.height;
    relief_vec3 feet = relief_walker_eye(field, &self->navigator->walker, &body);
    feet.z -= body.eye_height;
    double rest = self->steered.rest;
    self->steered = relief_placement_move(&self->steered, group->clip, field, feet, seconds);
    /* A flood or a reload may have left its group without it; then only the camera walks. */
    relief_world_steer(world_of(self), group, self->member, &self->steered, NULL);

    relief_camera *camera = camera_of(self);
    relief_camera behind = behind_steered(self, camera);
    self->lift = relief_camera_pitch(&behind) - relief_camera_pitch(camera);
    /* Rounding alone must not count as motion. */
    bool still = relief_vec3_distance(behind.eye, self->viewport->drawn_camera.eye) < 1e-6;
    *camera = still ? self->viewport->drawn_camera : behind;
    return self->steered.rest != rest;
}

bool characters_advance(characters *self, double seconds)
{
    double now = console_seconds();
    if (!document_characters(self->document))
        return false;
    if (!self->paused)
        document_scene(self->document)->time +=
            ldexp(fmin(now - self->last_tick, LONGEST_TICK), self->doublings);
    self->last_tick = now;
    replan(self);
    relief_world_place_characters(world_of(self), 0, NULL);
    bool moving = self->following && steer(self, seconds);
    moving |= !self->paused && self->viewport->frames > 0 && anyone_in_view(self);
    if (moving)
        viewport_invalidate(self->viewport);
    return moving;
}

bool characters_scroll(characters *self, double notches)
{
    if (self->following)
        self->zoom = relief_clamp(self->zoom - notches * ZOOM_PER_NOTCH, -1, 4);
    return self->following;
}

static void load_character(characters *self, const char *model)
{
    relief_scene scene = *document_scene(self->document);
    relief_vec3 at = navigator_ground_ahead(self->navigator, camera_of(self));
    int count = scene.character.crowd.count;
    scene.character = relief_character_defaults();
    scene.character.model = model;
    scene.character.crowd.count = count > 0 ? count : 1;
    scene.character.crowd.at[0] = at.x;
    scene.character.crowd.at[1] = at.y;
    scene.time = scene.character_count ? scene.time : 0;
    loader_add(self->loader, &scene);
}

/* A scene names a character once, so several frames stand for their folder. */
void characters_add(characters *self, const char *const *paths, int count)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(paths[0]) - paths[0]), paths[0]);
    load_character(self, count > 1 ? folder : paths[0]);
}

void characters_follow(characters *self)
{
    if (self->document->world->solo) {
        messages_show(self->messages, "Steering needs a terrain: drop one on the window");
    } else if (!document_characters(self->document)) {
        self->wanted = true;
        load_character(self, "walker");
    } else if (!self->following) {
        start_following(self);
    }
}
