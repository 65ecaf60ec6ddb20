/* What `high` keeps from frame to frame never shows: each frame, with no waiting, is the picture
 * that a new renderer takes. */
#include "gl/renderer.h"
#include "ways.h"

enum { WIDTH = 128, HEIGHT = 72, COLUMNS = 770, ROWS = 400, CELL = 4 };

typedef struct game {
    studio set, kept[WAYS];
    relief_look look;
    relief_camera camera;
    int most_layers; /* Of the driver, or 0 for its own. */
} game;

static studio open_renderer(const game *played, way which)
{
    studio made = way_open(which, &played->set, &played->look);
    if (played->most_layers)
        made.renderer->driver.most_layers = played->most_layers;
    return made;
}

static game open_game(int most_layers)
{
    game played = {.set = studio_open(test_hills(COLUMNS, ROWS, CELL, 300, 5), NULL),
                   .look = relief_look_defaults(),
                   .most_layers = most_layers};
    played.look.background.kind = RELIEF_BACKGROUND_COLOR;
    for (way which = WAY_SOFTWARE; which < WAYS; which++)
        played.kept[which] = open_renderer(&played, which);
    return played;
}

static void close_game(game *played)
{
    for (way which = WAY_SOFTWARE; which < WAYS; which++)
        relief_renderer_destroy(played->kept[which].renderer);
    studio_close(&played->set);
}

static relief_terrain *terrain_of(const game *played)
{
    return relief_lod_terrain(played->set.lod);
}

static void stand(game *played, double column, double row, double above, double azimuth)
{
    relief_vec3 eye = {column * CELL, row * CELL, 0};
    eye.z = relief_terrain_height(terrain_of(played), eye.x, eye.y) + above;
    played->camera = (relief_camera){
        eye, relief_vec3_add(eye, relief_vec3_from_angles(azimuth, -25)), 40, false};
}

static relief_image *draw(game *played, way which, relief_quality quality)
{
    relief_view view = relief_camera_view(&played->camera, WIDTH, HEIGHT);
    relief_draw_options options = relief_draw_defaults();
    options.quality = quality;
    assert_true(relief_renderer_set_look(played->kept[which].renderer, &played->look, NULL));
    return way_draw(&played->kept[which], &view, &options);
}

static void assert_fresh(game *played, const char *after)
{
    relief_view view = relief_camera_view(&played->camera, WIDTH, HEIGHT);
    relief_draw_options options = way_options(WAY_GPU);
    for (way which = WAY_SOFTWARE; which < WAYS; which++) {
        relief_image *shown = draw(played, which, RELIEF_QUALITY_HIGH);
        studio fresh = open_renderer(played, which);
        relief_image *expected = studio_capture(&fresh, &view, &options, NULL);
        int changes = studio_count_changes(shown, expected, 1);
        require(changes == 0, "%s, after %s: %d pixels differ", way_names[which], after, changes);
        relief_renderer_destroy(fresh.renderer);
        relief_image_destroy(shown);
        relief_image_destroy(expected);
    }
}

/* Raises or lowers a square. */
static void shift_ground(game *played, int column, int row, float rise)
{
    enum { SIDE = 9 };
    float heights[SIDE * SIDE];
    relief_rect rect = {column, row, SIDE, SIDE};
    relief_terrain_read(terrain_of(played), rect, heights);
    for (int k = 0; k < SIDE * SIDE; k++)
        heights[k] += rise;
    assert_true(relief_terrain_write(terrain_of(played), rect, heights, NULL));
}

static void paint(game *played, int column, int row, const char *layer)
{
    relief_rect rect = {column, row, 14, 14};
    assert_true(layer ? relief_terrain_paint_layer(terrain_of(played), rect, layer, NULL, NULL)
                      : relief_terrain_paint_color(terrain_of(played), rect,
                                                   (relief_color){1, 0, 0}, NULL, NULL));
}

