/* Making a streamed terrain, and answering for its ground. */
#include "terrain/stream.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "field/check.h"
#include "field/create.h"
#include "shading/ground_painter.h"
#include "terrain/probe.h"
#include "terrain/terrain.h"

/* Shares of the budget. The rest is for the source, and for the textures that views draw from. */
#define STORE_SHARE 0.08
#define ENDLESS_STORE_SHARE 0.22 /* It has no files, whose blocks would take the difference. */
#define VIEW_SHARE 0.4

enum { OVERVIEW_CELLS = 256, ENDLESS_OVERVIEW_LEVEL = 9, HIGHEST_INDEXED_LEVEL = 4 };

static void read_samples(void *context, relief_subgrid samples, float *heights)
{
    relief_store_read(context, 0, samples, heights);
}

static relief_span join_blocks(void *context, int level, relief_subgrid blocks)
{
    relief_span all = {INFINITY, -INFINITY};
    for (int y = blocks.south; y < blocks.north; y++) {
        for (int x = blocks.west; x < blocks.east; x++) {
            relief_span span;
            float error = 0;
            relief_store_read_bounds(context, level, (relief_subgrid){x, y, x + 1, y + 1}, &span,
                                     &error);
            all = relief_span_join(all, span);
        }
    }
    return all;
}

static bool check_source(const relief_terrain_source *source, double megabytes, relief_error *error)
{
    if (!source->read)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "the terrain's source has no function to read");
    if (!(megabytes > 0))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "a terrain's memory must be above zero");
    if (source->read_tile && (source->endless || source->indexed_level < 0 ||
                              source->indexed_level > HIGHEST_INDEXED_LEVEL))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "an index is for a terrain with edges, and starts at level 0 to %d",
                           HIGHEST_INDEXED_LEVEL);
    return true;
}

static void find_overview(const relief_terrain_source *source, int *level, relief_subgrid *points)
{
    int half = OVERVIEW_CELLS / 2;
    *level = ENDLESS_OVERVIEW_LEVEL;
    *points = (relief_subgrid){-half, -half, half + 1, half + 1};
    if (source->endless)
        return;
    relief_subgrid cells = {0, 0, source->width - 1, source->height - 1};
    *level = 0;
    while (relief_maxi(cells.east, cells.north) > OVERVIEW_CELLS << *level)
        (*level)++;
    *points = relief_subgrid_coarsen(cells, *level);
    points->east++;
    points->north++;
}

static bool check_store(relief_store *store, relief_error *error)
{
    size_t seen = 0;
    if (relief_store_next_fault(store, &seen, error))
        return false;
    return store->starvings == store->earlier_starvings || relief_fail_memory(error);
}

static bool survey_source(relief_streaming *streaming, const relief_job *job, relief_error *error)
{
    relief_store *store = &streaming->store;
    const relief_terrain_source *source = &store->source;
    int level = 0;
    relief_subgrid points;
    find_overview(source, &level, &points);
    relief_field *overview =
        relief_job_create_field(job, points.east - points.west, points.north - points.south,
                                ldexp(source->cell_x, level), ldexp(source->cell_y, level), error);
    streaming->overview = overview;
    if (!overview)
        return false;
    relief_store_read(store, level, points, overview->heights);
    relief_field_stats stats = relief_field_measure(overview, job);
    relief_span span = {(float)stats.min, (float)stats.max};
    if (source->read_tile)
        span = join_blocks(store, store->top, (relief_subgrid){0, 0, 1, 1});
    if (!check_store(store, error))
        return false;
    if (!isfinite(span.high - span.low))
        return relief_fail(error, RELIEF_ERROR_DATA,
                           "the terrain has no heights, or infinite ones");
    streaming->first_span = span;
    streaming->pager = (relief_pager){.read = read_samples,
                                      .join = join_blocks,
                                      .context = store,
                                      .samples = store->samples,
                                      .span = span,
                                      .estimated = !source->read_tile,
                                      .overview = overview};
    return true;
}

