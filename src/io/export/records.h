/* Long runs of records, cut into the blocks of a pipeline. */
#ifndef RELIEF_IO_EXPORT_RECORDS_H
#define RELIEF_IO_EXPORT_RECORDS_H

#include "io/output/pending.h"

/* Writes records `first` to `end` at `to`, and returns the end of them. */
typedef char *relief_records_fn(const void *context, size_t first, size_t end, char *to);

typedef struct relief_records {
    size_t count, most_bytes; /* The second is of one record. */
    relief_records_fn *format;
} relief_records;

/* Appends the runs, in order, as one stage of the job. */
bool relief_records_write(const relief_output *output, const relief_records *runs, size_t run_count,
                          const void *context, const relief_job *job, relief_error *error);

#endif
