/* The state of one reading of a terrain. Decoders report what files say; what that means is decided
 * here, alike for all of them. In order:
 *
 *   meaning.c  a header's place, unit, sign and voids
 *   tiles.c    where the files lie, by their places (sheets.c) or their names (named_tiles.c)
 *   window.c   the part that is read
 *   colors.c   from pixels to values
 *   markers.c  voids that the file does not declare
 *   scale.c    what only the values can tell, and then metres */
#ifndef RELIEF_IO_TERRAIN_READING_H
#define RELIEF_IO_TERRAIN_READING_H

#include <relief/dataset.h>

#include "io/gis/gis.h"
#include "io/inputs/inputs.h"

#include <relief/repair.h>
#include <relief/terrain.h>

#include <stdatomic.h>

/* Metres: the heights that the Earth has. */
#define RELIEF_DEEPEST (-11500.0)
#define RELIEF_HIGHEST 9000.0

enum { RELIEF_MAX_NAMED_TILES = 256, RELIEF_LEAST_SPIKE_STEPS = 8 };
enum { RELIEF_MOST_TURNS = 2 /* Of the globe, each way, that a window may reach. */ };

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

/* What it takes to read a file's samples again without its header. It holds no pointer. */
typedef struct relief_tile_file {
    int width, height; /* Upright. 0 if the file is missing or damaged. */
    int channels;
    relief_sample_type type;
    double white;
    bool flip_columns, flip_rows, transpose;
    bool color, packed, has_alpha;
    relief_mapping mapping;
    relief_access access;
    int sheet;           /* An index. */
    double x, y, step_x; /* As in its place. */
} relief_tile_file;

/* What colors and alpha were found to mean. */
typedef struct relief_color_rule {
    bool applies, clear_is_void, unpack, only_red, encoded;
    float void_color;
    double nodata; /* As `nodata` gives it, in stored values. */
    relief_mapping mapping;
} relief_color_rule;

/* All that was decided of the values: what turns any of the files' into metres, in this order. */
typedef struct relief_value_rule {
    relief_color_rule colors;
    float limits[2]; /* Values that are not strictly between these mark voids. */
    double scale, offset;
} relief_value_rule;

typedef struct relief_reading {
    relief_reader reader;
    relief_read_options options;
    relief_description *description;
    const char *name; /* The first input's, for messages. */
    relief_inputs inputs;
    relief_lines lost; /* For the reader. */
    bool tolerant;     /* What is lost is no reason to fail. */
    double memory;     /* Megabytes in which the terrain must fit to be loaded; 0 for any. */
    /* The files are laid out but not loaded, and are for io/dataset to read by windows: they do not
     * fit, or lie on several grids, or some are lost. */
    bool deferred;
    relief_tile_file *files; /* One for each of the inputs' rasters. */
    size_t in_hand;          /* An index of them. */
    bool refused;            /* The file in hand is sound, but no tile of this terrain. */
    /* The tiles of one grid are a sheet, whose header is its first file's, grown to cover the rest.
     */
    relief_terrain_header *sheets;
    size_t sheet_count, sheet_capacity;
    relief_terrain_header whole; /* The first file's, on a grid that covers them all. */
    relief_terrain_header tile;  /* The file in hand. */
    bool by_name;
    relief_tile_line lines[2]; /* If so: its columns and rows. */
    bool from_south, shared;   /* Once they are matched: how rows count; whether borders are one. */
    /* Of the whole. Round the globe it may reach past either side, by up to `turn` columns. */
    relief_rectangle window;
    int turn;
    relief_rectangle loaded; /* The window, or all of the whole if its scale depends on all. */
    int shift;               /* Columns by which the files are moved in this pass: whole turns. */
    relief_field *field;
    relief_color_tally tally;
    relief_value_rule rule;
} relief_reading;

/* Checks the options, and opens and loads the files. With `tolerant`, those that are missing or
 * damaged are listed in `lost`. The reading must not move. Close it, also on failure. */
bool relief_reading_open(relief_reading *reading, const char *const *paths, int path_count,
                         bool tolerant);

/* What is set before that. `error` is not NULL. */
void relief_reading_start(relief_reading *reading, const relief_read_options *options,
                          relief_description *description, const relief_job *job,
                          relief_error *error);

/* Turns the values of the field that was loaded into metres, as the options ask. */
bool relief_reading_settle(relief_reading *reading);

/* Removes the spikes, and says how many. */
bool relief_reading_despike(const relief_reading *reading, relief_despike_options spikes);

/* Smooths the steps, if the options ask for that. */
bool relief_reading_smooth_steps(const relief_reading *reading);

/* Puts the terrain's name before a failure, and any warning that may explain it after. */
bool relief_reading_blame(const relief_reading *reading);

/* Leaves the field and the description. */
void relief_reading_close(relief_reading *reading, bool failed);

/* The megabytes that a terrain takes in memory, with all that is derived from it. */
static inline double relief_resident_megabytes(int width, int height)
{
    return RELIEF_RESIDENT_BYTES * width * height / 1e6;
}

