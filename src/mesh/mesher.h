/* What plan.c decides about a terrain, for mesher.c to make its pieces by. */
#ifndef RELIEF_MESH_MESHER_H
#define RELIEF_MESH_MESHER_H

#include "mesh/stages.h"

struct relief_mesher {
    relief_terrain_source given;
    relief_terrain_source ground; /* The same, with its sea. */
    relief_place place;
    relief_field_stats stats; /* Of the ground. */
    relief_mesh_options options;
    double megabytes;
    relief_field *held; /* The plan's grid, unless that is the ground. */
    relief_mesh_plan plan;
};

/* Sets `held` and `plan` from the members before them. */
bool relief_mesher_plan(relief_mesher *mesher, const int tiles[2], const relief_job *job,
                        relief_error *error);

#endif
