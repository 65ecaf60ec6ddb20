/* The ground is the lowest of the slopes that rise from the reaches around, so that ridges stand
 * where two valleys meet. */
#include "generate/wilds/ground.h"

#include <math.h>

enum { WINDOW = RELIEF_WILDS_WINDOW, SLOPES = WINDOW * WINDOW, POINTS = RELIEF_WILDS_POINTS };

/* The points that are taken together, which changes no height. */
#ifdef __AVX512F__
enum { GROUP = 16 };
#else
enum { GROUP = 8 };
#endif

#define SIDE_SLOPE 0.72F
#define BED_WIDTH 0.04F /* Over which the two sides of a valley round into each other. */
#define BLEND 0.22F     /* A slope that is this far above the lowest counts for nothing. */

/* A slow river's valley goes on this far below its floor, and so is wide; that of one which falls
 * by FLOOR_FALL, half as far. The floor itself follows the bed, or it would dam the reach above. */
#define FLOOR_DEPTH 0.11F
#define FLOOR_FALL 0.06F
#define FLOOR_SLOPE 0.05F /* Toward the river. */

#define GULLY_FOOT 0.08F   /* From a river to where gullies have their full depth. */
#define CREST_FOOT 0.33F   /* The same for the rounding of ridges. */
#define CRAG_FOOT 0.6F     /* And for crags. */
#define SHARP_UPLIFT 0.85F /* Ridges are rounded below this uplift, and sharpened above it. */
#define HILL_GULLIES 1.6F  /* Their depth with no uplift: hills are more finely cut than ranges. */

static int in_groups(const relief_wilds_axis *columns)
{
    return (columns->count + GROUP - 1) / GROUP * GROUP;
}

static void spread_window(const relief_wilds_axis *columns, const float *row,
                          float out[restrict WINDOW][POINTS])
{
    float windows[POINTS * WINDOW];
    int count = in_groups(columns);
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

static void spread_between(const relief_wilds_axis *columns, const float *row, float *restrict out)
{
    float pairs[POINTS * 2];
    int count = in_groups(columns);
    for (ptrdiff_t k = 0; k < count; k++)
        memcpy(&pairs[k * 2], row + columns->windows[k] + 1, 2 * sizeof *row);
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++)
        out[k] = relief_mixf(pairs[k * 2], pairs[k * 2 + 1], columns->shares[k]);
}

/* Lifts the slopes of a window's outer cells out of the way by the time that they leave it, so that
 * the ground has no step there. `share` is the point's, between the two inner cells. */
static inline float toll_of(int cell, float share)
{
    float beyond = relief_wilds_unit(fabsf((float)(cell - 1) - share) - 1.5F);
    return beyond * beyond * beyond / (0.5001F - beyond);
}

/* Rows of points that are close together share their reaches. */
static const relief_wilds_reaches *spread_reaches(relief_wilds_block *block, int row)
{
    relief_wilds_reaches *reaches = &block->reaches[row % WINDOW];
    if (reaches->row == row)
        return reaches;
    reaches->row = row;
    const relief_wilds_axis *columns = &block->columns;
    float(*values)[WINDOW][POINTS] = reaches->values;
    for (int value = 0; value < RELIEF_REACH_VALUES; value++)
        spread_window(columns, RELIEF_NODE_ROW(block->nodes, value, row), values[value]);
    for (int value = 0; value < RELIEF_REGION_VALUES; value++)
        spread_between(columns, RELIEF_NODE_ROW(block->nodes, RELIEF_NODE_REGION + value, row),
                       reaches->region[value]);
    int count = in_groups(columns);
    for (int cell = 0; cell < WINDOW; cell++) {
#pragma omp simd
        for (int k = 0; k < count; k++) {
            float slowness = FLOOR_FALL / (FLOOR_FALL + values[RELIEF_NODE_FALL][cell][k]);
            float bed = values[RELIEF_NODE_BED][cell][k];
            reaches->floor[cell][k] = bed + BED_WIDTH * SIDE_SLOPE / 2;
            values[RELIEF_NODE_BED][cell][k] =
                bed - FLOOR_DEPTH * slowness + toll_of(cell, columns->shares[k]);
            values[RELIEF_NODE_X][cell][k] += (float)(cell - 1) - columns->shares[k];
        }
    }
    return reaches;
}

