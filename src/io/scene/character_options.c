/* The options that put characters in a scene: on the command line, and in a section of its file. */
#include <relief/scene.h>

#include "base/c_locale.h"
#include "base/memory.h"
#include "io/scene/tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Counts the waypoints in the text, and stores them unless `points` is NULL. -1 if it has anything
 * but pairs of numbers. */
static int read_waypoints(const char *text, double *points)
{
    static const char between[] = " \t\n,;()";
    int count = 0;
    for (text += strspn(text, between); *text; count++) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text || !isfinite(number) || !strchr(between, *end))
            return -1;
        if (points)
            points[count] = number;
        text = end + strspn(end, between);
    }
    return count % 2 ? -1 : count / 2;
}

static bool parse_route(const relief_option *option, const char *text, void *value,
                        relief_error *error)
{
    if (read_waypoints(text, NULL) < 2)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "expected two or more waypoints, as X,Y X,Y, not '%s'", text);
    return relief_option_text.parse(option, text, value, error);
}

static bool format_route(const relief_option *option, const void *value, char *text, size_t size)
{
    return relief_option_text.format(option, value, text, size);
}

static const relief_option_type route_type = {parse_route, format_route};

relief_character relief_character_defaults(void)
{
    relief_character character = {.clip = relief_clip_defaults(), .crowd = relief_crowd_defaults()};
    character.crowd.count = -1;
    return character;
}

relief_crowd *relief_character_crowd(const relief_character *character, const relief_field *field,
                                     const relief_clip *clip, const relief_job *job,
                                     relief_error *error)
{
    relief_crowd_options options = character->crowd;
    options.count = options.count < 0 ? 1 : options.count;
    if (!character->route)
        return relief_crowd_create(field, clip, &options, job, error);
    double *points = relief_job_allocate(job, strlen(character->route), sizeof *points, error);
    if (!points)
        return NULL;
    locale_t locale = relief_c_locale_enter();
    options.waypoint_count = read_waypoints(character->route, points);
    relief_c_locale_leave(locale);
    options.route = points;
    relief_crowd *crowd = relief_crowd_create(field, clip, &options, job, error);
    relief_free(points);
    return crowd;
}

/* The options of a relief_character that lies `base` bytes into its group's struct. Those whose
 * names would be unclear among a whole scene's take a prefix there. */
#define AT(base, member) ((base) + offsetof(relief_character, member))

#define MODELED RELIEF_ALL(RELIEF_HAS(CHARACTER), RELIEF_HAS(MODEL))
#define PLAYING RELIEF_ALL(RELIEF_HAS(CHARACTER), RELIEF_HAS(CLIP))
#define WANDERING RELIEF_ALL(RELIEF_HAS(CROWD), RELIEF_WITHOUT("route"))

/* clang-format off */
#define CLIP_OPTIONS(base)                                                                         \
    {"key-rate", "N", &relief_option_numbers, AT(base, clip.key_rate),                             \
     "Numbered frames, or samples of a glTF animation, a second", .min = 0.001, .max = 1000,       \
     .needs = RELIEF_ALL(PLAYING, RELIEF_HAS(TEMPO), RELIEF_HAS(MODEL))},                          \
    {"interpolation", "linear|smooth", &relief_option_choice, AT(base, clip.interpolation),        \
     .help = "How poses between the keys are made",                                                \
     .needs = RELIEF_ALL(RELIEF_HAS(CLOCK), PLAYING)},                                             \
    {"clip", "NAME", &relief_option_text, AT(base, clip.name),                                     \
     .help = "The animation of a glTF file (default: the first; on a terrain, the walk)",          \
     .needs = MODELED},                                                                            \
    {"once", NULL, &relief_option_flag, AT(base, clip.once),                                       \
     .help = "Hold the last pose instead of looping",                                              \
     .needs = PLAYING}

