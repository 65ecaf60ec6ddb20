/* Passing over a terrain, a chunk at a time on all threads. A chunk whose voids are to be mended is
 * left until the overview is whole, and then read again. */
#include "io/dataset/stream.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "field/rows.h"

#include <string.h>

enum { CELLS = RELIEF_CHUNK_CELLS, LARGEST_GROUP = 8, LEAST_GROUPS = 128 };

typedef struct pass_worker {
    relief_pass *pass;
    relief_sighting seen;
    relief_void_counts counts;
    bool met_voids;      /* In the ground under the chunk in hand. */
    relief_tally *tally; /* That of the group in hand. */
    float heights[(CELLS + 1) * (CELLS + 1)];
} pass_worker;

/* Chunks over a grid. */
typedef struct chunking {
    int width, height; /* Samples. */
    int across, down;
    int group; /* A thread takes so many each way, among which neighbors share the files' blocks. */
    bool *marked; /* For each chunk. */
} chunking;

typedef bool chunk_fn(pass_worker *worker, relief_rect chunk, bool *marked, relief_error *error);

struct relief_pass {
    relief_stream *stream;
    relief_job job;
    pass_worker *workers;
    chunking terrain;      /* Marked where it is left for later. */
    chunking ground;       /* Marked where it has voids, if those are to be mended. */
    relief_tally *tallies; /* For each group of the terrain's chunks: a sum in a fixed order. */
    relief_tally waiting;  /* Of the chunks that are left for later, but for its sum. */
    pthread_mutex_t lock;  /* Over that, the ground's marks and the overview. */

    const chunking *swept; /* The sweep in hand. */
    chunk_fn *visit;
};

static int groups_across(const chunking *chunks)
{
    return (chunks->across - 1) / chunks->group + 1;
}

static int group_count(const chunking *chunks)
{
    return groups_across(chunks) * ((chunks->down - 1) / chunks->group + 1);
}

static bool cut_into_chunks(chunking *chunks, int width, int height, const relief_job *job,
                            relief_error *error)
{
    *chunks = (chunking){width, height, relief_tiles_along(width, RELIEF_INDEXED_LEVEL),
                         .down = relief_tiles_along(height, RELIEF_INDEXED_LEVEL)};
    chunks->group = LARGEST_GROUP;
    while (chunks->group > 1 && group_count(chunks) < LEAST_GROUPS)
        chunks->group /= 2;
    chunks->marked = relief_job_allocate_zeroed(job, (size_t)chunks->across * (size_t)chunks->down,
                                                sizeof *chunks->marked, error);
    return chunks->marked != NULL;
}

/* Less the last column and row, which the next window has too, unless the grid ends there. */
static relief_rect own_part(const chunking *chunks, relief_rect window)
{
    window.width -= window.column + window.width < chunks->width;
    window.height -= window.row + window.height < chunks->height;
    return window;
}

static bool visit_group(void *context, int group, int index, relief_error *error)
{
    relief_pass *pass = context;
    const chunking *chunks = pass->swept;
    pass_worker *worker = &pass->workers[index];
    worker->tally = chunks == &pass->terrain ? &pass->tallies[group] : NULL;
    div_t at = div(group, groups_across(chunks));
    for (int k = 0; k < chunks->group * chunks->group; k++) {
        int column = at.rem * chunks->group + k / chunks->group;
        int row = at.quot * chunks->group + k % chunks->group;
        if (column >= chunks->across || row >= chunks->down)
            continue;
        relief_rect chunk =
            relief_window_overlap((relief_rect){column * CELLS, row * CELLS, CELLS + 1, CELLS + 1},
                                  (relief_rect){0, 0, chunks->width, chunks->height});
        bool *marked = &chunks->marked[(ptrdiff_t)row * chunks->across + column];
        if (!pass->visit(worker, chunk, marked, error))
            return false;
    }
    return true;
}

static bool sweep(relief_pass *pass, const chunking *chunks, chunk_fn *visit, const char *stage,
                  relief_error *error)
{
    pass->swept = chunks;
    pass->visit = visit;
    return relief_parallel_try(&pass->job, stage, group_count(chunks), visit_group, pass, error);
}

static relief_tally tally_chunk(const pass_worker *worker, relief_rect chunk)
{
    relief_rect own = own_part(&worker->pass->terrain, chunk);
    /* Whole rows adjoin, so the column that is not its own is counted and then taken out. */
    size_t count = (size_t)own.height * (size_t)chunk.width;
    relief_tally total =
        RELIEF_PICK_KERNEL(&worker->pass->job, relief_heights_tally)(worker->heights, count);
    for (size_t k = (size_t)own.width; own.width < chunk.width && k < count;
         k += (size_t)chunk.width) {
        total.voids -= isnan(worker->heights[k]) ? 1 : 0;
        total.sum -= isnan(worker->heights[k]) ? 0 : worker->heights[k];
    }
    return total;
}

static bool take_chunk(pass_worker *worker, relief_rect chunk, relief_error *error)
{
    relief_stream *stream = worker->pass->stream;
    *worker->tally = relief_tally_join(*worker->tally, tally_chunk(worker, chunk));
    return !stream->facts.index.table ||
           relief_index_add(&stream->facts.index, stream->mosaic.shelf.entry, chunk,
                            worker->heights, &stream->job, error);
}

