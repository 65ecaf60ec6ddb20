/* The ready-made relief_files, over a list of blocks. An open file is its entry in that list. */
#include <relief/io.h>

#include <string.h>

static void *open_entry(void *context, const char *name, uint64_t *size)
{
    for (relief_memory_file *file = context; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            *size = file->size;
            return file;
        }
    }
    return NULL;
}

static size_t read_entry(void *file, uint64_t offset, void *buffer, size_t size)
{
    const char *bytes = ((const relief_memory_file *)file)->bytes;
    memcpy(buffer, bytes + offset, size);
    return size;
}

static void list_entries(void *context, const char *prefix, relief_name_fn *tell, void *listener)
{
    (void)prefix;
    for (const relief_memory_file *file = context; file->name; file++)
        tell(listener, file->name);
}

relief_files relief_files_in_memory(const relief_memory_file *list)
{
    return (relief_files){
        .open = open_entry, .read = read_entry, .list = list_entries, .context = (void *)list};
}
