/* One file of the cache: tables of pieces, each with a checksum, and a record that describes them.
 * It takes its name only when it is whole, never changes afterwards, and is read through a
 * descriptor that stays open, so that anyone may delete it at any time. */
#ifndef RELIEF_IO_DATASET_ENTRY_H
#define RELIEF_IO_DATASET_ENTRY_H

#include <relief/base.h>

typedef struct relief_entry relief_entry;

/* With a NULL `name`, or where the cache cannot be written, it is a temporary file that ends when
 * it is closed. The second gets a note. */
relief_entry *relief_entry_create(const char *name, const relief_job *job, relief_error *error);

/* NULL if there is none, or if anything has changed it. Hands over the record, for relief_free. */
relief_entry *relief_entry_open(const char *name, void **record, size_t *size,
                                const relief_job *job);

void relief_entry_close(relief_entry *entry);

/* Sets `table` to one of `count` pieces, all empty. No other call may be running. */
bool relief_entry_add_table(relief_entry *entry, uint64_t count, uint64_t *table,
                            relief_error *error);

/* Fails if its disk has no room for so many bytes more. */
bool relief_entry_check_room(const relief_entry *entry, double bytes, relief_error *error);

/* Drops a table, and all that was added after it. */
bool relief_entry_drop_table(relief_entry *entry, uint64_t table, relief_error *error);

/* Any threads may put and get different pieces at once. */
bool relief_entry_put(relief_entry *entry, uint64_t table, uint64_t piece, const void *bytes,
                      size_t size, relief_error *error);

/* `size` is the room, and then the piece's: 0 if it is empty. A piece that is damaged is a failure,
 * which takes the entry out of the cache. */
bool relief_entry_get(relief_entry *entry, uint64_t table, uint64_t piece, void *bytes,
                      size_t *size, relief_error *error);

/* Writes the record, and gives the entry its name. It can still be read. */
bool relief_entry_finish(relief_entry *entry, const void *record, size_t size,
                         const relief_job *job, relief_error *error);

/* A file with no name beside the entry, for the caller to close; or -1. */
int relief_entry_scratch(const relief_entry *entry, relief_error *error);

/* Writes to the entry or to such a file. */
bool relief_entry_write(const relief_entry *entry, int descriptor, uint64_t offset,
                        const void *bytes, size_t size, relief_error *error);

#endif
