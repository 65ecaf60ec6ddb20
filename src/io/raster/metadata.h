/* What relief records with a terrain so that it reads back the same: one JSON object, inside the
 * file where the format has room and in a sidecar otherwise. docs/formats.md describes it. */
#ifndef RELIEF_IO_METADATA_H
#define RELIEF_IO_METADATA_H

#include "io/raster/source.h"

#include <relief/io.h>

#define RELIEF_METADATA_KEY "relief"

typedef struct relief_metadata {
    int width, height;
    double cell[2];
    double range[2]; /* The heights of black and white; NaN where the values are metres. */
    double nodata;   /* NaN for none. */
    relief_place place;
    bool true_cell;          /* The cell is the ground's at some row, if not at the centre. */
    double assumed_range[2]; /* As in relief_description. */

    /* Only in a sidecar. */
    int raw_type; /* A relief_raw_type, or -1. */
    bool south_first;
    char fingerprint[17]; /* Of the file that it was written for; empty to fit any. */
} relief_metadata;

/* The caller frees the text. */
char *relief_metadata_format(const relief_metadata *metadata, relief_error *error);

/* The caller frees `place.crs`. */
bool relief_metadata_parse(const char *text, relief_metadata *metadata, relief_error *error);

/* A hash of a file's size and of pieces spread through it, which tells whether another program has
 * replaced the file without the cost of reading it all. */
void relief_metadata_fingerprint(const relief_source *source, char fingerprint[17]);

#endif
