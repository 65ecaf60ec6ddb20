/* Whether a video's container ends where its file does. ffmpeg may exit with 0 when it does not. */
#ifndef APP_VIDEO_CONTAINER_H
#define APP_VIDEO_CONTAINER_H

#include <stdbool.h>
#include <stdint.h>

/* `file` is a descriptor, and `size` its length in bytes. */
typedef bool container_check(int file, uint64_t size);

container_check mp4_is_whole, matroska_is_whole, gif_is_whole;

#endif
