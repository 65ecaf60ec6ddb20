#include "studio.h"
#include "support/pixel_error.h"

#define NEAR 1.0
#define FAR 2000.0

/* Draws over a depth buffer that the host has filled with a wall, and returns metres of depth. */
static void draw_over_wall(studio *set, const relief_view *view, relief_axes axes, double wall,
                           float depth[STUDIO_HEIGHT][STUDIO_WIDTH])
{
    float matrices[2][16];
    relief_view_matrices(view, axes, NEAR, FAR, matrices[0], matrices[1]);
    float cleared = (float)((wall - NEAR) / (FAR - NEAR) * (view->ortho ? 1 : FAR / wall));
    glClearDepth(cleared);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    relief_draw_options options = relief_draw_defaults();
    relief_error error;
    assert_ok(relief_renderer_draw_in_scene(set->renderer, matrices[0], matrices[1], axes, &options,
                                            NULL, &error),
              error);
    for (int y = 0; y < STUDIO_HEIGHT; y++) {
        float *row = depth[STUDIO_HEIGHT - 1 - y];
        glReadPixels(0, y, STUDIO_WIDTH, 1, GL_DEPTH_COMPONENT, GL_FLOAT, row);
        for (int x = 0; x < STUDIO_WIDTH; x++)
            row[x] = row[x] == cleared ? 0
                     : view->ortho     ? (float)(NEAR + row[x] * (FAR - NEAR))
                                       : (float)(FAR * NEAR / (FAR - row[x] * (FAR - NEAR)));
    }
}

TEST(terrain_and_the_host_hide_each_other_by_ordinary_depth)
{
    static float depth[STUDIO_HEIGHT][STUDIO_WIDTH];
    studio set = studio_open(test_hills(150, 120, 2, 40, 6), NULL);
    for (int k = 0; k < 4; k++) {
        relief_camera camera = {
            {60, 50, k < 2 ? 60 : 200}, {150, 120, 10}, k < 2 ? 60 : 20, k >= 2};
        relief_view centered = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
        relief_view view = relief_view_crop(&centered, 30, 10, STUDIO_WIDTH, STUDIO_HEIGHT);
        relief_axes axes = k % 2 ? RELIEF_Y_UP : RELIEF_Z_UP;
        draw_over_wall(&set, &view, axes, FAR, depth);
        pixel_error open =
            pixel_error_measure(relief_lod_pyramid(set.lod), &view, (float *)depth, 5);
        assert_true(open.cover > 0.3 && open.worst < 2.25 && open.buried < 2.25);
        draw_over_wall(&set, &view, axes, k < 2 ? 100 : 215, depth);
        double cover =
            pixel_error_measure(relief_lod_pyramid(set.lod), &view, (float *)depth, 5).cover;
        assert_true(cover > 0.05 && cover < open.cover - 0.05);
    }
    studio_close(&set);
}

TEST(an_odd_host_state_is_neither_felt_nor_changed)
{
    relief_camera camera = {{10, -40, 60}, {60, 60, 0}, 60, false};
    relief_view view = relief_camera_view(&camera, STUDIO_WIDTH, STUDIO_HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = RELIEF_QUALITY_HIGH;
    options.wireframe = true;
    studio set = studio_open(test_hills(60, 60, 2, 20, 6), NULL);
    relief_image *expected = studio_capture(&set, &view, &options, NULL);
    studio_close(&set);

    GLuint buffer = 0;
    GLuint texture = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_PACK_ROW_LENGTH, 9);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_COLOR, GL_ONE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glDepthMask(GL_FALSE);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    glViewport(3, 4, 100, 50);
    uint64_t before = studio_hash_state();

    set = studio_open(test_hills(60, 60, 2, 20, 6), NULL);
    relief_image *picture = studio_capture(&set, &view, &options, NULL);
    assert_int_equal(studio_count_changes(picture, expected, 0), 0);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Y_UP, NEAR, FAR, matrices[0], matrices[1]);
    assert_true(relief_renderer_draw(set.renderer, &view, &options, NULL, NULL));
    assert_true(relief_renderer_draw_in_scene(set.renderer, matrices[0], matrices[1], RELIEF_Y_UP,
                                              &options, NULL, NULL));
    studio_close(&set);
    assert_int_equal(studio_hash_state(), before);
    relief_image_destroy(picture);
    relief_image_destroy(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terrain_and_the_host_hide_each_other_by_ordinary_depth),
        cmocka_unit_test(an_odd_host_state_is_neither_felt_nor_changed),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
