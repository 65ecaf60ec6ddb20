#include <relief/export.h>

/* The items that the first `parts` do together. */
static int done_by(int parts, int part_count, int item_count)
{
    return (int)(((int64_t)parts * item_count + part_count - 1) / part_count);
}

relief_run relief_part_run(relief_part part, int item_count)
{
    if (part.count == 0)
        return (relief_run){0, item_count};
    int first = done_by(part.number - 1, part.count, item_count);
    return (relief_run){first, done_by(part.number, part.count, item_count) - first};
}

bool relief_part_has(relief_part part, int item, int item_count)
{
    relief_run run = relief_part_run(part, item_count);
    return item >= run.first && item < run.first + run.count;
}
