#include "video/sequence.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_DIGITS = 4 };

/* What follows the number, if `percent` starts one. In 100%dry and my%20dem it is only a letter. */
static const char *after_number(const char *percent)
{
    size_t width = strspn(percent + 1, "0123456789");
    if (width > 2 || percent[1 + width] != 'd')
        return NULL;
    const char *tail = percent + width + 2;
    bool padded = width == 2 && percent[1] == '0';
    return padded || (width < 2 && !isalpha((unsigned char)*tail)) ? tail : NULL;
}

static sequence split_pattern(const char *pattern, int count)
{
    const char *name = basename(pattern);
    for (const char *at = name; (at = strchr(at, '%')); at++) {
        const char *tail = after_number(at);
        if (tail)
            return (sequence){pattern, (int)(at - pattern), "", (int)strtol(at + 1, NULL, 10), tail,
                              count};
    }
    const char *tail = relief_path_extension(name);
    int digits = snprintf(NULL, 0, "%d", count - 1);
    return (sequence){pattern, (int)(tail - pattern),
                      "_",     digits > USUAL_DIGITS ? digits : USUAL_DIGITS,
                      tail,    count};
}

void sequence_name(const sequence *frames, int frame, char name[PATH_MAX])
{
    snprintf(name, PATH_MAX, "%.*s%s%0*d%s", frames->head_length, frames->pattern, frames->mark,
             frames->digits, frame, frames->tail);
}

static bool exists(const sequence *frames, int frame, char name[PATH_MAX])
{
    sequence_name(frames, frame, name);
    return access(name, F_OK) == 0;
}

bool sequence_start(sequence *frames, const char *pattern, int frame_count, invocation *call)
{
    *frames = split_pattern(pattern, frame_count);
    char name[PATH_MAX];
    for (int k = 0; k < frame_count; k++)
        if (exists(frames, k, name) && !command_check_output(call, name))
            return false;
    return true;
}

bool sequence_find_leftovers(const sequence *frames, relief_lines *leftovers, invocation *call)
{
    char name[PATH_MAX];
    int frame = 0;
    while (frame < frames->count && exists(frames, frame, name))
        frame++;
    bool unbroken = frame == frames->count;
    for (frame = frames->count; exists(frames, frame, name); frame++) {
        if (!unbroken || !relief_file_has_mark(name, SEQUENCE_MARK)) {
            relief_job_note(&call->job, "%s is left from before, and is not one of these frames",
                            name);
            break;
        }
        if (!relief_lines_add(leftovers, &call->error, "%s", name))
            return false;
    }
    return true;
}
