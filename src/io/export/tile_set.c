#include "io/export/tile_set.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "base/stretch.h"
#include "io/export/engines.h"
#include "io/writing.h"

#include <string.h>

relief_tile_options relief_tile_defaults(void)
{
    return (relief_tile_options){0};
}

bool relief_tile_set_begin(relief_tile_set *set, const relief_tile_options *options,
                           const relief_job *job, relief_error *error)
{
    *set = (relief_tile_set){.options = options ? *options : relief_tile_defaults()};
    const int *tiles = set->options.tiles;
    relief_part part = set->options.part;
    set->placing.guard = set->options.guard;
    set->cut = tiles[0] > 0;
    set->tiles[0] = relief_maxi(tiles[0], 1);
    set->tiles[1] = set->cut && tiles[1] > 0 ? tiles[1] : set->tiles[0];
    if (relief_maxi(set->tiles[0], set->tiles[1]) > RELIEF_MAX_TILES)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           RELIEF_NAMED(job, "`tiles`: at most %d a side"), RELIEF_MAX_TILES);
    return part.count == 0 || (set->cut && part.number >= 1 && part.number <= part.count) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       RELIEF_NAMED(job, "`part`: needs `tiles`, and a number up to its count"));
}

static relief_tile_names names_of(const relief_tile_set *set, const char *path)
{
    relief_export_options plain = relief_export_defaults();
    return (relief_tile_names){path, set->cut ? relief_engine_rules_of(&plain)->tile_labels : NULL,
                               1};
}

relief_output *relief_tile_set_add(relief_tile_set *set, size_t count, const relief_job *job,
                                   relief_error *error)
{
    if (!relief_job_reserve(job, &set->outputs, &set->output_capacity, set->output_count + count,
                            sizeof *set->outputs, error))
        return NULL;
    set->output_count += count;
    return memset(set->outputs + set->output_count - count, 0, count * sizeof *set->outputs);
}

/* There may be more tiles than a process can hold open. */
static bool close_from(relief_tile_set *set, size_t first, relief_error *error)
{
    relief_lines *files = set->options.files;
    for (relief_output *output = set->outputs + first; first < set->output_count; first++, output++)
        if (output->path && !(relief_output_close(output, error) &&
                              (!files || relief_lines_add(files, error, "%s", output->path))))
            return false;
    return true;
}

bool relief_tile_set_write_named(relief_tile_set *set, relief_tile_namer *name,
                                 relief_tile_writer *write, void *context, const relief_job *job,
                                 relief_error *error)
{
    int count = set->tiles[0] * set->tiles[1];
    relief_part part = set->options.part;
    int own = relief_part_run(part, count).count;
    relief_stretch stretch;
    relief_job step = relief_stretch_job(&stretch, job, "writing");
    step.note = relief_stretch_note;
    bool done = true;
    for (int item = 0, written = 0; done && item < count; item++) {
        int tile[2] = {item % set->tiles[0], item / set->tiles[0]};
        char path[PATH_MAX];
        if (!relief_part_has(part, item, count)) {
            done = name(context, tile, path, NULL, error) &&
                   relief_lines_add(&set->placing.other_parts, error, "%s", path);
            continue;
        }
        relief_stretch_advance(&stretch, (double)++written / own, "writing");
        size_t first = set->output_count;
        done = name(context, tile, path, &step, error) &&
               relief_output_check(path, set->options.guard, error) &&
               write(context, tile, path, &step, error) && close_from(set, first, error);
    }
    return relief_stretch_end(&stretch, done, error);
}

typedef struct plain_tiles {
    relief_tile_names names;
    int rows;
    relief_tile_writer *write;
    void *context;
} plain_tiles;

static bool name_plain_tile(void *context, const int tile[2], char path[PATH_MAX],
                            const relief_job *job, relief_error *error)
{
    (void)job, (void)error;
    const plain_tiles *all = context;
    relief_tile_name(&all->names, NULL, tile[0], all->rows - 1 - tile[1], path);
    return true;
}

static bool write_plain_tile(void *context, const int tile[2], const char *path,
                             const relief_job *job, relief_error *error)
{
    const plain_tiles *all = context;
    return all->write(all->context, tile, path, job, error);
}

bool relief_tile_set_write(relief_tile_set *set, const char *path, relief_tile_writer *write,
                           void *context, const relief_job *job, relief_error *error)
{
    size_t first = set->output_count;
    if (!set->cut)
        return write(context, (int[2]){0}, path, job, error) && close_from(set, first, error);
    plain_tiles all = {names_of(set, path), set->tiles[1], write, context};
    return relief_tile_set_write_named(set, name_plain_tile, write_plain_tile, &all, job, error) &&
           relief_tile_set_retire(set, path, job, error);
}

bool relief_tile_set_retire(relief_tile_set *set, const char *path, const relief_job *job,
                            relief_error *error)
{
    relief_tile_names names = names_of(set, path);
    return relief_find_earlier_tiles(&names, set->tiles, &set->placing.leftovers, job, error);
}

bool relief_tile_set_commit(relief_tile_set *set, bool keep, const relief_job *job,
                            relief_error *error)
{
    keep = relief_output_commit(set->outputs, set->output_count, keep, &set->placing, job, error);
    relief_lines_release(&set->placing.leftovers);
    relief_lines_release(&set->placing.other_parts);
    relief_free(set->outputs);
    return keep;
}
