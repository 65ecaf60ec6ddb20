#include "support/process.h"

#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STREAMS = 3, COULD_NOT_START = 127 };

double process_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

process_result process_run(const char *const *words, const char *input)
{
    process_result result = {.status = COULD_NOT_START};
    int streams[STREAMS];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < STREAMS; k++) {
        streams[k] = memfd_create("stream", MFD_CLOEXEC);
        posix_spawn_file_actions_adddup2(&actions, streams[k], k);
    }
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    double started = process_seconds();
    if ((!input || pwrite(streams[0], input, strlen(input), 0) >= 0) &&
        posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0 &&
        wait4(child, &status, 0, &usage) == child) {
        result.seconds = process_seconds() - started;
        result.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        result.peak_mb = (double)usage.ru_maxrss * 1024 / 1e6;
        if (pread(streams[1], result.out, sizeof result.out - 1, 0) >= 0 &&
            pread(streams[2], result.err, sizeof result.err - 1, 0) >= 0)
            result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    for (int k = 0; k < STREAMS; k++)
        close(streams[k]);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}
