#include "plain_erosion.h"

#include "base/random.h"
#include "base/scalar.h"
#include "erode/droplets.h"
#include "erode/thermal_hydraulic.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { EAST, WEST, NORTH, SOUTH, SIDES };

/* From an index to its neighbor's. Past an edge that does not wrap, the neighbor is itself. */
static inline ptrdiff_t step_to(int at, int step, int count, bool wrap)
{
    return at + step >= 0 && at + step < count ? step : wrap ? step * (1 - count) : 0;
}

/* Adds to `next` what each sample gives to its lower neighbors and takes from itself. It has no
 * branches on the heights, which could not be predicted. */
static inline void spread(const relief_field *field, const relief_erosion_rule rule,
                          const float *water, float *restrict next)
{
    const float *restrict h = field->heights;
    int width = field->width;
    static const float most[2] = {0, RELIEF_MOVED_SHARE};
    for (int y = 0; y < field->height; y++) {
        ptrdiff_t to[SIDES] = {[NORTH] = step_to(y, 1, field->height, rule.wrap) * width,
                               [SOUTH] = step_to(y, -1, field->height, rule.wrap) * width};
        for (int x = 0; x < width; x++) {
            ptrdiff_t at = (ptrdiff_t)y * width + x;
            to[EAST] = step_to(x, 1, width, rule.wrap);
            to[WEST] = step_to(x, -1, width, rule.wrap);
            float drops[SIDES];
            for (int side = 0; side < SIDES; side++) {
                float difference = h[at] - h[at + to[side]];
                drops[side] = (difference + fabsf(difference)) / 2;
            }
            float total = (drops[EAST] + drops[WEST]) + (drops[NORTH] + drops[SOUTH]);
            float along_x = relief_maxf(drops[EAST], drops[WEST]);
            float along_y = relief_maxf(drops[NORTH], drops[SOUTH]);
            float share = 0;
            if (rule.kind == RELIEF_RULE_THERMAL) {
                float excess =
                    1 - rule.talus / sqrtf(along_x * along_x + along_y * along_y + FLT_MIN);
                share = RELIEF_MOVED_SHARE / 2 * (excess + fabsf(excess));
            } else if (rule.kind == RELIEF_RULE_OLSEN) {
                float steepest = relief_maxf(along_x, along_y);
                float gentlest = relief_minf(relief_minf(drops[EAST], drops[WEST]),
                                             relief_minf(drops[NORTH], drops[SOUTH]));
                bool gives = (steepest <= rule.talus) | (gentlest > 0);
                share = relief_minf(0.5F * steepest / total, most[gives]);
            } else {
                share = relief_minf((water[at] + rule.rain) / total, RELIEF_MOVED_SHARE);
            }
            next[at] -= total * share;
            for (int side = 0; side < SIDES; side++)
                next[at + to[side]] += drops[side] * share;
        }
    }
}

static inline void move_ground(relief_field *field, const relief_erosion_rule rule, float *next)
{
    size_t bytes = relief_field_samples(field) * sizeof *next;
    memcpy(next, field->heights, bytes);
    for (int k = 0; k < rule.iterations; k++) {
        spread(field, rule, NULL, next);
        memcpy(field->heights, next, bytes);
    }
}

void plain_thermal(relief_field *field, float talus, bool wrap, int iterations, float *next)
{
    float drop = talus * (float)field->cell_x;
    move_ground(field, (relief_erosion_rule){RELIEF_RULE_THERMAL, iterations, wrap, .talus = drop},
                next);
}

void plain_olsen(relief_field *field, float talus, bool wrap, int iterations, float *next)
{
    move_ground(field, (relief_erosion_rule){RELIEF_RULE_OLSEN, iterations, wrap, .talus = talus},
                next);
}

