#include <relief/lod.h>
#include <relief/vec3.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "lod/held.h"
#include "lod/methods.h"
#include "terrain/terrain.h"
#include "terrain/window.h"

#define DEFAULT_PIXEL_ERROR 2

struct relief_lod {
    relief_terrain *terrain;
    bool owns_terrain;
    relief_window *window; /* If the terrain is streamed. */
    relief_terrain *held;
    relief_vec3 origin;                     /* Of that. */
    relief_builder builders[RELIEF_STRIPS]; /* The first ends up with the whole mesh. */
    relief_lod_mesh mesh;
};

relief_lod_options relief_lod_defaults(void)
{
    return (relief_lod_options){.pixel_error = NAN,
                                .grid = 64,
                                .stitch = true,
                                .cull_hidden = true,
                                .water = NAN,
                                .farthest = INFINITY};
}

relief_lod *relief_lod_create_on(relief_terrain *terrain, relief_error *error)
{
    relief_job job = {.allocator = terrain->allocator};
    relief_lod *lod = relief_job_allocate_zeroed(&job, 1, sizeof *lod, error);
    if (!lod)
        return NULL;
    lod->terrain = lod->held = terrain;
    if (!terrain->streaming)
        return lod;
    lod->window = relief_window_create(terrain, NULL, error);
    if (!lod->window) {
        relief_free(lod);
        return NULL;
    }
    lod->held = lod->window->terrain;
    return lod;
}

relief_lod *relief_lod_create(relief_field *field, const relief_job *job, relief_error *error)
{
    relief_terrain *terrain = relief_terrain_create(field, job, error);
    relief_lod *lod = terrain ? relief_lod_create_on(terrain, error) : NULL;
    if (!lod) {
        relief_terrain_destroy(terrain);
        return NULL;
    }
    lod->owns_terrain = true;
    return lod;
}

void relief_lod_destroy(relief_lod *lod)
{
    if (!lod)
        return;
    for (int k = 0; k < RELIEF_STRIPS; k++)
        relief_builder_release(&lod->builders[k]);
    relief_window_destroy(lod->window);
    if (lod->owns_terrain)
        relief_terrain_destroy(lod->terrain);
    relief_free(lod);
}

relief_terrain *relief_lod_terrain(const relief_lod *lod)
{
    return lod->terrain;
}

const relief_pyramid *relief_lod_pyramid(const relief_lod *lod)
{
    return lod->terrain->pyramid;
}

const relief_pyramid *relief_lod_shown(const relief_lod *lod)
{
    return lod->window ? &lod->window->shown.pyramid : lod->terrain->pyramid;
}

void relief_lod_exaggerate(relief_lod *lod, double factor, const relief_job *job)
{
    relief_terrain_exaggerate(lod->terrain, factor, job);
    if (lod->window) /* A failure is left for the next frame. */
        relief_window_catch_up(lod->window, NULL);
}

