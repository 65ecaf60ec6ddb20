/* The characters on a stage: those of the scene, or one by itself on a floor. */
#ifndef APP_CAST_H
#define APP_CAST_H

#include "command.h"

/* All who share one model. */
typedef struct troupe {
    int entry; /* In the scene: see cast_entry. */
    relief_character character;
    relief_clip *clip;
    relief_crowd *crowd; /* NULL for a character by itself. */
    relief_figure *figure;
    relief_placement *placements;
    int count;
} troupe;

/* Starts zeroed. */
typedef struct cast {
    troupe troupes[RELIEF_MAX_CHARACTERS + 1];
    int count;
    bool solo; /* The input is a character and not a terrain. */
} cast;

/* Entry 0 is the character of the command line; the sections of a scene file follow. */
relief_character *cast_entry(relief_scene *scene, int entry);

/* Whether the call's input is a character. */
bool cast_is_input(const invocation *call);

/* Whether an invocation will show the character of its command line; and any at all. */
bool cast_has_own(const void *context);
bool cast_has_any(const void *context);

/* Reads the scene's characters, or the input. It needs no OpenGL, and may run on any thread. */
bool cast_read(cast *all, invocation *call);

/* The floor for a character by itself. It sets the scene's look, and a camera where there is none.
 * The caller destroys the field. */
relief_field *cast_floor(const cast *all, relief_scene *scene, relief_error *error);

/* Those that have no place of their own get this one, in the scene too. */
void cast_gather(cast *all, relief_scene *scene, relief_vec3 place);

/* Notes it if the characters that were asked for are too small for that camera to show. */
void cast_note_size(const cast *all, const invocation *call, const relief_camera *camera);

/* Plans everyone's walk. Call it again if the water or the slopes change. */
bool cast_plan(cast *all, const relief_field *field, double water, const relief_job *job,
               relief_error *error);

/* Gives the characters to the renderer, which must not outlive them. */
bool cast_enter(cast *all, relief_renderer *renderer, relief_error *error);

/* Puts everyone where they are at that time, for the frames that follow. */
void cast_show(const cast *all, double seconds);

void cast_release(cast *all);

/* A few words on the first character, written into `text`, which it returns. */
const char *cast_summary(const cast *all, char *text, size_t size);

/* `relief info` for a character. */
bool cast_describe(invocation *call);

#endif
