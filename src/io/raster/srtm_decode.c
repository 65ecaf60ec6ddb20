/* SRTM's tiles: a square degree of big-endian metres, whose name gives its south-west corner. */
#include "io/raster/raster.h"

#include "io/decimal.h"
#include "io/gis/gis.h"
#include "io/paths.h"

#include <ctype.h>
#include <string.h>

/* Samples a side, at one or three seconds of arc; otherwise 0. */
static int side_of(const relief_source *source)
{
    return source->size == 2ULL * 3601 * 3601   ? 3601
           : source->size == 2ULL * 1201 * 1201 ? 1201
                                                : 0;
}

/* Reads a letter of `signs`, the positive one first, and so many digits. NaN if they are not. */
static double read_degrees(const char *text, const char *signs, int digits)
{
    int letter = toupper((unsigned char)text[0]);
    if (letter != signs[0] && letter != signs[1])
        return NAN;
    int degrees = 0;
    for (int k = 1; k <= digits; k++) {
        if (!relief_is_digit(text[k]))
            return NAN;
        degrees = 10 * degrees + text[k] - '0';
    }
    return letter == signs[0] ? degrees : -degrees;
}

static bool read_corner(const char *path, double corner[2])
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    corner[1] = read_degrees(name, "NS", 2);
    corner[0] = isnan(corner[1]) ? NAN : read_degrees(name + 3, "EW", 3);
    return !isnan(corner[0]);
}

bool relief_srtm_recognized(const relief_source *source)
{
    double corner[2];
    return relief_path_ends_with(source->name, ".hgt") && side_of(source) > 0 &&
           read_corner(source->name, corner);
}

bool relief_srtm_outside(const char *name, const double bounds[4])
{
    double corner[2];
    if (!relief_path_ends_with(name, ".hgt") || !read_corner(name, corner))
        return false;
    const double margin = 0.01; /* Degrees: a window takes in no sample beyond it. */
    double across = bounds[2] - bounds[0] + (bounds[2] < bounds[0] ? 360 : 0);
    double apart = fabs(remainder(corner[0] + 0.5 - (bounds[0] + across / 2), 360));
    return apart > (across + 1) / 2 + margin || corner[1] > bounds[3] + margin ||
           corner[1] + 1 < bounds[1] - margin;
}

bool relief_srtm_decode(relief_reader *reader)
{
    int side = side_of(reader->source);
    double corner[2];
    read_corner(reader->source->name, corner);
    relief_raster raster = relief_raster_of("SRTM tile", side, side, 1, RELIEF_SAMPLE_I16);
    raster.nodata = INT16_MIN;
    raster.elevation = true;
    strcpy(raster.unit, "m");
    raster.place = (relief_place){corner[0], corner[1], 1.0 / (side - 1), 1.0 / (side - 1),
                                  .crs = (char *)RELIEF_CRS_LONLAT};
    return relief_reader_begin(reader, &raster) && relief_reader_put_plain(reader, 0, true);
}
