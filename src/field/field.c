#include <relief/field.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/facet.h"
#include "field/rows.h"

#include <math.h>
#include <string.h>

bool relief_place_copy(relief_place *target, const relief_place *source, relief_error *error)
{
    char *crs = source->crs ? relief_format(error, "%s", source->crs) : NULL;
    if (source->crs && !crs)
        return false;
    relief_free(target->crs);
    *target = *source;
    target->crs = crs;
    return true;
}

relief_field *relief_job_create_field(const relief_job *job, int width, int height, double cell_x,
                                      double cell_y, relief_error *error)
{
    relief_field grid = {.width = width, .height = height, .cell_x = cell_x, .cell_y = cell_y};
    if (!relief_field_check(&grid, error))
        return NULL;
    relief_field *field = relief_job_allocate(job, 1, sizeof *field, error);
    if (!field)
        return NULL;
    *field = grid;
    field->heights = relief_job_allocate(job, relief_field_samples(field), sizeof(float), error);
    if (!field->heights) {
        relief_free(field);
        return NULL;
    }
    return field;
}

relief_field *relief_field_create(int width, int height, double cell_x, double cell_y,
                                  relief_error *error)
{
    return relief_job_create_field(NULL, width, height, cell_x, cell_y, error);
}

relief_field *relief_job_copy_field(const relief_job *job, const relief_field *field,
                                    relief_error *error)
{
    relief_field *copy = relief_job_create_field(job, field->width, field->height, field->cell_x,
                                                 field->cell_y, error);
    if (!copy || !relief_place_copy(&copy->place, &field->place, error)) {
        relief_field_destroy(copy);
        return NULL;
    }
    for (int j = 0; j < field->height; j++)
        relief_field_read_row(field, 0, j, field->width, relief_field_row(copy, j));
    return copy;
}

relief_field *relief_field_copy(const relief_field *field, relief_error *error)
{
    return relief_job_copy_field(NULL, field, error);
}

void relief_field_row_cell(const relief_field *field, double j, double cell[2])
{
    const relief_row_scale *scale = &field->place.scale;
    cell[0] = field->cell_x;
    cell[1] = field->cell_y;
    if (!(scale->north > scale->south))
        return;
    double y = field->place.y + j * field->place.step_y;
    double at = (y - scale->south) / (scale->north - scale->south) * (RELIEF_SCALE_KNOTS - 1);
    at = fmin(fmax(at, 0), RELIEF_SCALE_KNOTS - 1);
    int knot = relief_mini((int)at, RELIEF_SCALE_KNOTS - 2);
    for (int axis = 0; axis < 2; axis++) {
        double below = scale->factors[knot][axis];
        cell[axis] *= below + (at - knot) * (scale->factors[knot + 1][axis] - below);
    }
}

void relief_field_destroy(relief_field *field)
{
    if (!field)
        return;
    relief_free(field->heights);
    relief_free(field->place.crs);
    relief_free(field);
}

enum { MEASURED_PARTS = 64, SAMPLES_PER_PART = 1 << 16 };

typedef struct measurement {
    const relief_field *field;
    const relief_job *job;
    size_t part_count; /* Set by the field alone, so that the sum is the same on any threads. */
    relief_tally parts[MEASURED_PARTS];
} measurement;

/* A tile's worth at a time, in the order in which a pager holds them. */
static relief_tally tally_pages(const relief_field *field, const relief_job *job)
{
    enum { SIDE = RELIEF_TILE_CELLS };
    const relief_pager *pager = relief_field_pager(field);
    relief_tally total = RELIEF_NO_TALLY;
    for (int j = 0; j < field->height; j += SIDE) {
        for (int i = 0; i < field->width; i += SIDE) {
            float heights[SIDE * SIDE];
            relief_subgrid part = {i, j, relief_mini(i + SIDE, field->width),
                                   relief_mini(j + SIDE, field->height)};
            pager->read(pager->context, part, heights);
            total = relief_tally_join(total, RELIEF_PICK_KERNEL(job, relief_heights_tally)(
                                                 heights, (size_t)relief_subgrid_area(part)));
        }
    }
    return total;
}

static void measure_part(void *context, int part, int worker)
{
    (void)worker;
    measurement *all = context;
    const relief_field *field = all->field;
    size_t samples = relief_field_samples(field);
    size_t width = (size_t)field->width;
    size_t end = samples * (size_t)(part + 1) / all->part_count;
    relief_tally total = RELIEF_NO_TALLY;
    for (size_t at = samples * (size_t)part / all->part_count; at < end;) {
        int i = (int)(at % width);
        size_t in_tile = (size_t)relief_field_run(field, i);
        size_t run = field->heights || end - at < in_tile ? end - at : in_tile;
        total =
            relief_tally_join(total, RELIEF_PICK_KERNEL(all->job, relief_heights_tally)(
                                         relief_field_sample(field, i, (int)(at / width)), run));
        at += run;
    }
    all->parts[part] = total;
}

relief_field_stats relief_field_measure(const relief_field *field, const relief_job *job)
{
    size_t samples = relief_field_samples(field);
    int part_count = relief_mini((int)(samples / SAMPLES_PER_PART) + 1, MEASURED_PARTS);
    measurement all = {.field = field, .job = job, .part_count = (size_t)part_count};
    if (relief_field_pager(field)) {
        part_count = 1;
        all.parts[0] = tally_pages(field, job);
    } else {
        relief_parallel_for(job, part_count, measure_part, &all);
    }
    relief_tally total = RELIEF_NO_TALLY;
    for (int part = 0; part < part_count; part++)
        total = relief_tally_join(total, all.parts[part]);
    return relief_tally_stats(total, samples);
}

typedef struct scaling {
    relief_field *field;
    const relief_job *job;
    double factor, offset;
} scaling;

static void scale_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const scaling *scale = context;
    size_t count = (size_t)(end - first) * (size_t)scale->field->width;
    RELIEF_PICK_KERNEL(scale->job, relief_heights_scale)
    (relief_field_row(scale->field, first), count, scale->factor, scale->offset);
}

void relief_field_scale(relief_field *field, double factor, double offset, const relief_job *job)
{
    scaling scale = {field, job, factor, offset};
    relief_parallel_rows(job, NULL, field->width, field->height, scale_rows, &scale, NULL);
}
