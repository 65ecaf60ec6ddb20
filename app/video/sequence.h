/* The names of numbered pictures. */
#ifndef APP_VIDEO_SEQUENCE_H
#define APP_VIDEO_SEQUENCE_H

#include "command.h"

#include <limits.h>

/* In each frame whose format has room: trip_0005.jpg may be a photograph. */
#define SEQUENCE_MARK "relief's frame"

typedef struct sequence {
    const char *pattern;
    int head_length;  /* Of the part of the pattern before the number. */
    const char *mark; /* Between that and the number. */
    int digits;
    const char *tail;
    int count;
} sequence;

/* The number takes the place of a %d or %04d in the file's name, or else goes before its extension.
 * Fails if a frame could not be written, or would replace an input. */
bool sequence_start(sequence *frames, const char *pattern, int frame_count, invocation *call);

void sequence_name(const sequence *frames, int frame, char name[PATH_MAX]);

/* Adds the further, marked frames of a longer sequence that this one replaces. */
bool sequence_find_leftovers(const sequence *frames, relief_lines *leftovers, invocation *call);

#endif
