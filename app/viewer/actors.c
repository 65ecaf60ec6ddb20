#include "console.h"
#include "viewer/keys.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TICK 0.5    /* Seconds. */
#define LEAST_PIXELS 1.5    /* A smaller character is not worth a new frame. */
#define SHADOW_REACH 3.0    /* Heights. */
#define FOLLOW_DISTANCE 2.2 /* Times the body's height or length. */
#define EYE_LEVEL 0.94      /* Heights. */
#define FOLLOW_PITCH (-12.0)
#define ZOOM_PER_NOTCH 0.15

enum { MOST_DOUBLINGS = 5 };

static cast *cast_of(const viewer *self)
{
    return &self->world->stage.cast;
}

static bool is_in_view(const viewer *self, const relief_view *view, const relief_placement *at)
{
    double range = view->ortho ? 1 : relief_vec3_distance(at->feet, view->eye);
    relief_vec3 reach = {SHADOW_REACH, SHADOW_REACH, 1};
    relief_box box = {relief_vec3_along(at->feet, reach, -at->height),
                      relief_vec3_along(at->feet, reach, at->height)};
    return view->focal * at->height >= LEAST_PIXELS * range &&
           relief_lod_sees(self->world->stage.lod, box);
}

/* Whether the last frame's view has anyone in it now. */
static bool anyone_in_view(const viewer *self)
{
    const cast *all = cast_of(self);
    relief_view view =
        relief_camera_view(&self->navigator.camera, self->screen.width, self->screen.height);
    for (const troupe *group = all->troupes; group < all->troupes + all->count; group++) {
        const relief_clip *clip = group->clip;
        bool still =
            all->solo && (clip->key_count == 1 ||
                          (clip->once && viewer_scene(self)->time > clip->duration + LONGEST_TICK));
        for (int k = 0; k < group->count && !still; k++)
            if (is_in_view(self, &view, &group->placements[k]))
                return true;
    }
    return false;
}

/* Where the camera is, or will be once it has stopped gliding. */
static relief_camera *camera_of(viewer *self)
{
    return self->navigator.gliding ? &self->navigator.glide_to : &self->navigator.camera;
}

static relief_camera behind_steered(const viewer *self, const relief_camera *camera)
{
    const actors *own = &self->actors;
    const relief_body *body = &cast_of(self)->troupes[own->troupe].clip->body;
    double size = own->steered.height * fmax(1, body->length / body->height);
    return relief_camera_follow(camera, &own->steered, self->world->stage.field,
                                FOLLOW_DISTANCE * size * exp(own->zoom));
}

static bool choose_nearest(viewer *self)
{
    const cast *all = cast_of(self);
    relief_vec3 target = navigator_ground_ahead(&self->navigator, camera_of(self));
    double nearest = INFINITY;
    for (int t = 0; t < all->count; t++) {
        for (int k = 0; k < all->troupes[t].count; k++) {
            const relief_placement *at = &all->troupes[t].placements[k];
            double apart = relief_vec3_distance(at->feet, target);
            if (apart >= nearest)
                continue;
            nearest = apart;
            self->actors.troupe = t;
            self->actors.member = k;
            self->actors.steered = *at;
        }
    }
    return isfinite(nearest);
}

static void start_following(viewer *self)
{
    actors *own = &self->actors;
    if (!choose_nearest(self)) {
        viewer_say(self, "There is no dry ground to walk on");
        return;
    }
    const relief_placement *at = &own->steered;
    relief_camera camera = {.look = relief_vec3_from_angles(
                                relief_degrees(atan2(at->facing[0], at->facing[1])), FOLLOW_PITCH),
                            .fov = self->navigator.camera.fov};
    camera = behind_steered(self, &camera);
    navigator *travel = &self->navigator;
    navigator_return_to(travel, &camera);
    travel->mode = TRAVEL_WALK;
    travel->walker = relief_walker_start(self->world->stage.field, at->feet, NULL);
    travel->pace = relief_crowd_speed(cast_of(self)->troupes[own->troupe].clip, at->height) /
                   relief_walk_defaults().walk_speed;
    own->following = true;
    own->lift = 0;
    window_capture_cursor(self->window, true);
    viewer_say(self, "Steer: W A S D to move, Shift to run, wheel to zoom, Esc to free the mouse");
}

