#include "export.h"
#include "report.h"

#include <math.h>

static void tell_unreal(invocation *call, const relief_export *result)
{
    const double *scale = result->unreal.scale;
    int quads = result->unreal.section_quads, components = result->unreal.components;
    report_add(call, "{s[fff]sfsisisi}", "scale", scale[0], scale[1], scale[2], "location_z",
               result->unreal.location_z, "section_size", quads, "sections_per_component", 2,
               "components", components);
    command_say(call,
                "In Unreal, choose Landscape mode, Manage, New, Import from File:\n"
                "  Location Z              %.9g\n"
                "  Scale                   %.9g, %.9g, %.9g\n"
                "  Section Size            %dx%d Quads\n"
                "  Sections Per Component  2x2 Sections\n"
                "  Number of Components    %d x %d",
                result->unreal.location_z, scale[0], scale[1], scale[2], quads, quads, components,
                components);
}

static void tell_toolbox(invocation *call, const relief_export *result)
{
    const double *size = result->unity.size;
    command_say(call,
                "In Unity's Terrain Toolbox, choose Create New Terrain, Import Heightmap, Batch:\n"
                "  Total Terrain Width     %.9g\n"
                "  Total Terrain Length    %.9g\n"
                "  Terrain Height          %.9g\n"
                "  Start Position Y        %.9g\n"
                "  Tiles X, Tiles Z        %d, %d\n"
                "  Heightmap Resolution    %d",
                size[0] * result->tiles[0], size[2] * result->tiles[1], size[1],
                result->unity.position_y, result->tiles[0], result->tiles[1], result->size[0] + 1);
}

static void tell_unity(invocation *call, const relief_export *result, bool batch)
{
    const double *size = result->unity.size;
    report_add(call, "{s[fff]sf}", "terrain_size", size[0], size[1], size[2], "position_y",
               result->unity.position_y);
    if (batch) {
        tell_toolbox(call, result);
        return;
    }
    command_say(call,
                "In Unity, choose Terrain Settings, Import Raw:\n"
                "  Depth                   Bit 16\n"
                "  Resolution              %d\n"
                "  Byte Order              Windows\n"
                "  Flip Vertically         off\n"
                "  Terrain Size            %.9g, %.9g, %.9g\n"
                "  Transform, Position Y   %.9g",
                result->size[0], size[0], size[1], size[2], result->unity.position_y);
}

static void tell_godot(invocation *call, const relief_export *result)
{
    const int *position = result->godot.position;
    report_add(call, "{sfsfsis[ii]}", "vertex_spacing", result->godot.vertex_spacing,
               "import_scale", result->godot.import_scale, "region_size", result->godot.region_size,
               "import_position", position[0], position[1]);
    char strides[64] = "";
    if (result->tiles[0] * result->tiles[1] > 1)
        snprintf(strides, sizeof strides, ", plus %d I, %d J for the tile _xI_yJ", result->size[0],
                 result->size[1]);
    command_say(call,
                "In Godot, open Terrain3D's importer.tscn:\n"
                "  Region Size             %d\n"
                "  Vertex Spacing          %.9g\n"
                "  Import Position         %d, %d%s\n"
                "  Import Scale            %.9g\n"
                "  Height Offset           0",
                result->godot.region_size, result->godot.vertex_spacing, position[0], position[1],
                strides, result->godot.import_scale);
}

static void tell_water(invocation *call, const relief_export *result, relief_engine engine)
{
    if (isnan(result->water_level))
        return;
    report_add(call, "{sf}", "water_level", result->water_level);
    command_say(call, "  Water, %-16s %.9g",
                engine == RELIEF_ENGINE_UNREAL ? "Location Z" : "Position Y", result->water_level);
}

static void tell_files(invocation *call, const relief_export *result)
{
    report_add(call, "{sisis[ff]s[ii]soso}", "width", result->size[0], "height", result->size[1],
               "cell", result->cell[0], result->cell[1], "tiles", result->tiles[0],
               result->tiles[1], "files", report_lines(&result->files), "layers",
               report_lines(&result->layers));
    if (!isnan(result->range[0]))
        report_add(call, "{s[ff]}", "range", result->range[0], result->range[1]);
    size_t count = result->files.count;
    int tile_count = result->tiles[0] * result->tiles[1];
    bool tiled = tile_count > 1;
    if (call->part.count > 0)
        command_say(
            call, "Part %d/%d wrote %d of the %dx%d tiles, in %zu files%s%s", call->part.number,
            call->part.count, relief_part_run(call->part, tile_count).count, result->tiles[0],
            result->tiles[1], count, count ? " such as " : "", count ? result->files.items[0] : "");
    else if (tiled)
        command_say(call,
                    "Wrote %dx%d tiles of %dx%d samples, %.9g by %.9g m, in %zu files such as %s",
                    result->tiles[0], result->tiles[1], result->size[0], result->size[1],
                    result->cell[0] * (result->size[0] - 1),
                    result->cell[1] * (result->size[1] - 1), count, result->files.items[0]);
    else
        command_say(call, "Wrote %dx%d samples, %.9g m apart:", result->size[0], result->size[1],
                    result->cell[0]);
    for (size_t k = 0; !tiled && k < count; k++)
        command_say(call, "  %s", result->files.items[k]);
}

static bool write_one_file(invocation *call, const relief_terrain_source *source,
                           const relief_write_options *options)
{
    if (!command_write_source(call, source, options))
        return false;
    report_add(call, "{si si s[ff]}", "width", source->width, "height", source->height, "cell",
               source->cell_x, source->cell_y);
    command_say(call, "%s: %dx%d samples, %.6g x %.6g m apart", call->output, source->width,
                source->height, source->cell_x, source->cell_y);
    return true;
}

bool export_terrain(invocation *call, const relief_terrain_source *source,
                    relief_export_options options)
{
    if (options.engine == RELIEF_ENGINE_NONE && !options.tiles[0])
        return write_one_file(call, source, &options.writing);
    relief_field grid = relief_terrain_source_grid(source);
    if (options.engine != RELIEF_ENGINE_NONE &&
        !relief_scene_load_images(&call->scene, &grid, &call->job, &call->error))
        return false;
    options.look = &call->scene.look;
    options.guard = command_guard(call);
    options.part = call->part;
    relief_export *result =
        relief_terrain_source_export(source, call->output, &options, &call->job, &call->error);
    if (!result)
        return false;
    tell_files(call, result);
    if (options.engine == RELIEF_ENGINE_UNREAL)
        tell_unreal(call, result);
    else if (options.engine == RELIEF_ENGINE_UNITY)
        tell_unity(call, result, options.batch);
    else if (options.engine == RELIEF_ENGINE_GODOT)
        tell_godot(call, result);
    tell_water(call, result, options.engine);
    bool packed = options.engine == RELIEF_ENGINE_UNITY || options.engine == RELIEF_ENGINE_GODOT;
    for (size_t k = 0; packed && k < result->layers.count; k++)
        command_say(call, "  splat%zu, %c               %s", k / 4, "RGBA"[k % 4],
                    result -> layers.items[k]);
    relief_export_destroy(result);
    return true;
}
