/* Drawing in the caller's OpenGL 3.3 core context. Link with relief-gl.
 *
 * Call everything here on the thread where that context is current. Each call leaves the context's
 * state as it found it, but clears any error that glGetError had yet to report. */
#ifndef RELIEF_GL_H
#define RELIEF_GL_H

#include <relief/crowd.h>
#include <relief/lod.h>
#include <relief/look.h>

RELIEF_BEGIN_API

/* Whether the current context draws on the processor, where `fast` quality suits it better. */
bool relief_gl_is_software(void);

/* A context of its own, for a program that has no window. It needs no display, and no GPU. */
typedef struct relief_headless relief_headless;

/* May be called on any thread, such as beside the reading of a terrain. It draws on the device that
 * the variable RELIEF_DEVICE names, or else on the best. */
relief_headless *relief_headless_create(relief_error *error);

/* The same on one of EGL's devices: its number from 0, its file such as "/dev/dri/card1", or
 * "software". NULL or "" is the best. A refusal lists those that there are. */
relief_headless *relief_headless_create_on(const char *device, relief_error *error);

void relief_headless_destroy(relief_headless *headless);

/* Makes it this thread's current context, drawing into a framebuffer of that size in pixels. */
bool relief_headless_use(relief_headless *headless, int width, int height, relief_error *error);

typedef struct relief_renderer relief_renderer;

/* Borrows `lod`, which must outlive it. Keeps a copy of `job`, for the work of each frame. */
relief_renderer *relief_renderer_create(relief_lod *lod, const relief_job *job,
                                        relief_error *error);
void relief_renderer_destroy(relief_renderer *renderer);

/* Copies `look`, and borrows its images until the next such call. Only what changed is redone, so
 * it may be called every frame. Images that were edited in place need a new `image_revision`. It
 * becomes the terrain's look too, which a renderer draws until it is given its own. */
bool relief_renderer_set_look(relief_renderer *renderer, const relief_look *look,
                              relief_error *error);

/* relief_lod_exaggerate, for a terrain that is being drawn. It multiplies the exaggeration of
 * the renderer's look too, so that the water and the layers keep their level. */
void relief_renderer_exaggerate(relief_renderer *renderer, double factor);

/* A clip on the GPU, of which any number of characters can be shown. It belongs to its renderer. */
typedef struct relief_figure relief_figure;

/* Simplifies the clip and uploads its poses. Borrows `clip` for as long as the figure lasts. */
relief_figure *relief_renderer_add_figure(relief_renderer *renderer, const relief_clip *clip,
                                          relief_error *error);
void relief_renderer_remove_figure(relief_renderer *renderer, relief_figure *figure);

/* Every kind of drawing below then shows these characters, lit as the terrain is, with shadows.
 * Borrows `placements` until the next such call, and reads them anew for each frame. */
void relief_figure_show(relief_figure *figure, const relief_placement *placements, size_t count);

/* What is written to the framebuffer. The last two turn GL_FRAMEBUFFER_SRGB on as they draw. */
typedef enum relief_color_output {
    RELIEF_OUTPUT_SRGB,   /* Ready to show. */
    RELIEF_OUTPUT_LINEAR, /* The same picture, not yet encoded: its highlights are rolled off. */
    /* Linear light from 0 to 16, for a host that tone-maps. x / sqrt(1 + x²) of each channel gives
     * the linear picture. */
    RELIEF_OUTPUT_HDR
} relief_color_output;

typedef struct relief_draw_options {
    /* Its water is taken from the look. With no pixel error, `high` quality has 1 and `fast` 2. */
    relief_lod_options lod;
    relief_quality quality;
    /* Wait for all shading, so that the picture depends on no earlier frame. Otherwise a frame at
     * `fast` does a bounded share of it, and sharpens over the next few. `high` never lags. */
    bool complete;
    /* Drawn over the ground, or in its place if the colors are plain. Without `lod.cull_hidden`,
     * the hidden edges show too. */
    bool wireframe;
    bool diagonals; /* Off, the wireframe shows cells as quads. */
    bool axes;
    bool boxes; /* The quadtree of RELIEF_LOD_BLOCKS. */
    /* Choose detail and cull for this view, to see from outside what it leaves out; or NULL. */
    const relief_view *detail_view;
    relief_color_output output; /* A capture is always sRGB. */
    /* In a host's scene, also draw as relief_renderer_draw_sky does. An island then lies in its
     * open sea, with no solid sides. */
    bool sky;

    uint64_t reserved[31];
} relief_draw_options;

