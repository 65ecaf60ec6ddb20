#include "gl/inspection.h"

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/program.h"

#include <relief/vec3.h>

static const char lines_glsl[] = {
#include "lines.glsl.inc"
};

enum { BOX_EDGES = 12, CURVED_PIECES = 32, BOLD = 4 /* Instances. */ };

bool relief_inspection_hides_ground(const relief_frame *frame)
{
    return frame->options->wireframe && frame->look->colors == RELIEF_COLORS_PLAIN &&
           !relief_look_is_draped(frame->look);
}

static void set_ink(const relief_inspection *lines, const relief_frame *frame, float red,
                    float green, float blue, float alpha)
{
    float ink[4] = {red, green, blue, alpha};
    relief_atmosphere_emit(frame, ink);
    glUniform4fv(glGetUniformLocation(lines->program, "ink"), 1, ink);
}

static bool draw_wireframe(relief_inspection *lines, const relief_frame *frame, relief_error *error)
{
    const relief_lod_mesh *mesh = frame->mesh;
    uint32_t *ends = relief_job_allocate(frame->job, mesh->triangle_count, 6 * sizeof *ends, error);
    if (!ends)
        return false;
    size_t count = 0;
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++) {
        uint32_t from = mesh->indices[k];
        uint32_t to = mesh->indices[k % 3 == 2 ? k - 2 : k + 1];
        if (frame->options->diagonals || mesh->vertices[from].x == mesh->vertices[to].x ||
            mesh->vertices[from].y == mesh->vertices[to].y) {
            ends[count++] = from;
            ends[count++] = to;
        }
    }
    relief_stream_fill(&lines->stream, mesh->vertices, mesh->vertex_count, ends, count);
    relief_free(ends);

    const relief_background *paper = &frame->look->background;
    bool drawing = relief_inspection_hides_ground(frame);
    float gray = drawing && paper->kind == RELIEF_BACKGROUND_COLOR &&
                 paper->color.r + paper->color.g + paper->color.b < 1.2F;
    set_ink(lines, frame, gray, gray, gray, drawing ? 1 : 0.45F);
    if (!frame->options->lod.cull_hidden)
        glDisable(GL_DEPTH_TEST);
    bool drawn = relief_frame_draw_indices(frame, GL_LINES, 0, count, error);
    glEnable(GL_DEPTH_TEST);
    return drawn;
}

static relief_lod_vertex vertex_at(const relief_frame *frame, relief_vec3 point)
{
    relief_vec3 at = relief_vec3_sub(point, frame->mesh->origin);
    return (relief_lod_vertex){(float)at.x, (float)at.y, (float)at.z, 0};
}

static bool draw_boxes(relief_inspection *lines, const relief_frame *frame, relief_error *error)
{
    /* Pairs of corners, whose bits say which of x, y and z are high. */
    static const uint8_t corners[2 * BOX_EDGES] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3,
                                                   4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
    size_t count = frame->mesh->box_count * sizeof corners;
    relief_lod_vertex *ends = relief_job_allocate(frame->job, count, sizeof *ends, error);
    if (!ends)
        return false;
    for (size_t k = 0; k < count; k++) {
        const relief_box *box = &frame->mesh->boxes[k / sizeof corners];
        int corner = corners[k % sizeof corners];
        ends[k] = vertex_at(frame, (relief_vec3){corner & 1 ? box->high.x : box->low.x,
                                                 corner & 2 ? box->high.y : box->low.y,
                                                 corner & 4 ? box->high.z : box->low.z});
    }
    relief_stream_fill(&lines->stream, ends, count, NULL, 0);
    relief_free(ends);
    set_ink(lines, frame, 1, 0.45F, 0.05F, 0.8F);
    glDrawArrays(GL_LINES, 0, (GLsizei)count);
    return true;
}

/* They start under the south-west corner, and show through everything. */
static void draw_axes(relief_inspection *lines, const relief_frame *frame)
{
    const relief_pyramid *pyramid = relief_lod_pyramid(frame->lod);
    const relief_field *field = relief_pyramid_field(pyramid);
    double length = fmax(relief_field_extent_x(field), relief_field_extent_y(field)) / 3;
    relief_vec3 origin = {-frame->origin.x, -frame->origin.y, relief_pyramid_span(pyramid).low};
    int pieces = frame->curvature > 0 ? CURVED_PIECES : 1;
    glDisable(GL_DEPTH_TEST);
    for (int axis = 0; axis < 3; axis++) {
        relief_vec3 unit = {axis == 0, axis == 1, axis == 2};
        relief_lod_vertex ends[CURVED_PIECES + 1];
        for (int k = 0; k <= pieces; k++)
            ends[k] = vertex_at(frame, relief_vec3_along(origin, unit, length * k / pieces));
        relief_stream_fill(&lines->stream, ends, (size_t)pieces + 1, NULL, 0);
        set_ink(lines, frame, (float)unit.x, (float)unit.y * 0.75F, (float)unit.z, 1);
        glDrawArraysInstanced(GL_LINE_STRIP, 0, pieces + 1, BOLD);
    }
    glEnable(GL_DEPTH_TEST);
}

bool relief_inspection_draw(relief_inspection *lines, const relief_frame *frame,
                            relief_error *error)
{
    const relief_draw_options *options = frame->options;
    if (!options->wireframe && !options->boxes && !options->axes)
        return true;
    if (!lines->program)
        lines->program = relief_program_create((const char *[]){lines_glsl, NULL}, error);
    if (!lines->program)
        return false;
    relief_program_use(lines->program, frame);
    glUniform2f(glGetUniformLocation(lines->program, "pixel"), 2.0F / (float)frame->view->width,
                2.0F / (float)frame->view->height);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    bool drawn = (!options->wireframe || draw_wireframe(lines, frame, error)) &&
                 (!options->boxes || draw_boxes(lines, frame, error));
    if (options->axes)
        draw_axes(lines, frame);
    glDisable(GL_BLEND);
    return drawn;
}

void relief_inspection_release(relief_inspection *lines)
{
    glDeleteProgram(lines->program);
    relief_stream_release(&lines->stream);
}
