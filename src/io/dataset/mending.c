#include "io/dataset/mending.h"

#include "base/memory.h"
#include "field/fill_near.h"
#include "io/terrain/projection.h"

#include <string.h>

/* A piece is a little larger than the usual window, which then needs only one. */
enum { MOST_CELLS = 1024, LEAST_SHIFT = 2, PIECE_SIDE = 576 };

static int points_along(int samples, int shift)
{
    return ((samples - 2) >> shift) + 2;
}

bool relief_mending_start(relief_mending *mending, const relief_field *grid, bool cut,
                          const relief_job *job, relief_error *error)
{
    int shift = LEAST_SHIFT;
    while (points_along(relief_maxi(grid->width, grid->height), shift) > MOST_CELLS + 1)
        shift++;
    *mending = (relief_mending){
        .grid = {grid->width, grid->height, .cell_x = grid->cell_x, .cell_y = grid->cell_y},
        .cut = cut,
        .shift = shift,
        .columns = points_along(grid->width, shift),
        .rows = points_along(grid->height, shift)};
    size_t points = relief_mending_points(mending);
    mending->heights = relief_job_allocate(job, points, sizeof *mending->heights, error);
    if (!mending->heights)
        return false;
    relief_heights_set(mending->heights, points, NAN);
    if (!cut &&
        (mending->levels = relief_job_allocate(job, points, sizeof *mending->levels, error)))
        relief_heights_set(mending->levels, points, INFINITY);
    return cut || mending->levels;
}

void relief_mending_release(relief_mending *mending)
{
    relief_free(mending->heights);
    relief_free(mending->kinds);
    relief_free(mending->levels);
    mending->heights = mending->levels = NULL;
    mending->kinds = NULL;
}

/* Ground of that height lies beside the void at (i, j). */
static void observe_rim(const relief_mending *mending, int i, int j, float height)
{
    int a = relief_mini(i >> mending->shift, mending->columns - 2);
    int b = relief_mini(j >> mending->shift, mending->rows - 2);
    for (int k = 0; k < 4; k++) {
        float *least = mending->levels + (ptrdiff_t)(b + k / 2) * mending->columns + a + k % 2;
        *least = relief_minf(height, *least);
    }
}

/* Between `count` samples from (i, j) on and their neighbors to the east, or else to the north. */
static void observe_sides(const relief_mending *mending, int i, int j, const float *own,
                          const float *next, int count, bool east)
{
    int unlike = 0;
#pragma omp simd reduction(| : unlike)
    for (int k = 0; k < count; k++)
        unlike |= !isnan(own[k]) != !isnan(next[k]);
    for (int k = 0; unlike && k < count; k++) {
        if (isnan(own[k]) && !isnan(next[k]))
            observe_rim(mending, i + k, j, next[k]);
        else if (!isnan(own[k]) && isnan(next[k]))
            observe_rim(mending, i + k + east, j + !east, own[k]);
    }
}

void relief_mending_observe_rims(relief_mending *mending, relief_rect rect, const float *heights)
{
    for (int j = 0; mending->levels && j < rect.height; j++, heights += rect.width) {
        observe_sides(mending, rect.column, rect.row + j, heights, heights + 1, rect.width - 1,
                      true);
        if (j + 1 < rect.height)
            observe_sides(mending, rect.column, rect.row + j, heights, heights + rect.width,
                          rect.width, false);
    }
}

void relief_mending_observe(relief_mending *mending, relief_rect rect, const float *heights)
{
    int shift = mending->shift;
    int round_up = (1 << shift) - 1;
    for (int b = (rect.row + round_up) >> shift; b < mending->rows; b++) {
        int j = relief_mini(b << shift, mending->grid.height - 1);
        if (j >= rect.row + rect.height)
            break;
        float *points = mending->heights + (ptrdiff_t)b * mending->columns;
        for (int a = (rect.column + round_up) >> shift; a < mending->columns; a++) {
            int i = relief_mini(a << shift, mending->grid.width - 1);
            if (i >= rect.column + rect.width)
                break;
            points[a] = heights[relief_rect_offset(rect, i, j)];
        }
    }
}

