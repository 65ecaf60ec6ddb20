/* What frames and edits cost the processor beside a GPU, and what `high` costs without one.
 * Arguments: real terrains of at least 1025² samples. Generated ones follow.
 * RELIEF_ONLY runs one part: frames, processor, craters, look, pictures or decals. */
#include "live.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const screen gpu_screen = {"1920", "1080", "1"};

void course_from_terrains(course *track, const terrains *real, int index)
{
    if (index < real->count)
        course_from_file(track, real->files[index]);
    else
        course_from_noise(track, LARGE);
}

void use_noop_driver(bool noop)
{
    if (noop)
        setenv("GALLIUM_NOOP", "1", 1);
    else
        unsetenv("GALLIUM_NOOP");
}

const char *released_program(void)
{
    const char *given = getenv("RELIEF_RELEASED");
    const char *program = given && *given ? given : "released/build/relief";
    if (access(program, X_OK) == 0)
        return program;
    printf("NOT MEASURED: there is no program of version 0.1.0 at %s\n", program);
    return NULL;
}

int main(int argc, char **argv)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    course_write_texture();
    static course track;
    terrains real = {argv + 1, argc - 1};
    bool holds = !bench_wants("frames") || judge_frames(&track, &real);
    holds &= !bench_wants("processor") || judge_processor(&track, &real);
    holds &= !bench_wants("craters") || judge_craters(&track);
    if (bench_wants("look"))
        print_changing_look(&track);
    holds &= !bench_wants("pictures") || judge_pictures(&track, &real);
    holds &= !bench_wants("decals") || judge_decals(&track, &real);
    return !holds;
}
