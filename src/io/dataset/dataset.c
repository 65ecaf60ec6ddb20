/* Opening a terrain: whole if it fits, and otherwise as a stream. */
#include <relief/dataset.h>

#include "base/memory.h"
#include "base/naming.h"
#include "field/check.h"
#include "io/dataset/keeping.h"
#include "io/terrain/projection.h"
#include "io/terrain/voids.h"

#include <relief/source.h>

#include <string.h>
#include <unistd.h>

#define NO_MEMORY 1e-9       /* Megabytes in which no terrain fits. */
#define JOINING_MEMORY 400.0 /* The most that a stream has when it is only to be loaded. */

/* One of the two is set. */
struct relief_dataset {
    relief_field *field;
    relief_stream *stream;
};

double relief_whole_job_memory(double memory)
{
    if (memory > 0)
        return memory;
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

double relief_read_memory(const relief_read_options *options)
{
    return options && options->memory > 0 ? options->memory : relief_whole_job_memory(NAN) / 4;
}

static void note_band(const relief_request *request)
{
    relief_job_note(request->job, "`band` has no effect: %s holds just one raster",
                    request->paths[0]);
}

static void note_losses(const relief_stream *stream, const relief_job *job)
{
    const relief_lines *losses = &stream->mosaic.shelf.losses;
    for (size_t k = 0; k < losses->count; k++)
        relief_note_loss(job, losses->items[k]);
}

/* What a whole reading would have said, on every opening. */
static void note_stream(relief_stream *stream, const relief_request *request)
{
    note_losses(stream, request->job);
    if (stream->facts.band_ignored)
        note_band(request);
    relief_note_voids(stream->facts.counts, stream->mending.cut, request->paths[0], request->job);
    stream->mosaic.shelf.announces = true;
}

/* Refuses, before any work, what a terrain of this size cannot have as a stream. */
static bool check_streamable(const relief_reading *reading, int width, int height)
{
    const relief_reader *reader = &reading->reader;
    const relief_read_options *options = &reading->options;
    if (options->may_stream && !options->may_stream(options->context, width, height, reader->error))
        return false;
    if (width < 2 || height < 2)
        return relief_fail(reader->error, RELIEF_ERROR_DATA,
                           "a terrain needs at least 2x2 samples, not %dx%d", width, height);
    if (width > RELIEF_MAX_STREAMED_SIDE || height > RELIEF_MAX_STREAMED_SIDE)
        return relief_fail(reader->error, RELIEF_ERROR_LIMIT,
                           RELIEF_NAMED(reader->job, "%dx%d samples is past the limit of %d a "
                                                     "side; `crop` reads a part"),
                           width, height, RELIEF_MAX_STREAMED_SIDE);
    if (!reading->options.despike && !reading->options.smooth_steps)
        return true;
    const char *option = reading->options.despike ? "`despike`" : "`smooth_steps`";
    if (width > RELIEF_MAX_SIDE || height > RELIEF_MAX_SIDE)
        return relief_fail(reader->error, RELIEF_ERROR_LIMIT,
                           RELIEF_NAMED(reader->job,
                                        "%s needs the whole terrain in memory, which "
                                        "takes %d a side at most; `crop` reads a part"),
                           RELIEF_NAMED(reader->job, option), RELIEF_MAX_SIDE);
    return relief_fail(reader->error, RELIEF_ERROR_LIMIT,
                       RELIEF_NAMED(reader->job, "%s needs the whole terrain in memory: give "
                                                 "`memory = %.0f`, or read a part with `crop`"),
                       RELIEF_NAMED(reader->job, option),
                       ceil(relief_resident_megabytes(width, height)));
}

/* The files of a terrain that fits are read by windows if they lie on several grids or are damaged.
 */
static bool load_by_windows(const relief_request *request, relief_reading *reading)
{
    const relief_job *job = request->job;
    relief_error *error = reading->reader.error;
    double memory = request->memory > 0 ? fmin(request->memory, JOINING_MEMORY) : JOINING_MEMORY;
    relief_stream *stream = relief_stream_create(job, memory, request->indexed, error);
    if (stream && relief_mosaic_lay_out(&stream->mosaic, reading) &&
        relief_stream_survey(stream, reading, RELIEF_STREAM_TO_LOAD) &&
        relief_stream_gather_losses(stream, reading)) {
        relief_terrain_source source = relief_stream_source(stream);
        relief_rect all = {0, 0, source.width, source.height};
        reading->field = relief_terrain_source_crop(&source, all, job, error);
        note_losses(stream, job);
    }
    bool done =
        reading->field && relief_place_copy(&reading->field->place, &stream->ground.place, error);
    relief_stream_destroy(stream);
    relief_despike_options spikes = relief_despike_defaults();
    spikes.least = RELIEF_LEAST_SPIKE_STEPS * reading->description->step;
    return done && (!reading->options.despike || relief_reading_despike(reading, spikes));
}

/* Sets `outgrown` instead if the projection does not fit. */
static bool finish_field(const relief_request *request, relief_reading *reading, bool *outgrown)
{
    relief_field projected = {0};
    relief_warp warp = {0};
    bool done = relief_projection_plan(reading, &projected, &warp);
    *outgrown = done && !relief_terrain_fits(projected.width, projected.height, request->memory);
    if (*outgrown) {
        done = check_streamable(reading, projected.width, projected.height);
    } else if (done) {
        if (reading->options.band && !reading->reader.band_found)
            note_band(request);
        done = relief_reading_smooth_steps(reading) &&
               relief_treat_voids(reading->field, &reading->options, reading->name, request->job,
                                  reading->reader.error) &&
               (!warp.nodes || relief_projection_draw(reading, &projected, &warp));
    }
    relief_free(projected.place.crs);
    relief_warp_release(&warp);
    return done;
}

static bool take_reading(const relief_request *request, relief_reading *reading,
                         relief_dataset *dataset, bool *outgrown)
{
    if (!reading->deferred)
        return relief_reading_settle(reading) && finish_field(request, reading, outgrown);
    relief_rectangle window = reading->by_name ? reading->loaded : reading->window;
    if (!relief_terrain_fits(window.width, window.height, reading->memory))
        return check_streamable(reading, window.width, window.height) &&
               (dataset->stream = relief_stream_make(request, reading));
    relief_field grid = {window.width, window.height, .cell_x = 1, .cell_y = 1};
    return relief_grid_check(&grid, RELIEF_MAX_SIDE, reading->reader.error) &&
           load_by_windows(request, reading) && finish_field(request, reading, outgrown);
}

/* With `memory` in place of the request's, for the choice between a field and a stream. */
static bool read_files(const relief_request *request, double memory, relief_dataset *dataset,
                       relief_description *description, relief_error *error)
{
    relief_reading reading;
    relief_reading_start(&reading, &request->options, description, request->job, error);
    reading.memory = memory;
    bool outgrown = false;
    bool done =
        relief_reading_open(&reading, request->paths, request->path_count, request->indexed) &&
        (take_reading(request, &reading, dataset, &outgrown) || relief_reading_blame(&reading));
    relief_reading_close(&reading, !done);
    if (done && !outgrown) {
        dataset->field = reading.field;
        return true;
    }
    relief_field_destroy(reading.field);
    relief_description_release(description);
    return done && read_files(request, NO_MEMORY, dataset, description, error);
}

static bool open_request(const relief_request *request, relief_dataset *dataset,
                         relief_description *description, relief_error *error)
{
    relief_error unused;
    *description = (relief_description){0};
    if (request->memory > 0 && request->path_count > 0)
        dataset->stream = relief_stream_find(request, description);
    if (!dataset->stream &&
        !read_files(request, request->memory, dataset, description, error ? error : &unused))
        return false;
    if (dataset->stream)
        note_stream(dataset->stream, request);
    return true;
}

relief_field *relief_field_read_described(const char *const *paths, int path_count,
                                          const relief_read_options *options,
                                          relief_description *description, const relief_job *job,
                                          relief_error *error)
{
    relief_request request = {paths, path_count, options ? *options : relief_read_defaults(),
                              .job = job};
    relief_dataset whole = {0};
    open_request(&request, &whole, description, error);
    return whole.field;
}

static relief_dataset *open_dataset(const char *const *paths, int path_count,
                                    const relief_read_options *options, bool indexed,
                                    relief_description *description, const relief_job *job,
                                    relief_error *error)
{
    relief_request request = {paths,
                              path_count,
                              options ? *options : relief_read_defaults(),
                              relief_read_memory(options),
                              indexed,
                              job};
    request.options.even_cells |= indexed;
    if (request.options.despike || request.options.smooth_steps)
        request.memory = relief_whole_job_memory(request.options.memory);
    relief_description unwanted = {0};
    description = description ? description : &unwanted;
    *description = (relief_description){0};
    relief_dataset *dataset = relief_job_allocate_zeroed(job, 1, sizeof *dataset, error);
    bool opened = dataset && open_request(&request, dataset, description, error);
    relief_description_release(&unwanted);
    if (opened)
        return dataset;
    relief_dataset_destroy(dataset);
    return NULL;
}

relief_dataset *relief_dataset_open(const char *const *paths, int path_count,
                                    const relief_read_options *options,
                                    relief_description *description, const relief_job *job,
                                    relief_error *error)
{
    return open_dataset(paths, path_count, options, false, description, job, error);
}

relief_dataset *relief_dataset_open_indexed(const char *const *paths, int path_count,
                                            const relief_read_options *options,
                                            relief_description *description, const relief_job *job,
                                            relief_error *error)
{
    return open_dataset(paths, path_count, options, true, description, job, error);
}

void relief_dataset_destroy(relief_dataset *dataset)
{
    if (!dataset)
        return;
    relief_field_destroy(dataset->field);
    relief_stream_destroy(dataset->stream);
    relief_free(dataset);
}

relief_field *relief_dataset_take_field(relief_dataset *dataset)
{
    relief_field *field = dataset->field;
    dataset->field = NULL;
    return field;
}

relief_terrain_source relief_dataset_source(relief_dataset *dataset)
{
    return dataset->stream ? relief_stream_source(dataset->stream) : (relief_terrain_source){0};
}

relief_field_stats relief_dataset_stats(const relief_dataset *dataset)
{
    return dataset->stream ? dataset->stream->facts.stats : (relief_field_stats){NAN, NAN, NAN, 0};
}
