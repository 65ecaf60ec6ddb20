/* Sampling is separable, and both of its passes blend whole rows, so it needs no vector gathers.
 */
#include "shading/mipmap.h"

#include <math.h>
#include <string.h>

enum { VECTOR = 16, TAPS = 4 };

static int whole_vectors(int count)
{
    return (count + VECTOR - 1) / VECTOR * VECTOR;
}

/* The pairs that a run of the next level is made from. An odd side keeps its slope past its end. */
static const float *read_pairs(const relief_grid *finer, int row, int first, int count,
                               float *spare)
{
    int stored = relief_mini(2 * count, finer->width - 2 * first);
    const float *run = relief_grid_run(finer, row, 2 * first, stored, spare);
    if (stored == 2 * count)
        return run;
    memmove(spare, run, (size_t)stored * sizeof *spare);
    spare[stored] = 2 * spare[stored - 1] - relief_grid_float(finer, finer->width - 2, row);
    return spare;
}

/* A run of the level that would follow `finer`, which has floats, as it would be stored. */
static void average_run(const relief_grid *finer, int row, int first, int count, float zero,
                        float *restrict out)
{
    float spares[2][2 * WINDOW_SIDE];
    bool at_end = 2 * row + 1 == finer->height;
    const float *south = read_pairs(finer, 2 * row, first, count, spares[0]);
    const float *north = read_pairs(finer, 2 * row + (at_end ? -1 : 1), first, count, spares[1]);
    if (at_end) {
        for (size_t k = 0; k < (size_t)count; k++) {
            spares[1][2 * k] = 2 * south[2 * k] - north[2 * k];
            spares[1][2 * k + 1] = 2 * south[2 * k + 1] - north[2 * k + 1];
        }
        north = spares[1];
    }
    for (size_t k = 0; k < (size_t)count; k++)
        out[k] =
            0.25F * ((south[2 * k] + north[2 * k]) + (south[2 * k + 1] + north[2 * k + 1])) - zero;
}

static void load_blocks(const relief_grid *grid, int row, int first, int count, float zero,
                        float *restrict out)
{
    for (int done = 0, run = 0; done < count; done += run) {
        run = relief_mini(count - done, relief_block_rest(first + done));
        static const uint8_t blank[BLOCK_SIDE];
        const uint8_t *bytes = relief_grid_byte(grid, first + done, row);
        bytes = bytes ? bytes : blank;
#pragma omp simd simdlen(VECTOR)
        for (int k = 0; k < run; k++)
            out[done + k] = (float)bytes[k] - zero;
    }
}

/* From a grid that has no plain values. */
static void load_unstored(const relief_grid *grid, int row, int first, int count, float zero,
                          float *out)
{
    if (grid->blocks) {
        load_blocks(grid, row, first, count, zero, out);
    } else if (grid->read) {
        grid->read(grid->context, row, first, count, out);
        FOR_LANES (k, count)
            out[k] -= zero;
    } else {
        average_run(grid - 1, row, first, count, zero, out);
    }
}

/* Values that all lie on the grid. */
static inline void load_run(const relief_mipmap *mipmap, const relief_grid *grid, int row,
                            int first, int count, float zero, float *restrict out)
{
    size_t at = (size_t)row * (size_t)grid->width + (size_t)first;
    if (!grid->values) {
        load_unstored(grid, row, first, count, zero, out);
    } else if (mipmap->floats) {
        const float *values = (const float *)grid->values + at;
        FOR_LANES (k, count)
            out[k] = values[k] - zero;
    } else {
        const uint8_t *values = (const uint8_t *)grid->values + at;
#pragma omp simd simdlen(VECTOR)
        for (int k = 0; k < count; k++)
            out[k] = (float)values[k] - zero;
    }
}

static void load_columns(const relief_mipmap *mipmap, const relief_grid *grid, int row, int first,
                         int count, float zero, float *out)
{
    for (int k = 0, run = 1; k < count; k += run) {
        int wanted = first + k;
        bool inside = wanted >= 0 && wanted < grid->width;
        int column = inside ? wanted : relief_mipmap_fold(mipmap->edge, wanted, grid->width);
        run = inside || mipmap->edge == EDGE_REPEAT ? relief_mini(count - k, grid->width - column)
                                                    : 1;
        load_run(mipmap, grid, row, column, run, zero, out + k);
        if (!inside && mipmap->edge == EDGE_SLOPE) {
            float opposite = 0;
            load_run(mipmap, grid, row,
                     relief_mipmap_fold(EDGE_CLAMP, 2 * column - wanted, grid->width), 1, zero,
                     &opposite);
            out[k] = 2 * out[k] - opposite;
        }
    }
}

