#include "gl/high/texture_tiles.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "gl/program.h"

/* Entries along a level of the page table. On a wider image it wraps around. */
enum { TABLE_SIDE = 128 };

enum {
    SIDE = TEXTURE_TILE_SIDE,
    /* Along a layer of the atlas. As its side is a power of two, all slots round places alike. */
    LAYER_SLOTS = 4,
    SLOTS_A_LAYER = LAYER_SLOTS * LAYER_SLOTS,
    MOST_SLOTS = (1 << 14) - 1,
    PIXELS_A_SLOT = 1500, /* The first atlas has room for most views of its size. */
    BATCH = 64,           /* Tiles that are read at once. */
    BATCHES_A_FRAME = 2   /* That does not wait. */
};

/* Texels of up to so many pixels pass with no note. */
#define UNTOLD_COARSENING 1.5F

typedef struct loading {
    relief_texture_tiles *tiles;
    relief_streamed_texture *texture;
    relief_node nodes[BATCH];
    const relief_texture_tile *held[BATCH];
    int count;
} loading;

/* The slot, counted from 1, and how many laps around the table the tile's column and row are. */
static int32_t entry_of(const relief_texture_tiles *tiles, const relief_texture_slot *slot)
{
    return ((int)(slot - tiles->slots) + 1) | slot->node.column / TABLE_SIDE << 14 |
           slot->node.row / TABLE_SIDE << 22;
}

static int count_tiles(const relief_streamed_texture *texture)
{
    double count = 0;
    for (int level = 0; level < texture->level_count; level++)
        count += (double)relief_texture_tiles_along(texture->source.width, level) *
                 relief_texture_tiles_along(texture->source.height, level);
    return (int)fmin(count, MOST_SLOTS);
}

/* Makes the atlas anew, and empty. */
static bool resize(relief_texture_tiles *tiles, const relief_frame *frame, int count,
                   relief_error *error)
{
    relief_free(tiles->slots);
    relief_tile_map_release(&tiles->filled);
    tiles->slot_count = count;
    tiles->next_slot = 0;
    tiles->slots =
        relief_job_allocate_zeroed(frame->job, (size_t)count, sizeof *tiles->slots, error);
    if (!tiles->slots || !relief_tile_map_reserve(&tiles->filled, (size_t)count, frame->job, error))
        return false;
    relief_texture_bind(&tiles->atlas, UNIT_DRAPE_TILES, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, LAYER_SLOTS * SIDE, LAYER_SLOTS * SIDE,
                 (count - 1) / SLOTS_A_LAYER + 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return relief_gl_check("making room for the texture", error);
}

/* Lists the frame's tiles, and makes room for them. */
static bool plan(relief_texture_tiles *tiles, const relief_frame *frame, relief_error *error)
{
    const relief_streamed_texture *texture = frame->look->streamed_texture;
    int most = (int)fmin(texture->view_bytes / (4 * SIDE * SIDE),
                         SLOTS_A_LAYER * frame->driver->most_layers);
    most = relief_mini(most, count_tiles(texture));
    if (!relief_texture_needs_find(&tiles->needs, frame, (size_t)most, error))
        return false;
    if (tiles->needs.coarsening > UNTOLD_COARSENING && !tiles->told_of_coarsening) {
        tiles->told_of_coarsening = true;
        relief_job_note(frame->job,
                        "`memory` is too small for this view, whose texture is blurred");
    }
    int needed = (int)tiles->needs.count;
    if (needed <= tiles->slot_count)
        return true;
    double likely = (double)frame->view->width * frame->view->height / PIXELS_A_SLOT;
    double room = frame->more_to_come ? fmax(1.5 * needed, likely) : 1.125 * needed;
    return resize(tiles, frame, (int)fmin(room, most), error);
}

static bool is_needed(const relief_texture_tiles *tiles, const relief_texture_slot *slot)
{
    return slot->filled && relief_tile_map_find(&tiles->needs.listed, slot->node);
}

/* Slots are taken in turn, which spares the newest, passing over those in use. */
static void store_tile(relief_texture_tiles *tiles, const relief_texture_tile *tile)
{
    relief_texture_slot *slot = NULL;
    do {
        slot = &tiles->slots[tiles->next_slot];
        tiles->next_slot = (tiles->next_slot + 1) % tiles->slot_count;
    } while (is_needed(tiles, slot));
    if (slot->filled)
        relief_tile_map_remove(&tiles->filled, slot->node);
    *slot = (relief_texture_slot){tile->tree.node, .filled = true};
    relief_tile_map_add(&tiles->filled, slot->node, slot);
    div_t at = div((int)(slot - tiles->slots), SLOTS_A_LAYER);
    relief_texture_use(tiles->atlas, UNIT_DRAPE_TILES);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, at.rem % LAYER_SLOTS * SIDE,
                    at.rem / LAYER_SLOTS * SIDE, at.quot, SIDE, SIDE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    tile->pixels);
}

static void hold_tile(void *context, int item, int worker)
{
    (void)worker;
    loading *work = context;
    work->held[item] = relief_texture_hold(work->texture, work->nodes[item]);
}

