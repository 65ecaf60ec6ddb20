#include "io/export/map_names.h"

#include <relief/io.h>

#include "base/memory.h"
#include "io/output/output.h"

#include <unistd.h>

enum { MOST_NUMBERS = 100, MARK_BYTES = NAME_MAX + 64 };

/* Those of the heightmaps that engines take. */
static const char *const extensions[] = {".png", ".r16", ".raw", ".exr"};

/* It fits no copy under another ending, and no map of another export that has the same stem. */
static void put_mark(const relief_tile_names *names, const char *map_path, char mark[MARK_BYTES])
{
    snprintf(mark, MARK_BYTES, "relief's NAME%s for %sNAME%s",
             map_path + relief_path_stem_length(names->path), names->labels ? "tiles of " : "",
             relief_path_extension(names->path));
}

/* Whether the file at `path` was written as that export's `map_path`. */
static bool is_marked(const relief_tile_names *names, const char *path, const char *map_path)
{
    char mark[MARK_BYTES];
    put_mark(names, map_path, mark);
    return relief_file_has_mark(path, mark);
}

/* What hills_normal.png of hills.raw ends in once it is set aside: _for_raw.png. */
static void put_aside_ending(const relief_tile_names *names, char ending[NAME_MAX])
{
    snprintf(ending, NAME_MAX, "_for_%s.png", relief_path_extension(names->path) + 1);
}

bool relief_find_earlier_maps(const relief_tile_names *names, relief_lines *files,
                              relief_error *error)
{
    DIR *folder = relief_path_open_folder(names->path);
    if (!folder)
        return true;
    int start = relief_path_folder_length(names->path);
    size_t stem = (size_t)(relief_path_stem_length(names->path) - start);
    char aside[NAME_MAX];
    put_aside_ending(names, aside);
    bool done = true;
    for (const struct dirent *entry; done && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, names->path + start, stem) != 0 ||
            !relief_path_ends_with(entry->d_name + stem, ".png"))
            continue;
        char path[PATH_MAX];
        char written[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s", start, names->path, entry->d_name);
        bool ours = is_marked(names, path, path);
        if (!ours && relief_path_ends_with(entry->d_name + stem, aside)) {
            snprintf(written, sizeof written, "%.*s.png", (int)(strlen(path) - strlen(aside)),
                     path);
            ours = is_marked(names, path, written);
        }
        done = !ours || relief_lines_add(files, error, "%s", path);
    }
    closedir(folder);
    return done;
}

typedef struct map_place {
    const char *path;
    int column, row;
    relief_error *shortage; /* Set if memory ran out before a file could be judged. */
} map_place;

/* A map with no mark describes a heightmap if it has a pixel for each sample, and no map is marked
 * as that heightmap's. */
static bool fits_unmarked(const relief_tile_names *names, const char *heights, map_place map)
{
    relief_error cause = {0};
    relief_lines marked = {0};
    bool unmarked = relief_find_earlier_maps(names, &marked, &cause) && marked.count == 0;
    relief_lines_release(&marked);
    relief_image *image = unmarked ? relief_image_read(map.path, NULL, &cause) : NULL;
    relief_field *field = image ? relief_field_read(&heights, 1, NULL, NULL, &cause) : NULL;
    bool fits = field && field->width == image->width && field->height == image->height;
    relief_field_destroy(field);
    relief_image_destroy(image);
    if (cause.status == RELIEF_ERROR_MEMORY)
        *map.shortage = cause;
    return fits;
}

/* Whether the export `names` has the map by its mark, or else by its size. `heights` gets the name
 * of its heightmap. */
static bool owns(const relief_tile_names *names, map_place map, bool by_mark,
                 char heights[PATH_MAX])
{
    relief_tile_name(names, NULL, map.column, map.row, heights);
    if (by_mark)
        return is_marked(names, map.path, map.path);
    return access(heights, F_OK) == 0 && fits_unmarked(names, heights, map);
}

/* Whether another export under the same stem has the map. While its heightmap is there, the map is
 * to be kept. */
static bool take_from_sibling(const relief_tile_names *names, map_place map, bool by_mark,
                              relief_map_name *name)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(extensions); k++) {
        char path[PATH_MAX];
        char heights[PATH_MAX];
        char aside[NAME_MAX];
        snprintf(path, sizeof path, "%.*s%s", relief_path_stem_length(names->path), names->path,
                 extensions[k]);
        relief_tile_names sibling = {path, names->labels, names->digits};
        if (!owns(&sibling, map, by_mark, heights))
            continue;
        name->keep = access(heights, F_OK) == 0;
        put_aside_ending(&sibling, aside);
        snprintf(name->keep_as, PATH_MAX, "%.*s%s", relief_path_stem_length(map.path), map.path,
                 aside);
        bool taken =
            access(name->keep_as, F_OK) == 0 && !is_marked(&sibling, name->keep_as, map.path);
        if (taken || !by_mark)
            *name->keep_as = '\0';
        return true;
    }
    return false;
}

static bool take(const relief_tile_names *names, map_place map, bool by_mark, relief_map_name *name)
{
    char heights[PATH_MAX];
    return owns(names, map, by_mark, heights) || take_from_sibling(names, map, by_mark, name);
}

bool relief_name_map(const relief_tile_names *names, const char *map, int column, int row,
                     relief_map_name *name, const relief_job *job, relief_error *error)
{
    char usual[PATH_MAX];
    relief_tile_name(names, map, column, row, usual);
    snprintf(name->path, PATH_MAX, "%s", usual);
    name->keep = false;
    relief_error shortage = {0};
    map_place place = {usual, column, row, &shortage};
    bool usable = access(usual, F_OK) != 0 || take(names, place, true, name) ||
                  take(names, place, false, name);
    if (shortage.status != RELIEF_OK)
        return relief_fail(error, shortage.status, "%s", shortage.message);
    if (usable)
        return true;
    for (int number = 2; number <= MOST_NUMBERS; number++) {
        snprintf(name->path, PATH_MAX, "%.*s.%d.png", relief_path_stem_length(usual), usual,
                 number);
        if (access(name->path, F_OK) != 0 || is_marked(names, name->path, name->path)) {
            relief_job_note(job, "%s is not a map of this export, and stays; the map is %s", usual,
                            name->path);
            return true;
        }
    }
    return relief_fail(error, RELIEF_ERROR_FILE, "%s: no name is free for the map", usual);
}

bool relief_mark_map(const relief_tile_names *names, const relief_map_name *name,
                     relief_output *output, relief_error *error)
{
    char mark[MARK_BYTES];
    put_mark(names, name->path, mark);
    if (!relief_output_mark(output, mark, error))
        return false;
    if (!name->keep)
        return true;
    if (!*name->keep_as)
        return relief_output_keep_earlier(output, error);
    output->keep_as = relief_format(error, "%s", name->keep_as);
    return output->keep_as;
}
