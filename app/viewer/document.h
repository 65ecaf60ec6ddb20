/* The world that is open, and what the user has changed in it. */
#ifndef APP_VIEWER_DOCUMENT_H
#define APP_VIEWER_DOCUMENT_H

#include "viewer/world.h"

/* Starts zeroed. */
typedef struct document {
    world *world;      /* Owned. NULL until the first has loaded. */
    unsigned revision; /* Counts edits, so that whoever holds a picture or a copy can tell. */

    /* What edits have put aside, to bring back. */
    bool texture_hidden;
    relief_colors usual_colors;
    double usual_water;
} document;

/* Call document_mark_edited after changing it. */
static inline relief_scene *document_scene(const document *self)
{
    return &self->world->call.scene;
}

static inline relief_world *document_world(const document *self)
{
    return self->world->loaded;
}

/* The first kind of character, or NULL. */
static inline const relief_characters *document_characters(const document *self)
{
    return self->world ? relief_world_characters(document_world(self), 0) : NULL;
}

static inline void document_mark_edited(document *self)
{
    self->revision++;
}

/* Neither nothing yet, nor a character by itself. */
static inline bool document_has_terrain(const document *self)
{
    return self->world && !self->world->solo;
}

#endif
