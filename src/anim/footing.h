/* Where a character may walk. Points are on the map: their z is ignored, and 0 where returned. */
#ifndef RELIEF_ANIM_FOOTING_H
#define RELIEF_ANIM_FOOTING_H

#include <relief/field.h>

typedef struct relief_footing {
    const relief_field *field;
    double shore;    /* The lowest dry height. */
    double steepest; /* Rise a metre. */
    double step;     /* Metres between the points that are tested along a line. */
} relief_footing;

/* A growing list of points. All zero is empty; free `items`. */
typedef struct relief_waypoints {
    relief_vec3 *items;
    size_t count, capacity;
} relief_waypoints;

bool relief_waypoints_add(relief_waypoints *points, relief_vec3 point, const relief_job *job,
                          relief_error *error);

bool relief_footing_allows(const relief_footing *ground, relief_vec3 point);

/* Whether it allows the whole straight line, apart from `from` itself. */
bool relief_footing_is_clear(const relief_footing *ground, relief_vec3 from, relief_vec3 to);

/* Appends the corners of a way between two points, without its ends, and sets `found`. It looks as
 * far to each side as the points are apart, and `margin` metres more. */
bool relief_footing_find_way(const relief_footing *ground, relief_vec3 from, relief_vec3 to,
                             double margin, relief_waypoints *corners, bool *found,
                             const relief_job *job, relief_error *error);

#endif
