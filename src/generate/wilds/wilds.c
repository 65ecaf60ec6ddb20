#include "generate/wilds/wilds.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"
#include "base/sine.h"

#include <math.h>

/* Sizes are in cells of the finest lattice. */
#define WIDEST_BEND 1.3F
#define BEND_RATIO 0.42F
#define WIDEST_GULLY 0.66F
#define GULLY_RATIO 0.47F
#define FINEST_GULLY 2.5 /* Samples, unless the octaves are given. */
#define SEA_SHARE 0.125  /* Of a range that does not span 0. */

static void place_axis(relief_wilds_axis *axis, const relief_wilds *world, int which, int level,
                       int64_t first, int count)
{
    axis->count = count;
    for (int k = 0; k < relief_wilds_padded(count); k++) {
        uint64_t sample = (uint64_t)relief_sample_at(first + k, level);
        axis->places[k] = world->start[which] + sample * world->step[which];
        axis->windows[k] = 1;
    }
    relief_wilds_axis_list(axis);
}

/* The farther apart the points, the more nodes each needs, and the fewer rows a block holds. */
static void fill_strip(const relief_wilds *world, const relief_patch *patch, float *heights,
                       relief_wilds_block *block)
{
    relief_rect rect = patch->rect;
    int rows = RELIEF_WILDS_POINTS;
    for (int y = 0; y < rect.height;) {
        rows = relief_mini(rows, rect.height - y);
        place_axis(&block->rows, world, 1, patch->level, (int64_t)rect.row + y, rows);
        if (!relief_wilds_block_fits(&block->columns, &block->rows)) {
            rows = (rows + 1) / 2;
            continue;
        }
        world->network(world->seed, &block->columns, &block->rows, block->nodes);
        world->ground(&world->slopes, block, heights + (ptrdiff_t)y * rect.width,
                      (size_t)rect.width);
        y += rows;
    }
}

static void fill_patch(const void *plan, const relief_patch *patch, void *scratch)
{
    relief_wilds_block *block = scratch;
    for (int x = 0; x < patch->rect.width; x += RELIEF_WILDS_POINTS) {
        place_axis(&block->columns, plan, 0, patch->level, (int64_t)patch->rect.column + x,
                   relief_mini(patch->rect.width - x, RELIEF_WILDS_POINTS));
        fill_strip(plan, patch, patch->heights + x, block);
    }
}

/* Of about that size, as its turn is rounded to whole numbers. */
static relief_wilds_octave draw_octave(double size, uint64_t *random)
{
    relief_wilds_octave octave = {.shift = RELIEF_WILDS_PLACE_BITS + 8};
    double scale = 256 / size;
    for (; scale >= 24; scale /= 2)
        octave.shift--;
    double turns = relief_random_between(random, 0, 1);
    octave.cosine = (int32_t)round(scale * relief_cosine(turns));
    octave.sine = (int32_t)round(scale * relief_sine(turns));
    octave.seed = (uint32_t)relief_random_next(random);
    scale = sqrt(octave.cosine * octave.cosine + octave.sine * octave.sine);
    octave.size = (float)(ldexp(1, octave.shift - RELIEF_WILDS_PLACE_BITS) / scale);
    return octave;
}

/* Returns how many octaves of gullies are at least `finest` cells wide. */
static int draw_octaves(relief_wilds_slopes *slopes, double finest, uint64_t *random)
{
    double size = WIDEST_BEND;
    for (int k = 0; k < RELIEF_WILDS_BENDS; k++) {
        slopes->bends[k] = draw_octave(size, random);
        size *= BEND_RATIO;
    }
    int count = 0;
    size = WIDEST_GULLY;
    for (int k = 0; k < RELIEF_WILDS_MOST_GULLIES; k++) {
        slopes->gullies[k] = draw_octave(size, random);
        count += size >= finest;
        size *= GULLY_RATIO;
    }
    return count;
}

