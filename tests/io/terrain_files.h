/* What the tests of terrain files share. */
#ifndef TESTS_TERRAIN_FILES_H
#define TESTS_TERRAIN_FILES_H

#include "support/process.h"
#include "support/testing.h"

/* Each requires success. `options` may be NULL. */
relief_field *read_terrain(const char *path, const relief_read_options *options);
void write_terrain(const relief_field *field, const char *path);

/* Requires that status, and a message that names the file and holds `cause`. */
void expect_refusal(const char *path, const relief_read_options *options, relief_status status,
                    const char *cause);

/* Requires the same grid, place and voids, and heights within `tolerance`. Destroys `found`. */
void expect_terrain(relief_field *found, const relief_field *expected, double tolerance);

/* Runs another program, and requires success. */
#define run_tool(...)                                                                              \
    do {                                                                                           \
        process_result ran = PROCESS_RUN(__VA_ARGS__);                                             \
        require(ran.status == 0, "%s", ran.err);                                                   \
    } while (0)

enum { SUMMIT_WIDTH = 64, SUMMIT_HEIGHT = 48 };

/* Whole metres from 100 to 400, with the top in the north-west so that any flip shows. The row is
 * counted from the north. */
float summit_at(int column, int row);

/* Writes the summit times `factor`, plus `offset`, as a GeoTIFF that says nothing of its values.
 * `place` may be NULL, for cells of 10 m in UTM. */
void write_summit(const char *path, double factor, double offset, const relief_place *place);

/* Requires the summit times `factor`, plus `offset`, within 0.06 m, and if `cell` is not 0, that
 * cell in x within 1%. Returns the count of voids. */
size_t expect_summit(const char *path, const relief_read_options *options, double factor,
                     double offset, double cell);

#endif
