/* One frame, as each part of the renderer is given it.
 *
 * Every part finds, and leaves, this state: depth test and depth writes on; blending and face
 * culling off; tightly packed pixels. Programs, vertex arrays, buffers and the texture units that
 * texture.h lists are anyone's to bind. The host's own state is put back
 * afterwards. */
#ifndef RELIEF_GL_FRAME_H
#define RELIEF_GL_FRAME_H

#include <relief/gl.h>

#include "gl/driver.h"
#include "gl/texture.h"
#include "lod/frustum.h"

typedef struct relief_geometry relief_geometry;
typedef struct relief_model_shadows relief_model_shadows;

/* Toward a point z metres above the eye, clearness × max(at_eye + thinning × z, 1) metres of air
 * hide a third of it. */
typedef struct relief_haze {
    float clearness, at_eye, thinning;
} relief_haze;

/* The uniform `atmosphere` of shaders/atmosphere.glsl. */
typedef struct relief_air {
    float sun_direction[3], is_hdr;
    float sun[4], sky[4], bounce[4], horizon[4];
    relief_haze haze;
    float murk;
    float parallel[4];
} relief_air;

/* The uniform `distances` of shaders/atmosphere.glsl. Its lengths are in metres on the map. */
typedef struct relief_distances {
    float per_border[4]; /* 1 / the x of the east and y of the north, then the west and south. */
    float per_farthest, per_horizon;
    float melting;            /* From 0 to 1: how much land fades at the border and the horizon. */
    float dip;                /* The sine of the horizon's angle below the level. */
    float plain[3], is_plain; /* The shown color of a background that is no sky. */
} relief_distances;

typedef struct relief_frame {
    /* Once the frame has begun, this and all its places are counted from the south-west sample of
     * `terrain`. That is at `origin` in the caller's space, where figures and models stand. */
    const relief_view *view;
    const relief_view *given_view;
    relief_vec3 origin;
    relief_view held_view;
    const relief_draw_options *options;
    const relief_look *look;       /* On the grid: see relief_look_on_grid. */
    const relief_look *given_look; /* Before that. */
    const relief_job *job;
    const relief_driver *driver;
    relief_terrain *terrain; /* What the lod holds. */
    relief_lod *lod;
    bool more_to_come; /* Frames will follow, so it pays to work ahead. */
    bool only_depth;   /* Its colors will not be looked at. */

    const relief_model_shadows *model_shadows; /* NULL if the host has drawn none. */
    relief_light light;
    relief_air air;
    bool submerged; /* The eye is under water, where the air is murk. */

    /* Metres from the eye, on the map, at which ground and water have wholly faded into the
     * background, and beyond which none is selected; or INFINITY. */
    double farthest;
    double curvature; /* See relief_view_curvature. */
    relief_distances distances;

    relief_geometry *geometry;
    bool has_chunks;             /* Or else the mesh has the triangles. */
    const relief_lod_mesh *mesh; /* Its origin and base hold either way. */
    double pixel_error;          /* That the triangles were chosen for. */
    double tolerance;            /* The same: see relief_lod_tolerance. */
    relief_frustum frustum;

    /* Shaders work in metres from the eye, z up, so that nothing jitters far from the origin. */
    float clip_from_eye[16];
    float mesh_from_eye[3]; /* Zero unless the detail follows another view. */
    /* In a host's scene, depth is the host's. Otherwise it is reversed: 1 at the near plane and 0,
     * which is `far_z` in clip space with w = 1, at infinity; the test is GL_GREATER. */
    bool in_scene;
    float far_z;
    GLenum depth_function;
    double near, far; /* Metres; `far` only in a parallel view. */
} relief_frame;

/* Whether a greater value in the depth buffer is nearer. */
static inline bool relief_frame_is_reversed(const relief_frame *frame)
{
    return frame->depth_function == GL_GREATER || frame->depth_function == GL_GEQUAL;
}

/* Programs are compiled apart for linear output, so that sRGB pays nothing for it. */
static inline bool relief_frame_is_linear(const relief_frame *frame)
{
    return frame->options->output != RELIEF_OUTPUT_SRGB;
}

/* And apart for ground that curves or fades away. */
static inline bool relief_frame_is_distant(const relief_frame *frame)
{
    return frame->curvature > 0 || frame->farthest < INFINITY;
}

enum { FRAME_VARIANTS = 4 };

static inline int relief_frame_variant(const relief_frame *frame)
{
    return relief_frame_is_linear(frame) | relief_frame_is_distant(frame) << 1;
}

static inline const char *relief_frame_defines(const relief_frame *frame)
{
    static const char *const defines[FRAME_VARIANTS] = {"", "#define LINEAR\n", "#define DISTANT\n",
                                                        "#define LINEAR\n#define DISTANT\n"};
    return defines[relief_frame_variant(frame)];
}

/* The options of its detail, but for the pixel error. */
relief_lod_options relief_frame_detail(const relief_frame *frame);

/* Fills in the frame's matrix and depth range for its view. */
void relief_frame_project(relief_frame *frame, bool zero_to_one);

static inline bool relief_frame_is_high(const relief_frame *frame)
{
    return relief_driver_quality(frame->driver, frame->options) == RELIEF_QUALITY_HIGH;
}

/* The column and row of the sample that is nearest to the eye. */
void relief_frame_eye_sample(const relief_frame *frame, int sample[2]);

/* As relief_frustum_clip, for whatever is drawn over a box of the map whose ground has that span.
 * Unless that is hidden, sets `depths` as relief_frustum_depths does. */
int relief_frame_clip_ground(const relief_frame *frame, relief_box box, relief_span span,
                             int planes, relief_span *depths);

/* A place in a bound buffer. */
static inline const void *relief_buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): as OpenGL wants it. */
}

/* Draws `count` of the bound indices, from `first`. Many go in parts, so that the job can cancel.
 */
bool relief_frame_draw_indices(const relief_frame *frame, GLenum mode, size_t first, size_t count,
                               relief_error *error);

/* The metres along the view axis that a value in the depth buffer stands for; 0 for the sky. */
float relief_frame_metres(const relief_frame *frame, float depth);

/* The view that a host's matrices give in its viewport, and the matrix that draws it. `near_z` is
 * its near plane in clip space. */
relief_view relief_frame_from_host(const float view[16], const float projection[16],
                                   relief_axes axes, int width, int height, float near_z,
                                   float clip_from_eye[16]);

#endif
