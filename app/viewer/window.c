#include "viewer/window.h"

#include "base/report.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* GLFW is loaded here, not linked, so that no other command waits for it and for X11. */
#define GLFW_LIBRARY "libglfw.so.3"

/* clang-format off */
#define GLFW_FUNCTIONS(X) \
    X(Init) X(GetError) X(WindowHint) X(CreateWindow) X(DestroyWindow) X(MakeContextCurrent) \
    X(SwapInterval) X(SwapBuffers) X(PollEvents) X(WaitEventsTimeout) X(PostEmptyEvent) \
    X(SetWindowUserPointer) X(GetWindowUserPointer) X(SetWindowTitle) X(GetWindowAttrib) \
    X(GetWindowPos) X(GetWindowSize) X(GetFramebufferSize) X(GetWindowContentScale) \
    X(WindowShouldClose) X(SetWindowShouldClose) X(GetMonitors) X(GetMonitorPos) X(GetVideoMode) \
    X(GetWindowMonitor) X(SetWindowMonitor) X(GetKey) X(GetCursorPos) X(SetInputMode) \
    X(SetKeyCallback) X(SetCharCallback) X(SetMouseButtonCallback) X(SetCursorPosCallback) \
    X(SetCursorEnterCallback) X(SetScrollCallback) X(SetDropCallback) X(SetWindowRefreshCallback) \
    X(SetFramebufferSizeCallback) X(SetWindowIconifyCallback) X(GetTime)
/* clang-format on */

#define DECLARE(name) __typeof__(glfw##name) *(name);
#define DESCRIBE(name) {"glfw" #name, &glfw.name},

static struct {
    GLFW_FUNCTIONS(DECLARE)
    void *(*GetWaylandDisplay)(void); /* NULL in a GLFW that was built without Wayland. */
} glfw;

/* A screen that reports no density still gets larger text past this many rows of pixels. */
#define ORDINARY_ROWS 1080.0
#define ORDINARY_HERTZ 60

struct window {
    GLFWwindow *handle;
    window_listener listener;
    int last_key; /* The one whose character comes next. */
    bool last_repeated;
    bool tapped[GLFW_KEY_LAST + 1];
    window_state state;     /* Kept up by events, since asking the display is a round trip. */
    double pixels_per_unit; /* Some systems measure windows and the cursor in larger units. */
    int windowed[4];        /* Its place and size before it filled the screen. */
    double frame_seconds;   /* The least between frames, or 0 where the swap sets the pace. */
    double next_frame;      /* When that has passed, by GLFW's clock. */
};

static bool load_glfw(relief_error *error)
{
    static const struct {
        const char *name;
        void *pointer;
    } functions[] = {GLFW_FUNCTIONS(DESCRIBE)};
    void *library = dlopen(GLFW_LIBRARY, RTLD_LAZY);
    for (size_t k = 0; k < sizeof functions / sizeof *functions; k++) {
        void *address = library ? dlsym(library, functions[k].name) : NULL;
        if (!address)
            return relief_fail(error, RELIEF_ERROR_UNSUPPORTED, "%s", dlerror());
        memcpy(functions[k].pointer, &address, sizeof address);
    }
    void *wayland = dlsym(library, "glfwGetWaylandDisplay");
    memcpy(&glfw.GetWaylandDisplay, &wayland, sizeof wayland);
    return true;
}

static bool fail_glfw(relief_error *error)
{
    const char *cause = NULL;
    glfw.GetError(&cause);
    return relief_fail(error, RELIEF_ERROR_GRAPHICS, "%s", cause ? cause : "GLFW failed");
}

static window *owner(GLFWwindow *handle)
{
    return glfw.GetWindowUserPointer(handle);
}

static int named_key(int key)
{
    static const int names[][2] = {{GLFW_KEY_ESCAPE, KEY_ESCAPE},
                                   {GLFW_KEY_TAB, KEY_TAB},
                                   {GLFW_KEY_HOME, KEY_HOME},
                                   {GLFW_KEY_PAGE_UP, KEY_PAGE_UP},
                                   {GLFW_KEY_PAGE_DOWN, KEY_PAGE_DOWN}};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (names[k][0] == key)
            return names[k][1];
    return key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12 ? KEY_F1 + key - GLFW_KEY_F1 : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    window *self = owner(handle);
    if (action == GLFW_RELEASE)
        return;
    self->last_key = key;
    self->last_repeated = action == GLFW_REPEAT;
    if (key >= 0 && action == GLFW_PRESS)
        self->tapped[key] = true;
    if (named_key(key))
        self->listener.key(self->listener.context, named_key(key), self->last_repeated);
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    window *self = owner(handle);
    /* GLFW numbers the keys that type by their characters on a US keyboard. */
    int place = self->last_key > 0 && self->last_key < KEY_ESCAPE ? tolower(self->last_key) : 0;
    if (place && strchr("wasdqe", place))
        return;
    const window_listener *to = &self->listener;
    bool meant = character < KEY_ESCAPE &&
                 to->key(to->context, tolower((int)character), self->last_repeated);
    if (!meant && place)
        to->key(to->context, place, self->last_repeated);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    const window_listener *to = &owner(handle)->listener;
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
        to->button(to->context, (mouse_button)button, action == GLFW_PRESS,
                   modifiers & GLFW_MOD_SHIFT);
}

