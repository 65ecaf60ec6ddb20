#include "io/export/tile_names.h"

#include <relief/export.h>

#include "base/memory.h"
#include "io/paths.h"
#include "io/raster/png_comment.h"

#include <unistd.h>

enum { MOST_DIGITS = 3, MARK_BYTES = NAME_MAX + 64 };

static void put_name(const relief_tile_names *names, const char *map, int column, int row,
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

char *relief_tile_name(const relief_tile_names *names, const char *map, int column, int row,
                       relief_error *error)
{
    char name[PATH_MAX];
    put_name(names, map, column, row, name);
    return relief_format(error, "%s", name);
}

/* It fits no copy under another ending, and no map of another export that has the same stem. */
static void put_mark(const relief_tile_names *names, const char *map_path, char mark[MARK_BYTES])
{
    snprintf(mark, MARK_BYTES, "relief's NAME%s for %sNAME%s",
             map_path + relief_path_stem_length(names->path), names->labels ? "tiles of " : "",
             relief_path_extension(names->path));
}

bool relief_mark_map(const relief_tile_names *names, relief_output *map, relief_error *error)
{
    char mark[MARK_BYTES];
    put_mark(names, map->path, mark);
    return relief_png_add_comment(map, mark, error);
}

static bool find_maps(const relief_tile_names *names, relief_lines *files, relief_error *error)
{
    DIR *folder = relief_path_open_folder(names->path);
    if (!folder)
        return true;
    int start = relief_path_folder_length(names->path);
    size_t stem = (size_t)(relief_path_stem_length(names->path) - start);
    bool done = true;
    for (const struct dirent *entry; done && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, names->path + start, stem) != 0 ||
            !relief_path_ends_with(entry->d_name, ".png"))
            continue;
        char path[PATH_MAX];
        char mark[MARK_BYTES];
        snprintf(path, sizeof path, "%.*s%s", start, names->path, entry->d_name);
        put_mark(names, path, mark);
        done = !relief_png_has_comment(path, mark) || relief_lines_add(files, error, "%s", path);
    }
    closedir(folder);
    return done;
}

static bool has_tile(const relief_tile_names *names, int column, int row, char name[PATH_MAX])
{
    put_name(names, NULL, column, row, name);
    return column < RELIEF_MAX_TILES && row < RELIEF_MAX_TILES && access(name, F_OK) == 0;
}

/* Only an unbroken grid from the first tile is surely an earlier export's. */
static bool find_tiles(const relief_tile_names *names, relief_lines *files, relief_error *error)
{
    char name[PATH_MAX];
    for (int row = 0; has_tile(names, 0, row, name); row++)
        for (int column = 0; has_tile(names, column, row, name); column++)
            if (!relief_lines_add(files, error, "%s", name))
                return false;
    return true;
}

bool relief_find_earlier_export(const relief_tile_names *names, relief_lines *files,
                                relief_error *error)
{
    relief_tile_names earlier = *names;
    for (earlier.digits = 1; names->labels && earlier.digits <= MOST_DIGITS; earlier.digits++)
        if (!find_tiles(&earlier, files, error))
            return false;
    return find_maps(names, files, error);
}
