/* Carrying heights between grids that cover the same ground, for work from coarse to fine. With
 * `wrap`, a grid's first sample follows its last. None may have voids. */
#ifndef RELIEF_FIELD_REGRID_H
#define RELIEF_FIELD_REGRID_H

#include <relief/field.h>

/* A field, with heights for the caller to set, over the same ground as `like` and with cells of
 * about `cell` metres, but no finer than its own. */
relief_field *relief_regrid_coarser(const relief_field *like, double cell, bool wrap,
                                    const relief_job *job, relief_error *error);

/* Sets the target's heights. */
bool relief_regrid(const relief_field *source, relief_field *target, bool wrap,
                   const relief_job *job, relief_error *error);

/* Blurs by about a sample, so that the grid does not show once it is enlarged. */
bool relief_soften(relief_field *field, bool wrap, const relief_job *job, relief_error *error);

#endif
