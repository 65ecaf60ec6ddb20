/* The bytes that hold a terrain's edits. docs/terrain.md describes them. */
#ifndef RELIEF_TERRAIN_PACKED_EDITS_H
#define RELIEF_TERRAIN_PACKED_EDITS_H

#include "terrain/edited.h"

#include <string.h>

#define RELIEF_EDITS_SIGNATURE "relief edits"

enum { RELIEF_EDITS_VERSION = 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "edits are copied as they lie in memory");

typedef struct relief_edits_header {
    char signature[sizeof RELIEF_EDITS_SIGNATURE - 1];
    uint32_t version;
    uint64_t checksum;     /* Of all that follows it. */
    int32_t width, height; /* 0 if the terrain is endless. */
    double cell_x, cell_y, scale;
    uint64_t square_count;
} relief_edits_header;

/* The parts that it has follow it: its heights, and then each channel of paint. */
typedef struct relief_packed_square {
    int32_t column, row;
    uint32_t has_heights, channels; /* A bit for each channel. */
    double first_mean;
} relief_packed_square;

enum { PAINT_BLOCK_BYTES = BLOCK_SIDE * BLOCK_SIDE };

static inline size_t relief_packed_parts_size(const relief_packed_square *square)
{
    return square->has_heights * sizeof(relief_square_heights) +
           (size_t)__builtin_popcount(square->channels) * PAINT_BLOCK_BYTES;
}

/* FNV-1a, on words of 64 bits that are folded after each step. `bytes` starts with a header. */
static inline uint64_t relief_edits_checksum(const uint8_t *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t at = offsetof(relief_edits_header, width); at + sizeof hash <= size;
         at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        hash = (hash ^ word) * 0x100000001b3U;
        hash ^= hash >> 32;
    }
    return hash;
}

/* With no squares. */
relief_edits_header relief_edits_header_of(const relief_terrain *terrain);

#endif
