/* A thousand characters, all in view, drawn by relief and by the textbook method: blend each on the
 * processor, upload it and draw it whole. Both frames include the same terrain. The textbook's
 * blend is linear and it draws no shadows or haze, all of which favor it. */
#include "base/report.h"
#include "characters.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, COUNT = 1000, ROUNDS = 7 };

#define RANGE 40.0 /* Metres: the crowd's radius. */
#define MIDDLE 128.0

static const char vertex_glsl[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "uniform mat4 view, projection;\n"
    "uniform mat4x3 model;\n"
    "out float light;\n"
    "void main() {\n"
    "    light = 0.3 + 0.7 * max(dot(normalize(model * vec4(normal, 0)), vec3(0.6, 0, 0.8)), "
    "0.0);\n"
    "    gl_Position = projection * (view * vec4(model * vec4(position, 1), 1));\n"
    "}\n";
static const char fragment_glsl[] =
    "#version 330 core\n"
    "in float light;\n"
    "out vec4 color;\n"
    "void main() { color = vec4(light * vec3(0.9, 0.6, 0.2), 1); }\n";

typedef struct scene {
    const relief_clip *clip;
    relief_crowd *crowd;
    relief_renderer *renderer;
    relief_figure *figure;
    relief_placement placements[COUNT];
    float view[16], projection[16];
    relief_draw_stats stats;
    double seconds;

    GLuint program, array, buffers[2];
    float *keys, *blended; /* Position and normal, for each of the clip's normals. */
} scene;

static void aim(scene *set, relief_vec3 eye, relief_vec3 look)
{
    relief_camera camera = {eye, look, 60, false};
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_view_matrices(&view, RELIEF_Z_UP, 0.5, 4 * MIDDLE, set->view, set->projection);
}

static void start_frame(scene *set, size_t shown)
{
    set->seconds += 1.0 / 60;
    relief_crowd_place(set->crowd, set->seconds, set->placements);
    relief_figure_show(set->figure, set->placements, shown);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    relief_draw_options options = relief_draw_defaults();
    options.complete = true;
    relief_error error;
    bench_require(relief_renderer_draw_in_scene(set->renderer, set->view, set->projection,
                                                RELIEF_Z_UP, &options, &set->stats, &error),
                  &error);
}

static void draw_with_relief(void *context)
{
    start_frame(context, COUNT);
    glFinish();
}

static void draw_terrain(void *context)
{
    start_frame(context, 0);
    glFinish();
}

static void set_model_matrix(const scene *set, const relief_placement *at)
{
    const relief_body *body = &set->clip->body;
    float matrix[12];
    for (size_t column = 0; column < 4; column++) {
        relief_vec3 v = column < 3 ? (relief_vec3){column == 0, column == 1, column == 2}
                                   : relief_vec3_scale(body->origin, -1);
        double right = relief_vec3_dot(v, body->right);
        double ahead = relief_vec3_dot(v, body->forward);
        v = (relief_vec3){right * at->facing[1] + ahead * at->facing[0],
                          ahead * at->facing[1] - right * at->facing[0],
                          relief_vec3_dot(v, body->up)};
        relief_point_set(matrix, column,
                         relief_vec3_along(column < 3 ? (relief_vec3){0} : at->feet, v,
                                           at->height / body->height));
    }
    glUniformMatrix4x3fv(glGetUniformLocation(set->program, "model"), 1, GL_FALSE, matrix);
}

static void draw_by_the_textbook(void *context)
{
    scene *set = context;
    start_frame(set, 0);
    glUniformMatrix4fv(glGetUniformLocation(set->program, "view"), 1, GL_FALSE, set->view);
    glUniformMatrix4fv(glGetUniformLocation(set->program, "projection"), 1, GL_FALSE,
                       set->projection);
    size_t size = 6 * set->clip->model->normal_count;
    for (int k = 0; k < COUNT; k++) {
        relief_blend blend = relief_clip_blend(set->clip, set->placements[k].seconds);
        const float *from = set->keys + (size_t)blend.from * size;
        const float *to = set->keys + (size_t)blend.to * size;
#pragma omp simd
        for (size_t n = 0; n < size; n++)
            set->blended[n] = from[n] + blend.turn * (to[n] - from[n]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(size * sizeof(float)), set->blended,
                     GL_STREAM_DRAW);
        set_model_matrix(set, &set->placements[k]);
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * set->clip->triangle_count), GL_UNSIGNED_INT,
                       NULL);
    }
    glFinish();
}

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* Leaves its program, vertex array and buffer bound: relief puts them back after each frame. */
static void prepare_textbook(scene *set)
{
    const relief_clip *clip = set->clip;
    const relief_model *model = clip->model;
    size_t count = model->normal_count;
    set->keys = calloc(((size_t)clip->knot_count + 1) * count, 6 * sizeof(float));
    uint32_t *indices = calloc(clip->triangle_count, 3 * sizeof *indices);
    if (!set->keys || !indices)
        abort();
    set->blended = set->keys + 6 * count * (size_t)clip->knot_count;
    for (size_t k = 0; k < 3 * clip->triangle_count; k++) {
        relief_corner corner = model->corners[clip->triangles[k]];
        indices[k] = (uint32_t)corner.normal;
        for (size_t knot = 0; knot < (size_t)clip->knot_count; knot++) {
            size_t at = knot * count + indices[k];
            relief_point_set(set->keys, 2 * at,
                             relief_point_at(clip->positions, knot * model->position_count +
                                                                  (size_t)corner.position));
            relief_point_set(set->keys, 2 * at + 1, relief_point_at(clip->normals, at));
        }
    }
    set->program = glCreateProgram();
    attach(set->program, GL_VERTEX_SHADER, vertex_glsl);
    attach(set->program, GL_FRAGMENT_SHADER, fragment_glsl);
    glLinkProgram(set->program);
    glUseProgram(set->program);
    glGenVertexArrays(1, &set->array);
    glBindVertexArray(set->array);
    glGenBuffers(2, set->buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, set->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(3 * clip->triangle_count * sizeof *indices),
                 indices, GL_STATIC_DRAW);
    free(indices);
    glBindBuffer(GL_ARRAY_BUFFER, set->buffers[0]);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 6 * sizeof(float), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 6 * sizeof(float), (void *)(3 * sizeof(float)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

/* The pixels where one way of drawing a moment has something nearer than the terrain. */
static int count_covered(scene *set, void (*draw)(void *context))
{
    static float depths[2][WIDTH * HEIGHT];
    for (int k = 0; k < 2; k++) {
        set->seconds = 0;
        (k ? draw : draw_terrain)(set);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, depths[k]);
    }
    int count = 0;
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        count += depths[1][k] < depths[0][k];
    return count;
}

/* Prints the whole frame's times, and sets those of the characters alone. */
static void race(scene *set, const char *name, relief_vec3 from_middle, double look_north,
                 double times[2])
{
    aim(set, relief_vec3_add(from_middle, relief_vec3_make(MIDDLE, MIDDLE, 0)),
        relief_vec3_make(MIDDLE, MIDDLE + look_north, 0));
    draw_with_relief(set);
    printf("%s: %zu of %d in view, in %zu triangles\n", name, set->stats.characters, COUNT,
           set->stats.character_triangles);
    /* In turn, so that a change in the machine's speed falls on all three alike. */
    void (*const ways[3])(void *context) = {draw_terrain, draw_with_relief, draw_by_the_textbook};
    double seconds[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int way = 0; way < 3; way++)
            seconds[way][round] = bench_time(ways[way], set, way < 2 ? 3 : 1);
    double terrain = 1000 * bench_quantile(seconds[0], ROUNDS, 0.5);
    double ours = 1000 * bench_quantile(seconds[1], ROUNDS, 0.5);
    double peer = 1000 * bench_quantile(seconds[2], ROUNDS, 0.5);
    relief_error error;
    bench_require(glGetError() == GL_NO_ERROR ||
                      relief_fail(&error, RELIEF_ERROR_GRAPHICS, "an OpenGL error"),
                  &error);
    printf("  whole frames take %.1f against %.1f ms (%.2fx), of which %.1f is the terrain\n", ours,
           peer, peer / ours, terrain);
    int covered = count_covered(set, draw_with_relief);
    printf("  they cover %d pixels, against %d when drawn whole\n", covered,
           count_covered(set, draw_by_the_textbook));
    times[0] = ours - terrain;
    times[1] = peer - terrain;
}

bool bench_crowd(const relief_clip *clip)
{
    relief_error error;
    relief_headless *headless = relief_headless_create(&error);
    bench_require(headless && relief_headless_use(headless, WIDTH, HEIGHT, &error), &error);
    relief_generate_options ground = relief_generate_defaults();
    ground.method = RELIEF_GENERATOR_FBM;
    ground.size[0] = ground.size[1] = 2 * (int)MIDDLE + 1;
    ground.cell[0] = ground.cell[1] = 1;
    ground.range[0] = -2;
    ground.range[1] = 2;
    relief_field *field = relief_generate(&ground, NULL, &error);
    relief_lod *lod = field ? relief_lod_create(field, NULL, &error) : NULL;
    relief_crowd_options options = relief_crowd_defaults();
    options.count = COUNT;
    options.range = RANGE;
    static scene set;
    set.clip = clip;
    bench_require(lod && (set.crowd = relief_crowd_create(field, clip, &options, NULL, &error)) &&
                      (set.renderer = relief_renderer_create(lod, NULL, &error)) &&
                      (set.figure = relief_renderer_add_figure(set.renderer, clip, &error)),
                  &error);
    prepare_textbook(&set);
    double times[2];
    race(&set, "Spread over the view", relief_vec3_make(0, -1.3 * RANGE, 1.1 * RANGE),
         -0.25 * RANGE, times);
    bool held = bench_ratio("  the characters, beside blending on the processor", "ms", times[0],
                            times[1], 10);
    race(&set, "Packed, and seen from close by", relief_vec3_make(0, -1.35 * RANGE, 9),
         -0.4 * RANGE, times);
    printf("  the characters alone are %.2fx as fast; this view has no target\n",
           times[1] / times[0]);
    free(set.keys);
    relief_renderer_destroy(set.renderer);
    relief_crowd_destroy(set.crowd);
    relief_lod_destroy(lod);
    relief_field_destroy(field);
    relief_headless_destroy(headless);
    return held;
}
