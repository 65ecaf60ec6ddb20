/* Points from text that arrives in pieces, such as a pipe's. */
#ifndef RELIEF_IO_TEXT_POINTS_H
#define RELIEF_IO_TEXT_POINTS_H

#include <relief/base.h>

RELIEF_BEGIN_API

/* What a header calls the points' coordinates. */
typedef enum relief_point_names {
    RELIEF_POINTS_XY, /* Also with no header. */
    RELIEF_POINTS_EASTING_NORTHING,
    RELIEF_POINTS_LONLAT
} relief_point_names;

/* The arrays are the reader's, and last until its next call. The caller may change them. */
typedef struct relief_points {
    double *x, *y;
    size_t count;
    relief_point_names names;
    double unit; /* Metres in the unit that a header gives them, which is not applied; or 0. */
} relief_points;

/* Reads a table with a point on each line: docs/tables.md has its rules. */
typedef struct relief_point_reader relief_point_reader;

/* `name` stands in messages, and must outlive the reader. Of a table that has both, it takes
 * longitude and latitude if `degrees`, and otherwise x and y. */
relief_point_reader *relief_point_reader_create(const char *name, bool degrees,
                                                relief_error *error);
void relief_point_reader_destroy(relief_point_reader *reader);

/* Gives the points of the lines that `size` more bytes complete. No bytes end the text. After a
 * failure, which names the line, the reader can only be destroyed. */
bool relief_point_reader_take(relief_point_reader *reader, const char *bytes, size_t size,
                              relief_points *points, relief_error *error);

RELIEF_END_API

#endif