/* The pass is locked. */
static void mark_voids(relief_pass *pass, relief_rect window)
{
    const chunking *ground = &pass->ground;
    relief_rect own = own_part(ground, window);
    int east = relief_mini((own.column + own.width - 1) / CELLS, ground->across - 1);
    int north = relief_mini((own.row + own.height - 1) / CELLS, ground->down - 1);
    for (int row = relief_mini(own.row / CELLS, north); row <= north; row++)
        for (int column = relief_mini(own.column / CELLS, east); column <= east; column++)
            ground->marked[(ptrdiff_t)row * ground->across + column] = true;
    pass->stream->facts.has_voids = true;
}

static bool watch_ground(void *context, relief_rect rect, float *heights, relief_error *error)
{
    pass_worker *worker = context;
    relief_pass *pass = worker->pass;
    size_t voids_before = worker->seen.voids;
    if (!relief_stream_read_ground(pass->stream, rect, heights, &worker->seen, error))
        return false;
    bool has_voids = worker->seen.voids > voids_before &&
                     relief_heights_have_voids(heights, relief_window_samples(rect));
    worker->met_voids |= has_voids;
    pthread_mutex_lock(&pass->lock);
    if (has_voids)
        mark_voids(pass, rect);
    if (pass->stream->mending.heights)
        relief_mending_observe(&pass->stream->mending, rect, heights);
    pthread_mutex_unlock(&pass->lock);
    return true;
}

static bool is_bare(const relief_stream *stream, relief_rect chunk)
{
    chunk.column += stream->facts.origin[0];
    chunk.row += stream->facts.origin[1];
    return !stream->projection.nodes && relief_mosaic_is_bare(&stream->mosaic, chunk);
}

static bool visit_first(pass_worker *worker, relief_rect chunk, bool *marked, relief_error *error)
{
    relief_pass *pass = worker->pass;
    relief_voids voids = pass->stream->facts.voids;
    if (is_bare(pass->stream, chunk)) {
        pthread_mutex_lock(&pass->lock);
        mark_voids(pass, chunk);
        pthread_mutex_unlock(&pass->lock);
        *marked = voids != RELIEF_VOIDS_KEEP;
        worker->tally->voids +=
            *marked ? 0 : relief_window_samples(own_part(&pass->terrain, chunk));
        return true;
    }
    worker->met_voids = false;
    if (!relief_stream_project(pass->stream, watch_ground, worker, chunk, worker->heights, error))
        return false;
    bool has_corner = voids == RELIEF_VOIDS_FILL && pass->stream->projection.nodes &&
                      relief_heights_have_voids(worker->heights, relief_window_samples(chunk));
    *marked = has_corner || (voids != RELIEF_VOIDS_KEEP && worker->met_voids);
    if (!*marked)
        return take_chunk(worker, chunk, error);
    relief_tally tally = tally_chunk(worker, chunk);
    pthread_mutex_lock(&pass->lock);
    pass->waiting = relief_tally_join(pass->waiting, tally);
    pthread_mutex_unlock(&pass->lock);
    return true;
}

static bool count_voids(pass_worker *worker, relief_rect chunk, bool *marked, relief_error *error)
{
    relief_stream *stream = worker->pass->stream;
    relief_rect own = own_part(&worker->pass->ground, chunk);
    if (!*marked)
        return true;
    if (!relief_stream_read_ground(stream, own, worker->heights, NULL, error))
        return false;
    relief_mending_count(&stream->mending, own, worker->heights, &worker->counts);
    return true;
}

static bool visit_again(pass_worker *worker, relief_rect chunk, bool *marked, relief_error *error)
{
    relief_terrain_source source = relief_stream_source(worker->pass->stream);
    return !*marked || (source.read(source.context, 0, chunk, worker->heights, error) &&
                        take_chunk(worker, chunk, error));
}

static bool visit_mosaic(pass_worker *worker, relief_rect chunk, bool *marked, relief_error *error)
{
    (void)marked;
    relief_mosaic *mosaic = &worker->pass->stream->mosaic;
    return relief_mosaic_is_bare(mosaic, chunk) ||
           relief_mosaic_read(mosaic, chunk, worker->heights, &worker->seen, error);
}

/* Sets `pass`, also on failure. */
static bool create(relief_pass **created, relief_stream *stream, int width, int height,
                   const relief_job *job, relief_error *error)
{
    relief_pass *pass = *created = relief_job_allocate_zeroed(job, 1, sizeof *pass, error);
    if (!pass)
        return false;
    *pass = (relief_pass){stream, relief_job_pin(job), .waiting = RELIEF_NO_TALLY};
    pthread_mutex_init(&pass->lock, NULL);
    if (!cut_into_chunks(&pass->ground, width, height, job, error))
        return false;
    /* The threads' own memory, with what a window may take, stays near the blocks'. */
    size_t affordable = 2 + stream->mosaic.shelf.room / (2 * sizeof *pass->workers);
    pass->job.threads = relief_mini(pass->job.threads, (int)affordable);
    pass->workers =
        relief_job_allocate(job, (size_t)pass->job.threads, sizeof *pass->workers, error);
    for (int k = 0; pass->workers && k < pass->job.threads; k++) {
        pass->workers[k].pass = pass;
        pass->workers[k].seen = RELIEF_NO_SIGHTING;
        pass->workers[k].counts = (relief_void_counts){0};
    }
    return pass->workers != NULL;
}

