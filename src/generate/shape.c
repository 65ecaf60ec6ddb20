/* Changes to a whole map that several generators finish with. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/create.h"
#include "generate/methods.h"

#include <math.h>

typedef struct fitting {
    relief_field *field;
    relief_field_stats had;
    double low, high;
} fitting;

static void fit_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const fitting fit = *(const fitting *)context;
    double factor = fit.had.max > fit.had.min ? 1 / (fit.had.max - fit.had.min) : 0;
    float *last = relief_field_row(fit.field, end);
    for (float *height = relief_field_row(fit.field, first); height < last; height++) {
        double share = (*height - fit.had.min) * factor;
        *height = (float)(fit.low * (1 - share) + fit.high * share);
    }
}

void relief_fit_range(relief_field *field, double low, double high, const relief_job *job)
{
    fitting fit = {field, relief_field_measure(field, job), low, high};
    relief_parallel_rows(job, NULL, field->width, field->height, fit_rows, &fit, NULL);
}

typedef struct displacing {
    const relief_field *source;
    relief_field *east; /* Samples to move by, and then the result. */
    const relief_field *north;
    bool wrap;
} displacing;

/* A place along a side, wrapped or mirrored onto the map: two samples and the share between. */
typedef struct between {
    int first, second;
    float share;
} between;

static inline between place_on(int sample, float moved, int side, bool wrap)
{
    int whole = (int)moved - (moved < 0);
    int period = wrap ? side : 2 * (side - 1);
    int at = relief_wrap_index(sample + whole, period);
    int next = at + 1 == period ? 0 : at + 1;
    return (between){at < side ? at : period - at, next < side ? next : period - next,
                     moved - (float)whole};
}

static void displace_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const displacing *all = context;
    const relief_field *source = all->source;
    for (int y = first; y < end; y++) {
        float *row = relief_field_row(all->east, y);
        const float *moved_north = relief_field_row(all->north, y);
        for (int x = 0; x < source->width; x++) {
            between u = place_on(x, row[x], source->width, all->wrap);
            between v = place_on(y, moved_north[x], source->height, all->wrap);
            const float *south = relief_field_row(source, v.first);
            const float *north = relief_field_row(source, v.second);
            row[x] = relief_mixf(relief_mixf(south[u.first], south[u.second], u.share),
                                 relief_mixf(north[u.first], north[u.second], u.share), v.share);
        }
    }
}

bool relief_displace(relief_field *field, const relief_noise *noise, double warp,
                     const relief_job *job, relief_error *error)
{
    relief_field *moves[2] = {0};
    bool done = true;
    for (int axis = 0; axis < 2 && done; axis++) {
        relief_noise along = *noise;
        along.seed = ~noise->seed + (uint64_t)axis;
        along.high = (float)fmin(warp * noise->wavelength[axis], 1e6);
        along.low = -along.high;
        moves[axis] = relief_job_create_field(job, field->width, field->height, field->cell_x,
                                              field->cell_y, error);
        done = moves[axis] && relief_noise_fill(moves[axis], &along, NULL, job, error);
    }
    displacing all = {field, moves[0], moves[1], noise->wrap};
    done = done &&
           relief_parallel_rows(job, NULL, field->width, field->height, displace_rows, &all, error);
    if (done) {
        float *old = field->heights;
        field->heights = moves[0]->heights;
        moves[0]->heights = old;
    }
    relief_field_destroy(moves[0]);
    relief_field_destroy(moves[1]);
    return done;
}
