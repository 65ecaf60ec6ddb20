/* One tile's means, shadows and sky. */
#include "shading/paged.h"

#include "shading/ground_painter.h"

#include <float.h>
#include <string.h>

enum {
    CELLS = RELIEF_TILE_CELLS,
    APRON = RELIEF_LIGHT_APRON,
    MEANS = RELIEF_LIGHT_MEANS,
    POINTS = RELIEF_LIGHT_POINTS,
    SKY_RADIUS = 8,
    /* Values of the level above that a tile's lie between. */
    COARSE = CELLS / 2 + 2
};

/* The shares of the sky that the near ground hides, and that the level above has hidden, by which
 * they add up. Much that hides one hides the other too. */
#define NEAR_SHARE 0.55F
#define FAR_SHARE 0.62F

/* Gives each void along a line the last height before it, or else the first. False if it has none.
 */
static bool fill_line(float *first, ptrdiff_t stride)
{
    int start = 0;
    while (start < POINTS && isnan(first[start * stride]))
        start++;
    if (start == POINTS)
        return false;
    float last = first[start * stride];
    for (ptrdiff_t k = 0; k < POINTS; k++) {
        last = isnan(first[k * stride]) ? last : first[k * stride];
        first[k * stride] = last;
    }
    return true;
}

static void fill_voids(float points[POINTS][POINTS])
{
    int voids = 0;
    for (int b = 0; b < POINTS; b++)
        for (int a = 0; a < POINTS; a++)
            voids |= isnan(points[b][a]);
    if (!voids)
        return;
    bool any = false;
    for (int b = 0; b < POINTS; b++)
        any |= fill_line(points[b], 1);
    for (int a = 0; any && a < POINTS; a++)
        fill_line((float *)points + a, POINTS);
    if (!any)
        memset(points, 0, sizeof(float[POINTS][POINTS]));
}

/* Catmull and Rom's spline between `b` and `c`. A flat stays dead level up to its shore. */
static inline float between(float a, float b, float c, float d, const float weights[3])
{
    float curve = b + (weights[0] * (a - b) + weights[1] * (c - b) + weights[2] * (d - b));
    return b == c ? b : curve;
}

/* A coarse value stands for a square of samples, whose middle is half a sample short of the middle
 * of its cell. */
void RELIEF_KERNEL(relief_light_find_means)(float points[POINTS][POINTS], int level,
                                            relief_light_means means)
{
    enum { FIRST = RELIEF_LIGHT_MARGIN - APRON };
    fill_voids(points);
    float t = 0.5F - 0.5F / (float)(1 << level);
    const float weights[3] = {-0.5F * t * (1 - t) * (1 - t), t * (0.5F + t * (2 - 1.5F * t)),
                              -0.5F * t * t * (1 - t)};
    for (int b = 0; b < MEANS; b++) {
        float line[POINTS];
        FOR_LANES (a, POINTS)
            line[a] = between(points[b + FIRST - 1][a], points[b + FIRST][a],
                              points[b + FIRST + 1][a], points[b + FIRST + 2][a], weights);
        FOR_LANES (a, MEANS)
            means[b][a] = between(line[a + FIRST - 1], line[a + FIRST], line[a + FIRST + 1],
                                  line[a + FIRST + 2], weights);
    }
}

/* Copies the ceilings, or else the sky, of the level above `tile` from value (west, south) on. Off
 * the map they repeat its border's. */
static void read_above(const relief_tile_tree *tree, const relief_light_tile *tile, bool ceilings,
                       int west, int south, float values[COARSE][COARSE])
{
    int level = tile->tree.node.level + 1;
    relief_subgrid on_map = relief_tile_tree_level(tree, level);
    for (int b = 0; b < COARSE; b++) {
        int row = relief_clampi(south + b, 0, on_map.north * CELLS - 1);
        for (int a = 0, run = 1; a < COARSE; a += run) {
            int column = relief_clampi(west + a, 0, on_map.east * CELLS - 1);
            run = column == west + a ? relief_mini(COARSE - a, CELLS - column % CELLS) : 1;
            const relief_light_tile *above = relief_tile_map_find(
                &tree->tiles, (relief_node){level, column / CELLS, row / CELLS});
            const relief_tile_light *light = &above->light;
            if (ceilings)
                memcpy(&values[b][a], &light->ceilings[row % CELLS][column % CELLS],
                       (size_t)run * sizeof(float));
            for (int k = 0; !ceilings && k < run; k++)
                values[b][a + k] = light->open[row % CELLS][column % CELLS + k];
        }
    }
}

