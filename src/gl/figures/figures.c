/* Drawing crowds: those in view are sorted by their size in the picture, so that each level of
 * detail is one run of instances, and near ones hide far ones early. */
#include "gl/figures/figures.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/high/sun_shadows.h"
#include "gl/program.h"
#include "gl/renderer.h"

#include <float.h>
#include <stdio.h>

static const char figure_glsl[] = {
#include "figure.glsl.inc"
};
static const char shadow_glsl[] = {
#include "figure_shadow.glsl.inc"
};

/* Pixels of a character's height. */
#define LEAST_PIXELS 0.5
#define SHADOW_PIXELS 4.0
#define OUTLINE_PIXELS 40.0 /* A smaller one's shadow is an ellipse. */

/* Collapsing edges thins whatever is convex, so a far level is puffed out by this share of its
 * error. */
#define SWELL 0.7

typedef enum program_name { NEAR, FAR, OUTLINE, SHADOW, OUTLINED_SHADOW } program_name;
/* Bits of a variant. */
enum {
    TEXTURED = 1,
    WITH_ALPHA = 2,
    RESTING = 4,
    GLOWING = 8,
    SUNLIGHT = 16,
    LINEAR = 32,
    MODELS = 64,
    DISTANT = 128
};

typedef enum layer { OUTLINES, SOLID, SHEER } layer;

typedef struct pass {
    relief_figures *figures;
    relief_shading *shading;
    const relief_frame *frame;
    relief_error *error;
} pass;

relief_figure *relief_renderer_add_figure(relief_renderer *renderer, const relief_clip *clip,
                                          relief_error *error)
{
    relief_gl_state saved;
    relief_gl_state_enter(&saved, renderer->driver.has_clip_control, false);
    relief_figure *figure = relief_figure_create(clip, &renderer->job, error);
    relief_gl_state_leave(&saved);
    if (figure) {
        figure->next = renderer->figures.first;
        renderer->figures.first = figure;
    }
    return figure;
}

void relief_renderer_remove_figure(relief_renderer *renderer, relief_figure *figure)
{
    for (relief_figure **link = &renderer->figures.first; *link; link = &(*link)->next) {
        if (*link == figure) {
            *link = figure->next;
            relief_figure_destroy(figure);
            return;
        }
    }
}

void relief_figure_show(relief_figure *figure, const relief_placement *placements, size_t count)
{
    figure->placements = placements;
    figure->placement_count = count;
}

void relief_figures_release(relief_figures *figures)
{
    while (figures->first) {
        relief_figure *figure = figures->first;
        figures->first = figure->next;
        relief_figure_destroy(figure);
    }
    for (int k = 0; k < RELIEF_FIGURE_PROGRAMS; k++)
        for (int variant = 0; variant < RELIEF_FIGURE_VARIANTS; variant++)
            glDeleteProgram(figures->programs[k][variant]);
    relief_shadows_release(&figures->shadows);
}

static relief_sun_view sun_view(const relief_figure *figure, const relief_frame *frame)
{
    double angles[2];
    relief_look_sun(frame->look, angles);
    return relief_figure_sun_view(figure, relief_vec3_from_angles(angles[0], angles[1]));
}

/* Around the body and its shadow. */
static relief_box box_of(const relief_figure *figure, const relief_sun_view *sun,
                         const relief_placement *at)
{
    const relief_body *body = &figure->clip->body;
    relief_vec3 tip = relief_vec3_scale(sun->away, relief_shadow_length(sun, at));
    tip.z = tip.x * at->slope[0] + tip.y * at->slope[1];
    double steepness = fabs(at->slope[0]) + fabs(at->slope[1]);
    double radius = figure->radius + figure->pitching * fmin(steepness, 1);
    double lean = figure->radius * steepness;
    relief_vec3 low = {fmin(tip.x, 0) - radius, fmin(tip.y, 0) - radius,
                       fmin(tip.z, body->low.z / body->height) - lean};
    relief_vec3 high = {fmax(tip.x, 0) + radius, fmax(tip.y, 0) + radius,
                        fmax(tip.z, body->high.z / body->height) + lean};
    return (relief_box){relief_vec3_along(at->feet, low, at->height),
                        relief_vec3_along(at->feet, high, at->height)};
}

