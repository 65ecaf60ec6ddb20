/* A terrain as a set of files: its heights and, for an engine, its maps, each cut into tiles. */
#include <relief/bake.h>
#include <relief/export.h>

#include "base/memory.h"
#include "base/naming.h"
#include "field/check.h"
#include "field/windows.h"
#include "io/export/framing.h"
#include "io/export/map_names.h"
#include "io/export/tile_set.h"
#include "io/image/baked.h"
#include "io/terrain/range.h"
#include "io/writing.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct exporting {
    const char *path;
    relief_export_options options;
    const relief_engine_rules *rules;
    relief_tile_names names;
    relief_export *result;
    int frame[2]; /* Samples over all tiles. */
    int overlap;  /* Samples that neighbors share. */
    bool floats;  /* Of the heights' format. */
    relief_field_stats stats;
    relief_tile_set set;
    const relief_job *job;
    relief_error *error;
} exporting;

/* The heights, or one map. */
typedef struct sheet {
    exporting *work;
    const relief_terrain_source *heights; /* NULL for a map. */
    relief_baked_part map;
    const char *name;             /* Of a map. */
    int offset[2];                /* Where the frame's south-west sample lies in it. */
    relief_describe_fn *describe; /* Or NULL. */
    relief_map_name chosen;       /* For the map's tile at hand. */
} sheet;

/* A tile's own file, relief's sidecar and the engine's. */
enum { OWN_FILE, SIDECAR, SETTINGS, FILES_PER_TILE };

static bool name_tile(void *context, const int tile[2], char path[PATH_MAX], const relief_job *job,
                      relief_error *error)
{
    sheet *whole = context;
    const exporting *work = whole->work;
    int row = work->rules->south_first ? tile[1] : work->set.tiles[1] - 1 - tile[1];
    if (whole->heights) {
        relief_tile_name(&work->names, NULL, tile[0], row, path);
        return true;
    }
    if (!relief_name_map(&work->names, whole->name, tile[0], row, &whole->chosen, job, error))
        return false;
    memcpy(path, whole->chosen.path, PATH_MAX);
    return true;
}

static relief_rect find_tile(const sheet *whole, const int tile[2])
{
    const exporting *work = whole->work;
    int corner[2];
    int size[2];
    for (int k = 0; k < 2; k++) {
        int span = work->frame[k] - work->overlap;
        int first = relief_tile_start(span, tile[k], work->set.tiles[k]);
        corner[k] = whole->offset[k] + first;
        size[k] = relief_tile_start(span, tile[k] + 1, work->set.tiles[k]) - first + work->overlap;
    }
    return (relief_rect){corner[0], corner[1], size[0], size[1]};
}

static bool write_map_tile(const sheet *whole, relief_rect rect, const char *path,
                           relief_output *outputs, const relief_job *job, relief_error *error)
{
    relief_baked_part part = whole->map;
    part.rect = rect;
    return relief_baked_write_pending(&part, path, outputs, job, error) &&
           relief_mark_map(&whole->work->names, &whole->chosen, outputs, error);
}

/* A 16-bit tile of unknown heights is measured before it is written, so it is held if it fits. */
static bool write_heights_tile(const sheet *whole, relief_rect rect, const char *path,
                               relief_output *outputs, const relief_job *job, relief_error *error)
{
    const exporting *work = whole->work;
    const relief_write_options *writing = &work->options.writing;
    relief_cutout cutout;
    relief_terrain_source heights = relief_cutout_open(&cutout, whole->heights, rect);
    relief_field *field = NULL;
    if (!work->floats && !writing->stats &&
        relief_write_may_hold(writing, rect.width, rect.height)) {
        field = relief_terrain_source_crop(whole->heights, rect, job, error);
        if (!field)
            return false;
        heights = relief_field_as_source(field);
    }
    bool done = relief_terrain_source_write_pending(&heights, path, writing, outputs, job, error) &&
                (!work->names.labels || relief_mark_tile(outputs, error));
    relief_field_destroy(field);
    return done;
}

static bool write_tile(void *context, const int tile[2], const char *path, const relief_job *job,
                       relief_error *error)
{
    const sheet *whole = context;
    relief_rect rect = find_tile(whole, tile);
    int size[2] = {rect.width, rect.height};
    relief_output *outputs = relief_tile_set_add(&whole->work->set, FILES_PER_TILE, job, error);
    if (!outputs)
        return false;
    bool done = whole->heights ? write_heights_tile(whole, rect, path, outputs, job, error)
                               : write_map_tile(whole, rect, path, outputs, job, error);
    return done && (!whole->describe || whole->describe(path, size, &outputs[SETTINGS], error));
}