/* Where two parts of missing land share a cell, the lower counts. */
static void spread_levels(const relief_mending *mending)
{
    for (int b = 0; b < mending->rows; b++) {
        for (int a = 0; a < mending->columns; a++) {
            float level = INFINITY;
            for (int k = 0; k < 4; k++) {
                ptrdiff_t at =
                    (ptrdiff_t)relief_mini(b + k / 2, mending->rows - 1) * mending->columns +
                    relief_mini(a + k % 2, mending->columns - 1);
                if (mending->kinds[at] == VOID_MISSING_LAND)
                    level = relief_minf(mending->heights[at], level);
            }
            mending->levels[(ptrdiff_t)b * mending->columns + a] = level;
        }
    }
}

/* A cell is of the widest kind at any of its corners, so that a sea reaches its coast. */
static void spread_to_cells(const relief_mending *mending)
{
    for (int b = 0; b < mending->rows; b++) {
        uint8_t *south = mending->kinds + (ptrdiff_t)b * mending->columns;
        const uint8_t *north = south + (b + 1 < mending->rows ? mending->columns : 0);
        for (int a = 0; a < mending->columns; a++) {
            int east = relief_mini(a + 1, mending->columns - 1);
            const uint8_t corners[] = {south[a], south[east], north[a], north[east]};
            south[a] = memchr(corners, VOID_SEA, sizeof corners)            ? VOID_SEA
                       : memchr(corners, VOID_MISSING_LAND, sizeof corners) ? VOID_MISSING_LAND
                                                                            : VOID_GAP;
        }
    }
}

/* With the missing land cut out, a void that is left is that, and one at exactly 0 m is a sea. */
static bool mend_overview(relief_mending *mending, const relief_field *overview,
                          relief_mend_options options, const relief_job *job, relief_error *error)
{
    size_t points = relief_mending_points(mending);
    relief_field cut = *overview;
    cut.heights = relief_job_allocate(job, points, sizeof *cut.heights, error);
    if (!cut.heights)
        return false;
    memcpy(cut.heights, overview->heights, points * sizeof *cut.heights);
    options.cut = true;
    relief_void_counts counts;
    bool done = relief_field_mend_voids(&cut, &options, &counts, job, error);
    for (size_t k = 0; done && k < points; k++) {
        bool is_sea = counts.sea > 0 && isnan(overview->heights[k]) && cut.heights[k] == 0;
        mending->kinds[k] = isnan(cut.heights[k]) ? VOID_MISSING_LAND
                            : is_sea              ? VOID_SEA
                                                  : VOID_GAP;
    }
    /* The overview's own rims miss the lowest ground, which lies between its points. */
    if (done && counts.missing_land > 0 && mending->levels)
        done = relief_field_level_voids(&cut, mending->levels, job, error);
    if (done && (counts.missing_land == 0 || mending->levels))
        memcpy(overview->heights, cut.heights, points * sizeof *cut.heights);
    relief_free(cut.heights);
    return done;
}

bool relief_mending_settle(relief_mending *mending, double exaggeration, float lowest,
                           const relief_job *job, relief_error *error)
{
    size_t points = relief_mending_points(mending);
    relief_field overview = {
        mending->columns, mending->rows, ldexp(mending->grid.cell_x, mending->shift),
        ldexp(mending->grid.cell_y, mending->shift), .heights = mending->heights};
    mending->kinds = relief_job_allocate(job, points, sizeof *mending->kinds, error);
    if (!mending->kinds)
        return false;
    if (relief_field_measure(&overview, job).voids == points) {
        memset(mending->kinds, VOID_MISSING_LAND, points);
        relief_heights_set(mending->heights, points, lowest);
        if (mending->levels)
            relief_heights_set(mending->levels, points, lowest);
    } else {
        relief_mend_options options = relief_mend_defaults();
        options.exaggeration = exaggeration;
        relief_void_counts counts;
        if (!mend_overview(mending, &overview, options, job, error) ||
            !relief_field_mend_voids(&overview, &options, &counts, job, error))
            return false;
        /* A projection may not have read the ground beside it. */
        for (size_t k = 0; k < points; k++)
            mending->heights[k] = isinf(mending->heights[k]) ? lowest : mending->heights[k];
        if (mending->levels)
            spread_levels(mending);
        spread_to_cells(mending);
    }
    mending->lowest = relief_lowest_on_border(&overview);
    return true;
}

