/* Text as lines, whatever their ends and with no byte-order mark. It is taken piece by piece: from
 * a source as it is needed, or else as the caller feeds it. */
#ifndef RELIEF_IO_TEXT_LINES_H
#define RELIEF_IO_TEXT_LINES_H

#include "io/raster/source.h"

/* Starts with only the first three set. Free `buffer` afterwards. */
typedef struct relief_text {
    const relief_source *source; /* NULL for text that is fed. */
    const relief_job *job;
    relief_error *error;

    uint64_t offset; /* In the source, of the first byte that is not in the buffer. */
    char *buffer;
    size_t capacity, next, end;
    size_t number;     /* Of the line in hand, from 1. */
    bool ended;        /* No more bytes will come. */
    bool after_return; /* The line in hand ended in CR, so an LF may follow. */
    bool unterminated; /* It is the last, and has no line end. */
    bool failed;       /* The error is set. */
} relief_text;

/* Adds bytes. Adding none ends the text. */
bool relief_text_feed(relief_text *text, const char *bytes, size_t size);

/* The next line, which the caller may change; NULL at the end, on failure, or until more is fed. */
char *relief_text_next(relief_text *text);

/* Whether a source starts as text does, in any encoding. */
bool relief_text_recognized(const relief_source *source);

/* Fails with RELIEF_ERROR_DATA, quoting the start of what was found. */
bool relief_fail_expected(relief_error *error, const char *expected, const char *found);

#endif