/* At most WINDOW_SIDE values of any row and columns, on the grid or past it. */
static void load(const relief_mipmap *mipmap, const relief_grid *grid, int wanted, int first,
                 int count, float zero, float *out)
{
    bool inside = wanted >= 0 && wanted < grid->height;
    int row = inside ? wanted : relief_mipmap_fold(mipmap->edge, wanted, grid->height);
    load_columns(mipmap, grid, row, first, count, zero, out);
    if (!inside && mipmap->edge == EDGE_SLOPE) {
        float opposite[WINDOW_SIDE] = {0};
        load_columns(mipmap, grid, relief_mipmap_fold(EDGE_CLAMP, 2 * row - wanted, grid->height),
                     first, count, zero, opposite);
        FOR_LANES (k, count)
            out[k] = 2 * out[k] - opposite[k];
    }
}

void RELIEF_KERNEL(relief_mipmap_halve)(const relief_mipmap *mipmap, int level, relief_subgrid box)
{
    enum { RUN = 48 };
    const relief_grid *grid = &mipmap->levels[level];
    float south[WINDOW_SIDE] = {0};
    float north[WINDOW_SIDE] = {0};
    float means[RUN];
    for (int row = box.south; row < box.north; row++) {
        for (int column = box.west, count = 0; column < box.east; column += count) {
            count = relief_mini(RUN, box.east - column);
            if (mipmap->sparse)
                count = relief_mini(count, relief_block_rest(column));
            load(mipmap, grid - 1, 2 * row, 2 * column, 2 * count, 0, south);
            load(mipmap, grid - 1, 2 * row + 1, 2 * column, 2 * count, 0, north);
            for (size_t k = 0; k < RUN; k++)
                means[k] =
                    0.25F * ((south[2 * k] + north[2 * k]) + (south[2 * k + 1] + north[2 * k + 1]));
            size_t at = (size_t)row * (size_t)grid->width + (size_t)column;
            if (mipmap->floats) {
                memcpy((float *)grid->values + at, means, (size_t)count * sizeof *means);
                continue;
            }
            uint8_t *out = relief_grid_byte(grid, column, row);
            if (!out)
                continue; /* All that it would be made from is 0. */
            /* Ties go each way in turn, or every level would be brighter than the last. */
            float rounding = level % 2 ? 0.5F : 0.25F;
#pragma omp simd simdlen(VECTOR)
            for (int k = 0; k < count; k++)
                out[k] = (uint8_t)(int)(means[k] + rounding);
        }
    }
}

/* Where a patch's points lie along one axis of a level, in values from the first one's center. */
typedef struct axis {
    double start, stride;
} axis;

static axis find_axis(relief_mipmap_edge edge, double offset, double step, int full, int size,
                      int level)
{
    /* An odd side rounds up when halved, yet one copy must keep its extent. */
    bool periodic = edge == EDGE_REPEAT || edge == EDGE_MIRROR;
    double scale = periodic ? (double)size / full : 1.0 / (1 << level);
    double start = offset * scale - 0.5;
    double period = edge == EDGE_MIRROR ? 2 * size : size;
    if (periodic)
        start -= floor(start / period) * period;
    return (axis){fmin(fmax(start, -1e7), 1e7), fmin(step * scale, WIDEST_STRIDE)};
}

static const relief_grid *find_level(const relief_mipmap *mipmap, const relief_patch *patch,
                                     axis *x, axis *y)
{
    double step_x = patch->step_x / mipmap->step_x;
    double step_y = patch->step_y / mipmap->step_y;
    int level = relief_mipmap_level(mipmap, patch->step_x, patch->step_y);
    const relief_grid *grid = &mipmap->levels[level];
    *x = find_axis(mipmap->edge, (patch->x - mipmap->west) / mipmap->step_x, step_x,
                   mipmap->levels[0].width, grid->width, level);
    *y = find_axis(mipmap->edge, (patch->y - mipmap->south) / mipmap->step_y, step_y,
                   mipmap->levels[0].height, grid->height, level);
    return grid;
}

relief_mipmap_window RELIEF_KERNEL(relief_mipmap_find_window)(const relief_mipmap *mipmap,
                                                              const relief_patch *patch)
{
    axis x;
    axis y;
    int level = (int)(find_level(mipmap, patch, &x, &y) - mipmap->levels);
    /* One more each way than the taps reach, for rounding. */
    relief_subgrid box = {(int)floor(x.start) - 2, (int)floor(y.start) - 2,
                          (int)floor(x.start + (PATCH_SIDE - 1) * x.stride) + TAPS,
                          (int)floor(y.start + (PATCH_SIDE - 1) * y.stride) + TAPS};
    double step_x = patch->step_x / x.stride;
    double step_y = patch->step_y / y.stride;
    return (relief_mipmap_window){level,
                                  box,
                                  patch->x - (x.start - box.west + 0.5) * step_x,
                                  patch->y - (y.start - box.south + 0.5) * step_y,
                                  step_x,
                                  step_y};
}

