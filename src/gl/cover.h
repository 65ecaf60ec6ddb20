/* How far up the picture the ground is sure to hide the background. A software renderer would take
 * a fortieth of a frame to learn that from the depths. */
#ifndef RELIEF_GL_COVER_H
#define RELIEF_GL_COVER_H

#include "gl/frame.h"

/* Rays that rise less than this, for each metre of depth, end on the ground or its sides. */
float relief_least_open_rise(const relief_frame *frame);

#endif
