#include "io/dataset/keeping.h"

#include "base/memory.h"
#include "io/dataset/cache.h"
#include "io/dataset/stamp.h"
#include "io/lookup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAME_SIZE = 32, TREATMENTS = 3, VARIANTS = 4 * TREATMENTS };

/* The entries of one key differ in these. Often one serves for another. */
typedef struct variant {
    relief_voids voids;
    bool even_cells, indexed;
} variant;

static variant variant_of(const relief_request *request)
{
    relief_voids voids = request->options.voids;
    return (variant){voids == RELIEF_VOIDS_AUTO ? RELIEF_VOIDS_KEEP : voids,
                     request->options.even_cells, request->indexed};
}

static void name_entry(uint64_t key, variant kind, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "%016" PRIx64 "-%d%d%d", key, (int)kind.voids, kind.even_cells,
             kind.indexed);
}

static uint64_t key_of(const relief_request *request)
{
    return relief_stamp_key(request->paths, request->path_count, &request->options, request->job);
}

static bool suits(const relief_stream *stream, variant kept, const relief_request *request)
{
    const relief_stream_facts *facts = &stream->facts;
    const relief_field *grid = relief_stream_grid(stream);
    variant asked = variant_of(request);
    bool fits = relief_terrain_fits(stream->ground.width, stream->ground.height, request->memory) &&
                relief_terrain_fits(grid->width, grid->height, request->memory);
    bool one_fills = (kept.voids == RELIEF_VOIDS_FILL) != (asked.voids == RELIEF_VOIDS_FILL);
    bool voids_count = facts->has_voids || (one_fills && stream->projection.nodes);
    return !fits && (kept.voids == asked.voids || !voids_count) &&
           (kept.even_cells == asked.even_cells || !facts->uneven) &&
           (asked.indexed || stream->mosaic.shelf.losses.count == 0);
}

static bool is_current(const relief_stream *stream, const relief_description *description,
                       const relief_request *request)
{
    uint64_t stamp = 0;
    return relief_stamp_files(request->paths, request->path_count, &description->files, &stamp,
                              request->job, NULL) &&
           stamp == stream->facts.stamp;
}

static relief_stream *find_variant(const relief_request *request, uint64_t key, variant kind,
                                   relief_description *description)
{
    char name[NAME_SIZE];
    name_entry(key, kind, name);
    void *record = NULL;
    size_t size = 0;
    relief_entry *entry = relief_entry_open(name, &record, &size, request->job);
    if (!entry)
        return NULL;
    relief_stream *stream =
        relief_stream_create(request->job, request->memory, request->indexed, NULL);
    if (!stream)
        relief_entry_close(entry);
    bool found = stream && relief_stream_load(stream, description, entry, record, size) &&
                 suits(stream, kind, request) && is_current(stream, description, request);
    relief_free(record);
    if (found)
        return stream;
    relief_stream_destroy(stream);
    relief_description_release(description);
    return NULL;
}

relief_stream *relief_stream_find(const relief_request *request, relief_description *description)
{
    /* The host's files have no times to tell a change by. */
    if (relief_job_has_files(request->job))
        return NULL;
    uint64_t key = key_of(request);
    variant asked = variant_of(request);
    relief_stream *stream = NULL;
    for (int k = 0; k < VARIANTS && !stream; k++) {
        int treatment = ((int)asked.voids - RELIEF_VOIDS_KEEP + k) % TREATMENTS;
        variant kind = {RELIEF_VOIDS_KEEP + treatment,
                        asked.even_cells != (k / TREATMENTS % 2 == 1),
                        asked.indexed != (k >= 2 * TREATMENTS)};
        if (kind.indexed || !asked.indexed)
            stream = find_variant(request, key, kind, description);
    }
    return stream;
}

static int compare_lines(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* And drops those that come again. */
static void sort_lines(relief_lines *lines)
{
    if (lines->count == 0)
        return;
    qsort((void *)lines->items, lines->count, sizeof *lines->items, compare_lines);
    size_t kept = 1;
    for (size_t k = 1; k < lines->count; k++) {
        if (strcmp(lines->items[k], lines->items[kept - 1]) == 0)
            relief_free(lines->items[k]);
        else
            lines->items[kept++] = lines->items[k];
    }
    lines->count = kept;
}

bool relief_stream_gather_losses(relief_stream *stream, const relief_reading *reading)
{
    relief_lines *losses = &stream->mosaic.shelf.losses;
    const relief_lines *lists[2] = {&reading->lost, losses};
    relief_lines all = {0};
    bool done = true;
    for (size_t list = 0; list < 2; list++) {
        for (size_t k = 0; done && k < lists[list]->count; k++) {
            relief_error loss;
            relief_fail(&loss, RELIEF_ERROR_DATA, "%s", lists[list]->items[k]);
            relief_inputs_name_archives(&reading->inputs, &loss);
            done = relief_lines_add(&all, reading->reader.error, "%s", loss.message);
        }
    }
    sort_lines(&all);
    relief_lines_release(losses);
    *losses = all;
    return done;
}

bool relief_stamp_inputs(const char *const *paths, int path_count, const relief_inputs *inputs,
                         relief_lines *files, uint64_t *stamp, const relief_job *job,
                         relief_error *error)
{
    relief_lines anchored = {0};
    bool done = true;
    for (size_t k = 0; done && k < files->count; k++) {
        char path[PATH_MAX];
        relief_path_anchor(files->items[k], path);
        done =
            relief_inputs_unpacked(inputs, path) || relief_lines_add(&anchored, error, "%s", path);
    }
    sort_lines(&anchored);
    relief_lines_release(files);
    *files = anchored;
    return done && relief_stamp_files(paths, path_count, files, stamp, job, error);
}

static bool build(relief_stream *stream, const relief_request *request, relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    bool kept = !relief_job_has_files(request->job);
    char name[NAME_SIZE];
    name_entry(key_of(request), variant_of(request), name);
    if (kept && !relief_stamp_inputs(request->paths, request->path_count, &reading->inputs,
                                     &reading->description->files, &stream->facts.stamp,
                                     request->job, error))
        return false;
    if (kept || request->indexed) {
        stream->mosaic.shelf.entry = relief_entry_create(kept ? name : NULL, request->job, error);
        if (!stream->mosaic.shelf.entry)
            return false;
    }
    stream->facts.band_ignored = reading->options.band && !reading->reader.band_found;
    relief_stream_use use = request->indexed ? RELIEF_STREAM_TO_DRAW : RELIEF_STREAM_TO_READ;
    return relief_mosaic_lay_out(&stream->mosaic, reading) &&
           relief_stream_survey(stream, reading, use) &&
           relief_stream_gather_losses(stream, reading) &&
           relief_shelf_anchor(&stream->mosaic.shelf, error) &&
           (!kept || relief_stream_save(stream, reading->description, request->job, error));
}

relief_stream *relief_stream_make(const relief_request *request, relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    relief_stream *stream = NULL;
    relief_description found = {0};
    int lock = -1;
    bool locked = relief_job_has_files(request->job) ||
                  relief_cache_lock(key_of(request), &lock, request->job, error);
    if (locked && (stream = relief_stream_find(request, &found))) {
        relief_description_release(reading->description);
        *reading->description = found;
    } else if (locked) {
        stream = relief_stream_create(request->job, request->memory, request->indexed, error);
        if (stream && !build(stream, request, reading)) {
            relief_stream_destroy(stream);
            stream = NULL;
        }
    }
    if (lock >= 0)
        close(lock);
    return stream;
}
