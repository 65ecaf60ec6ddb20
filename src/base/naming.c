#include "base/naming.h"

#include <stdio.h>
#include <string.h>

#define ASSIGNMENT " = "

enum { LONGEST_NAME = 128 };

static bool append(char named[RELIEF_NAMED_SIZE], const char *text, size_t length)
{
    size_t used = strlen(named);
    if (used + length >= RELIEF_NAMED_SIZE)
        return false;
    memcpy(named + used, text, length);
    named[used + length] = '\0';
    return true;
}

/* `start` and `end` enclose what stood between two backticks. */
static bool append_option(const relief_job *job, const char *start, const char *end,
                          char named[RELIEF_NAMED_SIZE])
{
    size_t length = strcspn(start, " `");
    bool with_value = strncmp(start + length, ASSIGNMENT, strlen(ASSIGNMENT)) == 0;
    const char *value = with_value ? start + length + strlen(ASSIGNMENT) : end;
    char member[LONGEST_NAME];
    snprintf(member, sizeof member, "%.*s", (int)length, start);
    char name[LONGEST_NAME] = "";
    if (with_value || start + length == end)
        job->name_option(job->namer, member, with_value, name, sizeof name);
    /* The result may be a printf format, in which a host's % would take an argument. */
    if (!*name || strchr(name, '%'))
        return append(named, start - 1, (size_t)(end - start) + 2);
    return append(named, name, strlen(name)) && append(named, value, (size_t)(end - value));
}

const char *relief_name_options(const relief_job *job, const char *text,
                                char named[RELIEF_NAMED_SIZE])
{
    if (!job || !job->name_option)
        return text;
    *named = '\0';
    for (const char *rest = text;;) {
        const char *opening = strchr(rest, '`');
        const char *closing = opening ? strchr(opening + 1, '`') : NULL;
        if (!closing)
            return append(named, rest, strlen(rest)) ? named : text;
        if (!append(named, rest, (size_t)(opening - rest)) ||
            !append_option(job, opening + 1, closing, named))
            return text;
        rest = closing + 1;
    }
}
