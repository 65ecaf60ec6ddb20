/* files/scene.ini is as relief_scene_write of commit 593caf1 wrote it, in version 1. */
#include "support/testing.h"

#include <string.h>

static void assert_names(const char *path, const char *name)
{
    assert_string_equal(basename(path), name);
}

static void check_reading(const relief_scene *scene)
{
    const relief_read_options *reading = &scene->reading;
    assert_int_equal(scene->terrain_count, 2);
    assert_names(scene->terrain[1], "east.png");
    assert_true(reading->cell[0] == 12.5 && reading->cell[1] == 10);
    assert_true(reading->range[0] == -40 && reading->range[1] == 860 && reading->nodata == 7);
    assert_memory_equal(reading->crop, ((int[]){1, 2, 30, 20}), sizeof reading->crop);
    assert_true(reading->exaggerate == 2.5 && reading->despike && reading->smooth_steps);
    assert_int_equal(reading->voids, RELIEF_VOIDS_KEEP);
}

static void check_shot(const relief_shot *shot)
{
    assert_true(shot->size[0] == 640 && shot->size[1] == 360 && shot->fov == 42 && shot->fps == 24);
    assert_true(shot->eye[1] == -250.5 && shot->eye[2] == 1800 && shot->look[2] == 400);
    assert_true(shot->detail_eye[2] == 3000 && shot->detail_look[2] == 600);
    assert_names(shot->path, "flight.path");
    assert_true(shot->quality == RELIEF_QUALITY_FAST && shot->lod.method == RELIEF_LOD_BLOCKS);
    assert_true(shot->lod.pixel_error == 1.5 && shot->lod.grid == 32);
    assert_false(shot->lod.stitch || shot->lod.cull_hidden || shot->diagonals);
    assert_true(shot->wireframe && shot->axes && shot->boxes);
}

static void check_look(const relief_scene *scene)
{
    const relief_look *look = &scene->look;
    assert_true(look->colors == RELIEF_COLORS_BANDS && look->snow == 0.1 && look->rock == 0.4);
    assert_names(scene->splats[0], "weights.png");
    assert_names(scene->texture, "photo # 2.jpg");
    assert_true(look->texture_repeat == 3 && look->texture_wrap == RELIEF_WRAP_MIRROR);
    assert_true(look->texture_filter == RELIEF_FILTER_NEAREST &&
                look->texture_mode == RELIEF_TEXTURE_BLEND);
    assert_near(look->blend_color.r, 128 / 255.0, 1e-6);
    assert_near(look->background.color.b, 48 / 255.0, 1e-6);
    assert_true(look->sun[0] == 250 && look->sun[1] == 20 && look->haze == 0.5);
    assert_true(look->water == 164 && relief_look_water(look) == 410 && look->fit_exaggerated);

    assert_int_equal(scene->layer_count, 2);
    assert_near(scene->layers[0].layer.color.g, 143 / 255.0, 1e-6);
    const relief_layer *scree = &scene->layers[1].layer;
    assert_true(scree->height[0] == 200 && scree->height[1] == 600);
    assert_true(scree->slope[0] == 28 && scree->slope[1] == 40 && scree->curvature[1] == 0.25);
    assert_true(scree->material == RELIEF_MATERIAL_ROCK && scree->tile_size == 3 &&
                scree->softness == 0.6);
    assert_names(scene->layers[1].image, "scree.png");
    assert_names(scene->layers[1].mask, "flow.png");
}

static void check_characters(const relief_scene *scene)
{
    assert_true(scene->character.crowd.count == 3 && scene->character.crowd.height == 2);
    assert_true(scene->time == 1.5 && scene->character_count == 1);
    const relief_character *hikers = scene->characters;
    assert_names(hikers->model, "walk_*.obj");
    assert_string_equal(hikers->route, "0,0 10,5");
    assert_true(hikers->crowd.count == 12 && hikers->crowd.height == 1.5 &&
                hikers->crowd.speed == 2);
    assert_near(hikers->clip.key_rate, 12, 0);
}

TEST(a_full_scene_opens_whole_and_is_the_same_once_saved)
{
    const char *paths[] = {RELEASED_FILES "/scene.ini", "saved.ini"};
    for (int k = 0; k < 2; k++) {
        relief_scene scene;
        relief_error error;
        assert_ok(relief_scene_read(&scene, paths[k], &error), error);
        check_reading(&scene);
        check_shot(&scene.shot);
        check_look(&scene);
        check_characters(&scene);
        assert_ok(relief_scene_write(&scene, "saved.ini", &error), error);
        relief_scene_release(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_full_scene_opens_whole_and_is_the_same_once_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
