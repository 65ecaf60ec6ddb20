#include "io/paths.h"
#include "support/testing.h"

#include <jansson.h>

static relief_error error;

/* A z-up mesh, so that the y-up writers have to turn it. */
static relief_mesh *mesh_of(const relief_field *field, int across, int up)
{
    relief_mesh_options options = relief_mesh_defaults();
    options.grid[0] = across;
    options.grid[1] = up;
    relief_mesh *mesh = relief_mesh_create(field, &options, NULL, &error);
    assert_ok(mesh, error);
    return mesh;
}

static char *write_and_read(const relief_mesh *mesh, const char *path,
                            const relief_mesh_write_options *options, size_t *size)
{
    assert_ok(relief_mesh_write(mesh, path, options, NULL, &error), error);
    char *bytes = relief_file_read(path, SIZE_MAX / 2, size, &error);
    assert_ok(bytes, error);
    return bytes;
}

static uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

TEST(stl_and_ply_hold_every_triangle_and_the_origin)
{
    relief_field *field = test_hills(250, 200, 3, 100, 1);
    relief_place place = {500000.5, 4e6, 3, 3, .crs = (char[]){"LOCAL_CS[\"one\nline\"]"}};
    assert_ok(relief_place_copy(&field->place, &place, &error), error);
    relief_mesh *mesh = mesh_of(field, 249, 199); /* Several batches of records. */
    size_t size = 0;
    char *stl = write_and_read(mesh, "a.STL", NULL, &size);
    assert_string_equal(stl, "relief 1 units=m origin=500000.5,4000000");
    assert_int_equal(word_at(stl + 80), mesh->triangle_count);
    assert_int_equal(size, 84 + 50 * mesh->triangle_count);
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++)
        assert_memory_equal(stl + 96 + k / 3 * 50 + k % 3 * 12,
                            mesh->positions + 3 * (size_t)mesh->indices[k], 12);

    char *ply = write_and_read(mesh, "a.ply", NULL, &size);
    assert_contains(ply, "comment origin 500000.5 4000000\ncomment crs LOCAL_CS[\"one line\"]\n");
    assert_contains(ply, "element vertex 50000\n");
    const char *faces = ply + size - 13 * mesh->triangle_count;
    const char *vertices = faces - 12 * mesh->vertex_count;
    assert_memory_equal(vertices - 11, "end_header\n", 11);
    assert_memory_equal(vertices, mesh->positions, 12 * mesh->vertex_count);
    for (size_t k = 0; k < mesh->triangle_count; k++)
        assert_memory_equal(faces + 13 * k + 1, mesh->indices + 3 * k, 12);
    free(stl);
    free(ply);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(obj_is_y_up_with_its_material_beside_it)
{
    relief_field field = {2, 2, 2, 3, .heights = (float[]){0, 0, 4, 4}};
    relief_image picture = {1, 1, 3, RELIEF_PIXEL_U8, .pixels = (uint8_t[]){200, 10, 30}};
    relief_look look = relief_look_defaults();
    look.texture = &picture;
    relief_mesh *mesh = mesh_of(&field, 1, 1);
    relief_mesh_write_options options = {.field = &field, .look = &look};
    char *obj = write_and_read(mesh, "my hill.obj", &options, NULL);
    assert_contains(obj, "mtllib my_hill.mtl\nusemtl terrain\n"
                         "v 0 0 0\nv 2 0 0\nv 0 4 -3\nv 2 4 -3\n"
                         "vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nvn 0 0.6 0.8\n");
    assert_contains(obj, "f 1/1/1 2/2/2 4/4/4\nf 1/1/1 4/4/4 3/3/3\n");
    char *mtl = relief_file_read("my_hill.mtl", 1000, NULL, &error);
    assert_ok(mtl, error);
    assert_contains(mtl, "map_Kd my_hill_color.png\n");
    relief_image *written = relief_image_read("my_hill_color.png", NULL, &error);
    assert_ok(written, error);
    assert_memory_equal(written->pixels, picture.pixels, 3);
    relief_image_destroy(written);
    free(mtl);
    free(obj);
    relief_mesh_destroy(mesh);
}

typedef struct glb {
    char *bytes;
    json_t *json;
    const char *binary;
} glb;

static glb write_glb(const relief_mesh *mesh, const relief_mesh_write_options *options)
{
    size_t size = 0;
    glb file = {.bytes = write_and_read(mesh, "a.glb", options, &size)};
    size_t json_size = word_at(file.bytes + 12);
    file.json = json_loadb(file.bytes + 20, json_size, 0, NULL);
    file.binary = file.bytes + 28 + json_size;
    assert_non_null(file.json);
    assert_int_equal(word_at(file.bytes + 8), size);
    assert_int_equal(28 + json_size + word_at(file.binary - 8), size);
    assert_int_equal(json_size % 4 + size % 4, 0);
    return file;
}

static json_t *member(const glb *file, const char *list, size_t index, const char *key)
{
    return json_object_get(json_array_get(json_object_get(file->json, list), index), key);
}

static const char *view_bytes(const glb *file, size_t view)
{
    return file->binary + json_integer_value(member(file, "bufferViews", view, "byteOffset"));
}

static void release_glb(glb *file)
{
    json_decref(file->json);
    free(file->bytes);
}

