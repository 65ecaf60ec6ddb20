#include "console.h"
#include "hint.h"
#include "io/scene/tables.h"
#include "io/text/points.h"
#include "report.h"
#include "terrain.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Bytes of text that are answered together, and the bytes of memory that each of them may take. */
enum { LEAST_BATCH = 1 << 20, MOST_BATCH = 1 << 27, BATCH_WEIGHT = 10 };

/* A program that has just written this much is not waiting for an answer, and gets a moment to
 * write more. */
enum { BULK_BYTES = 4096, BULK_PATIENCE_MS = 100 };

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
    relief_scene_terrain terrain;
    relief_field grid; /* With no heights. */
    int coordinates;   /* A relief_coordinates; negative until the first point settles it. */
    relief_point_reader *reader;
    bool hinted;
    char *text;
    size_t capacity;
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
    const relief_place *place = &all->grid.place;
    if (points->names != RELIEF_POINTS_EASTING_NORTHING || place->step_x == 0)
        return RELIEF_COORDINATES_LOCAL;
    double x = points->x[0];
    double y = points->y[0];
    double height = NAN; /* A read that fails here fails again when the point is answered. */
    relief_terrain_source_heights(&all->terrain.source, &x, &y, 1, &height, NULL, NULL);
    bool nearer_map = hypot(x - place->x, y - place->y) < hypot(x, y) && isnan(height);
    return nearer_map || hint_only_on_map(&all->grid, x, y) ? RELIEF_COORDINATES_MAP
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
            hint_coordinates(&call->source, &all->grid, points->x[0], points->y[0]);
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
        relief_field_convert_points(&all->grid, all->coordinates, RELIEF_COORDINATES_LOCAL,
                                    points->x, points->y, points->count, &call->error))
        return true;
    return relief_fail(
        &call->error, call->error.status, "%s: %s: %s",
        settings->coordinates < 0 ? "the header names longitude and latitude" : "--coords",
        call->input_count ? call->inputs[0] : "the generated world", call->error.message);
}

static bool answer(sampler *all, relief_points *points)
{
    invocation *call = all->call;
    /* The heights take the place of x. */
    if (!locate(all, points) ||
        !relief_terrain_source_heights(&all->terrain.source, points->x, points->y, points->count,
                                       points->x, &call->job, &call->error))
        return false;
    for (size_t k = 0; k < points->count; k++) {
        double height = points->x[k];
        if (call->json)
            report_append(call, "heights", isnan(height) ? json_null() : json_real(height));
        else if (isnan(height))
            puts("nan");
        else
            printf("%.9g\n", height);
    }
    return fflush(stdout) == 0 || relief_fail_file(&call->error, "standard output");
}

/* As read(). A streamed terrain is read once for each batch, so those are made as large as the
 * input allows. */
static ssize_t read_batch(sampler *all)
{
    ssize_t count = read(STDIN_FILENO, all->text, all->capacity);
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    for (ssize_t more = count; !all->terrain.field && more > 0 && (size_t)count < all->capacity;) {
        if (poll(&input, 1, count >= BULK_BYTES ? BULK_PATIENCE_MS : 0) <= 0)
            break;
        more = read(STDIN_FILENO, all->text + count, all->capacity - (size_t)count);
        count += more > 0 ? more : 0;
    }
    return count;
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
        count = read_batch(all);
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

static bool prepare(sampler *all)
{
    invocation *call = all->call;
    if (!terrain_open(call, RELIEF_VOIDS_KEEP, &all->terrain))
        return false;
    all->grid = relief_terrain_source_grid(&all->terrain.source);
    double room = relief_read_memory(&call->scene.reading) * 1e6 / BATCH_WEIGHT;
    all->capacity =
        all->terrain.field ? LEAST_BATCH : (size_t)relief_clamp(room, LEAST_BATCH, MOST_BATCH);
    all->text = malloc(all->capacity);
    if (!all->text)
        return relief_fail_memory(&call->error);
    all->reader = relief_point_reader_create(
        "standard input", all->coordinates == RELIEF_COORDINATES_LONLAT, &call->error);
    return all->reader;
}

static bool run(invocation *call)
{
    const sample_settings *settings = call->settings;
    sampler all = {call, .coordinates = settings->coordinates};
    report_add(call, "{s[]}", "heights");
    bool done = prepare(&all) && sample_input(&all);
    relief_point_reader_destroy(all.reader);
    free(all.text);
    relief_scene_terrain_release(&all.terrain);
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
