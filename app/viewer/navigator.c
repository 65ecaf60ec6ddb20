#include "viewer/navigator.h"

#define GLIDE_SECONDS 0.7
#define ZOOM_SECONDS 0.06 /* For most of a notch to take effect. */
#define ZOOM_PER_NOTCH 0.2
#define PACE_PER_NOTCH 1.25
#define ORBIT_DEGREES 220.0 /* For a drag of the window's height. */
#define MOUSE_LOOK_DEGREES 0.12
#define FAST_FACTOR 4.0
#define WALKER_LOOK_DISTANCE 20.0 /* Metres to a walker's looked-at point. */

static const relief_field *field_of(const navigator *self)
{
    return relief_pyramid_field(self->ground);
}

static double span_of(const relief_field *field)
{
    return hypot(relief_field_extent_x(field), relief_field_extent_y(field));
}

/* Where the camera will be once it has stopped gliding. */
static relief_camera *goal(navigator *self)
{
    return self->gliding ? &self->glide_to : &self->camera;
}

static void glide_to(navigator *self, relief_camera camera)
{
    navigator_stop_playing(self);
    self->camera.ortho = camera.ortho;
    self->glide_from = self->camera;
    self->glide_to = camera;
    self->glide_t = 0;
    self->gliding = true;
    self->zoom_left = 0;
    self->drag = DRAG_NONE;
}

/* The user takes over from a path, or from a glide that need not end anywhere in particular. */
static void take_over(navigator *self)
{
    navigator_stop_playing(self);
    self->gliding &= self->mode == TRAVEL_WALK;
}

void navigator_start(navigator *self, const relief_pyramid *ground, const relief_camera *camera)
{
    navigator_stop_playing(self);
    *self = (navigator){.ground = ground, .camera = *camera, .pace = 1, .water = NAN};
}

static relief_walk_options gait(const navigator *self)
{
    relief_walk_options options = relief_walk_defaults();
    options.walk_speed *= self->pace;
    options.run_speed *= self->pace;
    options.water = self->water;
    return options;
}

/* The camera of a walker who stands at `place` and faces as the present camera does. */
static relief_camera stand_at(navigator *self, relief_vec3 place, double pitch)
{
    relief_walk_options options = gait(self);
    self->walker = relief_walker_start(field_of(self), place, &options);
    relief_vec3 eye = relief_walker_eye(field_of(self), &self->walker, &options);
    relief_vec3 ahead = relief_vec3_from_angles(relief_camera_heading(&self->camera), pitch);
    return (relief_camera){eye, relief_vec3_along(eye, ahead, WALKER_LOOK_DISTANCE),
                           self->camera.fov, false};
}

void navigator_change_ground(navigator *self, const relief_pyramid *ground)
{
    navigator_stop_playing(self);
    self->ground = ground;
    if (self->mode == TRAVEL_WALK)
        *goal(self) = stand_at(self, goal(self)->eye, relief_camera_pitch(goal(self)));
}

/* The mean height of the ground or water around the looked-at point, which may itself be far from
 * both. With none there, that of the terrain's middle. */
static double height_in_view(const navigator *self, const relief_camera *camera)
{
    enum { REACH = 3 };
    double step = relief_vec3_distance(camera->eye, camera->look) / (4 * REACH);
    double sum = 0;
    int count = 0;
    for (int j = -REACH; j <= REACH; j++) {
        for (int i = -REACH; i <= REACH; i++) {
            double height = relief_field_height(field_of(self), camera->look.x + i * step,
                                                camera->look.y + j * step);
            sum += isnan(height) ? 0 : fmax(height, self->water);
            count += !isnan(height);
        }
    }
    relief_span span = relief_pyramid_span(self->ground);
    return count > 0 ? sum / count : (span.low + span.high) / 2;
}

void navigator_follow_scale(navigator *self, double factor)
{
    relief_camera *camera = goal(self);
    double below = relief_field_height(field_of(self), camera->eye.x, camera->eye.y);
    double followed =
        self->mode == TRAVEL_ORBIT || isnan(below) ? height_in_view(self, camera) : below;
    double rise = followed - followed / factor;
    /* An eye above the ground keeps at least half of its clearance. */
    double clearance = camera->eye.z - below / factor;
    if (clearance > 0)
        rise = fmax(rise, below + clearance / 2 - camera->eye.z);
    *camera = relief_camera_shift(camera, (relief_vec3){0, 0, rise});
    self->zoom_left = 0;
    navigator_change_ground(self, self->ground);
}

double navigator_curvature(const navigator *self, const relief_view *view)
{
    return self->flat_earth ? 0 : relief_view_curvature(view, field_of(self));
}

