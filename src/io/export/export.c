/* A terrain as a set of files: its heights and, for an engine, its maps, each cut into tiles. */
#include <relief/bake.h>
#include <relief/export.h>
#include <relief/repair.h>
#include <relief/resample.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "base/stretch.h"
#include "field/check.h"
#include "field/create.h"
#include "field/resampler.h"
#include "field/source.h"
#include "io/export/engines.h"
#include "io/export/map_names.h"
#include "io/terrain/range.h"
#include "io/writing.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define EASE_SHARE 0.125F /* Of the terrain's longer side. */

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
    relief_output *outputs;
    size_t output_count, output_capacity;
    relief_lines other_parts; /* Their files. */
    const relief_job *job;
    relief_error *error;
} exporting;

/* One of the two is set. `offset` is where the frame's south-west sample lies in it. */
typedef struct sheet {
    const relief_terrain_source *heights;
    const relief_image *image;
    const char *name; /* Of an image. */
    int offset[2];
    relief_describe_fn *describe; /* Or NULL. */
} sheet;

/* A tile's own file, relief's sidecar and the engine's. */
enum { OWN_FILE, SIDECAR, SETTINGS, FILES_PER_TILE };

/* What is beyond the image, to the north or east, repeats its edge. */
static relief_image *crop_image(const relief_image *image, relief_rect part, const relief_job *job,
                                relief_error *error)
{
    relief_image *copy =
        relief_job_create_image(job, part.width, part.height, image->channels, image->type, error);
    size_t pixel = relief_image_stride(image) / (size_t)image->width;
    int first = relief_mini(part.column, image->width - 1);
    int inside = relief_mini(part.width, image->width - first);
    for (int j = 0; copy && j < copy->height; j++) {
        const char *from =
            relief_image_row(image, relief_maxi(image->height - 1 - part.row - j, 0));
        char *to = mempcpy(relief_image_row(copy, copy->height - 1 - j),
                           from + (size_t)first * pixel, (size_t)inside * pixel);
        for (int i = inside; i < copy->width; i++)
            to = mempcpy(to, to - pixel, pixel);
    }
    return copy;
}

typedef struct tile {
    relief_rect rect; /* In its sheet. */
    int column, row;  /* In its name. */
} tile;

/* Items go row by row from the south-west. */
static tile find_tile(const exporting *work, const sheet *whole, int item)
{
    const int *tiles = work->result->tiles;
    int at[2] = {item % tiles[0], item / tiles[0]};
    int corner[2];
    int size[2];
    for (int k = 0; k < 2; k++) {
        int span = work->frame[k] - work->overlap;
        int first = relief_tile_start(span, at[k], tiles[k]);
        corner[k] = whole->offset[k] + first;
        size[k] = relief_tile_start(span, at[k] + 1, tiles[k]) - first + work->overlap;
    }
    int row = work->rules->south_first ? at[1] : tiles[1] - 1 - at[1];
    return (tile){{corner[0], corner[1], size[0], size[1]}, at[0], row};
}

static bool write_map_tile(exporting *work, const sheet *whole, tile part, relief_output *outputs,
                           const relief_job *job)
{
    relief_error *error = work->error;
    relief_map_name name;
    if (!relief_name_map(&work->names, whole->name, part.column, part.row, &name, job, error))
        return false;
    relief_image *image = crop_image(whole->image, part.rect, job, error);
    bool done = image && relief_image_write_pending(image, name.path, outputs, job, error) &&
                relief_mark_map(&work->names, &name, outputs, error);
    relief_image_destroy(image);
    return done;
}

/* A 16-bit tile of unknown heights is measured before it is written, so it is held if it fits. */
static bool write_heights_tile(exporting *work, const sheet *whole, tile part,
                               relief_output *outputs, const relief_job *job)
{
    char path[PATH_MAX];
    relief_tile_name(&work->names, NULL, part.column, part.row, path);
    const relief_write_options *writing = &work->options.writing;
    relief_cutout cutout;
    relief_terrain_source heights = relief_cutout_open(&cutout, whole->heights, part.rect);
    relief_field *field = NULL;
    if (!work->floats && !writing->stats &&
        relief_write_may_hold(writing, part.rect.width, part.rect.height)) {
        field = relief_terrain_source_crop(whole->heights, part.rect, job, work->error);
        if (!field)
            return false;
        heights = relief_field_as_source(field);
    }
    bool done =
        relief_terrain_source_write_pending(&heights, path, writing, outputs, job, work->error) &&
        (!work->names.labels || relief_mark_tile(outputs, work->error));
    relief_field_destroy(field);
    return done;
}

