/* Draping a streamed texture: beside the same image in memory, while it loads, and when it fails.
 */
#include "shading/texture_store.h"
#include "support/textures.h"
#include "ways.h"

#include <unistd.h>

enum { WIDTH = STUDIO_WIDTH, HEIGHT = STUDIO_HEIGHT, MOST_FRAMES = 3000 };

static relief_field *hills(void)
{
    return test_hills(200, 160, 10, 150, 4);
}

static relief_view view_from(relief_vec3 eye, relief_vec3 look)
{
    return relief_camera_view(&(relief_camera){eye, look, 60, false}, WIDTH, HEIGHT);
}

static relief_view low_view(void)
{
    return view_from((relief_vec3){500, 300, 220}, (relief_vec3){700, 600, 60});
}

static relief_look draped_with(test_texture *texture, const relief_image *image)
{
    relief_error error;
    relief_texture_source source = test_texture_source(texture, image);
    relief_look look = relief_look_defaults();
    look.streamed_texture = relief_texture_stream(&source, 1, NULL, &error);
    assert_ok(look.streamed_texture, error);
    return look;
}

/* Takes over both. */
static double mean_difference(relief_image *first, relief_image *second)
{
    const uint8_t *a = first->pixels;
    const uint8_t *b = second->pixels;
    double sum = 0;
    for (int k = 0; k < 4 * WIDTH * HEIGHT; k++)
        sum += abs(a[k] - b[k]);
    relief_image_destroy(first);
    relief_image_destroy(second);
    return sum / (3 * WIDTH * HEIGHT);
}

static void require_alike(relief_image *first, relief_image *second, double most, way which)
{
    double difference = mean_difference(first, second);
    require(difference <= most, "%s: they differ by %g", way_names[which], difference);
}

static relief_image *capture(studio *set, way which, const relief_look *look, relief_view view)
{
    relief_draw_options options = way_options(which);
    assert_true(relief_renderer_set_look(set->renderer, look, NULL));
    return studio_capture(set, &view, &options, NULL);
}

static void compare_with_memory(studio *set, const relief_image *image, const relief_look *look,
                                relief_view view)
{
    relief_look whole = *look;
    whole.texture = image;
    for (way which = 0; which < WAYS; which++) {
        studio tuned = way_open(which, set, NULL);
        relief_image *streamed = capture(&tuned, which, look, view);
        require_alike(streamed, capture(&tuned, which, &whole, view),
                      which == WAY_FAST ? 0.001 : 0.3, which);
        relief_renderer_destroy(tuned.renderer);
    }
}

TEST(it_looks_as_it_does_in_memory)
{
    for (int streamed = 0; streamed < 2; streamed++) {
        studio set = (streamed ? studio_open_streamed : studio_open)(hills(), NULL);
        relief_image *image = test_photo(2048, 1024, streamed);
        test_texture texture = {0};
        relief_look look = draped_with(&texture, image);
        compare_with_memory(&set, image, &look, low_view());
        relief_camera above = {{900, 700, 1500}, {900, 800, 0}, 60, true};
        compare_with_memory(&set, image, &look, relief_camera_view(&above, WIDTH, HEIGHT));
        studio_close(&set);
        relief_streamed_texture_destroy(look.streamed_texture);
        assert_int_equal(texture.level_count, 0);
        relief_image_destroy(image);
    }
}

TEST(it_repeats_as_it_does_in_memory)
{
    studio set = studio_open(hills(), NULL);
    relief_image *image = test_photo(512, 256, true);
    test_texture texture = {0};
    relief_look look = draped_with(&texture, image);
    const double repeats[] = {
        [RELIEF_WRAP_REPEAT] = 7.5, [RELIEF_WRAP_CLAMP] = 1.6, [RELIEF_WRAP_MIRROR] = 9.3};
    for (relief_texture_wrap wrap = 0; wrap < 3; wrap++) {
        look.texture_wrap = wrap;
        look.texture_repeat = repeats[wrap];
        compare_with_memory(&set, image, &look, low_view());
    }
    look.texture_repeat = 0.3;
    look.texture_filter = RELIEF_FILTER_NEAREST;
    compare_with_memory(&set, image, &look, low_view());
    studio_close(&set);
    relief_streamed_texture_destroy(look.streamed_texture);
    relief_image_destroy(image);
}

/* Draws frames that do not wait until they settle. Returns the last, which the caller destroys. */
static relief_image *settle(studio *set, way which, const relief_view *view)
{
    relief_draw_options options = way_options(which);
    relief_draw_stats stats = {0};
    for (int frame = 0; !stats.settled; frame++) {
        relief_error error;
        require(frame < MOST_FRAMES, "it never settles");
        assert_ok(relief_renderer_draw(set->renderer, view, &options, &stats, &error), error);
        usleep(1000);
    }
    return way_draw(set, view, &options);
}

