#include "lod/culling.h"

#include <relief/vec3.h>

#include <string.h>

/* A horizon is kept only if every corner of the picture looks at least this much ahead, a metre of
 * depth. Steeper views hide little. */
#define LEAST_AHEAD 0.25
#define MARGIN_PIXELS 0.1

static void set_plane(float plane[4], relief_vec3 normal, double offset)
{
    plane[0] = (float)normal.x;
    plane[1] = (float)normal.y;
    plane[2] = (float)normal.z;
    plane[3] = (float)offset;
}

/* The plane through a line of the picture, `pixels` from the view axis against `inward`. */
static void set_side(float plane[4], const relief_view *view, relief_vec3 inward, double pixels)
{
    double reach = pixels / view->focal;
    set_plane(plane, relief_vec3_along(inward, view->forward, view->ortho ? 0 : reach),
              view->ortho ? reach : 0);
}

/* A pixel wider than the columns from `left` to `right`, as the frustum is all round. */
static void set_left_and_right(float planes[][4], const relief_view *view, double left,
                               double right)
{
    set_side(planes[0], view, view->right, view->axis_x - left + 1);
    set_side(planes[1], view, relief_vec3_scale(view->right, -1), right - view->axis_x + 1);
}

relief_frustum relief_view_frustum(const relief_view *view)
{
    double across = fmax(fabs(view->axis_x), fabs(view->width - view->axis_x)) / view->focal;
    double up = fmax(fabs(view->axis_y), fabs(view->height - view->axis_y)) / view->focal;
    relief_frustum frustum = {.least_cosine = (float)(1 / sqrt(1 + across * across + up * up)),
                              .ortho = view->ortho,
                              .farthest = INFINITY};
    set_left_and_right(frustum.planes, view, 0, view->width);
    set_side(frustum.planes[2], view, view->up, view->height - view->axis_y + 1);
    set_side(frustum.planes[3], view, relief_vec3_scale(view->up, -1), view->axis_y + 1);
    set_plane(frustum.planes[4], view->forward, 0);
    return frustum;
}

static void set_frustum(relief_culling *culling, const relief_view *view,
                        const relief_frustum *frustum)
{
    memcpy(culling->planes, frustum->planes, sizeof culling->planes);
    culling->curvature = frustum->curvature;
    culling->farthest = frustum->farthest;
    culling->is_distant = frustum->curvature > 0 || frustum->farthest < INFINITY;
    set_plane(culling->eye, relief_vec3_scale(view->forward, view->ortho ? -1 : 0), !view->ortho);
}

static void aim_horizon(relief_culling *culling, const relief_view *view)
{
    relief_vec3 ahead = relief_vec3_unit((relief_vec3){view->forward.x, view->forward.y, 0});
    relief_vec3 right = {ahead.y, -ahead.x, 0};
    double least = INFINITY;
    double most = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        relief_vec3 origin;
        relief_vec3 ray;
        relief_view_ray(view, corner & 1 ? view->width : 0, corner & 2 ? view->height : 0, &origin,
                        &ray);
        if (relief_vec3_dot(ray, ahead) < LEAST_AHEAD)
            return;
        double aside = relief_vec3_dot(ray, right) / relief_vec3_dot(ray, ahead);
        least = fmin(least, aside);
        most = fmax(most, aside);
    }
    relief_vec3 along = relief_vec3_scale(relief_vec3_along(right, ahead, -least),
                                          RELIEF_HORIZON_COLUMNS / (most - least));
    culling->ahead[0] = (float)ahead.x;
    culling->ahead[1] = (float)ahead.y;
    culling->columns_along[0] = (float)along.x;
    culling->columns_along[1] = (float)along.y;
}

void relief_culling_begin(relief_culling *culling, const relief_view *view,
                          const relief_frustum *frustum, double water, bool occlude)
{
    culling->origin = view->eye;
    culling->strip = culling->parting_count = 0;
    culling->water = water < view->eye.z ? (float)(water - view->eye.z) : -INFINITY;
    culling->margin = (float)(MARGIN_PIXELS / view->focal);
    culling->ahead[0] = culling->ahead[1] = culling->columns_along[0] = culling->columns_along[1] =
        0;
    set_frustum(culling, view, frustum);
    if (occlude && !view->ortho)
        aim_horizon(culling, view);
    for (int k = 0; k < RELIEF_HORIZON_COLUMNS; k++)
        culling->horizon[k] = -INFINITY;
    for (int ring = 0; ring < RELIEF_HORIZON_RINGS; ring++)
        memcpy(culling->rings[ring], culling->horizon, sizeof culling->horizon);
}

