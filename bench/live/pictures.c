/* Whole `relief render` commands at `high` on llvmpipe: beside version 0.1.0's, and with a decal.
 */
#include "live.h"

#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 3, MOST_WORDS = 24, POINT_SIZE = 96, LABEL_SIZE = 2 * NAME_SIZE };
enum { OVERVIEW, LOW, ON_FOOT, VIEWS };

static const char *const view_names[VIEWS] = {"overview", "low", "on foot"};

typedef struct picture {
    const char *program;
    const course *track;
    bool demo;
    int view;
    const char *texture_mode; /* NULL for no texture. */
} picture;

static void format_point(char text[POINT_SIZE], relief_vec3 point)
{
    snprintf(text, POINT_SIZE, "%.17g,%.17g,%.17g", point.x, point.y, point.z);
}

static const char **add_option(const char **end, const char *name, const char *value)
{
    end[0] = name;
    end[1] = value;
    return end + 2;
}

/* Returns its seconds. The low views are from the start of the course's paths. */
static double render(const picture *asked)
{
    const char *words[MOST_WORDS] = {asked->program, "render", "--quiet"};
    const char **end = add_option(words + 3, "-o", "picture.png");
    end = add_option(end, "--quality", "high");
    if (!asked->demo) {
        *end++ = asked->track->heights_file;
        end = add_option(end, "--water", asked->track->water);
    }
    char eye[POINT_SIZE];
    char look[POINT_SIZE];
    if (asked->view != OVERVIEW) {
        const relief_camera_key *key =
            &asked->track->keys[asked->view == LOW ? FLYING : WALKING][0];
        format_point(eye, key->eye);
        format_point(look, key->look);
        end = add_option(end, "--eye", eye);
        end = add_option(end, "--look", look);
    }
    if (asked->texture_mode) {
        end = add_option(end, "--texture", TEXTURE_FILE);
        add_option(end, "--texture-mode", asked->texture_mode);
    }
    return bench_command(words, 1).seconds;
}

static double render_cold(const picture *asked)
{
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    double seconds = render(asked);
    unsetenv("MESA_SHADER_CACHE_DISABLE");
    return seconds;
}

enum { MOST_RIVALS = 3 };

/* The median seconds of each, taking turns, after a round that fills the shader cache. */
static void render_warm(const picture *rivals, int count, double *medians)
{
    double seconds[MOST_RIVALS][1 + RUNS];
    for (int round = 0; round <= RUNS; round++)
        for (int k = 0; k < count; k++)
            seconds[k][round] = render(&rivals[k]);
    for (int k = 0; k < count; k++)
        medians[k] = bench_quantile(seconds[k] + 1, RUNS, 0.5);
}

/* The cache is the benchmark's own, so that it works where the home folder is read-only. */
static void use_llvmpipe(void)
{
    use_noop_driver(false);
    unsetenv("MESA_SHADER_CACHE_DISABLE");
    setenv("MESA_SHADER_CACHE_DIR", "shader-cache", 1);
}

static void course_from_demo(course *track)
{
    relief_error error;
    relief_world *world = relief_world_open(NULL, NULL, &error);
    bench_require(world, &error);
    relief_field *field = relief_field_copy(relief_world_field(world), &error);
    bench_require(field, &error);
    relief_world_destroy(world);
    course_from_field(track, field, "demo");
}

/* Returns the worst of relief's warm times over the released version's. */
static double compare_views(const course *track, bool demo, const char *released)
{
    printf("\n%-24s   warm: relief  0.1.0  ratio    cold: relief  0.1.0  ratio\n", track->name);
    double worst = 0;
    for (int view = 0; view < VIEWS; view++) {
        const picture both[] = {{RELIEF_PROGRAM, track, demo, view, NULL},
                                {released, track, demo, view, NULL}};
        double warm[2];
        render_warm(both, 2, warm);
        double cold[] = {render_cold(&both[0]), render_cold(&both[1])};
        printf("  %-22s %14.2f %6.2f %6.2f %15.2f %6.2f %6.2f\n", view_names[view], warm[0],
               warm[1], warm[0] / warm[1], cold[0], cold[1], cold[0] / cold[1]);
        worst = fmax(worst, warm[0] / warm[1]);
    }
    return worst;
}

bool judge_pictures(course *track, const terrains *real)
{
    puts("\nSeconds of `relief render` at high on llvmpipe, by the state of the shader cache");
    const char *released = released_program();
    if (!released)
        return false;
    use_llvmpipe();
    course_from_demo(track);
    double worst = compare_views(track, true, released);
    course_release(track);
    for (int k = 0; k <= real->count; k++) {
        course_from_terrains(track, real, k);
        worst = fmax(worst, compare_views(track, false, released));
        course_release(track);
    }
    putchar('\n');
    return bench_at_most("A picture's time over 0.1.0's, warm, worst view", worst, 1.5);
}

bool judge_decals(course *track, const terrains *real)
{
    puts("\nSeconds of `relief render` at high on llvmpipe, with a decal and lit");
    use_llvmpipe();
    double worst = 0;
    for (int k = 0; k <= real->count; k++) {
        course_from_terrains(track, real, k);
        printf("\n%-24s  decal    lit  ratio  lit texture\n", track->name);
        for (int view = LOW; view <= ON_FOOT; view++) {
            const picture looks[] = {{RELIEF_PROGRAM, track, false, view, "decal"},
                                     {RELIEF_PROGRAM, track, false, view, NULL},
                                     {RELIEF_PROGRAM, track, false, view, "modulate"}};
            double seconds[MOST_RIVALS];
            render_warm(looks, MOST_RIVALS, seconds);
            printf("  %-22s %6.2f %6.2f %6.2f %12.2f\n", view_names[view], seconds[0], seconds[1],
                   seconds[0] / seconds[1], seconds[2]);
            worst = fmax(worst, seconds[0] / seconds[1]);
        }
        course_release(track);
    }
    putchar('\n');
    return bench_at_most("A decal's time over the lit view's, worst view", worst, 1);
}