/* What each point along an axis reads: four values from `first + offsets[k]` on. */
typedef struct taps {
    bool direct; /* Each point is exactly the next value, from `first` on. */
    int first, count;
    int offsets[PATCH_SIDE];
    float weights[TAPS][PATCH_SIDE];
} taps;

static void find_taps(relief_mipmap_filter filter, axis along, taps *out)
{
    double nearest = floor(along.start + 0.5);
    out->direct = fabs(along.stride - 1) < 1e-6 && fabs(along.start - nearest) < 1e-4;
    out->first = (int)nearest;
    out->count = PATCH_SIDE;
    if (out->direct)
        return;
    float start = (float)(along.start - floor(along.start));
    float stride = (float)along.stride;
    float blur = relief_cubic_blur(stride);
    FOR_LANES (k, PATCH_SIDE) {
        float place = start + (float)k * stride;
        int whole = (int)place;
        float t = place - (float)whole;
        t = filter == FILTER_NEAREST ? (t < 0.5F ? 0.0F : 1.0F) : t;
        float before = relief_cubic_outer(t, blur);
        float beyond = relief_cubic_outer(1 - t, blur);
        before = filter == FILTER_CUBIC ? before : 0;
        beyond = filter == FILTER_CUBIC ? beyond : 0;
        /* The inner two follow from the sum being 1 and a ramp staying a ramp. */
        float after = t + before - 2 * beyond;
        out->offsets[k] = whole;
        out->weights[0][k] = before;
        out->weights[1][k] = 1 - before - after - beyond;
        out->weights[2][k] = after;
        out->weights[3][k] = beyond;
    }
    out->first = (int)floor(along.start) - 1;
    out->count = out->offsets[PATCH_SIDE - 1] + TAPS;
}

/* PATCH_SIDE rows of `width` values, each from four rows of a window. */
static inline void blend_rows(const taps *along, const float *restrict window, int width,
                              float *restrict out, size_t out_stride)
{
    for (int k = 0; k < PATCH_SIDE; k++, out += out_stride) {
        const float *row = window + (size_t)along->offsets[k] * WINDOW_SIDE;
        float a = along->weights[0][k];
        float b = along->weights[1][k];
        float c = along->weights[2][k];
        float d = along->weights[3][k];
        FOR_LANES (i, width)
            out[i] = (a * row[i] + b * row[i + WINDOW_SIDE]) +
                     (c * row[i + 2 * WINDOW_SIDE] + d * row[i + 3 * WINDOW_SIDE]);
    }
}

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

/* In blocks of 4×4, so it may move up to three more rows and columns. */
static void transpose(const float *from, int width, int height, float *to)
{
    enum { ROW = WINDOW_SIDE / 4 };
    for (size_t j = 0; j < (size_t)height; j += 4) {
        for (size_t i = 0; i < (size_t)width; i += 4) {
            const quad *in = (const quad *)(from + j * WINDOW_SIDE + i);
            quad *out = (quad *)(to + i * WINDOW_SIDE + j);
            quad a = __builtin_shufflevector(in[0], in[ROW], 0, 4, 1, 5);
            quad b = __builtin_shufflevector(in[0], in[ROW], 2, 6, 3, 7);
            in += 2 * (size_t)ROW;
            quad c = __builtin_shufflevector(in[0], in[ROW], 0, 4, 1, 5);
            quad d = __builtin_shufflevector(in[0], in[ROW], 2, 6, 3, 7);
            out[0] = __builtin_shufflevector(a, c, 0, 1, 4, 5);
            out[ROW] = __builtin_shufflevector(a, c, 2, 3, 6, 7);
            out += 2 * (size_t)ROW;
            out[0] = __builtin_shufflevector(b, d, 0, 1, 4, 5);
            out[ROW] = __builtin_shufflevector(b, d, 2, 3, 6, 7);
        }
    }
}

/* Away from the edges it reads whole vectors, and so a few values too many. */
static void load_window(const relief_mipmap *mipmap, const relief_grid *grid, const taps *columns,
                        const taps *rows, float zero, float *out, size_t stride)
{
    bool inner = grid->values && columns->first >= 0 &&
                 columns->first + whole_vectors(columns->count) <= grid->width;
    for (int row = rows->first; row < rows->first + rows->count; row++, out += stride) {
        if (inner && row >= 0 && row < grid->height)
            for (int k = 0; k < columns->count; k += VECTOR)
                load_run(mipmap, grid, row, columns->first + k, VECTOR, zero, out + k);
        else
            load(mipmap, grid, row, columns->first, columns->count, zero, out);
    }
}

