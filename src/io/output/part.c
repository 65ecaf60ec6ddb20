#include <relief/export.h>

bool relief_part_has(relief_part part, int item, int item_count)
{
    return part.count == 0 || (int64_t)item * part.count / item_count == part.number - 1;
}
