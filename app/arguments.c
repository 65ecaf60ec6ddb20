#include "arguments.h"

#include "io/scene/contents.h"
#include "io/scene/tables.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_OPTION = 64 };

#define AT(member) offsetof(invocation, member)

static const relief_option output_options[] = {
    {"output", "FILE", &relief_option_text, AT(output),
     .help = "The file to write, also as -o; its extension picks the format"},
    {0},
};

static const relief_option part_options[] = {
    {"part", "K/N", &relief_option_part, AT(part),
     .help = "Write only the Kth of N shares of the tiles or frames; K is from 1"},
    {0},
};

static const relief_option common_options[] = {
    {"json", NULL, &relief_option_flag, AT(json),
     .help = "Print one JSON object on standard output"},
    {"quiet", NULL, &relief_option_flag, AT(quiet),
     .help = "Print no notes or progress, and no summary of a file written"},
    {"threads", "N", &relief_option_integers, AT(job.threads),
     "Threads to use (default: one a core)", .min = 1, .max = 256},
    {"help", NULL, &relief_option_flag, AT(help), .help = "Print this help"},
    {0},
};

static const relief_option_group output_group = {"Output", output_options};
static const relief_option_group part_group = {"Many machines", part_options};
static const relief_option_group common_group = {"Every command", common_options};

bool arguments_begin(invocation *call, const command *chosen)
{
    *call = (invocation){.command = chosen,
                         .job = relief_job_defaults(),
                         .scene = relief_scene_defaults(),
                         .settings = calloc(1, chosen->settings_size + 1),
                         .report = json_object()};
    if (!call->settings || !call->report)
        return relief_fail_memory(&call->error);
    if (chosen->set_defaults)
        chosen->set_defaults(call->settings);
    return true;
}

void arguments_release(invocation *call)
{
    relief_scene_release(&call->scene);
    relief_description_release(&call->source);
    json_decref(call->report);
    free(call->settings);
    free(call->operands);
    free(call->typed);
}

option_table arguments_table(invocation *call)
{
    const command *chosen = call->command;
    option_table table = {0};
    if (chosen->writes)
        table.bindings[table.count++] = (relief_option_binding){&output_group, call};
    for (int k = 0; k < MOST_OWN_GROUPS && chosen->own_groups[k]; k++)
        table.bindings[table.count++] =
            (relief_option_binding){chosen->own_groups[k], call->settings};
    for (int k = 0; k < MOST_SCENE_GROUPS && chosen->scene_groups[k]; k++) {
        table.bindings[table.count++] =
            (relief_option_binding){chosen->scene_groups[k], &call->scene};
        if (chosen->scene_groups[k] == &relief_reading_options)
            table.bindings[table.count++] =
                (relief_option_binding){&relief_generating_options, &call->scene};
    }
    if (chosen->names_a_set)
        table.bindings[table.count++] = (relief_option_binding){&part_group, call};
    table.bindings[table.count++] = (relief_option_binding){&common_group, call};
    return table;
}

static bool refuse_unknown(invocation *call, const option_table *table, const char *word,
                           const char *name)
{
    const char *near = relief_option_suggest(table->bindings, table->count, name);
    if (near)
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                           "%s: unknown option; did you mean --%s?", word, near);
    return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                       "%s: unknown option; see relief %s --help", word, call->command->name);
}

static void remember_typed(invocation *call, const relief_option *option)
{
    for (int k = 0; k < call->typed_count; k++)
        if (call->typed[k] == option)
            return;
    call->typed[call->typed_count++] = option;
}

/* A name that two groups have sets both: erode's --seed varies the rain, and picks the world. */
static bool set_option(invocation *call, const option_table *table, const char *name,
                       const char *text)
{
    for (size_t k = 0; k < table->count; k++) {
        void *values = NULL;
        const relief_option *option = relief_option_find(&table->bindings[k], 1, name, &values);
        if (option && !relief_option_parse(option, text, values, &call->error))
            return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "--%s: %s", option->name,
                               call->error.message);
    }
    return true;
}

/* Reads the option at words[*at], and moves *at past its value. */
static bool take_option(invocation *call, int count, char **words, int *at)
{
    const char *word = words[*at];
    const char *start = strcmp(word, "-o") == 0   ? "output"
                        : strcmp(word, "-h") == 0 ? "help"
                                                  : word + strspn(word, "-");
    char name[LONGEST_OPTION];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    option_table table = arguments_table(call);
    void *values = NULL;
    const relief_option *option = relief_option_find(table.bindings, table.count, name, &values);
    if (!option)
        return refuse_unknown(call, &table, word, name);
    remember_typed(call, option);

    const char *equals = strchr(start, '=');
    if (!equals && option->argument && *at + 1 == count)
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "%s: needs %s", word,
                           option->argument);
    const char *text = equals ? equals + 1 : option->argument ? words[++*at] : "true";
    return set_option(call, &table, name, text);
}

