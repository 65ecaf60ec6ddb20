/* Numbers as text, many times faster than printf and alike in every locale. Each writer puts at
 * most RELIEF_DECIMAL_SIZE bytes and no NUL, and returns the end of what it wrote. */
#ifndef RELIEF_IO_DECIMAL_H
#define RELIEF_IO_DECIMAL_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RELIEF_DECIMAL_SIZE = 16 };

char *relief_put_unsigned(char *at, uint32_t value);

/* Up to nine digits that read back as exactly `value`, such as 0.25, -1200 or 15e-31. Both zeros
 * are 0. What is not finite is nan, inf or -inf. */
char *relief_put_float(char *at, float value);

static inline bool relief_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool relief_is_point(char letter)
{
    return letter == '.' || letter == ',';
}

/* The powers of ten that a double holds exactly. */
extern const double relief_tens[];

/* As below, for a number with no sign that is known to start at `at`. */
const char *relief_take_long_decimal(const char *at, double *size);

/* As below. Unless `commas`, one ends a number that is short. */
static inline const char *relief_take_marked_decimal(const char *text, bool commas, double *number)
{
    const char *first = text + (*text == '-' || *text == '+');
    const char *at = first;
    uint64_t digits = 0;
    while (relief_is_digit(*at))
        digits = 10 * digits + (uint64_t)(*at++ - '0');
    ptrdiff_t whole = at - first;
    ptrdiff_t decimals = 0;
    if (*at == '.' || (commas && *at == ','))
        for (at++; relief_is_digit(*at); decimals++)
            digits = 10 * digits + (uint64_t)(*at++ - '0');
    if (whole + decimals == 0)
        return text;
    if (whole + decimals > DBL_DIG || *at == 'e' || *at == 'E')
        at = relief_take_long_decimal(first, number);
    else
        *number = (double)(int64_t)digits / relief_tens[decimals];
    *number = *text == '-' ? -*number : *number;
    return at;
}

/* Reads a number such as -12.5 or 1,25e3, to within a few parts in 10^16, and returns its end; or
 * `text`, if none starts there. Nearly all are short, and one division reads those exactly. */
static inline const char *relief_take_decimal(const char *text, double *number)
{
    return relief_take_marked_decimal(text, true, number);
}

#endif
