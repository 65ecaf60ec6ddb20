/* What one view holds of a streamed terrain, as a terrain of its own that never waits: where a
 * tile is missing, a coarser one answers.
 *
 * It has two trees. Detail goes as deep as the ground is rough, and light as deep as a cell is wide
 * in the picture. Both change only in relief_window_update.
 *
 * A window is the whole map, or a square of an endless one that moves with the eye. Its places are
 * counted from its own south-west sample, so that all which draws it takes it for a map. */
#ifndef RELIEF_TERRAIN_WINDOW_H
#define RELIEF_TERRAIN_WINDOW_H

#include "field/tile_loader.h"
#include "shading/paged.h"
#include "terrain/stream.h"
#include "terrain/terrain.h"

#include <relief/lod.h>

/* What a view asks of its window. */
typedef struct relief_sight {
    /* The least depth of what is seen of a box. If none of it is: its distance, times `unseen`
     * unless it would be seen if it were `rise` metres taller. */
    float (*depth)(const void *context, relief_box box, float unseen, float rise);
    const void *context;
    /* Metres at a depth of one: the vertical error allowed, and a pixel's width. */
    float tolerance, pixel;
    float sag;     /* The error that the earth's curve gives a cell of level 0. */
    float water;   /* Its level, or -INFINITY. */
    bool shaded;   /* It needs light, and not only a mesh. */
    bool complete; /* It waits for all that it needs, and then holds nothing else. */
    bool may_turn; /* It keeps coarse ground behind it. */
} relief_sight;

/* For relief_lod_shown. */
typedef struct relief_shown {
    relief_field field;
    relief_pyramid pyramid;
    relief_pager pager;
} relief_shown;

typedef struct relief_window {
    relief_terrain *streamed, *terrain;
    relief_job job; /* For its allocator and instruction set, on any thread. */
    int origin[2];  /* Its south-west sample, among the streamed terrain's. */
    relief_pager pager;
    relief_shown shown;
    relief_tile_tree detail;
    relief_paged paged; /* It has the tree of light. */
    relief_tile_loader loader;
    struct relief_probe *probe; /* If it serves one, and no view. */
    bool has_paint;             /* Its painter has a copy of the streamed terrain's. */

    /* During an update. */
    const relief_sight *sight;
    float detail_error, light_cell; /* The most metres that a leaf may have at a depth of one. */
    float unseen;                   /* For the sight's depths. */
    relief_tree_tile *stale[RELIEF_PYRAMID_LEVELS]; /* Detail whose errors are out of date. */

    int economy; /* How many steps coarser than it would like the budget makes it. */
    bool told_of_economy;
    uint64_t seen_changes, seen_starvings;
    size_t seen_faults;
} relief_window;

RELIEF_BEGIN_API

/* Borrows `streamed`, which must outlive it. `probe` is NULL for a view. */
relief_window *relief_window_create(relief_terrain *streamed, struct relief_probe *probe,
                                    relief_error *error);
void relief_window_destroy(relief_window *window);

/* Moves it, if it must, for an eye in the streamed terrain's space. Returns its south-west corner
 * there. */
relief_vec3 relief_window_follow(relief_window *window, relief_vec3 eye);

/* Takes in what has been loaded and edited, and asks for what the sight lacks. Sets `settled` to
 * whether that is nothing. What the source fails to give goes to the job's notes. */
bool relief_window_update(relief_window *window, const relief_sight *sight, bool *settled,
                          const relief_job *job, relief_error *error);

RELIEF_END_API

/* Drops every tile. */
void relief_window_start_afresh(relief_window *window);

/* Those of the streamed terrain that it covers. */
relief_subgrid relief_window_samples(const relief_window *window);

/* The sight's depth of some ground, with the water over it. */
float relief_window_depth(const relief_window *window, relief_subgrid samples, relief_span span);

/* The samples from a node's first up to its last. */
static inline relief_subgrid relief_node_samples(relief_node node)
{
    int side = RELIEF_TILE_CELLS << node.level;
    return (relief_subgrid){node.column * side, node.row * side, (node.column + 1) * side,
                            (node.row + 1) * side};
}

/* Reads points or blocks of one of the window's levels from the store. */
bool relief_window_read(relief_window *window, int level, relief_subgrid points, float *heights);
bool relief_window_read_bounds(relief_window *window, relief_node node,
                               relief_span spans[RELIEF_TILE_BLOCKS][RELIEF_TILE_BLOCKS],
                               float errors[RELIEF_TILE_BLOCKS][RELIEF_TILE_BLOCKS]);

/* Tells the window's views that what they read of these levels has changed under a node. */
void relief_window_tell(relief_window *window, relief_change_kind kind, relief_node node,
                        int finest_level, int coarsest_level);

/* window_edits.c */

/* Takes in the streamed terrain's changes. */
bool relief_window_catch_up(relief_window *window, relief_error *error);

/* Whether the ground under a split has been edited since it was asked for. */
bool relief_window_is_outdated(const relief_window *window, const relief_split *split);

/* detail_tiles.c */

extern const relief_tile_kind relief_detail_kind;

/* Reads a tile again. */
void relief_detail_refresh(relief_window *window, relief_tree_tile *tile);

/* Brings all errors and spans up to date with the splits, merges and edits so far. */
void relief_detail_settle(relief_window *window);

/* light_tiles.c */

extern const relief_tile_kind relief_light_kind;

void relief_light_read_means(relief_window *window, relief_node node, relief_light_means means);
void relief_light_read_span(relief_window *window, relief_tree_tile *start);

/* Reads its means again, and has it lit again if they differ. */
void relief_light_refresh(relief_window *window, relief_tree_tile *tile);

/* Sets up all of `paged` but its tree. */
void relief_light_connect(relief_window *window);

/* window_pager.c */

void relief_window_connect_pager(relief_window *window);

#endif
