/* Terrains of any size that repeat one square of ground, mirrored so that it has no seams. */
#ifndef BENCH_LARGE_INPUTS_H
#define BENCH_LARGE_INPUTS_H

#include "support/bench.h"

enum { SQUARE = 4096, PERIOD = 2 * SQUARE };

/* Writes the tile that the mosaics repeat, from a real terrain or, if that is NULL, a generated
 * one. Returns its cell, in metres. */
double inputs_write_tile(const char *real);

void inputs_write_mosaic(const char *vrt, int side, double cell);

/* A tiled, uncompressed GeoTIFF of 16 bits. */
void inputs_write_tiff(const char *tiff, int side, double cell);

#endif
