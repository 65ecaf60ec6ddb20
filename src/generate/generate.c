#include <relief/generate.h>

#include "base/memory.h"
#include "base/naming.h"
#include "base/parallel.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "generate/methods.h"
#include "generate/resolve.h"
#include "generate/wilds/wilds.h"

#include <math.h>

#define DEFAULT_CELL 10.0
#define LANDSCAPE_SIDE 10240.0   /* Metres, unless the cell is given. */
#define WIDEST_LANDSCAPE 30720.0 /* Metres. A wider map gets more mountains, not larger ones. */
#define ENDLESS_WAVELENGTH 256   /* Cells. */
#define FARTHEST 1e9             /* Metres: the limit on any length or height. */

relief_generate_options relief_generate_defaults(void)
{
    return (relief_generate_options){.size = {1025, 1025},
                                     .seed = 1,
                                     .cell = {NAN, NAN},
                                     .range = {NAN, NAN},
                                     .wavelength = NAN,
                                     .warp = NAN};
}

relief_noise relief_noise_of(const relief_generate_options *options, double cell_x, double cell_y)
{
    return (relief_noise){
        .seed = options->seed,
        .octaves = options->octaves,
        .gain = 0.5F,
        .wavelength = {options->wavelength / cell_x, options->wavelength / cell_y},
        .wrap = options->wrap,
        .high = 1};
}

typedef struct method {
    const char *name;
    relief_method_fn *make;
    enum { ENDLESS, WHOLE, LANDSCAPE } kind;
    int bytes; /* For each sample while a field is made, its height included. */
    /* The defaults. An option whose default is UNUSED has no effect. */
    int octaves;
    double wavelength; /* In longer sides; for an endless method, in ENDLESS_WAVELENGTH. */
    double warp;
    double relief; /* The range's span, in the same unit as the wavelength. */
} method;

enum { UNUSED = -1, WARPING_BYTES = 12 };

static const method methods[] = {
    [RELIEF_GENERATOR_MOUNTAINS] = {"mountains", relief_make_landscape, LANDSCAPE, 15, UNUSED,
                                    RELIEF_MOUNTAINS_WAVELENGTH, 0.3, 0.1},
    [RELIEF_GENERATOR_ISLAND] = {"island", relief_make_landscape, LANDSCAPE, 15, UNUSED,
                                 RELIEF_ISLAND_WAVELENGTH, 0.3, 0.078125},
    [RELIEF_GENERATOR_FBM] = {"fbm", relief_make_endless, ENDLESS, 4, 8, 1, 0, 0.4},
    [RELIEF_GENERATOR_RIDGED] = {"ridged", relief_make_endless, ENDLESS, 4, 8, 1.5, 0, 0.4},
    [RELIEF_GENERATOR_VORONOI] = {"voronoi", relief_make_endless, ENDLESS, 4, 1, 0.5, 0, 0.2},
    [RELIEF_GENERATOR_DIAMOND_SQUARE] = {"diamond-square", relief_make_diamond_square, WHOLE, 12,
                                         RELIEF_MAX_OCTAVES, 0.25, 0, 0.125},
    [RELIEF_GENERATOR_FAULT] = {"fault", relief_make_faults, WHOLE, 6, RELIEF_MAX_OCTAVES, 0.25, 0,
                                0.125},
    [RELIEF_GENERATOR_DEPOSIT] = {"deposit", relief_make_deposits, WHOLE, 14, UNUSED, 0.25, 0, 0.1},
    [RELIEF_GENERATOR_OLSEN] = {"olsen", relief_make_olsen, WHOLE, 16, RELIEF_MAX_OCTAVES, 1, 0.25,
                                0.125},
    [RELIEF_GENERATOR_WAVES] = {"waves", relief_make_endless, ENDLESS, 4, UNUSED, 1, UNUSED, 0.125},
    [RELIEF_GENERATOR_FLAT] = {"flat", relief_make_endless, ENDLESS, 4, UNUSED, UNUSED, UNUSED,
                               0.125},
    /* Its gullies fit the cell, but its land has one size in metres. */
    [RELIEF_GENERATOR_WILDS] = {"wilds", relief_make_endless, ENDLESS, 4, UNUSED, 1, UNUSED,
                                RELIEF_WILDS_RELIEF},
};