TEST(frames_go_on_coarse_while_the_source_is_stuck_and_then_settle)
{
    relief_image *image = test_photo(2000, 1500, true);
    relief_view view = low_view();
    for (way which = 0; which < WAYS; which++) {
        test_texture texture = {0};
        relief_look look = draped_with(&texture, image);
        studio set = studio_open(hills(), NULL);
        studio tuned = way_open(which, &set, &look);
        relief_draw_options options = way_options(which);
        texture.held = true;
        for (int stuck = 0; stuck < 3; stuck += texture.waiting != 0) {
            relief_draw_stats stats;
            assert_true(relief_renderer_draw(tuned.renderer, &view, &options, &stats, NULL));
            assert_false(stats.settled);
        }
        relief_image *coarse = way_draw(&tuned, &view, &options);
        texture.held = false;
        assert_in_range(mean_difference(coarse, settle(&tuned, which, &view)), 5, 25);

        relief_image *settled = way_draw(&tuned, &view, &options);
        look.texture = image;
        assert_true(relief_renderer_set_look(tuned.renderer, &look, NULL));
        require_alike(settled, settle(&tuned, which, &view), which == WAY_FAST ? 0.001 : 1, which);
        relief_renderer_destroy(tuned.renderer);
        studio_close(&set);
        relief_streamed_texture_destroy(look.streamed_texture);
    }
    relief_image_destroy(image);
}

/* The largest image, with a pattern of its own on each level. */
static bool read_checkers(void *context, int level, relief_rect rect, uint8_t *pixels,
                          relief_error *error)
{
    (void)context;
    (void)error;
    for (int b = rect.row; b < rect.row + rect.height; b++)
        for (int a = rect.column; a < rect.column + rect.width; a++, pixels += 4)
            memcpy(pixels, (uint8_t[]){level * 12, (a + b) / 9 % 2 * 255, (a ^ b) % 251, 255}, 4);
    return true;
}

TEST(a_picture_depends_on_no_earlier_one_and_the_store_keeps_to_its_memory)
{
    relief_texture_source source = {RELIEF_MAX_TEXTURE_SIDE, RELIEF_MAX_TEXTURE_SIDE, true,
                                    .read = read_checkers};
    relief_look look = relief_look_defaults();
    look.streamed_texture = relief_texture_stream(&source, 50, NULL, NULL);
    studio set = studio_open(hills(), NULL);
    for (way which = 0; which < WAYS; which++) {
        studio tuned = way_open(which, &set, NULL);
        relief_image *first = capture(&tuned, which, &look, low_view());
        for (int k = 1; k < 5; k++) {
            relief_vec3 eye = {390.0 * k, 310.0 * k, 0};
            eye.z = relief_field_height(set.field, eye.x, eye.y) + 0.3;
            relief_vec3 ahead = relief_vec3_add(eye, (relief_vec3){-1, k - 3, -0.5});
            relief_image_destroy(capture(&tuned, which, &look, view_from(eye, ahead)));
        }
        require_alike(first, capture(&tuned, which, &look, low_view()), 0, which);
        relief_renderer_destroy(tuned.renderer);
    }
    assert_in_range(look.streamed_texture->tiles.count * sizeof(relief_texture_tile), 10e6, 20e6);
    studio_close(&set);
    relief_streamed_texture_destroy(look.streamed_texture);
}

TEST(an_edit_shows_under_it_as_in_memory)
{
    relief_image *image = test_photo(1024, 1024, false);
    test_texture texture = {0};
    relief_look look = draped_with(&texture, image);
    studio set = studio_open(hills(), NULL);
    studio tuned = way_open(WAY_FAST, &set, &look);
    relief_view view = low_view();
    relief_image_destroy(settle(&tuned, WAY_FAST, &view));
    uint64_t seed = 3;
    for (int k = 0; k < 8; k++)
        edit_at_random(relief_lod_terrain(set.lod), &seed);
    relief_image *streamed = settle(&tuned, WAY_FAST, &view);
    look.texture = image;
    require_alike(streamed, capture(&tuned, WAY_FAST, &look, view), 0.001, WAY_FAST);
    relief_renderer_destroy(tuned.renderer);
    studio_close(&set);
    relief_streamed_texture_destroy(look.streamed_texture);
    relief_image_destroy(image);
}

static void keep_note(void *listener, const char *text)
{
    strncat(listener, text, 200);
}

TEST(damage_is_named_once_and_left_coarse)
{
    relief_image *image = test_photo(1024, 1024, true);
    for (way which = 0; which < WAYS; which++) {
        test_texture texture = {.broken = {0, 0, 1024, 1024}};
        relief_look look = draped_with(&texture, image);
        texture.down = which == WAY_FAST;
        char notes[1024] = "";
        relief_job job = relief_job_defaults();
        job.note = keep_note;
        job.listener = notes;
        studio set = studio_open(hills(), NULL);
        relief_renderer_destroy(way_open(which, &set, NULL).renderer); /* It sets the tuning. */
        relief_renderer_destroy(set.renderer);
        set.renderer = relief_renderer_create(set.lod, &job, NULL);
        relief_image_destroy(capture(&set, which, &look, low_view()));
        relief_image *damaged = capture(&set, which, &look, low_view());
        look.texture = image;
        double difference = mean_difference(damaged, capture(&set, which, &look, low_view()));
        require(difference > 1 && difference < (texture.down ? 20 : 10), "%s: %g", way_names[which],
                difference);
        assert_string_equal(notes, "photo.tif: cut short; the texture there is left coarse");
        studio_close(&set);
        relief_streamed_texture_destroy(look.streamed_texture);
    }
    relief_image_destroy(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_looks_as_it_does_in_memory),
        cmocka_unit_test(it_repeats_as_it_does_in_memory),
        cmocka_unit_test(frames_go_on_coarse_while_the_source_is_stuck_and_then_settle),
        cmocka_unit_test(a_picture_depends_on_no_earlier_one_and_the_store_keeps_to_its_memory),
        cmocka_unit_test(an_edit_shows_under_it_as_in_memory),
        cmocka_unit_test(damage_is_named_once_and_left_coarse),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
