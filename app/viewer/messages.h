/* What the viewer tells its user: a passing line, an error that stays, or one that ends it. */
#ifndef APP_VIEWER_MESSAGES_H
#define APP_VIEWER_MESSAGES_H

#include "command.h"

typedef struct messages {
    invocation *launch; /* The command's call, whose job prints notes. */
    bool can_recover;   /* There is something to go on showing after an error. */
    bool failed;        /* With launch->error set; the viewer then ends. */

    char toast[1200];
    double toast_until; /* By console_seconds(). */
    char error[1024];   /* Stays until it is mended or dismissed. */
    bool changed;
} messages;

/* Shows a line for a moment. */
void messages_show(messages *self, const char *format, ...) RELIEF_PRINTF(2);

/* Shows a line for longer, and prints it on standard error. */
void messages_announce(messages *self, const char *format, ...) RELIEF_PRINTF(2);

/* Shows a line as it does an error, and prints nothing. */
void messages_warn(messages *self, const char *text);

/* Shows an error and prints it on standard error; or fails, until the viewer `can_recover`. */
void messages_report(messages *self, const relief_error *error);
void messages_dismiss_error(messages *self);

/* Ends the viewer with an error. */
void messages_fail(messages *self, const relief_error *error);

/* Drops a line whose time is up. Returns whether the text has changed since the last call. */
bool messages_update(messages *self, double now);

#endif
