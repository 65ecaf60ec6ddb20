/* A rectangle of a baker's map. */
#include "base/memory.h"
#include "field/create.h"
#include "shading/baker.h"
#include "shading/shape_maps.h"

#include <string.h>

/* Samples around a window, from which the voids at its edge are filled. */
enum { FILLING_MARGIN = 64 };

typedef struct reading {
    relief_baker *baker;
    int image;
    relief_subgrid box;
    char *pixels;
} reading;

/* Copies `part` from an image that has the pixels of `held`. */
static void deliver(const reading *work, relief_subgrid part, const relief_image *image,
                    relief_subgrid held)
{
    size_t size = relief_pixel_bytes(image);
    size_t stride = (size_t)(work->box.east - work->box.west) * size;
    for (int j = part.south; j < part.north; j++) {
        const char *from = relief_image_row(image, held.north - 1 - j);
        char *to = work->pixels + (size_t)(work->box.north - 1 - j) * stride;
        memcpy(to + (size_t)(part.west - work->box.west) * size,
               from + (size_t)(part.west - held.west) * size,
               (size_t)(part.east - part.west) * size);
    }
}

static relief_image *create_part(const relief_baker *baker, relief_subgrid box,
                                 const relief_job *job, relief_error *error)
{
    const relief_image *whole = &baker->order.image;
    return relief_job_create_image(job, box.east - box.west, box.north - box.south, whole->channels,
                                   whole->type, error);
}

static bool paint_part(void *context, relief_subgrid box, const relief_job *job,
                       relief_error *error)
{
    const reading *work = context;
    relief_baker *baker = work->baker;
    relief_image *images[RELIEF_MAX_LAYERS] = {0};
    relief_map_part part = {{baker->order.image.width, baker->order.image.height},
                            box,
                            images,
                            baker->layout.image_count};
    bool done = true;
    for (int k = 0; done && k < part.image_count; k++) {
        images[k] = create_part(baker, box, job, error);
        done = images[k];
    }
    done = done && relief_map_painter_paint(&baker->painting, &part, job, error);
    if (done)
        deliver(work, box, images[work->image], box);
    for (int k = 0; k < part.image_count; k++)
        relief_image_destroy(images[k]);
    return done;
}

static bool paint_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    relief_map_painter *painting = &((const reading *)context)->baker->painting;
    return relief_map_painter_light(painting, box, job, error) &&
           relief_visit_boxes(box, painting->side, "baking", paint_part, context, job, error);
}

static bool sweep_window(const relief_baker *baker, relief_subgrid box, relief_image *image,
                         const relief_job *job, relief_error *error)
{
    void *light =
        relief_job_allocate(job, (size_t)relief_subgrid_area(box), sizeof(uint16_t), error);
    bool done = light && relief_lighting_read(&baker->lighting, box, light, job, error);
    if (done)
        relief_bake_swept(baker->order.map, light, image, job);
    relief_free(light);
    return done;
}

static bool shade_window(const relief_baker *baker, const relief_field *field, relief_image *image,
                         const relief_job *job, relief_error *error)
{
    const relief_map_order *order = &baker->order;
    size_t voids = baker->stats.voids > 0 ? relief_field_measure(field, job).voids : 0;
    return voids == relief_field_samples(field) ||
           relief_bake_shape(field, voids > 0, order->map, &order->look, &order->options, image,
                             job, error);
}

/* Slopes take a sample on each side. Voids are filled from coarser grids, which should be those of
 * the whole terrain. */
static relief_subgrid add_margin(const relief_baker *baker, relief_subgrid box)
{
    int margin = baker->stats.voids > 0 ? FILLING_MARGIN : 1;
    box = relief_subgrid_widen(box, margin, baker->source.width, baker->source.height);
    box.west -= box.west % margin;
    box.south -= box.south % margin;
    return box;
}

static bool shape_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    const reading *work = context;
    const relief_baker *baker = work->baker;
    bool swept = relief_map_is_swept(baker->order.map);
    bool voids = baker->stats.voids > 0;
    relief_subgrid held = swept ? box : add_margin(baker, box);
    relief_source_window window = {0};
    relief_image *image = create_part(baker, held, job, error);
    bool done = image && (!swept || sweep_window(baker, box, image, job, error));
    if (done && (voids || !swept))
        done = relief_source_window_read(&window, &baker->source, held, job, error);
    done = done && (swept || shade_window(baker, &window.field, image, job, error));
    if (done && voids) {
        relief_grid heights = relief_grid_of_field(&window.field);
        relief_map_part part = {
            {image->width, image->height}, relief_grid_whole(&heights), &image, 1};
        relief_map_mark_voids(&heights, &part, job);
    }
    if (done)
        deliver(work, box, image, held);
    relief_source_window_release(&window);
    relief_image_destroy(image);
    return done;
}

bool relief_baker_read(relief_baker *baker, int image, relief_rect rect, void *pixels,
                       const relief_job *job, relief_error *error)
{
    const relief_image *whole = &baker->layout.image;
    if (image < 0 || image >= baker->layout.image_count || rect.column < 0 || rect.row < 0 ||
        rect.width < 1 || rect.height < 1 || rect.width > whole->width - rect.column ||
        rect.height > whole->height - rect.row)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "the map has no %dx%d pixels at %d,%d of image %d", rect.width,
                           rect.height, rect.column, rect.row, image);
    relief_subgrid box = {rect.column, rect.row, rect.column + rect.width, rect.row + rect.height};
    reading work = {baker, image, box, NULL};
    work.pixels = pixels;
    if (!baker->whole)
        return relief_visit_boxes(box, baker->side, "baking",
                                  relief_map_is_painted(baker->order.map) ? paint_box : shape_box,
                                  &work, job, error);
    deliver(&work, box, baker->whole->images[image],
            (relief_subgrid){0, 0, whole->width, whole->height});
    return true;
}
