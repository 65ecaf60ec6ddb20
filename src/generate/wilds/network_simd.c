/* The lattices of rivers, from the coarsest down. */
#include "generate/wilds/network.h"

#include "base/random.h"

#include <math.h>

enum {
    TOP = RELIEF_WILDS_LATTICES - 1,
    FIRST_RIVERS = RELIEF_WILDS_FIRST_RIVERS,
    LAST_NOISES = 2, /* Finer lattices only interpolate the regions. */
    NOISES = RELIEF_NODE_VALUES - RELIEF_NODE_LAND
};

/* What each lattice adds to each noise. */
static const float noise_strengths[RELIEF_WILDS_LATTICES][NOISES] = {
    [8] = {0.7F, 0.5F, 0.2F},   [7] = {0.7F, 1.1F, 0.35F},  [6] = {0.65F, 0.8F, 0.55F},
    [5] = {0.5F, 0.4F, 0.65F},  [4] = {0.28F, 0.2F, 0.55F}, [3] = {0.12F, 0.1F, 0.3F},
    [2] = {0.04F, 0.04F, 0.12F}};

/* The rise of a lattice's new tributaries over one of its cells. */
static const float tributary_rises[FIRST_RIVERS] = {0.44F, 0.5F, 0.42F, 0.28F};

/* The share of that which is left with no uplift. Small streams are gentle among hills, and so have
 * valleys with steep sides even there. */
static const float lowland_rises[FIRST_RIVERS] = {0, 0.1F, 0.5F, 1};

/* One lattice in the making. */
typedef struct refining {
    int lattice;
    uint32_t seed;
    const relief_wilds_cells *columns, *rows;
    const relief_wilds_nodes *parents;
    relief_wilds_nodes *nodes;
} refining;

/* Values for both children of each parent in a row. */
typedef float halves[2 * RELIEF_WILDS_CELLS + RELIEF_WILDS_PIECE];

/* Each piece overwrites what the last copied past its end. */
static void pick_halves(const relief_wilds_cells *columns, const float *both, float *restrict row)
{
    for (int k = 0; k < columns->piece_count; k++) {
        int start = columns->pieces[k];
        memcpy(row + start, both + columns->halves[start], RELIEF_WILDS_PIECE * sizeof *row);
    }
    memset(row + columns->count, 0, RELIEF_WILDS_LANES * sizeof *row);
}

/* Chaikin's corner cutting, which tends to a quadratic spline. */
static void interpolate(const refining *step, relief_node_value value, int row)
{
    int half = step->rows->halves[row];
    const float *near = RELIEF_NODE_ROW(step->parents, value, half / 2);
    const float *far = RELIEF_NODE_ROW(step->parents, value, half / 2 + (half % 2 ? 1 : -1));
    int count = step->parents->stride;
    halves both;
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++) {
        float middle = 9 * near[k] + 3 * far[k];
        both[2 * k] = (middle + 3 * near[k - 1] + far[k - 1]) * (1.0F / 16);
        both[2 * k + 1] = (middle + 3 * near[k + 1] + far[k + 1]) * (1.0F / 16);
    }
    pick_halves(step->columns, both, RELIEF_NODE_ROW(step->nodes, value, row));
}

static void refine_noises(const refining *step, int row)
{
    const int32_t *columns = step->columns->cells;
    uint32_t y = (uint32_t)step->rows->cells[row];
    int count = step->nodes->stride;
    for (int noise = 0; noise < NOISES; noise++) {
        float *values = RELIEF_NODE_ROW(step->nodes, RELIEF_NODE_LAND + noise, row);
        if (step->lattice == TOP)
            memset(values, 0, (size_t)count * sizeof *values);
        else
            interpolate(step, RELIEF_NODE_LAND + noise, row);
        float strength = noise_strengths[step->lattice][noise];
        uint32_t seed = relief_hash(step->seed + (uint32_t)noise);
#pragma omp simd
        for (int k = 0; k < count; k++)
            values[k] +=
                strength * relief_wilds_signed(relief_hash_point((uint32_t)columns[k], y, seed), 0);
    }
}

