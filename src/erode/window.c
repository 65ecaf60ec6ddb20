#include "erode/window.h"

#include "base/scalar.h"

#include <string.h>

/* The sample that stands for one that may be off the grid. */
static int source_of(int index, int count, relief_beyond beyond)
{
    if (beyond == RELIEF_BEYOND_WRAP)
        return relief_wrap_index(index, count);
    return beyond == RELIEF_BEYOND_MIRROR ? relief_mirror_index(index, count)
                                          : relief_clampi(index, 0, count - 1);
}

static float beyond_row(const float *row, int width, int x, relief_beyond beyond)
{
    int source = source_of(x, width, beyond);
    if (beyond != RELIEF_BEYOND_SLOPE)
        return row[source];
    return 2 * row[source] - row[relief_clampi(2 * source - x, 0, width - 1)];
}

static void read_row(const relief_field *field, int y, int x, int count, relief_beyond beyond,
                     float *copy)
{
    const float *row = relief_field_row(field, y);
    int first = relief_clampi(-x, 0, count);
    int end = relief_clampi(field->width - x, first, count);
    for (int k = 0; k < first; k++)
        copy[k] = beyond_row(row, field->width, x + k, beyond);
    if (end > first)
        memcpy(copy + first, row + (x + first), (size_t)(end - first) * sizeof *copy);
    for (int k = end; k < count; k++)
        copy[k] = beyond_row(row, field->width, x + k, beyond);
}

static void continue_slope(const relief_field *field, int mirrored, relief_erosion_window window,
                           float *copy)
{
    enum { PIECE = 64 };
    for (int at = 0; at < window.width; at += PIECE) {
        float inner[PIECE];
        int count = relief_mini(window.width - at, PIECE);
        read_row(field, mirrored, window.x + at, count, RELIEF_BEYOND_SLOPE, inner);
        for (int k = 0; k < count; k++)
            copy[at + k] = 2 * copy[at + k] - inner[k];
    }
}

void relief_erosion_window_read(const relief_field *field, relief_erosion_window window,
                                relief_beyond beyond, float *copy)
{
    for (int y = window.y; y < window.y + window.height; y++, copy += window.stride) {
        int source = source_of(y, field->height, beyond);
        int x = relief_clampi(window.x, 0, field->width);
        if (source + 2 < field->height)
            relief_prefetch(relief_field_row(field, source + 2) + x,
                            relief_mini(window.width, field->width - x));
        read_row(field, source, window.x, window.width, beyond, copy);
        if (y != source && beyond == RELIEF_BEYOND_SLOPE)
            continue_slope(field, relief_clampi(2 * source - y, 0, field->height - 1), window,
                           copy);
    }
}
