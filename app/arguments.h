/* From the command line to an invocation. */
#ifndef APP_ARGUMENTS_H
#define APP_ARGUMENTS_H

#include "command.h"

typedef struct option_table {
    relief_option_binding bindings[MOST_SCENE_GROUPS + MOST_OWN_GROUPS + 4];
    size_t count;
} option_table;

/* Sets `call` to the command's defaults. Release it with arguments_release, even on failure. */
bool arguments_begin(invocation *call, const command *chosen);

/* Every option that the call's command takes, bound to the call's values. */
option_table arguments_table(invocation *call);

/* Reads the words that follow the command's name. `call` borrows them. */
bool arguments_parse(invocation *call, int count, char **words);

void arguments_release(invocation *call);

#endif
