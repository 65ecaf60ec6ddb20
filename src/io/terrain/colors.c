/* From pixels to values. What colors and alpha mean is known only once all have been seen, so they
 * are first held in the field without loss: 8-bit RGB as a 24-bit number, which a float holds
 * exactly, and a transparent pixel's value v as -1 - v. */
#include "io/terrain/reading.h"

#include "base/naming.h"
#include "base/parallel.h"
#include "base/scalar.h"

enum { CHUNK = 512, PROBED_ROWS = 64 };

#define GRAY_SPREAD 8.0 /* The mean spread, of 255, that tinting and JPEG leave in a gray. */
#define WHITE 0xffffff
#define ROUGHEST_ENCODED 200.0 /* Mean metres between neighbors. A photograph gives far more. */

static const relief_mapping encodings[] = {
    [RELIEF_ENCODING_TERRAIN_RGB] = {0.1, -10000, NAN},
    [RELIEF_ENCODING_TERRARIUM] = {1.0 / 256, -32768, NAN},
};

/* By the weights of Rec. 601, and exact for a true gray. */
static inline float luma(float r, float g, float b)
{
    return g + 0.299F * (r - g) + 0.114F * (b - g);
}

static void merge_colors(relief_reading *reading, const float *pixels, size_t channels,
                         size_t count, float *values)
{
    float to_255ths = (float)(UINT8_MAX / reading->tile.white);
    bool packed = reading->tile.packed;
    unsigned spread = 0;
    unsigned green_or_blue = 0;
    unsigned black = 0;
    for (size_t k = 0; k < count; k++) {
        float r = pixels[k * channels];
        float g = pixels[k * channels + 1];
        float b = pixels[k * channels + 2];
        /* Engines keep heights in the red channel alone. */
        bool only_red = (g == 0) & (b == 0);
        float gap = relief_maxf(r, relief_maxf(g, b)) - relief_minf(r, relief_minf(g, b));
        spread +=
            (unsigned)(int)relief_clampf((only_red & !packed) ? 0 : gap * to_255ths, 0, UINT8_MAX);
        green_or_blue += !only_red;
        black += only_red & (r == 0);
        values[k] = packed ? r * 65536 + g * 256 + b : only_red ? r : luma(r, g, b);
    }
    reading->tally.spread += spread;
    reading->tally.black += black;
    reading->tally.green_or_blue += green_or_blue;
}

static void mark_clear(relief_reading *reading, const float *alphas, size_t channels, size_t count,
                       float *values)
{
    float white = (float)reading->tile.white;
    unsigned clear = 0;
    unsigned opaque = 0;
    for (size_t k = 0; k < count; k++) {
        clear += alphas[k * channels] == 0;
        opaque += alphas[k * channels] == white;
        values[k] = alphas[k * channels] == 0 ? -1 - values[k] : values[k];
    }
    reading->tally.clear += clear;
    reading->tally.opaque += opaque;
}

static bool is_deferred(const relief_terrain_header *tile)
{
    return tile->packed || tile->has_alpha;
}

/* As the kernel, with the `nodata` value beside the file's. `values` may be `samples`. */
static void load(const relief_job *job, const void *samples, relief_sample_type type, int count,
                 relief_mapping mapping, double nodata, float *values)
{
    if (isnan(nodata) || isnan(mapping.nodata)) {
        mapping.nodata = isnan(nodata) ? mapping.nodata : nodata;
        RELIEF_PICK_KERNEL(job, relief_samples_load)(samples, type, count, mapping, values);
        return;
    }
    for (int first = 0; first < count; first += CHUNK) {
        int length = relief_mini(CHUNK, count - first);
        const char *run = (const char *)samples + (size_t)first * relief_sample_kinds[type].bytes;
        float marks[CHUNK];
        RELIEF_PICK_KERNEL(job, relief_samples_load)
        (run, type, length, (relief_mapping){0, 0, nodata}, marks);
        RELIEF_PICK_KERNEL(job, relief_samples_load)(run, type, length, mapping, values + first);
        for (int k = 0; k < length; k++)
            values[first + k] = isnan(marks[k]) ? NAN : values[first + k];
    }
}

void relief_reading_convert(relief_reader *reader, const void *pixels, int count, void *values)
{
    relief_reading *reading = (relief_reading *)reader;
    const relief_terrain_header *tile = &reading->tile;
    size_t channels = (size_t)reader->raster.channels;
    if (channels == 1) {
        load(reader->job, pixels, tile->type, count, tile->mapping, reading->options.nodata,
             values);
        return;
    }
    for (int first = 0; first < count; first += CHUNK) {
        size_t length = (size_t)relief_mini(CHUNK, count - first);
        float stored[4 * CHUNK];
        float *merged = (float *)values + first;
        RELIEF_PICK_KERNEL(reader->job, relief_samples_load)
        ((const char *)pixels + (size_t)first * relief_raster_pixel_bytes(&reader->raster),
         tile->type, (int)(length * channels), (relief_mapping){1, 0, NAN}, stored);
        if (tile->color)
            merge_colors(reading, stored, channels, length, merged);
        for (size_t k = 0; k < length && !tile->color; k++)
            merged[k] = stored[2 * k];
        if (tile->has_alpha)
            mark_clear(reading, stored + channels - 1, channels, length, merged);
        if (!is_deferred(tile))
            load(reader->job, merged, RELIEF_SAMPLE_F32, (int)length, tile->mapping,
                 reading->options.nodata, merged);
    }
    reading->tally.pixels += (unsigned)count;
}

