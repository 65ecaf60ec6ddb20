/* Ray casts: stride over the pyramid's blocks that the ray clears, and walk the cells of the rest
 * (Tevs, Ihrke and Seidel, "Maximum Mipmaps for Fast, Accurate, and Scalable Dynamic Height Field
 * Rendering"). */
#include "field/pyramid.h"

#include "base/scalar.h"
#include "field/facet.h"

#include <relief/vec3.h>

/* Metres. A ray that passes this near the surface meets it, so none slips between two triangles. */
#define GRAZE 1e-7

/* Cells along a block's side, and the most that a ray crosses of an endless terrain. */
enum { BLOCK = 1 << RELIEF_BLOCK_SHIFT, ENDLESS_REACH = 1 << 20 };

/* Metres by which a pager's ground may pass its span. */
#define UNSURVEYED 1e4

/* The ray along one axis of the map, in cells. */
typedef struct axis {
    double origin, rate, inverse;
    int forward;     /* 1 if it runs toward higher cells, else 0. */
    int first, last; /* The lowest cell and the highest. */
    int cell;        /* The one that the ray is in. */
} axis;

typedef struct ray {
    axis x, y;
    double z, rise;
    double at, end; /* The stretch still to search. */
} ray;

static inline double earlier(double a, double b)
{
    return a < b ? a : b;
}

static inline double later(double a, double b)
{
    return a > b ? a : b;
}

/* Narrows the ray's stretch to where origin + t × rate lies from `low` to `high`. */
static void clip(ray *r, double origin, double rate, double low, double high)
{
    if (rate != 0) {
        double first = (low - origin) / rate;
        double second = (high - origin) / rate;
        r->at = later(r->at, earlier(first, second));
        r->end = earlier(r->end, later(first, second));
    } else if (origin < low || origin > high) {
        r->end = -1;
    }
}

/* Along an axis whose samples are from `first` up to `end`. */
static axis make_axis(double origin, double direction, double cell, int first, int end)
{
    double rate = direction / cell;
    return (axis){origin / cell, rate, 1 / rate, rate >= 0, first, end - 2, 0};
}

/* When the ray leaves the run of 2^shift cells that it is in. */
static inline double leaves_at(const axis *a, int shift)
{
    int edge = ((a->cell >> shift) + a->forward) * (1 << shift);
    return a->rate != 0 ? (edge - a->origin) * a->inverse : INFINITY;
}

/* Moves on to time t: into the next run if `crossing`, else within this one. */
static inline void advance(axis *a, int shift, double t, bool crossing)
{
    int first = a->cell & -(1 << shift);
    int end = first + (1 << shift);
    double place = a->origin + t * a->rate;
    int within = relief_clampi((int)place - (place < 0), a->forward ? a->cell : first,
                               a->forward ? relief_mini(end - 1, a->last) : a->cell);
    a->cell = !crossing ? within : a->forward ? end : first - 1;
}

static inline bool on_map(const ray *r)
{
    return r->x.cell >= r->x.first && r->x.cell <= r->x.last && r->y.cell >= r->y.first &&
           r->y.cell <= r->y.last;
}

/* Searches one triangle of the ray's cell between two times. On a hit, r->at is its time. */
static inline bool meets_facet(ray *r, relief_facet facet, double from, double to)
{
    double gap = r->z - facet.base - (r->x.origin - r->x.cell) * facet.east -
                 (r->y.origin - r->y.cell) * facet.north;
    double closing = r->rise - r->x.rate * facet.east - r->y.rate * facet.north;
    double before = gap + from * closing;
    double after = gap + to * closing;
    if (!(earlier(before, after) <= GRAZE && later(before, after) >= -GRAZE))
        return false;
    r->at = closing != 0 ? relief_clamp(-gap / closing, from, to) : from;
    return true;
}

static inline double side_at(const ray *r, double t)
{
    return relief_cell_side(r->x.cell, r->y.cell, r->x.origin - r->x.cell + t * r->x.rate,
                            r->y.origin - r->y.cell + t * r->y.rate);
}

static inline bool meets_cell(ray *r, relief_cell cell, double to, relief_facet *facet)
{
    const float *south = cell.south;
    const float *north = south + cell.stride;
    float highest = relief_maxf(relief_maxf(south[0], south[1]), relief_maxf(north[0], north[1]));
    if (r->z + earlier(r->at * r->rise, to * r->rise) > highest + GRAZE)
        return false;
    double before = side_at(r, r->at);
    double after = side_at(r, to);
    bool crosses = before * after < 0;
    double diagonal = crosses ? r->at + (to - r->at) * before / (before - after) : to;
    *facet = relief_facet_of(cell, r->x.cell, r->y.cell, crosses ? before > 0 : before + after > 0);
    if (meets_facet(r, *facet, r->at, diagonal))
        return true;
    *facet = relief_facet_of(cell, r->x.cell, r->y.cell, after > 0);
    return crosses && meets_facet(r, *facet, diagonal, to);
}

/* The ray's cell, among those of its block. A pager's are copied to `spare`. */
static inline relief_cell find_cell(const ray *r, const relief_pyramid *pyramid, float *spare)
{
    if (!pyramid->pager)
        return relief_pyramid_cell(pyramid, r->x.cell, r->y.cell);
    int west = r->x.cell & -BLOCK;
    int south = r->y.cell & -BLOCK;
    relief_subgrid block =
        relief_subgrid_meet((relief_subgrid){west, south, west + BLOCK + 1, south + BLOCK + 1},
                            pyramid->pager->samples);
    ptrdiff_t stride = block.east - block.west;
    pyramid->pager->read(pyramid->pager->context, block, spare);
    return (relief_cell){spare + (r->y.cell - block.south) * stride + (r->x.cell - block.west),
                         stride};
}

