/* A terrain's files as one grid of heights, of which any threads read windows. It is the part that
 * its reading would have loaded, with rows counted from the south. */
#ifndef RELIEF_IO_DATASET_MOSAIC_H
#define RELIEF_IO_DATASET_MOSAIC_H

#include "io/dataset/shelf.h"
#include "io/gis/warp.h"

/* A file, or a part of one, in its place. */
typedef struct relief_member {
    relief_rect rect; /* On its sheet. */
    int file;         /* Of the shelf; -1 if it is lost, and leaves voids. */
    int from[2];      /* The file's upright column and row at the north-west corner. */
    bool opaque;      /* Its voids too cover the members before it. */
} relief_member;

/* The members that share a grid. */
typedef struct relief_sheet {
    size_t first, end;
    float background; /* The value where there is no member. */
    relief_warp warp; /* Onto the first sheet's grid, which is the mosaic's own. */
} relief_sheet;

enum { RELIEF_MEMBERS_PER_RUN = 32 };

typedef struct relief_mosaic {
    relief_shelf shelf;
    relief_member *members;
    size_t member_count, member_capacity;
    relief_rect *runs;    /* Round each RELIEF_MEMBERS_PER_RUN members, to pass over them by. */
    relief_sheet *sheets; /* From the finest. Each fills the voids of those before it. */
    size_t sheet_count;
    double nodata; /* As the option. */
    relief_value_rule rule;
} relief_mosaic;

/* From a reading that is deferred. Files that cannot be read again by windows go to the shelf's
 * entry, so the reading's inputs are not needed afterwards. */
bool relief_mosaic_lay_out(relief_mosaic *mosaic, relief_reading *reading);

/* Puts the sources of the reading's one file in its place, if that is a VRT that only copies them.
 * Otherwise it adds nothing. The members are on the whole's grid. */
bool relief_mosaic_take_sources(relief_mosaic *mosaic, relief_reading *reading, float *background);

bool relief_mosaic_add(relief_mosaic *mosaic, relief_member member, relief_error *error);

/* Sets `runs`, once the members are there. */
bool relief_mosaic_gather(relief_mosaic *mosaic, relief_error *error);

void relief_mosaic_release(relief_mosaic *mosaic);

/* What the values that were read have shown, for the decisions that depend on them. */
typedef struct relief_sighting {
    /* The least and the most, before the rule's scale: with markers of voids, and without. */
    float ends[2][2];
    relief_color_tally colors;
    size_t voids; /* In any sheet, whether or not another fills them. */
} relief_sighting;

#define RELIEF_NO_SIGHTING                                                                         \
    ((relief_sighting){.ends = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}})

void relief_sighting_add(relief_sighting *sum, const relief_sighting *more);

/* One sheet's values as its files map them, before the rule. `seen` may be NULL. */
bool relief_mosaic_read_values(relief_mosaic *mosaic, size_t sheet, relief_rect rect, float *values,
                               relief_sighting *seen, relief_error *error);

bool relief_mosaic_read(relief_mosaic *mosaic, relief_rect rect, float *heights,
                        relief_sighting *seen, relief_error *error);

/* Whether it is sure, without reading, that the rectangle is all voids. */
bool relief_mosaic_is_bare(const relief_mosaic *mosaic, relief_rect rect);

#endif
