/* Threads that read splits while frames are drawn. One thread at a time calls these. */
#ifndef RELIEF_FIELD_TILE_LOADER_H
#define RELIEF_FIELD_TILE_LOADER_H

#include "field/tile_tree.h"

#include <pthread.h>

enum { RELIEF_LOADER_SLOTS = 32, RELIEF_MOST_LOADERS = 4 };

typedef struct relief_loader_slot {
    enum { SLOT_FREE, SLOT_WAITING, SLOT_READING, SLOT_READ } state;
    relief_split split;
} relief_loader_slot;

typedef struct relief_tile_loader {
    pthread_t threads[RELIEF_MOST_LOADERS];
    int thread_count;
    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t changed;
    relief_loader_slot slots[RELIEF_LOADER_SLOTS];
    bool stopping;
} relief_tile_loader;

void relief_tile_loader_init(relief_tile_loader *loader);
void relief_tile_loader_release(relief_tile_loader *loader);

/* Replaces the splits that wait with the most urgent of the trees' requests, each with that stamp.
 * It starts up to `threads` of its own. */
bool relief_tile_loader_ask(relief_tile_loader *loader, relief_tile_tree *const *trees,
                            int tree_count, uint64_t stamp, int threads, relief_error *error);

/* Hands over a split that has been read; false if there is none. */
bool relief_tile_loader_take(relief_tile_loader *loader, relief_split *split);

/* Drops every split, once those that are being read have been. */
void relief_tile_loader_drain(relief_tile_loader *loader);

#endif
