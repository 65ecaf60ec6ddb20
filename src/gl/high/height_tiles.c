#include "gl/high/height_tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "gl/program.h"
#include "gl/texture.h"
#include "shading/texels.h"
#include "terrain/terrain.h"

/* Texels. The border serves the cubic filter. */
enum { PATCHES = 4, SIDE = PATCHES * PATCH_SIDE, BORDER = 2, STEP = SIDE - 2 * BORDER };
enum { BATCH = 32, NONE = -1 };
enum { STOCKED_TILES = 420 /* All of 4097² samples, in 220 MB. */, PAINT_LAYERS = 3 };

/* The most pixels that a texel spans. */
#define WIDEST_TEXEL 1.5F

/* Over this share of an octave, a level blends into the next. */
#define LEVEL_BLEND 0.25F

struct relief_height_tile {
    int level, column, row;
    relief_span span;
    bool measured, painted;
    uint32_t frame;             /* The last that needed it. */
    int slots[TILE_PARTS];      /* Or NONE. */
    uint16_t stale[TILE_PARTS]; /* A bit for each patch, by rows. */
};

typedef struct relief_tile_patch {
    relief_height_tile *tile;
    relief_tile_part part;
    int index;
    float heights[PATCH_AREA];
    uint8_t texels[PAINT_LAYERS][4 * PATCH_AREA];
} relief_tile_patch;

typedef struct loading {
    relief_height_tiles *tiles;
    const relief_painter *painter;
    const relief_frame *frame;
    relief_terrain_shape shape;
    float texels_per_depth; /* Of level 0, across the widest texel that a pixel may read. */
    int patch_count;
    relief_error *error;
} loading;

static relief_height_tile *tile_at(const relief_height_tiles *tiles, int level, int column, int row)
{
    return &tiles->tiles[tiles->starts[level] + row * tiles->columns[level] + column];
}

static int tiles_along(int samples, int level)
{
    return (int)(ldexp(samples - 0.5, -level) + 0.501) / STEP + 1;
}

static bool lay_out(const loading *work)
{
    relief_height_tiles *tiles = work->tiles;
    const relief_job *job = work->frame->job;
    int levels = work->painter->heights.level_count;
    for (int level = 0; level < levels; level++) {
        tiles->columns[level] = tiles_along(work->shape.width, level);
        tiles->rows[level] = tiles_along(work->shape.height, level);
        tiles->starts[level + 1] =
            tiles->starts[level] + tiles->columns[level] * tiles->rows[level];
    }
    size_t count = (size_t)tiles->starts[levels];
    size_t workers = (size_t)relief_mini(relief_job_threads(job), BATCH);
    tiles->tiles = relief_job_allocate(job, count, sizeof *tiles->tiles, work->error);
    tiles->needed = relief_job_allocate(job, count, sizeof *tiles->needed, work->error);
    tiles->patches = relief_job_allocate(job, BATCH, sizeof *tiles->patches, work->error);
    tiles->canvases = relief_job_allocate_zeroed(job, workers, sizeof(relief_canvas), work->error);
    size_t entries = (size_t)tiles->columns[0] * (size_t)tiles->rows[0] * (size_t)levels;
    int32_t *empty = relief_job_allocate_zeroed(job, entries, sizeof *empty, work->error);
    bool laid = tiles->tiles && tiles->needed && tiles->patches && tiles->canvases && empty;
    if (laid) {
        relief_texture_bind(&tiles->pages, UNIT_TILE_PAGES, GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, tiles->columns[0], tiles->rows[0] * levels, 0,
                     GL_RED_INTEGER, GL_INT, empty);
        tiles->level_count = levels;
    }
    relief_free(empty);
    for (int level = 0; level < tiles->level_count; level++)
        for (int row = 0; row < tiles->rows[level]; row++)
            for (int column = 0; column < tiles->columns[level]; column++)
                *tile_at(tiles, level, column, row) = (relief_height_tile){
                    .level = level, .column = column, .row = row, .slots = {NONE, NONE}};
    return laid;
}

static relief_patch patch_of(const loading *work, const relief_height_tile *tile, int index)
{
    const relief_mipmap *heights = &work->painter->heights;
    double step_x = heights->step_x * (1 << tile->level);
    double step_y = heights->step_y * (1 << tile->level);
    int column = tile->column * STEP - BORDER + index % PATCHES * PATCH_SIDE;
    int row = tile->row * STEP - BORDER + index / PATCHES * PATCH_SIDE;
    return (relief_patch){heights->west + (column + 0.5) * step_x,
                          heights->south + (row + 0.5) * step_y, step_x, step_y};
}