bool relief_lod_check(const relief_view *view, const relief_lod_options *options,
                      relief_error *error)
{
    if (!(view->width > 0 && view->height > 0 && view->focal > 0 &&
          isfinite(view->focal + view->eye.x + view->eye.y + view->eye.z + view->forward.z)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the view has no size, or is not finite");
    if (options->pixel_error <= 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the pixel error must be above zero");
    if (!(options->farthest > 0))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "the farthest distance must be above zero");
    if (options->method == RELIEF_LOD_GRID &&
        (options->grid < 1 || options->grid >= RELIEF_MAX_SIDE))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the grid needs from 1 to %d subdivisions",
                           RELIEF_MAX_SIDE - 1);
    return true;
}

double relief_lod_tolerance(const relief_view *view, const relief_lod_options *options)
{
    double pixels = isnan(options->pixel_error) ? DEFAULT_PIXEL_ERROR : options->pixel_error;
    double tolerance = pixels / view->focal;
    /* The error itself may bring the shown point nearer than the true one. */
    return view->ortho ? tolerance : tolerance / (1 + tolerance * fabs(view->forward.z));
}

/* Metres beyond which the curve of the lowest ground or water hides the highest. */
static double hidden_beyond(const relief_terrain *terrain, relief_vec3 eye, double water,
                            double curvature)
{
    relief_span span = relief_pyramid_span(terrain->pyramid);
    /* What a window loads must not depend on what it has. */
    bool is_outside = terrain->window
                          ? eye.z > span.low
                          : !relief_terrain_has_holes(terrain) &&
                                eye.z > relief_field_height(terrain->field, eye.x, eye.y);
    if (!is_outside)
        return INFINITY;
    double low = water < eye.z ? fmax(span.low, water) : span.low;
    return sqrt((eye.z - low) / curvature) + sqrt(fmax(span.high - low, 0) / curvature);
}

relief_frustum relief_lod_frustum(const relief_terrain *terrain, const relief_view *view,
                                  const relief_lod_options *options)
{
    relief_frustum frustum = relief_view_frustum(view);
    bool curves = options->host_curves && !options->flat_earth;
    double curvature = curves ? relief_view_curvature(view, terrain->field) : 0;
    double hidden = curvature > 0 && options->cull_hidden
                        ? hidden_beyond(terrain, view->eye, options->water, curvature)
                        : INFINITY;
    frustum.curvature = (float)curvature;
    frustum.farthest = (float)fmin(relief_lod_farthest(terrain, view, options), hidden);
    return frustum;
}

typedef struct request {
    relief_lod *lod;
    const relief_view *view;
    const relief_lod_options *options;
    double base;
    relief_frustum frustum;
} request;

static void select_strip(void *context, int strip, int worker)
{
    (void)worker;
    const request *asked = context;
    const relief_view *view = asked->view;
    const relief_lod_options *options = asked->options;
    relief_lod *lod = asked->lod;
    const relief_field *field = lod->held->field;
    bool on_grid = options->method == RELIEF_LOD_GRID;
    /* A hill hides what is behind it only from an eye outside the solid ground. */
    bool occlude = options->cull_hidden && !on_grid && view->eye.z > asked->base &&
                   !(view->eye.z <= relief_field_height(field, view->eye.x, view->eye.y));

    relief_builder *builder = &lod->builders[strip];
    builder->field = field;
    builder->has_holes = relief_terrain_has_holes(lod->held);
    builder->cull_hidden = options->cull_hidden;
    relief_culling_begin(&builder->culling, view, &asked->frustum, options->water, occlude);
    relief_builder_begin(builder, view, on_grid ? options->grid : field->width - 1,
                         on_grid ? options->grid : field->height - 1,
                         relief_pyramid_span(lod->held->pyramid), asked->base);
    relief_selection selection = {builder,
                                  lod->held->pyramid,
                                  &lod->held->diamonds,
                                  view,
                                  options,
                                  relief_lod_tolerance(view, options)};
    if (options->method == RELIEF_LOD_ADAPTIVE) {
        relief_culling_narrow(&builder->culling, view, strip);
        relief_select_adaptive(&selection);
    } else {
        relief_select_quadtree(&selection);
    }
}

relief_terrain *relief_lod_held(const relief_lod *lod)
{
    return lod->held;
}

relief_vec3 relief_lod_follow(relief_lod *lod, relief_vec3 eye)
{
    if (lod->window)
        lod->origin = relief_window_follow(lod->window, eye);
    return lod->origin;
}

bool relief_lod_load(relief_lod *lod, const relief_view *view, const relief_lod_options *options,
                     relief_loading loading, bool *settled, const relief_job *job,
                     relief_error *error)
{
    return !lod->window ||
           relief_window_load(lod->window, view, options, loading, settled, job, error);
}

const relief_lod_mesh *relief_lod_select_held(relief_lod *lod, const relief_view *view,
                                              const relief_lod_options *options,
                                              const relief_job *job, relief_error *error)
{
    double base = relief_terrain_base(lod->held);
    request asked = {lod, view, options, base, relief_lod_frustum(lod->held, view, options)};
    int strips = options->method == RELIEF_LOD_ADAPTIVE ? RELIEF_STRIPS : 1;
    relief_builder *builder = lod->builders;
    for (int k = 0; k < strips; k++)
        lod->builders[k].job = job;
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
                                  .box_count = builder->box_count,
                                  .curvature = asked.frustum.curvature};
    return &lod->mesh;
}

const relief_lod_mesh *relief_lod_select(relief_lod *lod, const relief_view *view,
                                         const relief_lod_options *options, const relief_job *job,
                                         relief_error *error)
{
    if (!relief_lod_check(view, options, error))
        return NULL;
    relief_view held = *view;
    held.eye = relief_vec3_sub(view->eye, relief_lod_follow(lod, view->eye));
    bool settled = true;
    if (!relief_lod_load(lod, &held, options, (relief_loading){.complete = true}, &settled, job,
                         error) ||
        !relief_lod_select_held(lod, &held, options, job, error))
        return NULL;
    lod->mesh.origin = view->eye;
    return &lod->mesh;
}

bool relief_lod_sees(const relief_lod *lod, relief_box box)
{
    box =
        (relief_box){relief_vec3_sub(box.low, lod->origin), relief_vec3_sub(box.high, lod->origin)};
    return relief_culling_sees(&lod->builders[0].culling, box);
}
