#include "erode/thermal_hydraulic.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { STRIDE = RELIEF_EROSION_TILE_STRIDE, PAD = 16 };

/* What the samples of a row give. The sideways outflow starts PAD floats in. */
typedef struct outflow {
    _Alignas(64) float east[STRIDE + 2 * PAD];
    float west[STRIDE + 2 * PAD];
    float north[STRIDE];
    float balance[STRIDE]; /* What each gets from the south, less all that it gives. */
} outflow;

typedef struct terms {
    float talus, creep, rain, most_gain;
    float per_x, per_y;       /* Of a metre's run. */
    float weight_x, weight_y; /* Less goes the long way across a cell that is not square. */
} terms;

static terms terms_of(const relief_erosion_rule *rule, const float cell[2])
{
    float finer = relief_minf(cell[0], cell[1]);
    return (terms){rule->talus,
                   rule->creep,
                   rule->rain,
                   rule->washed ? 0 : INFINITY,
                   1 / cell[0],
                   1 / cell[1],
                   finer / cell[0] * (finer / cell[0]),
                   finer / cell[1] * (finer / cell[1])};
}

/* 0 uphill. A float's bits are a negative integer when it is negative, and compilers make faster
 * code of the integers' maximum. */
static inline float drop(float from, float to)
{
    union {
        float value;
        int32_t bits;
    } difference = {from - to};
    difference.bits = relief_maxi(difference.bits, 0);
    return difference.value;
}

/* The slope is the true gradient downhill, not the largest drop, so that heaps come out round. */
static inline float thermal_share(const terms *rule, float along_x, float along_y)
{
    float x = along_x * rule->per_x;
    float y = along_y * rule->per_y;
    return relief_maxf(RELIEF_MOVED_SHARE - RELIEF_MOVED_SHARE * rule->talus / sqrtf(x * x + y * y),
                       rule->creep);
}

/* Half of the steepest drop moves, shared among all the drops. A lone peak gives however
 * steep it is, or it would be left standing as a spike. */
static inline float olsen_share(const terms *rule, float steepest, float gentlest, float total)
{
    bool gives = (steepest <= rule->talus) | (gentlest > 0);
    return relief_minf(0.5F * steepest / total, gives ? RELIEF_MOVED_SHARE : 0);
}

/* Finds the outflow of the row `h`, and with it settles the row to its south. For the hydraulic
 * rule `h` is the water's surface; rain falls evenly, so it changes no drop. */
__attribute__((always_inline)) static inline void
trade_row(relief_erosion_rule_kind kind, const terms *rule, int width, float *h, float *water,
          const outflow *restrict below, outflow *restrict own)
{
#pragma omp simd
    for (int k = 0; k < width; k++) {
        float east = drop(h[k], h[k + 1]);
        float west = drop(h[k], h[k - 1]);
        float north = drop(h[k], h[k + STRIDE]);
        float south = drop(h[k], h[k - STRIDE]);
        float along_x = relief_maxf(east, west);
        float along_y = relief_maxf(north, south);
        float gentlest = relief_minf(relief_minf(east, west), relief_minf(north, south));
        if (kind == RELIEF_RULE_THERMAL) {
            east *= rule->weight_x;
            west *= rule->weight_x;
            north *= rule->weight_y;
            south *= rule->weight_y;
        }
        float total = (east + west) + (north + south);
        float share = kind == RELIEF_RULE_THERMAL ? thermal_share(rule, along_x, along_y)
                      : kind == RELIEF_RULE_OLSEN
                          ? olsen_share(rule, relief_maxf(along_x, along_y), gentlest, total)
                          : relief_minf((water[k] + rule->rain) / total, RELIEF_MOVED_SHARE);
        float gain = (below->east[PAD + k - 1] + below->west[PAD + k + 1]) + below->balance[k] +
                     south * share;
        own->east[PAD + k] = east * share;
        own->west[PAD + k] = west * share;
        own->north[k] = north * share;
        own->balance[k] = below->north[k] - total * share;
        if (kind == RELIEF_RULE_HYDRAULIC) {
            /* Water is always saturated: rain dissolves ground, and drying drops it. */
            float depth = water[k - STRIDE] + rule->rain + gain;
            float dried = depth * RELIEF_EVAPORATION;
            water[k - STRIDE] = depth * (1 - RELIEF_EVAPORATION);
            gain += (rule->rain - dried) * (1 - RELIEF_SOLUBILITY);
        }
        h[k - STRIDE] += kind == RELIEF_RULE_THERMAL ? relief_minf(gain, rule->most_gain) : gain;
    }
}

void RELIEF_KERNEL(relief_thermal_hydraulic_iterate)(const relief_erosion_rule *rule,
                                                     const relief_erosion_tile *tile, int first,
                                                     int end)
{
    const terms numbers = terms_of(rule, tile->cell);
    int width = tile->width & ~(PAD - 1);
    outflow rows[2];
    memset(rows, 0, sizeof rows);
    for (int row = first - 1; row <= end; row++) {
        size_t at = (size_t)row * STRIDE;
        const outflow *below = &rows[row % 2];
        outflow *own = &rows[1 - row % 2];
        float *ground = tile->ground + at;
        if (rule->kind == RELIEF_RULE_THERMAL)
            trade_row(RELIEF_RULE_THERMAL, &numbers, width, ground, NULL, below, own);
        else if (rule->kind == RELIEF_RULE_OLSEN)
            trade_row(RELIEF_RULE_OLSEN, &numbers, width, ground, NULL, below, own);
        else
            trade_row(RELIEF_RULE_HYDRAULIC, &numbers, width, ground, tile->water + at, below, own);
    }
}
