/* A hiker whose shots leave craters, among the game's own trees. Link with relief-gl.
 * W and S walk, A and D turn, Shift runs and Space shoots.
 * Usage: game [FRAMES [fast|high]], to have it play by itself for that long. */
#include <relief/relief.h>

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TREES = 220, MOST_THINGS = 600, CORNERS = 9 * 9 * 6 };
enum { SIDE = 17 }; /* Samples across a crater's rectangle. */

/* The game's models are turned on a lathe, in the shader. relief lights them. */
static const char vertex_shader[] =
    "uniform mat4 view, projection; uniform vec4 place; uniform bool is_tree;\n"
    "uniform vec4 paint; out vec3 at; flat out vec4 coat;\n" /* Linear color, and its glow. */
    "void main() {\n"
    "    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6], face = gl_VertexID / 6;\n"
    "    int ring = face / 9 + corner / 2;\n"
    "    float turn = radians(40.0) * float((face + corner % 2) % 9) + place.x * float(is_tree);\n"
    "    vec2 tree = vec2(float[](3, 3, 27, 12, 22, 8, 16, 4, 10, 0)[ring],\n"
    "                     float[](-9, 20, 14, 40, 36, 60, 56, 79, 75, 100)[ring]) / 100.0;\n"
    "    vec2 ball = vec2(sin(radians(20.0 * ring)), -cos(radians(20.0 * ring)));\n"
    "    vec2 outline = place.w * (is_tree ? tree : ball);\n"
    "    at = place.xyz + vec3(outline.x * vec2(cos(turn), sin(turn)), outline.y);\n"
    "    coat = is_tree && face < 9 ? vec4(0.07, 0.04, 0.02, 0.0) : paint;\n"
    "    gl_Position = projection * view * vec4(at, 1.0);\n"
    "}";
static const char fragment_shader[] =
    "in vec3 at; flat in vec4 coat; out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(at), dFdy(at)));\n"
    "    color = vec4(relief_seen(coat.rgb * (relief_light_on(at, normal) + coat.a), at), 1.0);\n"
    "}";

typedef struct thing {
    enum { TREE, SHOT, CLOD } is;
    double size;
    relief_vec3 at, velocity;
} thing;
static const float paints[][4] = {
    {0.026F, 0.058F, 0.018F, 0}, {0.5F, 0.07F, 0.01F, 1}, {0.07F, 0.045F, 0.03F, 0}};

static relief_field *field;
static relief_terrain *terrain;
static relief_renderer *renderer;
static relief_error error;
static relief_placement hiker = {.feet = {300, 280, 0}, .facing = {0, 1}, .height = 1.8};
static thing things[MOST_THINGS];
static int count, craters;

