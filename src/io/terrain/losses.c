/* The missing or damaged sources of a VRT, which matter only within the part that is read. */
#include "io/terrain/reading.h"

#include "base/memory.h"
#include "io/windows.h"

#include <string.h>

bool relief_reading_needs(const relief_reading *reading, relief_rectangle part)
{
    relief_rectangle loaded = reading->loaded;
    relief_rect both = relief_window_overlap(
        (relief_rect){part.column, part.row, part.width, part.height},
        (relief_rect){loaded.column, loaded.row, loaded.width, loaded.height});
    return both.width > 0 || reading->turn > 0;
}

bool relief_loss_names(const char *loss, const char *path)
{
    size_t length = strlen(path);
    return strncmp(loss, path, length) == 0 && loss[length] == ':';
}

static bool is_distant(const relief_reading *reading, const relief_gis_sources *sources,
                       const char *loss)
{
    bool found = false;
    for (size_t k = 0; k < sources->paths.count; k++) {
        if (!relief_loss_names(loss, sources->paths.items[k]))
            continue;
        if (relief_reading_needs(reading, sources->placings[k].to))
            return false;
        found = true;
    }
    return found;
}

static bool drop_distant_losses(relief_reading *reading)
{
    relief_error *error = reading->reader.error;
    relief_lines *lost = &reading->lost;
    const relief_gis_plugin *plugin = relief_gis_load(error);
    relief_gis_sources sources = {0};
    bool listed = plugin && plugin->list_sources(reading->inputs.rasters.items[0], &sources, error);
    size_t kept = 0;
    for (size_t k = 0; k < lost->count; k++) {
        if (listed && is_distant(reading, &sources, lost->items[k]))
            relief_free(lost->items[k]);
        else
            lost->items[kept++] = lost->items[k];
    }
    lost->count = kept;
    relief_lines_release(&sources.paths);
    relief_free(sources.placings);
    return listed || error->status == RELIEF_ERROR_UNSUPPORTED;
}

bool relief_reading_weigh_losses(relief_reading *reading)
{
    const relief_tile_file *file = reading->files;
    bool upright = !file->flip_columns && !file->flip_rows && !file->transpose;
    if (reading->lost.count > 0 && reading->reader.access.is_vrt && upright &&
        !drop_distant_losses(reading))
        return false;
    return reading->tolerant || reading->lost.count == 0 ||
           relief_fail(reading->reader.error, RELIEF_ERROR_DATA, "its source %s",
                       reading->lost.items[0]);
}
