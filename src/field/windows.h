/* Passing over a source a window at a time. */
#ifndef RELIEF_FIELD_WINDOWS_H
#define RELIEF_FIELD_WINDOWS_H

#include "field/source.h"
#include "field/subgrid.h"

/* So many floats may be read past a window's last row but one. */
enum { RELIEF_WINDOW_OVERRUN = 16 };

/* Some of a source's samples. All zero is empty. */
typedef struct relief_source_window {
    relief_field field; /* It borrows the source's coordinate system. */
    int column, row;    /* Of its south-west sample. */
    float *owned;
} relief_source_window;

RELIEF_BEGIN_API

/* Reads just that box. Release the window, also on failure. */
bool relief_source_window_read(relief_source_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error);

/* The same for at least that box, from an even column and row so that its cells split as the
 * source's do. If the source is a field, the window is all of that. */
bool relief_source_window_open(relief_source_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error);

void relief_source_window_release(relief_source_window *window);

/* A window for shading. */
typedef struct relief_filled_window {
    relief_source_window holed;
    relief_field_stats stats;
    relief_field filled; /* As relief_field_extended; level at 0 if it has no ground at all. */
    relief_field *copy;
} relief_filled_window;

/* Reads just that box. Release the window, also on failure. */
bool relief_filled_window_read(relief_filled_window *window, const relief_terrain_source *source,
                               relief_subgrid box, const relief_job *job, relief_error *error);
void relief_filled_window_release(relief_filled_window *window);

/* The side of a square of that many bytes a sample that fits: a power of two from 64 to `most`. */
int relief_source_window_side(double megabytes, double sample_bytes, int most);

/* What a source that is a field holds already; else 0. */
double relief_source_megabytes(const relief_terrain_source *source);

/* `box` is the source's samples that are this call's own. */
typedef bool relief_box_fn(void *context, relief_subgrid box, const relief_job *job,
                           relief_error *error);

/* Cuts `whole` into squares from its south-west, and visits them row by row as one stage. */
bool relief_visit_boxes(relief_subgrid whole, int side, const char *stage, relief_box_fn *visit,
                        void *context, const relief_job *job, relief_error *error);

RELIEF_END_API

static inline relief_subgrid relief_source_whole(const relief_terrain_source *source)
{
    return (relief_subgrid){0, 0, source->width, source->height};
}

static inline relief_subgrid relief_subgrid_of(relief_rect rect)
{
    return (relief_subgrid){rect.column, rect.row, rect.column + rect.width,
                            rect.row + rect.height};
}

static inline relief_rect relief_rect_of(relief_subgrid box)
{
    return (relief_rect){box.west, box.south, box.east - box.west, box.north - box.south};
}

#endif
