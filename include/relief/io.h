/* Terrains and images in files. Link with relief-io. docs/formats.md lists the formats.
 *
 * GIS formats and coordinate systems need the GDAL plug-in, which is loaded on first use; without
 * it those calls fail with RELIEF_ERROR_UNSUPPORTED. The plug-in works on a thread of its own that
 * cannot reach the network, and none of the host's code runs there. */
#ifndef RELIEF_IO_H
#define RELIEF_IO_H

#include <relief/image.h>

RELIEF_BEGIN_API

/* A file's bytes, under the name by which it is read. */
typedef struct relief_memory_file {
    const char *name;
    const void *bytes;
    size_t size;
} relief_memory_file;

/* For a job's `files`. It borrows the list, which ends with an entry whose name is NULL. */
relief_files relief_files_in_memory(const relief_memory_file *list);

typedef enum relief_voids {
    RELIEF_VOIDS_AUTO, /* Whatever suits the use: reading alone keeps them. */
    RELIEF_VOIDS_KEEP,
    RELIEF_VOIDS_FILL,
    RELIEF_VOIDS_CUT /* Fills all but missing land, for pictures and meshes to cut out. */
} relief_voids;

/* How colors stand for heights. */
typedef enum relief_encoding {
    RELIEF_ENCODING_AUTO,
    RELIEF_ENCODING_GRAY,
    RELIEF_ENCODING_TERRAIN_RGB, /* -10000 + 0.1 × (65536 R + 256 G + B) */
    RELIEF_ENCODING_TERRARIUM    /* 256 R + G + B / 256 - 32768 */
} relief_encoding;

typedef enum relief_height_unit {
    RELIEF_UNIT_AUTO,
    RELIEF_UNIT_METER,
    RELIEF_UNIT_FOOT,
    RELIEF_UNIT_US_FOOT,
    RELIEF_UNIT_DECIMETER,
    RELIEF_UNIT_CENTIMETER,
    RELIEF_UNIT_MILLIMETER
} relief_height_unit;

/* Which way a file's values count. */
typedef enum relief_positive {
    RELIEF_POSITIVE_AUTO,
    RELIEF_POSITIVE_UP,
    RELIEF_POSITIVE_DOWN /* They are depths. */
} relief_positive;

typedef enum relief_raw_type {
    RELIEF_RAW_U8,
    RELIEF_RAW_U16LE,
    RELIEF_RAW_U16BE,
    RELIEF_RAW_I16LE,
    RELIEF_RAW_I16BE,
    RELIEF_RAW_F32LE,
    RELIEF_RAW_F32BE
} relief_raw_type;

/* The layout of a file with no header, the northern row first. A width of 0 is unset. */
typedef struct relief_raw {
    int width, height;
    relief_raw_type type;
} relief_raw;

/* NaN, and a negative crop, are unset: the file decides. */
typedef struct relief_read_options {
    double cell[2];  /* Ground metres between samples. */
    double range[2]; /* The heights of black and white. Refused for a file in metres. */
    relief_raw raw;
    relief_encoding encoding;
    relief_height_unit height_unit; /* Of the stored values, whatever the file says. */
    double nodata;                  /* A stored value that marks voids, beside the file's own. */
    int crop[4];                    /* Column, row, width and height, from the north-west. */
    double bounds[4];               /* West, south, east and north, in degrees. */
    double exaggerate;
    bool despike, smooth_steps; /* See repair.h. */
    relief_voids voids;
    relief_positive positive;
    /* Which band, variable, column or file of an archive holds the heights: its name, a part of
     * that, or its number from 1. NULL lets the names decide. Borrowed. */
    const char *band;

    /* The megabytes that a dataset may hold: see dataset.h. Unset, a quarter of the machine's. */
    double memory;
    /* Reprojects to "EPSG:N", or to "local": a true-scale projection about the centre. NULL keeps
     * the file's system. Borrowed. */
    const char *crs;
    /* Without a `crs`, projects a terrain whose cell varies by over 5% or whose map counts
     * westward, and says so. */
    bool even_cells;
    /* Asked before the pass over a terrain that does not fit, with its size in samples. If it fills
     * `error` and returns false, so does the opening. May be NULL. */
    bool (*may_stream)(void *context, int width, int height, relief_error *error);
    void *context;

    uint64_t reserved[11];
} relief_read_options;

relief_read_options relief_read_defaults(void);

/* Reads one file, or several adjoining tiles as one terrain. A folder or an archive stands for the
 * tiles in it. `options` may be NULL. What had to be assumed, and what was mended, goes to the
 * job's notes. */
relief_field *relief_field_read(const char *const *paths, int path_count,
                                const relief_read_options *options, const relief_job *job,
                                relief_error *error);

/* What a terrain's files held, and what reading them took for granted. */
typedef struct relief_description {
    char format[64];            /* Such as "PNG". */
    char samples[64];           /* Such as "16-bit gray". */
    char crs_name[128];         /* Empty if there is no coordinate system. */
    double longitude, latitude; /* Of the centre; NaN if unknown. */
    int width, height;          /* Before any cropping. */
    relief_encoding encoding;   /* As found: never AUTO. */
    double step; /* Metres between the levels that the file can hold; 0 for floats. */
    int bits;    /* Of a stored height. */
    bool cell_assumed, heights_assumed;
    /* Where heights had no units: those that black and white were given. Otherwise both 0. */
    double assumed_range[2];
    bool smoothed;            /* Its steps have been. */
    relief_lines assumptions; /* In plain words, each with the option that overrides it. */
    relief_lines customs;     /* The same, for what nearly every file leaves unsaid. */
    relief_lines warnings;    /* Faults that show without a search: see relief_field_diagnose. */
    relief_lines files;       /* Every file that was read, sidecars and a mosaic's sources too. */
    bool cropped;             /* `crop` or `bounds` left some of it out. */

    uint64_t reserved[31];
} relief_description;

