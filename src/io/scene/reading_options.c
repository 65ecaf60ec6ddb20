#include "io/raster/raw_layout.h"
#include "io/scene/tables.h"

#include <relief/scene.h>

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool parse_raw(const relief_option *option, const char *text, void *value,
                      relief_error *error)
{
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = tolower((unsigned char)*end) == 'x' ? strtol(end + 1, &end, 10) : width;
    bool sized = width > 0 && height > 0 && width <= INT_MAX && height <= INT_MAX && *end == ':';
    for (int type = 0; sized && relief_raw_type_name(type); type++) {
        if (strcasecmp(end + 1, relief_raw_type_name(type)) == 0) {
            *(relief_raw *)value = (relief_raw){(int)width, (int)height, type};
            return true;
        }
    }
    return relief_fail(
        error, RELIEF_ERROR_ARGUMENT,
        "expected %s with a type of u8, u16le, u16be, i16le, i16be, f32le or f32be, not '%s'",
        option->argument, text);
}

static bool format_raw(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    const relief_raw *raw = value;
    return raw->width > 0 && snprintf(text, size, "%dx%d:%s", raw->width, raw->height,
                                      relief_raw_type_name(raw->type)) > 0;
}

static const relief_option_type raw_layout = {parse_raw, format_raw};

#define AT(member) offsetof(relief_scene, reading.member)

static const relief_option options[] = {
    {"cell", "M[,M]", &relief_option_numbers, AT(cell),
     "Ground metres between samples (default: from the file)", .min = RELIEF_POSITIVE, .max = 1e9,
     .needs = RELIEF_ANY(RELIEF_HAS(FILE), RELIEF_WITH("generate"))},
    {"range", "LOW,HIGH", &relief_option_numbers, AT(range),
     .help = "Heights of black and white, in a file without units",
     .needs = RELIEF_ANY(RELIEF_HAS(FILE), RELIEF_WITH("generate"))},
    {"raw", "WxH:TYPE", &raw_layout, AT(raw),
     .help = "A file with no header: u8, u16le, u16be, i16le, i16be, f32le or f32be",
     .needs = RELIEF_HAS(FILE)},
    {"encoding", "auto|gray|terrain-rgb|terrarium", &relief_option_choice, AT(encoding),
     .help = "How colors stand for heights", .needs = RELIEF_HAS(FILE)},
    {"height-unit", "auto|m|ft|us-ft|dm|cm|mm", &relief_option_choice, AT(height_unit),
     .help = "The unit of the file's heights", .needs = RELIEF_HAS(FILE)},
    {"positive", "auto|up|down", &relief_option_choice, AT(positive),
     .help = "Whether the file's values are heights or depths", .needs = RELIEF_HAS(FILE)},
    {"band", "NAME", &relief_option_text, AT(band),
     .help = "The band, variable, column or archived file that holds the heights",
     .needs = RELIEF_HAS(FILE)},
    {"nodata", "V", &relief_option_numbers, AT(nodata),
     .help = "A stored value that marks voids, beside the file's own", .needs = RELIEF_HAS(FILE)},
    {"crop", "COL,ROW,W,H", &relief_option_integers, AT(crop),
     "Read only this window, counted from the top left", .min = 0, .max = INT_MAX,
     .needs = RELIEF_HAS(FILE)},
    {"bounds", "W,S,E,N", &relief_option_numbers, AT(bounds),
     "Read only this window of longitude and latitude", .min = -360, .max = 360,
     .needs = RELIEF_HAS(FILE)},
    {"crs", "CRS", &relief_option_text, AT(crs),
     .help = "Reproject to EPSG:N, or to local: a true-scale map about the centre",
     .needs = RELIEF_HAS(FILE)},
    {"exaggerate", "F", &relief_option_numbers, AT(exaggerate), "Multiplies heights",
     .min = RELIEF_POSITIVE, .max = 1e9,
     .needs = RELIEF_ALL(RELIEF_HAS(TERRAIN), RELIEF_HAS(HEIGHTS))},
    {"despike", NULL, &relief_option_flag, AT(despike),
     .help = "Replace spikes and pits with the ground around them", .needs = RELIEF_HAS(FILE)},
    {"smooth-steps", NULL, &relief_option_flag, AT(smooth_steps),
     .help = "Smooth the terraces of an 8-bit file, moving no sample over half a step",
     .needs = RELIEF_HAS(FILE)},
    {"voids", "auto|keep|fill|cut", &relief_option_choice, AT(voids),
     .help = "Keep voids as holes, fill them from their rims, or fill all but missing land",
     .needs = RELIEF_ALL(RELIEF_HAS(FILE), RELIEF_WITHOUT("for"))},
    {"memory", "MB", &relief_option_numbers, AT(memory),
     "The most to hold of the terrain and its texture; larger ones are streamed (default: a "
     "quarter of the machine's)",
     .min = 1, .max = 1e9, .needs = RELIEF_HAS(TERRAIN)},
    {0},
};

const relief_option_group relief_reading_options = {"Reading a terrain", options};
