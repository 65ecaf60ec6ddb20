/* Passing over a terrain, a chunk at a time on all threads. A chunk whose voids are to be mended is
 * left until the overview is whole, and then read again. */
#include "io/dataset/stream.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "field/rows.h"
#include "io/dataset/chunks.h"

#include <string.h>

typedef struct pass_worker {
    relief_pass *pass;
    relief_sighting seen;
    size_t counts[RELIEF_VOID_KINDS];
    bool met_voids; /* In the ground under the chunk in hand. */
    float heights[(RELIEF_CHUNK_CELLS + 1) * (RELIEF_CHUNK_CELLS + 1)];
} pass_worker;

struct relief_pass {
    relief_stream *stream;
    relief_job job;
    pass_worker *workers;
    relief_chunks terrain; /* Marked where it is left for later. */
    relief_chunks ground;  /* Marked where it has voids. */
    relief_tally *tallies; /* For each group of the terrain's chunks: a sum in a fixed order. */
    float lowest_left;     /* In the chunks that are left for later. */
    pthread_mutex_t lock;  /* Over that, the ground's marks and the overview. */
};

/* Whole rows adjoin, so the column that is not its own is counted and then taken out. */
static relief_tally tally_chunk(const relief_pass *pass, const relief_chunk *chunk,
                                const float *heights)
{
    size_t stride = (size_t)chunk->rect.width;
    size_t count = (size_t)chunk->own.height * stride;
    relief_tally total = RELIEF_PICK_KERNEL(&pass->job, relief_heights_tally)(heights, count);
    for (size_t k = stride - 1; chunk->own.width < chunk->rect.width && k < count; k += stride) {
        total.voids -= isnan(heights[k]) ? 1 : 0;
        total.sum -= isnan(heights[k]) ? 0 : heights[k];
    }
    return total;
}

static bool take_chunk(relief_pass *pass, const relief_chunk *chunk, float *heights,
                       relief_error *error)
{
    relief_stream *stream = pass->stream;
    relief_tally *tally = &pass->tallies[chunk->group];
    *tally = relief_tally_join(*tally, tally_chunk(pass, chunk, heights));
    return !stream->facts.index.table ||
           relief_index_add(&stream->facts.index, stream->mosaic.shelf.entry, chunk->rect, heights,
                            &stream->job, error);
}

/* One that is all sea, or else all voids. */
static bool take_empty_chunk(relief_pass *pass, const relief_chunk *chunk, bool is_sea,
                             relief_error *error)
{
    relief_stream *stream = pass->stream;
    relief_tally own = is_sea ? (relief_tally){0} : RELIEF_NO_TALLY;
    own.voids = is_sea ? 0 : relief_window_samples(chunk->own);
    pass->tallies[chunk->group] = relief_tally_join(pass->tallies[chunk->group], own);
    return !is_sea || !stream->facts.index.table ||
           relief_index_add_level(&stream->facts.index, stream->mosaic.shelf.entry, chunk->rect, 0,
                                  error);
}

static void mark_voids(relief_pass *pass, relief_rect window)
{
    pthread_mutex_lock(&pass->lock);
    relief_chunks_mark(&pass->ground, window);
    pass->stream->facts.has_voids = true;
    pthread_mutex_unlock(&pass->lock);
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
    if (has_voids) {
        worker->met_voids = true;
        mark_voids(pass, rect);
    }
    pthread_mutex_lock(&pass->lock);
    if (pass->stream->mending.heights)
        relief_mending_observe(&pass->stream->mending, rect, heights);
    if (has_voids)
        relief_mending_observe_rims(&pass->stream->mending, rect, heights);
    pthread_mutex_unlock(&pass->lock);
    return true;
}

/* Whether no file reaches into this part of the ground. */
static bool is_bare(const relief_stream *stream, relief_rect rect)
{
    rect.column += stream->facts.origin[0];
    rect.row += stream->facts.origin[1];
    return relief_mosaic_is_bare(&stream->mosaic, rect);
}

static bool visit_first(void *context, const relief_chunk *chunk, int index, relief_error *error)
{
    relief_pass *pass = context;
    pass_worker *worker = &pass->workers[index];
    const relief_stream *stream = pass->stream;
    bool mends = stream->facts.voids != RELIEF_VOIDS_KEEP;
    if (!stream->projection.nodes && is_bare(stream, chunk->rect)) {
        mark_voids(pass, chunk->rect);
        *chunk->marked = mends;
        return mends || take_empty_chunk(pass, chunk, false, error);
    }
    worker->met_voids = false;
    if (!relief_stream_project(stream, watch_ground, worker, chunk->rect, worker->heights, error))
        return false;
    bool has_corner =
        stream->facts.voids == RELIEF_VOIDS_FILL && stream->projection.nodes &&
        relief_heights_have_voids(worker->heights, relief_window_samples(chunk->rect));
    *chunk->marked = has_corner || (mends && worker->met_voids);
    if (!*chunk->marked)
        return take_chunk(pass, chunk, worker->heights, error);
    float lowest = tally_chunk(pass, chunk, worker->heights).min;
    pthread_mutex_lock(&pass->lock);
    pass->lowest_left = relief_minf(lowest, pass->lowest_left);
    pthread_mutex_unlock(&pass->lock);
    return true;
}