static bool start_streaming(relief_terrain *terrain, const relief_terrain_source *source,
                            double megabytes, const relief_job *job, relief_error *error)
{
    terrain->pyramid = relief_job_allocate_zeroed(job, 1, sizeof *terrain->pyramid, error);
    if (!terrain->pyramid)
        return false;
    terrain->streaming = relief_job_allocate_zeroed(job, 1, sizeof *terrain->streaming, error);
    relief_streaming *streaming = terrain->streaming;
    if (!streaming)
        return false;
    int top =
        source->endless ? RELIEF_ENDLESS_WINDOW_SHIFT - 1 : relief_pyramid_top(terrain->field);
    *terrain->pyramid =
        (relief_pyramid){.field = terrain->field, .top = top, .pager = &streaming->pager};
    terrain->tiled.tiles = terrain->pyramid;

    /* Its own threads use this job, long after the call. */
    relief_job given = relief_job_pin(job);
    relief_job quiet = {.threads = 1, .max_isa = given.max_isa, .allocator = given.allocator};
    double share = source->endless ? ENDLESS_STORE_SHARE : STORE_SHARE;
    relief_store_init(&streaming->store, source, top, share * megabytes * 1e6, &quiet);
    streaming->view_bytes = VIEW_SHARE * megabytes * 1e6;
    if (!survey_source(streaming, job, error))
        return false;
    terrain->footing = streaming->pager.span.low;
    if (!relief_painting_create(terrain, job, error))
        return false;
    terrain->painting.painter->paint.undrawn = true;
    return true;
}

relief_terrain *relief_terrain_stream(const relief_terrain_source *source, double megabytes,
                                      const relief_job *job, relief_error *error)
{
    if (!check_source(source, megabytes, error))
        return NULL;
    relief_terrain *terrain =
        relief_terrain_for_source(source, RELIEF_MAX_STREAMED_SIDE, job, error);
    if (!terrain || start_streaming(terrain, source, megabytes, job, error))
        return terrain;
    relief_terrain_destroy(terrain);
    return NULL;
}

void relief_streaming_destroy(relief_streaming *streaming)
{
    if (!streaming)
        return;
    relief_probe_destroy(streaming->probe);
    relief_store_release(&streaming->store);
    relief_field_destroy(streaming->overview);
    relief_free(streaming);
}

bool relief_streaming_write(relief_streaming *streaming, relief_subgrid samples,
                            const float *heights, ptrdiff_t stride, relief_error *error)
{
    if (!relief_store_write(&streaming->store, samples, heights, stride, error))
        return false;
    relief_span *span = &streaming->pager.span;
    for (ptrdiff_t j = 0; j < samples.north - samples.south; j++)
        for (int i = 0; i < samples.east - samples.west; i++)
            *span = relief_span_join(
                (relief_span){heights[j * stride + i], heights[j * stride + i]}, *span);
    return true;
}

void relief_streaming_scale(relief_streaming *streaming, double factor)
{
    relief_store_scale(&streaming->store, factor);
    relief_field_scale(streaming->overview, factor, 0, &streaming->store.job);
    relief_span *span = &streaming->pager.span;
    *span = (relief_span){(float)(span->low * factor), (float)(span->high * factor)};
}

bool relief_terrain_check(const relief_terrain *terrain, relief_error *error)
{
    return !terrain->streaming || check_store(&terrain->streaming->store, error);
}

void relief_terrain_retry(relief_terrain *terrain)
{
    if (terrain->streaming && relief_store_retry(&terrain->streaming->store))
        relief_terrain_change_all(terrain);
}

bool relief_terrain_revert(relief_terrain *terrain, relief_error *error)
{
    relief_streaming *streaming = terrain->streaming;
    if (!streaming && terrain->edited.count > 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "only a streamed terrain has its earlier heights; make this one again");
    relief_terrain_before_write(terrain);
    relief_paint_release(&terrain->painting.painter->paint);
    relief_tile_map_release_all(&terrain->edited);
    if (streaming) {
        relief_span first = streaming->first_span;
        relief_store_revert(&streaming->store);
        streaming->pager.span = (relief_span){(float)(first.low * terrain->scale),
                                              (float)(first.high * terrain->scale)};
    }
    relief_terrain_change_all(terrain);
    return true;
}
