#include "inputs.h"

#include "pak.h"
#include "support/process.h"

#include <stdio.h>
#include <sys/stat.h>

enum { SIDE = 65, CELL = 8, PHOTO_SIDE = 48, FRAMES = 4 };

/* A triangle that rises by a morph target, and is skinned to a joint. */
static const struct {
    float positions[9], weights[12], times[2], morphs[2];
    uint8_t joints[12];
} rising = {{0, 0, 0, 2, 0, 0, 0, 1, 0}, {[0] = 1, [4] = 1, [8] = 1}, {0, 0.2F}, {0, 1}, {0}};

/* With ' for ". */
static const char rising_document[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,1]}],"
    "'nodes':[{'mesh':0,'skin':0},{'name':'root'}],'skins':[{'joints':[1]}],"
    "'meshes':[{'primitives':[{'material':0,'targets':[{'POSITION':0}],"
    "'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':4}}]}],"
    "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
    "'textures':[{'source':0}],'images':[{'uri':'photo.png'}],"
    "'animations':[{'name':'Rise','samplers':[{'input':2,'output':3}],"
    "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}],'accessors':["
    "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':84,'componentType':5126,'count':2,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':92,'componentType':5126,'count':2,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':100,'componentType':5121,'count':3,'type':'VEC4'}],"
    "'bufferViews':[{'buffer':0,'byteLength':112}],"
    "'buffers':[{'uri':'rising.bin','byteLength':112}]}";

static void write_box(const char *path, const char *materials, double lean)
{
    char text[1000];
    snprintf(text, sizeof text,
             "mtllib %s\no box\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n"
             "v %g 2 0\nv %g 2 0\nv %g 2 1\nv %g 2 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
             "f 1/1 2/2 3/3 4/4\nf 8/1 7/2 6/3 5/4\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n",
             materials, lean, lean + 1, lean + 1, lean);
    test_write_text(path, text);
}

static void write_characters(void)
{
    test_write_text("model.mtl", "newmtl cloth\nKd 1 0.5 0\nmap_Kd Photo.PNG\n");
    write_box("model.obj", "model.mtl", 0);
    assert_int_equal(mkdir("sway", S_IRWXU), 0);
    for (int k = 0; k < FRAMES; k++) {
        char path[32];
        snprintf(path, sizeof path, "sway/sway_%d.obj", k);
        write_box(path, "../model.mtl", k % 2 * (k - 2));
    }
    char document[sizeof rising_document];
    for (size_t k = 0; k < sizeof document; k++)
        document[k] = (char)(rising_document[k] == '\'' ? '"' : rising_document[k]);
    test_write_text("rising.gltf", document);
    test_write_file("rising.bin", &rising, sizeof rising);
}

#define WRITE_BYTES(path, text) test_write_file(path, text, sizeof(text) - 1)

