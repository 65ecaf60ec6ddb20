#include "io/terrain/voids.h"

#include <relief/repair.h>

bool relief_treat_voids(relief_field *field, relief_voids voids, const char *name,
                        const relief_job *job, relief_error *error)
{
    size_t count = 0;
    if (voids < RELIEF_VOIDS_FILL)
        return true;
    if (!relief_field_fill_voids(field, &count, job, error))
        return false;
    if (count > 0)
        relief_job_note(job, "%s: filled %zu void sample%s; --voids keep leaves holes", name, count,
                        count == 1 ? "" : "s");
    return true;
}
