#include "io/dataset/picture.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "field/pixels.h"
#include "io/image/picture.h"
#include "io/windows.h"

#include <string.h>

/* The level between is made from the file as it is read. With it, the index would be four times as
 * large. */
enum { INDEXED_LEVEL = 2 };
enum { BLOCK_SIDE = 256, CHUNK_SIDE = BLOCK_SIDE << INDEXED_LEVEL };

relief_picture *relief_picture_create(const relief_job *job, double megabytes, relief_error *error)
{
    relief_picture *picture = relief_job_allocate_zeroed(job, 1, sizeof *picture, error);
    if (!picture)
        return NULL;
    picture->job = relief_job_pin(job);
    picture->job.threads = 1;
    picture->job.run = NULL;
    picture->job.progress = NULL;
    picture->job.note = NULL;
    relief_shelf_start(&picture->shelf, &picture->job, megabytes, false);
    picture->shelf.pictures = true;
    return picture;
}

void relief_picture_destroy(relief_picture *picture)
{
    if (!picture)
        return;
    relief_shelf_release(&picture->shelf);
    relief_lines_release(&picture->files);
    relief_free(picture->grid.place.crs);
    relief_free(picture);
}

static relief_rect whole_level(const relief_picture *picture, int level)
{
    return (relief_rect){0, 0, relief_level_side(picture->grid.width, level),
                         relief_level_side(picture->grid.height, level)};
}

/* Four bytes a pixel, the southern row first. */
static bool read_shelved(relief_picture *picture, int file, bool metering, relief_rect rect,
                         void *pixels, relief_error *error)
{
    const relief_tile_file *header = &picture->shelf.files[file].header;
    relief_picture_reader own = {relief_shelf_reader(&picture->shelf, file, error), metering,
                                 file == 0 ? picture->facts.white : 0};
    relief_reader *reader = &own.reader;
    reader->convert = relief_picture_convert;
    reader->raster.white = header->white;
    reader->raster.nodata = file == 0 ? picture->facts.nodata : NAN;
    reader->target = (relief_destination){
        {rect.column, header->height - rect.row - rect.height, rect.width, rect.height},
        (char *)pixels + 4 * (size_t)(rect.height - 1) * (size_t)rect.width,
        .pitch = -rect.width};
    relief_reader_aim(reader);
    return relief_shelf_put(&picture->shelf, file, reader);
}

static bool read_level(void *context, int level, relief_rect rect, uint8_t *pixels,
                       relief_error *error);

/* From the level before it. */
static bool reduce(relief_picture *picture, int level, relief_rect rect, uint8_t *pixels,
                   relief_error *error)
{
    relief_rect finer = relief_window_overlap(
        (relief_rect){2 * rect.column, 2 * rect.row, 2 * rect.width, 2 * rect.height},
        whole_level(picture, level - 1));
    uint32_t *rows =
        relief_job_allocate(&picture->job, relief_window_samples(finer), sizeof *rows, error);
    bool done = rows && read_level(picture, level - 1, finer, (uint8_t *)rows, error);
    for (int j = 0; done && j < rect.height; j++, pixels += 4 * (size_t)rect.width) {
        const uint32_t *south = rows + 2 * (size_t)j * (size_t)finer.width;
        const uint32_t *north = south + (2 * j + 1 < finer.height ? finer.width : 0);
        RELIEF_PICK_KERNEL(&picture->job, relief_pixels_halve)
        (south, north, finer.width, level, pixels);
    }
    relief_free(rows);
    return done;
}

static bool read_level(void *context, int level, relief_rect rect, uint8_t *pixels,
                       relief_error *error)
{
    relief_picture *picture = context;
    int file = level - INDEXED_LEVEL + 1;
    if (file > 0 && (size_t)file < picture->shelf.paths.count)
        return read_shelved(picture, file, false, rect, pixels, error);
    if (level > 0)
        return reduce(picture, level, rect, pixels, error);
    if (!read_shelved(picture, 0, false, rect, pixels, error))
        return false;
    if (!picture->facts.opaque && !RELIEF_PICK_KERNEL(&picture->job, relief_pixels_weigh)(
                                      pixels, relief_window_samples(rect)))
        picture->sheer = true;
    return true;
}

static void close_source(void *context)
{
    relief_picture_destroy(context);
}

relief_texture_source relief_picture_source(relief_picture *picture)
{
    return (relief_texture_source){picture->grid.width, picture->grid.height, picture->facts.opaque,
                                   read_level,          close_source,         .context = picture};
}

/* Over the squares of a level. */
typedef struct pass {
    relief_picture *picture;
    int level, side;
    int across, down;
    bool by_columns;
    uint64_t table;
    float *probed;
    /* One stage of progress spans all levels. */
    const relief_job *job;
    double before, share;
} pass;

static pass begin_pass(relief_picture *picture, int level, int side)
{
    relief_rect whole = whole_level(picture, level);
    const relief_tile_file *file = &picture->shelf.files[0].header;
    /* Squares that follow each other should share the file's blocks: its strips, or else the tiles
     * that squares cut, as they are counted from the south. */
    bool has_strips = file->access.block[0] > CHUNK_SIDE;
    return (pass){picture,
                  level,
                  side,
                  (whole.width - 1) / side + 1,
                  (whole.height - 1) / side + 1,
                  .by_columns = has_strips == file->transpose};
}

