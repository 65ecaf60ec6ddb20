/* What a mesh must keep whatever its error: holes, their rims, and the lines between tiles. */
#ifndef RELIEF_MESH_OUTLINE_H
#define RELIEF_MESH_OUTLINE_H

#include <relief/field.h>

#include <math.h>

/* Whether cell (i, j) is on the map and no hole. */
static inline bool relief_cell_is_ground(const relief_field *field, int i, int j)
{
    if (i < 0 || j < 0 || i >= field->width - 1 || j >= field->height - 1)
        return false;
    const float *south = relief_field_row(field, j) + i;
    const float *north = south + field->width;
    return !isunordered(south[0], south[1]) && !isunordered(north[0], north[1]);
}

/* Whether a mesh's edge from sample (i, j), going `east` and `north`, has nothing on its right. */
static inline bool relief_edge_is_open(const relief_field *field, int i, int j, int east, int north)
{
    return (east == 0 || north == 0) &&
           !relief_cell_is_ground(field, i - (east < 0 || north < 0), j - (east > 0 || north < 0));
}

/* Of an edge along a row or a column: 0 to the east, then 1, 2 and 3 counter-clockwise. */
static inline int relief_edge_heading(int east, int north)
{
    return east > 0 ? 0 : north > 0 ? 1 : east < 0 ? 2 : 3;
}

/* Whether sample (i, j) is on a hole's rim or, with `creases`, where the surface bends. A Delaunay
 * mesh with all those vertices has every edge between them too, as they are one cell long. */
bool relief_sample_is_required(const relief_field *field, int i, int j, bool creases);

/* A line of samples, simplified by Douglas and Peucker's method ("Algorithms for the reduction of
 * the number of points required to represent a digitized line or its caricature", 1973). Sets more
 * of the marks, one a sample, until straight lines between the marked ones are within `tolerance`.
 * The first and the last must be set. Returns the largest error that is left. */
float relief_line_simplify(const float *heights, ptrdiff_t stride, int count, float tolerance,
                           uint8_t *marks);

#endif
