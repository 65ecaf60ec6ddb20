/* The ways of choosing triangles. Each walks its hierarchy from front to back. */
#ifndef RELIEF_LOD_METHODS_H
#define RELIEF_LOD_METHODS_H

#include "lod/builder.h"
#include "terrain/diamonds.h"

typedef struct relief_selection {
    relief_builder *builder;
    const relief_pyramid *pyramid;
    const relief_diamonds *diamonds;
    const relief_view *view;
    const relief_lod_options *options;
    /* The vertical error allowed at a metre of depth; in a parallel view, at any depth. */
    double tolerance;
} relief_selection;

void relief_select_adaptive(const relief_selection *selection);

/* Blocks, grid and full. */
void relief_select_quadtree(const relief_selection *selection);

#endif
