/* Which tiles a frame needs follows from its triangles, which are culled already. A triangle that
 * spans several tiles is halved until it does not, and the halves out of view are dropped. */
#include "ground/pages.h"

#include <relief/vec3.h>

#include "base/report.h"
#include "shading/patch.h"

#include <string.h>

/* A sheer wall covers none of the map, and must not ask for endless detail. */
static const float least_cover = 1.0F / 40;

/* One level serves a triangle over several tiles only if its depths are within this ratio. */
static const float deepest_quad = 1.3F;

/* Until pages have slots, a home holds a page's index, and these for a quad's other tiles. */
enum { SPANS_EAST = 1 << 24, SPANS_NORTH = 1 << 25, PAGE_INDEX = SPANS_EAST - 1 };

/* Tiles of level 0 from the tile under the mesh's origin, then the place in the view. */
typedef struct corner {
    float x, y;
    float right, up, depth;
} corner;

typedef struct request {
    relief_pages *pages;
    int origin_x, origin_y; /* The tile under the mesh's origin. */
    int last_tile;          /* Along a side of level 0. */
    bool ortho;
    float bounds[4]; /* Of `right`, then of `up`; over the depth unless `ortho`. */
    float texels;    /* Of level 0, for each metre of depth across a pixel. */

    bool overflowed;
} request;

static int page_index(int level, int x, int y)
{
    return level * PAGES_A_LEVEL + y % RELIEF_PAGE_SIDE * RELIEF_PAGE_SIDE + x % RELIEF_PAGE_SIDE;
}

/* Returns the tile's page, or -1 if it cannot have one. */
static int need(request *work, int level, int x, int y)
{
    relief_pages *pages = work->pages;
    int index = page_index(level, x, y);
    relief_page *page = &pages->pages[index];
    bool same = page->x == x && page->y == y;
    if (page->frame == pages->frame && same)
        return index;
    if (level + 1 < pages->layout.level_count)
        need(work, level + 1, x / 2, y / 2);
    if (page->frame == pages->frame)
        return -1; /* Another tile has the page, so this one's parent must serve. */
    if (pages->needed_count == pages->most_needed) {
        work->overflowed = true;
        return -1;
    }
    *page = (relief_page){x, y, pages->frame, same ? page->slot : 0, same && page->shown};
    pages->found[pages->needed_count++] = index;
    return index;
}

static unsigned outside(const request *work, const corner *at)
{
    float scale = work->ortho ? 1 : at->depth;
    return (at->right < work->bounds[0] * scale) | (at->right > work->bounds[1] * scale) << 1 |
           (at->up < work->bounds[2] * scale) << 2 | (at->up > work->bounds[3] * scale) << 3;
}

/* A pixel covers its width squared times `slant` of the map; in perspective, times the depth too.
 */
static int level_at(const request *work, float depth, float slant)
{
    depth = work->ortho ? 1 : relief_maxf(depth, 0);
    float texels = work->texels * depth * sqrtf(relief_maxf(slant * depth, least_cover));
    uint32_t bits = 0;
    memcpy(&bits, &texels, sizeof bits);
    return relief_clampi((int)(bits >> 23 & 255) - 127, 0, work->pages->layout.level_count - 1);
}

static int tile_at(const request *work, int origin, float offset, int level)
{
    int tile = origin + relief_floori(relief_clampf(offset, -1e9F, 1e9F));
    return relief_clampi(tile, 0, work->last_tile) >> level;
}

static float length_squared(const corner *a, const corner *b)
{
    return (a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y);
}

/* Returns the page of the tile or the quad that holds the triangle, or -1. */
static int need_triangle(request *work, const corner *a, const corner *b, const corner *c,
                         float slant, int splits_left)
{
    float nearest = relief_minf(a->depth, relief_minf(b->depth, c->depth));
    int level = level_at(work, nearest, slant);
    int west = tile_at(work, work->origin_x, relief_minf(a->x, relief_minf(b->x, c->x)), level);
    int east = tile_at(work, work->origin_x, relief_maxf(a->x, relief_maxf(b->x, c->x)), level);
    int south = tile_at(work, work->origin_y, relief_minf(a->y, relief_minf(b->y, c->y)), level);
    int north = tile_at(work, work->origin_y, relief_maxf(a->y, relief_maxf(b->y, c->y)), level);
    if (work->overflowed || outside(work, a) & outside(work, b) & outside(work, c))
        return -1;
    if (east == west && north == south)
        return need(work, level, west, south);
    if (east - west <= 1 && north - south <= 1) {
        float farthest = relief_maxf(a->depth, relief_maxf(b->depth, c->depth));
        bool held = work->ortho || farthest < deepest_quad * nearest;
        for (int y = south; y <= north; y++)
            for (int x = west; x <= east; x++)
                held &= need(work, level, x, y) >= 0;
        int spans = (east - west) * SPANS_EAST | (north - south) * SPANS_NORTH;
        return held ? page_index(level, west, south) | spans : -1;
    }
    for (int turn = 0;
         turn < 2 && length_squared(b, c) < relief_maxf(length_squared(a, b), length_squared(a, c));
         turn++) {
        const corner *first = a;
        a = b;
        b = c;
        c = first;
    }
    corner middle = {(b->x + c->x) / 2, (b->y + c->y) / 2, (b->right + c->right) / 2,
                     (b->up + c->up) / 2, (b->depth + c->depth) / 2};
    if (splits_left > 0) {
        need_triangle(work, &middle, a, b, slant, splits_left - 1);
        need_triangle(work, &middle, c, a, slant, splits_left - 1);
    }
    return -1;
}

