/* glTF's ways to store numbers, triangles, scenes and materials. test_gltf.c has what moves. */
#include "support/testing.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <webp/encode.h>

enum { TEXT_SIZE = 4000 };

/* A square that faces +z, in the order of a strip. */
static const float square[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};

/* These are written with ' for ". */
#define ONE_NODE "'nodes':[{'mesh':0}],"
#define MESH                                                                                       \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0}" /* More members may follow.            \
                                                             */
#define ACCESSORS "}]}],'accessors':["
#define SQUARE "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}"

static void write_json(const char *members)
{
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "{'asset':{'version':'2.0'},%s}", members);
    for (char *letter = text; (letter = strchr(letter, '\''));)
        *letter = '"';
    test_write_text("a.gltf", text);
}

/* The buffer has the square and then `more`. View 0 is all of it, unless `members` has views. */
static void write_gltf(const char *members, const void *more, size_t more_size)
{
    char bytes[TEXT_SIZE];
    size_t size = sizeof square + more_size;
    memcpy(bytes, square, sizeof square);
    memcpy(bytes + sizeof square, more, more_size);
    test_write_file("a.bin", bytes, size);
    snprintf(bytes, sizeof bytes,
             "'bufferViews':[{'buffer':0,'byteLength':%zu}],"
             "'buffers':[{'uri':'a.bin','byteLength':%zu}],%s",
             size, size, members);
    write_json(bytes);
}

static relief_clip *read_gltf(void)
{
    relief_error error;
    relief_clip *clip = relief_clip_read((const char *[]){"a.gltf"}, 1, NULL, NULL, &error);
    assert_ok(clip, error);
    return clip;
}

static void refuses(const char *naming)
{
    relief_error error;
    assert_null(relief_clip_read((const char *[]){"a.gltf"}, 1, NULL, NULL, &error));
    assert_contains(error.message, "a.gltf");
    assert_contains(error.message, naming);
}

static void check_position(size_t index, relief_vec3 expected)
{
    relief_clip *clip = read_gltf();
    require(index < clip->model->position_count, "no position %zu", index);
    assert_near(relief_vec3_distance(relief_point_at(clip->positions, index), expected), 0, 1e-3);
    relief_clip_destroy(clip);
}

/* Every face must be wound, and have its normals, toward `z`. */
static void check_faces(size_t count, double z)
{
    relief_clip *clip = read_gltf();
    const relief_model *model = clip->model;
    assert_int_equal(model->face_count, count);
    for (const relief_corner *at = model->corners; at < model->corners + 3 * count; at += 3) {
        relief_vec3 first = relief_point_at(model->positions, at[0].position);
        relief_vec3 area = relief_vec3_cross(
            relief_vec3_sub(relief_point_at(model->positions, at[1].position), first),
            relief_vec3_sub(relief_point_at(model->positions, at[2].position), first));
        assert_near(area.z, z, 1e-3);
        assert_near(relief_point_at(model->normals, at->normal).z, z, 1e-3);
    }
    relief_clip_destroy(clip);
}

TEST(strips_and_fans_face_the_front)
{
    write_gltf(ONE_NODE MESH ",'mode':5" ACCESSORS SQUARE "]", "", 0);
    check_faces(2, 1);
    write_gltf(ONE_NODE MESH ",'mode':6,'indices':1" ACCESSORS SQUARE
                             ",{'bufferView':0,'byteOffset':48,'componentType':5121,'count':4,"
                             "'type':'SCALAR'}]",
               (uint8_t[]){0, 1, 3, 2}, 4);
    check_faces(2, 1);
    write_gltf(ONE_NODE MESH ",'mode':5,'indices':1" ACCESSORS SQUARE
                             ",{'bufferView':0,'byteOffset':48,'componentType':5125,'count':8,"
                             "'type':'SCALAR'}]",
               (uint32_t[]){0, 1, 2, 2, 2, 1, 2, 3}, 32);
    relief_clip *joined = read_gltf();
    assert_int_equal(joined->model->face_count, 2);
    relief_clip_destroy(joined);
    write_gltf(ONE_NODE MESH ",'mode':1" ACCESSORS SQUARE "]", "", 0);
    refuses("no triangles");
    write_gltf(ONE_NODE MESH ",'indices':1" ACCESSORS SQUARE
                             ",{'bufferView':0,'byteOffset':48,'componentType':5123,'count':3,"
                             "'type':'SCALAR'}]",
               (uint16_t[]){0, 1, 4}, 6);
    refuses("meshes[0] has an index past its last vertex");
}

