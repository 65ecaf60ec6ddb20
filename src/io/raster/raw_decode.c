/* Files with no header: their layout comes from the caller, a sidecar, or their name, size
 * and content. */
#include "io/raster/metadata.h"
#include "io/raster/raw_layout.h"

#include "base/memory.h"
#include "base/naming.h"
#include "io/paths.h"
#include "io/writing.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_SIDECAR = 1 << 20 };

/* In the order in which they are tried. */
static const struct {
    const char *extension;
    relief_raw_type type;
} customs[] = {
    {".r32", RELIEF_RAW_F32LE}, {".f32", RELIEF_RAW_F32LE}, {".r16", RELIEF_RAW_U16LE},
    {".r8", RELIEF_RAW_U8},     {".raw", RELIEF_RAW_U16LE}, {".raw", RELIEF_RAW_U8},
};

const char *relief_raw_type_name(relief_raw_type type)
{
    return (size_t)type < RELIEF_COUNT_OF(relief_raw_kinds) ? relief_raw_kinds[type].name : NULL;
}

bool relief_raw_named(const char *name)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(customs); k++)
        if (relief_path_ends_with(name, customs[k].extension))
            return true;
    return false;
}

static uint64_t raw_bytes(relief_raw raw)
{
    return (uint64_t)raw.width * (uint64_t)raw.height * relief_raw_sample_bytes(raw.type);
}

/* A square of the extension's type; or else, with a width of 0, the first such type. */
static relief_raw by_custom(const relief_source *source)
{
    relief_raw found = {0};
    for (size_t k = RELIEF_COUNT_OF(customs); k-- > 0;) {
        if (!relief_path_ends_with(source->name, customs[k].extension))
            continue;
        double samples = (double)source->size / (double)relief_raw_sample_bytes(customs[k].type);
        int side = (int)lround(fmin(sqrt(samples), INT32_MAX));
        relief_raw square = {side, side, customs[k].type};
        if (raw_bytes(square) == source->size)
            found = square;
        else if (found.width == 0)
            found.type = customs[k].type;
    }
    return found;
}

static bool is_same(relief_raw first, relief_raw second)
{
    return first.width == second.width && first.height == second.height &&
           first.type == second.type;
}

#define LAYOUT "%dx%d:%s"
#define PARTS_OF(raw) (raw).width, (raw).height, relief_raw_type_name((raw).type)

static bool guess(relief_reader *reader, relief_raw *raw)
{
    relief_raw custom = by_custom(reader->source);
    *raw = relief_raw_smoothest(reader->source, custom);
    if (custom.width > 0 && raw->width > 0)
        return is_same(*raw, custom) ||
               relief_reader_assume(reader,
                                    "it is smooth ground as " LAYOUT ", and not as " LAYOUT
                                    ", so it is read as the first; `raw` overrides this",
                                    PARTS_OF(*raw), PARTS_OF(custom));
    if (custom.width > 0)
        return relief_fail(
            reader->error, RELIEF_ERROR_DATA,
            RELIEF_NAMED(reader->job,
                         "its samples look like %s, which make no square; give its size and type "
                         "as `raw = WxH:TYPE`"),
            relief_raw_type_name(raw->type));
    /* A file that is cut short at a row's end has such a layout too. */
    char advice[64] = "";
    if (raw->width > 0)
        snprintf(advice, sizeof advice, "; it looks like " LAYOUT, PARTS_OF(*raw));
    return relief_fail(reader->error, RELIEF_ERROR_DATA,
                       RELIEF_NAMED(reader->job,
                                    "%" PRIu64
                                    " bytes make no square: either the file is cut short, or its "
                                    "size and type must be given as `raw = WxH:TYPE`%s"),
                       reader->source->size, advice);
}

/* A layout that was given stands, but not in silence. */
static bool warn_of_noise(relief_reader *reader, relief_raw given)
{
    relief_raw smoother = reader->warnings ? relief_raw_smoothest(reader->source, given) : given;
    return smoother.width == 0 || is_same(smoother, given) ||
           relief_lines_add(
               reader->warnings, reader->error,
               RELIEF_NAMED(reader->job,
                            "it is noise in this layout and smooth in another: `raw = " LAYOUT
                            "` reads it so"),
               PARTS_OF(smoother));
}

