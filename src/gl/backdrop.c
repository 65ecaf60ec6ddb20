#include "gl/backdrop.h"

#include <relief/generate.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/atmosphere.h"
#include "gl/cover.h"
#include "gl/distances.h"
#include "gl/geometry.h"
#include "gl/program.h"
#include "lod/rim.h"
#include "terrain/terrain.h"

#include <float.h>

static const char sides_glsl[] = {
#include "sides.glsl.inc"
};
static const char sky_glsl[] = {
#include "sky.glsl.inc"
};

enum { CLOUD_SIDE = 512, BEDS = 14 };

void relief_backdrop_release(relief_backdrop *backdrop)
{
    for (int variant = 0; variant < FRAME_VARIANTS; variant++) {
        glDeleteProgram(backdrop->above[variant]);
        for (int k = 0; k < 2; k++) {
            glDeleteProgram(backdrop->sides[variant][k]);
            glDeleteProgram(backdrop->below[variant][k]);
        }
    }
    glDeleteProgram(backdrop->plain);
    glDeleteVertexArrays(1, &backdrop->no_vertices);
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
    relief_texture_bind(&backdrop->clouds, UNIT_SOURCE, GL_NEAREST, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, CLOUD_SIDE, CLOUD_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    relief_free(texels);
    return true;
}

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

/* A wall's top, and the height of the ground there, both from the mesh's origin. */
typedef struct wall_end {
    relief_lod_vertex top;
    float ground;
} wall_end;

/* Two triangles. Each vertex ends with its depth below the ground, and its normal follows it. */
static bool add_wall(relief_backdrop *backdrop, const relief_frame *frame, const wall_end ends[2],
                     relief_lod_vertex facing, relief_error *error)
{
    if (!relief_job_reserve(frame->job, &backdrop->walls, &backdrop->wall_capacity,
                            2 * (backdrop->wall_count + 6), sizeof *backdrop->walls, error))
        return false;
    float base = (float)(frame->mesh->base - frame->mesh->origin.z);
    static const int order[] = {0, 2, 1, 1, 2, 3};
    for (int k = 0; k < 6; k++) {
        const wall_end *end = &ends[order[k] % 2];
        float z = order[k] < 2 ? end->top.z : base;
        relief_lod_vertex *pair = backdrop->walls + 2 * backdrop->wall_count++;
        pair[0] = (relief_lod_vertex){end->top.x, end->top.y, z, end->ground - z};
        pair[1] = facing;
    }
    return true;
}

/* The mesh is coarse under water, so there a wall goes in pieces that follow the bed. They stand a
 * hair above the water's edge, with which they share no vertices. */
static bool add_sunken_wall(relief_backdrop *backdrop, const relief_frame *frame,
                            const wall_end ends[2], relief_lod_vertex facing, relief_error *error)
{
    enum { PIECE_PIXELS = 2 };
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    relief_vec3 from = {ends[0].top.x, ends[0].top.y, ends[0].top.z};
    relief_vec3 along =
        relief_vec3_sub((relief_vec3){ends[1].top.x, ends[1].top.y, ends[1].top.z}, from);
    double length = relief_vec3_length(along);
    double cell = fabs(along.x) > fabs(along.y) ? shape.cell_x : shape.cell_y;
    wall_end piece[2] = {ends[0], ends[0]};
    for (double done = 0; done < length;) {
        double range = frame->view->ortho
                           ? 1
                           : relief_vec3_length(relief_vec3_along(from, along, done / length));
        double pixel = range / frame->view->focal;
        done += cell * ceil(PIECE_PIXELS * pixel / cell + 1e-9);
        piece[0] = piece[1];
        piece[1] = ends[1];
        if (done < length - cell / 2) {
            relief_vec3 top = relief_vec3_along(from, along, done / length);
            relief_vec3 at = relief_vec3_add(top, frame->mesh->origin);
            double bed = relief_terrain_height(
                frame->terrain, relief_clamp(at.x, 0, (shape.width - 1) * shape.cell_x),
                relief_clamp(at.y, 0, (shape.height - 1) * shape.cell_y));
            piece[1] = (wall_end){{(float)top.x, (float)top.y, (float)(top.z + pixel / 16), 0},
                                  (float)fmin(bed - frame->mesh->origin.z, top.z)};
        } else {
            done = length;
        }
        if (!add_wall(backdrop, frame, piece, facing, error))
            return false;
    }
    return true;
}

/* In an open sea, only what stands above it has a side. */
static bool build_walls(relief_backdrop *backdrop, const relief_frame *frame, relief_error *error)
{
    const relief_lod_mesh *mesh = frame->mesh;
    const relief_field *field = relief_terrain_field(frame->terrain);
    float water = (float)(frame->look->water - mesh->origin.z);
    for (size_t edge = 0; edge < mesh->rim_count; edge++) {
        wall_end ends[2];
        for (int end = 0; end < 2; end++) {
            relief_lod_vertex top = mesh->vertices[mesh->rim[2 * edge + end]];
            double bed = ground_under(field, mesh, edge, end);
            ends[end] =
                (wall_end){top, bed < frame->look->water ? (float)(bed - mesh->origin.z) : top.z};
        }
        bool sunken = water < 0 && ends[0].top.z <= water && ends[1].top.z <= water;
        if (sunken && backdrop->open_sea)
            continue;
        relief_lod_vertex facing = find_facing(frame->terrain, mesh, edge);
        if (!(sunken ? add_sunken_wall : add_wall)(backdrop, frame, ends, facing, error))
            return false;
    }
    return true;
}

static bool has_sky(const relief_frame *frame)
{
    return (!frame->in_scene || frame->options->sky) &&
           frame->look->background.kind == RELIEF_BACKGROUND_SKY && !frame->submerged;
}

/* A host's scene is not cleared, so one color has to be drawn. */
static bool draws_plain(const relief_frame *frame)
{
    return frame->in_scene && frame->options->sky && !has_sky(frame) &&
           frame->look->background.kind != RELIEF_BACKGROUND_TRANSPARENT;
}

/* For a sky, this shows under water and behind a bare wireframe. */
static void find_plain(const relief_frame *frame, float color[4])
{
    const relief_background *background = &frame->look->background;
    const float own[3] = {background->color.r, background->color.g, background->color.b};
    color[3] = background->kind != RELIEF_BACKGROUND_TRANSPARENT;
    for (int c = 0; c < 3; c++)
        color[c] = background->kind == RELIEF_BACKGROUND_SKY     ? sqrtf(frame->air.horizon[c])
                   : background->kind == RELIEF_BACKGROUND_COLOR ? own[c]
                                                                 : 0;
    relief_atmosphere_emit(frame, color);
}

void relief_backdrop_clear(const relief_frame *frame)
{
    float color[4];
    find_plain(frame, color);
    glClearColor(color[0], color[1], color[2], color[3]);
    /* Even where the sky will cover it: llvmpipe's pixels would each wait for memory otherwise. */
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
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

/* The least rise, for a metre of depth, of the picture's rays that may pass over the horizon. */
static float least_sky_rise(const relief_frame *frame)
{
    return -1e-3F - frame->distances.dip / frame->frustum.least_cosine;
}

static bool sees_above_horizon(const relief_frame *frame)
{
    float origins[9];
    float directions[9];
    find_rays(frame->view, origins, directions);
    return fabsf(directions[2]) + fabsf(directions[5]) + directions[8] > least_sky_rise(frame);
}

static bool shows_sides(const relief_backdrop *backdrop, const relief_frame *frame)
{
    size_t count =
        frame->has_chunks ? frame->geometry->chunks.draws[PASS_SIDES].count : backdrop->wall_count;
    return count > 0;
}

bool relief_backdrop_prepare_sides(relief_backdrop *backdrop, const relief_frame *frame,
                                   relief_error *error)
{
    backdrop->wall_count = 0;
    if (!build_walls(backdrop, frame, error))
        return false;
    if (!shows_sides(backdrop, frame))
        return true;
    GLuint *program = &backdrop->sides[relief_frame_variant(frame)][frame->has_chunks];
    const char *pieces[] = {relief_frame_defines(frame),
                            relief_geometry_defines(frame),
                            RELIEF_ATMOSPHERE_PIECES,
                            relief_mesh_glsl,
                            sides_glsl,
                            NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    return *program;
}

static bool compile_sky(GLuint *program, const char *part, const relief_frame *frame,
                        relief_error *error)
{
    const char *pieces[] = {part, relief_frame_defines(frame), RELIEF_ATMOSPHERE_PIECES, sky_glsl,
                            NULL};
    if (!*program)
        *program = relief_program_create(pieces, error);
    return *program;
}

bool relief_backdrop_prepare_sky(relief_backdrop *backdrop, relief_frame *frame, bool island,
                                 relief_error *error)
{
    backdrop->open_sea = island && has_sky(frame) && frame->view->eye.z > frame->look->water;
    if (backdrop->open_sea)
        relief_distances_open_sea(frame);
    if (!backdrop->no_vertices)
        glGenVertexArrays(1, &backdrop->no_vertices);
    if (draws_plain(frame))
        return compile_sky(&backdrop->plain, "#define PLAIN\n", frame, error);
    if (!has_sky(frame))
        return true;
    int variant = relief_frame_variant(frame);
    if (sees_above_horizon(frame) &&
        !(compile_sky(&backdrop->above[variant], "#define ABOVE\n", frame, error) &&
          (backdrop->clouds || make_clouds(backdrop, frame->job, error))))
        return false;
    return compile_sky(&backdrop->below[variant][backdrop->open_sea],
                       backdrop->open_sea ? "#define WATER\n" : "", frame, error);
}

void relief_backdrop_draw_sides(relief_backdrop *backdrop, const relief_frame *frame)
{
    if (!shows_sides(backdrop, frame))
        return;
    GLuint program = backdrop->sides[relief_frame_variant(frame)][frame->has_chunks];
    relief_atmosphere_use(program, frame);
    /* The beds are fitted to the heights before any edit. */
    relief_span span = frame->terrain->painting.span;
    double foot = span.low - relief_terrain_plinth(frame->terrain);
    double per_metre = BEDS / fmax(span.high - foot, 1e-3);
    double eye = frame->view->eye.z;
    glUniform3f(glGetUniformLocation(program, "beds"), (float)((eye - foot) * per_metre),
                (float)per_metre,
                backdrop->open_sea ? (float)(frame->look->water - eye) : -FLT_MAX);
    glUniform3fv(glGetUniformLocation(program, "sea"), 1, frame->light.sea);
    if (frame->has_chunks) {
        relief_geometry_draw_sides(frame, program);
        return;
    }
    relief_stream_fill(&backdrop->stream, backdrop->walls, 2 * backdrop->wall_count, NULL, 0);
    GLsizei stride = 2 * sizeof *backdrop->walls;
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride,
                          relief_buffer_offset(sizeof *backdrop->walls));
    glEnableVertexAttribArray(1);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)backdrop->wall_count);
    glDisableVertexAttribArray(1);
}

