/* Reading a body from its keys alone: where the ground is, which way it faces and how far it
 * strides. Feet go back low and forward high, and one that is down moves as the ground does. */
#include "clip_parts.h"

#include "base/memory.h"

#include <string.h>

/* Lengths, in heights of the body. */
#define FOOT_HEIGHT 0.08  /* A foot is whatever comes this near the ground. */
#define PLANTED 0.04      /* It is down while it stays this near. */
#define LEAST_LOOP 0.0005 /* The area of the loop that it makes, in heights squared. */
#define LEAST_TRAVEL 0.25
#define SAME_POSE 0.002

/* Of the body's size: how far apart two poses of one gait may be. A fall ends farther off. */
#define SAME_GAIT 0.3

/* Shares of the ground's speed. */
#define GOING 0.4
#define STILL 0.2

#define NEAR_AXIS 5.0 /* Degrees. A gait that is so little off an axis only limps or sways. */

typedef struct bounds {
    relief_vec3 low, high;
} bounds;

/* Where a position is along the body's right, forward and up. */
static relief_vec3 body_point(const relief_clip *clip, int knot, size_t index)
{
    const relief_body *body = &clip->body;
    relief_vec3 point =
        relief_vec3_sub(relief_point_at(relief_knot_pose(clip, knot), index), body->origin);
    return (relief_vec3){relief_vec3_dot(point, body->right), relief_vec3_dot(point, body->forward),
                         relief_vec3_dot(point, body->up)};
}

static bounds bounds_of(const relief_clip *clip, int first_knot, int end_knot)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int knot = first_knot; knot < end_knot; knot++) {
        for (size_t k = 0; k < clip->model->position_count; k++) {
            relief_vec3 p = body_point(clip, knot, k);
            box.low =
                (relief_vec3){p.x < box.low.x ? p.x : box.low.x, p.y < box.low.y ? p.y : box.low.y,
                              p.z < box.low.z ? p.z : box.low.z};
            box.high = (relief_vec3){p.x > box.high.x ? p.x : box.high.x,
                                     p.y > box.high.y ? p.y : box.high.y,
                                     p.z > box.high.z ? p.z : box.high.z};
        }
    }
    return box;
}

static relief_vec3 middle_of(bounds box)
{
    return relief_vec3_scale(relief_vec3_add(box.low, box.high), 0.5);
}

/* `forward` is a level unit vector, with z up. */
static void turn_body(relief_body *body, relief_vec3 forward, relief_axes axes)
{
    body->up = relief_vec3_to_axes(relief_vec3_make(0, 0, 1), axes);
    body->forward = relief_vec3_to_axes(forward, axes);
    body->right = relief_vec3_cross(body->forward, body->up);
}

/* Whether the last key, less the travel since the first, is a pose that could lead into that. */
static bool ends_as_it_starts(const relief_clip *clip, relief_vec3 traveled)
{
    size_t count = clip->model->position_count;
    double squares = 0;
    for (size_t k = 0; k < count; k++) {
        relief_vec3 moved =
            relief_vec3_sub(body_point(clip, clip->key_count - 1, k), body_point(clip, 0, k));
        relief_vec3 change = relief_vec3_sub(moved, traveled);
        squares += relief_vec3_dot(change, change);
    }
    bounds box = bounds_of(clip, 0, 1);
    relief_vec3 size = relief_vec3_sub(box.high, box.low);
    return sqrt(squares / (double)count) <= SAME_GAIT * fmax(size.z, fmax(size.x, size.y));
}

relief_vec3 relief_clip_hold_in_place(relief_clip *clip, relief_axes axes)
{
    turn_body(&clip->body, relief_vec3_make(0, 1, 0), axes);
    int last = clip->key_count - 1;
    if (last < 2)
        return (relief_vec3){0};
    bounds first = bounds_of(clip, 0, 1);
    relief_vec3 whole =
        relief_vec3_sub(middle_of(bounds_of(clip, last, last + 1)), middle_of(first));
    relief_vec3 half =
        relief_vec3_sub(middle_of(bounds_of(clip, last / 2, last / 2 + 1)), middle_of(first));
    whole.z = half.z = 0;
    relief_vec3 travel = relief_vec3_scale(whole, 1 / clip->times[last]);
    double distance = relief_vec3_length(whole);
    double unsteady = relief_vec3_length(relief_vec3_along(half, travel, -clip->times[last / 2]));
    if (distance <= LEAST_TRAVEL * (first.high.z - first.low.z) || unsteady > distance / 4 ||
        !ends_as_it_starts(clip, whole))
        return (relief_vec3){0};
    relief_vec3 back = relief_vec3_to_axes(relief_vec3_scale(travel, -1), axes);
    for (int key = 1; key <= last; key++) {
        float *pose = relief_knot_pose(clip, key);
        for (size_t k = 0; k < clip->model->position_count; k++)
            relief_point_set(pose, k,
                             relief_vec3_along(relief_point_at(pose, k), back, clip->times[key]));
    }
    return travel;
}

