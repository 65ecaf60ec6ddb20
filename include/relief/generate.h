/* Making terrain from a seed. The same options give the same bits on every machine. */
#ifndef RELIEF_GENERATE_H
#define RELIEF_GENERATE_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

typedef enum relief_generator {
    RELIEF_GENERATOR_NONE = -1, /* In a scene, for a terrain that is not generated. */
    RELIEF_GENERATOR_MOUNTAINS, /* Ranges carved by rivers that drain off the map. */
    RELIEF_GENERATOR_ISLAND,    /* The same in a sea. By default the shore is at height 0. */
    RELIEF_GENERATOR_FBM,       /* Octaves of gradient noise. Endless. */
    RELIEF_GENERATOR_RIDGED,    /* The same, folded into crests. Endless. */
    RELIEF_GENERATOR_VORONOI,   /* A peak in each cell of a Voronoi diagram. Endless. */
    RELIEF_GENERATOR_DIAMOND_SQUARE,
    RELIEF_GENERATOR_FAULT,   /* Ground raised on one side of each of many lines. */
    RELIEF_GENERATOR_DEPOSIT, /* Particles heaped by wandering vents. */
    RELIEF_GENERATOR_OLSEN,   /* Olsen's base terrain, before erosion. */
    RELIEF_GENERATOR_WAVES,   /* sin(2 pi x / wavelength) cos(2 pi y / wavelength). Endless. */
    RELIEF_GENERATOR_FLAT,    /* Level, at the low end of the range. Endless. */
    RELIEF_GENERATOR_WILDS    /* Ranges, plains and seas, with branching valleys. Endless. */
} relief_generator;

#define RELIEF_MAX_OCTAVES 24

/* NaN, and 0 for `octaves`, leave the choice to the method. For an endless method without `wrap`,
 * no such choice depends on the size, so tiles that differ only in size and offset fit exactly. */
typedef struct relief_generate_options {
    relief_generator method;
    int size[2]; /* Samples from west to east and from south to north. */
    uint64_t seed;
    double cell[2];    /* Ground metres between samples. */
    double range[2];   /* Metres. Endless methods stay within it; the others span it. */
    int octaves;       /* Layers of detail, each half the size of the last. */
    double wavelength; /* Metres across the largest features. */
    double warp;       /* How far noise bends the features, in wavelengths; 0 for not at all. */
    bool wrap;         /* The first sample follows the last, both ways. */
    int offset[2];     /* Samples east and north of the origin of an endless world. */

    uint64_t reserved[16];
} relief_generate_options;

/* Mountains of 1025x1025 samples, from seed 1. */
relief_generate_options relief_generate_defaults(void);

/* A new terrain, with no voids. `options` may be NULL. */
relief_field *relief_generate(const relief_generate_options *options, const relief_job *job,
                              relief_error *error);

/* The world of an endless method, which is made a rectangle at a time. */
typedef struct relief_endless relief_endless;

bool relief_generator_is_endless(relief_generator method);

/* A `size` of 0 by 0 is a world with no edge. Any other, up to RELIEF_MAX_STREAMED_SIDE, has the
 * bits that relief_generate would give it. Keeps a copy of `job`, for its allocator. */
relief_endless *relief_endless_create(const relief_generate_options *options, const relief_job *job,
                                      relief_error *error);
void relief_endless_destroy(relief_endless *world);

/* The source lasts as long as the world. Its `read` takes levels up to 24. */
relief_terrain_source relief_endless_source(relief_endless *world);

/* Metres up at (x, y). Anything that is not finite makes a void. */
typedef double relief_height_fn(void *context, double x, double y);

/* Sets every height of the field from a function, which is called from the job's threads at once.
 */
bool relief_generate_from(relief_field *field, relief_height_fn *height, void *context,
                          const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
