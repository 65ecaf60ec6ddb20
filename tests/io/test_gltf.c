#include "support/testing.h"

#include "io/model/parts.h"
#include "io/paths.h"

#include <stdio.h>

/* One triangle, with a morph target that lifts its last corner, skinned to two joints that have the
 * same name. Its second corner follows the second joint. */
static const struct {
    float positions[9], lift[9], weights[12];
    uint8_t joints[12];
    float times[2], turns[8], morphs[2], texcoords[6];
} buffer = {{0, 0, 0, 2, 0, 0, 0, 1, 0},
            {0, 0, 0, 0, 0, 0, 0, 0, 4},
            {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
            {0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0},
            {0, 1},
            {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F},
            {0, 1},
            {0, 0.25F, 1, 0, 0, 1}};

/* With ' for ". Each %s is filled by a test: the mesh's node, the image and the buffer's URI. */
/* clang-format off */
#define DOCUMENT                                                                                   \
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,1]}],"                             \
    "'nodes':[{'mesh':0,%s},{'name':'j','children':[2]},{'name':'j','scale':[3,1,1]}],"            \
    "'skins':[{'joints':[1,2],'inverseBindMatrices':8}],"                                          \
    "'meshes':[{'primitives':[{'material':0,'targets':[{'POSITION':1}],'attributes':"              \
    "{'POSITION':0,'WEIGHTS_0':2,'JOINTS_0':3,'TEXCOORD_0':7}}]}],"                                \
    "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1],"                         \
    "'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],'images':[{'uri':'%s'}],"         \
    "'animations':[{'name':'Bend','samplers':[{'input':4,'output':5,'interpolation':'%s'}],"       \
    "'channels':[{'sampler':0,'target':{'node':2,'path':'rotation'}}]},"                           \
    "{'name':'Lift','samplers':[{'input':4,'output':6}],"                                          \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}],"                           \
    "'accessors':[" VIEW(0, 5126, 3, VEC3) "," VIEW(36, 5126, 3, VEC3) ","                         \
    VIEW(72, 5126, 3, VEC4) "," VIEW(120, 5121, 3, VEC4) "," VIEW(132, 5126, 2, SCALAR) ","        \
    VIEW(140, 5126, 2, VEC4) "," VIEW(172, 5126, 2, SCALAR) "," VIEW(180, 5126, 3, VEC2) ","       \
    VIEW(204, 5126, 2, MAT4) "],"                                                                  \
    "'bufferViews':[{'buffer':0,'byteLength':332}],'buffers':[{%s'byteLength':332}]}"
/* clang-format on */
#define VIEW(offset, component, count, type)                                                       \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':" #component ",'count':" #count      \
    ",'type':'" #type "'}"

enum { BUFFER_SIZE = 332, TEXT_SIZE = 2400 };

static void fill_buffer(char *bytes)
{
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    memcpy(bytes, &buffer, sizeof buffer);
    memcpy(bytes + sizeof buffer, identity, sizeof identity);
    memcpy(bytes + sizeof buffer + sizeof identity, identity, sizeof identity);
}

typedef struct variant {
    const char *node, *image, *interpolation, *uri;
} variant;

static void fill_text(char *text, variant with)
{
    int length = snprintf(text, TEXT_SIZE, DOCUMENT, with.node ? with.node : "'skin':0",
                          with.image ? with.image : "my%20skin.png",
                          with.interpolation ? with.interpolation : "LINEAR",
                          with.uri ? with.uri : "'uri':'my%20data.bin',");
    assert_true(length < TEXT_SIZE);
    for (char *letter = text; (letter = strchr(letter, '\''));)
        *letter = '"';
}

static void write_gltf(variant with)
{
    char text[TEXT_SIZE];
    fill_text(text, with);
    test_write_text("a.gltf", text);
    fill_buffer(text);
    test_write_file("my data.bin", text, BUFFER_SIZE);
    relief_image image = {.width = 1, .height = 1, .channels = 1, .pixels = (uint8_t[]){77}};
    assert_true(relief_image_write(&image, "my skin.png", NULL, NULL));
}

static relief_clip *try_read(const char *path, const char *name, relief_error *error)
{
    relief_clip_options options = relief_clip_defaults();
    options.name = name;
    return relief_clip_read(&path, 1, &options, NULL, error);
}

