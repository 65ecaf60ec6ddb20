#include "shading/texture_window.h"

enum { STEP = TEXTURE_TILE_STEP };

typedef struct texture_window {
    relief_mipmap_window window;
    const relief_grid *grid;
    relief_mipmap_edge edge;
    relief_node tiles[16]; /* A window is narrower than a tile, so each run has two at most. */
    int tile_count;
} texture_window;

static texture_window find_window(const relief_painter *painter, const relief_patch *patch,
                                  const relief_job *job)
{
    const relief_mipmap *mipmap = &painter->streamed_drape;
    texture_window found = {RELIEF_PICK_KERNEL(job, relief_mipmap_find_window)(mipmap, patch),
                            .edge = mipmap->edge};
    int level = found.window.level;
    relief_subgrid box = found.window.box;
    found.grid = &mipmap->levels[level];
    relief_tile_runs x = relief_texture_runs(found.edge, box.west, box.east - 1, found.grid->width);
    relief_tile_runs y =
        relief_texture_runs(found.edge, box.south, box.north - 1, found.grid->height);
    for (int k = 0; k < x.count * y.count; k++)
        for (int row = y.first[k / x.count]; row <= y.last[k / x.count]; row++)
            for (int column = x.first[k % x.count]; column <= x.last[k % x.count]; column++)
                found.tiles[found.tile_count++] = (relief_node){level, column, row};
    return found;
}

bool relief_painter_has_texels(const relief_painter *painter, const relief_patch *patch,
                               const relief_job *job, relief_texture_wishes *wishes)
{
    texture_window found = find_window(painter, patch, job);
    bool has = true;
    for (int k = 0; k < found.tile_count; k++)
        has &= relief_texture_has(painter->look.streamed_texture, found.tiles[k], wishes);
    return has;
}

/* Which of a window's columns or rows lie in a tile's, and where. Returns how many. */
static int match(relief_mipmap_edge edge, int first, int end, int size, int tile,
                 int in_window[WINDOW_SIDE], int in_tile[WINDOW_SIDE])
{
    int count = 0;
    for (int k = first; k < end; k++) {
        int inner = relief_mipmap_fold(edge, k, size) - tile * STEP;
        in_window[count] = k - first;
        in_tile[count] = inner + 1;
        count += inner >= 0 && inner < STEP;
    }
    return count;
}

static void copy_tile(const texture_window *found, const relief_texture_tile *tile,
                      relief_canvas *canvas)
{
    relief_subgrid box = found->window.box;
    relief_node node = tile->tree.node;
    int to[2][WINDOW_SIDE];
    int from[2][WINDOW_SIDE];
    int columns =
        match(found->edge, box.west, box.east, found->grid->width, node.column, to[0], from[0]);
    int rows =
        match(found->edge, box.south, box.north, found->grid->height, node.row, to[1], from[1]);
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++)
            for (int c = 0; c < 4; c++)
                canvas->texels[c][to[1][j]][to[0][i]] = tile->pixels[from[1][j]][from[0][i]][c];
}

bool relief_painter_fetch_texels(const relief_painter *painter, const relief_patch *patch,
                                 const relief_job *job, relief_canvas *canvas)
{
    relief_streamed_texture *texture = painter->look.streamed_texture;
    texture_window found = find_window(painter, patch, job);
    canvas->texel_window = found.window;
    for (int k = 0; k < found.tile_count; k++) {
        const relief_texture_tile *tile = relief_texture_hold(texture, found.tiles[k]);
        if (!tile)
            return false;
        copy_tile(&found, tile, canvas);
        relief_texture_let_go(texture, tile);
    }
    return true;
}