static bool is_length(double metres)
{
    return isnan(metres) || (metres >= 1 / FARTHEST && metres <= FARTHEST);
}

bool relief_generator_is_endless(relief_generator which)
{
    return (unsigned)which < RELIEF_COUNT_OF(methods) && methods[which].kind == ENDLESS;
}

bool relief_generator_has_sea(relief_generator which)
{
    return which == RELIEF_GENERATOR_ISLAND || which == RELIEF_GENERATOR_WILDS;
}

static bool has_sides(const relief_generate_options *o, int most)
{
    return o->size[0] >= 2 && o->size[1] >= 2 && o->size[0] <= most && o->size[1] <= most;
}

static const char *find_fault(const relief_generate_options *o, bool streamed)
{
    if ((unsigned)o->method >= RELIEF_COUNT_OF(methods))
        return "`method`: is unknown";
    if (streamed && methods[o->method].kind != ENDLESS)
        return "`method`: is not endless, and needs the whole map at once";
    if (streamed && !has_sides(o, RELIEF_MAX_STREAMED_SIDE))
        return "`size`: each side must be from 2 to 2097153 samples";
    if (!streamed && !has_sides(o, RELIEF_MAX_SIDE))
        return "`size`: each side must be from 2 to 65537 samples";
    if (methods[o->method].kind == LANDSCAPE && (int64_t)o->size[0] * o->size[1] > INT32_MAX)
        return "`size`: mountains and island take under 2^31 samples";
    if (!is_length(o->cell[0]) || !is_length(o->cell[1]) || isnan(o->cell[0]) != isnan(o->cell[1]))
        return "`cell`: must be from 1e-9 to 1e9 metres";
    if (!(isnan(o->range[0]) && isnan(o->range[1])) &&
        !(o->range[0] >= -FARTHEST && o->range[0] < o->range[1] && o->range[1] <= FARTHEST))
        return "`range`: the low end must be below the high end, and both within 1e9 metres of 0";
    if (o->octaves < 0 || o->octaves > RELIEF_MAX_OCTAVES)
        return "`octaves`: must be from 1 to 24";
    if (!is_length(o->wavelength))
        return "`wavelength`: must be from 1e-9 to 1e9 metres";
    if (o->warp < 0 || o->warp > 10)
        return "`warp`: must be from 0 to 10";
    if (o->wrap && o->method == RELIEF_GENERATOR_WILDS)
        return "`wrap`: wilds does not repeat; mountains makes a seamless tile with valleys";
    if ((o->offset[0] || o->offset[1]) && (o->wrap || methods[o->method].kind != ENDLESS))
        return "`offset`: needs an endless world: wilds, fbm, ridged, voronoi, waves or flat, "
               "with no wrap";
    return NULL;
}

static void choose_defaults(relief_generate_options *o)
{
    const method *chosen = &methods[o->method];
    int cells[2] = {o->size[0] - !o->wrap, o->size[1] - !o->wrap};
    if (isnan(o->cell[0]))
        o->cell[0] = o->cell[1] = chosen->kind == LANDSCAPE
                                      ? LANDSCAPE_SIDE / relief_maxi(cells[0], cells[1])
                                      : DEFAULT_CELL;
    double side = fmax(cells[0] * o->cell[0], cells[1] * o->cell[1]);
    double unit =
        chosen->kind == ENDLESS ? ENDLESS_WAVELENGTH * fmax(o->cell[0], o->cell[1]) : side;
    if (chosen->kind == LANDSCAPE)
        unit = fmin(unit, WIDEST_LANDSCAPE);
    if (o->method == RELIEF_GENERATOR_WILDS)
        unit = RELIEF_WILDS_WAVELENGTH;
    if (isnan(o->wavelength) && chosen->wavelength != UNUSED)
        o->wavelength = fmin(chosen->wavelength * unit, FARTHEST);
    if (isnan(o->warp) && chosen->warp != UNUSED)
        o->warp = chosen->warp;
    if (!o->octaves && chosen->octaves != UNUSED)
        o->octaves = chosen->octaves;
    if (isnan(o->range[0])) {
        /* Slopes stay the same when the features are made larger or smaller. */
        if (chosen->wavelength != UNUSED)
            unit =
                fmin(o->wavelength / chosen->wavelength, chosen->kind == ENDLESS ? INFINITY : side);
        double span = fmin(chosen->relief * unit, FARTHEST);
        o->range[0] = relief_generator_has_sea(o->method) ? -span / 8 : 0;
        o->range[1] = o->range[0] + span;
    }
}

