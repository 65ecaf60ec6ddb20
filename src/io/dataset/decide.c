/* What the values of a terrain that is not in memory mean. The reading's own code decides, on a
 * small field that stands in for the terrain: patches from all over it, and the extremes that
 * passes have met. A pass under that rule may meet new extremes, such as a rare marker of voids. If
 * they change the rule, the pass is made again. */
#include "io/dataset/stream.h"

#include "base/memory.h"
#include "base/naming.h"
#include "field/create.h"
#include "io/terrain/projection.h"

#include <string.h>

/* Voids part the patches. The field is small enough for every sample of it to be probed, but for
 * those of its last row, which holds the extremes. */
enum { PATCH_WIDTH = 63, PATCH_HEIGHT = 14, PATCHES_ACROSS = 16, PATCHES = 64 };
enum {
    PROBE_WIDTH = PATCHES_ACROSS * (PATCH_WIDTH + 1) - 1,
    PROBE_HEIGHT = PATCHES / PATCHES_ACROSS * (PATCH_HEIGHT + 1) + 1
};
enum { TRIES_FOR_GROUND = 4, MOST_PASSES = 8, MOST_EXTREMES = 4 * (MOST_PASSES + 2) };

typedef struct survey {
    relief_stream *stream;
    const relief_reading *reading;
    relief_stream_use use;
    relief_description undecided; /* As it was before any decision. It owns nothing. */
    relief_field *patches;
    relief_sighting seen;
    float extremes[MOST_EXTREMES]; /* Values under the colors' rule. */
    int extreme_count;
    bool has_ground; /* In the stand-in, at the last decision. */
} survey;

static size_t sheet_of(const relief_mosaic *mosaic, size_t member)
{
    size_t sheet = 0;
    while (member >= mosaic->sheets[sheet].end)
        sheet++;
    return sheet;
}

/* The `number`-th of a sequence that spreads evenly over the members, and over each of them. */
static relief_rect place_patch(const survey *all, int number, size_t *sheet)
{
    const relief_mosaic *mosaic = &all->stream->mosaic;
    const relief_rectangle loaded = all->reading->loaded;
    const double strides[] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    double shares[3];
    for (int k = 0; k < 3; k++)
        shares[k] = fmod(0.5 + number * strides[k], 1);
    relief_rect area = {0, 0, loaded.width, loaded.height};
    *sheet = 0;
    if (mosaic->member_count > 0) {
        size_t member = (size_t)(shares[0] * (double)mosaic->member_count);
        *sheet = sheet_of(mosaic, member);
        relief_rect own = mosaic->members[member].rect;
        area = *sheet == 0 ? relief_window_overlap(own, area) : own;
    }
    relief_rect patch = {.width = relief_mini(PATCH_WIDTH, area.width),
                         .height = relief_mini(PATCH_HEIGHT, area.height)};
    patch.column = area.column + (int)(shares[1] * (area.width - patch.width + 1));
    patch.row = area.row + (int)(shares[2] * (area.height - patch.height + 1));
    return patch;
}

static bool take_patch(survey *all, int number)
{
    float values[PATCH_WIDTH * PATCH_HEIGHT];
    relief_rect patch = {0};
    bool has_ground = false;
    for (int tries = 0; tries < TRIES_FOR_GROUND && !has_ground; tries++) {
        size_t sheet = 0;
        patch = place_patch(all, number + tries * PATCHES, &sheet);
        if (!relief_mosaic_read_values(&all->stream->mosaic, sheet, patch, values, &all->seen,
                                       all->reading->reader.error))
            return false;
        for (size_t k = 0; k < relief_window_samples(patch); k++)
            has_ground |= !isnan(values[k]);
    }
    div_t at = div(number, PATCHES_ACROSS);
    for (int j = 0; j < patch.height; j++)
        memcpy(relief_field_row(all->patches, at.quot * (PATCH_HEIGHT + 1) + j) +
                   (ptrdiff_t)at.rem * (PATCH_WIDTH + 1),
               values + (ptrdiff_t)j * patch.width, (size_t)patch.width * sizeof *values);
    return true;
}

