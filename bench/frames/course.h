/* What both sides are given: a square terrain, a texture, three camera paths and two rows of
 * places for craters, as files. */
#ifndef BENCH_COURSE_H
#define BENCH_COURSE_H

#include "support/bench.h"

enum { WALKING, FLYING, CIRCLING, PATHS };
enum { ON_THE_RIM, IN_THE_AIR, SITES };
enum { CRATERS = 25, FRAMES = 200, NAME_SIZE = 96, WIDTH = 1280, HEIGHT = 720 };

#define TEXTURE_FILE "drape.png"

/* relief's options for what Ogre draws. */
#define FAST "--quiet", "--quality", "fast", "--pixel-error", "2"
#define DRAPED                                                                                     \
    "--texture", TEXTURE_FILE, "--texture-mode", "decal", "--haze", "0", "--background", "#000000"

typedef struct course {
    char name[NAME_SIZE], heights_file[NAME_SIZE + 8], path_files[PATHS][NAME_SIZE + 16];
    relief_field *field;
    relief_pyramid *pyramid;
    char water[32]; /* A tenth of the way up, or just under the walker's feet if they are lower. */
    relief_camera_key keys[PATHS][FRAMES]; /* One a frame, at 30 a second. */
    /* Each key looks at the middle of a crater that is yet to be dug. */
    char site_files[SITES][NAME_SIZE + 16];
    relief_camera_key sites[SITES][CRATERS];
} course;

extern const char *const path_names[PATHS];
extern const char *const site_names[SITES];

/* Takes over `field`. */
void course_from_field(course *track, relief_field *field, const char *name);

/* The middle 1025² of a real terrain, with its cells made square, as Ogre needs. */
void course_from_file(course *track, const char *file);

/* The same fractal mountains, 41 km across, at any side. */
void course_from_noise(course *track, int side);

/* Its files stay. */
void course_release(course *track);

void course_write_keys(const char *file, const relief_camera_key *keys, int count);

void course_write_texture(void);

#endif