/* From 0 at `from` to 1 at `to`. */
static inline float ramp(float value, float from, float to)
{
    return relief_smoothstepf(relief_wilds_unit((value - from) * (1 / (to - from))));
}

/* Sets the region from the noises, and the bed as the first rivers have it: high in ranges, and low
 * in basins and seas. Each noise is mostly within ±1. */
static void draw_regions(const refining *step, int row)
{
    relief_wilds_nodes *nodes = step->nodes;
    const float *lands = RELIEF_NODE_ROW(nodes, RELIEF_NODE_LAND, row);
    const float *folds = RELIEF_NODE_ROW(nodes, RELIEF_NODE_FOLD, row);
    const float *vigors = RELIEF_NODE_ROW(nodes, RELIEF_NODE_VIGOR, row);
    float *sediments = RELIEF_NODE_ROW(nodes, RELIEF_NODE_REGION + RELIEF_REGION_SEDIMENT, row);
    float *uplifts = RELIEF_NODE_ROW(nodes, RELIEF_NODE_REGION + RELIEF_REGION_UPLIFT, row);
    float *bases = RELIEF_NODE_ROW(nodes, RELIEF_NODE_REGION + RELIEF_REGION_BASE, row);
    float *beds = RELIEF_NODE_ROW(nodes, RELIEF_NODE_BED, row);
    int count = nodes->stride;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float inland = lands[k] + 0.16F;
        float shelf = ramp(inland, -0.45F, 0);
        float range = ramp(fabsf(folds[k]), 0.45F, 0.04F) * ramp(vigors[k], -1, 0.2F);
        float hills = relief_mixf(0.22F, 0.62F, ramp(vigors[k], -0.6F, 0.8F));
        /* A range has its plain on one side, and hills on the other. */
        float basin = ramp(folds[k] - 0.6F * vigors[k], -0.45F, 1);
        float uplift = 0.05F + shelf * relief_mixf(hills, 1, range);
        float sediment = basin * relief_mixf(1.35F, 0.7F, range) - 0.05F;
        float continent = inland * (inland < 0 ? 0.5F : 0.15F);
        float base = continent + 0.14F * uplift * uplift - 0.02F;
        sediments[k] = sediment * relief_mixf(uplift, 1, 0.55F);
        uplifts[k] = uplift;
        bases[k] = base;
        beds[k] = 0.3F * base + 0.1F * (uplift - sediment / 2);
    }
}

/* A node of the finest lattice is almost anywhere in its cell, so that ridges favor no place. Any
 * other keeps near the middle of a child cell, so that the children on its reach form a chain. Its
 * quarter is on the other diagonal from those of its diagonal neighbors: a reach at just 45° would
 * stay so through every lattice, as a ruled line. */
static void scatter(const refining *step, int row)
{
    const int32_t *columns = step->columns->cells;
    uint32_t y = (uint32_t)step->rows->cells[row];
    float *xs = RELIEF_NODE_ROW(step->nodes, RELIEF_NODE_X, row);
    float *ys = RELIEF_NODE_ROW(step->nodes, RELIEF_NODE_Y, row);
    bool finest = step->lattice == 0;
    float least = finest ? 0 : 0.18F;
    float spread = finest ? 0.47F : 0.11F;
    uint32_t by_columns = (uint32_t)step->lattice % 2;
    int count = step->nodes->stride;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        uint32_t hash = relief_hash_point((uint32_t)columns[k], y, step->seed);
        float east = relief_wilds_signed(hash, 0);
        float north = relief_wilds_signed(hash, 16);
        uint32_t odd = ((uint32_t)columns[k] & by_columns) | (y & (1 - by_columns));
        north = finest ? north : copysignf(north, odd ? east : -east);
        xs[k] = spread * east + copysignf(least, east);
        ys[k] = spread * north + copysignf(least, north);
    }
}

/* A reach for a child to drain to. Lengths are in the parents' cells. */
typedef struct outlet {
    float cost, bed, squared_distance;
} outlet;

