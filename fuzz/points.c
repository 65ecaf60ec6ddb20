/* The points that `relief sample` reads, arriving in two pieces. Each takes at least two bytes. */
#include "io/text/points.h"
#include "support/fuzzing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    relief_error error = {0};
    relief_point_reader *reader = relief_point_reader_create("points", size % 2, &error);
    const size_t pieces[] = {size - size / 2, size / 2, 0};
    size_t count = 0;
    bool read = reader != NULL;
    for (int k = 0; read && k < 3; data += pieces[k++]) {
        relief_points points;
        read = relief_point_reader_take(reader, (const char *)data, pieces[k], &points, &error);
        fuzz_check(read, &error);
        count += points.count;
    }
    if (2 * count > size)
        abort();
    relief_point_reader_destroy(reader);
    return 0;
}
