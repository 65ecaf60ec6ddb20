#include "base/report.h"

#include <relief/base.h>

#include <stdarg.h>
#include <stdio.h>

const char *relief_version(void)
{
    return RELIEF_VERSION;
}

bool relief_fail(relief_error *error, relief_status status, const char *format, ...)
{
    if (error) {
        relief_error filled = {.status = status};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(filled.message, sizeof filled.message, format, arguments);
        va_end(arguments);
        *error = filled;
    }
    return false;
}

bool relief_fail_memory(relief_error *error)
{
    return relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory");
}

bool relief_fail_in(relief_error *error, const char *name)
{
    return error && error->status != RELIEF_ERROR_CANCELED &&
           relief_fail(error, error->status, "%s: %s", name, error->message);
}

relief_vec3 relief_vec3_to_axes(relief_vec3 v, relief_axes axes)
{
    return axes == RELIEF_Y_UP ? (relief_vec3){v.x, v.z, -v.y} : v;
}

relief_vec3 relief_vec3_from_axes(relief_vec3 v, relief_axes axes)
{
    return axes == RELIEF_Y_UP ? (relief_vec3){v.x, -v.z, v.y} : v;
}
