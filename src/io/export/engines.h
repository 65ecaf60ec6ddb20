/* What each engine imports. docs/engines.md gives the sources. */
#ifndef RELIEF_IO_EXPORT_ENGINES_H
#define RELIEF_IO_EXPORT_ENGINES_H

#include "io/output/pending.h"

#include <relief/export.h>

/* Opens and fills `output`, if the file at `path`, of that many samples, needs one beside it. */
typedef bool relief_describe_fn(const char *path, const int size[2], relief_output *output,
                                relief_error *error);

relief_describe_fn relief_unreal_describe_raw, relief_godot_describe_splat;

typedef struct relief_engine_rules {
    const char *name;
    const char *extensions[4];  /* Of the heights; ended by NULL. */
    int sides[9];               /* Of a square tile, in samples; ended by 0. None means any size. */
    bool south_first;           /* Of raw rows, and of the numbers in the names of tiles. */
    const char *tile_labels[2]; /* What precedes a tile's column, and its row, in its name. */
    bool sorts_names;           /* As text, so the numbers in them need leading zeros. */
    bool has_regions;           /* It keeps the ground in blocks, which share no samples. */
    bool green_down;
    relief_describe_fn *describe_heights, *describe_layers; /* Or NULL. */
    int splat_channels;
    /* Works out the numbers to type from the rest of the result. */
    void (*fill_in)(relief_export *result, const relief_job *job);
} relief_engine_rules;

/* With no engine, only the names of tiles mean anything. */
const relief_engine_rules *relief_engine_rules_of(const relief_export_options *options);

/* A grid of square cells over the terrain, and the part of it that is written. */
typedef struct relief_layout {
    double cell;     /* Metres. */
    int ground[2];   /* Samples that cover the terrain. */
    int frame[2];    /* Samples over all tiles: fewer where cropped, more where padded. */
    int offset[2];   /* Samples cropped from the west and the south. */
    int region_size; /* Samples, if the engine has regions. */
} relief_layout;

bool relief_engine_lay_out(const relief_field *field, const relief_export_options *options,
                           const int tiles[2], relief_layout *layout, const relief_job *job,
                           relief_error *error);

#endif