/* Walks the cells of the ray's block. It ends at a hit, or in the next block. */
static bool meets_block(ray *r, const relief_pyramid *pyramid, relief_facet *facet)
{
    int column = r->x.cell;
    int row = r->y.cell;
    float spare[(BLOCK + 1) * (BLOCK + 1)];
    relief_cell first = find_cell(r, pyramid, spare);
    ptrdiff_t at = 0; /* An offset, as it may end up outside the tile. */
    do {
        double across = leaves_at(&r->x, 0);
        double along = leaves_at(&r->y, 0);
        double leaving = later(r->at, earlier(across, along));
        relief_cell cell = {first.south + at, first.stride};
        if (meets_cell(r, cell, earlier(leaving, r->end), facet))
            return true;
        int east = across <= along ? 2 * r->x.forward - 1 : 0;
        int north = across <= along ? 0 : 2 * r->y.forward - 1;
        r->x.cell += east;
        r->y.cell += north;
        at += north * first.stride + east;
        r->at = leaving;
    } while (r->at < r->end && on_map(r) &&
             ((column ^ r->x.cell) | (row ^ r->y.cell)) >> RELIEF_BLOCK_SHIFT == 0);
    return false;
}

/* The coarsest level whose estimated spans are trusted so far along the ray. Its points lie about a
 * 256th of that distance apart, so only ground that is narrower can be missed. */
static int trusted_level(const ray *r)
{
    double cells = r->at * hypot(r->x.rate, r->y.rate);
    return ilogb(fmax(cells / 256, 1));
}

static bool trace(ray *r, const relief_pyramid *pyramid, relief_facet *facet)
{
    int level = pyramid->pager ? pyramid->top : 0; /* So that only what is in the way is loaded. */
    bool estimated = pyramid->pager && pyramid->pager->estimated;
    do {
        if (estimated)
            level = relief_mini(level, trusted_level(r));
        int shift = RELIEF_BLOCK_SHIFT + level;
        double across = leaves_at(&r->x, shift);
        double along = leaves_at(&r->y, shift);
        double leaving = later(r->at, earlier(earlier(across, along), r->end));
        double first = r->z + r->at * r->rise;
        double last = r->z + leaving * r->rise;
        int column = r->x.cell >> shift;
        int row = r->y.cell >> shift;
        relief_span span =
            pyramid->pager ? relief_pyramid_join(pyramid, level,
                                                 (relief_subgrid){column, row, column + 1, row + 1})
                           : *relief_pyramid_block(pyramid, level, (unsigned)column, (unsigned)row);
        if (earlier(first, last) > span.high + GRAZE || later(first, last) < span.low - GRAZE) {
            advance(&r->x, shift, leaving, across <= along);
            advance(&r->y, shift, leaving, across > along);
            r->at = leaving;
            /* Go up only on entering a new parent: the old one is known to be in the way. */
            const axis *crossed = across <= along ? &r->x : &r->y;
            level += level < pyramid->top && (crossed->cell >> shift & 1) != crossed->forward;
        } else if (level > 0) {
            level--;
        } else if (meets_block(r, pyramid, facet)) {
            return true;
        }
    } while (r->at < r->end && on_map(r));
    return false;
}

bool relief_ray_cast(const relief_pyramid *pyramid, relief_vec3 origin, relief_vec3 direction,
                     double reach, relief_hit *hit)
{
    const relief_field *field = pyramid->field;
    relief_span span = relief_pyramid_span(pyramid);
    double length = fabs(direction.x) + fabs(direction.y) + fabs(direction.z);
    if (!(length > 0 && isfinite(length + origin.x + origin.y + origin.z) && span.low <= span.high))
        return false;
    relief_subgrid map = relief_field_map(field);
    ray r = {make_axis(origin.x, direction.x, field->cell_x, map.west, map.east),
             make_axis(origin.y, direction.y, field->cell_y, map.south, map.north),
             origin.z,
             direction.z,
             0,
             reach};
    double margin = pyramid->pager ? UNSURVEYED + (span.high - span.low) : 1e-3;
    clip(&r, origin.x, direction.x, map.west * field->cell_x, (map.east - 1) * field->cell_x);
    clip(&r, origin.y, direction.y, map.south * field->cell_y, (map.north - 1) * field->cell_y);
    clip(&r, r.z, r.rise, span.low - margin, span.high + margin);
    if (relief_field_is_endless(field))
        r.end = earlier(r.end, r.at + ENDLESS_REACH / hypot(r.x.rate, r.y.rate));
    if (!(r.at <= r.end && reach >= 0))
        return false;
    r.x.cell = (int)floor(relief_clamp(r.x.origin + r.at * r.x.rate, r.x.first, r.x.last));
    r.y.cell = (int)floor(relief_clamp(r.y.origin + r.at * r.y.rate, r.y.first, r.y.last));

    relief_facet facet;
    if (!trace(&r, pyramid, &facet))
        return false;
    if (hit)
        *hit = (relief_hit){r.at, relief_vec3_along(origin, direction, r.at),
                            relief_facet_normal(field, facet)};
    return true;
}

bool relief_ray_cast_in(const relief_pyramid *pyramid, relief_axes axes, relief_vec3 origin,
                        relief_vec3 direction, double reach, relief_hit *hit)
{
    if (!relief_ray_cast(pyramid, relief_vec3_from_axes(origin, axes),
                         relief_vec3_from_axes(direction, axes), reach, hit))
        return false;
    if (hit)
        *hit = (relief_hit){hit->distance, relief_vec3_to_axes(hit->point, axes),
                            relief_vec3_to_axes(hit->normal, axes)};
    return true;
}
