#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static void *checked(void *block, size_t count, size_t item_size, relief_error *error)
{
    if (!block)
        relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for %.0f MB more",
                    (double)count * (double)item_size / 1e6 + 0.5);
    return block;
}

void *relief_allocate(size_t count, size_t item_size, relief_error *error)
{
    size_t bytes = 0;
    void *block = NULL;
    if (!__builtin_mul_overflow(count, item_size, &bytes)) {
        /* Page faults would otherwise outweigh most single passes over a large grid. */
        bool huge = bytes >= HUGE_PAGE;
        if (posix_memalign(&block, huge ? HUGE_PAGE : CACHE_LINE, bytes ? bytes : 1) == 0 && huge)
            madvise(block, bytes, MADV_HUGEPAGE);
    }
    return checked(block, count, item_size, error);
}

void *relief_allocate_zeroed(size_t count, size_t item_size, relief_error *error)
{
    void *block = relief_allocate(count, item_size, error);
    return block ? memset(block, 0, count * item_size) : NULL;
}

bool relief_reserve(void *items, size_t *capacity, size_t needed, size_t item_size,
                    relief_error *error)
{
    if (needed <= *capacity)
        return true;
    size_t count = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = checked(reallocarray(block, count, item_size), count, item_size, error);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = count;
    return true;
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
