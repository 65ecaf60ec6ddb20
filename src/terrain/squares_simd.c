#include "terrain/squares.h"

enum { CELLS = RELIEF_TILE_CELLS, SIDE = CELLS + 1 };

/* For what is compiled once for each depth, so that its loops have fixed lengths. */
#define FOR_ONE_DEPTH __attribute__((always_inline)) static inline

/* The error of the middle point of a side, whose half of the square has `voids` of 6 points. */
static inline relief_diamond side_error(float end, float middle, float other_end, int voids)
{
    float error = fabsf(middle - (end + other_end) / 2);
    return relief_diamond_of_error(voids == 0 ? error : voids < 6 ? INFINITY : 0);
}

static inline int count_voids(float a, float b, float c)
{
    return (isnan(a) ? 1 : 0) + (isnan(b) ? 1 : 0) + (isnan(c) ? 1 : 0);
}

static void measure_finest(const relief_square_row *squares, relief_diamond *errors,
                           ptrdiff_t stride)
{
    const float *south = squares->tile.heights + squares->tile.stride * 2 * squares->row;
    const float *middle = south + squares->tile.stride;
    const float *north = middle + squares->tile.stride;
    int parity = squares->parity;
    /* Columns, parted into those on the squares' sides and those through their centers. */
    float sides[3][RELIEF_TILE_SQUARES + 1];
    float centers[3][RELIEF_TILE_SQUARES];
    const float *rows[] = {south, middle, north};
    for (int row = 0; row < 3; row++) {
#pragma omp simd
        for (ptrdiff_t k = 0; k < RELIEF_TILE_SQUARES; k++) {
            sides[row][k] = rows[row][2 * k];
            centers[row][k] = rows[row][2 * k + 1];
        }
        sides[row][RELIEF_TILE_SQUARES] = rows[row][CELLS];
    }
#pragma omp simd
    for (int k = 0; k < RELIEF_TILE_SQUARES; k++) {
        float sw = sides[0][k];
        float se = sides[0][k + 1];
        float nw = sides[2][k];
        float ne = sides[2][k + 1];
        float s = centers[0][k];
        float n = centers[2][k];
        float w = sides[1][k];
        float e = sides[1][k + 1];
        float center = centers[1][k];
        int across = count_voids(w, center, e);
        int along = count_voids(s, center, n);
        errors[RELIEF_SOUTH_PART * stride + k] =
            side_error(sw, s, se, across + count_voids(sw, s, se));
        errors[RELIEF_NORTH_PART * stride + k] =
            side_error(nw, n, ne, across + count_voids(nw, n, ne));
        errors[RELIEF_WEST_PART * stride + k] =
            side_error(sw, w, nw, along + count_voids(sw, w, nw));
        errors[RELIEF_EAST_PART * stride + k] =
            side_error(se, e, ne, along + count_voids(se, e, ne));
        float lift = center - ((k + parity) & 1 ? nw + se : sw + ne) / 2;
        errors[RELIEF_WHOLE * stride + k] = relief_diamond_of_error(relief_maxf(fabsf(lift), 0));
    }
}

/* A square's center splits it into four triangles: two caps, south and north, and two sides. For
 * each column of points: their planes, and the largest errors so far. Distances are in half sides.
 */
typedef struct columns {
    float inset[CELLS]; /* From the nearer side. */
    float cap_base[2][CELLS], cap_rise[2][CELLS], side_base[CELLS], side_rise[CELLS];
    float lift[CELLS]; /* Of the center above the square's diagonal. */
    float cap_error[2][CELLS], side_error[CELLS], square_error[CELLS];
} columns;

/* `south` is the row's south-west point. */
FOR_ONE_DEPTH void begin_columns(columns *run, const float *south, ptrdiff_t stride, int depth,
                                 int parity)
{
    int half = 1 << depth;
    const float *middle = south + half * stride;
    const float *north = middle + half * stride;
    for (int west = 0; west < CELLS; west += 2 * half) {
        float sw = south[west];
        float se = south[west + 2 * half];
        float nw = north[west];
        float ne = north[west + 2 * half];
        float center = middle[west + half];
        float lift = center - (((west >> (depth + 1)) + parity) & 1 ? nw + se : sw + ne) / 2;
#pragma omp simd
        for (int k = 0; k < 2 * half; k++) {
            float u = (float)k / (float)half;
            float inset = relief_minf(u, 2 - u);
            float side_south = u < 1 ? sw : se;
            float side_north = u < 1 ? nw : ne;
            run->inset[west + k] = inset;
            run->cap_base[0][west + k] = relief_mixf(sw, se, u / 2);
            run->cap_base[1][west + k] = relief_mixf(nw, ne, u / 2);
            run->cap_rise[0][west + k] = center - (sw + se) / 2;
            run->cap_rise[1][west + k] = center - (nw + ne) / 2;
            run->side_base[west + k] =
                side_south + inset * (center - (side_south + side_north) / 2);
            run->side_rise[west + k] = (side_north - side_south) / 2;
            run->lift[west + k] = lift;
        }
    }
#pragma omp simd
    for (int k = 0; k < CELLS; k++)
        run->cap_error[0][k] = run->cap_error[1][k] = run->side_error[k] = run->square_error[k] = 0;
}

