/* From a file's pixels to 8-bit RGBA, for a whole reading and for one by windows. */
#ifndef RELIEF_IO_IMAGE_PICTURE_H
#define RELIEF_IO_IMAGE_PICTURE_H

#include "io/raster/raster.h"

typedef struct relief_picture_reader {
    relief_reader reader;
    bool metering; /* This pass only finds each pixel's brightest value, as a float. */
    double white;  /* The stored value that is shown as white; 0 for the file's own. */
} relief_picture_reader;

relief_converter relief_picture_convert;

/* Whether the file needs metering: a satellite's or a survey's camera stores counts or
 * reflectances, far below the type's white. */
bool relief_picture_may_be_counts(const relief_raster *raster);

/* Of so many pixels, by rows from the top, the first and one in every so many are probed. */
static inline size_t relief_picture_probe_step(size_t count)
{
    return count >> 16 | 1;
}

/* From the metered values of those, which it spoils. 0 if the type's own white suits. */
double relief_picture_find_white(float *probed, size_t count, relief_sample_type type);

void relief_picture_note_rotation(const relief_job *job, const char *name);

#endif
