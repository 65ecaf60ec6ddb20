#include "terrain/diamonds.h"

#include "base/memory.h"
#include "base/parallel.h"

typedef void pass_fn(relief_diamonds *all, int level, int row);

typedef struct pass {
    relief_diamonds *all;
    pass_fn *kernel;
    int level, first_row, row_step;
} pass;

static void run_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const pass *run = context;
    for (int k = first; k < end; k++)
        run->kernel(run->all, run->level, run->first_row + k * run->row_step);
}

/* `samples` is about how many a row of the pass reads. */
static void run_pass(pass run, int end_row, int samples, const relief_job *job)
{
    int rows = (end_row - run.first_row + run.row_step - 1) / run.row_step;
    relief_parallel_rows(job, NULL, samples, rows, run_rows, &run, NULL);
}

static void measure_level(relief_diamonds *all, int level, const relief_job *job)
{
    int columns = all->levels[level].columns;
    int rows = all->levels[level].rows;
    pass_fn *begin = level == 0 ? RELIEF_PICK_KERNEL(job, relief_diamonds_measure_finest)
                                : RELIEF_PICK_KERNEL(job, relief_diamonds_inherit);
    run_pass((pass){all, begin, level, 0, 1}, rows + 1, 4 * columns, job);
    /* Neighboring rows share edges, so even and odd ones take turns. */
    int samples = relief_mini(all->field->width, 1 << 14) << (level + 1);
    for (int parity = 0; level > 0 && parity < 2; parity++)
        run_pass(
            (pass){all, RELIEF_PICK_KERNEL(job, relief_diamonds_measure_squares), level, parity, 2},
            rows, samples, job);
    run_pass((pass){all, RELIEF_PICK_KERNEL(job, relief_diamonds_join_edges), level, 0, 1}, rows,
             columns, job);
}

bool relief_diamonds_measure(relief_diamonds *all, const relief_field *field, relief_span span,
                             const relief_job *job, relief_error *error)
{
    *all =
        (relief_diamonds){.field = field,
                          .low = span.low,
                          .step = fmax((double)span.high - span.low, 1e-20) / RELIEF_DIAMOND_STEPS,
                          .error_unit = 1};
    while (2 << all->top < relief_maxi(field->width, field->height) - 1)
        all->top++;
    size_t starts[RELIEF_DIAMOND_LEVELS + 1] = {0};
    for (int level = 0; level <= all->top; level++) {
        int columns = all->levels[level].columns = ((field->width - 1) >> (level + 1)) + 1;
        int rows = all->levels[level].rows = ((field->height - 1) >> (level + 1)) + 1;
        starts[level + 1] =
            starts[level] + (size_t)(columns + 1) * (size_t)(rows + 1) * RELIEF_DIAMOND_KINDS;
    }
    relief_diamond *block = relief_job_allocate(job, starts[all->top + 1], sizeof *block, error);
    bool going = block != NULL;
    for (int level = 0; going && level <= all->top; level++) {
        all->levels[level].diamonds = block + starts[level];
        measure_level(all, level, job);
        going = relief_job_progress(job, "measuring detail", (level + 1.0) / (all->top + 1), error);
    }
    return going;
}

void relief_diamonds_measure_again(relief_diamonds *all, relief_span span)
{
    all->low = span.low;
    all->step = fmax((double)span.high - span.low, 1e-20) / RELIEF_DIAMOND_STEPS;
    all->error_unit = 1;
    for (int level = 0; level <= all->top; level++)
        measure_level(all, level, NULL);
}
