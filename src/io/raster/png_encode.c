/* PNG, filtered and deflated in bands on all threads. Each band ends on a byte and refers to
 * nothing before it, so the bands join into one zlib stream, as pigz's blocks do. */
#include "io/raster/encode.h"
#include "io/raster/metadata.h"
#include "io/raster/png_comment.h"
#include "io/raster/png_filter.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

enum { BAND_BYTES = 1 << 18, MARGIN = 64, TRIED_BANDS = 4, BANDS_PER_TRIAL = 8 };

/* zlib is a fifth as fast as ISA-L, and is used where it saves this share of the file. */
#define WORTHWHILE_SAVING 0.08

typedef struct method {
    relief_png_filter_kind filter;
    bool thorough; /* zlib, not ISA-L. */
} method;

typedef struct png_bands {
    relief_bands bands;
    method method;
    size_t packed_room, row_room, filtered_room;
    uint32_t adler;
} png_bands;

typedef struct quick_deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
} quick_deflater;

/* What starts a band's room. */
typedef struct band_sums {
    uint32_t adler, crc;
} band_sums;

static size_t aligned(size_t size)
{
    return (size / MARGIN + 2) * MARGIN;
}

static uint32_t chunk_crc(const char *type, const void *data, size_t size)
{
    return crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, size);
}

static bool write_chunk(FILE *stream, const char *type, const void *data, size_t size, uint32_t crc,
                        relief_error *error)
{
    uint32_t length = htobe32((uint32_t)size);
    crc = htobe32(crc);
    return relief_write_bytes(stream, &length, 4, error) &&
           relief_write_bytes(stream, type, 4, error) &&
           relief_write_bytes(stream, data, size, error) &&
           relief_write_bytes(stream, &crc, 4, error);
}

static bool add_chunk(FILE *stream, const char *type, const void *data, size_t size,
                      relief_error *error)
{
    return write_chunk(stream, type, data, size, chunk_crc(type, data, size), error);
}

static void fetch_big_endian(const relief_rows *rows, int row, uint8_t *to)
{
    size_t stride = relief_rows_stride(rows);
    const void *from = rows->fetch(rows, row, to);
    if (rows->type == RELIEF_SAMPLE_U16 && !RELIEF_BIG_ENDIAN)
        RELIEF_PICK_KERNEL(rows->job, relief_samples_swap)(from, stride / 2, 2, to);
    else if (from != to)
        memcpy(to, from, stride);
}

/* With no history, ISA-L 2.30 hashes an address in place of the first bytes, so its output differs
 * from run to run. The first byte is therefore stored as it is, and becomes the history. */
static size_t deflate_quickly(quick_deflater *deflater, uint8_t *bytes, size_t size, bool last,
                              uint8_t *packed, size_t room)
{
    const uint8_t stored_block[] = {0, 1, 0, 0xfe, 0xff, bytes[0]};
    memcpy(packed, stored_block, sizeof stored_block);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->next_in = bytes + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = packed + sizeof stored_block;
    stream->avail_out = (uint32_t)(room - sizeof stored_block);
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    bool done = isal_deflate_set_dict(stream, bytes, 1) == COMP_OK &&
                isal_deflate(stream) == COMP_OK && stream->avail_out > 0;
    return done ? sizeof stored_block + stream->total_out : 0;
}

