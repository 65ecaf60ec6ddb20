#include "field/windows.h"

#include "base/memory.h"
#include "base/stretch.h"
#include "field/voids.h"

#include <math.h>
#include <string.h>

enum { LEAST_SIDE = 64, MEASURED_SIDE = 1024 };

bool relief_source_window_read(relief_source_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error)
{
    relief_rect rect = relief_rect_of(box);
    *window = (relief_source_window){relief_terrain_source_grid(source), box.west, box.south, NULL};
    relief_field *field = &window->field;
    field->width = rect.width;
    field->height = rect.height;
    field->place.x += box.west * field->place.step_x;
    field->place.y += box.south * field->place.step_y;
    size_t count = relief_field_samples(field);
    field->heights = window->owned =
        relief_job_allocate(job, count + RELIEF_WINDOW_OVERRUN, sizeof(float), error);
    if (!field->heights)
        return false;
    memset(field->heights + count, 0, RELIEF_WINDOW_OVERRUN * sizeof(float));
    return relief_terrain_source_read(source, rect, field->heights, NULL, job, error);
}

bool relief_source_window_open(relief_source_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error)
{
    const relief_field *field = relief_terrain_source_field(source);
    if (field && field->width >= RELIEF_WINDOW_OVERRUN) {
        *window = (relief_source_window){.field = *field};
        return true;
    }
    box.west -= box.west % 2;
    box.south -= box.south % 2;
    return relief_source_window_read(window, source, box, job, error);
}

void relief_source_window_release(relief_source_window *window)
{
    relief_free(window->owned);
    *window = (relief_source_window){0};
}

static relief_field *make_level(const relief_field *like, const relief_job *job,
                                relief_error *error)
{
    relief_field *level = relief_job_allocate_zeroed(job, 1, sizeof *level, error);
    if (level)
        level->heights =
            relief_job_allocate_zeroed(job, relief_field_samples(like), sizeof(float), error);
    return level;
}

bool relief_filled_window_read(relief_filled_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error)
{
    window->copy = NULL;
    if (!relief_source_window_read(&window->holed, source, box, job, error))
        return false;
    const relief_field *holed = &window->holed.field;
    window->filled = *holed;
    window->stats = relief_field_measure(holed, job);
    if (window->stats.voids == 0)
        return true;
    bool fillable = !isnan(window->stats.min) && holed->width > 1 && holed->height > 1;
    window->copy =
        fillable ? relief_field_extended(holed, job, error) : make_level(holed, job, error);
    window->filled.heights = window->copy ? window->copy->heights : NULL;
    for (size_t k = 0; !fillable && window->filled.heights && k < relief_field_samples(holed); k++)
        window->filled.heights[k] = isnan(holed->heights[k]) ? 0 : holed->heights[k];
    return window->filled.heights;
}

void relief_filled_window_release(relief_filled_window *window)
{
    relief_field_destroy(window->copy);
    relief_source_window_release(&window->holed);
    window->copy = NULL;
}

int relief_source_window_side(double megabytes, double sample_bytes, int most)
{
    int side = most;
    while (side > LEAST_SIDE && (double)side * side * sample_bytes > megabytes * 1e6)
        side /= 2;
    return side;
}

double relief_source_megabytes(const relief_terrain_source *source)
{
    const relief_field *field = relief_terrain_source_field(source);
    return field ? (double)relief_field_samples(field) * sizeof(float) / 1e6 : 0;
}

bool relief_visit_boxes(relief_subgrid whole, int side, const char *stage, relief_box_fn *visit,
                        void *context, const relief_job *job, relief_error *error)
{
    relief_stretch stretch;
    relief_job step = relief_stretch_job(&stretch, job, stage);
    double visited = 0;
    bool done = true;
    for (int south = whole.south; done && south < whole.north; south += side) {
        for (int west = whole.west; done && west < whole.east; west += side) {
            relief_subgrid box = {west, south, relief_mini(west + side, whole.east),
                                  relief_mini(south + side, whole.north)};
            visited += relief_subgrid_area(box);
            relief_stretch_advance(&stretch, visited / relief_subgrid_area(whole), NULL);
            done = relief_job_progress(&step, stage, 0, error) && visit(context, box, &step, error);
        }
    }
    return relief_stretch_end(&stretch, done, error);
}

typedef struct measuring {
    const relief_terrain_source *source;
    relief_field_stats stats;
    double sum;
} measuring;

static bool measure_box(void *context, relief_subgrid box, const relief_job *job,
                        relief_error *error)
{
    measuring *all = context;
    relief_source_window window;
    bool done = relief_source_window_read(&window, all->source, box, job, error);
    if (done) {
        relief_field_stats part = relief_field_measure(&window.field, job);
        double valid = relief_subgrid_area(box) - (double)part.voids;
        all->stats.min = fmin(all->stats.min, part.min);
        all->stats.max = fmax(all->stats.max, part.max);
        all->stats.voids += part.voids;
        all->sum += valid > 0 ? part.mean * valid : 0;
    }
    relief_source_window_release(&window);
    return done;
}

bool relief_terrain_source_measure(const relief_terrain_source *source, relief_field_stats *stats,
                                   const relief_job *job, relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return false;
    const relief_field *field = relief_terrain_source_field(source);
    if (field) {
        *stats = relief_field_measure(field, job);
        return true;
    }
    measuring all = {source, {NAN, NAN, NAN, 0}, 0};
    relief_subgrid whole = relief_source_whole(source);
    if (!relief_visit_boxes(whole, MEASURED_SIDE, "measuring", measure_box, &all, job, error))
        return false;
    *stats = all.stats;
    stats->mean = all.sum / (relief_subgrid_area(whole) - (double)stats->voids);
    return true;
}
