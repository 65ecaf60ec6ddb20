/* Sending a clip to the GPU, once. */
#include "gl/figures/figure.h"

#include "base/memory.h"
#include "gl/program.h"

/* In heights: two feet take up less than the first, and four more than the second. */
#define UPRIGHT_STANCE 0.4
#define LONG_STANCE 0.5

enum { POINT, TEXCOORD, COLOR, FIRST_OF_INSTANCE, INSTANCE_VECTORS = 4 };

static GLuint upload(GLenum target, const void *items, size_t count, size_t item_size)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)(count * item_size), items, GL_STATIC_DRAW);
    return buffer;
}

static void upload_mesh(relief_figure *figure)
{
    const relief_figure_levels *levels = &figure->levels;
    GLsizei stride = sizeof(relief_figure_vertex);
    glGenVertexArrays(1, &figure->array);
    glBindVertexArray(figure->array);
    figure->indices =
        upload(GL_ELEMENT_ARRAY_BUFFER, levels->indices, levels->index_count, sizeof(uint32_t));
    figure->vertices =
        upload(GL_ARRAY_BUFFER, levels->vertices, levels->vertex_count, (size_t)stride);
    glVertexAttribIPointer(POINT, 1, GL_INT, stride,
                           relief_buffer_offset(offsetof(relief_figure_vertex, point)));
    glVertexAttribPointer(TEXCOORD, 2, GL_FLOAT, GL_FALSE, stride,
                          relief_buffer_offset(offsetof(relief_figure_vertex, texcoord)));
    glVertexAttribPointer(COLOR, 4, GL_FLOAT, GL_FALSE, stride,
                          relief_buffer_offset(offsetof(relief_figure_vertex, color)));
    for (GLuint k = 0; k <= FIRST_OF_INSTANCE + INSTANCE_VECTORS; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, k >= FIRST_OF_INSTANCE);
    }
    glGenBuffers(1, &figure->instances);
}

/* In the rows of a texture about as high as it is wide: a buffer texture may hold as few as 65,536
 * texels. */
static bool upload_poses(relief_figure *figure, const relief_job *job, relief_error *error)
{
    size_t count = figure->levels.point_count * ((size_t)figure->clip->knot_count + 1);
    size_t width = 1;
    for (; width * width < count; width *= 2)
        figure->pose_row_bits++;
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    if (width > (size_t)most)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           "the character's poses have %zu points, and this driver takes %zu",
                           count, (size_t)most * (size_t)most);
    relief_packed_poses poses = {0};
    bool done = relief_figure_pack_poses(&poses, &figure->levels, figure->clip, job, error);
    if (done) {
        figure->position_step = poses.position_step;
        figure->velocity_step = poses.velocity_step;
        GLsizei whole_rows = (GLsizei)(count / width);
        GLsizei rest = (GLsizei)(count % width);
        glGenTextures(1, &figure->pose_texture);
        glBindTexture(GL_TEXTURE_2D, figure->pose_texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, (GLsizei)width, whole_rows + (rest > 0), 0,
                     GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)width, whole_rows, GL_RGBA_INTEGER,
                        GL_UNSIGNED_INT, poses.points);
        if (rest > 0)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, whole_rows, rest, 1, GL_RGBA_INTEGER,
                            GL_UNSIGNED_INT, poses.points + count - rest);
    }
    relief_free(poses.points);
    return done;
}