static bool load_batch(loading *work, const relief_frame *frame, relief_error *error)
{
    const relief_job *job = frame->options->complete ? frame->job : &work->texture->job;
    relief_parallel_for(job, work->count, hold_tile, work);
    bool done = true;
    for (int k = 0; k < work->count; k++) {
        done &= work->held[k] != NULL;
        if (!work->held[k])
            continue;
        store_tile(work->tiles, work->held[k]);
        relief_texture_let_go(work->texture, work->held[k]);
    }
    bool full = work->count == BATCH;
    work->count = 0;
    return done ? !full || relief_job_progress(job, "drawing", 0, error)
                : relief_fail_memory(error);
}

static bool load(relief_texture_tiles *tiles, const relief_frame *frame, bool *settled,
                 relief_error *error)
{
    loading work = {.tiles = tiles, .texture = frame->look->streamed_texture};
    relief_texture_wishes wishes = {0};
    int left = BATCHES_A_FRAME * BATCH;
    for (size_t k = 0; k < tiles->needs.count; k++) {
        relief_node node = tiles->needs.nodes[k];
        if (relief_tile_map_find(&tiles->filled, node))
            continue;
        if (!frame->options->complete &&
            (!relief_texture_has(work.texture, node, &wishes) || left-- <= 0)) {
            *settled = false;
            continue;
        }
        work.nodes[work.count++] = node;
        if (work.count == BATCH && !load_batch(&work, frame, error))
            return false;
    }
    return load_batch(&work, frame, error) &&
           relief_texture_ask(work.texture, &wishes, frame->job, error);
}

/* The shader sees only what this frame needs, so a complete picture depends on no earlier one. */
static bool show_needed(relief_texture_tiles *tiles, const relief_frame *frame, relief_error *error)
{
    bool changed = false;
    for (relief_texture_slot *slot = tiles->slots; slot < tiles->slots + tiles->slot_count;
         slot++) {
        bool needed = is_needed(tiles, slot);
        changed |= slot->shown != needed;
        slot->shown = needed;
    }
    if (!changed)
        return true;
    int rows = frame->look->streamed_texture->level_count * TABLE_SIDE;
    int32_t(*table)[TABLE_SIDE] =
        relief_job_allocate_zeroed(frame->job, (size_t)rows, sizeof *table, error);
    if (!table)
        return false;
    for (size_t k = 0; k < tiles->needs.count; k++) {
        relief_node node = tiles->needs.nodes[k];
        const relief_texture_slot *slot = relief_tile_map_find(&tiles->filled, node);
        if (slot)
            table[node.level * TABLE_SIDE + node.row % TABLE_SIDE][node.column % TABLE_SIDE] =
                entry_of(tiles, slot);
    }
    bool is_new = !tiles->pages;
    relief_texture_bind(&tiles->pages, UNIT_DRAPE, GL_NEAREST, GL_CLAMP_TO_EDGE);
    if (is_new)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, TABLE_SIDE, rows, 0, GL_RED_INTEGER, GL_INT, table);
    else
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TABLE_SIDE, rows, GL_RED_INTEGER, GL_INT, table);
    relief_free(table);
    return true;
}

bool relief_texture_tiles_prepare(relief_texture_tiles *tiles, const relief_frame *frame,
                                  bool *settled, relief_error *error)
{
    relief_streamed_texture *texture = frame->look->streamed_texture;
    tiles->texture = texture;
    if (relief_texture_collect(texture, error) && plan(tiles, frame, error) &&
        load(tiles, frame, settled, error) && show_needed(tiles, frame, error))
        return true;
    relief_texture_tiles_release(tiles);
    return false;
}

void relief_texture_tiles_use(const relief_texture_tiles *tiles, const relief_frame *frame,
                              GLuint program)
{
    const relief_look *look = frame->look;
    const relief_streamed_texture *texture = look->streamed_texture;
    GLuint atlas = tiles->atlas;
    relief_texture_bind(&atlas, UNIT_DRAPE_TILES,
                        look->texture_filter == RELIEF_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR,
                        GL_CLAMP_TO_EDGE);
    relief_texture_use(tiles->pages, UNIT_DRAPE);
    glUniform4f(glGetUniformLocation(program, "drape_levels"), (float)texture->source.width,
                (float)texture->source.height, (float)(texture->level_count - 1),
                tiles->needs.texels_per_metre);
    glUniform1i(glGetUniformLocation(program, "drape_wrap"),
                look->texture_repeat > 1 ? (int)look->texture_wrap : RELIEF_WRAP_CLAMP);
}

void relief_texture_tiles_release(relief_texture_tiles *tiles)
{
    const GLuint textures[] = {tiles->atlas, tiles->pages};
    glDeleteTextures(RELIEF_COUNT_OF(textures), textures);
    relief_texture_needs_release(&tiles->needs);
    relief_tile_map_release(&tiles->filled);
    relief_free(tiles->slots);
    *tiles = (relief_texture_tiles){0};
}
