/* Crowds. Each character's patrol is planned once, so any moment is a look-up. */
#include "patrol.h"
#include "placement.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "field/check.h"
#include "field/pyramid.h"

/* Lengths, in heights of a character. */
#define ELBOW_ROOM 1.3 /* A crowd of n starts within this times the root of n - 1. */
#define LEAST_RANGE 10.0
#define WANDER_CUT 1.5
#define ROUTE_CUT 0.5
#define DETOUR_MARGIN 20.0
#define DRY_MARGIN 0.03

#define USUAL_SPEED 0.78      /* Heights a second, for a clip with no stride. */
#define FASTEST_OWN_SPEED 3.0 /* The same; a cartoon's run can imply far more. */
#define SPEED_SPREAD 0.1      /* Wanderers at their clip's own pace differ by up to this share. */

enum { START_TRIES = 4000, TRIES_TO_DOUBLE = 150, MEMBERS_A_TASK = 64 };

typedef struct member {
    relief_patrol patrol;
    double along; /* At time 0. */
    double speed;
    double head_start; /* Seconds into the clip. */
    double facing[2];  /* If it has nowhere to go. */
} member;

struct relief_crowd {
    const relief_clip *clip;
    relief_crowd_options options; /* With everything filled in but the route. */
    relief_footing ground;
    double spread; /* Metres from `at` within which they start. */
    bool varied;
    member *members;
    relief_corner_turn *corners;
};

relief_crowd_options relief_crowd_defaults(void)
{
    return (relief_crowd_options){.count = 1,
                                  .height = 1.8,
                                  .speed = NAN,
                                  .at = {NAN, NAN},
                                  .range = NAN,
                                  .water = NAN,
                                  .max_slope = 35,
                                  .seed = 1};
}

double relief_crowd_speed(const relief_clip *clip, double height)
{
    double pace = relief_clip_pace(clip, height);
    return pace > 0 ? fmin(pace, FASTEST_OWN_SPEED * height) : USUAL_SPEED * height;
}

static bool check_options(const relief_crowd_options *options, const relief_field *field,
                          relief_error *error)
{
    if (options->count > RELIEF_MAX_CROWD)
        return relief_fail(error, RELIEF_ERROR_LIMIT, "crowd: %d is above the limit of %d",
                           options->count, RELIEF_MAX_CROWD);
    const char *wrong = options->count < 0                                      ? "crowd"
                        : !(options->height > 0 && options->height <= 1e6)      ? "height"
                        : options->speed < 0 || options->speed > 1e6            ? "speed"
                        : options->range <= 0 || isinf(options->range)          ? "range"
                        : !(options->max_slope > 0 && options->max_slope <= 90) ? "slope"
                        : options->route && options->waypoint_count < 2         ? "route"
                                                                                : NULL;
    if (wrong)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: not a value that characters can have",
                           wrong);
    for (int k = 0; options->route && k < options->waypoint_count; k++) {
        const double *point = options->route + 2 * (size_t)k;
        if (isnan(relief_field_height(field, point[0], point[1])))
            return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                               "route: %g,%g is not on the terrain, which ends at %g,%g", point[0],
                               point[1], relief_field_extent_x(field),
                               relief_field_extent_y(field));
    }
    return true;
}

static void settle_options(relief_crowd *crowd, const relief_field *field)
{
    relief_crowd_options *options = &crowd->options;
    double height = options->height;
    relief_vec3 at = {isnan(options->at[0]) ? relief_field_extent_x(field) / 2 : options->at[0],
                      isnan(options->at[1]) ? relief_field_extent_y(field) / 2 : options->at[1], 0};
    at = relief_field_clamp(field, at);
    options->at[0] = at.x;
    options->at[1] = at.y;
    crowd->spread = options->count < 2      ? 0
                    : isnan(options->range) ? ELBOW_ROOM * height * sqrt(options->count - 1)
                                            : options->range;
    if (isnan(options->range))
        options->range = fmax(LEAST_RANGE * height, 1.25 * crowd->spread);
    crowd->varied = isnan(options->speed) && !options->route && options->count > 1;
    if (isnan(options->speed))
        options->speed = relief_crowd_speed(crowd->clip, height);
    double cell = fmin(field->cell_x, field->cell_y);
    crowd->ground = (relief_footing){
        .field = field,
        .shore = isnan(options->water) ? -INFINITY : options->water + DRY_MARGIN * height,
        .steepest = tan(relief_radians(options->max_slope)),
        .step = relief_clamp(cell / 4, height / 8, height / 2)};
}

