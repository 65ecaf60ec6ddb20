/* The numbers that a tile's path gives it. */
#include "io/inputs/inputs.h"

#include "base/memory.h"
#include "io/decimal.h"
#include "io/paths.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { DEEPEST_ZOOM = 24 };

static bool find_number(const char *name, const char *const *labels, int *number)
{
    for (const char *at = name; *at; at++) {
        for (const char *const *label = labels; *label; label++) {
            size_t length = strlen(*label);
            if ((at > name && isalpha((unsigned char)at[-1])) ||
                strncasecmp(at, *label, length) != 0)
                continue;
            const char *digits = at + length + (at[length] == '_');
            if (relief_is_digit(digits[*digits == '-'])) {
                *number = (int)fmax(fmin((double)strtol(digits, NULL, 10), 1e9), -1e9);
                return true;
            }
        }
    }
    return false;
}

/* Reads the part of a path that ends at `end`, and moves that to the end of the part before. */
static bool take_part_before(const char *path, const char **end, long *number)
{
    const char *start = *end;
    while (start > path && relief_is_digit(start[-1]))
        start--;
    if (start == *end || (start > path && start[-1] != '/'))
        return false;
    *number = strtol(start, NULL, 10);
    *end = start > path ? start - 1 : path;
    return true;
}

static bool find_web_tile(const char *path, int index[2], int *zoom)
{
    const char *end = basename(path) + strcspn(basename(path), ".@"); /* As in "7@2x.png". */
    long row = 0;
    long column = 0;
    long level = 0;
    if (!take_part_before(path, &end, &row) || !take_part_before(path, &end, &column) ||
        !take_part_before(path, &end, &level) || level > DEEPEST_ZOOM || column >> level > 0 ||
        row >> level > 0)
        return false;
    index[0] = (int)column;
    index[1] = (int)row;
    *zoom = (int)level;
    return true;
}

int relief_tile_zoom(const char *path)
{
    int index[2];
    int zoom = -1;
    find_web_tile(path, index, &zoom);
    return zoom;
}

bool relief_tile_named(const char *path, int index[2])
{
    static const char *const labels[][2][4] = {{{"x"}, {"y"}},
                                               {{"column", "col", "c"}, {"row", "r"}}};
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", relief_path_stem_length(basename(path)), basename(path));
    for (size_t k = 0; k < RELIEF_COUNT_OF(labels); k++)
        if (find_number(name, labels[k][0], &index[0]) &&
            find_number(name, labels[k][1], &index[1]))
            return true;
    int zoom = 0;
    return find_web_tile(path, index, &zoom);
}
