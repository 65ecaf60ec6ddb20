/* TIFF's strips or tiles, decoded on all threads. Rare layouts are left to GDAL. */
#include "io/raster/tiff_file.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <stdatomic.h>

enum {
    LARGEST_BLOCK = 1 << 22,
    LARGEST_TILE = 1 << 28,
    BATCH_SAMPLES = 1 << 17,
    MOST_DIRECTORIES = 64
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

/* False unless the pixels are plain gray or RGB, of a type that the reader takes. */
static bool read_header(TIFF *tiff, relief_raster *raster)
{
    int channels = relief_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    *raster =
        relief_raster_of("TIFF", relief_tiff_long(tiff, TIFFTAG_IMAGEWIDTH),
                         relief_tiff_long(tiff, TIFFTAG_IMAGELENGTH), channels, RELIEF_SAMPLE_U8);
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    int photometric = relief_tiff_short(tiff, TIFFTAG_PHOTOMETRIC);
    int colors = photometric == PHOTOMETRIC_MINISBLACK                               ? 1
                 : photometric == PHOTOMETRIC_RGB || relief_tiff_is_jpeg_color(tiff) ? 3
                                                                                     : -1;
    bool alpha = extra_count == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    if (channels != colors + alpha || channels < 1 ||
        !TIFFIsCODECConfigured((uint16_t)relief_tiff_short(tiff, TIFFTAG_COMPRESSION)) ||
        (channels > 1 && relief_tiff_short(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG))
        return false;
    for (size_t k = 0; k < RELIEF_COUNT_OF(relief_sample_kinds); k++) {
        const relief_sample_kind *kind = &relief_sample_kinds[k];
        int format = kind->is_float    ? SAMPLEFORMAT_IEEEFP
                     : kind->black < 0 ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
        raster->type = (relief_sample_type)k;
        if (format == relief_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT) &&
            (int)kind->bytes * 8 == relief_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE))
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
        hidden = relief_tiff_long(rest.tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_MASK;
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
    relief_tiff_undo_predictor(&worker->file, worker->block, in->block_width, rows);
    for (int j = 0; j < rows; j++)
        relief_reader_put(reader, column, row + j, in->block_width, 1,
                          worker->block + (size_t)j * in->stride);
    return true;
}

static bool prepare(const tiff_input *in, tiff_worker *worker)
{
    worker->block =
        relief_tiff_open_pixels(&worker->file, in->reader->source)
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

static bool plan_blocks(tiff_input *in, TIFF *tiff)
{
    const relief_raster *raster = &in->reader->raster;
    bool tiled = TIFFIsTiled(tiff);
    int64_t width = tiled ? relief_tiff_long(tiff, TIFFTAG_TILEWIDTH) : raster->width;
    int64_t height = relief_tiff_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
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
        reader->access = relief_tiff_find_access(tiff, &reader->raster);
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
            done = relief_tiff_explain(reader, &in.workers[k].file);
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
    int orientation = relief_tiff_short(file->tiff, TIFFTAG_ORIENTATION);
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
    bool done = file.tiff ? decode(reader, &file) : relief_tiff_explain(reader, &file);
    relief_tiff_close(&file);
    return done;
}
