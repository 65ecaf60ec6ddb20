#include "faults.h"

#include <epoxy/gl.h>

enum { WIDTH = 48, HEIGHT = 27 };

static bool open_context(const trial *run)
{
    relief_headless *context = relief_headless_create(run->error);
    bool done = context != NULL;
    relief_headless_destroy(context);
    return done;
}

static bool capture(const trial *run, relief_renderer *renderer, const relief_view *view,
                    const relief_draw_options *options)
{
    uint8_t colors[HEIGHT][WIDTH][4];
    float depths[HEIGHT][WIDTH];
    relief_image color = {WIDTH, HEIGHT, 4, RELIEF_PIXEL_U8, .pixels = colors};
    relief_image depth = {WIDTH, HEIGHT, 1, RELIEF_PIXEL_F32, .pixels = depths};
    return relief_renderer_capture(renderer, view, options, &color, &depth, NULL, run->error);
}

static bool light_program(const trial *run, relief_renderer *renderer, const float view[16],
                          const float projection[16], const relief_draw_options *options)
{
    const char *sources[] = {"#version 330 core\n", "void main() { gl_Position = vec4(0); }"};
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 2, sources, NULL);
    glCompileShader(shader);
    GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glDeleteShader(shader);
    glLinkProgram(program);
    bool done = relief_renderer_light_program(renderer, program, 0, view, projection, RELIEF_Y_UP,
                                              options, run->error);
    glDeleteProgram(program);
    return done;
}

enum { STILL, INSPECTED, PEOPLED, HIGH_IN_SOFTWARE, HIGH_ON_GPU };

/* A frame that works ahead, and a capture with paint. */
static bool draw_high(const trial *run, relief_renderer *renderer, relief_terrain *terrain)
{
    relief_camera camera = inputs_camera();
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = RELIEF_QUALITY_HIGH;
    relief_look look = run->inputs->look;
    look.texture = run->inputs->photo;
    look.texture_mode = RELIEF_TEXTURE_MODULATE;
    return relief_renderer_set_look(renderer, &look, run->error) &&
           relief_renderer_draw(renderer, &view, &options, NULL, run->error) &&
           relief_terrain_paint_color(terrain, (relief_rect){4, 4, 8, 8}, (relief_color){1, 0, 0},
                                      NULL, run->error) &&
           capture(run, renderer, &view, &options);
}

static bool draw_with(const trial *run, relief_renderer *renderer)
{
    relief_camera camera = inputs_camera();
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = RELIEF_QUALITY_FAST;
    if (run->scenario->variant == STILL) {
        relief_look look = run->inputs->look;
        look.texture = run->inputs->photo;
        return relief_renderer_set_look(renderer, &look, run->error) &&
               capture(run, renderer, &view, &options);
    }
    if (run->scenario->variant == INSPECTED) {
        options.lod.method = RELIEF_LOD_BLOCKS;
        options.wireframe = options.axes = options.boxes = true;
        return relief_renderer_draw(renderer, &view, &options, NULL, run->error);
    }
    relief_figure *figure = relief_renderer_add_figure(renderer, run->inputs->clip, run->error);
    if (!figure)
        return false;
    relief_placement giant = {.feet = camera.look, .facing = {0, 1}, .height = 100};
    relief_figure_show(figure, &giant, 1);
    float matrices[3][16];
    relief_view_matrices(&view, RELIEF_Y_UP, 1, 2000, matrices[0], matrices[1]);
    if (!light_program(run, renderer, matrices[0], matrices[1], &options) ||
        !relief_renderer_draw_sky(renderer, matrices[0], matrices[1], RELIEF_Y_UP, &options,
                                  run->error) ||
        !relief_renderer_begin_shadows(renderer, camera.look, 100, 16, RELIEF_Z_UP, matrices[2],
                                       run->error))
        return false;
    relief_renderer_end_shadows(renderer);
    return relief_renderer_draw_in_scene(renderer, matrices[0], matrices[1], RELIEF_Y_UP, &options,
                                         NULL, run->error);
}