void relief_culling_narrow(relief_culling *culling, const relief_view *view, int strip)
{
    double width = (double)view->width / RELIEF_STRIPS;
    culling->strip = strip;
    set_left_and_right(culling->planes, view, strip * width, (strip + 1) * width);
    culling->parting_count = relief_mini(strip + 1, RELIEF_STRIPS - 1);
    for (int k = 0; k < culling->parting_count; k++)
        set_side(culling->partings[k], view, view->right, view->axis_x - (k + 1) * width);
}

static void raise_ring(float *restrict ring, const float *restrict other)
{
    for (int k = 0; k < RELIEF_HORIZON_COLUMNS; k++)
        ring[k] = relief_maxf(other[k], ring[k]);
}

void relief_culling_join(relief_culling *culling, const relief_culling *next)
{
    memcpy(culling->planes[1], next->planes[1], sizeof culling->planes[1]);
    for (int ring = 0; ring < RELIEF_HORIZON_RINGS; ring++)
        raise_ring(culling->rings[ring], next->rings[ring]);
}

void relief_culling_end(relief_culling *culling)
{
    for (int ring = 1; ring < RELIEF_HORIZON_RINGS; ring++)
        raise_ring(culling->rings[ring], culling->rings[ring - 1]);
}

int relief_culling_clip(const relief_culling *culling, const relief_prism *prism, float water,
                        int planes)
{
    for (int left = planes; left; left &= left - 1) {
        int which = __builtin_ctz((unsigned)left);
        const float *plane = culling->planes[which];
        float least = INFINITY;
        float most = -INFINITY;
        for (int k = 0; k < prism->count; k++) {
            const relief_point *corner = prism->corners[k];
            float level = plane[0] * corner->x + plane[1] * corner->y + plane[3];
            float top = level + plane[2] * relief_maxf(corner->z + prism->slack, water);
            float bottom = level + plane[2] * relief_minf(corner->z - prism->slack, prism->floor);
            least = relief_minf(relief_minf(top, bottom), least);
            most = relief_maxf(relief_maxf(top, bottom), most);
        }
        if (most < 0)
            return RELIEF_HIDDEN;
        if (least > 0)
            planes &= ~(1 << which);
    }
    return planes;
}

static relief_bounds outline_of(const relief_prism *prism)
{
    float low[2] = {INFINITY, INFINITY};
    float high[2] = {-INFINITY, -INFINITY};
    for (int k = 0; k < prism->count; k++) {
        const float at[2] = {prism->corners[k]->x, prism->corners[k]->y};
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = relief_minf(at[axis], low[axis]);
            high[axis] = relief_maxf(at[axis], high[axis]);
        }
    }
    return (relief_bounds){{(low[0] + high[0]) / 2, (low[1] + high[1]) / 2},
                           {(high[0] - low[0]) / 2, (high[1] - low[1]) / 2}};
}

int relief_culling_cull_distant(const relief_culling *culling, const float *horizon,
                                const relief_prism *prism, int planes)
{
    relief_bounds outline = outline_of(prism);
    if (relief_bounds_are_beyond(&outline, culling->farthest))
        return RELIEF_HIDDEN;
    /* A prism around the fallen ground, water and sides. The curve lifts them between corners. */
    const float *half = outline.half;
    float bulge = culling->curvature * (half[0] * half[0] + half[1] * half[1]);
    relief_point corners[4];
    relief_prism fallen = {.count = prism->count, .floor = INFINITY};
    for (int k = 0; k < prism->count; k++) {
        corners[k] = *prism->corners[k];
        float top = relief_maxf(corners[k].z + prism->slack, culling->water) + bulge;
        float bottom = relief_minf(corners[k].z - prism->slack, prism->floor);
        fallen.slack = relief_maxf((top - bottom) / 2, fallen.slack);
        fallen.corners[k] = &corners[k];
        corners[k].z = top - corners[k].fall;
    }
    for (int k = 0; k < prism->count; k++)
        corners[k].z -= fallen.slack;
    if (horizon && relief_culling_under(horizon, &fallen, -INFINITY))
        return RELIEF_HIDDEN;
    return relief_culling_clip(culling, &fallen, -INFINITY, planes);
}

