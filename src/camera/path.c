/* A cubic Hermite spline through camera keys, with tangents after Catmull and Rom, "A Class of
 * Local Interpolating Splines", limited as in Fritsch and Carlson, "Monotone Piecewise Cubic
 * Interpolation", so that a pause or a slow stretch is not overshot. */
#include <relief/path.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "camera/key.h"
#include "field/check.h"

#include <limits.h>

/* Metres. */
#define LEAST_CLEARANCE 2.0
#define FARTHEST 1e12

enum { STRETCHES = 16, MOST_PROBES = 64, REFINEMENTS = 8 };

/* Where in a stretch of a segment the spline falls furthest short of its clearance. */
typedef struct obstacle {
    double t;    /* Of the segment: above 0 and below 1. */
    double lift; /* Metres. */
} obstacle;

/* A key, and the segment that leaves it. */
typedef struct knot {
    relief_camera_key key;
    relief_vec3 eye_velocity, look_velocity;
    double clearance; /* Metres that the eye keeps above the ground here. */
    obstacle obstacles[STRETCHES];
} knot;

struct relief_camera_path {
    const relief_field *ground;
    size_t count;
    knot knots[];
};

bool relief_camera_key_check(const relief_camera_key *key, const relief_camera_key *previous,
                             relief_error *error)
{
    if (!(fabs(key->time) <= FARTHEST && relief_vec3_length(key->eye) <= FARTHEST &&
          relief_vec3_length(key->look) <= FARTHEST))
        return relief_fail(error, RELIEF_ERROR_DATA, "a number is beyond the limit of %g",
                           FARTHEST);
    if (previous && key->time - previous->time < 1e-6)
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the time %.10g is not after the one before it, %.10g", key->time,
                           previous->time);
    return relief_vec3_distance(key->eye, key->look) > 0 ||
           relief_fail(error, RELIEF_ERROR_DATA, "the eye and the looked-at point are the same");
}

