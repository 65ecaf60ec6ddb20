/* Cameras, and the views that they give in a picture of some size. Pure functions. */
#ifndef RELIEF_CAMERA_H
#define RELIEF_CAMERA_H

#include <relief/ray.h>

RELIEF_BEGIN_API

/* z is up in the picture; looking straight down, north is. */
typedef struct relief_camera {
    relief_vec3 eye, look;
    double fov; /* Vertical, in degrees. */
    bool ortho; /* Parallel projection, at the scale that `fov` gives at the looked-at point. */
} relief_camera;

/* A point p, with d = p - eye, has the depth d·forward. It appears focal × d·right / depth pixels
 * right of the view axis and focal × d·up / depth above it; an `ortho` view does not divide. */
typedef struct relief_view {
    relief_vec3 eye;
    relief_vec3 right, up, forward; /* Unit, at right angles. */
    double focal;                   /* Pixels; for `ortho`, pixels a metre. */
    bool ortho;
    int width, height;     /* Pixels. */
    double axis_x, axis_y; /* Where the view axis meets the picture: pixels from its top left. */
} relief_view;

relief_view relief_camera_view(const relief_camera *camera, int width, int height);

/* A camera whose points are written in `axes`, as the library takes it. */
relief_camera relief_camera_from_axes(const relief_camera *camera, relief_axes axes);

/* OpenGL's column-major matrices for a view, in a world written in `axes`, with ordinary depth from
 * `nearest` to `farthest` metres. */
void relief_view_matrices(const relief_view *view, relief_axes axes, double nearest,
                          double farthest, float view_matrix[16], float projection[16]);

typedef struct relief_overview {
    double azimuth, altitude; /* Of the eye, seen from the terrain; the azimuth from true north. */
    double fov;
    bool ortho;
    double aspect; /* The picture's width over its height. */
    double water;  /* If the terrain is an island at this level, only its land is framed. Or NaN. */
    bool flat_earth; /* It will be drawn so: see relief_lod_options. */

    uint64_t reserved[7];
} relief_overview;

/* From the south-south-east, for a 16:9 picture. */
relief_overview relief_overview_defaults(void);

/* The camera that centers a whole terrain in the picture, as large as fits. */
relief_camera relief_camera_overview(const relief_pyramid *pyramid,
                                     const relief_overview *overview);

/* A parallel camera shows nothing behind its eye. This backs one off, at the same scale, until no
 * ground that it could show is there. Any other stays as it is. */
relief_camera relief_camera_unclip(const relief_camera *camera, const relief_pyramid *pyramid);

/* The part of a view whose top left is at pixel (x, y). */
relief_view relief_view_crop(const relief_view *view, int x, int y, int width, int height);

/* The ray through the point (x, y) pixels from the top left. One length of `direction` is one
 * metre of depth. */
void relief_view_ray(const relief_view *view, double x, double y, relief_vec3 *origin,
                     relief_vec3 *direction);

/* Where a point appears: x and y in pixels from the top left, and z its depth. */
relief_vec3 relief_view_project(const relief_view *view, relief_vec3 point);

/* The earth's curve: ground d metres from the eye, on the map, is drawn this × d² lower. It is
 * 0.87 / 2R, easing to 0 as the eye goes from 1,000 to 2,000 km away from the map. It is 0 for a
 * parallel view, and for a field with no coordinate system. */
double relief_view_curvature(const relief_view *view, const relief_field *field);

/* Where a point is drawn, with that curvature. */
relief_vec3 relief_view_lower(const relief_view *view, double curvature, relief_vec3 point);

/* As relief_ray_cast, for the ground that is drawn (x, y) pixels from the top left. The hit's point
 * is the true one, and its distance is the depth. */
bool relief_view_pick(const relief_view *view, double curvature, const relief_pyramid *pyramid,
                      double x, double y, relief_hit *hit);

RELIEF_END_API

#endif
