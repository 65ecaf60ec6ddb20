#include "io/image/picture.h"

#include "base/scalar.h"
#include "base/srgb.h"
#include "field/create.h"
#include "io/inputs/inputs.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHUNK = 512 };

#define BRIGHT_SHARE 0.995 /* Of a survey's pixels, this many are no brighter than its white. */

typedef struct whole_reader {
    relief_picture_reader picture;
    relief_image *image;
} whole_reader;

bool relief_picture_may_be_counts(const relief_raster *raster)
{
    bool floats = relief_sample_kinds[raster->type].is_float;
    return raster->place.step_x > 0 && raster->type != RELIEF_SAMPLE_U8 && raster->white == 0 &&
           !raster->metadata && (!floats || raster->channels >= 3);
}

void relief_picture_note_rotation(const relief_job *job, const char *name)
{
    relief_job_note(job,
                    "%s: it lies turned or warped on its map, so its place is dropped; gdalwarp "
                    "puts it upright",
                    name);
}

static bool begin(relief_reader *reader, int width, int height)
{
    whole_reader *whole = (whole_reader *)reader;
    if (!whole->image && reader->raster.rotated)
        relief_picture_note_rotation(reader->job, reader->source->name);
    whole->picture.metering = !whole->image && relief_source_is_file(reader->source) &&
                              relief_picture_may_be_counts(&reader->raster);
    relief_image_destroy(whole->image);
    relief_image *image =
        relief_job_create_image(reader->job, width, height, 4, RELIEF_PIXEL_U8, reader->error);
    whole->image = image;
    if (!image)
        return false;
    reader->target = (relief_destination){{0, 0, width, height}, image->pixels, width, false};
    return reader->raster.rotated ||
           relief_place_copy(&image->place, &reader->raster.place, reader->error);
}

/* Float formats hold linear light. */
static void encode_srgb(float *values, int count, int channels)
{
    for (int k = 0; k < count * channels; k++)
        if (channels % 2 == 1 || k % channels != channels - 1)
            values[k] = relief_to_srgb(relief_clampf(values[k], 0, 1));
}

/* A pixel whose every color is the file's nodata value, as around an orthophoto, is clear. */
static void clear_voids(const float *values, int count, int channels, uint8_t *rgba)
{
    for (size_t k = 0; k < (size_t)count; k++, values += channels)
        if (isnan(values[0]) && (channels < 3 || (isnan(values[1]) && isnan(values[2]))))
            rgba[4 * k + 3] = 0;
}

static void meter(const relief_reader *reader, const char *pixels, int count, float *brightest)
{
    const relief_raster *raster = &reader->raster;
    int colors = raster->channels >= 3 ? 3 : 1;
    for (int first = 0; first < count; first += CHUNK) {
        int length = relief_mini(CHUNK, count - first);
        float values[CHUNK * 4];
        RELIEF_PICK_KERNEL(reader->job, relief_samples_load)
        (pixels + (size_t)first * relief_raster_pixel_bytes(raster), raster->type,
         length * raster->channels, (relief_mapping){1, 0, raster->nodata}, values);
        for (int k = 0; k < length; k++) {
            brightest[first + k] = 0;
            for (int c = 0; c < colors; c++)
                brightest[first + k] =
                    fmaxf(brightest[first + k], values[k * raster->channels + c]);
        }
    }
}

static int compare_floats(const void *first, const void *second)
{
    return (*(const float *)first > *(const float *)second) -
           (*(const float *)first < *(const float *)second);
}

double relief_picture_find_white(float *probed, size_t count, relief_sample_type type)
{
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (probed[k] > 0)
            probed[kept++] = probed[k];
    qsort(probed, kept, sizeof *probed, compare_floats);
    double bright = kept > 0 ? probed[(size_t)(BRIGHT_SHARE * (double)(kept - 1))] : 0;
    const relief_sample_kind *kind = &relief_sample_kinds[type];
    return (kind->is_float ? bright > 2 : bright < kind->white / 2) ? bright : 0;
}

