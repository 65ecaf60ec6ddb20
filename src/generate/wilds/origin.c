/* Where in a seed's world its origin lies: on low, gentle land with mountains near. An overview
 * shows the square to its north-east from the south, and finds a coast, a range at the back and
 * gentle land in the middle. Heights here are shares of the range, from -1 through the shore to 1.
 */
#include "generate/wilds/wilds.h"

#include "base/memory.h"

#include <math.h>

/* Maps are searched, each from another part of the world, with views of 9×9 of their points. */
enum { MAP_SIDE = 48, VIEW_SIDE = 9, MOST_MAPS = 256, GULLIES = 4 };
enum { LEAST_SEA = 4, MOST_SEA = 24 }; /* Points. */

#define CELL 0x1p32
#define MAP_STEP ((uint64_t)(2.56 * CELL)) /* An eighth of the overview, by default. */
#define STRIDE ((uint64_t)(0.02 * CELL))   /* Over which a slope is measured: 40 m by default. */
#define OUTLOOK ((uint64_t)(0.6 * CELL))

#define LOWEST_START 0.003F
#define HIGHEST_START 0.08F
#define NEAR_WEIGHT 3.0F       /* The corner by the origin may be lower than the range by this. */
#define STEEPEST_START 0.0012F /* Over a stride: one in five. */
#define HIGHEST_WALL 0.045F    /* At the outlook: one in four. */
#define LEAST_GRANDEUR 0.18F

typedef struct search {
    relief_wilds survey;
    relief_wilds_block *block;
    float best_grandeur;
    uint64_t best_place[2];
} search;

static void survey(search *state, uint64_t x, uint64_t y, uint64_t step, int side, float *heights)
{
    relief_wilds *world = &state->survey;
    world->start[0] = x;
    world->start[1] = y;
    world->step[0] = world->step[1] = step;
    relief_wilds_fill(world, &(relief_patch){0, {0, 0, side, side}, heights}, state->block);
}

/* Whether the ground at `step` all around is within `rise` of that at the place. */
static bool is_level(search *state, uint64_t x, uint64_t y, uint64_t step, float rise)
{
    float around[3 * 3];
    survey(state, x - step, y - step, step, 3, around);
    bool level = true;
    for (int k = 0; k < 3 * 3; k++)
        level &= fabsf(around[k] - around[4]) < rise;
    return level;
}

/* Gentle, and not at the foot of a wall that would hide the view and the sun. */
static bool is_open(search *state, uint64_t x, uint64_t y)
{
    return is_level(state, x, y, STRIDE, STEEPEST_START) &&
           is_level(state, x, y, OUTLOOK, HIGHEST_WALL);
}

/* Of the land in a rectangle of a view. */
static float mean_height(const float *corner, relief_rect part)
{
    float sum = 0;
    for (int row = part.row; row < part.row + part.height; row++)
        for (int column = part.column; column < part.column + part.width; column++)
            sum += relief_maxf(corner[row * MAP_SIDE + column], 0);
    return sum / (float)(part.width * part.height);
}

/* In the southern half, where it shows. */
static bool has_coast(const float *corner)
{
    int sea = 0;
    for (int k = 0; k < VIEW_SIDE * (VIEW_SIDE / 2 + 1); k++)
        sea += corner[k / VIEW_SIDE * MAP_SIDE + k % VIEW_SIDE] < 0;
    return sea >= LEAST_SEA && sea <= MOST_SEA;
}

static void try_view(search *state, const float *corner, uint64_t x, uint64_t y)
{
    const int half = VIEW_SIDE / 2;
    if (*corner < LOWEST_START || *corner > HIGHEST_START ||
        corner[half * MAP_SIDE + half] < LOWEST_START)
        return;
    float near = mean_height(corner, (relief_rect){0, 0, 3, 3});
    /* The overview looks a little west of north. */
    float far = mean_height(corner, (relief_rect){0, half + 1, VIEW_SIDE - 2, half});
    float grandeur = relief_minf(NEAR_WEIGHT * near, far);
    if (grandeur > state->best_grandeur && has_coast(corner) &&
        is_level(state, x, y, STRIDE, STEEPEST_START) &&
        is_open(state, x + half * MAP_STEP, y + half * MAP_STEP)) {
        state->best_grandeur = grandeur;
        state->best_place[0] = x;
        state->best_place[1] = y;
    }
}

static void search_map(search *state, uint64_t west)
{
    float heights[MAP_SIDE * MAP_SIDE];
    survey(state, west, 0, MAP_STEP, MAP_SIDE, heights);
    for (uint64_t row = 0; row + VIEW_SIDE <= MAP_SIDE; row++)
        for (uint64_t column = 0; column + VIEW_SIDE <= MAP_SIDE; column++)
            try_view(state, &heights[row * MAP_SIDE + column], west + column * MAP_STEP,
                     row * MAP_STEP);
}

bool relief_wilds_choose_origin(relief_wilds *world, const relief_job *job, relief_error *error)
{
    search state = {*world, .block = relief_job_allocate(job, 1, sizeof *state.block, error)};
    if (!state.block)
        return false;
    state.survey.ground.gully_count = GULLIES;
    state.survey.ground.bend_count = RELIEF_WILDS_LEAST_BENDS;
    state.survey.ground.low = -1;
    state.survey.ground.shore = 0;
    state.survey.ground.high = 1;
    for (uint64_t map = 0; map < MOST_MAPS && state.best_grandeur < LEAST_GRANDEUR; map++)
        search_map(&state, map * 4 * MAP_SIDE * MAP_STEP);
    memcpy(world->start, state.best_place, sizeof world->start);
    relief_free(state.block);
    return true;
}