/* A bit for each of a tile's patches that has a texel in a box of its level. */
static uint16_t patches_in(const relief_height_tile *tile, relief_subgrid box)
{
    int mask = 0;
    for (int index = 0; index < PATCHES * PATCHES; index++) {
        int west = tile->column * STEP - BORDER + index % PATCHES * PATCH_SIDE;
        int south = tile->row * STEP - BORDER + index / PATCHES * PATCH_SIDE;
        if (west < box.east && west + PATCH_SIDE > box.west && south < box.north &&
            south + PATCH_SIDE > box.south)
            mask |= 1 << index;
    }
    return (uint16_t)mask;
}

/* The texels of a level that lie within `reach` metres of some samples, or of the map's border. */
static relief_subgrid texels_near(const loading *work, relief_rect rect, double reach, int level)
{
    int across = (int)ceil(reach / work->shape.cell_x);
    int along = (int)ceil(reach / work->shape.cell_y);
    int east = relief_mini(rect.column + rect.width + across, work->shape.width);
    int north = relief_mini(rect.row + rect.height + along, work->shape.height);
    return (relief_subgrid){(relief_maxi(rect.column - across, 0) >> level) - BORDER,
                            (relief_maxi(rect.row - along, 0) >> level) - BORDER,
                            (east >> level) + BORDER + 1, (north >> level) + BORDER + 1};
}

static void mark_stale(const loading *work, relief_change change)
{
    relief_height_tiles *tiles = work->tiles;
    relief_tile_part part = change.heights ? PART_GROUND : PART_PAINT;
    for (int level = 0; level < tiles->level_count; level++) {
        double step = fmax(work->shape.cell_x, work->shape.cell_y) * (1 << level);
        double reach = change.heights ? relief_painter_reach(work->painter, step) : 0;
        relief_subgrid box = texels_near(work, change.rect, reach, level);
        int last_column = relief_mini((box.east + BORDER) / STEP, tiles->columns[level] - 1);
        int last_row = relief_mini((box.north + BORDER) / STEP, tiles->rows[level] - 1);
        for (int row = relief_maxi(box.south - BORDER, 0) / STEP; row <= last_row; row++) {
            for (int column = relief_maxi(box.west - BORDER, 0) / STEP; column <= last_column;
                 column++) {
                relief_height_tile *tile = tile_at(tiles, level, column, row);
                tile->stale[part] |= patches_in(tile, box);
                tile->measured = false;
            }
        }
    }
}

/* Holds all that reads the tile or those under it. */
static relief_box outline_of(const loading *work, const relief_height_tile *tile)
{
    const relief_terrain_shape *shape = &work->shape;
    int step = STEP << tile->level;
    int west = tile->column * step - (2 << tile->level);
    int south = tile->row * step - (2 << tile->level);
    int side = step + (3 << tile->level);
    return (relief_box){
        {relief_maxi(west, 0) * shape->cell_x, relief_maxi(south, 0) * shape->cell_y, 0},
        {relief_mini(west + side, shape->width - 1) * shape->cell_x,
         relief_mini(south + side, shape->height - 1) * shape->cell_y, 0}};
}

static void measure(const loading *work, relief_height_tile *tile)
{
    relief_box box = outline_of(work, tile);
    tile->span = relief_pyramid_bounds(relief_lod_pyramid(work->frame->lod), box.low.x, box.low.y,
                                       box.high.x, box.high.y);
    tile->painted =
        relief_painter_is_painted(work->painter, box.low.x, box.low.y, box.high.x, box.high.y);
    tile->measured = true;
}

static void need(const loading *work, relief_height_tile *tile)
{
    relief_height_tiles *tiles = work->tiles;
    tile->frame = tiles->frame;
    tiles->needed[tiles->needed_count++] = (int)(tile - tiles->tiles);
}

