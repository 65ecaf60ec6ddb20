#include "errors.h"

#include "io/paths.h"
#include "support/pixel_error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ogre's strips split the cells of even rows from south-west to north-east, and those of odd rows
 * the other way. */
static double ogre_height(const relief_field *field, double x, double y)
{
    x = relief_clamp(x / field->cell_x, 0, field->width - 1);
    y = relief_clamp(y / field->cell_y, 0, field->height - 1);
    int i = (int)fmin(x, field->width - 2);
    int j = (int)fmin(y, field->height - 2);
    double east = x - i;
    double north = y - j;
    const float *below = relief_field_row(field, j) + i;
    const float *above = below + field->width;
    /* Seen from the west end of its diagonal, an odd row is an even one upside down. */
    const float *near = j % 2 ? above : below;
    const float *far = j % 2 ? below : above;
    double across = j % 2 ? 1 - north : north;
    if (east > across)
        return near[0] + east * (near[1] - near[0]) + across * (far[1] - near[1]);
    return near[0] + across * (far[0] - near[0]) + east * (far[1] - far[0]);
}

/* Reads and removes a PFM file. The result has its top row first, and lasts until the next call. */
static const float *take_depth(const char *file)
{
    static float depth[HEIGHT][WIDTH];
    relief_error error;
    size_t size = 0;
    char *bytes = relief_file_read(file, 2 * sizeof depth, &size, &error);
    bench_require(bytes, &error);
    if (size < sizeof depth)
        bench_require(relief_fail(&error, RELIEF_ERROR_DATA, "%s: is cut short", file), &error);
    for (size_t row = 0; row < HEIGHT; row++)
        memcpy(depth[row], bytes + size - (row + 1) * sizeof *depth, sizeof *depth);
    free(bytes);
    remove(file);
    return (const float *)depth;
}

static relief_view view_of(const relief_camera_key *key)
{
    relief_camera camera = {key->eye, key->look, 60, false};
    return relief_camera_view(&camera, WIDTH, HEIGHT);
}

static void add_frame(errors *all, pixel_surface_fn *surface, const relief_field *field,
                      const relief_view *view, const float *depth)
{
    for (int k = 0; k < WIDTH * HEIGHT; k++) {
        if (depth[k] == 0)
            continue;
        double off = pixel_error_at(surface, field, view, k % WIDTH, k / WIDTH, depth[k]);
        all->worst = fmax(all->worst, off);
        all->sum += off;
        all->shown++;
        all->beyond += off > PIXEL_BOUND;
    }
}

errors errors_of_relief(const course *track, int path)
{
    errors all = {0};
    for (int frame = 0; frame < FRAMES; frame += MEASURED_EVERY) {
        const relief_camera_key *key = &track->keys[path][frame];
        char eye[96];
        char look[96];
        snprintf(eye, sizeof eye, "%.17g,%.17g,%.17g", key->eye.x, key->eye.y, key->eye.z);
        snprintf(look, sizeof look, "%.17g,%.17g,%.17g", key->look.x, key->look.y, key->look.z);
        BENCH_COMMAND(1, RELIEF_PROGRAM, "render", track->heights_file, "-o", "frame.png",
                      "--depth", "frame.pfm", "--eye", eye, "--look", look, FAST, DRAPED);
        const float *depth = take_depth("frame.pfm");
        relief_view view = view_of(key);
        add_frame(&all, relief_field_height, track->field, &view, depth);
        all.buried = fmax(all.buried, pixel_error_measure(track->pyramid, &view, depth, 0).buried);
    }
    return all;
}

errors errors_of_ogre(const course *track, int path)
{
    errors all = {.buried = NAN};
    for (int frame = 0; frame < FRAMES; frame += MEASURED_EVERY) {
        char file[2 * NAME_SIZE];
        snprintf(file, sizeof file, "%s.ogre.%d.pfm", track->path_files[path], frame);
        relief_view view = view_of(&track->keys[path][frame]);
        add_frame(&all, ogre_height, track->field, &view, take_depth(file));
    }
    return all;
}