static bool take_words(invocation *call, int count, char **words)
{
    bool options_ended = false;
    call->operand_count = 0;
    for (int at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-')
            call->operands[call->operand_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!take_option(call, count, words, &at))
            return false;
    }
    return true;
}

static bool take_operands(invocation *call)
{
    const command *chosen = call->command;
    if (call->operand_count > chosen->most_operands)
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                           "%s: one argument too many; usage: relief %s %s",
                           call->operands[chosen->most_operands], chosen->name, chosen->usage);
    if (call->operand_count < chosen->least_operands || (chosen->writes && !call->output))
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "%s; usage: relief %s %s",
                           call->operand_count < chosen->least_operands ? "an argument is missing"
                                                                        : "-o FILE is missing",
                           chosen->name, chosen->usage);
    int words = chosen->word && call->operand_count > 0;
    call->inputs = call->operands + words;
    call->input_count = call->operand_count - words;
    return !words ||
           relief_option_parse(chosen->word, call->operands[0], call->settings, &call->error) ||
           relief_fail(&call->error, RELIEF_ERROR_ARGUMENT, "%s: %s", chosen->word->name,
                       call->error.message);
}

static bool reads_terrain(const command *chosen)
{
    bool reads = false;
    for (int k = 0; k < MOST_SCENE_GROUPS; k++)
        reads |= chosen->scene_groups[k] == &relief_reading_options;
    return reads;
}

/* A camera on the command line replaces the scene's, even one that was given in another way. */
static void prefer_typed_camera(relief_shot *shot, const relief_shot *typed, bool typed_from)
{
    bool typed_eye = !isnan(typed->eye[0]);
    bool typed_orbit = !isnan(typed->orbit);
    if (!typed->path && (typed_eye || typed_from || typed_orbit))
        shot->path = NULL;
    if (!typed_orbit && typed->path)
        shot->orbit = NAN;
    if (typed_from) {
        memcpy(shot->eye, typed->eye, sizeof shot->eye);
        memcpy(shot->look, typed->look, sizeof shot->look);
    }
}

/* Reads the scene, then the command line again, which overrides it. */
static bool read_scene(invocation *call)
{
    relief_shot typed = call->scene.shot;
    relief_shot *shot = &call->scene.shot;
    relief_scene_release(&call->scene);
    if (!relief_scene_read(&call->scene, call->scene_file, &call->error))
        return false;
    double azimuth = shot->from[0];
    shot->from[0] = NAN;
    if (!take_words(call, call->word_count, call->words))
        return false;
    prefer_typed_camera(shot, &typed, !isnan(shot->from[0]));
    if (isnan(shot->from[0]))
        shot->from[0] = azimuth;
    return true;
}

static bool take_scene(invocation *call)
{
    int at = -1;
    for (int k = 0; k < call->input_count && reads_terrain(call->command); k++) {
        if (!relief_path_ends_with(call->inputs[k], ".ini"))
            continue;
        if (call->scene_file)
            return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                               "%s: a second scene file, after %s", call->inputs[k],
                               call->scene_file);
        call->scene_file = call->inputs[k];
        at = k;
    }
    if (!call->scene_file)
        return true;
    if (!read_scene(call))
        return false;
    for (call->input_count--; at < call->input_count; at++)
        call->inputs[at] = call->inputs[at + 1];
    return true;
}

/* Terrain files or --generate, given beside a scene file, take the place of its own terrain. */
static bool take_terrain(invocation *call, bool typed_generate)
{
    relief_scene *scene = &call->scene;
    if (call->input_count > 0 && typed_generate)
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                           "%s: give a terrain file or --generate, not both", call->inputs[0]);
    if (call->input_count == 0 && !typed_generate) {
        call->inputs = scene->terrain;
        call->input_count = scene->terrain_count;
        return true;
    }
    if (!typed_generate)
        scene->generating.method = RELIEF_GENERATOR_NONE;
    call->replaced = scene->terrain;
    call->replaced_count = scene->terrain_count;
    scene->terrain = call->inputs;
    scene->terrain_count = call->input_count;
    return true;
}

bool arguments_parse(invocation *call, int count, char **words)
{
    call->words = words;
    call->word_count = count;
    call->operands = calloc((size_t)count + 1, sizeof *call->operands);
    call->typed = calloc((size_t)count + 1, sizeof(const relief_option *));
    if (!call->operands || !call->typed)
        return relief_fail_memory(&call->error);
    if (!take_words(call, count, words))
        return false;
    if (call->help)
        return true;
    bool typed_generate = relief_scene_is_generated(&call->scene);
    if (!take_operands(call) || !take_scene(call) || !take_terrain(call, typed_generate))
        return false;
    if (call->part.count > 0 && !call->command->names_a_set(call))
        return relief_fail(&call->error, RELIEF_ERROR_ARGUMENT,
                           "--part: %s is made in one piece; only a job that writes --tiles or "
                           "numbered frames has parts",
                           call->output);
    return !call->output || command_check_output(call, call->output);
}
