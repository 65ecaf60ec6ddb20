#include "surface/shape_maps.h"

#include <relief/resample.h>
#include <relief/survey.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "field/voids.h"
#include "surface/horizon.h"
#include "surface/maps.h"

#include <string.h>

/* A sweep has one cell, so it takes a strip of rows in which cells differ by this share. */
#define STRIP_SPREAD 0.02
/* The tangent of the lowest altitude at which a ridge hides any of the open sky. */
#define LOWEST_SKY 0.04

enum { COPIES = 3 };

typedef struct shaping {
    relief_map map;
    relief_look look; /* On the grid. */
    relief_image *image;
    const relief_job *job;
    relief_error *error;

    /* Both have the image's size. */
    const relief_field *holed; /* NULL if it has no voids. */
    const relief_field *ground;
    relief_field *copies[COPIES]; /* What is owned of them. */

    relief_gradient_map gradient;
    relief_shares shares;
} shaping;

static bool is_resized(const shaping *work, const relief_field *field)
{
    return work->image->width != field->width || work->image->height != field->height;
}

/* Sets the ground, and for maps of light the holes. */
static bool prepare_ground(shaping *work, const relief_field *field, bool voids)
{
    const relief_image *image = work->image;
    bool light = work->map == RELIEF_MAP_OCCLUSION || work->map == RELIEF_MAP_SHADOW;
    work->ground = field;
    work->holed = voids && light ? field : NULL;
    if (voids)
        work->ground = work->copies[0] = relief_field_extended(field, work->job, work->error);
    if (!work->ground || !is_resized(work, field))
        return work->ground;
    work->ground = work->copies[1] =
        relief_field_resample(work->ground, image->width, image->height, work->job, work->error);
    if (!work->ground || !work->holed)
        return work->ground;
    work->holed = work->copies[2] =
        relief_field_resample(field, image->width, image->height, work->job, work->error);
    return work->holed;
}

static void shade_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const shaping *work = context;
    RELIEF_PICK_KERNEL(work->job, relief_gradient_rows)
    (work->ground, &work->gradient, first, end, work->image);
}

static void store_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const shaping *work = context;
    RELIEF_PICK_KERNEL(work->job, relief_share_rows)(&work->shares, first, end, work->image);
}

static void store_shares(shaping *work, relief_shares shares)
{
    work->shares = shares;
    relief_parallel_rows(work->job, NULL, work->image->width, work->image->height, store_rows, work,
                         NULL);
}

/* The row after a strip that starts at `first` and has at least `least` rows. */
static int find_strip_end(const relief_field *field, int first, int least)
{
    double start[2];
    relief_field_row_cell(field, first, start);
    for (int end = first + least; end < field->height - least / 2; end++) {
        double cell[2];
        relief_field_row_cell(field, end, cell);
        if (fmax(fabs(cell[0] / start[0] - 1), fabs(cell[1] / start[1] - 1)) > STRIP_SPREAD)
            return end;
    }
    return field->height;
}

/* The most rows over which any ground can darken other ground. */
static int find_reach(const shaping *work)
{
    const relief_field *field = work->ground;
    if (find_strip_end(field, 0, 1) == field->height)
        return field->height;
    relief_field_stats stats = relief_field_measure(field, work->job);
    double tangent = work->map == RELIEF_MAP_SHADOW
                         ? fabs(tan(relief_radians(work->look.sun[1]))) + 1e-9
                         : LOWEST_SKY;
    double south[2];
    double north[2];
    relief_field_row_cell(field, 0, south);
    relief_field_row_cell(field, field->height - 1, north);
    double rows = (stats.max - stats.min) / tangent / fmin(south[1], north[1]);
    return (int)fmin(rows + 2, field->height);
}

