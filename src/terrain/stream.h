/* What a streamed terrain has in place of tiles of its own. Each of its views draws through a
 * window: see window.h. */
#ifndef RELIEF_TERRAIN_STREAM_H
#define RELIEF_TERRAIN_STREAM_H

#include "terrain/store.h"

#include <stdatomic.h>

/* Cells along a side of what a view of an endless terrain holds, as a power of two. */
enum { RELIEF_ENDLESS_WINDOW_SHIFT = 20 };

typedef struct relief_streaming {
    relief_store store;
    relief_pager pager;
    /* Coarse points of the whole map, or of a wide part of an endless one. */
    relief_field *overview;
    relief_span first_span; /* Before any edit or exaggeration. */
    double view_bytes;      /* For the windows of all its views together. */
    atomic_int view_count;
    struct relief_probe *probe; /* Made on first use. Guarded by the painter's lock. */
} relief_streaming;

void relief_streaming_destroy(relief_streaming *streaming);

/* As relief_terrain_write, for samples on the map. */
bool relief_streaming_write(relief_streaming *streaming, relief_subgrid samples,
                            const float *heights, ptrdiff_t stride, relief_error *error);

void relief_streaming_scale(relief_streaming *streaming, double factor);

#endif
