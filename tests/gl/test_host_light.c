/* A host's models in relief's light, and their shadows. */
#include "host.h"
#include "support/sources.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { UNIT = 5, SIDE = 601 };

/* The host's model is a parallelogram: a corner and two edges. */
static const char card_vertex[] = "uniform mat4 view, projection; uniform mat3 card; out vec3 at;\n"
                                  "void main() {\n"
                                  "    at = card * vec3(1, gl_VertexID & 1, gl_VertexID >> 1);\n"
                                  "    gl_Position = projection * view * vec4(at, 1);\n"
                                  "}";
static const char card_fragment[] = "\nuniform mat3 card; in vec3 at; out vec4 result;\n"
                                    "void main() {\n"
                                    "    vec3 facing = normalize(cross(card[1], card[2]));\n"
                                    "    result = vec4(";

static GLuint link_card(const char *declarations, const char *color)
{
    const char *stages[2][6] = {{"#version 330 core\n", card_vertex, "", "", "", ""},
                                {"#version 330 core\n", relief_light_glsl(), declarations,
                                 card_fragment, color, ", 1); }"}};
    GLuint program = glCreateProgram();
    for (int k = 0; k < 2; k++) {
        GLuint shader = glCreateShader(k ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 6, stages[k], NULL);
        glCompileShader(shader);
        char log[2000] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        assert_string_equal(strstr(log, "error") ? log : "", "");
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

static void draw_card(GLuint program, relief_axes axes, const float view[16],
                      const float projection[16], const relief_vec3 card[3])
{
    float columns[3][3];
    for (int k = 0; k < 3; k++) {
        relief_vec3 column = relief_vec3_to_axes(card[k], axes);
        memcpy(columns[k], (float[]){(float)column.x, (float)column.y, (float)column.z},
               sizeof *columns);
    }
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, projection);
    glUniformMatrix3fv(glGetUniformLocation(program, "card"), 1, GL_FALSE, columns[0]);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glUseProgram(0);
    glDeleteVertexArrays(1, &array);
}

static relief_image *photograph_card(const host *game, const studio *set, const char *color,
                                     const relief_vec3 card[3])
{
    GLuint program = link_card("", color);
    host_begin(game, GL_RGBA32F);
    relief_error error;
    uint64_t state = studio_hash_state();
    assert_ok(relief_renderer_light_program(set->renderer, program, UNIT, game->view,
                                            game->projection, game->axes, &game->options, &error),
              error);
    assert_int_equal(studio_hash_state(), state);
    draw_card(program, game->axes, game->view, game->projection, card);
    glDeleteProgram(program);
    return host_end();
}

static relief_image *photograph_terrain(const host *game, const studio *set)
{
    host_begin(game, GL_RGBA8);
    host_draw_terrain(game, set);
    return host_end();
}

static void cast_shadow(const host *game, const studio *set, const relief_vec3 card[3])
{
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    GLuint program = link_card("", "vec3(0)");
    host_begin(game, GL_RGBA8);
    uint64_t state = studio_hash_state();
    float sun[16];
    relief_error error;
    assert_ok(relief_renderer_begin_shadows(set->renderer, relief_vec3_to_axes(card[0], game->axes),
                                            90, 512, game->axes, sun, &error),
              error);
    draw_card(program, game->axes, identity, sun, card);
    relief_renderer_end_shadows(set->renderer);
    assert_int_equal(studio_hash_state(), state);
    relief_image_destroy(host_end());
    glDeleteProgram(program);
}

/* A plain of 300 m with a step down of 40 m, under a sun 45 degrees up in the south. So at y metres
 * north, from 100 to 140, all below 140 - y is in shade. It has more samples than a software
 * renderer finds ceilings on. */
static studio open_cliff(double haze)
{
    relief_field *field = test_hills(SIDE, SIDE, 0.5, 0, 1);
    for (int k = 0; k < SIDE * SIDE; k++)
        field->heights[k] = k / SIDE <= 200 ? 40 : 0;
    relief_look look = relief_look_defaults();
    look.sun[0] = 180;
    look.sun[1] = 45;
    look.haze = haze;
    look.layer_count = 1;
    look.layers[0] = relief_layer_defaults("even");
    look.layers[0].color = (relief_color){0.4F, 0.4F, 0.4F};
    return studio_open(field, &look);
}

static const relief_camera from_the_north = {{150, 260, 120}, {150, 140, 10}, 50, false};
static const relief_vec3 tower[3] = {{140, 115, 0}, {20, 0, 0}, {0, 0, 50}};
#define SUN_SHARE "vec3(relief_sun_share(at, facing))"

static float tower_at(const host *game, const relief_image *picture, double height)
{
    return *host_pixel(game, picture, (relief_vec3){150, 115, height});
}

TEST(a_towers_top_is_in_the_sun_while_its_foot_is_in_shade)
{
    static float lower[21 * SIDE];
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        host_look(&game, from_the_north);
        studio set = open_cliff(0);
        relief_image *picture = photograph_card(&game, &set, SUN_SHARE, tower);
        assert_true(tower_at(&game, picture, 2) == 0 && tower_at(&game, picture, 21) == 0);
        assert_true(tower_at(&game, picture, 28) == 1 && tower_at(&game, picture, 48) == 1);
        relief_image_destroy(picture);

        /* With 10 m cut from the cliff, the shadow is as much lower. */
        assert_true(relief_terrain_write(relief_lod_terrain(set.lod),
                                         (relief_rect){0, 180, SIDE, 21}, lower, NULL));
        picture = photograph_card(&game, &set, SUN_SHARE, tower);
        assert_true(tower_at(&game, picture, 11) == 0 && tower_at(&game, picture, 18) == 1);
        relief_image_destroy(picture);

        picture = photograph_card(&game, &set, "vec3(dot(relief_sun_direction(), facing))", tower);
        assert_true(fabs(tower_at(&game, picture, 20) - sqrt(0.5)) < 1e-3);
        relief_image_destroy(picture);
        studio_close(&set);
    }
}

