/* The ground is the lowest of the slopes that rise from the reaches around, so that ridges stand
 * where two valleys meet. */
#include "generate/wilds/slopes.h"

#include "base/random.h"
#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { WINDOW = RELIEF_WILDS_WINDOW, POINTS = RELIEF_WILDS_POINTS };

#define SIDE_SLOPE 0.56F /* Of a valley, at an uplift of 1. */

/* One side of the block: where each point lies between two nodes, and what keeps the slopes of its
 * window's first and last cells from counting by the time that they leave it. */
typedef struct shares {
    _Alignas(64) float across[POINTS];
    float tolls[WINDOW][POINTS];
} shares;

static inline float toll_at(float share)
{
    float beyond = relief_maxf(share - 0.5F, 0);
    return beyond * beyond * beyond / (0.5001F - beyond);
}

static void find_shares(const relief_wilds_axis *axis, shares *out)
{
    for (int k = 0; k < POINTS; k++)
        out->across[k] = k < axis->count ? relief_hash_unit((uint32_t)axis->places[k]) : 0;
#pragma omp simd
    for (int k = 0; k < POINTS; k++) {
        out->tolls[0][k] = toll_at(out->across[k]);
        out->tolls[1][k] = out->tolls[2][k] = 0;
        out->tolls[3][k] = toll_at(1 - out->across[k]);
    }
}

static void spread_value(const relief_wilds_axis *columns, const float *row,
                         float out[restrict WINDOW][POINTS])
{
    float windows[POINTS * WINDOW];
    int count = relief_wilds_padded(columns->count);
    for (ptrdiff_t k = 0; k < count; k++)
        memcpy(&windows[k * WINDOW], row + columns->windows[k], WINDOW * sizeof *row);
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++) {
        out[0][k] = windows[k * WINDOW];
        out[1][k] = windows[k * WINDOW + 1];
        out[2][k] = windows[k * WINDOW + 2];
        out[3][k] = windows[k * WINDOW + 3];
    }
}

static void spread_between(const relief_wilds_axis *columns, const shares *between,
                           const float *row, float *restrict out)
{
    float pairs[POINTS * 2];
    int count = relief_wilds_padded(columns->count);
    for (ptrdiff_t k = 0; k < count; k++)
        memcpy(&pairs[k * 2], row + columns->windows[k] + 1, 2 * sizeof *row);
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++)
        out[k] = relief_mixf(pairs[k * 2], pairs[k * 2 + 1], between->across[k]);
}

/* Rows of points that are close together share their reaches. */
static const relief_wilds_reaches *spread_reaches(relief_wilds_block *block, const shares *columns,
                                                  int row)
{
    relief_wilds_reaches *reaches = &block->reaches[row % WINDOW];
    if (reaches->row == row)
        return reaches;
    reaches->row = row;
    for (int value = 0; value <= RELIEF_NODE_FALL; value++)
        spread_value(&block->columns, RELIEF_NODE_ROW(block->nodes, value, row),
                     reaches->values[value]);
    spread_between(&block->columns, columns, RELIEF_NODE_ROW(block->nodes, RELIEF_NODE_BASE, row),
                   reaches->base);
    spread_between(&block->columns, columns, RELIEF_NODE_ROW(block->nodes, RELIEF_NODE_UPLIFT, row),
                   reaches->uplift);
    int count = relief_wilds_padded(block->columns.count);
    for (int cell = 0; cell < WINDOW; cell++) {
#pragma omp simd
        for (int k = 0; k < count; k++) {
            float run_x = reaches->values[RELIEF_NODE_RUN_X][cell][k];
            float run_y = reaches->values[RELIEF_NODE_RUN_Y][cell][k];
            float fall = reaches->values[RELIEF_NODE_FALL][cell][k];
            reaches->values[RELIEF_NODE_X][cell][k] += (float)(cell - 1) - columns->across[k];
            reaches->per_run[cell][k] = 1 / (run_x * run_x + run_y * run_y + 1e-6F);
            /* A slow river has a flood plain, and a steep one none. */
            float floor = 0.14F / (1 + 15.0F * fall);
            reaches->floor[cell][k] = floor * floor;
            reaches->values[RELIEF_NODE_BED][cell][k] +=
                columns->tolls[cell][k] - SIDE_SLOPE * 0.8F * floor;
        }
    }
    return reaches;
}

