/* Notes, progress and Ctrl-C, on standard error. */
#ifndef APP_CONSOLE_H
#define APP_CONSOLE_H

#include <relief/base.h>

typedef struct console {
    bool quiet;
    char step[64];
    double step_started, last_shown; /* By console_seconds(). */
    bool line_open;                  /* A progress line waits to be overwritten. */
} console;

/* Makes `out` the job's listener. From then on Ctrl-C, a closed terminal or pipe and the like
 * cancel the job, and a later Ctrl-C kills. */
void console_attach(console *out, bool quiet, relief_job *job);

/* Clears the progress line. */
void console_clear(console *out);

/* The signal that asked the program to stop, or 0. */
int console_interruption(void);

/* Dying of that signal tells a calling shell to stop its script too. */
void console_die_if_interrupted(void);

/* A steady clock. */
double console_seconds(void);

/* Since the process started, the loading of its libraries included. */
double console_process_seconds(void);

#endif
