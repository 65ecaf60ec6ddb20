#include "viewer/desktop.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Waits are counted in naps, so that a busy machine only makes them longer. */
enum { NAP_MICROSECONDS = 20000, MOST_NAPS = 3000, RESTING_NAPS = 10, XDND_VERSION = 5 };

static struct {
    pid_t server, viewer;
    Display *display;
    Window window;
    char log[1 << 16];
    size_t awaited; /* Bytes of the log. */
} desktop;

/* The program ends with this one, whatever becomes of that. */
static pid_t start(const char *const *words, int output, int errors)
{
    pid_t child = fork();
    require(child >= 0, "cannot start %s", words[0]);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    return child;
}

int desktop_start(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    desktop.server =
        start((const char *const[]){"Xvfb", "-displayfd", "1", "-screen", "0", "480x320x24",
                                    "-nolisten", "tcp", "-noreset", NULL},
              ends[1], STDERR_FILENO);
    close(ends[1]);
    char name[16] = ":";
    for (size_t k = 1; k < sizeof name - 1 && name[k - 1] != '\n'; k++)
        require(read(ends[0], name + k, 1) == 1, "Xvfb did not start");
    close(ends[0]);
    name[strcspn(name, "\n")] = '\0';
    setenv("DISPLAY", name, 1);
    unsetenv("WAYLAND_DISPLAY");
    desktop.display = XOpenDisplay(name);
    return desktop.display ? 0 : -1;
}

int desktop_stop(void **state)
{
    (void)state;
    if (desktop.display)
        XCloseDisplay(desktop.display);
    if (desktop.server > 0 && kill(desktop.server, SIGTERM) == 0)
        waitpid(desktop.server, NULL, 0);
    return 0;
}

/* The part of the log that has not been awaited yet. */
static const char *news(void)
{
    FILE *log = fopen("viewer.log", "re");
    require(log, "no log");
    desktop.log[fread(desktop.log, 1, sizeof desktop.log - 1, log)] = '\0';
    fclose(log);
    return desktop.log + desktop.awaited;
}

static void nap(int count, const char *reason)
{
    bool ended = waitpid(desktop.viewer, NULL, WNOHANG) != 0;
    desktop.viewer = ended ? 0 : desktop.viewer;
    require(!ended && count < MOST_NAPS, "waited in vain for %s; the viewer said: %s", reason,
            news());
    usleep(NAP_MICROSECONDS);
}

const char *desktop_await(const char *text)
{
    for (int naps = 0; !strstr(news(), text); naps++)
        nap(naps, text);
    desktop.awaited =
        (size_t)(strstr(desktop.log + desktop.awaited, text) - desktop.log) + strlen(text);
    return desktop.log + desktop.awaited;
}

void desktop_launch(const char *const *words)
{
    int log = open("viewer.log", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    desktop.viewer = start(words, log, log);
    desktop.awaited = 0;
    close(log);
    /* The title names the file once that has loaded. */
    process_result found;
    for (int naps = 0; (found = PROCESS_RUN("xdotool", "search", "--name", "^relief - ")).status;
         naps++)
        nap(naps, "the window");
    desktop.window = strtoul(found.out, NULL, 10);
    found.out[strcspn(found.out, "\n")] = '\0';
    xdotool("windowfocus", found.out, "mousemove", "240", "160");
}

void desktop_quit(void)
{
    int status = 0;
    xdotool("key", "Escape", "Escape");
    for (int naps = 0; waitpid(desktop.viewer, &status, WNOHANG) == 0; naps++) {
        require(naps < MOST_NAPS, "the viewer does not quit");
        usleep(NAP_MICROSECONDS);
    }
    desktop.viewer = 0;
    require(status == 0, "the viewer ended with status %d: %s", status, news());
}

int desktop_clear(void **state)
{
    if (desktop.viewer > 0 && kill(desktop.viewer, SIGKILL) == 0)
        waitpid(desktop.viewer, NULL, 0);
    desktop.viewer = 0;
    return test_leave_scratch(state);
}

static Atom atom(const char *name)
{
    return XInternAtom(desktop.display, name, False);
}

static void send_message(const char *kind, Window source, long first, long second)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = desktop.window,
                                .message_type = atom(kind),
                                .format = 32,
                                .data.l = {(long)source, first, second}}};
    XSendEvent(desktop.display, desktop.window, False, NoEventMask, &event);
}

