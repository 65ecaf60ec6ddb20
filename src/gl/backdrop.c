#include "gl/backdrop.h"

#include <relief/generate.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/atmosphere.h"
#include "gl/geometry.h"
#include "gl/program.h"
#include "lod/rim.h"

static const char sides_glsl[] = {
#include "sides.glsl.inc"
};
static const char sky_glsl[] = {
#include "sky.glsl.inc"
};

enum { CLOUD_SIDE = 512, BEDS = 14 };

void relief_backdrop_release(relief_backdrop *backdrop)
{
    glDeleteProgram(backdrop->sides[0]);
    glDeleteProgram(backdrop->sides[1]);
    glDeleteProgram(backdrop->above);
    glDeleteProgram(backdrop->below[0]);
    glDeleteProgram(backdrop->below[1]);
    glDeleteTextures(1, &backdrop->clouds);
    relief_stream_release(&backdrop->stream);
    relief_free(backdrop->walls);
}

/* Each texel gets its own value, the next to the east, and the two north of those. */
static bool upload_clouds(relief_backdrop *backdrop, const relief_field *cover,
                          const relief_job *job, relief_error *error)
{
    uint8_t *texels = relief_job_allocate(job, relief_field_samples(cover), 4, error);
    if (!texels)
        return false;
    uint8_t *out = texels;
    for (int j = 0; j < CLOUD_SIDE; j++) {
        for (int i = 0; i < CLOUD_SIDE; i++) {
            for (int corner = 0; corner < 4; corner++) {
                const float *row = relief_field_row(cover, (j + corner / 2) % CLOUD_SIDE);
                *out++ = (uint8_t)(255 * row[(i + corner % 2) % CLOUD_SIDE] + 0.5F);
            }
        }
    }
    glGenTextures(1, &backdrop->clouds);
    glBindTexture(GL_TEXTURE_2D, backdrop->clouds);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, CLOUD_SIDE, CLOUD_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    relief_free(texels);
    return true;
}

/* Leaves the texture bound. */
static bool make_clouds(relief_backdrop *backdrop, const relief_job *job, relief_error *error)
{
    relief_job silent = job ? *job : relief_job_defaults();
    silent.progress = NULL;
    silent.note = NULL;
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_FBM;
    options.size[0] = options.size[1] = CLOUD_SIDE;
    options.cell[0] = options.cell[1] = 1;
    options.range[0] = 0;
    options.range[1] = 1;
    options.wavelength = CLOUD_SIDE / 5.0;
    options.warp = 0.12;
    options.wrap = true;
    relief_field *noise = relief_generate(&options, &silent, error);
    if (!noise)
        return false;
    relief_field_stats stats = relief_field_measure(noise, &silent);
    for (size_t k = 0; k < relief_field_samples(noise); k++) {
        float thickness =
            relief_maxf((float)((noise->heights[k] - stats.mean) / (stats.max - stats.mean)), 0);
        noise->heights[k] = thickness * thickness / (0.13F + thickness * thickness);
    }
    bool done = upload_clouds(backdrop, noise, job, error);
    relief_field_destroy(noise);
    return done;
}

/* The ground under an end of a rim's edge. Where rounding has moved the end into a hole, it is
 * sought a little to the left of the edge. */
static double ground_under(const relief_field *field, const relief_lod_mesh *mesh, size_t edge,
                           int end)
{
    relief_lod_vertex at = mesh->vertices[mesh->rim[2 * edge + end]];
    relief_lod_vertex other = mesh->vertices[mesh->rim[2 * edge + !end]];
    double x = relief_clamp(mesh->origin.x + at.x, 0, relief_field_extent_x(field));
    double y = relief_clamp(mesh->origin.y + at.y, 0, relief_field_extent_y(field));
    double height = relief_field_height(field, x, y);
    if (!isnan(height))
        return height;
    relief_vec3 along = relief_vec3_unit((relief_vec3){other.x - at.x, other.y - at.y, 0});
    double left = end ? -1 : 1;
    return relief_field_height(field, x + (along.x - left * along.y) * field->cell_x / 64,
                               y + (along.y + left * along.x) * field->cell_y / 64);
}

