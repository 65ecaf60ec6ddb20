/* What a generator makes of its options. */
#ifndef RELIEF_GENERATE_RESOLVE_H
#define RELIEF_GENERATE_RESOLVE_H

#include <relief/generate.h>

RELIEF_BEGIN_API

/* Checks the options and replaces what they leave open with the method's choices. */
bool relief_generate_resolve(relief_generate_options *options, const relief_job *job,
                             relief_error *error);

/* The same for an endless method that is made a rectangle at a time, and so may be larger. */
bool relief_endless_resolve(relief_generate_options *options, const relief_job *job,
                            relief_error *error);

/* Fails, with the megabytes that it takes, unless those `allowed` are enough to make the whole
 * field and then to use it at `later_bytes` a sample. */
bool relief_generate_check_memory(const relief_generate_options *options, double later_bytes,
                                  double allowed, const relief_job *job, relief_error *error);

/* Whether its shore is at height 0, by default. */
bool relief_generator_has_sea(relief_generator method);

/* From now on the world's heights are multiplied by `factor`, as relief_field_scale does it. */
void relief_endless_exaggerate(relief_endless *world, double factor);

RELIEF_END_API

#endif