/* One row of the window of a row of points. */
typedef struct sighting {
    const relief_wilds_reaches *reaches;
    float north, toll;
} sighting;

/* The slopes at a group of points. */
typedef struct slopes {
    _Alignas(64) float heights[SLOPES][GROUP];
    float x[SLOPES][GROUP], y[SLOPES][GROUP], along[SLOPES][GROUP]; /* Their feet. */
    float distances[SLOPES][GROUP];                                 /* Never under BED_WIDTH. */
    float lowest[GROUP];
} slopes;

/* The group starts at `column` of the block, and `at` in the batch. */
static void raise_slopes(const sighting rows[WINDOW], int column, const relief_wilds_batch *batch,
                         int at, slopes *restrict out)
{
    for (int k = 0; k < GROUP; k++)
        out->lowest[k] = INFINITY;
    for (int up = 0; up < WINDOW; up++) {
        sighting row = rows[up];
        const float(*values)[WINDOW][POINTS] = row.reaches->values;
#pragma omp simd
        for (ptrdiff_t k = 0; k < GROUP; k++) {
            ptrdiff_t point = column + k;
            float lowest = out->lowest[k];
#pragma GCC unroll 4
            for (int cell = 0; cell < WINDOW; cell++) {
                relief_wilds_foot foot = relief_wilds_foot_of(
                    batch->bend_x[at + k] - values[RELIEF_NODE_X][cell][point],
                    batch->bend_y[at + k] + row.north - values[RELIEF_NODE_Y][cell][point],
                    values[RELIEF_NODE_RUN_X][cell][point], values[RELIEF_NODE_RUN_Y][cell][point],
                    values[RELIEF_NODE_PER_RUN][cell][point]);
                float bed = values[RELIEF_NODE_BED][cell][point] + row.toll -
                            foot.along * values[RELIEF_NODE_FALL][cell][point];
                float distance = sqrtf(foot.squared + BED_WIDTH * BED_WIDTH);
                float height = bed + SIDE_SLOPE * distance;
                int slope = up * WINDOW + cell;
                out->heights[slope][k] = height;
                out->x[slope][k] = foot.x;
                out->y[slope][k] = foot.y;
                out->along[slope][k] = foot.along;
                out->distances[slope][k] = distance;
                lowest = relief_minf(lowest, height);
            }
            out->lowest[k] = lowest;
        }
    }
}

/* A bit for each slope that counts at any of the points. If they lie close together, few do. */
static uint32_t find_near_slopes(const slopes *all)
{
    uint32_t near = 0;
#pragma omp simd reduction(| : near)
    for (int k = 0; k < GROUP; k++) {
        float limit = all->lowest[k] + BLEND;
#pragma GCC unroll 16
        for (int slope = 0; slope < SLOPES; slope++)
            near |= all->heights[slope][k] < limit ? 1U << slope : 0;
    }
    return near;
}

/* Weighted sums over the slopes, for a row of points. */
typedef struct sums {
    _Alignas(64) float weight[POINTS];
    float floor[POINTS], distance[POINTS], slope_x[POINTS], slope_y[POINTS];
    float lowest[POINTS]; /* No sum. */
} sums;