static bool take_patches(survey *all)
{
    const relief_reader *reader = &all->reading->reader;
    all->patches =
        relief_job_create_field(reader->job, PROBE_WIDTH, PROBE_HEIGHT, 1, 1, reader->error);
    if (!all->patches)
        return false;
    relief_heights_set(all->patches->heights, relief_field_samples(all->patches), NAN);
    for (int k = 0; k < PATCHES; k++)
        if (!relief_job_progress(reader->job, "probing", (double)k / PATCHES, reader->error) ||
            !take_patch(all, k))
            return false;
    return true;
}

static void keep_extremes(survey *all)
{
    for (int k = 0; k < 4; k++) {
        float *end = &all->seen.ends[k / 2][k % 2];
        if (isfinite(*end) && all->extreme_count < MOST_EXTREMES)
            all->extremes[all->extreme_count++] = *end;
        *end = k % 2 ? -INFINITY : INFINITY;
    }
}

static bool is_same_colors(const relief_color_rule *a, const relief_color_rule *b)
{
    return a->applies == b->applies && a->clear_is_void == b->clear_is_void &&
           a->unpack == b->unpack && (!a->unpack || a->only_red == b->only_red) &&
           a->encoded == b->encoded && a->mapping.scale == b->mapping.scale;
}

static bool is_same_rule(const relief_value_rule *a, const relief_value_rule *b)
{
    return is_same_colors(&a->colors, &b->colors) && a->limits[0] == b->limits[0] &&
           a->limits[1] == b->limits[1] && a->scale == b->scale && a->offset == b->offset;
}

static relief_lines cut_back(relief_lines lines, size_t count)
{
    while (lines.count > count)
        relief_free(lines.items[--lines.count]);
    return lines;
}

/* Takes back all that the last decision told the description and the stream. */
static void undo(const survey *all)
{
    relief_description *description = all->reading->description;
    relief_description fresh = all->undecided;
    fresh.assumptions = cut_back(description->assumptions, fresh.assumptions.count);
    fresh.customs = cut_back(description->customs, fresh.customs.count);
    fresh.warnings = cut_back(description->warnings, fresh.warnings.count);
    fresh.files = description->files;
    *description = fresh;
    relief_stream *stream = all->stream;
    relief_free(stream->ground.place.crs);
    relief_free(stream->projected.place.crs);
    relief_warp_release(&stream->projection);
    stream->ground = stream->projected = (relief_field){0};
}

static bool judge_values(survey *all, relief_reading *trial, relief_field_stats *stats,
                         relief_lie *lie)
{
    trial->field = relief_job_copy_field(trial->reader.job, all->patches, trial->reader.error);
    bool done = trial->field && relief_reading_resolve_colors(trial);
    if (done) {
        if (!is_same_colors(&trial->rule.colors, &all->stream->mosaic.rule.colors))
            all->extreme_count = 0;
        memcpy(relief_field_row(trial->field, PROBE_HEIGHT - 1), all->extremes,
               (size_t)all->extreme_count * sizeof *all->extremes);
        done = relief_reading_void_markers(trial, stats);
    }
    if (done)
        *lie = relief_probe_lie(trial->field, -INFINITY, INFINITY);
    relief_field_destroy(trial->field);
    trial->field = NULL;
    return done;
}

static bool find_ground(const survey *all, relief_reading *trial, relief_field_stats stats,
                        relief_lie lie)
{
    relief_stream *stream = all->stream;
    stream->ground.width = trial->window.width;
    stream->ground.height = trial->window.height;
    trial->field = &stream->ground;
    if (!relief_reading_place(trial, trial->window, &stream->ground.place) ||
        !relief_reading_scale_by(trial, stats, lie))
        return false;
    stream->facts.uneven = !trial->options.crs && relief_projection_cause(trial);
    return all->use == RELIEF_STREAM_TO_LOAD ||
           relief_projection_plan(trial, &stream->projected, &stream->projection);
}