#define ON_RIVER (0.255F * 0.255F) /* Just over half of a child's cell, squared. */
#define RIVER_TOLL (-8.0F)
#define DISTANCE_TOLL 3.0F /* The height of bed that is worth a squared cell of way. */

/* `x` and `y` are the child's middle, from that of the cell at `at`. A reach that passes the child
 * is best, and of several the lowest. */
static inline outlet try_reach(const relief_wilds_nodes *parents, ptrdiff_t at, float x, float y)
{
    float run_x = RELIEF_NODE_ROW(parents, RELIEF_NODE_RUN_X, 0)[at];
    float run_y = RELIEF_NODE_ROW(parents, RELIEF_NODE_RUN_Y, 0)[at];
    float per_run = RELIEF_NODE_ROW(parents, RELIEF_NODE_PER_RUN, 0)[at];
    relief_wilds_foot foot = relief_wilds_foot_of(
        x - RELIEF_NODE_ROW(parents, RELIEF_NODE_X, 0)[at],
        y - RELIEF_NODE_ROW(parents, RELIEF_NODE_Y, 0)[at], run_x, run_y, per_run);
    float bed = RELIEF_NODE_ROW(parents, RELIEF_NODE_BED, 0)[at] -
                foot.along * RELIEF_NODE_ROW(parents, RELIEF_NODE_FALL, 0)[at];
    /* A slanting reach passes as few children as a line has pixels, or it would split in two. */
    float slant = relief_minf(run_x * run_x, run_y * run_y) * per_run;
    float toll = foot.squared < ON_RIVER * (1 - slant) ? RIVER_TOLL : DISTANCE_TOLL * foot.squared;
    return (outlet){bed + toll, bed, foot.squared};
}

static inline outlet better_of(outlet a, outlet b)
{
    bool first = a.cost < b.cost;
    return (outlet){first ? a.cost : b.cost, first ? a.bed : b.bed,
                    first ? a.squared_distance : b.squared_distance};
}

/* The beds of one child of each parent in a row: the one toward `east` and `north`, which are 1 or
 * -1. The four parents nearest to it are enough to keep every river whole. */
static void join_children(const refining *step, int parent_row, int east, int north,
                          float *restrict beds)
{
    const relief_wilds_nodes *parents = step->parents;
    ptrdiff_t count = parents->stride;
    ptrdiff_t first = parent_row * count;
    const float *uplifts = RELIEF_NODE_ROW(parents, RELIEF_NODE_REGION + RELIEF_REGION_UPLIFT, 0);
    float rise = 2 * tributary_rises[step->lattice];
    float kept = lowland_rises[step->lattice];
    float x = 0.25F * (float)east;
    float y = 0.25F * (float)north;
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++) {
        ptrdiff_t own = first + k;
        ptrdiff_t beyond = own + north * count;
        outlet best = better_of(
            better_of(try_reach(parents, own, x, y), try_reach(parents, own + east, -3 * x, y)),
            better_of(try_reach(parents, beyond, x, -3 * y),
                      try_reach(parents, beyond + east, -3 * x, -3 * y)));
        /* On a river the rise only breaks ties. */
        bool on_river = best.cost < best.bed;
        float slope = on_river ? 1e-5F : rise * relief_mixf(uplifts[own], 1, kept);
        beds[k] = best.bed + slope * sqrtf(best.squared_distance);
    }
}

static void join_rivers(const refining *step, int row)
{
    int half = step->rows->halves[row];
    float sides[2][RELIEF_WILDS_CELLS];
    for (int side = 0; side < 2; side++)
        join_children(step, half / 2, side ? 1 : -1, half % 2 ? 1 : -1, sides[side]);
    halves both;
    ptrdiff_t count = step->parents->stride;
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++) {
        both[2 * k] = sides[0][k];
        both[2 * k + 1] = sides[1][k];
    }
    pick_halves(step->columns, both, RELIEF_NODE_ROW(step->nodes, RELIEF_NODE_BED, row));
}

