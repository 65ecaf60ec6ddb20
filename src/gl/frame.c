#include "gl/frame.h"

#include "base/report.h"

#include <relief/vec3.h>

/* Metres: the near plane on the ground, where a walker may stand against a wall. */
#define NEAREST 0.05

/* A distance within which there is no terrain. */
static double clearance(const relief_pyramid *pyramid, relief_vec3 eye, double water)
{
    const relief_field *field = relief_pyramid_field(pyramid);
    double outside = fmax(fmax(-eye.x, eye.x - relief_field_extent_x(field)),
                          fmax(-eye.y, eye.y - relief_field_extent_y(field)));
    double reach = eye.z - fmax(relief_pyramid_span(pyramid).low, water);
    while (reach > NEAREST &&
           eye.z - reach < relief_pyramid_bounds(pyramid, eye.x - reach, eye.y - reach,
                                                 eye.x + reach, eye.y + reach)
                               .high)
        reach /= 2;
    return fmax(outside, reach);
}

static void set_row(float matrix[16], int row, relief_vec3 weights, double constant)
{
    matrix[row] = (float)weights.x;
    matrix[row + 4] = (float)weights.y;
    matrix[row + 8] = (float)weights.z;
    matrix[row + 12] = (float)constant;
}

static void choose_depth_range(relief_frame *frame)
{
    const relief_view *view = frame->view;
    const relief_pyramid *pyramid = relief_terrain_pyramid(frame->terrain);
    const relief_field *field = relief_pyramid_field(pyramid);
    relief_span span = relief_pyramid_span(pyramid);
    /* Well inside the clearance: the picture's corners look aslant, and characters stand up. */
    double above = fabs(view->eye.z - relief_field_height(field, view->eye.x, view->eye.y));
    double nearest = fmin(NEAREST, relief_field_extent_x(field) / 16); /* A scanned coin, say. */
    frame->near = fmax(clearance(pyramid, view->eye, frame->look->water) / 16,
                       fmax(fmin(nearest, above / 32), nearest / 1000));
    frame->far = 2 * (relief_vec3_length(view->eye) + relief_field_extent_x(field) +
                      relief_field_extent_y(field) + fmaxf(span.high, -span.low));
}

/* Reversed depth keeps a float buffer's precision even over all distances. */
void relief_frame_project(relief_frame *frame, bool zero_to_one)
{
    const relief_view *view = frame->view;
    choose_depth_range(frame);
    relief_vec3 w = relief_vec3_scale(view->forward, view->ortho ? 0 : 1);
    double w_constant = view->ortho ? 1 : 0;
    double shift_x = 2 * view->axis_x / view->width - 1;
    double shift_y = 1 - 2 * view->axis_y / view->height;
    relief_vec3 x = relief_vec3_scale(view->right, 2 * view->focal / view->width);
    relief_vec3 y = relief_vec3_scale(view->up, 2 * view->focal / view->height);
    relief_vec3 z = relief_vec3_scale(view->forward, view->ortho ? -1 / frame->far : 0);
    double z_constant = view->ortho ? 1 : frame->near;
    frame->far_z = zero_to_one ? 0 : -1;
    frame->depth_function = GL_GREATER;
    double stretch = 1 - frame->far_z;
    set_row(frame->clip_from_eye, 0, relief_vec3_along(x, w, shift_x), w_constant * shift_x);
    set_row(frame->clip_from_eye, 1, relief_vec3_along(y, w, shift_y), w_constant * shift_y);
    set_row(frame->clip_from_eye, 2,
            relief_vec3_along(relief_vec3_scale(z, stretch), w, frame->far_z),
            z_constant * stretch + w_constant * frame->far_z);
    set_row(frame->clip_from_eye, 3, w, w_constant);
}

relief_lod_options relief_frame_detail(const relief_frame *frame)
{
    relief_lod_options detail = frame->options->lod;
    detail.water = frame->look->water;
    detail.farthest = frame->farthest;
    detail.host_curves |= !frame->in_scene;
    return detail;
}

void relief_frame_eye_sample(const relief_frame *frame, int sample[2])
{
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    sample[0] = (int)relief_clamp(frame->view->eye.x / shape.cell_x + 0.5, 0, shape.width - 1);
    sample[1] = (int)relief_clamp(frame->view->eye.y / shape.cell_y + 0.5, 0, shape.height - 1);
}

