/* A tile in fewer bytes, without loss, where its numbers are whole or alike. */
#ifndef RELIEF_IO_DATASET_PACKING_H
#define RELIEF_IO_DATASET_PACKING_H

#include <relief/terrain.h>

typedef struct relief_packed_tile {
    uint32_t form;
    float errors[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS];
    relief_span spans[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS];
    union {
        float floats[RELIEF_TERRAIN_TILE_POINTS][RELIEF_TERRAIN_TILE_POINTS];
        int16_t wholes[RELIEF_TERRAIN_TILE_POINTS][RELIEF_TERRAIN_TILE_POINTS];
    };
} relief_packed_tile;

/* Returns how many of the first bytes count. */
size_t relief_tile_pack(const relief_terrain_tile *tile, relief_packed_tile *packed);

void relief_tile_unpack(const relief_packed_tile *packed, relief_terrain_tile *tile);

#endif
