/* The public functions that make a field or an image, with the memory from a job's allocator. */
#ifndef RELIEF_FIELD_CREATE_H
#define RELIEF_FIELD_CREATE_H

#include <relief/image.h>

RELIEF_BEGIN_API

relief_field *relief_job_create_field(const relief_job *job, int width, int height, double cell_x,
                                      double cell_y, relief_error *error);
relief_field *relief_job_copy_field(const relief_job *job, const relief_field *field,
                                    relief_error *error);
relief_field *relief_job_crop_field(const relief_job *job, const relief_field *field, int i, int j,
                                    int width, int height, relief_error *error);
relief_image *relief_job_create_image(const relief_job *job, int width, int height, int channels,
                                      relief_pixel_type type, relief_error *error);

RELIEF_END_API

#endif