TEST(a_primitive_with_no_normals_is_flat_shaded)
{
    /* The square, with a corner raised by less than would make a crease in an OBJ. */
    write_gltf(ONE_NODE MESH
               ",'mode':5" ACCESSORS
               "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC3'}]",
               (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.25F}, sizeof square);
    relief_clip *clip = read_gltf();
    const relief_model *model = clip->model;
    for (size_t k = 0; k < 6; k++)
        assert_near(relief_point_at(model->normals, model->corners[k].normal).z,
                    k < 3 ? 1 : 1 / sqrt(1.125), 1e-6);
    relief_clip_destroy(clip);
}

TEST(a_mirror_turns_the_winding_wherever_it_is)
{
#define STRIP MESH ",'mode':5" ACCESSORS SQUARE "]"
    write_gltf("'nodes':[{'mesh':0,'scale':[-1,1,1]}]," STRIP, "", 0);
    check_faces(2, 1);
    write_gltf("'nodes':[{'mesh':0,'scale':[-1,1,1]},{'children':[0],'scale':[1,-1,1]}]," STRIP, "",
               0);
    check_faces(2, 1);
    write_gltf("'nodes':[{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,-1,0,5,6,7,1]}]," STRIP, "", 0);
    check_faces(2, -1);
    check_position(3, relief_vec3_make(6, 7, 7));
}

TEST(sparse_values_replace_stored_ones_or_zeros)
{
#define SPARSE                                                                                     \
    "'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,"                            \
    "'values':{'bufferView':0,'byteOffset':36},'indices':{'bufferView':0,"                         \
    "'byteOffset':48,'componentType':5123}}}]"
    write_gltf(ONE_NODE MESH ACCESSORS "{'bufferView':0," SPARSE, (uint16_t[]){2}, 2);
    check_position(1, relief_vec3_make(1, 0, 0));
    check_position(2, relief_vec3_make(1, 1, 0));
    write_gltf(ONE_NODE MESH ACCESSORS "{" SPARSE, (uint16_t[]){2}, 2);
    check_position(1, relief_vec3_make(0, 0, 0));
    check_position(2, relief_vec3_make(1, 1, 0));
    write_gltf(ONE_NODE MESH ACCESSORS "{" SPARSE, (uint16_t[]){4}, 2);
    refuses("accessors[0] has a sparse index past its end");
    write_gltf(ONE_NODE MESH ACCESSORS "{'componentType':5126,'count':6e7,'type':'VEC3'}]", "", 0);
    refuses("1024 times its size");
}

TEST(any_spelling_of_a_number_and_any_extras_are_read)
{
    write_gltf(
        "'nodes':[{'mesh':0.0,'extras':[18446744073709551000,'\\u0000',null]}],"
        "'extras':7,'bufferViews':[{'buffer':0,'byteStride':2.4e1,'byteLength':60}]," MESH ACCESSORS
        "{'bufferView':0,'byteOffset':0,'componentType':5126.0,'count':3.0,"
        "'type':'VEC3'}]",
        (float[]){7, 8, 9}, 12);
    check_position(1, relief_vec3_make(0, 1, 0));
    check_position(2, relief_vec3_make(7, 8, 9)); /* No padding follows it. */
    write_gltf(ONE_NODE MESH ACCESSORS
               "{'bufferView':0,'byteOffset':0,'componentType':5126,'count':3.5,"
               "'type':'VEC3'}]",
               "", 0);
    refuses("accessors[0]");
}

TEST(the_default_scene_alone_is_shown)
{
#define TWO_SCENES                                                                                 \
    "'scenes':[{'nodes':[0]},{'nodes':[1]}],'nodes':[{'mesh':0},{'mesh':0,"                        \
    "'translation':[5,0,0]}]," STRIP
    write_gltf("'scene':1," TWO_SCENES, "", 0);
    check_position(0, relief_vec3_make(5, 0, 0));
    check_faces(2, 1);
    write_gltf(TWO_SCENES, "", 0);
    check_position(0, relief_vec3_make(0, 0, 0));
}

