/* A sweep's bands one at a time, for a grid of which only a window is in memory. */
#ifndef RELIEF_SHADING_BANDS_H
#define RELIEF_SHADING_BANDS_H

#include "shading/conformal.h"

/* Some steps of one band. The first is a multiple of SWEEP_STEPS. */
typedef struct relief_band_run {
    int band, first, end;
} relief_band_run;

/* The bands that light any of a box. */
void relief_bands_over(const relief_sweep *sweep, relief_subgrid box, int *first, int *end);

/* The steps in which a band lights a box, and `lead` steps before them. It may be empty. */
relief_band_run relief_band_over(const relief_sweep *sweep, int band, relief_subgrid box, int lead);

/* The samples that a run reads and lights. It may be empty. */
relief_subgrid relief_band_box(const relief_sweep *sweep, relief_band_run run);

/* Where one of a band's lines is at a step: a column and a row, which may be off the grid. */
void relief_band_point(const relief_sweep *sweep, int band, int line, double step, double at[2]);

/* Sweeps a run over a window that holds its box, from and to the `shadows`. It lights the window if
 * that has room for light. */
void relief_band_sweep(const relief_sweep *sweep, relief_band_run run, const relief_lit_box *window,
                       relief_band_shadows *shadows, const relief_job *job);

#endif
