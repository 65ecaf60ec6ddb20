/* Patterns by sparse convolution: Lewis, "Algorithms for Solid Noise Synthesis" (1989). */
#include "shading/patterns.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum { VECTOR = 16 };

/* One copy of a shape. */
typedef struct stamp {
    float x, y, radius;
    float along_x, along_y, across_x, across_y; /* From texels to the shape's own -1 to 1. */
    float height, tilt_u, tilt_v;
} stamp;

static float signed_random(uint64_t *state)
{
    return (float)relief_random_between(state, -1, 1);
}

static stamp random_stamp(const relief_strew *strew, int side, uint64_t *state)
{
    stamp out;
    out.x = (float)relief_random_between(state, CANVAS_MARGIN, CANVAS_MARGIN + side);
    out.y = (float)relief_random_between(state, CANVAS_MARGIN, CANVAS_MARGIN + side);
    float size = signed_random(state);
    out.radius = relief_mixf(strew->radius[0], strew->radius[1], size * size);
    /* Waves run roughly one way. */
    float east = signed_random(state) + (strew->shape == SHAPE_WAVE ? 1.1F : 1e-6F);
    float north = signed_random(state) + (strew->shape == SHAPE_WAVE ? 0.7F : 0);
    float scale = 1 / (out.radius * sqrtf(east * east + north * north));
    out.along_x = east * scale;
    out.along_y = north * scale;
    out.across_x = -out.along_y / strew->width;
    out.across_y = out.along_x / strew->width;
    out.height = signed_random(state);
    out.tilt_u = signed_random(state);
    out.tilt_v = signed_random(state);
    return out;
}

/* What a texel becomes under the point (u, v) of a shape. */
static inline float press(relief_shape shape, const stamp *copy, float u, float v, float old)
{
    float inside = relief_maxf(1 - u * u - v * v, 0);
    switch (shape) {
    case SHAPE_PUFF:
        return old + copy->height * inside * inside;
    case SHAPE_WAVE: {
        float phase = 2 * u + 0.4F * copy->tilt_v * v * v + copy->tilt_u;
        float crest = relief_ease(fabsf(2 * (phase - (float)relief_floori(phase)) - 1));
        return old + (crest - 0.5F) * inside * inside;
    }
    case SHAPE_BLADE:
        return relief_maxf(old, (1 + 0.45F * copy->height + 0.4F * u) * relief_minf(2 * inside, 1));
    case SHAPE_DOME:
        return relief_maxf(old, copy->radius * (1 + 0.3F * copy->height) * inside * (2 - inside));
    default: {
        /* A five-sided block with a tilted top. */
        float rim = relief_maxf(relief_maxf(u + 0.4F * copy->tilt_v * v, 0.3F * u + v),
                                relief_maxf(0.5F * u - 0.95F * v, 0.7F * fabsf(v) - 0.9F * u));
        float top = 1 + 0.35F * copy->height + 0.45F * (copy->tilt_u * u + copy->tilt_v * v);
        return relief_maxf(old, relief_minf(top, 5 * (0.85F - rim)));
    }
    }
}

static inline void press_stamp(relief_shape shape, stamp copy, float *canvas, size_t stride)
{
    int west = (int)(copy.x - copy.radius) + 1;
    int width = ((int)(2 * copy.radius) + VECTOR) / VECTOR * VECTOR;
    float reach = copy.radius * copy.radius *
                  (fabsf(copy.along_y) + (shape == SHAPE_BLADE ? 0.2F / copy.radius : 1));
    reach = relief_minf(reach, copy.radius);
    for (int row = (int)(copy.y - reach) + 1; row <= (int)(copy.y + reach); row++) {
        float dy = (float)row - copy.y;
        for (int column = west; column < west + width; column += VECTOR) {
            float *out = canvas + (size_t)row * stride + column;
            FOR_LANES (k, VECTOR) {
                float dx = (float)(column + k) - copy.x;
                out[k] = press(shape, &copy, dx * copy.along_x + dy * copy.along_y,
                               dx * copy.across_x + dy * copy.across_y, out[k]);
            }
        }
    }
}

