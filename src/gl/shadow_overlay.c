#include "gl/shadow_overlay.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "gl/atmosphere.h"
#include "gl/geometry.h"
#include "gl/model_shadows.h"
#include "gl/program.h"

static const char shadow_overlay_glsl[] = {
#include "shadow_overlay.glsl.inc"
};

void relief_shadow_overlay_release(relief_shadow_overlay *overlay)
{
    for (int variant = 0; variant < FRAME_VARIANTS; variant++)
        glDeleteProgram(overlay->programs[variant]);
    relief_stream_release(&overlay->stream);
    relief_free(overlay->vertices);
}

static relief_vec3 place_of(const relief_lod_mesh *mesh, uint32_t index)
{
    relief_lod_vertex vertex = mesh->vertices[index];
    return relief_vec3_add(mesh->origin, (relief_vec3){vertex.x, vertex.y, vertex.z});
}

static bool may_be_shaded(const relief_frame *frame, const uint32_t corners[3])
{
    unsigned all_beyond = ~0U; /* A bit for each side of the map. */
    for (int k = 0; k < 3; k++) {
        relief_vec3 at = relief_model_shadows_locate(
            frame->model_shadows,
            relief_vec3_add(frame->origin, place_of(frame->mesh, corners[k])));
        all_beyond &=
            (at.x < 0) | (at.x > 1) << 1 | (at.y < 0) << 2 | (at.y > 1) << 3 | (at.z < 0) << 4;
    }
    return all_beyond == 0;
}

/* Smooth, as the painted light is. Water is level, and so is ground beside a hole or the border. */
static relief_lod_vertex normal_at(const relief_frame *frame, relief_vec3 at)
{
    const relief_field *field = relief_terrain_field(frame->terrain);
    double east = relief_field_height(field, at.x + field->cell_x, at.y) -
                  relief_field_height(field, at.x - field->cell_x, at.y);
    double north = relief_field_height(field, at.x, at.y + field->cell_y) -
                   relief_field_height(field, at.x, at.y - field->cell_y);
    if (isnan(east + north) || relief_field_height(field, at.x, at.y) < frame->look->water)
        return (relief_lod_vertex){0, 0, 1, 0};
    relief_vec3 normal =
        relief_vec3_unit((relief_vec3){-east / field->cell_x, -north / field->cell_y, 2});
    return (relief_lod_vertex){(float)normal.x, (float)normal.y, (float)normal.z, 0};
}

static bool gather(relief_shadow_overlay *overlay, const relief_frame *frame, size_t *count,
                   relief_error *error)
{
    const relief_lod_mesh *mesh = frame->mesh;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        if (!may_be_shaded(frame, corners))
            continue;
        if (!relief_job_reserve(frame->job, &overlay->vertices, &overlay->capacity, *count + 6,
                                sizeof *overlay->vertices, error))
            return false;
        for (int k = 0; k < 3; k++) {
            overlay->vertices[(*count)++] = mesh->vertices[corners[k]];
            overlay->vertices[(*count)++] = normal_at(frame, place_of(mesh, corners[k]));
        }
    }
    return true;
}

static void send(relief_shadow_overlay *overlay, size_t count)
{
    relief_stream_fill(&overlay->stream, overlay->vertices, count, NULL, 0);
    for (GLuint k = 0; k < 2; k++) {
        glVertexAttribPointer(k, 4, GL_FLOAT, GL_FALSE, 2 * sizeof *overlay->vertices,
                              relief_buffer_offset(k * sizeof *overlay->vertices));
        glEnableVertexAttribArray(k);
    }
}

bool relief_shadow_overlay_draw(relief_shadow_overlay *overlay, const relief_sun_shadows *terrain,
                                const relief_frame *frame, relief_error *error)
{
    GLuint *program = &overlay->programs[relief_frame_variant(frame)];
    const char *pieces[] = {"#define MODEL_SHADOWS\n", relief_frame_defines(frame),
                            RELIEF_ATMOSPHERE_PIECES,  relief_mesh_glsl,
                            relief_sunlight_glsl,      relief_model_shadows_glsl,
                            shadow_overlay_glsl,       NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    size_t count = 0;
    if (!*program || !gather(overlay, frame, &count, error))
        return false;
    send(overlay, count);
    relief_atmosphere_use(*program, frame);
    relief_sun_shadows_use(terrain, frame, *program);
    relief_model_shadows_use(frame, *program, UNIT_CASTERS);

    float nearer = relief_frame_is_reversed(frame) ? 1 : -1;
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0.02F * nearer, 4 * nearer); /* The ground may start at another corner. */
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(count / 2));
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_POLYGON_OFFSET_FILL);
    return true;
}
