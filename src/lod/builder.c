#include "lod/builder.h"

#include "base/memory.h"
#include "field/facet.h"
#include "lod/polygon.h"

#include <limits.h>
#include <string.h>

/* One triangle, trimmed by two borders and split by the shore, makes no more than this. */
enum { MOST_NEW_INDICES = 32, MOST_TRIANGLES = 1 << 27 };

/* A face is dropped only if it is turned away by more than this slope: one seen edge-on may come
 * out a sliver wide once the rasterizer has rounded its corners. */
#define EDGE_ON 0.004F

void relief_builder_begin(relief_builder *builder, const relief_view *view, int columns, int rows,
                          relief_span span, double base)
{
    const relief_field *field = builder->field;
    const relief_culling *culling = &builder->culling;
    builder->spacing_x = field->cell_x * ((field->width - 1.0) / columns);
    builder->spacing_y = field->cell_y * ((field->height - 1.0) / rows);
    builder->last_i = columns;
    builder->last_j = rows;
    builder->lowest = (float)(span.low - view->eye.z);
    builder->base = (float)(base - view->eye.z);
    for (int side = 0; side < 2; side++) {
        relief_lod_corner corner =
            relief_builder_corner(builder, side * columns, side * rows, 0, 0);
        builder->borders[0][side] = corner.at.x;
        builder->borders[1][side] = corner.at.y;
        for (int axis = 0; axis < 2; axis++) {
            float toward_eye = culling->eye[axis] - culling->eye[3] * builder->borders[axis][side];
            builder->facing[axis][side] = side ? toward_eye > 0 : toward_eye < 0;
        }
    }
    builder->cuts[0] = builder->cuts[1] = NAN;
    builder->cell_step = 1;
    builder->inner_west = builder->facing[0][0];
    builder->inner_south = builder->facing[1][0];
    builder->inner_east = builder->facing[0][1] ? columns - 1 : INT_MAX;
    builder->inner_north = builder->facing[1][1] ? rows - 1 : INT_MAX;
    builder->vertex_count = builder->index_count = builder->rim_count = builder->box_count = 0;
    builder->next_report = 3 * (size_t)RELIEF_LONG_MESH;
    builder->failed = false;
}

void relief_builder_release(relief_builder *builder)
{
    relief_free(builder->vertices);
    relief_free(builder->indices);
    relief_free(builder->rim);
    relief_free(builder->boxes);
}

static bool grow(relief_builder *builder, size_t vertices, size_t indices, size_t rim)
{
    relief_error *error = &builder->error;
    if (indices / 3 > MOST_TRIANGLES)
        builder->failed =
            !relief_fail(error, RELIEF_ERROR_LIMIT,
                         "the view needs over %d triangles: choose less detail", MOST_TRIANGLES);
    builder->failed =
        builder->failed ||
        !relief_job_reserve(builder->job, &builder->vertices, &builder->vertex_capacity, vertices,
                            sizeof *builder->vertices, error) ||
        !relief_job_reserve(builder->job, &builder->indices, &builder->index_capacity, indices,
                            sizeof *builder->indices, error) ||
        !relief_job_reserve(builder->job, &builder->rim, &builder->rim_capacity, rim,
                            sizeof *builder->rim, error);
    return !builder->failed;
}

static inline bool make_room(relief_builder *builder)
{
    size_t vertices = builder->vertex_count + MOST_NEW_INDICES;
    size_t indices = builder->index_count + MOST_NEW_INDICES;
    size_t rim = builder->rim_count + MOST_NEW_INDICES;
    return (vertices <= builder->vertex_capacity && indices <= builder->index_capacity &&
            rim <= builder->rim_capacity) ||
           grow(builder, vertices, indices, rim);
}

static inline uint32_t index_of(relief_builder *builder, relief_lod_corner *corner)
{
    if (corner->index != RELIEF_NO_INDEX)
        return corner->index;
    relief_lod_vertex vertex = {corner->at.x, corner->at.y,
                                relief_maxf(corner->at.z, builder->culling.water), corner->level};
    uint32_t hash = (uint32_t)corner->i * 0x9e3779b1U + (uint32_t)corner->j * 0x85ebca6bU;
    uint32_t *guess = &builder->shared[hash / (UINT32_MAX / RELIEF_SHARED_VERTICES + 1)];
    const relief_lod_vertex *held =
        *guess < builder->vertex_count ? &builder->vertices[*guess] : NULL;
    if (!held || held->x != vertex.x || held->y != vertex.y || held->z != vertex.z) {
        *guess = (uint32_t)builder->vertex_count;
        builder->vertices[builder->vertex_count++] = vertex;
    }
    return corner->index = *guess;
}

