/* What each side of a race draws, and running Ogre's. */
#ifndef BENCH_SIDES_H
#define BENCH_SIDES_H

#include "course.h"
#include "results.h"

/* What both sides are asked to draw, in the words of their command lines. */
typedef struct screen {
    const char *width, *height, *pixel_error;
} screen;

/* That of WIDTH, HEIGHT and FAST. */
extern const screen fast_screen;

/* Gives ogre_driver.cpp one of its jobs: on the course's sites for "craters", else on its paths. */
process_result run_ogre(const char *job, const course *track, const screen *shown);

#endif
