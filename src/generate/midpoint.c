/* Midpoint displacement, from Fournier, Fussell and Carpenter, "Computer Rendering of Stochastic
 * Models" (1982), and the terrain that Olsen builds on it in "Realtime Procedural Terrain
 * Generation" (2004). */
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"
#include "field/create.h"
#include "field/regrid.h"
#include "generate/methods.h"

#include <math.h>

typedef struct refining {
    const relief_field *coarse; /* NULL for the first level. */
    relief_field *fine;
    float roughness;
    uint32_t seed;
    bool wrap;
} refining;

static inline float offset_at(const refining *level, int x, int y)
{
    uint32_t hash = relief_hash_point((uint32_t)x, (uint32_t)y, level->seed);
    return (relief_hash_unit(hash) - 0.5F) * level->roughness;
}

/* The index one past either end is on the other side, or else mirrored. */
static inline int inside(int index, int count, bool wrap)
{
    if (index < 0)
        return wrap ? count - 1 : 1;
    return index < count ? index : wrap ? 0 : count - 2;
}

/* Copies the coarse samples, and sets the middle of each square of them. */
static void squares(void *context, int first, int end, int worker)
{
    (void)worker;
    const refining *level = context;
    const relief_field *coarse = level->coarse;
    for (int y = first; y < end; y++) {
        float *row = relief_field_row(level->fine, y);
        for (int x = 0; !coarse && x < level->fine->width; x++)
            row[x] = offset_at(level, x, y);
        if (!coarse)
            continue;
        const float *south = relief_field_row(coarse, y / 2);
        const float *north =
            relief_field_row(coarse, inside(y / 2 + 1, coarse->height, level->wrap));
        for (int x = y % 2; x < level->fine->width; x += 2) {
            int east = inside(x / 2 + 1, coarse->width, level->wrap);
            row[x] = y % 2 == 0 ? south[x / 2]
                                : (south[x / 2] + south[east] + north[x / 2] + north[east]) / 4 +
                                      offset_at(level, x, y);
        }
    }
}

static void diamonds(void *context, int first, int end, int worker)
{
    (void)worker;
    const refining *level = context;
    const relief_field *fine = level->fine;
    for (int y = first; y < end; y++) {
        float *row = relief_field_row(fine, y);
        const float *south = relief_field_row(fine, inside(y - 1, fine->height, level->wrap));
        const float *north = relief_field_row(fine, inside(y + 1, fine->height, level->wrap));
        for (int x = 1 - y % 2; x < fine->width; x += 2) {
            float sides = row[inside(x - 1, fine->width, level->wrap)] +
                          row[inside(x + 1, fine->width, level->wrap)];
            row[x] = (sides + south[x] + north[x]) / 4 + offset_at(level, x, y) * 0.70710678F;
        }
    }
}

/* Samples along a side when they are 2^level apart, with `top` the coarsest level. */
static int level_side(int side, int level, int top, bool wrap)
{
    if (!wrap)
        return ((side - 2) >> level) + 2;
    return relief_maxi((side + (1 << top) / 2) >> top, 2) << (top - level);
}

bool relief_make_diamond_square(relief_field *field, const relief_generate_options *options,
                                const relief_job *job, relief_error *error)
{
    bool wrap = options->wrap;
    double samples = options->wavelength / fmax(field->cell_x, field->cell_y);
    double most = wrap ? relief_mini(field->width, field->height) / 2.0 : RELIEF_MAX_SIDE;
    int top = 0;
    while ((1 << top) * M_SQRT2 < fmin(samples, most) &&
           level_side(relief_maxi(field->width, field->height), 0, top + 1, wrap) <=
               RELIEF_MAX_SIDE)
        top++;
    uint64_t random = options->seed;
    relief_field *coarse = NULL;
    bool going = true;
    for (int level = top; level >= 0 && going; level--) {
        relief_field *fine =
            relief_job_create_field(job, level_side(field->width, level, top, wrap),
                                    level_side(field->height, level, top, wrap), 1, 1, error);
        refining step = {coarse, fine, top - level < options->octaves ? (float)(1 << level) : 0,
                         (uint32_t)relief_random_next(&random), wrap};
        going = fine &&
                relief_parallel_rows(job, "generating", fine->width, fine->height, squares, &step,
                                     error) &&
                (!coarse || relief_parallel_rows(job, "generating", fine->width, fine->height,
                                                 diamonds, &step, error));
        relief_field_destroy(coarse);
        coarse = fine;
    }
    /* A tile is fitted to its size, and the points left at the coarse samples are smoothed away. */
    going = going && relief_regrid(coarse, field, wrap, job, error) &&
            relief_soften(field, wrap, job, error) && relief_soften(field, wrap, job, error);
    relief_field_destroy(coarse);
    return going;
}

/* Two parts hills to one of Voronoi peaks. The caller bends it. */
bool relief_make_olsen(relief_field *field, const relief_generate_options *options,
                       const relief_job *job, relief_error *error)
{
    relief_generate_options hills = *options;
    hills.wavelength /= 4;
    relief_noise peaks = relief_noise_of(&hills, field->cell_x, field->cell_y);
    peaks.kind = RELIEF_NOISE_CELLS;
    peaks.octaves = 1;
    relief_field *cells = relief_job_create_field(job, field->width, field->height, field->cell_x,
                                                  field->cell_y, error);
    bool done = cells && relief_noise_fill(cells, &peaks, "generating", job, error) &&
                relief_make_diamond_square(field, &hills, job, error);
    if (done) {
        relief_fit_range(field, 0, 2, job);
        relief_fit_range(cells, 0, 1, job);
        for (size_t k = 0; k < relief_field_samples(field); k++)
            field->heights[k] += cells->heights[k];
    }
    relief_field_destroy(cells);
    return done;
}
