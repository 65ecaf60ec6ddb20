#include <relief/dataset.h>

#include "io/cog/cog.h"
#include "io/gis/gis.h"
#include "io/output/slab.h"
#include "io/raster/encode.h"
#include "io/raster/metadata.h"
#include "io/terrain/range.h"

#include "base/memory.h"
#include "base/naming.h"
#include "field/check.h"
#include "field/source.h"
#include "io/writing.h"

#include <math.h>
#include <string.h>

#define SCALE_SLACK 0.025 /* Over what a projection may be off by, and still be kept. */

typedef struct terrain_format {
    const char *extension;
    relief_encoder *encode;
    relief_sample_type type;
} terrain_format;

static const terrain_format formats[] = {
    {".png", relief_png_encode, RELIEF_SAMPLE_U16},
    {".tif", relief_tiff_encode, RELIEF_SAMPLE_F32},
    {".tiff", relief_tiff_encode, RELIEF_SAMPLE_F32},
    {".exr", relief_exr_encode, RELIEF_SAMPLE_F32},
    {".r16", relief_raw_encode, RELIEF_SAMPLE_U16},
    {".raw", relief_raw_encode, RELIEF_SAMPLE_U16},
    {".r32", relief_raw_encode, RELIEF_SAMPLE_F32},
};

relief_write_options relief_write_defaults(void)
{
    return (relief_write_options){.range = {NAN, NAN}};
}

static const terrain_format *find_format(const char *path, relief_error *error)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(formats); k++)
        if (relief_path_ends_with(path, formats[k].extension))
            return &formats[k];
    relief_fail(error, RELIEF_ERROR_ARGUMENT,
                "%s: a terrain is written as .png, .tif, .exr, .r16, .raw or .r32", path);
    return NULL;
}

bool relief_field_check_format(const char *path, bool *floats, relief_error *error)
{
    const terrain_format *format = find_format(path, error);
    if (format && floats)
        *floats = format->type == RELIEF_SAMPLE_F32;
    return format != NULL;
}

double relief_write_share(const relief_write_options *options)
{
    relief_read_options reading = {.memory = options->memory};
    return relief_read_memory(&reading) / 2;
}

bool relief_write_may_hold(const relief_write_options *options, int width, int height)
{
    return width <= RELIEF_MAX_SIDE && height <= RELIEF_MAX_SIDE &&
           (double)width * height * sizeof(float) <= relief_write_share(options) * 1e6;
}

bool relief_write_check(const char *path, const relief_write_options *options, int width,
                        int height, const relief_job *job, relief_error *error)
{
    const terrain_format *format = find_format(path, error);
    if (!format)
        return false;
    if (options->cog && format->encode != relief_tiff_encode)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job, "%s: with `cog`, the name must end in .tif"), path);
    int longer = width > height ? width : height;
    if (format->encode == relief_png_encode && longer > LONGEST_PNG_SIDE)
        return relief_fail(error, RELIEF_ERROR_LIMIT,
                           RELIEF_NAMED(job, "%s: %d samples a side pass a PNG's limit of %d; "
                                             "use `tiles`, or another format"),
                           path, longer, LONGEST_PNG_SIDE);
    return true;
}

typedef struct source_rows {
    relief_rows rows;
    relief_slab *slab;
    relief_metadata metadata;
} source_rows;

static bool prepare_rows(const relief_rows *rows, int first, int end, relief_error *error)
{
    return relief_slab_hold(((const source_rows *)rows)->slab, first, end, error);
}

static const void *fetch_row(const relief_rows *rows, int row, void *scratch)
{
    const source_rows *all = (const source_rows *)rows;
    const float *heights = relief_slab_row(all->slab, row);
    if (rows->type == RELIEF_SAMPLE_U16) {
        const double *range = all->metadata.range;
        relief_mapping mapping = {(range[1] - range[0]) / UINT16_MAX, range[0], NAN};
        RELIEF_PICK_KERNEL(rows->job, relief_samples_store)
        (heights, rows->width, mapping, rows->black_is_void, rows->type, scratch);
        return scratch;
    }
    if (rows->channels == 1)
        return heights;
    for (int k = 0; k < 3 * rows->width; k++)
        ((float *)scratch)[k] = heights[k / 3];
    return scratch;
}