/* The slope that rises from one reach, at a row of points. */
typedef struct cone {
    _Alignas(64) float height[POINTS];
    float x[POINTS], y[POINTS]; /* From the nearest place on the reach. */
    float along[POINTS];
} cone;

/* The slopes that are within BLEND of the lowest, each weighted. */
typedef struct meeting {
    _Alignas(64) float lowest[POINTS];
    float weight[POINTS], slope_x[POINTS], slope_y[POINTS], distance[POINTS];
} meeting;

#define BLEND 0.1F

typedef struct point_row {
    int count;
    const float *bend_x, *bend_y;
    float north, toll; /* Of the points, from the row of nodes. */
} point_row;

static void raise_cone(const relief_wilds_reaches *reaches, int cell, point_row points,
                       cone *restrict out, float *restrict lowest)
{
    const float(*values)[WINDOW][POINTS] = reaches->values;
#pragma omp simd
    for (int k = 0; k < points.count; k++) {
        float run_x = values[RELIEF_NODE_RUN_X][cell][k];
        float run_y = values[RELIEF_NODE_RUN_Y][cell][k];
        float x = points.bend_x[k] - values[RELIEF_NODE_X][cell][k];
        float y = points.bend_y[k] + points.north - values[RELIEF_NODE_Y][cell][k];
        float along = relief_wilds_unit((x * run_x + y * run_y) * reaches->per_run[cell][k]);
        x -= along * run_x;
        y -= along * run_y;
        float bed = values[RELIEF_NODE_BED][cell][k] - along * values[RELIEF_NODE_FALL][cell][k];
        float height =
            bed + points.toll + SIDE_SLOPE * sqrtf(x * x + y * y + reaches->floor[cell][k]);
        out->height[k] = height;
        out->x[k] = x;
        out->y[k] = y;
        out->along[k] = along;
        lowest[k] = relief_minf(lowest[k], height);
    }
}

static inline float nearness(const cone *slope, const meeting *met, int k)
{
    return relief_wilds_unit(1 - (slope->height[k] - met->lowest[k]) * (1 / BLEND));
}

static void blend_cone(const relief_wilds_reaches *reaches, int cell, int count, const cone *slope,
                       meeting *restrict met)
{
    const float(*values)[WINDOW][POINTS] = reaches->values;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float weight = nearness(slope, met, k) * nearness(slope, met, k);
        float squared = slope->x[k] * slope->x[k] + slope->y[k] * slope->y[k];
        float outward = weight / sqrtf(squared + reaches->floor[cell][k]);
        float between = relief_wilds_unit(6 * slope->along[k] * (1 - slope->along[k]));
        float descent =
            weight * between * values[RELIEF_NODE_FALL][cell][k] * reaches->per_run[cell][k];
        met->weight[k] += weight;
        met->distance[k] += outward * squared;
        met->slope_x[k] +=
            SIDE_SLOPE * outward * slope->x[k] - descent * values[RELIEF_NODE_RUN_X][cell][k];
        met->slope_y[k] +=
            SIDE_SLOPE * outward * slope->y[k] - descent * values[RELIEF_NODE_RUN_Y][cell][k];
    }
}

/* Most slopes are far above a row of points that lie close together. */
static bool counts(const cone *slope, const meeting *met, int count)
{
    int any = 0;
#pragma omp simd reduction(| : any)
    for (int k = 0; k < count; k++)
        any |= nearness(slope, met, k) > 0;
    return any;
}

/* Hands a row of points on to the gullies. */
static void settle(const meeting *met, int count, relief_wilds_batch *restrict batch, int first)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float uplift = batch->uplift[first + k];
        float per_weight = 1 / met->weight[k];
        float distance = met->distance[k] * per_weight;
        float slope_x = met->slope_x[k] * per_weight;
        float slope_y = met->slope_y[k] * per_weight;
        float slope = sqrtf(slope_x * slope_x + slope_y * slope_y);
        float upland = relief_wilds_unit(distance * 8.0F);
        float rounding =
            relief_wilds_unit(distance * 3.0F) * relief_wilds_unit(1.2F - 1.0F * uplift);
        batch->height[first + k] = met->lowest[k] - rounding * BLEND / 4 * (met->weight[k] - 1);
        batch->slope_x[first + k] = slope_x;
        batch->slope_y[first + k] = slope_y;
        batch->depth[first + k] = 0.45F * upland * (2 - upland);
        batch->mask[first + k] = relief_wilds_unit(2.3F * slope);
        batch->level[first + k] = 0.3F * (2 * relief_wilds_unit(distance * 1.5F) - 1);
    }
}

