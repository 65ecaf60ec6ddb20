/* Scenarios: small uses of the library, which are run into each kind of fault. Between them they
 * call all that allocates, runs long or writes. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include "inputs.h"

/* Scenarios write nowhere else, and each by one call. */
#define OUT "out/"

typedef struct scenario scenario;

typedef struct trial {
    const scenario *scenario;
    const inputs *inputs;
    const relief_job *job;
    relief_error *error;
} trial;

struct scenario {
    const char *name;
    /* Stops at the first call that fails, and releases all that it made. */
    bool (*run)(const trial *run);
    const char *path;
    int variant;
    bool brief;   /* It need not report progress. */
    bool retries; /* It may get over a failed allocation, and then checks its own result. */
};

/* Rows of the table: a job that must be cancelable, one that need not be, and each with a file. */
#define JOB(function, number)                                                                      \
    {                                                                                              \
        .name = #function " " #number, function, NULL, number                                      \
    }
#define BRIEF(function)                                                                            \
    {                                                                                              \
        .name = #function, function, .brief = true                                                 \
    }
#define FILE_JOB(function, number, file)                                                           \
    {                                                                                              \
        .name = #function " " #number " " file, function, file, number                             \
    }
#define BRIEF_FILE(function, file)                                                                 \
    {                                                                                              \
        .name = #function " " file, function, file, .brief = true                                  \
    }

/* Runs a cmocka test for each scenario, up to one with no name, whose name matches a pattern such
 * as "erode*", and returns how many failed.
 *
 * Each allocation fails in turn, progress is canceled at each place that reports it, and the disk
 * fills at several points of each file. Under a sanitizer, only the allocations that sites.h picks
 * fail. Each time the scenario must fail with the right status, leak no memory or descriptor, and
 * leave earlier outputs alone. It also runs once with a host's allocator, and must give all back.
 */
int faults_try(const scenario *list, const char *pattern);

#endif
