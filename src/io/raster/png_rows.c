/* The pixels of a PNG that needs no unpacking, several times as fast as libpng gives them: ISA-L
 * inflates one batch of rows while another thread unfilters the batch before it. */
#include "io/raster/png_filter.h"
#include "io/raster/raster.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

enum { BATCH_BYTES = 1 << 20, INPUT_BYTES = 1 << 16, CACHE_LINE = 64 };

typedef struct png_rows {
    relief_reader *reader;
    size_t stride;
    int batch_rows, end; /* `end` is the row after the last that is wanted. */
    int first;           /* Of the batch being inflated. */
    uint8_t *batches[2];

    uint8_t *row, *swapped;
    bool unknown_filter;

    relief_cursor cursor;
    uint32_t remaining, crc; /* Of the chunk in hand. */
    bool failed;
    struct inflate_state inflater;
    uint8_t input[INPUT_BYTES];
} png_rows;

static bool take(png_rows *in, void *bytes, size_t size)
{
    return relief_cursor_read(&in->cursor, bytes, size) == size ||
           relief_reader_cut_short(in->reader);
}

static bool refill(png_rows *in)
{
    if (in->remaining == 0) {
        struct {
            uint32_t length;
            uint8_t type[4];
        } header;
        if (!take(in, &header, sizeof header))
            return false;
        if (memcmp(header.type, "IDAT", 4) != 0)
            return relief_reader_damaged(in->reader, "PNG", "it has too few pixels");
        in->remaining = be32toh(header.length);
        in->crc = crc32_gzip_refl(0, header.type, 4);
    }
    uint32_t size = in->remaining < INPUT_BYTES ? in->remaining : INPUT_BYTES;
    uint32_t stated = 0;
    in->remaining -= size;
    if (!take(in, in->input, size) || (in->remaining == 0 && !take(in, &stated, 4)))
        return false;
    in->crc = crc32_gzip_refl(in->crc, in->input, size);
    in->inflater.next_in = in->input;
    in->inflater.avail_in = size;
    return in->remaining > 0 || be32toh(stated) == in->crc ||
           relief_reader_damaged(in->reader, "PNG", "a checksum is wrong");
}

static int rows_in_batch(const png_rows *in, int first)
{
    return first < 0 ? 0 : relief_clampi(in->end - first, 0, in->batch_rows);
}

static bool inflate_batch(png_rows *in)
{
    struct inflate_state *inflater = &in->inflater;
    inflater->next_out = in->batches[in->first / in->batch_rows % 2];
    inflater->avail_out = (uint32_t)((size_t)rows_in_batch(in, in->first) * (in->stride + 1));
    while (inflater->avail_out > 0) {
        uint64_t before = (uint64_t)inflater->avail_in + inflater->avail_out;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return relief_reader_damaged(in->reader, "PNG", "its pixels cannot be inflated");
        bool stalled = before == (uint64_t)inflater->avail_in + inflater->avail_out;
        if (inflater->avail_out > 0 &&
            (inflater->block_state == ISAL_BLOCK_FINISH || (stalled && inflater->avail_in > 0)))
            return relief_reader_damaged(in->reader, "PNG", "it has too few pixels");
        if (inflater->avail_out > 0 && inflater->avail_in == 0 && !refill(in))
            return false;
    }
    return true;
}

static void unfilter_batch(png_rows *in, int first)
{
    relief_reader *reader = in->reader;
    bool swap = reader->raster.type == RELIEF_SAMPLE_U16 && !RELIEF_BIG_ENDIAN;
    for (int k = 0; k < rows_in_batch(in, first); k++) {
        const uint8_t *line =
            in->batches[first / in->batch_rows % 2] + (size_t)k * (in->stride + 1);
        in->unknown_filter |= line[0] > RELIEF_PNG_PAETH;
        if (in->unknown_filter)
            return;
        RELIEF_PICK_KERNEL(reader->job, relief_png_unfilter)
        (line[0], line + 1, in->stride, relief_raster_pixel_bytes(&reader->raster), in->row);
        if (swap)
            RELIEF_PICK_KERNEL(reader->job, relief_samples_swap)
        (in->row, in->stride / 2, 2, in->swapped);
        relief_reader_put(reader, 0, first + k, (int)reader->raster.width, 1,
                          swap ? in->swapped : in->row);
    }
}

static void advance(void *context, int item, int worker)
{
    (void)worker;
    png_rows *in = context;
    if (item == 0)
        in->failed = !inflate_batch(in);
    else
        unfilter_batch(in, in->first - in->batch_rows);
}

static bool read_batches(png_rows *in)
{
    relief_reader *reader = in->reader;
    for (in->first = 0; in->first < in->end + in->batch_rows; in->first += in->batch_rows) {
        if (in->first > 0 && in->first < in->end)
            relief_parallel_for(reader->job, 2, advance, in);
        else
            advance(in, in->first > 0, 0);
        if (in->failed ||
            !relief_job_progress(reader->job, "reading",
                                 (double)in->first / (in->end + in->batch_rows), reader->error))
            return false;
        if (in->unknown_filter)
            return relief_reader_damaged(reader, "PNG", "a row has an unknown filter");
    }
    while (in->remaining > 0) /* For its checksum. */
        if (!refill(in))
            return false;
    return true;
}

bool relief_png_put_rows(relief_reader *reader, uint64_t first_chunk)
{
    size_t stride = (size_t)reader->raster.width * relief_raster_pixel_bytes(&reader->raster);
    int end = reader->wanted.row + reader->wanted.height;
    int batch_rows = relief_mini((int)(BATCH_BYTES / stride) + 1, end);
    size_t row_room = (stride / CACHE_LINE + 1) * CACHE_LINE;
    size_t batch_room = (size_t)batch_rows * (stride + 1);
    png_rows *in = relief_job_allocate_zeroed(reader->job, 1, sizeof *in, reader->error);
    uint8_t *room =
        in ? relief_job_allocate(reader->job, 2, row_room + batch_room, reader->error) : NULL;
    if (room) {
        in->reader = reader;
        in->stride = stride;
        in->batch_rows = batch_rows;
        in->end = end;
        in->row = memset(room, 0, stride);
        in->swapped = room + row_room;
        in->batches[0] = room + 2 * row_room;
        in->batches[1] = in->batches[0] + batch_room;
        in->cursor = (relief_cursor){reader->source, first_chunk};
        isal_inflate_init(&in->inflater);
        in->inflater.crc_flag = ISAL_ZLIB;
    }
    bool done = room && refill(in) && read_batches(in);
    relief_free(room);
    relief_free(in);
    return done;
}
