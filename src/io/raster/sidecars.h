/* The files beside a raster that say where it lies and what its values are. */
#ifndef RELIEF_IO_SIDECARS_H
#define RELIEF_IO_SIDECARS_H

#include "io/raster/raster.h"

/* How the names of sidecars end, up to a NULL. */
extern const char *const relief_sidecar_endings[];

/* Adds to `raster` what GDAL's .aux.xml, a world file and a .prj say, in that order of rank. The
 * raster may then borrow `crs`, which starts as NULL and which the caller frees. */
bool relief_sidecars_read(relief_reader *reader, relief_raster *raster, char **crs);

/* Whether the name is that of a file which only describes another, gzipped or not. */
bool relief_sidecar_named(const char *name);

#endif
