/* The blocks that a shelf keeps decoded. Each is decoded by the first thread that asks for it, with
 * the shelf unlocked; others that want it wait. */
#include "io/dataset/shelf.h"

#include "base/memory.h"
#include "io/windows.h"

struct relief_block {
    int file, column, row;
    int holders;
    bool ready;
    relief_outcome outcome; /* Once it is ready. One that failed is in no chain. */
    size_t bytes;
    char *pixels;
    relief_block *next;          /* In its chain. */
    relief_block *older, *newer; /* While no one holds it. */
};

/* The link that leads to the block, or else the end of its chain. */
static relief_block **find_link(relief_shelf *shelf, int file, int column, int row)
{
    uint32_t hash = (uint32_t)file * 0x9e3779b1U + (uint32_t)row * 0x85ebca6bU + (uint32_t)column;
    relief_block **link = &shelf->chains[(hash ^ hash >> 16) % RELIEF_BLOCK_CHAINS];
    while (*link && ((*link)->file != file || (*link)->column != column || (*link)->row != row))
        link = &(*link)->next;
    return link;
}

static void leave_chain(relief_shelf *shelf, const relief_block *block)
{
    *find_link(shelf, block->file, block->column, block->row) = block->next;
}

static void leave_queue(relief_shelf *shelf, const relief_block *block)
{
    *(block->older ? &block->older->newer : &shelf->oldest) = block->newer;
    *(block->newer ? &block->newer->older : &shelf->newest) = block->older;
}

static void destroy(relief_shelf *shelf, relief_block *block)
{
    shelf->held -= block->bytes;
    relief_free(block->pixels);
    relief_free(block);
}

static relief_block *take_oldest(relief_shelf *shelf)
{
    relief_block *block = shelf->oldest;
    leave_queue(shelf, block);
    leave_chain(shelf, block);
    return block;
}

void relief_shelf_drop_blocks(relief_shelf *shelf)
{
    while (shelf->oldest)
        destroy(shelf, take_oldest(shelf));
}

/* A block that is in no list: where it can, one that has to go anyway. */
static relief_block *make_room(relief_shelf *shelf, size_t bytes, relief_error *error)
{
    while (shelf->oldest && shelf->held + bytes > shelf->room) {
        relief_block *old = take_oldest(shelf);
        if (old->bytes == bytes)
            return old;
        destroy(shelf, old);
    }
    relief_block *block = relief_job_allocate(shelf->job, 1, sizeof *block, error);
    char *pixels = block ? relief_job_allocate(shelf->job, bytes, 1, error) : NULL;
    if (!pixels) {
        relief_free(block);
        return NULL;
    }
    *block = (relief_block){.bytes = bytes, .pixels = pixels};
    shelf->held += bytes;
    return block;
}

/* The shelf is locked. */
static void let_go(relief_shelf *shelf, relief_block *block)
{
    if (--block->holders > 0)
        return;
    if (block->outcome == RELIEF_FAILED) {
        destroy(shelf, block);
        return;
    }
    block->older = shelf->newest;
    block->newer = NULL;
    *(shelf->newest ? &shelf->newest->newer : &shelf->oldest) = block;
    shelf->newest = block;
}

/* The shelf is locked. NULL if it has none, or if another thread fails to decode it. */
static relief_block *hold_kept(relief_shelf *shelf, int file, int column, int row)
{
    for (relief_block *block; (block = *find_link(shelf, file, column, row));) {
        if (block->holders++ == 0)
            leave_queue(shelf, block);
        while (!block->ready)
            pthread_cond_wait(&shelf->decoded, &shelf->lock);
        if (block->outcome != RELIEF_FAILED)
            return block;
        let_go(shelf, block);
    }
    return NULL;
}

/* The shelf is locked, but for the decoding. */
static relief_block *hold_new(relief_shelf *shelf, int file, int column, int row,
                              const relief_reader *reader)
{
    relief_block *block = make_room(shelf, relief_block_bytes(reader), reader->error);
    if (!block)
        return NULL;
    *block = (relief_block){file, column, row, 1, .bytes = block->bytes, .pixels = block->pixels};
    *find_link(shelf, file, column, row) = block;
    pthread_mutex_unlock(&shelf->lock);
    relief_outcome outcome =
        relief_shelf_decode(shelf, file, column, row, block->pixels, reader->error);
    pthread_mutex_lock(&shelf->lock);
    block->outcome = outcome;
    block->ready = true;
    pthread_cond_broadcast(&shelf->decoded);
    if (outcome != RELIEF_FAILED)
        return block;
    leave_chain(shelf, block);
    let_go(shelf, block);
    return NULL;
}

static void convert_to_voids(relief_reader *reader, const void *pixels, int count, void *elements)
{
    (void)pixels;
    relief_heights_set(elements, (size_t)count, reader->heights ? NAN : 0); /* Or clear pixels. */
}

static void put_rows(const relief_block *block, relief_reader *reader)
{
    relief_rectangle part = relief_block_rectangle(reader, block->column, block->row);
    size_t stride = (size_t)part.width * relief_raster_pixel_bytes(&reader->raster);
    int first = relief_maxi(reader->wanted.row - part.row, 0);
    int end = relief_mini(reader->wanted.row + reader->wanted.height - part.row, part.height);
    relief_converter *convert = reader->convert;
    if (block->outcome == RELIEF_LOST)
        reader->convert = convert_to_voids;
    for (int j = first; j < end; j++)
        relief_reader_put(reader, part.column, part.row + j, part.width, 1,
                          block->pixels + (size_t)j * stride);
    reader->convert = convert;
}

static bool put_block(relief_shelf *shelf, int file, int column, int row, relief_reader *reader)
{
    pthread_mutex_lock(&shelf->lock);
    relief_block *block = hold_kept(shelf, file, column, row);
    if (!block)
        block = hold_new(shelf, file, column, row, reader);
    pthread_mutex_unlock(&shelf->lock);
    if (!block)
        return false;
    put_rows(block, reader);
    pthread_mutex_lock(&shelf->lock);
    let_go(shelf, block);
    pthread_mutex_unlock(&shelf->lock);
    return true;
}

bool relief_shelf_put(relief_shelf *shelf, int file, relief_reader *reader)
{
    const int *size = reader->access.block;
    relief_rectangle blocks = relief_reader_blocks(reader, size[0], size[1]);
    for (int row = blocks.row; row < blocks.row + blocks.height; row++)
        for (int column = blocks.column; column < blocks.column + blocks.width; column++)
            if (!put_block(shelf, file, column, row, reader))
                return false;
    return true;
}
