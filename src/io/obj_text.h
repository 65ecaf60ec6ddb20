/* The parts of OBJ and MTL lines, for terrains and models alike. Each returns the end of what it
 * wrote, with no NUL. */
#ifndef RELIEF_IO_OBJ_TEXT_H
#define RELIEF_IO_OBJ_TEXT_H

#include "io/decimal.h"

#include <relief/model.h>

#include <string.h>

/* The most bytes of three numbers, and of a corner. */
enum {
    RELIEF_OBJ_NUMBERS_SIZE = 3 * (1 + RELIEF_DECIMAL_SIZE),
    RELIEF_OBJ_CORNER_SIZE = 3 * (1 + RELIEF_DECIMAL_SIZE)
};

/* Up to three, each after a space. */
static inline char *relief_obj_put_numbers(char *to, const float *numbers, int count)
{
    for (int k = 0; k < count; k++) {
        *to++ = ' ';
        to = relief_put_float(to, numbers[k]);
    }
    return to;
}

/* " v", " v/t", " v//n" or " v/t/n", counted from 1. */
static inline char *relief_obj_put_corner(char *to, relief_corner corner)
{
    *to++ = ' ';
    const char *digits = to;
    to = relief_put_unsigned(to, (uint32_t)corner.position + 1);
    size_t length = (size_t)(to - digits);
    const int32_t further[] = {corner.texcoord, corner.normal};
    int count = corner.normal >= 0 ? 2 : corner.texcoord >= 0;
    for (int k = 0; k < count; k++) {
        *to++ = '/';
        if (further[k] == corner.position) /* As at every corner of a terrain: copying is faster. */
            to = mempcpy(to, digits, length);
        else if (further[k] >= 0)
            to = relief_put_unsigned(to, (uint32_t)further[k] + 1);
    }
    return to;
}

#endif
