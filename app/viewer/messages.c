#include "viewer/messages.h"

#include "console.h"

#include <stdarg.h>

#define TOAST_SECONDS 2.5

__attribute__((format(printf, 3, 0))) static void show_toast(messages *self, double seconds,
                                                             const char *format, va_list arguments)
{
    vsnprintf(self->toast, sizeof self->toast, format, arguments);
    self->toast_until = console_seconds() + seconds;
    self->changed = true;
}

void messages_show(messages *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show_toast(self, TOAST_SECONDS, format, arguments);
    va_end(arguments);
}

void messages_announce(messages *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show_toast(self, 2 * TOAST_SECONDS, format, arguments);
    va_end(arguments);
    relief_job_note(&self->launch->job, "%s", self->toast);
}

void messages_fail(messages *self, const relief_error *error)
{
    self->launch->error = *error;
    self->failed = true;
}

void messages_warn(messages *self, const char *text)
{
    snprintf(self->error, sizeof self->error, "%s", text);
    self->changed = true;
}

void messages_report(messages *self, const relief_error *error)
{
    if (!self->can_recover) {
        messages_fail(self, error);
        return;
    }
    messages_warn(self, error->message);
    fprintf(stderr, "relief: %s\n", error->message);
    *self->toast = '\0';
}

void messages_dismiss_error(messages *self)
{
    *self->error = '\0';
    self->changed = true;
}

bool messages_update(messages *self, double now)
{
    bool expired = *self->toast && now > self->toast_until;
    if (expired)
        *self->toast = '\0';
    bool changed = self->changed || expired;
    self->changed = false;
    return changed;
}