static bool has_changed(const relief_metadata *data, const relief_source *source)
{
    char fingerprint[sizeof data->fingerprint];
    relief_metadata_fingerprint(source, fingerprint);
    return data->fingerprint[0] && strcmp(fingerprint, data->fingerprint) != 0;
}

/* Sets `cause` if the sidecar is not for this file. One that was only edited keeps its layout. */
static bool check_sidecar(relief_reader *reader, const relief_metadata *data, const char **cause)
{
    const relief_source *source = reader->source;
    relief_raw recorded = {data->width, data->height, data->raw_type};
    if (reader->raw.width > 0 && !is_same(reader->raw, recorded))
        *cause = "`raw` gives another layout";
    if (*cause || !has_changed(data, source))
        return true;
    if (raw_bytes(recorded) != source->size ||
        !is_same(relief_raw_smoothest(source, recorded), recorded))
        *cause = "its file has been replaced by one of another layout";
    return *cause ||
           relief_reader_assume(reader, "it has changed since its sidecar was written, whose size, "
                                        "scale and place are kept; delete the sidecar if they no "
                                        "longer hold");
}

static bool parse_sidecar(relief_reader *reader, const char *path, char **text,
                          relief_metadata *data)
{
    relief_error *error = reader->error;
    if (!relief_reader_used(reader, path) ||
        !(*text = relief_job_read_text(reader->job, path, LARGEST_SIDECAR, NULL, error)))
        return false;
    if (!relief_metadata_parse(*text, data, error))
        return relief_fail_in(error, path);
    if (data->raw_type < 0)
        return relief_fail(error, RELIEF_ERROR_DATA, "%s: it lacks a \"type\"", path);
    const char *cause = NULL;
    if (!check_sidecar(reader, data, &cause))
        return false;
    if (!cause)
        return true;
    relief_free(*text);
    *text = NULL;
    return relief_reader_assume(reader, "its sidecar is ignored, as %s",
                                RELIEF_NAMED(reader->job, cause));
}

static bool decode(relief_reader *reader, const char *sidecar, const relief_metadata *data)
{
    relief_raw raw =
        sidecar ? (relief_raw){data->width, data->height, data->raw_type} : reader->raw;
    bool given = !sidecar && raw.width != 0;
    if (raw.width == 0 && !guess(reader, &raw))
        return false;
    if (raw.width < 1 || raw.height < 1 || !relief_raw_type_name(raw.type))
        return relief_fail(reader->error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(reader->job, "`raw`: not a size and a type"));
    if (raw_bytes(raw) != reader->source->size)
        return relief_fail(reader->error, RELIEF_ERROR_DATA,
                           "the file has %" PRIu64 " bytes, but %s " LAYOUT " makes %" PRIu64,
                           reader->source->size,
                           sidecar ? "its sidecar's" : RELIEF_NAMED(reader->job, "`raw`"),
                           PARTS_OF(raw), raw_bytes(raw));
    const relief_raw_kind *kind = &relief_raw_kinds[raw.type];
    relief_raster raster = relief_raster_of("raw", raw.width, raw.height, 1, kind->type);
    raster.metadata = sidecar;
    raster.flip_rows = sidecar && data->south_first;
    return (!given || warn_of_noise(reader, raw)) && relief_reader_begin(reader, &raster) &&
           relief_reader_put_plain(reader, 0, kind->big_endian);
}

bool relief_raw_decode(relief_reader *reader)
{
    char path[PATH_MAX];
    char *sidecar = NULL;
    relief_metadata data = {0};
    bool found = relief_source_find_sidecar(reader->source, true, RELIEF_SIDECAR_SUFFIX, path);
    bool done =
        (!found || parse_sidecar(reader, path, &sidecar, &data)) && decode(reader, sidecar, &data);
    relief_free(data.place.crs);
    relief_free(sidecar);
    return done;
}
