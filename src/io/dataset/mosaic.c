#include "io/dataset/mosaic.h"

#include "base/memory.h"
#include "field/rows.h"

bool relief_mosaic_add(relief_mosaic *mosaic, relief_member member, relief_error *error)
{
    if (!relief_job_reserve(mosaic->shelf.job, &mosaic->members, &mosaic->member_capacity,
                            mosaic->member_count + 1, sizeof member, error))
        return false;
    mosaic->members[mosaic->member_count++] = member;
    return true;
}

bool relief_mosaic_gather(relief_mosaic *mosaic, relief_error *error)
{
    relief_free(mosaic->runs);
    mosaic->runs = relief_job_allocate_zeroed(mosaic->shelf.job,
                                              mosaic->member_count / RELIEF_MEMBERS_PER_RUN + 1,
                                              sizeof *mosaic->runs, error);
    for (size_t k = 0; mosaic->runs && k < mosaic->member_count; k++) {
        relief_rect *run = &mosaic->runs[k / RELIEF_MEMBERS_PER_RUN];
        *run = relief_window_around(*run, mosaic->members[k].rect);
    }
    return mosaic->runs != NULL;
}

void relief_mosaic_release(relief_mosaic *mosaic)
{
    for (size_t k = 0; k < mosaic->sheet_count; k++)
        relief_warp_release(&mosaic->sheets[k].warp);
    relief_free(mosaic->sheets);
    relief_free(mosaic->runs);
    relief_free(mosaic->members);
    relief_shelf_release(&mosaic->shelf);
}

/* The first member from `from` on that reaches into the rectangle; or at least `end`. */
static size_t next_member(const relief_mosaic *mosaic, size_t from, size_t end, relief_rect rect)
{
    while (from < end && relief_window_overlap(mosaic->members[from].rect, rect).width == 0) {
        size_t run = from / RELIEF_MEMBERS_PER_RUN;
        bool is_near = relief_window_overlap(mosaic->runs[run], rect).width > 0;
        from = is_near ? from + 1 : (run + 1) * RELIEF_MEMBERS_PER_RUN;
    }
    return from;
}

bool relief_mosaic_is_bare(const relief_mosaic *mosaic, relief_rect rect)
{
    const relief_sheet *own = mosaic->sheets;
    for (size_t k = 1; k < mosaic->sheet_count; k++)
        if (relief_window_overlap(mosaic->sheets[k].warp.area, rect).width > 0)
            return false;
    return isnan(own->background) && next_member(mosaic, own->first, own->end, rect) >= own->end;
}

static void add_colors(relief_color_tally *sum, const relief_color_tally *more)
{
    sum->pixels += more->pixels;
    sum->black += more->black;
    sum->spread += more->spread;
    sum->green_or_blue += more->green_or_blue;
    sum->clear += more->clear;
    sum->opaque += more->opaque;
}

static void widen(float ends[2], float least, float most)
{
    ends[0] = relief_minf(least, ends[0]);
    ends[1] = relief_maxf(most, ends[1]);
}

void relief_sighting_add(relief_sighting *sum, const relief_sighting *more)
{
    for (int k = 0; k < 2; k++)
        widen(sum->ends[k], more->ends[k][0], more->ends[k][1]);
    add_colors(&sum->colors, &more->colors);
}

/* `target` has no window yet. The pixels pass through a reading, as those of any file do. */
static bool draw_member(relief_mosaic *mosaic, const relief_member *member, relief_rect part,
                        relief_destination target, relief_sighting *seen, relief_error *error)
{
    const relief_tile_file *file = &mosaic->shelf.files[member->file].header;
    relief_reading reading = {.reader = relief_shelf_reader(&mosaic->shelf, member->file, error),
                              .options.nodata = mosaic->nodata,
                              .tile = {.color = file->color,
                                       .packed = file->packed,
                                       .has_alpha = file->has_alpha,
                                       .type = file->type,
                                       .white = file->white,
                                       .mapping = file->mapping}};
    int rows_above = member->rect.row + member->rect.height - part.row - part.height;
    target.window = (relief_rectangle){member->from[0] + part.column - member->rect.column,
                                       member->from[1] + rows_above, part.width, part.height};
    reading.reader.convert = relief_reading_convert;
    reading.reader.target = target;
    relief_reader_aim(&reading.reader);
    if (!relief_shelf_put(&mosaic->shelf, member->file, &reading.reader))
        return false;
    if (seen)
        add_colors(&seen->colors, &reading.tally);
    return true;
}

