#include "gl/driver.h"

#include "base/report.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_GL_VERSION = 33, ANISOTROPY = 16 };

bool relief_gl_is_software(void)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name &&
           (strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader"));
}

bool relief_driver_ask(relief_driver *driver, relief_error *error)
{
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < LEAST_GL_VERSION)
        return relief_fail(error, RELIEF_ERROR_GRAPHICS,
                           "drawing needs a current OpenGL 3.3 context");
    bool software = relief_gl_is_software();
    *driver = (relief_driver){.on_gpu = !software,
                              .is_software = software,
                              .has_clip_control = epoxy_has_gl_extension("GL_ARB_clip_control"),
                              .anisotropy = 1};
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &driver->most_side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &driver->most_layers);
    /* llvmpipe's own filter can take seconds over a grazing view. */
    if (!software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &driver->anisotropy);
    driver->anisotropy = fminf(driver->anisotropy, ANISOTROPY);

    const char *tuning = getenv("RELIEF_TUNING");
    if (!tuning || !*tuning)
        return true;
    driver->on_gpu = strcmp(tuning, "gpu") == 0;
    return driver->on_gpu || strcmp(tuning, "software") == 0 ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT, "RELIEF_TUNING is gpu or software, not %s",
                       tuning);
}
