/* Finding options by name, and reading and writing their values. */

#include "io/scene/options.h"
#include "base/c_locale.h"
#include "base/scalar.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

bool relief_option_parse(const relief_option *option, const char *text, void *values,
                         relief_error *error)
{
    locale_t locale = relief_c_locale_enter();
    bool parsed = option->type->parse(option, text, (char *)values + option->offset, error);
    relief_c_locale_leave(locale);
    return parsed;
}

bool relief_option_format(const relief_option *option, const void *values, char *text, size_t size)
{
    locale_t locale = relief_c_locale_enter();
    bool set = option->type->format(option, (const char *)values + option->offset, text, size);
    relief_c_locale_leave(locale);
    return set;
}

/* The fewest letters to add, drop or change to turn what was typed into `name`. */
static int edit_distance(const char *typed, const char *name)
{
    int length = (int)strnlen(name, LONGEST_NAME);
    int row[LONGEST_NAME + 1];
    for (int k = 0; k <= LONGEST_NAME; k++)
        row[k] = k;
    for (; *typed; typed++) {
        int letter = *typed == '_' ? '-' : tolower((unsigned char)*typed);
        int diagonal = row[0]++;
        for (int k = 1; k <= length; k++) {
            int changed = diagonal + (letter != name[k - 1]);
            diagonal = row[k];
            row[k] = relief_mini(changed, relief_mini(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

static const relief_option *nearest(const relief_option_binding *bindings, size_t count,
                                    const char *name, int most_edits, void **values)
{
    const relief_option *best = NULL;
    for (size_t k = 0; k < count; k++) {
        for (const relief_option *option = bindings[k].group->options; option->name; option++) {
            int edits = edit_distance(name, option->name);
            if (edits <= most_edits) {
                most_edits = edits - 1;
                best = option;
                *values = bindings[k].values;
            }
        }
    }
    return best;
}

const relief_option *relief_option_find(const relief_option_binding *bindings, size_t count,
                                        const char *name, void **values)
{
    return nearest(bindings, count, name, 0, values);
}

const char *relief_option_suggest(const relief_option_binding *bindings, size_t count,
                                  const char *name)
{
    void *values = NULL;
    const relief_option *option =
        nearest(bindings, count, name, (int)strnlen(name, LONGEST_NAME) / 3 + 1, &values);
    return option ? option->name : NULL;
}