void RELIEF_KERNEL(relief_mipmap_sample)(const relief_mipmap *mipmap, const relief_patch *patch,
                                         float zero, relief_mipmap_scratch *scratch, float *out)
{
    axis x;
    axis y;
    const relief_grid *grid = find_level(mipmap, patch, &x, &y);
    taps columns;
    taps rows;
    find_taps(mipmap->filter, x, &columns);
    find_taps(mipmap->filter, y, &rows);

    bool copied = columns.direct && rows.direct;
    float *window = copied ? out : scratch->rows;
    load_window(mipmap, grid, &columns, &rows, zero, window, copied ? PATCH_SIDE : WINDOW_SIDE);
    if (!columns.direct) {
        transpose(scratch->rows, columns.count, rows.count, scratch->columns);
        blend_rows(&columns, scratch->columns, whole_vectors(rows.count), scratch->rows,
                   WINDOW_SIDE);
        transpose(scratch->rows, rows.count, PATCH_SIDE, scratch->columns);
    }
    const float *wide = columns.direct ? scratch->rows : scratch->columns;
    if (!rows.direct)
        blend_rows(&rows, wide, PATCH_SIDE, out, PATCH_SIDE);
    for (size_t j = 0; j < PATCH_SIDE && rows.direct && !copied; j++)
        memcpy(out + j * PATCH_SIDE, wide + j * WINDOW_SIDE, PATCH_SIDE * sizeof *out);
}

/* The two values of a repeating axis that each place lies between, and the second one's share. */
static inline void find_pairs(axis along, double step, const float *places, int size, int *first,
                              int *second, float *shares)
{
    float start = (float)along.start;
    float scale = (float)(along.stride / step);
    float period = (float)size;
    float per_period = 1 / period;
    FOR_LANES (k, PATCH_SIDE) {
        float place = relief_clampf(start + places[k] * scale, -1e8F, 1e8F);
        place -= (float)relief_floori(place * per_period) * period;
        int whole = relief_clampi((int)place, 0, size - 1);
        shares[k] = relief_saturate(place - (float)whole);
        first[k] = whole;
        second[k] = whole + 1 < size ? whole + 1 : 0;
    }
}

void RELIEF_KERNEL(relief_mipmap_project)(const relief_mipmap *mipmap, const relief_wall *wall,
                                          float zero, float *out)
{
    axis x;
    axis y;
    const relief_grid *grid = find_level(mipmap, &wall->face, &x, &y);
    int west[PATCH_SIDE];
    int east[PATCH_SIDE];
    float across[PATCH_SIDE];
    FOR_LANES (k, PATCH_SIDE)
        across[k] = (float)k;
    find_pairs(x, 1, across, grid->width, west, east, across);

    const uint8_t *values = grid->values;
    size_t width = (size_t)grid->width;
    for (size_t row = 0; row < PATCH_SIDE; row++, out += PATCH_SIDE) {
        if (!wall->rows[row])
            continue;
        int south[PATCH_SIDE];
        int north[PATCH_SIDE];
        float up[PATCH_SIDE];
        find_pairs(y, wall->face.step_y, wall->heights + row * PATCH_SIDE, grid->height, south,
                   north, up);
        const float *shares = wall->shares + row * PATCH_SIDE;
        int low[PATCH_SIDE];
        int high[PATCH_SIDE];
        for (size_t k = 0; k < PATCH_SIDE; k++) {
            size_t column = wall->runs_north ? row : k;
            const uint8_t *below = values + (size_t)south[k] * width + west[column];
            const uint8_t *above = values + (size_t)north[k] * width + west[column];
            /* Side by side, two bytes are one load. */
            if (__builtin_expect(east[column] > 0, true)) {
                low[k] = below[0] | below[1] << 8;
                high[k] = above[0] | above[1] << 8;
            } else {
                low[k] = below[0] | below[-west[column]] << 8;
                high[k] = above[0] | above[-west[column]] << 8;
            }
        }
        float in_row = wall->runs_north ? 0 : 1;
        float of_row = wall->runs_north ? across[row] : 0;
        FOR_LANES (k, PATCH_SIDE) {
            float share = across[k] * in_row + of_row;
            float below = relief_mixf((float)(low[k] & 255), (float)(low[k] >> 8), share);
            float above = relief_mixf((float)(high[k] & 255), (float)(high[k] >> 8), share);
            out[k] += shares[k] * (relief_mixf(below, above, up[k]) - zero);
        }
    }
}
