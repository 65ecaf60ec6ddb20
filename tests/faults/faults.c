#include "faults.h"

#include "allocator.h"
#include "counting.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SCENARIOS = 100, MOST_OUTPUTS = 16 };
enum { MOST_CANCELS = 16, SAMPLES = SANITIZED ? 3 : 7, THREADS = 3 };

#define EARLIER "# earlier\n"

typedef enum fault_kind { NO_FAULT, NO_MEMORY, CANCEL, FULL_DISK } fault_kind;

static const struct {
    const char *name;
    relief_status status;
} kinds[] = {[NO_FAULT] = {"no fault", RELIEF_OK},
             [NO_MEMORY] = {"failed allocation", RELIEF_ERROR_MEMORY},
             [CANCEL] = {"canceled report", RELIEF_ERROR_CANCELED},
             [FULL_DISK] = {"disk full at byte", RELIEF_ERROR_FILE}};

typedef struct fault {
    fault_kind kind;
    long at; /* The allocation or report, counted from 0, or the most bytes that a file may hold. */
    int threads;
    bool unheard; /* The caller passes no relief_error. */
} fault;

typedef struct tally {
    long allocations, reports;
    long canceled_report;
    sites *report_sites; /* Or NULL. */
} tally;

static void *scratch; /* The folder's path. */
static inputs shared_inputs;
static sites latest_allocations, latest_reports; /* Of the last run with no fault. */

/* Says no only once, so that a job cannot pass over a refusal and stop at the next. */
static bool hear_progress(void *listener, const char *stage, double done)
{
    tally *counts = listener;
    if (!stage || !(done >= 0 && done <= 1))
        abort(); /* cmocka's checks may not fail on another thread. */
    if (counts->report_sites)
        sites_add_here(counts->report_sites);
    return counts->reports++ != counts->canceled_report;
}

/* Hidden entries too. The caller passes the result to globfree. */
static glob_t list_entries(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_PERIOD, NULL, &found);
    return found;
}

/* Those of the scratch folder's files: Mesa opens its own whenever it likes. */
static size_t count_descriptors(void)
{
    glob_t found = list_entries("/proc/self/fd/*");
    size_t count = 0;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        char target[PATH_MAX] = "";
        count += readlink(found.gl_pathv[k], target, sizeof target - 1) > 0 &&
                 strstr(target, strrchr(scratch, '/'));
    }
    globfree(&found);
    return count;
}

/* Changes if an output is added, removed, replaced or written to. */
static uint64_t fingerprint_outputs(void)
{
    glob_t found = list_entries(OUT "*");
    uint64_t sum = found.gl_pathc;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        struct stat file;
        assert_int_equal(stat(found.gl_pathv[k], &file), 0);
        long long facts[] = {(long long)file.st_ino, file.st_size, file.st_mtim.tv_nsec};
        sum += S_ISREG(file.st_mode) ? test_hash(facts, sizeof facts) : 0;
    }
    globfree(&found);
    return sum;
}

/* Gives every output a content that no scenario writes. */
static void age_outputs(void)
{
    glob_t found = list_entries(OUT "[!.]*");
    for (size_t k = 0; k < found.gl_pathc; k++)
        test_write_text(found.gl_pathv[k], EARLIER);
    globfree(&found);
}

static bool run_with(const scenario *tried, fault planned, tally *counts, relief_error *error)
{
    bool recorded = planned.kind == NO_FAULT;
    if (recorded)
        latest_allocations.point_count = latest_reports.point_count = 0;
    *counts = (tally){.canceled_report = planned.kind == CANCEL ? planned.at : -1,
                      .report_sites = recorded ? &latest_reports : NULL};
    relief_job job = relief_job_defaults();
    job.threads = planned.threads;
    job.progress = hear_progress;
    job.listener = counts;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    if (planned.kind == FULL_DISK)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)planned.at, usual.rlim_max});
    allocator_arm(planned.kind == NO_MEMORY ? planned.at : -1,
                  recorded ? &latest_allocations : NULL);
    bool done = tried->run(&(trial){tried, &shared_inputs, &job, planned.unheard ? NULL : error});
    counts->allocations = allocator_calls();
    allocator_arm(-1, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    return done;
}

static void try_fault(const scenario *tried, fault planned)
{
    size_t blocks = allocator_live_blocks();
    size_t descriptors = count_descriptors();
    uint64_t outputs = fingerprint_outputs();
    tally counts;
    relief_error error = {0};
    bool done = run_with(tried, planned, &counts, &error);
    /* Threads share out work by chance, so a run may end short of its fault. */
    bool met = planned.kind == FULL_DISK || planned.threads == 1 ||
               planned.at < (planned.kind == CANCEL ? counts.reports : counts.allocations);
    met &= !(done && tried->retries && planned.kind == NO_MEMORY);
    bool explained =
        planned.unheard || (error.status == kinds[planned.kind].status && *error.message);
    const char *wrong = done == met                               ? "the result is wrong"
                        : met && !explained                       ? "the error is wrong"
                        : allocator_live_blocks() != blocks       ? "memory leaks"
                        : count_descriptors() != descriptors      ? "a descriptor leaks"
                        : met && fingerprint_outputs() != outputs ? "the outputs changed"
                                                                  : NULL;
    require(!wrong, "%s %ld, %d threads: %s (status %d: %s)", kinds[planned.kind].name, planned.at,
            planned.threads, wrong, error.status, error.message);
    if (done)
        age_outputs();
}

