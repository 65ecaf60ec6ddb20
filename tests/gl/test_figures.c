#include "studio.h"

typedef struct scene {
    studio set;
    relief_clip *clip;
    relief_figure *figure;
} scene;

/* A plain, 200 m a side, with a bank 10 m high from y = 140 to 180. The sun is in the west. */
static scene open_scene(relief_clip *clip, double haze)
{
    relief_field *field = relief_field_create(101, 101, 2, 2, NULL);
    require(field && clip, "no memory");
    for (size_t k = 0; k < relief_field_samples(field); k++)
        field->heights[k] = k / 101 >= 70 && k / 101 <= 90 ? 10 : 0;
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 270;
    look.sun[1] = 45;
    look.haze = haze;
    scene made = {studio_open(field, &look), clip, NULL};
    relief_error error;
    made.figure = relief_renderer_add_figure(made.set.renderer, clip, &error);
    assert_ok(made.figure, error);
    return made;
}

static void close_scene(scene *made)
{
    studio_close(&made->set);
    relief_clip_destroy(made->clip);
}

static relief_placement standing(double x, double y)
{
    return (relief_placement){.feet = {x, y, 0}, .facing = {0, -1}, .height = 1.8};
}

static relief_view view_from(relief_vec3 eye, relief_vec3 look)
{
    return relief_camera_view(&(relief_camera){eye, look, 40, false}, STUDIO_WIDTH, STUDIO_HEIGHT);
}

static const uint8_t *pixel_at(const relief_image *image, const relief_view *view,
                               relief_vec3 point)
{
    relief_vec3 at = relief_view_project(view, point);
    return (const uint8_t *)relief_image_row(image, (int)at.y) + 4 * (size_t)at.x;
}

static relief_image *capture(scene *made, const relief_view *view, relief_image **depth)
{
    relief_draw_options options = relief_draw_defaults();
    return studio_capture(&made->set, view, &options, depth);
}

TEST(the_gpu_draws_the_pose_that_the_library_gives)
{
    scene made = open_scene(relief_clip_walker(NULL, NULL, NULL), 0);
    const relief_model *model = made.clip->model;
    relief_view view = view_from((relief_vec3){100, 97, 0.9}, (relief_vec3){100, 100, 0.9});
    for (int step = 0; step < 4; step++) {
        relief_placement at = standing(100, 100);
        at.facing[0] = 1; /* Its +z goes east, and so its +x north. */
        at.facing[1] = 0;
        at.seconds = 0.123 + 0.2 * step;
        relief_figure_show(made.figure, &at, 1);
        relief_image *depth = NULL;
        relief_image_destroy(capture(&made, &view, &depth));
        relief_clip_pose(made.clip, at.seconds, model->positions, NULL);
        double expected[2] = {INFINITY, -INFINITY};
        for (size_t k = 0; k < model->position_count; k++) {
            relief_vec3 p = relief_point_at(model->positions, k);
            relief_vec3 seen = relief_view_project(&view, (relief_vec3){100 + p.z, 100 + p.x, p.y});
            expected[0] = fmin(expected[0], seen.x);
            expected[1] = fmax(expected[1], seen.x);
        }
        double drawn[2] = {INFINITY, -INFINITY};
        for (int k = 0; k < STUDIO_WIDTH * STUDIO_HEIGHT; k++) {
            int row = k / STUDIO_WIDTH;
            double metres = ((const float *)depth->pixels)[k];
            if (metres > 0 && metres < 4 &&
                0.9 + metres * (view.axis_y - row - 0.5) / view.focal > 0.004) {
                drawn[0] = fmin(drawn[0], k % STUDIO_WIDTH);
                drawn[1] = fmax(drawn[1], k % STUDIO_WIDTH + 1);
            }
        }
        assert_near(drawn[0], expected[0], 1.5);
        assert_near(drawn[1], expected[1], 1.5);
        relief_image_destroy(depth);
    }
    close_scene(&made);
}

