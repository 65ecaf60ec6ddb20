#include "field/tile_loader.h"

#include "base/report.h"

#define FOR_SLOTS(slot, loader)                                                                    \
    for (relief_loader_slot * (slot) = (loader)->slots;                                            \
         (slot) < (loader)->slots + RELIEF_LOADER_SLOTS; (slot)++)

void relief_tile_loader_init(relief_tile_loader *loader)
{
    *loader = (relief_tile_loader){0};
    pthread_mutex_init(&loader->lock, NULL);
    pthread_cond_init(&loader->changed, NULL);
}

static relief_loader_slot *most_urgent(relief_tile_loader *loader)
{
    relief_loader_slot *best = NULL;
    FOR_SLOTS (slot, loader)
        if (slot->state == SLOT_WAITING && (!best || slot->split.urgency > best->split.urgency))
            best = slot;
    return best;
}

static void *serve(void *context)
{
    relief_tile_loader *loader = context;
    pthread_mutex_lock(&loader->lock);
    while (!loader->stopping) {
        relief_loader_slot *slot = most_urgent(loader);
        if (!slot) {
            pthread_cond_wait(&loader->changed, &loader->lock);
            continue;
        }
        slot->state = SLOT_READING;
        pthread_mutex_unlock(&loader->lock);
        relief_split_read(&slot->split);
        pthread_mutex_lock(&loader->lock);
        slot->state = SLOT_READ;
        pthread_cond_broadcast(&loader->changed);
    }
    pthread_mutex_unlock(&loader->lock);
    return NULL;
}

static void forget_waiting(relief_tile_loader *loader)
{
    FOR_SLOTS (slot, loader) {
        if (slot->state == SLOT_WAITING) {
            relief_split_drop(&slot->split);
            slot->state = SLOT_FREE;
        }
    }
}

/* Takes a free slot, or that of a less urgent split that waits. */
static void offer(relief_tile_loader *loader, const relief_split *request, uint64_t stamp)
{
    relief_loader_slot *room = NULL;
    float least = request->urgency;
    FOR_SLOTS (slot, loader) {
        if (slot->state != SLOT_FREE && slot->split.tree == request->tree &&
            relief_node_key(slot->split.node) == relief_node_key(request->node))
            return;
        float urgency = slot->state == SLOT_FREE      ? 0
                        : slot->state == SLOT_WAITING ? slot->split.urgency
                                                      : INFINITY;
        if (urgency < least) {
            least = urgency;
            room = slot;
        }
    }
    if (!room)
        return;
    *room = (relief_loader_slot){SLOT_WAITING, *request};
    room->split.stamp = stamp;
}

bool relief_tile_loader_ask(relief_tile_loader *loader, relief_tile_tree *const *trees,
                            int tree_count, uint64_t stamp, int threads, relief_error *error)
{
    pthread_mutex_lock(&loader->lock);
    forget_waiting(loader);
    for (int k = 0; k < tree_count; k++)
        for (size_t r = 0; r < trees[k]->request_count; r++)
            offer(loader, &trees[k]->requests[r], stamp);
    FOR_SLOTS (slot, loader)
        if (slot->state == SLOT_WAITING)
            relief_split_allocate(&slot->split);
    bool has_work = most_urgent(loader);
    pthread_mutex_unlock(&loader->lock);
    if (!has_work)
        return true;
    pthread_cond_broadcast(&loader->changed);
    while (loader->thread_count < relief_mini(threads, RELIEF_MOST_LOADERS) &&
           pthread_create(&loader->threads[loader->thread_count], NULL, serve, loader) == 0)
        loader->thread_count++;
    return loader->thread_count > 0 ||
           relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for a thread");
}

bool relief_tile_loader_take(relief_tile_loader *loader, relief_split *split)
{
    bool found = false;
    pthread_mutex_lock(&loader->lock);
    FOR_SLOTS (slot, loader) {
        if (!found && slot->state == SLOT_READ) {
            *split = slot->split;
            slot->state = SLOT_FREE;
            found = true;
        }
    }
    pthread_mutex_unlock(&loader->lock);
    return found;
}

void relief_tile_loader_drain(relief_tile_loader *loader)
{
    pthread_mutex_lock(&loader->lock);
    forget_waiting(loader);
    FOR_SLOTS (slot, loader) {
        while (slot->state == SLOT_READING)
            pthread_cond_wait(&loader->changed, &loader->lock);
        if (slot->state == SLOT_READ)
            relief_split_drop(&slot->split);
        slot->state = SLOT_FREE;
    }
    pthread_mutex_unlock(&loader->lock);
}

void relief_tile_loader_release(relief_tile_loader *loader)
{
    relief_tile_loader_drain(loader);
    pthread_mutex_lock(&loader->lock);
    loader->stopping = true;
    pthread_cond_broadcast(&loader->changed);
    pthread_mutex_unlock(&loader->lock);
    for (int k = 0; k < loader->thread_count; k++)
        pthread_join(loader->threads[k], NULL);
    pthread_cond_destroy(&loader->changed);
    pthread_mutex_destroy(&loader->lock);
}