static void measure(window *self)
{
    window_state *state = &self->state;
    int units = 0;
    float density = 1;
    glfw.GetWindowSize(self->handle, &units, NULL);
    glfw.GetFramebufferSize(self->handle, &state->width, &state->height);
    glfw.GetWindowContentScale(self->handle, &density, NULL);
    self->pixels_per_unit = units > 0 ? (double)state->width / units : 1;
    state->scale = fmax(fmax(density, 1), state->height / ORDINARY_ROWS);
    if (glfw.GetWindowAttrib(self->handle, GLFW_ICONIFIED))
        state->width = state->height = 0;
}

static void place_cursor(window *self, double x, double y)
{
    self->state.cursor_x = x * self->pixels_per_unit;
    self->state.cursor_y = y * self->pixels_per_unit;
}

static void find_cursor(window *self)
{
    double x = 0;
    double y = 0;
    glfw.GetCursorPos(self->handle, &x, &y);
    place_cursor(self, x, y);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    window *self = owner(handle);
    double from_x = self->state.cursor_x;
    double from_y = self->state.cursor_y;
    place_cursor(self, x, y);
    self->listener.move(self->listener.context, self->state.cursor_x - from_x,
                        self->state.cursor_y - from_y);
}

static void on_refresh(GLFWwindow *handle)
{
    const window_listener *to = &owner(handle)->listener;
    to->damage(to->context);
}

static void on_enter(GLFWwindow *handle, int entered)
{
    owner(handle)->state.hovered = entered;
    on_refresh(handle);
}

static void on_resize(GLFWwindow *handle, int width, int height)
{
    (void)width, (void)height;
    measure(owner(handle));
    on_refresh(handle);
}

static void on_minimize(GLFWwindow *handle, int minimized)
{
    (void)minimized;
    on_resize(handle, 0, 0);
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches)
{
    (void)sideways;
    const window_listener *to = &owner(handle)->listener;
    to->scroll(to->context, notches);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    const window_listener *to = &owner(handle)->listener;
    to->drop(to->context, paths, count);
}

static int fastest_refresh(void)
{
    int count = 0;
    GLFWmonitor **monitors = glfw.GetMonitors(&count);
    int hertz = ORDINARY_HERTZ;
    for (int k = 0; k < count; k++) {
        const GLFWvidmode *mode = glfw.GetVideoMode(monitors[k]);
        if (mode && mode->refreshRate > hertz)
            hertz = mode->refreshRate;
    }
    return hertz;
}

/* Wayland tells a hidden window of no refresh, so a swap that waited for one would never return. It
 * does not tear either, so there a clock sets the pace. */
static void choose_pace(window *self)
{
    bool wayland = glfw.GetWaylandDisplay && glfw.GetWaylandDisplay();
    glfw.SwapInterval(wayland ? 0 : 1);
    self->frame_seconds = wayland ? 1.0 / fastest_refresh() : 0;
}

static bool create(window *self, int width, int height, bool scaled, relief_error *error)
{
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw.WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfw.WindowHint(GLFW_DEPTH_BITS, 0);
    glfw.WindowHint(GLFW_STENCIL_BITS, 0);
    glfw.WindowHint(GLFW_SCALE_TO_MONITOR, scaled);
    self->handle = glfw.CreateWindow(width, height, "relief", NULL, NULL);
    if (!self->handle)
        return fail_glfw(error);
    glfw.MakeContextCurrent(self->handle);
    choose_pace(self);
    glfw.SetWindowUserPointer(self->handle, self);
    glfw.SetKeyCallback(self->handle, on_key);
    glfw.SetCharCallback(self->handle, on_character);
    glfw.SetMouseButtonCallback(self->handle, on_button);
    glfw.SetCursorPosCallback(self->handle, on_cursor);
    glfw.SetCursorEnterCallback(self->handle, on_enter);
    glfw.SetScrollCallback(self->handle, on_scroll);
    glfw.SetDropCallback(self->handle, on_drop);
    glfw.SetWindowRefreshCallback(self->handle, on_refresh);
    glfw.SetFramebufferSizeCallback(self->handle, on_resize);
    glfw.SetWindowIconifyCallback(self->handle, on_minimize);
    measure(self);
    self->state.hovered = glfw.GetWindowAttrib(self->handle, GLFW_HOVERED);
    find_cursor(self);
    return true;
}

