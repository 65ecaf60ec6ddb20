#include "demo.h"

#include <math.h>

bool demo_adds_hiker(const relief_scene *scene)
{
    return scene->character.crowd.count < 0 && scene->character_count == 0;
}

relief_field *demo_create(relief_scene *scene, const relief_job *job, relief_error *error)
{
    /* Seven kilometres: a few minutes' flight, with samples close enough together to walk among. */
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_ISLAND;
    options.cell[0] = options.cell[1] = 7;
    options.seed = 4;
    options.range[0] = -80;
    options.range[1] = 700;
    if (isnan(scene->look.water))
        scene->look.water = 0;
    if (demo_adds_hiker(scene)) {
        relief_crowd_options *hiker = &scene->character.crowd;
        hiker->count = 1;
        hiker->range = isnan(hiker->range) ? 300 : hiker->range;
        if (isnan(hiker->at[0]) && isnan(scene->shot.look[0]) && !scene->shot.path) {
            hiker->at[0] = 3985; /* Above the southern fjord, with the summit in sight. */
            hiker->at[1] = 1330;
        }
    }
    return relief_generate(&options, job, error);
}
