#include "lod/chunk.h"

#include <relief/vec3.h>

#include "field/facet.h"
#include "lod/curve.h"
#include "lod/polygon.h"
#include "lod/rim.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = RELIEF_LATTICE_CELLS, POINTS = CELLS + 1, SPLITS = 2 * RELIEF_LATTICE_SHIFT };

/* A lattice point's mark: its vertex, and whether triangles on it may need more than that. */
enum { NO_VERTEX = 0xffff, ON_BORDER = 1 << 16, IRREGULAR = 1 << 17 };

typedef struct building {
    const relief_terrain *terrain;
    relief_terrain_shape shape;
    int level, west, south; /* The node's, and its first sample. */
    int last_i, last_j;     /* The map's last column and row, in samples from there. */
    bool is_finest;         /* Of the tiles that are there. */
    float threshold;
    float sag[SPLITS]; /* Its error, by the splits that would be left. */
    relief_chunk *chunk;
    relief_lattice lattice;
    uint32_t marks[POINTS * POINTS];
} building;

static inline float height_of(const building *build, int point)
{
    return ((const float *)build->lattice.heights)[point];
}

static inline float error_of(const building *build, int point)
{
    return ((const float *)build->lattice.errors)[point];
}

static inline uint16_t add_vertex(building *build, int i, int j, float height, int kind, int facing)
{
    relief_chunk *chunk = build->chunk;
    /* A point off the map is trimmed away, and at a window's top level would not fit. */
    i = relief_mini(i, build->last_i);
    j = relief_mini(j, build->last_j);
    chunk->vertices[chunk->vertex_count] = (relief_chunk_vertex){
        (build->west + i) * 256 + kind, (build->south + j) * 256 + facing, height};
    return (uint16_t)chunk->vertex_count++;
}

static inline void use_point(building *build, int point)
{
    if ((uint16_t)build->marks[point] != NO_VERTEX)
        return;
    uint16_t vertex =
        add_vertex(build, point % POINTS << build->level, point / POINTS << build->level,
                   height_of(build, point), RELIEF_VERTEX_GROUND, 0);
    build->marks[point] += vertex - NO_VERTEX;
}

/* Two triangles under the edge from one top to the other, which has the ground on its left. */
static void hang_wall(uint16_t *indices, int *count, const uint16_t tops[2], const uint16_t feet[2])
{
    const uint16_t corners[] = {tops[0], feet[0], tops[1], tops[1], feet[0], feet[1]};
    memcpy(indices + *count, corners, sizeof corners);
    *count += 6;
}

static void add_skirt(building *build, const relief_lod_corner *ends[2])
{
    uint16_t tops[2];
    uint16_t feet[2];
    for (int k = 0; k < 2; k++) {
        tops[k] = (uint16_t)ends[k]->index;
        feet[k] =
            add_vertex(build, ends[k]->i, ends[k]->j, ends[k]->at.z, RELIEF_VERTEX_SKIRT_FOOT, 0);
    }
    hang_wall(build->chunk->ground, &build->chunk->ground_count, tops, feet);
}

static void add_side(building *build, const relief_lod_corner *ends[2])
{
    relief_vec3 outward = {ends[1]->j - ends[0]->j, ends[0]->i - ends[1]->i, 0};
    relief_vec3 facing = relief_rim_facing(build->terrain, build->west + ends[0]->i,
                                           build->south + ends[0]->j, relief_vec3_unit(outward));
    int turn = (int)lround(atan2(facing.y, facing.x) * 128 / RELIEF_PI) & 255;
    uint16_t tops[2];
    uint16_t feet[2];
    for (int k = 0; k < 2; k++) {
        const relief_lod_corner *end = ends[k];
        tops[k] = add_vertex(build, end->i, end->j, end->at.z, RELIEF_VERTEX_GROUND, turn);
        feet[k] = add_vertex(build, end->i, end->j, end->at.z, RELIEF_VERTEX_SIDE_FOOT, turn);
    }
    hang_wall(build->chunk->sides, &build->chunk->side_count, tops, feet);
}

/* Whether the cell with that south-west sample is a hole, or off the map. */
static bool is_missing(const building *build, int i, int j)
{
    return isnan(relief_terrain_height(build->terrain,
                                       (build->west + i + 0.5) * build->shape.cell_x,
                                       (build->south + j + 0.5) * build->shape.cell_y));
}

/* Hangs a solid side or a skirt under an edge that needs one. */
static void close_edge(building *build, const relief_lod_corner *from, const relief_lod_corner *to)
{
    int east = to->i - from->i;
    int north = to->j - from->j;
    if ((east == 0) == (north == 0))
        return;
    int line = east == 0 ? from->i : from->j;
    bool on_border = line == 0 || line == CELLS << build->level;
    /* Along a hole, edges are one cell long. */
    bool may_end = on_border || line == (east == 0 ? build->last_i : build->last_j) ||
                   (build->is_finest && abs(east + north) == 1 << build->level);
    const relief_lod_corner *ends[2] = {from, to};
    if (may_end && is_missing(build, relief_mini(from->i, to->i) - (north < 0),
                              relief_mini(from->j, to->j) - (east > 0)))
        add_side(build, ends);
    else if (on_border)
        add_skirt(build, ends);
}

/* In samples from the node's first. */
static relief_lod_corner corner_of(const building *build, int point)
{
    int i = point % POINTS << build->level;
    int j = point / POINTS << build->level;
    return (relief_lod_corner){.at = {.x = (float)i, .y = (float)j, .z = height_of(build, point)},
                               .i = i,
                               .j = j,
                               .index = (uint16_t)build->marks[point]};
}

