/* The sky that the nearest ground leaves open: the horizon toward eight azimuths, from samples at
 * doubling distances. */
#include "shading/sky.h"

#include <math.h>

enum { AZIMUTHS = 8, DISTANCES = 6, RUN = 128, VECTOR = 16 };

_Static_assert(1 << (DISTANCES - 1) == MOST_SKY_RADIUS, "the distances double up to the radius");

static const int compass[AZIMUTHS][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                         {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* A row's heights from `first` on, which are copied to `spare` if they pass the grid's sides. */
static inline const float *heights_from(const relief_grid *grid, int row, int first, int count,
                                        float *spare)
{
    row = relief_clampi(row, 0, grid->height - 1);
    const float *heights = (const float *)grid->values + (size_t)row * (size_t)grid->width;
    if (first >= 0 && first + count <= grid->width)
        return heights + first;
    for (int k = 0; k < count; k++)
        spare[k] = heights[relief_clampi(first + k, 0, grid->width - 1)];
    return spare;
}

/* The sine of the angle with that tangent, within 0.02, which is the share of the sky below it. */
static inline float sine_of(float tangent)
{
    float t = relief_minf(tangent, 2.6F);
    return t * (1.06F + t * (-0.42F + t * 0.0595F));
}

/* Sets the share of the sky that is hidden, times AZIMUTHS. */
static void find_hidden(const relief_near_sky *sky, int row, int first, int count,
                        float *restrict hidden)
{
    const relief_terrain_grid *terrain = &sky->terrain;
    float own_spare[RUN];
    float spares[DISTANCES][RUN];
    const float *own = heights_from(&terrain->grid, row, first, count, own_spare);
    double diagonal = sqrt(terrain->step_x * terrain->step_x + terrain->step_y * terrain->step_y);
    FOR_LANES (k, count)
        hidden[k] = 0;
    for (int turn = 0; turn < AZIMUTHS; turn++) {
        int east = compass[turn][0];
        int north = compass[turn][1];
        double step = turn % 2 ? diagonal : east ? terrain->step_x : terrain->step_y;
        float per_metre = (float)(1 / step);
        const float *others[DISTANCES];
        float per_steps[DISTANCES];
        for (int d = 0; d < DISTANCES; d++) {
            int away = relief_mini(1 << d, sky->radius);
            others[d] = heights_from(&terrain->grid, row + north * away, first + east * away, count,
                                     spares[d]);
            per_steps[d] = per_metre / (float)away;
        }
        FOR_LANES (k, count) {
            float tangent = 0;
#pragma GCC unroll 6
            for (int d = 0; d < DISTANCES; d++)
                tangent = relief_maxf(tangent, (others[d][k] - own[k]) * per_steps[d]);
            hidden[k] += sine_of(tangent);
        }
    }
}

void RELIEF_KERNEL(relief_near_sky_find)(const relief_near_sky *sky, relief_subgrid box,
                                         bool set_open)
{
    for (int row = box.south; row < box.north; row++) {
        for (int first = box.west; first < box.east; first += RUN) {
            int count = relief_mini(RUN, box.east - first);
            float hidden[RUN];
            find_hidden(sky, row, first, (count + VECTOR - 1) / VECTOR * VECTOR, hidden);
            size_t at = (size_t)row * (size_t)sky->terrain.grid.width + (size_t)first;
            uint8_t *open = sky->open + at;
            int16_t *remainders = sky->remainders + at;
            int near[RUN];
            FOR_LANES (k, count)
                near[k] = (int)(255.5F - hidden[k] * (255.0F / AZIMUTHS));
            if (set_open) {
                FOR_LANES (k, count)
                    open[k] = (uint8_t)relief_clampi(near[k] + remainders[k], 0, 255);
            } else {
                FOR_LANES (k, count)
                    remainders[k] = (int16_t)(open[k] - near[k]);
            }
        }
    }
}
