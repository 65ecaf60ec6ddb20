/* The parts of this benchmark. Each prints its figures, and returns whether its targets hold. */
#ifndef BENCH_LIVE_H
#define BENCH_LIVE_H

#include "frames/sides.h"

enum { SMALL = 1025, LARGE = 4097, HUGE_SIDE = 16385 };

typedef struct terrains {
    char **files; /* Real ones. */
    int count;
} terrains;

/* The real terrains from 0, and at their `count` the large generated one. */
void course_from_terrains(course *track, const terrains *real, int index);

/* 1920x1080, with one pixel of error. */
extern const screen gpu_screen;

/* Whether the programs that start from now on get Mesa's driver that draws nothing, or llvmpipe. */
void use_noop_driver(bool noop);

/* The program of version 0.1.0. Without one, it says so and returns NULL. */
const char *released_program(void);

bool judge_frames(course *track, const terrains *real);
bool judge_processor(course *track, const terrains *real);
bool judge_craters(course *track);
void print_changing_look(course *track);
bool judge_pictures(course *track, const terrains *real);
bool judge_decals(course *track, const terrains *real);

#endif
