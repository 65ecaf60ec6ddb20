/* The pixels of a painter's streamed texture that one patch reads. */
#ifndef RELIEF_SHADING_TEXTURE_WINDOW_H
#define RELIEF_SHADING_TEXTURE_WINDOW_H

#include "shading/ground_painter.h"
#include "shading/texture_store.h"

/* Whether they can be had with no wait. Those that cannot are wished for. */
bool relief_painter_has_texels(const relief_painter *painter, const relief_patch *patch,
                               const relief_job *job, relief_texture_wishes *wishes);

/* Waits for them, and puts them in the canvas. False if memory runs out. */
bool relief_painter_fetch_texels(const relief_painter *painter, const relief_patch *patch,
                                 const relief_job *job, relief_canvas *canvas);

#endif
