/* Where the horizon lies, and how far land fades: see `fading_along` in shaders/atmosphere.glsl. */
#ifndef RELIEF_GL_DISTANCES_H
#define RELIEF_GL_DISTANCES_H

#include "gl/frame.h"

/* For a frame that has its air, its curvature and its farthest distance. */
relief_distances relief_distances_find(const relief_frame *frame);

/* An island has no border to hide, and is no block: its sea fades at the horizon from any eye. */
void relief_distances_open_sea(relief_frame *frame);

/* Metres within which nothing fades; or INFINITY. */
float relief_distances_unfaded(const relief_frame *frame);

#endif