void relief_settle_range(double range[2], relief_field_stats stats)
{
    if (!isnan(range[0]) && !isnan(range[1]))
        return;
    range[0] = isnan(stats.min) ? 0 : stats.min;
    range[1] = stats.max > range[0] ? stats.max : range[0] + fmax(1, fabs(range[0]) * 1e-6);
    if (stats.voids > 0) /* The lowest height is then one step above black. */
        range[0] -= (range[1] - range[0]) / (UINT16_MAX - 1);
}

bool relief_range_clips(const double range[2], relief_field_stats stats)
{
    double slack = (range[1] - range[0]) / UINT16_MAX;
    return stats.min < range[0] - slack || stats.max > range[1] + slack;
}

static bool choose_range(source_rows *all, const relief_write_options *options, const char *path,
                         relief_error *error)
{
    const relief_job *job = all->rows.job;
    relief_field_stats stats;
    if (options->stats)
        stats = *options->stats;
    else if (!relief_terrain_source_measure(all->slab->source, &stats, job, error))
        return false;
    double *range = all->metadata.range;
    all->rows.black_is_void = stats.voids > 0;
    all->metadata.nodata = stats.voids > 0 ? 0 : NAN;
    memcpy(range, options->range, sizeof all->metadata.range);
    relief_settle_range(range, stats);
    if (!(range[0] < range[1] && isfinite(range[1] - range[0])))
        return relief_fail(
            error, RELIEF_ERROR_ARGUMENT,
            RELIEF_NAMED(
                job,
                "%s: `relief_write_options.range` must go from a lower height to a higher one"),
            path);
    if (relief_range_clips(range, stats))
        relief_job_note(job,
                        "%s: the heights, %.6g to %.6g m, are clipped to the range %.6g to %.6g",
                        path, stats.min, stats.max, range[0], range[1]);
    return true;
}

static bool write_sidecar(relief_metadata *metadata, const relief_output *data,
                          relief_output *sidecar, relief_error *error)
{
    relief_source written;
    if (fflush(data->stream) != 0)
        return relief_fail_file(error, data->path);
    if (!relief_source_open(&written, data->temporary, NULL, error))
        return false;
    relief_metadata_fingerprint(&written, metadata->fingerprint);
    relief_source_close(&written);
    char *text = relief_metadata_format(metadata, error);
    char *path = text ? relief_format(error, "%s" RELIEF_SIDECAR_SUFFIX, data->path) : NULL;
    bool done = path && relief_output_open(sidecar, path, error);
    if (done)
        fprintf(sidecar->stream, "%s\n", text);
    relief_free(path);
    relief_free(text);
    return done;
}

/* A map with no system may be in feet or kilometres. */
static double unit_near(double metres)
{
    return fabs(metres / 0.3048 - 1) < 1e-4 ? 0.3048 : fabs(metres / 1000 - 1) < 1e-4 ? 1000 : 1;
}

/* GIS programs take a GeoTIFF's scale from its place, so a place that belies the cell must go. */
static bool reconcile_place(const relief_field *field, const char *path, relief_place *place,
                            const relief_job *job, relief_error *error)
{
    relief_grounding ground = {.cell = {place->step_x, place->step_y}};
    relief_error cause = {0};
    if (place->crs &&
        !relief_gis_ground(place, field->width, field->height, &ground, job, &cause) &&
        cause.status != RELIEF_ERROR_DATA)
        return relief_fail(error, cause.status, "%s: %s", path, cause.message);
    double cell[2];
    relief_field_row_cell(field, (field->height - 1) / 2.0, cell);
    double unit = place->crs ? 1 : unit_near(cell[0] / ground.cell[0]);
    if (fabs(cell[0] / ground.cell[0] / unit - 1) < SCALE_SLACK &&
        fabs(cell[1] / ground.cell[1] / unit - 1) < SCALE_SLACK)
        return true;
    relief_job_note(
        job, "%s: written with no place, as its cells of %.6g x %.6g m are not those of its map",
        path, cell[0], cell[1]);
    *place = (relief_place){0};
    return true;
}

