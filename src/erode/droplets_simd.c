/* Drops move in step, a batch at a time: only reading and changing the ground is done drop by drop.
 */
#include "erode/droplets.h"

#include "base/random.h"
#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { DROP_LANES = 64, STRIDE = RELIEF_DROPLET_STRIDE, BRUSH = 2 * RELIEF_DROPLET_RADIUS };

typedef struct drop_lanes {
    _Alignas(64) float x[DROP_LANES];
    float y[DROP_LANES];
    float heading_x[DROP_LANES], heading_y[DROP_LANES];
    float height[DROP_LANES], load[DROP_LANES];
    int32_t at[DROP_LANES];                           /* The sample south-west of each, */
    float south[DROP_LANES][2], north[DROP_LANES][2]; /* and the ground around it. */

    /* What each left where it last was: the brush's corner, and its weights each way. */
    int32_t left_at[DROP_LANES];
    float left_x[DROP_LANES][BRUSH], left_y[BRUSH][DROP_LANES];
} drop_lanes;

static inline void land(drop_lanes *drops, const relief_droplet_batch *batch, int first)
{
#pragma omp simd
    for (int k = 0; k < DROP_LANES; k++) {
        uint32_t hash = relief_hash_point((uint32_t)(first + k), 0, batch->seed);
        drops->x[k] = RELIEF_DROPLET_MARGIN + relief_hash_unit(hash) * (float)batch->width;
        drops->y[k] =
            RELIEF_DROPLET_MARGIN + relief_hash_unit(relief_hash(hash)) * (float)batch->height;
        drops->at[k] = (int32_t)drops->y[k] * STRIDE + (int32_t)drops->x[k];
        drops->heading_x[k] = drops->heading_y[k] = drops->height[k] = drops->load[k] = 0;
    }
}

static inline void feel(drop_lanes *restrict drops, const float *restrict ground)
{
#pragma GCC unroll 4
    for (int k = 0; k < DROP_LANES; k++) {
        memcpy(drops->south[k], ground + drops->at[k], sizeof drops->south[k]);
        memcpy(drops->north[k], ground + drops->at[k] + STRIDE, sizeof drops->north[k]);
    }
}

/* Trades ground for the step that has just ended, then takes the next. */
static inline void roll(drop_lanes *restrict drops, const relief_droplet_batch *batch, int step)
{
    float finer = relief_minf(batch->cell[0], batch->cell[1]);
    float per_x = finer / batch->cell[0];
    float per_y = finer / batch->cell[1];
    float water = 1 - (float)step / RELIEF_DROPLET_STEPS;
    float capacity = RELIEF_DROPLET_CAPACITY * water;
    float moved = step > 0 ? 1 : 0;
    float sea = batch->sea;
#pragma omp simd
    for (int k = 0; k < DROP_LANES; k++) {
        float u = drops->x[k] - (float)(int32_t)drops->x[k];
        float v = drops->y[k] - (float)(int32_t)drops->y[k];
        float south = relief_mixf(drops->south[k][0], drops->south[k][1], u);
        float north = relief_mixf(drops->north[k][0], drops->north[k][1], u);
        float height = relief_mixf(south, north, v);
        float fall = (drops->height[k] - height) * moved;

        float load = drops->load[k];
        float spare = (height > sea ? fall * capacity : 0) - load;
        float taken = spare > 0 ? relief_minf(spare * RELIEF_DROPLET_BITE, fall)
                                : spare * RELIEF_DROPLET_SETTLING;
        taken = fall < 0 ? relief_maxf(fall, -load) : taken;
        drops->load[k] = load + taken;
        drops->height[k] = height;

        /* Ground is taken under a tent of radius 2, but left on the cell, to fill a pit. */
        float from_x = drops->x[k] - drops->heading_x[k] * per_x;
        float from_y = drops->y[k] - drops->heading_y[k] * per_y;
        float east = from_x - (float)(int32_t)from_x;
        float up = from_y - (float)(int32_t)from_y;
        float spread = taken > 0 ? 0.25F : 0;
        float inner = taken > 0 ? 0.25F : 1;
        drops->left_at[k] = ((int32_t)from_y - 1) * STRIDE + (int32_t)from_x - 1;
        drops->left_x[k][0] = (1 - east) * spread;
        drops->left_x[k][1] = (1 - east) * inner + spread;
        drops->left_x[k][2] = east * inner + spread;
        drops->left_x[k][3] = east * spread;
        drops->left_y[0][k] = (1 - up) * spread * taken;
        drops->left_y[1][k] = ((1 - up) * inner + spread) * taken;
        drops->left_y[2][k] = (up * inner + spread) * taken;
        drops->left_y[3][k] = up * spread * taken;

        float down_x = relief_mixf(drops->south[k][0] - drops->south[k][1],
                                   drops->north[k][0] - drops->north[k][1], v) *
                       per_x;
        float down_y = (south - north) * per_y;
        float pull = sqrtf(down_x * down_x + down_y * down_y) * RELIEF_DROPLET_INERTIA;
        float heading_x = drops->heading_x[k] * pull + down_x * (1 - RELIEF_DROPLET_INERTIA);
        float heading_y = drops->heading_y[k] * pull + down_y * (1 - RELIEF_DROPLET_INERTIA);
        float length = sqrtf(heading_x * heading_x + heading_y * heading_y);
        /* On level ground, and ground too steep for a float, the drop stays. */
        bool rolls = length > 1e-15F && length < INFINITY;
        float scale = 1 / length;
        drops->heading_x[k] = rolls ? heading_x * scale : 0;
        drops->heading_y[k] = rolls ? heading_y * scale : 0;
        drops->x[k] += drops->heading_x[k] * per_x;
        drops->y[k] += drops->heading_y[k] * per_y;
        drops->at[k] = (int32_t)drops->y[k] * STRIDE + (int32_t)drops->x[k];
    }
}

static inline void leave(const drop_lanes *restrict drops, int count, float *restrict ground)
{
    for (int k = 0; k < count; k++) {
        float *corner = ground + drops->left_at[k];
#pragma omp simd simdlen(4)
        for (int i = 0; i < BRUSH; i++) {
            float share = drops->left_x[k][i];
#pragma GCC unroll 4
            for (int j = 0; j < BRUSH; j++)
                corner[j * STRIDE + i] -= share * drops->left_y[j][k];
        }
    }
}

void RELIEF_KERNEL(relief_droplet_batch_fall)(const relief_droplet_batch *batch, float *ground)
{
    drop_lanes drops;
    for (int first = 0; first < batch->count; first += DROP_LANES) {
        land(&drops, batch, first);
        for (int step = 0; step <= RELIEF_DROPLET_STEPS; step++) {
            feel(&drops, ground);
            roll(&drops, batch, step);
            if (step > 0)
                leave(&drops, relief_mini(batch->count - first, DROP_LANES), ground);
        }
    }
}
