/* A terrain as a set of files: its heights and, for an engine, its maps, each cut into tiles. */
#include <relief/bake.h>
#include <relief/export.h>
#include <relief/repair.h>
#include <relief/resample.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "io/export/engines.h"
#include "io/export/map_names.h"
#include "io/scene/tables.h"
#include "io/terrain/range.h"
#include "io/writing.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define EASE_SHARE 0.125F /* Of the terrain's longer side. */

#define AT(member) offsetof(relief_export_options, member)

static const relief_option option_list[] = {
    {"for", "unreal|unity|godot", &relief_option_choice, AT(engine),
     .help = "Write what that engine imports, with layer weights and a normal map"},
    {"fit", "pad|crop", &relief_option_choice, AT(fit),
     .help = "How the outline is made to fit the engine's sizes",
     .needs = RELIEF_ANY(RELIEF_IS("for", "unreal|unity"),
                         RELIEF_ALL(RELIEF_IS("for", "godot"), RELIEF_WITH("tiles")))},
    {"tiles", "CxR", &relief_option_size, AT(tiles),
     "Cut into tiles that share their borders and one height range", .min = 1,
     .max = RELIEF_MAX_TILES},
    {"batch", NULL, &relief_option_flag, AT(batch),
     .help = "Sides of 2^n samples, as the Terrain Toolbox's batch import takes",
     .needs = RELIEF_IS("for", "unity")},
    {0},
};

const relief_option_group relief_export_option_group = {"Engines and tiles", option_list};

relief_export_options relief_export_defaults(void)
{
    return (relief_export_options){.engine = RELIEF_ENGINE_NONE,
                                   .writing = relief_write_defaults()};
}

bool relief_export_check(const char *path, const relief_export_options *options,
                         const relief_job *job, relief_error *error)
{
    if (options->engine < RELIEF_ENGINE_NONE || options->engine > RELIEF_ENGINE_GODOT)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job, "`engine`: no such engine"));
    for (int k = 0; k < 2; k++) {
        if (options->tiles[k] < 0 || options->tiles[k] > RELIEF_MAX_TILES)
            return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                               RELIEF_NAMED(job, "`tiles`: at most %d a side"), RELIEF_MAX_TILES);
        if (options->size[k] < 0 || options->size[k] == 1)
            return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                               RELIEF_NAMED(job, "`size`: at least 2 a side"));
    }
    const relief_engine_rules *rules = relief_engine_rules_of(options);
    bool suits = options->engine == RELIEF_ENGINE_NONE;
    for (const char *const *extension = rules->extensions; *extension; extension++)
        suits |= relief_path_ends_with(path, *extension);
    return suits ? relief_field_check_format(path, NULL, error)
                 : relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: for %s, the name must end in %s",
                               path, rules->name, rules->extensions[0]);
}

typedef struct exporting {
    const char *path;
    relief_export_options options;
    const relief_engine_rules *rules;
    relief_tile_names names;
    relief_export *result;
    int frame[2]; /* Samples over all tiles. */
    int overlap;  /* Samples that neighbors share. */
    relief_output *outputs;
    size_t output_count, output_capacity;
    const relief_job *job;
    relief_error *error;
} exporting;

/* One of the two is set. `offset` is where the frame's south-west sample lies in it. */
typedef struct sheet {
    const relief_field *field;
    const relief_image *image;
    const char *name; /* Of an image. */
    int offset[2];
    relief_describe_fn *describe; /* Or NULL. */
} sheet;

/* A tile's own file, relief's sidecar and the engine's. */
enum { OWN_FILE, SIDECAR, SETTINGS, FILES_PER_TILE };

typedef struct window {
    int corner[2], size[2]; /* From the south-west. */
} window;

/* What is beyond the image, to the north or east, repeats its edge. */
static relief_image *crop_image(const relief_image *image, window part, const relief_job *job,
                                relief_error *error)
{
    relief_image *copy = relief_job_create_image(job, part.size[0], part.size[1], image->channels,
                                                 image->type, error);
    size_t pixel = relief_image_stride(image) / (size_t)image->width;
    int first = relief_mini(part.corner[0], image->width - 1);
    int inside = relief_mini(part.size[0], image->width - first);
    for (int j = 0; copy && j < copy->height; j++) {
        const char *from =
            relief_image_row(image, relief_maxi(image->height - 1 - part.corner[1] - j, 0));
        char *to = mempcpy(relief_image_row(copy, copy->height - 1 - j),
                           from + (size_t)first * pixel, (size_t)inside * pixel);
        for (int i = inside; i < copy->width; i++)
            to = mempcpy(to, to - pixel, pixel);
    }
    return copy;
}

/* `numbers` are the column and row in the tile's name. */
static bool write_window(exporting *work, const sheet *whole, window part, const int numbers[2],
                         relief_output *outputs)
{
    relief_error *error = work->error;
    if (whole->image) {
        relief_map_name name;
        if (!relief_name_map(&work->names, whole->name, numbers[0], numbers[1], &name, work->job,
                             error))
            return false;
        relief_image *image = crop_image(whole->image, part, work->job, error);
        bool done = image &&
                    relief_image_write_pending(image, name.path, outputs, work->job, error) &&
                    relief_mark_map(&work->names, &name, outputs, error);
        relief_image_destroy(image);
        return done;
    }
    char path[PATH_MAX];
    relief_tile_name(&work->names, NULL, numbers[0], numbers[1], path);
    relief_field *field = relief_job_crop_field(work->job, whole->field, part.corner[0],
                                                part.corner[1], part.size[0], part.size[1], error);
    bool done = field &&
                relief_field_write_pending(field, path, &work->options.writing, outputs, work->job,
                                           error) &&
                (!work->names.labels || relief_mark_tile(outputs, error));
    relief_field_destroy(field);
    return done;
}

