/* What the names of columns, variables, bands, files and units say. Names are compared word by
 * word, in any letter case: "Elevation (ft)", "elevation_ft" and "elevationFt" are alike. */
#ifndef RELIEF_IO_TEXT_NAMES_H
#define RELIEF_IO_TEXT_NAMES_H

#include <relief/base.h>

enum { RELIEF_NAME_SIZE = 96 };

/* Whether one of the name's words is among `words`, which are in lower case with spaces between.
 * One that ends in '*' also matches longer words. */
bool relief_name_has(const char *name, const char *words);

/* A name ranks 0 for what it does not name, and at least this where it leaves no doubt. */
enum { RELIEF_RANK_SURE = 6 };

/* How surely it names a coordinate: along x for an `axis` of 0, along y for 1. Longitude and
 * latitude rank first if `degrees`, and otherwise after x and easting. */
int relief_name_rank_axis(const char *name, int axis, bool degrees);

/* Whether it names a longitude or latitude, or the unit of one. */
bool relief_name_is_degrees(const char *name);

/* How surely it names heights or depths: 1 if it says nothing, and 0 if it names something else,
 * such as a count, a mask or an error. */
int relief_name_rank_height(const char *name);

bool relief_name_is_depth(const char *name);

/* Metres in the unit of length that a name or a unit's text holds; 0 if there is none. */
double relief_name_metres(const char *name);

#endif
