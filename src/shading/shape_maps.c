#include "shading/shape_maps.h"

#include <relief/resample.h>
#include <relief/survey.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "field/create.h"
#include "field/voids.h"
#include "shading/conformal.h"
#include "shading/maps.h"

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

void relief_bake_swept(relief_map map, const void *light, relief_image *image,
                       const relief_job *job)
{
    shaping work = {map, .image = image, .job = job};
    store_shares(&work, map == RELIEF_MAP_SHADOW ? (relief_shares){.clearance = light}
                                                 : (relief_shares){.open = light});
}

static bool sweep(const shaping *work, void *swept)
{
    const relief_field *field = work->ground;
    relief_placed_grid grid = {
        .terrain = {.grid = {field->width, field->height, .values = field->heights},
                    .step_x = field->cell_x,
                    .step_y = field->cell_y,
                    .casters = work->holed ? work->holed->heights : NULL},
        .field = field};
    if (work->map == RELIEF_MAP_OCCLUSION)
        return relief_placed_open_sky(&grid, work->look.water, swept, work->job, work->error);
    return relief_placed_shadows(&grid, relief_look_light(&work->look).direction, work->look.water,
                                 swept, work->job, work->error);
}

static bool bake_light(shaping *work)
{
    bool shadow = work->map == RELIEF_MAP_SHADOW;
    size_t stride = (size_t)work->ground->width * (shadow ? sizeof(uint8_t) : sizeof(uint16_t));
    void *swept = relief_job_allocate(work->job, (size_t)work->ground->height, stride, work->error);
    bool done = swept && sweep(work, swept);
    if (done)
        relief_bake_swept(work->map, swept, work->image, work->job);
    relief_free(swept);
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
        field = work->copies[0] = relief_job_copy_field(work->job, field, work->error);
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
