#include "shading/ground_painter.h"
#include "terrain/terrain.h"

relief_painter *relief_terrain_painter(relief_terrain *terrain, const relief_job *job,
                                       relief_error *error)
{
    if (!terrain->painter)
        terrain->painter = relief_painter_create(terrain->field, job, error);
    return terrain->painter;
}
