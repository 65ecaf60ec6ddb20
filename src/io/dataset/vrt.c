/* A VRT's sources as members of a mosaic. Through GDAL, each window would visit all of them. */
#include "io/dataset/mosaic.h"

#include "base/memory.h"

#include <string.h>

enum { LOST = -1, FOREIGN = -2 }; /* In place of a file's index. */

typedef struct source_probe {
    relief_reader reader;
    bool stored_alike; /* Its decoder gives the rows in the order in which GDAL does. */
} source_probe;

static bool note_format(relief_reader *reader, int width, int height)
{
    (void)width;
    (void)height;
    const char *format = reader->raster.format;
    ((source_probe *)reader)->stored_alike =
        strstr(format, "TIFF") || strcmp(format, "SRTM tile") == 0;
    return true;
}

static bool is_listed(const relief_lines *lost, const char *path)
{
    for (size_t k = 0; k < lost->count; k++)
        if (relief_loss_names(lost->items[k], path))
            return true;
    return false;
}

/* GDAL would inflate a ZIP's member again for each block, so it is unpacked. */
static bool find_on_disk(relief_reading *reading, const char *name, char path[PATH_MAX])
{
    char archive[PATH_MAX];
    const char *member = relief_gis_zip_member(name, archive);
    snprintf(path, PATH_MAX, "%s", name);
    /* The reading's list of files has the archive already, and is stamped. */
    relief_reader unlisted = {.job = reading->reader.job, .error = reading->reader.error};
    return !member ||
           relief_inputs_unpack_member(&reading->inputs, &unlisted, archive, member, path);
}

static bool lose_source(const relief_shelf *shelf, relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    return shelf->tolerant && relief_is_damage(error) &&
           relief_lines_add(&reading->lost, error, "%s", error->message);
}

/* Sets `file` to its index on the shelf, LOST or FOREIGN. Its values mean what the VRT's do. */
static bool shelve_source(relief_shelf *shelf, relief_reading *reading, const char *name, int *file)
{
    relief_error *error = reading->reader.error;
    *file = LOST;
    if (is_listed(&reading->lost, name))
        return true;
    char path[PATH_MAX];
    if (!find_on_disk(reading, name, path))
        return error->status == RELIEF_ERROR_DATA && lose_source(shelf, reading);
    source_probe probe = {
        .reader = {
            .begin = note_format, .job = reading->reader.job, .error = error, .heights = true}};
    bool sound = relief_reader_run_file(&probe.reader, path);
    if (!sound && probe.stored_alike)
        return lose_source(shelf, reading);
    if (!sound && !relief_is_damage(error))
        return false;
    const relief_raster *raster = &probe.reader.raster;
    relief_tile_file header = reading->files[0];
    bool exact = raster->type == header.type ||
                 (header.type == RELIEF_SAMPLE_F32 && relief_sample_kinds[raster->type].bytes <= 2);
    *file = FOREIGN;
    if (!probe.stored_alike || raster->channels != 1 || !exact)
        return true;
    header.width = (int)raster->width;
    header.height = (int)raster->height;
    header.type = raster->type;
    header.access = probe.reader.access;
    *file = (int)shelf->paths.count;
    return relief_shelf_add(shelf, path, &header, error);
}

static int compare_paths(const void *first, const void *second, void *paths)
{
    char *const *items = paths;
    return strcmp(items[*(const int *)first], items[*(const int *)second]);
}

/* Sets `files` for each source, or `foreign`. A file that comes many times is shelved once. */
static bool shelve_sources(relief_shelf *shelf, relief_reading *reading, const relief_lines *paths,
                           int *files, bool *foreign)
{
    relief_reader *reader = &reading->reader;
    int *order = relief_job_allocate(reader->job, paths->count, sizeof *order, reader->error);
    if (!order)
        return false;
    for (size_t k = 0; k < paths->count; k++)
        order[k] = (int)k;
    qsort_r(order, paths->count, sizeof *order, compare_paths, (void *)paths->items);
    bool done = true;
    int file = LOST;
    for (size_t k = 0; done && !*foreign && k < paths->count; k++) {
        if (k == 0 || compare_paths(&order[k - 1], &order[k], (void *)paths->items) != 0)
            done = shelve_source(shelf, reading, paths->items[order[k]], &file);
        files[order[k]] = file;
        *foreign = file == FOREIGN;
    }
    relief_free(order);
    return done;
}

