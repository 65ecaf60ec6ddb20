#include "field/source.h"

#include <relief/resample.h>

#include "base/memory.h"
#include "base/pinned.h"
#include "base/scalar.h"
#include "field/check.h"
#include "field/create.h"
#include "field/facet.h"

#include <string.h>

/* Files are mostly in tiles of 256 or 512 a side, counted from the north-west. */
enum { PIECE_ROWS = 512, PIECE_COLUMNS = 1024 };

static bool read_field(void *context, int level, relief_rect rect, float *heights,
                       relief_error *error)
{
    (void)error;
    const relief_field *field = context;
    for (int j = rect.row; j < rect.row + rect.height; j++, heights += rect.width) {
        if (level == 0)
            relief_field_read_row(field, rect.column, j, rect.width, heights);
        for (int i = 0; level > 0 && i < rect.width; i++)
            relief_field_read_row(field, (rect.column + i) << level, j << level, 1, heights + i);
    }
    return true;
}

relief_terrain_source relief_field_as_source(const relief_field *field)
{
    return (relief_terrain_source){.width = field->width,
                                   .height = field->height,
                                   .cell_x = field->cell_x,
                                   .cell_y = field->cell_y,
                                   .place = &field->place,
                                   .read = read_field,
                                   .context = (void *)field};
}

const relief_field *relief_terrain_source_field(const relief_terrain_source *source)
{
    const relief_field *field = source->context;
    return source->read == read_field && field->heights ? field : NULL;
}

relief_field relief_terrain_source_grid(const relief_terrain_source *source)
{
    return (relief_field){.width = source->width,
                          .height = source->height,
                          .cell_x = source->cell_x,
                          .cell_y = source->cell_y,
                          .place = source->place ? *source->place : (relief_place){0}};
}

bool relief_terrain_source_check(const relief_terrain_source *source, relief_error *error)
{
    if (!source->read)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "the source has no function to read with");
    relief_field grid = relief_terrain_source_grid(source);
    return relief_grid_check(&grid, RELIEF_MAX_STREAMED_SIDE, error);
}

typedef struct reading {
    const relief_terrain_source *source;
    relief_rect rect;
    float *heights;
    int top;      /* The row above the first piece: a whole number of pieces below the map's top. */
    int west;     /* The column at which it starts, likewise. */
    int across;   /* Pieces. */
    int columns;  /* Of a piece. */
    float *rooms; /* A piece for each worker; NULL where pieces are whole rows. */
    size_t room;
} reading;

static bool read_piece(void *context, int item, int worker, relief_error *error)
{
    const reading *all = context;
    relief_rect rect = all->rect;
    int top = all->top - item / all->across * PIECE_ROWS;
    int west = all->west + item % all->across * all->columns;
    relief_rect piece = {.column = relief_maxi(west, rect.column),
                         .row = relief_maxi(top - PIECE_ROWS, rect.row)};
    piece.width = relief_mini(west + all->columns, rect.column + rect.width) - piece.column;
    piece.height = relief_mini(top, rect.row + rect.height) - piece.row;
    size_t pitch = (size_t)rect.width;
    float *out = all->heights + (size_t)(piece.row - rect.row) * pitch + piece.column - rect.column;
    float *room = all->rooms ? all->rooms + (size_t)worker * all->room : out;
    if (!all->source->read(all->source->context, 0, piece, room, error))
        return false;
    for (int j = 0; all->rooms && j < piece.height; j++, out += pitch, room += piece.width)
        memcpy(out, room, (size_t)piece.width * sizeof *out);
    return true;
}

