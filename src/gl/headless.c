/* An OpenGL context with no window system, through EGL. */
#include "gl/target.h"

#include "base/memory.h"

#include <epoxy/egl.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DEVICES = 64, NUMBER_SIZE = 12 };

/* Mesa's software driver maps about this much as it starts, most of it for LLVM. */
#define START_ROOM ((size_t)320 << 20)

struct relief_headless {
    EGLDisplay display;
    EGLContext context;
    relief_target target;
};

static bool try_display(relief_headless *headless, EGLenum platform, void *device)
{
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        3,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
    headless->display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (headless->display && eglInitialize(headless->display, NULL, NULL) &&
        eglBindAPI(EGL_OPENGL_API))
        headless->context =
            eglCreateContext(headless->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return headless->context != EGL_NO_CONTEXT;
}

static int list_devices(EGLDeviceEXT devices[MOST_DEVICES])
{
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_enumeration"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    return count;
}

static bool device_has(EGLDeviceEXT device, const char *extension)
{
    return epoxy_extension_in_string(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), extension);
}

static const char *device_name(EGLDeviceEXT device)
{
    if (device_has(device, "EGL_MESA_device_software"))
        return "software";
    const char *file = NULL;
    if (device_has(device, "EGL_EXT_device_drm"))
        file = eglQueryDeviceStringEXT(device, EGL_DRM_DEVICE_FILE_EXT);
    return file ? file : "unnamed";
}

/* NVIDIA's driver is reached only as a device. Mesa's surfaceless platform picks its best. */
static bool try_best(relief_headless *headless)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = list_devices(devices);
    for (int k = 0; k < count; k++)
        if (device_has(devices[k], "EGL_NV_device_cuda") &&
            try_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[k]))
            return true;
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(headless, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

static bool open_device(relief_headless *headless, const char *wanted, relief_error *error)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = list_devices(devices);
    char offered[sizeof error->message] = "";
    for (int k = 0; k < count; k++) {
        char number[NUMBER_SIZE];
        snprintf(number, sizeof number, "%d", k);
        const char *name = device_name(devices[k]);
        if (strcmp(wanted, number) == 0 || strcmp(wanted, name) == 0)
            return try_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[k]) ||
                   relief_fail(error, RELIEF_ERROR_UNSUPPORTED,
                               "device %s (%s) gives no OpenGL 3.3", number, name);
        size_t used = strlen(offered);
        snprintf(offered + used, sizeof offered - used, "%s%d (%s)", k ? ", " : "", k, name);
    }
    return relief_fail(error, RELIEF_ERROR_UNSUPPORTED, "there is no device '%s': EGL has %s",
                       wanted, count ? offered : "none");
}

static bool check_room(relief_error *error)
{
    return relief_has_room(START_ROOM) ||
           relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory to start the OpenGL driver");
}

static bool create_context(relief_headless *headless, const char *device, relief_error *error)
{
    if (!check_room(error))
        return false;
    if (epoxy_has_egl() && device && *device)
        return open_device(headless, device, error);
    if (epoxy_has_egl() && try_best(headless))
        return true;
    /* A driver that could not be loaded looks like one that is not there, and other threads may
     * have taken the room meanwhile. */
    return check_room(error) &&
           relief_fail(
               error, RELIEF_ERROR_UNSUPPORTED,
               "no OpenGL 3.3 through EGL: install libegl1, libegl-mesa0 and libgl1-mesa-dri");
}

relief_headless *relief_headless_create_on(const char *device, relief_error *error)
{
    /* On the C heap, as there is no job. */
    relief_headless *headless = relief_allocate_zeroed(1, sizeof *headless, error);
    if (headless && create_context(headless, device, error))
        return headless;
    relief_free(headless);
    return NULL;
}

relief_headless *relief_headless_create(relief_error *error)
{
    const char *device = getenv("RELIEF_DEVICE");
    relief_headless *headless = relief_headless_create_on(device, error);
    if (!headless && device && *device)
        relief_fail_in(error, "RELIEF_DEVICE");
    return headless;
}

static bool make_current(const relief_headless *headless)
{
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context);
}

bool relief_headless_use(relief_headless *headless, int width, int height, relief_error *error)
{
    if (!make_current(headless))
        return relief_fail(error, RELIEF_ERROR_GRAPHICS, "EGL error 0x%x on entering the context",
                           (unsigned)eglGetError());
    glViewport(0, 0, width, height);
    return relief_target_bind(&headless->target, width, height, 0, false, error);
}

/* The display is shared with the rest of the process, so it stays open. */
void relief_headless_destroy(relief_headless *headless)
{
    if (!headless)
        return;
    if (eglGetCurrentContext() == headless->context)
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
    relief_free(headless);
}
