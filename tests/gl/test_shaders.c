/* Every program that the renderer and the viewer compile is valid for glslang, as GLSL 3.30 and as
 * GLSL ES 3.00. Drivers forgive different things, and Mesa forgives much. */
#include "gl/high/look_layout.h"
#include "gl/program.h"
#include "gl/renderer.h"
#include "support/process.h"
#include "support/textures.h"
#include "ways.h"

#include <glob.h>
#include <stdio.h>

enum { MOST_PROGRAMS = 200, STAGES = 2, WIDTH = 320, HEIGHT = 240 };

/* The vertex and the fragment stage of each, less their first line. */
static char *programs[MOST_PROGRAMS][STAGES];
static int program_count, checked_blocks;
static PFNGLLINKPROGRAMPROC link_in_driver;

static char *read_text(const char *path)
{
    enum { LONGEST = 1 << 16 };
    char *text = calloc(LONGEST, 1);
    FILE *file = fopen(path, "r");
    require(text && file && fread(text, 1, LONGEST - 1, file) > 0, "cannot read %s", path);
    fclose(file);
    return text;
}

/* Frees the sources. */
static void keep_program(char *sources[STAGES])
{
    const char *version = relief_glsl_version(false);
    bool known = false;
    for (int k = 0; k < program_count; k++)
        known |= strcmp(programs[k][0], sources[0] + strlen(version)) == 0;
    require(program_count < MOST_PROGRAMS, "too many programs");
    for (int stage = 0; stage < STAGES; stage++) {
        assert_memory_equal(sources[stage], version, strlen(version));
        if (!known)
            programs[program_count][stage] = strdup(sources[stage] + strlen(version));
        free(sources[stage]);
    }
    program_count += !known;
}

static void check_look_block(GLuint program)
{
    static const struct {
        const char *name;
        size_t offset;
    } members[] = {
        {"materials[1].colors[0]", offsetof(relief_look_data, materials[1].first)},
        {"materials[1].variety.last", offsetof(relief_look_data, materials[1].variety.weights[4])},
        {"materials[1].texels", offsetof(relief_look_data, materials[1].texels)},
        {"materials[1].details[1].laid.scale",
         offsetof(relief_look_data, materials[1].details[1].place.copies)},
        {"materials[1].details[1].amounts",
         offsetof(relief_look_data, materials[1].details[1].amounts)},
        {"rules[1].scatter.first", offsetof(relief_look_data, rules[1].scatter)},
        {"rules[1].gains", offsetof(relief_look_data, rules[1].gains)},
        {"noises[10].laid.phase", offsetof(relief_look_data, noises[1])},
        {"ripples[0].phase", offsetof(relief_look_data, ripples)},
        {"steepening[0]", offsetof(relief_look_data, steepening)},
        {"row_scales[0]", offsetof(relief_look_data, row_scales)},
        {"belt", offsetof(relief_look_data, tree_line)},
        {"shore", offsetof(relief_look_data, water)},
        {"deep_sea", offsetof(relief_look_data, sea)},
        {"blend_color", offsetof(relief_look_data, blend_color)}};
    GLuint block = glGetUniformBlockIndex(program, "Look");
    if (block == GL_INVALID_INDEX)
        return;
    GLint value = 0;
    glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &value);
    assert_int_equal(value, sizeof(relief_look_data));
    for (size_t k = 0; k < sizeof members / sizeof *members; k++) {
        GLuint index = GL_INVALID_INDEX;
        glGetUniformIndices(program, 1, &members[k].name, &index);
        require(index != GL_INVALID_INDEX, "there is no %s", members[k].name);
        glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &value);
        require((size_t)value == members[k].offset, "%s is at %d", members[k].name, value);
    }
    checked_blocks++;
}

