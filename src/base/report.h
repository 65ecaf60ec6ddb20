/* Telling the caller: failures, notes, progress and lists of lines. */
#ifndef RELIEF_BASE_REPORT_H
#define RELIEF_BASE_REPORT_H

#include <relief/base.h>

#define RELIEF_PRINTF(format_index)                                                                \
    __attribute__((format(printf, format_index, (format_index) + 1)))

RELIEF_BEGIN_API

/* Fills `error`, if not NULL, and returns false. The arguments may point into `error`. */
bool relief_fail(relief_error *error, relief_status status, const char *format, ...)
    RELIEF_PRINTF(3);

/* The same with RELIEF_ERROR_MEMORY. */
bool relief_fail_memory(relief_error *error);

/* Puts `name` before the message of a failure, unless that is a cancellation. Returns false. */
bool relief_fail_in(relief_error *error, const char *name);

/* Sends a line to the job's `note` callback, with the format's options named: see naming.h. */
void relief_job_note(const relief_job *job, const char *format, ...) RELIEF_PRINTF(2);

/* Tells the job's `progress` callback; fails if that cancels. */
bool relief_job_progress(const relief_job *job, const char *stage, double done,
                         relief_error *error);

/* Appends a line of up to 4 KB, as printf writes it in the C locale. */
bool relief_lines_add(relief_lines *lines, relief_error *error, const char *format, ...)
    RELIEF_PRINTF(3);

RELIEF_END_API

#endif
