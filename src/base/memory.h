/* Allocation that reports failure. Everything here is released with free(). */
#ifndef RELIEF_BASE_MEMORY_H
#define RELIEF_BASE_MEMORY_H

#include "base/report.h"

#include <stdlib.h>

#define RELIEF_COUNT_OF(array) (sizeof(array) / sizeof *(array))

RELIEF_BEGIN_API

/* Room for `count` items, not cleared, aligned for any vector; large blocks get huge pages. */
void *relief_allocate(size_t count, size_t item_size, relief_error *error);

void *relief_allocate_zeroed(size_t count, size_t item_size, relief_error *error);

/* Makes a growing array hold at least `needed` items. `items` is the address of its pointer, which
 * stays valid on failure. */
bool relief_reserve(void *items, size_t *capacity, size_t needed, size_t item_size,
                    relief_error *error);

/* Whether the process could take that many bytes more, as a limit such as `ulimit -v` may forbid.
 */
bool relief_has_room(size_t bytes);

/* New text, as printf would write it. */
char *relief_format(relief_error *error, const char *format, ...) RELIEF_PRINTF(2);

RELIEF_END_API

#endif
