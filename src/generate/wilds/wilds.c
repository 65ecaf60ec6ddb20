#include "generate/wilds/wilds.h"

#include "base/random.h"
#include "base/scalar.h"
#include "base/sine.h"

#include <math.h>

/* Sizes are in cells of the finest lattice. */
#define WIDEST_BEND 2.2
#define BEND_RATIO 0.39
#define WIDEST_GULLY 0.64
#define GULLY_RATIO 0.47
#define FINEST_GULLY 2.5 /* Samples, unless the octaves are given. */
#define LONGEST_TURN 24  /* Of an octave's cosine and sine. Longer ones would repeat sooner. */
#define SEA_SHARE 0.125  /* Of a range that does not span 0. */

static void place_axis(relief_wilds_axis *axis, const relief_wilds *world, int which, int level,
                       int64_t first, int count)
{
    axis->count = count;
    for (int k = 0; k < relief_wilds_padded(count); k++) {
        uint64_t sample = (uint64_t)relief_sample_at(first + k, level);
        axis->places[k] = world->start[which] + sample * world->step[which];
        axis->shares[k] = relief_hash_unit((uint32_t)axis->places[k]);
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
        world->shape(&world->ground, block, heights + (ptrdiff_t)y * rect.width,
                     (size_t)rect.width);
        y += rows;
    }
}

void relief_wilds_fill(const void *plan, const relief_patch *patch, void *scratch)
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
    while (scale >= LONGEST_TURN) {
        scale /= 2;
        octave.shift--;
    }
    double turns = relief_random_between(random, 0, 1);
    octave.cosine = (int32_t)round(scale * relief_cosine(turns));
    octave.sine = (int32_t)round(scale * relief_sine(turns));
    octave.seed = (uint32_t)relief_random_next(random);
    scale = sqrt(octave.cosine * octave.cosine + octave.sine * octave.sine);
    octave.size = (float)(ldexp(1, octave.shift - RELIEF_WILDS_PLACE_BITS) / scale);
    return octave;
}

/* Returns how many octaves of gullies are at least `finest` cells wide. */
static int draw_octaves(relief_wilds_ground *ground, double finest, uint64_t *random)
{
    double size = WIDEST_BEND;
    for (int k = 0; k < RELIEF_WILDS_MOST_BENDS; k++) {
        ground->bends[k] = draw_octave(size, random);
        size *= BEND_RATIO;
    }
    int count = 0;
    size = WIDEST_GULLY;
    for (int k = 0; k < RELIEF_WILDS_MOST_GULLIES; k++) {
        ground->gullies[k] = draw_octave(size, random);
        count += size >= finest;
        size *= GULLY_RATIO;
    }
    return count;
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
                       .ground = {.low = (float)low, .shore = (float)shore, .high = (float)high},
                       .network = RELIEF_PICK_KERNEL(job, relief_wilds_network),
                       .shape = RELIEF_PICK_KERNEL(job, relief_wilds_shape)};
    double lattice_cell = options->wavelength / (1 << (RELIEF_WILDS_LATTICES - 1));
    double finest = FINEST_GULLY * fmax(options->cell[0], options->cell[1]) / lattice_cell;
    int fitting = draw_octaves(&world->ground, finest, &random);
    world->ground.gully_count =
        options->octaves ? relief_mini(options->octaves, RELIEF_WILDS_MOST_GULLIES) : fitting;
    world->ground.bend_count = relief_maxi(world->ground.gully_count - 1, RELIEF_WILDS_LEAST_BENDS);
    if (!relief_wilds_choose_origin(world, job, error))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        world->step[axis] = (uint64_t)(fmin(options->cell[axis] / lattice_cell, 0x1p30) * 0x1p32);
        world->start[axis] += (uint64_t)(int64_t)options->offset[axis] * world->step[axis];
    }
    *sampler = (relief_sampler){relief_wilds_fill, world, sizeof(relief_wilds_block)};
    return true;
}