/* Counts half octaves of distance from a metre on, by the float's exponent and first digit. */
static int ring_of(float nearness)
{
    const float one = 1;
    int32_t bits = 0;
    int32_t unit = 0;
    memcpy(&bits, &nearness, sizeof bits);
    memcpy(&unit, &one, sizeof unit);
    return relief_clampi((unit >> 22) - (bits >> 22), 0, RELIEF_HORIZON_RINGS - 1);
}

typedef struct outline_point {
    float column, slope;
} outline_point;

static inline void order(outline_point *left, outline_point *right)
{
    outline_point a = *left;
    outline_point b = *right;
    *left =
        (outline_point){relief_minf(a.column, b.column), a.column < b.column ? a.slope : b.slope};
    *right =
        (outline_point){relief_maxf(b.column, a.column), a.column < b.column ? b.slope : a.slope};
}

static inline float gradient(outline_point left, outline_point right)
{
    return (right.slope - left.slope) / relief_maxf(right.column - left.column, 1e-6F);
}

void relief_culling_occlude(relief_culling *culling, const relief_point *a, const relief_point *b,
                            const relief_point *c)
{
    float farthest = relief_minf(relief_minf(a->nearness, b->nearness), c->nearness);
    outline_point left = {a->column, relief_point_drawn_z(a) * a->nearness};
    outline_point middle = {b->column, relief_point_drawn_z(b) * b->nearness};
    outline_point right = {c->column, relief_point_drawn_z(c) * c->nearness};
    order(&left, &middle);
    order(&middle, &right);
    order(&left, &middle);
    /* Only columns that the triangle spans from side to side. */
    int first = (int)relief_clampf(left.column + 1, 0, RELIEF_HORIZON_COLUMNS);
    int end = (int)relief_clampf(right.column, 0, RELIEF_HORIZON_COLUMNS);
    if (first >= end || farthest == 0)
        return;
    /* The upper outline is two lines through one point; over a column it is lowest at a side. */
    middle.slope = relief_maxf(middle.slope,
                               left.slope + gradient(left, right) * (middle.column - left.column));
    float rising = gradient(left, middle);
    float falling = gradient(middle, right);
    float rising_base = middle.slope + relief_minf(rising, 0) - culling->margin;
    float falling_base = middle.slope + relief_minf(falling, 0) - culling->margin;
    float *ring = culling->rings[ring_of(farthest)];
    for (int k = first; k < end; k++) {
        float along = (float)k - middle.column;
        float slope = relief_minf(rising_base + rising * along, falling_base + falling * along);
        culling->horizon[k] = relief_maxf(slope, culling->horizon[k]);
        ring[k] = relief_maxf(slope, ring[k]);
    }
}

bool relief_culling_sees(const relief_culling *culling, relief_box box)
{
    relief_vec3 low = relief_vec3_sub(box.low, culling->origin);
    relief_vec3 high = relief_vec3_sub(box.high, culling->origin);
    relief_point corners[4];
    relief_prism prism = {.count = 4, .slack = (float)(high.z - low.z) / 2, .floor = INFINITY};
    float nearest = 0;
    for (int k = 0; k < 4; k++) {
        corners[k] =
            relief_culling_point(culling, (float)(k & 1 ? high.x : low.x),
                                 (float)(k & 2 ? high.y : low.y), (float)(low.z + high.z) / 2);
        prism.corners[k] = &corners[k];
        nearest = relief_maxf(corners[k].nearness, nearest);
    }
    int ring = ring_of(nearest) - 1;
    return relief_culling_cull_distant(culling, ring >= 0 ? culling->rings[ring] : NULL, &prism,
                                       RELIEF_ALL_PLANES) != RELIEF_HIDDEN;
}
