#include "base/c_locale.h"
#include "base/memory.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

bool relief_lines_add(relief_lines *lines, relief_error *error, const char *format, ...)
{
    char text[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    locale_t locale = relief_c_locale_enter();
    vsnprintf(text, sizeof text, format, arguments);
    relief_c_locale_leave(locale);
    va_end(arguments);
    /* On the C heap, as text is. */
    if (!relief_reserve(&lines->items, &lines->capacity, lines->count + 1, sizeof(char *), error))
        return false;
    char *line = relief_format(error, "%s", text);
    if (line)
        lines->items[lines->count++] = line;
    return line != NULL;
}

void relief_lines_release(relief_lines *lines)
{
    for (size_t k = 0; k < lines->count; k++)
        relief_free(lines->items[k]);
    relief_free(lines->items);
    *lines = (relief_lines){0};
}