/* Sweeps the rows from `first` up to `end` into `swept`, with the cell of row `middle`. */
static bool sweep_rows(const shaping *work, int first, int end, double middle, void *swept)
{
    const relief_field *field = work->ground;
    double cell[2];
    relief_field_row_cell(field, middle, cell);
    relief_terrain_grid terrain = {{field->width, end - first, relief_field_row(field, first)},
                                   cell[0],
                                   cell[1],
                                   work->holed ? relief_field_row(work->holed, first) : NULL};
    if (work->map == RELIEF_MAP_OCCLUSION)
        return relief_open_sky(&terrain, work->look.water, swept, work->job, work->error);
    relief_sweep sweep = relief_sweep_shadows(&terrain, relief_look_light(&work->look).direction,
                                              work->look.water, swept);
    return relief_sweep_run(&sweep, 0, sweep.band_count, "casting shadows", work->job, work->error);
}

/* Each strip is swept with the rows around it. Those to the south are done, and are put back. */
static bool sweep_strips(const shaping *work, uint8_t *swept, size_t stride)
{
    int height = work->ground->height;
    int reach = find_reach(work);
    uint8_t *kept = relief_allocate(reach < height ? (size_t)reach : 1, stride, work->error);
    bool done = kept;
    for (int first = 0, end = 0; done && first < height; first = end) {
        end = find_strip_end(work->ground, first, 2 * reach);
        int south = relief_maxi(first - reach, 0);
        uint8_t *start = swept + (size_t)south * stride;
        size_t finished = (size_t)(first - south) * stride;
        memcpy(kept, start, finished);
        done = sweep_rows(work, south, relief_mini(end + reach, height), (first + end - 1) / 2.0,
                          start);
        memcpy(start, kept, finished);
    }
    free(kept);
    return done;
}

static bool bake_light(shaping *work)
{
    bool shadow = work->map == RELIEF_MAP_SHADOW;
    size_t stride = (size_t)work->ground->width * (shadow ? sizeof(uint8_t) : sizeof(uint16_t));
    void *swept = relief_allocate((size_t)work->ground->height, stride, work->error);
    bool done = swept && sweep_strips(work, swept, stride);
    if (done)
        store_shares(work,
                     shadow ? (relief_shares){.clearance = swept} : (relief_shares){.open = swept});
    free(swept);
    return done;
}

/* Streams end at the water and nobody walks under it, as with voids. */
static bool bake_survey(shaping *work, const relief_field *field, bool wrap)
{
    const relief_image *image = work->image;
    bool flooded = !isnan(work->look.water);
    if (is_resized(work, field))
        field = work->copies[0] =
            relief_field_resample(field, image->width, image->height, work->job, work->error);
    else if (flooded)
        field = work->copies[0] = relief_field_copy(field, work->error);
    if (!field)
        return false;
    float *heights = field->heights;
    for (size_t k = 0; flooded && k < relief_field_samples(field); k++)
        heights[k] = heights[k] <= work->look.water ? NAN : heights[k];
    relief_field *found = (work->map == RELIEF_MAP_FLOW ? relief_flow_map : relief_walkable_map)(
        field, wrap, work->job, work->error);
    if (!found)
        return false;
    store_shares(work, (relief_shares){.floats = found->heights});
    relief_field_destroy(found);
    return true;
}

bool relief_bake_shape(const relief_field *field, bool voids, relief_map map,
                       const relief_look *look, const relief_bake_options *options,
                       relief_image *image, const relief_job *job, relief_error *error)
{
    shaping work = {map, relief_look_on_grid(look, field), image, job, .error = error};
    /* A hillshade's sun keeps to the grid, as gdaldem's does. */
    const double *sun = isnan(look->sun[0]) ? (const double[]){315, 45} : look->sun;
    work.gradient = (relief_gradient_map){map, relief_vec3_from_angles(sun[0], sun[1]),
                                          options->green_down, (float)work.look.water};
    bool done = false;
    if (map == RELIEF_MAP_FLOW || map == RELIEF_MAP_WALKABLE)
        done = bake_survey(&work, field, options->wrap);
    else if (map == RELIEF_MAP_OCCLUSION || map == RELIEF_MAP_SHADOW)
        done = prepare_ground(&work, field, voids) && bake_light(&work);
    else
        done = prepare_ground(&work, field, voids) &&
               relief_parallel_rows(job, "shading", image->width, image->height, shade_rows, &work,
                                    error);
    for (int k = 0; k < COPIES; k++)
        relief_field_destroy(work.copies[k]);
    return done;
}
