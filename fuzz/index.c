/* A stored index with bytes overwritten, as by a failing disk. Each three bytes of the input are an
 * offset and a value. It must be made again, or fail, or give what the sound one gave. */
#include "support/fuzzing.h"

#include <relief/dataset.h>

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WIDTH = 520, HEIGHT = 3 };

typedef struct found {
    float heights[WIDTH * HEIGHT];
    relief_terrain_tile tiles[2];
} found;

static char terrain[PATH_MAX];
static char entry[PATH_MAX];
static struct stat sound_status;
static uint8_t sound_bytes[1 << 16];
static found sound;

static bool read_all(found *all)
{
    relief_read_options options = relief_read_defaults();
    options.memory = 1e-6;
    relief_description description;
    relief_error error = {0};
    relief_dataset *dataset = relief_dataset_open_indexed(
        (const char *[]){terrain}, 1, &options, &description, &(relief_job){.threads = 1}, &error);
    if (!dataset)
        abort();
    relief_terrain_source source = relief_dataset_source(dataset);
    bool done =
        source.read(source.context, 0, (relief_rect){0, 0, WIDTH, HEIGHT}, all->heights, &error);
    for (int k = 0; done && k < 2; k++)
        done = source.read_tile(source.context, source.indexed_level, k, 0, &all->tiles[k], &error);
    fuzz_check(done, &error);
    relief_description_release(&description);
    relief_dataset_destroy(dataset);
    return done;
}

/* A text grid, so that the entry also holds a copy of its blocks. */
static void write_terrain(void)
{
    static char text[16 + 4 * WIDTH * HEIGHT];
    int length = snprintf(text, sizeof text, "P2 %d %d 255", WIDTH, HEIGHT);
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        length += snprintf(text + length, sizeof text - (size_t)length, " %d", k % WIDTH / 3);
    if (!realpath(fuzz_write_file("terrain.pgm", text, (size_t)length), terrain))
        abort();
}

static void keep_sound_entry(void)
{
    char path[PATH_MAX];
    int folder = (int)(basename(terrain) - terrain);
    snprintf(path, sizeof path, "%.*s", folder, terrain);
    setenv("XDG_CACHE_HOME", path, 1);
    snprintf(path, sizeof path, "%.*srelief/*.index", folder, terrain);
    glob_t entries;
    if (!read_all(&sound) || glob(path, 0, NULL, &entries) != 0)
        abort();
    snprintf(entry, sizeof entry, "%s", entries.gl_pathv[0]);
    globfree(&entries);
    int descriptor = open(entry, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &sound_status) != 0 ||
        read(descriptor, sound_bytes, sizeof sound_bytes) != sound_status.st_size)
        abort();
    close(descriptor);
}

static void write_damaged_entry(const uint8_t *data, size_t size)
{
    static uint8_t bytes[sizeof sound_bytes];
    size_t length = (size_t)sound_status.st_size;
    memcpy(bytes, sound_bytes, length);
    for (size_t k = 0; k + 3 <= size; k += 3)
        bytes[(size_t)(data[k] | data[k + 1] << 8) % length] = data[k + 2];
    int descriptor = open(entry, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    if (descriptor < 0 || write(descriptor, bytes, length) != sound_status.st_size)
        abort();
    futimens(descriptor, (const struct timespec[]){sound_status.st_atim, sound_status.st_mtim});
    close(descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!terrain[0]) {
        write_terrain();
        keep_sound_entry();
    }
    write_damaged_entry(data, size);
    static found all;
    if (read_all(&all) && memcmp((char *)&all, (char *)&sound, sizeof all) != 0)
        abort();
    return 0;
}
