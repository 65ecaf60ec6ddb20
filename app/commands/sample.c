#include "console.h"
#include "hint.h"
#include "io/scene/tables.h"
#include "io/text/points.h"
#include "report.h"
#include "terrain.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20 };

typedef struct sample_settings {
    int coordinates; /* A relief_coordinates, or negative. */
} sample_settings;

static const relief_option options[] = {
    {"coords", "local|map|lonlat", &relief_option_choice, offsetof(sample_settings, coordinates),
     .help = "Metres from the south-west sample, map coordinates, or degrees (default: local, "
             "unless a header says otherwise)"},
    {0},
};

static const relief_option_group sample_options = {"Sampling", options};

typedef struct sampler {
    invocation *call;
    const relief_field *field;
    int coordinates; /* A relief_coordinates; negative until the first point settles it. */
    relief_point_reader *reader;
    bool hinted;
    char text[PIECE_BYTES];
} sampler;

static void set_defaults(void *settings)
{
    ((sample_settings *)settings)->coordinates = -1;
}

/* With no --coords, a header says what the points are. */
static relief_coordinates coordinates_of(const sampler *all, const relief_points *points)
{
    if (points->names == RELIEF_POINTS_LONLAT)
        return RELIEF_COORDINATES_LONLAT;
    const relief_place *place = &all->field->place;
    if (points->names != RELIEF_POINTS_EASTING_NORTHING || place->step_x == 0)
        return RELIEF_COORDINATES_LOCAL;
    double x = points->x[0];
    double y = points->y[0];
    bool nearer_map = hypot(x - place->x, y - place->y) < hypot(x, y) &&
                      isnan(relief_field_height(all->field, x, y));
    return nearer_map || hint_only_on_map(all->field, x, y) ? RELIEF_COORDINATES_MAP
                                                            : RELIEF_COORDINATES_LOCAL;
}

static bool locate(sampler *all, relief_points *points)
{
    invocation *call = all->call;
    const sample_settings *settings = call->settings;
    if (all->coordinates < 0 && points->count > 0)
        all->coordinates = coordinates_of(all, points);
    if (!all->hinted && points->count > 0 && all->coordinates != RELIEF_COORDINATES_LONLAT) {
        const char *likely =
            hint_coordinates(&call->source, all->field, points->x[0], points->y[0]);
        if (likely && (all->coordinates == RELIEF_COORDINATES_LOCAL || strcmp(likely, "map") != 0))
            relief_job_note(&call->job, "%.10g %.10g looks like a point for --coords %s",
                            points->x[0], points->y[0], likely);
        all->hinted = true;
    }
    bool scaled = all->coordinates == RELIEF_COORDINATES_LOCAL && points->unit > 0;
    for (size_t k = 0; scaled && k < points->count; k++) {
        points->x[k] *= points->unit;
        points->y[k] *= points->unit;
    }
    if (all->coordinates < 0 ||
        relief_field_convert_points(all->field, all->coordinates, RELIEF_COORDINATES_LOCAL,
                                    points->x, points->y, points->count, &call->error))
        return true;
    return relief_fail(&call->error, call->error.status, "%s: %s: %s",
                       settings->coordinates < 0 ? "the header names longitude and latitude"
                                                 : "--coords",
                       call->input_count ? call->inputs[0] : "the demo world", call->error.message);
}

static bool answer(sampler *all, relief_points *points)
{
    invocation *call = all->call;
    if (!locate(all, points))
        return false;
    for (size_t k = 0; k < points->count; k++) {
        double height = relief_field_height(all->field, points->x[k], points->y[k]);
        if (call->json)
            report_append(call, "heights", isnan(height) ? json_null() : json_real(height));
        else if (isnan(height))
            puts("nan");
        else
            printf("%.9g\n", height);
    }
    return fflush(stdout) == 0 || relief_fail_file(&call->error, "standard output");
}

/* Whatever has arrived is answered together: at once for a program that waits for each answer, and
 * in large batches for a file. */
static bool sample_input(sampler *all)
{
    relief_error *error = &all->call->error;
    relief_points points = {0};
    /* Answering no points refuses coordinates that the terrain lacks before any are typed. */
    if (!answer(all, &points))
        return false;
    for (ssize_t count = 1; count != 0;) {
        count = read(STDIN_FILENO, all->text, sizeof all->text);
        if (console_interruption())
            return relief_fail(error, RELIEF_ERROR_CANCELED, "canceled while sampling");
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return relief_fail_file(error, "standard input");
        if (!relief_point_reader_take(all->reader, all->text, (size_t)count, &points, error) ||
            !answer(all, &points))
            return false;
    }
    return true;
}

static bool run(invocation *call)
{
    const sample_settings *settings = call->settings;
    sampler *all = calloc(1, sizeof *all);
    if (!all)
        return relief_fail_memory(&call->error);
    relief_field *field = terrain_load(call, RELIEF_VOIDS_KEEP);
    all->call = call;
    all->field = field;
    all->coordinates = settings->coordinates;
    if (field)
        all->reader = relief_point_reader_create(
            "standard input", settings->coordinates == RELIEF_COORDINATES_LONLAT, &call->error);
    report_add(call, "{s[]}", "heights");
    bool done = all->reader && sample_input(all);
    relief_point_reader_destroy(all->reader);
    free(all);
    relief_field_destroy(field);
    return done;
}

const command sample_command = {
    .name = "sample",
    .usage = "INPUT... < POINTS",
    .summary = "Print the height at each point on standard input",
    .details =
        "Each line holds X and Y, or longitude and latitude, with spaces, tabs, a comma or a "
        "semicolon between them. Each gets one line with the surface's height in metres, or nan "
        "off "
        "the map and in a void. A header may name the columns, in any order. Empty lines, comments "
        "after '#' and other columns are passed over.",
    .most_operands = INT_MAX,
    .scene_groups = {&relief_reading_options},
    .own_groups = {&sample_options},
    .settings_size = sizeof(sample_settings),
    .set_defaults = set_defaults,
    .run = run,
};