/* The level above, at each of the tile's values moved by (east, north) of them. */
static void enlarge_above(const relief_tile_tree *tree, const relief_light_tile *tile,
                          bool ceilings, double east, double north, float out[CELLS][CELLS])
{
    double x = (tile->tree.node.column * CELLS + east - 0.5) / 2;
    double y = (tile->tree.node.row * CELLS + north - 0.5) / 2;
    float coarse[COARSE][COARSE];
    read_above(tree, tile, ceilings, (int)floor(x), (int)floor(y), coarse);
    float wide[COARSE][CELLS];
    for (ptrdiff_t odd = 0; odd < 2; odd++) {
        float u = (float)(x - floor(x)) + 0.5F * (float)odd;
        int skip = u >= 1;
        for (int b = 0; b < COARSE; b++)
            FOR_LANES (a, CELLS / 2)
                wide[b][2 * (ptrdiff_t)a + odd] =
                    relief_mixf(coarse[b][a + skip], coarse[b][a + skip + 1], u - (float)skip);
    }
    for (int b = 0; b < CELLS; b++) {
        float v = (float)(y - floor(y)) + 0.5F * (float)b;
        int row = relief_mini((int)v, COARSE - 2);
        FOR_LANES (a, CELLS)
            out[b][a] = relief_mixf(wide[row][a], wide[row + 1][a], v - (float)row);
    }
}

static relief_terrain_grid grid_of(const relief_painter *painter, const relief_light_tile *tile)
{
    relief_terrain_grid terrain = relief_heights_level(&painter->heights, tile->tree.node.level);
    terrain.grid = (relief_grid){MEANS, MEANS, .values = (void *)tile->means};
    return terrain;
}

static void cast_shadows(const relief_painter *painter, const relief_light_tile *tile,
                         relief_tile_light *light)
{
    relief_terrain_grid terrain = grid_of(painter, tile);
    relief_sweep sweep =
        relief_sweep_shadows(&terrain, painter->light.direction, painter->look.water, NULL);
    double toward[2];
    relief_sweep_sunward(&sweep, toward);
    float drop = sweep.drops[0];
    if (tile->tree.parent)
        enlarge_above(&painter->paged->tree, tile, true, RELIEF_SHADOW_STEPS * toward[0],
                      RELIEF_SHADOW_STEPS * toward[1], light->ceilings);
    float far_drop = RELIEF_SHADOW_STEPS * drop;
    for (int b = 0; b < CELLS; b++) {
        float *ceilings = light->ceilings[b];
        FOR_LANES (a, CELLS)
            ceilings[a] = relief_maxf(tile->tree.parent ? ceilings[a] - far_drop : -FLT_MAX,
                                      sweep.floor - drop);
        for (int step = 1; step <= RELIEF_SHADOW_STEPS; step++) {
            double east = step * toward[0];
            double north = step * toward[1];
            const float *near =
                &tile->means[APRON + b + (int)floor(north)][APRON + (int)floor(east)];
            const float *far = &tile->means[APRON + b + (int)ceil(north)][APRON + (int)ceil(east)];
            float share = (float)(east - floor(east) + north - floor(north));
            float sunk = (float)step * drop;
            FOR_LANES (a, CELLS)
                ceilings[a] = relief_maxf(relief_mixf(near[a], far[a], share) - sunk, ceilings[a]);
        }
        const float *own = &tile->means[APRON + b][APRON];
        FOR_LANES (a, CELLS) {
            float above = relief_maxf(own[a], sweep.floor) - ceilings[a];
            float share = relief_clampf(0.5F + above * sweep.sharpness[0], 0, 1);
            light->clearance[b][a] = (uint8_t)(int)(share * sweep.worth + 0.5F);
        }
    }
}

static void find_sky(const relief_painter *painter, const relief_light_tile *tile,
                     relief_tile_light *light)
{
    static const int16_t no_remainders[MEANS * MEANS];
    uint8_t near[MEANS][MEANS];
    relief_near_sky sky = {grid_of(painter, tile), SKY_RADIUS, (uint8_t *)near,
                           (int16_t *)no_remainders};
    sky.terrain.step_x *= painter->sky_widening;
    sky.terrain.step_y *= painter->sky_widening;
    RELIEF_KERNEL(relief_near_sky_find)
    (&sky, (relief_subgrid){APRON, APRON, APRON + CELLS, APRON + CELLS}, true);
    float above[CELLS][CELLS];
    if (tile->tree.parent)
        enlarge_above(&painter->paged->tree, tile, false, 0, 0, above);
    for (int b = 0; b < CELLS; b++) {
        FOR_LANES (a, CELLS) {
            float hidden = 255 - (float)near[APRON + b][APRON + a];
            float beyond = tile->tree.parent ? 255 - above[b][a] : 0;
            hidden = relief_maxf(hidden, NEAR_SHARE * hidden + FAR_SHARE * beyond);
            light->open[b][a] = (uint8_t)(int)relief_maxf(255.5F - hidden, 0);
        }
    }
}

void RELIEF_KERNEL(relief_light_tile_find)(const relief_painter *painter,
                                           const relief_light_tile *tile, relief_tile_light *light)
{
    cast_shadows(painter, tile, light);
    find_sky(painter, tile, light);
}
