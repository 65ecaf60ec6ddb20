#include "video/container.h"

#include <unistd.h>

enum { MOOV_BOX = 0x6d6f6f76, LONG_BOX = 1 };
enum { EBML_HEADER = 0x1a45dfa3, SEGMENT = 0x18538067 };
enum { GIF_END = 0x003b }; /* The last block's terminator, then the trailer. */

/* A big-endian number of up to 8 bytes; 0 past the end of the file. */
static uint64_t number_at(int file, uint64_t offset, int length)
{
    uint8_t bytes[8];
    if (pread(file, bytes, (size_t)length, (off_t)offset) != length)
        return 0;
    uint64_t number = 0;
    for (int k = 0; k < length; k++)
        number = number << 8 | bytes[k];
    return number;
}

/* A run of boxes, each led by its size and its type. The index, moov, is made last. */
bool mp4_is_whole(int file, uint64_t size)
{
    bool indexed = false;
    for (uint64_t offset = 0; offset < size;) {
        uint64_t length = number_at(file, offset, 4);
        if (length == LONG_BOX)
            length = number_at(file, offset + 8, 8);
        if (length < 8 || length > size - offset)
            return false;
        indexed |= number_at(file, offset + 4, 4) == MOOV_BOX;
        offset += length;
    }
    return indexed;
}

/* Where the element ends, or 0 if it has another ID. The first set bit of an element's size tells
 * how many bytes the size takes, and is no part of it. */
static uint64_t element_end(int file, uint64_t offset, uint64_t id)
{
    uint64_t first = number_at(file, offset + 4, 1);
    if (number_at(file, offset, 4) != id || first == 0)
        return 0;
    int length = 1;
    while (!(first << length & 0x100))
        length++;
    uint64_t marker = (uint64_t)1 << 7 * length;
    return offset + 4 + (uint64_t)length + number_at(file, offset + 4, length) - marker;
}

/* A header and one segment, whose size is filled in last. */
bool matroska_is_whole(int file, uint64_t size)
{
    return size > 0 && element_end(file, element_end(file, 0, EBML_HEADER), SEGMENT) == size;
}

bool gif_is_whole(int file, uint64_t size)
{
    return size > 2 && number_at(file, size - 2, 2) == GIF_END;
}
