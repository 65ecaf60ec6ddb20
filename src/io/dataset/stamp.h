/* Numbers that tell whether an entry of the cache is of these files as they are now. */
#ifndef RELIEF_IO_DATASET_STAMP_H
#define RELIEF_IO_DATASET_STAMP_H

#include <relief/io.h>

#include <limits.h>

/* A path that holds from any working folder. Its last part stays as it is, as sidecars lie beside a
 * link and not beside what it leads to. */
void relief_path_anchor(const char *path, char anchored[PATH_MAX]);

/* Of the paths, and of every option that bears on the heights but `voids` and `even_cells`. */
uint64_t relief_stamp_key(const char *const *paths, int path_count,
                          const relief_read_options *options, const relief_job *job);

/* Of the sizes and times of the `files` that were read, which are anchored; of any sidecars beside
 * them; and of what any folders among the `paths` hold. */
bool relief_stamp_files(const char *const *paths, int path_count, const relief_lines *files,
                        uint64_t *stamp, const relief_job *job, relief_error *error);

/* It changes when the file is written to; 0 if there is none. The path counts from the folder that
 * `descriptor` is, and an empty one means that descriptor's own file. */
uint64_t relief_file_version(int descriptor, const char *path);

#endif
