#include "character_info.h"
#include "io/scene/contents.h"
#include "io/scene/tables.h"
#include "needs.h"
#include "report.h"
#include "terrain.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const whole_job scoring = {"--scores", 7, 7, NULL};

typedef struct info_settings {
    bool scores;
} info_settings;

static const relief_option options[] = {
    {"scores", NULL, &relief_option_flag, offsetof(info_settings, scores),
     .help = "Add Olsen's scores for erosion, units, buildings and games", .needs = &needs_terrain},
    {0},
};

static const relief_option_group info_options = {"Describing", options};

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_TERRAIN] = &needs_terrain,
    [RELIEF_TRAIT_CHARACTER] = &needs_character_file,
    [RELIEF_TRAIT_CLIP] = &needs_moving_clip,
};

static void tell_source(invocation *call)
{
    static const char *const encodings[] = {"gray", "gray", "terrain-rgb", "terrarium"};
    const relief_description *source = &call->source;
    if (call->input_count == 0) {
        command_say(call, "Terrain    %s",
                    relief_scene_is_demo(&call->scene) ? "the demo world" : "generated");
        return;
    }
    bool encoded = source->encoding > RELIEF_ENCODING_GRAY;
    if (call->input_count == 1)
        command_say(call, "File       %s", call->inputs[0]);
    else
        command_say(call, "Files      %s and %d more", call->inputs[0], call->input_count - 1);
    command_say(call, "Format     %s, %s%s%s", source->format, source->samples,
                encoded ? ", as " : "", encoded ? encodings[source->encoding] : "");
    report_add(call, "{ss ss ss so sb sb}", "format", source->format, "samples", source->samples,
               "encoding", encodings[source->encoding], "step",
               source->step > 0 ? json_real(source->step) : json_null(), "cell_assumed",
               source->cell_assumed, "heights_assumed", source->heights_assumed);
}

static void tell_streaming(invocation *call, const relief_scene_terrain *terrain)
{
    bool streamed = !terrain->field;
    const relief_terrain_source *source = &terrain->source;
    double megabytes = (double)source->width * source->height * sizeof(float) / 1e6;
    if (source->endless)
        command_say(call,
                    "Endless    %.9g km each way from the origin; what follows is of the samples "
                    "that start there",
                    RELIEF_ENDLESS_REACH * fmin(source->cell_x, source->cell_y) / 1e3);
    else if (streamed)
        command_say(call, "Memory     streamed within %.6g MB; its heights alone take %.6g MB",
                    round(relief_read_memory(&call->scene.reading)), ceil(megabytes));
    report_add(call, "{sb sb}", "streamed", streamed, "endless", source->endless);
}

static void tell_ground(invocation *call, const relief_field *field, relief_field_stats stats)
{
    const relief_description *source = &call->source;
    double extent[2] = {relief_field_extent_x(field), relief_field_extent_y(field)};
    double unit = fmax(extent[0], extent[1]) >= 1e4 ? 1e3 : 1;
    if (source->cropped)
        command_say(call, "Size       %d x %d samples, cut from %d x %d", field->width,
                    field->height, source->width, source->height);
    else
        command_say(call, "Size       %d x %d samples", field->width, field->height);
    command_say(call, "Cells      %.6g x %.6g m%s", field->cell_x, field->cell_y,
                source->cell_assumed ? " (assumed)" : "");
    command_say(call, "Ground     %.5g x %.5g %s", extent[0] / unit, extent[1] / unit,
                unit > 1 ? "km" : "m");
    command_say(call, "Heights    %.6g to %.6g m, mean %.6g m", stats.min, stats.max, stats.mean);
    report_add(call, "{si si sf sf sf sI s[ff] s[ff]}", "width", field->width, "height",
               field->height, "min", stats.min, "max", stats.max, "mean", stats.mean, "voids",
               (json_int_t)stats.voids, "cell", field->cell_x, field->cell_y, "extent", extent[0],
               extent[1]);
}

