/* Reading through the plug-in: whole files, and the tags of GeoTIFFs that relief decodes itself. */
#include "io/gis/gis.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "io/gis/copies.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PIECE_SAMPLES = 1 << 18, LISTED_PARTS = 12, LEAST_BLOCK_SIDE = 256, VRT_BLOCK_SIDE = 512 };

struct relief_gis_input {
    relief_reader *reader;
    const relief_gis_plugin *plugin;
    relief_gis_file *file;
    relief_gis_header header;
    relief_gis_copies copies; /* Of the host's files. */
};

typedef relief_gis_input gis_input;

static void list_parts(const relief_lines *names, char *list, size_t size)
{
    size_t length = 0;
    list[0] = '\0';
    for (size_t k = 0; k < names->count && k <= LISTED_PARTS && length < size; k++) {
        const char *name = k == LISTED_PARTS ? "and more" : names->items[k];
        const char *comma = k > 0 ? ", " : "";
        length += (size_t)(*name ? snprintf(list + length, size - length, "%s%s", comma, name)
                                 : snprintf(list + length, size - length, "%s%zu", comma, k + 1));
    }
}

static int rank_part(const relief_reader *reader, const char *name, size_t index)
{
    const char *band = reader->band;
    if (!band) {
        bool axis = relief_name_rank_axis(name, 0, false) >= RELIEF_RANK_SURE ||
                    relief_name_rank_axis(name, 1, false) >= RELIEF_RANK_SURE;
        return axis ? 0 : relief_name_rank_height(name);
    }
    char *end = NULL;
    unsigned long number = strtoul(band, &end, 10);
    if (!*end && number == index + 1)
        return 2;
    return strcasecmp(name, band) == 0 ? 3 : *end && strcasestr(name, band);
}

/* Of bands that their names do not tell apart, the first is the usual one. */
static bool choose_part(relief_reader *reader, const relief_gis_parts *parts, int *part)
{
    const relief_lines *names = &parts->names;
    *part = -1;
    if (names->count == 0 || (parts->bands && !reader->band && (parts->color || !reader->heights)))
        return true;
    int best = -1;
    bool tied = false;
    for (size_t k = 0; k < names->count; k++) {
        int rank = rank_part(reader, names->items[k], k);
        tied = rank == best || (tied && rank < best);
        *part = rank > best ? (int)k : *part;
        best = relief_maxi(rank, best);
    }
    char list[512];
    list_parts(names, list, sizeof list);
    reader->band_found = true;
    if (reader->band && (best == 0 || tied))
        return relief_fail(reader->error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(reader->job, "`band = %s` is not one of %s"), reader->band,
                           list);
    if (tied && !parts->bands)
        return relief_fail(
            reader->error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reader->job, "it holds several rasters (%s): name one with `band`"), list);
    if (reader->band || names->count == 1)
        return true;
    return tied || !*names->items[*part]
               ? relief_reader_assume(reader,
                                      "of its %zu bands, band %d is read; `band` picks another",
                                      names->count, *part + 1)
               : relief_reader_assume(reader,
                                      "of its rasters (%s), %s is read; `band` picks another", list,
                                      names->items[*part]);
}

/* GDAL takes a variable's last axis for x, whatever it is called. */
static void place_by_axes(relief_gis_header *header)
{
    relief_raster *raster = &header->raster;
    const double *t = header->transform;
    bool swapped = relief_name_rank_axis(raster->axis, 1, true) >
                       relief_name_rank_axis(raster->axis, 0, true) &&
                   relief_name_rank_axis(header->row_axis, 0, true) >
                       relief_name_rank_axis(header->row_axis, 1, true);
    if (swapped)
        memcpy(raster->axis, header->row_axis, sizeof raster->axis);
    relief_raster_place(raster, swapped ? (const double[]){t[3], t[4], t[5], t[0], t[1], t[2]} : t);
}

/* Close it, also on failure. */
static bool open_file(gis_input *in, bool bare, int orientation)
{
    relief_reader *reader = in->reader;
    if (reader->source->hosted && !relief_gis_copies_read(&in->copies, reader, bare))
        return false;
    relief_lines files = {0};
    relief_gis_request request = {reader->source->name, reader->heights, bare, &files,
                                  reader->lost,         in->copies.list};
    relief_gis_parts parts = {0};
    in->file = in->plugin->open(&request, &parts, reader->error);
    if (!in->file && reader->error->status == RELIEF_ERROR_UNSUPPORTED)
        relief_reader_unrecognized(reader);
    int part = -1;
    bool done = in->file && choose_part(reader, &parts, &part) &&
                in->plugin->select(in->file, part, &in->header, reader->error);
    for (size_t k = 0; done && k < files.count; k++)
        done = relief_reader_used(reader, files.items[k]);
    for (size_t k = 1; done && k < in->copies.paths.count; k++)
        done = relief_reader_used(reader, in->copies.paths.items[k]);
    relief_lines_release(&files);
    relief_lines_release(&parts.names);
    if (done) {
        relief_raster_orient(&in->header.raster, orientation);
        place_by_axes(&in->header);
    }
    return done;
}

static void close_file(gis_input *in)
{
    if (in->file)
        in->plugin->close(in->file);
    relief_gis_copies_release(&in->copies);
}

