#include "course.h"

#include "crater.h"
#include "io/output/pending.h"

#include <stdlib.h>
#include <string.h>

enum { REAL_SIDE = 1025, TEXTURE_SIDE = 2048, FPS = 30 };

#define NOISE_METRES 40960.0
#define EYE_HEIGHT 1.7
#define RUNNING_SPEED 5.0

const char *const path_names[PATHS] = {"walking", "flying low", "from above"};
const char *const site_names[SITES] = {"on foot", "from the air"};

/* Runs in an arc, so that the view turns through half a circle. */
static relief_camera_key walking(const relief_field *field, double share)
{
    double extent = relief_field_extent_x(field);
    double radius = RUNNING_SPEED * FRAMES / FPS / RELIEF_PI;
    relief_vec3 eye = relief_vec3_along((relief_vec3){0.42 * extent, 0.46 * extent, 0},
                                        relief_vec3_from_angles(180 * share - 135, 0), radius);
    eye.z = relief_field_height(field, eye.x, eye.y) + EYE_HEIGHT;
    return (relief_camera_key){
        0, eye, relief_vec3_along(eye, relief_vec3_from_angles(180 * share - 45, -3), 100)};
}

/* Crosses a fifth of the map, level, just over the highest ground on the way. */
static relief_camera_key flying(const relief_field *field, double share)
{
    double extent = relief_field_extent_x(field);
    relief_vec3 start = {0.25 * extent, 0.2 * extent, 0};
    relief_vec3 heading = relief_vec3_from_angles(35, 0);
    relief_vec3 eye = relief_vec3_along(start, heading, 0.2 * extent * share);
    eye.z = -INFINITY;
    for (int k = 0; k <= FRAMES; k++) {
        relief_vec3 below = relief_vec3_along(start, heading, 0.2 * extent * k / FRAMES);
        eye.z = fmax(eye.z, relief_field_height(field, below.x, below.y) + 0.005 * extent);
    }
    return (relief_camera_key){
        0, eye, relief_vec3_along(eye, relief_vec3_from_angles(20 + 30 * share, -11), 1000)};
}

/* Circles the middle, looking steeply down, with ground in nearly every pixel. */
static relief_camera_key circling(const relief_field *field, double share)
{
    double extent = relief_field_extent_x(field);
    relief_vec3 middle = {extent / 2, extent / 2,
                          relief_field_height(field, extent / 2, extent / 2)};
    return (relief_camera_key){
        0, relief_vec3_along(middle, relief_vec3_from_angles(150 + 60 * share, 56), 0.36 * extent),
        middle};
}

void course_write_keys(const char *file, const relief_camera_key *keys, int count)
{
    relief_error error;
    relief_output output;
    bench_require(relief_output_open(&output, file, &error), &error);
    for (int frame = 0; frame < count; frame++) {
        const relief_camera_key *key = &keys[frame];
        fprintf(output.stream, "%.17g %.17g %.17g %.17g %.17g %.17g %.17g\n", (double)frame / FPS,
                key->eye.x, key->eye.y, key->eye.z, key->look.x, key->look.y, key->look.z);
    }
    bench_require(relief_output_finish(&output, 1, true, &error), &error);
}

/* Looks at a seeded sample from a seeded side: from just beyond the crater's rim, or from the air,
 * four of its widths away. */
static relief_camera_key crater_site(const relief_field *field, bool on_foot,
                                     unsigned short seed[3])
{
    double width = CRATER_SIDE * field->cell_x;
    relief_vec3 middle;
    middle.x = round((0.15 + 0.7 * erand48(seed)) * field->width) * field->cell_x;
    middle.y = round((0.15 + 0.7 * erand48(seed)) * field->height) * field->cell_y;
    middle.z = relief_field_height(field, middle.x, middle.y);
    relief_vec3 away = relief_vec3_from_angles(360 * erand48(seed), on_foot ? 0 : 40);
    relief_vec3 eye = relief_vec3_along(middle, away, on_foot ? 0.52 * width : 4 * width);
    double standing = relief_field_height(field, eye.x, eye.y) + EYE_HEIGHT;
    eye.z = on_foot ? standing : fmax(eye.z, standing);
    return (relief_camera_key){0, eye, middle};
}