TEST(a_shadow_falls_away_from_the_sun_near_and_far)
{
    scene made = open_scene(relief_clip_walker(NULL, NULL, NULL), 0);
    relief_placement at = standing(100, 100);
    for (int far = 0; far < 2; far++) {
        relief_view view = view_from((relief_vec3){100, far ? 92 : 96, far ? 12 : 4}, at.feet);
        relief_figure_show(made.figure, NULL, 0);
        relief_image *empty = capture(&made, &view, NULL);
        relief_figure_show(made.figure, &at, 1);
        relief_image *shown = capture(&made, &view, NULL);
        relief_vec3 east = {101.1, 100, 0};
        relief_vec3 west = {98.9, 100, 0};
        relief_vec3 beyond = {102.4, 100, 0};
        assert_true(pixel_at(shown, &view, east)[0] < 0.8 * pixel_at(empty, &view, east)[0]);
        assert_memory_equal(pixel_at(shown, &view, west), pixel_at(empty, &view, west), 4);
        assert_memory_equal(pixel_at(shown, &view, beyond), pixel_at(empty, &view, beyond), 4);
        relief_image_destroy(empty);
        relief_image_destroy(shown);
    }
    close_scene(&made);
}

static relief_draw_stats count_drawn(scene *made, const relief_view *view, relief_placement at)
{
    relief_figure_show(made->figure, &at, 1);
    relief_draw_options options = relief_draw_defaults();
    relief_draw_stats stats;
    relief_error error;
    assert_ok(relief_renderer_draw(made->set.renderer, view, &options, &stats, &error), error);
    relief_figure_show(made->figure, NULL, 0);
    return stats;
}

TEST(characters_are_simplified_with_distance_and_culled_behind_hills)
{
    scene made = open_scene(relief_clip_walker(NULL, NULL, NULL), 0);
    relief_view view = view_from((relief_vec3){100, 100, 1.5}, (relief_vec3){100, 140, 1});
    size_t whole = made.clip->triangle_count;
    assert_true(count_drawn(&made, &view, standing(100, 102)).character_triangles > whole / 2);
    relief_draw_stats far = count_drawn(&made, &view, standing(100, 130));
    assert_int_equal(far.characters, 1);
    assert_in_range(far.character_triangles, 16, whole / 20);
    assert_int_equal(count_drawn(&made, &view, standing(100, 80)).characters, 0);
    relief_view at_bank = view_from((relief_vec3){100, 120, 1.5}, (relief_vec3){100, 140, 4});
    relief_placement behind = standing(112, 195);
    assert_int_equal(count_drawn(&made, &at_bank, behind).characters, 0);
    behind.feet.z = 32; /* Over it, and still in the picture. */
    assert_int_equal(count_drawn(&made, &at_bank, behind).characters, 1);
    assert_int_equal(count_drawn(&made, &view, standing(NAN, 130)).characters, 0);
    relief_renderer_remove_figure(made.set.renderer, made.figure);
    close_scene(&made);
}

/* The jacket's red less its blue, for a walker at that place seen from 4 m to the south-west. */
static int redness(double haze, double x, double y)
{
    scene made = open_scene(relief_clip_walker(NULL, NULL, NULL), haze);
    relief_placement at = standing(x, y);
    relief_vec3 chest = {x, y, 1.15};
    relief_view view = view_from((relief_vec3){x - 1, y - 4, 1.15}, chest);
    relief_figure_show(made.figure, &at, 1);
    relief_image *image = capture(&made, &view, NULL);
    int difference = pixel_at(image, &view, chest)[0] - pixel_at(image, &view, chest)[2];
    relief_image_destroy(image);
    close_scene(&made);
    return difference;
}

TEST(haze_washes_a_character_out)
{
    int clear = redness(0, 100, 100);
    assert_true(clear > 50);
    assert_true(redness(100, 100, 100) < clear - 10);
}