relief_draw_options relief_draw_defaults(void);

/* The bound that these options draw to: their own, or else that of their quality. For the
 * automatic quality it is the looser of the two. */
double relief_draw_pixel_error(const relief_draw_options *options);

typedef struct relief_draw_stats {
    size_t triangles; /* Of the terrain. */
    size_t characters, character_triangles;
    bool settled; /* Drawing the same view again would change nothing. */

    uint64_t reserved[8];
} relief_draw_stats;

/* Draws a whole frame, background included, into the bound framebuffer, which needs the view's size
 * and a depth buffer: a float one, for the bound to hold far away. `high` quality is anti-aliased:
 * unless the framebuffer is multisampled, it is drawn off screen and only its color is copied.
 * `stats` may be NULL. */
bool relief_renderer_draw(relief_renderer *renderer, const relief_view *view,
                          const relief_draw_options *options, relief_draw_stats *stats,
                          relief_error *error);

/* Draws the terrain and figures into the host's scene, within the current viewport. The matrices
 * are OpenGL's, column-major, for a world in metres whose origin is the south-west sample at height
 * 0. Depth is the host's, so the terrain and its models hide each other; a depth function of
 * GL_GREATER or GL_GEQUAL tells that it is reversed. */
bool relief_renderer_draw_in_scene(relief_renderer *renderer, const float view[16],
                                   const float projection[16], relief_axes axes,
                                   const relief_draw_options *options, relief_draw_stats *stats,
                                   relief_error *error);

/* Moves the origin of the host's scene to so many metres east and north of the south-west sample,
 * so that floats stay exact far from that. Its matrices, its shader's positions and the center of
 * its shadows are then counted from there. Figures, like all else, stay in the terrain's own
 * metres. */
void relief_renderer_set_origin(relief_renderer *renderer, double east, double north);

/* Draws the look's background alone: the sky, and an island's open sea. It fills what is still at
 * the far end of the depth range, and writes no depth, so it may come before or after models. */
bool relief_renderer_draw_sky(relief_renderer *renderer, const float view[16],
                              const float projection[16], relief_axes axes,
                              const relief_draw_options *options, relief_error *error);

/* GLSL that lights a host's models as relief's characters are lit, for either stage. Put it right
 * after the #version line, of 330 or later. All its names start with `relief_`. Positions and unit
 * normals are in the host's world, and colors are linear:
 *
 *     vec3 relief_shade(vec3 albedo, vec3 position, vec3 normal); // The last two in one.
 *     vec3 relief_sun_direction();                          // Unit, toward it.
 *     float relief_sun_share(vec3 position, vec3 normal);   // What terrain and models leave.
 *     vec3 relief_light_on(vec3 position, vec3 normal);     // Sun and sky, to multiply an albedo.
 *     vec3 relief_seen(vec3 light, vec3 position);          // Through haze, as `output` says. */
const char *relief_light_glsl(void);

/* Sets the uniforms of a program that has that GLSL, and binds textures to `unit` and to the next
 * one, where they must stay while it draws. Call it in each frame, after any shadows have ended. */
bool relief_renderer_light_program(relief_renderer *renderer, unsigned program, int unit,
                                   const float view[16], const float projection[16],
                                   relief_axes axes, const relief_draw_options *options,
                                   relief_error *error);

/* What the host draws between these two calls casts shadows on the ground, on characters and on
 * what relief_light_glsl lights, until the next such pair. They cover `radius` metres around
 * `center`, with a map of `size` texels a side.
 *
 * The first sets a framebuffer and all settings for drawing depth, and gives the matrix to draw
 * with. The second puts those back, and leaves the programs, buffers and textures that are bound.
 */
bool relief_renderer_begin_shadows(relief_renderer *renderer, relief_vec3 center, double radius,
                                   int size, relief_axes axes, float clip_from_world[16],
                                   relief_error *error);
void relief_renderer_end_shadows(relief_renderer *renderer);

/* Takes them away, and their cost with them. */
void relief_renderer_clear_shadows(relief_renderer *renderer);

/* Draws a complete view of any size off screen, in tiles where the driver's limits ask for that.
 * `color` (8 bits, 3 or 4 channels) and `depth` (one float channel, or NULL) have the view's size.
 * Depth is metres along the view axis at each pixel's centre, and 0 for the sky. */
bool relief_renderer_capture(relief_renderer *renderer, const relief_view *view,
                             const relief_draw_options *options, relief_image *color,
                             relief_image *depth, relief_draw_stats *stats, relief_error *error);

RELIEF_END_API

#endif
