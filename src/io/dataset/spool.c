/* Copying a file into the cache's entry, in blocks. One that can only be decoded in order is first
 * staged as plain rows in a file with no name, which shrinks as they are copied. */
#include "io/dataset/shelf.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_SIDE = 256, STAGED_COLUMNS = 16 /* Of blocks, that are read at once. */ };

typedef struct staging {
    relief_reader reader;
    const relief_entry *entry;
    relief_raster expected;
    relief_source rows;
    atomic_bool failed;
    relief_error failure; /* Of the first thread that failed. */
} staging;

static uint64_t offset_of(const relief_raster *raster, int column, int row)
{
    return (uint64_t)(row * raster->width + column) * relief_raster_pixel_bytes(raster);
}

static bool want_all(relief_reader *reader, int width, int height)
{
    const relief_raster *expected = &((staging *)reader)->expected;
    const relief_raster *found = &reader->raster;
    reader->target.window = (relief_rectangle){0, 0, width, height};
    return (found->width == expected->width && found->height == expected->height &&
            found->channels == expected->channels && found->type == expected->type) ||
           relief_fail(reader->error, RELIEF_ERROR_DATA, "it has changed since it was opened");
}

/* An interlaced picture comes in passes, each with every `step`-th pixel. */
static bool write_run(const staging *all, uint64_t at, int count, int step, const char *pixels,
                      relief_error *error)
{
    size_t pixel_bytes = relief_raster_pixel_bytes(&all->expected);
    size_t size = ((size_t)(count - 1) * (size_t)step + 1) * pixel_bytes;
    if (step == 1)
        return relief_entry_write(all->entry, all->rows.descriptor, at, pixels, size, error);
    char *run = relief_job_allocate_zeroed(all->reader.job, size, 1, error);
    if (!run)
        return false;
    relief_source_read(&all->rows, at, run, size);
    for (size_t k = 0; k < (size_t)count; k++)
        memcpy(run + k * (size_t)step * pixel_bytes, pixels + k * pixel_bytes, pixel_bytes);
    bool done = relief_entry_write(all->entry, all->rows.descriptor, at, run, size, error);
    relief_free(run);
    return done;
}

static void stage_run(relief_reader *reader, int column, int row, int count, int step,
                      const void *pixels)
{
    staging *all = (staging *)reader;
    const relief_raster *raster = &all->expected;
    count = relief_mini(count, ((int)raster->width - column + step - 1) / step);
    if (all->failed || count <= 0 || row < 0 || row >= raster->height)
        return;
    relief_error error;
    if (!write_run(all, offset_of(raster, column, row), count, step, pixels, &error) &&
        !atomic_exchange(&all->failed, true))
        all->failure = error;
}

static relief_outcome stage(relief_shelf *shelf, int file, staging *all)
{
    relief_error *error = all->reader.error;
    all->rows = (relief_source){.descriptor = relief_entry_scratch(shelf->entry, error),
                                .size = offset_of(&all->expected, 0, (int)all->expected.height)};
    if (all->rows.descriptor < 0 ||
        !relief_entry_write(shelf->entry, all->rows.descriptor, all->rows.size, "", 1, error))
        return RELIEF_FAILED;
    bool done = relief_reader_run_file(&all->reader, shelf->paths.items[file]);
    if (all->failed) {
        *error = all->failure;
        relief_fail_in(error, shelf->paths.items[file]);
        return RELIEF_FAILED;
    }
    return done ? RELIEF_DECODED : relief_shelf_lose(shelf, file, error);
}

typedef struct copying {
    relief_shelf *shelf;
    int file;
    relief_reader reader;
    int across, down; /* Blocks. */
    uint64_t table;
    char *scratch; /* `room` bytes for each worker. */
    size_t room;
} copying;

static bool put_block(const copying *all, int column, int row, const void *pixels,
                      relief_error *error)
{
    relief_rectangle part = relief_block_rectangle(&all->reader, column, row);
    size_t size =
        (size_t)part.width * (size_t)part.height * relief_raster_pixel_bytes(&all->reader.raster);
    uint64_t piece = (uint64_t)row * (uint64_t)all->across + (uint64_t)column;
    return relief_entry_put(all->shelf->entry, all->table, piece, pixels, size, error);
}

static bool copy_decoded(void *context, int row, int worker, relief_error *error)
{
    const copying *all = context;
    char *pixels = all->scratch + (size_t)worker * all->room;
    for (int column = 0; column < all->across; column++) {
        relief_outcome outcome =
            relief_shelf_decode(all->shelf, all->file, column, row, pixels, error);
        if (outcome == RELIEF_FAILED ||
            (outcome == RELIEF_DECODED && !put_block(all, column, row, pixels, error)))
            return false;
    }
    return true;
}