static bool write_sheet(exporting *work, sheet *whole)
{
    whole->work = work;
    return relief_tile_set_write_named(&work->set, name_tile, write_tile, whole, work->job,
                                       work->error);
}

/* One range serves all tiles. A source is not read for it where it would change no file. */
static bool settle_range(exporting *work, const relief_terrain_source *heights,
                         relief_field_stats *stats)
{
    relief_write_options *writing = &work->options.writing;
    bool needed = !work->floats && (isnan(writing->range[0]) || isnan(writing->range[1]));
    bool known = writing->stats || needed || relief_terrain_source_field(heights);
    if (writing->stats)
        *stats = *writing->stats;
    else if (known && !relief_terrain_source_measure(heights, stats, work->job, work->error))
        return false;
    if (known)
        relief_settle_range(writing->range, *stats);
    memcpy(work->result->range, writing->range, sizeof writing->range);
    bool serves_each_tile =
        known && stats->voids == 0 && !relief_range_clips(writing->range, *stats);
    writing->stats = serves_each_tile ? stats : NULL;
    return true;
}

static bool write_heights(exporting *work, const relief_terrain_source *heights)
{
    relief_export *result = work->result;
    work->frame[0] = heights->width;
    work->frame[1] = heights->height;
    result->cell[0] = heights->cell_x;
    result->cell[1] = heights->cell_y;
    for (int k = 0; k < 2; k++)
        result->size[k] = (work->frame[k] - work->overlap) / result->tiles[k] + work->overlap;
    if (result->size[0] < 2 || result->size[1] < 2)
        return relief_fail(work->error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(work->job, "`tiles`: more than the terrain's %dx%d cells"),
                           heights->width - 1, heights->height - 1);
    if (!relief_write_check(work->path, &work->options.writing, result->size[0], result->size[1],
                            work->job, work->error) ||
        !settle_range(work, heights, &work->stats))
        return false;
    if (work->stats.voids > 0 && result->tiles[0] * result->tiles[1] > 1)
        relief_job_note(
            work->job,
            "the tiles keep %zu voids, which each would fill in its own way: for pieces "
            "that meet, mesh them with `voids = keep`, or cut them with `voids = fill`",
            work->stats.voids);
    return write_sheet(work,
                       &(sheet){.heights = heights, .describe = work->rules->describe_heights});
}

static bool write_normals(exporting *work, const relief_framing *framing, double megabytes)
{
    relief_bake_options baking = relief_bake_defaults();
    baking.green_down = work->rules->green_down;
    relief_baker *baker = relief_baker_create(&framing->source, framing->stats, RELIEF_MAP_NORMAL,
                                              megabytes, NULL, &baking, work->job, work->error);
    bool done = baker && write_sheet(work, &(sheet){.map.baker = baker, .name = "normal"});
    relief_baker_destroy(baker);
    return done;
}

static bool list_layers(exporting *work, const relief_map_layout *splat)
{
    for (int k = 0; k < splat->layer_count; k++) {
        const char *name = splat->names[k];
        if (work->rules->splat_channels == 1 && strcasecmp(name, "normal") == 0)
            return relief_fail(work->error, RELIEF_ERROR_DATA,
                               "a layer named %s would replace the normal map; rename it", name);
        if (!relief_lines_add(&work->result->layers, work->error, "%s", name))
            return false;
    }
    return true;
}

/* The weights are baked at `size`, and the frame lies at `offset` in them. */
static bool write_layers(exporting *work, const relief_terrain_source *source,
                         relief_field_stats stats, const int size[2], const int offset[2],
                         double megabytes)
{
    relief_bake_options baking = relief_bake_defaults();
    memcpy(baking.size, size, sizeof baking.size);
    relief_baker *baker = relief_baker_create(source, stats, RELIEF_MAP_SPLAT, megabytes,
                                              work->options.look, &baking, work->job, work->error);
    if (!baker)
        return false;
    const relief_map_layout *splat = relief_baker_layout(baker);
    bool gray = work->rules->splat_channels == 1;
    int channels = splat->image.channels;
    bool done = list_layers(work, splat);
    for (int k = 0; done && k < splat->layer_count; k += work->rules->splat_channels) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "splat%d", k / channels);
        sheet whole = {.map = {baker, k / channels, .channel = gray ? 1 + k % channels : 0},
                       .name = gray ? splat->names[k] : numbered,
                       .offset = {offset[0], offset[1]},
                       .describe = work->rules->describe_layers};
        done = write_sheet(work, &whole);
    }
    relief_baker_destroy(baker);
    return done;
}