static float find_slant(const relief_view *view, const relief_vec3 *points)
{
    relief_vec3 normal = relief_vec3_cross(relief_vec3_sub(points[1], points[0]),
                                           relief_vec3_sub(points[2], points[0]));
    double facing = relief_vec3_dot(normal, view->ortho ? view->forward : points[0]);
    return relief_minf((float)fabs(normal.z / facing), 1e9F);
}

/* Coarse tiles cover the most and last the longest, so they must not wait for fine ones. */
static void sort_coarse_first(relief_pages *pages)
{
    int starts[MOST_PAGE_LEVELS] = {0};
    for (int k = 0; k < pages->needed_count; k++)
        starts[pages->found[k] / PAGES_A_LEVEL]++;
    for (int level = 0, end = pages->needed_count; level < MOST_PAGE_LEVELS; level++)
        starts[level] = end -= starts[level];
    for (int k = 0; k < pages->needed_count; k++)
        pages->needed[starts[pages->found[k] / PAGES_A_LEVEL]++] = pages->found[k];
}

bool relief_pages_request(relief_pages *pages, const relief_ground_frame *frame, double scale,
                          const relief_job *job, relief_error *error)
{
    const relief_view *view = frame->view;
    const relief_lod_mesh *mesh = frame->mesh;
    double per_tile = 1 / (pages->layout.texel * RELIEF_TILE_STEP);
    int last = (1 << (pages->layout.level_count - 1)) - 1;
    double x = (mesh->origin.x - pages->layout.west) * per_tile;
    double y = (mesh->origin.y - pages->layout.south) * per_tile;
    request work = {pages,
                    (int)relief_clamp(x, 0, last),
                    (int)relief_clamp(y, 0, last),
                    last,
                    view->ortho,
                    {(float)((-1 - view->axis_x) / view->focal),
                     (float)((view->width + 1 - view->axis_x) / view->focal),
                     (float)((view->axis_y - view->height - 1) / view->focal),
                     (float)((view->axis_y + 1) / view->focal)},
                    (float)(scale * frame->scale / view->focal / pages->layout.texel),

                    false};
    pages->frame++;
    pages->needed_count = 0;
    need(&work, pages->layout.level_count - 1, 0, 0);

    relief_vec3 offset = relief_vec3_sub(mesh->origin, view->eye);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        if ((t + 1) % RELIEF_LONG_MESH == 0 && !relief_job_progress(job, "drawing", 0, error))
            return false;
        relief_vec3 points[3];
        corner corners[3];
        for (int k = 0; k < 3; k++) {
            const relief_lod_vertex *vertex = &mesh->vertices[mesh->indices[3 * t + k]];
            points[k] = relief_vec3_add(offset, relief_vec3_make(vertex->x, vertex->y, vertex->z));
            points[k].z -=
                mesh->curvature * (points[k].x * points[k].x + points[k].y * points[k].y);
            corners[k] = (corner){(float)(x - work.origin_x + vertex->x * per_tile),
                                  (float)(y - work.origin_y + vertex->y * per_tile),
                                  (float)relief_vec3_dot(points[k], view->right),
                                  (float)relief_vec3_dot(points[k], view->up),
                                  (float)relief_vec3_dot(points[k], view->forward)};
        }
        int page = need_triangle(&work, corners, corners + 1, corners + 2, find_slant(view, points),
                                 2 * MOST_PAGE_LEVELS);
        if (frame->homes)
            frame->homes[t].slot = page;
    }
    sort_coarse_first(pages);
    pages->overflowed = work.overflowed;
    return true;
}

void relief_pages_quad_slots(const relief_pages *pages, int index, int slots[4])
{
    const relief_page *first = &pages->pages[index];
    for (int k = 0; k < 4; k++) {
        int other = page_index(index / PAGES_A_LEVEL, first->x + k % 2, first->y + k / 2);
        slots[k] = pages->pages[other].slot - 1;
    }
}

/* A home's slot, for what need_triangle returned. */
static int name_home(const relief_pages *pages, int found)
{
    int index = found & PAGE_INDEX;
    if (found == index)
        return pages->pages[index].slot - 1;
    int slots[4];
    relief_pages_quad_slots(pages, index, slots);
    bool east = found & SPANS_EAST;
    bool north = found & SPANS_NORTH;
    bool missing = slots[0] < 0 || (east && slots[1] < 0) || (north && slots[2] < 0) ||
                   (east && north && slots[3] < 0);
    return missing ? -1 : FIRST_QUAD - index;
}

void relief_pages_find_homes(const relief_pages *pages, const relief_ground_frame *frame)
{
    double x = frame->mesh->origin.x - pages->layout.west;
    double y = frame->mesh->origin.y - pages->layout.south;
    const double per_side = 1.0 / RELIEF_TILE_SIDE;
    double scales[MOST_PAGE_LEVELS];
    for (int level = 0; level < pages->layout.level_count; level++)
        scales[level] = per_side / ldexp(pages->layout.texel, level);
    for (size_t t = 0; frame->homes && t < frame->mesh->triangle_count; t++) {
        int found = frame->homes[t].slot;
        if (found < 0)
            continue;
        int index = found & PAGE_INDEX;
        const relief_page *page = &pages->pages[index];
        double scale = scales[index / PAGES_A_LEVEL];
        frame->homes[t] = (relief_tile_home){
            (float)scale,
            (float)(x * scale + (1.0 - RELIEF_TILE_STEP * (double)page->x) * per_side),
            (float)(y * scale + (1.0 - RELIEF_TILE_STEP * (double)page->y) * per_side),
            name_home(pages, found)};
    }
}