TEST(characters_draw_in_a_hosts_scene_and_keep_its_framebuffer)
{
    scene made = open_scene(relief_clip_walker(NULL, NULL, NULL), 0);
    relief_view view = view_from((relief_vec3){100, 96, 1.15}, (relief_vec3){100, 100, 1.15});
    relief_placement at = standing(100, 100);
    relief_figure_show(made.figure, &at, 1);
    float matrices[2][16];
    relief_view_matrices(&view, RELIEF_Y_UP, 1, 1000, matrices[0], matrices[1]);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, STUDIO_WIDTH, STUDIO_HEIGHT);
    for (int walled = 0; walled < 2; walled++) {
        glClearDepth(walled ? 0.5 : 1); /* A wall at 2 m. */
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        relief_draw_options options = relief_draw_defaults();
        relief_error error;
        assert_ok(relief_renderer_draw_in_scene(made.set.renderer, matrices[0], matrices[1],
                                                RELIEF_Y_UP, &options, NULL, &error),
                  error);
        uint8_t color[4];
        float depth = 0;
        glReadPixels(STUDIO_WIDTH / 2, STUDIO_HEIGHT / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, color);
        glReadPixels(STUDIO_WIDTH / 2, STUDIO_HEIGHT / 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT,
                     &depth);
        assert_int_equal(color[0] > color[2] + 50, !walled);
        assert_near(1000 / (1000 - 999 * depth), walled ? 2 : 3.87, 0.05);
        assert_true(glIsEnabled(GL_SCISSOR_TEST));
    }
    glDisable(GL_SCISSOR_TEST);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    close_scene(&made);
}

TEST(a_texture_is_upright_near_and_its_color_far)
{
    relief_clip *clip = relief_clip_walker(NULL, NULL, NULL);
    require(clip, "no memory");
    relief_model *model = clip->model;
    model->texcoords = calloc(model->position_count, sizeof(float[2]));
    model->textures = calloc(1, sizeof(relief_image *));
    require(model->texcoords && model->textures, "no memory");
    relief_image *skin = model->textures[model->texture_count++] =
        relief_image_create(1, 64, 4, RELIEF_PIXEL_U8, NULL);
    for (int row = 0; row < 64; row++) /* Green above blue. */
        memcpy(relief_image_row(skin, row),
               (uint8_t[]){0, row < 32 ? 255 : 0, row < 32 ? 0 : 255, 255}, 4);
    for (size_t k = 0; k < model->corner_count; k++) {
        size_t at = (size_t)(model->corners[k].texcoord = model->corners[k].position);
        model->texcoords[2 * at + 1] = 0.05F + model->positions[3 * at + 1] / 2;
    }
    for (size_t k = 0; k < model->material_count; k++) {
        model->materials[k].texture = 0;
        memcpy(model->materials[k].color, (float[]){1, 1, 1}, sizeof(float[3]));
    }
    scene made = open_scene(clip, 0);
    relief_placement at = standing(100, 100);
    at.rest = 1;
    relief_figure_show(made.figure, &at, 1);
    for (int far = 0; far < 2; far++) {
        relief_view view =
            view_from((relief_vec3){100, far ? 90 : 97, 1}, (relief_vec3){100, 100, 1});
        relief_image *image = capture(&made, &view, NULL);
        const uint8_t *chest = pixel_at(image, &view, (relief_vec3){100, 100, 1.3});
        const uint8_t *knee = pixel_at(image, &view, (relief_vec3){100.1, 100, 0.5});
        assert_true(chest[1] > chest[2] + 50 && knee[2] > knee[1] + 50);
        relief_image_destroy(image);
    }
    close_scene(&made);
}

/* An upright sheet, 1.8 m high and twice as long, that reaches from its back to its front. Its
 * texture's u runs from 0 to 2 over a red texel and a green one. */