static double levels_apart(const host *game, const relief_image *first, const relief_image *second,
                           relief_vec3 point)
{
    double most = 0;
    for (int c = 0; c < 3; c++)
        most = fmax(most, 255 * fabsf(host_pixel(game, first, point)[c] -
                                      host_pixel(game, second, point)[c]));
    return most;
}

TEST(a_floor_of_the_grounds_color_looks_like_the_ground_through_haze)
{
    const relief_vec3 floor[3] = {{100, 150, 0}, {100, 0, 0}, {0, 70, 0}};
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        game.options.output = kind % 3;
        host_look(&game, from_the_north);
        studio set = open_cliff(8);
        relief_image *ground = photograph_terrain(&game, &set);
        relief_image *model =
            photograph_card(&game, &set, "relief_shade(vec3(0.133), at, facing)", floor);
        assert_true(levels_apart(&game, ground, model, (relief_vec3){150, 200, 0}) < 5);
        assert_true(levels_apart(&game, ground, model, (relief_vec3){110, 175, 0}) < 5);
        relief_image_destroy(ground);
        relief_image_destroy(model);
        studio_close(&set);
    }
}

/* Its shadow covers x from 130 to 170 and y from 125 to 180, which is partly the cliff's. */
static const relief_vec3 roof[3] = {{130, 75, 50}, {40, 0, 0}, {0, 55, 0}};

