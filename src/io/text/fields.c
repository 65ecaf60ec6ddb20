#include "io/text/fields.h"

#include "io/decimal.h"

#include <string.h>

#define ANY_SEPARATOR " \t,;|\""

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

relief_separator relief_fields_separator(const char *line, bool heading)
{
    bool quoted = false;
    bool tabbed = false;
    bool spaced_numbers = false; /* Blanks alone stand between two numbers. */
    bool pointed = false;
    int commas = 0;
    int inner_commas = 0; /* Between two digits. */
    char before = '\0';   /* The last letter that is no blank. */
    for (const char *at = line; *at; at++) {
        if (relief_is_digit(*at) && before && !is_blank(at[-1])) {
            before = *at;
            continue;
        }
        quoted ^= *at == '"';
        if (quoted || is_blank(*at)) {
            tabbed |= !quoted && *at == '\t' && before != ',';
            continue;
        }
        if (*at == ';' || *at == '|')
            return *at;
        pointed |= *at == '.';
        commas += *at == ',';
        inner_commas += *at == ',' && relief_is_digit(before) && relief_is_digit(at[1]);
        spaced_numbers |=
            (relief_is_digit(*at) || *at == '-') && relief_is_digit(before) && is_blank(at[-1]);
        before = *at;
    }
    if (tabbed && heading)
        return RELIEF_SEPARATOR_TAB;
    bool decimal_commas = inner_commas == commas && (tabbed || (spaced_numbers && !pointed));
    return commas == 0 || decimal_commas ? RELIEF_SEPARATOR_BLANKS : RELIEF_SEPARATOR_COMMA;
}

int relief_fields_count_any(const char *line)
{
    int count = 0;
    for (; *(line += strspn(line, ANY_SEPARATOR)); count++)
        line += strcspn(line, ANY_SEPARATOR);
    return count;
}

static void split_at_any(char *line, relief_fields *fields)
{
    char *rest = NULL;
    for (char *word = strtok_r(line, ANY_SEPARATOR, &rest);
         word && fields->count < RELIEF_MOST_FIELDS; word = strtok_r(NULL, ANY_SEPARATOR, &rest))
        fields->items[fields->count++] = word;
}

/* Takes the field at `at`, and returns where the next one starts; NULL after the last. */
static char *take_field(char *at, relief_separator separator, char **field)
{
    bool blanks = separator == RELIEF_SEPARATOR_BLANKS;
    while (is_blank(*at) && (blanks || *at != (char)separator))
        at++;
    char *closing = *at == '"' ? strchr(at + 1, '"') : NULL;
    while (closing && closing[1] == '"') /* A quote within quotes is doubled. */
        closing = strchr(closing + 2, '"');
    *field = at + (closing != NULL);
    char *end = closing ? closing : at;
    while (*end && *end != (char)separator && !(blanks && *end == '\t'))
        end++;
    /* A last tab may stand before an empty field; last spaces never do. */
    bool more = *end && (!blanks || end[strspn(end, " ")]);
    char *last = closing ? closing : end;
    while (last > *field && is_blank(last[-1]))
        last--;
    *last = '\0';
    return more ? end + 1 : NULL;
}

void relief_fields_split(char *line, relief_separator separator, relief_fields *fields)
{
    fields->count = 0;
    if (separator == RELIEF_SEPARATOR_ANY) {
        split_at_any(line, fields);
        return;
    }
    while (line && fields->count < RELIEF_MOST_FIELDS)
        line = take_field(line, separator, &fields->items[fields->count++]);
}
