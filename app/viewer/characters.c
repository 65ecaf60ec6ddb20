#include "viewer/characters.h"

#include "console.h"

#include <limits.h>
#include <string.h>

#define LONGEST_TICK 0.5    /* Seconds. */
#define LEAST_PIXELS 1.5    /* A smaller character is not worth a new frame. */
#define SHADOW_REACH 3.0    /* Heights. */
#define FOLLOW_DISTANCE 2.2 /* Times the body's height or length. */
#define EYE_LEVEL 0.94      /* Heights. */
#define FOLLOW_PITCH (-12.0)
#define ZOOM_PER_NOTCH 0.15

static stage *stage_of(const characters *self)
{
    return &self->document->world->stage;
}

static cast *cast_of(const characters *self)
{
    return &stage_of(self)->cast;
}

static bool is_in_view(const characters *self, const relief_view *view, const relief_placement *at)
{
    double range = view->ortho ? 1 : relief_vec3_distance(at->feet, view->eye);
    relief_vec3 reach = {SHADOW_REACH, SHADOW_REACH, 1};
    relief_box box = {relief_vec3_along(at->feet, reach, -at->height),
                      relief_vec3_along(at->feet, reach, at->height)};
    return view->focal * at->height >= LEAST_PIXELS * range &&
           relief_lod_sees(stage_of(self)->lod, box);
}

/* Whether the last frame's view has anyone in it now. */
static bool anyone_in_view(const characters *self)
{
    const cast *all = cast_of(self);
    relief_view view = relief_camera_view(&self->navigator->camera, self->viewport->screen.width,
                                          self->viewport->screen.height);
    double time = document_scene(self->document)->time;
    for (const troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        const relief_clip *clip = group->clip;
        bool ended = clip->once && time > clip->duration + LONGEST_TICK;
        bool still = all->solo && (clip->key_count == 1 || ended);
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
    const relief_body *body = &cast_of(self)->troupes[self->group].clip->body;
    double size = self->steered.height * fmax(1, body->length / body->height);
    return relief_camera_follow(camera, &self->steered, stage_of(self)->field,
                                FOLLOW_DISTANCE * size * exp(self->zoom));
}

static bool choose_nearest(characters *self)
{
    const cast *all = cast_of(self);
    relief_vec3 target = navigator_ground_ahead(self->navigator, camera_of(self));
    double nearest = INFINITY;
    for (int t = 0; t < all->count; t++) {
        for (int k = 0; k < all->troupes[t].count; k++) {
            const relief_placement *at = &all->troupes[t].placements[k];
            double apart = relief_vec3_distance(at->feet, target);
            if (apart >= nearest)
                continue;
            nearest = apart;
            self->group = t;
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
    self->navigator->walker = relief_walker_start(stage_of(self)->field, at->feet, NULL);
    self->navigator->pace =
        relief_crowd_speed(cast_of(self)->troupes[self->group].clip, at->height) /
        relief_walk_defaults().walk_speed;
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
    self->navigator->pace = 1;
    viewport_invalidate(self->viewport);
}

void characters_change_world(characters *self)
{
    self->planned_water = relief_look_water(&document_scene(self->document)->look);
    self->planned_scale = document_scene(self->document)->reading.exaggerate;
    self->last_tick = console_seconds();
    const cast *all = cast_of(self);
    if (all->solo || self->group >= all->count)
        characters_stop_following(self);
    if (self->wanted && !all->solo && all->count > 0)
        start_following(self);
    self->wanted = false;
    if (self->viewport->frames == 0 && all->count > 0 &&
        document_scene(self->document)->terrain_count == 0)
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
    const relief_field *field = stage_of(self)->field;
    if (!cast_plan(cast_of(self), field, relief_look_shore(&scene->look, field), &job, &error))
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
    const relief_field *field = stage_of(self)->field;
    troupe *group = &cast_of(self)->troupes[self->group];
    relief_walk_options body = relief_walk_defaults(); /* In deep water it swims, head out. */
    body.water = relief_look_water(&document_scene(self->document)->look);
    body.eye_height = EYE_LEVEL * self->steered.height;
    relief_vec3 feet = relief_walker_eye(field, &self->navigator->walker, &body);
    feet.z -= body.eye_height;
    double rest = self->steered.rest;
    self->steered = relief_placement_move(&self->steered, group->clip, field, feet, seconds);
    if (self->member < group->count)
        group->placements[self->member] = self->steered;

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
    if (cast_of(self)->count == 0)
        return false;
    if (!self->paused)
        document_scene(self->document)->time +=
            ldexp(fmin(now - self->last_tick, LONGEST_TICK), self->doublings);
    self->last_tick = now;
    replan(self);
    cast_show(cast_of(self), document_scene(self->document)->time);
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
    if (cast_of(self)->solo) {
        messages_show(self->messages, "Steering needs a terrain: drop one on the window");
    } else if (cast_of(self)->count == 0) {
        self->wanted = true;
        load_character(self, "walker");
    } else if (!self->following) {
        start_following(self);
    }
}
