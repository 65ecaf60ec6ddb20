#include <relief/survey.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "erode/drainage.h"
#include "field/create.h"

#include <string.h>

/* To within 0.01, and the same on every machine. */
static inline float rough_log2(float value)
{
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    float fraction = (float)(bits & 0x7fffff) * 0x1p-23F;
    return (float)((bits >> 23) - 127) + fraction + 0.3466F * fraction * (1 - fraction);
}

typedef struct mapping {
    const relief_field *source;
    relief_field *map; /* It comes holding the drained areas. */
} mapping;

static void map_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const mapping *all = context;
    float most = rough_log2((float)relief_field_samples(all->map));
    size_t width = (size_t)all->map->width;
    for (size_t k = (size_t)first * width; k < (size_t)end * width; k++) {
        float share = rough_log2(all->map->heights[k]) / most;
        all->map->heights[k] = isnan(all->source->heights[k]) ? NAN : share * share;
    }
}

/* `ground` is `field` with no voids. The map takes over the drainage's areas. */
static relief_field *map_flow(const relief_field *field, const relief_field *ground, bool wrap,
                              const relief_job *job, relief_error *error)
{
    relief_drainage *drainage = relief_drainage_create(ground, wrap, NAN, job, error);
    relief_field *map = drainage ? relief_job_allocate_zeroed(job, 1, sizeof *map, error) : NULL;
    bool done = map && relief_drainage_route(drainage, 1, error);
    if (done) {
        *map = (relief_field){field->width, field->height, field->cell_x, field->cell_y,
                              .heights = drainage->areas};
        drainage->areas = NULL;
        done = relief_place_copy(&map->place, &field->place, error) &&
               relief_parallel_rows(job, "tracing streams", map->width, map->height, map_rows,
                                    &(mapping){field, map}, error);
    }
    relief_drainage_destroy(drainage);
    if (done)
        return map;
    relief_field_destroy(map);
    return NULL;
}

relief_field *relief_flow_map(const relief_field *field, bool wrap, const relief_job *job,
                              relief_error *error)
{
    if (!relief_drainage_fits(field, error))
        return NULL;
    relief_field_stats stats = relief_field_measure(field, job);
    if (stats.voids == 0)
        return map_flow(field, field, wrap, job, error);
    relief_field *ground = relief_job_copy_field(job, field, error);
    if (!ground)
        return NULL;
    /* As the lowest ground, voids are outlets. */
    float lowest = isnan(stats.min) ? 0 : (float)stats.min;
    for (size_t k = 0; k < relief_field_samples(ground); k++)
        ground->heights[k] = isnan(ground->heights[k]) ? lowest : ground->heights[k];
    relief_field *map = map_flow(field, ground, wrap, job, error);
    relief_field_destroy(ground);
    return map;
}
