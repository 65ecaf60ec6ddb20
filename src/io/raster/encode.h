/* What every encoder takes: rows made on demand, so that no converted copy of a grid is held. */
#ifndef RELIEF_IO_ENCODE_H
#define RELIEF_IO_ENCODE_H

#include "io/output/pending.h"
#include "io/raster/samples.h"

#include <relief/io.h>

enum { LONGEST_PNG_SIDE = 1000000 }; /* What libpng reads, and so most programs. */

typedef struct relief_rows relief_rows;

/* A provider puts this first in a struct of its own. */
struct relief_rows {
    /* A row, counted from the top: in `scratch`, which has room for one, or wherever it already
     * lies. Called from any thread. */
    const void *(*fetch)(const relief_rows *rows, int row, void *scratch);
    int width, height, channels;
    relief_sample_type type; /* U8, U16 or F32. */
    bool black_is_void, in_metres;
    relief_place place;   /* Borrowed. */
    const char *metadata; /* Or NULL. */
    const relief_job *job;
    /* For rows that are not all at hand; else NULL. Until its next call, only those from `first` up
     * to `end` are fetched. */
    bool (*prepare)(const relief_rows *rows, int first, int end, relief_error *error);
};

static inline bool relief_rows_prepare(const relief_rows *rows, int first, int end,
                                       relief_error *error)
{
    return !rows->prepare || rows->prepare(rows, first, end, error);
}

static inline size_t relief_rows_stride(const relief_rows *rows)
{
    return (size_t)rows->width * (size_t)rows->channels * relief_sample_kinds[rows->type].bytes;
}

/* Fetches the rows from `first` up to `end` into `room`, and returns their size. */
size_t relief_rows_copy(const relief_rows *rows, int first, int end, uint8_t *room);

/* Fails if the rows, uncompressed, pass what the disk has free: those that are not in memory may
 * take an hour to fill it. */
bool relief_rows_check_room(const relief_rows *rows, const char *path, relief_error *error);

/* Errors do not name the file. A failed write shows in the stream, for the caller to find. */
typedef bool relief_encoder(const relief_rows *rows, relief_output *output, relief_error *error);

relief_encoder relief_png_encode, relief_jpeg_encode, relief_tiff_encode, relief_exr_encode,
    relief_pfm_encode, relief_raw_encode;

/* Opens `output` and encodes into it. The caller finishes it, also on failure. */
bool relief_encode_file(relief_encoder *encode, const relief_rows *rows, const char *path,
                        relief_output *output, relief_error *error);

/* An encoding cut into bands of rows that are made on all threads and written in order. */
typedef struct relief_bands relief_bands;

struct relief_bands {
    /* Makes the rows from `first` up to `end` at the start of `room`, and returns their size, or 0
     * if memory ran out. The rest of the room is scratch space. */
    size_t (*make)(relief_bands *bands, int first, int end, uint8_t *room);
    bool (*write)(relief_bands *bands, int first, int end, uint8_t *bytes, size_t size,
                  relief_error *error);
    FILE *stream;
    const relief_rows *rows;
    int rows_each;
    size_t room;
    int rows_before; /* That `make` fetches too. */
};

/* Bands of about `bytes`, that hold the rows as they are fetched and are written as they are. */
relief_bands relief_bands_plain(const relief_rows *rows, size_t bytes, FILE *stream);

bool relief_bands_run(relief_bands *bands, relief_error *error);

/* Fails with the cause in `errno`. */
bool relief_fail_writing(relief_error *error);

/* fwrite, failing with the system's cause. */
bool relief_write_bytes(FILE *stream, const void *bytes, size_t size, relief_error *error);

#endif