static void write_sites(course *track)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int site = 0; site < SITES; site++) {
        for (int k = 0; k < CRATERS; k++)
            track->sites[site][k] = crater_site(track->field, site == ON_THE_RIM, seed);
        snprintf(track->site_files[site], sizeof track->site_files[site], "%s.craters%d",
                 track->name, site);
        course_write_keys(track->site_files[site], track->sites[site], CRATERS);
    }
}

void course_from_field(course *track, relief_field *field, const char *name)
{
    track->field = field;
    snprintf(track->name, sizeof track->name, "%s", name);
    relief_camera_key (*const paths[PATHS])(const relief_field *, double) = {walking, flying,
                                                                             circling};
    relief_error error;
    snprintf(track->heights_file, sizeof track->heights_file, "%s.r32", track->name);
    bench_require(relief_field_write(track->field, track->heights_file, NULL, NULL, &error),
                  &error);
    track->pyramid = relief_pyramid_create(track->field, NULL, &error);
    bench_require(track->pyramid, &error);
    for (int path = 0; path < PATHS; path++) {
        snprintf(track->path_files[path], sizeof track->path_files[path], "%s.path%d", track->name,
                 path);
        for (int frame = 0; frame < FRAMES; frame++)
            track->keys[path][frame] = paths[path](track->field, frame / (FRAMES - 1.0));
        course_write_keys(track->path_files[path], track->keys[path], FRAMES);
    }
    write_sites(track);
    relief_span span = relief_pyramid_span(track->pyramid);
    double water = span.low + 0.1 * (span.high - span.low);
    for (int frame = 0; frame < FRAMES; frame++)
        water = fmin(water, track->keys[WALKING][frame].eye.z - EYE_HEIGHT - 1);
    snprintf(track->water, sizeof track->water, "%g", water);
}

void course_from_file(course *track, const char *file)
{
    relief_error error;
    relief_read_options options = relief_read_defaults();
    options.voids = RELIEF_VOIDS_FILL;
    relief_field *whole = relief_field_read(&file, 1, &options, NULL, &error);
    bench_require(whole, &error);
    bench_require(
        (whole->width >= REAL_SIDE && whole->height >= REAL_SIDE) ||
            relief_fail(&error, RELIEF_ERROR_DATA, "%s: under %d samples a side", file, REAL_SIDE),
        &error);
    double cell = sqrt(whole->cell_x * whole->cell_y);
    relief_field *middle = relief_field_create(REAL_SIDE, REAL_SIDE, cell, cell, &error);
    bench_require(middle, &error);
    for (int j = 0; j < REAL_SIDE; j++)
        memcpy(relief_field_row(middle, j),
               relief_field_row(whole, j + (whole->height - REAL_SIDE) / 2) +
                   (whole->width - REAL_SIDE) / 2,
               REAL_SIDE * sizeof(float));
    relief_field_destroy(whole);
    course_from_field(track, middle, basename(file));
}

static relief_field *make_noise(int side, double wavelength, int octaves, double height)
{
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_FBM;
    options.size[0] = options.size[1] = side;
    options.cell[0] = options.cell[1] = NOISE_METRES / (side - 1);
    options.range[0] = 0;
    options.range[1] = height;
    options.wavelength = wavelength;
    options.octaves = octaves;
    relief_error error;
    relief_field *field = relief_generate(&options, NULL, &error);
    bench_require(field, &error);
    return field;
}

void course_from_noise(course *track, int side)
{
    /* Its finest octave is two cells long. */
    relief_field *field = make_noise(side, NOISE_METRES / 4, (int)lround(log2(side - 1)) - 2, 3500);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "fbm-%d", side);
    course_from_field(track, field, name);
}

void course_release(course *track)
{
    relief_pyramid_destroy(track->pyramid);
    relief_field_destroy(track->field);
}

void course_write_texture(void)
{
    relief_error error;
    relief_field *noise = make_noise(TEXTURE_SIDE, NOISE_METRES / 64, 5, 255);
    relief_image *image =
        relief_image_create(TEXTURE_SIDE, TEXTURE_SIDE, 3, RELIEF_PIXEL_U8, &error);
    bench_require(image, &error);
    for (size_t k = 0; k < 3 * relief_field_samples(noise); k++)
        ((uint8_t *)image->pixels)[k] =
            (uint8_t)(noise->heights[k / 3] * (float[]){0.8F, 1, 0.6F}[k % 3]);
    bench_require(relief_image_write(image, TEXTURE_FILE, NULL, &error), &error);
    relief_image_destroy(image);
    relief_field_destroy(noise);
}