static void visit(const loading *work, relief_height_tile *tile, int planes)
{
    const relief_height_tiles *tiles = work->tiles;
    const relief_frame *frame = work->frame;
    if (!tile->measured)
        measure(work, tile);
    if (tile->span.low > tile->span.high)
        return;
    relief_box box = outline_of(work, tile);
    box.low.z = tile->span.low;
    box.high.z = frame->look->water > tile->span.high ? frame->look->water : tile->span.high;
    relief_bounds bounds = relief_bounds_from_eye(box, frame->view->eye);
    /* The mesh may lie above or below the ground. */
    bounds.half[2] +=
        (float)frame->tolerance * relief_frustum_depths(&frame->frustum, &bounds).high;
    planes = relief_frustum_clip(&frame->frustum, &bounds, planes);
    if (planes == RELIEF_HIDDEN)
        return;
    relief_span depths = relief_frustum_depths(&frame->frustum, &bounds);
    float texel = (float)(1 << tile->level) / work->texels_per_depth;
    bool is_read = tile->level == 0 || depths.high > (0.99F - LEVEL_BLEND) * texel;
    if (is_read && depths.low < 2.01F * texel && tile->frame != tiles->frame)
        need(work, tile);
    for (int k = 0; k < 4 && tile->level > 0 && depths.low < 1.01F * texel; k++) {
        int column = 2 * tile->column + k % 2;
        int row = 2 * tile->row + k / 2;
        if (column < tiles->columns[tile->level - 1] && row < tiles->rows[tile->level - 1])
            visit(work, tile_at(tiles, tile->level - 1, column, row), planes);
    }
}

/* The last level's one tile is always there, for what lacks a finer one. */
static void find_needed(loading *work)
{
    relief_height_tiles *tiles = work->tiles;
    tiles->frame++;
    tiles->needed_count = 0;
    work->texels_per_depth =
        tiles->coarsening * WIDEST_TEXEL /
        (float)(work->frame->view->focal * sqrt(work->shape.cell_x * work->shape.cell_y));
    relief_height_tile *top = tile_at(tiles, tiles->level_count - 1, 0, 0);
    need(work, top);
    visit(work, top, RELIEF_ALL_PLANES);
}

static void store_entry(const relief_height_tiles *tiles, const relief_height_tile *tile)
{
    int32_t entry = tile->slots[PART_GROUND] == NONE
                        ? 0
                        : (tile->slots[PART_PAINT] + 1) << 16 | (tile->slots[PART_GROUND] + 1);
    relief_texture_use(tiles->pages, UNIT_TILE_PAGES);
    glTexSubImage2D(GL_TEXTURE_2D, 0, tile->column, tile->level * tiles->rows[0] + tile->row, 1, 1,
                    GL_RED_INTEGER, GL_INT, &entry);
}

static void free_slot(relief_height_tiles *tiles, relief_tile_part part, int slot)
{
    int *holder = &tiles->slots[part].holders[slot];
    if (*holder == NONE)
        return;
    tiles->tiles[*holder].slots[part] = NONE;
    store_entry(tiles, &tiles->tiles[*holder]);
    *holder = NONE;
}

/* Slots are taken in turn, which spares the newest, passing over those in use. */
static void take_slot(const loading *work, relief_height_tile *tile, relief_tile_part part)
{
    relief_height_tiles *tiles = work->tiles;
    relief_tile_slots *slots = &tiles->slots[part];
    int slot = 0;
    do {
        slot = slots->next;
        slots->next = (slot + 1) % slots->count;
    } while (slots->holders[slot] != NONE &&
             tiles->tiles[slots->holders[slot]].frame == tiles->frame);
    free_slot(tiles, part, slot);
    slots->holders[slot] = (int)(tile - tiles->tiles);
    tile->slots[part] = slot;
    relief_rect map = {0, 0, work->shape.width, work->shape.height};
    tile->stale[part] = patches_in(tile, texels_near(work, map, 0, tile->level));
    store_entry(tiles, tile);
}

static void make_array(GLuint *texture, relief_texture_unit unit, bool floats, int layers)
{
    relief_texture_bind(texture, unit, floats ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, floats ? GL_R32F : GL_RGBA8, SIDE, SIDE, layers, 0,
                 floats ? GL_RED : GL_RGBA, floats ? GL_FLOAT : GL_UNSIGNED_BYTE, NULL);
}

/* Makes a part's textures anew, and empty. */
static bool resize(const loading *work, relief_tile_part part, int count)
{
    relief_height_tiles *tiles = work->tiles;
    relief_tile_slots *slots = &tiles->slots[part];
    for (int slot = 0; slot < slots->count; slot++)
        free_slot(tiles, part, slot);
    relief_free(slots->holders);
    *slots = (relief_tile_slots){
        .holders = relief_job_allocate(work->frame->job, (size_t)count, sizeof(int), work->error)};
    if (!slots->holders)
        return false;
    for (; slots->count < count; slots->count++)
        slots->holders[slots->count] = NONE;
    if (part == PART_GROUND) {
        make_array(&tiles->heights, UNIT_TILE_HEIGHTS, true, count);
        make_array(&tiles->maps, UNIT_TILE_MAPS, false, count);
    } else {
        make_array(&tiles->paint, UNIT_TILE_PAINT, false, PAINT_LAYERS * count);
    }
    return relief_gl_check("making room for the ground", work->error);
}

