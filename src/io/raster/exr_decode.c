/* OpenEXR's chunks, decoded on all threads: the first part, at its finest level. */
#include "io/raster/metadata.h"
#include "io/raster/raster.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <endian.h>
#include <openexr.h>
#include <stdatomic.h>
#include <string.h>

enum { LARGEST_CHUNK = 1 << 26 }; /* Pixels. */

typedef struct exr_worker {
    exr_decode_pipeline_t pipeline;
    float *pixels; /* A row. */
} exr_worker;

typedef struct exr_input {
    relief_reader *reader;
    exr_context_t exr;
    exr_attr_box2i_t box;
    bool tiled;
    int chosen[4]; /* The file's index of each channel that is read. */
    int chunk_width, chunk_height;
    relief_rectangle chunks; /* Those that are wanted. */
    exr_worker *workers;
    atomic_int result; /* Of any chunk that failed. */
    atomic_bool cut_short;
} exr_input;

static int64_t read_bytes(exr_const_context_t exr, void *context, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)exr;
    (void)report;
    exr_input *in = context;
    size_t count = relief_source_read(in->reader->source, offset, buffer, size);
    if (count < size)
        in->cut_short = true;
    return (int64_t)count;
}

static int64_t measure(exr_const_context_t exr, void *context)
{
    (void)exr;
    return (int64_t)((exr_input *)context)->reader->source->size;
}

/* Without a handler, OpenEXR prints its errors as well as returning them. */
static void stay_silent(exr_const_context_t exr, exr_result_t code, const char *message)
{
    (void)exr;
    (void)code;
    (void)message;
}

static bool explain(const exr_input *in, exr_result_t result)
{
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return relief_fail_memory(in->reader->error);
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return relief_fail(in->reader->error, RELIEF_ERROR_UNSUPPORTED,
                           "this kind of OpenEXR file cannot be read; save it as a flat image with "
                           "ZIP or PIZ compression");
    return in->cut_short ? relief_reader_cut_short(in->reader)
                         : relief_fail(in->reader->error, RELIEF_ERROR_DATA,
                                       "an OpenEXR file that is damaged or cut short: %s",
                                       exr_get_default_error_message(result));
}

/* A channel's name may follow a layer's and a dot. */
static int find_channel(const exr_attr_chlist_t *list, const char *name)
{
    int found = -1;
    for (int k = list->num_channels - 1; k >= 0; k--) {
        const char *dot = strrchr(list->entries[k].name.str, '.');
        if (strcmp(dot ? dot + 1 : list->entries[k].name.str, name) == 0)
            found = k;
        if (found == k && !dot)
            break;
    }
    return found;
}

/* Returns how many. */
static int choose_channels(exr_input *in, const exr_attr_chlist_t *list)
{
    static const char *const names[] = {"R", "G", "B", "A"};
    int count = 0;
    while (count < 4 - in->reader->heights &&
           (in->chosen[count] = find_channel(list, names[count])) >= 0)
        count++;
    if (count >= 3)
        return count;
    if (count == 0)
        in->chosen[0] = find_channel(list, "Y");
    if (in->chosen[0] < 0) /* Names are sorted, so this passes over alpha. */
        in->chosen[0] = list->num_channels - 1;
    return 1;
}

static float from_half(uint32_t half)
{
    uint32_t bits = (half & 0x7fff) << 13;
    float size = 0;
    memcpy(&size, &bits, sizeof size);
    size = bits >= 0x7c00 << 13 ? NAN : size * 0x1p112F; /* The exponents' biases differ by 112. */
    return half & 0x8000 ? -size : size;
}

static void unpack(const uint8_t *bytes, int type, size_t count, size_t pace, float *values)
{
    if (type == EXR_PIXEL_HALF) {
        for (size_t i = 0; i < count; i++)
            values[i * pace] = from_half(bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, bytes + 4 * i, sizeof bits);
        bits = le32toh(bits);
        memcpy(&values[i * pace], &bits, sizeof bits);
        if (type == EXR_PIXEL_UINT)
            values[i * pace] = (float)bits;
    }
}

