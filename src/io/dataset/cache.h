/* The user's cache folder, in which each terrain that is streamed has one file. */
#ifndef RELIEF_IO_DATASET_CACHE_H
#define RELIEF_IO_DATASET_CACHE_H

#include <relief/base.h>

#include <limits.h>

#define RELIEF_ENTRY_ENDING ".index"
#define RELIEF_UNFINISHED_ENDING ".part" /* Whoever writes such a file holds a flock on it. */

/* False if the user has no home. It need not exist. */
bool relief_cache_folder(char folder[PATH_MAX]);

/* The same, and makes it, for the user alone. On failure `errno` says why. */
bool relief_cache_make_folder(char folder[PATH_MAX]);

/* Waits while another process or thread builds the entry with this key. Sets `lock` to a descriptor
 * to close afterwards, or to -1 if the folder takes no locks. Fails only if it is canceled. */
bool relief_cache_lock(uint64_t key, int *lock, const relief_job *job, relief_error *error);

/* Removes what ended runs left unfinished, and then the entries that were used longest ago, until
 * the rest are within the bound. `kept` is the path of one that stays, or NULL. */
void relief_cache_trim(const char *folder, const char *kept, const relief_job *job);

#endif
