/* Types each option that --help lists. It must change the result or get a note, and never both. */
#include "io/paths.h"
#include "relief_command.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_WORDS = 32, LINE_SIZE = 512 };

/* A value away from the default, for each option that is not a flag or a choice. */
static const char samples[] =
    " size=70x30 eye=5,5,40 look=30,30,5 from=100,50 fov=30 path=keys.path orbit=0.04 fps=90"
    " pixel-error=20 grid=5 detail-eye=1,1,30 detail-look=90,0,0 depth=out/d.pfm splat=rgba.png"
    " splat1=rgba.png snow=0.6 rock=0.1 texture=t.png texture-repeat=3 blend-color=#ff0000"
    " sun=100,5 haze=90 water=8 character=walker crowd=5 character-height=14 character-speed=0.3"
    " character-at=20,20 character-range=9 route=30,30,60,50 character-slope=8 character-seed=5"
    " character-facing=77 time=2.37 key-rate=7 clip=Run cell=3 range=5,50 raw=4x4:u8 band=1"
    " nodata=0 crop=1,1,9,9 bounds=0,0,1,1 exaggerate=2 out-range=-100,3000 tiles=2x2 seed=9"
    " samples=21 octaves=1 wavelength=130 warp=0.7 offset=3,4 iterations=3 talus=9 droplets=77 "
    "scale=9 sea=8"
    " flow=out/f.png sediment=out/s.png max-error=1 triangles=50 width-mm=90 print-scale=1000"
    " part=1/2"
    " base-mm=7 datum=-3 texture-size=20"
    " crs=local memory=9 ";

#define PICTURE "render t.r32.ini --json --size 32x24 --quality fast -o out/o.png "

typedef struct trial {
    const char *line;
    const char *only; /* The options to try, between spaces; NULL for all. */
} trial;

static bool has_word(const char *words, const char *word, const char *after)
{
    char sought[LINE_SIZE];
    snprintf(sought, sizeof sought, " %s%s", word, after);
    return strstr(words, sought);
}

/* A hash of any JSON report and of the files, which it removes. */
static uint64_t take_result(const process_result *run)
{
    uint64_t hash = *run->out == '{' ? test_hash(run->out, strlen(run->out)) : 0;
    DIR *folder = opendir("out");
    require(folder, "no folder");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char path[LINE_SIZE];
        snprintf(path, sizeof path, "out/%s", entry->d_name);
        size_t size = 0;
        char *bytes = *entry->d_name == '.' ? NULL : relief_file_read(path, 1 << 24, &size, NULL);
        if (bytes) {
            hash += test_hash(bytes, size);
            unlink(path);
        }
        free(bytes);
    }
    closedir(folder);
    return hash;
}

static process_result run_line(const char *line, const char *more)
{
    char text[2 * LINE_SIZE];
    snprintf(text, sizeof text, "%s %s", line, more);
    const char *words[MOST_WORDS] = {RELIEF_PROGRAM};
    int count = 1;
    char *rest = NULL;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    return process_run(words, "3 4\n");
}

/* "first|second", or one value, or for a flag "true". */
static void list_values(const char *name, const char *argument, char values[LINE_SIZE])
{
    char key[LINE_SIZE];
    snprintf(key, sizeof key, " %s=", name);
    const char *sample = strstr(samples, key);
    require(sample || !*argument || strchr(argument, '|'), "--%s needs a sample value", name);
    const char *chosen = sample ? sample + strlen(key) : *argument ? argument : "true";
    snprintf(values, LINE_SIZE, "%.*s", (int)strcspn(chosen, " "), chosen);
}

static void try_option(const char *line, uint64_t plain, const char *name, const char *argument)
{
    char values[LINE_SIZE];
    char note[LINE_SIZE];
    list_values(name, argument, values);
    snprintf(note, sizeof note, "--%s has no effect", name);
    char *rest = NULL;
    bool named = false;
    for (char *value = strtok_r(values, "|", &rest); value; value = strtok_r(NULL, "|", &rest)) {
        char typed[LINE_SIZE];
        snprintf(typed, sizeof typed, "--%s=%s", name, value);
        process_result run = run_line(line, typed);
        bool changed = take_result(&run) != plain;
        bool noted = strstr(run.err, note);
        named |= run.status != 0 && strstr(run.err, name);
        require(run.status != 0 || !changed || !noted, "%s %s: counts, yet: %s", line, typed,
                run.err);
        if (run.status == 0 && changed)
            return;
        named |= noted;
    }
    require(named, "%s: --%s does nothing, and has no note: its row lacks `needs`", line, name);
}

