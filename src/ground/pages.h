/* The page table of the ground's tiles, and which of them a frame needs. */
#ifndef RELIEF_GROUND_PAGES_H
#define RELIEF_GROUND_PAGES_H

#include <relief/ground.h>

enum {
    PAGES_A_LEVEL = RELIEF_PAGE_SIDE * RELIEF_PAGE_SIDE,
    MOST_PAGE_LEVELS = 28,
    MOST_SLOTS = 65535,
    FIRST_QUAD = -2 /* A quad's home has this, less its first page's index, for a slot. */
};

typedef struct relief_page {
    int32_t x, y;   /* The tile that it stands for. */
    uint32_t frame; /* The last that needed it. */
    uint16_t slot;  /* Plus one; 0 for none. */
    bool shown;     /* Its entry is in the renderer's table. */
} relief_page;

typedef struct relief_pages {
    relief_ground_layout layout;
    relief_page *pages;
    uint32_t frame;
    int found[MOST_SLOTS], needed[MOST_SLOTS]; /* Indices of pages: as met, and coarsest first. */
    int needed_count, most_needed;
    bool overflowed; /* The frame needs more than the list holds. */
} relief_pages;

/* Starts a new frame and lists what it needs, with texels `scale` times as large as it asks.
 * It fails only if it is canceled. Each of the frame's homes gets a page's index
 * for a slot. */
bool relief_pages_request(relief_pages *pages, const relief_ground_frame *frame, double scale,
                          const relief_job *job, relief_error *error);

/* Turns those indices into homes, once the pages have their slots. */
void relief_pages_find_homes(const relief_pages *pages, const relief_ground_frame *frame);

/* As relief_ground_quad_slots, from the south-west page. */
void relief_pages_quad_slots(const relief_pages *pages, int index, int slots[4]);

#endif