static bool resolve(relief_generate_options *options, bool streamed, const relief_job *job,
                    relief_error *error)
{
    const char *fault = find_fault(options, streamed);
    if (fault)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s", RELIEF_NAMED(job, fault));
    choose_defaults(options);
    return true;
}

bool relief_generate_resolve(relief_generate_options *options, const relief_job *job,
                             relief_error *error)
{
    return resolve(options, false, job, error);
}

bool relief_endless_resolve(relief_generate_options *options, const relief_job *job,
                            relief_error *error)
{
    return resolve(options, true, job, error);
}

bool relief_generate_check_memory(const relief_generate_options *options, double later_bytes,
                                  double allowed, const relief_job *job, relief_error *error)
{
    relief_generate_options o = *options;
    if (!relief_generate_resolve(&o, job, error))
        return false;
    const method *chosen = &methods[o.method];
    int warping = chosen->kind == WHOLE && o.warp > 0 ? WARPING_BYTES : 0;
    double bytes = fmax(relief_maxi(chosen->bytes, warping), later_bytes);
    double megabytes = ceil(bytes * o.size[0] * o.size[1] / 1e6);
    return megabytes <= allowed ||
           relief_fail(error, RELIEF_ERROR_LIMIT,
                       RELIEF_NAMED(job, "%s needs the whole map, which takes %.0f MB at %dx%d "
                                         "samples; `memory` allows %g"),
                       chosen->name, megabytes, o.size[0], o.size[1], allowed);
}

static bool warp_whole(relief_field *field, const relief_generate_options *options,
                       const relief_job *job, relief_error *error)
{
    relief_noise noise = relief_noise_of(options, field->cell_x, field->cell_y);
    /* Rough enough to give Olsen's terrain its cliffs. */
    noise.octaves = 7;
    noise.gain = 0.64F;
    return relief_displace(field, &noise, options->warp, job, error);
}

relief_field *relief_generate(const relief_generate_options *options, const relief_job *job,
                              relief_error *error)
{
    relief_generate_options o = options ? *options : relief_generate_defaults();
    if (!relief_generate_resolve(&o, job, error))
        return NULL;
    const method *chosen = &methods[o.method];
    relief_field *field =
        relief_job_create_field(job, o.size[0], o.size[1], o.cell[0], o.cell[1], error);
    if (!field || !chosen->make(field, &o, job, error) ||
        (chosen->kind == WHOLE && o.warp > 0 && !warp_whole(field, &o, job, error))) {
        relief_field_destroy(field);
        return NULL;
    }
    if (chosen->kind == WHOLE)
        relief_fit_range(field, o.range[0], o.range[1], job);
    return field;
}

typedef struct sampling {
    relief_field *field;
    relief_height_fn *height;
    void *context;
} sampling;

static void sample_rows(void *context, int first, int end, int worker)
{
    (void)worker;
    const sampling *all = context;
    const relief_field *field = all->field;
    for (int y = first; y < end; y++) {
        float *row = relief_field_row(field, y);
        for (int x = 0; x < field->width; x++) {
            float height = (float)all->height(all->context, x * field->cell_x, y * field->cell_y);
            row[x] = isfinite(height) ? height : NAN;
        }
    }
}

bool relief_generate_from(relief_field *field, relief_height_fn *height, void *context,
                          const relief_job *job, relief_error *error)
{
    sampling all = {field, height, context};
    return relief_field_check(field, error) &&
           relief_parallel_rows(job, "generating", field->width, field->height, sample_rows, &all,
                                error);
}