static void GLAPIENTRY link_and_keep(GLuint program)
{
    GLuint shaders[STAGES];
    char *sources[STAGES] = {NULL};
    glGetAttachedShaders(program, STAGES, NULL, shaders);
    for (int k = 0; k < STAGES; k++) {
        GLint type = 0;
        GLint size = 0;
        glGetShaderiv(shaders[k], GL_SHADER_TYPE, &type);
        glGetShaderiv(shaders[k], GL_SHADER_SOURCE_LENGTH, &size);
        char **source = &sources[type == GL_FRAGMENT_SHADER];
        *source = malloc((size_t)size);
        glGetShaderSource(shaders[k], size, NULL, *source);
    }
    require(sources[0] && sources[1], "a stage is missing");
    keep_program(sources);
    link_in_driver(program);
    check_look_block(program);
}

static void draw(studio *set, const relief_look *look, const relief_draw_options *options,
                 relief_camera camera)
{
    relief_error error;
    assert_ok(relief_renderer_set_look(set->renderer, look, &error), error);
    relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
    relief_image *depth = NULL;
    relief_image_destroy(studio_capture(set, &view, options, &depth));
    relief_image_destroy(depth);
}

static const relief_camera outside = {{-300, -200, 150}, {300, 300, 100}, 60, false};

static void draw_in_scene(studio *set, const relief_look *look, relief_draw_options options)
{
    relief_view view = relief_camera_view(&outside, WIDTH, HEIGHT);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Z_UP, 1, 2000, matrices[0], matrices[1]);
    options.sky = true;
    options.output = RELIEF_OUTPUT_HDR;
    relief_error error;
    assert_ok(relief_renderer_set_look(set->renderer, look, &error) &&
                  relief_renderer_draw_in_scene(set->renderer, matrices[0], matrices[1],
                                                RELIEF_Z_UP, &options, NULL, &error),
              error);
}

static void draw_looks(studio *set, relief_draw_options options)
{
    relief_image image = {2, 1, 3, RELIEF_PIXEL_U8, .pixels = (uint8_t[]){1, 2, 3, 4, 5, 6}};
    relief_look look = relief_look_defaults();
    draw(set, &look, &options, outside);
    look.texture = &image;
    look.texture_mode = RELIEF_TEXTURE_DECAL;
    look.haze = options.quality == RELIEF_QUALITY_HIGH;
    draw(set, &look, &options, outside);
    look.water = 0;
    draw(set, &look, &options, outside);
    look.texture_mode = RELIEF_TEXTURE_BLEND;
    look.layer_count = RELIEF_MAX_LAYERS;
    for (int k = 0; k < RELIEF_MAX_LAYERS; k++)
        look.layers[k] = relief_layer_defaults((char[]){(char)('a' + k), '\0'});
    look.layers[1].image = look.layers[2].mask = look.splats[0] = &image;
    draw(set, &look, &options, outside);
    look = relief_look_defaults();
    look.background.kind = RELIEF_BACKGROUND_COLOR;
    float clip_from_world[16];
    assert_true(relief_renderer_begin_shadows(set->renderer, (relief_vec3){100, 100, 0}, 100, 16,
                                              RELIEF_Z_UP, clip_from_world, NULL));
    relief_renderer_end_shadows(set->renderer);
    draw_in_scene(set, &look, options);
    relief_renderer_clear_shadows(set->renderer);
    look.colors = RELIEF_COLORS_LEVELS;
    options.axes = true;
    options.lod.farthest = 500;
    draw(set, &look, &options, outside);
}

