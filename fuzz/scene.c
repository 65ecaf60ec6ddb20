/* Scene files. One that reads can be copied, and what is written of it reads again. */
#include "io/scene/upkeep.h"
#include "support/fuzzing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_write_file("scene.ini", data, size);
    relief_scene scene;
    relief_scene copy;
    relief_error error = {0};
    bool read = relief_scene_read(&scene, path, &error);
    fuzz_check(read, &error);
    if (!read)
        return 0;
    if (!relief_scene_copy(&copy, &scene, &error))
        abort();
    relief_scene_release(&scene);
    bool written = relief_scene_write(&copy, path, &error);
    fuzz_check(written, &error);
    if (written &&
        (!relief_scene_read(&scene, path, &error) || scene.layer_count != copy.layer_count ||
         scene.character_count != copy.character_count))
        abort();
    relief_scene_release(&scene);
    relief_scene_release(&copy);
    return 0;
}
