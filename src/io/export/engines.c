#include "io/export/engines.h"

#include <relief/vec3.h>

#include "base/naming.h"
#include "base/scalar.h"

#define STEPS 65535.0 /* From black to white. */

#define UNITY_MOST_WIDTH 100000.0 /* Metres. */
#define UNITY_MOST_HEIGHT 10000.0
#define GODOT_LEAST_SPACING 0.25
#define GODOT_MOST_SPACING 100.0

/* Terrain3D's world reaches this many regions from its origin, each way. */
enum { REGIONS_EACH_WAY = 16, LEAST_REGION = 64, USUAL_REGION = 256, LARGEST_REGION = 2048 };

/* The most detail, as a share of a side, that is little to lose for a quarter of the samples. */
#define SLIGHT_LOSS 0.1

/* Height in centimetres = (value - 32768) / 128 × scale z + location z. */
static void fill_in_unreal(relief_export *result, const relief_job *job)
{
    (void)job;
    double step = (result->range[1] - result->range[0]) * 100 / STEPS;
    result->unreal.scale[0] = result->unreal.scale[1] = result->cell[0] * 100;
    result->unreal.scale[2] = step * 128;
    result->unreal.location_z = result->range[0] * 100 + step * 32768;
    result->water_level *= 100;
    int quads = result->size[0] - 1;
    result->unreal.section_quads = quads % 63 == 0 ? 63 : 127;
    result->unreal.components = quads / (2 * result->unreal.section_quads);
}

/* Height = value / 65536 × the terrain's height + its position. */
static void fill_in_unity(relief_export *result, const relief_job *job)
{
    double *size = result->unity.size;
    size[0] = size[2] = result->cell[0] * (result->size[0] - 1);
    size[1] = (result->range[1] - result->range[0]) * 65536 / STEPS;
    result->unity.position_y = result->range[0];
    if (size[0] > UNITY_MOST_WIDTH || size[1] > UNITY_MOST_HEIGHT)
        relief_job_note(job,
                        "Unity's inspector takes terrains up to %.0f m wide and %.0f m high: "
                        "use `tiles`, or divide the three sizes by one number",
                        UNITY_MOST_WIDTH, UNITY_MOST_HEIGHT);
}

/* The Terrain Toolbox divides by 65535. */
static void fill_in_toolbox(relief_export *result, const relief_job *job)
{
    fill_in_unity(result, job);
    result->unity.size[1] = result->range[1] - result->range[0];
}

static void fill_in_godot(relief_export *result, const relief_job *job)
{
    double spacing = relief_clamp(result->cell[0], GODOT_LEAST_SPACING, GODOT_MOST_SPACING);
    result->godot.vertex_spacing = spacing;
    result->godot.import_scale = spacing / result->cell[0];
    result->water_level *= result->godot.import_scale;
    int reach = REGIONS_EACH_WAY * result->godot.region_size;
    for (int k = 0; k < 2; k++)
        result->godot.position[k] = result->size[k] * result->tiles[k] > reach ? -reach : 0;
    if (spacing != result->cell[0])
        relief_job_note(job,
                        "Terrain3D takes cells of %g to %g m, so these numbers show the terrain at "
                        "%.3g times its size; another `size` avoids that",
                        GODOT_LEAST_SPACING, GODOT_MOST_SPACING, result->godot.import_scale);
}

#define UNITY                                                                                      \
    .name = "Unity", .south_first = true, .tile_labels = {"_", "_"}, .sorts_names = true,          \
    .splat_channels = 4

const relief_engine_rules *relief_engine_rules_of(const relief_export_options *options)
{
    static const relief_engine_rules none = {.tile_labels = {"_x", "_y"}};
    static const relief_engine_rules toolbox = {UNITY, .extensions = {".raw"},
                                                .sides = {32, 64, 128, 256, 512, 1024, 2048, 4096},
                                                .fill_in = fill_in_toolbox};
    static const relief_engine_rules all[] = {
        [RELIEF_ENGINE_UNREAL] = {.name = "Unreal",
                                  .extensions = {".png", ".r16", ".raw"},
                                  .sides = {127, 253, 505, 1009, 2017, 4033, 8129},
                                  .tile_labels = {"_x", "_y"},
                                  .green_down = true,
                                  .describe_heights = relief_unreal_describe_raw,
                                  .splat_channels = 1,
                                  .fill_in = fill_in_unreal},
        [RELIEF_ENGINE_UNITY] = {UNITY, .extensions = {".raw", ".r16"},
                                 .sides = {33, 65, 129, 257, 513, 1025, 2049, 4097},
                                 .fill_in = fill_in_unity},
        [RELIEF_ENGINE_GODOT] = {.name = "Godot",
                                 .extensions = {".exr"},
                                 .tile_labels = {"_x", "_y"},
                                 .has_regions = true,
                                 .describe_layers = relief_godot_describe_splat,
                                 .splat_channels = 4,
                                 .fill_in = fill_in_godot},
    };
    if (options->engine == RELIEF_ENGINE_UNITY && options->batch)
        return &toolbox;
    return options->engine == RELIEF_ENGINE_NONE ? &none : &all[options->engine];
}

/* Rounds up, but not for what rounding alone has added. */
static double cells_for(double length, double cell)
{
    return fmax(ceil(length / cell * (1 - 1e-9)), 1);
}

