#ifndef RELIEF_IO_TERRAIN_VOIDS_H
#define RELIEF_IO_TERRAIN_VOIDS_H

#include <relief/io.h>
#include <relief/repair.h>

/* Says what became of the voids, in notes that start with `name`. */
void relief_note_voids(relief_void_counts counts, bool cut, const char *name,
                       const relief_job *job);

/* Fills the voids that `reading` asks for, and says so in a note that starts with `name`. */
bool relief_treat_voids(relief_field *field, const relief_read_options *reading, const char *name,
                        const relief_job *job, relief_error *error);

#endif
