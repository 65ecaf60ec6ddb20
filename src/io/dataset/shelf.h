/* The files of a terrain, from which any threads take blocks of pixels as they are stored. A few
 * files are kept open, and the blocks that were used last are kept decoded. */
#ifndef RELIEF_IO_DATASET_SHELF_H
#define RELIEF_IO_DATASET_SHELF_H

#include "io/dataset/entry.h"
#include "io/terrain/reading.h"

#include <pthread.h>

typedef struct relief_shelved_file {
    relief_tile_file header;
    uint64_t spool; /* The table of the entry that has its blocks; 0 if the file itself is read. */
    uint64_t version; /* Of the file on disk, when its header was read. */
    bool named;       /* As damaged. */
} relief_shelved_file;

typedef struct relief_block relief_block;
typedef struct relief_handle relief_handle;

enum { RELIEF_IDLE_HANDLES = 24, RELIEF_BLOCK_CHAINS = 4096 };

typedef struct relief_shelf {
    const relief_job *job; /* One that works on the calling thread. */
    relief_entry *entry;   /* Owned. NULL until something needs one. */
    relief_lines paths;
    relief_shelved_file *files; /* One for each path. */
    size_t file_capacity;
    char *band;    /* As a reader's. Owned. */
    bool pictures; /* Its files are, and not terrains. */
    bool tolerant; /* A block that is damaged reads as voids. */
    size_t room;   /* Bytes, for blocks. */

    pthread_mutex_t lock; /* Over the rest, and the files' `named`. */
    pthread_cond_t decoded;
    relief_lines losses; /* What is wrong with each file that is missing or damaged. */
    bool announces;      /* A further loss goes to the job's notes at once. */
    relief_handle *idle[RELIEF_IDLE_HANDLES]; /* From the one that was used longest ago. */
    int idle_count;
    relief_block *chains[RELIEF_BLOCK_CHAINS];
    relief_block *oldest, *newest; /* Of the blocks that no one holds. */
    size_t held;                   /* Bytes in all blocks. */
} relief_shelf;

/* `shelf` is all zero. */
void relief_shelf_start(relief_shelf *shelf, const relief_job *job, double megabytes,
                        bool tolerant);
void relief_shelf_release(relief_shelf *shelf);

bool relief_shelf_add(relief_shelf *shelf, const char *path, const relief_tile_file *header,
                      relief_error *error);

/* Makes the files' paths hold from any working folder. */
bool relief_shelf_anchor(relief_shelf *shelf, relief_error *error);

/* A reader that has the file's header, as if it had just run on it. */
relief_reader relief_shelf_reader(const relief_shelf *shelf, int file, relief_error *error);

/* The part of the stored raster that is the file's block in that column and row of blocks. */
relief_rectangle relief_block_rectangle(const relief_reader *reader, int column, int row);

/* The room that any of the file's blocks takes to decode. */
size_t relief_block_bytes(const relief_reader *reader);

typedef enum relief_outcome {
    RELIEF_FAILED,
    RELIEF_LOST, /* To damage that the shelf tolerates, and has named. */
    RELIEF_DECODED
} relief_outcome;

/* Reads a block, with no gaps between its rows, and keeps nothing of it. */
relief_outcome relief_shelf_decode(relief_shelf *shelf, int file, int column, int row, void *pixels,
                                   relief_error *error);

/* What a failure to read the file comes to. `error` names the file. */
relief_outcome relief_shelf_lose(relief_shelf *shelf, int file, relief_error *error);

/* Tells the job's notes of a loss. */
void relief_note_loss(const relief_job *job, const char *loss);

void relief_shelf_close_files(relief_shelf *shelf);

/* Hands the reader all of the file's pixels that it wants, from the blocks that are kept. Those
 * that are lost become voids. */
bool relief_shelf_put(relief_shelf *shelf, int file, relief_reader *reader);
void relief_shelf_drop_blocks(relief_shelf *shelf);

/* Copies a file's blocks to the entry, on the job's threads, so that it is not needed again. */
bool relief_shelf_spool(relief_shelf *shelf, int file, const relief_reader *options,
                        const relief_job *job, relief_error *error);

#endif
