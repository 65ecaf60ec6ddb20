#include "terrain/diamonds.h"

enum { RUN = 256 }; /* Columns at a time, so that what is kept for each stays in the first cache. */

enum { ROWS_AHEAD = 4, LINE = 16 /* Floats in a cache line. */ };

static const float *clamped_row(const relief_field *field, int j)
{
    return relief_field_row(field, relief_clampi(j, 0, field->height - 1));
}

/* Copies `count` samples of a row from column `first` on, repeating the borders. */
static void copy_clamped(float *copy, const relief_field *field, int j, int first, int count)
{
    const float *row = clamped_row(field, j);
    int begin = first < 0;
    int end = relief_clampi(field->width - first, begin, count);
    copy[0] = row[0];
    if (end > begin)
        memcpy(copy + begin, row + first + begin, (size_t)(end - begin) * sizeof *copy);
    for (int k = end; k < count; k++)
        copy[k] = row[field->width - 1];
}

/* The finest diamonds of the samples in `row`, each from the 3×3 around it. The run starts at
 * index 1, with a column that is a multiple of 4. */
static void measure_samples(const relief_diamonds *all, int j, const float *below, const float *row,
                            const float *above, int count, relief_diamond *diamonds)
{
    float floor = (float)all->low;
    float steps_per_metre = (float)(1 / all->step);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float low = INFINITY;
        float high = -INFINITY;
        float sum = 0;
        for (int side = 0; side < 3; side++) {
            float a = below[k + side];
            float b = row[k + side];
            float c = above[k + side];
            low = relief_minf(a, relief_minf(b, relief_minf(c, low)));
            high = relief_maxf(a, relief_maxf(b, relief_maxf(c, high)));
            sum += a + b + c;
        }
        float across = row[k] + row[k + 2];
        float along = below[k + 1] + above[k + 1];
        float northeast = below[k] + above[k + 2];
        float northwest = below[k + 2] + above[k];
        float diagonal = (k + j) & 2 ? northeast : northwest;
        float ends = k & j & 1 ? diagonal : k & 1 ? across : along;
        float error = fabsf(row[k + 1] - ends / 2);
        error = !isnan(sum) ? error : low <= high ? INFINITY : 0;
        int top = (int)relief_clampf((high - floor) * steps_per_metre + 1, 0, RELIEF_DIAMOND_STEPS);
        int bottom = (int)relief_clampf((low - floor) * steps_per_metre, 0, RELIEF_DIAMOND_STEPS);
        diamonds[k] =
            relief_diamond_of_error(error) | (uint32_t)(top << 8 | (RELIEF_DIAMOND_STEPS - bottom));
    }
}

void RELIEF_KERNEL(relief_diamonds_measure_finest)(relief_diamonds *all, int level, int row)
{
    const relief_diamond_level *squares = &all->levels[level];
    for (int first = 0; first <= squares->columns; first += RUN) {
        int count = relief_mini(RUN, squares->columns + 1 - first);
        float heights[4][2 * RUN + 2];
        for (int k = 0; k < 4; k++)
            copy_clamped(heights[k], all->field, 2 * row - 1 + k, 2 * first - 1, 2 * count + 2);
        relief_diamond even[RUN][2];
        relief_diamond odd[RUN][2];
        measure_samples(all, 2 * row, heights[0], heights[1], heights[2], 2 * count,
                        (relief_diamond *)even);
        measure_samples(all, 2 * row + 1, heights[1], heights[2], heights[3], 2 * count,
                        (relief_diamond *)odd);
        relief_diamond *south = relief_diamond_row(squares, row, RELIEF_SOUTH_EDGE) + first;
        relief_diamond *west = relief_diamond_row(squares, row, RELIEF_WEST_EDGE) + first;
        relief_diamond *centers = relief_diamond_row(squares, row, RELIEF_CENTER) + first;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            south[k] = even[k][1];
            west[k] = odd[k][0];
            centers[k] = odd[k][1];
        }
    }
}

