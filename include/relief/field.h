/* The heightfield and its one surface.
 *
 * Cell (i, j) is split from south-west to north-east where i + j is even, and from north-west to
 * south-east where it is odd. Queries, rays, the walker, the finest drawn level and the full mesh
 * are all this surface. A cell with a void at any corner is a hole. */
#ifndef RELIEF_FIELD_H
#define RELIEF_FIELD_H

#include <relief/base.h>

RELIEF_BEGIN_API

/* The most samples that a field or an image has along a side. */
#define RELIEF_MAX_SIDE 65537

enum { RELIEF_SCALE_KNOTS = 65 };

/* How the ground's cell changes from south to north, as it does in degrees or on a Mercator map.
 * All zero where one cell serves every row. */
typedef struct relief_row_scale {
    double south, north; /* The map's y at the first knot and the last. */
    /* The true cell over the field's, in x and in y, at evenly spaced knots. */
    float factors[RELIEF_SCALE_KNOTS][2];
} relief_row_scale;

/* Where a grid lies on a map. All zero if that is unknown. */
typedef struct relief_place {
    double x, y;           /* Map coordinates of the south-west sample's or pixel's centre. */
    double step_x, step_y; /* Map units from one sample to the next: positive. */
    char *crs;             /* The coordinate system as WKT or "EPSG:N", or NULL. Owned. */
    double north;          /* Degrees clockwise from the grid's north to true north. */
    relief_row_scale scale;
} relief_place;

/* Replaces `target` with a deep copy of `source`. */
bool relief_place_copy(relief_place *target, const relief_place *source, relief_error *error);

/* To use heights of your own, fill one in and never pass it to relief_field_destroy. */
typedef struct relief_field {
    int width, height;     /* Samples, each from 2 to RELIEF_MAX_SIDE. */
    double cell_x, cell_y; /* Ground metres between samples. */
    float *heights;        /* Metres: width × height, the southern row first. NaN is a void. */
    relief_place place;
    const struct relief_pyramid *tiles; /* Leave it zero: see relief_terrain_field. */
} relief_field;

/* A field with no place, whose heights the caller must set. */
relief_field *relief_field_create(int width, int height, double cell_x, double cell_y,
                                  relief_error *error);
relief_field *relief_field_copy(const relief_field *field, relief_error *error);
void relief_field_destroy(relief_field *field);

/* The samples of row j, counted from the south. */
static inline float *relief_field_row(const relief_field *field, int j)
{
    return field->heights + (size_t)j * (size_t)field->width;
}

static inline size_t relief_field_samples(const relief_field *field)
{
    return (size_t)field->width * (size_t)field->height;
}

/* Metres from the western edge to the eastern. */
static inline double relief_field_extent_x(const relief_field *field)
{
    return (field->width - 1) * field->cell_x;
}

/* Metres from the southern edge to the northern. */
static inline double relief_field_extent_y(const relief_field *field)
{
    return (field->height - 1) * field->cell_y;
}

/* The true ground metres between samples, in x and y, at row `j`, which need not be whole. On a
 * terrain that spans many latitudes they differ from the field's cell, which is true at one. */
void relief_field_row_cell(const relief_field *field, double j, double cell[2]);

/* The surface's height at (x, y); NaN off the map or in a hole. The edges of the map and of its
 * holes are on it, and so is every valid sample. */
double relief_field_height(const relief_field *field, double x, double y);

/* The upward unit normal of the triangle at (x, y); NaN off the map or in a hole. */
relief_vec3 relief_field_normal(const relief_field *field, double x, double y);

/* Both at once, for vectors written in `axes`: moves `point` straight up or down onto the surface,
 * and sets `normal` unless it is NULL. Off the map or in a hole it returns false and changes
 * neither. */
bool relief_field_drop(const relief_field *field, relief_axes axes, relief_vec3 *point,
                       relief_vec3 *normal);

typedef struct relief_field_stats {
    double min, max, mean; /* Metres, over valid samples; NaN if there are none. */
    size_t voids;
} relief_field_stats;

relief_field_stats relief_field_measure(const relief_field *field, const relief_job *job);

/* Replaces each height h with h × factor + offset. */
void relief_field_scale(relief_field *field, double factor, double offset, const relief_job *job);

RELIEF_END_API

#endif
