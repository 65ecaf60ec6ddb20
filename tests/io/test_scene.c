#include "io/camera_keys.h"
#include "io/paths.h"
#include "io/scene/upkeep.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/stat.h>

static const char every_kind[] = "version = 2\n"
                                 "terrain = maps/a.png\n"
                                 "terrain = maps/b.png\n"
                                 "exaggerate = 1.1\n"
                                 "eye = 0.1,2,3\n"
                                 "no-diagonals = true\n"
                                 "texture = \"photo # 2.jpg\"\n"
                                 "background = #102030\n"
                                 "[layer rock]\n"
                                 "[layer scree]\n"
                                 "image = scree.png\n"
                                 "height = 5,9\n"
                                 "[character two guards]\n"
                                 "model = walk_*.obj\n"
                                 "count = 2\n"
                                 "route = 0,0 10,5\n";

static relief_scene read_text(const char *path, const char *text)
{
    relief_scene scene;
    relief_error error;
    if (text)
        test_write_text(path, text);
    assert_ok(relief_scene_read(&scene, path, &error), error);
    return scene;
}

static void check_every_kind(relief_scene *scene)
{
    assert_int_equal(scene->terrain_count, 2);
    assert_string_equal(scene->terrain[1], "world/maps/b.png");
    assert_near(scene->reading.exaggerate, 1.1, 0);
    assert_near(scene->shot.eye[0], 0.1, 0);
    assert_false(scene->shot.diagonals);
    assert_string_equal(scene->texture, "world/photo # 2.jpg");
    assert_int_equal(scene->look.background.kind, RELIEF_BACKGROUND_COLOR);
    assert_int_equal(scene->layer_count, 2);
    assert_int_equal(scene->layers[0].layer.material, RELIEF_MATERIAL_ROCK);
    assert_string_equal(scene->layers[1].image, "world/scree.png");
    assert_near(scene->layers[1].layer.height[1], 9, 0);
    assert_int_equal(scene->character_count, 1);
    assert_string_equal(scene->characters[0].name, "two guards");
    assert_string_equal(scene->characters[0].model, "world/walk_*.obj");
    assert_string_equal(scene->characters[0].route, "0,0 10,5");
    relief_scene_release(scene);
}

TEST(a_scene_survives_writing_and_copying)
{
    mkdir("world", 0700);
    mkdir("world/maps", 0700);
    relief_scene scene = read_text("world/s.ini", every_kind);
    relief_error error;
    relief_scene copy;
    assert_ok(relief_scene_copy(&copy, &scene, &error), error);
    assert_ok(relief_scene_write(&scene, "world/again.ini", &error), error);
    assert_ok(relief_scene_write(&scene, "above.ini", &error), error);
    check_every_kind(&scene);
    check_every_kind(&copy);
    scene = read_text("world/again.ini", NULL);
    check_every_kind(&scene);
    scene = read_text("above.ini", NULL);
    assert_ok(relief_scene_write(&scene, "world/maps/below.ini", &error), error);
    check_every_kind(&scene);
    scene = read_text("world/maps/below.ini", NULL);
    assert_string_equal(scene.terrain[0], "world/maps/a.png");
    assert_int_equal(scene.texture[0], '/');
    relief_scene_release(&scene);
}

TEST(what_cannot_be_read_back_is_not_written)
{
    relief_scene scene = relief_scene_defaults();
    relief_error error;
    const char *names[] = {"a\nwater = 1", "a ;b.png", "a\\b.png"};
    for (int k = 0; k < 3; k++) {
        scene.texture = names[k];
        assert_false(relief_scene_write(&scene, "s.ini", &error));
        assert_contains(error.message, "cannot hold texture");
    }
    assert_int_equal(test_count_files(), 0);
}

static void count_file(void *count, const char *path)
{
    *(int *)count += strchr(path, '.') != NULL;
}

TEST(it_lists_its_files)
{
    relief_scene scene = read_text("s.ini", every_kind);
    int count = 0;
    relief_scene_visit_files(&scene, count_file, &count);
    assert_int_equal(count, 5);
    relief_scene_release(&scene);
}

TEST(it_reads_files_as_people_type_them)
{
    const char *texts[] = {
        "terrain =\u00a0a/t.png\nsun = 90,20\nwireframe = true",
        "\xef\xbb\xbf; a title\r\n\r\nTerrain=a\\t.png\r\n  SUN = 90, 20\r\n\twireframe = Yes\r\n",
        "[scene]\rversion = 1\rterrain: 'a/t.png' # it's here\rsun: 90 20 #low\rwireframe = 1 ; "
        "on\r",
        "# a title\n  terrain = \"a/t.png\"  \n  sun = 9e1,20.0\n  wireframe = on\n[ Layer  snow "
        "]\n"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        relief_scene scene = read_text("s.ini", texts[k]);
        assert_string_equal(scene.terrain[0], "a/t.png");
        assert_near(scene.look.sun[0] + scene.look.sun[1], 110, 0);
        assert_true(scene.shot.wireframe);
        relief_scene_release(&scene);
    }
}

