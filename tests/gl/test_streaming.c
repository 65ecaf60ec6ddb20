/* Drawing a streamed terrain: beside the same ground in memory, while it loads, and with no edge.
 * test_bound.c has its bound. */
#include "lod/held.h"
#include "terrain/window.h"
#include "ways.h"

#include <unistd.h>

enum { WIDTH = STUDIO_WIDTH, HEIGHT = STUDIO_HEIGHT, MOST_FRAMES = 3000 };

static relief_field *hills(void)
{
    return test_hills(1300, 1100, 10, 1500, 4);
}

static relief_view view_from(relief_vec3 eye, relief_vec3 look)
{
    return relief_camera_view(&(relief_camera){eye, look, 60, false}, WIDTH, HEIGHT);
}

static relief_view low_view(void)
{
    return view_from((relief_vec3){2000, 1500, 1700}, (relief_vec3){6000, 6000, 400});
}

static double mean_difference(const relief_image *first, const relief_image *second)
{
    const uint8_t *a = first->pixels;
    const uint8_t *b = second->pixels;
    double sum = 0;
    for (int k = 0; k < 4 * WIDTH * HEIGHT; k++)
        sum += abs(a[k] - b[k]);
    return sum / (3 * WIDTH * HEIGHT);
}

/* Takes over both. */
static void require_alike(relief_image *first, relief_image *second, double most, way which)
{
    double difference = mean_difference(first, second);
    require(difference <= most, "%s: they differ by %g", way_names[which], difference);
    relief_image_destroy(first);
    relief_image_destroy(second);
}

static relief_image *capture(studio *set, way which, relief_view view)
{
    relief_draw_options options = way_options(which);
    return studio_capture(set, &view, &options, NULL);
}

TEST(it_looks_as_it_does_in_memory)
{
    relief_look look = relief_look_defaults();
    look.sun[0] = 250;
    look.sun[1] = 9; /* Its shadows are many tiles long. */
    look.water = 300;
    studio whole = studio_open(hills(), &look);
    studio streamed = studio_open_streamed(hills(), &look);
    for (way which = 0; which < WAYS; which++) {
        studio first = way_open(which, &whole, &look);
        studio second = way_open(which, &streamed, &look);
        require_alike(capture(&first, which, low_view()), capture(&second, which, low_view()), 4,
                      which);
        relief_renderer_destroy(first.renderer);
        relief_renderer_destroy(second.renderer);
    }
    studio_close(&whole);
    studio_close(&streamed);
}

/* A wall in the west, and a plain that it shades for 900 samples. */
TEST(shadows_cross_tiles)
{
    relief_field *field = test_hills(1500, 300, 1, 0, 1);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < 200; i++)
            relief_field_row(field, j)[i] = 900 * (float)tan(relief_radians(10));
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    look.sun[0] = 270;
    look.sun[1] = 10;
    studio set = studio_open_streamed(field, &look);
    for (way which = 0; which < WAYS; which++) {
        studio tuned = way_open(which, &set, &look);
        int reds[2];
        for (int k = 0; k < 2; k++) {
            relief_vec3 spot = {k ? 1200 : 1000, 150, 0};
            relief_image *picture =
                capture(&tuned, which, view_from((relief_vec3){spot.x, spot.y, 10}, spot));
            reds[k] = ((uint8_t *)relief_image_row(picture, HEIGHT / 2))[(size_t)2 * WIDTH];
            relief_image_destroy(picture);
        }
        require(reds[0] < reds[1] - 15, "%s: %d in the shade, %d in the sun", way_names[which],
                reds[0], reds[1]);
        relief_renderer_destroy(tuned.renderer);
    }
    studio_close(&set);
}

static void raise_tower(relief_terrain *terrain, int column, int row)
{
    float heights[30 * 30];
    for (size_t k = 0; k < sizeof heights / sizeof *heights; k++)
        heights[k] = 1900;
    assert_true(relief_terrain_write(terrain, (relief_rect){column, row, 30, 30}, heights, NULL));
}