static relief_vec3 home_of(const relief_crowd *crowd)
{
    return relief_vec3_make(crowd->options.at[0], crowd->options.at[1], 0);
}

/* A random point with room for a step, within `spread` of home if there is one. */
static bool find_start(const relief_crowd *crowd, double spread, uint64_t *random,
                       relief_vec3 *start)
{
    const relief_field *field = crowd->ground.field;
    double widest = relief_field_extent_x(field) + relief_field_extent_y(field);
    double step = fmin(crowd->options.height, widest / 16);
    for (int tries = 0; tries < START_TRIES; tries++) {
        spread = fmin(spread, widest);
        relief_vec3 point =
            relief_vec3_along(home_of(crowd), relief_random_in_disc(random), spread);
        relief_vec3 way = relief_vec3_unit(relief_random_in_disc(random));
        if (relief_footing_allows(&crowd->ground, point) &&
            relief_footing_is_clear(&crowd->ground, point, relief_vec3_along(point, way, step))) {
            *start = point;
            return true;
        }
        spread += fmax(spread, 4 * step) / TRIES_TO_DOUBLE;
    }
    return false;
}

/* Moves home to walkable ground near it, allowing steeper ground if there is none. */
static bool find_home(relief_crowd *crowd, const relief_job *job)
{
    uint64_t random = crowd->options.seed;
    relief_vec3 home = home_of(crowd);
    double asked = crowd->ground.steepest;
    while (!find_start(crowd, 0, &random, &home)) {
        if (isinf(crowd->ground.steepest))
            return false;
        crowd->ground.steepest = crowd->ground.steepest < 8 ? 2 * crowd->ground.steepest : INFINITY;
    }
    if (crowd->ground.steepest > asked)
        relief_job_note(job, "no ground is gentler than %g°, so the characters take up to %.0f°",
                        crowd->options.max_slope, relief_degrees(atan(crowd->ground.steepest)));
    double moved = relief_vec3_distance(home, home_of(crowd));
    if (moved > crowd->options.range)
        relief_job_note(job,
                        "the characters start %.0f m away, at %.0f,%.0f, on dry, gentle ground",
                        moved, home.x, home.y);
    crowd->options.at[0] = home.x;
    crowd->options.at[1] = home.y;
    return true;
}

static void plan_wanderer(relief_crowd *crowd, int index)
{
    const relief_crowd_options *options = &crowd->options;
    uint64_t random = options->seed;
    random = relief_random_next(&random) ^ relief_hash((uint32_t)index);
    member *one = &crowd->members[index];
    relief_vec3 facing = relief_vec3_unit(relief_random_in_disc(&random));
    *one = (member){.patrol.corners = crowd->corners + (size_t)index * RELIEF_MOST_WANDER_CORNERS,
                    .speed = options->speed,
                    .facing = {facing.x, facing.y}};
    if (crowd->varied)
        one->speed *= 1 + relief_random_between(&random, -SPEED_SPREAD, SPEED_SPREAD);
    if (index > 0 && !crowd->clip->once)
        one->head_start = relief_random_between(&random, 0, crowd->clip->duration);
    relief_vec3 start = home_of(crowd);
    find_start(crowd, crowd->spread, &random, &start);
    double away = relief_vec3_distance(start, home_of(crowd));
    double range = away > options->range ? away + 3 * options->height : options->range;
    relief_patrol_wander(&one->patrol, &crowd->ground, start, home_of(crowd), range,
                         options->height, &random);
    relief_patrol_round(&one->patrol, &crowd->ground, WANDER_CUT * options->height);
    one->along = one->patrol.corners[0].cut; /* The middle of the turn at the start. */
    if (one->speed == 0)
        one->patrol.count = 1;
}

static void plan_wanderers(void *context, int task, int worker)
{
    (void)worker;
    relief_crowd *crowd = context;
    for (int k = task * MEMBERS_A_TASK; k < (task + 1) * MEMBERS_A_TASK && k < crowd->options.count;
         k++)
        plan_wanderer(crowd, k);
}

static bool plan_wandering(relief_crowd *crowd, const relief_job *job, relief_error *error)
{
    if (!find_home(crowd, job)) {
        relief_job_note(job, "there is no dry ground for the characters");
        crowd->options.count = 0;
    }
    int count = crowd->options.count;
    crowd->corners = relief_job_allocate(job, (size_t)count * RELIEF_MOST_WANDER_CORNERS,
                                         sizeof *crowd->corners, error);
    return crowd->corners && relief_parallel_stage(job, "planning walks",
                                                   (count + MEMBERS_A_TASK - 1) / MEMBERS_A_TASK,
                                                   plan_wanderers, crowd, error);
}