static bool write_tile(exporting *work, const sheet *whole, tile part, const relief_job *job)
{
    if (!relief_job_reserve(job, &work->outputs, &work->output_capacity,
                            work->output_count + FILES_PER_TILE, sizeof *work->outputs,
                            work->error))
        return false;
    relief_output *outputs =
        memset(work->outputs + work->output_count, 0, FILES_PER_TILE * sizeof *outputs);
    work->output_count += FILES_PER_TILE;
    int size[2] = {part.rect.width, part.rect.height};
    bool done =
        (whole->heights ? write_heights_tile : write_map_tile)(work, whole, part, outputs, job) &&
        (!whole->describe || whole->describe(outputs->path, size, &outputs[SETTINGS], work->error));
    /* There may be more tiles than a process can hold open. */
    for (int k = 0; done && k < FILES_PER_TILE; k++)
        done = !outputs[k].path ||
               (relief_output_close(&outputs[k], work->error) &&
                relief_lines_add(&work->result->files, work->error, "%s", outputs[k].path));
    return done;
}

static bool leave_to_other_part(exporting *work, const sheet *whole, tile part)
{
    relief_map_name name;
    if (whole->heights)
        relief_tile_name(&work->names, NULL, part.column, part.row, name.path);
    else if (!relief_name_map(&work->names, whole->name, part.column, part.row, &name, NULL,
                              work->error))
        return false;
    return relief_lines_add(&work->other_parts, work->error, "%s", name.path);
}

static bool write_sheet(exporting *work, sheet whole)
{
    int count = work->result->tiles[0] * work->result->tiles[1];
    relief_run own = relief_part_run(work->options.part, count);
    relief_stretch stretch;
    relief_job job = relief_stretch_job(&stretch, work->job, "writing");
    job.note = relief_stretch_note;
    bool done = true;
    for (int item = 0; done && item < count; item++) {
        tile part = find_tile(work, &whole, item);
        if (relief_part_has(work->options.part, item, count)) {
            relief_stretch_advance(&stretch, (item + 1.0 - own.first) / own.count, "writing");
            done = write_tile(work, &whole, part, &job);
        } else {
            done = leave_to_other_part(work, &whole, part);
        }
    }
    return relief_stretch_end(&stretch, done, work->error);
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
                       (sheet){.heights = heights, .describe = work->rules->describe_heights});
}

static bool write_normals(exporting *work, const relief_field *field)
{
    relief_bake_options baking = relief_bake_defaults();
    baking.green_down = work->rules->green_down;
    relief_image *image =
        relief_bake(field, RELIEF_MAP_NORMAL, NULL, &baking, work->job, work->error);
    bool done = image && write_sheet(work, (sheet){.image = image, .name = "normal"});
    relief_image_destroy(image);
    return done;
}

/* The weights are baked at `size`, and the frame lies at `offset` in them. */
static bool write_layers(exporting *work, const relief_field *field, const int size[2],
                         const int offset[2])
{
    relief_bake_options baking = relief_bake_defaults();
    memcpy(baking.size, size, sizeof baking.size);
    int channels = work->rules->splat_channels;
    relief_splat *splat =
        relief_bake_splat(field, channels, work->options.look, &baking, work->job, work->error);
    bool done = splat;
    for (int k = 0; done && k < splat->layer_count; k++) {
        const char *name = splat->names[k];
        done = channels > 1 || strcasecmp(name, "normal") != 0 ||
               relief_fail(work->error, RELIEF_ERROR_DATA,
                           "a layer named %s would replace the normal map; rename it", name);
        done = done && relief_lines_add(&work->result->layers, work->error, "%s", name);
    }
    for (int k = 0; done && k < splat->image_count; k++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "splat%d", k);
        done = write_sheet(work, (sheet){.image = splat->images[k],
                                         .name = channels > 1 ? numbered : splat->names[k],
                                         .offset = {offset[0], offset[1]},
                                         .describe = work->rules->describe_layers});
    }
    relief_splat_destroy(splat);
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

