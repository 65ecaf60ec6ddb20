/* Redrawing a georeferenced image over a terrain. */
#include "io/image/fit.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "io/gis/gis.h"

enum { CELLS = RELIEF_FIT_CELLS, NODES = RELIEF_FIT_NODES };

typedef struct drawing {
    const relief_fitting *fit;
    const relief_image *image;
    const relief_job *job;
    relief_image *result;
} drawing;

static bool project_lattice(relief_fitting *fit, const relief_image *image,
                            const relief_field *field, relief_error *error)
{
    const relief_place *ground = &field->place;
    const relief_place *place = &image->place;
    for (int k = 0; k < NODES * NODES; k++) {
        div_t at = div(k, NODES);
        fit->x[k] = ground->x + (field->width - 1) * ground->step_x * at.rem / CELLS;
        fit->y[k] = ground->y + (field->height - 1) * ground->step_y * (CELLS - at.quot) / CELLS;
    }
    /* A world file names no system: it is taken to be the other's. */
    if (ground->crs && place->crs &&
        !relief_gis_transform(ground->crs, place->crs, fit->x, fit->y, RELIEF_COUNT_OF(fit->x),
                              error))
        return false;
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (int k = 0; k < NODES * NODES; k++) {
        fit->x[k] = (fit->x[k] - place->x) / place->step_x;
        fit->y[k] = image->height - 1 - (fit->y[k] - place->y) / place->step_y;
        low[0] = fmin(low[0], fit->x[k]);
        high[0] = fmax(high[0], fit->x[k]);
        low[1] = fmin(low[1], fit->y[k]);
        high[1] = fmax(high[1], fit->y[k]);
    }
    return (high[0] > -0.5 && low[0] < image->width - 0.5 && high[1] > -0.5 &&
            low[1] < image->height - 0.5) ||
           relief_fail(error, RELIEF_ERROR_DATA,
                       "the image lies elsewhere on the map than the terrain");
}

/* The image's pixels across the terrain, going by the middle cell; `pace` leads to the next node.
 */
static int pixels_across(const relief_fitting *fit, int pace)
{
    int middle = NODES * NODES / 2;
    double pixels = CELLS * hypot(fit->x[middle + pace] - fit->x[middle],
                                  fit->y[middle + pace] - fit->y[middle]);
    return (int)lround(fmin(fmax(pixels, 2), RELIEF_MAX_TEXTURE_SIDE));
}

relief_fitting *relief_fitting_create(const relief_image *image, const relief_field *field,
                                      const relief_job *job, relief_error *error)
{
    relief_fitting *fit = relief_grid_check(field, RELIEF_MAX_STREAMED_SIDE, error)
                              ? relief_job_allocate(job, 1, sizeof *fit, error)
                              : NULL;
    if (!fit || !project_lattice(fit, image, field, error)) {
        relief_free(fit);
        return NULL;
    }
    fit->size[0] = pixels_across(fit, 1);
    fit->size[1] = pixels_across(fit, NODES);
    return fit;
}

static void draw_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const drawing *work = context;
    const relief_image *image = work->image;
    const relief_image *result = work->result;
    double pace = (double)CELLS / result->width;
    for (int j = first; j < end; j++) {
        double v = (j + 0.5) * CELLS / result->height;
        uint8_t *out = relief_image_row(result, j);
        for (int i = 0; i < result->width; i += RELIEF_FIT_RUN) {
            int count = relief_mini(RELIEF_FIT_RUN, result->width - i);
            double x[RELIEF_FIT_RUN];
            double y[RELIEF_FIT_RUN];
            for (int k = 0; k < count; k++) {
                double at[2];
                relief_fitting_locate(work->fit, (i + k + 0.5) * pace, v, at);
                x[k] = at[0];
                y[k] = at[1];
            }
            RELIEF_PICK_KERNEL(work->job, relief_image_blend)(image, x, y, count, out);
            /* Beyond the image its edge's color goes on, clear, so that filtering adds no rim. */
            for (int k = 0; k < count; k++, out += 4)
                if (!(x[k] >= -0.5 && x[k] <= image->width - 0.5 && y[k] >= -0.5 &&
                      y[k] <= image->height - 0.5))
                    out[3] = 0;
        }
    }
}

static bool draw(drawing *work, const relief_field *field, const relief_job *job,
                 relief_error *error)
{
    relief_image *result = work->result = relief_job_create_image(
        job, relief_mini(work->fit->size[0], RELIEF_LONGEST_FIT),
        relief_mini(work->fit->size[1], RELIEF_LONGEST_FIT), 4, RELIEF_PIXEL_U8, error);
    if (!result || !relief_place_copy(&result->place, &field->place, error))
        return false;
    relief_place *place = &result->place;
    place->step_x *= (field->width - 1.0) / result->width;
    place->step_y *= (field->height - 1.0) / result->height;
    place->x += place->step_x / 2;
    place->y += place->step_y / 2;
    return relief_parallel_rows(job, "fitting the image", result->width, result->height, draw_rows,
                                work, error);
}

relief_image *relief_image_fit(const relief_image *image, const relief_field *field,
                               const relief_job *job, relief_error *error)
{
    if (image->channels != 4 || image->type != RELIEF_PIXEL_U8 || image->place.step_x == 0 ||
        field->place.step_x == 0) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT,
                    "fitting takes an 8-bit RGBA image and a terrain, each with a place");
        return NULL;
    }
    relief_fitting *fit = relief_fitting_create(image, field, job, error);
    drawing work = {fit, image, job, NULL};
    bool done = fit && draw(&work, field, job, error);
    if (!done)
        relief_image_destroy(work.result);
    relief_free(fit);
    return done ? work.result : NULL;
}
