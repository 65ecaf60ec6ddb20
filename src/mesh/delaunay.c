/* Insertion by cavity: Bowyer, "Computing Dirichlet tessellations", and Watson, "Computing the
 * n-dimensional Delaunay tessellation with application to Voronoi polytopes" (both 1981). */
#include "mesh/delaunay.h"

#include "base/memory.h"
#include "field/facet.h"

/* An edge of the cavity, running counter-clockwise around it. */
typedef struct relief_rim_edge {
    relief_site from, to;
    int32_t twin;
} rim_edge;

static const uint8_t next_corner[3] = {1, 2, 0};
static const uint8_t previous_corner[3] = {2, 0, 1};

static bool make_room(relief_delaunay *mesh, size_t needed)
{
    size_t held[4] = {mesh->capacity, mesh->capacity, mesh->capacity, mesh->capacity};
    if (!relief_job_reserve(mesh->job, &mesh->triangles, &held[0], needed, sizeof *mesh->triangles,
                            NULL) ||
        !relief_job_reserve(mesh->job, &mesh->unmeasured, &held[1], needed,
                            sizeof *mesh->unmeasured, NULL) ||
        !relief_job_reserve(mesh->job, &mesh->rim, &held[2], needed, sizeof *mesh->rim, NULL) ||
        !relief_job_reserve(mesh->job, &mesh->cavity, &held[3], needed, sizeof *mesh->cavity, NULL))
        return false;
    mesh->capacity = held[0];
    return true;
}

bool relief_delaunay_reset(relief_delaunay *mesh, int column, int row, int width, int height)
{
    if (!make_room(mesh, 1024))
        return false;
    relief_site ring[5] = {0, relief_site_make(width, 0), relief_site_make(width, height),
                           relief_site_make(0, height), 0};
    const relief_site *at = ring + !relief_cell_splits_northeast(column, row);
    mesh->triangles[0] =
        (relief_triangle){{at[2], at[0], at[1]}, {4, -1, -1}, RELIEF_UNMEASURED, 0};
    mesh->triangles[1] =
        (relief_triangle){{at[0], at[2], at[3]}, {0, -1, -1}, RELIEF_UNMEASURED, 0};
    mesh->unmeasured[0] = 0;
    mesh->unmeasured[1] = 1;
    mesh->count = mesh->unmeasured_count = 2;
    mesh->parity = (column + row) & 1;
    return true;
}

void relief_delaunay_release(relief_delaunay *mesh)
{
    relief_free(mesh->triangles);
    relief_free(mesh->unmeasured);
    relief_free(mesh->rim);
    relief_free(mesh->cavity);
}

/* Whether the edge from a to b, with p on its left and c on its right, gives way to one from p to
 * c. It does if p is inside the circle through the others. */
static inline bool gives_way(const relief_delaunay *mesh, relief_site p, relief_site a,
                             relief_site b, relief_site c)
{
    int x = relief_site_x(p);
    int y = relief_site_y(p);
    int64_t ax = relief_site_x(a) - x, ay = relief_site_y(a) - y;
    int64_t bx = relief_site_x(b) - x, by = relief_site_y(b) - y;
    int64_t cx = relief_site_x(c) - x, cy = relief_site_y(c) - y;
    int64_t reach = cx * cx + cy * cy;
    int64_t inside = (ax * ax + ay * ay) * (cx * by - cy * bx) + reach * (bx * ay - by * ax) +
                     (bx * bx + by * by) * (ax * cy - ay * cx);
    /* A cell's corners share a circle. The surface's diagonals join samples of even parity. */
    bool surface_diagonal = (reach == 2) & relief_cell_splits_northeast(x + mesh->parity, y);
    return inside + surface_diagonal > 0;
}

static inline rim_edge edge_of(const relief_triangle *triangle, int k)
{
    return (rim_edge){triangle->corners[k], triangle->corners[next_corner[k]], triangle->twins[k]};
}

/* Lists the triangles that give way to the point, and in order the edges around them, of which
 * there are two more. Edges still to be tried are stacked at the far end of the same array. */
static int dig_cavity(relief_delaunay *mesh, int triangle, relief_site point)
{
    rim_edge *rim = mesh->rim;
    rim_edge *const bottom = mesh->rim + mesh->capacity;
    rim_edge *top = bottom;
    int count = 0;
    mesh->cavity[count++] = triangle;
    for (int k = 2; k >= 0; k--)
        *--top = edge_of(&mesh->triangles[triangle], k);
    while (top < bottom) {
        rim_edge edge = *top++;
        while (edge.twin >= 0) {
            const relief_triangle *beyond = &mesh->triangles[edge.twin >> 2];
            int far = previous_corner[edge.twin & 3];
            relief_site apex = beyond->corners[far];
            if (!gives_way(mesh, point, edge.from, edge.to, apex))
                break;
            mesh->cavity[count++] = edge.twin >> 2;
            *--top = (rim_edge){apex, edge.to, beyond->twins[far]};
            edge = (rim_edge){edge.from, apex, beyond->twins[next_corner[edge.twin & 3]]};
        }
        *rim++ = edge;
    }
    return count;
}

bool relief_delaunay_insert(relief_delaunay *mesh, int triangle, relief_site point)
{
    if ((size_t)mesh->count + 2 > mesh->capacity && !make_room(mesh, (size_t)mesh->count + 2))
        return false;
    int dug = dig_cavity(mesh, triangle, point);
    relief_triangle *triangles = mesh->triangles;
    int32_t *slots = mesh->cavity;
    slots[dug] = mesh->count;
    slots[dug + 1] = mesh->count + 1;
    triangles[mesh->count].error = triangles[mesh->count + 1].error = 0;

    /* A fan of triangles around the point, with a gap if the point is on the border. */
    int made = 0;
    int listed = mesh->unmeasured_count;
    int32_t behind = -1;
    bool gap_first = false;
    for (int k = 0; k < dug + 2; k++) {
        rim_edge edge = mesh->rim[k];
        if (edge.twin < 0 && relief_site_turn(edge.from, edge.to, point) == 0) {
            gap_first = k == 0;
            behind = -1;
            continue;
        }
        int32_t slot = slots[made++];
        mesh->unmeasured[listed] = slot;
        listed += triangles[slot].error != RELIEF_UNMEASURED;
        triangles[slot] = (relief_triangle){
            {edge.from, edge.to, point}, {edge.twin, -1, behind}, RELIEF_UNMEASURED, 0};
        if (edge.twin >= 0)
            triangles[edge.twin >> 2].twins[edge.twin & 3] = 4 * slot;
        if (behind >= 0)
            triangles[behind >> 2].twins[1] = 4 * slot + 2;
        behind = 4 * slot + 1;
    }
    if (behind >= 0 && !gap_first) {
        triangles[behind >> 2].twins[1] = 4 * triangle + 2;
        triangles[triangle].twins[2] = behind;
    }
    mesh->count += made - dug;
    mesh->unmeasured_count = listed;
    return true;
}

int relief_delaunay_locate(const relief_delaunay *mesh, int triangle, relief_site point)
{
    for (int k = 0; k < 3;) {
        rim_edge edge = edge_of(&mesh->triangles[triangle], k++);
        if (relief_site_turn(edge.from, edge.to, point) < 0) {
            triangle = edge.twin >> 2;
            k = 0;
        }
    }
    return triangle;
}
