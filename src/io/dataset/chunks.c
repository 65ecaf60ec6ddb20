#include "io/dataset/chunks.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { CELLS = RELIEF_CHUNK_CELLS, LARGEST_GROUP = 8, LEAST_GROUPS = 128, BAND = 16 };

static int groups_across(const relief_chunks *chunks)
{
    return (chunks->across - 1) / chunks->group + 1;
}

int relief_chunks_groups(const relief_chunks *chunks)
{
    return groups_across(chunks) * ((chunks->down - 1) / chunks->group + 1);
}

bool relief_chunks_cut(relief_chunks *chunks, int width, int height, const relief_job *job,
                       relief_error *error)
{
    *chunks =
        (relief_chunks){width, height, relief_tiles_along(width, RELIEF_INDEXED_LEVEL),
                        relief_tiles_along(height, RELIEF_INDEXED_LEVEL), .group = LARGEST_GROUP};
    while (chunks->group > 1 && relief_chunks_groups(chunks) < LEAST_GROUPS)
        chunks->group /= 2;
    chunks->marked = relief_job_allocate_zeroed(job, (size_t)chunks->across * (size_t)chunks->down,
                                                sizeof *chunks->marked, error);
    return chunks->marked != NULL;
}

static relief_rect own_part(const relief_chunks *chunks, relief_rect window)
{
    window.width -= window.column + window.width < chunks->width;
    window.height -= window.row + window.height < chunks->height;
    return window;
}

void relief_chunks_mark(const relief_chunks *chunks, relief_rect window)
{
    relief_rect own = own_part(chunks, window);
    int east = relief_mini((own.column + own.width - 1) / CELLS, chunks->across - 1);
    int north = relief_mini((own.row + own.height - 1) / CELLS, chunks->down - 1);
    for (int row = relief_mini(own.row / CELLS, north); row <= north; row++)
        for (int column = relief_mini(own.column / CELLS, east); column <= east; column++)
            chunks->marked[(ptrdiff_t)row * chunks->across + column] = true;
}

typedef struct visiting {
    const relief_chunks *chunks;
    relief_chunk_fn *visit;
    void *context;
} visiting;

/* Groups come by rows within bands from south to north. A band is narrow enough that the blocks
 * which two rows share are still decoded when the second asks for them. */
static div_t place_group(const relief_chunks *chunks, int group)
{
    int across = groups_across(chunks);
    int band_width = BAND / chunks->group;
    div_t band = div(group, band_width * (relief_chunks_groups(chunks) / across));
    int west = band.quot * band_width;
    div_t at = div(band.rem, relief_mini(band_width, across - west));
    at.rem += west;
    return at;
}

static bool visit_group(void *context, int group, int worker, relief_error *error)
{
    const visiting *all = context;
    const relief_chunks *chunks = all->chunks;
    div_t at = place_group(chunks, group);
    for (int k = 0; k < chunks->group * chunks->group; k++) {
        int column = at.rem * chunks->group + k % chunks->group;
        int row = at.quot * chunks->group + k / chunks->group;
        if (column >= chunks->across || row >= chunks->down)
            continue;
        relief_rect rect =
            relief_window_overlap((relief_rect){column * CELLS, row * CELLS, CELLS + 1, CELLS + 1},
                                  (relief_rect){0, 0, chunks->width, chunks->height});
        relief_chunk chunk = {rect, own_part(chunks, rect), group,
                              &chunks->marked[(ptrdiff_t)row * chunks->across + column]};
        if (!all->visit(all->context, &chunk, worker, error))
            return false;
    }
    return true;
}

bool relief_chunks_visit(const relief_chunks *chunks, relief_chunk_fn *visit, void *context,
                         const char *stage, const relief_job *job, relief_error *error)
{
    return relief_parallel_try(job, stage, relief_chunks_groups(chunks), visit_group,
                               &(visiting){chunks, visit, context}, error);
}