TEST(a_picture_depends_on_no_earlier_one)
{
    for (way which = 0; which < WAYS; which++) {
        studio sets[2];
        relief_image *pictures[2];
        for (int used = 0; used < 2; used++) {
            studio set = studio_open_streamed(hills(), NULL);
            sets[used] = way_open(which, &set, NULL);
            for (int k = 0; used && k < 3; k++)
                relief_image_destroy(capture(&sets[used], which,
                                             view_from((relief_vec3){3000.0 * k + 1000, 2000, 1600},
                                                       (relief_vec3){7000, 9000, 0})));
            raise_tower(relief_lod_terrain(set.lod), 370, 370);
            pictures[used] = capture(&sets[used], which, low_view());
            relief_renderer_destroy(sets[used].renderer);
            studio_close(&set);
        }
        require_alike(pictures[0], pictures[1], 0, which);
    }
}

TEST(paint_shows_as_it_does_in_memory)
{
    for (way which = 0; which < WAYS; which++) {
        relief_image *pictures[2];
        for (int streamed = 0; streamed < 2; streamed++) {
            studio set = (streamed ? studio_open_streamed : studio_open)(hills(), NULL);
            studio tuned = way_open(which, &set, NULL);
            relief_terrain *terrain = relief_lod_terrain(set.lod);
            assert_true(relief_terrain_paint_layer(terrain, (relief_rect){0, 0, 400, 1100}, "sand",
                                                   NULL, NULL));
            relief_image *before = capture(&tuned, which, low_view());
            assert_true(relief_terrain_paint_color(terrain, (relief_rect){400, 0, 300, 700},
                                                   (relief_color){0, 0, 1}, NULL, NULL));
            pictures[streamed] = capture(&tuned, which, low_view());
            assert_true(mean_difference(before, pictures[streamed]) > 8);
            relief_image_destroy(before);
            relief_renderer_destroy(tuned.renderer);
            studio_close(&set);
        }
        require_alike(pictures[0], pictures[1], 3, which);
    }
}

static int count_background(const relief_image *picture)
{
    int count = 0;
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        count += ((const uint8_t *)picture->pixels)[4 * k + 3] == 0;
    return count;
}

/* Draws frames that do not wait until they settle. Returns the last, which the caller destroys. */
static relief_image *settle(studio *set, way which, const relief_view *view, int *most_background)
{
    relief_draw_options options = way_options(which);
    relief_draw_stats stats = {0};
    for (int frame = 0; !stats.settled; frame++) {
        relief_error error;
        require(frame < MOST_FRAMES, "it never settles");
        relief_image *picture = way_draw(set, view, &options);
        *most_background = relief_maxi(count_background(picture), *most_background);
        relief_image_destroy(picture);
        assert_ok(relief_renderer_draw(set->renderer, view, &options, &stats, &error), error);
    }
    return way_draw(set, view, &options);
}

TEST(it_has_no_cracks_while_it_loads_and_then_settles)
{
    relief_look look = relief_look_defaults();
    look.background.kind = RELIEF_BACKGROUND_TRANSPARENT;
    relief_view view = view_from((relief_vec3){6000, 4000, 2600}, (relief_vec3){6300, 5000, 0});
    for (way which = 0; which < WAYS; which++) {
        studio set = studio_open_streamed(hills(), &look);
        studio tuned = way_open(which, &set, &look);
        int background = 0;
        relief_image *settled = settle(&tuned, which, &view, &background);
        require(background == 0, "%s: %d pixels show no ground", way_names[which], background);
        /* Frames in motion load deeper than a lone picture does. */
        require_alike(settled, capture(&tuned, which, view), 2, which);
        relief_renderer_destroy(tuned.renderer);
        studio_close(&set);
    }
}

typedef struct slow_source {
    relief_terrain_source inner;
    atomic_bool held;
    atomic_int waiting;
} slow_source;

static bool read_slowly(void *context, int level, relief_rect rect, float *heights,
                        relief_error *error)
{
    slow_source *slow = context;
    slow->waiting++;
    while (slow->held)
        usleep(1000);
    slow->waiting--;
    return slow->inner.read(slow->inner.context, level, rect, heights, error);
}