relief_vec3 navigator_ground_ahead(const navigator *self, const relief_camera *camera)
{
    relief_hit hit = {.point = camera->look};
    relief_view view = relief_camera_view(camera, 1, 1);
    relief_view_pick(&view, navigator_curvature(self, &view), self->ground, view.axis_x,
                     view.axis_y, &hit);
    return relief_vec3_distance(hit.point, camera->eye) > 0 ? hit.point : camera->look;
}

void navigator_set_mode(navigator *self, travel_mode mode)
{
    travel_mode was = self->mode;
    relief_camera camera = *goal(self);
    const relief_field *field = field_of(self);
    self->mode = mode;
    if (mode == was)
        return;
    if (mode == TRAVEL_WALK) {
        bool over_ground = !isnan(relief_field_height(field, camera.eye.x, camera.eye.y));
        bool drops = was == TRAVEL_FLY && over_ground;
        camera = stand_at(self, drops ? camera.eye : navigator_ground_ahead(self, &camera), -4);
    } else if (mode == TRAVEL_FLY) {
        camera.ortho = false;
        camera = relief_camera_fly(&camera, field, &(relief_fly_input){0}, 0);
    } else if (was == TRAVEL_WALK) {
        camera.look = self->walker.feet;
        relief_vec3 back = relief_vec3_from_angles(relief_camera_heading(&self->camera) + 180, 35);
        camera.eye =
            relief_vec3_along(camera.look, back, fmax(span_of(field) / 8, WALKER_LOOK_DISTANCE));
        camera = relief_camera_fly(&camera, field, &(relief_fly_input){0}, 0);
    } else {
        camera.look = navigator_ground_ahead(self, &camera);
    }
    glide_to(self, camera);
}

void navigator_return_to(navigator *self, const relief_camera *camera)
{
    self->mode = TRAVEL_ORBIT;
    glide_to(self, *camera);
}

void navigator_play(navigator *self, relief_camera_path *path)
{
    navigator_stop_playing(self);
    self->mode = self->mode == TRAVEL_WALK ? TRAVEL_FLY : self->mode;
    self->gliding = false;
    self->zoom_left = 0;
    self->path = path;
    self->path_seconds = 0;
}

void navigator_stop_playing(navigator *self)
{
    relief_camera_path_destroy(self->path);
    self->path = NULL;
}

/* Where the cursor misses the ground, `point` is on its ray, as far as the looked-at point. */
static bool aim(const navigator *self, const window_state *screen, relief_vec3 *point)
{
    relief_camera camera = relief_camera_unclip(&self->camera, self->ground);
    relief_view view = relief_camera_view(&camera, screen->width, screen->height);
    relief_vec3 origin;
    relief_vec3 direction;
    double x = screen->captured ? view.axis_x : screen->cursor_x;
    double y = screen->captured ? view.axis_y : screen->cursor_y;
    relief_view_ray(&view, x, y, &origin, &direction);
    relief_hit hit;
    bool found =
        relief_view_pick(&view, navigator_curvature(self, &view), self->ground, x, y, &hit);
    *point =
        found ? hit.point
              : relief_vec3_along(origin, direction, relief_vec3_distance(camera.eye, camera.look));
    return found;
}

bool navigator_pick(const navigator *self, const window_state *screen, relief_vec3 *point)
{
    return (screen->hovered || screen->captured) && aim(self, screen, point);
}

void navigator_grab(navigator *self, const window_state *screen, bool to_pan)
{
    self->drag = to_pan && self->mode != TRAVEL_WALK ? DRAG_PAN : DRAG_TURN;
    if (!aim(self, screen, &self->pivot))
        self->pivot = self->camera.look;
}

void navigator_let_go(navigator *self)
{
    self->drag = DRAG_NONE;
}

/* The pivot stays under the cursor. */
static void pan(navigator *self, const window_state *screen, double right, double down)
{
    relief_view view = relief_camera_view(&self->camera, screen->width, screen->height);
    double metres = (view.ortho ? 1 : relief_view_project(&view, self->pivot).z) / view.focal;
    relief_vec3 offset = relief_vec3_along(relief_vec3_scale(view.right, -right), view.up, down);
    self->camera = relief_camera_shift(&self->camera, relief_vec3_scale(offset, metres));
}

void navigator_move_mouse(navigator *self, const window_state *screen, double right, double down)
{
    if (self->drag == DRAG_NONE && !screen->captured)
        return;
    take_over(self);
    relief_camera *camera = goal(self);
    bool orbits = self->mode == TRAVEL_ORBIT;
    double degrees = orbits ? ORBIT_DEGREES / screen->height
                            : MOUSE_LOOK_DEGREES * camera->fov / 60 / screen->scale;
    if (self->drag == DRAG_PAN)
        pan(self, screen, right, down);
    else
        *camera = relief_camera_turn(camera, orbits ? self->pivot : camera->eye, right * degrees,
                                     -down * degrees);
}

