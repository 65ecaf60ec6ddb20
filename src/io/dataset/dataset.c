#include <relief/dataset.h>

#include "base/memory.h"

#include <string.h>
#include <unistd.h>

enum { BYTES_PER_SAMPLE = 10 };

struct relief_dataset {
    relief_field *field;
    relief_field_stats stats;
    bool fits;
};

double relief_read_memory(const relief_read_options *options)
{
    if (options && options->memory > 0)
        return options->memory;
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4 / 1e6;
}

relief_dataset *relief_dataset_open(const char *const *paths, int path_count,
                                    const relief_read_options *options,
                                    relief_description *description, const relief_job *job,
                                    relief_error *error)
{
    relief_dataset *dataset = relief_job_allocate_zeroed(job, 1, sizeof *dataset, error);
    if (dataset)
        dataset->field =
            relief_field_read_described(paths, path_count, options, description, job, error);
    if (!dataset || !dataset->field) {
        relief_dataset_destroy(dataset);
        return NULL;
    }
    double bytes = (double)relief_field_samples(dataset->field) * BYTES_PER_SAMPLE;
    dataset->fits = bytes <= relief_read_memory(options) * 1e6;
    if (!dataset->fits)
        dataset->stats = relief_field_measure(dataset->field, job);
    return dataset;
}

relief_dataset *relief_dataset_open_indexed(const char *const *paths, int path_count,
                                            const relief_read_options *options,
                                            relief_description *description, const relief_job *job,
                                            relief_error *error)
{
    return relief_dataset_open(paths, path_count, options, description, job, error);
}

void relief_dataset_destroy(relief_dataset *dataset)
{
    if (dataset)
        relief_field_destroy(dataset->field);
    relief_free(dataset);
}

relief_field *relief_dataset_take_field(relief_dataset *dataset)
{
    relief_field *field = dataset->fits ? dataset->field : NULL;
    if (field)
        dataset->field = NULL;
    return field;
}

static bool read_window(void *context, int level, relief_rect rect, float *heights,
                        relief_error *error)
{
    (void)error;
    const relief_field *field = context;
    for (int b = 0; b < rect.height; b++)
        for (int a = 0; a < rect.width; a++)
            *heights++ =
                relief_field_row(field, (rect.row + b) << level)[(rect.column + a) << level];
    return true;
}

relief_terrain_source relief_dataset_source(relief_dataset *dataset)
{
    relief_field *field = dataset->field;
    return (relief_terrain_source){.width = field->width,
                                   .height = field->height,
                                   .cell_x = field->cell_x,
                                   .cell_y = field->cell_y,
                                   .place = &field->place,
                                   .read = read_window,
                                   .context = field};
}

relief_field_stats relief_dataset_stats(const relief_dataset *dataset)
{
    return dataset->stats;
}