static inline void put_triangle(relief_chunk *chunk, uint32_t a, uint32_t b, uint32_t c)
{
    uint16_t *indices = chunk->ground + chunk->ground_count;
    chunk->ground_count += 3;
    indices[0] = (uint16_t)a;
    indices[1] = (uint16_t)b;
    indices[2] = (uint16_t)c;
}

/* Edges run along the grid or its diagonals, so the map's border cuts them at samples. */
static void trim_to_map(building *build, relief_polygon *shape)
{
    *shape = relief_polygon_cut(shape, 0, (float)build->last_i, 1);
    *shape = relief_polygon_cut(shape, 1, (float)build->last_j, 1);
    for (int k = 0; shape->count > 2 && k < shape->count; k++) {
        relief_lod_corner *corner = &shape->corners[k];
        if (corner->index != RELIEF_NO_INDEX)
            continue;
        corner->i = (int)lroundf(corner->at.x);
        corner->j = (int)lroundf(corner->at.y);
        corner->index =
            add_vertex(build, corner->i, corner->j, corner->at.z, RELIEF_VERTEX_GROUND, 0);
    }
}

/* A triangle that may touch a border, hang over the map or lie in a hole. */
static void add_with_care(building *build, int a, int b, int c, bool irregular, bool is_half_cell)
{
    relief_polygon shape;
    shape.count = 3;
    relief_lod_corner *corners = shape.corners;
    corners[0] = corner_of(build, a);
    corners[1] = corner_of(build, b);
    corners[2] = corner_of(build, c);
    if (irregular) {
        if (isnan(corners[0].at.z + corners[1].at.z + corners[2].at.z) ||
            (is_half_cell && is_missing(build, relief_mini(corners[1].i, corners[2].i),
                                        relief_mini(corners[1].j, corners[2].j))))
            return;
        trim_to_map(build, &shape);
    }
    for (int k = 2; k < shape.count; k++)
        put_triangle(build->chunk, corners[0].index, corners[k - 1].index, corners[k].index);
    for (int k = 0; shape.count > 2 && k < shape.count; k++)
        close_edge(build, &corners[k], &corners[k + 1 < shape.count ? k + 1 : 0]);
}

/* The triangle's long edge runs from `right` to `left`, as seen from its apex. It can be split
 * `splits` more times. */
static void split(building *build, int splits, int apex, int right, int left)
{
    relief_chunk *chunk = build->chunk;
    for (; splits > 0; splits--) {
        int middle = (right + left) / 2;
        float error = error_of(build, middle) + build->sag[splits - 1];
        if (error <= build->threshold) {
            chunk->error = relief_maxf(error, chunk->error);
            break;
        }
        chunk->next_error = relief_minf(error, chunk->next_error);
        use_point(build, middle);
        split(build, splits - 1, middle, apex, right);
        right = left;
        left = apex;
        apex = middle;
    }
    uint32_t a = build->marks[apex];
    uint32_t b = build->marks[right];
    uint32_t c = build->marks[left];
    bool irregular = (a | b | c) & IRREGULAR;
    if (irregular || ((a & b) | (b & c) | (c & a)) & ON_BORDER)
        add_with_care(build, apex, right, left, irregular, splits == 0 && build->is_finest);
    else
        put_triangle(chunk, a, b, c);
}

static void mark_points(building *build)
{
    const float *heights = (const float *)build->lattice.heights;
    int voids = 0;
    for (int point = 0; point < POINTS * POINTS; point++) {
        voids |= isnan(heights[point]);
        build->marks[point] = NO_VERTEX;
    }
    for (int k = 0; k < POINTS; k++) {
        build->marks[k] = build->marks[CELLS * POINTS + k] = NO_VERTEX | ON_BORDER;
        build->marks[(size_t)k * POINTS] = build->marks[k * POINTS + CELLS] = NO_VERTEX | ON_BORDER;
    }
    int side = CELLS << build->level;
    if (!voids && side <= build->last_i && side <= build->last_j)
        return;
    for (int point = 0; point < POINTS * POINTS; point++)
        if (voids || point % POINTS << build->level >= build->last_i ||
            point / POINTS << build->level >= build->last_j)
            build->marks[point] |= IRREGULAR;
}

void relief_chunk_build(const relief_terrain *terrain, relief_node node, float threshold,
                        float curvature, relief_chunk *chunk)
{
    building build;
    build.terrain = terrain;
    build.shape = relief_terrain_get_shape(terrain);
    build.level = node.level;
    build.is_finest = !relief_node_has_children(terrain, node);
    build.west = node.column * CELLS << node.level;
    build.south = node.row * CELLS << node.level;
    build.last_i = build.shape.width - 1 - build.west;
    build.last_j = build.shape.height - 1 - build.south;
    build.threshold = threshold;
    for (int k = 0; k < SPLITS; k++)
        build.sag[k] =
            relief_sag_error(curvature, build.shape.cell_x, build.shape.cell_y, 2 * node.level + k);
    build.chunk = chunk;
    relief_node_read(terrain, node, &build.lattice);
    mark_points(&build);

    chunk->error = 0;
    chunk->next_error = INFINITY;
    chunk->vertex_count = chunk->ground_count = chunk->side_count = 0;
    /* Counter-clockwise from the south-west. */
    const int corners[] = {0, CELLS, POINTS * POINTS - 1, CELLS * POINTS};
    for (int k = 0; k < 4; k++)
        use_point(&build, corners[k]);
    int start = relief_cell_splits_northeast(node.column, node.row) ? 1 : 0;
    for (int k = start; k < start + 4; k += 2)
        split(&build, SPLITS, corners[k % 4], corners[(k + 1) % 4], corners[(k + 3) % 4]);
}
