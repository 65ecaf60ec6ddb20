/* A Delaunay triangulation of a rectangle of samples, in exact integer arithmetic. */
#ifndef RELIEF_MESH_DELAUNAY_H
#define RELIEF_MESH_DELAUNAY_H

#include <relief/base.h>

/* The most cells along a side, so that the circle test fits in 64 bits. */
enum { RELIEF_DELAUNAY_MAX_SIDE = 16384 };

/* A sample, counted from the rectangle's south-west corner. Points sort by row, then column. */
typedef uint32_t relief_site;

static inline relief_site relief_site_make(int x, int y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline int relief_site_x(relief_site point)
{
    return (int)(point & 0xffff);
}

static inline int relief_site_y(relief_site point)
{
    return (int)(point >> 16);
}

/* Twice the triangle's area: positive if it runs counter-clockwise. */
static inline int relief_site_turn(relief_site a, relief_site b, relief_site c)
{
    return (relief_site_x(b) - relief_site_x(a)) * (relief_site_y(c) - relief_site_y(a)) -
           (relief_site_y(b) - relief_site_y(a)) * (relief_site_x(c) - relief_site_x(a));
}

/* The error of a triangle that has changed since it was last measured. */
#define RELIEF_UNMEASURED (-1.0F)

/* Edge k of triangle t runs from its corner k to the next, and has the number 4 t + k. */
typedef struct relief_triangle {
    relief_site corners[3]; /* Counter-clockwise. */
    int32_t twins[3];       /* The neighbors' edges that run the other way; -1 on the border. */
    float error;            /* Metres, at... */
    relief_site worst;      /* ...this sample inside it. */
} relief_triangle;

/* Zero it before first use. Its memory is reused from one rectangle to the next. */
typedef struct relief_delaunay {
    const relief_job *job; /* For its allocator; may be NULL. */
    relief_triangle *triangles;
    int count;
    int32_t *unmeasured; /* The triangles whose error is RELIEF_UNMEASURED. */
    int unmeasured_count;

    int parity; /* Of the south-west cell's column plus row in the field. */
    struct relief_rim_edge *rim;
    int32_t *cavity;
    size_t capacity; /* Of all four arrays. */
} relief_delaunay;

/* Starts again with two triangles over `width` × `height` cells, from (column, row) of a field. */
bool relief_delaunay_reset(relief_delaunay *mesh, int column, int row, int width, int height);

/* Adds a new point that lies in `triangle` or on its edge. Afterwards that triangle has the point
 * as a corner. A single cell with all four corners is split as the field's surface is. These two
 * fail only for lack of memory. */
bool relief_delaunay_insert(relief_delaunay *mesh, int triangle, relief_site point);

/* A triangle that holds the point, found by walking from `triangle`. */
int relief_delaunay_locate(const relief_delaunay *mesh, int triangle, relief_site point);

void relief_delaunay_release(relief_delaunay *mesh);

#endif