int relief_frame_clip_ground(const relief_frame *frame, relief_box box, relief_span span,
                             int planes, relief_span *depths)
{
    if (span.low > span.high)
        return RELIEF_HIDDEN;
    box.low.z = span.low;
    box.high.z = frame->look->water > span.high ? frame->look->water : span.high;
    relief_bounds bounds = relief_bounds_fallen(box, frame->view->eye, frame->frustum.curvature);
    /* The mesh may lie above or below the ground. */
    bounds.half[2] +=
        (float)frame->tolerance * relief_frustum_depths(&frame->frustum, &bounds).high;
    planes = relief_frustum_clip(&frame->frustum, &bounds, planes);
    if (planes == RELIEF_HIDDEN || relief_bounds_are_beyond(&bounds, frame->frustum.farthest))
        return RELIEF_HIDDEN;
    *depths = relief_frustum_depths(&frame->frustum, &bounds);
    return planes;
}

bool relief_frame_draw_indices(const relief_frame *frame, GLenum mode, size_t first, size_t count,
                               relief_error *error)
{
    /* A software renderer keeps hundreds of bytes for each triangle until it has drawn it. A GPU
     * would only lose time by waiting. A part holds whole lines as well as whole triangles. */
    enum { PART_INDICES = 3 << 16 };
    bool slow = count > 4 * (size_t)PART_INDICES && frame->driver->is_software;
    size_t part = slow ? PART_INDICES : count;
    for (size_t done = 0; done < count; done += part) {
        size_t size = count - done < part ? count - done : part;
        glDrawElements(mode, (GLsizei)size, GL_UNSIGNED_INT,
                       relief_buffer_offset((first + done) * sizeof(uint32_t)));
        if (!slow)
            continue;
        glFinish();
        if (!relief_job_progress(frame->job, "drawing", (double)(done + size) / (double)count,
                                 error))
            return false;
    }
    return true;
}

float relief_frame_metres(const relief_frame *frame, float depth)
{
    if (depth <= 0)
        return 0;
    return (float)(frame->view->ortho ? (1.0 - depth) * frame->far : frame->near / depth);
}

/* A row of the host's view matrix, as it weighs the library's z-up coordinates. */
static relief_vec3 host_row(const float view[16], int row, relief_axes axes)
{
    return relief_vec3_from_axes((relief_vec3){view[row], view[row + 4], view[row + 8]}, axes);
}

relief_view relief_frame_from_host(const float view[16], const float projection[16],
                                   relief_axes axes, int width, int height, float near_z,
                                   float clip_from_eye[16])
{
    relief_vec3 rows[3];
    relief_vec3 eye = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        rows[k] = host_row(view, k, axes);
        eye = relief_vec3_along(eye, rows[k], -view[12 + k] / relief_vec3_dot(rows[k], rows[k]));
    }
    bool ortho = projection[11] == 0;
    double scale = relief_vec3_length(rows[2]);
    /* A parallel projection may show what is behind its eye: start from its near plane. */
    double start = ortho ? (near_z - projection[14]) / projection[10] : 0;
    double deeper = near_z > 0 ? -projection[10] : projection[10];
    double focal = fabsf(projection[5]) * height / 2.0;
    /* Where pixels are not square, the view is as wide as square ones would make it. */
    double columns = 2 * focal / fabsf(projection[0]);
    relief_view seen = {
        .eye = relief_vec3_along(eye, rows[2], start / (scale * scale)),
        .right = relief_vec3_scale(rows[0], copysign(1 / scale, projection[0])),
        .up = relief_vec3_scale(rows[1], copysign(1 / scale, projection[5])),
        .forward = relief_vec3_scale(rows[2], copysign(1 / scale, ortho ? deeper : projection[11])),
        .focal = ortho ? focal * scale : focal,
        .ortho = ortho,
        .width = (int)fmin(ceil(columns - 1e-3), 1e6 * width),
        .height = height,
        .axis_x = columns / 2 * (1 + (ortho ? projection[12] : projection[8] / projection[11])),
        .axis_y = height / 2.0 * (1 - (ortho ? projection[13] : projection[9] / projection[11]))};
    for (int row = 0; row < 4; row++) {
        relief_vec3 weights = {0, 0, 0};
        for (int k = 0; k < 3; k++)
            weights = relief_vec3_along(weights, rows[k], projection[row + 4 * k]);
        set_row(clip_from_eye, row, weights, projection[row + 8] * start + projection[row + 12]);
    }
    return seen;
}
