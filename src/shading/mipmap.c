#include "shading/mipmap.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "field/facet.h"

static bool allocate_level(const relief_mipmap *mipmap, relief_grid *level, const relief_job *job,
                           relief_error *error)
{
    if (mipmap->sparse) {
        level->blocks = relief_job_allocate_zeroed(job, 1, sizeof *level->blocks, error);
        return level->blocks;
    }
    level->values = relief_job_allocate(job, (size_t)level->width * (size_t)level->height,
                                        mipmap->floats ? sizeof(float) : 1, error);
    return level->values;
}

bool relief_mipmap_allocate(relief_mipmap *mipmap, int width, int height, const relief_job *job,
                            relief_error *error)
{
    for (mipmap->level_count = 0;; width = (width + 1) / 2, height = (height + 1) / 2) {
        int level = mipmap->level_count++;
        mipmap->levels[level].width = width;
        mipmap->levels[level].height = height;
        bool last = width == 1 && height == 1;
        bool given = level == 0 && mipmap->borrowed;
        bool averaged = level == 1 && mipmap->lean && !last;
        if (!given && !averaged && !allocate_level(mipmap, &mipmap->levels[level], job, error))
            return false;
        if (last)
            return true;
    }
}

void relief_mipmap_release(relief_mipmap *mipmap)
{
    for (int k = mipmap->borrowed; k < mipmap->level_count; k++) {
        relief_grid *level = &mipmap->levels[k];
        if (level->blocks)
            relief_tile_map_release_all(level->blocks);
        relief_free(level->blocks);
        relief_free(level->values);
    }
    *mipmap = (relief_mipmap){0};
}

/* An odd side is extended from its last two values when it is halved. */
static int halve_end(int end, int size)
{
    return end + 1 >= size ? (size + 1) / 2 : (end + 1) / 2;
}

static relief_subgrid halve_box(relief_subgrid box, const relief_grid *grid)
{
    return (relief_subgrid){box.west / 2, box.south / 2, halve_end(box.east, grid->width),
                            halve_end(box.north, grid->height)};
}

relief_subgrid relief_mipmap_box_at(const relief_mipmap *mipmap, relief_subgrid box, int level)
{
    for (int k = 0; k < level; k++)
        box = halve_box(box, &mipmap->levels[k]);
    return box;
}

static bool add_block(relief_tile_map *blocks, relief_node node, const relief_job *job,
                      relief_error *error)
{
    if (relief_tile_map_find(blocks, node))
        return true;
    uint8_t *block = relief_tile_map_reserve(blocks, 1, job, error)
                         ? relief_job_allocate_zeroed(job, BLOCK_SIDE, BLOCK_SIDE, error)
                         : NULL;
    if (block)
        relief_tile_map_add(blocks, node, block);
    return block;
}

bool relief_mipmap_add_blocks(relief_mipmap *mipmap, relief_subgrid box, const relief_job *job,
                              relief_error *error)
{
    for (const relief_grid *grid = mipmap->levels; grid < mipmap->levels + mipmap->level_count;
         box = halve_box(box, grid++)) {
        relief_subgrid blocks = relief_subgrid_coarsen(box, BLOCK_SHIFT);
        for (int row = blocks.south; row < blocks.north; row++)
            for (int column = blocks.west; column < blocks.east; column++)
                if (!add_block(grid->blocks, (relief_node){0, column, row}, job, error))
                    return false;
    }
    return true;
}

bool relief_mipmap_has_blocks(const relief_mipmap *mipmap, relief_subgrid box)
{
    const relief_grid *grid = mipmap->levels;
    while (grid + 1 < mipmap->levels + mipmap->level_count &&
           relief_maxi(box.east - box.west, box.north - box.south) > 2 * BLOCK_SIDE)
        box = halve_box(box, grid++);
    relief_subgrid blocks = relief_subgrid_coarsen(box, BLOCK_SHIFT);
    for (int row = blocks.south; row < blocks.north; row++)
        for (int column = blocks.west; column < blocks.east; column++)
            if (relief_tile_map_find(grid->blocks, (relief_node){0, column, row}))
                return true;
    return false;
}

typedef struct halving {
    const relief_mipmap *mipmap;
    int level;
    relief_subgrid box;
    const relief_job *job;
} halving;

static void halve_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const halving *work = context;
    relief_subgrid rows = work->box;
    rows.south = work->box.south + first;
    rows.north = work->box.south + end;
    RELIEF_PICK_KERNEL(work->job, relief_mipmap_halve)(work->mipmap, work->level, rows);
}

void relief_mipmap_reduce_box(relief_mipmap *mipmap, relief_subgrid box, const relief_job *job)
{
    for (int level = 1; level < mipmap->level_count; level++) {
        box = halve_box(box, &mipmap->levels[level - 1]);
        halving work = {mipmap, level, box, job};
        if (mipmap->sparse || mipmap->levels[level].values)
            relief_parallel_rows(job, NULL, box.east - box.west, box.north - box.south, halve_rows,
                                 &work, NULL);
    }
}

void relief_mipmap_reduce(relief_mipmap *mipmap, const relief_job *job)
{
    relief_mipmap_reduce_box(mipmap, relief_grid_whole(mipmap->levels), job);
}

typedef struct extraction {
    const relief_image *image;
    int channel, alpha; /* Places in a pixel; negative for a constant 255. */
    uint8_t *out;
} extraction;

static void extract_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const extraction work = *(const extraction *)context;
    const relief_image image = *work.image;
    for (int row = first; row < end; row++) {
        const uint8_t *pixel = relief_image_row(&image, image.height - 1 - row);
        uint8_t *out = work.out + (size_t)row * (size_t)image.width;
        for (int i = 0; i < image.width; i++, pixel += image.channels) {
            unsigned value = work.channel < 0 ? 255 : pixel[work.channel];
            out[i] = work.alpha < 0 ? value : (value * pixel[work.alpha] + 127) / 255;
        }
    }
}

bool relief_mipmap_from_image(relief_mipmap *mipmap, const relief_image *image, int channel,
                              bool weighted, const relief_job *job, relief_error *error)
{
    if (image->type != RELIEF_PIXEL_U8)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a look's images must have 8 bits");
    if (!relief_mipmap_allocate(mipmap, image->width, image->height, job, error))
        return false;
    int alpha = image->channels % 2 == 0 ? image->channels - 1 : -1;
    int color = image->channels < 3 ? 0 : channel;
    extraction work = {image, channel == 3 ? alpha : color, weighted && channel != 3 ? alpha : -1,
                       mipmap->levels[0].values};
    if (!relief_parallel_rows(job, "preparing an image", image->width, image->height, extract_rows,
                              &work, error))
        return false;
    relief_mipmap_reduce(mipmap, job);
    return true;
}

static void read_tiles(const void *field, int row, int first, int count, float *heights)
{
    relief_field_read_row(field, first, row, count, heights);
}

relief_grid relief_grid_of_field(const relief_field *field)
{
    if (field->heights)
        return (relief_grid){field->width, field->height, .values = field->heights};
    return (relief_grid){field->width, field->height, .read = read_tiles, .context = field};
}
