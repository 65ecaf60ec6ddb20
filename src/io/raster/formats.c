/* Recognizing a file: by its first bytes, and by its name only if its format has no signature. */
#include "io/raster/raster.h"

#include "base/memory.h"
#include "io/paths.h"
#include "io/text/lines.h"
#include "io/writing.h"

#include <string.h>

static relief_decoder *by_signature(const relief_source *source, bool certain)
{
    static const struct {
        const char *signature;
        size_t length;
        relief_decoder *decode;
    } formats[] = {
        {"\x89PNG\r\n\x1a\n", 8, relief_png_decode},
        {"\xff\xd8\xff", 3, relief_jpeg_decode},
        {"II*\0", 4, relief_tiff_decode},
        {"MM\0*", 4, relief_tiff_decode},
        {"II+\0", 4, relief_tiff_decode},
        {"MM\0+", 4, relief_tiff_decode},
        {"v/1\1", 4, relief_exr_decode},
        {"GIF8", 4, relief_gif_decode},
        {"BM", 2, relief_bmp_decode},
        {"P2", 2, relief_pnm_decode},
        {"P3", 2, relief_pnm_decode},
        {"P5", 2, relief_pnm_decode},
        {"P6", 2, relief_pnm_decode},
        {"Pf", 2, relief_pnm_decode},
        {"PF", 2, relief_pnm_decode},
    };
    char start[8] = {0};
    relief_source_read(source, 0, start, sizeof start);
    for (size_t k = 0; k < RELIEF_COUNT_OF(formats); k++)
        if ((!certain || formats[k].length == sizeof start) &&
            memcmp(start, formats[k].signature, formats[k].length) == 0)
            return formats[k].decode;
    return NULL;
}

static bool has_ending(const char *name, const char *const *endings)
{
    while (*endings && !relief_path_ends_with(name, *endings))
        endings++;
    return *endings != NULL;
}

/* GDAL's formats, and what is left when it knows none: a table, or a raw file after all. */
static bool decode_other(relief_reader *reader)
{
    const relief_source *source = reader->source;
    if (relief_gis_decode(reader, 1))
        return true;
    bool unknown = reader->unrecognized || reader->error->status == RELIEF_ERROR_UNSUPPORTED;
    if (unknown && relief_raw_named(source->name))
        return relief_raw_decode(reader);
    if (!unknown || !relief_text_recognized(source))
        return false;
    relief_error first = *reader->error;
    reader->unrecognized = false;
    if (relief_xyz_decode(reader))
        return true;
    if (reader->unrecognized) {
        *reader->error = first;
        reader->line = 0;
    } else if (first.status == RELIEF_ERROR_UNSUPPORTED &&
               reader->error->status == RELIEF_ERROR_DATA) {
        relief_fail(reader->error, first.status, "%s; if it is no table, it is %s",
                    reader->error->message, first.message);
    }
    return false;
}

static relief_decoder *by_name(const relief_source *source)
{
    static const char *const gis_without_header[] = {".hgt",  ".bil", ".bsq", ".bip", ".flt",
                                                     ".sdat", ".gri", ".rst", NULL};
    if (relief_srtm_recognized(source))
        return relief_srtm_decode;
    if (!relief_raw_named(source->name))
        return has_ending(source->name, gis_without_header) ? decode_other : NULL;
    bool labeled = !relief_source_has_sidecar(source, true, RELIEF_SIDECAR_SUFFIX) &&
                   (relief_source_has_sidecar(source, false, ".hdr") ||
                    relief_source_has_sidecar(source, true, ".hdr"));
    return labeled ? decode_other : relief_raw_decode;
}

static relief_decoder *recognize(const relief_reader *reader)
{
    static const char *const tables[] = {".xyz", ".csv", ".tsv", NULL};
    const relief_source *source = reader->source;
    if (reader->raw.width > 0)
        return relief_raw_decode;
    /* The first samples of a file with no header may spell a short signature. */
    relief_decoder *named = by_name(source);
    relief_decoder *found = named ? by_signature(source, true) : NULL;
    if (named)
        return found ? found : named;
    if (relief_ascii_recognized(source))
        return relief_ascii_decode;
    found = by_signature(source, false);
    if (has_ending(source->name, tables) && (!found || relief_text_recognized(source)))
        return relief_xyz_decode;
    if (found)
        return found;
    return relief_path_ends_with(source->name, ".tga") ? relief_tga_decode : decode_other;
}

bool relief_reader_run(relief_reader *reader, const relief_source *source)
{
    reader->source = source;
    reader->line = 0;
    reader->unrecognized = false;
    reader->access = (relief_access){0};
    relief_error *error = reader->error;
    bool done = source->size > 0 ? recognize(reader)(reader)
                                 : relief_fail(error, RELIEF_ERROR_DATA, "the file is empty");
    if (!done && reader->line > 0)
        return relief_fail(error, error->status, "%s:%zu: %s", source->name, reader->line,
                           error->message);
    return done ? relief_job_progress(reader->job, "reading", 1, error)
                : relief_fail_in(error, source->name);
}

bool relief_reader_run_file(relief_reader *reader, const char *path)
{
    relief_source source;
    if (!relief_source_open(&source, path, reader->job, reader->error))
        return false;
    bool done = relief_reader_used(reader, path) && relief_reader_run(reader, &source);
    relief_source_close(&source);
    return done;
}
