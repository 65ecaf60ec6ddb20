#include "video/video.h"

#include "io/writing.h"
#include "report.h"
#include "video/ffmpeg.h"
#include "video/sequence.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* One frame is drawn while the other is encoded. */
enum { SLOTS = 2, MOST_FRAMES = 1000000 };

typedef struct recording {
    const video_plan *plan;
    relief_run frames; /* Those of this part. The counters below start at its first. */
    bool is_video;
    ffmpeg encoder;
    sequence pictures, depths;
    relief_output *outputs; /* The video and each picture, in the order of their writing. */
    size_t output_count;
    relief_image *color[SLOTS], *depth[SLOTS];
    relief_job job; /* The encoding thread's. */
    relief_error error;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    int drawn, encoded;
    bool stopped; /* Either thread has given up. */
} recording;

/* Waits until `counter` is above `frame`; false if that will not happen. */
static bool await(recording *tape, const int *counter, int frame)
{
    pthread_mutex_lock(&tape->lock);
    while (*counter <= frame && !tape->stopped)
        pthread_cond_wait(&tape->changed, &tape->lock);
    bool going = !tape->stopped;
    pthread_mutex_unlock(&tape->lock);
    return going;
}

static void announce(recording *tape, int *counter, bool done)
{
    pthread_mutex_lock(&tape->lock);
    *counter += done;
    tape->stopped |= !done;
    pthread_cond_broadcast(&tape->changed);
    pthread_mutex_unlock(&tape->lock);
}

static bool write_picture(recording *tape, const sequence *frames, int frame,
                          const relief_image *image)
{
    char name[PATH_MAX];
    sequence_name(frames, frame, name);
    relief_output *output = &tape->outputs[tape->output_count++];
    return relief_image_write_pending(image, name, output, &tape->job, &tape->error) &&
           relief_output_mark_numbered(output, SEQUENCE_MARK, &tape->error) &&
           relief_output_close(output, &tape->error);
}

static bool encode_frame(recording *tape, int index)
{
    int slot = index % SLOTS;
    int frame = tape->frames.first + index;
    bool encoded = tape->is_video ? ffmpeg_feed(&tape->encoder, tape->color[slot])
                                  : write_picture(tape, &tape->pictures, frame, tape->color[slot]);
    return encoded &&
           (!tape->depth[slot] || write_picture(tape, &tape->depths, frame, tape->depth[slot]));
}

static void *encode_frames(void *context)
{
    recording *tape = context;
    /* A dead ffmpeg then fails the write, and Ctrl-C does not. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (int k = 0; k < tape->frames.count && await(tape, &tape->drawn, k); k++)
        announce(tape, &tape->encoded, encode_frame(tape, k));
    return NULL;
}

/* A failure of ffmpeg is left for ffmpeg_finish to tell. */
static bool draw_frames(invocation *call, recording *tape)
{
    const video_plan *plan = tape->plan;
    pthread_t encoding;
    errno = pthread_create(&encoding, NULL, encode_frames, tape);
    if (errno)
        return relief_fail_file(&call->error, "the encoder's thread");
    bool drew = true;
    for (int k = 0; k < tape->frames.count && await(tape, &tape->encoded, k - SLOTS); k++) {
        drew = plan->draw(plan->context, tape->frames.first + k, tape->color[k % SLOTS],
                          tape->depth[k % SLOTS]) &&
               relief_job_progress(&call->job, "drawing frames", (k + 1.0) / tape->frames.count,
                                   &call->error);
        announce(tape, &tape->drawn, drew);
    }
    pthread_join(encoding, NULL);
    if (drew && tape->error.status != RELIEF_OK)
        call->error = tape->error;
    return drew && tape->error.status == RELIEF_OK;
}

/* Two patterns that differ may yet give the same names. */
static bool check_apart(invocation *call, const recording *tape)
{
    char picture[PATH_MAX];
    char depth[PATH_MAX];
    int last = tape->plan->frame_count - 1;
    sequence_name(&tape->pictures, last, picture);
    sequence_name(&tape->depths, last, depth);
    return command_check_apart(call, depth, picture);
}

static bool prepare(invocation *call, recording *tape)
{
    const video_plan *plan = tape->plan;
    relief_error *error = &call->error;
    if (plan->frame_count > MOST_FRAMES)
        return relief_fail(error, RELIEF_ERROR_LIMIT, "--fps: %d frames are above the limit of %d",
                           plan->frame_count, MOST_FRAMES);
    for (int k = 0; k < SLOTS; k++) {
        tape->color[k] =
            relief_image_create(plan->width, plan->height, plan->channels, RELIEF_PIXEL_U8, error);
        if (plan->depth)
            tape->depth[k] =
                relief_image_create(plan->width, plan->height, 1, RELIEF_PIXEL_F32, error);
        if (!tape->color[k] || (plan->depth && !tape->depth[k]))
            return false;
    }
    tape->outputs = calloc(2 * (size_t)plan->frame_count, sizeof *tape->outputs);
    if (!tape->outputs)
        return relief_fail_memory(error);
    if (plan->depth && !sequence_start(&tape->depths, plan->depth, plan->frame_count, call))
        return false;
    if (tape->is_video)
        return ffmpeg_start(&tape->encoder, &tape->outputs[tape->output_count++], call->output,
                            plan, &call->job, error);
    return sequence_start(&tape->pictures, call->output, plan->frame_count, call) &&
           (!plan->depth || check_apart(call, tape));
}

static bool commit(invocation *call, recording *tape, bool keep)
{
    relief_lines leftovers = {0};
    keep = keep && (tape->is_video || sequence_find_leftovers(&tape->pictures, &leftovers, call)) &&
           (!tape->plan->depth || sequence_find_leftovers(&tape->depths, &leftovers, call));
    return command_commit_set(call, tape->outputs, tape->output_count, &leftovers, keep);
}

static void report(invocation *call, const recording *tape)
{
    int count = tape->frames.count;
    report_add(call, "{si sf}", "frames", count, "fps", tape->plan->fps);
    if (tape->is_video) {
        command_say(call, "%s: %d frames", call->output, count);
        return;
    }
    if (count == 0) {
        command_say(call, "Part %d/%d has none of the %d frames", call->part.number,
                    call->part.count, tape->plan->frame_count);
        return;
    }
    char first[PATH_MAX];
    char last[PATH_MAX];
    sequence_name(&tape->pictures, tape->frames.first, first);
    sequence_name(&tape->pictures, tape->frames.first + count - 1, last);
    report_add(call, "{so so}", "first", report_text(first), "last", report_text(last));
    command_say(call, "%s to %s: %d frames", first, last, count);
}

bool video_record(invocation *call, const video_plan *plan)
{
    recording tape = {.plan = plan,
                      .frames = relief_part_run(call->part, plan->frame_count),
                      .is_video = video_is_named(call->output),
                      .job = {.threads = call->job.threads, .max_isa = call->job.max_isa},
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER};
    bool whole = prepare(call, &tape) && draw_frames(call, &tape);
    if (tape.is_video)
        whole = ffmpeg_finish(&tape.encoder, whole, &call->error);
    whole = commit(call, &tape, whole);
    free(tape.outputs);
    for (int k = 0; k < SLOTS; k++) {
        relief_image_destroy(tape.color[k]);
        relief_image_destroy(tape.depth[k]);
    }
    if (whole)
        report(call, &tape);
    return whole;
}