/* A row holds one channel after another. OpenEXR 3.1's own unpacking crashes if one is skipped. */
static exr_result_t put_chunk(const exr_input *in, const exr_worker *worker, int column, int row)
{
    const exr_decode_pipeline_t *pipeline = &worker->pipeline;
    size_t channels = (size_t)in->reader->raster.channels;
    size_t width = (size_t)pipeline->chunk.width;
    const uint8_t *bytes = pipeline->unpacked_buffer;
    size_t left = pipeline->chunk.unpacked_size;
    for (int j = 0; j < pipeline->chunk.height; j++) {
        for (int k = 0; k < pipeline->channel_count; k++) {
            int type = pipeline->channels[k].data_type;
            size_t size = width * (type == EXR_PIXEL_HALF ? 2 : 4);
            if (!bytes || size > left)
                return EXR_ERR_CORRUPT_CHUNK;
            for (size_t c = 0; c < channels; c++)
                if (in->chosen[c] == k)
                    unpack(bytes, type, width, channels, worker->pixels + c);
            bytes += size;
            left -= size;
        }
        for (float *pixel = worker->pixels; channels == 4 && pixel < worker->pixels + 4 * width;
             pixel += 4)
            for (int c = 0; c < 3 && pixel[3] > 0; c++) /* Color is stored premultiplied. */
                pixel[c] /= pixel[3];
        relief_reader_put(in->reader, column, row + j, (int)width, 1, worker->pixels);
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(const exr_input *in, exr_worker *worker, int across, int down)
{
    if (!worker->pixels && !(worker->pixels = relief_job_allocate(
                                 in->reader->job, (size_t)in->chunk_width, sizeof(float[4]), NULL)))
        return EXR_ERR_OUT_OF_MEMORY;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t *pipeline = &worker->pipeline;
    exr_result_t result =
        in->tiled ? exr_read_tile_chunk_info(in->exr, 0, across, down, 0, 0, &chunk)
                  : exr_read_scanline_chunk_info(in->exr, 0,
                                                 in->box.min.y + down * in->chunk_height, &chunk);
    if (!result && (chunk.width < 1 || chunk.width > in->chunk_width))
        result = EXR_ERR_CORRUPT_CHUNK;
    if (!result)
        result = pipeline->channels ? exr_decoding_update(in->exr, 0, &chunk, pipeline)
                                    : exr_decoding_initialize(in->exr, 0, &chunk, pipeline);
    if (!result)
        result = exr_decoding_choose_default_routines(in->exr, 0, pipeline);
    pipeline->unpack_and_convert_fn = NULL;
    /* A chunk that did not shrink is stored as it is, which OpenEXR 3.1 forgets for B44. */
    if (!result && chunk.packed_size == chunk.unpacked_size)
        pipeline->decompress_fn = NULL;
    if (!result)
        result = exr_decoding_run(in->exr, 0, pipeline);
    return result ? result
                  : put_chunk(in, worker, across * in->chunk_width, down * in->chunk_height);
}

static void decode_row_of_chunks(void *context, int item, int worker)
{
    exr_input *in = context;
    for (int k = 0; k < in->chunks.width && !in->result; k++) {
        exr_result_t result =
            decode_chunk(in, &in->workers[worker], in->chunks.column + k, in->chunks.row + item);
        if (result || in->cut_short)
            in->result = result ? result : EXR_ERR_READ_IO;
    }
}

static bool read_pixels(exr_input *in)
{
    relief_reader *reader = in->reader;
    in->chunk_width = (int)reader->raster.width;
    exr_result_t result =
        in->tiled ? exr_get_tile_sizes(in->exr, 0, 0, 0, &in->chunk_width, &in->chunk_height)
                  : exr_get_scanlines_per_chunk(in->exr, 0, &in->chunk_height);
    if (result || in->chunk_width < 1 || in->chunk_height < 1 ||
        in->chunk_width > LARGEST_CHUNK / in->chunk_height)
        return explain(in, result ? result : EXR_ERR_FILE_BAD_HEADER);
    in->chunks = relief_reader_blocks(reader, in->chunk_width, in->chunk_height);
    in->cut_short = false; /* The header is read in pieces that may pass the end. */
    int threads = relief_job_threads(reader->job);
    in->workers = relief_job_allocate_zeroed(reader->job, (size_t)threads, sizeof *in->workers,
                                             reader->error);
    bool done = in->workers && relief_parallel_stage(reader->job, "reading", in->chunks.height,
                                                     decode_row_of_chunks, in, reader->error);
    for (int k = 0; in->workers && k < threads; k++) {
        exr_decoding_destroy(in->exr, &in->workers[k].pipeline);
        relief_free(in->workers[k].pixels);
    }
    relief_free(in->workers);
    return done && (!in->result || explain(in, in->result));
}

static bool decode(exr_input *in)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    const exr_attr_chlist_t *list = NULL;
    if (exr_get_storage(in->exr, 0, &storage) || exr_get_data_window(in->exr, 0, &in->box) ||
        exr_get_channels(in->exr, 0, &list) || list->num_channels < 1)
        return explain(in, EXR_ERR_FILE_BAD_HEADER);
    in->tiled = storage == EXR_STORAGE_TILED;
    bool flat = in->tiled || storage == EXR_STORAGE_SCANLINE;
    for (int k = 0; k < list->num_channels; k++)
        flat &= list->entries[k].x_sampling == 1 && list->entries[k].y_sampling == 1;
    if (!flat)
        return explain(in, EXR_ERR_FEATURE_NOT_IMPLEMENTED);
    relief_raster raster = relief_raster_of("OpenEXR", (int64_t)in->box.max.x - in->box.min.x + 1,
                                            (int64_t)in->box.max.y - in->box.min.y + 1,
                                            choose_channels(in, list), RELIEF_SAMPLE_F32);
    if (exr_attr_get_string(in->exr, 0, RELIEF_METADATA_KEY, NULL, &raster.metadata))
        raster.metadata = NULL;
    return relief_reader_begin(in->reader, &raster) &&
           (in->reader->wanted.height == 0 || read_pixels(in));
}

bool relief_exr_decode(relief_reader *reader)
{
    exr_input in = {.reader = reader};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = stay_silent;
    setup.user_data = &in;
    setup.read_fn = read_bytes;
    setup.size_fn = measure;
    exr_result_t result = exr_start_read(&in.exr, "EXR", &setup);
    bool done = result ? explain(&in, result) : decode(&in);
    exr_finish(&in.exr);
    return done;
}