/* The same as relief_field_read, but assumptions and warnings go to `description` and not to the
 * notes. Release it afterwards; on failure it is left empty. */
relief_field *relief_field_read_described(const char *const *paths, int path_count,
                                          const relief_read_options *options,
                                          relief_description *description, const relief_job *job,
                                          relief_error *error);
void relief_description_release(relief_description *description);

/* Sends its assumptions and warnings to the job's notes, each after `name`. */
void relief_description_note(const relief_description *description, const char *name,
                             const relief_job *job);

/* Adds a line to `faults` for each thing that looks wrong with a terrain as it was read, naming the
 * option that mends it. The caller releases the lines, also on failure. */
bool relief_field_diagnose(const relief_field *field, const relief_description *description,
                           relief_lines *faults, const relief_job *job, relief_error *error);

/* A coordinate system as the EPSG's register has it. */
typedef struct relief_crs_name {
    char name[128];
    int epsg; /* 0 if the register has no such system. */
} relief_crs_name;

/* Looks up the system of a place, which must have one. That may take a tenth of a second. */
bool relief_place_identify(const relief_place *place, relief_crs_name *found, relief_error *error);

/* Asked about each file before any is replaced or removed, so that a program can protect its
 * inputs. If `allows` refuses an output, the call fails with its error. Zero allows everything. */
typedef struct relief_guard {
    bool (*allows)(void *context, const char *path, relief_error *error);
    void *context;
    void (*removed)(void *context, const char *path); /* Told each file that went. May be NULL. */
} relief_guard;

typedef struct relief_write_options {
    double range[2];  /* The heights that an integer format spans; NaN for lowest and highest. */
    bool south_first; /* For raw formats: the southern row comes first, as the sidecar then says. */
    bool rgb;         /* For EXR: the heights in each of three channels. */
    /* As in relief_description: heights that were assumed are recorded so, and reading with a
     * `range` can set them later. */
    double assumed_range[2];
    /* For TIFF: a cloud-optimized GeoTIFF, in compressed tiles and with overviews. */
    bool cog;
    /* The megabytes that a source may take, as in relief_read_options. */
    double memory;
    /* A source's heights, if they are known, or bounds on them if it has no voids. Otherwise a
     * 16-bit format reads it twice. Borrowed. */
    const relief_field_stats *stats;

    uint64_t reserved[5];
} relief_write_options;

relief_write_options relief_write_defaults(void);

/* The extension picks the format: .png, .tif, .exr, .r16, .raw or .r32. Raw files get the sidecar
 * FILE.relief.json. The files appear whole or not at all. `options` may be NULL. */
bool relief_field_write(const relief_field *field, const char *path,
                        const relief_write_options *options, const relief_job *job,
                        relief_error *error);

/* Reads a picture as 8-bit RGBA, upright, with its place if it is georeferenced. */
relief_image *relief_image_read(const char *path, const relief_job *job, relief_error *error);

/* The same from a file's bytes, with no place. `name` stands in messages. */
relief_image *relief_image_decode(const void *bytes, size_t size, const char *name,
                                  const relief_job *job, relief_error *error);

/* The extension picks the format: .png, .jpg, .tif (with the place), .exr, .pfm or .r32. Pixels are
 * converted where the format needs it, a float of 1 being white. JPEG and PFM drop alpha, and .r32
 * keeps the first channel alone. The file appears whole or not at all. */
bool relief_image_write(const relief_image *image, const char *path, const relief_job *job,
                        relief_error *error);

/* The bytes of the file that `name`, such as ".png" or ".jpg", would get. The caller frees them. */
void *relief_image_encode(const relief_image *image, const char *name, size_t *size,
                          const relief_job *job, relief_error *error);

/* A georeferenced 8-bit RGBA image, redrawn in the coordinate system of `field` so that its outer
 * edges are the terrain's, at about its own resolution; transparent where it does not reach. The
 * result is draped like any other. Fails if either has no place or they do not overlap. */
relief_image *relief_image_fit(const relief_image *image, const relief_field *field,
                               const relief_job *job, relief_error *error);

typedef enum relief_coordinates {
    RELIEF_COORDINATES_LOCAL, /* Ground metres from the south-west sample. */
    RELIEF_COORDINATES_MAP,   /* The units of the field's place. */
    RELIEF_COORDINATES_LONLAT /* Degrees, on WGS 84. */
} relief_coordinates;

/* Converts `count` points in place. One that the projection cannot take becomes NaN. Degrees may
 * cost milliseconds a call, so pass many points at once. Fails if the field lacks the place or the
 * coordinate system that it takes. */
bool relief_field_convert_points(const relief_field *field, relief_coordinates from,
                                 relief_coordinates to, double *x, double *y, size_t count,
                                 relief_error *error);

RELIEF_END_API

#endif
