#include "gl/distances.h"

#include "terrain/terrain.h"

#include <string.h>

#define FADE_START 0.25F /* The share of the way to a limit. The shader has it too. */

/* Metres. A nearer horizon is sharp, as it is from a beach. A farther border fades on any map. */
#define NEAREST_HAZY_HORIZON 40e3
#define DISTANT_BORDER 20e3

/* Shares of the map's longer side. A nearer border is not distant, and stays. From so far outside
 * the map, or twice that far above its peaks, it is seen whole as a block. */
#define NEAREST_HAZY_BORDER 0.25
#define BLOCK_DISTANCE 0.05

/* The level whose horizon the sky meets: the water's, or the sea's if the ground reaches that. */
static double horizon_level(const relief_frame *frame, relief_span span)
{
    double water = frame->look->water;
    return water > span.low ? water : fmax(span.low, fmin(span.high, 0));
}

/* 1 for an eye over the map and near the ground, and 0 for one that sees a block. */
static double immersion(relief_vec3 eye, relief_vec3 corner)
{
    double outside = fmax(fmax(-eye.x, eye.x - corner.x), fmax(-eye.y, eye.y - corner.y));
    double unit = BLOCK_DISTANCE * fmax(corner.x, corner.y);
    double away = fmax(outside / unit, (eye.z - corner.z) / unit - 1);
    return 1 - relief_smoothstepf((float)relief_clamp(away, 0, 1));
}

static void find_curve(const relief_frame *frame, relief_distances *found)
{
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    relief_vec3 eye = frame->view->eye;
    double height = fmax(eye.z - horizon_level(frame, shape.span), 0);
    found->dip = (float)sin(atan(2 * sqrt(frame->curvature * height)));
    found->per_horizon = (float)(1 / fmax(sqrt(height / frame->curvature), NEAREST_HAZY_HORIZON));

    relief_vec3 corner = {(shape.width - 1) * shape.cell_x, (shape.height - 1) * shape.cell_y,
                          shape.span.high};
    double nearest = fmin(NEAREST_HAZY_BORDER * fmax(corner.x, corner.y), DISTANT_BORDER);
    const double borders[4] = {corner.x - eye.x, corner.y - eye.y, eye.x, eye.y};
    for (int k = 0; k < 4; k++)
        found->per_border[k] = (float)((k < 2 ? 1 : -1) / fmax(borders[k], nearest));
    if (found->is_plain == 0)
        found->melting = (float)(fmin(frame->look->haze, 1) * immersion(eye, corner));
}

relief_distances relief_distances_find(const relief_frame *frame)
{
    const relief_background *background = &frame->look->background;
    relief_distances found = {.per_farthest = (float)(1 / frame->farthest),
                              .is_plain =
                                  background->kind != RELIEF_BACKGROUND_SKY || frame->submerged};
    memcpy(found.plain, frame->air.horizon, sizeof found.plain);
    const float own[3] = {background->color.r, background->color.g, background->color.b};
    for (int c = 0; background->kind == RELIEF_BACKGROUND_COLOR && c < 3; c++)
        found.plain[c] = own[c] * own[c];
    if (frame->curvature > 0)
        find_curve(frame, &found);
    return found;
}

void relief_distances_open_sea(relief_frame *frame)
{
    memset(frame->distances.per_border, 0, sizeof frame->distances.per_border);
    frame->distances.melting = (float)fmin(frame->look->haze, 1);
}

float relief_distances_unfaded(const relief_frame *frame)
{
    const relief_distances *found = &frame->distances;
    float per_nearest = found->per_farthest;
    for (int k = 0; found->melting > 0 && k < 4; k++)
        per_nearest = fmaxf(per_nearest, fmaxf(fabsf(found->per_border[k]), found->per_horizon));
    return FADE_START / per_nearest;
}