/* Tries a few of `count` points, spread from the first to the last, on several threads. */
static void sample(const scenario *tried, fault_kind kind, long count)
{
    for (long k = 0; k < SAMPLES && count > 0; k++)
        try_fault(tried, (fault){kind, k * (count - 1) / (SAMPLES - 1), THREADS, k % 3 == 1});
}

/* Each trial starts over, so trying every point is slow. This tries the new ones and, without a
 * sanitizer, `most` that are evenly spread. */
static void sweep(const scenario *tried, fault_kind kind, const sites *points, long most)
{
    long stride = points->point_count / most + 1;
    for (long k = 0; k < points->point_count; k++)
        if (points->is_new[k] || (!SANITIZED && k % stride == 0))
            try_fault(tried, (fault){kind, k, .threads = 1});
    sample(tried, kind, points->point_count);
}

/* Returns how many there are. */
static size_t measure_outputs(long sizes[MOST_OUTPUTS])
{
    glob_t found = list_entries(OUT "[!.]*");
    size_t count = found.gl_pathc;
    assert_in_range(count, 0, MOST_OUTPUTS);
    for (size_t k = 0; k < count; k++) {
        struct stat file;
        assert_int_equal(stat(found.gl_pathv[k], &file), 0);
        sizes[k] = file.st_size;
    }
    globfree(&found);
    return count;
}

/* A block of the host's that went to free() would crash, and one that is kept is counted. */
static void try_host_allocator(const scenario *tried)
{
    counting counts = {0};
    relief_job job = relief_job_defaults();
    job.threads = THREADS;
    job.allocator = counting_allocator(&counts);
    relief_error error;
    assert_ok(tried->run(&(trial){tried, &shared_inputs, &job, &error}), error);
    require(counts.live_blocks == 0, "the host's memory leaks");
    age_outputs();
}

static void try_scenario(void **state)
{
    const scenario *tried = *state;
    bool writes = tried->path && strncmp(tried->path, OUT, strlen(OUT)) == 0;
    if (writes && tried->brief)
        test_write_text(tried->path, EARLIER); /* Camera keys go into an existing file. */
    tally counts;
    relief_error error;
    size_t blocks = allocator_live_blocks();
    assert_ok(run_with(tried, (fault){NO_FAULT, .threads = 1}, &counts, &error), error);
    require(allocator_live_blocks() == blocks, "memory leaks with no fault");
    require(counts.allocations > 0, "no allocation was seen");
    require(counts.reports > 0 || tried->brief, "it reports no progress, so cannot be canceled");

    long sizes[MOST_OUTPUTS];
    size_t outputs = measure_outputs(sizes);
    assert_true(writes == (outputs > 0));
    age_outputs();
    try_host_allocator(tried);
    for (size_t k = 0; k < outputs; k++)
        sample(tried, FULL_DISK, sizes[k]);
    sweep(tried, NO_MEMORY, &latest_allocations, MOST_POINTS);
    sweep(tried, CANCEL, &latest_reports, MOST_CANCELS);
}

static int clear_outputs(void **state)
{
    (void)state;
    glob_t found = list_entries(OUT "*");
    for (size_t k = 0; k < found.gl_pathc; k++)
        unlink(found.gl_pathv[k]);
    globfree(&found);
    return 0;
}

static int make_inputs(void **state)
{
    (void)state;
    signal(SIGXFSZ, SIG_IGN);
    if (test_enter_scratch(&scratch) != 0 || mkdir(OUT, S_IRWXU) != 0)
        return -1;
    shared_inputs = inputs_create();
    return 0;
}

static int remove_inputs(void **state)
{
    (void)state;
    inputs_release(&shared_inputs);
    return test_leave_scratch(&scratch);
}

int faults_try(const scenario *list, const char *pattern)
{
    cmocka_set_test_filter(pattern);
    struct CMUnitTest tests[MOST_SCENARIOS] = {0}; /* cmocka passes over those with no name. */
    for (int k = 0; list[k].name; k++) {
        if (k == MOST_SCENARIOS)
            abort();
        tests[k] =
            (struct CMUnitTest){list[k].name, try_scenario, clear_outputs, NULL, (void *)&list[k]};
    }
    return cmocka_run_group_tests(tests, make_inputs, remove_inputs);
}