static inline void put_triangle(relief_builder *builder, relief_lod_corner *a, relief_lod_corner *b,
                                relief_lod_corner *c)
{
    uint32_t *indices = builder->indices + builder->index_count;
    builder->index_count += 3;
    indices[0] = index_of(builder, a);
    indices[1] = index_of(builder, b);
    indices[2] = index_of(builder, c);
}

static bool is_rim(const relief_builder *builder, const relief_lod_corner *a,
                   const relief_lod_corner *b)
{
    bool found = false;
    for (int axis = 0; axis < 2; axis++) {
        float line = relief_corner_coordinate(a, axis);
        if (relief_corner_coordinate(b, axis) != line)
            continue;
        found |= line == builder->cuts[axis];
        for (int side = 0; side < 2; side++)
            found |= builder->facing[axis][side] && line == builder->borders[axis][side];
    }
    return found;
}

static void put_polygon(relief_builder *builder, relief_polygon *shape)
{
    for (int k = 2; k < shape->count; k++)
        put_triangle(builder, &shape->corners[0], &shape->corners[k - 1], &shape->corners[k]);
    for (int k = 0; shape->count > 2 && k < shape->count; k++) {
        const relief_lod_corner *from = &shape->corners[k];
        const relief_lod_corner *to = &shape->corners[(k + 1) % shape->count];
        if (is_rim(builder, from, to)) {
            builder->rim[builder->rim_count++] = from->index;
            builder->rim[builder->rim_count++] = to->index;
        }
    }
}

static void put_trimmed(relief_builder *builder, const relief_lod_corner *a,
                        const relief_lod_corner *b, const relief_lod_corner *c)
{
    relief_polygon shape = {{*a, *b, *c}, 3};
    shape = relief_polygon_cut(&shape, 0, builder->borders[0][1], 1);
    shape = relief_polygon_cut(&shape, 1, builder->borders[1][1], 1);
    if ((a->flags | b->flags | c->flags) & RELIEF_CORNER_WET) {
        relief_polygon sunken = relief_polygon_cut(&shape, 2, builder->culling.water, 1);
        put_polygon(builder, &sunken);
        shape = relief_polygon_cut(&shape, 2, builder->culling.water, -1);
    }
    put_polygon(builder, &shape);
}

static inline bool faces_away(const relief_culling *culling, const relief_point *a,
                              const relief_point *b, const relief_point *c)
{
    float a_z = relief_point_drawn_z(a);
    float u[3] = {b->x - a->x, b->y - a->y, relief_point_drawn_z(b) - a_z};
    float v[3] = {c->x - a->x, c->y - a->y, relief_point_drawn_z(c) - a_z};
    float x = culling->eye[0] - culling->eye[3] * a->x;
    float y = culling->eye[1] - culling->eye[3] * a->y;
    float z = culling->eye[2] - culling->eye[3] * a_z + EDGE_ON * (fabsf(x) + fabsf(y));
    return x * (u[1] * v[2] - u[2] * v[1]) + y * (u[2] * v[0] - u[0] * v[2]) +
               z * (u[0] * v[1] - u[1] * v[0]) <
           0;
}

/* Whether a cell of the lattice is a hole. Past the map there are none. */
static inline bool is_hole(const relief_builder *builder, int i, int j)
{
    const relief_field *field = builder->field;
    if (i < 0 || j < 0 || i >= builder->last_i || j >= builder->last_j)
        return false;
    if (relief_field_pager(field))
        return isnan(
            relief_field_height(field, (i + 0.5) * field->cell_x, (j + 0.5) * field->cell_y));
    if (builder->last_i == field->width - 1 && builder->last_j == field->height - 1)
        return relief_cell_is_hole(relief_field_cell(field, i, j));
    static const double probes[][2] = {{0.5, 0.5}, {0, 0}, {1, 0}, {0, 1}, {1, 1}};
    for (size_t k = 0; k < RELIEF_COUNT_OF(probes); k++)
        if (isnan(relief_field_height(field, (i + probes[k][0]) * builder->spacing_x,
                                      (j + probes[k][1]) * builder->spacing_y)))
            return true;
    return false;
}

