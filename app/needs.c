#include "needs.h"

#include "arguments.h"
#include "field/pixels.h"
#include "io/scene/contents.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_character_file(const void *call)
{
    return relief_scene_is_solo(&((const invocation *)call)->scene, NULL);
}

static bool is_terrain(const void *call)
{
    return !is_character_file(call);
}

static bool is_terrain_file(const void *context)
{
    const invocation *call = context;
    return call->input_count > 0 && !is_character_file(call);
}

static bool may_be_placed(const void *call)
{
    return !((const invocation *)call)->is_unplaced;
}

static bool may_move(const void *call)
{
    return !((const invocation *)call)->clip_is_still;
}

static bool may_be_modeled(const void *call)
{
    return !((const invocation *)call)->clip_is_generated;
}

static bool is_covered(const relief_look *look)
{
    if (look->texture)
        return relief_image_is_opaque(look->texture);
    return look->streamed_texture && relief_streamed_texture_source(look->streamed_texture)->opaque;
}

static bool may_show_ground(const void *call)
{
    const relief_look *look = &((const invocation *)call)->scene.look;
    return look->texture_mode == RELIEF_TEXTURE_BLEND || !is_covered(look);
}

static bool may_show_light(const void *call)
{
    const relief_look *look = &((const invocation *)call)->scene.look;
    return look->texture_mode != RELIEF_TEXTURE_DECAL || !is_covered(look);
}

static bool has_no_layers(const void *call)
{
    return ((const invocation *)call)->scene.layer_count == 0;
}

const relief_need needs_terrain = {RELIEF_NEED_TEST, "a terrain", .test = is_terrain};
const relief_need needs_character_file = {RELIEF_NEED_TEST, "a character as INPUT",
                                          .test = is_character_file};
const relief_need needs_integer_output = {RELIEF_NEED_WITH, "output", .values = ".png|.r16|.raw"};
const relief_need needs_moving_clip = {RELIEF_NEED_TEST, "a clip that moves", .test = may_move};
const relief_need needs_bare_ground = {RELIEF_NEED_TEST, "no texture that hides the ground",
                                       .test = may_show_ground};
const relief_need needs_lit_ground = {RELIEF_NEED_TEST, "no decal that hides the light",
                                      .test = may_show_light};

/* Where a command does not say. It lacks the other traits. */
static const relief_need *const usual_traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_TERRAIN] = RELIEF_ALWAYS,
    [RELIEF_TRAIT_FILE] = RELIEF_TEST("a terrain file", is_terrain_file),
    [RELIEF_TRAIT_PLACED] = RELIEF_TEST("a terrain with a coordinate system", may_be_placed),
    [RELIEF_TRAIT_LAYERS] = RELIEF_TEST("the default layers", has_no_layers),
    [RELIEF_TRAIT_HEIGHTS] = RELIEF_ALWAYS,
    [RELIEF_TRAIT_MODEL] = RELIEF_TEST("a model file", may_be_modeled),
    [RELIEF_TRAIT_TEMPO] = RELIEF_ALWAYS,
};

typedef struct circumstances {
    invocation *defaults;
    invocation *asked;      /* The values before the command ran. NULL leaves them all open. */
    const invocation *call; /* With what has been read so far. */
} circumstances;

/* Worst first. */
typedef enum outcome { IMPOSSIBLE, LACKING, MET } outcome;

typedef struct verdict {
    outcome outcome;
    char lack[NEEDS_TEXT_SIZE];
    const char *joint; /* What joins the parts of `lack`, or NULL if it has one. */
} verdict;

static void append(verdict *to, const char *text)
{
    size_t used = strlen(to->lack);
    snprintf(to->lack + used, sizeof to->lack - used, "%s", text);
}

/* The command's word or option of that name, or NULL. `value` is empty if it is unset. */
static const relief_option *look_up(invocation *call, const char *name, char value[PATH_MAX])
{
    const relief_option *option = call->command->word;
    void *values = call->settings;
    option_table table = arguments_table(call);
    if (!option || strcmp(option->name, name) != 0)
        option = relief_option_find(table.bindings, table.count, name, &values);
    if (!option || !relief_option_format(option, values, value, PATH_MAX))
        value[0] = '\0';
    return option;
}

