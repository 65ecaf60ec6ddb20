/* Ground changes little from one sample to the next, and from one row to the next. A wrong type
 * spoils the first and a wrong width the second. Only a few pieces of the file are looked at. */
#include "io/raster/raw_layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIECES = 16,
    PIECE_BYTES = 2048,
    FEWEST_BYTES = 512,
    FEWEST_SAMPLES = 1024, /* To judge a width by. */
    MOST_OBLONG = 64       /* The longer side over the shorter. */
};

typedef struct probe {
    uint8_t bytes[PIECES][PIECE_BYTES];
    size_t size; /* Of each piece: a multiple of 4, as is its offset. */
} probe;

static void take_probe(const relief_source *source, probe *pieces)
{
    uint64_t size = source->size / 4 * 4;
    pieces->size = size < PIECE_BYTES ? (size_t)size : PIECE_BYTES;
    for (uint64_t k = 0; k < PIECES; k++)
        relief_source_read(source, (size - pieces->size) / 4 * k / (PIECES - 1) * 4,
                           pieces->bytes[k], pieces->size);
}

/* The sum, over every four bytes, of how far the one at `lane` is from the one `lag` after it. */
static double byte_change(const probe *pieces, size_t lane, size_t lag)
{
    uint64_t sum = 0;
    for (int k = 0; k < PIECES; k++)
        for (size_t at = lane; at + 4 < pieces->size; at += 4)
            sum += (unsigned)abs(pieces->bytes[k][at] - pieces->bytes[k][at + lag]);
    return (double)sum;
}

/* A float's exponent is like the last float's, and unlike the bytes of its own fraction. */
static bool has_floats(const probe *pieces, bool big_endian)
{
    size_t lane = big_endian ? 0 : 3;
    size_t words = 0;
    size_t sized = 0; /* From about a millionth to ten million. */
    for (int k = 0; k < PIECES; k++) {
        for (const uint8_t *word = pieces->bytes[k]; word < pieces->bytes[k] + pieces->size;
             word += 4) {
            int exponent = word[lane] & 0x7f;
            words += exponent < 0x7e && memcmp(word, "\0\0\0", 4) != 0; /* No void, and not 0. */
            sized += exponent >= 0x35 && exponent <= 0x4b;
        }
    }
    if (sized * 10 <= words * 9)
        return false;
    double change = 8 * byte_change(pieces, lane, 4);
    return change < byte_change(pieces, big_endian ? 0 : 2, 1) &&
           change < byte_change(pieces, big_endian ? 0 : 1, 2);
}

static double value_at(const uint8_t *bytes, relief_raw_type type)
{
    const relief_raw_kind *kind = &relief_raw_kinds[type];
    size_t size = relief_raw_sample_bytes(type);
    uint32_t bits = 0;
    for (size_t k = 0; k < size; k++)
        bits = bits << 8 | bytes[kind->big_endian ? k : size - 1 - k];
    if (kind->type != RELIEF_SAMPLE_F32)
        return kind->type == RELIEF_SAMPLE_I16 ? (double)(int16_t)bits : (double)bits;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return fabsf(value) < 1e30F ? value : NAN;
}

typedef struct roughness {
    double plain,
        rooted;       /* Sums of the changes, and of their roots, in which cliffs count little. */
    bool high_varies; /* Not just the low byte does. */
    bool has_lowest;  /* Some sample is -32768, which marks voids among signed ones. */
    double largest;   /* The size of the largest other sample. */
    size_t pairs, small; /* The neighbors that differ, and those that do so by little. */
} roughness;

static roughness measure_shorts(const probe *pieces, relief_raw_type type)
{
    roughness found = {0};
    size_t high = !relief_raw_kinds[type].big_endian;
    for (int k = 0; k < PIECES; k++) {
        const uint8_t *bytes = pieces->bytes[k];
        double before = value_at(bytes, type);
        for (size_t at = 2; at < pieces->size; at += 2) {
            double value = value_at(bytes + at, type);
            found.plain += fabs(value - before);
            found.rooted += sqrt(fabs(value - before));
            found.pairs += value != before;
            found.small += value != before && fabs(value - before) < 200;
            found.high_varies |= bytes[at + high] != bytes[high];
            found.has_lowest |= value == INT16_MIN;
            if (value != INT16_MIN && fabs(value) > found.largest)
                found.largest = fabs(value);
            before = value;
        }
    }
    return found;
}

static relief_raw_type short_type(bool is_signed, bool big_endian)
{
    return (is_signed ? RELIEF_RAW_I16LE : RELIEF_RAW_U16LE) + big_endian;
}