static void check_corner(const char *path, const char *name, double seconds, int corner,
                         relief_vec3 expected)
{
    relief_error error;
    relief_clip *clip = try_read(path, name, &error);
    assert_ok(clip, error);
    float pose[9];
    relief_clip_pose(clip, seconds, pose, NULL);
    assert_near(relief_vec3_distance(relief_point_at(pose, corner), expected), 0, 1e-4);
    relief_clip_destroy(clip);
}

static void refuses(const char *path, const char *naming)
{
    relief_error error;
    assert_null(try_read(path, NULL, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, naming);
}

TEST(skins_and_morph_targets_are_sampled_by_clip)
{
    write_gltf((variant){0});
    check_corner("a.gltf", NULL, 0.25, 1, relief_vec3_scale(relief_vec3_from_angles(67.5, 0), 6));
    check_corner("a.gltf", NULL, 0.25, 2, relief_vec3_make(0, 1, 0));
    check_corner("a.gltf", "lift", 0.25, 2, relief_vec3_make(0, 1, 1));
    relief_error error;
    assert_null(try_read("a.gltf", "Run", &error));
    assert_contains(error.message, "has no clip 'Run'; it has Bend, Lift");
}

/* Replaces the first `old` in a.gltf. */
static void edit(const char *old, const char *new)
{
    char *text = relief_text_read("a.gltf", TEXT_SIZE, NULL, NULL);
    const char *at = text ? strstr(text, old) : NULL;
    require(at, "no %s", old);
    char edited[TEXT_SIZE];
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    test_write_text("a.gltf", edited);
    free(text);
}

TEST(a_skin_may_leave_out_its_matrices)
{
    write_gltf((variant){0});
    edit(",\"inverseBindMatrices\":8", "");
    check_corner("a.gltf", NULL, 1, 1, relief_vec3_make(0, 6, 0));
}

TEST(a_channel_with_no_node_moves_nothing)
{
    write_gltf((variant){0});
    edit("\"node\":0,", "");
    check_corner("a.gltf", "Lift", 0.5, 2, relief_vec3_make(0, 1, 0));
}

TEST(sizes_that_do_not_add_up_are_refused)
{
    static const char *const faults[][3] = {
        {"\"byteOffset\":120", "\"byteOffset\":330", "accessors[3]"},
        {"\"count\":2", "\"count\":0", "accessors[4]"},
        {"\"byteLength\":332", "\"byteLength\":333", "bufferViews[0]"},
        {"\"POSITION\":0", "\"POSITION\":4", "accessors[4]"},
        {"\"count\":3,\"type\":\"VEC2", "\"count\":2,\"type\":\"VEC2", "meshes[0]"},
        {"\"joints\":[1,2]", "\"joints\":[1]", "meshes[0]"},
        {"\"joints\":[1,2]", "\"joints\":[0,1,2]", "skins[0]"},
        {"LINEAR", "CUBICSPLINE", "animations[0]"},
        {"my%20skin.png", "data:image/png;base64,A*AA", "images[0]"},
        {"my%20data.bin", "data:application/gltf-buffer;base64,AAAA", "buffers[0]"}};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        write_gltf((variant){0});
        edit(faults[k][0], faults[k][1]);
        refuses("a.gltf", faults[k][2]);
    }
}

/* Gives an accessor of a.gltf other numbers, in a buffer of 12 bytes of base64. */
static void replace_accessor(int offset, const char *format, const char *base64)
{
    char old[80];
    char new[160];
    snprintf(old, sizeof old, "\"bufferView\":0,\"byteOffset\":%d,\"componentType\":5126", offset);
    snprintf(new, sizeof new, "\"bufferView\":1,%s", format);
    edit(old, new);
    edit("}],\"buffers\"", "},{\"buffer\":1,\"byteLength\":12}],\"buffers\"");
    snprintf(new, sizeof new, "332},{\"byteLength\":12,\"uri\":\"data:x/y;base64,%s\"}]}", base64);
    edit("332}]}", new);
}

#define FRACTIONS(type) "\"normalized\":true,\"componentType\":" #type

