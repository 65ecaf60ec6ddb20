/* Whether an option counts: the `needs` of its row, judged for the notes, --help and the man page.
 */
#ifndef APP_NEEDS_H
#define APP_NEEDS_H

#include "command.h"

enum { NEEDS_TEXT_SIZE = 512 };

/* For commands' traits. Those about a file's contents hold until it is read. */
extern const relief_need needs_terrain, needs_character_file;
extern const relief_need needs_integer_output; /* Of a terrain. */
extern const relief_need needs_moving_clip;    /* One of more than one pose. */
extern const relief_need needs_bare_ground;    /* No texture hides all of its colors. */
extern const relief_need needs_lit_ground;     /* No decal hides all of its light. */

/* Tells the rule what the character of the command line turned out to be. */
void needs_learn_clip(invocation *call, const relief_clip *clip);

/* Runs the call's command, with a note for each option that was typed and has no effect. */
bool needs_run_and_note(invocation *call);

/* Writes when the option counts in the command of `defaults`; false if it always does. */
bool needs_describe(invocation *defaults, const relief_option *option, char text[NEEDS_TEXT_SIZE]);

#endif
