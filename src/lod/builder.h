/* Collects the triangles that any method chooses into one mesh: it drops those that face away or
 * lie in a hole, trims them to the map, raises them to the water and shares their vertices. */
#ifndef RELIEF_LOD_BUILDER_H
#define RELIEF_LOD_BUILDER_H

#include "field/facet.h"
#include "lod/culling.h"

enum {
    RELIEF_CORNER_OUTSIDE = 1, /* Past the map's eastern or northern border. */
    RELIEF_CORNER_RIM = 2,     /* On or past a border that faces the eye. */
    RELIEF_CORNER_VOID = 4,
    RELIEF_CORNER_WET = 8,
    /* In a strip further left, or right. A triangle belongs to its leftmost corner's strip. */
    RELIEF_CORNER_EARLIER = 16,
    RELIEF_CORNER_LATER = 32,
    RELIEF_SHARED_VERTICES = 1 << 13
};

#define RELIEF_NO_INDEX UINT32_MAX

/* A point of the lattice that a method draws on. */
typedef struct relief_lod_corner {
    relief_point at;
    int i, j;
    int flags;
    uint32_t index; /* Of its vertex, once it has one. */
    float level;
    float morph_offset; /* Metres from its true height, while it morphs. */
} relief_lod_corner;

typedef struct relief_builder {
    relief_culling culling;
    const relief_field *field;
    bool has_holes, cull_hidden;
    int cell_step; /* Of the lattice's cells, across one of the finest at the triangle in hand. */
    double spacing_x, spacing_y;                          /* The lattice's, in metres. */
    int last_i, last_j;                                   /* Its eastern column and northern row. */
    int inner_west, inner_east, inner_south, inner_north; /* Between these it has no rim. */
    float borders[2][2];                                  /* West, east; south, north. */
    bool facing[2][2];
    float cuts[2]; /* The x and the y at which the triangle in hand has a side on a hole; or NaN. */
    float lowest, base; /* The ground's lowest height, and the foot of its sides. */

    relief_lod_vertex *vertices;
    uint32_t *indices, *rim;
    relief_box *boxes;
    size_t vertex_count, index_count, rim_count, box_count;
    size_t vertex_capacity, index_capacity, rim_capacity, box_capacity;
    uint32_t shared[RELIEF_SHARED_VERTICES]; /* Guesses at a lattice point's vertex. */
    const relief_job *job;                   /* For memory, and relief_builder_report. */
    size_t next_report;                      /* An index count. */
    bool failed;
    relief_error error;
} relief_builder;

/* Starts an empty mesh on a lattice of `columns` × `rows` cells that covers the field. */
void relief_builder_begin(relief_builder *builder, const relief_view *view, int columns, int rows,
                          relief_span span, double base);

void relief_builder_release(relief_builder *builder);

/* The corner at lattice point (i, j), `z` metres above the eye; NaN for a void. */
static inline relief_lod_corner relief_builder_corner(const relief_builder *builder, int i, int j,
                                                      float z, float level)
{
    const relief_culling *culling = &builder->culling;
    int flags = (i > builder->last_i || j > builder->last_j) * RELIEF_CORNER_OUTSIDE |
                (i < builder->inner_west || i > builder->inner_east || j < builder->inner_south ||
                 j > builder->inner_north) *
                    RELIEF_CORNER_RIM |
                (isnan(z) != 0) * RELIEF_CORNER_VOID | (z < culling->water) * RELIEF_CORNER_WET;
    relief_point at = relief_culling_point(
        culling, (float)(i * builder->spacing_x - culling->origin.x),
        (float)(j * builder->spacing_y - culling->origin.y), isnan(z) ? builder->lowest : z);
    int strip = relief_culling_compare_strip(culling, &at);
    flags |= (strip < 0) * RELIEF_CORNER_EARLIER | (strip > 0) * RELIEF_CORNER_LATER;
    return (relief_lod_corner){at, i, j, flags, RELIEF_NO_INDEX, level, 0};
}

/* The height of sample (i, j) above the eye. Past the map, the border's. */
static inline float relief_builder_height(const relief_builder *builder, int i, int j)
{
    const float *sample = relief_field_sample(builder->field, relief_mini(i, builder->last_i),
                                              relief_mini(j, builder->last_j));
    return (float)(*sample - builder->culling.origin.z);
}

/* Which `planes` the triangle's ground, within `slack` of it, still crosses; or RELIEF_HIDDEN.
 * `by_hole` says that it may border on one. */
static inline int relief_builder_cull(const relief_builder *builder, const relief_lod_corner *a,
                                      const relief_lod_corner *b, const relief_lod_corner *c,
                                      float slack, bool by_hole, int planes)
{
    bool on_rim = by_hole || (a->flags | b->flags | c->flags) & RELIEF_CORNER_RIM;
    relief_prism prism = {{&a->at, &b->at, &c->at}, 3, slack, on_rim ? builder->base : INFINITY};
    return relief_culling_cull(&builder->culling, &prism, planes);
}

/* Adds a counter-clockwise triangle that is behind none of those to come. */
void relief_builder_add(relief_builder *builder, relief_lod_corner *a, relief_lod_corner *b,
                        relief_lod_corner *c);

/* Fails the mesh if it has grown long and the job is canceled. Only for the caller's thread. */
void relief_builder_report(relief_builder *builder);

/* Takes in the mesh of the strip on its right. */
void relief_builder_join(relief_builder *builder, const relief_builder *next);

void relief_builder_add_box(relief_builder *builder, relief_box box);

#endif