static bool list_route(const relief_crowd *crowd, relief_waypoints *points, const relief_job *job,
                       relief_error *error)
{
    const relief_crowd_options *options = &crowd->options;
    for (int k = 0; k < options->waypoint_count; k++) {
        const double *here = options->route + 2 * (size_t)k;
        const double *next = options->route + 2 * (size_t)((k + 1) % options->waypoint_count);
        relief_vec3 from = {here[0], here[1], 0};
        relief_vec3 to = {next[0], next[1], 0};
        bool found = false;
        if (relief_vec3_distance(to, from) == 0)
            continue;
        if (!relief_job_progress(job, "planning walks", (double)k / options->waypoint_count,
                                 error) ||
            !relief_waypoints_add(points, from, job, error) ||
            !relief_footing_find_way(&crowd->ground, from, to, DETOUR_MARGIN * options->height,
                                     points, &found, job, error))
            return false;
        if (!found)
            relief_job_note(
                job, "route: no dry, gentle way from %.10g,%.10g to %.10g,%.10g; going straight",
                from.x, from.y, to.x, to.y);
    }
    return points->count > 0 ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT, "route: all of its waypoints are one point");
}

static bool plan_route(relief_crowd *crowd, const relief_job *job, relief_error *error)
{
    relief_waypoints points = {0};
    if (list_route(crowd, &points, job, error))
        crowd->corners = relief_job_allocate(job, points.count, sizeof *crowd->corners, error);
    for (size_t k = 0; crowd->corners && k < points.count; k++)
        crowd->corners[k] = (relief_corner_turn){.x = points.items[k].x, .y = points.items[k].y};
    relief_free(points.items);
    if (!crowd->corners)
        return false;
    const relief_crowd_options *options = &crowd->options;
    relief_patrol patrol = {.corners = crowd->corners, .count = (int)points.count};
    relief_patrol_round(&patrol, &crowd->ground, ROUTE_CUT * options->height);
    for (int k = 0; k < options->count; k++)
        crowd->members[k] =
            (member){.patrol = patrol,
                     .along = patrol.corners[0].cut + patrol.length * k / options->count,
                     .speed = options->speed};
    return true;
}

relief_crowd *relief_crowd_create(const relief_field *field, const relief_clip *clip,
                                  const relief_crowd_options *options, const relief_job *job,
                                  relief_error *error)
{
    if (!relief_surface_check(field, error))
        return NULL;
    relief_crowd_options chosen = options ? *options : relief_crowd_defaults();
    relief_crowd *crowd = check_options(&chosen, field, error)
                              ? relief_job_allocate(job, 1, sizeof *crowd, error)
                              : NULL;
    if (!crowd)
        return NULL;
    *crowd = (relief_crowd){
        .clip = clip,
        .options = chosen,
        .members = relief_job_allocate(job, (size_t)chosen.count, sizeof(member), error)};
    settle_options(crowd, field);
    if (crowd->members && (chosen.route ? plan_route : plan_wandering)(crowd, job, error))
        return crowd;
    relief_crowd_destroy(crowd);
    return NULL;
}

void relief_crowd_destroy(relief_crowd *crowd)
{
    if (!crowd)
        return;
    relief_free(crowd->members);
    relief_free(crowd->corners);
    relief_free(crowd);
}

int relief_crowd_count(const relief_crowd *crowd)
{
    return crowd->options.count;
}

void relief_crowd_place(const relief_crowd *crowd, double seconds, relief_placement *placements)
{
    const relief_field *field = crowd->ground.field;
    double pace = relief_clip_pace(crowd->clip, crowd->options.height);
    for (int k = 0; k < crowd->options.count; k++) {
        const member *one = &crowd->members[k];
        relief_patrol_spot spot = {.point = {one->patrol.corners->x, one->patrol.corners->y, 0},
                                   .facing = {one->facing[0], one->facing[1], 0}};
        if (one->patrol.count > 1)
            spot = relief_patrol_at(&one->patrol, one->along + one->speed * seconds);
        spot.point.z = relief_field_height(field, spot.point.x, spot.point.y);
        placements[k] = (relief_placement){
            .feet = spot.point,
            .facing = {spot.facing.x, spot.facing.y},
            .height = crowd->options.height,
            .seconds = one->head_start + (pace > 0 ? spot.walked / pace : seconds),
            .rest = pace > 0 && (one->patrol.count < 2 || one->speed == 0)};
        relief_placement_read_slope(&placements[k], &crowd->clip->body, field);
    }
}
