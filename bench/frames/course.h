/* What both sides are given: a square terrain, a texture and three camera paths, as files. */
#ifndef BENCH_COURSE_H
#define BENCH_COURSE_H

#include "support/bench.h"

enum { PATHS = 3, FRAMES = 200, NAME_SIZE = 96, WIDTH = 1280, HEIGHT = 720 };

#define TEXTURE_FILE "drape.png"

/* relief's options for what Ogre draws. */
#define FAST "--quiet", "--quality", "fast", "--pixel-error", "2"
#define DRAPED                                                                                     \
    "--texture", TEXTURE_FILE, "--texture-mode", "decal", "--haze", "0", "--background", "#000000"

typedef struct course {
    char name[NAME_SIZE], heights_file[NAME_SIZE + 8], path_files[PATHS][NAME_SIZE + 16];
    relief_field *field;
    relief_pyramid *pyramid;
    double water; /* A tenth of the way up, or just under the walker's feet if they are lower. */
    relief_camera_key keys[PATHS][FRAMES]; /* One a frame, at 30 a second. */
} course;

extern const char *const path_names[PATHS];

/* The middle 1025² of a real terrain, with its cells made square, as Ogre needs. */
void course_from_file(course *track, const char *file);

/* The same fractal mountains, 41 km across, at any side. */
void course_from_noise(course *track, int side);

void course_release(course *track);

void course_write_texture(void);

#endif