static bool upload_textures(relief_figure *figure, const relief_job *job, relief_error *error)
{
    const relief_model *model = figure->clip->model;
    figure->textures = relief_job_allocate(job, model->texture_count, sizeof(GLuint), error);
    if (!figure->textures)
        return false;
    figure->texture_count = model->texture_count;
    glGenTextures((GLsizei)model->texture_count, figure->textures);
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    for (size_t k = 0; k < model->texture_count; k++) {
        const relief_image *image = model->textures[k];
        if (image->width > most || image->height > most)
            return relief_fail(
                error, RELIEF_ERROR_LIMIT,
                "the character has a texture of %dx%d, and this driver takes %d a side",
                image->width, image->height, most);
        glBindTexture(GL_TEXTURE_2D, figure->textures[k]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image->width, image->height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, image->pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    return true;
}

static bool check_textures(const relief_model *model, relief_error *error)
{
    for (size_t k = 0; k < model->texture_count; k++)
        if (model->textures[k]->channels != 4 || model->textures[k]->type != RELIEF_PIXEL_U8)
            return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a model's textures are 8-bit RGBA");
    return true;
}

/* Two feet can be as far apart as four in a clip that stands, so there its length must agree. */
static double pitching_of(const relief_body *body)
{
    if (body->stride == 0 && body->length < body->height)
        return 0;
    double stance = body->stance / body->height;
    return relief_clamp((stance - UPRIGHT_STANCE) / (LONG_STANCE - UPRIGHT_STANCE), 0, 1);
}

relief_figure *relief_figure_create(const relief_clip *clip, const relief_job *job,
                                    relief_error *error)
{
    relief_figure *figure = relief_job_allocate(job, 1, sizeof *figure, error);
    if (!figure)
        return NULL;
    const relief_body *body = &clip->body;
    *figure = (relief_figure){
        .clip = clip,
        .radius = hypot(fmax(body->high.x, -body->low.x), fmax(body->high.y, -body->low.y)) /
                  body->height,
        .pitching = pitching_of(body)};
    for (size_t k = 0; k < clip->model->material_count; k++)
        figure->has_blend |= clip->model->materials[k].blended;
    if (check_textures(clip->model, error) &&
        relief_figure_levels_build(&figure->levels, clip, job, error) &&
        upload_poses(figure, job, error) && upload_textures(figure, job, error)) {
        upload_mesh(figure);
        if (relief_gl_check("loading a character", error))
            return figure;
    }
    relief_figure_destroy(figure);
    return NULL;
}

void relief_figure_destroy(relief_figure *figure)
{
    GLuint buffers[] = {figure->vertices, figure->indices, figure->instances};
    glDeleteBuffers(RELIEF_COUNT_OF(buffers), buffers);
    glDeleteVertexArrays(1, &figure->array);
    glDeleteTextures(1, &figure->pose_texture);
    glDeleteTextures((GLsizei)figure->texture_count, figure->textures);
    glDeleteTextures(1, &figure->atlas);
    glDeleteFramebuffers(1, &figure->atlas_framebuffer);
    relief_figure_levels_release(&figure->levels);
    relief_free(figure->textures);
    relief_free(figure->seen);
    relief_free(figure->instance_data);
    relief_free(figure);
}

void relief_figure_bind(const relief_figure *figure, size_t first)
{
    GLsizei stride = sizeof(relief_figure_instance);
    size_t start = first * (size_t)stride;
    glBindVertexArray(figure->array);
    glBindBuffer(GL_ARRAY_BUFFER, figure->instances);
    for (GLuint k = 0; k < INSTANCE_VECTORS; k++)
        glVertexAttribPointer(FIRST_OF_INSTANCE + k, 4, GL_FLOAT, GL_FALSE, stride,
                              relief_buffer_offset(start + sizeof(float[4]) * k));
    glVertexAttribIPointer(FIRST_OF_INSTANCE + INSTANCE_VECTORS, 2, GL_INT, stride,
                           relief_buffer_offset(start + offsetof(relief_figure_instance, from)));
    glActiveTexture(GL_TEXTURE0 + RELIEF_POSE_UNIT);
    glBindTexture(GL_TEXTURE_2D, figure->pose_texture);
}

static void bind_texture(const relief_figure *figure, const relief_draw_state *state, int texture,
                         GLenum unit)
{
    static const GLint wraps[] = {[RELIEF_WRAP_REPEAT] = GL_REPEAT,
                                  [RELIEF_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [RELIEF_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    if (texture < 0)
        return;
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, figure->textures[texture]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[state->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[state->wrap[1]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, state->nearest ? GL_NEAREST : GL_LINEAR);
}

void relief_figure_draw_batch(const relief_figure *figure, const relief_figure_batch *batch,
                              size_t instance_count)
{
    bind_texture(figure, &batch->state, batch->state.emission_texture, RELIEF_GLOW_UNIT);
    bind_texture(figure, &batch->state, batch->state.texture, RELIEF_SKIN_UNIT);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)batch->count, GL_UNSIGNED_INT,
                            relief_buffer_offset(batch->first * sizeof(uint32_t)),
                            (GLsizei)instance_count);
}

bool relief_figure_bind_atlas(relief_figure *figure, relief_error *error)
{
    if (figure->atlas) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, figure->atlas_framebuffer);
        return true;
    }
    GLsizei side = RELIEF_ATLAS_CELLS * RELIEF_CELL_PIXELS;
    glActiveTexture(GL_TEXTURE0 + RELIEF_SKIN_UNIT);
    glGenTextures(1, &figure->atlas);
    glBindTexture(GL_TEXTURE_2D, figure->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glGenFramebuffers(1, &figure->atlas_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, figure->atlas_framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, figure->atlas,
                           0);
    glBindTexture(GL_TEXTURE_2D, 0);
    return relief_gl_check("making room for shadows", error);
}