TEST(models_take_the_sun_from_the_ground_and_no_more)
{
    const relief_vec3 floor[3] = {{100, 110, 0}, {100, 0, 0}, {0, 110, 0}};
    const relief_vec3 under = {150, 170, 0};
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        game.options.output = kind < 2 ? RELIEF_OUTPUT_SRGB : RELIEF_OUTPUT_LINEAR;
        host_look(&game, from_the_north);
        studio set = open_cliff(1);
        relief_image *bare = photograph_terrain(&game, &set);
        cast_shadow(&game, &set, roof);
        relief_image *shaded = photograph_terrain(&game, &set);
        assert_true(levels_apart(&game, bare, shaded, under) > 25);
        const relief_vec3 same[] = {{150, 132, 0}, {126, 170, 0}, {174, 170, 0}, {150, 184, 0}};
        for (size_t k = 0; k < sizeof same / sizeof *same; k++)
            assert_true(levels_apart(&game, bare, shaded, same[k]) == 0);

        /* The host's own floor gets that shadow too, and the roof does not shade itself. */
        relief_image *model =
            photograph_card(&game, &set, "relief_shade(vec3(0.133), at, facing)", floor);
        assert_true(levels_apart(&game, model, shaded, under) < 9); /* The cliff hides some sky. */
        relief_image_destroy(model);
        model = photograph_card(&game, &set, SUN_SHARE, roof);
        assert_true(*host_pixel(&game, model, (relief_vec3){150, 110, 50}) == 1);
        relief_image_destroy(model);
        relief_image_destroy(shaded);

        relief_renderer_clear_shadows(set.renderer);
        shaded = photograph_terrain(&game, &set);
        assert_int_equal(host_count_changes(bare, shaded, 0), 0);
        relief_image_destroy(shaded);
        relief_image_destroy(bare);
        studio_close(&set);
    }
}

TEST(a_character_under_a_model_is_in_its_shade)
{
    relief_clip *clip = relief_clip_walker(NULL, NULL, NULL);
    host game = host_of_kind(0);
    host_look(&game, (relief_camera){{150, 150, 1.2}, {150, 153, 1.2}, 50, false});
    studio set = open_cliff(0);
    relief_placement hiker = {.feet = {150, 153, 0}, .facing = {0, -1}, .height = 1.8};
    relief_figure_show(relief_renderer_add_figure(set.renderer, clip, NULL), &hiker, 1);
    relief_image *bare = photograph_terrain(&game, &set);
    cast_shadow(&game, &set, roof);
    relief_image *shaded = photograph_terrain(&game, &set);
    assert_true(levels_apart(&game, bare, shaded, (relief_vec3){150, 153, 1.2}) > 25);
    relief_image_destroy(shaded);
    relief_image_destroy(bare);
    studio_close(&set);
    relief_clip_destroy(clip);
}

/* Every line that starts in the first column declares a global or a macro. */
TEST(the_glsl_leaves_every_other_name_to_the_host)
{
    int declarations = 0;
    for (const char *line = relief_light_glsl(); line; line = strchr(line + 1, '\n')) {
        const char *text = line + 1;
        if (!isalpha(*text) && strncmp(text, "#define", 7) != 0 && strncmp(text, "#ifdef", 6) != 0)
            continue;
        const char *name = strstr(text, " relief_");
        bool is_own = name && name < text + strcspn(text, "([=;{\n");
        assert_true(is_own || strncmp(text, "#ifdef GL_", 10) == 0 ||
                    strncmp(text, "precision ", 10) == 0);
        declarations++;
    }
    assert_true(declarations > 50);
    glDeleteProgram(link_card("uniform float haze, horizon, sun_direction, seen, show, GLOW, sqrtf;"
                              "struct ViewRay { int FORMULA, PATTERN_MEAN, atmosphere; };",
                              "relief_shade(vec3(haze + seen), at, facing)"));
}

TEST(bad_arguments_are_refused)
{
    host game = host_of_kind(0);
    host_look(&game, from_the_north);
    studio set = studio_open(test_hills(20, 20, 2, 5, 1), NULL);
    GLuint program = link_card("", SUN_SHARE);
    const int cases[][2] = {{0, 0}, {(int)program, -1}, {(int)program, 100000}};
    relief_error error;
    for (int k = 0; k < 3; k++)
        assert_false(relief_renderer_light_program(set.renderer, (unsigned)cases[k][0], cases[k][1],
                                                   game.view, game.projection, game.axes,
                                                   &game.options, &error));
    float sun[16];
    relief_vec3 center = {0, 0, 0};
    relief_axes up = RELIEF_Z_UP;
    assert_false(relief_renderer_begin_shadows(set.renderer, center, NAN, 64, up, sun, &error));
    assert_false(relief_renderer_begin_shadows(set.renderer, center, 9, 1 << 30, up, sun, &error));
    assert_true(relief_renderer_begin_shadows(set.renderer, center, 9, 64, up, sun, &error));
    assert_false(relief_renderer_begin_shadows(set.renderer, center, 9, 64, up, sun, &error));
    assert_int_equal(error.status, RELIEF_ERROR_ARGUMENT);
    relief_renderer_end_shadows(set.renderer);
    glDeleteProgram(program);
    studio_close(&set);
}

