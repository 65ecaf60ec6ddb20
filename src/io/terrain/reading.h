/* The state of one reading of a terrain. Decoders report what files say; what that means is decided
 * here, alike for all of them. In order:
 *
 *   meaning.c  a header's place, unit, sign and voids
 *   tiles.c    where the files lie, by their places or their names (named_tiles.c)
 *   window.c   the part that is read
 *   colors.c   from pixels to values
 *   markers.c  voids that the file does not declare
 *   scale.c    what only the values can tell, and then metres */
#ifndef RELIEF_IO_TERRAIN_READING_H
#define RELIEF_IO_TERRAIN_READING_H

#include "io/gis/gis.h"

#include <relief/repair.h>

#include <stdatomic.h>

/* Metres: the heights that the Earth has. */
#define RELIEF_DEEPEST (-11500.0)
#define RELIEF_HIGHEST 9000.0

enum { RELIEF_MAX_NAMED_TILES = 256, RELIEF_LEAST_SPIKE_STEPS = 8 };

/* How much is known of the unit of a file's values, from the least to the most. */
typedef enum relief_values {
    RELIEF_VALUES_SHADES,   /* A picture's or a raw file's: their type and size decide. */
    RELIEF_VALUES_LOOSE,    /* Taken as heights, but `range` may set them. */
    RELIEF_VALUES_MEASURED, /* Heights, whose unit is not stated. */
    RELIEF_VALUES_STATED
} relief_values;

/* What a file's header, its sidecars and any metadata of relief's mean. */
typedef struct relief_terrain_header {
    int width, height;
    relief_place place; /* Owned. */
    relief_crs_facts facts;
    double map_unit; /* Metres in a unit of a map with no system, if its axes say; or 0. */
    double cell[2];  /* Recorded by relief, or 0. */
    bool true_cell;  /* As in the metadata. */
    bool rotated;
    bool maybe_degrees; /* The place names no system, and degrees stand in until the slopes tell. */

    bool color, packed; /* Packed: 8-bit RGB, held as 65536 R + 256 G + B until it is understood. */
    bool has_alpha;
    relief_sample_type type;
    double white;      /* As stored. */
    double void_color; /* The file's nodata value, packed; or NaN. */

    relief_mapping mapping;  /* From stored values to the field's first ones. */
    double unit;             /* The metres in a unit of height, which `mapping` includes. */
    double shades[2];        /* The values of black and white, before `unit`. */
    double assumed_range[2]; /* As in the metadata. */
    relief_values values;
    relief_positive positive; /* Not in `mapping`. */
    bool named_depth;
    bool ranged; /* By a range that relief recorded. */
} relief_terrain_header;

/* Gathered from all pixels as they pass. */
typedef struct relief_color_tally {
    atomic_ullong pixels, black;
    atomic_ullong spread; /* Largest channel less smallest, summed, in 255ths of white. */
    atomic_ullong green_or_blue, clear, opaque;
} relief_color_tally;

/* The tiles that names lay out, along one axis. */
typedef struct relief_tile_line {
    int first, count;                       /* Of the numbers in the names. */
    int starts[RELIEF_MAX_NAMED_TILES + 1]; /* Each one's first sample, and then their sum. */
} relief_tile_line;

typedef struct relief_reading {
    relief_reader reader;
    relief_read_options options;
    relief_description *description;
    const char *name;            /* The first input's, for messages. */
    const char *first_file;      /* Its first raster, while they are loaded. */
    relief_terrain_header whole; /* The first file's, grown to cover the others. */
    relief_terrain_header tile;  /* The file in hand. */
    bool by_name;
    relief_tile_line lines[2]; /* If so: its columns and rows. */
    /* Of the whole. Round the globe it may reach past either side, by up to `turn` columns. */
    relief_rectangle window;
    int turn;
    relief_rectangle loaded; /* The window, or all of the whole if its scale depends on all. */
    int shift;               /* Columns by which the files are moved in this pass: whole turns. */
    relief_field *field;
    relief_color_tally tally;
} relief_reading;

/* Sets `tile` from the reader's header. */
bool relief_reading_interpret(relief_reading *reading, int width, int height);

/* Makes the field, with its place, and gives it the files' mapped values. */
bool relief_reading_load(relief_reading *reading, const relief_lines *paths);

/* Sets `by_name` and the lines' numbers if every path has a tile's. */
bool relief_named_tiles_plan(relief_reading *reading, const relief_lines *paths);

/* Takes note of the size of the tile in hand. */
bool relief_named_tiles_add(relief_reading *reading);

/* Sets the size of the whole, with the tiles side by side. */
bool relief_named_tiles_lay_out(relief_reading *reading);

/* Makes the loaded tiles one surface: in the order of rows in which they fit, and with any border
 * that they share only once. */
bool relief_named_tiles_join(relief_reading *reading);

/* Sets `window` and `turn` from the options. */
bool relief_reading_find_window(relief_reading *reading);

/* A new field for a part of the whole, with its place. */
relief_field *relief_reading_create(const relief_reading *reading, relief_rectangle part);

/* Cuts the field down from what was loaded to the window. */
bool relief_reading_trim(relief_reading *reading);

/* A reader's `convert`. */
void relief_reading_convert(relief_reader *reader, const void *pixels, int count, void *values);

/* Decides what the colors and alpha meant, and applies that. */
bool relief_reading_resolve_colors(relief_reading *reading);

/* What some rows of the values show. */
typedef struct relief_lie {
    double rise;      /* The mean change between neighbors that differ; 0 if none do. */
    double unearthly; /* The share that lies outside the Earth's heights. */
} relief_lie;

/* Of the values strictly between `low` and `high`. */
relief_lie relief_probe_lie(const relief_field *field, double low, double high);

/* Makes voids of the usual markers that stand apart from the ground, and measures what is left. */
bool relief_reading_void_markers(relief_reading *reading, relief_field_stats *stats);

/* What counts as a spike among the values, before they are scaled. */
relief_despike_options relief_reading_spikes(const relief_reading *reading,
                                             relief_field_stats stats);

/* Whether the scale of a window cannot be told without the values outside it. */
bool relief_reading_needs_whole(const relief_reading *reading);

/* Trims the field, turns its values into metres and sets its cell. `stats` are of all that was
 * loaded. */
bool relief_reading_scale(relief_reading *reading, relief_field_stats stats);

/* The metres between the levels that a terrain's heights were rounded to; 0 if they were not. */
double relief_true_step(const relief_field *field, const relief_description *description);

#define relief_reading_assume(reading, ...) relief_reader_assume(&(reading)->reader, __VA_ARGS__)

#endif