static relief_raw_type smoothest_shorts(const probe *pieces, relief_raw_type supposed)
{
    bool big = relief_raw_kinds[supposed].big_endian;
    roughness as_supposed = measure_shorts(pieces, short_type(true, big));
    roughness swapped = measure_shorts(pieces, short_type(true, !big));
    /* 8-bit heights in the high byte of 16 are as smooth either way, but for their scale. */
    bool swap = swapped.rooted * 2 < as_supposed.rooted && swapped.high_varies;
    big ^= swap;
    if (relief_raw_kinds[supposed].type == RELIEF_SAMPLE_I16)
        return short_type(true, big);
    /* Ground that passes below zero leaps, if it is taken as unsigned. */
    roughness as_signed = swap ? swapped : as_supposed;
    roughness as_unsigned = measure_shorts(pieces, short_type(false, big));
    bool marked = as_signed.has_lowest && as_signed.largest > 0 && as_signed.largest < 12000;
    /* A mask of black and white leaps too, and has no other slopes. */
    bool sloping = as_unsigned.small * 2 > as_unsigned.pairs;
    return short_type(sloping && (marked || as_signed.plain * 2 < as_unsigned.plain), big);
}

static relief_raw_type smoothest_type(const relief_source *source, relief_raw_type supposed)
{
    probe pieces;
    take_probe(source, &pieces);
    for (int big = 0; big < 2 && source->size % 4 == 0; big++)
        if (has_floats(&pieces, big))
            return RELIEF_RAW_F32LE + big;
    return relief_raw_sample_bytes(supposed) == 2 ? smoothest_shorts(&pieces, supposed) : supposed;
}

/* The mean change between samples `lag` apart. Runs of `run` samples are compared, which start at a
 * multiple of `pace`, less one. */
static double change_over(const relief_source *source, relief_raw_type type, uint64_t lag,
                          size_t run, uint64_t pace)
{
    size_t bytes = relief_raw_sample_bytes(type);
    uint64_t starts = (source->size / bytes - lag - run) / pace;
    double sum = 0;
    double count = 0;
    for (uint64_t k = 0; k < PIECES && starts > 0; k++) {
        uint8_t runs[2][PIECE_BYTES];
        uint64_t first = (1 + (starts - 1) * (2 * k + 1) / (2ULL * PIECES)) * pace - 1;
        relief_source_read(source, first * bytes, runs[0], run * bytes);
        relief_source_read(source, (first + lag) * bytes, runs[1], run * bytes);
        for (size_t at = 0; at < run * bytes; at += bytes) {
            double change = fabs(value_at(runs[0] + at, type) - value_at(runs[1] + at, type));
            sum += isnan(change) ? 0 : sqrt(change);
            count += !isnan(change);
        }
    }
    return sum * sum / (count * count);
}

static double change_between_rows(const relief_source *source, relief_raw_type type, uint64_t width)
{
    return change_over(source, type, width, FEWEST_SAMPLES / 4, 1);
}

/* Samples a row apart are more alike than those somewhat nearer or further. */
static bool is_row_length(const relief_source *source, relief_raw_type type, uint64_t width)
{
    double change = 2 * change_between_rows(source, type, width);
    return change > 0 && change < change_between_rows(source, type, width - width / 3) &&
           change < change_between_rows(source, type, width + width / 3);
}

/* Whether the ground breaks off after every `width` samples. */
static bool has_seams(const relief_source *source, relief_raw_type type, uint64_t width)
{
    return change_over(source, type, 1, 1, width) >
           4 * change_over(source, type, 1, FEWEST_SAMPLES / 4, 1);
}

static uint64_t smoothest_width(const relief_source *source, relief_raw_type type,
                                uint64_t supposed)
{
    uint64_t samples = source->size / relief_raw_sample_bytes(type);
    if (samples < FEWEST_SAMPLES || (supposed > 0 && samples / supposed < 4))
        return supposed;
    /* Twice the true width passes as well, with two rows side by side. */
    bool plausible = supposed > 0 && is_row_length(source, type, supposed);
    double least = supposed > 0 ? change_between_rows(source, type, supposed) : INFINITY;
    uint64_t best = supposed;
    uint64_t narrowest = (uint64_t)ceil(sqrt((double)samples / MOST_OBLONG));
    uint64_t widest = plausible ? supposed / 2 : (uint64_t)sqrt((double)samples * MOST_OBLONG);
    for (uint64_t width = narrowest; width <= widest && width <= RELIEF_MAX_SIDE; width++) {
        if ((plausible ? supposed : samples) % width != 0)
            continue;
        double change = change_between_rows(source, type, width);
        if (change < (plausible ? 0.75 : 0.5) * least && is_row_length(source, type, width) &&
            (!plausible || has_seams(source, type, width))) {
            best = width;
            least = change;
        }
    }
    return best;
}

relief_raw relief_raw_smoothest(const relief_source *source, relief_raw supposed)
{
    if (source->size < FEWEST_BYTES)
        return supposed;
    relief_raw_type type = smoothest_type(source, supposed.type);
    uint64_t bytes = relief_raw_sample_bytes(type);
    uint64_t samples = source->size / bytes;
    uint64_t width = (uint64_t)supposed.width;
    if (bytes != relief_raw_sample_bytes(supposed.type)) {
        uint64_t side = (uint64_t)llround(sqrt((double)samples));
        width = side * side == samples ? side : 0;
    }
    if (source->size % bytes == 0)
        width = smoothest_width(source, type, width);
    return (relief_raw){(int)width, width > 0 ? (int)(samples / width) : 0, type};
}
