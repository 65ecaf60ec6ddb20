/* Uncompressed strips, which every program reads and which take no time to write. */
#include "io/gis/gis.h"
#include "io/raster/encode.h"
#include "io/raster/tiff_file.h"

enum { STRIP_BYTES = 1 << 18 };

typedef struct tiff_bands {
    relief_bands bands;
    relief_tiff file;
} tiff_bands;

static bool write_strip(relief_bands *bands, int first, int end, uint8_t *bytes, size_t size,
                        relief_error *error)
{
    (void)end;
    TIFF *tiff = ((tiff_bands *)bands)->file.tiff;
    return TIFFWriteRawStrip(tiff, (uint32_t)(first / bands->rows_each), bytes, (tmsize_t)size) >=
               0 ||
           relief_fail_writing(error);
}

static void set_tags(TIFF *tiff, const relief_rows *rows, int strip_rows)
{
    const relief_sample_kind *kind = &relief_sample_kinds[rows->type];
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, rows->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, rows->height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, rows->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)kind->bytes * 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 kind->is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 rows->channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (rows->channels % 2 == 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    if (rows->metadata)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, rows->metadata);
}

bool relief_tiff_encode(const relief_rows *rows, relief_output *output, relief_error *error)
{
    tiff_bands out = {.bands = relief_bands_plain(rows, STRIP_BYTES, NULL)};
    out.bands.write = write_strip;
    relief_tiff_create(&out.file, fileno(output->stream),
                       (double)relief_rows_stride(rows) * rows->height >
                           RELIEF_LARGEST_CLASSIC_TIFF);
    TIFF *tiff = out.file.tiff;
    if (!tiff)
        return relief_fail_writing(error);
    set_tags(tiff, rows, out.bands.rows_each);
    relief_geotiff_write_values(tiff, rows->type == RELIEF_SAMPLE_F32, rows->in_metres);
    bool labeled = false;
    bool done = relief_geotiff_write_place(tiff, &rows->place, rows->height, &labeled, error) &&
                relief_bands_run(&out.bands, error) &&
                ((TIFFWriteDirectory(tiff) && !out.file.message[0]) || relief_fail_writing(error));
    relief_tiff_close(&out.file);
    if (!done || labeled)
        return done;
    const relief_gis_plugin *plugin = relief_gis_load(error);
    return plugin && plugin->label(output->temporary, rows->place.crs, error);
}
