#include "io/export/tile_names.h"

#include <relief/export.h>

#include "io/output/output.h"
#include "io/raster/metadata.h"
#include "io/writing.h"

#include <unistd.h>

enum { MOST_DIGITS = 3, SIDECAR_BYTES = 1 << 14 };

void relief_tile_name(const relief_tile_names *names, const char *map, int column, int row,
                      char name[PATH_MAX])
{
    char place[32] = "";
    if (names->labels)
        snprintf(place, sizeof place, "%s%0*d%s%0*d", names->labels[0], names->digits, column,
                 names->labels[1], names->digits, row);
    snprintf(name, PATH_MAX, "%.*s%s%s%s%s", relief_path_stem_length(names->path), names->path,
             map ? "_" : "", map ? map : "", place,
             map ? ".png" : relief_path_extension(names->path));
}

/* A raw file's mark is in its sidecar, and holds while the fingerprint there is the file's. */
static bool is_our_tile(const char *path)
{
    char sidecar[PATH_MAX];
    snprintf(sidecar, sizeof sidecar, "%s" RELIEF_SIDECAR_SUFFIX, path);
    if (!relief_file_has_mark(sidecar, RELIEF_TILE_MARK))
        return relief_file_has_mark(path, RELIEF_TILE_MARK);
    relief_source source;
    if (!relief_source_open(&source, path, NULL, NULL))
        return false;
    relief_metadata actual;
    relief_metadata_fingerprint(&source, actual.fingerprint);
    relief_source_close(&source);
    char text[SIDECAR_BYTES];
    relief_file_peek(sidecar, text, sizeof text);
    return strstr(text, actual.fingerprint);
}

bool relief_mark_tile(relief_output outputs[2], relief_error *error)
{
    if (!outputs[1].path)
        return relief_output_mark_numbered(outputs, RELIEF_TILE_MARK, error);
    return relief_output_mark_numbered(&outputs[1], RELIEF_TILE_MARK, error) &&
           (is_our_tile(outputs->path) || relief_output_keep_earlier(outputs, error));
}

static bool has_tile(const relief_tile_names *names, int column, int row, char name[PATH_MAX])
{
    relief_tile_name(names, NULL, column, row, name);
    return column < RELIEF_MAX_TILES && row < RELIEF_MAX_TILES && access(name, F_OK) == 0;
}

/* Of an unbroken grid from the first tile. `stranger` gets one that stays and is not replaced. */
static bool find_tiles(const relief_tile_names *names, const int replaced[2], relief_lines *files,
                       char stranger[PATH_MAX], relief_error *error)
{
    char name[PATH_MAX];
    for (int row = 0; has_tile(names, 0, row, name); row++) {
        for (int column = 0; has_tile(names, column, row, name); column++) {
            bool ours = is_our_tile(name);
            if (ours && !relief_lines_add(files, error, "%s", name))
                return false;
            if (!ours && !*stranger && (column >= replaced[0] || row >= replaced[1]))
                memcpy(stranger, name, PATH_MAX);
        }
    }
    return true;
}

bool relief_find_earlier_tiles(const relief_tile_names *names, const int tiles[2],
                               relief_lines *files, const relief_job *job, relief_error *error)
{
    static const int none[2] = {0};
    char stranger[PATH_MAX] = "";
    relief_tile_names earlier = *names;
    for (earlier.digits = 1; names->labels && earlier.digits <= MOST_DIGITS; earlier.digits++)
        if (!find_tiles(&earlier, earlier.digits == names->digits ? tiles : none, files, stranger,
                        error))
            return false;
    if (*stranger)
        relief_job_note(job, "%s is left from before, and is not one of these tiles", stranger);
    return true;
}
