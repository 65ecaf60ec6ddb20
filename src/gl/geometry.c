#include "gl/geometry.h"

#include <relief/vec3.h>

#include "gl/program.h"
#include "lod/held.h"
#include "terrain/terrain.h"

#include <float.h>

const char relief_mesh_glsl[] = {
#include "mesh.glsl.inc"
};

/* In errors: a gap is as high as those of both chunks together. */
#define SKIRT_LENGTH 2.2

/* Inspection is of the view's own mesh, and a software renderer is faster with its few triangles.
 */
static bool suits_chunks(const relief_frame *frame)
{
    const relief_draw_options *options = frame->options;
    return frame->driver->on_gpu && relief_frame_is_high(frame) &&
           options->lod.method == RELIEF_LOD_ADAPTIVE && !options->wireframe &&
           !options->detail_view && frame->look->colors != RELIEF_COLORS_LEVELS;
}

bool relief_geometry_select(relief_geometry *geometry, relief_frame *frame, bool *settled,
                            relief_error *error)
{
    const relief_draw_options *options = frame->options;
    relief_lod_options detail = relief_frame_detail(frame);
    relief_draw_options chosen = *options;
    chosen.quality = relief_driver_quality(frame->driver, options);
    detail.pixel_error = frame->pixel_error = relief_draw_pixel_error(&chosen);
    relief_view view = options->detail_view ? *options->detail_view : *frame->given_view;
    view.eye = relief_vec3_sub(view.eye, frame->origin);
    relief_loading loading = {.shaded = true, .complete = options->complete};
    if (!relief_lod_check(frame->view, &detail, error) ||
        !relief_lod_check(&view, &detail, error) ||
        !relief_lod_load(frame->lod, &view, &detail, loading, settled, frame->job, error))
        return false;
    frame->geometry = geometry;
    frame->tolerance = relief_lod_tolerance(frame->view, &detail);
    frame->has_chunks = suits_chunks(frame);
    geometry->sent = false;
    if (frame->has_chunks) {
        geometry->no_mesh = (relief_lod_mesh){.origin = frame->view->eye,
                                              .base = relief_terrain_base(frame->terrain)};
        frame->mesh = &geometry->no_mesh;
        return relief_chunk_tree_select(&geometry->chunks, frame, error);
    }
    frame->mesh = relief_lod_select_held(frame->lod, &view, &detail, frame->job, error);
    if (!frame->mesh)
        return false;
    relief_vec3 offset = relief_vec3_sub(frame->mesh->origin, frame->view->eye);
    frame->mesh_from_eye[0] = (float)offset.x;
    frame->mesh_from_eye[1] = (float)offset.y;
    frame->mesh_from_eye[2] = (float)offset.z;
    return true;
}

void relief_geometry_release(relief_geometry *geometry)
{
    relief_chunk_tree_release(&geometry->chunks);
    relief_stream_release(&geometry->stream);
}

size_t relief_geometry_triangles(const relief_frame *frame)
{
    return frame->has_chunks ? frame->geometry->chunks.triangles : frame->mesh->triangle_count;
}

bool relief_geometry_sees(const relief_frame *frame, relief_box box)
{
    if (!frame->has_chunks)
        return relief_lod_sees(frame->lod, box);
    relief_bounds bounds =
        relief_bounds_fallen(box, frame->given_view->eye, frame->frustum.curvature);
    return !relief_bounds_are_beyond(&bounds, frame->frustum.farthest) &&
           relief_frustum_clip(&frame->frustum, &bounds, RELIEF_ALL_PLANES) != RELIEF_HIDDEN;
}

/* A host's matrices may mirror the picture. */
static bool is_mirrored(const relief_frame *frame)
{
    const float *matrix = frame->clip_from_eye;
    relief_vec3 x = {matrix[0], matrix[4], matrix[8]};
    relief_vec3 y = {matrix[1], matrix[5], matrix[9]};
    return relief_vec3_dot(relief_vec3_cross(x, y), frame->view->forward) > 0;
}