void actors_stop_following(viewer *self)
{
    if (!self->actors.following)
        return;
    self->actors.following = false;
    self->navigator.pace = 1;
    self->picture_stale = true;
}

void actors_start(viewer *self)
{
    actors *own = &self->actors;
    own->planned_water = relief_look_water(&viewer_scene(self)->look);
    own->planned_scale = viewer_scene(self)->reading.exaggerate;
    own->last_tick = console_seconds();
    const cast *all = cast_of(self);
    if (all->solo || own->troupe >= all->count)
        actors_stop_following(self);
    if (own->wanted && !all->solo && all->count > 0)
        start_following(self);
    own->wanted = false;
    if (self->frames == 0 && all->count > 0 && viewer_scene(self)->terrain_count == 0)
        viewer_say(self, "Press 4 to take the hiker for a walk");
}

/* Walks are planned for one water level and one set of slopes. */
static void replan(viewer *self)
{
    actors *own = &self->actors;
    const relief_scene *scene = viewer_scene(self);
    double water = relief_look_water(&scene->look);
    if ((water == own->planned_water || (isnan(water) && isnan(own->planned_water))) &&
        scene->reading.exaggerate == own->planned_scale)
        return;
    own->planned_water = water;
    own->planned_scale = scene->reading.exaggerate;
    relief_job job = self->world->call.job;
    job.note = NULL;
    relief_error error;
    if (!cast_plan(cast_of(self), self->world->stage.field, water, &job, &error))
        viewer_complain(self, &error);
}

void actors_release_camera(viewer *self)
{
    actors *own = &self->actors;
    if (self->navigator.mode != TRAVEL_WALK)
        actors_stop_following(self);
    if (own->following && own->lift != 0)
        *camera_of(self) = relief_camera_turn(camera_of(self), camera_of(self)->eye, 0, -own->lift);
}

/* Returns whether the steered one has yet to come to rest. */
static bool steer(viewer *self, double seconds)
{
    actors *own = &self->actors;
    const relief_field *field = self->world->stage.field;
    troupe *group = &cast_of(self)->troupes[own->troupe];
    relief_walk_options body = relief_walk_defaults(); /* In deep water it swims, head out. */
    body.water = relief_look_water(&viewer_scene(self)->look);
    body.eye_height = EYE_LEVEL * own->steered.height;
    relief_vec3 feet = relief_walker_eye(field, &self->navigator.walker, &body);
    feet.z -= body.eye_height;
    double rest = own->steered.rest;
    own->steered = relief_placement_move(&own->steered, group->clip, field, feet, seconds);
    if (own->member < group->count)
        group->placements[own->member] = own->steered;

    relief_camera *camera = camera_of(self);
    relief_camera behind = behind_steered(self, camera);
    own->lift = relief_camera_pitch(&behind) - relief_camera_pitch(camera);
    /* Rounding alone must not count as motion. */
    bool still = relief_vec3_distance(behind.eye, self->drawn_camera.eye) < 1e-6;
    *camera = still ? self->drawn_camera : behind;
    return own->steered.rest != rest;
}

bool actors_advance(viewer *self, double seconds)
{
    actors *own = &self->actors;
    double now = console_seconds();
    if (cast_of(self)->count == 0)
        return false;
    if (!own->paused)
        viewer_scene(self)->time += ldexp(fmin(now - own->last_tick, LONGEST_TICK), own->doublings);
    own->last_tick = now;
    replan(self);
    cast_show(cast_of(self), viewer_scene(self)->time);
    bool moving = own->following && steer(self, seconds);
    moving |= !own->paused && self->frames > 0 && anyone_in_view(self);
    self->picture_stale |= moving;
    return moving;
}

bool actors_scroll(viewer *self, double notches)
{
    actors *own = &self->actors;
    if (own->following)
        own->zoom = relief_clamp(own->zoom - notches * ZOOM_PER_NOTCH, -1, 4);
    return own->following;
}

static void load_character(viewer *self, const char *model)
{
    relief_scene scene = *viewer_scene(self);
    relief_vec3 at = navigator_ground_ahead(&self->navigator, camera_of(self));
    int count = scene.character.crowd.count;
    scene.character = relief_character_defaults();
    scene.character.model = model;
    scene.character.crowd.count = count > 0 ? count : 1;
    scene.character.crowd.at[0] = at.x;
    scene.character.crowd.at[1] = at.y;
    scene.time = scene.character_count ? scene.time : 0;
    viewer_load(self, &scene, self->world->scene_file, LOAD_ADDITION);
}

