/* Every file under the current folder, in memory. */
#ifndef TESTS_PAK_H
#define TESTS_PAK_H

#include <relief/io.h>

/* Before each name. The disk has no such folder. */
#define PAK "pak/"

/* For relief_files_in_memory. The caller passes it to pak_destroy. */
relief_memory_file *pak_create(void);
void pak_destroy(relief_memory_file *pak);

#endif
