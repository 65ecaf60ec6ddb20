/* The types that files store, and vector kernels over runs of them. */
#ifndef RELIEF_IO_SAMPLES_H
#define RELIEF_IO_SAMPLES_H

#include "base/simd.h"

typedef enum relief_sample_type {
    RELIEF_SAMPLE_U8,
    RELIEF_SAMPLE_U16,
    RELIEF_SAMPLE_F32, /* The first three are an image's pixel types. */
    RELIEF_SAMPLE_I16,
    RELIEF_SAMPLE_U32,
    RELIEF_SAMPLE_I32,
    RELIEF_SAMPLE_F64
} relief_sample_type;

typedef struct relief_sample_kind {
    size_t bytes;
    double black, white;
    bool is_float;
    const char *name;
} relief_sample_kind;

static const relief_sample_kind relief_sample_kinds[] = {
    [RELIEF_SAMPLE_U8] = {1, 0, UINT8_MAX, false, "8-bit"},
    [RELIEF_SAMPLE_U16] = {2, 0, UINT16_MAX, false, "16-bit"},
    [RELIEF_SAMPLE_F32] = {4, 0, 1, true, "32-bit float"},
    [RELIEF_SAMPLE_I16] = {2, INT16_MIN, INT16_MAX, false, "signed 16-bit"},
    [RELIEF_SAMPLE_U32] = {4, 0, UINT32_MAX, false, "32-bit"},
    [RELIEF_SAMPLE_I32] = {4, INT32_MIN, INT32_MAX, false, "signed 32-bit"},
    [RELIEF_SAMPLE_F64] = {8, 0, 1, true, "64-bit float"},
};

#define RELIEF_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Value = stored × scale + offset. It is NaN where the stored value is `nodata`, and where it is
 * past ±1e30, as the markers of many GIS programs are. */
typedef struct relief_mapping {
    double scale, offset, nodata;
} relief_mapping;

RELIEF_DECLARE_KERNEL(void, relief_samples_load,
                      (const void *samples, relief_sample_type type, int count,
                       relief_mapping mapping, float *values));

/* The inverse, to U8 or U16: values are rounded and clamped to `least` and up; NaN gives 0. */
RELIEF_DECLARE_KERNEL(void, relief_samples_store,
                      (const float *values, int count, relief_mapping mapping, int least,
                       relief_sample_type type, void *samples));

/* Copies samples of `bytes` each, 2 or 4, with their bytes reversed. `to` may be `from`. */
RELIEF_DECLARE_KERNEL(void, relief_samples_swap,
                      (const void *from, size_t count, size_t bytes, void *to));

/* Samples of four bytes, from a run of each of their bytes, the weightiest first. */
RELIEF_DECLARE_KERNEL(void, relief_samples_from_planes,
                      (const uint8_t *planes, size_t count, uint32_t *samples));

/* 8-bit pixels of any channels, as RGBA. */
RELIEF_DECLARE_KERNEL(void, relief_samples_to_rgba,
                      (const uint8_t *pixels, int channels, int count, uint8_t *rgba));

#endif
