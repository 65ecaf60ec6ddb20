/* Times frames through the library, as a game draws them, with the natural look.
 *
 * Usage: relief-driver JOB HEIGHTS WATER QUALITY THREADS WIDTH HEIGHT PIXEL_ERROR PATH...
 * Each PATH has one key a frame. It prints the JSON of `relief bench` for each, in an array. The
 * jobs: still     only the camera moves changing  the sun, the water and the haze change too
 *   craters   a frame begins by digging a crater at the point that it looks at
 *   complete  the same, and the frame waits for all shading */
#include "frames/crater.h"
#include "support/bench.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JOB = 1, HEIGHTS, WATER, QUALITY, THREADS, WIDTH, HEIGHT, PIXEL_ERROR, FIRST_PATH };
enum { MOST_FRAMES = 1000 };

typedef struct game {
    bool changing, digging, complete;
    double water;
    relief_world *world;
    relief_draw_options options;
} game;

/* Returns its triangles. */
static double draw(game *self, const relief_camera_key *key, bool complete)
{
    relief_error error;
    relief_camera camera = {.eye = key->eye, .look = key->look, .fov = 60};
    relief_draw_stats stats;
    self->options.complete = complete;
    bench_require(
        relief_world_draw(self->world, key->time, &camera, &self->options, &stats, &error), &error);
    glFinish();
    return (double)stats.triangles;
}

static void dig(relief_terrain *terrain, relief_vec3 middle)
{
    double cell = relief_terrain_get_shape(terrain).cell_x;
    relief_rect rect = {(int)lround(middle.x / cell) - CRATER_SIDE / 2,
                        (int)lround(middle.y / cell) - CRATER_SIDE / 2, CRATER_SIDE, CRATER_SIDE};
    float heights[CRATER_SIDE * CRATER_SIDE];
    relief_terrain_read(terrain, rect, heights);
    for (int j = 0; j < CRATER_SIDE; j++)
        for (int i = 0; i < CRATER_SIDE; i++)
            heights[j * CRATER_SIDE + i] -= crater_depth(i, j, cell);
    relief_error error;
    bench_require(relief_terrain_write(terrain, rect, heights, &error), &error);
}

/* The sun crosses a quarter of the sky in ten seconds, while the tide falls and the haze thickens.
 */
static void change_look(game *self, double seconds)
{
    relief_look *look = relief_world_look(self->world);
    look->sun[0] = 180 + 9 * seconds;
    look->sun[1] = 40 - 3 * seconds;
    look->water = self->water - seconds;
    look->haze = 1 + seconds / 10;
}

static void time_path(game *self, const relief_camera_key *keys, int count)
{
    static double milliseconds[MOST_FRAMES];
    static double triangles[MOST_FRAMES];
    if (self->changing)
        change_look(self, 0);
    draw(self, &keys[0], true);
    for (int frame = 0; frame < count; frame++) {
        const relief_camera_key *key = &keys[frame];
        for (int k = 0; self->digging && k < SETTLING_FRAMES; k++)
            draw(self, key, true);
        double started = process_seconds();
        if (self->digging)
            dig(relief_world_terrain(self->world), key->look);
        if (self->changing)
            change_look(self, key->time);
        triangles[frame] = draw(self, key, self->complete);
        milliseconds[frame] = 1000 * (process_seconds() - started);
    }
    printf("{\"frame_ms\":{\"median\":%g,\"p99\":%g},\"triangles\":%.0f,\"renderer\":\"%s\"}",
           bench_quantile(milliseconds, count, 0.5), bench_quantile(milliseconds, count, 0.99),
           bench_quantile(triangles, count, 0.5), (const char *)glGetString(GL_RENDERER));
}

static void time_paths(game *self, char **files, int count)
{
    for (int k = 0; k < count; k++) {
        relief_error error;
        size_t frames = 0;
        relief_camera_key *keys = relief_camera_keys_read(files[k], &frames, &error);
        bench_require(keys, &error);
        putchar(k == 0 ? '[' : ',');
        time_path(self, keys, frames < MOST_FRAMES ? (int)frames : MOST_FRAMES);
        free(keys);
    }
    puts("]");
}

static int whole_number(const char *word)
{
    return (int)strtol(word, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc <= FIRST_PATH) {
        fputs("too few arguments\n", stderr);
        return EXIT_FAILURE;
    }
    game self = {.changing = strcmp(argv[JOB], "changing") == 0,
                 .complete = strcmp(argv[JOB], "complete") == 0,
                 .water = strtod(argv[WATER], NULL),
                 .options = relief_draw_defaults()};
    self.digging = self.complete || strcmp(argv[JOB], "craters") == 0;
    self.options.quality =
        strcmp(argv[QUALITY], "fast") == 0 ? RELIEF_QUALITY_FAST : RELIEF_QUALITY_HIGH;
    self.options.lod.pixel_error = strtod(argv[PIXEL_ERROR], NULL);

    relief_error error;
    relief_pool *pool = relief_pool_create(&error);
    bench_require(pool, &error);
    relief_job job = relief_job_defaults();
    job.threads = whole_number(argv[THREADS]);
    job.run = relief_pool_run;
    job.runner = pool;
    self.world = relief_world_open(argv[HEIGHTS], &job, &error);
    bench_require(self.world, &error);
    relief_world_look(self.world)->water = self.water;
    relief_headless *context = relief_headless_create(&error);
    bench_require(context, &error);
    bench_require(
        relief_headless_use(context, whole_number(argv[WIDTH]), whole_number(argv[HEIGHT]), &error),
        &error);

    time_paths(&self, argv + FIRST_PATH, argc - FIRST_PATH);
    relief_world_destroy(self.world);
    relief_headless_destroy(context);
    relief_pool_destroy(pool);
    return EXIT_SUCCESS;
}