TEST(integers_stand_for_fractions_or_whole_numbers)
{
    write_gltf((variant){0}); /* The second corner has 51 / 255 of the second joint. */
    replace_accessor(72, FRACTIONS(5121), "/wAAADPMAAD/AAAA");
    check_corner("a.gltf", NULL, 1, 1, relief_vec3_make(1.6, 1.2, 0));
    write_gltf((variant){0}); /* The second turn is 0, 0, -90, 90. */
    replace_accessor(140, FRACTIONS(5120), "AAAAfwAAploAAAAA");
    check_corner("a.gltf", NULL, 1, 1, relief_vec3_make(0, -6, 0));
    write_gltf((variant){0}); /* The third corner is 0, -5, 0. */
    replace_accessor(0, "\"componentType\":5120", "AAAAAgAAAPsAAAAA");
    check_corner("a.gltf", NULL, 0, 2, relief_vec3_make(0, -5, 0));
    write_gltf((variant){0}); /* The first corner's u is 13107 / 65535. */
    replace_accessor(180, FRACTIONS(5123), "MzMAAAAAAAAAAAAA");
    relief_clip *clip = try_read("a.gltf", NULL, NULL);
    require(clip, "not read");
    assert_near(clip->model->texcoords[0], 0.2, 1e-6);
    relief_clip_destroy(clip);
}

TEST(a_spline_follows_its_tangents)
{
    write_gltf((variant){0}); /* From 0 to 0, leaving at a slope of 1 and arriving at -1. */
    replace_accessor(172, FRACTIONS(5122), "AAAAAP9/AYAAAAAA");
    edit("5122,\"count\":2", "5122,\"count\":6");
    edit("\"output\":6", "\"output\":6,\"interpolation\":\"CUBICSPLINE\"");
    check_corner("a.gltf", "Lift", 0.25, 2, relief_vec3_make(0, 1, 4 * 0.25 * 0.75));
    check_corner("a.gltf", "Lift", 0.5, 2, relief_vec3_make(0, 1, 1));
}

TEST(a_step_holds_until_the_next_key)
{
    write_gltf((variant){.interpolation = "STEP"});
    check_corner("a.gltf", NULL, 0.75, 1, relief_vec3_make(6, 0, 0));
    check_corner("a.gltf", NULL, 1, 1, relief_vec3_make(0, 6, 0));
}

TEST(a_node_has_its_own_morph_weights)
{
    write_gltf((variant){.node = "'weights':[0.5]"});
    check_corner("a.gltf", NULL, 0, 2, relief_vec3_make(0, 1, 2));
}

TEST(materials_textures_and_mirrored_nodes_come_through)
{
    write_gltf((variant){.node = "'scale':[-1,1,1],'translation':[0,0,7]"});
    edit("{\"source\":0}", "{\"extensions\":{\"EXT_texture_webp\":{\"source\":0}}}");
    relief_error error;
    relief_clip *clip = try_read("a.gltf", NULL, &error);
    assert_ok(clip, error);
    const relief_model *model = clip->model;
    const relief_model_material *material = &model->materials[model->faces[0].material];
    assert_near(material->color[1], 0.5, 0);
    assert_int_equal(*(uint8_t *)model->textures[material->texture]->pixels, 77);
    assert_near(model->texcoords[1], 0.75, 0);
    assert_memory_equal(model->positions + 3, ((float[]){-2, 0, 7}), sizeof(float[3]));
    assert_near(model->normals[2], 1, 1e-6);
    assert_int_equal(model->files.count, 3);
    relief_clip_destroy(clip);
}

TEST(a_glb_is_read_whole_and_refused_when_cut_short)
{
    struct {
        uint32_t header[5];
        char text[TEXT_SIZE];
        uint32_t chunk[2];
        char bytes[BUFFER_SIZE];
    } file = {{0x46546c67, 2, sizeof file, TEXT_SIZE, 0x4e4f534a},
              .chunk = {BUFFER_SIZE, 0x4e4942}};
    fill_text(file.text, (variant){.uri = ""});
    memset(file.text + strlen(file.text), ' ', TEXT_SIZE - strlen(file.text));
    fill_buffer(file.bytes);
    test_write_file("a.GLB", &file, sizeof file);
    check_corner("a.GLB", "Lift", 0.5, 2, relief_vec3_make(0, 1, 2));
    for (size_t size = 0; size < sizeof file; size += 61) {
        test_write_file("a.GLB", &file, size);
        refuses("a.GLB", ": ");
    }
}

