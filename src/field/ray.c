/* Ray casts: stride over the pyramid's blocks that the ray clears, and walk the cells of the rest
 * (Tevs, Ihrke and Seidel, "Maximum Mipmaps for Fast, Accurate, and Scalable Dynamic Height Field
 * Rendering"). */
#include "field/pyramid.h"

#include "base/scalar.h"
#include "field/facet.h"

#include <relief/vec3.h>

/* Metres. A ray that passes this near the surface meets it, so none slips between two triangles. */
#define GRAZE 1e-7

/* The ray along one axis of the map, in cells. */
typedef struct axis {
    double origin, rate, inverse;
    int forward; /* 1 if it runs toward higher cells, else 0. */
    int last;    /* The highest cell. */
    int cell;    /* The one that the ray is in. */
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

static axis make_axis(double origin, double direction, double cell, int samples)
{
    double rate = direction / cell;
    return (axis){origin / cell, rate, 1 / rate, rate >= 0, samples - 2, 0};
}

/* When the ray leaves the run of 2^shift cells that it is in. */
static inline double leaves_at(const axis *a, int shift)
{
    int edge = ((a->cell >> shift) + a->forward) << shift;
    return a->rate != 0 ? (edge - a->origin) * a->inverse : INFINITY;
}

/* Moves on to time t: into the next run if `crossing`, else within this one. */
static inline void advance(axis *a, int shift, double t, bool crossing)
{
    int first = a->cell >> shift << shift;
    int end = first + (1 << shift);
    int within = relief_clampi((int)(a->origin + t * a->rate), a->forward ? a->cell : first,
                               a->forward ? relief_mini(end - 1, a->last) : a->cell);
    a->cell = !crossing ? within : a->forward ? end : first - 1;
}

static inline bool on_map(const ray *r)
{
    return (unsigned)r->x.cell <= (unsigned)r->x.last && (unsigned)r->y.cell <= (unsigned)r->y.last;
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

/* Walks the cells of the ray's block. It ends at a hit, or in the next block. */
static bool meets_block(ray *r, const relief_pyramid *pyramid, relief_facet *facet)
{
    int column = r->x.cell;
    int row = r->y.cell;
    relief_cell first = relief_pyramid_cell(pyramid, column, row);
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

static bool trace(ray *r, const relief_pyramid *pyramid, relief_facet *facet)
{
    int level = 0;
    do {
        int shift = RELIEF_BLOCK_SHIFT + level;
        double across = leaves_at(&r->x, shift);
        double along = leaves_at(&r->y, shift);
        double leaving = later(r->at, earlier(earlier(across, along), r->end));
        double first = r->z + r->at * r->rise;
        double last = r->z + leaving * r->rise;
        relief_span span = *relief_pyramid_block(pyramid, level, (unsigned)r->x.cell >> shift,
                                                 (unsigned)r->y.cell >> shift);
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
    ray r = {make_axis(origin.x, direction.x, field->cell_x, field->width),
             make_axis(origin.y, direction.y, field->cell_y, field->height),
             origin.z,
             direction.z,
             0,
             reach};
    clip(&r, origin.x, direction.x, 0, relief_field_extent_x(field));
    clip(&r, origin.y, direction.y, 0, relief_field_extent_y(field));
    clip(&r, r.z, r.rise, span.low - 1e-3, span.high + 1e-3);
    if (!(r.at <= r.end && reach >= 0))
        return false;
    r.x.cell = (int)relief_clamp(r.x.origin + r.at * r.x.rate, 0, r.x.last);
    r.y.cell = (int)relief_clamp(r.y.origin + r.at * r.y.rate, 0, r.y.last);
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