/* `memory` is as a reading's. */
static inline bool relief_terrain_fits(int width, int height, double memory)
{
    return memory == 0 || (relief_resident_megabytes(width, height) <= memory &&
                           width <= RELIEF_MAX_SIDE && height <= RELIEF_MAX_SIDE);
}

/* Sets `tile` from the reader's header. */
bool relief_reading_interpret(relief_reading *reading, int width, int height);

/* Makes the field, with its place, and gives it the files' mapped values; or sets `deferred`. */
bool relief_reading_load(relief_reading *reading);

/* Of the header in `tile`, and the reader's. */
relief_tile_file relief_reading_tile_file(const relief_reading *reading);

/* Where a file has its north-west sample, in the columns and rows of its sheet: for the first
 * sheet, the whole's. */
void relief_reading_corner(const relief_reading *reading, size_t file, int corner[2]);

/* Adds the tile in hand to the sheet whose grid it shares, or to a new one. */
bool relief_sheets_add(relief_reading *reading);

/* Where a file of a sheet has its north-west sample, before rounding. */
void relief_sheet_corner(const relief_terrain_header *sheet, const relief_tile_file *file,
                         double corner[2]);

/* Sorts the sheets from the finest, and puts the whole on that one's grid and round them all. */
bool relief_sheets_join(relief_reading *reading);

/* Fails, saying why the tile in hand cannot be joined to the first. */
bool relief_reading_refuse_tile(const relief_reading *reading, const char *cause);

/* Sets `by_name` and the lines' numbers if every path has a tile's. */
bool relief_named_tiles_plan(relief_reading *reading, const relief_lines *paths);

/* Takes note of the size of the tile in hand. */
bool relief_named_tiles_add(relief_reading *reading);

/* Sets the size of the whole, with the tiles side by side. */
bool relief_named_tiles_lay_out(relief_reading *reading);

/* Where the tile of that name has its north-west sample. */
void relief_named_tile_corner(const relief_reading *reading, const char *path, int corner[2]);

/* From the tiles side by side, finds the order of rows in which they fit and whether they share
 * their borders. That sets the size of the whole, `loaded`, and the place of a web map's. */
bool relief_named_tiles_match(relief_reading *reading, const relief_terrain_source *side_by_side);

/* Matches the loaded tiles, and makes them one surface. */
bool relief_named_tiles_join(relief_reading *reading);

/* Sets `window` and `turn` from the options. */
bool relief_reading_find_window(relief_reading *reading);

/* Whether any of that part of the whole is to be loaded. */
bool relief_reading_needs(const relief_reading *reading, relief_rectangle part);

/* Whether a line of `lost` is about that file. */
bool relief_loss_names(const char *loss, const char *path);

/* Takes off `lost` the sources of the one VRT that lie outside what is loaded. Fails if any loss is
 * left, unless the reading is tolerant. */
bool relief_reading_weigh_losses(relief_reading *reading);

/* Sets the place of a part of the whole. */
bool relief_reading_place(const relief_reading *reading, relief_rectangle part,
                          relief_place *place);

/* A new field for a part of the whole, with its place. */
relief_field *relief_reading_create(const relief_reading *reading, relief_rectangle part);

/* Cuts the field down from what was loaded to the window. */
bool relief_reading_trim(relief_reading *reading);

/* A reader's `convert`. */
void relief_reading_convert(relief_reader *reader, const void *pixels, int count, void *values);

/* Decides what the colors and alpha meant, and applies that. */
bool relief_reading_resolve_colors(relief_reading *reading);

void relief_color_rule_apply(const relief_color_rule *rule, float *values, int count,
                             const relief_job *job);

/* What some rows of the values show. */
typedef struct relief_lie {
    double rise;      /* The mean change between neighbors that differ; 0 if none do. */
    double unearthly; /* The share that lies outside the Earth's heights. */
} relief_lie;

/* Of the values strictly between `low` and `high`. */
relief_lie relief_probe_lie(const relief_field *field, double low, double high);

/* Makes voids of the usual markers that stand apart from the ground, and measures what is left. */
bool relief_reading_void_markers(relief_reading *reading, relief_field_stats *stats);

/* Makes voids of the values that are not strictly between the limits. */
void relief_void_beyond(float *values, size_t count, const float limits[2]);

/* What counts as a spike among the values, before they are scaled. */
relief_despike_options relief_reading_spikes(const relief_reading *reading,
                                             relief_field_stats stats);

/* Whether the scale of a window cannot be told without the values outside it. */
bool relief_reading_needs_whole(const relief_reading *reading);

/* Trims the field, turns its values into metres and sets its cell. `stats` are of all that was
 * loaded. */
bool relief_reading_scale(relief_reading *reading, relief_field_stats stats);

/* The same but for the trimming, from what is known of values that the field need not hold. */
bool relief_reading_scale_by(relief_reading *reading, relief_field_stats stats, relief_lie lie);

/* The metres between the levels that a terrain's heights were rounded to; 0 if they were not. */
double relief_true_step(const relief_field *field, const relief_description *description);

#define relief_reading_assume(reading, ...) relief_reader_assume(&(reading)->reader, __VA_ARGS__)

#endif