TEST(glb_indices_widen_before_they_reach_65535)
{
    relief_field *field = test_hills(257, 257, 1, 100, 2);
    for (int wide = 0; wide < 2; wide++) {
        relief_mesh *mesh = mesh_of(field, 254 + wide, 256 - wide);
        assert_int_equal(mesh->vertex_count, 65535 + wide);
        glb file = write_glb(mesh, NULL);
        assert_int_equal(json_integer_value(member(&file, "accessors", 3, "componentType")),
                         wide ? 5125 : 5123);
        size_t each = wide ? 4 : 2;
        for (size_t k = 0; k < 3 * mesh->triangle_count; k++)
            assert_memory_equal(view_bytes(&file, 3) + k * each, mesh->indices + k, each);
        assert_near(json_real_value(json_array_get(member(&file, "accessors", 0, "min"), 2)), -256,
                    0);
        assert_near(json_real_value(json_array_get(member(&file, "accessors", 0, "max"), 1)),
                    mesh->max[2], 0);
        release_glb(&file);
        relief_mesh_destroy(mesh);
    }
    relief_field_destroy(field);
}

TEST(a_baked_texel_lies_on_its_own_sample)
{
    relief_field *field = test_hills(21, 11, 10, 100, 3);
    relief_mesh *mesh = mesh_of(field, 20, 10);
    relief_mesh_write_options options = relief_mesh_write_defaults();
    options.field = field;
    options.texture_size[0] = 21;
    glb file = write_glb(mesh, &options);
    assert_non_null(
        json_object_get(member(&file, "materials", 0, "extensions"), "KHR_materials_unlit"));
    size_t size = (size_t)json_integer_value(member(&file, "bufferViews", 4, "byteLength"));
    relief_image *embedded = relief_image_decode(view_bytes(&file, 4), size, "glb", NULL, &error);
    relief_image *baked = relief_bake(field, RELIEF_MAP_COLOR, NULL, NULL, NULL, &error);
    assert_ok(embedded && baked, error);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float uv[2];
        memcpy(uv, view_bytes(&file, 2) + 8 * vertex, sizeof uv);
        size_t column = vertex % 21;
        int row = 10 - (int)(vertex / 21);
        assert_near(uv[0] * 21, (double)column + 0.5, 1e-4);
        assert_near(uv[1] * 11, row + 0.5, 1e-4);
        assert_memory_equal((uint8_t *)relief_image_row(embedded, row) + 4 * column,
                            (uint8_t *)relief_image_row(baked, row) + 3 * column, 3);
    }
    relief_image_destroy(baked);
    relief_image_destroy(embedded);
    release_glb(&file);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(a_solid_glb_is_in_metres)
{
    relief_field *field = test_hills(21, 11, 10, 100, 3);
    relief_mesh_options options = relief_mesh_defaults();
    options.solid = true;
    relief_mesh *mesh = relief_mesh_create(field, &options, NULL, &error);
    assert_ok(mesh, error);
    glb file = write_glb(mesh, NULL);
    float east = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float x = 0;
        memcpy(&x, view_bytes(&file, 0) + 12 * vertex, sizeof x);
        east = fmaxf(east, x);
    }
    assert_near(east, 0.15, 1e-7);
    assert_near(json_real_value(json_array_get(member(&file, "accessors", 0, "max"), 0)), east, 0);
    release_glb(&file);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

TEST(a_draped_image_gets_no_shadows_even_where_it_is_baked)
{
    relief_field *field = test_hills(21, 11, 10, 100, 3);
    field->place.step_x = field->place.step_y = 10;
    relief_mesh *mesh = mesh_of(field, 20, 10);
    relief_image picture = {1, 1, 3, RELIEF_PIXEL_U8, (uint8_t[]){200, 100, 30}, field->place};
    relief_look look = relief_look_defaults();
    look.texture = &picture;
    for (int side = 0; side <= 21; side += 21) {
        relief_mesh_write_options options = {field, &look, {side}, .lit = true};
        glb file = write_glb(mesh, &options);
        assert_null(member(&file, "materials", 0, "extensions"));
        size_t size = (size_t)json_integer_value(member(&file, "bufferViews", 4, "byteLength"));
        relief_image *skin = relief_image_decode(view_bytes(&file, 4), size, "glb", NULL, &error);
        assert_ok(skin, error);
        for (size_t k = 0; k < (size_t)skin->width * (size_t)skin->height; k++)
            assert_near(((uint8_t *)skin->pixels)[4 * k + 1], 100, 1);
        relief_image_destroy(skin);
        release_glb(&file);
    }
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

static bool until_writing(void *listener, const char *stage, double done)
{
    (void)listener, (void)done;
    return strcmp(stage, "writing the mesh") != 0;
}

TEST(a_canceled_write_leaves_no_file)
{
    relief_field *field = test_hills(20, 20, 10, 100, 4);
    relief_mesh *mesh = mesh_of(field, 19, 19);
    relief_mesh_write_options options = {.field = field, .texture_size = {8}};
    relief_job job = {.progress = until_writing};
    assert_false(relief_mesh_write(mesh, "a.obj", &options, &job, &error));
    assert_int_equal(error.status, RELIEF_ERROR_CANCELED);
    assert_int_equal(test_count_files(), 0);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(stl_and_ply_hold_every_triangle_and_the_origin),
        scratch_test(obj_is_y_up_with_its_material_beside_it),
        scratch_test(glb_indices_widen_before_they_reach_65535),
        scratch_test(a_baked_texel_lies_on_its_own_sample),
        scratch_test(a_solid_glb_is_in_metres),
        scratch_test(a_draped_image_gets_no_shadows_even_where_it_is_baked),
        scratch_test(a_canceled_write_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
