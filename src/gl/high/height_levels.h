/* Every level of the painter's heights, cut into tiles, and which of them a frame reads. A pixel's
 * level depends on its depth alone, so a walk down the levels finds them all before it is drawn. */
#ifndef RELIEF_GL_HIGH_HEIGHT_LEVELS_H
#define RELIEF_GL_HIGH_HEIGHT_LEVELS_H

#include "field/tile_map.h"
#include "gl/frame.h"
#include "shading/ground_painter.h"

/* Along a tile's side. */
enum { TILE_PATCHES = 4, TILE_TEXELS = TILE_PATCHES * PATCH_SIDE };

enum { NO_SLOT = -1 };

/* Entries along a level of the page table, at most. On a wider map it wraps around. */
enum { PAGE_SIDE = 128 };

/* The most pixels that a texel spans. */
#define WIDEST_TEXEL 1.5F

/* Over this share of an octave, a level blends into the next. */
#define LEVEL_BLEND 0.25F

/* Every tile has ground, and few have paint. */
typedef enum relief_tile_part { PART_GROUND, PART_PAINT, TILE_PARTS } relief_tile_part;

typedef struct relief_height_tile {
    int level, column, row;
    relief_span span;
    bool measured, painted;
    uint32_t frame;             /* The last that needed it. */
    int slots[TILE_PARTS];      /* Or NO_SLOT. */
    uint16_t stale[TILE_PARTS]; /* A bit for each patch, by rows. */
} relief_height_tile;

/* Starts zeroed. */
typedef struct relief_height_levels {
    relief_tile_map tiles; /* Those that frames have met. */
    int level_count, columns[MIPMAP_LEVELS], rows[MIPMAP_LEVELS];
    double tile_count;           /* Of the whole map. */
    relief_height_tile **needed; /* The frame's. */
    size_t needed_capacity;
    int needed_count;
    bool wraps; /* Two of those have one entry of the page table. */
    uint32_t frame, survey_count;
    uint64_t seen_changes;
} relief_height_levels;

void relief_height_levels_lay_out(relief_height_levels *levels, const relief_frame *frame);
void relief_height_levels_release(relief_height_levels *levels);

/* Marks the patches that edits, paint or a new look have made stale. */
void relief_height_levels_follow(relief_height_levels *levels, const relief_frame *frame);

/* Lists the frame's tiles, with texels `coarsening` times as wide as usual. The last level's one
 * tile is always among them, for what lacks a finer one. */
bool relief_height_levels_find(relief_height_levels *levels, const relief_frame *frame,
                               float coarsening, relief_error *error);

/* Adds whole levels to the list, coarsest first, as far as it stays within `most`. */
bool relief_height_levels_stock(relief_height_levels *levels, const relief_frame *frame, int most,
                                relief_error *error);

int relief_height_levels_count_painted(const relief_height_levels *levels);

/* Where one of a tile's patches lies. */
relief_patch relief_height_tile_patch(const relief_height_tile *tile, int index,
                                      const relief_frame *frame);

/* A bit for each of its patches that a pixel may read. */
uint16_t relief_height_tile_patches(const relief_height_tile *tile, const relief_frame *frame);

#endif