static bool is_open_void(const relief_stream *stream, relief_rect rect, relief_void_kind *kind)
{
    return is_bare(stream, rect) && relief_mending_is_one_kind(&stream->mending, rect, kind);
}

static bool count_voids(void *context, const relief_chunk *chunk, int index, relief_error *error)
{
    const relief_pass *pass = context;
    pass_worker *worker = &pass->workers[index];
    relief_void_kind kind = VOID_GAP;
    if (!*chunk->marked)
        return true;
    if (is_open_void(pass->stream, chunk->own, &kind)) {
        worker->counts[kind] += relief_window_samples(chunk->own);
        return true;
    }
    if (!relief_stream_read_ground(pass->stream, chunk->own, worker->heights, NULL, error))
        return false;
    relief_mending_count(&pass->stream->mending, chunk->own, worker->heights, worker->counts);
    return true;
}

static bool visit_again(void *context, const relief_chunk *chunk, int index, relief_error *error)
{
    relief_pass *pass = context;
    relief_stream *stream = pass->stream;
    relief_void_kind kind = VOID_GAP;
    if (!*chunk->marked)
        return true;
    bool is_open = !stream->projection.nodes && is_open_void(stream, chunk->rect, &kind);
    if (is_open && (kind == VOID_SEA || (kind == VOID_MISSING_LAND && stream->mending.cut)))
        return take_empty_chunk(pass, chunk, kind == VOID_SEA, error);
    float *heights = pass->workers[index].heights;
    relief_terrain_source source = relief_stream_source(stream);
    return source.read(source.context, 0, chunk->rect, heights, error) &&
           take_chunk(pass, chunk, heights, error);
}

static bool visit_mosaic(void *context, const relief_chunk *chunk, int index, relief_error *error)
{
    const relief_pass *pass = context;
    pass_worker *worker = &pass->workers[index];
    relief_mosaic *mosaic = &pass->stream->mosaic;
    return relief_mosaic_is_bare(mosaic, chunk->rect) ||
           relief_mosaic_read(mosaic, chunk->rect, worker->heights, &worker->seen, error);
}

static bool sweep(relief_pass *pass, const relief_chunks *chunks, relief_chunk_fn *visit,
                  const char *stage, relief_error *error)
{
    return relief_chunks_visit(chunks, visit, pass, stage, &pass->job, error);
}

/* Sets `pass`, also on failure. */
static bool create(relief_pass **created, relief_stream *stream, int width, int height,
                   const relief_job *job, relief_error *error)
{
    relief_pass *pass = *created = relief_job_allocate_zeroed(job, 1, sizeof *pass, error);
    if (!pass)
        return false;
    *pass = (relief_pass){stream, relief_job_pin(job), .lowest_left = INFINITY};
    pthread_mutex_init(&pass->lock, NULL);
    if (!relief_chunks_cut(&pass->ground, width, height, job, error))
        return false;
    /* The threads' own memory, with what a window may take, stays near the blocks'. */
    size_t affordable = 2 + stream->mosaic.shelf.room / (2 * sizeof *pass->workers);
    pass->job.threads = relief_mini(pass->job.threads, (int)affordable);
    pass->workers =
        relief_job_allocate(job, (size_t)pass->job.threads, sizeof *pass->workers, error);
    for (int k = 0; pass->workers && k < pass->job.threads; k++) {
        pass->workers[k].pass = pass;
        pass->workers[k].seen = RELIEF_NO_SIGHTING;
        memset(pass->workers[k].counts, 0, sizeof pass->workers[k].counts);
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
    for (int k = 0; k < relief_chunks_groups(&pass->terrain); k++)
        total = relief_tally_join(total, pass->tallies[k]);
    return total;
}

static bool prepare(relief_pass *pass, bool indexed, relief_error *error)
{
    relief_stream *stream = pass->stream;
    const relief_field *grid = relief_stream_grid(stream);
    relief_voids voids = stream->facts.voids;
    if (!relief_chunks_cut(&pass->terrain, grid->width, grid->height, &pass->job, error))
        return false;
    int groups = relief_chunks_groups(&pass->terrain);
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
    float lowest = relief_minf(sum_tallies(*pass).min, (*pass)->lowest_left);
    stream->facts.stats.min = isfinite(lowest) ? lowest : NAN;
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
        facts->counts.gaps += pass->workers[k].counts[VOID_GAP];
        facts->counts.sea += pass->workers[k].counts[VOID_SEA];
        facts->counts.missing_land += pass->workers[k].counts[VOID_MISSING_LAND];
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
