/* Mending a terrain: voids, spikes and the steps of coarse formats. Each call changes the field in
 * place; if one fails, the field may be partly mended. docs/formats.md explains the methods. */
#ifndef RELIEF_REPAIR_H
#define RELIEF_REPAIR_H

#include <relief/field.h>

RELIEF_BEGIN_API

/* Fills each void smoothly from its rim, never above or below it. A wide expanse that reaches the
 * border becomes flat: at 0 m up to the coast if it is a sea, and otherwise at the lowest height of
 * its rim. Valid samples do not change. If `filled` is not NULL it gets the number of voids. Fails
 * if all samples are voids. */
bool relief_field_fill_voids(relief_field *field, size_t *filled, const relief_job *job,
                             relief_error *error);

/* Such an expanse is a sea if its rim lies near 0 m, and otherwise it is missing land. */
typedef struct relief_mend_options {
    bool cut;            /* Missing land stays void. */
    double exaggeration; /* What the heights were multiplied by. */

    uint64_t reserved[8];
} relief_mend_options;

relief_mend_options relief_mend_defaults(void);

/* The samples in each kind of void. */
typedef struct relief_void_counts {
    size_t gaps, sea, missing_land;
} relief_void_counts;

/* The same as relief_field_fill_voids, but it tells the kinds apart. `options` may be NULL. */
bool relief_field_mend_voids(relief_field *field, const relief_mend_options *options,
                             relief_void_counts *counts, const relief_job *job,
                             relief_error *error);

/* A spike is a patch, up to 3 samples across, that stands far above or below all of the ground
 * around it. Cliffs, ridges and summits are not spikes. */
typedef struct relief_despike_options {
    double least; /* Nothing that stands out by less is a spike. */
    /* Samples at or below the first, or at or above the second, are spikes in a patch of any size.
     */
    double limits[2];

    uint64_t reserved[8];
} relief_despike_options;

relief_despike_options relief_despike_defaults(void);

/* Counts the samples that relief_field_despike would first remove. `options` may be NULL. */
bool relief_field_count_spikes(const relief_field *field, const relief_despike_options *options,
                               size_t *count, const relief_job *job, relief_error *error);

/* Fills in spikes as if they were voids; real voids stay. `removed` may be NULL. */
bool relief_field_despike(relief_field *field, const relief_despike_options *options,
                          size_t *removed, const relief_job *job, relief_error *error);

/* The metres between levels, if the heights lie on evenly spaced ones; otherwise 0. */
double relief_field_find_step(const relief_field *field);

/* Smooths away the terraces that rounding to levels `step` metres apart left. No sample moves by
 * more than half a step. Takes 8 bytes a sample while it runs. */
bool relief_field_smooth_steps(relief_field *field, double step, const relief_job *job,
                               relief_error *error);

RELIEF_END_API

#endif