/* The kinds of the cells that row `j` of the terrain passes through. */
static const uint8_t *kinds_of_row(const relief_mending *mending, int j)
{
    return mending->kinds + (ptrdiff_t)(j >> mending->shift) * mending->columns;
}

bool relief_mending_is_one_kind(const relief_mending *mending, relief_rect rect,
                                relief_void_kind *kind)
{
    int shift = mending->shift;
    *kind = kinds_of_row(mending, rect.row)[rect.column >> shift];
    for (int b = rect.row >> shift; b <= (rect.row + rect.height - 1) >> shift; b++)
        for (int a = rect.column >> shift; a <= (rect.column + rect.width - 1) >> shift; a++)
            if (kinds_of_row(mending, b << shift)[a] != *kind)
                return false;
    return true;
}

void relief_mending_count(const relief_mending *mending, relief_rect rect, const float *heights,
                          size_t counts[RELIEF_VOID_KINDS])
{
    for (int j = rect.row; j < rect.row + rect.height; j++, heights += rect.width) {
        const uint8_t *kinds = kinds_of_row(mending, j);
        bool any = relief_heights_have_voids(heights, (size_t)rect.width);
        for (int i = 0; any && i < rect.width; i++)
            if (isnan(heights[i]))
                counts[kinds[(rect.column + i) >> mending->shift]]++;
    }
}

static bool is_filled(const relief_mending *mending, uint8_t kind)
{
    return kind == VOID_GAP || (kind == VOID_MISSING_LAND && !mending->cut);
}

/* Levels the seas in a part of a window, and returns the box round the voids that are to be filled.
 */
static relief_rect level_seas(const relief_mending *mending, relief_rect part, relief_rect rect,
                              float *heights)
{
    relief_rect box = {0};
    for (int j = part.row; j < part.row + part.height; j++) {
        float *row = heights + relief_rect_offset(rect, part.column, j);
        if (!relief_heights_have_voids(row, (size_t)part.width))
            continue;
        const uint8_t *kinds = kinds_of_row(mending, j);
        int first = part.width;
        int last = -1;
        for (int i = 0; i < part.width; i++) {
            uint8_t kind = kinds[(part.column + i) >> mending->shift];
            if (isnan(row[i]) && kind == VOID_SEA) {
                row[i] = 0;
            } else if (isnan(row[i]) && is_filled(mending, kind)) {
                first = relief_mini(first, i);
                last = i;
            }
        }
        if (last >= first)
            box = relief_window_around(box,
                                       (relief_rect){part.column + first, j, last - first + 1, 1});
    }
    return box;
}

static float overview_height(const relief_mending *mending, int i, int j)
{
    int a = relief_mini(i >> mending->shift, mending->columns - 2);
    int b = relief_mini(j >> mending->shift, mending->rows - 2);
    float step = (float)(1 << mending->shift);
    float east = relief_minf((float)(i - (a << mending->shift)) / step, 1);
    float north = relief_minf((float)(j - (b << mending->shift)) / step, 1);
    const float *south = mending->heights + (ptrdiff_t)b * mending->columns + a;
    const float *above = south + mending->columns;
    return relief_mixf(relief_mixf(south[0], south[1], east), relief_mixf(above[0], above[1], east),
                       north);
}

/* All the samples that bear on the box. */
static relief_rect surround(const relief_mending *mending, relief_rect box)
{
    int reach = RELIEF_NEAR_REACH + (mending->cut ? 0 : RELIEF_WIDEST_SLOPE);
    int west = relief_maxi(box.column - reach, 0) / RELIEF_NEAR_STEP * RELIEF_NEAR_STEP;
    int south = relief_maxi(box.row - reach, 0) / RELIEF_NEAR_STEP * RELIEF_NEAR_STEP;
    relief_rect around = {west, south, box.column + box.width + reach - west,
                          box.row + box.height + reach - south};
    return relief_rect_clip(around, &mending->grid);
}