static int compare_sightings(const void *first, const void *second)
{
    const relief_sighting *a = first;
    const relief_sighting *b = second;
    if (a->pixels != b->pixels)
        return a->pixels < b->pixels ? 1 : -1;
    return (a->placement > b->placement) - (a->placement < b->placement);
}

static void find_sightings(const pass *work, relief_figure *figure)
{
    const relief_frame *frame = work->frame;
    const relief_view *view =
        frame->options->detail_view ? frame->options->detail_view : frame->given_view;
    relief_sun_view sun = sun_view(figure, frame);
    for (size_t k = 0; k < figure->placement_count; k++) {
        const relief_placement *at = &figure->placements[k];
        relief_vec3 middle = {at->feet.x, at->feet.y, at->feet.z + at->height / 2};
        double depth = relief_vec3_dot(relief_vec3_sub(middle, view->eye), view->forward);
        double pixels = view->focal *
                        (view->ortho ? at->height : at->height / fmax(fabs(depth), at->height / 4));
        if (isfinite(depth) && pixels >= LEAST_PIXELS &&
            relief_geometry_sees(frame, box_of(figure, &sun, at)))
            figure->seen[figure->seen_count++] =
                (relief_sighting){at, pixels,
                                  relief_shading_exposure(work->shading, middle.x - frame->origin.x,
                                                          middle.y - frame->origin.y)};
    }
    qsort(figure->seen, figure->seen_count, sizeof *figure->seen, compare_sightings);
    for (size_t k = 0; k < figure->seen_count && figure->seen[k].pixels >= SHADOW_PIXELS; k++) {
        figure->shadow_count++;
        figure->outline_count += figure->seen[k].pixels >= OUTLINE_PIXELS &&
                                 k < (size_t)RELIEF_ATLAS_CELLS * RELIEF_ATLAS_CELLS;
    }
}

static void send_instances(relief_figure *figure, const relief_view *view)
{
    int32_t points = (int32_t)figure->levels.point_count;
    figure->anyone_rests = false;
    for (size_t k = 0; k < figure->seen_count; k++) {
        const relief_placement *at = figure->seen[k].placement;
        figure->anyone_rests |= at->rest > 0;
        relief_vec3 feet = relief_vec3_sub(at->feet, view->eye);
        relief_blend blend = relief_clip_blend(figure->clip, at->seconds);
        figure->instance_data[k] = (relief_figure_instance){
            .feet = {(float)feet.x, (float)feet.y, (float)feet.z},
            .height = (float)at->height,
            .facing = {(float)at->facing[0], (float)at->facing[1]},
            .slope = {(float)(at->slope[0] * at->facing[1] - at->slope[1] * at->facing[0]),
                      (float)(at->slope[0] * at->facing[0] + at->slope[1] * at->facing[1])},
            .share = blend.share,
            .lead = blend.lead * figure->velocity_step / figure->position_step,
            .trail = blend.trail * figure->velocity_step / figure->position_step,
            .turn = blend.turn,
            .rest = (float)at->rest,
            .sun = figure->seen[k].light.sun,
            .sky = figure->seen[k].light.sky,
            .cell = (float)k,
            .from = blend.from * points,
            .to = blend.to * points};
    }
    glBindBuffer(GL_ARRAY_BUFFER, figure->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(figure->seen_count * sizeof *figure->instance_data),
                 figure->instance_data, GL_STREAM_DRAW);
}

static void set_vector(GLuint program, const char *name, relief_vec3 v)
{
    glUniform3f(glGetUniformLocation(program, name), (float)v.x, (float)v.y, (float)v.z);
}

