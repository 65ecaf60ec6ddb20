/* A COG's directories, in the processor's byte order. libtiff cannot put them before the tiles. */
#include "io/cog/cog.h"

#include "base/memory.h"
#include "io/raster/tiff_file.h"

#include <string.h>

/* By this text GDAL knows the layout, and reads a tile with one request. */
static const char structure[] = "GDAL_STRUCTURAL_METADATA_SIZE=000140 bytes\n"
                                "LAYOUT=IFDS_BEFORE_DATA\n"
                                "BLOCK_ORDER=ROW_MAJOR\n"
                                "BLOCK_LEADER=SIZE_AS_UINT4\n"
                                "BLOCK_TRAILER=LAST_4_BYTES_REPEATED\n"
                                "KNOWN_INCOMPATIBLE_EDITION=NO\n ";

/* What a client needs to open the file comes first, and the long tables of tiles after it. */
typedef enum region { DIRECTORIES, VALUES, TABLES, REGIONS } region;

typedef struct header {
    const relief_cog *cog;
    TIFF *model;
    size_t word;    /* Bytes of an offset: 8 in a BigTIFF, else 4. */
    uint8_t *bytes; /* NULL while it is only measured. */
    uint64_t ends[REGIONS];
    int entries; /* Of the directory at hand. */
} header;

static void put_number(const header *out, uint64_t at, uint64_t number, size_t size)
{
    const uint8_t *low = (const uint8_t *)&number + (RELIEF_BIG_ENDIAN ? sizeof number - size : 0);
    if (out->bytes)
        memcpy(out->bytes + at, low, size);
}

static uint64_t take(header *out, region from, uint64_t size)
{
    uint64_t start = out->ends[from];
    out->ends[from] += size + size % 2;
    return start;
}

static void add_number(header *out, uint64_t number, size_t size)
{
    put_number(out, take(out, DIRECTORIES, size), number, size);
}

/* Returns where the values go: in the entry if they fit, and else in `far`. */
static uint64_t add_entry(header *out, int tag, TIFFDataType type, uint64_t count, region far)
{
    out->entries++;
    add_number(out, (uint64_t)tag, 2);
    add_number(out, type, 2);
    add_number(out, count, out->word);
    uint64_t size = count * (uint64_t)TIFFDataWidth(type);
    if (size <= out->word)
        return take(out, DIRECTORIES, out->word);
    uint64_t start = take(out, far, size);
    add_number(out, start, out->word);
    return start;
}

static void add_single(header *out, int tag, TIFFDataType type, int value)
{
    put_number(out, add_entry(out, tag, type, 1, VALUES), (uint64_t)value,
               (size_t)TIFFDataWidth(type));
}

static void add_values(header *out, int tag, TIFFDataType type, size_t count, const void *values)
{
    uint64_t at = add_entry(out, tag, type, count, VALUES);
    if (out->bytes)
        memcpy(out->bytes + at, values, count * (size_t)TIFFDataWidth(type));
}

static void add_text(header *out, int tag, const char *text)
{
    add_values(out, tag, TIFF_ASCII, strlen(text) + 1, text);
}

static void add_tables(header *out, const relief_cog_level *level)
{
    uint64_t count = (uint64_t)level->across * (uint64_t)level->down;
    TIFFDataType type = out->word == sizeof(uint64_t) ? TIFF_LONG8 : TIFF_LONG;
    uint64_t offsets = add_entry(out, TIFFTAG_TILEOFFSETS, type, count, TABLES);
    uint64_t sizes = add_entry(out, TIFFTAG_TILEBYTECOUNTS, TIFF_LONG, count, TABLES);
    const relief_cog_tile *tiles = out->cog->tiles + level->first;
    for (uint64_t k = 0; k < count; k++) {
        put_number(out, offsets + k * out->word, tiles[k].offset + RELIEF_COG_LEADER, out->word);
        put_number(out, sizes + k * sizeof(uint32_t),
                   tiles[k].size - RELIEF_COG_LEADER - RELIEF_COG_TRAILER, sizeof(uint32_t));
    }
}

static void add_georeferencing(header *out)
{
    static const struct {
        int tag;
        TIFFDataType type;
    } tags[] = {{TAG_PIXEL_SCALE, TIFF_DOUBLE},    {TAG_TIE_POINTS, TIFF_DOUBLE},
                {TAG_TRANSFORMATION, TIFF_DOUBLE}, {TAG_GEO_KEYS, TIFF_SHORT},
                {TAG_GEO_NUMBERS, TIFF_DOUBLE},    {TAG_GEO_TEXT, TIFF_ASCII},
                {TAG_GDAL_METADATA, TIFF_ASCII}};
    for (size_t k = 0; k < RELIEF_COUNT_OF(tags); k++) {
        uint32_t count = 0;
        const void *values =
            relief_tiff_tag(out->model, (uint32_t)tags[k].tag, tags[k].type, &count);
        if (count > 0)
            add_values(out, tags[k].tag, tags[k].type, count, values);
    }
}