/* Takes in the points `v` half sides north of the square's southern edge. Voids add nothing. */
FOR_ONE_DEPTH void measure_columns(columns *run, const float *heights, const float *below, float v)
{
    int cap = v > 1;
    float inset = relief_minf(v, 2 - v);
#pragma omp simd
    for (int k = 0; k < CELLS; k++) {
        float on_cap = run->cap_base[cap][k] + inset * run->cap_rise[cap][k];
        float on_side = run->side_base[k] + v * run->side_rise[k];
        float gap = heights[k] - (inset <= run->inset[k] ? on_cap : on_side);
        float unsplit = gap + run->lift[k] * relief_minf(inset, run->inset[k]);
        float error = below ? fabsf(gap) + below[k] : fabsf(gap);
        float unsplit_error = below ? fabsf(unsplit) + below[k] : fabsf(unsplit);
        run->cap_error[cap][k] =
            relief_maxf(inset <= run->inset[k] ? error : 0, run->cap_error[cap][k]);
        run->side_error[k] = relief_maxf(inset >= run->inset[k] ? error : 0, run->side_error[k]);
        run->square_error[k] = relief_maxf(unsplit_error, run->square_error[k]);
    }
}

/* The largest error in some rows of the tile's eastern border, counted from that of `south`.
 */
FOR_ONE_DEPTH float measure_border(const float *south, ptrdiff_t stride, const float *below,
                                   int side, int first, int end)
{
    const float *border = south + CELLS;
    float worst = 0;
    for (ptrdiff_t j = first; j < end; j++) {
        float on_side = relief_mixf(border[0], border[side * stride], (float)j / (float)side);
        float error = fabsf(border[j * stride] - on_side);
        worst = relief_maxf(below ? error + below[(j - first) * SIDE + CELLS] : error, worst);
    }
    return worst;
}

/* Halves the number of values `times` times, keeping the larger of each pair. */
FOR_ONE_DEPTH void fold(float *values, int times)
{
#pragma GCC unroll 6
    for (int done = 1; done <= times; done++) {
#pragma omp simd
        for (ptrdiff_t k = 0; k < CELLS >> done; k++)
            values[k] = relief_maxf(values[2 * k], values[2 * k + 1]);
    }
}

FOR_ONE_DEPTH void measure_row(const relief_square_row *squares, int depth, const float *below,
                               relief_diamond *errors, ptrdiff_t stride)
{
    relief_tile_points tile = squares->tile;
    int side = 2 << depth;
    int count = CELLS / side;
    const float *south = tile.heights + tile.stride * side * squares->row;
    int first = squares->first;
    int end = relief_mini(squares->end, squares->cells_y + 1 - side * squares->row);
    columns run;
    begin_columns(&run, south, tile.stride, depth, squares->parity);
    for (ptrdiff_t j = first; j < end; j++)
        measure_columns(&run, south + j * tile.stride, below ? below + (j - first) * SIDE : NULL,
                        (float)j / (float)(1 << depth));
    for (int k = squares->cells_x + 1; k < CELLS; k++)
        run.cap_error[0][k] = run.cap_error[1][k] = run.side_error[k] = run.square_error[k] = 0;
    fold(run.cap_error[0], depth + 1);
    fold(run.cap_error[1], depth + 1);
    fold(run.square_error, depth + 1);
    fold(run.side_error, depth);
    float eastern =
        squares->cells_x < CELLS ? 0 : measure_border(south, tile.stride, below, side, first, end);
#pragma omp simd
    for (ptrdiff_t k = 0; k < count; k++) {
        float east = relief_maxf(run.side_error[2 * k + 1], k == count - 1 ? eastern : 0);
        errors[RELIEF_SOUTH_PART * stride + k] = relief_diamond_of_error(run.cap_error[0][k]);
        errors[RELIEF_NORTH_PART * stride + k] = relief_diamond_of_error(run.cap_error[1][k]);
        errors[RELIEF_WEST_PART * stride + k] = relief_diamond_of_error(run.side_error[2 * k]);
        errors[RELIEF_EAST_PART * stride + k] = relief_diamond_of_error(east);
        errors[RELIEF_WHOLE * stride + k] = relief_diamond_of_error(run.square_error[k]);
    }
}

void RELIEF_KERNEL(relief_squares_measure)(const relief_square_row *squares, relief_diamond *errors,
                                           ptrdiff_t stride)
{
    switch (squares->depth) {
    case 0:
        measure_finest(squares, errors, stride);
        break;
    case 1:
        measure_row(squares, 1, NULL, errors, stride);
        break;
    case 2:
        measure_row(squares, 2, NULL, errors, stride);
        break;
    case 3:
        measure_row(squares, 3, NULL, errors, stride);
        break;
    case 4:
        measure_row(squares, 4, NULL, errors, stride);
        break;
    default:
        if (squares->below)
            measure_row(squares, RELIEF_WHOLE_TILE_DEPTH, squares->below, errors, stride);
        else
            measure_row(squares, RELIEF_WHOLE_TILE_DEPTH, NULL, errors, stride);
    }
}
