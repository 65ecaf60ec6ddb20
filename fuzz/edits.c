/* Packed edits, with their checksum made right. Those that a terrain takes can be packed and taken
 * again. */
#include "support/fuzzing.h"
#include "terrain/packed_edits.h"

#include <stdlib.h>

enum { SIDE = 70 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static float heights[SIDE * SIDE];
    for (int k = 0; k < SIDE * SIDE; k++)
        heights[k] = 0;
    relief_field field = {SIDE, SIDE, 1, 1, .heights = heights};
    relief_terrain *terrain = relief_terrain_create(&field, &(relief_job){.threads = 1}, NULL);
    relief_error error = {0};
    uint8_t *summed = memcpy(malloc(size + 1), data, size);
    uint64_t checksum = relief_edits_checksum(data, size);
    if (size >= sizeof(relief_edits_header))
        memcpy(summed + offsetof(relief_edits_header, checksum), &checksum, sizeof checksum);
    bool done = relief_terrain_unpack_edits(terrain, summed, size, &error);
    free(summed);
    fuzz_check(done, &error);
    if (done) {
        size_t packed_size = 0;
        void *packed = relief_terrain_pack_edits(terrain, &packed_size, NULL);
        if (!relief_terrain_unpack_edits(terrain, packed, packed_size, NULL))
            abort();
        free(packed);
    }
    relief_terrain_destroy(terrain);
    return 0;
}
