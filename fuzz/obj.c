/* An OBJ file, which also serves as its own MTL file. What follows a NUL is a second frame. */
#include "support/fuzzing.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = memchr(data, '\0', size);
    size_t first_size = end ? (size_t)(end - data) : size;
    char first[PATH_MAX];
    fuzz_write_file("frame.mtl", data, first_size);
    snprintf(first, sizeof first, "%s", fuzz_write_file("frame1.obj", data, first_size));
    const char *frames[] = {
        first, end ? fuzz_write_file("frame2.obj", end + 1, size - first_size - 1) : NULL};
    fuzz_character(frames, end ? 2 : 1, NULL);
    return 0;
}