static void sweep(const trial *each)
{
    process_result help = run_line(each->line, "--help");
    process_result plain = run_line(each->line, "");
    require(plain.status == 0 && !strstr(plain.err, "no effect"), "%s: %s", each->line, plain.err);
    uint64_t hash = take_result(&plain);
    bool passed_over = false;
    char *rest = NULL;
    for (char *row = strtok_r(help.out, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
        /* What a reading option does depends on the file. */
        if (*row != ' ')
            passed_over = strstr(row, "Every command") || strstr(row, "Output") ||
                          (strstr(row, "Reading") && strstr(each->line, "t.r32"));
        if (strncmp(row, "  --", 4) != 0)
            continue;
        char *argument = row + 4;
        const char *name = strsep(&argument, " ");
        argument[strcspn(argument, " ")] = '\0';
        bool chosen = each->only ? has_word(each->only, name, " ") : !passed_over;
        chosen &= strcmp(name, "memory") != 0; /* It must change no byte. */
        if (chosen && !has_word(each->line, row + 2, " "))
            try_option(each->line, hash, name, argument);
    }
}

static void write_inputs(void)
{
    mkdir("out", S_IRWXU);
    run_ok("generate", "--size", "33x25", "--cell", "3", "--range", "0,20", "-o", "t.r32");
    run_ok("bake", "normal", "t.r32", "-o", "t.png");
    run_ok("bake", "splat", "t.r32", "-o", "rgba.png");
    run_ok("pose", "walker", "-o", "w_0.obj");
    run_ok("pose", "walker", "--time", "0.4", "-o", "w_9.obj");
    test_write_text("t.r32.ini", "terrain = t.r32\ncharacter-height = 20\n");
    test_write_text("keys.path", "0 10 10 30 40 40 10\n0.04 20 10 30 40 40 10\n");
}

static void sweep_each(const char *format, const char *words, const char *only)
{
    for (; *words; words += strspn(words, " ")) {
        int length = (int)strcspn(words, " ");
        char line[LINE_SIZE];
        const char *gap = strchr(format, '*');
        snprintf(line, sizeof line, "%.*s%.*s%s", (int)(gap - format), format, length, words,
                 gap + 1);
        sweep(&(trial){line, only});
        words += length;
    }
}

TEST(making_and_exporting)
{
    write_inputs();
    sweep_each("generate * --size 33 -o out/o.png", "fbm deposit waves flat wilds", NULL);
    sweep_each("erode t.r32 --method * -o out/o.r32", "natural thermal hydraulic droplets", NULL);
    sweep_each("info --generate * --samples 33 --json", "fbm deposit waves flat wilds",
               " seed cell range octaves wavelength warp wrap offset ");
    sweep_each("convert t.r32 -o out/o.*", "r32", NULL);
    sweep_each("convert t.r32 --for * --json -o out/o.raw", "unity", NULL);
    sweep_each("bake * t.r32 -o out/o.png", "color normal", NULL);
    sweep_each("bake * t.r32 -o out/o.png", "bands shadow splat", " sun snow water exaggerate ");
    sweep_each("mesh t.r32 -o out/o.*", "stl", NULL);
    sweep_each("mesh t.r32 --texture t.png -o out/o.*", "obj", " colors sun texture-filter unlit ");
    sweep(&(trial){"pose w_0.obj w_9.obj -o out/o.obj", NULL});
    sweep(&(trial){"info t.r32 --json", NULL});
    sweep(
        &(trial){"info walker --json", " cell voids exaggerate scores key-rate character-facing "});
}

TEST(drawing)
{
    write_inputs();
    sweep(&(trial){PICTURE "--crowd 2", " route time key-rate character-at "});
    sweep(&(trial){PICTURE, NULL});
    sweep(&(trial){PICTURE "--lod blocks", " boxes pixel-error "});
    test_write_text("degrees.asc", "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 46\ncellsize 0.05\n"
                                   "100 900\n500 300\n");
    sweep(&(trial){"render degrees.asc --quality fast -o out/o.png", " flat-earth "});
}

TEST(a_note_names_what_is_lacking_and_a_scene_may_supply_it)
{
    write_inputs();
    const char *bake = "bake color -o out/o.png --blend-color #ff0000";
    assert_contains(run_line(bake, "t.r32").err, "--blend-color has no effect: it counts only with "
                                                 "--texture and --texture-mode blend\n");
    assert_contains(run_line(bake, "t.r32 --texture t.png").err, "with --texture-mode blend\n");
    test_write_text("s.ini", "terrain = t.r32\ntexture = t.png\ntexture-mode = blend\nhaze = 2\n");
    assert_string_equal(run_line(bake, "s.ini").err, "");
    assert_contains(run_ok("convert", "--help").out, "It counts only with --for unity\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(making_and_exporting),
        scratch_test(drawing),
        scratch_test(a_note_names_what_is_lacking_and_a_scene_may_supply_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
