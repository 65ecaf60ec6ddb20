#include "shading/map_painter.h"

#include "base/memory.h"

enum { MOST_WINDOW_SIDE = 2048, LIGHT_MARGIN = 4 };

/* Of the memory. A sun and a sky take theirs in turn, but for the sky's small copy. */
#define HELD_SHARE 0.4
#define WINDOW_SHARE 0.25
#define LIGHT_SHARE 0.35

/* A copy of the terrain to be lit: its share of the light's memory, and its side over the map's. */
#define COPY_SHARE 0.7
#define LEAST_COPY_SCALE 0.5

/* A window has heights, a filled copy, levels, light and pixels. */
#define WINDOW_SAMPLE_BYTES 22.0
#define SKY_SAMPLE_BYTES 17.0

double relief_painter_megabytes(double samples, bool voids, bool lit)
{
    double swept = lit ? fmin(samples, MOST_SHADOW_SAMPLES) : 0;
    return (samples * (voids ? 7 : 1.5) + swept * (voids ? 14 : 9)) / 1e6;
}

static double count_values(const relief_terrain_source *source, int level)
{
    return relief_subgrid_area(relief_subgrid_coarsen(relief_source_whole(source), level));
}

/* The finest level that fits. For a small map, no finer than a whole terrain's shadows would be. */
static int choose_held_level(const relief_map_painter *painting,
                             const relief_terrain_source *source, bool voids, double megabytes)
{
    bool lit = relief_map_is_lit(painting->order);
    int shorter = relief_mini(source->width, source->height);
    int level = 0;
    for (; (shorter - 1) >> (level + 1) > 0; level++) {
        double values = count_values(source, level);
        bool borrowed = level == 0 && relief_terrain_source_field(source);
        bool swept = lit && level <= painting->level;
        double need = values * (borrowed ? 0 : sizeof(float)) / 1e6 +
                      relief_painter_megabytes(values, voids, swept);
        bool needless = !borrowed && level < painting->level && values > MOST_SHADOW_SAMPLES;
        if (need <= megabytes && !needless)
            break;
    }
    return level;
}

/* Whether the level on which a whole terrain's sky would be found is held, and can be swept. */
static bool holds_sky(const relief_map_painter *painting, const relief_terrain_source *source,
                      double megabytes)
{
    const relief_painter *painter = painting->painter;
    int level = relief_heights_level_within(&painter->heights, painter->most_sky_samples);
    return level >= painting->windowed.held_level &&
           count_values(source, level) * SKY_SAMPLE_BYTES <= megabytes * 1e6;
}

/* Makes `lit` no finer than the map, and takes what that holds off `megabytes`. Light reads each
 * sample many times, so a copy is held, even if that must be somewhat coarser. */
static bool shrink_for_light(relief_map_painter *painting, relief_terrain_source *lit,
                             double *megabytes, const relief_job *job, relief_error *error)
{
    const relief_image *map = &painting->order->image;
    double copy = (double)map->width * map->height * sizeof(float) / 1e6;
    double scale = fmin(sqrt(COPY_SHARE * *megabytes / copy), 1);
    int width = relief_maxi((int)(scale * map->width), 2);
    int height = relief_maxi((int)(scale * map->height), 2);
    if (scale >= LEAST_COPY_SCALE && relief_maxi(width, height) <= RELIEF_MAX_SIDE) {
        *megabytes -= copy * scale * scale;
        painting->copy = relief_terrain_source_resample(lit, width, height, *megabytes, job, error);
        if (painting->copy)
            *lit = relief_field_as_source(painting->copy);
        return painting->copy;
    }
    *megabytes /= 2;
    relief_sampling sampling = relief_sampling_to_size(&painting->grid, map->width, map->height);
    painting->resampler =
        relief_resampler_create(lit, map->width, map->height, sampling, *megabytes, job, error);
    if (painting->resampler)
        *lit = relief_resampler_source(painting->resampler);
    return painting->resampler;
}

static bool prepare_lighting(relief_map_painter *painting, const relief_terrain_source *source,
                             relief_field_stats stats, double megabytes, const relief_job *job,
                             relief_error *error)
{
    relief_terrain_source lit = *source;
    if (painting->level > 0 && !shrink_for_light(painting, &lit, &megabytes, job, error))
        return false;
    relief_painter *painter = painting->painter;
    painting->sun = (relief_lighting){lit, stats, megabytes, .sun = painter->light.direction,
                                      .water = painter->look.water};
    painter->lit = true;
    if (!relief_lighting_prepare(&painting->sun, job, error))
        return false;
    if (holds_sky(painting, source, megabytes))
        return relief_painter_need_sky(painter, job, error);
    painting->sky = (relief_lighting){
        lit, stats, megabytes, .sky = true, .widening = painter->sky_widening, .water = NAN};
    return relief_lighting_prepare(&painting->sky, job, error);
}

static bool make_painter(relief_map_painter *painting, const relief_terrain_source *source,
                         relief_field_stats stats, const relief_job *job, relief_error *error)
{
    const relief_field *field = &painting->grid;
    bool windowed = painting->windowed.held_level > 0;
    if (!windowed)
        field = relief_terrain_source_field(source);
    if (!field)
        field = painting->held = relief_terrain_source_crop(
            source, relief_rect_of(relief_source_whole(source)), job, error);
    painting->painter = field ? relief_painter_create(field, job, error) : NULL;
    return painting->painter &&
           (!windowed || relief_windowed_heights_lend(&painting->windowed, stats, painting->painter,
                                                      job, error));
}

