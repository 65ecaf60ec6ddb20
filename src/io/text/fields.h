/* One line of a table, cut into its fields. */
#ifndef RELIEF_IO_TEXT_FIELDS_H
#define RELIEF_IO_TEXT_FIELDS_H

#include <stdbool.h>

enum { RELIEF_MOST_FIELDS = 256 };

typedef enum relief_separator {
    RELIEF_SEPARATOR_BLANKS = ' ', /* Any run of spaces and tabs. */
    RELIEF_SEPARATOR_TAB = '\t',
    RELIEF_SEPARATOR_COMMA = ',',
    RELIEF_SEPARATOR_SEMICOLON = ';',
    RELIEF_SEPARATOR_BAR = '|',
    RELIEF_SEPARATOR_ANY = '*' /* Any run of the others, and of quotes. */
} relief_separator;

typedef struct relief_fields {
    int count;
    char *items[RELIEF_MOST_FIELDS]; /* Within the line, without quotes or blanks around them. */
} relief_fields;

/* What separates the fields of this line. A comma does only if nothing else can: otherwise it is a
 * decimal mark. `heading` says that the line holds names, in which spaces may stand. */
relief_separator relief_fields_separator(const char *line, bool heading);

/* How many fields RELIEF_SEPARATOR_ANY would give. */
int relief_fields_count_any(const char *line);

/* Ends each field with a NUL. */
void relief_fields_split(char *line, relief_separator separator, relief_fields *fields);

#endif