/* Sets the mosaic's rule, and `has_ground`; and with that, the stream's grids. */
static bool decide(survey *all)
{
    undo(all);
    keep_extremes(all);
    relief_reading trial = *all->reading;
    trial.tally = all->seen.colors;
    trial.whole.place.crs = NULL;
    relief_field_stats stats = {.min = NAN};
    relief_lie lie = {0};
    bool done =
        relief_place_copy(&trial.whole.place, &all->reading->whole.place, trial.reader.error) &&
        judge_values(all, &trial, &stats, &lie);
    all->has_ground = !isnan(stats.min);
    done = done && (!all->has_ground || find_ground(all, &trial, stats, lie));
    all->stream->mosaic.rule = trial.rule;
    relief_free(trial.whole.place.crs);
    return done;
}

static bool refuse_voids(const survey *all)
{
    const relief_lines *losses = &all->stream->mosaic.shelf.losses;
    const relief_lines *lost = losses->count > 0 ? losses : &all->reading->lost;
    return relief_fail(all->reading->reader.error, RELIEF_ERROR_DATA, "every sample is a void%s%s",
                       lost->count > 0 ? "; " : "", lost->count > 0 ? lost->items[0] : "");
}

/* A look at all the values first: if the patches had no ground, or if the terrain's scale depends
 * on values outside its window. */
static bool decide_first(survey *all)
{
    const relief_reading *reading = all->reading;
    relief_rectangle loaded = reading->loaded;
    if (!decide(all))
        return false;
    bool whole = loaded.width == reading->window.width && loaded.height == reading->window.height;
    if (all->has_ground && whole)
        return true;
    return relief_pass_sight(all->stream, loaded.width, loaded.height, &all->seen,
                             reading->reader.job, reading->reader.error) &&
           decide(all) && (all->has_ground || refuse_voids(all));
}

static bool pass_until_sure(survey *all)
{
    relief_stream *stream = all->stream;
    const relief_reader *reader = &all->reading->reader;
    relief_pass *pass = NULL;
    bool done = true;
    bool sure = false;
    for (int passes = 0; done && !sure && passes < MOST_PASSES; passes++) {
        relief_value_rule rule = stream->mosaic.rule;
        relief_pass_destroy(pass);
        done = relief_pass_run(&pass, stream, all->use == RELIEF_STREAM_TO_DRAW, &all->seen,
                               reader->job, reader->error) &&
               decide(all);
        sure = is_same_rule(&rule, &stream->mosaic.rule);
    }
    if (done && (!all->has_ground || (sure && isnan(stream->facts.stats.min))))
        done = refuse_voids(all);
    else if (done && !sure)
        done = relief_fail(reader->error, RELIEF_ERROR_DATA,
                           RELIEF_NAMED(reader->job, "too many of its values look like markers of "
                                                     "voids; `nodata` names one"));
    done = done && relief_pass_finish(pass, all->reading->options.exaggerate, reader->error);
    relief_pass_destroy(pass);
    return done;
}

bool relief_stream_survey(relief_stream *stream, relief_reading *reading, relief_stream_use use)
{
    relief_rectangle window = reading->window;
    relief_rectangle loaded = reading->loaded;
    relief_voids voids = reading->options.voids;
    stream->facts.origin[0] = window.column - loaded.column;
    stream->facts.origin[1] = loaded.row + loaded.height - window.row - window.height;
    stream->facts.voids =
        use == RELIEF_STREAM_TO_LOAD || voids == RELIEF_VOIDS_AUTO ? RELIEF_VOIDS_KEEP : voids;
    survey all = {stream, reading, use, *reading->description, .seen = RELIEF_NO_SIGHTING};
    bool done = take_patches(&all) && decide_first(&all) && pass_until_sure(&all);
    relief_field_destroy(all.patches);
    return done;
}