TEST(frames_go_on_while_the_source_is_stuck)
{
    relief_field *field = hills();
    slow_source slow = {.inner = test_source(field)};
    relief_terrain_source source = slow.inner;
    source.read = read_slowly;
    source.context = &slow;
    relief_terrain *terrain = relief_terrain_stream(&source, 100, NULL, NULL);
    studio set = {.lod = relief_lod_create_on(terrain, NULL)};
    set = way_open(WAY_FAST, &set, NULL);
    relief_view view = low_view();
    relief_draw_options options = way_options(WAY_FAST);
    relief_draw_stats stats;
    assert_true(relief_renderer_draw(set.renderer, &view, &options, &stats, NULL));
    assert_true(stats.triangles > 100);
    slow.held = true;
    for (int stuck = 0; stuck != 5; stuck += slow.waiting != 0) {
        assert_true(relief_renderer_draw(set.renderer, &view, &options, &stats, NULL));
        assert_false(stats.settled);
    }
    const relief_pyramid *shown = relief_lod_shown(set.lod);
    relief_hit hit;
    assert_true(relief_ray_cast(shown, view.eye, view.forward, INFINITY, &hit));
    assert_near(hit.point.z,
                relief_field_height(relief_pyramid_field(shown), hit.point.x, hit.point.y), 1e-3);
    assert_near(hit.point.z, relief_field_height(field, hit.point.x, hit.point.y), 100);
    slow.held = false;
    relief_renderer_destroy(set.renderer);
    relief_lod_destroy(set.lod);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
}

static void keep_note(void *listener, const char *text)
{
    strncat(listener, text, 200);
}

TEST(a_damaged_tile_is_named_once_and_left_coarse)
{
    studio set = studio_open_streamed(hills(), NULL);
    set.source->broken = (relief_rect){300, 300, 1, 1};
    char notes[1024] = "";
    relief_job job = relief_job_defaults();
    job.note = keep_note;
    job.listener = notes;
    relief_renderer_destroy(set.renderer);
    set.renderer = relief_renderer_create(set.lod, &job, NULL);
    relief_view view = view_from((relief_vec3){3000, 2990, 1600}, (relief_vec3){3000, 3000, 0});
    relief_draw_options options = way_options(WAY_FAST);
    for (int k = 0; k < 2; k++) {
        relief_image *depth = NULL;
        relief_image_destroy(studio_capture(&set, &view, &options, &depth));
        assert_near(((float *)relief_image_row(depth, HEIGHT / 2))[WIDTH / 2],
                    1600 - relief_field_height(set.field, 3000, 3000), 30);
        relief_image_destroy(depth);
    }
    assert_string_equal(notes, "north.tif: cut short; the ground there is left coarse");

    set.source->broken = (relief_rect){0};
    relief_terrain_retry(relief_lod_terrain(set.lod));
    studio sound = studio_open_streamed(hills(), NULL);
    require_alike(capture(&set, WAY_FAST, view), capture(&sound, WAY_FAST, view), 0, WAY_FAST);
    studio_close(&sound);
    studio_close(&set);
}

/* Its heights repeat every 2^18 samples. */
static bool read_repeating(void *context, int level, relief_rect rect, float *heights,
                           relief_error *error)
{
    (void)context;
    (void)error;
    for (int b = rect.row; b < rect.row + rect.height; b++) {
        for (int a = rect.column; a < rect.column + rect.width; a++) {
            unsigned x = ((unsigned)a << level) % (1 << 18);
            unsigned y = ((unsigned)b << level) % (1 << 18);
            *heights++ = (float)(300 * sin(x / 50.0) * cos(y / 70.0) + 9 * sin(x / 3.0 + y / 5.0));
        }
    }
    return true;
}

