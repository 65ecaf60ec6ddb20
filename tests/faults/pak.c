#include "pak.h"

#include "base/memory.h"
#include "io/paths.h"
#include "support/testing.h"

#include <glob.h>

relief_memory_file *pak_create(void)
{
    glob_t found = {0};
    glob("*", GLOB_MARK, NULL, &found);
    glob("*/*", GLOB_MARK | GLOB_APPEND, NULL, &found);
    relief_memory_file *pak = calloc(found.gl_pathc + 1, sizeof *pak);
    require(pak, "no memory");
    relief_memory_file *file = pak;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        const char *path = found.gl_pathv[k];
        if (relief_path_ends_with(path, "/"))
            continue;
        relief_error error;
        file->name = relief_format(&error, PAK "%s", path);
        file->bytes = relief_file_read(path, 1 << 24, &file->size, &error);
        assert_ok(file->name && file->bytes, error);
        file++;
    }
    globfree(&found);
    return pak;
}

void pak_destroy(relief_memory_file *pak)
{
    for (relief_memory_file *file = pak; file->name; file++) {
        free((void *)file->name);
        free((void *)file->bytes);
    }
    free(pak);
}
