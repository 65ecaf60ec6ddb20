/* Finding the open surfaces of a model, such as a wing or a pane, whose backs can be seen. */
#ifndef RELIEF_GL_FIGURES_SHEETS_H
#define RELIEF_GL_FIGURES_SHEETS_H

#include <relief/clip.h>

/* For each position that is its own twin, whether it is in a sheet in that pose. The caller frees
 * them. */
bool *relief_find_sheets(const relief_clip *clip, const float *pose, const relief_job *job,
                         relief_error *error);

#endif
