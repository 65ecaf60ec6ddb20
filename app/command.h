/* What a command is, and what it is given when it runs. */
#ifndef APP_COMMAND_H
#define APP_COMMAND_H

#include "io/output/pending.h"
#include "io/scene/options.h"

#include <relief/relief.h>

#include <jansson.h>

enum { MOST_COMMANDS = 32, MOST_SCENE_GROUPS = 6, MOST_OWN_GROUPS = 3, MOST_SCENE_KEYS = 32 };

typedef struct invocation {
    const struct command *command;
    const char **operands;
    int operand_count;
    const char **inputs;   /* The operands that are files to read, or the scene's terrain. */
    const char **replaced; /* The scene file's own terrain, if the inputs took its place. */
    int input_count, replaced_count;
    const char *scene_file; /* If one was among them, it is here instead; else NULL. */
    char **words;           /* The command line after the command's name. */
    int word_count;
    const relief_option **typed; /* The options among them, each once. */
    int typed_count, scene_key_count;
    const char *scene_keys[MOST_SCENE_KEYS]; /* Named so in messages: see naming.h. */

    const char *output;
    relief_part part; /* Of a command that `names_a_set`; zero for the whole job. */
    bool help, json, quiet;
    relief_job job;     /* Shows notes and progress, and cancels on Ctrl-C. */
    relief_scene scene; /* From the defaults, then a scene file, then the command line. */
    void *settings;     /* The command's own. */

    relief_description source;             /* Of the terrain, once it is loaded. */
    bool clip_is_still, clip_is_generated; /* See needs_learn_clip. */
    bool is_unplaced;                      /* The terrain that is drawn has no coordinate system. */

    json_t *report; /* Printed for --json: see report.h. */
    relief_error error;
} invocation;

typedef struct command {
    const char *name;
    const char *usage; /* What follows the name. */
    const char *summary;
    const char *details; /* Paragraphs for --help and the man page, or NULL. */
    /* Describes a first operand that is a word and not a file, such as bake's MAP, or NULL. It is
     * parsed into the settings. */
    const relief_option *word;
    int least_operands, most_operands;
    bool writes;                                                /* Needs -o FILE. */
    const relief_option_group *scene_groups[MOST_SCENE_GROUPS]; /* Over a relief_scene. */
    const relief_option_group *own_groups[MOST_OWN_GROUPS];     /* Over the settings. */
    /* For each relief_trait, when the result has it. Or NULL. */
    const relief_need *const *traits;
    size_t settings_size;
    void (*set_defaults)(void *settings); /* NULL leaves them zero. */
    /* Whether -o is not itself written, and only lends its name to frames or tiles. Or NULL.
     * A command that has this takes --part, and does only what relief_part_has. */
    bool (*names_a_set)(const invocation *call);
    /* Fails with call->error set; RELIEF_ERROR_ARGUMENT means bad usage. */
    bool (*run)(invocation *call);
} command;

extern const command view_command, render_command, bench_command, info_command, sample_command,
    convert_command, generate_command, erode_command, bake_command, mesh_command, pose_command;

/* Ended by NULL. */
extern const command *const all_commands[];

/* Prints a line for people on standard output, unless --json was given. --quiet drops it only
 * where the result is a file. */
void command_say(const invocation *call, const char *format, ...) RELIEF_PRINTF(2);

/* Refuses any file that the call reads. */
relief_guard command_guard(invocation *call);

/* Fails if writing `path` would be refused, or harm a file that the command reads. -o is checked
 * already. */
bool command_check_output(invocation *call, const char *path);

/* relief_output_commit, sparing the call's inputs and with its notes. */
bool command_commit(invocation *call, relief_output *outputs, size_t count, bool keep);

/* The same, and the files of an earlier, larger set go. It releases `leftovers`. */
bool command_commit_set(invocation *call, relief_output *outputs, size_t count,
                        relief_lines *leftovers, bool keep);

/* Each writes a terrain to -o. */
bool command_write_terrain(invocation *call, const relief_field *field,
                           const relief_write_options *options);
bool command_write_source(invocation *call, const relief_terrain_source *source,
                          const relief_write_options *options);

/* Fails if two outputs are one file. */
bool command_check_apart(invocation *call, const char *first, const char *second);

#endif