void plain_hydraulic(relief_field *field, float rain, bool wrap, int iterations, float *next,
                     float *water)
{
    size_t samples = relief_field_samples(field);
    float *level = field->heights; /* The water's surface, until the end. */
    memset(water, 0, samples * sizeof *water);
    memset(next, 0, samples * sizeof *next);
    for (int turn = 0; turn < iterations; turn++) {
        spread(field, (relief_erosion_rule){RELIEF_RULE_HYDRAULIC, 1, wrap, .rain = rain}, water,
               next);
        for (size_t k = 0; k < samples; k++) {
            float depth = water[k] + rain + next[k];
            float dried = depth * RELIEF_EVAPORATION;
            level[k] += next[k] + (rain - dried) * (1 - RELIEF_SOLUBILITY);
            water[k] = depth - dried;
            next[k] = 0;
        }
    }
    for (size_t k = 0; k < samples; k++)
        level[k] -= water[k] * (1 - RELIEF_SOLUBILITY);
}

/* Takes ground under a tent of radius 2, or leaves it on the cell's corners. */
static inline void dig(relief_field *field, float x, float y, float taken)
{
    float u = x - (float)(int)x;
    float v = y - (float)(int)y;
    ptrdiff_t width = field->width;
    float *corner = relief_field_row(field, (int)y) + (int)x;
    if (taken <= 0) {
        corner[0] -= taken * (1 - v) * (1 - u);
        corner[1] -= taken * (1 - v) * u;
        corner[width] -= taken * v * (1 - u);
        corner[width + 1] -= taken * v * u;
        return;
    }
    const float across[4] = {1 - u, 2 - u, 1 + u, u};
    const float up[4] = {1 - v, 2 - v, 1 + v, v};
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++)
            corner[(j - 1) * width + i - 1] -= taken / 16 * up[j] * across[i];
}

void plain_droplet(relief_field *field, float x, float y)
{
    float heading_x = 0;
    float heading_y = 0;
    float last_height = 0;
    float load = 0;
    for (int step = 0; step <= RELIEF_DROPLET_STEPS; step++) {
        if (x < 1 || y < 1 || x >= (float)field->width - 2 || y >= (float)field->height - 2)
            return;
        float u = x - (float)(int)x;
        float v = y - (float)(int)y;
        const float *south = relief_field_row(field, (int)y) + (int)x;
        const float *north = south + field->width;
        float south_height = relief_mixf(south[0], south[1], u);
        float north_height = relief_mixf(north[0], north[1], u);
        float height = relief_mixf(south_height, north_height, v);
        float down_x = relief_mixf(south[0] - south[1], north[0] - north[1], v);
        float down_y = south_height - north_height;
        if (step > 0) {
            float fall = last_height - height;
            float water = 1 - (float)step / RELIEF_DROPLET_STEPS;
            float spare = fall * RELIEF_DROPLET_CAPACITY * water - load;
            float taken = fall < 0    ? relief_maxf(fall, -load)
                          : spare > 0 ? relief_minf(spare * RELIEF_DROPLET_BITE, fall)
                                      : spare * RELIEF_DROPLET_SETTLING;
            load += taken;
            dig(field, x - heading_x, y - heading_y, taken);
        }
        last_height = height;
        float pull = sqrtf(down_x * down_x + down_y * down_y) * RELIEF_DROPLET_INERTIA;
        heading_x = heading_x * pull + down_x * (1 - RELIEF_DROPLET_INERTIA);
        heading_y = heading_y * pull + down_y * (1 - RELIEF_DROPLET_INERTIA);
        float length = sqrtf(heading_x * heading_x + heading_y * heading_y);
        if (length == 0)
            return;
        heading_x /= length;
        heading_y /= length;
        x += heading_x;
        y += heading_y;
    }
}

void plain_droplets(relief_field *field, int count, uint64_t seed)
{
    for (int k = 0; k < count; k++) {
        float x = (float)relief_random_between(&seed, 0, field->width);
        plain_droplet(field, x, (float)relief_random_between(&seed, 0, field->height));
    }
}