static void write_by_hand(void)
{
    test_write_text("gray.pgm", "P2 2 2 9 0 1 4 9\n");
    WRITE_BYTES("gray.tga", "\0\0\3\0\0\0\0\0\0\0\0\0\2\0\2\0\10\0\1\2\3\4");
    WRITE_BYTES("gray.gif", "GIF89a\2\0\1\0\x80\0\0\0\0\0\7\7\7,\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0;");
    WRITE_BYTES("gray.bmp", "BM\0\0\0\0\0\0\0\0\66\0\0\0\50\0\0\0\2\0\0\0\2\0\0\0\1\0\30\0"
                            "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                            "\1\1\1\2\2\2\0\0\3\3\3\4\4\4\0\0");
    test_write_text("grid.asc", "ncols 2\nnrows 2\nxllcorner 1\nyllcorner 42\ncellsize 0.001\n"
                                "1 2\n3 4\n");
    test_write_text("grid.csv", "y,x,z\n0,5e5,1\n0,500010,2\n10,5e5,3\n10,500010,4\n");
    assert_int_equal(mkdir("named", S_IRWXU), 0);
    test_write_text("named/x0_y0.pgm", "P2 2 2 9 0 1 4 9\n");
    test_write_text("named/x1_y0.pgm", "P2 2 2 9 1 2 9 5\n");
    assert_int_equal(PROCESS_RUN("mkdir", "-p", "web/0/0", "web/1/0", "web/1/1").status, 0);
    test_write_text("web/0/0/0.pgm", "P2 2 2 9 0 2 4 5\n");
    test_write_text("web/1/0/0.pgm", "P2 2 2 9 0 1 4 9\n");
    test_write_text("web/1/1/0.pgm", "P2 2 2 9 1 2 9 5\n");
    test_write_text("keys.txt", "0 0 0 200 100 100 0\n2 300 0 200 100 100 0\n");
    test_write_text("world.ini", "terrain = gray.pgm\ncell = 300\npath = keys.txt\n"
                                 "[character boxes]\nmodel = model.obj\n");
    test_write_text("scene.ini", "terrain = survey.tif\ntexture = photo.tif\nwater = 20\n"
                                 "[layer grass]\nimage = photo.png\n"
                                 "[layer rock]\nmask = photo.jpg\n"
                                 "[character boxes]\nmodel = sway\ncount = 2\n"
                                 "route = 100,100 400,120 250,400\n");
}

static void write_rasters(const inputs *all)
{
    relief_error error;
    for (const char *const *path = (const char *const[]){"survey.png", "survey.tif", "survey.exr",
                                                         "survey.r16", "survey.r32", NULL};
         *path; path++)
        assert_ok(relief_field_write(all->survey, *path, NULL, NULL, &error), error);
    for (const char *const *path = (const char *const[]){"photo.png", "photo.jpg", "photo.tif",
                                                         "photo.exr", "photo.pfm", NULL};
         *path; path++)
        assert_ok(relief_image_write(all->photo, *path, NULL, &error), error);
    for (int k = 0; k < 2; k++) {
        relief_field *half =
            relief_field_crop(all->survey, k * (SIDE / 2), 0, SIDE / 2 + 1, SIDE, &error);
        assert_ok(half && relief_field_write(half, k ? "east.tif" : "west.tif", NULL, NULL, &error),
                  error);
        relief_field_destroy(half);
    }
    assert_int_equal(
        PROCESS_RUN("cmake", "-E", "tar", "cz", "tiles.tgz", "west.tif", "east.tif").status, 0);
    assert_int_equal(PROCESS_RUN("gdal_translate", "-ot", "UInt16", "-outsize", "130", "20",
                                 "photo.tif", "counts.tif")
                         .status,
                     0);
    assert_int_equal(PROCESS_RUN("gdal_translate", "survey.tif", "survey.nc").status, 0);
    assert_int_equal(PROCESS_RUN("gdal_translate", "survey.tif", "labeled.bil").status, 0);
    assert_int_equal(
        PROCESS_RUN("gdal_translate", "-outsize", "20", "20", "east.tif", "coarse.tif").status, 0);
    assert_int_equal(PROCESS_RUN("gdalbuildvrt", "mosaic.vrt", "west.tif", "east.tif").status, 0);
    assert_int_equal(
        PROCESS_RUN("cmake", "-E", "tar", "c", "east.zip", "--format=zip", "east.tif").status, 0);
    assert_int_equal(
        PROCESS_RUN("gdalbuildvrt", "zipped.vrt", "west.tif", "/vsizip/east.zip/east.tif").status,
        0);
}

static void write_edits(const inputs *all)
{
    relief_terrain_source source = test_source(all->hills);
    relief_terrain *terrain = relief_terrain_stream(&source, 1, NULL, NULL);
    relief_rect spot = {9, 9, 1, 1};
    assert_true(relief_terrain_write(terrain, spot, &(float){2}, NULL) &&
                relief_terrain_paint_color(terrain, spot, (relief_color){0}, NULL, NULL) &&
                relief_terrain_save_edits(terrain, "hills.edits", NULL, NULL));
    relief_terrain_destroy(terrain);
}

inputs inputs_create(void)
{
    relief_error error;
    inputs all = {.hills = test_hills(SIDE, SIDE, CELL, 60, 1),
                  .survey = test_hills(SIDE, SIDE, CELL, 60, 2),
                  .photo = relief_image_create(PHOTO_SIDE, PHOTO_SIDE, 4, RELIEF_PIXEL_U8, &error),
                  .look = relief_look_defaults()};
    relief_place place = {500000, 4700000, CELL, CELL, .crs = (char *)"EPSG:32631"};
    assert_ok(all.photo && relief_place_copy(&all.photo->place, &place, &error) &&
                  relief_place_copy(&all.survey->place, &place, &error),
              error);
    for (uint32_t k = 0; k < 4 * PHOTO_SIDE * PHOTO_SIDE; k++)
        ((uint8_t *)all.photo->pixels)[k] = (uint8_t)(k % 4 == 3 ? 255 : k * k / 97);
    for (int j = 0; j < SIDE / 2; j++)
        for (int i = 0; i < SIDE / 3; i++)
            relief_field_row(all.survey, j)[i] = NAN;
    relief_field_row(all.survey, 50)[20] = NAN;
    relief_field_row(all.survey, 40)[50] = 3000;

    all.look.water = 15;
    all.look.layers[all.look.layer_count++] = relief_layer_defaults("grass");
    all.look.layers[all.look.layer_count++] = relief_layer_defaults("rock");
    all.look.layers[1].image = all.look.layers[1].mask = all.photo;

    write_by_hand();
    write_rasters(&all);
    write_edits(&all);
    write_characters();
    all.clip = relief_clip_read(&(const char *){"sway"}, 1, NULL, NULL, &error);
    assert_ok(all.clip, error);
    relief_mesh_options coarse = relief_mesh_defaults();
    coarse.triangles = 200;
    all.mesh = relief_mesh_create(all.hills, &coarse, NULL, &error);
    relief_mesh_write_options textured = {.field = all.hills, .texture_size = {16}};
    assert_ok(all.mesh && relief_mesh_write(all.mesh, "mesh.glb", &textured, NULL, &error), error);
    all.context = relief_headless_create(&error);
    assert_ok(all.context, error);
    all.pak = pak_create();
    return all;
}

void inputs_release(inputs *all)
{
    pak_destroy(all->pak);
    relief_headless_destroy(all->context);
    relief_mesh_destroy(all->mesh);
    relief_clip_destroy(all->clip);
    relief_image_destroy(all->photo);
    relief_field_destroy(all->survey);
    relief_field_destroy(all->hills);
}

relief_camera inputs_camera(void)
{
    return (relief_camera){{60, -40, 110}, {256, 256, 20}, 50, false};
}
