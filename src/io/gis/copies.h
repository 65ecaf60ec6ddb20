/* GDAL cannot call the host, so it reads the host's files from copies in memory. */
#ifndef RELIEF_IO_GIS_COPIES_H
#define RELIEF_IO_GIS_COPIES_H

#include "io/raster/raster.h"

/* Starts zeroed. */
typedef struct relief_gis_copies {
    relief_memory_file *list; /* Ended by one with no name. */
    size_t capacity;
    relief_lines paths; /* Of the files in the list, whose names are the last parts of these. */
} relief_gis_copies;

/* Reads the reader's source and, unless `bare`, its sidecars. Release them, also on failure. */
bool relief_gis_copies_read(relief_gis_copies *copies, const relief_reader *reader, bool bare);
void relief_gis_copies_release(relief_gis_copies *copies);

#endif