bool relief_clip_is_closed(const relief_clip *clip)
{
    const float *first = clip->positions;
    const float *last = relief_knot_pose(clip, clip->key_count - 1);
    double size = 0;
    double apart = 0;
    for (size_t k = 0; k < relief_pose_size(clip); k++) {
        size = fmax(size, fabs((double)first[k] - first[k % 3]));
        apart = fmax(apart, fabs((double)first[k] - last[k]));
    }
    return apart <= SAME_POSE * size;
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The ground is neither the lowest point, which may poke through it, nor the usual one, as a runner
 * is mostly in the air. */
static void find_ground(relief_clip *clip, double *scratch)
{
    relief_body *body = &clip->body;
    body->origin = (relief_vec3){0};
    relief_vec3 middle = {0};
    double top = -INFINITY;
    double breadth = 0;
    for (int key = 0; key < clip->key_count; key++) {
        bounds box = bounds_of(clip, key, key + 1);
        scratch[key] = box.low.z;
        top = fmax(top, box.high.z);
        breadth = fmax(breadth, relief_vec3_distance(box.high, box.low));
        middle = relief_vec3_along(middle, middle_of(box), 1.0 / clip->key_count);
    }
    qsort(scratch, (size_t)clip->key_count, sizeof *scratch, compare_doubles);
    double ground = scratch[clip->key_count / 4];
    body->height = top - ground > 1e-3 * breadth ? top - ground : breadth > 0 ? breadth : 1;
    body->origin =
        relief_vec3_along(relief_vec3_scale(body->right, middle.x), body->forward, middle.y);
    body->origin = relief_vec3_along(body->origin, body->up, ground);
}

typedef struct foot_list {
    uint32_t *positions;
    size_t count;
} foot_list;

static void find_feet(const relief_clip *clip, foot_list *feet)
{
    for (size_t k = 0; k < clip->model->position_count; k++) {
        int key = 0;
        while (key < clip->key_count &&
               body_point(clip, key, k).z > FOOT_HEIGHT * clip->body.height)
            key++;
        if (key < clip->key_count)
            feet->positions[feet->count++] = (uint32_t)k;
    }
}

/* The line along which the feet move most, pointing the way that they go while they are high: along
 * right and forward. Zero if they make no loops. */
static relief_vec3 gait_direction(const relief_clip *clip, const foot_list *feet)
{
    relief_vec3 area = {0};
    double doubled[2] = {0}; /* The steps at twice their angle, where back and forth agree. */
    for (int key = 0; key < clip->key_count; key++) {
        for (size_t k = 0; k < feet->count; k++) {
            relief_vec3 from = body_point(clip, key, feet->positions[k]);
            relief_vec3 to = body_point(clip, (key + 1) % clip->key_count, feet->positions[k]);
            relief_vec3 step = relief_vec3_sub(to, from);
            area = relief_vec3_along(area, step, (from.z + to.z) / 2);
            doubled[0] += step.y * step.y - step.x * step.x;
            doubled[1] += 2 * step.x * step.y;
        }
    }
    double angle = atan2(doubled[1], doubled[0]) / 2;
    relief_vec3 axis = {sin(angle), cos(angle), 0};
    if (fmin(fabs(axis.x), fabs(axis.y)) < sin(relief_radians(NEAR_AXIS)))
        axis = (relief_vec3){round(axis.x), round(axis.y), 0};
    double loops = relief_vec3_dot(area, axis);
    double least = LEAST_LOOP * clip->body.height * clip->body.height * (double)feet->count;
    return relief_vec3_scale(axis, fabs(loops) > least ? loops : 0);
}

/* The speed at which the lowest point goes back while it is down: the median by distance, since a
 * foot is slow as it lands and leaves. */
static double ground_speed(const relief_clip *clip, const foot_list *feet, double *scratch)
{
    int count = 0;
    for (int key = 0; key < relief_clip_gaps(clip); key++) {
        double lowest = PLANTED * clip->body.height;
        double back = 0;
        for (size_t k = 0; k < feet->count; k++) {
            relief_vec3 from = body_point(clip, key, feet->positions[k]);
            relief_vec3 to = body_point(clip, (key + 1) % clip->key_count, feet->positions[k]);
            if (fmax(from.z, to.z) < lowest && from.y > to.y) {
                lowest = fmax(from.z, to.z);
                back = from.y - to.y;
            }
        }
        if (back > 0)
            scratch[count++] = back / relief_knot_gap(clip, key);
    }
    qsort(scratch, (size_t)count, sizeof *scratch, compare_doubles);
    double below = 0;
    double above = 0;
    int low = 0;
    for (int high = count - 1; low < high;) {
        if (below + scratch[low] < above + scratch[high])
            below += scratch[low++];
        else
            above += scratch[high--];
    }
    return count ? scratch[low] : 0;
}

/* One step, as in a lunge or a kick, makes a loop too, but then the body stands on a foot that
 * stays where it is. In a gait the lowest foot mostly goes back with the ground, or at least none
 * mostly stays. */
static bool keeps_going(const relief_clip *clip, const foot_list *feet, double speed)
{
    double planted = PLANTED * clip->body.height;
    double down = 0; /* Seconds, like the next two. */
    double going = 0;
    double staying = 0;
    for (int key = 0; key < relief_clip_gaps(clip); key++) {
        double gap = relief_knot_gap(clip, key);
        double lowest = planted;
        bool goes = false;
        bool stays = false;
        for (size_t k = 0; k < feet->count; k++) {
            relief_vec3 from = body_point(clip, key, feet->positions[k]);
            relief_vec3 to = body_point(clip, (key + 1) % clip->key_count, feet->positions[k]);
            double height = fmax(from.z, to.z);
            double back = (from.y - to.y) / gap;
            stays |= height < planted && fabs(back) <= STILL * speed;
            if (height < lowest) {
                lowest = height;
                goes = back > GOING * speed;
            }
        }
        down += lowest < planted ? gap : 0;
        going += goes ? gap : 0;
        staying += stays ? gap : 0;
    }
    return going >= down / 2 || staying < down / 2;
}

static double find_stance(const relief_clip *clip, const foot_list *feet)
{
    double hindmost = INFINITY;
    double foremost = -INFINITY;
    for (size_t k = 0; k < feet->count; k++) {
        double mean = 0;
        for (int key = 0; key < clip->key_count; key++)
            mean += body_point(clip, key, feet->positions[k]).y / clip->key_count;
        hindmost = fmin(hindmost, mean);
        foremost = fmax(foremost, mean);
    }
    return fmax(foremost - hindmost, 0);
}

/* The key whose feet are lowest and most nearly under it. */
static int most_restful_key(const relief_clip *clip, const foot_list *feet)
{
    int best = 0;
    double least = INFINITY;
    for (int key = 0; key < clip->key_count; key++) {
        double unrest = 0;
        for (size_t k = 0; k < feet->count; k++) {
            relief_vec3 point = body_point(clip, key, feet->positions[k]);
            unrest += fabs(point.y) + 2 * fabs(point.z);
        }
        best = unrest < least ? key : best;
        least = fmin(least, unrest);
    }
    return best;
}

/* Turns the body to face `way`, and returns the speed of its gait that way: 0 if it has none. */
static double gait_speed(relief_clip *clip, relief_vec3 way, relief_axes axes,
                         const foot_list *feet, double *scratch)
{
    if (!ends_as_it_starts(clip, (relief_vec3){0}))
        return 0;
    turn_body(&clip->body, relief_vec3_unit(way), axes);
    double speed = ground_speed(clip, feet, scratch);
    return keeps_going(clip, feet, speed) ? speed : 0;
}

static void read_gait(relief_clip *clip, const relief_clip_options *options, relief_vec3 travel,
                      const foot_list *feet, double *scratch)
{
    relief_body *body = &clip->body;
    double speed = relief_vec3_length(travel);
    relief_vec3 way = speed > 0 ? travel : gait_direction(clip, feet);
    bool has_way = relief_vec3_length(way) > 0;
    bool told = !isnan(options->facing);
    if (told)
        way = relief_vec3_from_angles(options->facing, 0);
    if (speed == 0 && has_way)
        speed = gait_speed(clip, way, options->axes, feet, scratch);
    turn_body(body, told || speed > 0 ? relief_vec3_unit(way) : relief_vec3_make(0, -1, 0),
              options->axes);
    /* Feet that only shuffle make no stride. */
    if (speed * clip->duration > LEAST_TRAVEL * body->height && speed > 0.1 * body->height)
        body->stride = speed * clip->duration;
}

static bool is_oblique(const relief_body *body)
{
    relief_vec3 ahead = body->forward;
    return fmax(fabs(ahead.x), fmax(fabs(ahead.y), fabs(ahead.z))) < cos(relief_radians(NEAR_AXIS));
}

bool relief_clip_measure_body(relief_clip *clip, const relief_clip_options *options,
                              relief_vec3 travel, bool has_rest, const relief_job *job,
                              relief_error *error)
{
    double *scratch = relief_job_allocate(job, (size_t)clip->key_count, sizeof *scratch, error);
    foot_list feet = {
        relief_job_allocate(job, clip->model->position_count, sizeof(uint32_t), error), 0};
    bool done = scratch && feet.positions;
    if (done) {
        turn_body(&clip->body, relief_vec3_make(0, 1, 0), options->axes);
        find_ground(clip, scratch);
        find_feet(clip, &feet);
        read_gait(clip, options, travel, &feet, scratch);
        if (is_oblique(&clip->body)) /* Its middle is that of a box that has now turned. */
            find_ground(clip, scratch);
        clip->body.stance = find_stance(clip, &feet);
        int rest = clip->key_count;
        if (!has_rest)
            memcpy(relief_knot_pose(clip, rest),
                   relief_knot_pose(clip, most_restful_key(clip, &feet)),
                   relief_pose_size(clip) * sizeof(float));
        bounds standing = bounds_of(clip, rest, rest + 1);
        bounds all = bounds_of(clip, 0, rest + 1);
        clip->body.length = standing.high.y - standing.low.y;
        clip->body.low = all.low;
        clip->body.high = all.high;
    }
    relief_free(scratch);
    relief_free(feet.positions);
    return done;
}