/* Entries must be in the order of their tags. */
static void add_directory(header *out, int index)
{
    const relief_cog_level *level = &out->cog->levels[index];
    bool integers = out->cog->integers;
    size_t count_size = out->word == sizeof(uint64_t) ? sizeof(uint64_t) : sizeof(uint16_t);
    uint64_t start = take(out, DIRECTORIES, count_size);
    const char *description = NULL;
    out->entries = 0;
    if (index > 0)
        add_single(out, TIFFTAG_SUBFILETYPE, TIFF_LONG, FILETYPE_REDUCEDIMAGE);
    add_single(out, TIFFTAG_IMAGEWIDTH, TIFF_LONG, level->width);
    add_single(out, TIFFTAG_IMAGELENGTH, TIFF_LONG, level->height);
    add_single(out, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, integers ? 16 : 32);
    add_single(out, TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_ZSTD);
    add_single(out, TIFFTAG_PHOTOMETRIC, TIFF_SHORT, PHOTOMETRIC_MINISBLACK);
    if (index == 0 && TIFFGetField(out->model, TIFFTAG_IMAGEDESCRIPTION, &description))
        add_text(out, TIFFTAG_IMAGEDESCRIPTION, description);
    add_single(out, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1);
    add_single(out, TIFFTAG_PLANARCONFIG, TIFF_SHORT, PLANARCONFIG_CONTIG);
    add_single(out, TIFFTAG_PREDICTOR, TIFF_SHORT,
               integers ? PREDICTOR_HORIZONTAL : PREDICTOR_FLOATINGPOINT);
    add_single(out, TIFFTAG_TILEWIDTH, TIFF_SHORT, RELIEF_COG_SIDE);
    add_single(out, TIFFTAG_TILELENGTH, TIFF_SHORT, RELIEF_COG_SIDE);
    add_tables(out, level);
    add_single(out, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT,
               integers ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP);
    if (index == 0)
        add_georeferencing(out);
    add_text(out, TAG_GDAL_NODATA, integers ? "-32768" : "nan");
    put_number(out, start, (uint64_t)out->entries, count_size);
    bool last = index == out->cog->level_count - 1;
    add_number(out, last ? 0 : out->ends[DIRECTORIES] + out->word, out->word);
}

static void add_all(header *out)
{
    bool big = out->word == sizeof(uint64_t);
    add_number(out, RELIEF_BIG_ENDIAN ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN, 2);
    add_number(out, big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (big) {
        add_number(out, out->word, 2);
        add_number(out, 0, 2);
    }
    uint64_t link = take(out, DIRECTORIES, out->word);
    uint64_t text = take(out, DIRECTORIES, strlen(structure));
    if (out->bytes)
        memcpy(out->bytes + text, structure, sizeof structure - 1);
    put_number(out, link, out->ends[DIRECTORIES], out->word);
    for (int index = 0; index < out->cog->level_count; index++)
        add_directory(out, index);
}

/* Leaves `out` at the start of each region, and returns the size of all three. */
static uint64_t measure(header *out)
{
    header trial = {out->cog, out->model, .word = out->word};
    add_all(&trial);
    out->ends[VALUES] = trial.ends[DIRECTORIES];
    out->ends[TABLES] = out->ends[VALUES] + trial.ends[VALUES];
    return out->ends[TABLES] + trial.ends[TABLES];
}

/* Returns the size of the file. */
static uint64_t place_tiles(relief_cog *cog, uint64_t offset)
{
    for (int index = cog->level_count - 1; index >= 0; index--) {
        const relief_cog_level *level = &cog->levels[index];
        for (int k = level->first; k < level->first + level->across * level->down; k++) {
            cog->tiles[k].offset = offset;
            offset += cog->tiles[k].size;
        }
    }
    return offset;
}

uint8_t *relief_cog_header(relief_cog *cog, TIFF *model, size_t *size, const relief_job *job,
                           relief_error *error)
{
    header out = {cog, model, .word = sizeof(uint32_t)};
    *size = measure(&out);
    if ((double)place_tiles(cog, *size) > RELIEF_LARGEST_CLASSIC_TIFF) {
        out.word = sizeof(uint64_t);
        *size = measure(&out);
        place_tiles(cog, *size);
    }
    out.bytes = relief_job_allocate_zeroed(job, *size, 1, error);
    if (out.bytes)
        add_all(&out);
    return out.bytes;
}
