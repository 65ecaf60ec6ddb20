#include "console.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Seconds. Short steps show nothing; a log file gets a line now and then. */
#define SILENT_START 0.5
#define TERMINAL_INTERVAL 0.1
#define LOG_INTERVAL 5.0

/* One request may arrive twice: timeout signals its command, then its whole group. */
#define SAME_REQUEST_SECONDS 1.0

static atomic_int interruption;
static _Atomic double interrupted_at; /* By console_seconds(), as is the next. */
static double process_started;

static void on_signal(int number)
{
    if (!interruption) {
        interrupted_at = console_seconds();
        interruption = number;
    } else if ((number == SIGINT || number == SIGTERM || number == SIGQUIT) &&
               console_seconds() - interrupted_at > SAME_REQUEST_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* Each would end the process with its outputs half written. */
static void catch_signals(void)
{
    static const int stopping[] = {SIGINT,  SIGTERM, SIGQUIT, SIGHUP, SIGPIPE,
                                   SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
    for (size_t k = 0; k < sizeof stopping / sizeof *stopping; k++) {
        struct sigaction before;
        sigaction(stopping[k], NULL, &before);
        bool under_nohup = stopping[k] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(stopping[k], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    /* A file-size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
}

void console_die_if_interrupted(void)
{
    if (!interruption)
        return;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* The work is over: a core shows nothing. */
    signal(interruption, SIG_DFL);
    raise(interruption);
}

int console_interruption(void)
{
    return interruption;
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double console_seconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double console_process_seconds(void)
{
    return console_seconds() - process_started;
}

void console_clear(console *out)
{
    if (out->line_open)
        fputs("\r\033[K", stderr);
    out->line_open = false;
}

static void show_note(void *listener, const char *text)
{
    console_clear(listener);
    fprintf(stderr, "relief: %s\n", text);
}

static bool show_progress(void *listener, const char *step, double done)
{
    console *out = listener;
    double now = console_seconds();
    if (strncmp(step, out->step, sizeof out->step - 1) != 0) {
        snprintf(out->step, sizeof out->step, "%s", step);
        out->step_started = now;
    }
    double spent = now - out->step_started;
    if (done >= 1) {
        out->step[0] = '\0';
        console_clear(out);
    } else if (!out->quiet && spent > SILENT_START && done > 0) {
        bool terminal = isatty(STDERR_FILENO);
        if (now - out->last_shown > (terminal ? TERMINAL_INTERVAL : LOG_INTERVAL)) {
            console_clear(out);
            fprintf(stderr, "relief: %s, %.0f%%, %.0f s left%s", step, done * 100,
                    spent * (1 - done) / done + 0.5, terminal ? "" : "\n");
            out->line_open = terminal;
            out->last_shown = now;
        }
    }
    return !interruption;
}

void console_attach(console *out, bool quiet, relief_job *job)
{
    /* So far one thread has run, without waiting, so its processor time is the process's age. */
    process_started = console_seconds() - read_clock(CLOCK_PROCESS_CPUTIME_ID);
    *out = (console){.quiet = quiet};
    job->listener = out;
    job->progress = show_progress;
    job->note = quiet ? NULL : show_note;
    catch_signals();
}