/* Whether the user's images place the layers. Those stretch over the ground, not the frame. */
static bool is_painted(const relief_look *look)
{
    bool painted = look && look->splats[0];
    for (int k = 0; look && k < look->layer_count; k++)
        painted |= look->layers[k].mask != NULL;
    return painted;
}

/* Of the terrain itself, which the caller may have measured. */
static bool measure_terrain(const exporting *work, const relief_terrain_source *source,
                            const relief_field_stats *known, relief_field_stats *stats)
{
    if (known)
        *stats = *known;
    return known || relief_terrain_source_measure(source, stats, work->job, work->error);
}

static bool write_for_engine(exporting *work, const relief_terrain_source *source)
{
    relief_layout layout;
    relief_field grid = relief_terrain_source_grid(source);
    if (!relief_engine_lay_out(&grid, &work->options, work->result->tiles, &layout, work->job,
                               work->error))
        return false;
    relief_write_options *writing = &work->options.writing;
    const relief_field_stats *known = writing->stats;
    writing->south_first = work->rules->south_first;
    writing->rgb = true;
    work->result->godot.region_size = layout.region_size;
    if (work->options.look)
        work->result->water_level = relief_look_water(work->options.look);
    double budget = 2 * relief_write_share(writing);
    double spare = fmax(budget - relief_source_megabytes(source), budget / 2);
    bool painted = is_painted(work->options.look);
    relief_framing framing;
    writing->stats = &framing.stats;
    bool done = relief_framing_open(&framing, source, &layout, work->path, writing, work->job,
                                    work->error) &&
                write_heights(work, &framing.source) && write_normals(work, &framing, spare) &&
                (painted || write_layers(work, &framing.source, framing.stats, layout.frame,
                                         (int[2]){0}, spare));
    relief_framing_release(&framing);
    writing->stats = NULL;
    relief_field_stats stats;
    done = done &&
           (!painted || (measure_terrain(work, source, known, &stats) &&
                         write_layers(work, source, stats, layout.ground, layout.offset, budget)));
    if (done)
        work->rules->fill_in(work->result, work->job);
    return done;
}

static relief_tile_names choose_names(const exporting *work)
{
    const int *tiles = work->result->tiles;
    int digits = snprintf(NULL, 0, "%d", relief_maxi(tiles[0], tiles[1]) - 1);
    return (relief_tile_names){work->path, work->options.tiles[0] ? work->rules->tile_labels : NULL,
                               work->rules->sorts_names ? digits : 1};
}

static bool write_all(exporting *work, const relief_terrain_source *source)
{
    const relief_export_options *options = &work->options;
    relief_export *result = work->result;
    relief_tile_options cutting = {{options->tiles[0], options->tiles[1]},
                                   options->part,
                                   options->guard,
                                   .files = &result->files};
    if (!relief_tile_set_begin(&work->set, &cutting, work->job, work->error))
        return false;
    memcpy(result->tiles, work->set.tiles, sizeof result->tiles);
    result->water_level = NAN;
    work->names = choose_names(work);
    relief_lines *leftovers = &work->set.placing.leftovers;
    return (options->engine == RELIEF_ENGINE_NONE ? write_heights(work, source)
                                                  : write_for_engine(work, source)) &&
           relief_find_earlier_tiles(&work->names, result->tiles, leftovers, work->job,
                                     work->error) &&
           relief_find_earlier_maps(&work->names, leftovers, work->error);
}

relief_export *relief_terrain_source_export(const relief_terrain_source *source, const char *path,
                                            const relief_export_options *options,
                                            const relief_job *job, relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return NULL;
    exporting work = {path, options ? *options : relief_export_defaults(), .job = job,
                      .error = error};
    if (!relief_export_check(path, &work.options, job, error) ||
        !relief_field_check_format(path, &work.floats, error))
        return NULL;
    work.rules = relief_engine_rules_of(&work.options);
    work.overlap = !work.rules->has_regions;
    work.result = relief_job_allocate_zeroed(job, 1, sizeof *work.result, error);
    if (!work.result)
        return NULL;
    if (relief_tile_set_commit(&work.set, write_all(&work, source), job, error))
        return work.result;
    relief_export_destroy(work.result);
    return NULL;
}

relief_export *relief_field_export(const relief_field *field, const char *path,
                                   const relief_export_options *options, const relief_job *job,
                                   relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_terrain_source source = relief_field_as_source(field);
    return relief_terrain_source_export(&source, path, options, job, error);
}

void relief_export_destroy(relief_export *result)
{
    if (!result)
        return;
    relief_lines_release(&result->layers);
    relief_lines_release(&result->files);
    relief_free(result);
}
