#include "io/dataset/picture.h"

#include <endian.h>

typedef uint32_t pixel __attribute__((aligned(1), may_alias));

bool RELIEF_KERNEL(relief_pixels_weigh)(uint8_t *pixels, size_t count)
{
    uint32_t all = UINT32_MAX;
#pragma omp simd reduction(& : all)
    for (size_t k = 0; k < count; k++)
        all &= ((const pixel *)pixels)[k];
    if (le32toh(all) >> 24 == 255)
        return true;
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        uint32_t plain = le32toh(((pixel *)pixels)[k]);
        uint32_t alpha = plain >> 24;
        uint32_t weighed = alpha << 24;
        for (int shift = 0; shift < 24; shift += 8)
            weighed |= ((plain >> shift & 255) * alpha + 127) / 255 << shift;
        ((pixel *)pixels)[k] = htole32(weighed);
    }
    return false;
}

/* Every other byte at a time, so that the sums have room. */
static inline uint32_t mean_of(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t rounding)
{
    const uint32_t mask = 0x00ff00ff;
    uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + rounding;
    uint32_t odd = (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + rounding;
    return (even >> 2 & mask) | (odd >> 2 & mask) << 8;
}

void RELIEF_KERNEL(relief_pixels_halve)(const uint32_t *south, const uint32_t *north, int width,
                                        int level, uint8_t *out)
{
    uint32_t rounding = level % 2 ? 0x00020002 : 0x00010001;
    size_t pairs = (size_t)width / 2;
#pragma omp simd
    for (size_t k = 0; k < pairs; k++)
        ((pixel *)out)[k] =
            mean_of(south[2 * k], south[2 * k + 1], north[2 * k], north[2 * k + 1], rounding);
    if (width % 2)
        ((pixel *)out)[pairs] = mean_of(south[width - 1], south[width - 1], north[width - 1],
                                        north[width - 1], rounding);
}