#define CROWD_OPTIONS(base, prefix)                                                                \
    {prefix "height", "METRES", &relief_option_numbers, AT(base, crowd.height),                    \
     "How tall each character is", .min = 0.001, .max = 1e6,                                       \
     .needs = RELIEF_HAS(CHARACTER)},                                                              \
    {prefix "speed", "M/S", &relief_option_numbers, AT(base, crowd.speed),                         \
     "How fast they go (default: the pace of their stride)", .min = 0, .max = 1e6,                 \
     .needs = RELIEF_HAS(CROWD)},                                                                  \
    {prefix "at", "X,Y", &relief_option_numbers, AT(base, crowd.at),                               \
     "Where they start (default: around the looked-at point)", .min = -1e12, .max = 1e12,          \
     .needs = WANDERING},                                                                          \
    {prefix "range", "METRES", &relief_option_numbers, AT(base, crowd.range),                      \
     "How far from there they wander (default: to suit their number)", .min = 0.001, .max = 1e12,  \
     .needs = WANDERING},                                                                          \
    {"route", "X,Y X,Y...", &route_type, AT(base, route),                                          \
     .help = "Waypoints to go round instead of wandering",                                         \
     .needs = RELIEF_HAS(CROWD)},                                                                  \
    {prefix "slope", "DEG", &relief_option_numbers, AT(base, crowd.max_slope),                     \
     "The steepest ground that they take", .min = 1, .max = 90,                                    \
     .needs = RELIEF_HAS(CROWD)},                                                                  \
    {prefix "seed", "N", &relief_option_seed, AT(base, crowd.seed),                                \
     .help = "Picks the ways that they wander",                                                    \
     .needs = WANDERING},                                                                          \
    {prefix "up", "z|y", &relief_option_choice, AT(base, clip.axes),                               \
     .help = "The model's upward axis",                                                            \
     .needs = MODELED},                                                                            \
    {prefix "facing", "DEG", &relief_option_numbers, AT(base, clip.facing),                        \
     "Where the model faces, clockwise from north (default: read from its gait)", .min = -360,     \
     .max = 360,                                                                                   \
     .needs = RELIEF_HAS(CHARACTER)}
/* clang-format on */

#define IN_SCENE offsetof(relief_scene, character)

static const relief_option clip_options[] = {
    {"time", "SECONDS", &relief_option_numbers, offsetof(relief_scene, time),
     "The moment to show, or to start from", .min = -1e9, .max = 1e9, .needs = RELIEF_HAS(CLOCK)},
    CLIP_OPTIONS(IN_SCENE),
    {0},
};

static const relief_option character_options[] = {
    {"character", "SPEC", &relief_option_path, AT(IN_SCENE, model),
     .help = "Who walks the terrain: OBJ frames (a folder or a pattern), glTF, GLB or 'walker'",
     .needs = RELIEF_ALL(RELIEF_HAS(VIEW), RELIEF_HAS(TERRAIN))},
    {"crowd", "N", &relief_option_integers, AT(IN_SCENE, crowd.count),
     "How many of them (default: 1)", .min = 0, .max = RELIEF_MAX_CROWD,
     .needs = RELIEF_ALL(RELIEF_HAS(VIEW), RELIEF_HAS(TERRAIN))},
    CROWD_OPTIONS(IN_SCENE, "character-"),
    {0},
};

static const relief_option section_options[] = {
    {"model", "SPEC", &relief_option_path, AT(0, model),
     .help = "OBJ frames (a folder or a pattern), glTF or GLB (default: the generated walker)"},
    {"count", "N", &relief_option_integers, AT(0, crowd.count), "How many (default: 1)", .min = 0,
     .max = RELIEF_MAX_CROWD},
    CROWD_OPTIONS(0, ""),
    {"time", "SECONDS", &relief_option_numbers, AT(0, time), "Added to the scene's time",
     .min = -1e9, .max = 1e9},
    CLIP_OPTIONS(0),
    {0},
};

const relief_option_group relief_animation_options = {"Animation", clip_options};
const relief_option_group relief_character_options = {"Characters", character_options};
const relief_option_group relief_character_section_options = {"[character NAME]", section_options};
