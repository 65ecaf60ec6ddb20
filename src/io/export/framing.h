/* A terrain on an engine's square cells, cropped or padded to its outline. */
#ifndef RELIEF_IO_EXPORT_FRAMING_H
#define RELIEF_IO_EXPORT_FRAMING_H

#include "io/export/engines.h"

/* It must not be moved. */
typedef struct relief_framing {
    relief_terrain_source source; /* With no voids. */
    relief_field_stats stats;

    relief_field *field; /* If the heights fit in memory. */
    int scratch;         /* Or else the file that has them, before the padding is eased. */
    relief_place place;
    int ground[2];
    float lowest;
} relief_framing;

/* Passes over `terrain` once, which must outlive the framing. A scratch file goes beside `path`.
 * Release it, also on failure. */
bool relief_framing_open(relief_framing *framing, const relief_terrain_source *terrain,
                         const relief_layout *layout, const char *path,
                         const relief_write_options *writing, const relief_job *job,
                         relief_error *error);
void relief_framing_release(relief_framing *framing);

#endif