void navigator_scroll(navigator *self, const window_state *screen, double notches)
{
    take_over(self);
    if (self->mode != TRAVEL_ORBIT) {
        self->pace = relief_clamp(self->pace * pow(PACE_PER_NOTCH, notches), 0.01, 100);
        return;
    }
    aim(self, screen, &self->zoom_target);
    const relief_field *field = field_of(self);
    double nearest = fmin(1, fmin(field->cell_x, field->cell_y));
    double now = fmax(relief_vec3_distance(self->camera.eye, self->zoom_target), nearest / 2);
    double farthest = 20 * span_of(field) / tan(relief_radians(self->camera.fov) / 2);
    self->zoom_left = relief_clamp(self->zoom_left - notches * ZOOM_PER_NOTCH,
                                   fmin(log(nearest / now), 0), fmax(log(farthest / now), 0));
}

void navigator_go_there(navigator *self, const window_state *screen)
{
    relief_vec3 there;
    if (!aim(self, screen, &there) || relief_vec3_distance(there, self->camera.eye) < 1e-3)
        return;
    relief_camera camera = self->camera;
    if (camera.ortho)
        camera = relief_camera_shift(&camera, relief_vec3_sub(there, camera.look));
    camera.look = there;
    glide_to(self,
             self->mode == TRAVEL_WALK
                 ? stand_at(self, there, -4)
                 : relief_camera_zoom(&camera, there, self->mode == TRAVEL_FLY ? 0.15 : 0.35));
}

static bool advance_orbit(navigator *self, const held_keys *keys, double seconds)
{
    double zoom =
        self->zoom_left * (fabs(self->zoom_left) < 0.01 ? 1 : -expm1(-seconds / ZOOM_SECONDS));
    if (zoom != 0)
        self->camera = relief_camera_zoom(&self->camera, self->zoom_target, exp(zoom));
    self->zoom_left -= zoom;
    double heading = relief_camera_heading(&self->camera);
    relief_vec3 push = relief_vec3_along((relief_vec3){0, 0, keys->up},
                                         relief_vec3_from_angles(heading, 0), keys->forward);
    push = relief_vec3_along(push, relief_vec3_from_angles(heading + 90, 0), keys->right);
    double metres = relief_vec3_distance(self->camera.eye, self->camera.look) * seconds / 2;
    self->camera = relief_camera_shift(
        &self->camera, relief_vec3_scale(push, metres * (keys->fast ? FAST_FACTOR : 1)));
    return self->zoom_left != 0;
}

static bool advance_walk(navigator *self, const held_keys *keys, double seconds)
{
    relief_walk_options options = gait(self);
    relief_walk_input input = {relief_camera_heading(&self->camera), keys->forward, keys->right,
                               keys->fast, keys->jump};
    self->walker = relief_walker_step(field_of(self), self->walker, &input, seconds, &options);
    relief_vec3 eye = relief_walker_eye(field_of(self), &self->walker, &options);
    self->camera = relief_camera_shift(&self->camera, relief_vec3_sub(eye, self->camera.eye));
    return !self->walker.grounded || self->walker.jump_waiting ||
           relief_vec3_length(self->walker.velocity) > 0;
}

static void advance_glide(navigator *self, double seconds)
{
    self->glide_t += seconds / GLIDE_SECONDS;
    self->gliding = self->glide_t < 1;
    self->camera = relief_camera_glide(&self->glide_from, &self->glide_to, self->glide_t);
    if (self->mode != TRAVEL_ORBIT)
        self->camera = relief_camera_fly(&self->camera, field_of(self), &(relief_fly_input){0}, 0);
}

bool navigator_advance(navigator *self, const held_keys *keys, double seconds)
{
    bool pushed = keys->forward != 0 || keys->right != 0 || keys->up != 0 ||
                  (keys->jump && self->mode != TRAVEL_ORBIT);
    if (pushed)
        take_over(self);
    if (self->path) {
        double duration = relief_camera_path_duration(self->path);
        self->path_seconds = duration > 0 ? fmod(self->path_seconds + seconds, duration) : 0;
        relief_camera_path_place(self->path, self->path_seconds, &self->camera);
        return duration > 0;
    }
    if (self->gliding) {
        advance_glide(self, seconds);
        return true;
    }
    if (self->mode == TRAVEL_ORBIT)
        return advance_orbit(self, keys, seconds) || pushed;
    if (self->mode == TRAVEL_WALK)
        return advance_walk(self, keys, seconds) || pushed;
    relief_fly_input input = {keys->forward, keys->right, keys->jump ? 1 : keys->up,
                              self->pace * (keys->fast ? FAST_FACTOR : 1)};
    self->camera = relief_camera_fly(&self->camera, field_of(self), &input, seconds);
    return pushed;
}
