/* Uncompressed rows that follow one another in a file. */
#include "io/raster/raster.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"

#include <stdatomic.h>

enum { LEAST_ROOM = 1 << 17, WIDEST_BLOCK = 2048, BLOCK_ROWS = 64 };

relief_access relief_plain_access(const relief_raster *raster, uint64_t offset, bool big_endian)
{
    return (relief_access){RELIEF_ACCESS_PLAIN,
                           {relief_mini((int)raster->width, WIDEST_BLOCK), BLOCK_ROWS},
                           offset,
                           .swapped =
                               big_endian != RELIEF_BIG_ENDIAN && raster->type != RELIEF_SAMPLE_U8};
}

static bool read_piece(const relief_reader *reader, relief_rectangle piece, char *pixels)
{
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader->raster);
    size_t sample_bytes = relief_sample_kinds[reader->raster.type].bytes;
    size_t row_bytes = (size_t)piece.width * pixel_bytes;
    /* Whole rows adjoin in the file, so they come in one read. */
    int batch = piece.width == reader->raster.width ? piece.height : 1;
    size_t bytes = (size_t)batch * row_bytes;
    for (int j = 0; j < piece.height; j += batch, pixels += bytes) {
        uint64_t before = (uint64_t)((piece.row + j) * reader->raster.width + piece.column);
        uint64_t at = reader->access.offset + before * pixel_bytes;
        if (relief_source_read(reader->source, at, pixels, bytes) != bytes)
            return false;
        if (reader->access.swapped)
            RELIEF_PICK_KERNEL(reader->job, relief_samples_swap)
        (pixels, bytes / sample_bytes, sample_bytes, pixels);
    }
    return true;
}

bool relief_plain_read(relief_reader *reader, relief_rectangle piece, void *pixels)
{
    return read_piece(reader, piece, pixels) || relief_reader_cut_short(reader);
}

typedef struct plain_rows {
    relief_reader *reader;
    char *scratch; /* `room` bytes for each worker. */
    size_t room;
    atomic_bool failed;
} plain_rows;

static void put_rows(void *context, int first, int end, int worker)
{
    plain_rows *all = context;
    relief_reader *reader = all->reader;
    relief_rectangle piece = reader->wanted;
    size_t bytes = (size_t)piece.width * relief_raster_pixel_bytes(&reader->raster);
    char *buffer = all->scratch + (size_t)worker * all->room;
    for (int row = first; row < end; row += piece.height) {
        piece.row = reader->wanted.row + row;
        piece.height = relief_mini((int)(all->room / bytes), end - row);
        if (!read_piece(reader, piece, buffer)) {
            all->failed = true;
            return;
        }
        for (int j = 0; j < piece.height; j++)
            relief_reader_put(reader, piece.column, piece.row + j, piece.width, 1,
                              buffer + (size_t)j * bytes);
    }
}

bool relief_reader_put_plain(relief_reader *reader, uint64_t offset, bool big_endian)
{
    reader->access = relief_plain_access(&reader->raster, offset, big_endian);
    relief_rectangle wanted = reader->wanted;
    if (wanted.height == 0)
        return true;
    size_t bytes = (size_t)wanted.width * relief_raster_pixel_bytes(&reader->raster);
    plain_rows all = {.reader = reader, .room = bytes > LEAST_ROOM ? bytes : LEAST_ROOM};
    relief_job job = relief_job_pin(reader->job);
    all.scratch = relief_job_allocate(reader->job, (size_t)job.threads, all.room, reader->error);
    bool done = all.scratch && relief_parallel_rows(&job, "reading", wanted.width, wanted.height,
                                                    put_rows, &all, reader->error);
    relief_free(all.scratch);
    return done && (!all.failed || relief_reader_cut_short(reader));
}
