/* A comma in a number is read as a decimal mark, which is wrong if it groups thousands. One number
 * such as 1,234 cannot say which it does, but the others around it mostly can. */
#ifndef RELIEF_IO_TEXT_COMMAS_H
#define RELIEF_IO_TEXT_COMMAS_H

#include "base/report.h"
#include "io/decimal.h"

#include <relief/base.h>

#include <stdio.h>

/* Starts zeroed. */
typedef struct relief_commas {
    bool decimal;      /* Some comma can only be a decimal mark. */
    char doubtful[12]; /* The first number whose comma could be either; or empty. */
    size_t line;       /* Where that stands. */
} relief_commas;

/* Takes note of the number from `word` up to `end`. As thousands, it could be at most `largest`. */
static inline void relief_commas_see(relief_commas *commas, const char *word, const char *end,
                                     double value, double largest, size_t line)
{
    if (commas->decimal)
        return;
    const char *first = word + (*word == '-' || *word == '+');
    const char *mark = first;
    while (relief_is_digit(*mark))
        mark++;
    if (mark == end || *mark != ',')
        return;
    commas->decimal = end - mark != 4 || mark == first || mark - first > 3 || *first == '0' ||
                      value * 1000 > largest || value * 1000 < -largest;
    if (!commas->doubtful[0]) {
        snprintf(commas->doubtful, sizeof commas->doubtful, "%.*s", (int)(end - word), word);
        commas->line = line;
    }
}

/* Fails, and sets `line`, if the numbers so far leave their commas in doubt. */
static inline bool relief_commas_check(const relief_commas *commas, size_t *line,
                                       relief_error *error)
{
    if (commas->decimal || !commas->doubtful[0])
        return true;
    *line = commas->line;
    return relief_fail(error, RELIEF_ERROR_DATA,
                       "the comma in %s could mark decimals or thousands; save the numbers with "
                       "decimal points, and with no thousands separator",
                       commas->doubtful);
}

#endif