static bool hides_background(const relief_sheet *sheet, const relief_member *member,
                             relief_rect rect)
{
    relief_rect part = relief_window_overlap(member->rect, rect);
    return member->file >= 0 && (member->opaque || isnan(sheet->background)) &&
           part.width == rect.width && part.height == rect.height;
}

bool relief_mosaic_read_values(relief_mosaic *mosaic, size_t sheet, relief_rect rect, float *values,
                               relief_sighting *seen, relief_error *error)
{
    const relief_sheet *own = &mosaic->sheets[sheet];
    size_t first = next_member(mosaic, own->first, own->end, rect);
    bool hidden = first < own->end && hides_background(own, &mosaic->members[first], rect);
    if (!hidden)
        relief_heights_set(values, relief_window_samples(rect), own->background);
    relief_rect drawn = {0};
    for (size_t k = first; k < own->end; k = next_member(mosaic, k + 1, own->end, rect)) {
        const relief_member *member = &mosaic->members[k];
        relief_rect part = relief_window_overlap(member->rect, rect);
        float *corner = values + relief_rect_offset(rect, part.column, part.row + part.height - 1);
        bool covers = relief_window_overlap(drawn, part).width > 0 || !isnan(own->background);
        for (ptrdiff_t j = 0; member->file < 0 && member->opaque && j < part.height; j++)
            relief_heights_set(corner - j * rect.width, (size_t)part.width, NAN);
        relief_destination target = {
            .corner = corner, .pitch = -rect.width, .merge = covers && !member->opaque};
        if (member->file >= 0 && !draw_member(mosaic, member, part, target, seen, error))
            return false;
        drawn = relief_window_around(drawn, part);
    }
    return true;
}

static void sight(const relief_job *job, const float *values, size_t count, relief_sighting *seen,
                  int stage)
{
    relief_tally tally = RELIEF_PICK_KERNEL(job, relief_heights_tally)(values, count);
    widen(seen->ends[stage], tally.min, tally.max);
    seen->voids += tally.voids;
}

typedef struct sheet_reading {
    relief_mosaic *mosaic;
    size_t sheet;
    relief_sighting *seen;
} sheet_reading;

static bool read_sheet(void *context, relief_rect rect, float *heights, relief_error *error)
{
    const sheet_reading *one = context;
    const relief_value_rule *rule = &one->mosaic->rule;
    const relief_job *job = one->mosaic->shelf.job;
    if (!relief_mosaic_read_values(one->mosaic, one->sheet, rect, heights, one->seen, error))
        return false;
    size_t count = relief_window_samples(rect);
    for (ptrdiff_t j = 0; rule->colors.applies && j < rect.height; j++)
        relief_color_rule_apply(&rule->colors, heights + j * rect.width, rect.width, job);
    if (one->seen)
        sight(job, heights, count, one->seen, 0);
    if (isfinite(rule->limits[0]) || isfinite(rule->limits[1])) {
        relief_void_beyond(heights, count, rule->limits);
        if (one->seen)
            sight(job, heights, count, one->seen, 1);
    }
    if (rule->scale != 1 || rule->offset != 0)
        RELIEF_PICK_KERNEL(job, relief_heights_scale)(heights, count, rule->scale, rule->offset);
    return true;
}

bool relief_mosaic_read(relief_mosaic *mosaic, relief_rect rect, float *heights,
                        relief_sighting *seen, relief_error *error)
{
    sheet_reading one = {mosaic, 0, seen};
    bool done = read_sheet(&one, rect, heights, error);
    for (one.sheet = 1; done && one.sheet < mosaic->sheet_count; one.sheet++) {
        const relief_warp *warp = &mosaic->sheets[one.sheet].warp;
        if (relief_window_overlap(warp->area, rect).width > 0 &&
            relief_heights_have_voids(heights, relief_window_samples(rect)))
            done =
                relief_warp_draw(warp, read_sheet, &one, rect, heights, mosaic->shelf.job, error);
    }
    return done;
}
