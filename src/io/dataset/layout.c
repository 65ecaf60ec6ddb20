/* From a reading that is deferred to a mosaic. */
#include "io/dataset/mosaic.h"

#include "base/memory.h"

/* Moves a member from the whole's grid to the loaded part's, once for each turn of the globe that
 * reaches into that. */
static bool add_to_loaded(relief_mosaic *mosaic, const relief_reading *reading,
                          relief_member member)
{
    relief_rectangle loaded = reading->loaded;
    int most = reading->turn > 0 ? RELIEF_MOST_TURNS : 0;
    int column = member.rect.column - loaded.column;
    member.rect.row -= reading->whole.height - loaded.row - loaded.height;
    for (int turns = -most; turns <= most; turns++) {
        member.rect.column = column + turns * reading->turn;
        relief_rect part =
            relief_window_overlap(member.rect, (relief_rect){0, 0, loaded.width, loaded.height});
        if (part.width > 0 && !relief_mosaic_add(mosaic, member, reading->reader.error))
            return false;
    }
    return true;
}

static bool add_files(relief_mosaic *mosaic, const relief_reading *reading, size_t sheet)
{
    int height = sheet == 0 ? reading->whole.height : reading->sheets[sheet].height;
    for (size_t k = 0; k < reading->inputs.rasters.count; k++) {
        const relief_tile_file *file = &reading->files[k];
        if (file->width == 0 || file->sheet != (int)sheet)
            continue;
        int corner[2];
        relief_reading_corner(reading, k, corner);
        relief_member member = {
            {corner[0], height - corner[1] - file->height, file->width, file->height},
            .file = (int)k};
        if (sheet == 0 ? !add_to_loaded(mosaic, reading, member)
                       : !relief_mosaic_add(mosaic, member, reading->reader.error))
            return false;
    }
    return true;
}

static bool plan_warp(const relief_reading *reading, size_t sheet, relief_warp *warp)
{
    const relief_terrain_header *own = &reading->sheets[sheet];
    relief_field source = {own->width, own->height, .place = own->place};
    relief_field target = {.width = reading->loaded.width, .height = reading->loaded.height};
    bool done = relief_reading_place(reading, reading->loaded, &target.place) &&
                relief_warp_plan(warp, &source, &target, RELIEF_RIM_WHOLE_CELL, reading->reader.job,
                                 reading->reader.error);
    relief_free(target.place.crs);
    return done;
}

static bool place_files(relief_mosaic *mosaic, const relief_reading *reading)
{
    mosaic->member_count = 0;
    for (size_t k = 0; k < mosaic->sheet_count; k++) {
        relief_sheet *sheet = &mosaic->sheets[k];
        sheet->first = mosaic->member_count;
        sheet->background = NAN;
        if (k > 0 && !plan_warp(reading, k, &sheet->warp))
            return false;
        if ((k == 0 || sheet->warp.nodes) && !add_files(mosaic, reading, k))
            return false;
        sheet->end = mosaic->member_count;
    }
    return true;
}

/* A VRT's members so far are on the whole's grid. */
static bool move_sources(relief_mosaic *mosaic, const relief_reading *reading)
{
    relief_member *sources = mosaic->members;
    size_t count = mosaic->member_count;
    mosaic->members = NULL;
    mosaic->member_count = mosaic->member_capacity = 0;
    bool done = true;
    for (size_t k = 0; done && k < count; k++)
        done = add_to_loaded(mosaic, reading, sources[k]);
    mosaic->sheets[0].end = mosaic->member_count;
    relief_free(sources);
    return done;
}

static bool find_members(relief_mosaic *mosaic, relief_reading *reading)
{
    relief_shelf *shelf = &mosaic->shelf;
    const relief_lines *paths = &reading->inputs.rasters;
    for (size_t k = 0; k < paths->count; k++) {
        if (!relief_shelf_add(shelf, paths->items[k], &reading->files[k], reading->reader.error))
            return false;
        /* A mosaic's sources that are lost have been named, and its blocks fail for their sake. */
        shelf->files[k].named = reading->files[k].access.is_vrt && reading->lost.count > 0;
    }
    if (!relief_mosaic_take_sources(mosaic, reading, &mosaic->sheets[0].background))
        return false;
    return mosaic->member_count > 0 ? move_sources(mosaic, reading) : place_files(mosaic, reading);
}

/* One file's progress is a part of that of them all. */
typedef struct spooling {
    const relief_job *job;
    size_t done, count;
} spooling;

static bool tell_progress(void *listener, const char *stage, double done)
{
    const spooling *all = listener;
    if (all->count == 1)
        return relief_job_progress(all->job, stage, done, NULL);
    return relief_job_progress(all->job, "caching", (double)all->done / (double)all->count, NULL);
}

static bool spool_files(relief_mosaic *mosaic, const relief_reading *reading)
{
    relief_shelf *shelf = &mosaic->shelf;
    const relief_reader *reader = &reading->reader;
    spooling all = {reader->job, 0, mosaic->member_count};
    relief_job job = reader->job ? *reader->job : relief_job_defaults();
    job.progress = tell_progress;
    job.note = NULL;
    job.listener = &all;
    for (; all.done < all.count; all.done++) {
        int file = mosaic->members[all.done].file;
        if (file < 0 || shelf->files[file].spool)
            continue;
        bool needed = shelf->files[file].header.access.kind == RELIEF_ACCESS_NONE ||
                      relief_inputs_unpacked(&reading->inputs, shelf->paths.items[file]);
        if (needed && !relief_shelf_spool(shelf, file, reader, &job, reader->error))
            return false;
    }
    return true;
}

static bool read_side_by_side(void *context, int level, relief_rect rect, float *values,
                              relief_error *error)
{
    (void)level;
    return relief_mosaic_read_values(context, 0, rect, values, NULL, error);
}

static bool match_named_tiles(relief_mosaic *mosaic, relief_reading *reading)
{
    relief_terrain_source tiles = {reading->whole.width, reading->whole.height,
                                   .read = read_side_by_side, .context = mosaic};
    return relief_named_tiles_match(reading, &tiles) && relief_reading_find_window(reading) &&
           place_files(mosaic, reading) && relief_mosaic_gather(mosaic, reading->reader.error);
}

bool relief_mosaic_lay_out(relief_mosaic *mosaic, relief_reading *reading)
{
    relief_reader *reader = &reading->reader;
    size_t sheet_count = reading->sheet_count > 0 ? reading->sheet_count : 1;
    mosaic->nodata = reading->options.nodata;
    mosaic->rule = reading->rule;
    mosaic->sheets =
        relief_job_allocate_zeroed(reader->job, sheet_count, sizeof *mosaic->sheets, reader->error);
    if (!mosaic->sheets)
        return false;
    mosaic->sheet_count = sheet_count;
    if (reader->band && !(mosaic->shelf.band = relief_format(reader->error, "%s", reader->band)))
        return false;
    return find_members(mosaic, reading) && spool_files(mosaic, reading) &&
           relief_mosaic_gather(mosaic, reader->error) &&
           (!reading->by_name || match_named_tiles(mosaic, reading));
}
