/* The layouts of files with no header, and what their samples tell of them. */
#ifndef RELIEF_IO_RAW_LAYOUT_H
#define RELIEF_IO_RAW_LAYOUT_H

#include "io/raster/raster.h"

typedef struct relief_raw_kind {
    const char *name;
    relief_sample_type type;
    bool big_endian;
} relief_raw_kind;

/* By relief_raw_type. */
static const relief_raw_kind relief_raw_kinds[] = {
    {"u8", RELIEF_SAMPLE_U8, false},    {"u16le", RELIEF_SAMPLE_U16, false},
    {"u16be", RELIEF_SAMPLE_U16, true}, {"i16le", RELIEF_SAMPLE_I16, false},
    {"i16be", RELIEF_SAMPLE_I16, true}, {"f32le", RELIEF_SAMPLE_F32, false},
    {"f32be", RELIEF_SAMPLE_F32, true},
};

static inline size_t relief_raw_sample_bytes(relief_raw_type type)
{
    return relief_sample_kinds[relief_raw_kinds[type].type].bytes;
}

/* `supposed`, unless the file is far more like ground with another type or width. A width of 0, in
 * either, is unknown. */
relief_raw relief_raw_smoothest(const relief_source *source, relief_raw supposed);

/* "u8", "u16le" and so on, as static text; NULL past the last type. */
const char *relief_raw_type_name(relief_raw_type type);

#endif
