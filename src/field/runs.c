/* Regions by union-find, in which a run's parent never comes after it. */
#include "field/runs.h"

#include "base/memory.h"

void relief_row_runs_release(relief_row_runs *set)
{
    relief_free(set->runs);
    relief_free(set->starts);
    *set = (relief_row_runs){0};
}

static size_t root_of(size_t *parents, size_t run)
{
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static void join(size_t *parents, size_t a, size_t b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a] = parents[b] = a < b ? a : b;
}

/* Joins the runs of two rows that share a column. */
static void join_rows(const relief_row_runs *set, size_t *parents, int row, int other)
{
    const relief_row_run *runs = set->runs;
    size_t a = set->starts[row];
    size_t b = set->starts[other];
    while (a < set->starts[row + 1] && b < set->starts[other + 1]) {
        if (runs[a].first < runs[b].end && runs[b].first < runs[a].end)
            join(parents, a, b);
        if (runs[a].end < runs[b].end)
            a++;
        else
            b++;
    }
}

size_t *relief_row_runs_join(const relief_row_runs *set, const relief_field *field, bool wrap,
                             const relief_job *job, relief_error *error)
{
    size_t count = set->starts[field->height];
    size_t *parents = relief_job_allocate(job, count, sizeof *parents, error);
    if (!parents)
        return NULL;
    for (size_t k = 0; k < count; k++)
        parents[k] = k;
    for (int j = 0; j < field->height; j++) {
        size_t first = set->starts[j];
        size_t end = set->starts[j + 1];
        if (wrap && first < end && set->runs[first].first == 0 &&
            set->runs[end - 1].end == field->width)
            join(parents, first, end - 1);
        if (j > 0 || wrap)
            join_rows(set, parents, j > 0 ? j - 1 : field->height - 1, j);
    }
    for (size_t k = 0; k < count; k++)
        parents[k] = parents[parents[k]];
    return parents;
}
