#include "io/image/baked.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/writing.h"

#include <math.h>

enum { CHUNK = 512 };

typedef struct image_format {
    const char *extension;
    relief_encoder *encode;
    relief_sample_type stored[3]; /* For each type of pixel. */
    int channels[4];              /* For each count of channels. */
} image_format;

#define U8 RELIEF_SAMPLE_U8
#define U16 RELIEF_SAMPLE_U16
#define F32 RELIEF_SAMPLE_F32

static const image_format formats[] = {
    {".png", relief_png_encode, {U8, U16, U16}, {1, 2, 3, 4}},
    {".jpg", relief_jpeg_encode, {U8, U8, U8}, {1, 1, 3, 4}},
    {".jpeg", relief_jpeg_encode, {U8, U8, U8}, {1, 1, 3, 4}},
    {".tif", relief_tiff_encode, {U8, U16, F32}, {1, 2, 3, 4}},
    {".tiff", relief_tiff_encode, {U8, U16, F32}, {1, 2, 3, 4}},
    {".exr", relief_exr_encode, {F32, F32, F32}, {1, 2, 3, 4}},
    {".pfm", relief_pfm_encode, {F32, F32, F32}, {1, 1, 3, 3}},
    {".r32", relief_raw_encode, {F32, F32, F32}, {1, 1, 1, 1}},
};

static const image_format *find_format(const char *path, relief_error *error)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(formats); k++)
        if (relief_path_ends_with(path, formats[k].extension))
            return &formats[k];
    relief_fail(error, RELIEF_ERROR_ARGUMENT,
                "%s: a picture is written as .png, .jpg, .tif, .exr, .pfm or .r32", path);
    return NULL;
}

bool relief_image_check_format(const char *path, bool *floats, relief_error *error)
{
    const image_format *format = find_format(path, error);
    if (format && floats)
        *floats = format->stored[RELIEF_PIXEL_F32] == F32;
    return format != NULL;
}

typedef struct image_rows {
    relief_rows rows;
    const relief_image *image;
    const relief_image_feed *feed; /* Or NULL. */
} image_rows;

static bool prepare_rows(const relief_rows *rows, int first, int end, relief_error *error)
{
    const relief_image_feed *feed = ((const image_rows *)rows)->feed;
    return !feed || feed->prepare(feed->context, first, end, error);
}

static const void *fetch_row(const relief_rows *rows, int row, void *scratch)
{
    const relief_image *image = ((const image_rows *)rows)->image;
    relief_sample_type type = (relief_sample_type)image->type;
    const relief_image_feed *feed = ((const image_rows *)rows)->feed;
    const char *pixels = feed ? feed->row(feed->context, row) : relief_image_row(image, row);
    if (type == rows->type && image->channels == rows->channels)
        return pixels;
    const relief_sample_kind *from = &relief_sample_kinds[type];
    const relief_sample_kind *to = &relief_sample_kinds[rows->type];
    for (int first = 0; first < rows->width; first += CHUNK) {
        int count = relief_mini(CHUNK, rows->width - first);
        float values[CHUNK * 4];
        RELIEF_PICK_KERNEL(rows->job, relief_samples_load)
        (pixels + (size_t)(first * image->channels) * from->bytes, type, count * image->channels,
         (relief_mapping){1 / from->white, 0, NAN}, values);
        void *samples = (char *)scratch + (size_t)(first * rows->channels) * to->bytes;
        float *kept = to->is_float ? samples : values;
        for (int i = 0; i < count; i++)
            for (int c = 0; c < rows->channels; c++)
                kept[i * rows->channels + c] = values[i * image->channels + c];
        if (!to->is_float)
            RELIEF_PICK_KERNEL(rows->job, relief_samples_store)
        (values, count * rows->channels, (relief_mapping){1 / to->white, 0, NAN}, 0, rows->type,
         samples);
    }
    return scratch;
}

static image_rows rows_of(const relief_image *image, const image_format *format,
                          const relief_job *job)
{
    return (image_rows){{.fetch = fetch_row,
                         .width = image->width,
                         .height = image->height,
                         .channels = format->channels[image->channels - 1],
                         .type = format->stored[image->type],
                         .place = image->place,
                         .job = job,
                         .prepare = prepare_rows},
                        image,
                        NULL};
}

bool relief_image_write_fed(const relief_image *image, const relief_image_feed *feed,
                            const char *path, relief_output *output, const relief_job *job,
                            relief_error *error)
{
    *output = (relief_output){0};
    const image_format *format = find_format(path, error);
    if (!format)
        return false;
    image_rows rows = rows_of(image, format, job);
    rows.feed = feed;
    bool packed = format->encode == relief_png_encode || format->encode == relief_jpeg_encode;
    if (feed && !packed && !relief_rows_check_room(&rows.rows, path, error))
        return false;
    bool encoded = relief_encode_file(format->encode, &rows.rows, path, output, error);
    output->unplaced = image->place.step_x == 0;
    return encoded;
}

bool relief_image_write_pending(const relief_image *image, const char *path, relief_output *output,
                                const relief_job *job, relief_error *error)
{
    return relief_image_write_fed(image, NULL, path, output, job, error);
}

bool relief_image_write(const relief_image *image, const char *path, const relief_job *job,
                        relief_error *error)
{
    relief_output output;
    bool done = relief_image_write_pending(image, path, &output, job, error);
    return relief_output_commit(&output, 1, done, NULL, job, error);
}

void *relief_image_encode(const relief_image *image, const char *name, size_t *size,
                          const relief_job *job, relief_error *error)
{
    const image_format *format = find_format(name, error);
    if (!format)
        return NULL;
    if (format->encode != relief_png_encode && format->encode != relief_jpeg_encode) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: only PNG and JPEG are encoded in memory",
                    name);
        return NULL;
    }
    image_rows rows = rows_of(image, format, job);
    char *bytes = NULL;
    relief_output output = {.stream = open_memstream(&bytes, size)};
    bool encoded = !output.stream || format->encode(&rows.rows, &output, error);
    bool closed = output.stream && fclose(output.stream) == 0 && bytes;
    if (encoded && closed)
        return bytes;
    if (encoded || (error && error->status == RELIEF_ERROR_FILE))
        relief_fail_memory(error);
    free(bytes); /* C heap: from open_memstream. */
    return NULL;
}
