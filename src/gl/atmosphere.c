#include "gl/atmosphere.h"

#include "base/srgb.h"
#include "gl/distances.h"
#include "gl/program.h"
#include "shading/formulas.h"
#include "terrain/terrain.h"

#include <math.h>

const char relief_dialect_glsl[] = {
#include "dialect.glsl.inc"
};
const char relief_srgb_glsl[] = {
#include "srgb.glsl.inc"
};
const char relief_formulas_glsl[] = {
#include "formulas.glsl.inc"
};
const char relief_atmosphere_glsl[] = {
#include "atmosphere.glsl.inc"
};

bool relief_atmosphere_compile(GLuint *program, const char *defines, const char *source,
                               relief_error *error)
{
    if (!*program)
        *program = relief_program_create(
            (const char *[]){defines, RELIEF_ATMOSPHERE_PIECES, source, NULL}, error);
    return *program;
}

void relief_atmosphere_show(const float linear[3], float shown[3])
{
    for (int c = 0; c < 3; c++) {
        float encoded = relief_to_srgb(linear[c]);
        shown[c] = encoded * encoded;
    }
}

static bool is_submerged(const relief_frame *frame)
{
    relief_vec3 eye = frame->view->eye;
    const relief_field *field = relief_terrain_field(frame->terrain);
    return eye.z < frame->look->water && !isnan(relief_field_height(field, eye.x, eye.y));
}

/* The shown color of the haze or the murk, and its glow toward the sun. */
static void find_horizon(const relief_frame *frame, float shown[4])
{
    relief_light light = frame->light;
    for (int c = 0; frame->submerged && c < 3; c++)
        light.horizon[c] = 4 * light.sea[c] * light.sky[1];
    relief_atmosphere_show(light.horizon, shown);
    shown[3] = frame->submerged ? 0 : light.glow;
}

/* An endless terrain has the air of one that is this many times as wide as its overview. */
enum { ENDLESS_EXTENTS = 6 };

/* Metres: a continent's air is no clearer than the real, unless its cells are too large for that.
 */
#define CLEAR_DAY 1e5
#define CLEAR_DAY_CELLS 1000

/* A small terrain gets thicker air than is true, so that its far side still looks far. */
static relief_haze find_haze(const relief_frame *frame)
{
    const relief_field *field = relief_terrain_field(relief_lod_terrain(frame->lod));
    relief_span span = frame->terrain->painting.span;
    double extent = fmax(relief_field_extent_x(field), relief_field_extent_y(field));
    extent *= relief_field_is_endless(field) ? ENDLESS_EXTENTS : 1;
    double clearest = fmax(CLEAR_DAY, CLEAR_DAY_CELLS * fmax(field->cell_x, field->cell_y));
    double reach = fmax(290 * pow(extent, 0.39), fmin(extent / 6, clearest));
    double low = fmax(span.low, frame->look->water);
    double thinning = 1 / fmax(fmin(1.6 * (span.high - low), reach / 7), reach / 13);
    double at_eye = 1 + (frame->view->eye.z - low) * thinning;
    if (!isfinite(at_eye)) /* There are only voids. */
        at_eye = thinning = 1;
    /* Seen whole, from high above, it should be clear, however wide it is. */
    double aloft = 1 + 4 * fmax(frame->view->eye.z - span.high, 0) / extent;
    double thickness =
        frame->submerged ? 40 / reach + 0.03 : frame->look->haze / reach / fmax(at_eye * aloft, 1);
    return (relief_haze){(float)(1 / fmax(thickness, 1e-20)), (float)at_eye, (float)thinning};
}

void relief_atmosphere_find(relief_frame *frame)
{
    frame->light = relief_look_light(frame->look);
    frame->submerged = is_submerged(frame);
    const relief_light *light = &frame->light;
    const relief_view *view = frame->view;
    relief_vec3 toward = light->direction;
    relief_vec3 along = view->ortho ? view->forward : (relief_vec3){0, 0, 0};
    frame->air =
        (relief_air){.sun_direction = {(float)toward.x, (float)toward.y, (float)toward.z},
                     .is_hdr = frame->options->output == RELIEF_OUTPUT_HDR,
                     .sun = {light->sun[0], light->sun[1], light->sun[2]},
                     .sky = {light->sky[0], light->sky[1], light->sky[2]},
                     .bounce = {light->bounce[0], light->bounce[1], light->bounce[2]},
                     .haze = find_haze(frame),
                     .parallel = {(float)along.x, (float)along.y, (float)along.z, view->ortho}};
    find_horizon(frame, frame->air.horizon);
    frame->air.murk = frame->submerged ? 1 / frame->air.haze.clearness : 0;
    if (relief_frame_is_distant(frame))
        frame->distances = relief_distances_find(frame);
}

void relief_atmosphere_send(const relief_frame *frame, GLint location)
{
    glUniform4fv(location, sizeof frame->air / sizeof(float[4]), (const float *)&frame->air);
}

void relief_atmosphere_use(GLuint program, const relief_frame *frame)
{
    relief_program_use(program, frame);
    relief_atmosphere_send(frame, glGetUniformLocation(program, "atmosphere"));
    if (relief_frame_is_distant(frame))
        glUniform4fv(glGetUniformLocation(program, "distances"),
                     sizeof frame->distances / sizeof(float[4]), (const float *)&frame->distances);
}

void relief_atmosphere_emit(const relief_frame *frame, float color[3])
{
    for (int c = 0; relief_frame_is_linear(frame) && c < 3; c++)
        color[c] = relief_unexpose(relief_to_linear(color[c]), frame->air.is_hdr);
}
