/* The lit ground as a virtual texture, painted on the processor. It needs no graphics API.
 *
 * The map is cut into square tiles at every scale. A frame's mesh says which are needed; those are
 * painted into the slots of an atlas, and a page table says where each is. So a pixel costs one
 * look-up and one fetch, however many layers there are. relief-gl draws with this; another renderer
 * can do the same. */
#ifndef RELIEF_GROUND_H
#define RELIEF_GROUND_H

#include <relief/lod.h>
#include <relief/look.h>

RELIEF_BEGIN_API

enum {
    RELIEF_TILE_STEP = 60,                   /* Texels from one tile to the next. */
    RELIEF_TILE_SIDE = RELIEF_TILE_STEP + 2, /* With a border of one, for filtering. */
    RELIEF_PAGE_SIDE = 128                   /* Entries along one level of the page table. */
};

/* Tile (x, y) of a level starts x and y tiles from the corner. Its entry is at x and y modulo
 * RELIEF_PAGE_SIDE, and is (slot + 1) << 16 | (x >> 7 & 255) << 8 | (y >> 7 & 255). Where the entry
 * is 0 or another tile's, use the next level. The last has one tile, which is always there. */
typedef struct relief_ground_layout {
    double west, south; /* The corner, in metres. */
    double texel;       /* Metres at level 0, doubling with each level. */
    int level_count;
} relief_ground_layout;

typedef struct relief_ground relief_ground;

/* Borrows `field`, which must outlive it and stay the same, and the look's images. */
relief_ground *relief_ground_create(const relief_field *field, const relief_look *look,
                                    const relief_job *job, relief_error *error);

/* The same for a live terrain, whose edits and paint it follows, and whose light it shares with
 * other views. Borrows `terrain`, which must outlive it. */
relief_ground *relief_ground_create_on(relief_terrain *terrain, const relief_look *look,
                                       const relief_job *job, relief_error *error);
void relief_ground_destroy(relief_ground *ground);

relief_ground_layout relief_ground_get_layout(const relief_ground *ground);

/* Whether water covers the whole border, which has no void. It then deepens to the light's
 * `sea` there, so that an open sea can be drawn on to the horizon. */
bool relief_ground_is_island(const relief_ground *ground);

/* Costs nothing unless the look has changed, and leaves a new sun's work to later updates. Images
 * are told apart by the addresses of their pixels, and by the look's `image_revision`. After a
 * failure, only destroy the ground. */
bool relief_ground_set_look(relief_ground *ground, const relief_look *look, const relief_job *job,
                            relief_error *error);

/* Where a triangle lies in the atlas, if one tile holds it all, so that it needs no page table. A
 * vertex is at its x and y × scale + (x, y), from 0 to 1 across the tile with its border. */
typedef struct relief_tile_home {
    float scale, x, y;
    int32_t slot; /* Negative if there is no such tile. */
} relief_tile_home;

typedef struct relief_ground_frame {
    const relief_view *view;
    const relief_lod_mesh *mesh;
    /* Tiles are kept ready with texels of at most this many times the side of a square of the map
     * that is as large as what a pixel covers. Only on sheer walls may they be coarser. */
    double scale;
    bool complete;  /* Paint all that is needed before returning. */
    int most_slots; /* From 64 to 65535. With too few, the ground is blurred. */

    /* These are called on the caller's thread. `resize` makes an empty atlas of so many slots. */
    bool (*resize)(void *context, int slots, relief_error *error);
    /* Rows run from the south. A pixel is sRGB, then how much of the sky it mirrors: 4 bytes. */
    void (*store_tile)(void *context, int slot, const uint8_t *pixels);
    /* Every entry starts as 0. */
    void (*store_entry)(void *context, int level, int column, int row, uint32_t entry);
    void *context;

    relief_tile_home *homes; /* Gets one for each triangle; or NULL. */
} relief_ground_frame;

/* Brings the atlas and the page table up to date, coarse tiles first. Sets `settled` to whether
 * nothing is left to do for this view. Unless the frame is complete or the atlas has to grow, it
 * only starts a few milliseconds of painting, for the next call to store. That goes on meanwhile on
 * threads of its own, half as many as the job has; a job of one thread does it at once. */
bool relief_ground_update(relief_ground *ground, const relief_ground_frame *frame, bool *settled,
                          const relief_job *job, relief_error *error);

/* The shares of the sun and of the sky that reach the ground somewhere, from 0 to 1. */
typedef struct relief_exposure {
    float sun, sky;
} relief_exposure;

/* To light what stands at (x, y) as the ground is lit. Off the map, it gives the nearest edge's. */
relief_exposure relief_ground_exposure(const relief_ground *ground, double x, double y);

RELIEF_END_API

#endif