/* Half of a cell whose fourth corner is a void. A larger triangle never lies in a hole. */
static bool is_in_hole(const relief_builder *builder, const relief_lod_corner *a,
                       const relief_lod_corner *b, const relief_lod_corner *c)
{
    int i = relief_mini(relief_mini(a->i, b->i), c->i);
    int j = relief_mini(relief_mini(a->j, b->j), c->j);
    return relief_maxi(relief_maxi(a->i, b->i), c->i) == i + builder->cell_step &&
           relief_maxi(relief_maxi(a->j, b->j), c->j) == j + builder->cell_step &&
           is_hole(builder, i, j);
}

/* Notes a triangle's edge among the cuts if a hole is on its right, and the eye too. Along a hole,
 * edges are one cell long. */
static inline bool find_cut(relief_builder *builder, const relief_lod_corner *from,
                            const relief_lod_corner *to)
{
    int east = to->i - from->i;
    int north = to->j - from->j;
    if ((east != 0 && north != 0) || abs(east + north) != builder->cell_step ||
        !is_hole(builder, relief_mini(from->i, to->i) - (north < 0),
                 relief_mini(from->j, to->j) - (east > 0)) ||
        relief_culling_left_of(&builder->culling, &from->at, &to->at))
        return false;
    int axis = east != 0;
    builder->cuts[axis] = relief_corner_coordinate(from, axis);
    return true;
}

/* Returns the flags that holes add to a triangle's. */
static int meet_holes(relief_builder *builder, const relief_lod_corner *a,
                      const relief_lod_corner *b, const relief_lod_corner *c)
{
    builder->cuts[0] = builder->cuts[1] = NAN;
    if (is_in_hole(builder, a, b, c))
        return RELIEF_CORNER_VOID;
    int cuts = find_cut(builder, a, b) + find_cut(builder, b, c) + find_cut(builder, c, a);
    return cuts > 0 ? RELIEF_CORNER_RIM : 0;
}

void relief_builder_add(relief_builder *builder, relief_lod_corner *a, relief_lod_corner *b,
                        relief_lod_corner *c)
{
    relief_culling *culling = &builder->culling;
    int flags = a->flags | b->flags | c->flags;
    if (builder->has_holes && !(flags & RELIEF_CORNER_VOID))
        flags |= meet_holes(builder, a, b, c);
    if (builder->cull_hidden && !(flags & (RELIEF_CORNER_RIM | RELIEF_CORNER_WET)) &&
        faces_away(culling, &a->at, &b->at, &c->at))
        return;
    if (flags & RELIEF_CORNER_VOID || !make_room(builder))
        return;
    if (!(flags & RELIEF_CORNER_OUTSIDE))
        relief_culling_occlude(culling, &a->at, &b->at, &c->at);
    int common = a->flags & b->flags & c->flags;
    if (flags & RELIEF_CORNER_EARLIER || common & RELIEF_CORNER_LATER)
        return;
    if ((flags & ~RELIEF_CORNER_LATER) == (common & RELIEF_CORNER_WET))
        put_triangle(builder, a, b, c);
    else
        put_trimmed(builder, a, b, c);
}

void relief_builder_report(relief_builder *builder)
{
    if (builder->index_count < builder->next_report || builder->failed)
        return;
    builder->next_report += 3 * (size_t)RELIEF_LONG_MESH;
    builder->failed = !relief_job_progress(builder->job, "drawing", 0, &builder->error);
}

static void append_indices(uint32_t *restrict to, size_t *count, const uint32_t *restrict from,
                           size_t added, size_t shift)
{
    for (size_t k = 0; k < added; k++)
        to[*count + k] = from[k] + (uint32_t)shift;
    *count += added;
}

void relief_builder_join(relief_builder *builder, const relief_builder *next)
{
    if (next->failed) {
        builder->failed = true;
        builder->error = next->error;
    }
    relief_culling_join(&builder->culling, &next->culling);
    size_t shift = builder->vertex_count;
    if (next->vertex_count == 0 ||
        !grow(builder, shift + next->vertex_count, builder->index_count + next->index_count,
              builder->rim_count + next->rim_count))
        return;
    memcpy(builder->vertices + shift, next->vertices, next->vertex_count * sizeof *next->vertices);
    builder->vertex_count += next->vertex_count;
    append_indices(builder->indices, &builder->index_count, next->indices, next->index_count,
                   shift);
    append_indices(builder->rim, &builder->rim_count, next->rim, next->rim_count, shift);
}

void relief_builder_add_box(relief_builder *builder, relief_box box)
{
    builder->failed = builder->failed ||
                      !relief_job_reserve(builder->job, &builder->boxes, &builder->box_capacity,
                                          builder->box_count + 1, sizeof box, &builder->error);
    if (!builder->failed)
        builder->boxes[builder->box_count++] = box;
}
