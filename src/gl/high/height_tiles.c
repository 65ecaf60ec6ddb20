#include "gl/high/height_tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "gl/program.h"
#include "gl/texture.h"
#include "shading/texels.h"
#include "terrain/terrain.h"

enum { BATCH = 32 };
enum { STOCKED_TILES = 420 /* All of 4097² samples, in 220 MB. */, PAINT_LAYERS = 3 };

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
    int patch_count;
    relief_error *error;
} loading;

static int page_rows(const relief_height_tiles *tiles)
{
    return relief_mini(tiles->levels.rows[0], PAGE_SIDE);
}

static bool lay_out(const loading *work)
{
    relief_height_tiles *tiles = work->tiles;
    const relief_job *job = work->frame->job;
    relief_height_levels_lay_out(&tiles->levels, work->frame);
    size_t workers = (size_t)relief_mini(relief_job_threads(job), BATCH);
    tiles->patches = relief_job_allocate(job, BATCH, sizeof *tiles->patches, work->error);
    tiles->canvases = relief_job_allocate_zeroed(job, workers, sizeof(relief_canvas), work->error);
    int columns = relief_mini(tiles->levels.columns[0], PAGE_SIDE);
    int rows = page_rows(tiles) * tiles->levels.level_count;
    int32_t *empty =
        relief_job_allocate_zeroed(job, (size_t)columns * (size_t)rows, sizeof *empty, work->error);
    bool laid = tiles->patches && tiles->canvases && empty;
    if (laid) {
        relief_texture_bind(&tiles->pages, UNIT_TILE_PAGES, GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, columns, rows, 0, GL_RED_INTEGER, GL_INT, empty);
    }
    relief_free(empty);
    return laid;
}

static void store_entry(const relief_height_tiles *tiles, const relief_height_tile *tile)
{
    int32_t entry = tile->slots[PART_GROUND] == NO_SLOT
                        ? 0
                        : (tile->slots[PART_PAINT] + 1) << 16 | (tile->slots[PART_GROUND] + 1);
    relief_texture_use(tiles->pages, UNIT_TILE_PAGES);
    glTexSubImage2D(GL_TEXTURE_2D, 0, tile->column % PAGE_SIDE,
                    tile->level * page_rows(tiles) + tile->row % PAGE_SIDE, 1, 1, GL_RED_INTEGER,
                    GL_INT, &entry);
}

static void free_slot(relief_height_tiles *tiles, relief_tile_part part, int slot)
{
    relief_height_tile *holder = tiles->slots[part].holders[slot];
    if (!holder)
        return;
    holder->slots[part] = NO_SLOT;
    store_entry(tiles, holder);
    tiles->slots[part].holders[slot] = NULL;
}

/* Takes the slots from any other tile that has the same entry of the page table. */
static void claim_entry(relief_height_tiles *tiles, const relief_height_tile *tile)
{
    for (int part = 0; part < TILE_PARTS; part++) {
        for (int slot = 0; slot < tiles->slots[part].count; slot++) {
            const relief_height_tile *other = tiles->slots[part].holders[slot];
            if (other && other != tile && other->level == tile->level &&
                (other->column - tile->column) % PAGE_SIDE == 0 &&
                (other->row - tile->row) % PAGE_SIDE == 0)
                free_slot(tiles, part, slot);
        }
    }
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
    } while (slots->holders[slot] && slots->holders[slot]->frame == tiles->levels.frame);
    free_slot(tiles, part, slot);
    claim_entry(tiles, tile);
    slots->holders[slot] = tile;
    tile->slots[part] = slot;
    tile->stale[part] = relief_height_tile_patches(tile, work->frame);
    store_entry(tiles, tile);
}

/* `format` is GL_R32F, GL_RGBA8 or GL_R8. */
static void make_array(GLuint *texture, relief_texture_unit unit, GLint format, int layers)
{
    bool floats = format == GL_R32F;
    relief_texture_bind(texture, unit, floats ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, TILE_TEXELS, TILE_TEXELS, layers, 0,
                 format == GL_RGBA8 ? GL_RGBA : GL_RED, floats ? GL_FLOAT : GL_UNSIGNED_BYTE, NULL);
}

/* Makes a part's textures anew, and empty. */
static bool resize(const loading *work, relief_tile_part part, int count)
{
    relief_height_tiles *tiles = work->tiles;
    relief_tile_slots *slots = &tiles->slots[part];
    for (int slot = 0; slot < slots->count; slot++)
        free_slot(tiles, part, slot);
    relief_free((void *)slots->holders);
    *slots = (relief_tile_slots){.holders = (relief_height_tile **)relief_job_allocate_zeroed(
                                     work->frame->job, (size_t)count, sizeof(void *), work->error)};
    if (!slots->holders)
        return false;
    slots->count = count;
    if (part == PART_GROUND) {
        make_array(&tiles->heights, UNIT_TILE_HEIGHTS, GL_R32F, count);
        make_array(&tiles->maps, UNIT_TILE_MAPS, GL_RGBA8, count);
        if (work->painter->paged)
            make_array(&tiles->shadows, UNIT_TILE_SHADOWS, GL_R8, count);
    } else {
        make_array(&tiles->paint, UNIT_TILE_PAINT, GL_RGBA8, PAINT_LAYERS * count);
    }
    return relief_gl_check("making room for the ground", work->error);
}

