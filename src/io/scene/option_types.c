/* The kinds of value that options take. */
#include <relief/export.h>
#include <relief/look.h>

#include "base/memory.h"
#include "io/scene/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_NUMBERS = 4 };

static bool refuse(const char *expected, const char *text, relief_error *error)
{
    return relief_fail(error, RELIEF_ERROR_ARGUMENT, "expected %s, not '%s'", expected, text);
}

static bool parse_flag(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t k = 0; k < RELIEF_COUNT_OF(words); k++) {
        if (strcasecmp(text, words[k]) == 0) {
            *(bool *)value = (k % 2 == 1) == (option->type == &relief_option_flag);
            return true;
        }
    }
    return refuse("true or false", text, error);
}

static bool format_flag(const relief_option *option, const void *value, char *text, size_t size)
{
    bool given = *(const bool *)value == (option->type == &relief_option_flag);
    return snprintf(text, size, "%s", given ? "true" : "false") > 0;
}

/* The choice at `index` in "first|second|...", and its length; NULL if there is none. */
static const char *choice_at(const relief_option *option, int index, size_t *length)
{
    const char *choice = option->argument;
    for (int k = 0; choice && k < index; k++) {
        choice = strchr(choice, '|');
        choice = choice ? choice + 1 : NULL;
    }
    *length = choice ? strcspn(choice, "|") : 0;
    return index >= 0 ? choice : NULL;
}

static bool parse_choice(const relief_option *option, const char *text, void *value,
                         relief_error *error)
{
    size_t length = 0;
    const char *choice = NULL;
    for (int index = 0; (choice = choice_at(option, index, &length)); index++) {
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *(int *)value = index;
            return true;
        }
    }
    return refuse(option->argument, text, error);
}

static bool format_choice(const relief_option *option, const void *value, char *text, size_t size)
{
    size_t length = 0;
    const char *choice = choice_at(option, *(const int *)value, &length);
    return choice && snprintf(text, size, "%.*s", (int)length, choice) > 0;
}

static bool parse_seed(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    (void)option;
    char *end = NULL;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return refuse("a whole number from 0 up", text, error);
    *(uint64_t *)value = seed;
    return true;
}

static bool format_seed(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    return snprintf(text, size, "%" PRIu64, *(const uint64_t *)value) > 0;
}

static bool parse_size(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    char *end = NULL;
    long width = strtol(text, &end, 10);
    end += strspn(end, " ");
    bool pair = *end == 'x' || *end == 'X';
    long height = pair ? strtol(end + 1, &end, 10) : width;
    if (*end || end == text)
        return refuse(option->argument, text, error);
    long least = option->min > 1 ? (long)option->min : 1;
    long most = option->max > 0 ? (long)option->max : RELIEF_MAX_SIDE;
    if (width < least || height < least || width > most || height > most)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "expected sides from %ld to %ld, not '%s'",
                           least, most, text);
    int *sides = value;
    sides[0] = (int)width;
    sides[1] = pair ? (int)height : 0;
    return true;
}

static bool format_size(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    const int *sides = value;
    if (sides[1] > 0)
        return snprintf(text, size, "%dx%d", sides[0], sides[1]) > 0;
    return sides[0] > 0 && snprintf(text, size, "%d", sides[0]) > 0;
}

static bool parse_part(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    (void)option;
    char *end = NULL;
    long number = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || number < 1 || number > count || count > INT_MAX)
        return refuse("K/N with K from 1 to N, such as 2/8", text, error);
    *(relief_part *)value = (relief_part){(int)number, (int)count};
    return true;
}

static bool format_part(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    const relief_part *part = value;
    return part->count > 0 && snprintf(text, size, "%d/%d", part->number, part->count) > 0;
}

static bool parse_color(const relief_option *option, const char *text, void *value,
                        relief_error *error)
{
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return refuse(option->argument, text, error);
    unsigned long rgb = strtoul(digits, NULL, 16);
    *(relief_color *)value = (relief_color){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255,
                                            (float)(rgb & 255) / 255};
    return true;
}

static bool format_color(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    const relief_color *color = value;
    return snprintf(text, size, "#%02x%02x%02x", (unsigned)lroundf(color->r * 255),
                    (unsigned)lroundf(color->g * 255), (unsigned)lroundf(color->b * 255)) > 0;
}

