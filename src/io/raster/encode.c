#include "io/raster/encode.h"

#include "base/scalar.h"
#include "io/output/pipeline.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/statvfs.h>

bool relief_encode_file(relief_encoder *encode, const relief_rows *rows, const char *path,
                        relief_output *output, relief_error *error)
{
    if (!relief_output_open(output, path, error))
        return false;
    return encode(rows, output, error) || relief_fail_in(error, path);
}

bool relief_rows_check_room(const relief_rows *rows, const char *path, relief_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", relief_path_folder_length(path), path);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return true;
    double needed = (double)relief_rows_stride(rows) * rows->height;
    double room = (double)disk.f_bfree * (double)disk.f_frsize;
    return needed <= room ||
           relief_fail(error, RELIEF_ERROR_FILE, "%s: takes %.1f GB, and its disk has %.1f GB free",
                       path, needed / 1e9, room / 1e9);
}

bool relief_fail_writing(relief_error *error)
{
    char buffer[128];
    return relief_fail(error, errno == ENOMEM ? RELIEF_ERROR_MEMORY : RELIEF_ERROR_FILE, "%s",
                       strerror_r(errno, buffer, sizeof buffer));
}

bool relief_write_bytes(FILE *stream, const void *bytes, size_t size, relief_error *error)
{
    return fwrite(bytes, 1, size, stream) == size || relief_fail_writing(error);
}

size_t relief_rows_copy(const relief_rows *rows, int first, int end, uint8_t *room)
{
    size_t stride = relief_rows_stride(rows);
    for (int row = first; row < end; row++, room += stride) {
        const void *from = rows->fetch(rows, row, room);
        if (from != room)
            memcpy(room, from, stride);
    }
    return (size_t)(end - first) * stride;
}

static size_t copy_rows(relief_bands *bands, int first, int end, uint8_t *room)
{
    return relief_rows_copy(bands->rows, first, end, room);
}

static bool append(relief_bands *bands, int first, int end, uint8_t *bytes, size_t size,
                   relief_error *error)
{
    (void)first;
    (void)end;
    return relief_write_bytes(bands->stream, bytes, size, error);
}

relief_bands relief_bands_plain(const relief_rows *rows, size_t bytes, FILE *stream)
{
    size_t stride = relief_rows_stride(rows);
    int each = relief_clampi((int)(bytes / stride), 1, rows->height);
    return (relief_bands){copy_rows, append, stream, rows, each, .room = (size_t)each * stride};
}

static int end_row(const relief_bands *bands, int band)
{
    return relief_mini((band + 1) * bands->rows_each, bands->rows->height);
}

static size_t make_band(void *context, int band, uint8_t *room)
{
    relief_bands *bands = context;
    return bands->make(bands, band * bands->rows_each, end_row(bands, band), room);
}

static bool write_band(void *context, int band, uint8_t *bytes, size_t size, relief_error *error)
{
    relief_bands *bands = context;
    return bands->write(bands, band * bands->rows_each, end_row(bands, band), bytes, size, error);
}

static bool prepare_bands(void *context, int first, int end, relief_error *error)
{
    const relief_bands *bands = context;
    int first_row = relief_maxi(first * bands->rows_each - bands->rows_before, 0);
    return relief_rows_prepare(bands->rows, first_row, end_row(bands, end - 1), error);
}

bool relief_bands_run(relief_bands *bands, relief_error *error)
{
    int count = (bands->rows->height + bands->rows_each - 1) / bands->rows_each;
    relief_pipeline pipeline = {count, bands->room, make_band,    write_band,
                                bands, "writing",   prepare_bands};
    return relief_pipeline_run(&pipeline, bands->rows->job, error);
}
