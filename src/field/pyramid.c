#include "field/pyramid.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/rows.h"

#include <relief/vec3.h>

enum { BLOCK = 1 << RELIEF_BLOCK_SHIFT, BLOCKS_AT_ONCE = 64 };

static const relief_span empty_span = {INFINITY, -INFINITY};

static relief_span join(relief_span a, relief_span b)
{
    return (relief_span){relief_minf(a.low, b.low), relief_maxf(a.high, b.high)};
}

typedef struct building {
    relief_pyramid *pyramid;
    const relief_job *job;
} building;

static void measure_block_row(const building *build, int row)
{
    const relief_field *field = build->pyramid->field;
    int rows = relief_mini(BLOCK + 1, field->height - row * BLOCK);
    for (int west = 0; west < field->width - 1; west += BLOCKS_AT_ONCE * BLOCK) {
        float low[BLOCKS_AT_ONCE * BLOCK + 1];
        float high[BLOCKS_AT_ONCE * BLOCK + 1];
        int columns = relief_mini(BLOCKS_AT_ONCE * BLOCK + 1, field->width - west);
        RELIEF_PICK_KERNEL(build->job, relief_columns_span)
        (relief_field_row(field, row * BLOCK) + west, field->width, columns, rows, low, high);
        for (int first = 0; first < columns - 1; first += BLOCK) {
            relief_span span = empty_span;
            for (int k = first; k < relief_mini(first + BLOCK + 1, columns); k++)
                span = join(span, (relief_span){low[k], high[k]});
            *relief_pyramid_block(build->pyramid, 0, (west + first) / BLOCK, row) = span;
        }
    }
}

static void measure_block_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    for (int row = first; row < end; row++)
        measure_block_row(context, row);
}

/* Of the blocks from (west, south) to (east, north), both included, as far as they exist. */
static relief_span join_blocks(const relief_pyramid *pyramid, int level, int west, int south,
                               int east, int north)
{
    relief_span span = empty_span;
    for (int row = south; row <= north && row < pyramid->levels[level].rows; row++)
        for (int column = west; column <= east && column < pyramid->levels[level].columns; column++)
            span = join(span, *relief_pyramid_block(pyramid, level, column, row));
    return span;
}

static relief_pyramid *allocate_pyramid(const relief_field *field, const relief_job *job,
                                        relief_error *error)
{
    relief_pyramid shape = {.field = field, .top = -1};
    for (int blocks = 0; blocks != 1;) {
        relief_pyramid_level *level = &shape.levels[++shape.top];
        level->columns = ((field->width - 2) >> (RELIEF_BLOCK_SHIFT + shape.top)) + 1;
        level->rows = ((field->height - 2) >> (RELIEF_BLOCK_SHIFT + shape.top)) + 1;
        blocks = level->columns * level->rows;
        shape.span_count += (size_t)blocks;
    }
    relief_pyramid *pyramid =
        relief_job_allocate(job, 1, sizeof shape + shape.span_count * sizeof(relief_span), error);
    if (!pyramid)
        return NULL;
    *pyramid = shape;
    relief_span *next = pyramid->spans;
    for (int k = 0; k <= shape.top; k++) {
        pyramid->levels[k].spans = next;
        next += (size_t)shape.levels[k].columns * (size_t)shape.levels[k].rows;
    }
    return pyramid;
}

static void join_levels(relief_pyramid *pyramid)
{
    for (int level = 1; level <= pyramid->top; level++)
        for (int row = 0; row < pyramid->levels[level].rows; row++)
            for (int column = 0; column < pyramid->levels[level].columns; column++)
                *relief_pyramid_block(pyramid, level, column, row) = join_blocks(
                    pyramid, level - 1, 2 * column, 2 * row, 2 * column + 1, 2 * row + 1);
}

void relief_pyramid_measure(relief_pyramid *pyramid)
{
    measure_block_rows(&(building){pyramid, NULL}, 0, pyramid->levels[0].rows, 0);
    join_levels(pyramid);
}

relief_pyramid *relief_pyramid_create(const relief_field *field, const relief_job *job,
                                      relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    building build = {allocate_pyramid(field, job, error), job};
    relief_pyramid *pyramid = build.pyramid;
    if (!pyramid ||
        !relief_parallel_rows(job, "indexing heights", field->width * BLOCK,
                              pyramid->levels[0].rows, measure_block_rows, &build, error)) {
        relief_free(pyramid);
        return NULL;
    }
    join_levels(pyramid);
    return pyramid;
}

void relief_pyramid_destroy(relief_pyramid *pyramid)
{
    relief_free(pyramid);
}

const relief_field *relief_pyramid_field(const relief_pyramid *pyramid)
{
    return pyramid->field;
}

relief_span relief_pyramid_span(const relief_pyramid *pyramid)
{
    return *pyramid->levels[pyramid->top].spans;
}

static int block_at(double metres, double cell, int samples)
{
    return (int)fmin(fmax(metres / cell, 0), samples - 2) >> RELIEF_BLOCK_SHIFT;
}

relief_span relief_pyramid_bounds(const relief_pyramid *pyramid, double west, double south,
                                  double east, double north)
{
    const relief_field *field = pyramid->field;
    int left = block_at(west, field->cell_x, field->width);
    int right = block_at(east, field->cell_x, field->width);
    int bottom = block_at(south, field->cell_y, field->height);
    int top = block_at(north, field->cell_y, field->height);
    int level = 0;
    while ((right >> level) - (left >> level) > 2 || (top >> level) - (bottom >> level) > 2)
        level++;
    return join_blocks(pyramid, level, left >> level, bottom >> level, right >> level,
                       top >> level);
}

void relief_pyramid_scale(relief_pyramid *pyramid, double factor)
{
    for (relief_span *span = pyramid->spans; span < pyramid->spans + pyramid->span_count; span++)
        *span = (relief_span){(float)(span->low * factor), (float)(span->high * factor)};
}
