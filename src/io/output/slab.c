#include "io/output/slab.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "field/source.h"

#include <string.h>

/* A slab spans whole tiles of a source's file, so that none is decoded twice, and has work for
 * many threads. */
enum { TILE_ROWS = 512, AMPLE_SAMPLES = 1 << 23 };

/* A power of two. */
static int rows_ahead(const relief_slab *slab)
{
    double width = slab->source->width;
    double most = slab->megabytes * 1e6 / sizeof(float) / width;
    int rows = 1;
    while (2 * rows <= most && (rows < TILE_ROWS || rows * width < AMPLE_SAMPLES))
        rows *= 2;
    return rows;
}

/* The same rows as a source counts them. */
static relief_rect rect_of(const relief_slab *slab, int first, int end)
{
    const relief_terrain_source *source = slab->source;
    return (relief_rect){0, slab->south_first ? first : source->height - end, source->width,
                         end - first};
}

static float *address_of(const relief_slab *slab, relief_rect part, relief_rect held)
{
    return slab->heights + (size_t)(part.row - held.row) * (size_t)held.width;
}

bool relief_slab_hold(relief_slab *slab, int first, int end, relief_error *error)
{
    if (relief_terrain_source_field(slab->source) || (first >= slab->first && end <= slab->end))
        return true;
    bool follows = first >= slab->first && first <= slab->end;
    int ahead = follows ? rows_ahead(slab) : 1;
    int asked = end - first;
    int kept_end = follows ? slab->end : first;
    end = relief_mini((end + ahead - 1) / ahead * ahead, slab->source->height);
    relief_rect earlier = rect_of(slab, slab->first, slab->end);
    relief_rect whole = rect_of(slab, first, end);
    relief_rect kept = rect_of(slab, first, kept_end);
    relief_rect fresh = rect_of(slab, kept_end, end);
    size_t width = (size_t)whole.width;
    size_t needed = (size_t)whole.height * width;
    relief_slab before = *slab;
    if (needed > slab->capacity) {
        /* Enough for the next call of this length too, wherever it starts. */
        size_t capacity = (size_t)(asked + ahead) * width;
        float *larger = relief_job_allocate(slab->job, capacity, sizeof(float), error);
        if (!larger)
            return false;
        slab->heights = larger;
        slab->capacity = capacity;
    }
    if (kept.height > 0)
        memmove(address_of(slab, kept, whole), address_of(&before, kept, earlier),
                (size_t)kept.height * width * sizeof(float));
    if (slab->heights != before.heights)
        relief_slab_release(&before);
    slab->first = first;
    slab->end = end;
    return relief_terrain_source_read(slab->source, fresh, address_of(slab, fresh, whole), NULL,
                                      slab->job, error);
}

const float *relief_slab_row(const relief_slab *slab, int row)
{
    const relief_field *field = relief_terrain_source_field(slab->source);
    relief_rect one = rect_of(slab, row, row + 1);
    return field ? relief_field_row(field, one.row)
                 : address_of(slab, one, rect_of(slab, slab->first, slab->end));
}

void relief_slab_release(relief_slab *slab)
{
    relief_free(slab->heights);
}