/* A scene names a character once, so several frames stand for their folder. */
void actors_add(viewer *self, const char *const *paths, int count)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(paths[0]) - paths[0]), paths[0]);
    load_character(self, count > 1 ? folder : paths[0]);
}

void actors_follow(viewer *self, int which)
{
    (void)which;
    if (cast_of(self)->solo) {
        viewer_say(self, "Steering needs a terrain: drop one on the window");
    } else if (cast_of(self)->count == 0) {
        self->actors.wanted = true;
        load_character(self, "walker");
    } else if (!self->actors.following) {
        start_following(self);
    }
}

static void say_clock(viewer *self)
{
    const actors *own = &self->actors;
    const relief_clip *clip = cast_of(self)->troupes[0].clip;
    double time = viewer_scene(self)->time;
    if (cast_of(self)->solo && clip->duration > 0)
        time = clip->once ? fmin(time, clip->duration)
                          : time - floor(time / clip->duration) * clip->duration;
    viewer_say(self, "%s %.3f s, speed ×%g", own->paused ? "Paused at" : "Playing from", time,
               ldexp(1, own->doublings));
    self->picture_stale = true;
}

/* Space also jumps and climbs, so it pauses only an orbit. */
static void pause_or_play(viewer *self, int which)
{
    if (which == 1 && self->navigator.mode != TRAVEL_ORBIT)
        return;
    const relief_clip *clip = cast_of(self)->troupes[0].clip;
    double *time = &viewer_scene(self)->time;
    bool ended = cast_of(self)->solo && clip->once && *time >= clip->duration;
    self->actors.paused = !self->actors.paused && !ended;
    *time = ended ? 0 : *time;
    say_clock(self);
}

/* To the keys, and to the poses half-way between them. */
static void step(viewer *self, int which)
{
    double rate = 2 * cast_of(self)->troupes[0].character.clip.key_rate;
    double *time = &viewer_scene(self)->time;
    *time = (round(*time * rate) + (which ? 1 : -1)) / rate;
    self->actors.paused = true;
    say_clock(self);
}

static void change_speed(viewer *self, int which)
{
    int doublings = self->actors.doublings + (which ? 1 : -1);
    if (abs(doublings) <= MOST_DOUBLINGS)
        self->actors.doublings = doublings;
    say_clock(self);
}

static void toggle_interpolation(viewer *self, int which)
{
    (void)which;
    relief_scene scene = *viewer_scene(self);
    bool linear = cast_of(self)->troupes[0].clip->interpolation == RELIEF_INTERPOLATION_SMOOTH;
    for (int k = 0; k <= scene.character_count; k++)
        cast_entry(&scene, k)->clip.interpolation =
            linear ? RELIEF_INTERPOLATION_LINEAR : RELIEF_INTERPOLATION_SMOOTH;
    viewer_load(self, &scene, self->world->scene_file, LOAD_ADDITION);
}

static void next_clip(viewer *self, int which)
{
    (void)which;
    const troupe *first = &cast_of(self)->troupes[0];
    const relief_lines *names = &first->clip->animations;
    if (names->count < 2) {
        viewer_say(self, "It has no other clip");
        return;
    }
    relief_scene scene = *viewer_scene(self);
    cast_entry(&scene, first->entry)->clip.name =
        names->items[(size_t)(first->clip->animation + 1) % names->count];
    viewer_load(self, &scene, self->world->scene_file, LOAD_ADDITION);
}

static bool has_cast(const viewer *self)
{
    return self->world && cast_of(self)->count > 0;
}

static const key_row clock_rows[] = {
    {"/ Space", "Pause or play", {'/', ' '}, pause_or_play, false},
    {"; '", "Step back, forward", {';', '\''}, step, true},
    {"8 9", "Slower, faster", {'8', '9'}, change_speed, false},
    {"7", "Smooth or linear poses", {'7'}, toggle_interpolation, false},
    {"6", "Next clip", {'6'}, next_clip, false},
    {0},
};

const key_group character_keys = {"Characters", clock_rows, has_cast};
