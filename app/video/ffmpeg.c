#include "video/ffmpeg.h"

#include "console.h"
#include "video/container.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64, PIPE_BYTES = 1 << 20 };

/* One palette for a whole GIF is steadier and smaller, but ffmpeg holds every frame to make it. */
#define MOST_PIXELS_HELD 250e6

/* Players expect even sides, and need to be told the colors' meaning. From version 7.1, ffmpeg
 * takes that from the frames alone. */
#define FOR_PLAYERS(pixels)                                                                        \
    "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:flags=bicubic+accurate_rnd,"       \
    "format=" pixels ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
#define H264 FOR_PLAYERS("yuv420p") "-c:v libx264 -preset veryfast -crf 18 "
#define VP9(pixels)                                                                                \
    FOR_PLAYERS(pixels) "-c:v libvpx-vp9 -cpu-used 5 -row-mt 1 -crf 26 -b:v 0 -f webm"
#define GIF(making, using)                                                                         \
    "-lavfi split[a][b];[a]palettegen=stats_mode=" making "[p];[b][p]paletteuse=" using " -f gif"

typedef struct video_format {
    const char *extension;
    const char *options;       /* For ffmpeg, between spaces. */
    const char *long_options;  /* The same for many pixels, or NULL. */
    const char *alpha_options; /* The same for frames with transparency, or NULL. */
    bool even_sides;
    container_check *is_whole;
} video_format;

static const video_format formats[] = {
    {".mp4", H264 "-movflags +faststart -f mp4", NULL, NULL, true, mp4_is_whole},
    {".mov", H264 "-movflags +faststart -f mov", NULL, NULL, true, mp4_is_whole},
    {".mkv", H264 "-f matroska", NULL, NULL, true, matroska_is_whole},
    {".webm", VP9("yuv420p"), NULL, VP9("yuva420p"), true, matroska_is_whole},
    {".gif", GIF("full", "dither=bayer:bayer_scale=4"),
     GIF("single", "dither=bayer:bayer_scale=4:new=1"), NULL, false, gif_is_whole},
};

static const video_format *find_format(const char *path)
{
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++)
        if (relief_path_ends_with(path, formats[k].extension))
            return &formats[k];
    return NULL;
}

bool video_is_named(const char *path)
{
    return find_format(path);
}

static const char *choose_options(const video_format *format, const video_plan *plan)
{
    bool is_long = (double)plan->width * plan->height * plan->frame_count > MOST_PIXELS_HELD;
    if (is_long && format->long_options)
        return format->long_options;
    return plan->channels == 4 && format->alpha_options ? format->alpha_options : format->options;
}

/* Returns 0 or an error number. `input` is the pipe's end for the process to read. */
static int spawn(ffmpeg *encoder, const video_format *format, const video_plan *plan, int input)
{
    char line[1024];
    snprintf(line, sizeof line,
             "ffmpeg -v error -xerror -y -f rawvideo -pix_fmt %s -s %dx%d -framerate %.10g "
             "-i pipe:0 %s",
             plan->channels == 4 ? "rgba" : "rgb24", plan->width, plan->height, plan->fps,
             choose_options(format, plan));
    char *words[MOST_WORDS] = {0};
    int count = 0;
    for (char *rest = line; rest; count++)
        words[count] = strsep(&rest, " ");
    /* With the prefix, no name is taken for an option or a network address. */
    char target[PATH_MAX + sizeof "file:"];
    snprintf(target, sizeof target, "file:%s", encoder->output->temporary);
    words[count] = target;

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(encoder->log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(encoder->log), STDERR_FILENO);
    int cause = posix_spawnp(&encoder->process, "ffmpeg", &streams, NULL, words, environ);
    posix_spawn_file_actions_destroy(&streams);
    return cause;
}

bool ffmpeg_start(ffmpeg *encoder, relief_output *output, const char *path, const video_plan *plan,
                  const relief_job *job, relief_error *error)
{
    *encoder = (ffmpeg){.output = output};
    if (!relief_output_open(output, path, error))
        return false;
    int ends[2];
    encoder->log = tmpfile();
    if (!encoder->log || pipe2(ends, O_CLOEXEC) != 0)
        return relief_fail_file(error, "ffmpeg's streams");
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    encoder->frames = fdopen(ends[1], "wb");
    const video_format *format = find_format(path);
    int cause = encoder->frames ? spawn(encoder, format, plan, ends[0]) : errno;
    close(ends[0]);
    if (cause) {
        if (!encoder->frames)
            close(ends[1]);
        encoder->process = 0;
        return relief_fail(error, RELIEF_ERROR_UNSUPPORTED,
                           "%s: ffmpeg %s; install it, or write numbered frames with -o NAME.png",
                           path, cause == ENOENT ? "is missing" : "cannot be started");
    }
    setbuf(encoder->frames, NULL);
    if (format->even_sides && (plan->width % 2 || plan->height % 2))
        relief_job_note(job, "%s: stretched to %dx%d, since players need even sides", path,
                        plan->width + plan->width % 2, plan->height + plan->height % 2);
    return true;
}

bool ffmpeg_feed(ffmpeg *encoder, const relief_image *frame)
{
    size_t rows = (size_t)frame->height;
    encoder->deaf =
        fwrite(frame->pixels, relief_image_stride(frame), rows, encoder->frames) != rows;
    return !encoder->deaf;
}

static bool explain_failure(const ffmpeg *encoder, int status, relief_error *error)
{
    char said[400] = "";
    rewind(encoder->log);
    if (!fgets(said, sizeof said, encoder->log))
        said[0] = '\0';
    said[strcspn(said, "\r\n")] = '\0';
    char fate[64] = "ended before the video was whole";
    if (WIFSIGNALED(status))
        snprintf(fate, sizeof fate, "died of signal %d", WTERMSIG(status));
    else if (status != 0)
        snprintf(fate, sizeof fate, "failed with status %d", WEXITSTATUS(status));
    return relief_fail(error, RELIEF_ERROR_FILE, "%s: ffmpeg %s%s%s", encoder->output->path, fate,
                       *said ? ": " : "", said);
}

static bool is_whole(const relief_output *output)
{
    int file = open(output->temporary, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat made;
    bool whole = fstat(file, &made) == 0 &&
                 find_format(output->path)->is_whole(file, (uint64_t)made.st_size);
    close(file);
    return whole;
}

bool ffmpeg_finish(ffmpeg *encoder, bool keep, relief_error *error)
{
    if (encoder->process && !keep)
        kill(encoder->process, SIGKILL);
    if (encoder->frames)
        fclose(encoder->frames);
    int status = 0;
    while (encoder->process && waitpid(encoder->process, &status, 0) < 0 && errno == EINTR)
        if (console_interruption())
            kill(encoder->process, SIGKILL);
    if (keep && console_interruption())
        keep = relief_fail(error, RELIEF_ERROR_CANCELED, "canceled while encoding");
    if (keep && (status != 0 || encoder->deaf || !is_whole(encoder->output)))
        keep = explain_failure(encoder, status, error);
    if (encoder->log)
        fclose(encoder->log);
    return keep;
}
