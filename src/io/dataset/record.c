/* A stream and its description, or a picture, as the record of an entry. One list of their parts
 * serves for saving and for loading. Structs go as this build lays them out: stamp.c has the
 * format's number. */
#include "io/dataset/stream.h"

#include "base/memory.h"
#include "io/dataset/picture.h"

#include <string.h>

typedef struct tape {
    bool loading;
    char *bytes;
    size_t at, size; /* While saving, `size` is the room. */
    const relief_job *job;
    relief_error *error;
} tape;

static bool pass_bytes(tape *io, void *bytes, size_t size)
{
    if (size == 0)
        return true;
    if (io->loading
            ? size > io->size - io->at
            : !relief_job_reserve(io->job, &io->bytes, &io->size, io->at + size, 1, io->error))
        return false;
    memcpy(io->loading ? bytes : io->bytes + io->at, io->loading ? io->bytes + io->at : bytes,
           size);
    io->at += size;
    return true;
}

#define PASS(io, value) pass_bytes(io, &(value), sizeof(value))

/* `address` is that of a pointer, which may be NULL. Whatever a loaded struct left there is stale.
 */
static bool pass_array(tape *io, void *address, size_t count, size_t item_size)
{
    void *items = NULL;
    if (!io->loading)
        memcpy((void *)&items, address, sizeof items);
    bool present = items != NULL;
    bool done = PASS(io, present);
    if (done && present && io->loading && count <= io->size)
        items = relief_job_allocate(io->job, count + 1, item_size, io->error);
    memcpy(address, (void *)&items, sizeof items);
    return done && (!present || (items && pass_bytes(io, items, count * item_size)));
}

/* Text is loaded onto the C heap, as a place's and a line's are. */
static bool pass_text(tape *io, char **text)
{
    size_t size = !io->loading && *text ? strlen(*text) + 1 : 0;
    if (io->loading)
        *text = NULL;
    if (!PASS(io, size))
        return false;
    if (io->loading && size > 0 && size <= io->size)
        *text = relief_allocate(size, 1, io->error); /* On the C heap. */
    return size == 0 || (*text && pass_bytes(io, *text, size));
}

static bool pass_lines(tape *io, relief_lines *lines)
{
    size_t count = lines->count;
    bool done = PASS(io, count);
    for (size_t k = 0; done && k < count; k++) {
        char *line = io->loading ? NULL : lines->items[k];
        done = pass_text(io, &line) && line &&
               (!io->loading || relief_lines_add(lines, io->error, "%s", line));
        if (io->loading)
            relief_free(line);
    }
    return done;
}

static bool pass_grid(tape *io, relief_field *grid)
{
    return PASS(io, *grid) && pass_text(io, &grid->place.crs);
}

static bool pass_warp(tape *io, relief_warp *warp)
{
    return pass_bytes(io, warp, offsetof(relief_warp, nodes)) && PASS(io, warp->outside_count) &&
           pass_array(io, (void *)&warp->nodes, 2 * relief_warp_node_count(warp),
                      sizeof *warp->nodes) &&
           pass_array(io, (void *)&warp->outside, warp->outside_count, sizeof *warp->outside);
}

static bool pass_shelf(tape *io, relief_shelf *shelf)
{
    return pass_lines(io, &shelf->paths) && pass_lines(io, &shelf->losses) &&
           pass_array(io, (void *)&shelf->files, shelf->paths.count, sizeof *shelf->files) &&
           pass_text(io, &shelf->band);
}

static bool pass_sheets(tape *io, relief_mosaic *mosaic)
{
    size_t count = mosaic->sheet_count;
    if (!PASS(io, count) || count > io->size)
        return false;
    if (io->loading)
        mosaic->sheets =
            relief_job_allocate_zeroed(io->job, count, sizeof *mosaic->sheets, io->error);
    bool done = mosaic->sheets != NULL;
    mosaic->sheet_count = done ? count : 0;
    for (size_t k = 0; done && k < count; k++) {
        relief_sheet *sheet = &mosaic->sheets[k];
        done = PASS(io, sheet->first) && PASS(io, sheet->end) && PASS(io, sheet->background) &&
               pass_warp(io, &sheet->warp);
    }
    return done;
}

static bool pass_mosaic(tape *io, relief_mosaic *mosaic)
{
    return pass_shelf(io, &mosaic->shelf) && PASS(io, mosaic->nodata) && PASS(io, mosaic->rule) &&
           PASS(io, mosaic->member_count) &&
           pass_array(io, (void *)&mosaic->members, mosaic->member_count,
                      sizeof *mosaic->members) &&
           pass_sheets(io, mosaic);
}

static bool pass_mending(tape *io, relief_mending *mending)
{
    if (!pass_bytes(io, mending, offsetof(relief_mending, heights)))
        return false;
    size_t points = relief_mending_points(mending);
    return pass_array(io, (void *)&mending->heights, points, sizeof *mending->heights) &&
           pass_array(io, (void *)&mending->kinds, points, sizeof *mending->kinds) &&
           pass_array(io, (void *)&mending->levels, points, sizeof *mending->levels);
}

static bool pass_description(tape *io, relief_description *description)
{
    return pass_bytes(io, description, offsetof(relief_description, assumptions)) &&
           pass_lines(io, &description->assumptions) && pass_lines(io, &description->customs) &&
           pass_lines(io, &description->warnings) && pass_lines(io, &description->files) &&
           PASS(io, description->cropped);
}

static bool pass_all(tape *io, relief_stream *stream, relief_description *description)
{
    return PASS(io, stream->facts) && pass_description(io, description) &&
           pass_grid(io, &stream->ground) && pass_grid(io, &stream->projected) &&
           pass_warp(io, &stream->projection) && pass_mosaic(io, &stream->mosaic) &&
           pass_mending(io, &stream->mending);
}

bool relief_stream_save(relief_stream *stream, relief_description *description,
                        const relief_job *job, relief_error *error)
{
    tape io = {.job = job, .error = error};
    bool done = pass_all(&io, stream, description) &&
                relief_entry_finish(stream->mosaic.shelf.entry, io.bytes, io.at, job, error);
    relief_free(io.bytes);
    return done;
}

bool relief_stream_load(relief_stream *stream, relief_description *description, relief_entry *entry,
                        void *record, size_t size)
{
    tape io = {.loading = true, .bytes = record, .size = size, .job = &stream->job};
    stream->mosaic.shelf.entry = entry;
    return pass_all(&io, stream, description) && io.at == size &&
           relief_mosaic_gather(&stream->mosaic, NULL);
}

static bool pass_picture(tape *io, relief_picture *picture)
{
    return PASS(io, picture->facts) && pass_grid(io, &picture->grid) &&
           pass_lines(io, &picture->files) && pass_shelf(io, &picture->shelf);
}

bool relief_picture_save(relief_picture *picture, const relief_job *job, relief_error *error)
{
    tape io = {.job = job, .error = error};
    bool done = pass_picture(&io, picture) &&
                relief_entry_finish(picture->shelf.entry, io.bytes, io.at, job, error);
    relief_free(io.bytes);
    return done;
}

bool relief_picture_load(relief_picture *picture, relief_entry *entry, void *record, size_t size)
{
    tape io = {.loading = true, .bytes = record, .size = size, .job = &picture->job};
    picture->shelf.entry = entry;
    return pass_picture(&io, picture) && io.at == size && picture->shelf.files;
}
