#include "io/gis/copies.h"

#include "base/memory.h"
#include "io/paths.h"
#include "io/raster/sidecars.h"

static bool add_copy(relief_gis_copies *copies, const relief_reader *reader, const char *path)
{
    size_t count = copies->paths.count;
    if (!relief_job_reserve(reader->job, &copies->list, &copies->capacity, count + 2,
                            sizeof *copies->list, reader->error) ||
        !relief_lines_add(&copies->paths, reader->error, "%s", path))
        return false;
    relief_memory_file *file = &copies->list[count];
    file[0] = (relief_memory_file){.name = basename(copies->paths.items[count])};
    file[1] = (relief_memory_file){0};
    file->bytes = relief_job_read_file(reader->job, path, SIZE_MAX / 2, &file->size, reader->error);
    return file->bytes != NULL;
}

bool relief_gis_copies_read(relief_gis_copies *copies, const relief_reader *reader, bool bare)
{
    bool done = add_copy(copies, reader, reader->source->name);
    for (const char *const *ending = relief_sidecar_endings; !bare && *ending; ending++) {
        char path[PATH_MAX];
        for (int whole_name = 0; done && whole_name < 2; whole_name++)
            if (relief_source_find_sidecar(reader->source, whole_name, *ending, path))
                done = add_copy(copies, reader, path);
    }
    return done;
}

void relief_gis_copies_release(relief_gis_copies *copies)
{
    for (size_t k = 0; k < copies->paths.count; k++)
        relief_free((void *)copies->list[k].bytes);
    relief_free(copies->list);
    relief_lines_release(&copies->paths);
}
