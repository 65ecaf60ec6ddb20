/* Options in messages. A message names one as `member`, or with a value as `member = value`, and
 * the job's `name_option` may call it something else: the command has its flags put there. */
#ifndef RELIEF_BASE_NAMING_H
#define RELIEF_BASE_NAMING_H

#include <relief/base.h>

enum { RELIEF_NAMED_SIZE = 512 };

/* `text` with its options named as the job wants, until the end of the enclosing block. Give it the
 * library's own words alone, such as a printf format: what a user wrote is filled in afterwards,
 * and so stays as it is. relief_job_note and relief_reader_assume do this to their formats. */
#define RELIEF_NAMED(job, text) relief_name_options(job, text, (char[RELIEF_NAMED_SIZE]){0})

RELIEF_BEGIN_API

/* Returns `named`, or `text` if the job has no names of its own or they do not fit. */
const char *relief_name_options(const relief_job *job, const char *text,
                                char named[RELIEF_NAMED_SIZE]) __attribute__((format_arg(2)));

RELIEF_END_API

#endif
