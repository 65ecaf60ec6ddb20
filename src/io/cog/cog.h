/* A cloud-optimized GeoTIFF, as OGC 21-026 and GDAL's COG driver lay it out: all directories, then
 * the tiles of the smallest overview, and so on up to those of the full size. */
#ifndef RELIEF_IO_COG_H
#define RELIEF_IO_COG_H

#include "io/raster/encode.h"

#include <relief/source.h>

#include <tiffio.h>

enum { RELIEF_COG_SIDE = 512, RELIEF_COG_MOST_LEVELS = 14 };

/* A tile lies between its size and a repeat of its last bytes. */
enum { RELIEF_COG_LEADER = 4, RELIEF_COG_TRAILER = 4 };

typedef struct relief_cog_tile {
    uint64_t spilled; /* Where its leader waits in the scratch file. */
    uint64_t offset;  /* Of its leader in the finished file. */
    uint32_t size;    /* Compressed, with the leader and the trailer. */
} relief_cog_tile;

typedef struct relief_cog_level {
    int width, height; /* Samples. */
    int across, down;  /* Tiles. */
    int first;         /* Its north-western tile, among all. The others follow row by row. */
} relief_cog_level;

typedef struct relief_cog {
    relief_cog_level levels[RELIEF_COG_MOST_LEVELS]; /* From the full size, each half the last. */
    int level_count, tile_count;
    relief_cog_tile *tiles;
    bool integers; /* Signed 16-bit, where the least value is a void. Otherwise floats. */
} relief_cog;

/* The levels of a terrain of that size, with no `tiles` yet. */
relief_cog relief_cog_plan(int width, int height);

/* Compresses every tile into the file `spill`, in any order, as integers if that loses nothing. */
bool relief_cog_compress(relief_cog *cog, const relief_terrain_source *source, int spill,
                         const relief_job *job, relief_error *error);

/* All that precedes the tiles, whose offsets it sets. The place, the system and the description are
 * those of the TIFF `model`. The caller frees the bytes. */
uint8_t *relief_cog_header(relief_cog *cog, TIFF *model, size_t *size, const relief_job *job,
                           relief_error *error);

/* As relief_encode_file. Of `rows` it takes all but the samples, which come from `source`. It
 * uses no more threads than fit in `megabytes`, and at least one. */
bool relief_cog_encode(const relief_terrain_source *source, const relief_rows *rows,
                       double megabytes, const char *path, relief_output *output,
                       relief_error *error);

#endif
