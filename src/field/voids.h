/* A field's voids as runs along its rows, so that work on them costs nothing for valid ground. */
#ifndef RELIEF_FIELD_VOIDS_H
#define RELIEF_FIELD_VOIDS_H

#include "field/runs.h"

/* Release them afterwards, also on failure. */
bool relief_void_runs_find(relief_row_runs *voids, const relief_field *field, const relief_job *job,
                           relief_error *error);

typedef enum relief_void_kind { VOID_GAP, VOID_SEA, VOID_MISSING_LAND } relief_void_kind;

/* What counts as near 0 m on one terrain, in its own heights. */
double relief_shore_height(const relief_field *field, double highest, double exaggeration);

/* Sets each sea to 0, and the open part of missing land to the lowest height of its rim. Returns
 * each run's relief_void_kind, for the caller to free. The runs then hold more than is still void.
 */
uint8_t *relief_settle_expanses(relief_field *field, const relief_row_runs *voids,
                                double shore_height, const relief_job *job, relief_error *error);

/* A copy with no voids, for shading: the ground runs on smoothly over missing land, so that its rim
 * is no cliff. */
relief_field *relief_field_extended(const relief_field *field, const relief_job *job,
                                    relief_error *error);

#endif