/* Joins to each edge the pair of finer centers that starts `shift` columns after its own. */
static void join_children(relief_diamond *edges, const relief_diamond_level *finer, int row,
                          int shift)
{
    if (row < 0 || row >= finer->rows)
        return;
    const relief_diamond *centers = relief_diamond_row(finer, row, RELIEF_CENTER);
    if (shift < 0)
        edges[0] = relief_diamond_join(edges[0], centers[0]);
    /* The row's spare last entry is a harmless partner for an odd one out. */
    int end = (finer->columns - shift + 1) / 2;
#pragma omp simd
    for (ptrdiff_t k = -shift; k < end; k++)
        edges[k] = relief_diamond_join(
            edges[k], relief_diamond_join(centers[2 * k + shift], centers[2 * k + shift + 1]));
}

void RELIEF_KERNEL(relief_diamonds_inherit)(relief_diamonds *all, int level, int row)
{
    const relief_diamond_level *squares = &all->levels[level];
    relief_diamond *south = relief_diamond_row(squares, row, RELIEF_SOUTH_EDGE);
    relief_diamond *west = relief_diamond_row(squares, row, RELIEF_WEST_EDGE);
    memset(south, 0, (size_t)(squares->columns + 1) * RELIEF_DIAMOND_KINDS * sizeof *south);
    join_children(south, squares - 1, 2 * row - 1, 0);
    join_children(south, squares - 1, 2 * row, 0);
    join_children(west, squares - 1, 2 * row, -1);
    join_children(west, squares - 1, 2 * row + 1, -1);
}

/* A square's center splits it into four triangles: two caps, south and north, and two sides. For
 * each column of samples: their planes, and the largest errors so far. Distances are in half sides.
 */
typedef struct columns {
    float inset[RUN]; /* From the nearer side. */
    float cap_base[2][RUN], cap_rise[2][RUN], side_base[RUN], side_rise[RUN];
    float lift[RUN]; /* Of the center above the square's diagonal. */
    float cap_error[2][RUN], side_error[RUN], square_error[RUN];
} columns;

static void begin_columns(columns *run, const relief_field *field, int level, int row, int first,
                          int count)
{
    int half = 1 << level;
    int last = field->width - 1;
    const float *south = clamped_row(field, 2 * half * row);
    const float *middle = clamped_row(field, 2 * half * row + half);
    const float *north = clamped_row(field, 2 * half * (row + 1));
#pragma omp simd
    for (int k = 0; k < count; k++) {
        int west = (first + k) & -(2 * half);
        int east = relief_mini(west + 2 * half, last);
        float u = (float)(first + k - west) / (float)half;
        float sw = south[west];
        float se = south[east];
        float nw = north[west];
        float ne = north[east];
        float center = middle[relief_mini(west + half, last)];
        float side_south = u < 1 ? sw : se;
        float side_north = u < 1 ? nw : ne;
        run->inset[k] = relief_minf(u, 2 - u);
        run->cap_base[0][k] = relief_mixf(sw, se, u / 2);
        run->cap_base[1][k] = relief_mixf(nw, ne, u / 2);
        run->cap_rise[0][k] = center - (sw + se) / 2;
        run->cap_rise[1][k] = center - (nw + ne) / 2;
        run->side_base[k] = side_south + run->inset[k] * (center - (side_south + side_north) / 2);
        run->side_rise[k] = (side_north - side_south) / 2;
        run->lift[k] = center - (((west >> (level + 1)) + row) & 1 ? nw + se : sw + ne) / 2;
        run->cap_error[0][k] = run->cap_error[1][k] = run->side_error[k] = run->square_error[k] = 0;
    }
}

/* Takes in the samples `v` half sides north of the square's southern edge. Voids add nothing. */
static void measure_columns(columns *run, const float *heights, float v, int count)
{
    int cap = v > 1;
    float inset = relief_minf(v, 2 - v);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float on_cap = run->cap_base[cap][k] + inset * run->cap_rise[cap][k];
        float on_side = run->side_base[k] + v * run->side_rise[k];
        float gap = heights[k] - (inset <= run->inset[k] ? on_cap : on_side);
        float unsplit = gap + run->lift[k] * relief_minf(inset, run->inset[k]);
        run->cap_error[cap][k] =
            relief_maxf(inset <= run->inset[k] ? fabsf(gap) : 0, run->cap_error[cap][k]);
        run->side_error[k] =
            relief_maxf(inset >= run->inset[k] ? fabsf(gap) : 0, run->side_error[k]);
        run->square_error[k] = relief_maxf(fabsf(unsplit), run->square_error[k]);
    }
}