/* Returns 0 on failure. */
static GLuint use_program(const pass *work, program_name name, int variant,
                          const relief_figure *figure)
{
    static const char *const names[RELIEF_FIGURE_PROGRAMS] = {"NEAR", "FAR", "OUTLINE", "ELLIPSE",
                                                              "OUTLINED"};
    variant |= name != OUTLINE && relief_shading_has_sunlight(work->shading) ? SUNLIGHT : 0;
    variant |= name != OUTLINE && relief_frame_is_linear(work->frame) ? LINEAR : 0;
    variant |= name != OUTLINE && work->frame->model_shadows ? MODELS : 0;
    variant |= name != OUTLINE && relief_frame_is_distant(work->frame) ? DISTANT : 0;
    char defines[192];
    snprintf(defines, sizeof defines, "#define %s\n%s%s%s%s%s%s%s", names[name],
             variant & TEXTURED ? "#define TEXTURED\n" : "",
             variant & WITH_ALPHA ? "#define ALPHA\n" : "",
             variant & RESTING ? "#define RESTING\n" : "",
             variant & GLOWING ? "#define GLOWING\n" : "",
             variant & SUNLIGHT ? "#define SUNLIGHT\n" : "",
             name != OUTLINE ? relief_frame_defines(work->frame) : "",
             variant & MODELS ? "#define MODEL_SHADOWS\n" : "");
    GLuint *made = &work->figures->programs[name][variant];
    const char *pieces[] = {defines,
                            RELIEF_ATMOSPHERE_PIECES,
                            relief_sunlight_glsl,
                            relief_model_shadows_glsl,
                            name >= SHADOW ? shadow_glsl : figure_glsl,
                            NULL};
    if (!*made)
        *made = relief_program_create(pieces, work->error);
    GLuint program = *made;
    if (!program)
        return 0;
    relief_atmosphere_use(program, work->frame);
    if (variant & SUNLIGHT)
        relief_shading_use_sunlight(work->shading, work->frame, program);
    if (variant & MODELS)
        relief_model_shadows_use(work->frame, program, UNIT_DRAPE);
    const relief_clip *clip = figure->clip;
    glUniform1i(glGetUniformLocation(program, "poses"), RELIEF_POSE_UNIT);
    glUniform1i(glGetUniformLocation(program, "skin"), RELIEF_SKIN_UNIT);
    glUniform1i(glGetUniformLocation(program, "cells"), RELIEF_ATLAS_CELLS);
    glUniform1i(glGetUniformLocation(program, "rest_pose"),
                clip->knot_count * (GLint)figure->levels.point_count);
    glUniform1f(glGetUniformLocation(program, "position_step"), figure->position_step);
    glUniform1f(glGetUniformLocation(program, "unit_normals"),
                clip->interpolation == RELIEF_INTERPOLATION_SMOOTH);
    glUniform1i(glGetUniformLocation(program, "pose_row_bits"), figure->pose_row_bits);
    glUniform1f(glGetUniformLocation(program, "pitching"), (float)figure->pitching);
    return program;
}

/* The coarsest level that is within the error for a character of that many pixels. */
static const relief_figure_level *level_for(const relief_figure *figure, const relief_frame *frame,
                                            double pixels)
{
    const relief_figure_level *level = figure->levels.levels + figure->levels.count - 1;
    /* A third of the terrain's, since a level's error is a mean and the terrain's is a bound. */
    double allowed = frame->options->lod.method == RELIEF_LOD_FULL ? -1 : frame->pixel_error / 3;
    while (level > figure->levels.levels && level->error * pixels > allowed)
        level--;
    return level;
}

