#include "io/dataset/shelf.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/dataset/stamp.h"
#include "io/lookup.h"
#include "io/paths.h"
#include "io/raster/tiff_file.h"

#include <fcntl.h>
#include <string.h>

#define SHARE_FOR_BLOCKS (1.0 / 7) /* Of the memory. */
#define LEAST_ROOM 2e6
#define MOST_ROOM 256e6

/* An open file, which one thread has at a time. */
struct relief_handle {
    int file;
    relief_source source;
    relief_tiff tiff;
    relief_gis_input *gis;
};

void relief_shelf_start(relief_shelf *shelf, const relief_job *job, double megabytes, bool tolerant)
{
    shelf->job = job;
    shelf->tolerant = tolerant;
    shelf->room = (size_t)fmin(fmax(megabytes * 1e6 * SHARE_FOR_BLOCKS, LEAST_ROOM), MOST_ROOM);
    pthread_mutex_init(&shelf->lock, NULL);
    pthread_cond_init(&shelf->decoded, NULL);
}

static void close_handle(relief_handle *handle)
{
    if (!handle)
        return;
    relief_tiff_close(&handle->tiff);
    relief_gis_input_close(handle->gis);
    relief_source_close(&handle->source);
    relief_free(handle);
}

void relief_shelf_close_files(relief_shelf *shelf)
{
    while (shelf->idle_count > 0)
        close_handle(shelf->idle[--shelf->idle_count]);
}

void relief_shelf_release(relief_shelf *shelf)
{
    relief_shelf_close_files(shelf);
    relief_shelf_drop_blocks(shelf);
    relief_entry_close(shelf->entry);
    relief_lines_release(&shelf->paths);
    relief_lines_release(&shelf->losses);
    relief_free(shelf->files);
    relief_free(shelf->band);
    pthread_mutex_destroy(&shelf->lock);
    pthread_cond_destroy(&shelf->decoded);
}

bool relief_shelf_add(relief_shelf *shelf, const char *path, const relief_tile_file *header,
                      relief_error *error)
{
    size_t count = shelf->paths.count;
    if (!relief_job_reserve(shelf->job, &shelf->files, &shelf->file_capacity, count + 1,
                            sizeof *shelf->files, error))
        return false;
    uint64_t version = relief_job_has_files(shelf->job) ? 0 : relief_file_version(AT_FDCWD, path);
    shelf->files[count] = (relief_shelved_file){.header = *header, .version = version};
    return relief_lines_add(&shelf->paths, error, "%s", path);
}

bool relief_shelf_anchor(relief_shelf *shelf, relief_error *error)
{
    relief_shelf_close_files(shelf); /* They borrow their names. */
    for (size_t k = 0; k < shelf->paths.count && !relief_job_has_files(shelf->job); k++) {
        char path[PATH_MAX];
        relief_path_anchor(shelf->paths.items[k], path);
        char *anchored = relief_format(error, "%s", path);
        if (!anchored)
            return false;
        relief_free(shelf->paths.items[k]);
        shelf->paths.items[k] = anchored;
    }
    return true;
}

relief_reader relief_shelf_reader(const relief_shelf *shelf, int file, relief_error *error)
{
    const relief_tile_file *header = &shelf->files[file].header;
    relief_reader reader = {.job = shelf->job,
                            .error = error,
                            .heights = !shelf->pictures,
                            .band = shelf->band,
                            .access = header->access};
    reader.raster = relief_raster_of("", header->transpose ? header->height : header->width,
                                     header->transpose ? header->width : header->height,
                                     header->channels, header->type);
    reader.raster.flip_columns = header->flip_columns;
    reader.raster.flip_rows = header->flip_rows;
    reader.raster.transpose = header->transpose;
    return reader;
}

relief_rectangle relief_block_rectangle(const relief_reader *reader, int column, int row)
{
    const int *block = reader->access.block;
    relief_rectangle part = {.column = column * block[0], .row = row * block[1]};
    part.width = relief_mini(block[0], (int)reader->raster.width - part.column);
    part.height = relief_mini(block[1], (int)reader->raster.height - part.row);
    return part;
}

size_t relief_block_bytes(const relief_reader *reader)
{
    const relief_access *access = &reader->access;
    size_t for_mask = access->kind == RELIEF_ACCESS_GIS;
    return (size_t)access->block[0] * (size_t)access->block[1] *
           (relief_raster_pixel_bytes(&reader->raster) + for_mask);
}