TEST(long_lines_are_whole_or_refused)
{
    static char text[20000] = "texture = ";
    memset(text + strlen(text), 'x', 3000);
    relief_scene scene = read_text("s.ini", text);
    assert_int_equal(strlen(scene.texture), 3000);
    relief_scene_release(&scene);
    memset(text + strlen(text), 'x', 16000);
    test_write_text("s.ini", text);
    relief_error error;
    assert_false(relief_scene_read(&scene, "s.ini", &error));
    assert_contains(error.message, "s.ini:1: a line of over");
}

TEST(errors_name_the_line_and_the_cause)
{
    const char *cases[][2] = {
        {"\nexagerate = 2", "s.ini:2: exagerate: unknown key; did you mean exaggerate?"},
        {"[layer a]\n\nslop = 1,2", "s.ini:3: slop: unknown key; did you mean slope?"},
        {"; nothing\n", "s.ini: holds no KEY"},
        {"fov = wide", "s.ini:1: fov: expected"},
        {"terrain =", "s.ini:1: terrain: expected FILE"},
        {"fov = 1\nwireframe\nfov = x", "s.ini:2: expected KEY = VALUE"},
        {"fov = 1\nwireframe", "s.ini:2: expected KEY = VALUE"},
        {"fov = 1\n\nFOV = 2", "s.ini:3: fov: already given on line 1"},
        {"version = 3\nnew = 1", "s.ini:1: version 3 needs a newer relief"},
        {"\n[layers a]\n", "s.ini:2: expected [layer NAME]"},
        {"[layer]", "s.ini:1: expected [layer NAME]"},
        {"[layer a\nslope = 1,2", "s.ini:1: a heading with no closing ]"},
        {"[layer a]\n[layer a]", "s.ini:2: there is already a layer"},
        {"[layer a]\nsun = 1,2", "s.ini:2: sun: belongs above the first section"},
        {"tile-size = 3", "s.ini:1: tile-size: belongs under [layer NAME]"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        relief_scene scene;
        relief_error error;
        test_write_text("s.ini", cases[k][0]);
        assert_false(relief_scene_read(&scene, "s.ini", &error));
        assert_contains(error.message, cases[k][1]);
        assert_int_equal(error.status, RELIEF_ERROR_DATA);
    }
}

static relief_camera_key *read_keys(const char *text, size_t *count, relief_error *error)
{
    if (text)
        test_write_text("p.txt", text);
    return relief_camera_keys_read("p.txt", count, error);
}

TEST(camera_keys_are_read_as_people_save_them)
{
    const char *texts[] = {
        "0 1 2 3 4 5 6\n1.5 -1 2 3 4 5 7",
        "\ufeffFlight 2\r\n\r\nt,ex,ey,ez,lx,ly,lz\r\n0,1,2,3,4,5,6\r\n,,\r\n1.5,-1,2,3,4,5,7\r\n",
        "0  1,2,3  4,5,6\n1.5  -1,2,3  4,5,7\n",
        "0;1;2;3;4;5;6\n1,5;-1;2;3;4;5;7,0\n",
        "shot,look x,look y,look z,Time (s),eye x,eye y,eye z\na,4,5,6,0,1,2,3\nb,4,5,7,1.5,-1,2,3",
        "t (ms),ex,ey,ez (cm),lx,ly,lz\n0,1,2,300,4,5,6\n1500,-1,2,300,4,5,7\n",
        "# keys\n0;1;2;3;4;5;6 # start\n\n\"1.5\"\t-1\t2\t3\t4\t5\t7e0\n"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        size_t count = 0;
        relief_error error;
        relief_camera_key *keys = read_keys(texts[k], &count, &error);
        assert_ok(keys, error);
        assert_int_equal(count, 2);
        assert_memory_equal(&keys[1], (&(relief_camera_key){1.5, {-1, 2, 3}, {4, 5, 7}}),
                            sizeof *keys);
        free(keys);
    }
}

TEST(bad_camera_keys_name_their_line)
{
    const char *cases[][2] = {
        {"0 1 2 3 4 5",
         "p.txt:1: expected numbers for SECONDS EX EY EZ LX LY LZ, and LZ is missing"},
        {"0,1,5,2,3,4,5,6", "p.txt:1: expected 7 fields, not 8"},
        {"0 1 2 3 4 nan 6\n1 1 2 3 4 5 6", "p.txt:1: expected a number for LY, not 'nan'"},
        {"0 1 2 3 4 5 6\nend", "p.txt:2: expected a number"},
        {"1 1 2 3 4 5 6\n\n1 1 2 3 4 5 6", "p.txt:3: the time 1 is not after"},
        {"#REF!,1,2,3,4,5,6", "p.txt:1: expected a number for SECONDS, not '#REF!'"},
        {"t,lx,ly,lz,a,b,c\n0 1 2 3 4 5 6", "p.txt:1: the header names no column as EX"},
        {"time,x,y,z,pitch,yaw,roll\n0,1,2,3,4,5,6", "p.txt:1: the header names no column as LX"},
        {"0 1 2 3 1 2 3", "p.txt:1: the eye and"},
        {"0 1 2 3 4 5 6\n1e9 1 2 3 4 5 6", "p.txt:2: a path lasts at most"},
        {"# relief camera path, version 2\n", "p.txt: written by a newer"},
        {"", "p.txt: holds no line"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        size_t count = 0;
        relief_error error;
        assert_null(read_keys(cases[k][0], &count, &error));
        assert_contains(error.message, cases[k][1]);
    }
}

TEST(adding_a_camera_key_keeps_the_rest)
{
    relief_camera_key key = {3, {1.25, 2, 3}, {4, 5, 6}};
    relief_error error;
    size_t count = 0;
    test_write_text("p.txt", "0 1 2 3 4 5 6 # the start");
    assert_ok(relief_camera_key_append(&key, "p.txt", &error), error);
    relief_camera_key *keys = read_keys(NULL, &count, &error);
    assert_int_equal(count, 2);
    assert_memory_equal(&keys[1], &key, sizeof key);
    char *text = relief_text_read("p.txt", 999, NULL, &error);
    assert_contains(text, "# the start\n");
    free(text);
    free(keys);
}

TEST(heights_of_version_1_stay_among_the_exaggerated_ground_whatever_overrides_that)
{
#define KEYS "exaggerate = 2\nwater = 60\n[layer snow]\nheight = 120,240\n"
    static const struct {
        const char *text;
        double exaggerate, typed_water; /* Set after reading. */
        double water, snow_line;        /* In the terrain's own metres. */
        bool fit_exaggerated;
    } cases[] = {{KEYS, 2, NAN, 30, 60, false},
                 {"version = 1\n" KEYS, 2, NAN, 30, 60, true},
                 {"version = 1\n" KEYS, 3, NAN, 20, 40, true},
                 {"version = 1\n" KEYS, 1, NAN, 60, 120, false},
                 {KEYS, 3, 7, 7, 40, false},
                 {"water = 60\n[layer snow]\nheight = 120,240\n", 4, NAN, 15, 30, false},
                 {"version = 2\n" KEYS, 2, NAN, 60, 120, false},
                 {"version = 2\n" KEYS, 3, NAN, 60, 120, false}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        relief_scene scenes[3] = {read_text("s.ini", cases[k].text)};
        scenes[0].reading.exaggerate = cases[k].exaggerate;
        if (!isnan(cases[k].typed_water))
            scenes[0].look.water = cases[k].typed_water;
        assert_true(relief_scene_copy(&scenes[1], &scenes[0], NULL));
        assert_true(relief_scene_write(&scenes[0], "saved.ini", NULL));
        scenes[2] = read_text("saved.ini", NULL);
        for (relief_scene *scene = scenes; scene < scenes + 3; scene++) {
            assert_true(relief_scene_load_images(scene, NULL, NULL, NULL));
            assert_near(scene->look.exaggeration, cases[k].exaggerate, 0);
            assert_near(scene->look.water, cases[k].water, 0);
            assert_near(scene->look.layers[0].height[0], cases[k].snow_line, 0);
            assert_int_equal(scene->look.fit_exaggerated, cases[k].fit_exaggerated);
            relief_scene_release(scene);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_scene_survives_writing_and_copying),
        scratch_test(what_cannot_be_read_back_is_not_written),
        scratch_test(it_lists_its_files),
        scratch_test(it_reads_files_as_people_type_them),
        scratch_test(long_lines_are_whole_or_refused),
        scratch_test(errors_name_the_line_and_the_cause),
        scratch_test(camera_keys_are_read_as_people_save_them),
        scratch_test(bad_camera_keys_name_their_line),
        scratch_test(adding_a_camera_key_keeps_the_rest),
        scratch_test(
            heights_of_version_1_stay_among_the_exaggerated_ground_whatever_overrides_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
