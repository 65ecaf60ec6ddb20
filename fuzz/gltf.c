/* A glTF or GLB file. */
#include "support/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_write_file("model.glb", data, size);
    fuzz_character(&path, 1, size % 2 ? "2" : NULL);
    return 0;
}