/* Halves the number of values `times` times, keeping the larger of each pair. */
static void fold(float *values, int times)
{
    for (ptrdiff_t count = RUN / 2; count >= 1 && times > 0; count /= 2, times--) {
#pragma omp simd
        for (ptrdiff_t k = 0; k < count; k++)
            values[k] = relief_maxf(values[2 * k], values[2 * k + 1]);
    }
}

static void join_errors(relief_diamond *diamonds, const float *errors, ptrdiff_t stride, int count)
{
#pragma omp simd
    for (int k = 0; k < count; k++)
        diamonds[k] = relief_diamond_join(diamonds[k], relief_diamond_of_error(errors[k * stride]));
}

static void end_columns(columns *run, const relief_diamond_level *squares, int level, int row,
                        int first, int count)
{
    float *errors[] = {run->cap_error[0], run->cap_error[1], run->square_error, run->side_error};
    for (int k = 0; k < 4; k++) {
        memset(errors[k] + count, 0, (size_t)(RUN - count) * sizeof(float));
        fold(errors[k], k < 3 ? level + 1 : level);
    }
    int column = first >> (level + 1);
    int whole = ((count - 1) >> (level + 1)) + 1;
    join_errors(relief_diamond_row(squares, row, RELIEF_SOUTH_EDGE) + column, errors[0], 1, whole);
    join_errors(relief_diamond_row(squares, row + 1, RELIEF_SOUTH_EDGE) + column, errors[1], 1,
                whole);
    join_errors(relief_diamond_row(squares, row, RELIEF_CENTER) + column, errors[2], 1, whole);
    /* A run may lie wholly in the eastern half of a large square. */
    relief_diamond *west = relief_diamond_row(squares, row, RELIEF_WEST_EDGE) + column;
    join_errors(west + (first >> level & 1), errors[3], 2, whole);
    if (1 << level < RUN)
        join_errors(west + 1, errors[3] + 1, 2, whole);
}

/* A square's eastern and northern edges are measured with its neighbors, and inherited. */
void RELIEF_KERNEL(relief_diamonds_measure_squares)(relief_diamonds *all, int level, int row)
{
    const relief_field *field = all->field;
    int south = row << (level + 1);
    int rows = relief_mini(2 << level, field->height - south);
    for (int first = 0; first < field->width; first += RUN) {
        int count = relief_mini(RUN, field->width - first);
        columns run;
        begin_columns(&run, field, level, row, first, count);
        for (int j = 0; j < rows; j++) {
            /* Runs this short, a row apart, are beyond the processor's own foresight. */
            int later = j + ROWS_AHEAD;
            int column = first + later / rows * RUN;
            for (int k = column; k < relief_mini(column + RUN, field->width); k += LINE)
                __builtin_prefetch(relief_field_row(field, south + later % rows) + k);
            measure_columns(&run, relief_field_row(field, south + j) + first,
                            (float)j / (float)(1 << level), count);
        }
        end_columns(&run, &all->levels[level], level, row, first, count);
    }
}

void RELIEF_KERNEL(relief_diamonds_join_edges)(relief_diamonds *all, int level, int row)
{
    const relief_diamond_level *squares = &all->levels[level];
    const relief_diamond *south = relief_diamond_row(squares, row, RELIEF_SOUTH_EDGE);
    const relief_diamond *north = relief_diamond_row(squares, row + 1, RELIEF_SOUTH_EDGE);
    const relief_diamond *west = relief_diamond_row(squares, row, RELIEF_WEST_EDGE);
    relief_diamond *centers = relief_diamond_row(squares, row, RELIEF_CENTER);
#pragma omp simd
    for (int k = 0; k < squares->columns; k++)
        centers[k] = relief_diamond_join(
            relief_diamond_join(centers[k], relief_diamond_join(south[k], north[k])),
            relief_diamond_join(west[k], west[k + 1]));
}