static void make_patch(void *context, int item, int worker)
{
    const loading *work = context;
    const relief_painter *painter = work->painter;
    relief_tile_patch *made = &work->tiles->patches[item];
    relief_canvas *canvas = &work->tiles->canvases[worker];
    relief_patch patch = patch_of(work, made->tile, made->index);
    if (made->part == PART_GROUND) {
        relief_painter_texels(painter, &patch, work->frame->job, canvas, made->heights,
                              made->texels[0]);
        return;
    }
    for (size_t layer = 0; layer < PAINT_LAYERS; layer++) {
        const relief_mipmap *four =
            layer < 2 ? painter->paint.layers + 4 * layer : painter->paint.color;
        relief_texel_source sources[4] = {{four, 0}, {four + 1, 0}, {four + 2, 0}, {four + 3, 0}};
        relief_mipmap_texels(sources, &patch, work->frame->job, canvas, made->texels[layer]);
    }
}

static void store_patch(const relief_tile_patch *made, int layer, GLenum format, GLenum type,
                        const void *texels)
{
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, made->index % PATCHES * PATCH_SIDE,
                    made->index / PATCHES * PATCH_SIDE, layer, PATCH_SIDE, PATCH_SIDE, 1, format,
                    type, texels);
}

static void load_patches(loading *work)
{
    const relief_height_tiles *tiles = work->tiles;
    relief_job job = *work->frame->job;
    /* A few are done sooner than threads can be woken. */
    job.threads = work->patch_count > BATCH / 2 ? relief_mini(relief_job_threads(&job), BATCH) : 1;
    relief_parallel_for(&job, work->patch_count, make_patch, work);
    for (int k = 0; k < work->patch_count; k++) {
        const relief_tile_patch *made = &tiles->patches[k];
        int slot = made->tile->slots[made->part];
        if (made->part == PART_GROUND) {
            relief_texture_use(tiles->heights, UNIT_TILE_HEIGHTS);
            store_patch(made, slot, GL_RED, GL_FLOAT, made->heights);
            relief_texture_use(tiles->maps, UNIT_TILE_MAPS);
            store_patch(made, slot, GL_RGBA, GL_UNSIGNED_BYTE, made->texels[0]);
            continue;
        }
        relief_texture_use(tiles->paint, UNIT_TILE_PAINT);
        for (int layer = 0; layer < PAINT_LAYERS; layer++)
            store_patch(made, PAINT_LAYERS * slot + layer, GL_RGBA, GL_UNSIGNED_BYTE,
                        made->texels[layer]);
    }
    work->patch_count = 0;
}

static void load(loading *work, relief_height_tile *tile, relief_tile_part part)
{
    if (tile->slots[part] == NONE)
        take_slot(work, tile, part);
    for (int left = tile->stale[part]; left; left &= left - 1) {
        relief_tile_patch *patch = &work->tiles->patches[work->patch_count++];
        patch->tile = tile;
        patch->part = part;
        patch->index = __builtin_ctz((unsigned)left);
        if (work->patch_count == BATCH)
            load_patches(work);
    }
    tile->stale[part] = 0;
}

/* Adds whole levels to what is needed, coarsest first, so that most frames to come load nothing. */
static void stock(const loading *work, int most)
{
    relief_height_tiles *tiles = work->tiles;
    tiles->stocked = true;
    int end = tiles->starts[tiles->level_count];
    for (int level = tiles->level_count - 1; level >= 0; level--) {
        int lacking = 0;
        for (int k = tiles->starts[level]; k < end; k++)
            lacking += tiles->tiles[k].frame != tiles->frame;
        if (tiles->needed_count + lacking > most)
            return;
        for (int k = tiles->starts[level]; k < end; k++)
            if (tiles->tiles[k].frame != tiles->frame)
                need(work, &tiles->tiles[k]);
    }
}

static int count_painted(const relief_height_tiles *tiles)
{
    int count = 0;
    for (int k = 0; k < tiles->needed_count; k++)
        count += tiles->tiles[tiles->needed[k]].painted;
    return count;
}

