/* Ground changes little from one sample to the next, and from one row to the next. A wrong type
 * spoils the first and a wrong width the second. Only a few pieces of the file are looked at. */
#include "io/raster/raw_layout.h"

#include "base/scalar.h"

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
    uint64_t offsets[PIECES];
    size_t size; /* Of each piece: a multiple of 4, as is its offset. */
} probe;

static void take_probe(const relief_source *source, probe *pieces)
{
    uint64_t size = source->size / 4 * 4;
    pieces->size = size < PIECE_BYTES ? (size_t)size : PIECE_BYTES;
    for (uint64_t k = 0; k < PIECES; k++) {
        pieces->offsets[k] = (size - pieces->size) / 4 * k / (PIECES - 1) * 4;
        relief_source_read(source, pieces->offsets[k], pieces->bytes[k], pieces->size);
    }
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

/* How 16-bit samples in one byte order change along the rows. Where ground passes below zero it
 * leaps as unsigned numbers, and in the wrong order it leaps whenever the low byte carries. */
typedef struct roughness {
    double rooted; /* The sum of the signed changes' roots, in which cliffs count little. */
    int leaps;     /* Over three quarters of the unsigned range. */
    int crossings; /* Changes of sign. */
    int shores;    /* Those that are small, and so also leaps. */
    int changes, gentle;
    int lowest, highest_negative, highest; /* As signed numbers. */
} roughness;

static roughness measure_shorts(const probe *pieces, bool big_endian, int width)
{
    enum { GENTLE = 2000, LEAP = 49152 };
    roughness found = {.highest_negative = INT16_MIN};
    for (int k = 0; k < PIECES; k++) {
        for (size_t at = 2; at < pieces->size; at += 2) {
            if (width > 0 && (pieces->offsets[k] + at) / 2 % (uint64_t)width == 0)
                continue;
            int before = (int)value_at(pieces->bytes[k] + at - 2, RELIEF_RAW_I16LE + big_endian);
            int value = (int)value_at(pieces->bytes[k] + at, RELIEF_RAW_I16LE + big_endian);
            int change = abs(value - before);
            bool crosses = (value < 0) != (before < 0);
            found.rooted += sqrt(change);
            found.leaps += abs((uint16_t)value - (uint16_t)before) > LEAP;
            found.crossings += crosses;
            found.shores += crosses && change < GENTLE;
            found.changes += change > 0 && !crosses;
            found.gentle += change > 0 && !crosses && change < GENTLE;
            found.lowest = relief_mini(value, found.lowest);
            found.highest = relief_maxi(value, found.highest);
            if (value < 0)
                found.highest_negative = relief_maxi(value, found.highest_negative);
        }
    }
    return found;
}

/* Ground that slopes through zero, or whose only negative value is a marker of voids. */
static bool is_signed(roughness found)
{
    bool one_negative = found.lowest == found.highest_negative;
    bool marked = one_negative && (found.lowest <= -INT16_MAX || found.lowest == -9999);
    bool shored = !one_negative && found.shores * 2 > found.crossings;
    return found.gentle * 2 > found.changes && (shored || (marked && found.highest < 9000));
}

static relief_raw_type smoothest_shorts(const probe *pieces, relief_raw supposed)
{
    bool big = relief_raw_kinds[supposed.type].big_endian;
    roughness as_supposed = measure_shorts(pieces, big, supposed.width);
    roughness swapped = measure_shorts(pieces, !big, supposed.width);
    int other_leaps = is_signed(swapped) ? 0 : swapped.leaps;
    /* 8-bit heights in the high byte of 16 are as smooth either way, but for their scale. */
    bool one_byte = swapped.lowest == 0 && swapped.highest <= UINT8_MAX;
    bool swap = !one_byte && swapped.rooted * 2 < as_supposed.rooted &&
                as_supposed.leaps > 4 * other_leaps + 2 && swapped.gentle * 20 > swapped.changes;
    bool has_sign = relief_raw_kinds[supposed.type].type == RELIEF_SAMPLE_I16 ||
                    is_signed(swap ? swapped : as_supposed);
    return (has_sign ? RELIEF_RAW_I16LE : RELIEF_RAW_U16LE) + (big != swap);
}

/* A mask, a checkerboard or a few terraces look as good in many layouts. */
static bool has_few_levels(const probe *pieces)
{
    enum { FEW = 16 };
    bool seen[UINT8_MAX + 1] = {false};
    int count = 0;
    for (int k = 0; k < PIECES; k++) {
        for (size_t at = 0; at < pieces->size; at++) {
            count += !seen[pieces->bytes[k][at]];
            seen[pieces->bytes[k][at]] = true;
        }
    }
    return count <= FEW;
}

static relief_raw_type smoothest_type(const relief_source *source, const probe *pieces,
                                      relief_raw supposed)
{
    for (int big = 0; big < 2 && source->size % 4 == 0; big++)
        if (has_floats(pieces, big))
            return RELIEF_RAW_F32LE + big;
    return relief_raw_sample_bytes(supposed.type) == 2 ? smoothest_shorts(pieces, supposed)
                                                       : supposed.type;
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
    double as_supposed = supposed > 0 ? change_between_rows(source, type, supposed) : INFINITY;
    double least = as_supposed;
    uint64_t best = supposed;
    uint64_t narrowest = (uint64_t)ceil(sqrt((double)samples / MOST_OBLONG));
    uint64_t widest = plausible ? supposed / 2 : (uint64_t)sqrt((double)samples * MOST_OBLONG);
    for (uint64_t width = narrowest; width <= widest && width <= RELIEF_MAX_SIDE; width++) {
        if ((plausible ? supposed : samples) % width != 0)
            continue;
        double change = change_between_rows(source, type, width);
        /* A pattern that repeats along the rows is far more alike than any rows of ground are. */
        bool pattern =
            supposed > width && 2 * change * (double)supposed < as_supposed * (double)width;
        if (change < (plausible ? 0.75 : 0.5) * least && !pattern &&
            is_row_length(source, type, width) && (!plausible || has_seams(source, type, width))) {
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
    probe pieces;
    take_probe(source, &pieces);
    if (has_few_levels(&pieces))
        return supposed;
    relief_raw_type type = smoothest_type(source, &pieces, supposed);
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