TEST(other_formats_stray_buffers_and_tangled_nodes_are_refused)
{
    test_write_text("a.gltf", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    refuses("a.gltf", "not glTF");
    static const char *const uris[] = {"'uri':'file:my%20data.bin',", "'uri':'%2fmy%20data.bin',",
                                       "'uri':'x/../../my%20data.bin',"};
    for (size_t k = 0; k < sizeof uris / sizeof *uris; k++) {
        write_gltf((variant){.uri = uris[k]});
        refuses("a.gltf", "not a file in or under its folder");
    }
    write_gltf((variant){.node = "'children':[0]"});
    edit("[0,1]}]", "[1]}]");
    refuses("a.gltf", "ring");
    write_gltf((variant){.node = "'children':[2]"});
    refuses("a.gltf", "not a tree");
    write_gltf((variant){.node = "'children':[1]"});
    refuses("a.gltf", "not a tree");
}

TEST(a_node_keeps_what_its_animation_leaves_alone)
{
    write_gltf((variant){.node = "'scale':[-2,0,1]"});
    edit("\"node\":2", "\"node\":0");
    check_corner("a.gltf", NULL, 1, 1, relief_vec3_make(0, -4, 0));
    check_corner("a.gltf", NULL, 1, 2, relief_vec3_make(0, 0, 0));
}

TEST(a_rotation_takes_the_short_way)
{
    write_gltf((variant){0}); /* The second turn is 0, 0, -90, -90: a quarter turn to the left. */
    replace_accessor(140, FRACTIONS(5120), "AAAAfwAApqYAAAAA");
    check_corner("a.gltf", NULL, 0.25, 1, relief_vec3_scale(relief_vec3_from_angles(67.5, 0), 6));
}

TEST(the_walk_is_told_by_its_name)
{
    static const struct {
        const char *names[5];
        size_t walk;
    } sets[] = {
        {{"Idle", "Run", "Walk_Back", "Walk"}, 3},
        {{"Running_A", "Walking_Backwards", "Walking_A", "Walking_B"}, 2},
        {{"Walker|Death", "Walker|WalkLeft", "Walker|Run_Shoot", "Walker|Run"}, 3},
        {{"Sidewalk", "CrouchWalk", "walk_carry_box", "WALK01"}, 3},
        {{"Trunk", "Survey", "Idle", "Jump"}, 4},
    };
    for (size_t k = 0; k < sizeof sets / sizeof *sets; k++) {
        relief_lines names = {.items = (char **)sets[k].names, .count = 4};
        assert_int_equal(relief_find_gait_name(&names), sets[k].walk);
    }
}

static int preferred_clip(void)
{
    relief_clip_options options = relief_clip_defaults();
    options.prefer_walk = options.in_place = true;
    relief_error error;
    relief_clip *clip = relief_clip_read((const char *[]){"a.gltf"}, 1, &options, NULL, &error);
    assert_ok(clip, error);
    int index = clip->animation;
    relief_clip_destroy(clip);
    return index;
}

TEST(a_walk_is_preferred_by_name_then_by_stride_and_else_idling)
{
    static const char *const names[] = {"Walk", "Idle", "Lift"};
    for (int k = 0; k < 3; k++) {
        write_gltf((variant){0});
        edit("Lift", names[k]);
        assert_int_equal(preferred_clip(), k < 2);
    }
    write_gltf((variant){.node = "'name':'it travels by 2 along x'"});
    edit("\"output\":6", "\"output\":0");
    edit("\"path\":\"weights\"", "\"path\":\"translation\"");
    assert_int_equal(preferred_clip(), 1);
}

static relief_model *pose_at(double seconds, const char *name)
{
    relief_clip_options options = relief_clip_defaults();
    options.name = name;
    relief_error error;
    relief_model *model = relief_pose_read((const char *[]){"a.gltf"}, 1, &options,
                                           &(relief_moment){.seconds = seconds}, NULL, &error);
    assert_ok(model, error);
    return model;
}

static void check_lift(double seconds, double expected)
{
    relief_model *model = pose_at(seconds, "Lift");
    assert_near(model->positions[8], expected, 1e-5);
    relief_model_destroy(model);
}

TEST(a_pose_is_exact_between_samples_and_playing_never_overshoots)
{
    for (int stepped = 0; stepped < 2; stepped++) {
        write_gltf((variant){0});
        if (stepped)
            edit("\"output\":6", "\"output\":6,\"interpolation\":\"STEP\"");
        check_lift(0.98, stepped ? 0 : 3.92);
        check_lift(1, 4);
        check_lift(1 + 0.5 / 24, 2);
        relief_clip *clip = try_read("a.gltf", "Lift", NULL);
        require(clip, "not read");
        for (int step = 0; step < 210; step++) {
            float pose[9];
            relief_clip_pose(clip, step / 200.0, pose, NULL);
            assert_near(pose[8], 2, 2 + 1e-5);
        }
        relief_clip_destroy(clip);
    }
}

TEST(a_late_animation_loops_without_its_wait_and_keeps_its_clock)
{
    write_gltf((variant){0}); /* The keys are at 2 s and 3 s. */
    replace_accessor(132, "\"componentType\":5126", "AAAAQAAAQEAAAAAA");
    check_lift(0.5, 0);
    check_lift(2.25, 1);
    check_lift(2.25 + 25.0 / 24, 1);
    check_corner("a.gltf", "Lift", 2.25, 2, relief_vec3_make(0, 1, 1));
    check_corner("a.gltf", "Lift", 2.25 + 25.0 / 24, 2, relief_vec3_make(0, 1, 1));
}

TEST(a_part_that_turns_into_its_mirror_image_faces_outward_throughout)
{
    write_gltf((variant){.node = "'name':'its scale goes from 1, 1, 1 to -1, 1, 1'"});
    replace_accessor(172, "\"componentType\":5120", "AQEB/wEBAAAAAAAA");
    edit("5120,\"count\":2,\"type\":\"SCALAR", "5120,\"count\":2,\"type\":\"VEC3");
    edit("\"path\":\"weights\"", "\"path\":\"scale\"");
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        relief_model *model = pose_at(mirrored, "Lift");
        assert_int_equal(model->corners[0].position, mirrored ? 2 : 0);
        assert_near(model->normals[2], 1, 1e-6);
        assert_true(model->materials[0].single_sided);
        relief_model_destroy(model);
    }
    relief_clip *clip = try_read("a.gltf", "Lift", NULL);
    require(clip, "not read");
    assert_false(clip->model->materials[0].single_sided);
    relief_clip_destroy(clip);
}

