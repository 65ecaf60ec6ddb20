#include "io/dataset/packing.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { POINTS = RELIEF_TERRAIN_TILE_POINTS, VOID = INT16_MIN };
enum { FLOATS, WHOLES, LEVEL };

size_t relief_tile_pack(const relief_terrain_tile *tile, relief_packed_tile *packed)
{
    const size_t start = offsetof(relief_packed_tile, floats);
    memcpy(packed->errors, tile->errors, sizeof tile->errors);
    memcpy(packed->spans, tile->spans, sizeof tile->spans);
    int uneven = 0;
    int broken = 0;
    for (int b = 0; b < POINTS; b++) {
        for (int a = 0; a < POINTS; a++) {
            float height = tile->heights[b][a];
            int whole = (int)relief_clampf(height, -INT16_MAX, INT16_MAX);
            packed->wholes[b][a] = (int16_t)(isnan(height) ? VOID : whole);
            broken |= !isnan(height) & ((float)whole != height);
            uneven |= height != tile->heights[0][0];
        }
    }
    packed->form = !uneven ? LEVEL : !broken ? WHOLES : FLOATS;
    if (packed->form == WHOLES)
        return start + sizeof packed->wholes;
    size_t size = packed->form == LEVEL ? sizeof(float) : sizeof packed->floats;
    memcpy(packed->floats, tile->heights, size);
    return start + size;
}

void relief_tile_unpack(const relief_packed_tile *packed, relief_terrain_tile *tile)
{
    memcpy(tile->errors, packed->errors, sizeof tile->errors);
    memcpy(tile->spans, packed->spans, sizeof tile->spans);
    if (packed->form == FLOATS) {
        memcpy(tile->heights, packed->floats, sizeof tile->heights);
        return;
    }
    for (int b = 0; b < POINTS; b++) {
        for (int a = 0; a < POINTS && packed->form == LEVEL; a++)
            tile->heights[b][a] = packed->floats[0][0];
        for (int a = 0; a < POINTS && packed->form == WHOLES; a++)
            tile->heights[b][a] = packed->wholes[b][a] == VOID ? NAN : (float)packed->wholes[b][a];
    }
}
