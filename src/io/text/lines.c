#include "io/text/lines.h"

#include "base/memory.h"

#include <string.h>

enum { PIECE_BYTES = 1 << 16, PROBED_BYTES = 4096, LONGEST_QUOTE = 40 };

/* Where `size` more bytes can go, after the line that waits for its end. */
static char *make_room(relief_text *text, size_t size)
{
    size_t kept = text->end - text->next;
    if (!relief_job_reserve(text->job, &text->buffer, &text->capacity, kept + size + 1, 1,
                            text->error))
        return NULL;
    memmove(text->buffer, text->buffer + text->next, kept);
    text->next = 0;
    text->end = kept;
    return text->buffer + kept;
}

static bool accept(relief_text *text, size_t size)
{
    const char *added = text->buffer + text->end;
    text->end += size;
    text->buffer[text->end] = '\0';
    text->ended = size == 0;
    return !memchr(added, '\0', size) ||
           relief_fail(text->error, RELIEF_ERROR_DATA,
                       "not UTF-8 text; if it is UTF-16, save it as UTF-8");
}

bool relief_text_feed(relief_text *text, const char *bytes, size_t size)
{
    char *room = make_room(text, size);
    if (room && size > 0)
        memcpy(room, bytes, size);
    text->failed = !room || !accept(text, size);
    return !text->failed;
}

static bool read_more(relief_text *text)
{
    const relief_source *source = text->source;
    size_t kept = text->end - text->next;
    size_t piece = kept > PIECE_BYTES ? kept : PIECE_BYTES;
    char *room = make_room(text, piece);
    double done = source->size > 0 ? (double)text->offset / (double)source->size : 1;
    if (!room || !relief_job_progress(text->job, "reading", done, text->error))
        return false;
    size_t count = relief_source_read(source, text->offset, room, piece);
    text->offset += count;
    if (count == 0 && text->offset < source->size)
        return relief_fail(text->error, RELIEF_ERROR_DATA, "the file is cut short");
    return accept(text, count);
}

static char *take_line(relief_text *text)
{
    if (text->after_return && text->next < text->end) {
        text->next += text->buffer[text->next] == '\n';
        text->after_return = false;
    }
    if (text->next == text->end)
        return NULL;
    char *line = text->buffer + text->next;
    size_t length = strcspn(line, "\r\n");
    if (!line[length] && !text->ended)
        return NULL;
    text->unterminated = !line[length];
    text->after_return = line[length] == '\r';
    text->next += length + !text->unterminated;
    line[length] = '\0';
    bool marked = text->number++ == 0 && strncmp(line, "\xef\xbb\xbf", 3) == 0;
    return marked ? line + 3 : line;
}

char *relief_text_next(relief_text *text)
{
    while (!text->failed) {
        char *line = take_line(text);
        if (line || text->ended || !text->source)
            return line;
        text->failed = !read_more(text);
    }
    return NULL;
}

bool relief_text_recognized(const relief_source *source)
{
    uint8_t start[PROBED_BYTES];
    size_t size = relief_source_read(source, 0, start, sizeof start);
    size_t controls = 0;
    size_t letters = 0;
    for (size_t k = 0; k < size; k++) {
        bool blank = (start[k] >= '\t' && start[k] <= '\r') || start[k] == 0x1a;
        controls += start[k] > 0 && start[k] < ' ' && !blank;
        letters += blank || (start[k] >= ' ' && start[k] < 0x7f);
    }
    /* In UTF-16, every other byte is zero. */
    return controls == 0 && letters * 5 > size * 2;
}

bool relief_fail_expected(relief_error *error, const char *expected, const char *found)
{
    return relief_fail(error, RELIEF_ERROR_DATA, "expected %s, not '%.*s'", expected,
                       (int)strnlen(found, LONGEST_QUOTE), found);
}
