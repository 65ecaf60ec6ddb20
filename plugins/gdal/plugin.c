/* The plug-in's entry points, each of which moves its work to an offline thread. An open file keeps
 * one of its own. */
#include "gdal_plugin.h"

#include "base/memory.h"

typedef struct call {
    enum {
        OPEN,
        SELECT,
        READ,
        CLOSE,
        SOURCES,
        AUXILIARY,
        DESCRIBE,
        TRANSFORM,
        IDENTIFY,
        SPELL,
        LABEL
    } work;
    relief_error *error;
    relief_gis_file *file;
    int part;
    relief_rectangle piece;
    const char *first, *second;
    double *x, *y;
    size_t count;
    char **text;
    void *result;
} call;

static bool run(void *context)
{
    const call *c = context;
    switch (c->work) {
    case OPEN:
        return file_open(c->file, c->result, c->error);
    case SELECT:
        return file_select(c->file, c->part, c->result, c->error);
    case READ:
        return file_read(c->file, c->piece, c->result, c->error);
    case CLOSE:
        file_close(c->file);
        return true;
    case SOURCES:
        return mosaic_list_sources(c->first, c->result, c->error);
    case AUXILIARY:
        return auxiliary_read(c->first, c->result, c->x, c->text, c->error);
    case DESCRIBE:
        return crs_describe(c->first, c->x, c->y, c->count, c->result, c->error);
    case TRANSFORM:
        return crs_transform(c->first, c->second, c->x, c->y, c->count, c->error);
    case IDENTIFY:
        return crs_identify(c->first, c->result, c->error);
    case SPELL:
        return crs_spell_unkeyed(c->first, c->text, c->error);
    case LABEL:
        return crs_label(c->first, c->second, c->error);
    }
    return false;
}

static bool run_offline(call work)
{
    if (work.file)
        return offline_call(work.file->thread, run, &work);
    offline *thread = offline_start(work.error);
    bool done = thread && offline_call(thread, run, &work);
    offline_stop(thread);
    return done;
}

static void close_file(relief_gis_file *file)
{
    if (file->thread)
        run_offline((call){CLOSE, .file = file});
    offline_stop(file->thread);
    free(file);
}

static relief_gis_file *open_file(const relief_gis_request *request, relief_gis_parts *parts,
                                  relief_error *error)
{
    relief_gis_file *file = relief_allocate(1, sizeof *file, error);
    if (!file)
        return NULL;
    *file = (relief_gis_file){.thread = offline_start(error), .request = *request};
    if (file->thread && run_offline((call){OPEN, error, file, .result = parts}))
        return file;
    close_file(file);
    return NULL;
}

static bool select_part(relief_gis_file *file, int part, relief_gis_header *header,
                        relief_error *error)
{
    return run_offline((call){SELECT, error, file, part, .result = header});
}

static bool read_piece(relief_gis_file *file, relief_rectangle piece, void *pixels,
                       relief_error *error)
{
    return run_offline((call){READ, error, file, .piece = piece, .result = pixels});
}

static bool list_sources(const char *path, relief_gis_sources *sources, relief_error *error)
{
    return run_offline((call){SOURCES, error, .first = path, .result = sources});
}

static bool read_auxiliary(const char *xml, relief_raster *raster, double transform[6], char **crs,
                           relief_error *error)
{
    return run_offline(
        (call){AUXILIARY, error, .first = xml, .x = transform, .text = crs, .result = raster});
}

static bool describe(const char *crs, double *x, double *y, size_t count, relief_crs_facts *facts,
                     relief_error *error)
{
    return run_offline(
        (call){DESCRIBE, error, .first = crs, .x = x, .y = y, .count = count, .result = facts});
}

static bool transform(const char *from, const char *to, double *x, double *y, size_t count,
                      relief_error *error)
{
    return run_offline(
        (call){TRANSFORM, error, .first = from, .second = to, .x = x, .y = y, .count = count});
}

static bool identify(const char *crs, relief_crs_name *found, relief_error *error)
{
    return run_offline((call){IDENTIFY, error, .first = crs, .result = found});
}

static bool spell_unkeyed(const char *crs, char **wkt, relief_error *error)
{
    return run_offline((call){SPELL, error, .first = crs, .text = wkt});
}

static bool label(const char *path, const char *crs, relief_error *error)
{
    return run_offline((call){LABEL, error, .first = path, .second = crs});
}

__attribute__((visibility("default"))) const relief_gis_plugin RELIEF_GIS_PLUGIN = {
    open_file, select_part, read_piece, close_file,    list_sources, read_auxiliary,
    describe,  transform,   identify,   spell_unkeyed, label};