static relief_rect square_of(const pass *work, int item)
{
    int column = work->by_columns ? item / work->down : item % work->across;
    int row = work->by_columns ? item % work->down : item / work->across;
    return relief_window_overlap(
        (relief_rect){column * work->side, row * work->side, work->side, work->side},
        whole_level(work->picture, work->level));
}

/* Each thread takes some megabytes, beside the blocks that it has in use. */
static relief_job limit_threads(const relief_picture *picture, const relief_job *job)
{
    enum { THREAD_BYTES = 4 * CHUNK_SIDE * CHUNK_SIDE };
    relief_job pinned = relief_job_pin(job);
    pinned.threads = relief_mini(pinned.threads, (int)(picture->shelf.room / THREAD_BYTES) + 1);
    return pinned;
}

static bool meter_square(void *context, int item, int worker, relief_error *error)
{
    (void)worker;
    const pass *work = context;
    const relief_field *grid = &work->picture->grid;
    relief_rect rect = square_of(work, item);
    float *values = relief_job_allocate(&work->picture->job, relief_window_samples(rect),
                                        sizeof *values, error);
    bool done = values && read_shelved(work->picture, 0, true, rect, values, error);
    size_t step = relief_picture_probe_step(relief_field_samples(grid));
    for (int j = 0; done && j < rect.height; j++) {
        size_t first =
            (size_t)(grid->height - 1 - rect.row - j) * (size_t)grid->width + (size_t)rect.column;
        for (size_t i = (step - first % step) % step; i < (size_t)rect.width; i += step)
            work->probed[(first + i) / step] = values[(size_t)j * (size_t)rect.width + i];
    }
    relief_free(values);
    return done;
}

bool relief_picture_meter(relief_picture *picture, const relief_job *job, relief_error *error)
{
    size_t pixels = relief_field_samples(&picture->grid);
    size_t count = (pixels - 1) / relief_picture_probe_step(pixels) + 1;
    pass work = begin_pass(picture, 0, CHUNK_SIDE);
    relief_job limited = limit_threads(picture, job);
    work.probed = relief_job_allocate(job, count, sizeof *work.probed, error);
    bool done =
        work.probed && relief_parallel_try(&limited, "metering the texture",
                                           work.across * work.down, meter_square, &work, error);
    if (done)
        picture->facts.white =
            relief_picture_find_white(work.probed, count, picture->shelf.files[0].header.type);
    relief_free(work.probed);
    return done;
}

static bool is_clear(const uint8_t *pixels, size_t size)
{
    return pixels[0] == 0 && memcmp(pixels, pixels + 1, size - 1) == 0;
}

static bool index_square(void *context, int item, int worker, relief_error *error)
{
    (void)worker;
    const pass *work = context;
    relief_picture *picture = work->picture;
    relief_rect rect = square_of(work, item);
    uint64_t piece =
        (uint64_t)(rect.row / BLOCK_SIDE) * (uint64_t)work->across + rect.column / BLOCK_SIDE;
    size_t size = 4 * relief_window_samples(rect);
    uint8_t *pixels = relief_job_allocate(&picture->job, size, 1, error);
    bool done = pixels && reduce(picture, work->level, rect, pixels, error) &&
                (is_clear(pixels, size) ||
                 relief_entry_put(picture->shelf.entry, work->table, piece, pixels, size, error));
    relief_free(pixels);
    return done;
}

static bool tell_progress(void *listener, const char *stage, double done)
{
    const pass *work = listener;
    return relief_job_progress(work->job, stage, work->before + work->share * done, NULL);
}

static bool index_level(pass *work, relief_error *error)
{
    relief_shelf *shelf = &work->picture->shelf;
    relief_job job = limit_threads(work->picture, work->job);
    job.progress = tell_progress;
    job.note = NULL;
    job.listener = work;
    relief_rect whole = whole_level(work->picture, work->level);
    relief_tile_file header = {whole.width,
                               whole.height,
                               4,
                               RELIEF_SAMPLE_U8,
                               .flip_rows = true,
                               .access = {RELIEF_ACCESS_PLAIN, .block = {BLOCK_SIDE, BLOCK_SIDE}}};
    int count = work->across * work->down;
    if (!relief_entry_add_table(shelf->entry, (uint64_t)count, &work->table, error) ||
        !relief_parallel_try(&job, "indexing the texture", count, index_square, work, error) ||
        !relief_shelf_add(shelf, "", &header, error))
        return false;
    shelf->files[shelf->paths.count - 1].spool = work->table;
    return true;
}

bool relief_picture_index(relief_picture *picture, const relief_job *job, relief_error *error)
{
    /* Of the time that is left, each level takes about so much. */
    const double first_share = 0.9;
    const double later_share = 0.75;
    double before = 0;
    for (int level = INDEXED_LEVEL; before < 1; level++) {
        pass work = begin_pass(picture, level, BLOCK_SIDE);
        bool is_last = work.across * work.down == 1;
        work.job = job;
        work.before = before;
        work.share = (1 - before) * (is_last ? 1 : before > 0 ? later_share : first_share);
        if (!index_level(&work, error))
            return false;
        before = is_last ? 1 : before + work.share;
    }
    picture->facts.opaque = !picture->sheer;
    return true;
}