static void use_sky(GLuint program, const relief_frame *frame)
{
    relief_atmosphere_use(program, frame);
    float origins[9];
    float directions[9];
    find_rays(frame->view, origins, directions);
    glUniformMatrix3fv(glGetUniformLocation(program, "directions"), 1, GL_FALSE, directions);
    glUniform1f(glGetUniformLocation(program, "far_z"), frame->far_z);
}

static void set_sea(GLuint program, const relief_frame *frame)
{
    const relief_light *light = &frame->light;
    float sun = (float)fmax(light->direction.z, 0);
    float sea[3];
    for (int c = 0; c < 3; c++)
        sea[c] = light->sea[c] * (light->sun[c] * sun + light->sky[c]);
    relief_atmosphere_show(sea, sea);
    glUniform3fv(glGetUniformLocation(program, "sea"), 1, sea);
    glUniform1f(glGetUniformLocation(program, "sea_level"),
                (float)(frame->look->water - frame->view->eye.z));
    float origins[9];
    float directions[9];
    find_rays(frame->view, origins, directions);
    glUniformMatrix3fv(glGetUniformLocation(program, "origins"), 1, GL_FALSE, origins);
}

static void draw_halves(const relief_backdrop *backdrop, const relief_frame *frame)
{
    int variant = relief_frame_variant(frame);
    if (sees_above_horizon(frame)) {
        relief_texture_use(backdrop->clouds, UNIT_SOURCE);
        use_sky(backdrop->above[variant], frame);
        glUniform1f(glGetUniformLocation(backdrop->above[variant], "least_rise"),
                    least_sky_rise(frame));
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    GLuint program = backdrop->below[variant][backdrop->open_sea];
    use_sky(program, frame);
    glUniform1f(glGetUniformLocation(program, "least_rise"), relief_least_open_rise(frame));
    if (backdrop->open_sea)
        set_sea(program, frame);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_plain(GLuint program, const relief_frame *frame)
{
    float color[4];
    find_plain(frame, color);
    use_sky(program, frame);
    glUniform4fv(glGetUniformLocation(program, "plain"), 1, color);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void relief_backdrop_draw_sky(const relief_backdrop *backdrop, const relief_frame *frame)
{
    if (!has_sky(frame) && !draws_plain(frame))
        return;
    glBindVertexArray(backdrop->no_vertices);
    glDepthFunc(relief_frame_is_reversed(frame) ? GL_GEQUAL : GL_LEQUAL);
    glDepthMask(GL_FALSE);
    if (has_sky(frame))
        draw_halves(backdrop, frame);
    else
        draw_plain(backdrop->plain, frame);
    glDepthMask(GL_TRUE);
    glDepthFunc(frame->depth_function);
}