/* Sets the least alpha that the layer draws, and the least that it does not. */
static void set_alpha_range(GLuint program, relief_alpha_mode mode, layer part)
{
    GLint location = glGetUniformLocation(program, "alpha_range");
    if (part == SHEER)
        glUniform2f(location, RELIEF_NEARLY_CLEAR, RELIEF_NEARLY_OPAQUE);
    else if (part == SOLID && mode == RELIEF_ALPHA_BLENDED)
        glUniform2f(location, RELIEF_NEARLY_OPAQUE, FLT_MAX);
    else
        glUniform2f(location, RELIEF_CUTOFF, FLT_MAX);
}

static void set_emission(GLuint program, const relief_draw_state *state)
{
    glUniform3fv(glGetUniformLocation(program, "emission"), 1, state->emission);
    glUniform1i(glGetUniformLocation(program, "glow_map"), RELIEF_GLOW_UNIT);
    glUniform1i(glGetUniformLocation(program, "has_glow_map"), state->emission_texture >= 0);
}

/* Draws `count` of the instances that are bound. */
static bool draw_level(const pass *work, const relief_figure *figure,
                       const relief_figure_level *level, layer part, size_t count)
{
    program_name name = level->far ? FAR : NEAR;
    if (part == OUTLINES)
        name = OUTLINE;
    for (size_t k = 0; k < level->batch_count; k++) {
        const relief_figure_batch *batch = &figure->levels.batches[level->first_batch + k];
        if (part == SHEER && batch->state.alpha != RELIEF_ALPHA_BLENDED)
            continue;
        int variant = batch->state.alpha == RELIEF_ALPHA_IGNORED ? 0 : WITH_ALPHA;
        if (batch->state.texture >= 0 && (name == NEAR || variant == WITH_ALPHA))
            variant |= TEXTURED;
        if (figure->anyone_rests)
            variant |= RESTING;
        if (batch->state.glows && name == NEAR)
            variant |= GLOWING;
        GLuint program = use_program(work, name, variant, figure);
        if (!program)
            return false;
        set_alpha_range(program, batch->state.alpha, part);
        glUniform1f(glGetUniformLocation(program, "swell"), (float)(SWELL * level->error));
        if (name == OUTLINE) {
            relief_sun_view sun = sun_view(figure, work->frame);
            set_vector(program, "sun_across", sun.across);
            set_vector(program, "sun_up", sun.up);
            set_vector(program, "sun_middle", sun.middle);
        }
        if (variant & GLOWING)
            set_emission(program, &batch->state);
        if (batch->state.single_sided && name != OUTLINE)
            glEnable(GL_CULL_FACE);
        relief_figure_draw_batch(figure, batch, count);
        glDisable(GL_CULL_FACE);
    }
    return true;
}

static bool draw_outlines(const pass *work, relief_figure *figure)
{
    if (!relief_figure_bind_atlas(figure, work->error))
        return false;
    glViewport(0, 0, RELIEF_ATLAS_CELLS * RELIEF_CELL_PIXELS,
               RELIEF_ATLAS_CELLS * RELIEF_CELL_PIXELS);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    for (size_t first = 0, end = 0; first < figure->outline_count; first = end) {
        const relief_figure_level *level = NULL;
        for (; end < figure->outline_count; end++) {
            const relief_figure_level *own = level_for(
                figure, work->frame, fmin(figure->seen[end].pixels / 2, RELIEF_CELL_PIXELS));
            if (level && own != level)
                break;
            level = own;
        }
        relief_figure_bind(figure, first);
        if (!draw_level(work, figure, level, OUTLINES, end - first))
            return false;
    }
    return true;
}