static bool parse_text(const relief_option *option, const char *text, void *value,
                       relief_error *error)
{
    if (!*text)
        return refuse(option->argument, text, error);
    *(const char **)value = text;
    return true;
}

static bool format_text(const relief_option *option, const void *value, char *text, size_t size)
{
    (void)option;
    const char *held = *(const char *const *)value;
    return held && snprintf(text, size, "%s", held) > 0;
}

static int count_numbers(const relief_option *option)
{
    int count = 1;
    for (const char *letter = option->argument; *letter && count < MOST_NUMBERS; letter++)
        count += *letter == ',';
    return count;
}

static bool is_bounded(const relief_option *option)
{
    return option->min != 0 || option->max != 0;
}

static bool check_bounds(const relief_option *option, double number, relief_error *error)
{
    if (!is_bounded(option) || (number >= option->min && number <= option->max))
        return true;
    if (number > option->max)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%.10g is above the limit of %.10g",
                           number, option->max);
    if (option->min == RELIEF_POSITIVE)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%.10g is not above zero", number);
    return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%.10g is below the least value, %.10g",
                       number, option->min);
}

/* Numbers with a comma or spaces between them. */
static bool parse_numbers(const relief_option *option, const char *text, void *value,
                          relief_error *error)
{
    double numbers[MOST_NUMBERS] = {0};
    int wanted = count_numbers(option);
    int count = 0;
    const char *at = text;
    for (; count < wanted && *at; count++) {
        char *end = NULL;
        at += count > 0 && *at == ',';
        numbers[count] = strtod(at, &end);
        if (end == at || !isfinite(numbers[count]) || !strchr(", \t", *end))
            return refuse(option->argument, text, error);
        if (!check_bounds(option, numbers[count], error))
            return false;
        at = end + strspn(end, " \t");
    }
    if (count == 1 && strchr(option->argument, '['))
        for (; count < wanted; count++)
            numbers[count] = numbers[0];
    if (*at || count != wanted)
        return refuse(option->argument, text, error);
    memcpy(value, numbers, (size_t)wanted * sizeof *numbers);
    return true;
}

static bool format_numbers(const relief_option *option, const void *value, char *text, size_t size)
{
    const double *numbers = value;
    size_t used = 0;
    for (int k = 0; k < count_numbers(option) && used < size && !isnan(numbers[0]); k++) {
        char brief[32];
        snprintf(brief, sizeof brief, "%.15g", numbers[k]);
        int digits = strtod(brief, NULL) == numbers[k] ? 15 : 17;
        used +=
            (size_t)snprintf(text + used, size - used, "%s%.*g", k ? "," : "", digits, numbers[k]);
    }
    return used > 0;
}

static bool parse_integers(const relief_option *option, const char *text, void *value,
                           relief_error *error)
{
    double numbers[MOST_NUMBERS] = {0};
    if (!parse_numbers(option, text, numbers, error))
        return false;
    for (int k = 0; k < MOST_NUMBERS; k++)
        if (numbers[k] != floor(numbers[k]) || fabs(numbers[k]) > INT_MAX)
            return refuse("whole numbers below 2147483648", text, error);
    for (int k = 0; k < count_numbers(option); k++)
        ((int *)value)[k] = (int)numbers[k];
    return true;
}

static bool format_integers(const relief_option *option, const void *value, char *text, size_t size)
{
    double numbers[MOST_NUMBERS] = {0};
    for (int k = 0; k < count_numbers(option); k++)
        numbers[k] = ((const int *)value)[k];
    return !(is_bounded(option) && numbers[0] < option->min) &&
           format_numbers(option, numbers, text, size);
}

const relief_option_type relief_option_flag = {parse_flag, format_flag};
const relief_option_type relief_option_negation = {parse_flag, format_flag};
const relief_option_type relief_option_choice = {parse_choice, format_choice};
const relief_option_type relief_option_seed = {parse_seed, format_seed};
const relief_option_type relief_option_size = {parse_size, format_size};
const relief_option_type relief_option_part = {parse_part, format_part};
const relief_option_type relief_option_color = {parse_color, format_color};
const relief_option_type relief_option_text = {parse_text, format_text};
const relief_option_type relief_option_path = {parse_text, format_text};
const relief_option_type relief_option_numbers = {parse_numbers, format_numbers};
const relief_option_type relief_option_integers = {parse_integers, format_integers};
