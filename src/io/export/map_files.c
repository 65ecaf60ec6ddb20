/* A baker's map as files: whole or in tiles, and a splat map's second image. */
#include "base/memory.h"
#include "base/naming.h"
#include "field/source.h"
#include "io/export/tile_set.h"
#include "io/image/baked.h"
#include "io/writing.h"

#include <unistd.h>

enum { SECOND_NAMES = 9 };

typedef struct map_writing {
    relief_baker *baker;
    relief_tile_set set;
    int image;
    const char *mark; /* Or NULL. */
} map_writing;

static bool write_tile(void *context, const int tile[2], const char *path, const relief_job *job,
                       relief_error *error)
{
    map_writing *work = context;
    const relief_map_layout *layout = relief_baker_layout(work->baker);
    const relief_image *image = &layout->image;
    const int *tiles = work->set.tiles;
    relief_rect rect = {relief_tile_start(image->width - 1, tile[0], tiles[0]),
                        relief_tile_start(image->height - 1, tile[1], tiles[1]), 0, 0};
    rect.width = relief_tile_start(image->width - 1, tile[0] + 1, tiles[0]) + 1 - rect.column;
    rect.height = relief_tile_start(image->height - 1, tile[1] + 1, tiles[1]) + 1 - rect.row;
    relief_field grid = {image->width, image->height, layout->cell[0], layout->cell[1],
                         .place = image->place};
    relief_baked_part part = {work->baker, work->image, rect,
                              .place =
                                  work->set.cut ? relief_window_place(&grid, rect) : image->place};
    relief_output *output = relief_tile_set_add(&work->set, 1, job, error);
    if (!output || !relief_baked_write_pending(&part, path, output, job, error))
        return false;
    if (work->set.cut)
        return relief_output_mark_numbered(output, RELIEF_TILE_MARK, error);
    return !work->mark || relief_output_mark(output, work->mark, error);
}

/* Whether the two files are the halves of one splat map, whose weights sum to 255. */
static bool are_one_splat(const char *first, const char *second)
{
    relief_image *extra = access(first, F_OK) == 0 && access(second, F_OK) == 0
                              ? relief_image_read(second, NULL, NULL)
                              : NULL;
    relief_image *base = extra ? relief_image_read(first, NULL, NULL) : NULL;
    bool fit = base && base->width == extra->width && base->height == extra->height;
    for (size_t k = 0; fit && k < (size_t)base->width * (size_t)base->height; k++) {
        int sum = 0;
        for (size_t at = 4 * k; at < 4 * k + 4; at++)
            sum += ((const uint8_t *)base->pixels)[at] + ((const uint8_t *)extra->pixels)[at];
        fit = sum == UINT8_MAX;
    }
    relief_image_destroy(base);
    relief_image_destroy(extra);
    return fit;
}

typedef struct second_file {
    char path[PATH_MAX];
    char mark[48];
} second_file;

static void name_second(const char *first, int number, second_file *second)
{
    const char *extension = relief_path_extension(first);
    snprintf(second->path, sizeof second->path, "%.*s_%d%s", (int)(extension - first), first,
             number, extension);
    snprintf(second->mark, sizeof second->mark, "relief's splat map NAME_%d", number);
}

/* Layers past the fourth go to NAME_1.EXT, or the next number that is not another's file. Adds the
 * earlier map's second file to `earlier`. */
static bool choose_second(const char *path, second_file *chosen, relief_lines *earlier,
                          relief_error *error)
{
    *chosen->path = '\0';
    for (int number = 1; number <= SECOND_NAMES; number++) {
        second_file second;
        name_second(path, number, &second);
        bool ours = relief_file_has_mark(second.path, second.mark) ||
                    (number == 1 && are_one_splat(path, second.path));
        if (ours && !relief_lines_add(earlier, error, "%s", second.path))
            return false;
        if (!*chosen->path && (ours || access(second.path, F_OK) != 0))
            *chosen = second;
    }
    return true;
}

static bool write_second(map_writing *work, const char *path, const relief_job *job,
                         relief_error *error)
{
    second_file usual;
    name_second(path, 1, &usual);
    second_file second = usual;
    if (!work->set.cut && !choose_second(path, &second, &work->set.placing.leftovers, error))
        return false;
    if (relief_baker_layout(work->baker)->image_count == 1)
        return relief_tile_set_retire(&work->set, usual.path, job, error);
    if (!*second.path)
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: no name is free for its further layers",
                           path);
    if (strcmp(second.path, usual.path) != 0)
        relief_job_note(job, "%s is not of this map, and stays; further layers are in %s",
                        usual.path, second.path);
    work->image = 1;
    work->mark = second.mark;
    bool done = relief_tile_set_write(&work->set, second.path, write_tile, work, job, error);
    work->mark = NULL;
    return done;
}

static bool check_tiles(const map_writing *work, const relief_job *job, relief_error *error)
{
    const relief_image *image = &relief_baker_layout(work->baker)->image;
    return (work->set.tiles[0] < image->width && work->set.tiles[1] < image->height) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(job, "`tiles`: more than the map's %dx%d cells"),
                       image->width - 1, image->height - 1);
}

bool relief_baker_write(relief_baker *baker, const char *path, const relief_tile_options *options,
                        const relief_job *job, relief_error *error)
{
    map_writing work = {.baker = baker};
    bool splat = relief_baker_layout(baker)->layer_count > 0;
    bool done = relief_tile_set_begin(&work.set, options, job, error) &&
                check_tiles(&work, job, error) &&
                relief_tile_set_write(&work.set, path, write_tile, &work, job, error) &&
                (!splat || write_second(&work, path, job, error));
    return relief_tile_set_commit(&work.set, done, job, error);
}
