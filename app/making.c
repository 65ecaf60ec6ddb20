#include "making.h"
#include "needs.h"
#include "report.h"

static const relief_option options[] = {
    {"out-range", "LOW,HIGH", &relief_option_numbers, offsetof(relief_write_options, range),
     .help = "Heights of black and white in a 16-bit output (default: the terrain's range)",
     .needs = &needs_integer_output},
    {0},
};

const relief_option_group out_range_options = {"Writing", options};

void making_report(invocation *call, const relief_field *field)
{
    relief_field_stats stats = relief_field_measure(field, &call->job);
    report_add(call, "{si si s[ff] sf sf sf}", "width", field->width, "height", field->height,
               "cell", field->cell_x, field->cell_y, "min", stats.min, "max", stats.max, "mean",
               stats.mean);
    command_say(call, "%s: %dx%d samples, %.6g by %.6g m, heights from %.6g to %.6g m",
                call->output, field->width, field->height, relief_field_extent_x(field),
                relief_field_extent_y(field), stats.min, stats.max);
}
