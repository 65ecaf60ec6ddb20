#include "counting.h"

#include <stdlib.h>
#include <string.h>

/* Before each block, for its size. It leaves the block at an odd address. */
enum { PREFIX = sizeof(size_t) + 1 };

static void *allocate(void *context, size_t size)
{
    counting *counts = context;
    char *start = counts->largest && size > counts->largest ? NULL : malloc(PREFIX + size);
    if (!start)
        return NULL;
    memcpy(start, &size, sizeof size);
    counts->bytes += size;
    counts->live_blocks++;
    return start + PREFIX;
}

static void release(void *context, void *block, size_t size)
{
    counting *counts = context;
    char *start = (char *)block - PREFIX;
    if (memcmp(start, &size, sizeof size) != 0)
        abort();
    counts->live_blocks--;
    free(start);
}

relief_allocator counting_allocator(counting *counts)
{
    return (relief_allocator){allocate, release, counts};
}
