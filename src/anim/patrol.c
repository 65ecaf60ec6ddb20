#include "patrol.h"

#include <relief/vec3.h>

#include "base/random.h"

enum { OUTWARD_CORNERS = RELIEF_MOST_WANDER_CORNERS / 2, LEG_TRIES = 24, TURN_PIECES = 4 };

static relief_vec3 corner_point(const relief_patrol *patrol, int index)
{
    const relief_corner_turn *corner = &patrol->corners[(index + patrol->count) % patrol->count];
    return relief_vec3_make(corner->x, corner->y, 0);
}

static void add_corner(relief_patrol *patrol, relief_vec3 point)
{
    patrol->corners[patrol->count++] = (relief_corner_turn){.x = point.x, .y = point.y};
}

relief_vec3 relief_random_in_disc(uint64_t *random)
{
    relief_vec3 point = {0};
    do {
        point.x = relief_random_between(random, -1, 1);
        point.y = relief_random_between(random, -1, 1);
    } while (relief_vec3_dot(point, point) >= 1 || (point.x == 0 && point.y == 0));
    return point;
}

void relief_patrol_wander(relief_patrol *patrol, const relief_footing *ground, relief_vec3 start,
                          relief_vec3 home, double range, double pace, uint64_t *random)
{
    patrol->count = 0;
    add_corner(patrol, start);
    relief_vec3 heading = {0};
    for (int tries = 0; patrol->count < OUTWARD_CORNERS && tries < LEG_TRIES; tries++) {
        /* Each failure allows a sharper turn and a shorter leg. */
        double ease = 1 - (double)tries / LEG_TRIES;
        relief_vec3 way = relief_vec3_unit(
            relief_vec3_along(relief_random_in_disc(random), heading, 0.6 * ease * ease * ease));
        double length = fmin(relief_random_between(random, 3, 8) * pace, range) * ease;
        relief_vec3 here = corner_point(patrol, -1);
        relief_vec3 next = relief_vec3_along(here, way, length);
        if (relief_vec3_distance(next, home) > range || relief_vec3_distance(next, here) == 0 ||
            !relief_footing_is_clear(ground, here, next))
            continue;
        add_corner(patrol, next);
        heading = way;
        tries = -1;
    }
    /* Home by the earliest corner in sight: the one before this always is. */
    for (int at = patrol->count - 1; at > 0;) {
        int back = 0;
        while (back < at - 1 && !relief_footing_is_clear(ground, corner_point(patrol, at),
                                                         corner_point(patrol, back)))
            back++;
        if (back > 0)
            add_corner(patrol, corner_point(patrol, back));
        at = back;
    }
}

typedef struct turn {
    relief_vec3 corner, in, out; /* The two directions are unit. */
    double cut;
} turn;

static turn turn_of(const relief_patrol *patrol, int index)
{
    relief_vec3 corner = corner_point(patrol, index);
    return (turn){corner,
                  relief_vec3_unit(relief_vec3_sub(corner, corner_point(patrol, index - 1))),
                  relief_vec3_unit(relief_vec3_sub(corner_point(patrol, index + 1), corner)),
                  patrol->corners[index].cut};
}

static relief_vec3 turn_point(const turn *bend, double share)
{
    relief_vec3 point =
        relief_vec3_along(bend->corner, bend->in, -bend->cut * (1 - share) * (1 - share));
    return relief_vec3_along(point, bend->out, bend->cut * share * share);
}

static relief_vec3 turn_tangent(const turn *bend, double share)
{
    return relief_vec3_along(relief_vec3_scale(bend->in, 1 - share), bend->out, share);
}

/* Metres along the parabola, by Simpson's rule on each side of its apex. */
static double turn_walked(const turn *bend, double share)
{
    double ends[3] = {0, fmin(share, 0.5), share};
    double sum = 0;
    for (int k = 0; k < 2; k++)
        sum += (ends[k + 1] - ends[k]) / 6 *
               (relief_vec3_length(turn_tangent(bend, ends[k])) +
                4 * relief_vec3_length(turn_tangent(bend, (ends[k] + ends[k + 1]) / 2)) +
                relief_vec3_length(turn_tangent(bend, ends[k + 1])));
    return 2 * bend->cut * sum;
}

/* The tangent, but in a turn of over 90° pushed toward the half-way direction, so that a character
 * that goes back the way it came turns round rather than flips. */
static relief_vec3 turn_facing(const turn *bend, double share)
{
    relief_vec3 change = relief_vec3_sub(bend->out, bend->in);
    double side = relief_vec3_cross(bend->in, bend->out).z < 0 ? -1 : 1;
    relief_vec3 halfway = relief_vec3_make(side * change.y, -side * change.x, 0);
    double sharpness = fmax(0, -relief_vec3_dot(bend->in, bend->out));
    return relief_vec3_unit(
        relief_vec3_along(turn_tangent(bend, share), halfway, sharpness * share * (1 - share)));
}

static bool turn_is_clear(const turn *bend, const relief_footing *ground)
{
    for (int k = 0; k < TURN_PIECES; k++)
        if (!relief_footing_is_clear(ground, turn_point(bend, (double)k / TURN_PIECES),
                                     turn_point(bend, (k + 1.0) / TURN_PIECES)))
            return false;
    return true;
}

static double leg_length(const relief_patrol *patrol, int index)
{
    return relief_vec3_distance(corner_point(patrol, index + 1), corner_point(patrol, index));
}

void relief_patrol_round(relief_patrol *patrol, const relief_footing *ground, double cut)
{
    patrol->length = patrol->walked = 0;
    if (patrol->count < 2)
        return;
    for (int k = 0; k < patrol->count; k++) {
        turn bend = turn_of(patrol, k);
        bend.cut = fmin(cut, fmin(leg_length(patrol, k - 1), leg_length(patrol, k)) / 2);
        while (bend.cut > cut / 8 && !turn_is_clear(&bend, ground))
            bend.cut /= 2;
        patrol->corners[k].cut = bend.cut;
    }
    for (int k = 0; k < patrol->count; k++) {
        turn bend = turn_of(patrol, k);
        double straight =
            leg_length(patrol, k) - bend.cut - patrol->corners[(k + 1) % patrol->count].cut;
        patrol->corners[k].along = patrol->length;
        patrol->corners[k].walked = patrol->walked;
        patrol->length += 2 * bend.cut + straight;
        patrol->walked += turn_walked(&bend, 1) + straight;
    }
}

relief_patrol_spot relief_patrol_at(const relief_patrol *patrol, double along)
{
    double laps = floor(along / patrol->length);
    along = relief_clamp(along - laps * patrol->length, 0, patrol->length);
    int index = 0;
    for (int end = patrol->count; end - index > 1;) {
        int middle = (index + end) / 2;
        *(patrol->corners[middle].along <= along ? &index : &end) = middle;
    }
    turn bend = turn_of(patrol, index);
    along -= patrol->corners[index].along;
    double share = fmin(along / (2 * bend.cut), 1);
    double straight = fmax(along - 2 * bend.cut, 0);
    return (relief_patrol_spot){.point =
                                    relief_vec3_along(turn_point(&bend, share), bend.out, straight),
                                .facing = turn_facing(&bend, share),
                                .walked = laps * patrol->walked + patrol->corners[index].walked +
                                          turn_walked(&bend, share) + straight};
}