static GLuint make_program(const char *fragment)
{
    const char *stages[2][3] = {{"#version 330 core\n", "", vertex_shader},
                                {"#version 330 core\n", relief_light_glsl(), fragment}};
    GLuint program = glCreateProgram();
    for (int k = 0; k < 2; k++) {
        GLuint shader = glCreateShader(k ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 3, stages[k], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

/* A bowl with a rim, of bare soil that is burnt in the middle. Cells are a metre wide. */
static bool blast(relief_vec3 at)
{
    relief_rect rect = {(int)at.x - SIDE / 2, (int)at.y - SIDE / 2, SIDE, SIDE};
    float heights[SIDE * SIDE];
    float soil[SIDE * SIDE];
    float soot[SIDE * SIDE];
    relief_terrain_read(terrain, rect, heights);
    for (int k = 0; k < SIDE * SIDE; k++) {
        div_t sample = div(k, SIDE);
        double out = hypot(rect.column + sample.rem - at.x, rect.row + sample.quot - at.y) / 3.6;
        double ragged = out * (1 + 0.15 * sin(k * k));
        heights[k] += (float)(0.55 * exp(-7 * pow(out - 1, 2)) - 1.5 * exp(-3 * out * out));
        soil[k] = (float)relief_clamp(2.6 - 1.5 * ragged, 0, 1);
        soot[k] = (float)relief_clamp(1.62 - ragged, 0, 0.95);
    }
    relief_terrain_drop(terrain, RELIEF_Z_UP, &at, NULL);
    for (int k = 0; k < 24 && count < MOST_THINGS; k++) {
        relief_vec3 away = relief_vec3_scale(relief_vec3_from_angles(137.5 * k, 55 + k), 6 + k % 5);
        things[count++] = (thing){CLOD, 0.05 + 0.04 * (k % 4), at, away};
    }
    craters++;
    relief_color black = {0.09F, 0.08F, 0.07F};
    return relief_terrain_write(terrain, rect, heights, &error) &&
           relief_terrain_paint_layer(terrain, rect, "soil", soil, &error) &&
           relief_terrain_paint_color(terrain, rect, black, soot, &error);
}

static bool move_things(double seconds)
{
    for (int k = count - 1; k >= 0; k--) {
        thing *one = &things[k];
        one->velocity.z -= one->is == TREE ? 0 : 9.81 * seconds;
        one->at = relief_vec3_along(one->at, one->velocity, seconds);
        double above = one->at.z - relief_terrain_height(terrain, one->at.x, one->at.y);
        if (one->is == TREE ? fabs(above) < 0.2 : above > 0) /* Still rooted, or still flying. */
            continue;
        thing gone = *one;
        *one = things[--count];
        if (gone.is == SHOT && !isnan(above) && !blast(gone.at))
            return false;
    }
    return true;
}

static void draw_things(GLuint program, const float view[16], const float projection[16])
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, projection);
    for (const thing *one = things; one < things + count; one++) {
        glUniform4f(glGetUniformLocation(program, "place"), (float)one->at.x, (float)one->at.y,
                    (float)one->at.z, (float)one->size);
        glUniform1i(glGetUniformLocation(program, "is_tree"), one->is == TREE);
        glUniform4fv(glGetUniformLocation(program, "paint"), 1, paints[one->is]);
        glDrawArrays(GL_TRIANGLES, 0, CORNERS);
    }
}

static bool draw(double heading, GLuint lit, GLuint bare, const relief_draw_options *options)
{
    relief_vec3 ahead = relief_vec3_from_angles(heading, -15);
    float sun[16];
    if (!relief_renderer_begin_shadows(renderer, relief_vec3_along(hiker.feet, ahead, 50), 80, 2048,
                                       RELIEF_Z_UP, sun, &error))
        return false;
    draw_things(bare, (const float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, sun);
    relief_renderer_end_shadows(renderer);

    int size[2];
    glfwGetFramebufferSize(glfwGetCurrentContext(), &size[0], &size[1]);
    if (size[0] * size[1] == 0) /* Minimized. */
        return true;
    relief_camera camera =
        relief_camera_follow(&(relief_camera){.look = ahead, .fov = 60}, &hiker, field, 10.5);
    relief_view seen = relief_camera_view(&camera, size[0], size[1]);
    float view[16];
    float lens[16];
    relief_view_matrices(&seen, RELIEF_Z_UP, 0.3, 3000, view, lens);
    glViewport(0, 0, size[0], size[1]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!relief_renderer_draw_in_scene(renderer, view, lens, RELIEF_Z_UP, options, NULL, &error) ||
        !relief_renderer_light_program(renderer, lit, 0, view, lens, RELIEF_Z_UP, options, &error))
        return false;
    draw_things(lit, view, lens);
    return true;
}

static bool play(GLFWwindow *window, const relief_clip *clip, long frames, bool high)
{
    bool by_itself = frames >= 0;
    relief_draw_options options = relief_draw_defaults();
    options.quality = high ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
    options.sky = true;
    options.complete = by_itself;
    GLuint lit = make_program(fragment_shader);
    GLuint bare = make_program("void main() {}");
    relief_walk_options body = relief_walk_defaults();
    body.water = 0;
    body.max_slope = 80; /* To climb out of any crater. */
    relief_walker walker = relief_walker_start(field, hiker.feet, &body);
    relief_walk_input input = {.heading = 62};
    double now = 0;
    double reloaded = 0;
    long frame = 0;
    for (; frame != frames && !glfwWindowShouldClose(window); frame++) {
        double seconds = by_itself ? 0.25 : fmin(glfwGetTime() - now, 0.1);
        now = by_itself ? now + seconds : glfwGetTime();
        int turn = glfwGetKey(window, GLFW_KEY_D) - glfwGetKey(window, GLFW_KEY_A);
        int walk = glfwGetKey(window, GLFW_KEY_W) - glfwGetKey(window, GLFW_KEY_S);
        input.heading += seconds * (by_itself ? -50 * cos(1.1 * now) : 100 * turn);
        input.forward = by_itself ? 0.6 : walk;
        input.run = glfwGetKey(window, GLFW_KEY_LEFT_SHIFT);
        walker = relief_walker_step(field, walker, &input, seconds, &body);
        relief_vec3 eye = relief_walker_eye(field, &walker, &body);
        relief_vec3 feet = {eye.x, eye.y, eye.z - body.eye_height};
        hiker = relief_placement_move(&hiker, clip, field, feet, seconds);
        bool shoots = by_itself || glfwGetKey(window, GLFW_KEY_SPACE);
        if (shoots && now >= reloaded && count < MOST_THINGS) {
            relief_vec3 aim = relief_vec3_from_angles(input.heading, 30);
            things[count++] = (thing){SHOT, 0.2, eye, relief_vec3_scale(aim, 12)};
            reloaded = now + (by_itself ? 2 : 0.4);
        }
        if (!move_things(seconds) || !draw(input.heading, lit, bare, &options))
            return false;
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    printf("%ld frames, %d craters\n", frame, craters);
    return true;
}

static bool set_scene(const relief_clip *clip)
{
    for (int k = 1; k <= TREES; k++) { /* Wherever it is dry and not too steep. */
        relief_vec3 out = relief_vec3_from_angles(k * k * 37.7, 0);
        relief_vec3 at = relief_vec3_along(hiker.feet, out, 7 + 0.7 * k);
        relief_vec3 up;
        if (relief_terrain_drop(terrain, RELIEF_Z_UP, &at, &up) && at.z > 2 && up.z > 0.88)
            things[count++] = (thing){.is = TREE, .size = 4 + k % 4, .at = at};
    }
    relief_look look = relief_look_defaults();
    look.water = 0;
    look.sun[0] = 290;
    look.sun[1] = 27;
    relief_figure *figure = relief_renderer_add_figure(renderer, clip, &error);
    if (figure)
        relief_figure_show(figure, &hiker, 1);
    return figure && relief_renderer_set_look(renderer, &look, &error);
}

static GLFWwindow *open_window(int samples)
{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, samples);
    GLFWwindow *window = glfwCreateWindow(960, 540, "Craters", NULL, NULL);
    if (!window) {
        fputs("no window with OpenGL 3.3\n", stderr);
        exit(1);
    }
    glfwMakeContextCurrent(window);
    return window;
}

int main(int argc, char **argv)
{
    GLFWwindow *window = open_window(4);
    bool high = argc > 2 ? strcmp(argv[2], "high") == 0 : !relief_gl_is_software();
    if (!high) { /* Without a GPU, anti-aliasing costs too much. */
        glfwDestroyWindow(window);
        window = open_window(0);
    }
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glEnable(GL_DEPTH_TEST);

    relief_generate_options shape = relief_generate_defaults();
    shape.method = RELIEF_GENERATOR_ISLAND;
    shape.cell[0] = shape.cell[1] = 1;
    shape.range[0] = -14;
    shape.range[1] = 100;
    field = relief_generate(&shape, NULL, &error);
    relief_lod *lod = field ? relief_lod_create(field, NULL, &error) : NULL;
    terrain = lod ? relief_lod_terrain(lod) : NULL;
    renderer = lod ? relief_renderer_create(lod, NULL, &error) : NULL;
    relief_clip *clip = renderer ? relief_clip_walker(NULL, NULL, &error) : NULL;
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
    bool done = clip && set_scene(clip) && play(window, clip, frames, high);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    relief_renderer_destroy(renderer);
    relief_clip_destroy(clip);
    relief_lod_destroy(lod);
    relief_field_destroy(field);
    glfwDestroyWindow(window);
    return !done;
}
