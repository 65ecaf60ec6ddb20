/* An ffmpeg process that encodes the frames that it is fed. */
#ifndef APP_VIDEO_FFMPEG_H
#define APP_VIDEO_FFMPEG_H

#include "video/video.h"

#include <sys/types.h>

typedef struct ffmpeg {
    relief_output *output;
    pid_t process;
    FILE *frames; /* Its standard input. */
    FILE *log;    /* Its standard error. */
    bool deaf;    /* It stopped taking frames. */
} ffmpeg;

/* Opens `output`, which the caller commits after ffmpeg_finish. Call that even if this fails. */
bool ffmpeg_start(ffmpeg *encoder, relief_output *output, const char *path, const video_plan *plan,
                  const relief_job *job, relief_error *error);

/* The calling thread must block SIGPIPE. If this fails, ffmpeg_finish tells why. */
bool ffmpeg_feed(ffmpeg *encoder, const relief_image *frame);

/* Waits for the video, and fails unless it is whole; or, unless `keep`, stops the process. */
bool ffmpeg_finish(ffmpeg *encoder, bool keep, relief_error *error);

#endif