/* Levels the missing land in a window, but for its slope. */
static bool level_missing_land(const relief_mending *mending, relief_rect rect,
                               const relief_field *window, const relief_job *job,
                               relief_error *error)
{
    relief_void_kind kind = VOID_GAP;
    if (mending->cut ||
        (relief_mending_is_one_kind(mending, rect, &kind) && kind != VOID_MISSING_LAND))
        return true;
    int side = relief_maxi(mending->grid.width, mending->grid.height);
    bool *flats = relief_field_find_flats(window, side, job, error);
    if (!flats)
        return false;
    for (int j = 0; j < rect.height; j++) {
        const uint8_t *kinds = kinds_of_row(mending, rect.row + j);
        const float *levels = mending->levels + (kinds - mending->kinds);
        const bool *flat = flats + (ptrdiff_t)j * rect.width;
        float *row = relief_field_row(window, j);
        for (int i = 0; i < rect.width; i++) {
            int cell = (rect.column + i) >> mending->shift;
            if (flat[i] && kinds[cell] == VOID_MISSING_LAND)
                row[i] = levels[cell];
        }
    }
    relief_free(flats);
    return true;
}

static bool fill_window(const relief_mending *mending, relief_rect rect, float *heights,
                        const relief_job *job, relief_error *error)
{
    relief_field field = {rect.width, rect.height, mending->grid.cell_x, mending->grid.cell_y,
                          .heights = heights};
    relief_field guesses = {.width = relief_near_guesses(rect.width),
                            .height = relief_near_guesses(rect.height)};
    guesses.heights =
        relief_job_allocate(job, relief_field_samples(&guesses), sizeof(float), error);
    if (!guesses.heights)
        return false;
    for (int b = 0; b < guesses.height; b++)
        for (int a = 0; a < guesses.width; a++)
            relief_field_row(&guesses, b)[a] = overview_height(
                mending, rect.column + a * RELIEF_NEAR_STEP, rect.row + b * RELIEF_NEAR_STEP);
    bool done = level_missing_land(mending, rect, &field, job, error);
    level_seas(mending, rect, rect, heights);
    done = done && relief_field_fill_near(&field, &guesses, job, error);
    relief_free(guesses.heights);
    return done;
}

static void take_filling(const relief_mending *mending, relief_rect box, relief_rect around,
                         const float *filled, relief_rect rect, float *heights)
{
    for (int j = box.row; j < box.row + box.height; j++) {
        const uint8_t *kinds = kinds_of_row(mending, j);
        const float *from = filled + relief_rect_offset(around, box.column, j);
        float *to = heights + relief_rect_offset(rect, box.column, j);
        for (int i = 0; i < box.width; i++)
            if (isnan(to[i]) && is_filled(mending, kinds[(box.column + i) >> mending->shift]))
                to[i] = from[i];
    }
}

bool relief_mending_apply(const relief_mending *mending, relief_window_fn *read, void *context,
                          relief_rect rect, float *heights, const relief_job *job,
                          relief_error *error)
{
    bool done = true;
    for (int j = rect.row; done && j < rect.row + rect.height; j += PIECE_SIDE) {
        for (int i = rect.column; done && i < rect.column + rect.width; i += PIECE_SIDE) {
            relief_rect piece =
                relief_window_overlap((relief_rect){i, j, PIECE_SIDE, PIECE_SIDE}, rect);
            relief_rect box = level_seas(mending, piece, rect, heights);
            if (box.width == 0)
                continue;
            relief_rect around = surround(mending, box);
            float *filled =
                relief_job_allocate(job, relief_window_samples(around), sizeof *filled, error);
            done = filled && read(context, around, filled, error) &&
                   fill_window(mending, around, filled, job, error);
            if (done)
                take_filling(mending, box, around, filled, rect, heights);
            relief_free(filled);
        }
    }
    return done;
}
