#include "io/raster/encode.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <errno.h>
#include <string.h>

enum { BANDS_PER_THREAD = 4, MOST_BANDS_HELD = 64, CACHE_LINE = 64 };

bool relief_encode_file(relief_encoder *encode, const relief_rows *rows, const char *path,
                        relief_output *output, relief_error *error)
{
    if (!relief_output_open(output, path, error))
        return false;
    return encode(rows, output, error) || relief_fail_in(error, path);
}

bool relief_fail_writing(relief_error *error)
{
    char buffer[128];
    return relief_fail(error, errno == ENOMEM ? RELIEF_ERROR_MEMORY : RELIEF_ERROR_FILE, "%s",
                       strerror_r(errno, buffer, sizeof buffer));
}

bool relief_write_bytes(FILE *stream, const void *bytes, size_t size, relief_error *error)
{
    return fwrite(bytes, 1, size, stream) == size || relief_fail_writing(error);
}

static size_t copy_rows(relief_bands *bands, int first, int end, uint8_t *room)
{
    const relief_rows *rows = bands->rows;
    size_t stride = relief_rows_stride(rows);
    for (int row = first; row < end; row++, room += stride) {
        const void *from = rows->fetch(rows, row, room);
        if (from != room)
            memcpy(room, from, stride);
    }
    return (size_t)(end - first) * stride;
}

static bool append(relief_bands *bands, int first, int end, uint8_t *bytes, size_t size,
                   relief_error *error)
{
    (void)first;
    (void)end;
    return relief_write_bytes(bands->stream, bytes, size, error);
}

relief_bands relief_bands_plain(const relief_rows *rows, size_t bytes, FILE *stream)
{
    size_t stride = relief_rows_stride(rows);
    int each = relief_clampi((int)(bytes / stride), 1, rows->height);
    return (relief_bands){copy_rows, append, stream, rows, each, (size_t)each * stride};
}

/* One batch is written, as the loop's first item, while the next is made. */
typedef struct batches {
    relief_bands *bands;
    int count, length; /* Bands in all, and in a batch. */
    int first;         /* Of the batch being made. */
    size_t room;
    uint8_t *rooms;
    size_t sizes[2 * MOST_BANDS_HELD];
    relief_error *error;
    bool failed;
} batches;

static int end_row(const relief_bands *bands, int band)
{
    return relief_mini((band + 1) * bands->rows_each, bands->rows->height);
}

static void write_batch(batches *all, int first)
{
    relief_bands *bands = all->bands;
    for (int band = first; band < relief_mini(first + all->length, all->count) && !all->failed;
         band++) {
        size_t slot = (size_t)(band % (2 * all->length));
        all->failed =
            all->sizes[slot] == 0
                ? !relief_fail_memory(all->error)
                : !bands->write(bands, band * bands->rows_each, end_row(bands, band),
                                all->rooms + slot * all->room, all->sizes[slot], all->error);
    }
}

static void make_or_write(void *context, int item, int worker)
{
    (void)worker;
    batches *all = context;
    relief_bands *bands = all->bands;
    int writers = all->first > 0;
    if (item < writers) {
        write_batch(all, all->first - all->length);
        return;
    }
    int band = all->first + item - writers;
    size_t slot = (size_t)(band % (2 * all->length));
    all->sizes[slot] = bands->make(bands, band * bands->rows_each, end_row(bands, band),
                                   all->rooms + slot * all->room);
}

bool relief_bands_run(relief_bands *bands, relief_error *error)
{
    const relief_job *job = bands->rows->job;
    batches all = {.bands = bands,
                   .count = (bands->rows->height + bands->rows_each - 1) / bands->rows_each,
                   .length =
                       relief_mini(relief_job_threads(job) * BANDS_PER_THREAD, MOST_BANDS_HELD),
                   .room = (bands->room / CACHE_LINE + 1) * CACHE_LINE,
                   .error = error};
    all.rooms = relief_allocate((size_t)relief_mini(2 * all.length, all.count), all.room, error);
    all.failed = !all.rooms;
    for (; !all.failed && all.first < all.count + all.length; all.first += all.length) {
        int made = relief_clampi(all.count - all.first, 0, all.length);
        relief_parallel_for(job, made + (all.first > 0), make_or_write, &all);
        double done = (double)relief_mini(all.first, all.count) / all.count;
        all.failed = all.failed || !relief_job_progress(job, "writing", done, error);
    }
    relief_free(all.rooms);
    return !all.failed;
}
