/* What a generator makes of its options. */
#ifndef RELIEF_GENERATE_RESOLVE_H
#define RELIEF_GENERATE_RESOLVE_H

#include <relief/generate.h>

RELIEF_BEGIN_API

/* Checks the options and replaces what they leave open with the method's choices. */
bool relief_generate_resolve(relief_generate_options *options, const relief_job *job,
                             relief_error *error);

RELIEF_END_API

#endif
