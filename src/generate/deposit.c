/* Shankel, "Fractal Terrain Generation: Particle Deposition" (Game Programming Gems, 2000). Vents
 * wander and drop particles, which then slide until no slope is steeper than they can hold. */
#include <relief/erode.h>

#include "base/random.h"
#include "base/report.h"
#include "base/scalar.h"
#include "generate/methods.h"

#include <math.h>
#include <string.h>

enum { PARTICLES_PER_SAMPLE = 2, MOST_VENTS = 1 << 16 };

static inline int wander(int at, int step, int side, bool wrap)
{
    at += step;
    return at < 0 ? (wrap ? side - 1 : 0) : at < side ? at : wrap ? 0 : side - 1;
}

static void erupt(relief_field *field, size_t particles, float size, bool wrap, uint64_t *random)
{
    int x = (int)relief_random_between(random, 0, field->width);
    int y = (int)relief_random_between(random, 0, field->height);
    uint64_t bits = 0;
    for (size_t k = 0; k < particles; k++, bits >>= 2) {
        if (k % 32 == 0)
            bits = relief_random_next(random);
        int step = (int)(bits & 2) - 1;
        int sideways = (int)(bits & 1);
        x = wander(x, step * sideways, field->width, wrap);
        y = wander(y, step * (1 - sideways), field->height, wrap);
        relief_field_row(field, y)[x] += size;
    }
}

bool relief_make_deposits(relief_field *field, const relief_generate_options *options,
                          const relief_job *job, relief_error *error)
{
    /* A walk of n steps strays about sqrt(n), which sets the size of a vent's heap. */
    size_t samples = relief_field_samples(field);
    double heap = options->wavelength * options->wavelength / (field->cell_x * field->cell_y);
    int vents = (int)fmin(ceil((double)samples * PARTICLES_PER_SAMPLE / heap), MOST_VENTS);
    double side = fmax(relief_field_extent_x(field), relief_field_extent_y(field));
    double reach = fmin(options->wavelength, side);
    memset(field->heights, 0, samples * sizeof(float));
    uint64_t random = options->seed;
    for (int vent = 0; vent < vents; vent++) {
        if (!relief_job_progress(job, "depositing", (double)vent / vents, error))
            return false;
        erupt(field, samples * PARTICLES_PER_SAMPLE / (size_t)vents + 1, (float)(reach / 14),
              options->wrap, &random);
    }
    relief_erode_options settling = relief_erode_defaults();
    settling.method = RELIEF_EROSION_THERMAL;
    settling.talus = 33;
    settling.iterations = 64;
    settling.scale = reach / 12;
    settling.wrap = options->wrap;
    return relief_erode(field, &settling, NULL, job, error);
}
