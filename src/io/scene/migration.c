/* In version 1, the water and the layers were set on the exaggerated ground. */
#include "io/scene/scene_file.h"

void relief_scene_migrate(relief_scene *scene, int version)
{
    if (version < 2) {
        scene->migrated.exaggerate = 1;
        scene->migrated.water = scene->look.water;
        /* With no version it was written by hand, and its default layers are the command line's. */
        scene->migrated.refits = version == 1;
    }
    relief_scene_settle(scene);
}

void relief_scene_settle(relief_scene *scene)
{
    double exaggerate = scene->reading.exaggerate;
    double before = scene->migrated.exaggerate;
    scene->look.exaggeration = exaggerate;
    if (before == 0 || before == exaggerate || !(exaggerate > 0))
        return;
    scene->migrated.exaggerate = exaggerate;
    if (scene->migrated.refits && (before == 1 || exaggerate == 1))
        scene->look.fit_exaggerated = exaggerate != 1;
    if (scene->look.water == scene->migrated.water) {
        scene->look.water = scene->look.water * before / exaggerate;
        scene->migrated.water = scene->look.water;
    }
    for (int k = 0; k < scene->layer_count; k++) {
        double *height = scene->layers[k].layer.height;
        for (int end = 0; end < 2; end++)
            height[end] = height[end] * before / exaggerate;
    }
}