/* A textured, glowing and sheer triangle, and the walker: near, far and very far. */
static void draw_characters(studio *set, relief_draw_options options)
{
    float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    relief_image skin = {1, 1, 4, RELIEF_PIXEL_U8, .pixels = (uint8_t[]){9, 9, 9, 200}};
    relief_model_material material = relief_model_material_defaults();
    material.texture = 0;
    material.emission[0] = 1;
    material.blended = true;
    relief_model model = {.positions = points,
                          .texcoords = (float[]){0, 0},
                          .corners = (relief_corner[]){{0, 0, -1}, {1, 0, -1}, {2, 0, -1}},
                          .faces = &(relief_face){0, 3, 0, -1},
                          .materials = &material,
                          .textures = (relief_image *[]){&skin},
                          .position_count = 3,
                          .texcoord_count = 1,
                          .corner_count = 3,
                          .face_count = 1,
                          .material_count = 1,
                          .texture_count = 1};
    relief_keys keys = {.count = 1, .times = (double[]){0}, .positions = points};
    relief_clip *clips[] = {relief_clip_create(&model, &keys, NULL, NULL, NULL),
                            relief_clip_walker(NULL, NULL, NULL)};
    relief_look look = relief_look_defaults();
    for (int k = 0; k < 2; k++) {
        relief_figure *figure = relief_renderer_add_figure(set->renderer, clips[k], NULL);
        assert_non_null(figure);
        relief_vec3 feet = {20, 20, 0};
        relief_placement places[] = {{feet, {0, 1}, .height = 6, .rest = k},
                                     {feet, {0, 1}, .height = 0.6}};
        relief_figure_show(figure, places, 2);
        draw(set, &look, &options, (relief_camera){{20, 10, 8}, {20, 20, 4}, 60, false});
        relief_renderer_remove_figure(set->renderer, figure);
        relief_clip_destroy(clips[k]);
    }
}

/* As a host would write it. */
static void compile_lit_model(void)
{
    const char *pieces[] = {
        relief_light_glsl(),
        "#ifdef VERTEX\n"
        "out vec3 lit;\n"
        "void main() { gl_Position.xyz = lit = relief_shade(vec3(1), vec3(2), vec3(0, 0, 1)); }\n"
        "#else\n"
        "in vec3 lit;\n"
        "out vec3 color;\n"
        "void main() { color = relief_shade(lit, lit, relief_sun_direction()); }\n"
        "#endif\n",
        NULL};
    relief_error error;
    GLuint program = relief_program_create(pieces, &error);
    assert_ok(program, error);
    glDeleteProgram(program);
}

static relief_field *island(bool in_degrees)
{
    relief_field *field = test_hills(65, 65, 10, 90, 1);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] *= (float)fmax(1 - hypot(i - 32, j - 32) / 28, 0);
    if (!in_degrees)
        return field;
    studio_place(field)->place.scale.north = 64;
    for (int knot = 0; knot < RELIEF_SCALE_KNOTS; knot++)
        field->place.scale.factors[knot][0] = field->place.scale.factors[knot][1] = 1;
    return field;
}

/* By a condition that never holds. llvmpipe's anisotropic filter would take many minutes. */
static void skip_all_drawing(void)
{
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
}

static int collect_programs(void **state)
{
    studio_enter_context(state);
    skip_all_drawing();
    /* The first call makes libepoxy find the driver's function. */
    GLuint empty = glCreateProgram();
    glLinkProgram(empty);
    glDeleteProgram(empty);
    link_in_driver = epoxy_glLinkProgram;
    epoxy_glLinkProgram = link_and_keep;
    for (way which = 0; which < WAYS; which++) {
        studio set = studio_open(island(which == WAY_GPU), NULL);
        studio tuned = way_open(which, &set, NULL);
        tuned.renderer->driver.anisotropy = which == WAY_GPU ? 16 : 1;
        draw_looks(&tuned, way_options(which));
        if (which != WAY_SOFTWARE)
            draw_characters(&tuned, way_options(which));
        relief_renderer_destroy(tuned.renderer);
        studio_close(&set);
    }
    studio streamed = studio_open_streamed(island(false), NULL);
    relief_look look = relief_look_defaults();
    relief_draw_options high = way_options(WAY_SOFTWARE);
    draw(&streamed, &look, &high, outside);
    relief_image *photo = test_photo(2, 2, false);
    test_texture texture = {0};
    relief_texture_source source = test_texture_source(&texture, photo);
    look.streamed_texture = relief_texture_stream(&source, 1, NULL, NULL);
    draw(&streamed, &look, &high, outside);
    look.texture_filter = RELIEF_FILTER_NEAREST;
    draw(&streamed, &look, &high, outside);
    studio_close(&streamed);
    relief_streamed_texture_destroy(look.streamed_texture);
    relief_image_destroy(photo);
    glEndConditionalRender();
    compile_lit_model();
    keep_program((char *[]){read_text(RELIEF_SOURCE "/app/viewer/canvas.vert.glsl"),
                            read_text(RELIEF_SOURCE "/app/viewer/canvas.frag.glsl")});
    return 0;
}