TEST(a_morph_target_may_have_only_normals)
{
    write_gltf((variant){0}); /* The third normal goes from 0, 1, 0 to 0, 1, 4. */
    edit("{\"POSITION\":1}", "{\"NORMAL\":1}");
    edit("\"POSITION\":0", "\"POSITION\":0,\"NORMAL\":0");
    relief_model *model = pose_at(0.25, "Lift");
    relief_vec3 normal = relief_point_at(model->normals, (size_t)model->corners[2].normal);
    assert_near(normal.y, sqrt(0.5), 1e-5);
    assert_near(normal.z, sqrt(0.5), 1e-5);
    relief_model_destroy(model);
}

TEST(emission_needs_its_texture_and_sides_are_as_the_material_says)
{
    for (int missing = 0; missing < 2; missing++) {
        write_gltf((variant){.image = missing ? "gone.png" : NULL});
        edit("\"pbrMetallicRoughness\"", "\"doubleSided\":true,\"emissiveFactor\":[1,0.5,0],"
                                         "\"emissiveTexture\":{\"index\":0},\"extras\"");
        relief_model *model = pose_at(0, NULL);
        assert_near(model->materials[0].emission[1], missing ? 0 : 0.5, 0);
        assert_int_equal(model->materials[0].emission_texture, missing ? -1 : 0);
        assert_false(model->materials[0].single_sided);
        relief_model_destroy(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(skins_and_morph_targets_are_sampled_by_clip),
        scratch_test(a_skin_may_leave_out_its_matrices),
        scratch_test(a_channel_with_no_node_moves_nothing),
        scratch_test(sizes_that_do_not_add_up_are_refused),
        scratch_test(integers_stand_for_fractions_or_whole_numbers),
        scratch_test(a_spline_follows_its_tangents),
        scratch_test(a_step_holds_until_the_next_key),
        scratch_test(a_node_has_its_own_morph_weights),
        scratch_test(materials_textures_and_mirrored_nodes_come_through),
        scratch_test(a_glb_is_read_whole_and_refused_when_cut_short),
        scratch_test(other_formats_stray_buffers_and_tangled_nodes_are_refused),
        scratch_test(a_node_keeps_what_its_animation_leaves_alone),
        scratch_test(a_rotation_takes_the_short_way),
        scratch_test(the_walk_is_told_by_its_name),
        scratch_test(a_walk_is_preferred_by_name_then_by_stride_and_else_idling),
        scratch_test(a_pose_is_exact_between_samples_and_playing_never_overshoots),
        scratch_test(a_late_animation_loops_without_its_wait_and_keeps_its_clock),
        scratch_test(a_part_that_turns_into_its_mirror_image_faces_outward_throughout),
        scratch_test(a_morph_target_may_have_only_normals),
        scratch_test(emission_needs_its_texture_and_sides_are_as_the_material_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
