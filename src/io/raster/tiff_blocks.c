/* A TIFF's pixels, a block at a time. */
#include "io/raster/tiff_file.h"

#include <string.h>

enum {
    WIDEST_STRIP = 1 << 14, /* Bytes a row: a window would decode too much of wider ones. */
    LEAST_BLOCK_ROWS = 32,
    WIDEST_PLANES = 4096 /* Samples in a row of floats whose predictor is undone on the stack. */
};

/* libtiff takes longer to undo a predictor than to inflate, so the usual two are undone here. */
static void take_over_predictor(relief_tiff *file)
{
    TIFF *tiff = file->tiff;
    int compression = relief_tiff_short(tiff, TIFFTAG_COMPRESSION);
    bool has_one = compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_LZW ||
                   compression == COMPRESSION_ZSTD;
    if (!has_one || TIFFIsByteSwapped(tiff) ||
        relief_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL) != 1)
        return;
    int predictor = relief_tiff_short(tiff, TIFFTAG_PREDICTOR);
    int bits = relief_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE);
    bool floats = predictor == PREDICTOR_FLOATINGPOINT && bits == 32 &&
                  relief_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    size_t width =
        (size_t)relief_tiff_long(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH);
    if (floats && width <= WIDEST_PLANES)
        file->predictor = PREDICTOR_FLOATINGPOINT;
    if (predictor == PREDICTOR_HORIZONTAL && bits == 16)
        file->predictor = PREDICTOR_HORIZONTAL;
    if (file->predictor)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_NONE);
}

bool relief_tiff_open_pixels(relief_tiff *file, const relief_source *source)
{
    if (file->tiff)
        return true;
    relief_tiff_open(file, source);
    if (!file->tiff)
        return false;
    if (relief_tiff_is_jpeg_color(file->tiff))
        TIFFSetField(file->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    take_over_predictor(file);
    return true;
}

static void add_up_samples(uint16_t *row, size_t width)
{
    uint16_t sum = 0;
#pragma omp simd reduction(inscan, + : sum)
    for (size_t k = 0; k < width; k++) {
        sum += row[k];
#pragma omp scan inclusive(sum)
        row[k] = sum;
    }
}

static void add_up_planes(void *row, size_t width, const relief_job *job)
{
    uint8_t planes[4 * WIDEST_PLANES];
    uint8_t sum = 0;
#pragma omp simd reduction(inscan, + : sum)
    for (size_t k = 0; k < 4 * width; k++) {
        sum += ((const uint8_t *)row)[k];
#pragma omp scan inclusive(sum)
        planes[k] = sum;
    }
    RELIEF_PICK_KERNEL(job, relief_samples_from_planes)(planes, width, row);
}

void relief_tiff_undo_predictor(const relief_tiff *file, void *pixels, int width, int rows)
{
    size_t count = (size_t)width;
    for (size_t j = 0; j < (size_t)rows && file->predictor == PREDICTOR_HORIZONTAL; j++)
        add_up_samples((uint16_t *)pixels + j * count, count);
    for (size_t j = 0; j < (size_t)rows && file->predictor == PREDICTOR_FLOATINGPOINT; j++)
        add_up_planes((float *)pixels + j * count, count, file->cursor.source->job);
}

bool relief_tiff_explain(relief_reader *reader, const relief_tiff *file)
{
    if (file->cut_short)
        return relief_reader_cut_short(reader);
    return file->message[0] ? relief_reader_damaged(reader, "TIFF", file->message)
                            : relief_fail_memory(reader->error);
}

static bool read_tile(const relief_tiff *file, const relief_reader *reader, relief_rectangle block,
                      char *pixels)
{
    TIFF *tiff = file->tiff;
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader->raster);
    size_t stride = (size_t)reader->access.block[0] * pixel_bytes;
    size_t row_bytes = (size_t)block.width * pixel_bytes;
    uint32_t tile = TIFFComputeTile(tiff, (uint32_t)block.column, (uint32_t)block.row, 0, 0);
    tmsize_t whole = (tmsize_t)((size_t)reader->access.block[1] * stride);
    if (TIFFReadEncodedTile(tiff, tile, pixels, whole) < (tmsize_t)((size_t)block.height * stride))
        return false;
    relief_tiff_undo_predictor(file, pixels, reader->access.block[0], block.height);
    for (size_t j = 1; j < (size_t)block.height && row_bytes < stride; j++)
        memmove(pixels + j * row_bytes, pixels + j * stride, row_bytes);
    return true;
}

static bool read_strips(const relief_tiff *file, const relief_reader *reader,
                        relief_rectangle block, char *pixels)
{
    TIFF *tiff = file->tiff;
    size_t stride = (size_t)block.width * relief_raster_pixel_bytes(&reader->raster);
    for (int j = 0, rows = 0; j < block.height; j += rows) {
        rows = (int)fmin((double)relief_tiff_long(tiff, TIFFTAG_ROWSPERSTRIP), block.height - j);
        uint32_t strip = TIFFComputeStrip(tiff, (uint32_t)(block.row + j), 0);
        tmsize_t size = (tmsize_t)((size_t)rows * stride);
        if (TIFFReadEncodedStrip(tiff, strip, pixels + (size_t)j * stride, size) != size)
            return false;
    }
    relief_tiff_undo_predictor(file, pixels, block.width, block.height);
    return true;
}

bool relief_tiff_read_block(relief_tiff *file, relief_reader *reader, relief_rectangle block,
                            void *pixels)
{
    bool done = relief_tiff_open_pixels(file, reader->source) &&
                (TIFFIsTiled(file->tiff) ? read_tile(file, reader, block, pixels)
                                         : read_strips(file, reader, block, pixels));
    if (!done && !file->message[0] && file->tiff)
        return relief_reader_damaged(reader, "TIFF", "a block is too short");
    return done || relief_tiff_explain(reader, file);
}

static bool is_one_plain_run(TIFF *tiff, const relief_raster *raster, uint64_t strip_bytes)
{
    bool plain = relief_tiff_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                 relief_tiff_short(tiff, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
                 !(TIFFIsByteSwapped(tiff) && raster->type == RELIEF_SAMPLE_F64);
    uint64_t first = TIFFGetStrileOffset(tiff, 0);
    for (uint32_t k = 1; plain && k < TIFFNumberOfStrips(tiff); k++)
        plain = TIFFGetStrileOffset(tiff, k) == first + k * strip_bytes;
    return plain;
}

relief_access relief_tiff_find_access(TIFF *tiff, const relief_raster *raster)
{
    bool tiled = TIFFIsTiled(tiff);
    int64_t width = tiled ? relief_tiff_long(tiff, TIFFTAG_TILEWIDTH) : raster->width;
    int64_t height = relief_tiff_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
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