static void merge(bool adds, const float *restrict from, float *restrict to, int count)
{
    FOR_LANES (k, count)
        to[k] = adds ? to[k] + from[k] : relief_maxf(to[k], from[k]);
}

/* Brings what hangs over each edge around to the other. */
static void wrap_margins(bool adds, float *canvas, int side, size_t stride)
{
    for (size_t row = 0; row < CANVAS_MARGIN; row++) {
        float *low = canvas + row * stride;
        float *high = low + (size_t)side * stride;
        merge(adds, low, high, (int)stride);
        merge(adds, high + CANVAS_MARGIN * stride, low + CANVAS_MARGIN * stride, (int)stride);
    }
    for (size_t row = CANVAS_MARGIN; row < CANVAS_MARGIN + (size_t)side; row++) {
        float *left = canvas + row * stride;
        merge(adds, left, left + side, CANVAS_MARGIN);
        merge(adds, left + side + CANVAS_MARGIN, left + CANVAS_MARGIN, CANVAS_MARGIN);
    }
}

/* Returns the standard deviation of a square. Sums run in fixed lanes, for the same bits anywhere.
 */
static float measure(const float *values, int side, size_t stride, float *mean)
{
    double sums[VECTOR] = {0};
    double squares[VECTOR] = {0};
    for (int row = 0; row < side; row++, values += stride) {
        for (int column = 0; column < side; column += VECTOR) {
            FOR_LANES (k, VECTOR) {
                sums[k] += values[column + k];
                squares[k] += values[column + k] * values[column + k];
            }
        }
    }
    for (int k = 1; k < VECTOR; k++) {
        sums[0] += sums[k];
        squares[0] += squares[k];
    }
    *mean = (float)(sums[0] / side / side);
    return (float)sqrt(squares[0] / side / side - (double)*mean * *mean);
}

void RELIEF_KERNEL(relief_strew_add)(const relief_strew *strew, uint32_t seed, int side,
                                     float *canvas, float *pattern)
{
    size_t stride = (size_t)side + 2 * (size_t)CANVAS_MARGIN;
    memset(canvas, 0, stride * stride * sizeof *canvas);
    float radius = relief_mixf(strew->radius[0], strew->radius[1], 0.4F);
    int count =
        (int)(strew->depth * (float)(side * side) / (3.14F * radius * radius * strew->width));
    uint64_t state = seed;
    for (int k = 0; k < count; k++) {
        stamp copy = random_stamp(strew, side, &state);
        /* A constant shape gives each call a loop of its own. */
        if (strew->shape == SHAPE_PUFF)
            press_stamp(SHAPE_PUFF, copy, canvas, stride);
        else if (strew->shape == SHAPE_WAVE)
            press_stamp(SHAPE_WAVE, copy, canvas, stride);
        else if (strew->shape == SHAPE_BLADE)
            press_stamp(SHAPE_BLADE, copy, canvas, stride);
        else if (strew->shape == SHAPE_DOME)
            press_stamp(SHAPE_DOME, copy, canvas, stride);
        else
            press_stamp(SHAPE_SHARD, copy, canvas, stride);
    }
    wrap_margins(strew->shape <= SHAPE_WAVE, canvas, side, stride);

    const float *row = canvas + CANVAS_MARGIN * stride + CANVAS_MARGIN;
    float mean = 0;
    float scale = strew->weight / measure(row, side, stride, &mean);
    for (int j = 0; j < side; j++, row += stride, pattern += side)
        FOR_LANES (i, side)
            pattern[i] += row[i] * scale;
}

void RELIEF_KERNEL(relief_pattern_finish)(const float *pattern, int side, uint8_t *out)
{
    float mean = 0;
    float scale = PATTERN_SPREAD / measure(pattern, side, (size_t)side, &mean);
    FOR_LANES (k, side * side)
        out[k] =
            (uint8_t)(int)relief_clampf((pattern[k] - mean) * scale + PATTERN_MEAN + 0.5F, 0, 255);
}
