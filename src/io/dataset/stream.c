#include "io/dataset/stream.h"

#include "base/memory.h"

#include <relief/source.h>

relief_stream *relief_stream_create(const relief_job *job, double megabytes, bool tolerant,
                                    relief_error *error)
{
    relief_stream *stream = relief_job_allocate_zeroed(job, 1, sizeof *stream, error);
    if (!stream)
        return NULL;
    stream->job = job ? *job : relief_job_defaults();
    stream->job.threads = 1;
    stream->job.run = NULL;
    stream->job.progress = NULL;
    stream->facts.corners = NAN;
    relief_shelf_start(&stream->mosaic.shelf, &stream->job, megabytes, tolerant);
    return stream;
}

void relief_stream_destroy(relief_stream *stream)
{
    if (!stream)
        return;
    relief_mosaic_release(&stream->mosaic);
    relief_mending_release(&stream->mending);
    relief_warp_release(&stream->projection);
    relief_free(stream->projected.place.crs);
    relief_free(stream->ground.place.crs);
    relief_free(stream);
}

bool relief_stream_read_ground(relief_stream *stream, relief_rect rect, float *heights,
                               relief_sighting *seen, relief_error *error)
{
    rect.column += stream->facts.origin[0];
    rect.row += stream->facts.origin[1];
    return relief_mosaic_read(&stream->mosaic, rect, heights, seen, error);
}

bool relief_stream_project(const relief_stream *stream, relief_window_fn *read, void *context,
                           relief_rect rect, float *heights, relief_error *error)
{
    if (!stream->projection.nodes)
        return read(context, rect, heights, error);
    relief_heights_set(heights, relief_window_samples(rect), NAN);
    if (!relief_warp_draw(&stream->projection, read, context, rect, heights, &stream->job, error))
        return false;
    if (!isnan(stream->facts.corners))
        relief_voids_set(heights, relief_window_samples(rect), stream->facts.corners);
    return true;
}

static bool read_ground(void *context, relief_rect rect, float *heights, relief_error *error)
{
    return relief_stream_read_ground(context, rect, heights, NULL, error);
}

static bool read_mended(void *context, relief_rect rect, float *heights, relief_error *error)
{
    relief_stream *stream = context;
    return read_ground(stream, rect, heights, error) &&
           (!stream->mending.kinds || relief_mending_apply(&stream->mending, read_ground, stream,
                                                           rect, heights, &stream->job, error));
}

static bool read_window(void *context, int level, relief_rect rect, float *heights,
                        relief_error *error)
{
    relief_stream *stream = context;
    relief_rect on_map = relief_rect_clip(rect, relief_stream_grid(stream));
    if (level == 0 && (rect.width == 0 || rect.height == 0))
        return true;
    if (level != 0)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "a terrain's files have no level %d to read; to stream them, open them "
                           "with relief_dataset_open_indexed",
                           level);
    if (on_map.width != rect.width || on_map.height != rect.height)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "%dx%d samples at %d,%d are not the terrain's own", rect.width,
                           rect.height, rect.column, rect.row);
    relief_error unused;
    return relief_stream_project(stream, read_mended, stream, rect, heights,
                                 error ? error : &unused);
}

static bool read_tile(void *context, int level, int column, int row, relief_terrain_tile *tile,
                      relief_error *error)
{
    const relief_stream *stream = context;
    return relief_index_read(&stream->facts.index, stream->mosaic.shelf.entry, level, column, row,
                             tile, error);
}

relief_terrain_source relief_stream_source(relief_stream *stream)
{
    const relief_field *grid = relief_stream_grid(stream);
    bool indexed = stream->facts.index.table != 0;
    return (relief_terrain_source){.width = grid->width,
                                   .height = grid->height,
                                   .cell_x = grid->cell_x,
                                   .cell_y = grid->cell_y,
                                   .place = &grid->place,
                                   .read = read_window,
                                   .context = stream,
                                   .read_tile = indexed ? read_tile : NULL,
                                   .indexed_level = indexed ? RELIEF_INDEXED_LEVEL : 0};
}