/* Where find_near_slopes finds none, this would add exactly 0. */
static void add_slope(const relief_wilds_reaches *reaches, int column, int slope, const slopes *all,
                      sums *restrict sum)
{
    const float(*values)[WINDOW][POINTS] = reaches->values;
    int cell = slope % WINDOW;
#pragma omp simd
    for (ptrdiff_t k = 0; k < GROUP; k++) {
        ptrdiff_t point = column + k;
        float near =
            relief_wilds_unit((all->lowest[k] + BLEND - all->heights[slope][k]) * (1 / BLEND));
        float weight = near * near;
        float fall = values[RELIEF_NODE_FALL][cell][point];
        float per_distance = 1 / all->distances[slope][k];
        float x = all->x[slope][k];
        float y = all->y[slope][k];
        float along = all->along[slope][k];
        float beside = relief_wilds_unit(6 * along * (1 - along));
        float descent = beside * fall * values[RELIEF_NODE_PER_RUN][cell][point];
        float rise = SIDE_SLOPE * per_distance;
        sum->weight[point] += weight;
        sum->floor[point] += weight * (reaches->floor[cell][point] - along * fall);
        sum->distance[point] += weight * per_distance * (x * x + y * y);
        sum->slope_x[point] +=
            weight * (rise * x - descent * values[RELIEF_NODE_RUN_X][cell][point]);
        sum->slope_y[point] +=
            weight * (rise * y - descent * values[RELIEF_NODE_RUN_Y][cell][point]);
    }
}

static void take_means(const sums *sum, int count, relief_wilds_batch *restrict batch, int first)
{
#pragma omp simd
    for (int k = 0; k < count; k++) {
        int at = first + k;
        float per_weight = 1 / sum->weight[k];
        float distance = sum->distance[k] * per_weight;
        float uplift = batch->region[RELIEF_REGION_UPLIFT][at];
        /* Less all of this, the lowest would be a smooth minimum. */
        float crest =
            (sum->weight[k] - 1) * (BLEND / 4) * relief_wilds_unit(distance * (1 / CREST_FOOT));
        float exposure = uplift * relief_wilds_unit(distance * (1 / CRAG_FOOT));
        float crags = batch->crags[at] * exposure * exposure;
        batch->height[at] = sum->lowest[k] + crest * (uplift - SHARP_UPLIFT) + crags;
        batch->floor[at] = sum->floor[k] * per_weight + FLOOR_SLOPE * distance;
        batch->slope_x[at] = sum->slope_x[k] * per_weight;
        batch->slope_y[at] = sum->slope_y[k] * per_weight;
        float upland = relief_wilds_unit(distance * (1 / GULLY_FOOT));
        batch->upland[at] = upland * (2 - upland) * relief_mixf(HILL_GULLIES, 1, uplift);
    }
}

void RELIEF_KERNEL(relief_wilds_raise_valleys)(relief_wilds_block *block, int row, int first)
{
    relief_wilds_batch *batch = &block->batch;
    int count = in_groups(&block->columns);
    float share = block->rows.shares[row];
    sighting rows[WINDOW];
    for (int up = 0; up < WINDOW; up++)
        rows[up] = (sighting){.reaches = spread_reaches(block, block->rows.windows[row] + up),
                              .north = share - (float)(up - 1),
                              .toll = toll_of(up, share)};
    sums sum = {0};
    for (int column = 0; column < count; column += GROUP) {
        slopes all;
        raise_slopes(rows, column, batch, first + column, &all);
        for (uint32_t near = find_near_slopes(&all); near; near &= near - 1) {
            int slope = __builtin_ctz(near);
            add_slope(rows[slope / WINDOW].reaches, column, slope, &all, &sum);
        }
        memcpy(sum.lowest + column, all.lowest, sizeof all.lowest);
    }
    for (int value = 0; value < RELIEF_REGION_VALUES; value++) {
        const float *south = rows[1].reaches->region[value];
        const float *north = rows[2].reaches->region[value];
#pragma omp simd
        for (int k = 0; k < count; k++)
            batch->region[value][first + k] = relief_mixf(south[k], north[k], share);
    }
    take_means(&sum, count, batch, first);
}