/* The origin is chosen on maps of points an eighth of the first view apart. */
enum { MAP_SIDE = 48, VIEW_SIDE = 9, MOST_MAPS = 64 };
#define MAP_STEP ((uint64_t)(2.56 * 0x1p32))

/* Heights are shares of the range above and below the shore. Below 0 a view will not do. */
static float score_view(const float *corner)
{
    float peak = 0;
    int sea = 0;
    int lowland = 0;
    for (int k = 0; k < VIEW_SIDE * VIEW_SIDE; k++) {
        float height = corner[k / VIEW_SIDE * MAP_SIDE + k % VIEW_SIDE];
        peak = relief_maxf(peak, height);
        sea += height < 0;
        lowland += height >= 0 && height < 0.08F;
    }
    float middle = corner[VIEW_SIDE / 2 * MAP_SIDE + VIEW_SIDE / 2];
    bool walkable = *corner > 0.008F && *corner < 0.08F && middle > 0.02F;
    return walkable && sea >= 6 && sea <= 22 && lowland >= 10 ? peak - 0.5F : -1;
}

/* Starts the world on low land, with a coast and a range in the square to its north-east. */
static bool choose_origin(relief_wilds *world, const relief_job *job, relief_error *error)
{
    relief_wilds_block *block = relief_job_allocate(job, 1, sizeof *block, error);
    if (!block)
        return false;
    relief_wilds survey = *world;
    survey.step[0] = survey.step[1] = MAP_STEP;
    survey.slopes.gully_count = 3;
    survey.slopes.low = -1;
    survey.slopes.shore = 0;
    survey.slopes.high = 1;
    float best = -1;
    for (int map = 0; map < MOST_MAPS && best < 0; map++) {
        float heights[MAP_SIDE * MAP_SIDE];
        relief_rect rect = {map * 4 * MAP_SIDE, 0, MAP_SIDE, MAP_SIDE};
        fill_patch(&survey, &(relief_patch){0, rect, heights}, block);
        for (int k = 0; k < MAP_SIDE * (MAP_SIDE - VIEW_SIDE + 1); k++) {
            float score = k % MAP_SIDE + VIEW_SIDE <= MAP_SIDE ? score_view(&heights[k]) : -1;
            if (score <= best)
                continue;
            best = score;
            world->start[0] = (uint64_t)(rect.column + k % MAP_SIDE) * MAP_STEP;
            world->start[1] = (uint64_t)(k / MAP_SIDE) * MAP_STEP;
        }
    }
    relief_free(block);
    return true;
}

bool relief_wilds_sampler(relief_wilds *world, const relief_generate_options *options,
                          relief_sampler *sampler, const relief_job *job, relief_error *error)
{
    uint64_t random = options->seed;
    double low = options->range[0];
    double high = options->range[1];
    double shore = low < 0 && high > 0 ? 0 : low + (high - low) * SEA_SHARE;
    *world =
        (relief_wilds){.seed = (uint32_t)relief_random_next(&random),
                       .slopes = {.low = (float)low, .shore = (float)shore, .high = (float)high},
                       .network = RELIEF_PICK_KERNEL(job, relief_wilds_network),
                       .ground = RELIEF_PICK_KERNEL(job, relief_wilds_ground)};
    double lattice_cell = options->wavelength / (1 << (RELIEF_WILDS_LATTICES - 1));
    double finest = FINEST_GULLY * fmax(options->cell[0], options->cell[1]) / lattice_cell;
    int fitting = draw_octaves(&world->slopes, finest, &random);
    world->slopes.gully_count =
        options->octaves ? relief_mini(options->octaves, RELIEF_WILDS_MOST_GULLIES) : fitting;
    if (!choose_origin(world, job, error))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        world->step[axis] = (uint64_t)(fmin(options->cell[axis] / lattice_cell, 0x1p30) * 0x1p32);
        world->start[axis] += (uint64_t)(int64_t)options->offset[axis] * world->step[axis];
    }
    *sampler = (relief_sampler){fill_patch, world, sizeof(relief_wilds_block)};
    return true;
}