bool relief_map_painter_prepare(relief_map_painter *painting, const relief_map_order *order,
                                const relief_terrain_source *source, relief_field_stats stats,
                                double megabytes, bool all_fits, const relief_job *job,
                                relief_error *error)
{
    painting->order = order;
    painting->grid = relief_terrain_source_grid(source);
    double cells = fmax((source->width - 1.0) / (order->image.width - 1),
                        (source->height - 1.0) / (order->image.height - 1));
    while (cells > WIDEST_STRIDE * (1 << painting->level))
        painting->level++;
    int held =
        all_fits ? 0 : choose_held_level(painting, source, stats.voids > 0, HELD_SHARE * megabytes);
    int side =
        relief_source_window_side(WINDOW_SHARE * megabytes, WINDOW_SAMPLE_BYTES, MOST_WINDOW_SIDE);
    painting->windowed = (relief_windowed_heights){*source, held, side, .overview = NULL};
    bool in_windows = held > painting->level;
    bool lit = relief_map_is_lit(order);
    painting->side = in_windows && cells > 1 ? relief_maxi((int)(side / cells), PATCH_INNER) : side;
    if (!make_painter(painting, source, stats, job, error) ||
        !relief_map_prepare_painter(painting->painter, order, lit && !in_windows, job, error))
        return false;
    return !lit || !in_windows ||
           prepare_lighting(painting, source, stats, LIGHT_SHARE * megabytes, job, error);
}

void relief_map_painter_release(relief_map_painter *painting)
{
    relief_lighting_release(&painting->sun);
    relief_lighting_release(&painting->sky);
    relief_resampler_destroy(painting->resampler);
    relief_field_destroy(painting->copy);
    relief_windowed_heights_release(&painting->windowed, painting->painter);
    relief_painter_destroy(painting->painter);
    relief_field_destroy(painting->held);
}

/* The samples of a grid over the same ground that lie around a box of the map's pixels. */
static relief_subgrid samples_under(const relief_image *map, relief_subgrid pixels,
                                    const relief_terrain_source *grid, int margin)
{
    double across = (grid->width - 1.0) / (map->width - 1);
    double along = (grid->height - 1.0) / (map->height - 1);
    relief_subgrid box = {(int)(pixels.west * across), (int)(pixels.south * along),
                          (int)((pixels.east - 1) * across) + 2,
                          (int)((pixels.north - 1) * along) + 2};
    return relief_subgrid_widen(box, margin, grid->width, grid->height);
}

/* Makes `light` a mipmap of one level, which has bytes for a box of pixels. It stays as it is
 * if the lighting is not in use. */
static bool find_light(const relief_lighting *lighting, const relief_image *map,
                       relief_subgrid pixels, relief_mipmap *light, const relief_job *job,
                       relief_error *error)
{
    const relief_terrain_source *grid = &lighting->source;
    if (!grid->read)
        return true;
    relief_subgrid box = samples_under(map, pixels, grid, LIGHT_MARGIN);
    size_t count = (size_t)relief_subgrid_area(box);
    void *values = relief_job_allocate(job, count, lighting->sky ? sizeof(uint16_t) : 1, error);
    relief_mipmap_release(light);
    *light = (relief_mipmap){
        .edge = EDGE_CLAMP,
        .filter = FILTER_CUBIC,
        .level_count = 1,
        .west = (box.west - 0.5) * grid->cell_x,
        .south = (box.south - 0.5) * grid->cell_y,
        .step_x = grid->cell_x,
        .step_y = grid->cell_y,
        .levels[0] = {box.east - box.west, box.north - box.south, .values = values}};
    if (!values || !relief_lighting_read(lighting, box, values, job, error))
        return false;
    for (size_t k = 0; lighting->sky && k < count; k++)
        ((uint8_t *)values)[k] = (uint8_t)(((const uint16_t *)values)[k] >> 8);
    return true;
}

bool relief_map_painter_light(relief_map_painter *painting, relief_subgrid pixels,
                              const relief_job *job, relief_error *error)
{
    const relief_image *map = &painting->order->image;
    return find_light(&painting->sun, map, pixels, &painting->painter->shadows, job, error) &&
           find_light(&painting->sky, map, pixels, &painting->painter->sky, job, error);
}

static bool move_to(relief_map_painter *painting, const relief_map_part *part,
                    const relief_job *job, relief_error *error)
{
    relief_windowed_heights *windowed = &painting->windowed;
    relief_subgrid box = samples_under(&painting->order->image, relief_map_painted_box(part->box),
                                       &windowed->source, 0);
    int coarsest = relief_maxi(painting->level + 1, relief_curvature_levels[CURVATURE_SCALES - 1]);
    return relief_windowed_heights_move(windowed, box, coarsest, job, error);
}

bool relief_map_painter_paint(relief_map_painter *painting, const relief_map_part *part,
                              const relief_job *job, relief_error *error)
{
    bool weights = painting->order->map == RELIEF_MAP_SPLAT;
    if ((painting->windowed.held_level > painting->level && !move_to(painting, part, job, error)) ||
        !relief_map_paint(painting->painter, part, weights, job, error))
        return false;
    if (!weights && part->images[0]->channels == 4)
        relief_map_mark_voids(&painting->painter->given, part, job);
    return true;
}
