/* What the files of a relief_world share. */
#ifndef RELIEF_WORLD_WORLD_H
#define RELIEF_WORLD_WORLD_H

#include "io/scene/contents.h"
#include <relief/world.h>

typedef struct relief_group {
    relief_characters view; /* What callers see. */
    int number;             /* Unlike any other's: its entry, if it has one. */
    relief_clip *clip;
    relief_crowd *crowd;   /* NULL for a character by itself. */
    relief_figure *figure; /* The renderer's; NULL until there is one. */
    relief_placement *placements;
    relief_placement *by_clock; /* Room for where they would be if none were steered. */
    bool *steered;
    struct relief_group *next;
} relief_group;

/* The scene's camera, kept for as long as its shot stays the same. */
typedef struct relief_aim {
    bool valid;
    relief_shot shot;
    relief_camera start;
    relief_camera_path *path; /* NULL until it is asked for. */
} relief_aim;

struct relief_world {
    relief_scene *scene; /* The caller's, or `own_scene`. */
    relief_scene own_scene;
    relief_look loaded_look; /* The scene's, once its images were read. */
    char *own_path;
    relief_job job;
    relief_pool *pool; /* For jobs that have no task system. */

    relief_description description;
    relief_scene_terrain ground; /* What its terrain is made from. */
    relief_terrain *terrain;
    const relief_field *field; /* The terrain's. */
    relief_lod *lod;
    double framed_water; /* Its level on loading, among the field's heights: frames an island. */
    relief_aim aim;
    relief_group *groups;
    bool solo; /* One character on a floor. */

    relief_renderer *renderer;
    bool has_drawn;
};

/* Keeps a copy of `job`, with the world's pool if it has no task system. */
void relief_world_keep_job(relief_world *world, const relief_job *job);

bool relief_world_check_time(const relief_world *world, double seconds, relief_error *error);

/* characters.c */

bool relief_world_read_characters(relief_world *world, relief_error *error);

/* Gives a place to those that have none, in the scene too, and plans their walks. */
bool relief_world_start_characters(relief_world *world, relief_error *error);

/* Gives all of them to the world's new renderer. */
bool relief_world_add_figures(relief_world *world, relief_error *error);

/* After the renderer has gone. */
void relief_world_release_characters(relief_world *world);

/* solo.c */

/* The floor for a character by itself. It sets the scene's look, and a camera where there is none.
 * The caller destroys the field. */
relief_field *relief_solo_floor(const relief_body *body, relief_scene *scene, const relief_job *job,
                                relief_error *error);

relief_placement relief_solo_placement(const relief_field *floor, double height);

#endif
