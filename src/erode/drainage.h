/* Where the water from each sample goes. Every sample sends it to one of its eight neighbors, and
 * every path ends at an outlet: the sea, or an edge where the ground falls off the map. */
#ifndef RELIEF_ERODE_DRAINAGE_H
#define RELIEF_ERODE_DRAINAGE_H

#include <relief/field.h>

#include "base/simd.h"

#include <math.h>

/* A course is a heading, counter-clockwise from east in eighths of a turn, and these flags. */
enum {
    RELIEF_HEADINGS = 8,
    RELIEF_WRAPS_X = 8,
    RELIEF_WRAPS_Y = 16,
    RELIEF_PIT = 32, /* From here on, courses lead nowhere. None of these is left once routed. */
    RELIEF_SEA,
    RELIEF_OFF_MAP,
    RELIEF_COURSES
};

static inline int relief_heading_x(int heading)
{
    static const int steps[RELIEF_HEADINGS] = {1, 1, 0, -1, -1, -1, 0, 1};
    return steps[heading % RELIEF_HEADINGS];
}

static inline int relief_heading_y(int heading)
{
    return relief_heading_x(heading + 6);
}

/* Ground metres to the neighbor on a heading. */
static inline double relief_heading_run(const relief_field *field, int heading)
{
    double east = relief_heading_x(heading) * field->cell_x;
    double north = relief_heading_y(heading) * field->cell_y;
    return sqrt(east * east + north * north);
}

/* Samples, each of which comes before the one that it drains to. */
typedef struct relief_basin_run {
    uint32_t *samples;
    size_t count;
} relief_basin_run;

typedef struct relief_drainage {
    const relief_field *field;
    const relief_job *job;
    bool wrap;
    float sea; /* Samples no higher than this are outlets. */
    /* What routing reports between its passes, so that it can be canceled there. */
    const char *stage;
    double done;

    uint8_t *courses;
    uint32_t
        steps[RELIEF_COURSES]; /* Added to a sample's index, modulo 2^32, to follow a course. */
    float *areas;              /* Samples that drain through each, itself included. */

    /* A band's run holds its samples that get no water from another band, so bands can be worked on
     * side by side. The trunk, which is downstream of them all, holds the rest. */
    int band_rows, band_count;
    relief_basin_run *bands;
    relief_basin_run trunk;

    size_t trunk_capacity;
    uint32_t *order; /* Backs the bands' runs. */
    uint8_t *donors;
} relief_drainage;

/* Refuses a field that is unsound or has too many samples, without reading them. */
bool relief_drainage_fits(const relief_field *field, relief_error *error);

/* Refuses heights so far from 0 that slopes would overflow. */
bool relief_check_heights(relief_field_stats stats, relief_error *error);

/* Where water stops if no sea is given: at the lowest edge. But a map that wraps, or one that lies
 * mostly in a bowl, drains to its lowest fiftieth. */
double relief_base_level(const relief_field *field, bool wrap);

/* Borrows the field and the job. A NaN `sea` is the base level. */
relief_drainage *relief_drainage_create(const relief_field *field, bool wrap, double sea,
                                        const relief_job *job, relief_error *error);
void relief_drainage_destroy(relief_drainage *drainage);

bool relief_drainage_report(const relief_drainage *drainage, relief_error *error);

/* Sets the courses, runs and areas from the field's present heights. The seed varies the choice
 * between neighbors that are about as steep, so that streams do not follow the grid. */
bool relief_drainage_route(relief_drainage *drainage, uint32_t seed, relief_error *error);

static inline uint32_t relief_drainage_next(const relief_drainage *drainage, uint32_t sample)
{
    return sample + drainage->steps[drainage->courses[sample]];
}

/* The course from (x, y) on a heading; RELIEF_OFF_MAP if that leaves a map that does not wrap. */
int relief_drainage_course(const relief_drainage *drainage, int x, int y, int heading);

/* Calls `visit` on the trunk and then, in parallel, on each band's run. A visitor that reads its
 * run backward meets each sample after the one that it drains to. */
typedef void relief_run_fn(void *context, relief_basin_run run);
void relief_drainage_climb(const relief_drainage *drainage, relief_run_fn *visit, void *context);

/* Turns courses so that each pit drains over the lowest pass on its way out. Needs the runs, spoils
 * the areas, and sets `changed` if there was a pit. */
bool relief_drainage_open_pits(relief_drainage *drainage, bool *changed, relief_error *error);

/* Sets the heading of steepest descent, RELIEF_PIT or RELIEF_SEA for `count` samples from (x, y).
 * `heights` is in a window. */
RELIEF_DECLARE_KERNEL(void, relief_choose_courses,
                      (const relief_drainage *drainage, const float *heights, int stride, int x,
                       int y, int count, uint32_t seed));

#endif
