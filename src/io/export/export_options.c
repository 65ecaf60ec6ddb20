#include <relief/export.h>

#include "base/naming.h"
#include "base/report.h"
#include "io/export/engines.h"
#include "io/scene/tables.h"
#include "io/writing.h"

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
    const int *size = options->size;
    bool one_file = options->engine == RELIEF_ENGINE_NONE && options->tiles[0] == 0;
    return suits ? relief_write_check(path, &options->writing, one_file ? size[0] : 0,
                                      one_file ? size[1] : 0, job, error)
                 : relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: for %s, the name must end in %s",
                               path, rules->name, rules->extensions[0]);
}
