/* What reading and writing TIFF share. */
#ifndef RELIEF_IO_TIFF_FILE_H
#define RELIEF_IO_TIFF_FILE_H

#include "io/raster/raster.h"

#include <tiffio.h>

/* From the OGC GeoTIFF standard, and GDAL's two. */
enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GEO_NUMBERS = 34736,
    TAG_GEO_TEXT = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113
};

#define RELIEF_LARGEST_CLASSIC_TIFF 4.2e9 /* Bytes. */

typedef struct relief_tiff {
    TIFF *tiff;
    relief_cursor cursor;
    char message[256]; /* libtiff's first error. */
    bool cut_short;
    int predictor; /* That libtiff has been told to leave; or 0. */
} relief_tiff;

/* Each leaves `tiff` NULL on failure. The struct must not move while it is open. */
void relief_tiff_open(relief_tiff *file, const relief_source *source);
void relief_tiff_create(relief_tiff *file, int descriptor, bool big);
void relief_tiff_close(relief_tiff *file);

/* A tag's values, or NULL; `count` is 0 if they are not of `type`. How libtiff hands them over
 * depends on whether anything in the process has told it of the tag. */
const void *relief_tiff_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count);

static inline int relief_tiff_short(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static inline int64_t relief_tiff_long(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static inline bool relief_tiff_is_jpeg_color(TIFF *tiff)
{
    return relief_tiff_short(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
           relief_tiff_short(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
}

/* Opens `file` for decoding, unless it is open. What it decodes must then pass through the next. */
bool relief_tiff_open_pixels(relief_tiff *file, const relief_source *source);
void relief_tiff_undo_predictor(const relief_tiff *file, void *pixels, int width, int rows);

/* Fails with the reason for which the file did. */
bool relief_tiff_explain(relief_reader *reader, const relief_tiff *file);

relief_access relief_tiff_find_access(TIFF *tiff, const relief_raster *raster);

/* Reads one block of the reader's `access`, less what lies past the raster, with no gaps between
 * its rows. `pixels` has room for a whole one. Opens `file` if it is not open. */
bool relief_tiff_read_block(relief_tiff *file, relief_reader *reader, relief_rectangle block,
                            void *pixels);

/* Reads the place, nodata, unit and relief's metadata into `raster`, which borrows from `tiff` and
 * `crs`. Returns false if the tags say more than that, so that only GDAL can be trusted with them.
 */
bool relief_geotiff_read(TIFF *tiff, relief_raster *raster, char crs[16]);

/* Whether GDAL names its bands, which may then have other colors than their order gives. */
bool relief_geotiff_names_colors(TIFF *tiff);

void relief_geotiff_write_values(TIFF *tiff, bool nan_is_void, bool in_metres);

/* Unless it sets `labeled`, GDAL must add the coordinate system. */
bool relief_geotiff_write_place(TIFF *tiff, const relief_place *place, int height, bool *labeled,
                                relief_error *error);

#endif