static bool check_keys(const relief_camera_key *keys, size_t count, relief_error *error)
{
    if (count == 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a camera path needs a key");
    relief_error cause;
    for (size_t k = 0; k < count; k++)
        if (!relief_camera_key_check(&keys[k], k ? &keys[k - 1] : NULL, &cause))
            return relief_fail(error, cause.status, "camera key %zu: %s", k + 1, cause.message);
    return keys[count - 1].time - keys[0].time <= RELIEF_MAX_PATH_SECONDS ||
           relief_fail(error, RELIEF_ERROR_LIMIT, "a camera path lasts at most %d seconds",
                       RELIEF_MAX_PATH_SECONDS);
}

/* NaN where there is none. */
static double ground_under(const relief_camera_path *path, relief_vec3 point)
{
    return path->ground ? relief_field_height(path->ground, point.x, point.y) : NAN;
}

/* A key near the ground keeps its own clearance, so that the path still meets it. */
static void settle_key(const relief_camera_path *path, knot *at)
{
    double usual = LEAST_CLEARANCE;
    if (path->ground)
        usual = fmax(usual, fmax(path->ground->cell_x, path->ground->cell_y) / 2);
    double ground = ground_under(path, at->key.eye);
    if (at->key.eye.z <= ground)
        at->key.eye.z = ground + usual;
    at->clearance = fmin(usual, at->key.eye.z - ground);
}

/* At a key, from the moves into and out of it and the seconds that they take. */
static relief_vec3 velocity(relief_vec3 in, double in_seconds, relief_vec3 out, double out_seconds)
{
    relief_vec3 mean = relief_vec3_scale(relief_vec3_add(in, out), 1 / (in_seconds + out_seconds));
    double limit =
        3 * fmin(relief_vec3_length(in) / in_seconds, relief_vec3_length(out) / out_seconds);
    double speed = relief_vec3_length(mean);
    return speed > limit ? relief_vec3_scale(mean, limit / speed) : mean;
}

static void set_velocities(relief_camera_path *path)
{
    knot *first = path->knots;
    knot *last = first + path->count - 1;
    bool loops = relief_vec3_distance(first->key.eye, last->key.eye) == 0 &&
                 relief_vec3_distance(first->key.look, last->key.look) == 0;
    for (knot *at = first; at <= last && last > first; at++) {
        const knot *in = at > first ? at - 1 : loops ? last - 1 : at;
        const knot *out = at < last ? at : loops ? first : at - 1;
        double in_seconds = in[1].key.time - in->key.time;
        double out_seconds = out[1].key.time - out->key.time;
        at->eye_velocity = velocity(relief_vec3_sub(in[1].key.eye, in->key.eye), in_seconds,
                                    relief_vec3_sub(out[1].key.eye, out->key.eye), out_seconds);
        at->look_velocity = velocity(relief_vec3_sub(in[1].key.look, in->key.look), in_seconds,
                                     relief_vec3_sub(out[1].key.look, out->key.look), out_seconds);
    }
}

static relief_vec3 hermite(relief_vec3 from, relief_vec3 leaving, relief_vec3 to,
                           relief_vec3 arriving, double seconds, double t)
{
    relief_vec3 point = relief_vec3_mix(from, to, relief_smoothstep(t));
    point = relief_vec3_along(point, leaving, seconds * t * (1 - t) * (1 - t));
    return relief_vec3_along(point, arriving, -seconds * t * t * (1 - t));
}

static relief_vec3 spline_eye(const knot *from, double t)
{
    return hermite(from->key.eye, from->eye_velocity, from[1].key.eye, from[1].eye_velocity,
                   from[1].key.time - from->key.time, t);
}

/* Metres that `eye` must rise at this share of a segment; NaN where there is no ground. */
static double shortfall(const relief_camera_path *path, const knot *from, double t, relief_vec3 eye)
{
    double clearance = from->clearance + (from[1].clearance - from->clearance) * t;
    return ground_under(path, eye) + clearance - eye.z;
}

static void probe(const relief_camera_path *path, const knot *from, double t, obstacle *worst)
{
    double lift = shortfall(path, from, t, spline_eye(from, t));
    if (lift > worst->lift)
        *worst = (obstacle){t, lift};
}

static void find_obstacles(const relief_camera_path *path, knot *from)
{
    double cells = relief_vec3_distance(from->key.eye, from[1].key.eye) /
                   fmin(path->ground->cell_x, path->ground->cell_y);
    int probes = (int)relief_clamp(2 * cells / STRETCHES + 1, 1, MOST_PROBES);
    double spacing = 1.0 / (STRETCHES * probes);
    for (int k = 0; k < STRETCHES * probes; k++)
        probe(path, from, (k + 0.5) * spacing, &from->obstacles[k / probes]);
    /* A crest lies between probes: close in on it. */
    for (obstacle *each = from->obstacles; each < from->obstacles + STRETCHES; each++) {
        for (int k = 0; k < REFINEMENTS && each->lift > 0; k++) {
            double t = each->t;
            probe(path, from, t - ldexp(spacing, -2 - k), each);
            probe(path, from, t + ldexp(spacing, -2 - k), each);
        }
    }
}

relief_camera_path *relief_camera_path_create(const relief_camera_key *keys, size_t count,
                                              const relief_field *ground, relief_error *error)
{
    if (ground && !relief_surface_check(ground, error))
        return NULL;
    if (!check_keys(keys, count, error))
        return NULL;
    /* On the C heap, as there is no job. */
    relief_camera_path *path = relief_allocate(1, sizeof *path + count * sizeof(knot), error);
    if (!path)
        return NULL;
    path->ground = ground;
    path->count = count;
    for (size_t k = 0; k < count; k++) {
        path->knots[k] = (knot){.key = keys[k]};
        path->knots[k].key.time -= keys[0].time;
        settle_key(path, &path->knots[k]);
    }
    set_velocities(path);
    for (size_t k = 0; ground && k + 1 < count; k++)
        find_obstacles(path, &path->knots[k]);
    return path;
}

void relief_camera_path_destroy(relief_camera_path *path)
{
    relief_free(path);
}

double relief_camera_path_duration(const relief_camera_path *path)
{
    return path->knots[path->count - 1].key.time;
}

/* The last knot that is not after `seconds`. */
static const knot *knot_before(const relief_camera_path *path, double seconds)
{
    size_t low = 0;
    for (size_t high = path->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(path->knots[middle].key.time <= seconds ? &low : &high) = middle;
    }
    return &path->knots[low];
}

/* Each obstacle raises a smooth hump that is gone again at both keys. */
static double lift_at(const knot *from, double t)
{
    double lift = 0;
    for (const obstacle *each = from->obstacles; each < from->obstacles + STRETCHES; each++) {
        if (each->lift > 0) {
            double rise = t < each->t ? t / each->t : (1 - t) / (1 - each->t);
            lift = fmax(lift, each->lift * relief_smoothstep(rise));
        }
    }
    return lift;
}

void relief_camera_path_place(const relief_camera_path *path, double seconds, relief_camera *camera)
{
    const knot *from = knot_before(path, seconds);
    camera->eye = from->key.eye;
    camera->look = from->key.look;
    if (seconds <= from->key.time || from == &path->knots[path->count - 1])
        return;
    double span = from[1].key.time - from->key.time;
    double t = (seconds - from->key.time) / span;
    camera->look = hermite(from->key.look, from->look_velocity, from[1].key.look,
                           from[1].look_velocity, span, t);
    camera->eye = spline_eye(from, t);
    /* The humps come from probes; the shortfall catches whatever lies between those. */
    camera->eye.z += fmax(lift_at(from, t), shortfall(path, from, t, camera->eye));
}

int relief_camera_path_frames(const relief_camera_path *path, double fps)
{
    double steps = round(relief_camera_path_duration(path) * fps);
    return 1 + (int)relief_clamp(steps, path->count > 1, INT_MAX - 1);
}

double relief_camera_path_frame_time(const relief_camera_path *path, double fps, int frame)
{
    int steps = relief_camera_path_frames(path, fps) - 1;
    double duration = relief_camera_path_duration(path);
    return frame < steps ? duration * frame / steps : duration;
}