static bool draw(const trial *run)
{
    const inputs *given = run->inputs;
    int variant = run->scenario->variant;
    setenv("RELIEF_TUNING", variant == HIGH_ON_GPU ? "gpu" : "software", 1);
    relief_lod *lod = relief_lod_create(given->hills, run->job, run->error);
    relief_renderer *renderer =
        lod && relief_headless_use(given->context, WIDTH, HEIGHT, run->error)
            ? relief_renderer_create(lod, run->job, run->error)
            : NULL;
    bool done =
        renderer && (variant >= HIGH_IN_SOFTWARE ? draw_high(run, renderer, relief_lod_terrain(lod))
                                                 : draw_with(run, renderer));
    relief_renderer_destroy(renderer);
    relief_lod_destroy(lod);
    return done;
}

static bool read_gray(void *context, int level, relief_rect rect, uint8_t *pixels,
                      relief_error *error)
{
    (void)context;
    (void)error;
    memset(pixels, 100 + level, 4 * (size_t)rect.width * (size_t)rect.height);
    return true;
}

static bool drape_stream(const trial *run)
{
    relief_camera camera = inputs_camera();
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = run->scenario->variant;
    setenv("RELIEF_TUNING", "software", 1);
    relief_texture_source source = {200, 100, .read = read_gray};
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.streamed_texture = relief_texture_stream(&source, 1, run->job, run->error);
    relief_lod *lod =
        look.streamed_texture ? relief_lod_create(run->inputs->hills, run->job, run->error) : NULL;
    relief_renderer *renderer =
        lod && relief_headless_use(run->inputs->context, WIDTH, HEIGHT, run->error)
            ? relief_renderer_create(lod, run->job, run->error)
            : NULL;
    bool done = renderer && relief_renderer_set_look(renderer, &look, run->error) &&
                capture(run, renderer, &view, &options) &&
                relief_renderer_draw(renderer, &view, &options, NULL, run->error);
    relief_renderer_destroy(renderer);
    relief_lod_destroy(lod);
    relief_streamed_texture_destroy(look.streamed_texture);
    return done;
}

enum { SCENE_FILE, CHARACTER_ALONE };

static bool use_world(const trial *run, relief_world *world)
{
    relief_draw_options options = relief_draw_defaults();
    options.quality = RELIEF_QUALITY_FAST;
    options.complete = true;
    relief_character boxes = relief_character_defaults();
    boxes.model = "model.obj";
    return relief_world_path(world, run->error) &&
           relief_headless_use(run->inputs->context, WIDTH, HEIGHT, run->error) &&
           relief_world_draw(world, 1, NULL, &options, NULL, run->error) &&
           relief_world_add_characters(world, &boxes, run->job, run->error) &&
           relief_world_plan_walks(world, run->job, run->error);
}

static bool open_world(const trial *run)
{
    bool alone = run->scenario->variant == CHARACTER_ALONE;
    relief_world *world =
        relief_world_open(alone ? "model.obj" : "world.ini", run->job, run->error);
    bool done = world && (alone || use_world(run, world));
    relief_world_destroy(world);
    return done;
}

static const scenario scenarios[] = {
    BRIEF(open_context),
    JOB(draw, STILL),
    JOB(draw, INSPECTED),
    JOB(draw, PEOPLED),
    JOB(draw, HIGH_IN_SOFTWARE),
    JOB(draw, HIGH_ON_GPU),
    JOB(drape_stream, RELIEF_QUALITY_FAST),
    JOB(drape_stream, RELIEF_QUALITY_HIGH),
    JOB(open_world, SCENE_FILE),
    JOB(open_world, CHARACTER_ALONE),
    {0},
};

int main(int argc, char **argv)
{
    return faults_try(scenarios, argc > 1 ? argv[1] : "*");
}
