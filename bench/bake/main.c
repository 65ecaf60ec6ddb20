/* `relief bake` beside gdaldem, each from one GeoTIFF of 4097² samples to a PNG; how the sweeps
 * grow with the samples; and frames under a moving sun. Given files are resampled to that size. */
#include "support/bench.h"

#include <epoxy/gl.h>
#include <stdio.h>

#define HEIGHTS "bake-heights.tif"
#define PICTURE "bake-map.png"

enum { SIDE = 4097, RUNS = 3, FRAMES = 90, WIDTH = 1280, HEIGHT = 720 };

static double bake_seconds(const char *map)
{
    return BENCH_COMMAND(RUNS, RELIEF_PROGRAM, "bake", map, HEIGHTS, "-o", PICTURE, "--quiet")
        .seconds;
}

static bool compare_commands(const relief_field *field)
{
    relief_error error;
    bench_require(relief_field_write(field, HEIGHTS, NULL, NULL, &error), &error);
    double peer = BENCH_COMMAND(RUNS, "gdaldem", "hillshade", "-q", HEIGHTS, PICTURE).seconds;
    double hillshade = bake_seconds("hillshade");
    bool held = bench_ratio("hillshade to PNG, beside gdaldem", "s", hillshade, peer, 2.5);
    process_result alone = BENCH_COMMAND(RUNS, RELIEF_PROGRAM, "bake", "hillshade", HEIGHTS, "-o",
                                         PICTURE, "--quiet", "--threads", "1");
    bench_compare("  on one thread", "s", alone.seconds, peer);
    held &= bench_at_most("shadow's time over hillshade's", bake_seconds("shadow") / hillshade, 2);
    held &= bench_at_most("occlusion's time over hillshade's",
                          bake_seconds("occlusion") / hillshade, 10);
    printf("color %.2f s, normal %.2f s, splat %.2f s\n", bake_seconds("color"),
           bake_seconds("normal"), bake_seconds("splat"));
    return held;
}

typedef struct baking {
    const relief_field *field;
    relief_map map;
} baking;

static void bake_in_memory(void *context)
{
    const baking *work = context;
    relief_error error;
    relief_image *image = relief_bake(work->field, work->map, NULL, NULL, NULL, &error);
    bench_require(image, &error);
    relief_image_destroy(image);
}

/* Following each sample's ray would double the time a sample for twice the side. */
static bool compare_sizes(const relief_field *field)
{
    relief_error error;
    relief_field *half = relief_field_resample(field, SIDE / 2 + 1, SIDE / 2 + 1, NULL, &error);
    bench_require(half, &error);
    bool held = true;
    for (relief_map map = RELIEF_MAP_OCCLUSION; map <= RELIEF_MAP_SHADOW; map++) {
        double large = bench_time(bake_in_memory, &(baking){field, map}, RUNS);
        double small = bench_time(bake_in_memory, &(baking){half, map}, RUNS);
        printf("%s in memory: %.0f ms\n", map == RELIEF_MAP_SHADOW ? "shadow" : "occlusion",
               1e3 * large);
        held &=
            bench_at_most("  time a sample, over that at half the side", large / small / 4, 1.5);
    }
    relief_field_destroy(half);
    return held;
}

typedef struct drawing {
    relief_renderer *renderer;
    relief_view view;
    relief_look look;
    double turn; /* Degrees of the sun's azimuth a frame. */
} drawing;

static void draw_frame(void *context)
{
    drawing *work = context;
    relief_error error;
    relief_draw_options options = relief_draw_defaults();
    work->look.sun[0] += work->turn;
    bench_require(relief_renderer_set_look(work->renderer, &work->look, &error) &&
                      relief_renderer_draw(work->renderer, &work->view, &options, NULL, &error),
                  &error);
    glFinish();
}

static bool compare_suns(relief_field *field)
{
    relief_error error;
    relief_job job = relief_job_defaults();
    relief_pool *pool = job.runner = relief_pool_create(&error);
    job.run = relief_pool_run;
    relief_headless *context = pool ? relief_headless_create(&error) : NULL;
    bench_require(context && relief_headless_use(context, WIDTH, HEIGHT, &error), &error);
    relief_lod *lod = relief_lod_create(field, &job, &error);
    bench_require(lod, &error);
    relief_span span = relief_pyramid_span(relief_lod_pyramid(lod));
    double middle = relief_field_extent_x(field) / 2;
    relief_camera camera = {{middle, 0, 2 * span.high - span.low},
                            {middle, relief_field_extent_y(field) / 2, span.low},
                            60,
                            false};
    drawing work = {relief_renderer_create(lod, &job, &error),
                    relief_camera_view(&camera, WIDTH, HEIGHT), relief_look_defaults(), 0};
    bench_require(work.renderer, &error);
    relief_look_sun(&work.look, work.look.sun);

    double still = bench_time(draw_frame, &work, FRAMES / 4);
    double moving[FRAMES];
    work.turn = 4;
    for (int k = 0; k < FRAMES; k++)
        moving[k] = bench_time(draw_frame, &work, 1);
    printf("frames: %.1f ms under a still sun, %.1f ms under a moving one\n", 1e3 * still,
           1e3 * bench_quantile(moving, FRAMES, 0.5));
    relief_renderer_destroy(work.renderer);
    relief_lod_destroy(lod);
    relief_headless_destroy(context);
    relief_pool_destroy(pool);
    return bench_at_most("  the moving sun's p99 over the still one's median",
                         bench_quantile(moving, FRAMES, 0.99) / still, 2);
}

/* With no path, generated ridges. */
static bool measure(const char *path)
{
    relief_error error;
    relief_field *source = path ? bench_read(path) : bench_generate(RELIEF_GENERATOR_RIDGED, SIDE);
    relief_field *field = relief_field_resample(source, SIDE, SIDE, NULL, &error);
    bench_require(field, &error);
    relief_field_destroy(source);
    /* In metres, since gdaldem takes degrees for them. */
    bench_require(
        relief_place_copy(&field->place,
                          &(relief_place){0, 0, field->cell_x, field->cell_y, .crs = NULL}, &error),
        &error);

    printf("%s\n", path ? path : "generated ridges");
    bool held = compare_commands(field);
    held &= compare_sizes(field);
    held &= compare_suns(field);
    relief_field_destroy(field);
    return held;
}

int main(int count, char **words)
{
    bool held = count > 1 || measure(NULL);
    for (int k = 1; k < count; k++)
        held &= measure(words[k]);
    return !held;
}
