/* What every decoder hands over: a header, then runs of samples in any order.
 *
 * Terrains and pictures both have four bytes to an element, so one reader turns, crops and places
 * the runs for both, and no decoder holds more than a few rows. */
#ifndef RELIEF_IO_RASTER_H
#define RELIEF_IO_RASTER_H

#include "base/report.h"
#include "io/raster/samples.h"
#include "io/raster/source.h"
#include "io/text/names.h"

#include <relief/io.h>

#include <math.h>

typedef struct relief_raster {
    const char *format;
    int64_t width, height; /* As stored. */
    int channels;          /* As an image's. */
    relief_sample_type type;
    double white; /* The stored value of white; 0 for the largest of the type, or 1 for floats. */
    /* What turns it upright: the flips come first, and apply to the stored axes. */
    bool flip_columns, flip_rows, transpose;

    /* The rest is what the file and its sidecars say. io/terrain decides what that means. */
    double nodata;                   /* NaN if there is none. */
    double scale, offset;            /* From stored values to ones in `unit`. */
    char unit[RELIEF_NAME_SIZE];     /* Of the values, in the file's words; or empty. */
    char quantity[RELIEF_NAME_SIZE]; /* The name of the band, variable or column; or empty. */
    char axis[RELIEF_NAME_SIZE];     /* The name and unit of the map's x; or empty. */
    relief_positive positive;
    bool elevation;       /* The format is one for measurements, not for pictures. */
    relief_place place;   /* Of the upright grid. Borrowed. */
    bool rotated;         /* On the map, so that of `place` only the steps mean anything. */
    const char *metadata; /* What relief wrote with the file, or NULL. Borrowed. */
    bool from_gdal;       /* Which has looked at its own sidecars already. */
} relief_raster;

static inline relief_raster relief_raster_of(const char *format, int64_t width, int64_t height,
                                             int channels, relief_sample_type type)
{
    return (relief_raster){format, width, height, channels, type, .nodata = NAN, .scale = 1};
}

static inline double relief_raster_white(const relief_raster *raster)
{
    return raster->white > 0 ? raster->white : relief_sample_kinds[raster->type].white;
}

/* Sets the flips from an EXIF or TIFF orientation, 1 to 8. */
void relief_raster_orient(relief_raster *raster, int orientation);

/* Sets the place, but for its system, and the flips from GDAL's kind of transform: a corner between
 * stored columns c and rows r is at x = t[0] + c t[1] + r t[2], y = t[3] + c t[4] + r t[5]. One
 * that places nothing changes nothing. */
void relief_raster_place(relief_raster *raster, const double t[6]);

typedef struct relief_rectangle {
    int column, row, width, height;
} relief_rectangle;

/* Where a reader's client wants the samples. */
typedef struct relief_destination {
    relief_rectangle window; /* Of the upright grid. If it is empty, no samples are decoded. */
    void *corner;            /* The element for the window's north-west sample. */
    ptrdiff_t pitch;         /* Elements from one row to the next one south. */
    bool merge;              /* The elements are floats, and a void leaves one as it was. */
} relief_destination;

/* How a file's pixels can be had a block at a time, in any order. */
typedef struct relief_access {
    enum {
        RELIEF_ACCESS_NONE, /* Only by decoding all that comes before them. */
        RELIEF_ACCESS_PLAIN,
        RELIEF_ACCESS_TIFF,
        RELIEF_ACCESS_GIS
    } kind;
    int block[2];    /* Width and height. */
    uint64_t offset; /* Of plain rows. */
    bool swapped;    /* Their bytes are in the other order than the machine's. */
    bool is_vrt;
} relief_access;

enum { RELIEF_LARGEST_BLOCK = 1 << 24 }; /* Bytes. */

typedef struct relief_reader relief_reader;

/* Turns `count` pixels into elements. Called from any thread. */
typedef void relief_converter(relief_reader *reader, const void *pixels, int count, void *elements);

/* A client puts this first in a struct of its own. */
struct relief_reader {
    /* Sets `target` for `raster`, whose upright size is given. Borrowed text ends with the call. */
    bool (*begin)(relief_reader *reader, int width, int height);
    relief_converter *convert;
    /* If set, takes what a decoder hands to relief_reader_put, as it is stored. */
    void (*divert)(relief_reader *reader, int column, int row, int count, int step,
                   const void *pixels);
    const relief_job *job;
    relief_error *error; /* Never NULL. */
    relief_raw raw;      /* If set, the source has no header. */
    bool heights;        /* The client wants a terrain, not a picture. */
    const char *band;    /* As in relief_read_options. */
    /* Each may be NULL. */
    const double *bounds; /* As in relief_read_options: no sample outside them will be wanted. */
    relief_lines *files;  /* Gets the path of each file that is read. */
    relief_lines *assumptions, *warnings;
    /* With this, a tile that is missing or damaged is passed over, and gets a line here. */
    relief_lines *lost;