static void shape_row(relief_wilds_block *block, const shares sides[2], int row, int first)
{
    relief_wilds_batch *batch = &block->batch;
    int count = relief_wilds_padded(block->columns.count);
    meeting met;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        met.lowest[k] = INFINITY;
        met.weight[k] = met.slope_x[k] = met.slope_y[k] = met.distance[k] = 0;
    }
    const relief_wilds_reaches *reaches[WINDOW];
    cone cones[WINDOW][WINDOW];
    for (int up = 0; up < WINDOW; up++) {
        reaches[up] = spread_reaches(block, &sides[0], block->rows.windows[row] + up);
        point_row points = {count, batch->bend_x + first, batch->bend_y + first,
                            sides[1].across[row] - (float)(up - 1), sides[1].tolls[up][row]};
        for (int cell = 0; cell < WINDOW; cell++)
            raise_cone(reaches[up], cell, points, &cones[up][cell], met.lowest);
    }
    for (int up = 0; up < WINDOW; up++)
        for (int cell = 0; cell < WINDOW; cell++)
            if (counts(&cones[up][cell], &met, count))
                blend_cone(reaches[up], cell, count, &cones[up][cell], &met);
    const relief_wilds_reaches *south = reaches[1];
    const relief_wilds_reaches *north = reaches[2];
    float across = sides[1].across[row];
#pragma omp simd
    for (int k = 0; k < count; k++) {
        batch->base[first + k] = relief_mixf(south->base[k], north->base[k], across);
        batch->uplift[first + k] = relief_mixf(south->uplift[k], north->uplift[k], across);
    }
    settle(&met, count, batch, first);
}

static void place_points(relief_wilds_block *block, int first_row, int rows)
{
    const int dropped = 32 - RELIEF_WILDS_PLACE_BITS;
    relief_wilds_batch *batch = &block->batch;
    int width = block->columns.count;
    /* One more row than the batch has, to fill the last vector. */
    for (int row = 0; row < rows; row++) {
        uint32_t y = (uint32_t)(block->rows.places[first_row + row] >> dropped);
#pragma omp simd
        for (int k = 0; k < relief_wilds_padded(width); k++) {
            batch->x[row * width + k] = (uint32_t)(block->columns.places[k] >> dropped);
            batch->y[row * width + k] = y;
        }
    }
}

/* Eases heights into the range, which they then never leave. */
static void bring_to_metres(const relief_wilds_slopes *slopes, relief_wilds_batch *batch, int count)
{
    float low = slopes->low;
    float shore = slopes->shore;
    float high = slopes->high;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float height = batch->base[k] + batch->uplift[k] * batch->height[k];
        float share = height * (height > 0 ? 1 / 2.0F : 1 / 0.25F);
        float squared = share * share;
        float eased = share / sqrtf(sqrtf(1 + squared * squared));
        float metres = shore + eased * (height > 0 ? high - shore : shore - low);
        batch->height[k] = relief_clampf(metres, low, high);
    }
}

void RELIEF_KERNEL(relief_wilds_ground)(const relief_wilds_slopes *slopes,
                                        relief_wilds_block *block, float *heights, size_t stride)
{
    shares sides[2];
    find_shares(&block->columns, &sides[0]);
    find_shares(&block->rows, &sides[1]);
    for (int k = 0; k < WINDOW; k++)
        block->reaches[k].row = -1;
    relief_wilds_batch *batch = &block->batch;
    int width = block->columns.count;
    int most_rows = RELIEF_WILDS_BATCH / width;
    for (int first = 0; first < block->rows.count; first += most_rows) {
        int rows = relief_mini(block->rows.count - first, most_rows);
        int count = relief_wilds_padded(rows * width);
        place_points(block, first, rows);
        RELIEF_KERNEL(relief_wilds_bend)(slopes, batch, count);
        for (int row = 0; row < rows; row++)
            shape_row(block, sides, first + row, row * width);
        RELIEF_KERNEL(relief_wilds_cut_gullies)(slopes, batch, count);
        bring_to_metres(slopes, batch, count);
        for (int row = 0; row < rows; row++)
            memcpy(heights + (size_t)(first + row) * stride, batch->height + (ptrdiff_t)row * width,
                   (size_t)width * sizeof *heights);
    }
}