static void make_patch(void *context, int item, int worker)
{
    const loading *work = context;
    const relief_painter *painter = work->painter;
    relief_tile_patch *made = &work->tiles->patches[item];
    relief_canvas *canvas = &work->tiles->canvases[worker];
    relief_patch patch = relief_height_tile_patch(made->tile, made->index, work->frame);
    if (made->part == PART_GROUND) {
        relief_painter_texels(painter, &patch, work->frame->job, canvas, made->heights,
                              made->texels[0]);
        if (painter->paged)
            relief_shadow_texels(painter, &patch, work->frame->job, canvas, made->texels[1]);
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
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, made->index % TILE_PATCHES * PATCH_SIDE,
                    made->index / TILE_PATCHES * PATCH_SIDE, layer, PATCH_SIDE, PATCH_SIDE, 1,
                    format, type, texels);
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
            if (tiles->shadows) {
                relief_texture_use(tiles->shadows, UNIT_TILE_SHADOWS);
                store_patch(made, slot, GL_RED, GL_UNSIGNED_BYTE, made->texels[1]);
            }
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
    if (tile->slots[part] == NO_SLOT)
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

/* Lists the frame's tiles, and makes room for them. */
static bool plan(const loading *work)
{
    relief_height_tiles *tiles = work->tiles;
    relief_height_levels *levels = &tiles->levels;
    const relief_frame *frame = work->frame;
    int most = frame->driver->most_layers;
    for (tiles->coarsening = 1;; tiles->coarsening *= 1.2F) {
        if (!relief_height_levels_find(levels, frame, tiles->coarsening, work->error))
            return false;
        if (levels->needed_count <= most && !levels->wraps &&
            PAINT_LAYERS * relief_height_levels_count_painted(levels) <= most)
            break;
    }
    bool ahead = frame->more_to_come && frame->driver->on_gpu;
    int spare = levels->needed_count / (frame->more_to_come ? 2 : 8);
    int room = relief_maxi(levels->needed_count + spare, ahead ? STOCKED_TILES : 0);
    room = relief_mini((int)fmin(room, levels->tile_count), most);
    if (ahead && !tiles->stocked && !work->painter->paged &&
        relief_height_levels_count_painted(levels) == 0) {
        if (!relief_height_levels_stock(levels, frame, room, work->error))
            return false;
        tiles->stocked = true;
    }
    if (levels->needed_count > tiles->slots[PART_GROUND].count && !resize(work, PART_GROUND, room))
        return false;
    int painted = relief_height_levels_count_painted(levels);
    return painted <= tiles->slots[PART_PAINT].count ||
           resize(work, PART_PAINT, relief_mini(2 * painted + 8, most / PAINT_LAYERS));
}

bool relief_height_tiles_prepare(relief_height_tiles *tiles, const relief_painter *painter,
                                 const relief_frame *frame, relief_error *error)
{
    loading work = {.tiles = tiles, .painter = painter, .frame = frame, .error = error};
    if (!tiles->pages && !lay_out(&work)) {
        relief_height_tiles_release(tiles);
        return false;
    }
    relief_height_levels_follow(&tiles->levels, frame);
    if (!plan(&work)) {
        relief_height_tiles_release(tiles);
        return false;
    }
    for (int k = 0; k < tiles->levels.needed_count; k++) {
        relief_height_tile *tile = tiles->levels.needed[k];
        load(&work, tile, PART_GROUND);
        if (tile->painted)
            load(&work, tile, PART_PAINT);
        else if (tile->slots[PART_PAINT] != NO_SLOT)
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
    if (tiles->shadows)
        relief_texture_use(tiles->shadows, UNIT_TILE_SHADOWS);
    relief_terrain_shape shape = relief_terrain_get_shape(frame->terrain);
    relief_vec3 eye = frame->view->eye;
    int sample[2];
    relief_frame_eye_sample(frame, sample);
    glUniform4i(glGetUniformLocation(program, "tile_grid"), sample[0], sample[1],
                tiles->levels.level_count - 1, page_rows(tiles));
    glUniform4f(glGetUniformLocation(program, "tile_cells"), (float)(1 / shape.cell_x),
                (float)(1 / shape.cell_y), (float)(eye.x / shape.cell_x - sample[0]),
                (float)(eye.y / shape.cell_y - sample[1]));
    glUniform2f(glGetUniformLocation(program, "last_sample"), (float)(shape.width - 1),
                (float)(shape.height - 1));
    glUniform2f(glGetUniformLocation(program, "tile_levels"), WIDEST_TEXEL * tiles->coarsening,
                1 / LEVEL_BLEND);
}

void relief_height_tiles_release(relief_height_tiles *tiles)
{
    const GLuint textures[] = {tiles->heights, tiles->maps, tiles->paint, tiles->pages,
                               tiles->shadows};
    glDeleteTextures(RELIEF_COUNT_OF(textures), textures);
    for (int part = 0; part < TILE_PARTS; part++)
        relief_free((void *)tiles->slots[part].holders);
    relief_height_levels_release(&tiles->levels);
    relief_free(tiles->canvases);
    relief_free(tiles->patches);
    *tiles = (relief_height_tiles){0};
}