window *window_open(int width, int height, bool scaled, const window_listener *listener,
                    relief_error *error)
{
    if (!load_glfw(error) || !(glfw.Init() || fail_glfw(error)))
        return NULL;
    window *self = calloc(1, sizeof *self);
    if (self) {
        self->listener = *listener;
        if (create(self, width, height, scaled, error))
            return self;
    } else {
        relief_fail_memory(error);
    }
    free(self);
    return NULL;
}

void window_close(window *self)
{
    /* GLFW itself stays until the process ends: stopping it would unload the driver, whose globals
     * a leak checker would then report. */
    if (self)
        glfw.DestroyWindow(self->handle);
    free(self);
}

window_state window_look(const window *self)
{
    window_state state = self->state;
    state.closing = glfw.WindowShouldClose(self->handle);
    return state;
}

static int is_held(const window *self, int key, int other)
{
    return self->tapped[key] || glfw.GetKey(self->handle, key) || self->tapped[other] ||
           glfw.GetKey(self->handle, other);
}

held_keys window_take_held_keys(window *self)
{
    held_keys held = {
        .forward =
            is_held(self, GLFW_KEY_W, GLFW_KEY_UP) - is_held(self, GLFW_KEY_S, GLFW_KEY_DOWN),
        .right =
            is_held(self, GLFW_KEY_D, GLFW_KEY_RIGHT) - is_held(self, GLFW_KEY_A, GLFW_KEY_LEFT),
        .up = is_held(self, GLFW_KEY_E, GLFW_KEY_E) - is_held(self, GLFW_KEY_Q, GLFW_KEY_Q),
        .fast = is_held(self, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
        .jump = is_held(self, GLFW_KEY_SPACE, GLFW_KEY_SPACE)};
    memset(self->tapped, 0, sizeof self->tapped);
    return held;
}

void window_wait(window *self, double seconds)
{
    (void)self;
    if (seconds > 0)
        glfw.WaitEventsTimeout(seconds);
    else
        glfw.PollEvents();
}

void window_wake(const window *self)
{
    (void)self;
    glfw.PostEmptyEvent();
}

void window_show_frame(window *self)
{
    double now = glfw.GetTime();
    if (now < self->next_frame)
        nanosleep(&(struct timespec){.tv_nsec = lround((self->next_frame - now) * 1e9)}, NULL);
    self->next_frame = fmax(now, self->next_frame) + self->frame_seconds;
    glfw.SwapBuffers(self->handle);
}

void window_set_title(window *self, const char *title)
{
    glfw.SetWindowTitle(self->handle, title);
}

void window_capture_cursor(window *self, bool captured)
{
    self->state.captured = captured;
    glfw.SetInputMode(self->handle, GLFW_CURSOR,
                      captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    find_cursor(self);
}

/* The one that holds a point of the desktop, or else the main one. */
static GLFWmonitor *monitor_at(int x, int y)
{
    int count = 0;
    GLFWmonitor **monitors = glfw.GetMonitors(&count);
    for (int k = count - 1; k >= 0; k--) {
        int left = 0;
        int top = 0;
        glfw.GetMonitorPos(monitors[k], &left, &top);
        const GLFWvidmode *mode = glfw.GetVideoMode(monitors[k]);
        if (mode &&
            (k == 0 || (x >= left && x < left + mode->width && y >= top && y < top + mode->height)))
            return monitors[k];
    }
    return NULL;
}

void window_toggle_full_screen(window *self)
{
    int *was = self->windowed;
    if (glfw.GetWindowMonitor(self->handle)) {
        glfw.SetWindowMonitor(self->handle, NULL, was[0], was[1], was[2], was[3], GLFW_DONT_CARE);
        return;
    }
    glfw.GetWindowPos(self->handle, &was[0], &was[1]);
    glfw.GetWindowSize(self->handle, &was[2], &was[3]);
    GLFWmonitor *monitor = monitor_at(was[0] + was[2] / 2, was[1] + was[3] / 2);
    const GLFWvidmode *mode = monitor ? glfw.GetVideoMode(monitor) : NULL;
    if (mode)
        glfw.SetWindowMonitor(self->handle, monitor, 0, 0, mode->width, mode->height,
                              mode->refreshRate);
}

void window_ask_to_close(window *self)
{
    glfw.SetWindowShouldClose(self->handle, GLFW_TRUE);
}
