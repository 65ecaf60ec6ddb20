/* The true ground lies within half a step of each rounded sample. Ever wider blurs, spread "with
 * holes" as in Holschneider et al. (1989), are each accepted wherever the result keeps within that:
 * wide terraces so get a wide blur, and ground with real detail a narrow one or none. */
#include <relief/repair.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/facet.h"
#include "field/steps_rows.h"

#include <math.h>
#include <string.h>

enum { PROBED_ROWS = 128, FEWEST_LEVELS = 16 };

/* In steps: a blur that strays up to the first is taken whole, and past the second not at all. */
#define TRUSTED 0.53F
#define REFUSED 0.70F
#define REACH 0.4995 /* Short of a half, so that float rounding cannot pass it. */

/* Of a blur's three taps. The last, narrow ones round off what the limit clipped. */
static const int spreads[] = {1, 1, 2, 4, 8, 16, 32, 64, 2, 1};

double relief_field_find_step(const relief_field *field)
{
    int pace = field->height / PROBED_ROWS + 1;
    float least = INFINITY;
    float low = INFINITY;
    float high = -INFINITY;
    for (int j = 1; j < field->height; j += pace) {
        for (int i = 1; i < field->width; i++) {
            float height = *relief_field_sample(field, i, j);
            float west = *relief_field_sample(field, i - 1, j);
            float south = *relief_field_sample(field, i, j - 1);
            low = relief_minf(height, low);
            high = relief_maxf(height, high);
            least = relief_minf(height != west ? fabsf(height - west) : NAN, least);
            least = relief_minf(height != south ? fabsf(height - south) : NAN, least);
        }
    }
    double levels = round(((double)high - low) / least);
    if (!(levels >= FEWEST_LEVELS && levels <= UINT16_MAX))
        return 0;
    double step = ((double)high - low) / levels;
    for (int j = 1; j < field->height; j += pace) {
        for (int i = 1; i < field->width; i++) {
            double level = (*relief_field_sample(field, i, j) - (double)low) / step;
            if (fabs(level - rint(level)) > 0.05)
                return 0;
        }
    }
    return step;
}

typedef struct smoothing {
    relief_field *field, *levels, *blurred;
    const relief_job *job;
    float step;
    int spread;
    int block, across, down; /* The share that is accepted is set at the centres of blocks. */
    float *shares;
    float *scratch; /* Two rows for each worker. */
} smoothing;

/* Near an edge the taps draw in, so that a slope stays where it is. */
static void blur_row(const smoothing *all, int j, float *between)
{
    const relief_field *field = all->field;
    int width = field->width;
    int up = relief_mini(all->spread, relief_mini(j, field->height - 1 - j));
    float *out = relief_field_row(all->blurred, j);
    void (*blur)(const float *, const float *, const float *, int, float, float *) =
        RELIEF_PICK_KERNEL(all->job, relief_steps_blur);
    blur(relief_field_row(field, j - up), relief_field_row(field, j),
         relief_field_row(field, j + up), width, all->step, between);
    for (int i = 0; i < width;) {
        int side = relief_mini(all->spread, relief_mini(i, width - 1 - i));
        int count = side == all->spread ? width - 2 * side : 1;
        blur(between + i - side, between + i, between + i + side, count, all->step, out + i);
        i += count;
    }
}

static void blur_blocks(void *context, int first, int end, int worker)
{
    const smoothing *all = context;
    int width = all->field->width;
    float *between = all->scratch + 2 * (size_t)worker * (size_t)width;
    float *farthest = between + width;
    for (int b = first; b < end; b++) {
        memset(farthest, 0, (size_t)width * sizeof *farthest);
        for (int j = b * all->block; j < relief_mini((b + 1) * all->block, all->field->height);
             j++) {
            blur_row(all, j, between);
            RELIEF_PICK_KERNEL(all->job, relief_steps_stray)
            (relief_field_row(all->blurred, j), relief_field_row(all->levels, j), width, farthest);
        }
        for (int a = 0; a < all->across; a++) {
            float most = 0;
            for (int i = a * all->block; i < relief_mini((a + 1) * all->block, width); i++)
                most = relief_maxf(farthest[i], most);
            all->shares[(size_t)b * (size_t)all->across + (size_t)a] =
                relief_clampf((REFUSED - most / all->step) / (REFUSED - TRUSTED), 0, 1);
        }
    }
}

static void accept_rows(void *context, int first, int end, int worker)
{
    const smoothing *all = context;
    int width = all->field->width;
    int block = all->block;
    float *shares = all->scratch + 2 * (size_t)worker * (size_t)width;
    for (int j = first; j < end; j++) {
        int b = (j + block / 2) / block;
        const float *south = all->shares + (size_t)relief_maxi(b - 1, 0) * (size_t)all->across;
        const float *north =
            all->shares + (size_t)relief_mini(b, all->down - 1) * (size_t)all->across;
        float up = (float)((j + block / 2) % block) / (float)block;
        float west = relief_mixf(south[0], north[0], up);
        for (int a = 0, start = -block / 2; start < width; a++, start += block) {
            int next = relief_mini(a, all->across - 1);
            float east = relief_mixf(south[next], north[next], up);
            float slope = (east - west) / (float)block;
            for (int i = relief_maxi(start, 0); i < relief_mini(start + block, width); i++)
                shares[i] = west + slope * (float)(i - start);
            west = east;
        }
        RELIEF_PICK_KERNEL(all->job, relief_steps_accept)
        (relief_field_row(all->blurred, j), relief_field_row(all->levels, j), shares, width,
         (float)(all->step * REACH), relief_field_row(all->field, j));
    }
}

bool relief_field_smooth_steps(relief_field *field, double step, const relief_job *job,
                               relief_error *error)
{
    enum { LEAST_BLOCK = 4 };
    if (!relief_field_check(field, error))
        return false;
    if (!((float)step > 0 && isfinite((float)step)))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the step must be above zero");
    const relief_job pinned = relief_job_pin(job);
    job = &pinned;
    smoothing all = {.field = field, .job = job, .step = (float)step};
    all.levels = relief_job_copy_field(job, field, error);
    all.blurred = relief_job_create_field(job, field->width, field->height, 1, 1, error);
    all.shares = relief_job_allocate(
        job, (size_t)(field->width / LEAST_BLOCK + 1) * (size_t)(field->height / LEAST_BLOCK + 1),
        sizeof(float), error);
    all.scratch = relief_job_allocate(job, 2 * (size_t)pinned.threads * (size_t)field->width,
                                      sizeof(float), error);
    bool done = all.levels && all.blurred && all.shares && all.scratch;
    size_t passes = RELIEF_COUNT_OF(spreads);
    for (size_t pass = 0; done && pass < passes; pass++) {
        all.spread = spreads[pass];
        all.block = relief_maxi(2 * all.spread, LEAST_BLOCK);
        all.across = (field->width + all.block - 1) / all.block;
        all.down = (field->height + all.block - 1) / all.block;
        relief_parallel_rows(job, NULL, field->width * all.block, all.down, blur_blocks, &all,
                             NULL);
        relief_parallel_rows(job, NULL, field->width, field->height, accept_rows, &all, NULL);
        done =
            relief_job_progress(job, "smoothing steps", (double)(pass + 1) / (double)passes, error);
    }
    relief_field_destroy(all.levels);
    relief_field_destroy(all.blurred);
    relief_free(all.shares);
    relief_free(all.scratch);
    return done;
}
