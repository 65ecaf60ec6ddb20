#include "io/export/framing.h"

#include <relief/repair.h>

#include "base/naming.h"
#include "field/create.h"
#include "field/resampler.h"
#include "field/windows.h"
#include "io/output/scratch.h"
#include "io/writing.h"

#include <math.h>
#include <unistd.h>

#define EASE_SHARE 0.125F /* Of the terrain's longer side. */

enum { LARGEST_BOX = 4096 };

static bool is_padded(const relief_framing *framing)
{
    return framing->source.width > framing->ground[0] ||
           framing->source.height > framing->ground[1];
}

/* Padding starts as the terrain's edge drawn outward. This eases it down to the lowest height. */
static void ease_padding(const relief_framing *framing, relief_rect rect, float *heights)
{
    const int *ground = framing->ground;
    float per_sample = 1 / (EASE_SHARE * (float)relief_maxi(ground[0], ground[1]));
    for (int j = rect.row; j < rect.row + rect.height; j++, heights += rect.width) {
        int first = j < ground[1] ? relief_maxi(ground[0], rect.column) : rect.column;
        for (int i = first; i < rect.column + rect.width; i++) {
            int beyond = relief_maxi(i - ground[0], j - ground[1]) + 1;
            float share = relief_minf((float)beyond * per_sample, 1);
            float *height = &heights[i - rect.column];
            *height = relief_mixf(framing->lowest, *height, 1 - relief_smoothstepf(share));
        }
    }
}

static bool hold_in_memory(relief_framing *framing, const relief_terrain_source *terrain,
                           relief_sampling sampling, double megabytes, const relief_job *job,
                           relief_error *error)
{
    const relief_terrain_source *grid = &framing->source;
    relief_field *field = framing->field =
        relief_job_create_field(job, grid->width, grid->height, grid->cell_x, grid->cell_y, error);
    if (!field || !relief_place_copy(&field->place, &framing->place, error) ||
        !relief_terrain_source_resample_into(terrain, field, sampling, megabytes, job, error) ||
        !relief_field_fill_voids(field, NULL, job, error))
        return false;
    framing->source = relief_field_as_source(field);
    framing->stats = relief_field_measure(field, job);
    framing->lowest = (float)framing->stats.min;
    ease_padding(framing, (relief_rect){0, 0, field->width, field->height}, field->heights);
    return true;
}

static uint64_t offset_of(const relief_framing *framing, int i, int j)
{
    return ((uint64_t)j * (uint64_t)framing->source.width + (uint64_t)i) * sizeof(float);
}

static bool read_scratch(void *context, int level, relief_rect rect, float *heights,
                         relief_error *error)
{
    (void)level;
    const relief_framing *framing = context;
    size_t width = (size_t)rect.width;
    for (int j = 0; j < rect.height; j++)
        if (!relief_read_at(framing->scratch, heights + (size_t)j * width, width * sizeof(float),
                            offset_of(framing, rect.column, rect.row + j), error))
            return false;
    ease_padding(framing, rect, heights);
    return true;
}

typedef struct spilling {
    relief_framing *framing;
    relief_terrain_source resampled;
    const char *path;
} spilling;

static bool spill_box(void *context, relief_subgrid box, const relief_job *job, relief_error *error)
{
    const spilling *all = context;
    relief_framing *framing = all->framing;
    relief_source_window window;
    bool done = relief_source_window_read(&window, &all->resampled, box, job, error);
    const relief_field *part = &window.field;
    for (int j = 0; done && j < part->height; j++)
        done = relief_write_at(framing->scratch, relief_field_row(part, j),
                               (size_t)part->width * sizeof(float),
                               offset_of(framing, box.west, box.south + j), error) ||
               relief_fail_in(error, all->path);
    if (done) {
        relief_field_stats stats = relief_field_measure(part, job);
        framing->lowest = fminf(framing->lowest, (float)stats.min);
        framing->stats.voids += stats.voids;
    }
    relief_source_window_release(&window);
    return done;
}

/* The heights, the normals and the layers each pass over the frame, which costs far less than
 * resampling the terrain again. */
static bool hold_on_disk(relief_framing *framing, const relief_terrain_source *terrain,
                         relief_sampling sampling, double megabytes, const char *path,
                         const relief_job *job, relief_error *error)
{
    relief_terrain_source *source = &framing->source;
    framing->scratch = relief_scratch_open(path, error);
    if (framing->scratch < 0)
        return relief_fail_in(error, path);
    relief_resampler *resampler = relief_resampler_create(terrain, source->width, source->height,
                                                          sampling, megabytes, job, error);
    if (!resampler)
        return false;
    spilling all = {framing, relief_resampler_source(resampler), path};
    int side = relief_source_window_side(megabytes, sizeof(float), LARGEST_BOX);
    bool done = relief_visit_boxes(relief_source_whole(source), side, "resampling", spill_box, &all,
                                   job, error);
    relief_resampler_destroy(resampler);
    double needed = 2.0 * source->width * source->height * sizeof(float) / 1e6;
    return done && (framing->stats.voids == 0 ||
                    relief_fail(error, RELIEF_ERROR_LIMIT,
                                RELIEF_NAMED(job, "%s: an engine's heights have no voids, and "
                                                  "filling them takes `memory = %.0f`"),
                                path, ceil(needed)));
}

bool relief_framing_open(relief_framing *framing, const relief_terrain_source *terrain,
                         const relief_layout *layout, const char *path,
                         const relief_write_options *writing, const relief_job *job,
                         relief_error *error)
{
    double step_x = layout->cell / terrain->cell_x, step_y = layout->cell / terrain->cell_y;
    relief_sampling sampling = {layout->offset[0] * step_x, layout->offset[1] * step_y, step_x,
                                step_y, false};
    const int *size = layout->frame;
    *framing =
        (relief_framing){.source = {size[0], size[1], layout->cell, layout->cell, &framing->place,
                                    read_scratch, .context = framing},
                         .scratch = -1,
                         .place = relief_sampled_grid(terrain, size[0], size[1], sampling).place,
                         .ground = {layout->ground[0], layout->ground[1]},
                         .lowest = NAN};
    double megabytes = relief_write_share(writing) / 2;
    bool fits = relief_write_may_hold(writing, size[0], size[1]);
    if (!(fits ? hold_in_memory(framing, terrain, sampling, megabytes, job, error)
               : hold_on_disk(framing, terrain, sampling, megabytes, path, job, error)))
        return false;
    return (fits && !is_padded(framing)) ||
           relief_terrain_source_measure(&framing->source, &framing->stats, job, error);
}

void relief_framing_release(relief_framing *framing)
{
    relief_field_destroy(framing->field);
    if (framing->scratch >= 0)
        close(framing->scratch);
}