/* No height of the Earth's is black or white in either encoding, so those mark voids. */
static inline bool holds_height(float packed, float void_color)
{
    return (packed > 0) & (packed < WHITE) & (packed != void_color);
}

/* Other encodings count from 0 m in steps of a centimetre or so. As Terrain-RGB, low ground in them
 * would lie at the bottom of the deepest sea. */
static bool is_plausible(relief_encoding encoding, double low, double high)
{
    bool abyssal = encoding == RELIEF_ENCODING_TERRAIN_RGB && (low < -8000 || high < -500);
    return low > RELIEF_DEEPEST && high < RELIEF_HIGHEST && !abyssal;
}

/* The encoding, if any, under which the opaque pixels are ground that the Earth could have. */
static relief_encoding recognize(const relief_field *field, float void_color)
{
    double low = INFINITY;
    double high = -INFINITY;
    double change = 0;
    double pairs = 0;
    for (int j = 0; j < field->height; j += field->height / PROBED_ROWS + 1) {
        const float *row = relief_field_row(field, j);
        for (int i = 1; i < field->width; i++) {
            if (!holds_height(row[i], void_color) || !holds_height(row[i - 1], void_color))
                continue;
            low = fmin(low, row[i]);
            high = fmax(high, row[i]);
            change += fabsf(row[i] - row[i - 1]);
            pairs++;
        }
    }
    for (int e = RELIEF_ENCODING_TERRAIN_RGB; e <= RELIEF_ENCODING_TERRARIUM; e++) {
        relief_mapping as = encodings[e];
        if (is_plausible(e, low * as.scale + as.offset, high * as.scale + as.offset) &&
            change * as.scale < ROUGHEST_ENCODED * pairs)
            return e;
    }
    return RELIEF_ENCODING_AUTO;
}

static bool choose_encoding(relief_reading *reading)
{
    const relief_color_tally *tally = &reading->tally;
    relief_encoding *encoding = &reading->description->encoding;
    *encoding = reading->options.encoding;
    if (*encoding > RELIEF_ENCODING_GRAY && !reading->whole.packed)
        return relief_fail(
            reading->reader.error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reading->reader.job, "`encoding` needs 8-bit RGB, and the file is %s"),
            reading->description->samples);
    if (*encoding != RELIEF_ENCODING_AUTO)
        return true;
    if (tally->green_or_blue == 0 ||
        (double)tally->spread <= GRAY_SPREAD * (double)(tally->pixels - tally->black))
        *encoding = RELIEF_ENCODING_GRAY;
    else if (reading->whole.packed)
        *encoding = recognize(reading->field, (float)reading->whole.void_color);
    if (*encoding == RELIEF_ENCODING_AUTO)
        return relief_fail(
            reading->reader.error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reading->reader.job,
                         "a color picture, and in no encoding of heights that is beyond doubt; "
                         "if it does hold heights, say how with `encoding = gray`, terrain-rgb or "
                         "terrarium"));
    return *encoding == RELIEF_ENCODING_GRAY ||
           relief_reading_assume(
               reading, "its colors are taken as %s heights; `encoding` overrides this",
               *encoding == RELIEF_ENCODING_TERRARIUM ? "Terrarium" : "Terrain-RGB");
}

void relief_color_rule_apply(const relief_color_rule *rule, float *values, int count,
                             const relief_job *job)
{
    relief_color_rule how = *rule;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float value = values[i] < 0 ? -1 - values[i] : values[i];
        int rgb = (int)relief_maxf(value, 0);
        float gray = how.only_red
                         ? (float)(rgb >> 16)
                         : luma((float)(rgb >> 16), (float)(rgb >> 8 & 255), (float)(rgb & 255));
        bool is_void = isnan(value) | ((values[i] < 0) & how.clear_is_void) |
                       (how.encoded & !holds_height(value, how.void_color));
        values[i] = is_void ? NAN : how.unpack ? gray : value;
    }
    load(job, values, RELIEF_SAMPLE_F32, count, how.mapping, how.nodata, values);
}

static void resolve_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const relief_reading *reading = context;
    for (int j = first; j < end; j++)
        relief_color_rule_apply(&reading->rule.colors, relief_field_row(reading->field, j),
                                reading->field->width, reading->reader.job);
}

bool relief_reading_resolve_colors(relief_reading *reading)
{
    relief_terrain_header *whole = &reading->whole;
    if (!choose_encoding(reading))
        return false;
    if (!is_deferred(whole))
        return true;
    relief_encoding encoding = reading->description->encoding;
    bool encoded = encoding != RELIEF_ENCODING_GRAY;
    double nodata = reading->options.nodata;
    if (encoded) {
        whole->mapping = encodings[encoding];
        nodata = round((nodata - whole->mapping.offset) / whole->mapping.scale);
        whole->values = RELIEF_VALUES_STATED;
        whole->unit = 1;
        reading->description->bits = 24;
    }
    /* Alpha is a mask if it is nearly all clear or opaque. Otherwise it holds something else. */
    const relief_color_tally *tally = &reading->tally;
    size_t partial = tally->pixels - tally->clear - tally->opaque;
    reading->rule.colors = (relief_color_rule){.applies = true,
                                               .clear_is_void = partial * 10 < tally->opaque,
                                               .unpack = whole->packed && !encoded,
                                               .only_red = tally->green_or_blue == 0,
                                               .encoded = encoded,
                                               .void_color = (float)whole->void_color,
                                               .nodata = nodata,
                                               .mapping = whole->mapping};
    return relief_parallel_rows(reading->reader.job, "decoding colors", reading->field->width,
                                reading->field->height, resolve_rows, reading,
                                reading->reader.error);
}