static bool is_among(const char *value, const char *choices)
{
    const char *sought = *choices == '.' ? relief_path_extension(value) : value;
    while (*choices) {
        size_t length = strcspn(choices, "|");
        if (strlen(sought) == length && strncasecmp(sought, choices, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool value_suits(const relief_need *need, const char *value, const char *usual)
{
    if (need->kind == RELIEF_NEED_ABOVE)
        return strtod(value, NULL) > strtod(need->values, NULL);
    bool matches = need->values ? is_among(value, need->values) : strcmp(value, usual) != 0;
    return matches == (need->kind == RELIEF_NEED_WITH);
}

static verdict judge_value(const relief_need *need, const circumstances *now)
{
    char usual[PATH_MAX];
    char value[PATH_MAX];
    bool negated = need->kind == RELIEF_NEED_WITHOUT;
    const relief_option *option = look_up(now->defaults, need->name, usual);
    if (!option)
        return (verdict){.outcome = negated ? MET : IMPOSSIBLE};
    if (now->asked && look_up(now->asked, need->name, value) && value_suits(need, value, usual))
        return (verdict){.outcome = MET};
    verdict result = {.outcome = LACKING};
    if (negated && !need->values)
        append(&result, "no ");
    if (option != now->defaults->command->word)
        append(&result, "--");
    append(&result, option->name);
    if (need->values) {
        append(&result, need->kind == RELIEF_NEED_ABOVE ? " above "
                        : negated                       ? " other than "
                                                        : " ");
        append(&result, need->values);
    }
    return result;
}

/* Makes `whole` the verdict on both. */
static void combine(verdict *whole, const verdict *part, bool all)
{
    if (all ? part->outcome < whole->outcome : part->outcome > whole->outcome) {
        *whole = *part;
    } else if (whole->outcome == LACKING && part->outcome == LACKING &&
               strcmp(whole->lack, part->lack) != 0) {
        verdict both = {LACKING, .joint = all ? " and " : " or "};
        for (const verdict *each = whole; each; each = each == whole ? part : NULL) {
            bool nested = each->joint && strcmp(each->joint, both.joint) != 0;
            append(&both, each == whole ? "" : both.joint);
            append(&both, nested ? "(" : "");
            append(&both, each->lack);
            append(&both, nested ? ")" : "");
        }
        *whole = both;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tables are written. */
static verdict judge(const relief_need *need, const circumstances *now)
{
    verdict result = {.outcome = need->kind == RELIEF_NEED_ALL ? MET : IMPOSSIBLE};
    switch (need->kind) {
    case RELIEF_NEED_ALL:
    case RELIEF_NEED_ANY:
        for (const relief_need *const *each = need->parts; each && *each; each++) {
            verdict part = judge(*each, now);
            combine(&result, &part, need->kind == RELIEF_NEED_ALL);
        }
        return result;
    case RELIEF_NEED_TRAIT: {
        const relief_need *const *traits = now->defaults->command->traits;
        const relief_need *meaning =
            traits && traits[need->trait] ? traits[need->trait] : usual_traits[need->trait];
        return meaning ? judge(meaning, now) : result;
    }
    case RELIEF_NEED_TEST:
        result.outcome = now->asked && need->test(now->call) ? MET : LACKING;
        append(&result, need->name);
        return result;
    default:
        return judge_value(need, now);
    }
}

static bool explain(const relief_option *option, const circumstances *now,
                    char text[NEEDS_TEXT_SIZE])
{
    if (!option->needs)
        return false;
    verdict result = judge(option->needs, now);
    if (result.outcome == IMPOSSIBLE)
        snprintf(text, NEEDS_TEXT_SIZE, "counts only in other commands");
    else if (!result.joint && strncmp(result.lack, "no --", strlen("no --")) == 0)
        snprintf(text, NEEDS_TEXT_SIZE, "counts only without %.490s", result.lack + strlen("no "));
    else
        snprintf(text, NEEDS_TEXT_SIZE, "counts only with %.490s", result.lack);
    return result.outcome != MET;
}

bool needs_describe(invocation *defaults, const relief_option *option, char text[NEEDS_TEXT_SIZE])
{
    return explain(option, &(circumstances){.defaults = defaults}, text);
}

void needs_learn_clip(invocation *call, const relief_clip *clip)
{
    call->clip_is_still = clip->key_count == 1;
    call->clip_is_generated = clip->model->files.count == 0;
}

/* Those that are noted leave the list of typed options. */
static void note_idle(invocation *call, const circumstances *now)
{
    int kept = 0;
    for (int k = 0; k < call->typed_count; k++) {
        char reason[NEEDS_TEXT_SIZE];
        if (explain(call->typed[k], now, reason))
            relief_job_note(&call->job, "--%s has no effect: it %s", call->typed[k]->name, reason);
        else
            call->typed[kept++] = call->typed[k];
    }
    call->typed_count = kept;
}

bool needs_run_and_note(invocation *call)
{
    /* A command settles what was left open, so the rule reads a copy of what was asked. */
    invocation asked = *call;
    asked.settings = malloc(call->command->settings_size + 1);
    invocation defaults;
    bool done = arguments_begin(&defaults, call->command) && asked.settings;
    if (done) {
        memcpy(asked.settings, call->settings, call->command->settings_size);
        circumstances now = {&defaults, &asked, call};
        note_idle(call, &now);
        done = call->command->run(call);
        if (done) /* Now that the files are read, more is known. */
            note_idle(call, &now);
    } else {
        relief_fail_memory(&call->error);
    }
    arguments_release(&defaults);
    free(asked.settings);
    return done;
}