/* The shelf is locked. */
static relief_handle *take_idle(relief_shelf *shelf, int index)
{
    relief_handle *handle = shelf->idle[index];
    for (shelf->idle_count--; index < shelf->idle_count; index++)
        shelf->idle[index] = shelf->idle[index + 1];
    return handle;
}

static relief_handle *take_handle(relief_shelf *shelf, int file, relief_error *error)
{
    relief_handle *handle = NULL;
    pthread_mutex_lock(&shelf->lock);
    for (int k = shelf->idle_count - 1; k >= 0 && !handle; k--)
        if (shelf->idle[k]->file == file)
            handle = take_idle(shelf, k);
    pthread_mutex_unlock(&shelf->lock);
    if (handle)
        return handle;
    handle = relief_job_allocate_zeroed(shelf->job, 1, sizeof *handle, error);
    if (handle &&
        relief_source_open(&handle->source, shelf->paths.items[file], shelf->job, error)) {
        handle->file = file;
        return handle;
    }
    relief_free(handle);
    return NULL;
}

static void give_back(relief_shelf *shelf, relief_handle *handle)
{
    pthread_mutex_lock(&shelf->lock);
    relief_handle *oldest = shelf->idle_count == RELIEF_IDLE_HANDLES ? take_idle(shelf, 0) : NULL;
    shelf->idle[shelf->idle_count++] = handle;
    pthread_mutex_unlock(&shelf->lock);
    close_handle(oldest);
}

static bool read_block(const relief_shelf *shelf, relief_handle *handle, relief_reader *reader,
                       relief_rectangle part, void *pixels)
{
    reader->source = &handle->source;
    if (relief_file_version(handle->source.descriptor, "") != shelf->files[handle->file].version)
        return relief_fail(reader->error, RELIEF_ERROR_DATA, "it has changed since it was opened");
    if (reader->access.kind == RELIEF_ACCESS_PLAIN)
        return relief_plain_read(reader, part, pixels);
    if (reader->access.kind == RELIEF_ACCESS_TIFF)
        return relief_tiff_read_block(&handle->tiff, reader, part, pixels);
    if (!handle->gis) {
        relief_lines lost = {0}; /* They were weighed when the terrain was opened. */
        reader->lost = &lost;
        handle->gis = relief_gis_input_open(reader);
        reader->lost = NULL;
        relief_lines_release(&lost);
    }
    return handle->gis && relief_gis_input_read(handle->gis, part, pixels, reader->error);
}

void relief_note_loss(const relief_job *job, const char *loss)
{
    relief_job_note(job, "%s" RELIEF_LOSS_ENDING, loss);
}

relief_outcome relief_shelf_lose(relief_shelf *shelf, int file, relief_error *error)
{
    if (!shelf->tolerant || !relief_is_damage(error))
        return RELIEF_FAILED;
    pthread_mutex_lock(&shelf->lock);
    bool is_new = !shelf->files[file].named;
    bool listed = !is_new || relief_lines_add(&shelf->losses, error, "%s", error->message);
    if (is_new && listed && shelf->announces)
        relief_note_loss(shelf->job, error->message);
    shelf->files[file].named = listed;
    pthread_mutex_unlock(&shelf->lock);
    return listed ? RELIEF_LOST : RELIEF_FAILED;
}

static relief_outcome read_spooled(relief_shelf *shelf, int file, const relief_reader *reader,
                                   int column, int row, void *pixels)
{
    int64_t across = (reader->raster.width - 1) / reader->access.block[0] + 1;
    size_t size = relief_block_bytes(reader);
    if (!relief_entry_get(shelf->entry, shelf->files[file].spool, (uint64_t)(row * across + column),
                          pixels, &size, reader->error))
        return RELIEF_FAILED;
    return size > 0 ? RELIEF_DECODED : RELIEF_LOST;
}

relief_outcome relief_shelf_decode(relief_shelf *shelf, int file, int column, int row, void *pixels,
                                   relief_error *error)
{
    relief_reader reader = relief_shelf_reader(shelf, file, error);
    if (shelf->files[file].spool)
        return read_spooled(shelf, file, &reader, column, row, pixels);
    relief_handle *handle = take_handle(shelf, file, error);
    if (!handle)
        return relief_shelf_lose(shelf, file, error);
    if (read_block(shelf, handle, &reader, relief_block_rectangle(&reader, column, row), pixels)) {
        give_back(shelf, handle);
        return RELIEF_DECODED;
    }
    close_handle(handle);
    relief_fail_in(error, shelf->paths.items[file]);
    return relief_shelf_lose(shelf, file, error);
}
