/* What the current context can do, and which way of drawing suits it. */
#ifndef RELIEF_GL_DRIVER_H
#define RELIEF_GL_DRIVER_H

#include <relief/gl.h>

typedef struct relief_driver {
    /* Triangles and pixels are cheap and the processor's time is not. The variable RELIEF_TUNING,
     * "gpu" or "software", overrides what the driver's name says. */
    bool on_gpu;
    bool is_software; /* Whatever that variable says. */
    bool has_clip_control;
    float anisotropy;           /* That its own filter is asked for: 1 if it has none to use. */
    int most_side, most_layers; /* Of a texture. */
} relief_driver;

static inline relief_quality relief_driver_quality(const relief_driver *driver,
                                                   const relief_draw_options *options)
{
    if (options->quality != RELIEF_QUALITY_AUTO)
        return options->quality;
    return driver->on_gpu ? RELIEF_QUALITY_HIGH : RELIEF_QUALITY_FAST;
}

bool relief_driver_ask(relief_driver *driver, relief_error *error);

#endif