    const relief_source *source;
    bool band_found;
    bool unrecognized; /* The failure is that the source is no raster at all. */
    size_t line;       /* Of a text file, where an error lies; or 0. */
    relief_raster raster;
    relief_access access; /* After a run that wanted no samples. */
    relief_destination target;
    relief_rectangle wanted; /* The target's window as stored: all that a decoder need deliver. */
};

/* Recognizes the source's format and decodes it. Errors name the source. */
bool relief_reader_run(relief_reader *reader, const relief_source *source);

/* The same for a file. */
bool relief_reader_run_file(relief_reader *reader, const char *path);

/* Sets `wanted` from `target`. */
void relief_reader_aim(relief_reader *reader);

/* Whether a failure is of the file alone, so that its neighbors may yet be read. */
static inline bool relief_is_damage(const relief_error *failure)
{
    return failure->status == RELIEF_ERROR_DATA || failure->status == RELIEF_ERROR_FILE;
}

/* The rest is for decoders. Their errors do not name the source. */

/* Hands over the header, with whatever the file's sidecars add to it. Afterwards `wanted` is set.
 */
bool relief_reader_begin(relief_reader *reader, const relief_raster *raster);

/* Hands over `count` pixels of a stored row, for `column` and every `step`-th after it. Any threads
 * may hand over different pixels at once. */
void relief_reader_put(relief_reader *reader, int column, int row, int count, int step,
                       const void *pixels);

/* The blocks of this size that hold what is wanted. */
relief_rectangle relief_reader_blocks(const relief_reader *reader, int width, int height);

/* Reports that a decoder that goes row by row is at `row`; fails if that cancels. */
bool relief_reader_progress(relief_reader *reader, int row);

/* Records a further file that was read. */
bool relief_reader_used(relief_reader *reader, const char *path);

/* Records an assumption, unless it is there already. */
bool relief_reader_assume(relief_reader *reader, const char *format, ...) RELIEF_PRINTF(2);

/* These fail with RELIEF_ERROR_DATA. */
bool relief_reader_unrecognized(relief_reader *reader);
bool relief_reader_cut_short(relief_reader *reader);
bool relief_reader_damaged(relief_reader *reader, const char *format, const char *cause);

static inline size_t relief_raster_pixel_bytes(const relief_raster *raster)
{
    return (size_t)raster->channels * relief_sample_kinds[raster->type].bytes;
}

/* Hands over uncompressed rows that follow one another from `offset`, on all threads. */
bool relief_reader_put_plain(relief_reader *reader, uint64_t offset, bool big_endian);

/* The access to such rows. */
relief_access relief_plain_access(const relief_raster *raster, uint64_t offset, bool big_endian);

/* Reads a piece of them, with no gaps between its rows. */
bool relief_plain_read(relief_reader *reader, relief_rectangle piece, void *pixels);

typedef bool relief_decoder(relief_reader *reader);

relief_decoder relief_png_decode, relief_jpeg_decode, relief_tiff_decode, relief_exr_decode,
    relief_gif_decode, relief_bmp_decode, relief_tga_decode, relief_pnm_decode, relief_raw_decode,
    relief_ascii_decode, relief_xyz_decode, relief_srtm_decode;

/* Through the plug-in. `orientation` is that of a TIFF, which GDAL does not read. */
bool relief_gis_decode(relief_reader *reader, int orientation);

/* Hands over a built-in decoder's header, with what GDAL reads in the file's tags. */
bool relief_gis_begin(relief_reader *reader, const relief_raster *raster, int orientation);

/* Hands over the rows of a plain PNG, from the offset of its first IDAT chunk. */
bool relief_png_put_rows(relief_reader *reader, uint64_t first_chunk);

/* `densest` is the most pixels that the format can get into a byte. If `opaque`, a fourth
 * channel is padding. */
bool relief_stb_decode(relief_reader *reader, const char *format, double densest,
                       bool right_to_left, bool opaque);

bool relief_ascii_recognized(const relief_source *source);
bool relief_srtm_recognized(const relief_source *source);

/* Whether the name is that of an SRTM tile with no sample in the bounds, which may be NaN. */
bool relief_srtm_outside(const char *name, const double bounds[4]);

/* Whether the name has one of the extensions of headerless files. */
bool relief_raw_named(const char *name);

#endif
