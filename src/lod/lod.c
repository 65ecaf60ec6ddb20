#include <relief/lod.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "field/check.h"
#include "field/pyramid.h"
#include "lod/methods.h"

#define DEFAULT_PIXEL_ERROR 2
/* How far the solid sides reach below the lowest ground, as a share of the longer side. */
#define PLINTH 0.015

struct relief_lod {
    relief_field *field;
    relief_pyramid *pyramid;
    relief_diamonds diamonds;
    bool has_holes;
    relief_builder builders[RELIEF_STRIPS]; /* The first ends up with the whole mesh. */
    relief_lod_mesh mesh;
};

relief_lod_options relief_lod_defaults(void)
{
    return (relief_lod_options){
        .pixel_error = NAN, .grid = 64, .stitch = true, .cull_hidden = true, .water = NAN};
}

static bool measure(relief_lod *lod, const relief_job *job, relief_error *error)
{
    lod->pyramid = relief_pyramid_create(lod->field, job, error);
    if (!lod->pyramid)
        return false;
    relief_span span = relief_pyramid_span(lod->pyramid);
    if (!isfinite(span.high - span.low))
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the terrain has no heights, or infinite ones");
    if (!relief_diamonds_measure(&lod->diamonds, lod->field, span, job, error))
        return false;
    int top = lod->diamonds.top;
    lod->has_holes =
        isinf(relief_diamond_error(*relief_diamond_at(&lod->diamonds, top, 1 << top, 1 << top)));
    return true;
}

relief_lod *relief_lod_create(relief_field *field, const relief_job *job, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_lod *lod = relief_allocate_zeroed(1, sizeof *lod, error);
    if (!lod)
        return NULL;
    lod->field = field;
    if (!measure(lod, job, error)) {
        relief_lod_destroy(lod);
        return NULL;
    }
    return lod;
}

void relief_lod_destroy(relief_lod *lod)
{
    if (!lod)
        return;
    for (int k = 0; k < RELIEF_STRIPS; k++)
        relief_builder_release(&lod->builders[k]);
    free(lod->diamonds.levels[0].diamonds);
    relief_pyramid_destroy(lod->pyramid);
    free(lod);
}

const relief_pyramid *relief_lod_pyramid(const relief_lod *lod)
{
    return lod->pyramid;
}

void relief_lod_exaggerate(relief_lod *lod, double factor, const relief_job *job)
{
    relief_field_scale(lod->field, factor, 0, job);
    relief_pyramid_scale(lod->pyramid, factor);
    lod->diamonds.low *= factor;
    lod->diamonds.step *= factor;
    lod->diamonds.error_unit *= factor;
}

static bool check_request(const relief_view *view, const relief_lod_options *options,
                          relief_error *error)
{
    if (!(view->width > 0 && view->height > 0 && view->focal > 0 &&
          isfinite(view->focal + view->eye.x + view->eye.y + view->eye.z + view->forward.z)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the view has no size, or is not finite");
    if (options->pixel_error <= 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the pixel error must be above zero");
    if (options->method == RELIEF_LOD_GRID &&
        (options->grid < 1 || options->grid >= RELIEF_MAX_SIDE))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the grid needs from 1 to %d subdivisions",
                           RELIEF_MAX_SIDE - 1);
    return true;
}

static double tolerance_of(const relief_view *view, const relief_lod_options *options)
{
    double pixels = isnan(options->pixel_error) ? DEFAULT_PIXEL_ERROR : options->pixel_error;
    double tolerance = pixels / view->focal;
    /* The error itself may bring the shown point nearer than the true one. */
    return view->ortho ? tolerance : tolerance / (1 + tolerance * fabs(view->forward.z));
}

typedef struct request {
    relief_lod *lod;
    const relief_view *view;
    const relief_lod_options *options;
    double base;
} request;

static void select_strip(void *context, int strip, int worker)
{
    (void)worker;
    const request *asked = context;
    const relief_view *view = asked->view;
    const relief_lod_options *options = asked->options;
    relief_lod *lod = asked->lod;
    const relief_field *field = lod->field;
    bool on_grid = options->method == RELIEF_LOD_GRID;
    /* A hill hides what is behind it only from an eye outside the solid ground. */
    bool occlude = options->cull_hidden && !on_grid && view->eye.z > asked->base &&
                   !(view->eye.z <= relief_field_height(field, view->eye.x, view->eye.y));

    relief_builder *builder = &lod->builders[strip];
    builder->field = field;
    builder->has_holes = lod->has_holes;
    builder->cull_hidden = options->cull_hidden;
    relief_culling_begin(&builder->culling, view, options->water, occlude);
    relief_builder_begin(builder, view, on_grid ? options->grid : field->width - 1,
                         on_grid ? options->grid : field->height - 1,
                         relief_pyramid_span(lod->pyramid), asked->base);
    relief_selection selection = {builder, lod->pyramid, &lod->diamonds,
                                  view,    options,      tolerance_of(view, options)};
    if (options->method == RELIEF_LOD_ADAPTIVE) {
        relief_culling_narrow(&builder->culling, view, strip);
        relief_select_adaptive(&selection);
    } else {
        relief_select_quadtree(&selection);
    }
}

const relief_lod_mesh *relief_lod_select(relief_lod *lod, const relief_view *view,
                                         const relief_lod_options *options, const relief_job *job,
                                         relief_error *error)
{
    if (!check_request(view, options, error))
        return NULL;
    double longer_side = fmax(relief_field_extent_x(lod->field), relief_field_extent_y(lod->field));
    double base = relief_pyramid_span(lod->pyramid).low - PLINTH * longer_side;
    request asked = {lod, view, options, base};
    int strips = options->method == RELIEF_LOD_ADAPTIVE ? RELIEF_STRIPS : 1;
    relief_builder *builder = lod->builders;
    builder->job = job;
    relief_parallel_for(job, strips, select_strip, &asked);
    for (int k = 1; k < strips; k++)
        relief_builder_join(builder, &lod->builders[k]);
    relief_culling_end(&builder->culling);
    if (builder->failed) {
        relief_fail(error, builder->error.status, "%s", builder->error.message);
        return NULL;
    }
    lod->mesh = (relief_lod_mesh){.origin = view->eye,
                                  .vertices = builder->vertices,
                                  .indices = builder->indices,
                                  .vertex_count = builder->vertex_count,
                                  .triangle_count = builder->index_count / 3,
                                  .rim = builder->rim,
                                  .rim_count = builder->rim_count / 2,
                                  .base = base,
                                  .boxes = builder->boxes,
                                  .box_count = builder->box_count};
    return &lod->mesh;
}

bool relief_lod_sees(const relief_lod *lod, relief_box box)
{
    return relief_culling_sees(&lod->builders[0].culling, box);
}
