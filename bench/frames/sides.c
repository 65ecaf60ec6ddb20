#include "sides.h"

#include <stdio.h>
#include <string.h>

const screen fast_screen = {"1280", "720", "2"};

process_result run_ogre(const char *job, const course *track, const screen *shown)
{
    char side[16];
    char cell[32];
    snprintf(side, sizeof side, "%d", track->field->width);
    snprintf(cell, sizeof cell, "%.17g", track->field->cell_x);
    const char *paths[] = {track->path_files[0], track->path_files[1], track->path_files[2]};
    const char *sites[] = {track->site_files[0], track->site_files[1], NULL};
    const char **keys = strcmp(job, "craters") == 0 ? sites : paths;
    return BENCH_COMMAND(1, "xvfb-run", "-a", "-s", "-screen 0 1280x720x24", OGRE_DRIVER, job,
                         track->heights_file, side, cell, TEXTURE_FILE, shown->width, shown->height,
                         shown->pixel_error, keys[0], keys[1], keys[2]);
}