static int free_programs(void **state)
{
    for (int k = 0; k < STAGES * program_count; k++)
        free(programs[k / STAGES][k % STAGES]);
    return studio_leave_context(state);
}

TEST(glslang_links_each_for_both_versions)
{
    const char *const paths[STAGES] = {"shader.vert", "shader.frag"};
    for (int k = 0; k < 2 * program_count; k++) {
        for (int stage = 0; stage < STAGES; stage++) {
            char *text = NULL;
            require(asprintf(&text, "%s%s", relief_glsl_version(k % 2), programs[k / 2][stage]) > 0,
                    "no memory");
            test_write_text(paths[stage], text);
            free(text);
        }
        process_result result = PROCESS_RUN("glslangValidator", "-l", paths[0], paths[1]);
        require(result.status == 0 && !strstr(result.out, "WARNING"),
                "glslangValidator ended with %d:\n%s%sin\n%.18s%.300s", result.status, result.out,
                result.err, relief_glsl_version(k % 2), programs[k / 2][0]);
    }
}

/* How many stages have that file's text, and also define `name` unless that is NULL. */
static int count_uses(const char *text, const char *name)
{
    int count = 0;
    for (int k = 0; k < STAGES * program_count; k++) {
        const char *source = programs[k / STAGES][k % STAGES];
        bool defines = !name;
        for (const char *at = source; name && (at = strstr(at, "#define ")); at++) {
            const char *word = at + strlen("#define ");
            defines |= strcspn(word, " \n") == strlen(name) && !strncmp(word, name, strlen(name));
        }
        count += defines && strstr(source, text);
    }
    return count;
}

static void assert_covered(const char *path)
{
    char *file = read_text(path);
    const char *text = strchr(file, '\n') + 1;
    int uses = count_uses(text, NULL);
    require(uses > 0, "no program has %s", path);
    char *lines = strdup(text);
    char *rest = lines;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "#if", 3) != 0 && strncmp(line, "#elif", 5) != 0)
            continue;
        for (char *word; (word = strsep(&line, " ()!&|=<>"));) {
            int defined = count_uses(text, word);
            require(*word < 'A' || *word > 'Z' || (defined > 0 && defined < uses),
                    "%s is never compiled %s %s", path, defined ? "without" : "with", word);
        }
    }
    free(lines);
    free(file);
}

TEST(they_cover_each_file_with_and_without_each_switch)
{
    glob_t found;
    assert_int_equal(glob(RELIEF_SOURCE "/{src,app}/{*,*/*,*/*/*}.glsl", GLOB_BRACE, NULL, &found),
                     0);
    for (size_t k = 0; k < found.gl_pathc; k++)
        if (!strstr(found.gl_pathv[k], "/host_light.glsl")) /* It is renamed as it is embedded. */
            assert_covered(found.gl_pathv[k]);
    globfree(&found);
    assert_true(checked_blocks > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(glslang_links_each_for_both_versions),
        cmocka_unit_test(they_cover_each_file_with_and_without_each_switch),
    };
    return cmocka_run_group_tests(tests, collect_programs, free_programs);
}
