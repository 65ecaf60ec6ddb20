/* Sources for streamed terrains. */
#ifndef TESTS_SOURCES_H
#define TESTS_SOURCES_H

#include "support/testing.h"

#include <stdatomic.h>

/* A field behind a source, which may have an index from level 2 on. */
typedef struct test_streamed {
    relief_field *field;
    atomic_llong samples_read;
    relief_rect broken; /* Reading any of these samples at level 0 fails. */
} test_streamed;

relief_terrain_source test_streamed_source(test_streamed *streamed, bool indexed);

/* An endless plain at 0 with 10 m cells and no index. From sample (6001, 6001) on it has a butte,
 * 60 m wide and 300 m high, which no coarse level meets. */
relief_terrain_source test_butte_source(void);

/* Ridged noise with 10 m cells and no edge. The caller destroys it. */
relief_endless *test_endless_world(void);

#endif