/* Where the piece that starts at `from` ends: on a block's edge, unless that is past `end`. */
static int piece_end(int from, int length, int end)
{
    return (int)fmin(((double)(from - from % length)) + length, end);
}

/* In whole blocks, so that GDAL's cache can be emptied after each piece. */
static bool read_pixels(const gis_input *in)
{
    relief_reader *reader = in->reader;
    relief_rectangle wanted = reader->wanted;
    const int *block = in->header.block;
    int across = block[0] * relief_clampi(PIECE_SAMPLES / block[0] / block[1], 1,
                                          (wanted.column + wanted.width) / block[0] + 1);
    int down = block[1] * relief_maxi(PIECE_SAMPLES / across / block[1], 1);
    size_t count =
        (size_t)relief_mini(across, wanted.width) * (size_t)relief_mini(down, wanted.height);
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader->raster);
    uint8_t *pixels = relief_job_allocate(reader->job, count, pixel_bytes + 1, reader->error);
    bool done = pixels != NULL;
    double finished = 0;
    relief_rectangle piece = {0};
    for (piece.row = wanted.row; done && piece.row < wanted.row + wanted.height;
         piece.row += piece.height) {
        piece.height = piece_end(piece.row, down, wanted.row + wanted.height) - piece.row;
        for (piece.column = wanted.column; done && piece.column < wanted.column + wanted.width;
             piece.column += piece.width) {
            piece.width =
                piece_end(piece.column, across, wanted.column + wanted.width) - piece.column;
            done = relief_job_progress(reader->job, "reading",
                                       finished / wanted.width / wanted.height, reader->error) &&
                   in->plugin->read(in->file, piece, pixels, reader->error);
            for (int j = 0; done && j < piece.height; j++)
                relief_reader_put(reader, piece.column, piece.row + j, piece.width, 1,
                                  pixels + (size_t)j * (size_t)piece.width * pixel_bytes);
            finished += (double)piece.width * piece.height;
        }
    }
    relief_free(pixels);
    return done;
}

/* A format that is stored by rows has mostly to be decoded in order, and always in whole rows. */
static relief_access find_access(const relief_gis_header *header)
{
    const relief_raster *raster = &header->raster;
    if (strcmp(raster->format, "Virtual Raster") == 0)
        return (relief_access){RELIEF_ACCESS_GIS, {VRT_BLOCK_SIDE, VRT_BLOCK_SIDE}, .is_vrt = true};
    const int *block = header->block;
    double bytes = (double)block[0] * block[1] * (double)relief_raster_pixel_bytes(raster);
    if (block[0] >= raster->width || bytes > RELIEF_LARGEST_BLOCK)
        return (relief_access){.kind = RELIEF_ACCESS_NONE};
    relief_access access = {.kind = RELIEF_ACCESS_GIS};
    for (int axis = 0; axis < 2; axis++)
        access.block[axis] = block[axis] * relief_maxi(LEAST_BLOCK_SIDE / block[axis], 1);
    return access;
}

bool relief_gis_decode(relief_reader *reader, int orientation)
{
    if (!relief_source_is_file(reader->source))
        return relief_reader_unrecognized(reader);
    gis_input in = {.reader = reader, .plugin = relief_gis_load(reader->error)};
    if (!in.plugin)
        return relief_fail(reader->error, RELIEF_ERROR_UNSUPPORTED, "not a plain image, and %s",
                           reader->error->message);
    bool opened = open_file(&in, false, orientation);
    if (opened)
        reader->access = find_access(&in.header);
    bool done = opened && relief_reader_begin(reader, &in.header.raster) &&
                (reader->wanted.height == 0 || read_pixels(&in));
    close_file(&in);
    return done;
}

bool relief_gis_begin(relief_reader *reader, const relief_raster *raster, int orientation)
{
    gis_input in = {.reader = reader, .plugin = relief_gis_load(reader->error)};
    bool done = in.plugin && open_file(&in, raster->metadata != NULL, orientation);
    if (done) {
        relief_raster told = in.header.raster;
        told.format = raster->format;
        told.width = raster->width;
        told.height = raster->height;
        told.channels = raster->channels;
        told.type = raster->type;
        told.white = raster->white;
        done = relief_reader_begin(reader, &told);
    }
    close_file(&in);
    return done;
}

relief_gis_input *relief_gis_input_open(relief_reader *reader)
{
    gis_input *in = relief_job_allocate_zeroed(reader->job, 1, sizeof *in, reader->error);
    if (!in)
        return NULL;
    *in = (gis_input){.reader = reader, .plugin = relief_gis_load(reader->error)};
    if (in->plugin && open_file(in, false, 1)) {
        const relief_raster *found = &in->header.raster;
        if (relief_raster_pixel_bytes(found) == relief_raster_pixel_bytes(&reader->raster))
            return in;
        relief_fail(reader->error, RELIEF_ERROR_DATA, "it has changed since it was opened");
    }
    relief_gis_input_close(in);
    return NULL;
}

bool relief_gis_input_read(relief_gis_input *input, relief_rectangle piece, void *pixels,
                           relief_error *error)
{
    return input->plugin->read(input->file, piece, pixels, error);
}

void relief_gis_input_close(relief_gis_input *input)
{
    if (input)
        close_file(input);
    relief_free(input);
}
