/* A terrain that is read by windows. A window passes through, in order:
 *
 *   shelf.c, blocks.c  the files' pixels, or the copies that spool.c made
 *   mosaic.c           their places (layout.c, vrt.c), and the rule that makes them metres
 *   mending.c          voids
 *   gis/warp.c         the projection
 *
 * The rule is decided from patches and checked by a pass over all (decide.c, pass.c), which also
 * makes the index. record.c keeps what was found in the cache. */
#ifndef RELIEF_IO_DATASET_STREAM_H
#define RELIEF_IO_DATASET_STREAM_H

#include "io/dataset/index.h"
#include "io/dataset/mending.h"
#include "io/dataset/mosaic.h"

/* What the opening found. It holds no pointer. */
typedef struct relief_stream_facts {
    uint64_t stamp;     /* Of the files. */
    int origin[2];      /* The terrain's south-west sample in the mosaic. */
    relief_voids voids; /* KEEP, FILL or CUT. */
    bool has_voids;     /* In the files. */
    bool uneven;        /* `even_cells` counts for it. */
    bool band_ignored;
    float corners; /* The height where a projection has no source, or NaN. */
    relief_field_stats stats;
    relief_void_counts counts;
    relief_index index;
} relief_stream_facts;

typedef struct relief_stream {
    relief_job job; /* The opening's, but for the calling thread alone and with no progress. */
    relief_mosaic mosaic;
    relief_field ground;    /* The size, cell and place before any projection. */
    relief_field projected; /* And after it; all 0 if there is none. */
    relief_warp projection;
    relief_mending mending; /* With no `kinds` if no voids are mended. */
    relief_stream_facts facts;
} relief_stream;

/* `megabytes` is the budget of memory. */
relief_stream *relief_stream_create(const relief_job *job, double megabytes, bool tolerant,
                                    relief_error *error);
void relief_stream_destroy(relief_stream *stream);

static inline const relief_field *relief_stream_grid(const relief_stream *stream)
{
    return stream->projected.width > 0 ? &stream->projected : &stream->ground;
}

relief_terrain_source relief_stream_source(relief_stream *stream);

/* A window of the ground, with its voids. `seen` may be NULL. */
bool relief_stream_read_ground(relief_stream *stream, relief_rect rect, float *heights,
                               relief_sighting *seen, relief_error *error);

/* A window of the terrain, from windows of the ground. */
bool relief_stream_project(const relief_stream *stream, relief_window_fn *read, void *context,
                           relief_rect rect, float *heights, relief_error *error);

typedef enum relief_stream_use {
    RELIEF_STREAM_TO_LOAD, /* Its voids and its projection are left for the field. */
    RELIEF_STREAM_TO_READ,
    RELIEF_STREAM_TO_DRAW /* It gets an index. */
} relief_stream_use;

/* Decides all that depends on the values of a mosaic that is laid out, and tells the reading's
 * description. */
bool relief_stream_survey(relief_stream *stream, relief_reading *reading, relief_stream_use use);

/* One pass over the terrain under its rule. */
typedef struct relief_pass relief_pass;

/* Reads all of it, and adds to `seen`. Destroy the pass, also on failure. */
bool relief_pass_run(relief_pass **pass, relief_stream *stream, bool indexed, relief_sighting *seen,
                     const relief_job *job, relief_error *error);

/* Once the rule is sure: mends the voids, and finishes the stats and the index. */
bool relief_pass_finish(relief_pass *pass, double exaggeration, relief_error *error);
void relief_pass_destroy(relief_pass *pass);

/* Only adds to `seen`, from a mosaic of that size. */
bool relief_pass_sight(relief_stream *stream, int width, int height, relief_sighting *seen,
                       const relief_job *job, relief_error *error);

/* Finishes the shelf's entry with a record of the stream and the description. */
bool relief_stream_save(relief_stream *stream, relief_description *description,
                        const relief_job *job, relief_error *error);

/* Fills a new stream and an empty description from an entry's record. The stream takes the entry.
 * Release both, also on failure. */
bool relief_stream_load(relief_stream *stream, relief_description *description, relief_entry *entry,
                        void *record, size_t size);

#endif
