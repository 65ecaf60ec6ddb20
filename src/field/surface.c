#include <relief/field.h>
#include <relief/vec3.h>

#include "base/scalar.h"
#include "field/facet.h"

#include <string.h>

/* In cells: what rounding may add to a coordinate that was computed to lie on the edge. */
#define EDGE_TOLERANCE 1e-9
/* In cells: how near a point must be to a hole's rim to be on it. It covers a place that was
 * written in degrees. */
#define RIM_TOLERANCE 1e-4

/* `cell` is at (i, j). */
static inline relief_facet facet_of_point(relief_cell cell, int i, int j, double u, double v)
{
    u -= i;
    v -= j;
    relief_facet facet = relief_facet_of(cell, i, j, relief_cell_side(i, j, u, v) > 0);
    facet.base += u * facet.east + v * facet.north;
    return facet;
}

static inline relief_facet facet_in_cell(const relief_field *field, int i, int j, double u,
                                         double v)
{
    return facet_of_point(relief_field_cell(field, i, j), i, j, u, v);
}

/* A point that falls to a hole may lie on the edge of a whole cell too, or on a lone sample. */
__attribute__((noinline)) static relief_facet facet_on_rim(const relief_field *field, double u,
                                                           double v)
{
    int column = (int)(u + 0.5);
    int row = (int)(v + 0.5);
    bool on_column = fabs(u - column) <= RIM_TOLERANCE;
    bool on_row = fabs(v - row) <= RIM_TOLERANCE;
    u = on_column ? column : u;
    v = on_row ? row : v;
    for (int j = relief_maxi((int)v - on_row, 0); j <= (int)v && j < field->height - 1; j++) {
        for (int i = relief_maxi((int)u - on_column, 0); i <= (int)u && i < field->width - 1; i++) {
            relief_facet facet = facet_in_cell(field, i, j, u, v);
            if (!isnan(facet.base))
                return facet;
        }
    }
    return (relief_facet){on_column && on_row ? *relief_field_sample(field, column, row) : NAN, 0,
                          0};
}

/* Apart, so that the usual query needs no stack. */
__attribute__((noinline)) static double height_on_rim(const relief_field *field, double u, double v)
{
    return facet_on_rim(field, u, v).base;
}

static inline bool is_on_map(const relief_field *field, double u, double v)
{
    return u >= -EDGE_TOLERANCE && u <= field->width - 1 + EDGE_TOLERANCE && v >= -EDGE_TOLERANCE &&
           v <= field->height - 1 + EDGE_TOLERANCE;
}

/* In the cell that a point on the map falls to. */
static inline relief_facet facet_under(const relief_field *field, double u, double v)
{
    return facet_in_cell(field, relief_mini((int)u, field->width - 2),
                         relief_mini((int)v, field->height - 2), u, v);
}

/* Reads the cell that the point falls to, and if that is a hole, those around it too. */
__attribute__((noinline)) static relief_facet facet_in_pages(const relief_pager *pager, double u,
                                                             double v)
{
    enum { MOST_SIDE = 5 };
    relief_subgrid map = pager->samples;
    if (!(u >= map.west - EDGE_TOLERANCE && u <= map.east - 1 + EDGE_TOLERANCE &&
          v >= map.south - EDGE_TOLERANCE && v <= map.north - 1 + EDGE_TOLERANCE))
        return (relief_facet){NAN, NAN, NAN};
    int i = relief_clampi((int)floor(u), map.west, map.east - 2);
    int j = relief_clampi((int)floor(v), map.south, map.north - 2);
    float heights[MOST_SIDE * MOST_SIDE];
    pager->read(pager->context, (relief_subgrid){i, j, i + 2, j + 2}, heights);
    relief_facet facet = facet_of_point((relief_cell){heights, 2}, i, j, u, v);
    if (!isnan(facet.base))
        return facet;

    /* From an even sample on, so that its cells split as the map's do. */
    relief_subgrid around =
        relief_subgrid_meet((relief_subgrid){(i - 1) & ~1, (j - 1) & ~1, i + 3, j + 3}, map);
    relief_field near = {around.east - around.west, around.north - around.south, 1, 1,
                         .heights = heights};
    pager->read(pager->context, around, heights);
    return facet_on_rim(&near, u - around.west, v - around.south);
}

/* The facet under (x, y), with its base moved to that point. */
static inline relief_facet facet_at(const relief_field *field, double x, double y)
{
    double u = x / field->cell_x;
    double v = y / field->cell_y;
    if (relief_field_pager(field))
        return facet_in_pages(field->tiles->pager, u, v);
    if (!is_on_map(field, u, v))
        return (relief_facet){NAN, NAN, NAN};
    relief_facet facet = facet_under(field, u, v);
    return isnan(facet.base) ? facet_on_rim(field, u, v) : facet;
}

__attribute__((always_inline)) static inline double height_at(const relief_field *field, double x,
                                                              double y)
{
    double u = x / field->cell_x;
    double v = y / field->cell_y;
    if (!is_on_map(field, u, v))
        return NAN;
    double height = facet_under(field, u, v).base;
    return isnan(height) ? height_on_rim(field, u, v) : height;
}

/* Apart, so that a field with an array pays nothing for tiles. */
__attribute__((noinline)) static double height_in_tiles(const relief_field *field, double x,
                                                        double y)
{
    return field->tiles->pager ? facet_at(field, x, y).base : height_at(field, x, y);
}

double relief_field_height(const relief_field *field, double x, double y)
{
    return field->heights ? height_at(field, x, y) : height_in_tiles(field, x, y);
}

relief_vec3 relief_facet_normal(const relief_field *field, relief_facet facet)
{
    return relief_vec3_unit(
        (relief_vec3){-facet.east / field->cell_x, -facet.north / field->cell_y, 1});
}

relief_vec3 relief_field_normal(const relief_field *field, double x, double y)
{
    relief_facet facet = facet_at(field, x, y);
    return isnan(facet.base) ? (relief_vec3){NAN, NAN, NAN} : relief_facet_normal(field, facet);
}

bool relief_field_drop(const relief_field *field, relief_axes axes, relief_vec3 *point,
                       relief_vec3 *normal)
{
    relief_vec3 at = relief_vec3_from_axes(*point, axes);
    relief_facet facet = facet_at(field, at.x, at.y);
    if (isnan(facet.base))
        return false;
    *point = relief_vec3_to_axes((relief_vec3){at.x, at.y, facet.base}, axes);
    if (normal)
        *normal = relief_vec3_to_axes(relief_facet_normal(field, facet), axes);
    return true;
}

void relief_field_read_row(const relief_field *field, int i, int j, int count, float *heights)
{
    const relief_pager *pager = relief_field_pager(field);
    if (pager) {
        pager->read(pager->context, (relief_subgrid){i, j, i + count, j + 1}, heights);
        return;
    }
    while (count > 0) {
        int run = relief_mini(relief_field_run(field, i), count);
        memcpy(heights, relief_field_sample(field, i, j), (size_t)run * sizeof *heights);
        heights += run;
        i += run;
        count -= run;
    }
}