void relief_pass_destroy(relief_pass *pass)
{
    if (!pass)
        return;
    pthread_mutex_destroy(&pass->lock);
    relief_free(pass->workers);
    relief_free(pass->terrain.marked);
    relief_free(pass->ground.marked);
    relief_free(pass->tallies);
    relief_free(pass);
}

static void add_sightings(const relief_pass *pass, relief_sighting *seen)
{
    for (int k = 0; k < pass->job.threads; k++)
        relief_sighting_add(seen, &pass->workers[k].seen);
}

bool relief_pass_sight(relief_stream *stream, int width, int height, relief_sighting *seen,
                       const relief_job *job, relief_error *error)
{
    relief_pass *pass = NULL;
    bool done = create(&pass, stream, width, height, job, error) &&
                sweep(pass, &pass->ground, visit_mosaic, "reading", error);
    if (done)
        add_sightings(pass, seen);
    relief_pass_destroy(pass);
    return done;
}

static relief_tally sum_tallies(const relief_pass *pass)
{
    relief_tally total = RELIEF_NO_TALLY;
    for (int k = 0; k < group_count(&pass->terrain); k++)
        total = relief_tally_join(total, pass->tallies[k]);
    return total;
}

static bool prepare(relief_pass *pass, bool indexed, relief_error *error)
{
    relief_stream *stream = pass->stream;
    const relief_field *grid = relief_stream_grid(stream);
    relief_voids voids = stream->facts.voids;
    if (!cut_into_chunks(&pass->terrain, grid->width, grid->height, &pass->job, error))
        return false;
    int groups = group_count(&pass->terrain);
    pass->tallies = relief_job_allocate(&pass->job, (size_t)groups, sizeof *pass->tallies, error);
    for (int k = 0; pass->tallies && k < groups; k++)
        pass->tallies[k] = RELIEF_NO_TALLY;
    stream->facts.has_voids = false;
    relief_mending_release(&stream->mending);
    return pass->tallies &&
           (voids == RELIEF_VOIDS_KEEP ||
            relief_mending_start(&stream->mending, &stream->ground, voids == RELIEF_VOIDS_CUT,
                                 &pass->job, error)) &&
           (!indexed || relief_index_start(&stream->facts.index, stream->mosaic.shelf.entry,
                                           grid->width, grid->height, error));
}

bool relief_pass_run(relief_pass **pass, relief_stream *stream, bool indexed, relief_sighting *seen,
                     const relief_job *job, relief_error *error)
{
    if (!create(pass, stream, stream->ground.width, stream->ground.height, job, error) ||
        !prepare(*pass, indexed, error) ||
        !sweep(*pass, &(*pass)->terrain, visit_first, indexed ? "indexing" : "reading", error))
        return false;
    add_sightings(*pass, seen);
    relief_tally total = relief_tally_join(sum_tallies(*pass), (*pass)->waiting);
    stream->facts.stats.min = total.min <= total.max ? total.min : NAN;
    return true;
}

static bool mend(relief_pass *pass, double exaggeration, relief_error *error)
{
    relief_stream *stream = pass->stream;
    relief_stream_facts *facts = &stream->facts;
    if (!relief_mending_settle(&stream->mending, exaggeration, (float)facts->stats.min, &pass->job,
                               error))
        return false;
    if (facts->voids == RELIEF_VOIDS_FILL)
        facts->corners = stream->mending.lowest;
    if (!facts->has_voids)
        relief_mending_release(&stream->mending);
    else if (!sweep(pass, &pass->ground, count_voids, "counting voids", error))
        return false;
    for (int k = 0; k < pass->job.threads; k++) {
        facts->counts.gaps += pass->workers[k].counts.gaps;
        facts->counts.sea += pass->workers[k].counts.sea;
        facts->counts.missing_land += pass->workers[k].counts.missing_land;
    }
    return sweep(pass, &pass->terrain, visit_again, "mending voids", error);
}

bool relief_pass_finish(relief_pass *pass, double exaggeration, relief_error *error)
{
    relief_stream *stream = pass->stream;
    relief_stream_facts *facts = &stream->facts;
    bool has_corners = facts->voids == RELIEF_VOIDS_FILL && stream->projection.nodes;
    if (facts->voids == RELIEF_VOIDS_KEEP || !(facts->has_voids || has_corners))
        relief_mending_release(&stream->mending);
    else if (!mend(pass, exaggeration, error))
        return false;
    facts->stats =
        relief_tally_stats(sum_tallies(pass), relief_field_samples(relief_stream_grid(stream)));
    return !facts->index.table ||
           relief_index_finish(&facts->index, stream->mosaic.shelf.entry, &pass->job, error);
}