TEST(a_white_model_turns_blue_with_distance_under_water)
{
    host game = host_of_kind(0);
    studio set = open_cliff(0);
    relief_look look = relief_look_defaults();
    look.water = 30;
    assert_true(relief_renderer_set_look(set.renderer, &look, NULL));
    for (int far = 0; far < 2; far++) {
        host_look(&game, (relief_camera){{150, far ? 165 : 118, 10}, {150, 115, 10}, 50, false});
        relief_image *picture = photograph_card(&game, &set, "relief_seen(vec3(0.3), at)", tower);
        const float *pixel = host_pixel(&game, picture, (relief_vec3){150, 115, 10});
        assert_int_equal(pixel[0] < 0.4 * pixel[2], far);
        relief_image_destroy(picture);
    }
    studio_close(&set);
}

TEST(an_origin_far_out_moves_the_hosts_whole_scene)
{
    const relief_vec3 floor[3] = {{100, 110, 0}, {100, 0, 0}, {0, 110, 0}};
    const relief_vec3 under = {150, 170, 0};
    relief_terrain_source source = test_butte_source();
    relief_terrain *terrain = relief_terrain_stream(&source, 300, NULL, NULL);
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 180;
    look.sun[1] = 45;
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        host game = host_of_kind(kind);
        host_look(&game, from_the_north);
        studio set = {.lod = relief_lod_create_on(terrain, NULL)};
        set.renderer = relief_renderer_create(set.lod, NULL, NULL);
        assert_true(relief_renderer_set_look(set.renderer, &look, NULL));
        relief_renderer_set_origin(set.renderer, 1e9, -1e9);
        relief_rect spot = {100000018, -99999983, 3, 3};
        assert_true(relief_terrain_paint_color(terrain, spot, (relief_color){1, 0, 0}, NULL, NULL));
        relief_image *bare = photograph_terrain(&game, &set);
        const float *red = host_pixel(&game, bare, (relief_vec3){190, 180, 0});
        assert_true(red[0] > 2 * red[1]);
        cast_shadow(&game, &set, roof);
        relief_image *shaded = photograph_terrain(&game, &set);
        double darker = levels_apart(&game, bare, shaded, under);
        require(darker > 25, "kind %d: the shadow is %g levels darker", kind, darker);
        assert_true(levels_apart(&game, bare, shaded, (relief_vec3){126, 170, 0}) == 0);
        relief_image *model = photograph_card(&game, &set, SUN_SHARE, floor);
        assert_true(*host_pixel(&game, model, under) == 0);
        assert_true(*host_pixel(&game, model, (relief_vec3){126, 170, 0}) == 1);
        relief_image_destroy(model);
        relief_image_destroy(shaded);
        relief_image_destroy(bare);
        relief_renderer_destroy(set.renderer);
        relief_lod_destroy(set.lod);
    }
    relief_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_towers_top_is_in_the_sun_while_its_foot_is_in_shade),
        cmocka_unit_test(a_floor_of_the_grounds_color_looks_like_the_ground_through_haze),
        cmocka_unit_test(models_take_the_sun_from_the_ground_and_no_more),
        cmocka_unit_test(a_character_under_a_model_is_in_its_shade),
        cmocka_unit_test(the_glsl_leaves_every_other_name_to_the_host),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_white_model_turns_blue_with_distance_under_water),
        cmocka_unit_test(an_origin_far_out_moves_the_hosts_whole_scene),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