TEST(a_million_kilometres_out_it_is_as_steady_as_at_home)
{
    relief_terrain_source source = {1025, 1025, 10, 10, .read = read_repeating, .endless = true};
    relief_terrain *terrain = relief_terrain_stream(&source, 100, NULL, NULL);
    studio set = {.lod = relief_lod_create_on(terrain, NULL)};
    relief_clip *clip = relief_clip_walker(NULL, NULL, NULL);
    for (way which = 0; which < WAYS; which++) {
        set = way_open(which, &set, NULL);
        relief_figure *figure = relief_renderer_add_figure(set.renderer, clip, NULL);
        relief_image *pictures[3];
        for (int k = 0; k < 3; k++) {
            double away = k == 1 ? 10.0 * (1 << 19) * 200 : 0;
            relief_vec3 feet = {away + 3, -away - 2, 0};
            assert_true(relief_terrain_drop(terrain, RELIEF_Z_UP, &feet, NULL));
            relief_rect spot = {(int)(away / 10) - 1, (int)(-away / 10) - 1, 2, 2};
            assert_true(
                relief_terrain_paint_color(terrain, spot, (relief_color){1, 0, 1}, NULL, NULL));
            relief_placement walker = {feet, {0, 1}, .height = 1.8};
            relief_figure_show(figure, &walker, k < 2);
            pictures[k] = capture(&set, which,
                                  view_from(relief_vec3_add(feet, (relief_vec3){1, -3, 4}), feet));
        }
        relief_hit hits[2];
        for (int k = 0; k < 2; k++)
            assert_true(relief_ray_cast((k ? relief_lod_shown : relief_lod_pyramid)(set.lod),
                                        (relief_vec3){-9, 5, 400}, (relief_vec3){1, -1, -30}, 99,
                                        &hits[k]));
        assert_near(hits[1].distance, hits[0].distance, 1e-6);
        assert_true(studio_count_changes(pictures[0], pictures[2], 8) > 300);
        relief_image_destroy(pictures[2]);
        require_alike(pictures[0], pictures[1], 0.01, which);
        relief_renderer_destroy(set.renderer);
    }
    relief_clip_destroy(clip);
    relief_lod_destroy(set.lod);
    relief_terrain_destroy(terrain);
}

TEST(a_long_flight_keeps_to_its_memory)
{
    relief_endless *world = test_endless_world();
    relief_terrain_source source = relief_endless_source(world);
    relief_terrain *terrain = relief_terrain_stream(&source, 100, NULL, NULL);
    relief_lod *lod = relief_lod_create_on(terrain, NULL);
    const relief_window *window = relief_lod_held(lod)->window;
    relief_lod_options options = relief_lod_defaults();
    size_t most = 0;
    for (int frame = 0; frame < 400; frame++) {
        relief_vec3 eye = {frame * 300.0, 0, 1500};
        eye = relief_vec3_sub(eye, relief_lod_follow(lod, eye));
        relief_view view = view_from(eye, relief_vec3_add(eye, (relief_vec3){9, 1, -2}));
        view.focal *= 4;
        bool settled = true;
        relief_loading loading = {.shaded = true, .complete = frame % 100 == 0};
        assert_true(relief_lod_load(lod, &view, &options, loading, &settled, NULL, NULL));
        usleep(2000);
        size_t bytes = window->detail.tiles.count * relief_detail_kind.size +
                       window->paged.tree.tiles.count * relief_light_kind.size;
        most = bytes > most ? bytes : most;
    }
    assert_in_range(most, 45000000, 75000000);
    relief_lod_destroy(lod);
    relief_terrain_destroy(terrain);
    relief_endless_destroy(world);
}

TEST(with_no_index_a_butte_shows_though_its_foot_does_not)
{
    relief_terrain_source source = test_butte_source();
    relief_terrain *terrain = relief_terrain_stream(&source, 300, NULL, NULL);
    studio set = {.lod = relief_lod_create_on(terrain, NULL)};
    relief_view view = view_from((relief_vec3){59900, 60035, 2}, (relief_vec3){60005, 60035, 150});
    for (way which = 0; which < WAYS; which++) {
        set = way_open(which, &set, NULL);
        relief_draw_options options = way_options(which);
        relief_image *depth = NULL;
        relief_image_destroy(studio_capture(&set, &view, &options, &depth));
        assert_near(((float *)relief_image_row(depth, HEIGHT / 2))[WIDTH / 2], hypot(105, 148), 2);
        relief_image_destroy(depth);
        relief_renderer_destroy(set.renderer);
    }
    relief_lod_destroy(set.lod);
    relief_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_looks_as_it_does_in_memory),
        cmocka_unit_test(shadows_cross_tiles),
        cmocka_unit_test(a_picture_depends_on_no_earlier_one),
        cmocka_unit_test(paint_shows_as_it_does_in_memory),
        cmocka_unit_test(it_has_no_cracks_while_it_loads_and_then_settles),
        cmocka_unit_test(frames_go_on_while_the_source_is_stuck),
        cmocka_unit_test(a_damaged_tile_is_named_once_and_left_coarse),
        cmocka_unit_test(a_million_kilometres_out_it_is_as_steady_as_at_home),
        cmocka_unit_test(a_long_flight_keeps_to_its_memory),
        cmocka_unit_test(with_no_index_a_butte_shows_though_its_foot_does_not),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