TEST(edits_and_paint_show_at_once)
{
    game played = open_game(0);
    stand(&played, 215, 215, 70, 45); /* Toward the corner of four tiles, and of four chunks. */
    assert_fresh(&played, "the start");
    shift_ground(&played, 243, 250, 40);
    shift_ground(&played, 256, 236, -400);
    shift_ground(&played, 230, 240, NAN);
    paint(&played, 238, 225, "snow");
    assert_fresh(&played, "edits and paint");
    paint(&played, 245, 245, NULL);
    assert_true(
        relief_terrain_erase_paint(terrain_of(&played), (relief_rect){0, 0, 244, 244}, NULL, NULL));
    shift_ground(&played, 180, 190, 150);
    assert_fresh(&played, "more paint, and an edit out of view");
    stand(&played, 215, 215, 70, 225);
    assert_fresh(&played, "a half turn");
    paint(&played, 190, 170, NULL);
    for (int k = 0; k < 300; k++)
        shift_ground(&played, 160 + k % 17 * 3, 160 + k / 17 * 3, (float)(k % 5 - 2));
    assert_fresh(&played, "more changes than the terrain lists");
    for (way which = WAY_SOFTWARE; which < WAYS; which++)
        relief_image_destroy(draw(&played, which, RELIEF_QUALITY_FAST));
    shift_ground(&played, 195, 185, 30);
    played.look.sun[0] = 100;
    played.look.sun[1] = 15;
    for (way which = WAY_SOFTWARE; which < WAYS; which++)
        relief_image_destroy(draw(&played, which, RELIEF_QUALITY_FAST));
    assert_fresh(&played, "an edit and a new sun at the other quality");
    close_game(&played);
}

TEST(a_new_look_shows_at_once)
{
    game played = open_game(0);
    stand(&played, 100, 100, 300, 70);
    for (way which = WAY_SOFTWARE; which < WAYS; which++)
        relief_image_destroy(draw(&played, which, RELIEF_QUALITY_HIGH));
    played.look.water = 120;
    played.look.sun[0] = 60;
    played.look.sun[1] = 8;
    assert_fresh(&played, "water and a new sun");
    played.look.water = 170;
    assert_fresh(&played, "a flood");
    relief_renderer_exaggerate(played.kept[WAY_SOFTWARE].renderer, 1.5);
    played.look.exaggeration = 1.5;
    stand(&played, 100, 100, 300, 70);
    assert_fresh(&played, "exaggeration, through one of the renderers");

    uint8_t texels[] = {250, 0, 0, 0, 250, 0, 0, 0, 250, 250, 250, 0};
    relief_image image = {2, 2, 3, RELIEF_PIXEL_U8, .pixels = texels};
    played.look.layer_count = 2;
    played.look.layers[0] = relief_layer_defaults("rock");
    played.look.layers[1] = relief_layer_defaults("tiles");
    played.look.layers[1].image = played.look.layers[1].mask = played.look.texture = &image;
    played.look.texture_mode = RELIEF_TEXTURE_BLEND;
    assert_fresh(&played, "other layers, and a texture");
    played.look.blend_color = (relief_color){0.2F, 0.9F, 0.9F};
    assert_fresh(&played, "another color to blend with");
    texels[0] = texels[9] = 90;
    played.look.image_revision++;
    assert_fresh(&played, "a changed image");
    close_game(&played);
}

TEST(tiles_and_chunks_are_dropped_and_made_again)
{
    static const double places[][3] = {{40, 40, 60}, {730, 360, 240}, {300, 300, 100}};
    game played = open_game(15);
    relief_chunk_store *store = &played.kept[WAY_GPU].renderer->geometry.chunks.store;
    for (int k = 0; k < 4; k++) {
        const double *place = places[k % 3];
        stand(&played, place[0], place[1], 60, place[2]);
        if (k == 2)
            store->indices.used = SIZE_MAX / 2; /* As after a long journey. */
        if (k == 3)
            paint(&played, 60, 50, NULL);
        assert_fresh(&played, "a jump");
        assert_in_range(store->indices.used, 1, store->indices.capacity);
    }
    close_game(&played);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_and_paint_show_at_once),
        cmocka_unit_test(a_new_look_shows_at_once),
        cmocka_unit_test(tiles_and_chunks_are_dropped_and_made_again),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