/* Lists the frame's tiles, and makes room for them. */
static bool plan(loading *work)
{
    relief_height_tiles *tiles = work->tiles;
    int most = work->frame->driver->most_layers;
    tiles->coarsening = 1;
    for (find_needed(work);
         tiles->needed_count > most || PAINT_LAYERS * count_painted(tiles) > most;
         find_needed(work))
        tiles->coarsening *= 1.2F;
    int all = tiles->starts[tiles->level_count];
    int room = tiles->needed_count + tiles->needed_count / 2;
    if (work->frame->more_to_come && work->frame->driver->on_gpu)
        room = relief_maxi(room, STOCKED_TILES);
    room = relief_mini(relief_mini(room, all), most);
    if (work->frame->more_to_come && work->frame->driver->on_gpu && !tiles->stocked &&
        count_painted(tiles) == 0)
        stock(work, room);
    int painted = count_painted(tiles);
    return (tiles->needed_count <= tiles->slots[PART_GROUND].count ||
            resize(work, PART_GROUND, room)) &&
           (painted <= tiles->slots[PART_PAINT].count ||
            resize(work, PART_PAINT, relief_mini(2 * painted + 8, most / PAINT_LAYERS)));
}

bool relief_height_tiles_prepare(relief_height_tiles *tiles, const relief_painter *painter,
                                 const relief_frame *frame, relief_error *error)
{
    loading work = {.tiles = tiles,
                    .painter = painter,
                    .frame = frame,
                    .shape = relief_terrain_get_shape(frame->terrain),
                    .error = error};
    if (!tiles->level_count && !lay_out(&work)) {
        relief_height_tiles_release(tiles);
        return false;
    }
    relief_change change = {{0, 0, work.shape.width, work.shape.height}, true};
    if (tiles->revision != painter->revision)
        mark_stale(&work, change);
    tiles->revision = painter->revision;
    while (relief_terrain_next_change(frame->terrain, &tiles->seen_changes, &change)) {
        mark_stale(&work, change);
        /* A view that fell behind has missed paint too. */
        if (change.rect.width == work.shape.width && change.rect.height == work.shape.height)
            mark_stale(&work, (relief_change){change.rect, !change.heights});
    }
    if (!plan(&work)) {
        relief_height_tiles_release(tiles);
        return false;
    }
    for (int k = 0; k < tiles->needed_count; k++) {
        relief_height_tile *tile = &tiles->tiles[tiles->needed[k]];
        load(&work, tile, PART_GROUND);
        if (tile->painted)
            load(&work, tile, PART_PAINT);
        else if (tile->slots[PART_PAINT] != NONE)
            free_slot(tiles, PART_PAINT, tile->slots[PART_PAINT]);
    }
    load_patches(&work);
    return true;
}

void relief_height_tiles_use(const relief_height_tiles *tiles, const relief_frame *frame,
                             GLuint program)
{
    relief_texture_use(tiles->heights, UNIT_TILE_HEIGHTS);
    relief_texture_use(tiles->maps, UNIT_TILE_MAPS);
    relief_texture_use(tiles->pages, UNIT_TILE_PAGES);
    if (tiles->paint)
        relief_texture_use(tiles->paint, UNIT_TILE_PAINT);
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    relief_vec3 eye = frame->view->eye;
    int sample[2];
    relief_frame_eye_sample(frame, sample);
    glUniform4i(relief_uniform(program, "tile_grid"), sample[0], sample[1], tiles->level_count - 1,
                tiles->rows[0]);
    glUniform4f(relief_uniform(program, "tile_cells"), (float)(1 / shape.cell_x),
                (float)(1 / shape.cell_y), (float)(eye.x / shape.cell_x - sample[0]),
                (float)(eye.y / shape.cell_y - sample[1]));
    glUniform2f(relief_uniform(program, "last_sample"), (float)(shape.width - 1),
                (float)(shape.height - 1));
    glUniform2f(relief_uniform(program, "tile_levels"), WIDEST_TEXEL * tiles->coarsening,
                1 / LEVEL_BLEND);
}

void relief_height_tiles_release(relief_height_tiles *tiles)
{
    const GLuint textures[] = {tiles->heights, tiles->maps, tiles->paint, tiles->pages};
    glDeleteTextures(RELIEF_COUNT_OF(textures), textures);
    for (int part = 0; part < TILE_PARTS; part++)
        relief_free(tiles->slots[part].holders);
    relief_free(tiles->tiles);
    relief_free(tiles->needed);
    relief_free(tiles->canvases);
    relief_free(tiles->patches);
    *tiles = (relief_height_tiles){0};
}
