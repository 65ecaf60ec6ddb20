/* The overviews precede the heights that they are made from, so all tiles first go to a scratch
 * file beside the output, and are then copied into their order. */
#include "io/cog/cog.h"

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "io/output/output.h"
#include "io/output/scratch.h"
#include "io/raster/tiff_file.h"

#include <math.h>
#include <unistd.h>

enum { COPIED_BYTES = 1 << 16 };

/* A tile in three forms, Zstandard's tables, and a share of the overviews that are gathered. */
enum { THREAD_MEGABYTES = 7 };

/* A scratch file of more gives back its room as it is copied, which first forces it to the disk. */
enum { FEW_TILES = 2048 };

/* Readers stretch an overview over the whole, so the nearest size shifts it least. */
static int side_at(int side, int level)
{
    return level == 0 ? side : relief_maxi((side - 1 + (1 << (level - 1))) >> level, 1);
}

relief_cog relief_cog_plan(int width, int height)
{
    relief_cog cog = {0};
    for (int tiles = 0; tiles != 1; cog.level_count++) {
        relief_cog_level *level = &cog.levels[cog.level_count];
        level->width = side_at(width, cog.level_count);
        level->height = side_at(height, cog.level_count);
        level->across = (level->width - 1) / RELIEF_COG_SIDE + 1;
        level->down = (level->height - 1) / RELIEF_COG_SIDE + 1;
        level->first = cog.tile_count;
        tiles = level->across * level->down;
        cog.tile_count += tiles;
    }
    return cog;
}

typedef struct assembly {
    relief_cog cog;
    int spill, file;
    const relief_job *job;
} assembly;

static bool copy_tile(void *context, int item, int worker, relief_error *error)
{
    (void)worker;
    const assembly *all = context;
    const relief_cog_tile *tile = &all->cog.tiles[item];
    uint8_t bytes[COPIED_BYTES];
    for (size_t done = 0; done < tile->size; done += COPIED_BYTES) {
        size_t size = (size_t)relief_mini((int)(tile->size - done), COPIED_BYTES);
        if (!relief_read_at(all->spill, bytes, size, tile->spilled + done, error) ||
            !relief_write_at(all->file, bytes, size, tile->offset + done, error))
            return false;
    }
    if (all->cog.tile_count > FEW_TILES)
        relief_scratch_drop(all->spill, tile->size, tile->spilled);
    return true;
}

static bool write_header(assembly *all, const relief_output *model, relief_error *error)
{
    relief_source bytes;
    if (!relief_source_open(&bytes, model->temporary, NULL, error))
        return false;
    relief_tiff file;
    relief_tiff_open(&file, &bytes);
    size_t size = 0;
    uint8_t *header =
        file.tiff ? relief_cog_header(&all->cog, file.tiff, &size, all->job, error) : NULL;
    bool done =
        header ? relief_write_at(all->file, header, size, 0, error) : relief_fail_memory(error);
    relief_free(header);
    relief_tiff_close(&file);
    relief_source_close(&bytes);
    return done;
}

static const void *fetch_zero(const relief_rows *rows, int row, void *scratch)
{
    (void)rows, (void)row, (void)scratch;
    static const float zero = 0;
    return &zero;
}

/* A plain GeoTIFF of one column, for its tags: only GDAL can write those of most systems. */
static bool write_model(const relief_rows *rows, const char *path, relief_output *model,
                        relief_error *error)
{
    relief_job silent = relief_job_pin(rows->job);
    silent.progress = NULL;
    relief_rows column = *rows;
    column.fetch = fetch_zero;
    column.prepare = NULL;
    column.width = 1;
    column.job = &silent;
    return relief_encode_file(relief_tiff_encode, &column, path, model, error);
}

static bool assemble(assembly *all, const relief_terrain_source *source, const relief_output *model,
                     relief_error *error)
{
    relief_cog *cog = &all->cog;
    all->spill = relief_scratch_open(model->target, error);
    if (all->spill < 0)
        return false;
    cog->tiles = relief_job_allocate(all->job, (size_t)cog->tile_count, sizeof *cog->tiles, error);
    bool done =
        cog->tiles && relief_cog_compress(cog, source, all->spill, all->job, error) &&
        write_header(all, model, error) &&
        relief_parallel_try(all->job, "ordering tiles", cog->tile_count, copy_tile, all, error);
    relief_free(cog->tiles);
    close(all->spill);
    return done;
}

bool relief_cog_encode(const relief_terrain_source *source, const relief_rows *rows,
                       double megabytes, const char *path, relief_output *output,
                       relief_error *error)
{
    relief_output model = {0};
    bool done = relief_output_open(output, path, error) && write_model(rows, path, &model, error);
    if (done) {
        relief_job job = relief_job_pin(rows->job);
        job.threads = (int)fmax(fmin(megabytes / THREAD_MEGABYTES, job.threads), 1);
        assembly all = {relief_cog_plan(rows->width, rows->height), .file = fileno(output->stream),
                        .job = &job};
        done = assemble(&all, source, &model, error) || relief_fail_in(error, path);
    }
    relief_output_discard(&model);
    return done;
}
