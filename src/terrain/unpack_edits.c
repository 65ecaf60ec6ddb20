/* Packed edits are read twice: to check them all, and then to make them. */
#include "base/report.h"
#include "shading/ground_painter.h"
#include "terrain/packed_edits.h"
#include "terrain/probe.h"
#include "terrain/rect.h"
#include "terrain/terrain.h"

#include <stdio.h>
#include <string.h>

/* Metres by which a square's mean may differ, as it does after the heights have been rounded. */
#define SAME_MEAN(mean) (1e-3 + 1e-5 * fabs(mean))

typedef struct unpacking {
    relief_terrain *terrain;
    relief_edits_header header;
    const uint8_t *at, *end;
    relief_error *error;
} unpacking;

static bool fail_damaged(const unpacking *work)
{
    return relief_fail(work->error, RELIEF_ERROR_DATA, "the edits are damaged or cut short");
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 1e-6 * b;
}

enum { DESCRIPTION_SIZE = 96 };

static const char *describe_grid(const relief_edits_header *header, char text[DESCRIPTION_SIZE])
{
    if (header->width == 0)
        snprintf(text, DESCRIPTION_SIZE, "with no edge and cells of %gx%g m", header->cell_x,
                 header->cell_y);
    else
        snprintf(text, DESCRIPTION_SIZE, "of %dx%d samples with cells of %gx%g m", header->width,
                 header->height, header->cell_x, header->cell_y);
    return text;
}

static bool read_header(unpacking *work)
{
    relief_edits_header own = relief_edits_header_of(work->terrain);
    relief_edits_header *header = &work->header;
    if ((size_t)(work->end - work->at) < sizeof *header ||
        memcmp(work->at, own.signature, sizeof own.signature) != 0)
        return relief_fail(work->error, RELIEF_ERROR_DATA, "these are not a terrain's edits");
    memcpy(header, work->at, sizeof *header);
    uint64_t checksum = relief_edits_checksum(work->at, (size_t)(work->end - work->at));
    work->at += sizeof *header;
    if (header->version > own.version)
        return relief_fail(work->error, RELIEF_ERROR_UNSUPPORTED,
                           "the edits are in format %u, which takes a newer relief",
                           header->version);
    if (header->checksum != checksum || !(header->scale > 0) ||
        !isfinite(own.scale / header->scale))
        return fail_damaged(work);
    if (header->width == own.width && header->height == own.height &&
        is_near(header->cell_x, own.cell_x) && is_near(header->cell_y, own.cell_y))
        return true;
    char grids[2][DESCRIPTION_SIZE];
    return relief_fail(work->error, RELIEF_ERROR_DATA,
                       "the edits are for a terrain %s, and this is one %s",
                       describe_grid(header, grids[0]), describe_grid(&own, grids[1]));
}

static bool read_head(unpacking *work, relief_packed_square *head)
{
    if ((size_t)(work->end - work->at) < sizeof *head)
        return fail_damaged(work);
    memcpy(head, work->at, sizeof *head);
    work->at += sizeof *head;
    relief_subgrid squares =
        relief_subgrid_coarsen(relief_field_map(work->terrain->field), BLOCK_SHIFT);
    if (head->has_heights > 1 || head->channels >> PAINT_CHANNELS ||
        !relief_subgrid_has(squares, head->column, head->row) ||
        (size_t)(work->end - work->at) < relief_packed_parts_size(head))
        return fail_damaged(work);
    return true;
}

/* As the terrain is exaggerated now. */
static void read_heights(const unpacking *work, relief_square_heights heights)
{
    memcpy(heights, work->at, sizeof(relief_square_heights));
    double factor = work->terrain->scale / work->header.scale;
    for (int k = 0; k < BLOCK_SIDE * BLOCK_SIDE; k++)
        heights[k] = (float)(heights[k] * factor);
}

static bool check_square(const unpacking *work, const relief_packed_square *head)
{
    if (!head->has_heights)
        return true;
    relief_square_heights heights;
    read_heights(work, heights);
    for (int k = 0; k < BLOCK_SIDE * BLOCK_SIDE; k++)
        if (fabsf(heights[k]) > RELIEF_LARGEST_HEIGHT)
            return fail_damaged(work);
    double mean =
        relief_terrain_first_mean(work->terrain, (relief_node){0, head->column, head->row});
    if (fabs(mean - head->first_mean) <= SAME_MEAN(mean))
        return true;
    return relief_terrain_check(work->terrain, work->error) &&
           relief_fail(work->error, RELIEF_ERROR_DATA,
                       "the edits are for other ground: by column %d, row %d, its mean height "
                       "was %.3f m, and here it is %.3f m",
                       head->column * BLOCK_SIDE, head->row * BLOCK_SIDE, head->first_mean, mean);
}

static bool make_square(const unpacking *work, const relief_packed_square *head)
{
    relief_terrain *terrain = work->terrain;
    relief_painting *painting = &terrain->painting;
    relief_node square = {0, head->column, head->row};
    relief_rect rect = relief_rect_of(relief_block_samples(square));
    const uint8_t *at = work->at;
    if (head->has_heights) {
        relief_square_heights heights;
        read_heights(work, heights);
        if (!relief_terrain_write(terrain, rect, heights, work->error))
            return false;
        at += sizeof heights;
    }
    relief_terrain_add_change(
        terrain, (relief_change){relief_rect_clip(rect, terrain->field), .heights = false});
    for (int channel = 0; channel < PAINT_CHANNELS; channel++) {
        bool given = head->channels >> channel & 1;
        if (!relief_painter_put_block(painting->painter, channel, square, given ? at : NULL,
                                      &painting->job, work->error))
            return false;
        at += given ? PAINT_BLOCK_BYTES : 0;
    }
    return true;
}

static bool visit_squares(unpacking work,
                          bool (*visit)(const unpacking *work, const relief_packed_square *head))
{
    for (uint64_t k = 0; k < work.header.square_count; k++) {
        relief_packed_square head = {0};
        if (!read_head(&work, &head) || !visit(&work, &head))
            return false;
        work.at += relief_packed_parts_size(&head);
    }
    return work.at == work.end || fail_damaged(&work);
}

bool relief_terrain_unpack_edits(relief_terrain *terrain, const void *bytes, size_t size,
                                 relief_error *error)
{
    unpacking work = {terrain, .at = bytes, .end = (const uint8_t *)bytes + size, .error = error};
    /* The probe fits the look to the ground without the edits, as it was when they were made. */
    return read_header(&work) && visit_squares(work, check_square) &&
           relief_terrain_probe(terrain, &(relief_vec3){0, 0, 0}, error) &&
           visit_squares(work, make_square);
}