TEST(one_mesh_takes_each_nodes_skin_and_every_set_of_joints)
{
    const uint8_t sets[2][16] = {{0}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}};
    write_gltf("'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0,'skin':0,'translation':[9,9,"
               "9]},{'mesh':0,'skin':1},{'translation':[2,0,0]},{'translation':[0,4,0]},{}],"
               "'skins':[{'joints':[2,3]},{'joints':[4,2]}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,"
               "'WEIGHTS_0':2,'JOINTS_1':2,'WEIGHTS_1':2}" ACCESSORS SQUARE
               ",{'bufferView':0,'byteOffset':48,'componentType':5121,'count':4,"
               "'type':'VEC4'},{'bufferView':0,'byteOffset':64,'componentType':5121,"
               "'count':4,'type':'VEC4'}]",
               sets, sizeof sets);
    check_position(0, relief_vec3_make(1, 2, 0));
    check_position(4, relief_vec3_make(1, 0, 0));
}

TEST(a_required_extension_is_refused_if_it_would_change_the_result)
{
    write_gltf(
        "'extensionsRequired':['KHR_materials_unlit','KHR_mesh_quantization']," ONE_NODE STRIP, "",
        0);
    check_faces(2, 1);
    write_gltf("'extensionsRequired':['EXT_mesh_gpu_instancing']," ONE_NODE STRIP, "", 0);
    refuses("EXT_mesh_gpu_instancing");
}

TEST(meshopt_views_are_decompressed)
{
    uint8_t packed[2][400] = {0};
    uint32_t filtered[12];
    meshopt_encodeFilterExp(filtered, 4, sizeof(float[3]), 16, square);
    size_t vertex_size = meshopt_encodeVertexBuffer(packed[0], 400, filtered, 4, sizeof(float[3]));
    size_t index_size =
        meshopt_encodeIndexBuffer(packed[1], 400, (unsigned[]){0, 1, 2, 2, 1, 3}, 6);
    for (int stride = 2; stride <= 3; stride++) {
        char members[TEXT_SIZE / 2];
        snprintf(members, sizeof members,
                 ONE_NODE MESH
                 ",'indices':1" ACCESSORS SQUARE
                 ",{'bufferView':1,'componentType':5123,'count':6,'type':'SCALAR'}],"
                 "'bufferViews':[{'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                 "'byteOffset':48,'count':4,'byteLength':%zu,'byteStride':12,"
                 "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}},"
                 "{'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':448,"
                 "'count':6,'byteLength':%zu,'byteStride':%d,'mode':'TRIANGLES'}}}]",
                 vertex_size, index_size, stride);
        write_gltf(members, packed, sizeof packed);
        if (stride == 2)
            check_faces(2, 1);
        else
            refuses("bufferViews[1] has damaged meshopt data");
    }
}

/* The triangle (0, 0, 0), (2, 0, 0), (0, 1, 0), whose last corner has the color (0, 0, 51). */
#define DRACO_TRIANGLE(length)                                                                     \
    ONE_NODE "'meshes':[{'primitives':[{"                                                          \
             "'attributes':{'POSITION':0,'COLOR_0':1},"                                            \
             "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,"                         \
             "'attributes':{'COLOR_0':0,'POSITION':1}}}" ACCESSORS                                 \
             "{'type':'VEC3'},{'type':'VEC4','normalized':true}],"                                 \
             "'bufferViews':[{'buffer':0,'byteLength':" #length                                    \
             "}],'buffers':[{'byteLength':128,'uri':'data:application/octet-stream;base64,"        \
             "RFJBQ08CAgEBAAAAAwEBAQAAAQf/AREBAQACAAAA/wAAAQICBAEAAQEACQMAAQIBAQEACANVFROt"        \
             "KgMEcIEKEJgBAUAZAAAAAAD/AAAAAQEBAAwDVRUjrSoDBHCBEcD/AQCA/wMAAAAAAP8HAAAAAAAA"        \
             "AAAAAAAAAAAAAABACwA='}]"