static relief_lod_vertex find_facing(const relief_terrain *terrain, const relief_lod_mesh *mesh,
                                     size_t edge)
{
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    relief_lod_vertex from = mesh->vertices[mesh->rim[2 * edge]];
    relief_lod_vertex to = mesh->vertices[mesh->rim[2 * edge + 1]];
    relief_vec3 facing =
        relief_rim_facing(terrain, (int)lround((mesh->origin.x + from.x) / shape.cell_x),
                          (int)lround((mesh->origin.y + from.y) / shape.cell_y),
                          relief_vec3_unit((relief_vec3){to.y - from.y, from.x - to.x, 0}));
    return (relief_lod_vertex){(float)facing.x, (float)facing.y, 0, 0};
}

/* Two triangles under each edge of the rim. A vertex's last is its depth below the ground. The
 * normals follow all the vertices. */
static bool build_walls(relief_backdrop *backdrop, const relief_frame *frame, relief_error *error)
{
    const relief_lod_mesh *mesh = frame->mesh;
    const relief_field *field = relief_pyramid_field(relief_lod_pyramid(frame->lod));
    if (!relief_job_reserve(frame->job, &backdrop->walls, &backdrop->wall_capacity,
                            12 * mesh->rim_count, sizeof *backdrop->walls, error))
        return false;
    float base = (float)(mesh->base - mesh->origin.z);
    for (size_t edge = 0; edge < mesh->rim_count; edge++) {
        relief_lod_vertex corners[4];
        for (int end = 0; end < 2; end++) {
            relief_lod_vertex top = mesh->vertices[mesh->rim[2 * edge + end]];
            double bed = ground_under(field, mesh, edge, end);
            float ground = bed < frame->look->water ? (float)(bed - mesh->origin.z) : top.z;
            corners[end] = (relief_lod_vertex){top.x, top.y, top.z, ground - top.z};
            corners[end + 2] = (relief_lod_vertex){top.x, top.y, base, ground - base};
        }
        static const int order[] = {0, 2, 1, 1, 2, 3};
        relief_lod_vertex facing = find_facing(relief_lod_terrain(frame->lod), mesh, edge);
        for (int k = 0; k < 6; k++) {
            backdrop->walls[6 * mesh->rim_count + backdrop->wall_count] = facing;
            backdrop->walls[backdrop->wall_count++] = corners[order[k]];
        }
    }
    return true;
}

static bool has_sky(const relief_frame *frame)
{
    return !frame->in_scene && frame->look->background.kind == RELIEF_BACKGROUND_SKY &&
           !relief_atmosphere_submerged(frame);
}

/* Columns for x, y and 1 in clip space, which give a ray's origin and its direction. */
static void find_rays(const relief_view *view, float origins[9], float directions[9])
{
    double half_x = view->width / 2.0;
    double half_y = view->height / 2.0;
    relief_vec3 center = relief_vec3_along(relief_vec3_scale(view->right, half_x - view->axis_x),
                                           view->up, view->axis_y - half_y);
    relief_vec3 columns[3] = {relief_vec3_scale(view->right, half_x),
                              relief_vec3_scale(view->up, half_y), center};
    for (size_t k = 0; k < 3; k++) {
        relief_vec3 spread = relief_vec3_scale(columns[k], 1 / view->focal);
        relief_vec3 origin = relief_vec3_scale(spread, view->ortho);
        relief_vec3 direction =
            relief_vec3_along(relief_vec3_sub(spread, origin), view->forward, k == 2);
        const double values[2][3] = {{origin.x, origin.y, origin.z},
                                     {direction.x, direction.y, direction.z}};
        for (size_t c = 0; c < 3; c++) {
            origins[3 * k + c] = (float)values[0][c];
            directions[3 * k + c] = (float)values[1][c];
        }
    }
}

static bool sees_above_horizon(const relief_view *view)
{
    float origins[9];
    float directions[9];
    find_rays(view, origins, directions);
    return fabsf(directions[2]) + fabsf(directions[5]) + directions[8] > -1e-3F;
}

static bool shows_sides(const relief_backdrop *backdrop, const relief_frame *frame)
{
    size_t count = frame->has_chunks ? frame->geometry->chunks.draws[PASS_SIDES].count
                                     : frame->mesh->rim_count;
    return !backdrop->open_sea && count > 0;
}

