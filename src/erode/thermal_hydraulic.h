/* The rules that pass ground or water between neighbors, after Olsen, "Realtime Procedural Terrain
 * Generation" (2004). Every sample moves at once, so no direction or thread is favored. */
#ifndef RELIEF_ERODE_THERMAL_HYDRAULIC_H
#define RELIEF_ERODE_THERMAL_HYDRAULIC_H

#include <relief/field.h>

#include "base/simd.h"

typedef enum relief_erosion_rule_kind {
    RELIEF_RULE_THERMAL,   /* Slopes above the talus shed their excess. */
    RELIEF_RULE_HYDRAULIC, /* Rain dissolves ground, runs down and dries. */
    RELIEF_RULE_OLSEN      /* Slopes below the talus are leveled. */
} relief_erosion_rule_kind;

/* The share of a drop, or of its excess, that moves in an iteration. Olsen moves half, a sample at
 * a time; with all moving at once, a quarter or more would rock back and forth. */
#define RELIEF_MOVED_SHARE 0.2F
#define RELIEF_SOLUBILITY 0.01F
#define RELIEF_EVAPORATION 0.5F

typedef struct relief_erosion_rule {
    relief_erosion_rule_kind kind;
    int iterations;
    bool wrap;
    float talus; /* Thermal: rise over run. Olsen: metres between neighbors. */
    float creep; /* Thermal: the least share of any drop that moves, up to RELIEF_MOVED_SHARE. */
    bool washed; /* Thermal: what would pile up is carried away instead. */
    float rain;  /* Hydraulic: metres an iteration. */
} relief_erosion_rule;

/* `spare` has room for the field's heights, and is overwritten. */
bool relief_thermal_hydraulic_run(relief_field *field, const relief_erosion_rule *rule,
                                  float *spare, const char *stage, const relief_job *job,
                                  relief_error *error);

/* Floats across a tile, its margins included. */
enum { RELIEF_EROSION_TILE_STRIDE = 544 };

typedef struct relief_erosion_tile {
    float *ground, *water; /* The second is for the hydraulic rule. */
    int width;             /* The columns in use, rounded up to a multiple of 16. */
    float cell[2];
} relief_erosion_tile;

/* One iteration over rows `first` to `end` of a tile, whose two rows either side are spoiled.
 * Wrong values come in from each side by two samples. */
RELIEF_DECLARE_KERNEL(void, relief_thermal_hydraulic_iterate,
                      (const relief_erosion_rule *rule, const relief_erosion_tile *tile, int first,
                       int end));

#endif