/* Square tiles, of the least legal side that is as fine as was asked. */
static void lay_out_squares(const relief_field *field, const relief_export_options *options,
                            const int tiles[2], relief_layout *layout, const relief_job *job)
{
    const relief_engine_rules *rules = relief_engine_rules_of(options);
    double across = relief_field_extent_x(field) / tiles[0];
    double up = relief_field_extent_y(field) / tiles[1];
    double length = options->fit == RELIEF_FIT_PAD ? fmax(across, up) : fmin(across, up);
    double cells = cells_for(length, fmin(field->cell_x, field->cell_y));
    if (options->size[1] > 0)
        cells = fmax(cells_for(options->size[0] - 1, tiles[0]),
                     cells_for(options->size[1] - 1, tiles[1]));
    else if (options->size[0] > 0)
        cells = cells_for(options->size[0] - 1, relief_maxi(tiles[0], tiles[1]));
    const int *side = rules->sides;
    while (side[1] && side[0] - 1 < cells)
        side++;
    if (*side - 1 < cells)
        relief_job_note(job, "%s takes at most %d samples a side, not %.0f; `tiles` keeps them all",
                        rules->name, *side, cells + 1);
    bool just_past_a_side = side > rules->sides && side[-1] - 1 > cells * (1 - SLIGHT_LOSS);
    if (just_past_a_side && *side - 1 >= cells && options->size[0] == 0)
        relief_job_note(
            job,
            "%d samples a side lose no detail; `size = %d` takes a quarter of the data, "
            "for cells %.2g%% wider than the terrain's",
            *side, relief_maxi(tiles[0], tiles[1]) * (side[-1] - 1) + 1,
            100 * (cells / (side[-1] - 1) - 1));
    layout->cell = length / (*side - 1);
    for (int k = 0; k < 2; k++)
        layout->frame[k] = tiles[k] * (*side - 1) + 1;
}

static double samples_over(double length, double cell)
{
    return fmax(round(length / cell), 1) + 1;
}

static double choose_cell(const relief_field *field, const int size[2], const double extent[2])
{
    if (size[1] > 0)
        return fmin(extent[0] / (size[0] - 1), extent[1] / (size[1] - 1));
    if (size[0] > 0)
        return fmax(extent[0], extent[1]) / (size[0] - 1);
    return fmin(field->cell_x, field->cell_y);
}

/* The least regions of which the world holds enough. Terrain3D puts an import on the corner of a
 * region and replaces every region that it touches, so each tile must be a whole number of them. */
static void lay_out_regions(const double extent[2], relief_fit fit, const int tiles[2],
                            relief_layout *layout)
{
    bool tiled = tiles[0] * tiles[1] > 1;
    bool many = relief_maxi(tiles[0], tiles[1]) > REGIONS_EACH_WAY;
    int regions =
        many ? 2 * REGIONS_EACH_WAY : REGIONS_EACH_WAY; /* Else it starts at the origin. */
    int region = tiled ? LEAST_REGION : USUAL_REGION;
    for (;; region *= 2) {
        for (int k = 0; k < 2; k++) {
            double samples = fmin(samples_over(extent[k], layout->cell), RELIEF_MAX_SIDE + 1);
            int stride = tiled ? region * tiles[k] : 1;
            layout->frame[k] = stride * (int)ceil(samples / stride);
        }
        int longer = relief_maxi(layout->frame[0], layout->frame[1]);
        if (longer <= regions * region || region == LARGEST_REGION)
            break;
    }
    layout->region_size = region;
    double across = extent[0] / (layout->frame[0] - 1);
    double up = extent[1] / (layout->frame[1] - 1);
    if (tiled)
        layout->cell = fit == RELIEF_FIT_PAD ? fmax(across, up) : fmin(across, up);
}

bool relief_engine_lay_out(const relief_field *field, const relief_export_options *options,
                           const int tiles[2], relief_layout *layout, const relief_job *job,
                           relief_error *error)
{
    double extent[2] = {relief_field_extent_x(field), relief_field_extent_y(field)};
    const relief_engine_rules *rules = relief_engine_rules_of(options);
    *layout = (relief_layout){.cell = choose_cell(field, options->size, extent)};
    if (rules->has_regions && relief_maxi(tiles[0], tiles[1]) > 2 * REGIONS_EACH_WAY)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job, "`tiles`: %s takes at most %d a side"), rules->name,
                           2 * REGIONS_EACH_WAY);
    if (rules->has_regions)
        lay_out_regions(extent, options->fit, tiles, layout);
    else
        lay_out_squares(field, options, tiles, layout, job);
    int most = rules->has_regions ? 2 * REGIONS_EACH_WAY * LARGEST_REGION : RELIEF_MAX_SIDE;
    for (int k = 0; k < 2; k++) {
        double samples = samples_over(extent[k], layout->cell);
        if (fmax(samples, layout->frame[k]) > most)
            return relief_fail(
                error, RELIEF_ERROR_LIMIT,
                RELIEF_NAMED(job,
                             "`engine`: square cells would pass the limit of %d samples a side; "
                             "give a smaller `size` or fewer `tiles`"),
                most);
        layout->ground[k] = (int)samples;
        layout->offset[k] = relief_maxi(layout->ground[k] - layout->frame[k], 0) / 2;
    }
    return true;
}
