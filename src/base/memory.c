/* Blocks from the C heap are plain, so that free() takes them too. They start on an even cache
 * line. A block from the host starts on an odd one, and the line before it holds its receipt. So
 * relief_free tells the two apart by the address. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, LINE_PAIR = 2 * CACHE_LINE, HUGE_PAGE = 2 << 20 };

typedef struct receipt {
    relief_allocator allocator;
    void *start; /* As the host gave it. */
    size_t size;
    uintptr_t seal; /* The complement of the block's address. */
} receipt;

_Static_assert(sizeof(receipt) <= CACHE_LINE, "a receipt fills at most the line before its block");

static void *take_from_heap(size_t bytes)
{
    /* Page faults would otherwise outweigh most single passes over a large grid. */
    bool huge = bytes >= HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, huge ? HUGE_PAGE : LINE_PAIR, bytes ? bytes : 1) != 0)
        return NULL;
    if (huge)
        madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

static void *take_from_host(const relief_allocator *allocator, size_t bytes)
{
    size_t size = 0;
    if (__builtin_add_overflow(bytes, (size_t)LINE_PAIR + CACHE_LINE, &size))
        return NULL;
    char *start = allocator->allocate(allocator->context, size);
    if (!start)
        return NULL;
    size_t to_even_line = LINE_PAIR - (uintptr_t)start % LINE_PAIR;
    void *block = start + to_even_line + CACHE_LINE;
    ((receipt *)block)[-1] = (receipt){*allocator, start, size, ~(uintptr_t)block};
    return block;
}

/* A program may put a block from malloc into a struct that relief destroys, and that may start on
 * an odd line too. The word before it is then in the same page, but is no seal. */
__attribute__((no_sanitize("address", "thread"))) static bool is_from_host(const void *block)
{
    uintptr_t address = (uintptr_t)block;
    return address % LINE_PAIR == CACHE_LINE && ((const receipt *)block)[-1].seal == ~address;
}

void relief_free(void *block)
{
    if (!is_from_host(block)) {
        free(block);
        return;
    }
    receipt *kept = (receipt *)block - 1;
    kept->seal = 0;
    if (kept->allocator.release)
        kept->allocator.release(kept->allocator.context, kept->start, kept->size);
}

void *relief_job_allocate(const relief_job *job, size_t count, size_t item_size,
                          relief_error *error)
{
    size_t bytes = 0;
    void *block = NULL;
    if (!__builtin_mul_overflow(count, item_size, &bytes)) {
        bool hosted = job && job->allocator.allocate;
        block = hosted ? take_from_host(&job->allocator, bytes) : take_from_heap(bytes);
    }
    if (!block)
        relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for %.0f MB more",
                    (double)count * (double)item_size / 1e6 + 0.5);
    return block;
}

void *relief_job_allocate_zeroed(const relief_job *job, size_t count, size_t item_size,
                                 relief_error *error)
{
    void *block = relief_job_allocate(job, count, item_size, error);
    return block ? memset(block, 0, count * item_size) : NULL;
}

bool relief_job_reserve(const relief_job *job, void *items, size_t *capacity, size_t needed,
                        size_t item_size, relief_error *error)
{
    if (needed <= *capacity)
        return true;
    size_t count = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *larger = relief_job_allocate(job, count, item_size, error);
    if (!larger)
        return false;
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    if (block)
        memcpy(larger, block, *capacity * item_size);
    relief_free(block);
    memcpy(items, &larger, sizeof larger);
    *capacity = count;
    return true;
}

void *relief_allocate(size_t count, size_t item_size, relief_error *error)
{
    return relief_job_allocate(NULL, count, item_size, error);
}

void *relief_allocate_zeroed(size_t count, size_t item_size, relief_error *error)
{
    return relief_job_allocate_zeroed(NULL, count, item_size, error);
}

bool relief_reserve(void *items, size_t *capacity, size_t needed, size_t item_size,
                    relief_error *error)
{
    return relief_job_reserve(NULL, items, capacity, needed, item_size, error);
}

bool relief_has_room(size_t bytes)
{
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

char *relief_format(relief_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = relief_allocate(size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}
