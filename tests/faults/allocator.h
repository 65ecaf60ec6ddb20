/* Watching and failing what relief takes from the C heap, which the linker routes here.
 * What shared libraries and the plug-in allocate for themselves is not seen. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include "sites.h"

#include <stddef.h>

/* Starts counting anew. The allocation numbered `failing`, from 0, will fail; none if negative. For
 * a run on one thread, `record` may list where each comes from; else it is NULL. */
void allocator_arm(long failing, sites *record);

/* Allocations asked for since then. */
long allocator_calls(void);

/* The size of all blocks so far. */
size_t allocator_bytes(void);

/* Blocks that have not been freed. */
size_t allocator_live_blocks(void);

#endif
