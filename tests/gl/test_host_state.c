/* The passes that `high` makes off screen neither feel nor change what a host has bound. */
#include "ways.h"

enum { UNITS = 16, BLOCK_START = 256, BLOCK_SIZE = 64 };
enum { LEFT = 100, BOTTOM = 40, WIDTH = 120, HEIGHT = 70 }; /* Of the host's scissor. */

typedef struct host {
    GLuint flat[UNITS], arrays[UNITS], samplers[UNITS], buffer;
} host;

static host bind_everything(void)
{
    host own;
    glGenTextures(UNITS, own.flat);
    glGenTextures(UNITS, own.arrays);
    glGenSamplers(UNITS, own.samplers);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, own.flat[unit]);
        glBindTexture(GL_TEXTURE_2D_ARRAY, own.arrays[unit]);
        glBindSampler(unit, own.samplers[unit]);
    }
    glGenBuffers(1, &own.buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, own.buffer);
    glBufferData(GL_UNIFORM_BUFFER, BLOCK_START + BLOCK_SIZE, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, own.buffer, BLOCK_START, BLOCK_SIZE);
    glBindBuffer(GL_UNIFORM_BUFFER, 0);
    glBindBuffer(GL_COPY_READ_BUFFER, own.buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, own.buffer);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 3);
    glScissor(LEFT, BOTTOM, WIDTH, HEIGHT);
    glStencilFunc(GL_NEVER, 0, 0);
    glBlendFunc(GL_ZERO, GL_ZERO);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    return own;
}

static void set_switches(void (*set)(GLenum))
{
    const GLenum names[] = {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_BLEND, GL_CULL_FACE};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        set(names[k]);
}

static void assert_integer(GLenum name, GLuint expected)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    require((GLuint)value == expected, "0x%x is %d, not %u", name, value, expected);
}

static void check_and_unbind(host *own)
{
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        assert_integer(GL_TEXTURE_BINDING_2D, own->flat[unit]);
        assert_integer(GL_TEXTURE_BINDING_2D_ARRAY, own->arrays[unit]);
        assert_integer(GL_SAMPLER_BINDING, own->samplers[unit]);
    }
    GLint range[3];
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, &range[0]);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_START, 0, &range[1]);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, 0, &range[2]);
    assert_true((GLuint)range[0] == own->buffer && range[1] == BLOCK_START &&
                range[2] == BLOCK_SIZE);
    assert_integer(GL_UNIFORM_BUFFER_BINDING, 0);
    assert_integer(GL_COPY_READ_BUFFER, own->buffer);
    assert_integer(GL_UNPACK_SKIP_IMAGES, 3);
    assert_integer(GL_STENCIL_TEST, GL_TRUE);
    glDeleteTextures(UNITS, own->flat);
    glDeleteTextures(UNITS, own->arrays);
    glDeleteSamplers(UNITS, own->samplers);
    glDeleteBuffers(1, &own->buffer);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

/* Pictures from a new renderer: what lies within the scissor in the host's scene, and a capture. */
static void draw_twice(const studio *set, way which, const relief_look *look,
                       relief_image *pictures[2])
{
    relief_camera camera = {{100, -200, 400}, {300, 300, 0}, 60, false};
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = way_options(which);
    options.complete = true;
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Z_UP, 10, 2000, matrices[0], matrices[1]);
    studio drawn = way_open(which, set, look);
    assert_true(relief_renderer_draw_in_scene(drawn.renderer, matrices[0], matrices[1], RELIEF_Z_UP,
                                              &options, NULL, NULL));
    pictures[0] = relief_image_create(WIDTH, HEIGHT, 4, RELIEF_PIXEL_U8, NULL);
    require(pictures[0], "no memory");
    glReadPixels(LEFT, BOTTOM, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pictures[0]->pixels);
    view = relief_view_crop(&view, LEFT, BOTTOM, WIDTH, HEIGHT);
    pictures[1] = studio_capture(&drawn, &view, &options, NULL);
    relief_renderer_destroy(drawn.renderer);
}

TEST(bindings_and_tests_of_the_host_are_neither_felt_nor_changed)
{
    relief_image image = {2, 1, 3, RELIEF_PIXEL_U8, .pixels = (uint8_t[]){250, 99, 9, 90, 200, 99}};
    relief_look look = relief_look_defaults();
    look.sun[1] = 10;
    look.sun[0] = 200;
    look.layer_count = 2;
    look.layers[0] = relief_layer_defaults("rock");
    look.layers[1] = relief_layer_defaults("tiles");
    look.layers[1].image = look.layers[1].mask = look.texture = &image;
    look.texture_mode = RELIEF_TEXTURE_BLEND;
    studio set = studio_open(test_hills(65, 65, 10, 150, 6), NULL);
    assert_true(relief_terrain_paint_color(relief_lod_terrain(set.lod), (relief_rect){25, 25, 9, 9},
                                           (relief_color){1, 0, 0}, NULL, NULL));
    for (way which = 0; which < WAYS; which++) {
        relief_image *expected[2];
        relief_image *pictures[2];
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_twice(&set, which, &look, expected);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        host own = bind_everything();
        set_switches(glEnable);
        uint64_t before = studio_hash_state();
        draw_twice(&set, which, &look, pictures);
        assert_int_equal(studio_hash_state(), before);
        check_and_unbind(&own);
        set_switches(glDisable);
        uint8_t beside[4];
        glReadPixels(LEFT + WIDTH / 2, BOTTOM + HEIGHT, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, beside);
        assert_int_equal(beside[3], 0);
        assert_int_equal(((uint8_t *)relief_image_row(pictures[0], HEIGHT - 1))[2 * WIDTH + 3],
                         255);
        for (int k = 0; k < 2; k++) {
            assert_int_equal(studio_count_changes(pictures[k], expected[k], 0), 0);
            relief_image_destroy(pictures[k]);
            relief_image_destroy(expected[k]);
        }
    }
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bindings_and_tests_of_the_host_are_neither_felt_nor_changed),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
