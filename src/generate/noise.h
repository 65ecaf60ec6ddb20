/* Fractal noise over a grid of samples, at places that are exact however far from the origin. */
#ifndef RELIEF_GENERATE_NOISE_H
#define RELIEF_GENERATE_NOISE_H

#include "generate/sampler.h"

typedef enum relief_noise_kind {
    RELIEF_NOISE_SMOOTH,
    RELIEF_NOISE_RIDGED,
    RELIEF_NOISE_CELLS /* Distance to the second nearest of scattered points, less the nearest. */
} relief_noise_kind;

typedef struct relief_noise {
    relief_noise_kind kind;
    uint64_t seed;
    int octaves;
    float gain;           /* Each octave's strength over that of the one before. */
    double wavelength[2]; /* Of the first octave, in samples along x and y. */
    double warp;          /* In wavelengths. */
    bool wrap;            /* Rounds each wavelength to fit the field a whole number of times. */
    int offset[2];
    float low, high; /* Every value lies between these. */
} relief_noise;

/* From samples to lattice cells along one axis, in cells × 2^32. Integers make it exact. */
typedef struct relief_axis {
    uint64_t step, start;
    int32_t period;
    uint64_t samples; /* In a period. */
} relief_axis;

/* A noise's octaves, laid over the samples. */
typedef struct relief_lattices {
    relief_noise noise;
    relief_axis x[RELIEF_MAX_OCTAVES], y[RELIEF_MAX_OCTAVES];
    uint32_t seeds[RELIEF_MAX_OCTAVES];
    float strengths[RELIEF_MAX_OCTAVES], warps[RELIEF_MAX_OCTAVES];
} relief_lattices;

struct relief_octave;

typedef struct relief_noise_plan {
    relief_lattices layers[3]; /* The noise, and the two that displace it east and north. */
    bool warped;
    void (*trace)(struct relief_octave *, int, int32_t);
    void (*sum)(const relief_noise *, const struct relief_octave *, const float *, const float *,
                float *);
} relief_noise_plan;

/* Fills in `plan`, which the sampler borrows. `size` is the period of a noise that wraps. */
relief_sampler relief_noise_sampler(relief_noise_plan *plan, const relief_noise *noise,
                                    const int size[2], const relief_job *job);

/* Sets every height of the field. With a NULL `stage` it reports no progress. */
bool relief_noise_fill(relief_field *field, const relief_noise *noise, const char *stage,
                       const relief_job *job, relief_error *error);

#endif