static bool encode(source_rows *all, const terrain_format *format,
                   const relief_write_options *options, const char *path, relief_output outputs[2],
                   relief_error *error)
{
    const relief_terrain_source *source = all->slab->source;
    bool raw = format->encode == relief_raw_encode;
    bool compressed = options->cog || format->encode == relief_png_encode;
    if (!compressed && !relief_terrain_source_field(source) &&
        !relief_rows_check_room(&all->rows, path, error))
        return false;
    if (format->type != RELIEF_SAMPLE_F32 && !choose_range(all, options, path, error))
        return false;
    if (raw)
        return relief_encode_file(format->encode, &all->rows, path, &outputs[0], error) &&
               write_sidecar(&all->metadata, &outputs[0], &outputs[1], error);
    char *text = relief_metadata_format(&all->metadata, error);
    all->rows.metadata = text;
    bool done =
        text &&
        (options->cog ? relief_cog_encode(source, &all->rows, relief_write_share(options), path,
                                          outputs, error)
                      : relief_encode_file(format->encode, &all->rows, path, outputs, error));
    relief_free(text);
    return done;
}

bool relief_terrain_source_write_pending(const relief_terrain_source *source, const char *path,
                                         const relief_write_options *options,
                                         relief_output outputs[2], const relief_job *job,
                                         relief_error *error)
{
    outputs[0] = outputs[1] = (relief_output){0};
    relief_write_options chosen = options ? *options : relief_write_defaults();
    if (!relief_terrain_source_check(source, error) ||
        !relief_write_check(path, &chosen, source->width, source->height, job, error))
        return false;
    const terrain_format *format = find_format(path, error);
    const relief_field grid = relief_terrain_source_grid(source);
    bool raw = format->encode == relief_raw_encode;
    bool floats = format->type == RELIEF_SAMPLE_F32;
    relief_place place = grid.place;
    if (format->encode == relief_tiff_encode && place.step_x > 0 &&
        !reconcile_place(&grid, path, &place, job, error))
        return false;
    const double *assumed = chosen.assumed_range;
    relief_slab slab = {source, raw && chosen.south_first, relief_write_share(&chosen), .job = job};
    source_rows all = {
        .rows = {.fetch = fetch_row,
                 .prepare = prepare_rows,
                 .width = grid.width,
                 .height = grid.height,
                 .channels = chosen.rgb && relief_path_ends_with(path, ".exr") ? 3 : 1,
                 .type = format->type,
                 .in_metres = assumed[0] == assumed[1],
                 .place = place,
                 .job = job},
        .slab = &slab,
        .metadata = {.width = grid.width,
                     .height = grid.height,
                     .cell = {grid.cell_x, grid.cell_y},
                     .range = {NAN, NAN},
                     .nodata = NAN,
                     .place = place,
                     .true_cell = place.scale.north > place.scale.south,
                     .assumed_range = {assumed[0], assumed[1]},
                     .raw_type = !raw     ? -1
                                 : floats ? RELIEF_RAW_F32LE
                                          : RELIEF_RAW_U16LE,
                     .south_first = slab.south_first}};
    if (all.rows.place.step_x == 0) /* GIS programs then see the right cell size. */
        all.rows.place = (relief_place){.step_x = grid.cell_x, .step_y = grid.cell_y};
    bool done = encode(&all, format, &chosen, path, outputs, error);
    relief_slab_release(&slab);
    return done;
}

bool relief_field_write_pending(const relief_field *field, const char *path,
                                const relief_write_options *options, relief_output outputs[2],
                                const relief_job *job, relief_error *error)
{
    outputs[0] = outputs[1] = (relief_output){0};
    relief_terrain_source source = relief_field_as_source(field);
    return relief_field_check(field, error) &&
           relief_terrain_source_write_pending(&source, path, options, outputs, job, error);
}

bool relief_terrain_source_write(const relief_terrain_source *source, const char *path,
                                 const relief_write_options *options, const relief_job *job,
                                 relief_error *error)
{
    relief_output outputs[2];
    bool done = relief_terrain_source_write_pending(source, path, options, outputs, job, error);
    return relief_output_commit(outputs, 2, done, NULL, job, error);
}

bool relief_field_write(const relief_field *field, const char *path,
                        const relief_write_options *options, const relief_job *job,
                        relief_error *error)
{
    relief_terrain_source source = relief_field_as_source(field);
    return relief_field_check(field, error) &&
           relief_terrain_source_write(&source, path, options, job, error);
}
