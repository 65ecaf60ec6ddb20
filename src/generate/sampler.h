/* Heights that are a function of the place alone, and so can be made for any rectangle. */
#ifndef RELIEF_GENERATE_SAMPLER_H
#define RELIEF_GENERATE_SAMPLER_H

#include <relief/generate.h>

/* A rectangle of every 2^level-th sample, and where its heights go. */
typedef struct relief_patch {
    int level;
    relief_rect rect;
    float *heights;
} relief_patch;

static inline float *relief_patch_row(const relief_patch *patch, int y)
{
    return patch->heights + (size_t)y * (size_t)patch->rect.width;
}

static inline int64_t relief_sample_at(int64_t point, int level)
{
    return point * ((int64_t)1 << level);
}

typedef struct relief_sampler {
    void (*fill)(const void *plan, const relief_patch *patch, void *scratch);
    const void *plan;
    size_t scratch_bytes; /* A multiple of 64. */
} relief_sampler;

/* Sets every height of the field. With a NULL `stage` it reports no progress. */
bool relief_sampler_fill(const relief_sampler *sampler, relief_field *field, const char *stage,
                         const relief_job *job, relief_error *error);

#endif
