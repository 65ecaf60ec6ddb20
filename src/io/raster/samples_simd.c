#include "io/raster/samples.h"

#include <math.h>
#include <string.h>

#define LARGEST_VALUE 1e30

static inline float mapped(double stored, relief_mapping mapping)
{
    bool valid = (stored != mapping.nodata) & (fabs(stored) < LARGEST_VALUE);
    return valid ? (float)(stored * mapping.scale + mapping.offset) : NAN;
}

#define LOAD(stored)                                                                               \
    _Pragma("omp simd") for (int k = 0; k < count; k++) values[k] =                                \
        mapped(((const stored *)samples)[k], mapping)

/* The same bits for twice the samples an instruction, where a float holds them as they are. */
#define COPY(stored)                                                                               \
    _Pragma("omp simd") for (int k = 0; k < count; k++) values[k] =                                \
        kept((float)((const stored *)samples)[k], nodata)

static inline float kept(float stored, float nodata)
{
    return ((stored != nodata) & (fabsf(stored) < (float)LARGEST_VALUE)) ? stored + 0.0F : NAN;
}

/* NOLINTBEGIN(bugprone-branch-clone): the linter does not look into a loop under a pragma. */
static inline bool copy(const void *samples, relief_sample_type type, int count, float nodata,
                        float *values)
{
    if (type == RELIEF_SAMPLE_I16) {
        COPY(int16_t);
    } else if (type == RELIEF_SAMPLE_F32) {
        COPY(float);
    }
    return type == RELIEF_SAMPLE_I16 || type == RELIEF_SAMPLE_F32;
}

void RELIEF_KERNEL(relief_samples_load)(const void *samples, relief_sample_type type, int count,
                                        relief_mapping mapping, float *values)
{
    bool exact = !(fabs(mapping.nodata) < LARGEST_VALUE) || (float)mapping.nodata == mapping.nodata;
    float nodata = fabs(mapping.nodata) < LARGEST_VALUE ? (float)mapping.nodata : NAN;
    if (mapping.scale == 1 && mapping.offset == 0 && exact &&
        copy(samples, type, count, nodata, values))
        return;
    switch (type) {
    case RELIEF_SAMPLE_U8:
        LOAD(uint8_t);
        break;
    case RELIEF_SAMPLE_U16:
        LOAD(uint16_t);
        break;
    case RELIEF_SAMPLE_I16:
        LOAD(int16_t);
        break;
    case RELIEF_SAMPLE_U32:
        LOAD(uint32_t);
        break;
    case RELIEF_SAMPLE_I32:
        LOAD(int32_t);
        break;
    case RELIEF_SAMPLE_F32:
        /* A marker is written in decimal, and stored rounded. */
        mapping.nodata = nodata;
        LOAD(float);
        break;
    case RELIEF_SAMPLE_F64:
        LOAD(double);
        break;
    }
}

static inline int level(float value, double per_unit, double offset, double least, double most)
{
    double scaled = (value - offset) * per_unit + 0.5;
    scaled = scaled > least ? scaled : least;
    scaled = scaled < most ? scaled : most;
    return (int)(isnan(value) ? 0 : scaled);
}

void RELIEF_KERNEL(relief_samples_store)(const float *values, int count, relief_mapping mapping,
                                         int least, relief_sample_type type, void *samples)
{
    double per_unit = 1 / mapping.scale;
    if (type == RELIEF_SAMPLE_U8) {
#pragma omp simd
        for (int k = 0; k < count; k++)
            ((uint8_t *)samples)[k] =
                (uint8_t)level(values[k], per_unit, mapping.offset, least, UINT8_MAX);
    } else {
#pragma omp simd
        for (int k = 0; k < count; k++)
            ((uint16_t *)samples)[k] =
                (uint16_t)level(values[k], per_unit, mapping.offset, least, UINT16_MAX);
    }
}

void RELIEF_KERNEL(relief_samples_swap)(const void *from, size_t count, size_t bytes, void *to)
{
    if (bytes == 2) {
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            ((uint16_t *)to)[k] = __builtin_bswap16(((const uint16_t *)from)[k]);
    } else {
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            ((uint32_t *)to)[k] = __builtin_bswap32(((const uint32_t *)from)[k]);
    }
}

void RELIEF_KERNEL(relief_samples_from_planes)(const uint8_t *planes, size_t count,
                                               uint32_t *samples)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        samples[k] = (uint32_t)planes[k] << 24 | (uint32_t)planes[count + k] << 16 |
                     (uint32_t)planes[2 * count + k] << 8 | planes[3 * count + k];
}

/* NOLINTEND(bugprone-branch-clone) */

static inline void spread(const uint8_t *pixels, size_t channels, size_t count, uint8_t *rgba)
{
    size_t next = channels >= 3;
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        rgba[4 * k] = pixels[channels * k];
        rgba[4 * k + 1] = pixels[channels * k + next];
        rgba[4 * k + 2] = pixels[channels * k + 2 * next];
        rgba[4 * k + 3] = channels == 2 ? pixels[channels * k + 1] : UINT8_MAX;
    }
}

/* A pixel is one load, with the next one's red for its alpha. Vectors of threes are slower. */
static void spread_rgb(const uint8_t *pixels, size_t count, uint8_t *rgba)
{
    uint32_t opaque = 0;
    memcpy(&opaque, (const uint8_t[]){0, 0, 0, UINT8_MAX}, sizeof opaque);
    size_t last = count > 0 ? count - 1 : 0;
#pragma GCC unroll 8
    for (size_t k = 0; k < last; k++) {
        uint32_t pixel = 0;
        memcpy(&pixel, pixels + 3 * k, sizeof pixel);
        pixel |= opaque;
        memcpy(rgba + 4 * k, &pixel, sizeof pixel);
    }
    spread(pixels + 3 * last, 3, count - last, rgba + 4 * last);
}

void RELIEF_KERNEL(relief_samples_to_rgba)(const uint8_t *pixels, int channels, int count,
                                           uint8_t *rgba)
{
    if (channels == 1)
        spread(pixels, 1, (size_t)count, rgba);
    else if (channels == 2)
        spread(pixels, 2, (size_t)count, rgba);
    else if (channels == 3)
        spread_rgb(pixels, (size_t)count, rgba);
    else
        memcpy(rgba, pixels, 4 * (size_t)count);
}