static relief_clip *sheet(relief_model_material material)
{
    float points[] = {0, 0, -1.8F, 0, 0, 1.8F, 0, 1.8F, 1.8F, 0, 1.8F, -1.8F};
    relief_image skin = {.width = 2,
                         .height = 1,
                         .channels = 4,
                         .pixels = (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255}};
    relief_model model = {.positions = points,
                          .texcoords = (float[]){0, 0, 2, 0},
                          .corners =
                              (relief_corner[]){{0, 0, -1}, {1, 1, -1}, {2, 1, -1}, {3, 0, -1}},
                          .faces = &(relief_face){0, 4, 0, -1},
                          .materials = &material,
                          .textures = (relief_image *[]){&skin},
                          .position_count = 4,
                          .texcoord_count = 2,
                          .corner_count = 4,
                          .face_count = 1,
                          .material_count = 1,
                          .texture_count = 1};
    relief_keys keys = {.count = 1, .times = (double[]){0}, .positions = points};
    return relief_clip_create(&model, &keys, NULL, NULL, NULL);
}

/* Red less green at a point of a sheet that faces east, so many metres ahead of its feet and up. */
static int tint_of_sheet(relief_model_material material, double slope, double ahead, double up)
{
    scene made = open_scene(sheet(material), 0);
    relief_placement at = {.feet = {100, 20, 2}, .facing = {1, 0}, .slope = {slope}, .height = 1.8};
    relief_view view = view_from((relief_vec3){100, 27, 2}, (relief_vec3){100, 20, 3});
    relief_figure_show(made.figure, &at, 1);
    relief_image *image = capture(&made, &view, NULL);
    const uint8_t *pixel = pixel_at(image, &view, (relief_vec3){100 + ahead, 20, 2 + up});
    int tint = pixel[0] - pixel[1];
    relief_image_destroy(image);
    close_scene(&made);
    return tint;
}

static relief_model_material red(void)
{
    relief_model_material material = relief_model_material_defaults();
    material.color[1] = material.color[2] = 0;
    return material;
}

TEST(a_long_body_is_pitched_on_a_slope_and_not_sheared)
{
    /* At 45°, its top front corner is at (0, 2.5). Sheared, it would be at (1.8, 3.6). */
    assert_true(tint_of_sheet(red(), 1, 0, 2.3) > 50);
    assert_true(tint_of_sheet(red(), 1, 1.6, 2.3) < 20);
}

TEST(alpha_cuts_out_or_blends_with_the_sky)
{
    relief_model_material material = red();
    material.opacity = 0.3F;
    int solid = tint_of_sheet(material, 0, 0, 1);
    material.cutout = true;
    int sky = tint_of_sheet(material, 0, 0, 1);
    assert_true(solid > sky + 50);
    material.cutoff = 0.3F;
    assert_int_equal(tint_of_sheet(material, 0, 0, 1), solid);
    material.blended = true;
    assert_near(tint_of_sheet(material, 0, 0, 1), 0.3 * solid + 0.7 * sky, 3);
}

TEST(a_texture_wraps_as_its_material_says)
{
    relief_model_material material = relief_model_material_defaults();
    material.texture = 0;
    for (material.wrap[0] = 0; material.wrap[0] <= RELIEF_WRAP_MIRROR; material.wrap[0]++) {
        /* At u = 1.25 and 1.75. */
        assert_int_equal(tint_of_sheet(material, 0, 0.45, 1) > 0,
                         material.wrap[0] == RELIEF_WRAP_REPEAT);
        assert_int_equal(tint_of_sheet(material, 0, 1.35, 1) > 0,
                         material.wrap[0] == RELIEF_WRAP_MIRROR);
    }
}

TEST(a_single_sided_face_shows_from_the_front_alone)
{
    relief_model_material material = red(); /* Its front is to the south. */
    assert_true(tint_of_sheet(material, 0, 0, 1) > 50);
    material.single_sided = true;
    assert_true(tint_of_sheet(material, 0, 0, 1) < 20);
}

TEST(a_black_material_shows_its_emission)
{
    relief_model_material material = red();
    material.color[0] = 0;
    material.emission[0] = 1;
    assert_true(tint_of_sheet(material, 0, 0, 1) > 100);
    material.emission[1] = 1;
    material.emission_texture = 0;
    assert_true(tint_of_sheet(material, 0, 0.45, 1) > 100);
    assert_true(tint_of_sheet(material, 0, 1.35, 1) < -100);
}