/* The squared slope to the finest lattice's diagonal neighbors counts for this much more, or most
 * of its streams would run along the axes. */
#define DIAGONAL_PULL 2.5F

/* Each node's reach goes to the neighbor that is most steeply below it, if there is one. */
static void find_reaches(const refining *step, int row)
{
    relief_wilds_nodes *nodes = step->nodes;
    float diagonal = step->lattice ? 1 : DIAGONAL_PULL;
    const float *xs = RELIEF_NODE_ROW(nodes, RELIEF_NODE_X, row);
    const float *ys = RELIEF_NODE_ROW(nodes, RELIEF_NODE_Y, row);
    const float *beds = RELIEF_NODE_ROW(nodes, RELIEF_NODE_BED, row);
    float *runs_x = RELIEF_NODE_ROW(nodes, RELIEF_NODE_RUN_X, row);
    float *runs_y = RELIEF_NODE_ROW(nodes, RELIEF_NODE_RUN_Y, row);
    float *per_runs = RELIEF_NODE_ROW(nodes, RELIEF_NODE_PER_RUN, row);
    float *falls = RELIEF_NODE_ROW(nodes, RELIEF_NODE_FALL, row);
    ptrdiff_t stride = nodes->stride;
#pragma omp simd
    for (ptrdiff_t k = 0; k < stride; k++) {
        float best_pull = 0;
        float best_x = 0;
        float best_y = 0;
        float best_fall = 0;
#pragma GCC unroll 8
        for (int near = 0; near < 8; near++) {
            int across = (near + near / 4) % 3 - 1;
            int up = (near + near / 4) / 3 - 1;
            ptrdiff_t at = k + across + up * stride;
            float x = xs[at] - xs[k] + (float)across;
            float y = ys[at] - ys[k] + (float)up;
            float fall = beds[k] - beds[at];
            float pull = fall * fabsf(fall) * (across && up ? diagonal : 1) / (x * x + y * y);
            bool better = pull > best_pull;
            best_pull = relief_maxf(pull, best_pull);
            best_x = better ? x : best_x;
            best_y = better ? y : best_y;
            best_fall = better ? fall : best_fall;
        }
        runs_x[k] = best_x;
        runs_y[k] = best_y;
        per_runs[k] = 1 / (best_x * best_x + best_y * best_y + 1e-6F);
        falls[k] = best_fall;
    }
}

static bool is_within_run(const relief_wilds_cells *list, int index)
{
    return (uint32_t)list->cells[index + 1] - (uint32_t)list->cells[index - 1] == 2;
}

static void refine(const refining *step)
{
    step->nodes->stride = relief_wilds_padded(step->columns->count);
    step->nodes->rows = step->rows->count;
    for (int row = 0; row < step->rows->count; row++) {
        if (step->lattice >= LAST_NOISES)
            refine_noises(step, row);
        if (step->lattice > FIRST_RIVERS)
            continue;
        if (step->lattice >= LAST_NOISES) {
            draw_regions(step, row);
        } else {
            for (int value = 0; value < RELIEF_REGION_VALUES; value++)
                interpolate(step, RELIEF_NODE_REGION + value, row);
        }
        scatter(step, row);
        if (step->lattice < FIRST_RIVERS)
            join_rivers(step, row);
    }
    if (step->lattice > FIRST_RIVERS)
        return;
    for (int row = 1; row < step->rows->count - 1; row++)
        if (is_within_run(step->rows, row))
            find_reaches(step, row);
}

void RELIEF_KERNEL(relief_wilds_network)(uint32_t seed, const relief_wilds_axis *columns,
                                         const relief_wilds_axis *rows, relief_wilds_nodes nodes[2])
{
    for (int lattice = TOP; lattice >= 0; lattice--)
        refine(&(refining){.lattice = lattice,
                           .seed = relief_hash(seed + (uint32_t)lattice),
                           .columns = &columns->lattices[lattice],
                           .rows = &rows->lattices[lattice],
                           .parents = &nodes[(lattice + 1) % 2],
                           .nodes = &nodes[lattice % 2]});
}
