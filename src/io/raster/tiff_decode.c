/* TIFF's strips or tiles, decoded on all threads. Rare layouts are left to GDAL. */
#include "io/raster/tiff_file.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LARGEST_BLOCK = 1 << 22,
    LARGEST_TILE = 1 << 28,
    BATCH_SAMPLES = 1 << 17,
    MOST_DIRECTORIES = 64,
    WIDEST_STRIP = 1 << 14, /* Bytes a row: a window would decode too much of wider ones. */
    LEAST_BLOCK_ROWS = 32
};

typedef struct tiff_worker {
    relief_tiff file;
    char *block;
    bool failed;
} tiff_worker;

typedef struct tiff_input {
    relief_reader *reader;
    tiff_worker *workers;
    int block_width, block_height;
    size_t stride;
    bool by_rows;            /* Strips are too large to hold whole. */
    relief_rectangle blocks; /* Those that are wanted. */
    int batch;               /* Blocks to an item of the loop. */
    atomic_bool failed;
} tiff_input;

static int get_short(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static int64_t get_long(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool is_jpeg_color(TIFF *tiff)
{
    return get_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
           get_short(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
}

/* False unless the pixels are plain gray or RGB, of a type that the reader takes. */
static bool read_header(TIFF *tiff, relief_raster *raster)
{
    int channels = get_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    *raster = relief_raster_of("TIFF", get_long(tiff, TIFFTAG_IMAGEWIDTH),
                               get_long(tiff, TIFFTAG_IMAGELENGTH), channels, RELIEF_SAMPLE_U8);
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    int photometric = get_short(tiff, TIFFTAG_PHOTOMETRIC);
    int colors = photometric == PHOTOMETRIC_MINISBLACK                   ? 1
                 : photometric == PHOTOMETRIC_RGB || is_jpeg_color(tiff) ? 3
                                                                         : -1;
    bool alpha = extra_count == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    if (channels != colors + alpha || channels < 1 ||
        !TIFFIsCODECConfigured((uint16_t)get_short(tiff, TIFFTAG_COMPRESSION)) ||
        (channels > 1 && get_short(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG))
        return false;
    for (size_t k = 0; k < RELIEF_COUNT_OF(relief_sample_kinds); k++) {
        const relief_sample_kind *kind = &relief_sample_kinds[k];
        int format = kind->is_float    ? SAMPLEFORMAT_IEEEFP
                     : kind->black < 0 ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
        raster->type = (relief_sample_type)k;
        if (format == get_short(tiff, TIFFTAG_SAMPLEFORMAT) &&
            (int)kind->bytes * 8 == get_short(tiff, TIFFTAG_BITSPERSAMPLE))
            return true;
    }
    return false;
}

/* Whether it has blocks that were never written, or a mask: both are GDAL's ways to mark voids. */
static bool has_hidden_voids(relief_tiff *file)
{
    TIFF *tiff = file->tiff;
    bool hidden = false;
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t k = 0; k < count && !hidden; k++) {
        uint64_t size = TIFFGetStrileByteCount(tiff, k);
        hidden = size == 0;
        file->cut_short |= TIFFGetStrileOffset(tiff, k) + size > file->cursor.source->size;
    }
    if (hidden || TIFFLastDirectory(tiff))
        return hidden;
    relief_tiff rest;
    relief_tiff_open(&rest, file->cursor.source);
    for (int k = 0; k < MOST_DIRECTORIES && rest.tiff && !hidden && TIFFReadDirectory(rest.tiff);
         k++)
        hidden = get_long(rest.tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_MASK;
    hidden |= !rest.tiff;
    relief_tiff_close(&rest);
    return hidden;
}

static bool read_block(const tiff_input *in, tiff_worker *worker, int column, int row)
{
    TIFF *tiff = worker->file.tiff;
    relief_reader *reader = in->reader;
    int rows = relief_mini(in->block_height, (int)reader->raster.height - row);
    tmsize_t size = (tmsize_t)((size_t)rows * in->stride);
    if (TIFFIsTiled(tiff)) {
        uint32_t tile = TIFFComputeTile(tiff, (uint32_t)column, (uint32_t)row, 0, 0);
        if (TIFFReadEncodedTile(tiff, tile, worker->block,
                                (tmsize_t)((size_t)in->block_height * in->stride)) < size)
            return false;
    } else if (in->by_rows ? TIFFReadScanline(tiff, worker->block, (uint32_t)row, 0) < 0
                           : TIFFReadEncodedStrip(tiff, (uint32_t)(row / in->block_height),
                                                  worker->block, size) != size) {
        return false;
    }
    for (int j = 0; j < rows; j++)
        relief_reader_put(reader, column, row + j, in->block_width, 1,
                          worker->block + (size_t)j * in->stride);
    return true;
}

static bool open_for_pixels(relief_tiff *file, const relief_source *source)
{
    if (file->tiff)
        return true;
    relief_tiff_open(file, source);
    if (file->tiff && is_jpeg_color(file->tiff))
        TIFFSetField(file->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    return file->tiff != NULL;
}

static bool prepare(const tiff_input *in, tiff_worker *worker)
{
    worker->block =
        open_for_pixels(&worker->file, in->reader->source)
            ? relief_job_allocate(in->reader->job, (size_t)in->block_height, in->stride, NULL)
            : NULL;
    return worker->block != NULL;
}

static void read_batch(void *context, int item, int index)
{
    tiff_input *in = context;
    tiff_worker *worker = &in->workers[index];
    int64_t end = (int64_t)in->blocks.width * in->blocks.height;
    for (int64_t k = (int64_t)item * in->batch;
         k < (item + 1LL) * in->batch && k < end && !in->failed; k++) {
        int column = (in->blocks.column + (int)(k % in->blocks.width)) * in->block_width;
        int row = (in->blocks.row + (int)(k / in->blocks.width)) * in->block_height;
        if (!(worker->block || prepare(in, worker)) || !read_block(in, worker, column, row))
            in->failed = worker->failed = true;
    }
}

static bool explain(relief_reader *reader, const relief_tiff *file)
{
    if (file->cut_short)
        return relief_reader_cut_short(reader);
    return file->message[0] ? relief_reader_damaged(reader, "TIFF", file->message)
                            : relief_fail_memory(reader->error);
}

static bool read_tile(TIFF *tiff, const relief_reader *reader, relief_rectangle block, char *pixels)
{
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader->raster);
    size_t stride = (size_t)reader->access.block[0] * pixel_bytes;
    size_t row_bytes = (size_t)block.width * pixel_bytes;
    uint32_t tile = TIFFComputeTile(tiff, (uint32_t)block.column, (uint32_t)block.row, 0, 0);
    tmsize_t whole = (tmsize_t)((size_t)reader->access.block[1] * stride);
    if (TIFFReadEncodedTile(tiff, tile, pixels, whole) < (tmsize_t)((size_t)block.height * stride))
        return false;
    for (size_t j = 1; j < (size_t)block.height && row_bytes < stride; j++)
        memmove(pixels + j * row_bytes, pixels + j * stride, row_bytes);
    return true;
}

static bool read_strips(TIFF *tiff, const relief_reader *reader, relief_rectangle block,
                        char *pixels)
{
    size_t stride = (size_t)block.width * relief_raster_pixel_bytes(&reader->raster);
    for (int j = 0, rows = 0; j < block.height; j += rows) {
        rows = (int)fmin((double)get_long(tiff, TIFFTAG_ROWSPERSTRIP), block.height - j);
        uint32_t strip = TIFFComputeStrip(tiff, (uint32_t)(block.row + j), 0);
        tmsize_t size = (tmsize_t)((size_t)rows * stride);
        if (TIFFReadEncodedStrip(tiff, strip, pixels + (size_t)j * stride, size) != size)
            return false;
    }
    return true;
}

bool relief_tiff_read_block(relief_tiff *file, relief_reader *reader, relief_rectangle block,
                            void *pixels)
{
    bool done = open_for_pixels(file, reader->source) &&
                (TIFFIsTiled(file->tiff) ? read_tile(file->tiff, reader, block, pixels)
                                         : read_strips(file->tiff, reader, block, pixels));
    if (!done && !file->message[0] && file->tiff)
        return relief_reader_damaged(reader, "TIFF", "a block is too short");
    return done || explain(reader, file);
}

static bool is_one_plain_run(TIFF *tiff, const relief_raster *raster, uint64_t strip_bytes)
{
    bool plain = get_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                 get_short(tiff, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
                 !(TIFFIsByteSwapped(tiff) && raster->type == RELIEF_SAMPLE_F64);
    uint64_t first = TIFFGetStrileOffset(tiff, 0);
    for (uint32_t k = 1; plain && k < TIFFNumberOfStrips(tiff); k++)
        plain = TIFFGetStrileOffset(tiff, k) == first + k * strip_bytes;
    return plain;
}

static relief_access find_access(TIFF *tiff, const relief_raster *raster)
{
    bool tiled = TIFFIsTiled(tiff);
    int64_t width = tiled ? get_long(tiff, TIFFTAG_TILEWIDTH) : raster->width;
    int64_t height = get_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    height = tiled || height < raster->height ? height : raster->height;
    uint64_t stride = (uint64_t)width * relief_raster_pixel_bytes(raster);
    if (!tiled && is_one_plain_run(tiff, raster, stride * (uint64_t)height))
        return relief_plain_access(raster, TIFFGetStrileOffset(tiff, 0), TIFFIsBigEndian(tiff));
    double bytes = (double)stride * (double)height;
    if (bytes == 0 || bytes > RELIEF_LARGEST_BLOCK || (!tiled && stride > WIDEST_STRIP))
        return (relief_access){.kind = RELIEF_ACCESS_NONE};
    int64_t strips = tiled ? 1 : (LEAST_BLOCK_ROWS + height - 1) / height;
    return (relief_access){RELIEF_ACCESS_TIFF, .block = {(int)width, (int)(height * strips)}};
}

static bool plan_blocks(tiff_input *in, TIFF *tiff)
{
    const relief_raster *raster = &in->reader->raster;
    bool tiled = TIFFIsTiled(tiff);
    int64_t width = tiled ? get_long(tiff, TIFFTAG_TILEWIDTH) : raster->width;
    int64_t height = get_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    height = tiled || height < raster->height ? height : raster->height;
    in->stride = (size_t)width * relief_raster_pixel_bytes(raster);
    double bytes = (double)in->stride * (double)height;
    if (bytes == 0 || (tiled && bytes > LARGEST_TILE))
        return false;
    relief_rectangle wanted = in->reader->wanted;
    in->by_rows = !tiled && bytes > LARGEST_BLOCK;
    in->block_width = (int)width;
    in->block_height = in->by_rows ? 1 : (int)height;
    in->blocks = relief_reader_blocks(in->reader, in->block_width, in->block_height);
    if (in->by_rows) { /* From the start of the strip. */
        in->blocks.row -= wanted.row % (int)height;
        in->blocks.height += wanted.row % (int)height;
    }
    in->batch = BATCH_SAMPLES / in->block_width / in->block_height + 1;
    return true;
}

static bool read_pixels(relief_reader *reader, TIFF *tiff)
{
    tiff_input in = {.reader = reader};
    if (reader->wanted.height == 0) {
        reader->access = find_access(tiff, &reader->raster);
        return true;
    }
    if (!plan_blocks(&in, tiff))
        return relief_reader_damaged(reader, "TIFF", "its blocks are empty or too large");
    /* The rows of one strip can only be decoded in order. */
    relief_job job = reader->job ? *reader->job : relief_job_defaults();
    job.threads = in.by_rows ? 1 : relief_job_threads(&job);
    in.workers = relief_job_allocate_zeroed(reader->job, (size_t)job.threads, sizeof *in.workers,
                                            reader->error);
    int count = (int)(((int64_t)in.blocks.width * in.blocks.height + in.batch - 1) / in.batch);
    bool done =
        in.workers && relief_parallel_stage(&job, "reading", count, read_batch, &in, reader->error);
    for (int k = 0; in.workers && k < job.threads; k++) {
        if (done && in.workers[k].failed)
            done = explain(reader, &in.workers[k].file);
        relief_tiff_close(&in.workers[k].file);
        relief_free(in.workers[k].block);
    }
    relief_free(in.workers);
    return done;
}

static bool decode(relief_reader *reader, relief_tiff *file)
{
    relief_raster raster;
    char crs[16];
    int orientation = get_short(file->tiff, TIFFTAG_ORIENTATION);
    bool plain = read_header(file->tiff, &raster);
    /* A place is that of the rows as they are stored, so it replaces this. */
    relief_raster_orient(&raster, orientation);
    bool needs_gis = plain && !relief_geotiff_read(file->tiff, &raster, crs) &&
                     relief_source_is_file(reader->source);
    /* gdalwarp marks the voids of a terrain of any type with a second band. */
    bool masked = (reader->heights && raster.channels == 2 && raster.type > RELIEF_SAMPLE_U16) ||
                  (!raster.metadata && relief_source_has_sidecar(reader->source, true, ".msk"));
    bool banded = raster.channels > 1 && (reader->band || relief_geotiff_names_colors(file->tiff));
    if (!plain || masked || banded || (has_hidden_voids(file) && !file->cut_short))
        return relief_gis_decode(reader, orientation);
    if (needs_gis || raster.place.step_x > 0)
        raster.format = "GeoTIFF";
    /* A size past the limit is the better reason to give, so the header goes first. */
    if (file->cut_short)
        return relief_reader_begin(reader, &raster) && relief_reader_cut_short(reader);
    return (needs_gis ? relief_gis_begin(reader, &raster, orientation)
                      : relief_reader_begin(reader, &raster)) &&
           read_pixels(reader, file->tiff);
}

bool relief_tiff_decode(relief_reader *reader)
{
    relief_tiff file;
    relief_tiff_open(&file, reader->source);
    bool done = file.tiff ? decode(reader, &file) : explain(reader, &file);
    relief_tiff_close(&file);
    return done;
}