/* An upright square, checkered with two materials below and two others above, so that only a far
 * level can simplify it. */
static relief_clip *pane(relief_model_material materials[4])
{
    enum { CELLS = 12, SIDE = CELLS + 1, POINTS = SIDE * SIDE, FACES = CELLS * CELLS };
    float points[3 * POINTS];
    relief_corner corners[FACES][4];
    relief_face faces[FACES];
    for (int k = 0; k < POINTS; k++) {
        int row = k / SIDE;
        relief_point_set(points, (size_t)k, relief_vec3_make(k % SIDE, row, 0));
    }
    for (int k = 0; k < FACES; k++) {
        int first = k / CELLS * SIDE + k % CELLS;
        int around[] = {first, first + 1, first + SIDE + 1, first + SIDE};
        for (int corner = 0; corner < 4; corner++)
            corners[k][corner] = (relief_corner){around[corner], -1, -1};
        faces[k] = (relief_face){4 * (uint32_t)k, 4, 2 * (k >= FACES / 2) + first % 2, -1};
    }
    relief_model model = {.positions = points,
                          .corners = corners[0],
                          .faces = faces,
                          .materials = materials,
                          .position_count = POINTS,
                          .corner_count = 4 * (size_t)FACES,
                          .face_count = FACES,
                          .material_count = 4};
    relief_keys keys = {.count = 1, .times = (double[]){0}, .positions = points};
    return relief_clip_create(&model, &keys, NULL, NULL, NULL);
}

TEST(sheets_and_sheer_parts_outlast_distance_from_either_side)
{
    relief_model_material materials[] = {red(), red(), red(), red()};
    materials[1].color[1] = materials[3].color[1] = 1e-6F;
    materials[2].blended = materials[3].blended = true;
    materials[2].opacity = materials[3].opacity = 0.3F;
    scene made = open_scene(pane(materials), 0);
    relief_draw_options whole = relief_draw_defaults();
    whole.lod.method = RELIEF_LOD_FULL;
    relief_view view = view_from((relief_vec3){100, 40, 2}, (relief_vec3){100, 20, 3});
    for (int side = -1; side <= 1; side += 2) {
        relief_placement at = {.feet = {100, 20, 2}, .facing = {0, side}, .height = 1.8};
        assert_true(count_drawn(&made, &view, at).character_triangles < 100);
        relief_figure_show(made.figure, &at, 1);
        relief_image *far = capture(&made, &view, NULL);
        relief_image *near = studio_capture(&made.set, &view, &whole, NULL);
        for (int upper = 0; upper < 2; upper++) {
            relief_vec3 point = {100, 20, 2.45 + 0.9 * upper};
            for (int c = 0; c < 3; c++)
                assert_near(pixel_at(far, &view, point)[c], pixel_at(near, &view, point)[c], 3);
        }
        relief_image_destroy(far);
        relief_image_destroy(near);
    }
    close_scene(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gpu_draws_the_pose_that_the_library_gives),
        cmocka_unit_test(a_shadow_falls_away_from_the_sun_near_and_far),
        cmocka_unit_test(characters_are_simplified_with_distance_and_culled_behind_hills),
        cmocka_unit_test(haze_washes_a_character_out),
        cmocka_unit_test(characters_draw_in_a_hosts_scene_and_keep_its_framebuffer),
        cmocka_unit_test(a_texture_is_upright_near_and_its_color_far),
        cmocka_unit_test(a_long_body_is_pitched_on_a_slope_and_not_sheared),
        cmocka_unit_test(alpha_cuts_out_or_blends_with_the_sky),
        cmocka_unit_test(a_texture_wraps_as_its_material_says),
        cmocka_unit_test(a_single_sided_face_shows_from_the_front_alone),
        cmocka_unit_test(a_black_material_shows_its_emission),
        cmocka_unit_test(sheets_and_sheer_parts_outlast_distance_from_either_side),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
