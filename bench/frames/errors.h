/* How far each side's picture lies from its own finest surface. The two sides split cells along
 * different diagonals, so against the other's surface even a perfect mesh would be far off. */
#ifndef BENCH_ERRORS_H
#define BENCH_ERRORS_H

#include "course.h"

enum { MEASURED_EVERY = 10 /* Frames. */, PIXEL_BOUND = 2 };

/* Over every pixel that shows terrain in the measured frames of a path. */
typedef struct errors {
    double worst, sum;    /* Pixels of error. */
    size_t shown, beyond; /* How many there are, and how many lie beyond the bound. */
    double buried;        /* The most pixels by which a ray passes under the surface. */
} errors;

errors errors_of_relief(const course *track, int path);

/* From the depth files that Ogre's driver left, which it removes. `buried` is not measured. */
errors errors_of_ogre(const course *track, int path);

#endif