/* From the metered image, which it spoils. */
static double find_white(const whole_reader *whole)
{
    float *values = whole->image->pixels;
    size_t count = (size_t)whole->image->width * (size_t)whole->image->height;
    size_t kept = 0;
    for (size_t k = 0; k < count; k += relief_picture_probe_step(count))
        values[kept++] = values[k];
    return relief_picture_find_white(values, kept, whole->picture.reader.raster.type);
}

void relief_picture_convert(relief_reader *reader, const void *pixels, int count, void *elements)
{
    const relief_picture_reader *picture = (const relief_picture_reader *)reader;
    const relief_raster *raster = &reader->raster;
    const relief_job *job = reader->job;
    if (picture->metering) {
        meter(reader, pixels, count, elements);
        return;
    }
    double white = picture->white > 0 ? picture->white : relief_raster_white(raster);
    if (raster->type == RELIEF_SAMPLE_U8 && white == UINT8_MAX && isnan(raster->nodata)) {
        RELIEF_PICK_KERNEL(job, relief_samples_to_rgba)(pixels, raster->channels, count, elements);
        return;
    }
    for (int first = 0; first < count; first += CHUNK) {
        int length = relief_mini(CHUNK, count - first);
        float values[CHUNK * 4];
        uint8_t bytes[CHUNK * 4];
        const void *stored =
            (const char *)pixels + (size_t)first * relief_raster_pixel_bytes(raster);
        uint8_t *rgba = (uint8_t *)elements + 4 * (size_t)first;
        RELIEF_PICK_KERNEL(job, relief_samples_load)
        (stored, raster->type, length * raster->channels, (relief_mapping){1 / white, 0, NAN},
         values);
        /* Beside counts, alpha is a mask, whatever its own white. */
        for (int k = 1; k <= length && picture->white > 0 && raster->channels % 2 == 0; k++)
            values[k * raster->channels - 1] = values[k * raster->channels - 1] > 0;
        if (relief_sample_kinds[raster->type].is_float && raster->channels >= 3 &&
            picture->white == 0)
            encode_srgb(values, length, raster->channels);
        RELIEF_PICK_KERNEL(job, relief_samples_store)
        (values, length * raster->channels, (relief_mapping){1.0 / UINT8_MAX, 0, NAN}, 0,
         RELIEF_SAMPLE_U8, bytes);
        RELIEF_PICK_KERNEL(job, relief_samples_to_rgba)
        (bytes, raster->channels, length, rgba);
        if (isnan(raster->nodata))
            continue;
        RELIEF_PICK_KERNEL(job, relief_samples_load)
        (stored, raster->type, length * raster->channels, (relief_mapping){1, 0, raster->nodata},
         values);
        clear_voids(values, length, raster->channels, rgba);
    }
}

static bool read_file(whole_reader *whole, const char *path)
{
    relief_picture_reader *picture = &whole->picture;
    relief_reader *reader = &picture->reader;
    relief_inputs inputs = {0};
    bool done = relief_inputs_open(&inputs, reader, &path, 1) &&
                relief_reader_run_file(reader, inputs.rasters.items[0]);
    if (done && picture->metering) {
        picture->white = find_white(whole);
        done = relief_reader_run_file(reader, inputs.rasters.items[0]);
    }
    relief_inputs_close(&inputs, done ? NULL : reader->error);
    return done;
}

/* From `source`, or if that is NULL from `path`. */
static relief_image *read_picture(const relief_source *source, const char *path,
                                  const relief_job *job, relief_error *error)
{
    relief_error unused;
    whole_reader whole = {.picture.reader = {.begin = begin,
                                             .convert = relief_picture_convert,
                                             .job = job,
                                             .error = error ? error : &unused}};
    if (source ? relief_reader_run(&whole.picture.reader, source) : read_file(&whole, path))
        return whole.image;
    relief_image_destroy(whole.image);
    return NULL;
}

relief_image *relief_image_read(const char *path, const relief_job *job, relief_error *error)
{
    return read_picture(NULL, path, job, error);
}

relief_image *relief_image_decode(const void *bytes, size_t size, const char *name,
                                  const relief_job *job, relief_error *error)
{
    relief_source source = relief_source_in_memory(bytes, size, name);
    return read_picture(&source, NULL, job, error);
}
