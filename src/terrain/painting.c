#include "shading/ground_painter.h"
#include "terrain/terrain.h"

relief_painter *relief_terrain_painter(relief_terrain *terrain, const relief_job *job,
                                       relief_error *error)
{
    if (!terrain->painter)
        terrain->painter = relief_painter_create(terrain->field, job, error);
    return terrain->painter;
}

void relief_terrain_before_write(relief_terrain *terrain)
{
    relief_painter_destroy(terrain->painter);
    terrain->painter = NULL;
}

bool relief_terrain_after_write(relief_terrain *terrain, relief_rect rect, relief_error *error)
{
    (void)terrain, (void)rect, (void)error;
    return true;
}