TEST(draco_meshes_are_decoded)
{
    write_json(DRACO_TRIANGLE(128));
    relief_clip *clip = read_gltf();
    const relief_model *model = clip->model;
    assert_int_equal(model->face_count, 1);
    assert_int_equal(model->position_count, 3);
    relief_vec3 sum = {0};
    for (size_t k = 0; k < 3; k++) {
        relief_vec3 point = relief_point_at(model->positions, k);
        assert_near(model->colors[3 * k + 2], 0.2 * point.y, 1e-3);
        sum = relief_vec3_add(sum, point);
    }
    assert_near(relief_vec3_distance(sum, relief_vec3_make(2, 1, 0)), 0, 1e-2);
    relief_clip_destroy(clip);
    write_json(DRACO_TRIANGLE(40));
    refuses("meshes[0] has damaged Draco data");
}

static relief_clip *read_dressed_square(void)
{
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA((uint8_t[]){10, 20, 30, 40}, 1, 1, 4, &webp);
    test_write_file("a b.webp", webp, size);
    WebPFree(webp);
    const float more[] = {0.5F, 0.25F, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0.75F};
    write_gltf(ONE_NODE
               "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,"
               "'TEXCOORD_1':1,'COLOR_0':2}" ACCESSORS SQUARE
               ",{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,"
               "'type':'VEC2'},{'bufferView':0,'byteOffset':32,'componentType':5126,"
               "'count':4,'type':'VEC4'}],'materials':[{'alphaMode':'MASK',"
               "'alphaCutoff':0.25,'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.125],"
               "'baseColorTexture':{'index':0,"
               "'extensions':{'KHR_texture_transform':{'texCoord':1,'offset':[3,5],"
               "'scale':[2,8],'rotation':1.5707963}}}}}],'samplers':[{'wrapS':33071,"
               "'wrapT':33648}],'textures':[{'sampler':0,"
               "'extensions':{'EXT_texture_webp':{'source':0}}}],"
               "'images':[{'uri':'a%20b.webp'}]",
               more, sizeof more);
    return read_gltf();
}

TEST(a_material_keeps_its_alpha_and_its_wrapping)
{
    relief_clip *clip = read_dressed_square();
    const relief_model *model = clip->model;
    const relief_model_material *material = model->materials;
    assert_true(material->cutout && !material->blended);
    assert_near(material->cutoff, 0.25, 0);
    assert_near(material->opacity, 0.125, 0);
    assert_near(model->opacities[3], 0.75, 0);
    assert_int_equal(material->wrap[0], RELIEF_WRAP_CLAMP);
    assert_int_equal(material->wrap[1], RELIEF_WRAP_MIRROR);
    relief_clip_destroy(clip);
}

TEST(a_webp_texture_lies_where_its_transform_puts_it)
{
    relief_clip *clip = read_dressed_square();
    const relief_model *model = clip->model;
    assert_int_equal(model->materials[0].texture, 0);
    assert_memory_equal(model->textures[0]->pixels, ((uint8_t[]){10, 20, 30, 40}), 4);
    assert_near(model->texcoords[0], 3 + 2, 1e-5); /* Scaled to (1, 2), and turned to (2, -1). */
    assert_near(model->texcoords[1], 1 - (5 - 1), 1e-5);
    relief_clip_destroy(clip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(strips_and_fans_face_the_front),
        scratch_test(a_primitive_with_no_normals_is_flat_shaded),
        scratch_test(a_mirror_turns_the_winding_wherever_it_is),
        scratch_test(sparse_values_replace_stored_ones_or_zeros),
        scratch_test(any_spelling_of_a_number_and_any_extras_are_read),
        scratch_test(the_default_scene_alone_is_shown),
        scratch_test(one_mesh_takes_each_nodes_skin_and_every_set_of_joints),
        scratch_test(a_required_extension_is_refused_if_it_would_change_the_result),
        scratch_test(meshopt_views_are_decompressed),
        scratch_test(draco_meshes_are_decoded),
        scratch_test(a_material_keeps_its_alpha_and_its_wrapping),
        scratch_test(a_webp_texture_lies_where_its_transform_puts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