/* As GDAL does, it takes only what both the source and the VRT have. */
static bool add_source(relief_mosaic *mosaic, const relief_tile_file *vrt,
                       const relief_gis_placing *placing, int file, relief_error *error)
{
    relief_rectangle to = placing->to;
    relief_rect part = relief_window_overlap((relief_rect){to.column, to.row, to.width, to.height},
                                             (relief_rect){0, 0, vrt->width, vrt->height});
    relief_rect whole = {.column = to.column - placing->from[0], .row = to.row - placing->from[1]};
    if (file >= 0) {
        whole.width = mosaic->shelf.files[file].header.width;
        whole.height = mosaic->shelf.files[file].header.height;
        part = relief_window_overlap(part, whole);
    }
    relief_member member = {
        {part.column, vrt->height - part.row - part.height, part.width, part.height},
        file,
        {part.column - whole.column, part.row - whole.row},
        .opaque = !placing->skips_voids};
    return part.width == 0 || relief_mosaic_add(mosaic, member, error);
}

static bool add_sources(relief_mosaic *mosaic, relief_reading *reading,
                        const relief_gis_sources *sources)
{
    relief_error *error = reading->reader.error;
    size_t count = sources->paths.count;
    int *files = relief_job_allocate(reading->reader.job, count, sizeof *files, error);
    bool foreign = false;
    bool done = files && shelve_sources(&mosaic->shelf, reading, &sources->paths, files, &foreign);
    /* Those that are lost come first, so that they hide no neighbor's border. */
    for (int sound = 0; sound < 2 && !foreign; sound++)
        for (size_t k = 0; done && k < count; k++)
            if ((files[k] != LOST) == sound)
                done = add_source(mosaic, reading->files, &sources->placings[k], files[k], error);
    relief_free(files);
    return done;
}

/* Those that the window does not reach need not be opened, or unpacked. */
static void drop_distant_sources(const relief_reading *reading, relief_gis_sources *sources)
{
    size_t kept = 0;
    for (size_t k = 0; k < sources->paths.count; k++) {
        if (!relief_reading_needs(reading, sources->placings[k].to)) {
            relief_free(sources->paths.items[k]);
            continue;
        }
        sources->placings[kept] = sources->placings[k];
        sources->paths.items[kept++] = sources->paths.items[k];
    }
    sources->paths.count = kept;
}

bool relief_mosaic_take_sources(relief_mosaic *mosaic, relief_reading *reading, float *background)
{
    const relief_tile_file *vrt = reading->files;
    relief_error *error = reading->reader.error;
    if (reading->inputs.rasters.count > 1 || !vrt->access.is_vrt || vrt->channels != 1 ||
        vrt->flip_columns || vrt->flip_rows || vrt->transpose)
        return true;
    const relief_gis_plugin *plugin = relief_gis_load(error);
    relief_gis_sources sources = {0};
    bool listed = plugin && plugin->list_sources(reading->inputs.rasters.items[0], &sources, error);
    if (listed)
        drop_distant_sources(reading, &sources);
    bool done = listed ? sources.paths.count == 0 || add_sources(mosaic, reading, &sources)
                       : error->status == RELIEF_ERROR_UNSUPPORTED;
    /* Where it has no source, a VRT reads as its nodata value, or else as 0. */
    *background =
        sources.has_nodata || reading->options.nodata == 0 ? NAN : (float)vrt->mapping.offset;
    relief_lines_release(&sources.paths);
    relief_free(sources.placings);
    return done;
}
