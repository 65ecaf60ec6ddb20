#include "base/memory.h"
#include "shading/ground_painter.h"
#include "terrain/packed_edits.h"
#include "terrain/terrain.h"

#include <string.h>

relief_edits_header relief_edits_header_of(const relief_terrain *terrain)
{
    const relief_field *field = terrain->field;
    bool endless = relief_field_is_endless(field);
    return (relief_edits_header){.signature = RELIEF_EDITS_SIGNATURE,
                                 .version = RELIEF_EDITS_VERSION,
                                 .width = endless ? 0 : field->width,
                                 .height = endless ? 0 : field->height,
                                 .cell_x = field->cell_x,
                                 .cell_y = field->cell_y,
                                 .scale = terrain->scale};
}

typedef struct key_list {
    uint64_t *keys;
    size_t count, capacity;
} key_list;

static bool add_keys(key_list *list, const relief_tile_map *map, const relief_job *job,
                     relief_error *error)
{
    if (!map || map->count == 0)
        return true;
    if (!relief_job_reserve(job, &list->keys, &list->capacity, list->count + map->count,
                            sizeof *list->keys, error))
        return false;
    for (size_t k = 0; k < map->capacity; k++)
        if (map->slots[k].value)
            list->keys[list->count++] = map->slots[k].key;
    return true;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* In order, so that the same edits make the same bytes. A square is there for each of its parts. */
static bool list_squares(const relief_terrain *terrain, key_list *list, relief_error *error)
{
    const relief_painting *painting = &terrain->painting;
    bool done = add_keys(list, &terrain->edited, &painting->job, error);
    for (int channel = 0; done && channel < PAINT_CHANNELS; channel++)
        done = add_keys(list, relief_paint_blocks(&painting->painter->paint, channel),
                        &painting->job, error);
    if (done && list->keys)
        qsort(list->keys, list->count, sizeof *list->keys, compare_keys);
    return done;
}

static const uint8_t *find_paint(const relief_terrain *terrain, int channel, relief_node square)
{
    const relief_tile_map *blocks = relief_paint_blocks(&terrain->painting.painter->paint, channel);
    return blocks ? relief_tile_map_find(blocks, square) : NULL;
}

/* Returns its size, which is 0 if it has no parts. Writes it unless `out` is NULL. */
static size_t pack_square(const relief_terrain *terrain, relief_node square, uint8_t *out)
{
    relief_packed_square head = {square.column, square.row,
                                 .has_heights = relief_terrain_is_written(terrain, square)};
    for (int channel = 0; channel < PAINT_CHANNELS; channel++)
        head.channels |= (uint32_t)(find_paint(terrain, channel, square) != NULL) << channel;
    size_t parts = relief_packed_parts_size(&head);
    if (!out || parts == 0)
        return parts ? sizeof head + parts : 0;
    uint8_t *at = out + sizeof head;
    if (head.has_heights) {
        relief_square_heights heights;
        relief_terrain_read(terrain, relief_rect_of(relief_block_samples(square)), heights);
        memcpy(at, heights, sizeof heights);
        at += sizeof heights;
        head.first_mean = relief_terrain_first_mean(terrain, square);
    }
    for (int channel = 0; channel < PAINT_CHANNELS; channel++) {
        if (head.channels >> channel & 1) {
            memcpy(at, find_paint(terrain, channel, square), PAINT_BLOCK_BYTES);
            at += PAINT_BLOCK_BYTES;
        }
    }
    memcpy(out, &head, sizeof head);
    return sizeof head + parts;
}

/* Returns the size of it all. Writes it unless `out` is NULL. */
static size_t pack(const relief_terrain *terrain, const key_list *list, uint8_t *out)
{
    relief_edits_header header = relief_edits_header_of(terrain);
    size_t size = sizeof header;
    for (size_t k = 0; k < list->count; k++) {
        if (k > 0 && list->keys[k] == list->keys[k - 1])
            continue;
        size_t more =
            pack_square(terrain, relief_node_of_key(list->keys[k]), out ? out + size : NULL);
        header.square_count += more > 0;
        size += more;
    }
    if (!out)
        return size;
    memcpy(out, &header, sizeof header);
    header.checksum = relief_edits_checksum(out, size);
    memcpy(out, &header, sizeof header);
    return size;
}

void *relief_terrain_pack_edits(const relief_terrain *terrain, size_t *size, relief_error *error)
{
    key_list list = {0};
    uint8_t *bytes = NULL;
    if (list_squares(terrain, &list, error)) /* On the C heap, for the caller's free(). */
        bytes = relief_allocate(pack(terrain, &list, NULL), 1, error);
    if (bytes)
        *size = pack(terrain, &list, bytes);
    relief_free(list.keys);
    return bytes;
}