static size_t deflate_thoroughly(uint8_t *bytes, size_t size, bool last, uint8_t *packed,
                                 size_t room)
{
    z_stream zlib = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = packed, .avail_out = (uInt)room};
    if (deflateInit2(&zlib, 4, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return 0;
    deflate(&zlib, last ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&zlib);
    return zlib.total_out;
}

static size_t pack(const png_bands *png, const relief_rows *rows, method how, int first, int end,
                   uint8_t *room)
{
    size_t stride = relief_rows_stride(rows);
    uint8_t *pair = memset(room + png->packed_room, 0, 2 * png->row_room);
    uint8_t *filtered = pair + 2 * png->row_room;
    uint8_t *lines[2] = {pair + MARGIN, pair + png->row_room + MARGIN};
    if (first > 0)
        fetch_big_endian(rows, first - 1, lines[(first + 1) % 2]);
    size_t size = 0;
    for (int row = first; row < end; row++, size += stride) {
        fetch_big_endian(rows, row, lines[row % 2]);
        filtered[size++] = (uint8_t)how.filter;
        RELIEF_PICK_KERNEL(rows->job, relief_png_filter)
        (how.filter, lines[row % 2], lines[(row + 1) % 2], stride, stride / (size_t)rows->width,
         filtered + size);
    }
    uint8_t *packed = room + sizeof(band_sums);
    size_t space = png->packed_room - sizeof(band_sums);
    bool last = end == rows->height;
    size_t length = how.thorough
                        ? deflate_thoroughly(filtered, size, last, packed, space)
                        : deflate_quickly((quick_deflater *)(filtered + png->filtered_room),
                                          filtered, size, last, packed, space);
    *(band_sums *)room =
        (band_sums){isal_adler32(1, filtered, size), chunk_crc("IDAT", packed, length)};
    return length;
}

static size_t make_band(relief_bands *bands, int first, int end, uint8_t *room)
{
    const png_bands *png = (png_bands *)bands;
    return pack(png, bands->rows, png->method, first, end, room);
}

/* A copy of the rows that a trial packs, and of the one before them. */
typedef struct excerpt {
    relief_rows rows;
    int first, end;
    uint8_t *bytes;
} excerpt;

static const void *fetch_excerpt(const relief_rows *rows, int row, void *scratch)
{
    (void)scratch;
    const excerpt *part = (const excerpt *)rows;
    return part->bytes + (size_t)(row + 1 - part->first) * relief_rows_stride(rows);
}

static bool copy_excerpt(const relief_rows *rows, excerpt *part, relief_error *error)
{
    part->rows = *rows;
    part->rows.fetch = fetch_excerpt;
    int start = relief_maxi(part->first - 1, 0);
    size_t stride = relief_rows_stride(rows);
    if (!relief_rows_prepare(rows, start, part->end, error))
        return false;
    relief_rows_copy(rows, start, part->end,
                     part->bytes + (size_t)(start + 1 - part->first) * stride);
    return true;
}

typedef struct trials {
    const png_bands *png;
    method method;
    int count;
    excerpt excerpts[TRIED_BANDS];
    uint8_t *rooms; /* For each: a band's room, then the excerpt's bytes. */
    size_t room;
    size_t sizes[TRIED_BANDS];
} trials;

static bool prepare_trials(trials *all, relief_error *error)
{
    const relief_bands *bands = &all->png->bands;
    int rows = (bands->rows_each + 1) / 2;
    all->room = bands->room + aligned((size_t)(rows + 1) * relief_rows_stride(bands->rows));
    all->rooms = relief_job_allocate(bands->rows->job, (size_t)all->count, all->room, error);
    bool done = all->rooms;
    for (int k = 0; done && k < all->count; k++) {
        excerpt *part = &all->excerpts[k];
        part->first = (bands->rows->height - rows) * (2 * k + 1) / (2 * all->count);
        part->end = part->first + rows;
        part->bytes = all->rooms + (size_t)k * all->room + bands->room;
        done = copy_excerpt(bands->rows, part, error);
    }
    return done;
}

static void try_band(void *context, int item, int worker)
{
    (void)worker;
    trials *all = context;
    const excerpt *part = &all->excerpts[item];
    all->sizes[item] = pack(all->png, &part->rows, all->method, part->first, part->end,
                            all->rooms + (size_t)item * all->room);
}

static double try_method(trials *all, method how)
{
    all->method = how;
    relief_parallel_for(all->png->bands.rows->job, all->count, try_band, all);
    double size = 0;
    for (int k = 0; k < all->count; k++)
        size += all->sizes[k] > 0 ? (double)all->sizes[k] : NAN;
    return size;
}

/* Heights that were whole metres repeat their differences, which a plain filter keeps whole and
 * Paeth's, picking a byte at a time, breaks up. So a few bands of a terrain are tried each way. */
static bool choose_method(png_bands *png, relief_error *error)
{
    const relief_bands *bands = &png->bands;
    trials all = {.png = png,
                  .count = relief_clampi(bands->rows->height / bands->rows_each / BANDS_PER_TRIAL,
                                         1, TRIED_BANDS)};
    if (!prepare_trials(&all, error)) {
        relief_free(all.rooms);
        return false;
    }
    double best = try_method(&all, png->method);
    for (method how = {RELIEF_PNG_SUB, false}; how.filter <= RELIEF_PNG_UP; how.filter++) {
        double size = try_method(&all, how);
        png->method = size <= best ? how : png->method;
        best = fmin(size, best);
    }
    double thorough = try_method(&all, (method){png->method.filter, true});
    png->method.thorough = thorough < best * (1 - WORTHWHILE_SAVING);
    relief_free(all.rooms);
    return !isnan(thorough) || relief_fail_memory(error);
}

static bool write_band(relief_bands *bands, int first, int end, uint8_t *bytes, size_t size,
                       relief_error *error)
{
    png_bands *png = (png_bands *)bands;
    const band_sums *sums = (band_sums *)bytes;
    size_t filtered = (size_t)(end - first) * (relief_rows_stride(bands->rows) + 1);
    png->adler = (uint32_t)adler32_combine(png->adler, sums->adler, (z_off_t)filtered);
    return write_chunk(bands->stream, "IDAT", sums + 1, size, sums->crc, error);
}

static bool write_text(FILE *stream, const char *key, const char *text, relief_error *error)
{
    size_t key_size = strlen(key) + 1;
    size_t length = strlen(text);
    uint32_t size = htobe32((uint32_t)(key_size + length));
    uint32_t crc =
        htobe32(crc32_gzip_refl(chunk_crc("tEXt", key, key_size), (const uint8_t *)text, length));
    return relief_write_bytes(stream, &size, 4, error) &&
           relief_write_bytes(stream, "tEXt", 4, error) &&
           relief_write_bytes(stream, key, key_size, error) &&
           relief_write_bytes(stream, text, length, error) &&
           relief_write_bytes(stream, &crc, 4, error);
}

static bool write_header(const relief_rows *rows, FILE *stream, relief_error *error)
{
    static const uint8_t color_types[] = {0, 4, 2, 6};
    uint32_t sides[2] = {htobe32((uint32_t)rows->width), htobe32((uint32_t)rows->height)};
    uint8_t header[13] = {[8] = rows->type == RELIEF_SAMPLE_U8 ? 8 : 16,
                          color_types[rows->channels - 1]};
    memcpy(header, sides, sizeof sides);
    return relief_write_bytes(stream, "\x89PNG\r\n\x1a\n", 8, error) &&
           add_chunk(stream, "IHDR", header, sizeof header, error) &&
           (!rows->black_is_void || add_chunk(stream, "tRNS", "\0", 2, error)) &&
           (!rows->metadata || write_text(stream, RELIEF_METADATA_KEY, rows->metadata, error)) &&
           add_chunk(stream, "IDAT", "\x78\x01", 2, error);
}

bool relief_png_encode(const relief_rows *rows, relief_output *output, relief_error *error)
{
    relief_bands bands = relief_bands_plain(rows, BAND_BYTES, output->stream);
    size_t filtered = (size_t)bands.rows_each * (relief_rows_stride(rows) + 1);
    png_bands png = {.bands = bands,
                     .packed_room = aligned(filtered + filtered / 8 + 1024),
                     .row_room = aligned(relief_rows_stride(rows)),
                     .filtered_room = aligned(filtered),
                     .method = {RELIEF_PNG_PAETH, false},
                     .adler = 1};
    png.bands.make = make_band;
    png.bands.write = write_band;
    png.bands.rows_before = 1;
    png.bands.room =
        png.packed_room + 2 * png.row_room + png.filtered_room + aligned(sizeof(quick_deflater));
    if ((rows->metadata && !choose_method(&png, error)) ||
        !write_header(rows, output->stream, error) || !relief_bands_run(&png.bands, error))
        return false;
    uint32_t adler = htobe32(png.adler);
    return add_chunk(output->stream, "IDAT", &adler, 4, error) &&
           add_chunk(output->stream, "IEND", "", 0, error);
}

enum { END_CHUNK_BYTES = 12 };

bool relief_png_add_comment(relief_output *output, const char *text, relief_error *error)
{
    if (fseek(output->stream, -END_CHUNK_BYTES, SEEK_CUR) != 0)
        return relief_fail_file(error, output->path);
    return (write_text(output->stream, "Comment", text, error) &&
            add_chunk(output->stream, "IEND", "", 0, error)) ||
           relief_fail_in(error, output->path);
}