bool relief_terrain_source_read(const relief_terrain_source *source, relief_rect rect,
                                float *heights, const char *stage, const relief_job *job,
                                relief_error *error)
{
    relief_job pinned = relief_job_pin(job);
    int above = source->height - rect.row - rect.height;
    reading all = {source,
                   rect,
                   heights,
                   .top = source->height - above / PIECE_ROWS * PIECE_ROWS,
                   .west = rect.column,
                   .across = 1,
                   .columns = rect.width};
    int down = (all.top - rect.row + PIECE_ROWS - 1) / PIECE_ROWS;
    if (rect.width > PIECE_COLUMNS && !relief_terrain_source_field(source)) {
        all.west -= rect.column % PIECE_COLUMNS;
        all.columns = PIECE_COLUMNS;
        all.across = (rect.column + rect.width - all.west + PIECE_COLUMNS - 1) / PIECE_COLUMNS;
        all.room = (size_t)relief_mini(rect.height, PIECE_ROWS) * PIECE_COLUMNS;
        size_t workers = (size_t)relief_mini(pinned.threads, all.across * down);
        all.rooms = relief_job_allocate(job, workers * all.room, sizeof(float), error);
        if (!all.rooms)
            return false;
    }
    bool done = relief_parallel_try(&pinned, stage, all.across * down, read_piece, &all, error);
    relief_free(all.rooms);
    return done;
}

relief_place relief_window_place(const relief_field *grid, relief_rect window)
{
    relief_place local = {.step_x = grid->cell_x, .step_y = grid->cell_y};
    relief_place place = grid->place.step_x > 0 ? grid->place : local;
    place.x += window.column * place.step_x;
    place.y += window.row * place.step_y;
    return place;
}

static bool read_cutout(void *context, int level, relief_rect rect, float *heights,
                        relief_error *error)
{
    const relief_cutout *cutout = context;
    rect.column += cutout->window.column;
    rect.row += cutout->window.row;
    return cutout->whole->read(cutout->whole->context, level, rect, heights, error);
}

relief_terrain_source relief_cutout_open(relief_cutout *cutout, const relief_terrain_source *whole,
                                         relief_rect window)
{
    relief_field grid = relief_terrain_source_grid(whole);
    *cutout = (relief_cutout){whole, window, relief_window_place(&grid, window)};
    return (relief_terrain_source){.width = window.width,
                                   .height = window.height,
                                   .cell_x = whole->cell_x,
                                   .cell_y = whole->cell_y,
                                   .place = &cutout->place,
                                   .read = read_cutout,
                                   .context = cutout};
}

relief_field *relief_terrain_source_crop(const relief_terrain_source *source, relief_rect window,
                                         const relief_job *job, relief_error *error)
{
    if (!relief_terrain_source_check(source, error))
        return NULL;
    if (window.column < 0 || window.row < 0 || window.width > source->width - window.column ||
        window.height > source->height - window.row) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT,
                    "a window of %dx%d at %d,%d is not within %dx%d samples", window.width,
                    window.height, window.column, window.row, source->width, source->height);
        return NULL;
    }
    relief_field grid = relief_terrain_source_grid(source);
    relief_place place = relief_window_place(&grid, window);
    relief_field *part =
        relief_job_create_field(job, window.width, window.height, grid.cell_x, grid.cell_y, error);
    const char *stage = relief_terrain_source_field(source) ? NULL : "reading";
    if (part && relief_place_copy(&part->place, &place, error) &&
        relief_terrain_source_read(source, window, part->heights, stage, job, error))
        return part;
    relief_field_destroy(part);
    return NULL;
}

relief_field *relief_job_crop_field(const relief_job *job, const relief_field *field, int i, int j,
                                    int width, int height, relief_error *error)
{
    if (!relief_field_check(field, error))
        return NULL;
    relief_terrain_source source = relief_field_as_source(field);
    return relief_terrain_source_crop(&source, (relief_rect){i, j, width, height}, job, error);
}

relief_field *relief_field_crop(const relief_field *field, int i, int j, int width, int height,
                                relief_error *error)
{
    return relief_job_crop_field(&(relief_job){.threads = 1}, field, i, j, width, height, error);
}