static void tell_place(invocation *call, const relief_field *field)
{
    const relief_description *source = &call->source;
    const relief_place *place = &field->place;
    if (place->step_x == 0)
        return;
    double east = place->x + (field->width - 1) * place->step_x;
    double north = place->y + (field->height - 1) * place->step_y;
    relief_crs_name system = {0};
    bool known = place->crs && relief_place_identify(place, &system, NULL);
    char code[32] = "";
    if (system.epsg > 0)
        snprintf(code, sizeof code, " (EPSG:%d)", system.epsg);
    command_say(call, "Map        %s%s: x %.10g to %.10g, y %.10g to %.10g",
                known        ? system.name
                : place->crs ? "unknown system"
                             : "no named system",
                code, place->x, east, place->y, north);
    report_add(call, "{so so s[ffff]}", "crs", known ? report_text(system.name) : json_null(),
               "epsg", system.epsg > 0 ? json_integer(system.epsg) : json_null(), "map_bounds",
               place->x, place->y, east, north);
    if (call->input_count == 0 || !isfinite(source->longitude + source->latitude))
        return;
    command_say(call, "Centre     longitude %.5f, latitude %.5f", source->longitude,
                source->latitude);
    report_add(call, "{s[ff]}", "center", source->longitude, source->latitude);
}

static bool tell_scores(invocation *call, const relief_field *field)
{
    relief_scores scores;
    if (!relief_score(field, false, &scores, &call->job, &call->error))
        return false;
    command_say(call, "Scores     erosion %.3f, unit %.3f, building %.3f, game %.3f",
                scores.erosion, scores.unit, scores.building, scores.game);
    report_add(call, "{sf sf sf sf}", "erosion_score", scores.erosion, "unit_score", scores.unit,
               "building_score", scores.building, "game_score", scores.game);
    return true;
}

static void tell_lines(invocation *call, const char *title, const char *key,
                       const relief_lines *lines)
{
    for (size_t k = 0; k < lines->count; k++)
        command_say(call, "%-10s %s", title, lines->items[k]);
    report_add(call, "{so}", key, report_lines(lines));
}

static bool describe(invocation *call, relief_scene_terrain *terrain, relief_lines *faults)
{
    const info_settings *settings = call->settings;
    relief_description *source = &call->source;
    relief_field_stats stats;
    if (!terrain_measure(call, terrain, &stats) ||
        (call->input_count > 0 &&
         !relief_terrain_source_diagnose(&terrain->source, stats, source, faults, &call->job,
                                         &call->error)))
        return false;
    for (size_t k = 0; k < source->customs.count; k++)
        if (!relief_lines_add(&source->assumptions, &call->error, "%s", source->customs.items[k]))
            return false;
    relief_field grid = relief_terrain_source_grid(&terrain->source);
    tell_source(call);
    tell_streaming(call, terrain);
    tell_ground(call, &grid, stats);
    tell_place(call, &grid);
    bool done = !settings->scores || tell_scores(call, terrain->field);
    tell_lines(call, "Note", "assumed", &source->assumptions);
    tell_lines(call, "Warning", "warnings", faults);
    return done;
}

static bool run(invocation *call)
{
    if (relief_scene_is_solo(&call->scene, NULL))
        return character_describe(call);
    relief_scene_terrain terrain;
    relief_lines faults = {0};
    bool opened = ((const info_settings *)call->settings)->scores
                      ? terrain_open_whole(call, RELIEF_VOIDS_KEEP, &terrain, scoring)
                      : terrain_open_quietly(call, RELIEF_VOIDS_KEEP, &terrain);
    bool done = opened && describe(call, &terrain, &faults);
    relief_lines_release(&faults);
    relief_scene_terrain_release(&terrain);
    return done;
}

const command info_command = {
    .name = "info",
    .usage = "INPUT...",
    .summary = "Tell what a file holds, what was assumed and what looks wrong",
    .details =
        "Several adjoining tiles are read as one terrain. Each note and warning names the option "
        "that changes or mends it; every command that reads a terrain takes those options.",
    .most_operands = INT_MAX,
    .scene_groups = {&relief_reading_options, &relief_character_options, &relief_animation_options},
    .own_groups = {&info_options},
    .traits = traits,
    .settings_size = sizeof(info_settings),
    .run = run,
};