/* The source's side of the XDND protocol. */
void desktop_drop(const char *name)
{
    Display *display = desktop.display;
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message("XdndEnter", source, XDND_VERSION << 24, (long)atom("text/uri-list"));
    send_message("XdndDrop", source, 0, CurrentTime);
    XEvent event;
    for (int naps = 0; !XCheckTypedEvent(display, SelectionRequest, &event); naps++)
        nap(naps, "the window to take the drop");
    XSelectionRequestEvent asked = event.xselectionrequest;
    char path[PATH_MAX];
    char list[PATH_MAX + 16];
    assert_non_null(realpath(name, path));
    int length = snprintf(list, sizeof list, "file://%s\r\n", path);
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (unsigned char *)list, length);
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = asked.requestor,
                                         .selection = asked.selection,
                                         .target = asked.target,
                                         .property = asked.property};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    XFlush(display);
}

relief_scene desktop_scene(void)
{
    xdotool("key", "F2");
    char name[32];
    snprintf(name, sizeof name, "relief-%03ld.ini",
             strtol(desktop_await("Saved relief-"), NULL, 10));
    relief_scene scene;
    relief_error error;
    assert_ok(relief_scene_read(&scene, name, &error), error);
    return scene;
}

static relief_camera present_camera(void)
{
    relief_scene scene = desktop_scene();
    const relief_shot *shot = &scene.shot;
    relief_camera camera = {{shot->eye[0], shot->eye[1], shot->eye[2]},
                            {shot->look[0], shot->look[1], shot->look[2]},
                            shot->fov,
                            shot->ortho};
    relief_scene_release(&scene);
    return camera;
}

void desktop_hold(const char *key, double metres)
{
    relief_vec3 start = present_camera().eye;
    xdotool("keydown", key);
    for (int naps = 0; relief_vec3_distance(present_camera().eye, start) < metres; naps += 10)
        nap(naps, "the camera to move");
    xdotool("keyup", key);
}

relief_camera desktop_resting_camera(void)
{
    relief_camera camera = {0};
    for (int naps = 0, still = 0; still < 2; naps += 10) {
        nap(naps, "the camera to rest");
        relief_vec3 earlier = camera.eye;
        camera = present_camera();
        still = relief_vec3_distance(earlier, camera.eye) == 0 ? still + 1 : 0;
    }
    return camera;
}

double desktop_busy_seconds(void)
{
    clockid_t clock = 0;
    struct timespec used;
    assert_int_equal(clock_getcpuclockid(desktop.viewer, &clock), 0);
    assert_int_equal(clock_gettime(clock, &used), 0);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Whether every thread sleeps by choice, rather than waiting for a core or the disk. */
static bool is_asleep(pid_t process)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/task/*/stat", process);
    glob_t threads = {0};
    bool asleep = glob(text, 0, NULL, &threads) == 0;
    for (size_t k = 0; asleep && k < threads.gl_pathc; k++) {
        FILE *stream = fopen(threads.gl_pathv[k], "re");
        asleep = stream && fgets(text, sizeof text, stream) && strstr(text, ") S ");
        if (stream)
            fclose(stream);
    }
    globfree(&threads);
    return asleep;
}

/* On a crowded machine a viewer that takes no time may only be waiting for its turn. */
static void await_rest(void)
{
    double used = -1;
    int awake = 0;
    for (int naps = 0; desktop_busy_seconds() - used > 0.001 || awake > 1; naps += RESTING_NAPS) {
        used = desktop_busy_seconds();
        awake = 0;
        for (int k = 0; k < RESTING_NAPS; k++) {
            nap(naps, "the viewer to rest");
            awake += !is_asleep(desktop.viewer) || !is_asleep(desktop.server);
        }
    }
}

relief_image *desktop_screen(void)
{
    await_rest();
    relief_image *screen =
        relief_image_create(DESKTOP_WIDTH, DESKTOP_HEIGHT, 3, RELIEF_PIXEL_U8, NULL);
    XImage *seen = XGetImage(desktop.display, DefaultRootWindow(desktop.display), 0, 0,
                             DESKTOP_WIDTH, DESKTOP_HEIGHT, AllPlanes, ZPixmap);
    require(screen && seen, "cannot read the screen");
    uint8_t *bytes = screen->pixels;
    for (int k = 0; k < 3 * DESKTOP_WIDTH * DESKTOP_HEIGHT; k++)
        bytes[k] = (uint8_t)(XGetPixel(seen, k / 3 % DESKTOP_WIDTH, k / 3 / DESKTOP_WIDTH) >>
                             (16 - k % 3 * 8));
    XDestroyImage(seen);
    return screen;
}
