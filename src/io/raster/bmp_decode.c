/* BMP. Its run-length forms, which stb_image lacks, are decoded here, and so are plain 24-bit
 * pixels, which it misses unless they follow the header at once. */
#include "io/raster/raster.h"

#include "base/memory.h"
#include "base/scalar.h"

enum {
    PIXELS_AT = 10,
    INFO_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    BITS_AT = 28,
    COMPRESSION_AT = 30,
    HEADER_BYTES = 54
};
enum { UNCOMPRESSED, RLE8 = 1, RLE4 = 2 };
enum { END_OF_LINE, END_OF_IMAGE, MOVE };

typedef struct bmp_input {
    relief_reader *reader;
    relief_byte_stream stream;
    bool nibbles;
    uint8_t palette[256][4]; /* Blue, green, red and a spare. */
    uint8_t *pixels;         /* The row in hand. */
    int column, row;
} bmp_input;

static uint32_t number_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Writers pad rows, so pixels past the edge are dropped. */
static void put_pixel(bmp_input *in, int index)
{
    if (in->column >= in->reader->raster.width)
        return;
    for (size_t c = 0; c < 3; c++)
        in->pixels[3 * (size_t)in->column + c] = in->palette[index][2 - c];
    in->column++;
}

/* What is passed over gets the first color, but only where it is wanted: it may be vast. */
static void skip_to(bmp_input *in, int column)
{
    relief_rectangle wanted = in->reader->wanted;
    int end = relief_mini(column, wanted.column + wanted.width);
    if (in->row >= wanted.row && in->row < wanted.row + wanted.height)
        for (in->column = relief_maxi(in->column, wanted.column); in->column < end;)
            put_pixel(in, 0);
    in->column = relief_mini(column, (int)in->reader->raster.width);
}

static bool move_to(bmp_input *in, int column, int row)
{
    int width = (int)in->reader->raster.width;
    for (; in->row < row && in->row < in->reader->raster.height; in->row++) {
        skip_to(in, width);
        relief_reader_put(in->reader, 0, in->row, width, 1, in->pixels);
        in->column = 0;
        if (!relief_reader_progress(in->reader, in->row))
            return false;
    }
    skip_to(in, column);
    return true;
}

static int next(bmp_input *in)
{
    return relief_next_byte(&in->stream) & UINT8_MAX;
}

/* `count` pixels, of `byte` over and over or, if that is negative, of the bytes that follow. */
static void put_run(bmp_input *in, int count, int byte)
{
    int held = byte;
    int bytes = 0;
    for (int k = 0; k < count; k++) {
        if (byte < 0 && !(in->nibbles && k % 2 == 1)) {
            held = next(in);
            bytes++;
        }
        put_pixel(in, !in->nibbles ? held : k % 2 == 0 ? held >> 4 : held & 15);
    }
    if (bytes % 2 == 1)
        next(in);
}

static bool read_runs(bmp_input *in)
{
    int height = (int)in->reader->raster.height;
    bool done = true;
    while (done && in->row < height) {
        int count = next(in);
        int code = next(in);
        if (in->stream.ended)
            return relief_reader_cut_short(in->reader);
        if (count > 0 || code > MOVE) {
            put_run(in, count > 0 ? count : code, count > 0 ? code : -1);
        } else if (code == MOVE) {
            int column = in->column + next(in);
            int row = in->row + next(in);
            done = in->stream.ended || move_to(in, column, row);
        } else {
            done = move_to(in, 0, code == END_OF_LINE ? in->row + 1 : height);
        }
    }
    return done;
}

/* Rows of blue, green and red, each padded to four bytes. */
static bool read_triples(bmp_input *in)
{
    relief_reader *reader = in->reader;
    size_t bytes = 3 * (size_t)reader->raster.width;
    for (int row = reader->wanted.row; row < reader->wanted.row + reader->wanted.height; row++) {
        uint64_t offset = in->stream.cursor.offset + (uint64_t)row * ((bytes + 3) / 4 * 4);
        if (relief_source_read(reader->source, offset, in->pixels, bytes) != bytes)
            return relief_reader_cut_short(reader);
        for (uint8_t *pixel = in->pixels; pixel < in->pixels + bytes; pixel += 3) {
            uint8_t blue = pixel[0];
            pixel[0] = pixel[2];
            pixel[2] = blue;
        }
        relief_reader_put(reader, 0, row, (int)reader->raster.width, 1, in->pixels);
        if (!relief_reader_progress(reader, row))
            return false;
    }
    return true;
}

bool relief_bmp_decode(relief_reader *reader)
{
    uint8_t header[HEADER_BYTES] = {0};
    relief_source_read(reader->source, 0, header, sizeof header);
    uint32_t info_bytes = number_at(header + INFO_AT);
    uint32_t compression = number_at(header + COMPRESSION_AT);
    bool triples = compression == UNCOMPRESSED && header[BITS_AT] == 24;
    if (info_bytes < HEADER_BYTES - INFO_AT ||
        !(triples || compression == RLE8 || compression == RLE4))
        return relief_stb_decode(reader, "BMP", 8, false, false);

    int64_t height = (int32_t)number_at(header + HEIGHT_AT); /* Negative if the top comes first. */
    relief_raster raster = relief_raster_of("BMP", (int32_t)number_at(header + WIDTH_AT),
                                            llabs(height), 3, RELIEF_SAMPLE_U8);
    raster.flip_rows = height > 0;
    if (!relief_reader_begin(reader, &raster))
        return false;
    bmp_input in = {.reader = reader,
                    .stream = {.cursor = {reader->source, number_at(header + PIXELS_AT)}},
                    .nibbles = compression == RLE4};
    relief_source_read(reader->source, INFO_AT + (uint64_t)info_bytes, in.palette,
                       sizeof in.palette);
    in.pixels = relief_job_allocate(reader->job, (size_t)raster.width, 3, reader->error);
    bool done =
        in.pixels && (reader->wanted.height == 0 || (triples ? read_triples(&in) : read_runs(&in)));
    relief_free(in.pixels);
    return done;
}
