#include "allocator.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 16 };

static atomic_long calls, failing_call = -1;
static atomic_size_t bytes;
static sites *recording;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards the next two. */
static const void *blocks[MOST_BLOCKS];
static size_t block_count;

/* The names that the linker's --wrap gives. These two are all that src/base/memory.c calls. */
int real_posix_memalign(void **block, size_t align, size_t size) __asm__("__real_posix_memalign");
int wrap_posix_memalign(void **block, size_t align, size_t size) __asm__("__wrap_posix_memalign");
void real_free(void *block) __asm__("__real_free");
void wrap_free(void *block) __asm__("__wrap_free");

void allocator_arm(long failing, sites *record)
{
    recording = record;
    calls = 0;
    failing_call = failing;
}

long allocator_calls(void)
{
    return calls;
}

size_t allocator_bytes(void)
{
    return bytes;
}

size_t allocator_live_blocks(void)
{
    pthread_mutex_lock(&lock);
    size_t count = block_count;
    pthread_mutex_unlock(&lock);
    return count;
}

static bool must_fail(void)
{
    if (recording)
        sites_add_here(recording);
    return calls++ == failing_call;
}

static void remember(const void *block)
{
    pthread_mutex_lock(&lock);
    if (!block || block_count == MOST_BLOCKS)
        abort();
    blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
}

static void forget(const void *block)
{
    pthread_mutex_lock(&lock);
    size_t end = block ? block_count : 0;
    while (end > 0 && blocks[end - 1] != block)
        end--;
    if (end > 0)
        blocks[end - 1] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
}

int wrap_posix_memalign(void **block, size_t align, size_t size)
{
    int failure = must_fail() ? ENOMEM : real_posix_memalign(block, align, size);
    if (!failure) {
        remember(*block);
        bytes += size;
    }
    return failure;
}

void wrap_free(void *block)
{
    forget(block);
    real_free(block);
}