/* Padding starts as the terrain's edge drawn outward. This eases it down to the lowest height. */
static void ease_padding(relief_field *framed, const int ground[2], const relief_job *job)
{
    if (framed->width <= ground[0] && framed->height <= ground[1])
        return;
    float lowest = (float)relief_field_measure(framed, job).min;
    float per_sample = 1 / (EASE_SHARE * (float)relief_maxi(ground[0], ground[1]));
    for (int j = 0; j < framed->height; j++) {
        float *row = relief_field_row(framed, j);
        for (int i = j < ground[1] ? ground[0] : 0; i < framed->width; i++) {
            int beyond = relief_maxi(i - ground[0], j - ground[1]) + 1;
            float share = relief_minf((float)beyond * per_sample, 1);
            row[i] = relief_mixf(lowest, row[i], 1 - relief_smoothstepf(share));
        }
    }
}

/* The terrain on the layout's cells. */
static relief_field *frame_field(exporting *work, const relief_terrain_source *source,
                                 const relief_layout *layout)
{
    const relief_field grid = relief_terrain_source_grid(source), *field = &grid;
    relief_field *framed = relief_job_create_field(work->job, layout->frame[0], layout->frame[1],
                                                   layout->cell, layout->cell, work->error);
    double step_x = layout->cell / field->cell_x, step_y = layout->cell / field->cell_y;
    relief_sampling sampling = {layout->offset[0] * step_x, layout->offset[1] * step_y, step_x,
                                step_y, false};
    const relief_place *from = &field->place;
    relief_place place = *from;
    place.x += sampling.x * from->step_x;
    place.y += sampling.y * from->step_y;
    place.step_x *= step_x;
    place.step_y *= step_y;
    bool done = framed && relief_place_copy(&framed->place, &place, work->error) &&
                relief_terrain_source_resample_into(source, framed, sampling,
                                                    relief_write_share(&work->options.writing) / 2,
                                                    work->job, work->error) &&
                relief_field_fill_voids(framed, NULL, work->job, work->error);
    if (done) {
        ease_padding(framed, layout->ground, work->job);
        return framed;
    }
    relief_field_destroy(framed);
    return NULL;
}

static bool write_for_engine(exporting *work, const relief_terrain_source *source)
{
    relief_layout layout;
    relief_field grid = relief_terrain_source_grid(source);
    const relief_field *field = relief_terrain_source_field(source);
    if (!field && is_painted(work->options.look))
        return relief_fail(work->error, RELIEF_ERROR_LIMIT, "painted layers need the whole map");
    work->options.writing.stats = NULL;
    if (!relief_engine_lay_out(&grid, &work->options, work->result->tiles, &layout, work->job,
                               work->error))
        return false;
    work->options.writing.south_first = work->rules->south_first;
    work->options.writing.rgb = true;
    work->result->godot.region_size = layout.region_size;
    if (work->options.look)
        work->result->water_level = relief_look_water(work->options.look);
    relief_field *framed = frame_field(work, source, &layout);
    relief_terrain_source heights = framed ? relief_field_as_source(framed) : *source;
    bool done =
        framed && write_heights(work, &heights) && write_normals(work, framed) &&
        (is_painted(work->options.look) ? write_layers(work, field, layout.ground, layout.offset)
                                        : write_layers(work, framed, layout.frame, (int[2]){0}));
    relief_field_destroy(framed);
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

static bool commit(exporting *work, bool keep)
{
    relief_commit_options options = {.guard = work->options.guard,
                                     .other_parts = work->other_parts};
    keep = keep &&
           relief_find_earlier_tiles(&work->names, work->result->tiles, &options.leftovers,
                                     work->job, work->error) &&
           relief_find_earlier_maps(&work->names, &options.leftovers, work->error);
    keep = relief_output_commit(work->outputs, work->output_count, keep, &options, work->job,
                                work->error);
    relief_lines_release(&options.leftovers);
    relief_lines_release(&work->other_parts);
    return keep;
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
    const int *tiles = work.options.tiles;
    work.result->tiles[0] = relief_maxi(tiles[0], 1);
    work.result->tiles[1] = tiles[0] && tiles[1] ? tiles[1] : work.result->tiles[0];
    work.result->water_level = NAN;
    work.names = choose_names(&work);
    bool done = work.options.engine == RELIEF_ENGINE_NONE ? write_heights(&work, source)
                                                          : write_for_engine(&work, source);
    if (!commit(&work, done)) {
        relief_export_destroy(work.result);
        work.result = NULL;
    }
    relief_free(work.outputs);
    return work.result;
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