static void begin_chunks(const relief_frame *frame, GLuint program)
{
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    relief_vec3 eye = frame->view->eye;
    int sample[2];
    relief_frame_eye_sample(frame, sample);
    glUniform2iv(glGetUniformLocation(program, "eye_sample"), 1, sample);
    glUniform3f(glGetUniformLocation(program, "sample_from_eye"),
                (float)(sample[0] * shape.cell_x - eye.x),
                (float)(sample[1] * shape.cell_y - eye.y), (float)-eye.z);
    glUniform3f(glGetUniformLocation(program, "cell"), (float)shape.cell_x, (float)shape.cell_y,
                (float)(frame->mesh->base - eye.z));
    if (frame->options->lod.cull_hidden)
        glEnable(GL_CULL_FACE);
    glFrontFace(is_mirrored(frame) ? GL_CW : GL_CCW);
}

static void end_chunks(void)
{
    glFrontFace(GL_CCW);
    glDisable(GL_CULL_FACE);
}

/* Metres from the eye; -FLT_MAX unless there is water under it. */
static float water_from_eye(const relief_frame *frame)
{
    double above = frame->look->water - frame->view->eye.z;
    return above < 0 ? (float)above : -FLT_MAX;
}

/* Lower ground is left out. A flat at the water's own level must stay, however it is rounded. */
static float drowned_from_eye(const relief_frame *frame)
{
    double rounding = 1e-5 * (fabs(frame->look->water) + fabs(frame->view->eye.z));
    return (float)fmax(water_from_eye(frame) - rounding, -FLT_MAX);
}

/* `skirt` is metres for each metre of depth. */
static void draw_pass(const relief_frame *frame, GLuint program, relief_chunk_pass pass,
                      bool at_water, double skirt)
{
    const relief_chunk_tree *tree = &frame->geometry->chunks;
    if (tree->draws[pass].count == 0)
        return;
    float water = water_from_eye(frame);
    bool ortho = frame->view->ortho;
    glUniform4f(glGetUniformLocation(program, "held"), at_water ? water : -FLT_MAX,
                at_water ? water : FLT_MAX, ortho ? (float)skirt : 0, ortho ? 0 : (float)skirt);
    glUniform1f(glGetUniformLocation(program, "drowned"),
                at_water ? -FLT_MAX : drowned_from_eye(frame));
    relief_chunk_draws_issue(&tree->draws[pass], &tree->store);
}

bool relief_geometry_draw(const relief_frame *frame, GLuint program, relief_error *error)
{
    relief_geometry *geometry = frame->geometry;
    if (frame->has_chunks) {
        begin_chunks(frame, program);
        draw_pass(frame, program, PASS_GROUND, false,
                  SKIRT_LENGTH * frame->tolerance * geometry->chunks.excess);
        /* Level chunks leave only the pinholes of T-junctions, and curved ones their sag. */
        double sag = frame->curvature > 0 ? frame->tolerance / 2 : 0;
        draw_pass(frame, program, PASS_WATER, true, 0.1 / frame->view->focal + sag);
        end_chunks();
        return true;
    }
    const relief_lod_mesh *mesh = frame->mesh;
    if (geometry->sent)
        glBindVertexArray(geometry->stream.array);
    else
        relief_stream_fill(&geometry->stream, mesh->vertices, mesh->vertex_count, mesh->indices,
                           3 * mesh->triangle_count);
    geometry->sent = true;
    return relief_frame_draw_indices(frame, GL_TRIANGLES, 0, 3 * mesh->triangle_count, error);
}

void relief_geometry_draw_sides(const relief_frame *frame, GLuint program)
{
    begin_chunks(frame, program);
    draw_pass(frame, program, PASS_SIDES, false, 0);
    if (water_from_eye(frame) > -FLT_MAX)
        draw_pass(frame, program, PASS_SIDES, true, 0);
    end_chunks();
}