/* The tile's rows are counted from the south. */
static bool write_tile(exporting *work, const sheet *whole, const int tile[2])
{
    const int *tiles = work->result->tiles;
    window part;
    for (int k = 0; k < 2; k++) {
        int span = work->frame[k] - work->overlap;
        int first = span * tile[k] / tiles[k];
        part.corner[k] = whole->offset[k] + first;
        part.size[k] = span * (tile[k] + 1) / tiles[k] - first + work->overlap;
    }
    if (!relief_job_reserve(work->job, &work->outputs, &work->output_capacity,
                            work->output_count + FILES_PER_TILE, sizeof *work->outputs,
                            work->error))
        return false;
    relief_output *outputs =
        memset(work->outputs + work->output_count, 0, FILES_PER_TILE * sizeof *outputs);
    work->output_count += FILES_PER_TILE;
    int row = work->rules->south_first ? tile[1] : tiles[1] - 1 - tile[1];
    bool done = write_window(work, whole, part, (int[]){tile[0], row}, outputs) &&
                (!whole->describe ||
                 whole->describe(outputs->path, part.size, &outputs[SETTINGS], work->error));
    /* There may be more tiles than a process can hold open. */
    for (int k = 0; done && k < FILES_PER_TILE; k++)
        done = !outputs[k].path ||
               (relief_output_close(&outputs[k], work->error) &&
                relief_lines_add(&work->result->files, work->error, "%s", outputs[k].path));
    return done;
}

static bool write_sheet(exporting *work, sheet whole)
{
    for (int row = 0; row < work->result->tiles[1]; row++)
        for (int column = 0; column < work->result->tiles[0]; column++)
            if (!write_tile(work, &whole, (int[]){column, row}))
                return false;
    return true;
}

static bool write_heights(exporting *work, const relief_field *field)
{
    relief_export *result = work->result;
    work->frame[0] = field->width;
    work->frame[1] = field->height;
    result->cell[0] = field->cell_x;
    result->cell[1] = field->cell_y;
    for (int k = 0; k < 2; k++)
        result->size[k] = (work->frame[k] - work->overlap) / result->tiles[k] + work->overlap;
    if (result->size[0] < 2 || result->size[1] < 2)
        return relief_fail(work->error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(work->job, "`tiles`: more than the terrain's %dx%d cells"),
                           field->width - 1, field->height - 1);
    relief_field_stats stats = relief_field_measure(field, work->job);
    if (stats.voids > 0 && result->tiles[0] * result->tiles[1] > 1)
        relief_job_note(
            work->job,
            "the tiles keep %zu voids, which each would fill in its own way: for pieces "
            "that meet, mesh them with `voids = keep`, or cut them with `voids = fill`",
            stats.voids);
    /* One range for all tiles. */
    relief_settle_range(work->options.writing.range, stats);
    memcpy(result->range, work->options.writing.range, sizeof result->range);
    return write_sheet(work, (sheet){.field = field, .describe = work->rules->describe_heights});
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
static relief_field *frame_field(exporting *work, const relief_field *field,
                                 const relief_layout *layout)
{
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
                relief_field_resample_into(field, framed, sampling, work->job, work->error) &&
                relief_field_fill_voids(framed, NULL, work->job, work->error);
    if (done) {
        ease_padding(framed, layout->ground, work->job);
        return framed;
    }
    relief_field_destroy(framed);
    return NULL;
}

static bool write_for_engine(exporting *work, const relief_field *field)
{
    relief_layout layout;
    if (!relief_engine_lay_out(field, &work->options, work->result->tiles, &layout, work->job,
                               work->error))
        return false;
    work->options.writing.south_first = work->rules->south_first;
    work->options.writing.rgb = true;
    work->result->godot.region_size = layout.region_size;
    if (work->options.look)
        work->result->water_level = relief_look_water(work->options.look);
    relief_field *framed = frame_field(work, field, &layout);
    bool done =
        framed && write_heights(work, framed) && write_normals(work, framed) &&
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
    relief_commit_options options = {.guard = work->options.guard};
    keep = keep &&
           relief_find_earlier_tiles(&work->names, work->result->tiles, &options.leftovers,
                                     work->job, work->error) &&
           relief_find_earlier_maps(&work->names, &options.leftovers, work->error);
    keep = relief_output_commit(work->outputs, work->output_count, keep, &options, work->job,
                                work->error);
    relief_lines_release(&options.leftovers);
    return keep;
}

relief_export *relief_field_export(const relief_field *field, const char *path,
                                   const relief_export_options *options, const relief_job *job,
                                   relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    exporting work = {path, options ? *options : relief_export_defaults(), .job = job,
                      .error = error};
    if (!relief_export_check(path, &work.options, job, error))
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
    bool done = work.options.engine == RELIEF_ENGINE_NONE ? write_heights(&work, field)
                                                          : write_for_engine(&work, field);
    if (!commit(&work, done)) {
        relief_export_destroy(work.result);
        work.result = NULL;
    }
    relief_free(work.outputs);
    return work.result;
}

void relief_export_destroy(relief_export *result)
{
    if (!result)
        return;
    relief_lines_release(&result->layers);
    relief_lines_release(&result->files);
    relief_free(result);
}