/* The host's framebuffer, viewport and scissor are put back for the rest of the frame. */
static bool draw_outlines_aside(const pass *work, relief_figure *figure)
{
    GLint framebuffer = 0;
    GLint viewport[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glGetIntegerv(GL_VIEWPORT, viewport);
    bool scissored = glIsEnabled(GL_SCISSOR_TEST);
    glDisable(GL_SCISSOR_TEST);
    bool drawn = draw_outlines(work, figure);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    if (scissored)
        glEnable(GL_SCISSOR_TEST);
    return drawn;
}

bool relief_figures_prepare(relief_figures *figures, relief_shading *shading,
                            const relief_frame *frame, relief_error *error)
{
    pass work = {figures, shading, frame, error};
    for (relief_figure *figure = figures->first; figure; figure = figure->next) {
        figure->seen_count = figure->shadow_count = figure->outline_count = 0;
        if (figure->placement_count == 0 || figure->clip->triangle_count == 0)
            continue;
        if (!relief_job_reserve(frame->job, &figure->seen, &figure->seen_capacity,
                                figure->placement_count, sizeof *figure->seen, error) ||
            !relief_job_reserve(frame->job, &figure->instance_data, &figure->instance_capacity,
                                figure->placement_count, sizeof *figure->instance_data, error))
            return false;
        find_sightings(&work, figure);
        send_instances(figure, frame->given_view);
        if (figure->outline_count > 0 && !draw_outlines_aside(&work, figure))
            return false;
    }
    return true;
}

static bool draw_bodies(const pass *work, const relief_figure *figure, layer part,
                        relief_draw_stats *stats)
{
    for (size_t first = 0, end = 0; first < figure->seen_count; first = end) {
        const relief_figure_level *level =
            level_for(figure, work->frame, figure->seen[first].pixels);
        while (end < figure->seen_count &&
               level_for(figure, work->frame, figure->seen[end].pixels) == level)
            end++;
        relief_figure_bind(figure, first);
        if (!draw_level(work, figure, level, part, end - first))
            return false;
        stats->character_triangles += level->triangle_count * (end - first);
    }
    stats->characters += figure->seen_count;
    return true;
}

static bool draw_shadows(const pass *work, const relief_figure *figure, program_name name,
                         size_t first, size_t end)
{
    if (first == end)
        return true;
    relief_sun_view sun = sun_view(figure, work->frame);
    return use_program(work, name, 0, figure) &&
           relief_shadows_draw(&work->figures->shadows, figure, first, end, &sun, work->frame,
                               work->error);
}

/* What is sheer needs all that lies behind it, so the sky is drawn early for it. It writes depth,
 * which keeps the frame's own sky off it. */
static bool draw_sheer(const pass *work)
{
    const relief_frame *frame = work->frame;
    bool any = false;
    for (const relief_figure *figure = work->figures->first; figure; figure = figure->next)
        any |= figure->has_blend && figure->seen_count > 0;
    if (!any)
        return true;
    if (!relief_inspection_hides_ground(frame))
        relief_shading_draw_sky(work->shading, frame);
    glPolygonMode(GL_FRONT_AND_BACK, frame->options->wireframe ? GL_LINE : GL_FILL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    bool drawn = true;
    relief_draw_stats counted_before = {0};
    for (const relief_figure *figure = work->figures->first; drawn && figure; figure = figure->next)
        drawn = !figure->has_blend || draw_bodies(work, figure, SHEER, &counted_before);
    glDisable(GL_BLEND);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return drawn;
}

bool relief_figures_draw(relief_figures *figures, relief_shading *shading,
                         const relief_frame *frame, relief_draw_stats *stats, relief_error *error)
{
    pass work = {figures, shading, frame, error};
    bool drawn = true;
    /* All shadows come first, so that they fall on the ground alone. */
    for (const relief_figure *figure = figures->first; drawn && figure; figure = figure->next)
        drawn = draw_shadows(&work, figure, OUTLINED_SHADOW, 0, figure->outline_count) &&
                draw_shadows(&work, figure, SHADOW, figure->outline_count, figure->shadow_count);
    glPolygonMode(GL_FRONT_AND_BACK, frame->options->wireframe ? GL_LINE : GL_FILL);
    for (const relief_figure *figure = figures->first; drawn && figure; figure = figure->next)
        drawn = draw_bodies(&work, figure, SOLID, stats);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    drawn = drawn && draw_sheer(&work);
    glActiveTexture(GL_TEXTURE0);
    return drawn;
}