static bool prepare_sides(relief_backdrop *backdrop, const relief_frame *frame, relief_error *error)
{
    GLuint *program = &backdrop->sides[frame->has_chunks];
    const char *pieces[] = {relief_geometry_defines(frame), RELIEF_ATMOSPHERE_PIECES,
                            relief_mesh_glsl, sides_glsl, NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    return *program && (frame->has_chunks || build_walls(backdrop, frame, error));
}

bool relief_backdrop_prepare(relief_backdrop *backdrop, const relief_frame *frame, bool island,
                             const relief_job *job, relief_error *error)
{
    backdrop->open_sea = island && has_sky(frame) && frame->view->eye.z > frame->look->water;
    backdrop->wall_count = 0;
    if (shows_sides(backdrop, frame) && !prepare_sides(backdrop, frame, error))
        return false;
    if (!has_sky(frame))
        return true;
    if (sees_above_horizon(frame->view) &&
        !(relief_atmosphere_compile(&backdrop->above, "#define ABOVE\n", sky_glsl, error) &&
          (backdrop->clouds || make_clouds(backdrop, job, error))))
        return false;
    return relief_atmosphere_compile(&backdrop->below[backdrop->open_sea],
                                     backdrop->open_sea ? "#define WATER\n" : "", sky_glsl, error);
}

void relief_backdrop_draw_sides(relief_backdrop *backdrop, const relief_frame *frame)
{
    if (!shows_sides(backdrop, frame))
        return;
    GLuint program = backdrop->sides[frame->has_chunks];
    relief_atmosphere_use(program, frame);
    double top = fmax(relief_pyramid_span(relief_lod_pyramid(frame->lod)).high, frame->look->water);
    double per_metre = BEDS / fmax(top - frame->mesh->base, 1e-3);
    glUniform2f(glGetUniformLocation(program, "beds"),
                (float)((frame->view->eye.z - frame->mesh->base) * per_metre), (float)per_metre);
    relief_light light = relief_look_light(frame->look);
    glUniform3fv(glGetUniformLocation(program, "sea"), 1, light.sea);
    if (frame->has_chunks) {
        relief_geometry_draw_sides(frame, program);
        return;
    }
    relief_stream_fill(&backdrop->stream, backdrop->walls, 2 * backdrop->wall_count, NULL, 0);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof *backdrop->walls,
                          relief_buffer_offset(backdrop->wall_count * sizeof *backdrop->walls));
    glEnableVertexAttribArray(1);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)backdrop->wall_count);
    glDisableVertexAttribArray(1);
}

static void draw_half(GLuint program, const relief_frame *frame)
{
    relief_atmosphere_use(program, frame);
    float origins[9];
    float directions[9];
    find_rays(frame->view, origins, directions);
    glUniformMatrix3fv(glGetUniformLocation(program, "origins"), 1, GL_FALSE, origins);
    glUniformMatrix3fv(glGetUniformLocation(program, "directions"), 1, GL_FALSE, directions);
    glUniform1f(glGetUniformLocation(program, "far_z"), frame->far_z);
    relief_light light = relief_look_light(frame->look);
    float sea[3];
    for (int c = 0; c < 3; c++)
        sea[c] = light.sea[c] * (light.sun[c] * (float)fmax(light.direction.z, 0) + light.sky[c]);
    relief_atmosphere_show(sea, sea);
    glUniform3fv(glGetUniformLocation(program, "sea"), 1, sea);
    glUniform1f(glGetUniformLocation(program, "sea_level"),
                (float)(frame->look->water - frame->view->eye.z));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void relief_backdrop_draw_sky(relief_backdrop *backdrop, const relief_frame *frame)
{
    if (!has_sky(frame))
        return;
    relief_stream_fill(&backdrop->stream, (const relief_lod_vertex[4]){0}, 4, NULL, 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, backdrop->clouds);
    glDepthFunc(GL_GEQUAL);
    glDepthMask(GL_FALSE);
    glEnable(GL_CLIP_DISTANCE0);
    if (sees_above_horizon(frame->view))
        draw_half(backdrop->above, frame);
    draw_half(backdrop->below[backdrop->open_sea], frame);
    glDisable(GL_CLIP_DISTANCE0);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GREATER);
}
