/* Uncompressed little-endian rows: alone, or after the header of a PFM file. */
#include "io/raster/encode.h"

enum { BAND_BYTES = 1 << 19 };

typedef struct stored_rows {
    relief_rows rows;
    const relief_rows *source;
    bool bottom_first;
} stored_rows;

static const void *fetch_row(const relief_rows *rows, int row, void *scratch)
{
    const stored_rows *stored = (const stored_rows *)rows;
    const void *samples = stored->source->fetch(
        stored->source, stored->bottom_first ? rows->height - 1 - row : row, scratch);
    if (!RELIEF_BIG_ENDIAN)
        return samples;
    size_t bytes = relief_sample_kinds[rows->type].bytes;
    RELIEF_PICK_KERNEL(rows->job, relief_samples_swap)
    (samples, relief_rows_stride(rows) / bytes, bytes, scratch);
    return scratch;
}

static bool prepare_rows(const relief_rows *rows, int first, int end, relief_error *error)
{
    const stored_rows *stored = (const stored_rows *)rows;
    if (stored->bottom_first)
        return relief_rows_prepare(stored->source, rows->height - end, rows->height - first, error);
    return relief_rows_prepare(stored->source, first, end, error);
}

static bool write_rows(const relief_rows *rows, bool bottom_first, FILE *stream,
                       relief_error *error)
{
    stored_rows stored = {*rows, rows, bottom_first};
    stored.rows.fetch = fetch_row;
    stored.rows.prepare = prepare_rows;
    relief_bands bands = relief_bands_plain(&stored.rows, BAND_BYTES, stream);
    return relief_bands_run(&bands, error);
}

bool relief_raw_encode(const relief_rows *rows, relief_output *output, relief_error *error)
{
    return write_rows(rows, false, output->stream, error);
}

bool relief_pfm_encode(const relief_rows *rows, relief_output *output, relief_error *error)
{
    fprintf(output->stream, "P%c\n%d %d\n-1.0\n", rows->channels == 1 ? 'f' : 'F', rows->width,
            rows->height);
    return write_rows(rows, true, output->stream, error);
}
