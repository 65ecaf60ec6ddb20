#include "io/terrain/voids.h"

#include "base/report.h"

void relief_note_voids(relief_void_counts counts, bool cut, const char *name, const relief_job *job)
{
    if (counts.gaps > 0)
        relief_job_note(job, "%s: filled %zu void sample%s; `voids = keep` leaves holes", name,
                        counts.gaps, counts.gaps == 1 ? "" : "s");
    if (counts.sea > 0)
        relief_job_note(
            job,
            "%s: filled %zu void samples as a flat sea at 0 m, since their rim is a coast; "
            "`voids = keep` leaves holes",
            name, counts.sea);
    if (counts.missing_land > 0 && cut)
        relief_job_note(job,
                        "%s: cut out %zu void samples as missing land; `voids = fill` levels them",
                        name, counts.missing_land);
    else if (counts.missing_land > 0)
        relief_job_note(job,
                        "%s: filled %zu void samples of missing land, level with the lowest point "
                        "of their rim; `voids = keep` leaves holes",
                        name, counts.missing_land);
}

bool relief_treat_voids(relief_field *field, const relief_read_options *reading, const char *name,
                        const relief_job *job, relief_error *error)
{
    if (reading->voids < RELIEF_VOIDS_FILL)
        return true;
    relief_mend_options options = relief_mend_defaults();
    options.cut = reading->voids == RELIEF_VOIDS_CUT;
    options.exaggeration = reading->exaggerate;
    relief_void_counts counts;
    if (!relief_field_mend_voids(field, &options, &counts, job, error))
        return false;
    relief_note_voids(counts, options.cut, name, job);
    return true;
}
