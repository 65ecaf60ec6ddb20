/* What the commands that make a terrain share. */
#ifndef APP_MAKING_H
#define APP_MAKING_H

#include "command.h"

/* --out-range, over settings that begin with a relief_write_options. */
extern const relief_option_group out_range_options;

/* Tells what was made, on standard output or in the JSON report. */
void making_report(invocation *call, const relief_field *field);

#endif
