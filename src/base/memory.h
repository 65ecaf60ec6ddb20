/* Allocation that reports failure. scripts/check-hooks holds the library to these rules.
 *
 * - Take memory with the relief_job_ functions, so that it comes from the host's allocator.
 * - Give it back with relief_free, which needs no job: a block knows where it came from.
 * - The functions with no job use the C heap. They are for text, for what a caller is told to
 *   release with free(), and for calls that take no job. */
#ifndef RELIEF_BASE_MEMORY_H
#define RELIEF_BASE_MEMORY_H

#include "base/report.h"

#include <stdlib.h>

#define RELIEF_COUNT_OF(array) (sizeof(array) / sizeof *(array))

RELIEF_BEGIN_API

/* Room for `count` items, not cleared, aligned for any vector. `job` may be NULL. */
void *relief_job_allocate(const relief_job *job, size_t count, size_t item_size,
                          relief_error *error);

void *relief_job_allocate_zeroed(const relief_job *job, size_t count, size_t item_size,
                                 relief_error *error);

/* Makes a growing array hold at least `needed` items. `items` is the address of its pointer, which
 * stays valid on failure. */
bool relief_job_reserve(const relief_job *job, void *items, size_t *capacity, size_t needed,
                        size_t item_size, relief_error *error);

/* Takes any block from here, one from malloc, or NULL. */
void relief_free(void *block);

/* The same on the C heap. */
void *relief_allocate(size_t count, size_t item_size, relief_error *error);
void *relief_allocate_zeroed(size_t count, size_t item_size, relief_error *error);
bool relief_reserve(void *items, size_t *capacity, size_t needed, size_t item_size,
                    relief_error *error);

/* Whether the process could take that many bytes more, as a limit such as `ulimit -v` may forbid.
 */
bool relief_has_room(size_t bytes);

/* New text on the C heap, as printf would write it. */
char *relief_format(relief_error *error, const char *format, ...) RELIEF_PRINTF(2);

RELIEF_END_API

#endif