static bool copy_staged(void *context, int row, int worker, relief_error *error)
{
    const copying *all = context;
    relief_reader reader = all->reader;
    reader.error = error;
    size_t pixel_bytes = relief_raster_pixel_bytes(&reader.raster);
    char *block = all->scratch + (size_t)worker * all->room;
    char *band = block + relief_block_bytes(&reader);
    relief_rectangle wide = {0};
    for (int column = 0; column < all->across; column++) {
        relief_rectangle part = relief_block_rectangle(&reader, column, row);
        if (column % STAGED_COLUMNS == 0) {
            wide = part;
            wide.width =
                relief_mini(STAGED_COLUMNS * BLOCK_SIDE, (int)reader.raster.width - part.column);
            if (!relief_plain_read(&reader, wide, band))
                return false;
        }
        size_t stride = (size_t)part.width * pixel_bytes;
        const char *from = band + (size_t)(part.column - wide.column) * pixel_bytes;
        for (size_t j = 0; j < (size_t)part.height; j++)
            memcpy(block + j * stride, from + j * (size_t)wide.width * pixel_bytes, stride);
        if (!put_block(all, column, row, block, error))
            return false;
    }
    fallocate(reader.source->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)offset_of(&reader.raster, 0, wide.row),
              (off_t)offset_of(&reader.raster, 0, wide.height));
    return true;
}

static bool copy(copying *all, relief_attempt_fn *copy_row, const relief_job *job,
                 relief_error *error)
{
    size_t blocks =
        copy_row == copy_staged ? 1 + (size_t)relief_mini(all->across, STAGED_COLUMNS) : 1;
    all->room = blocks * relief_block_bytes(&all->reader);
    /* The shelf's own blocks are not in use yet, so their room is free. */
    relief_job pinned = relief_job_pin(job);
    pinned.threads = relief_mini(relief_mini(pinned.threads, all->down),
                                 (int)(all->shelf->room / all->room) + 1);
    all->scratch = relief_job_allocate(job, (size_t)pinned.threads, all->room, error);
    bool done =
        all->scratch && relief_parallel_try(&pinned, "caching", all->down, copy_row, all, error);
    relief_free(all->scratch);
    return done;
}

static bool stage_and_copy(copying *all, const relief_reader *options, const relief_job *job,
                           relief_error *error)
{
    staging staged = {.reader = {.begin = want_all,
                                 .divert = stage_run,
                                 .job = job,
                                 .error = error,
                                 .raw = options->raw,
                                 .heights = !all->shelf->pictures,
                                 .band = options->band},
                      .entry = all->shelf->entry,
                      .expected = all->reader.raster};
    relief_outcome outcome = stage(all->shelf, all->file, &staged);
    all->reader.source = &staged.rows;
    bool done =
        outcome == RELIEF_LOST || (outcome == RELIEF_DECODED && copy(all, copy_staged, job, error));
    all->reader.source = NULL;
    if (staged.rows.descriptor >= 0)
        close(staged.rows.descriptor);
    return done;
}

bool relief_shelf_spool(relief_shelf *shelf, int file, const relief_reader *options,
                        const relief_job *job, relief_error *error)
{
    relief_access *access = &shelf->files[file].header.access;
    bool in_order = access->kind == RELIEF_ACCESS_NONE;
    if (in_order)
        *access = (relief_access){RELIEF_ACCESS_PLAIN, .block = {BLOCK_SIDE, BLOCK_SIDE}};
    copying all = {shelf, file, .reader = relief_shelf_reader(shelf, file, error)};
    all.across = (int)((all.reader.raster.width - 1) / access->block[0] + 1);
    all.down = (int)((all.reader.raster.height - 1) / access->block[1] + 1);
    if (!shelf->entry)
        shelf->entry = relief_entry_create(NULL, job, error);
    const relief_raster *raster = &all.reader.raster;
    double bytes = (double)offset_of(raster, 0, (int)raster->height);
    bool done = shelf->entry && relief_entry_check_room(shelf->entry, bytes, error) &&
                relief_entry_add_table(shelf->entry, (uint64_t)all.across * (uint64_t)all.down,
                                       &all.table, error) &&
                (in_order ? stage_and_copy(&all, options, job, error)
                          : copy(&all, copy_decoded, job, error));
    shelf->files[file].spool = all.table;
    relief_shelf_close_files(shelf);
    return done;
}
