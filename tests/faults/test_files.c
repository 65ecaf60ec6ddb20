#include "faults.h"
#include "io/camera_keys.h"
#include "io/scene/upkeep.h"
#include "io/text/points.h"
#include "io/writing.h"
#include "pak.h"

#include <relief/dataset.h>

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PLAIN, MENDED };

static bool read_terrain(const trial *run)
{
    relief_read_options options = relief_read_defaults();
    if (run->scenario->variant == MENDED) {
        options.despike = options.smooth_steps = true;
        options.voids = RELIEF_VOIDS_FILL;
        memcpy(options.crop, (int[]){1, 1, 60, 50}, sizeof options.crop);
    }
    relief_field *field =
        relief_field_read(&run->scenario->path, 1, &options, run->job, run->error);
    bool done = field != NULL;
    relief_field_destroy(field);
    return done;
}

static bool diagnose_tiles(const trial *run)
{
    const char *paths[] = {"west.tif", "east.tif"};
    relief_description description;
    relief_lines faults = {0};
    relief_field *field =
        relief_field_read_described(paths, 2, NULL, &description, run->job, run->error);
    bool done = field && relief_field_diagnose(field, &description, &faults, run->job, run->error);
    relief_lines_release(&faults);
    relief_description_release(&description);
    relief_field_destroy(field);
    return done;
}

enum { PROJECTED = MENDED + 1 };

static bool read_stream(const trial *run, const relief_read_options *options)
{
    relief_description description;
    relief_dataset *dataset = relief_dataset_open_indexed(&run->scenario->path, 1, options,
                                                          &description, run->job, run->error);
    if (!dataset)
        return false;
    relief_terrain_source source = relief_dataset_source(dataset);
    relief_terrain_tile tile;
    relief_rect corner = {0, 0, 2, 2};
    float heights[4];
    bool done = source.read(source.context, 0, corner, heights, run->error) &&
                source.read_tile(source.context, source.indexed_level, 0, 0, &tile, run->error);
    require(!done || heights[0] == tile.heights[0][0] || isnan(heights[0] + tile.heights[0][0]),
            "the index is not the terrain's");
    relief_description_release(&description);
    relief_dataset_destroy(dataset);
    return done;
}

static void empty_cache(void)
{
    char cache[PATH_MAX];
    assert_non_null(getcwd(cache, sizeof cache));
    setenv("XDG_CACHE_HOME", cache, 1);
    glob_t entries = {0};
    glob("relief/*.index", 0, NULL, &entries);
    for (size_t k = 0; k < entries.gl_pathc; k++)
        unlink(entries.gl_pathv[k]);
    globfree(&entries);
}

/* Into an empty cache, and then from it. If the cache cannot be read, the index is made again. */
static bool stream_terrain(const trial *run)
{
    empty_cache();
    relief_read_options options = relief_read_defaults();
    options.memory = 1e-6;
    options.voids = run->scenario->variant == PLAIN ? RELIEF_VOIDS_KEEP : RELIEF_VOIDS_FILL;
    options.crs = run->scenario->variant == PROJECTED ? "local" : NULL;
    bool done = read_stream(run, &options);
    return done && read_stream(run, &options);
}

static bool bake_texture(const trial *run)
{
    const relief_field *field = run->inputs->survey;
    relief_look look = relief_look_defaults();
    look.colors = RELIEF_COLORS_PLAIN;
    relief_image *whole = NULL;
    if (!relief_texture_open(run->scenario->path, field, 1e-6, &whole, &look.streamed_texture,
                             run->job, run->error))
        return false;
    assert_null(whole);
    relief_bake_options options = relief_bake_defaults();
    options.lit = false;
    options.size[0] = 2;
    relief_image *map = relief_bake(field, RELIEF_MAP_COLOR, &look, &options, run->job, run->error);
    bool done = map != NULL;
    relief_image_destroy(map);
    relief_streamed_texture_destroy(look.streamed_texture);
    return done;
}

/* Likewise. */
static bool stream_texture(const trial *run)
{
    empty_cache();
    bool done = bake_texture(run);
    return done && bake_texture(run);
}

#if !SANITIZED
static bool project_terrain(const trial *run)
{
    relief_read_options options = relief_read_defaults();
    options.crs = "EPSG:3857";
    const char *paths[] = {"west.tif", run->scenario->path};
    relief_field *field = relief_field_read(paths, 2, &options, run->job, run->error);
    bool done = field != NULL;
    relief_field_destroy(field);
    return done;
}
#endif

static bool write_terrain(const trial *run)
{
    return relief_field_write(run->inputs->survey, run->scenario->path, NULL, run->job, run->error);
}

enum { COG = 1 };

/* A COG has overviews only past 512 samples. */
static bool write_source(const trial *run)
{
    static float heights[600 * 3] = {0.5F};
    relief_field strip = {600, 3, 1, 1, .heights = heights};
    relief_write_options options = relief_write_defaults();
    options.cog = run->scenario->variant == COG;
    options.memory = 0.01;
    relief_terrain_source source = test_source(options.cog ? &strip : run->inputs->survey);
    return relief_terrain_source_write(&source, run->scenario->path, &options, run->job,
                                       run->error);
}

/* Through a link, with a stale sidecar to remove. */
static bool replace_terrain(const trial *run)
{
    const char *link = "link.r16";
    unlink(link);
    assert_int_equal(symlink(run->scenario->path, link), 0);
    assert_int_equal(close(creat("link.hdr", S_IRUSR | S_IWUSR)), 0);
    bool done = relief_output_check(link, (relief_guard){0}, run->error) &&
                relief_field_write(run->inputs->survey, link, NULL, run->job, run->error);
    assert_true(done == (access("link.hdr", F_OK) != 0));
    return done;
}

/* Over a file with no mark. */
static bool write_numbered(const trial *run)
{
    const char *path = "frame.jpg";
    assert_int_equal(close(creat(path, S_IRUSR | S_IWUSR)), 0);
    relief_output output;
    bool done =
        relief_image_write_pending(run->inputs->photo, path, &output, run->job, run->error) &&
        relief_output_mark_numbered(&output, "a frame", run->error);
    done = relief_output_finish(&output, 1, done, run->error);
    assert_true(done == (unlink("frame.jpg.~1~") == 0));
    return done;
}

static bool made_image(relief_image *image)
{
    bool made = image != NULL;
    relief_image_destroy(image);
    return made;
}

static bool read_points(const trial *run)
{
    relief_points points;
    relief_point_reader *reader = relief_point_reader_create("points", false, run->error);
    bool done = reader && relief_point_reader_take(reader, "y,x\n1,2\n", 8, &points, run->error);
    relief_point_reader_destroy(reader);
    return done;
}

static bool read_image(const trial *run)
{
    return made_image(relief_image_read(run->scenario->path, run->job, run->error));
}

static bool write_image(const trial *run)
{
    return relief_image_write(run->inputs->photo, run->scenario->path, run->job, run->error);
}

static bool encode_and_decode(const trial *run)
{
    const char *name = run->scenario->path;
    size_t size = 0;
    void *bytes = relief_image_encode(run->inputs->photo, name, &size, run->job, run->error);
    bool done = bytes && made_image(relief_image_decode(bytes, size, name, run->job, run->error));
    free(bytes);
    return done;
}

static relief_tile_options two_tiles(void)
{
    relief_tile_options options = relief_tile_defaults();
    options.tiles[0] = 2;
    options.tiles[1] = 1;
    return options;
}

static bool write_map_tiles(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->hills);
    relief_baker *baker =
        relief_baker_create(&source, relief_field_measure(run->inputs->hills, NULL),
                            RELIEF_MAP_SLOPE, 0.001, NULL, NULL, run->job, run->error);
    relief_tile_options options = two_tiles();
    bool done =
        baker && relief_baker_write(baker, run->scenario->path, &options, run->job, run->error);
    relief_baker_destroy(baker);
    return done;
}

static bool write_mesh_pieces(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->hills);
    relief_mesh_export_options options = relief_mesh_export_defaults();
    options.mesh.grid[0] = options.mesh.grid[1] = 4;
    options.writing.texture_size[0] = 8;
    options.writing.lit = false;
    options.pieces = two_tiles();
    relief_mesh *total =
        relief_terrain_source_write_mesh(&source, relief_field_measure(run->inputs->hills, NULL),
                                         run->scenario->path, &options, run->job, run->error);
    bool done = total != NULL;
    relief_mesh_destroy(total);
    return done;
}

static bool query_source(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->survey);
    double x[2] = {50, 3}, y[2] = {7, 90};
    relief_lines faults = {0};
    bool done =
        relief_terrain_source_heights(&source, x, y, 2, x, run->job, run->error) &&
        relief_terrain_source_diagnose(&source, relief_field_measure(run->inputs->survey, NULL),
                                       &(relief_description){0}, &faults, run->job, run->error);
    relief_lines_release(&faults);
    return done;
}

static bool save_and_load_edits(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->hills);
    relief_terrain *terrain = relief_terrain_stream(&source, 1, run->job, run->error);
    const char *path = run->scenario->path;
    bool saves = strstr(path, OUT) == path;
    bool done = terrain &&
                relief_terrain_write(terrain, (relief_rect){5, 5, 1, 1}, &(float){9}, run->error) &&
                (saves ? relief_terrain_save_edits(terrain, path, run->job, run->error)
                       : relief_terrain_load_edits(terrain, path, run->job, run->error));
    relief_terrain_destroy(terrain);
    return done;
}

static bool write_mesh(const trial *run)
{
    relief_mesh_write_options options = relief_mesh_write_defaults();
    options.field = run->inputs->hills;
    options.texture_size[0] = 16;
    return relief_mesh_write(run->inputs->mesh, run->scenario->path, &options, run->job,
                             run->error);
}

static bool export_tiles(const trial *run)
{
    relief_export_options options = relief_export_defaults();
    options.engine = run->scenario->variant;
    options.look = &run->inputs->look;
    options.tiles[0] = options.engine == RELIEF_ENGINE_NONE ? 2 : 0;
    relief_export *result = relief_field_export(run->inputs->survey, run->scenario->path, &options,
                                                run->job, run->error);
    bool done = result != NULL;
    relief_export_destroy(result);
    return done;
}

static bool export_part_of_source(const trial *run)
{
    relief_export_options options = relief_export_defaults();
    options.engine = run->scenario->variant;
    options.tiles[0] = 2;
    options.part = (relief_part){2, 4};
    options.writing.memory = 0.01;
    relief_terrain_source source = test_source(run->inputs->hills);
    relief_export *result =
        relief_terrain_source_export(&source, run->scenario->path, &options, run->job, run->error);
    bool done = result != NULL;
    relief_export_destroy(result);
    return done;
}

static bool copy_model(const trial *run)
{
    relief_model *model = relief_model_read("model.obj", run->job, run->error);
    uint32_t *triangles = model ? relief_model_triangulate(model, run->error) : NULL;
    bool done = triangles && relief_model_write(model, run->scenario->path, run->job, run->error);
    free(triangles);
    relief_model_destroy(model);
    return done;
}

enum { FOLDER, PATTERN, GLTF, GLB, CLIP_SOURCES };

/* Frames are read twice if need be, and so are a glTF's parts. */
static bool read_clip(const trial *run)
{
    static uint64_t first_found[CLIP_SOURCES]; /* By the run with no fault. */
    relief_clip *clip = relief_clip_read(&run->scenario->path, 1, NULL, run->job, run->error);
    if (!clip)
        return false;
    uint64_t found = test_hash(clip->positions, sizeof(float[3]) * clip->model->position_count *
                                                    (size_t)clip->knot_count);
    uint64_t *expected = &first_found[run->scenario->variant];
    *expected = *expected ? *expected : found;
    require(found == *expected && clip->model->texture_count == 1, "the clip is not whole");
    relief_clip_destroy(clip);
    return true;
}

static bool read_pose(const trial *run)
{
    relief_model *model = relief_pose_read(&run->scenario->path, 1, NULL,
                                           &(relief_moment){.seconds = 0.3}, run->job, run->error);
    bool done = model != NULL;
    relief_model_destroy(model);
    return done;
}

static bool copy_key(const trial *run)
{
    size_t count = 0;
    relief_camera_key *keys = relief_camera_keys_read("keys.txt", &count, run->error);
    bool done = keys && relief_camera_key_append(keys, run->scenario->path, run->error);
    free(keys);
    return done;
}

static bool load_scene(const trial *run)
{
    const inputs *given = run->inputs;
    relief_scene scene = relief_scene_defaults();
    bool loaded = relief_scene_read(&scene, "scene.ini", run->error) &&
                  relief_scene_load_images(&scene, given->survey, run->job, run->error);
    relief_crowd *crowd = loaded ? relief_character_crowd(scene.characters, given->hills,
                                                          given->clip, run->job, run->error)
                                 : NULL;
    bool done = crowd != NULL;
    relief_crowd_destroy(crowd);
    relief_scene_release(&scene);
    return done;
}

static bool copy_scene(const trial *run)
{
    relief_scene scene = relief_scene_defaults();
    relief_scene copy = relief_scene_defaults();
    bool done = relief_scene_read(&scene, "scene.ini", run->error) &&
                relief_scene_copy(&copy, &scene, run->error) &&
                relief_scene_write(&copy, run->scenario->path, run->error);
    relief_scene_release(&copy);
    relief_scene_release(&scene);
    return done;
}

/* Runs a scenario that reads, on the same files in memory. */
static bool from_memory(const trial *run, bool (*read)(const trial *run))
{
    relief_job job = *run->job;
    job.files = relief_files_in_memory(run->inputs->pak);
    return read(&(trial){run->scenario, run->inputs, &job, run->error});
}

static bool read_hosted_terrain(const trial *run)
{
    return from_memory(run, read_terrain);
}

static bool read_hosted_clip(const trial *run)
{
    return from_memory(run, read_clip);
}

#define STREAM(number, file)                                                                       \
    {                                                                                              \
        .name = "stream_terrain " #number " " file, stream_terrain, file, number, .retries = true  \
    }

static const scenario scenarios[] = {
    FILE_JOB(read_terrain, PLAIN, "survey.png"),
    FILE_JOB(read_terrain, MENDED, "survey.png"),
    FILE_JOB(read_terrain, PLAIN, "survey.tif"),
    FILE_JOB(read_terrain, PLAIN, "survey.exr"),
    FILE_JOB(read_terrain, PLAIN, "survey.r16"),
    FILE_JOB(read_terrain, PLAIN, "survey.r32"),
    FILE_JOB(read_terrain, PLAIN, "gray.pgm"),
    FILE_JOB(read_terrain, PLAIN, "gray.bmp"),
    FILE_JOB(read_terrain, PLAIN, "grid.asc"),
    FILE_JOB(read_terrain, PLAIN, "grid.csv"),
    FILE_JOB(read_terrain, PLAIN, "named"),
    FILE_JOB(read_terrain, PLAIN, "tiles.tgz"),
#if !SANITIZED /* A sanitizer's count of bytes takes in GDAL's caches. */
    FILE_JOB(read_terrain, PLAIN, "survey.nc"),
    FILE_JOB(read_hosted_terrain, PLAIN, PAK "labeled.bil"),
    FILE_JOB(project_terrain, 0, "coarse.tif"),
    STREAM(PROJECTED, "mosaic.vrt"),
    STREAM(PLAIN, "zipped.vrt"),
    FILE_JOB(read_terrain, PLAIN, "web"),
#endif
    STREAM(MENDED, "survey.png"),
    STREAM(PLAIN, "tiles.tgz"),
    STREAM(PLAIN, "named"),
    {"stream_texture photo.tif", stream_texture, "photo.tif", .retries = true},
    {"stream_texture photo.jpg", stream_texture, "photo.jpg", .retries = true},
    {"stream_texture counts.tif", stream_texture, "counts.tif", .retries = true},
    FILE_JOB(read_hosted_terrain, PLAIN, PAK "named"),
    BRIEF(read_points),
    JOB(diagnose_tiles, 0),
    FILE_JOB(write_terrain, 0, OUT "a.png"),
    FILE_JOB(write_terrain, 0, OUT "a.tif"),
    FILE_JOB(write_terrain, 0, OUT "a.exr"),
    FILE_JOB(write_terrain, 0, OUT "a.r16"),
    FILE_JOB(write_terrain, 0, OUT "a.r32"),
    FILE_JOB(write_source, 0, OUT "a.png"),
    FILE_JOB(write_source, COG, OUT "a.tif"),
    FILE_JOB(replace_terrain, 0, OUT "a.r16"),
    FILE_JOB(read_image, 0, "photo.png"),
    FILE_JOB(read_image, 0, "photo.jpg"),
    FILE_JOB(read_image, 0, "photo.tif"),
    FILE_JOB(read_image, 0, "photo.exr"),
    FILE_JOB(read_image, 0, "photo.pfm"),
    FILE_JOB(read_image, 0, "gray.tga"),
    FILE_JOB(read_image, 0, "gray.gif"),
    FILE_JOB(write_image, 0, OUT "a.png"),
    FILE_JOB(write_image, 0, OUT "a.jpg"),
    FILE_JOB(write_image, 0, OUT "a.tif"),
    FILE_JOB(write_image, 0, OUT "a.exr"),
    FILE_JOB(write_image, 0, OUT "a.pfm"),
    FILE_JOB(write_image, 0, OUT "a.r32"),
    JOB(write_numbered, 0),
    FILE_JOB(encode_and_decode, 0, ".png"),
    FILE_JOB(encode_and_decode, 0, ".jpg"),
    FILE_JOB(write_map_tiles, 0, OUT "a.png"),
    FILE_JOB(write_mesh_pieces, 0, OUT "a.obj"),
    JOB(query_source, 0),
    FILE_JOB(write_mesh, 0, OUT "a.stl"),
    FILE_JOB(write_mesh, 0, OUT "a.ply"),
    FILE_JOB(write_mesh, 0, OUT "a.obj"),
    FILE_JOB(write_mesh, 0, OUT "a.glb"),
    FILE_JOB(export_tiles, RELIEF_ENGINE_NONE, OUT "a.r16"),
    FILE_JOB(export_tiles, RELIEF_ENGINE_UNREAL, OUT "a.png"),
    FILE_JOB(export_tiles, RELIEF_ENGINE_UNITY, OUT "a.raw"),
    FILE_JOB(export_tiles, RELIEF_ENGINE_GODOT, OUT "a.exr"),
    FILE_JOB(export_part_of_source, RELIEF_ENGINE_NONE, OUT "a.r16"),
    FILE_JOB(export_part_of_source, RELIEF_ENGINE_UNITY, OUT "a.raw"),
    FILE_JOB(copy_model, 0, OUT "a.obj"),
    {"read_clip FOLDER", read_clip, "sway", FOLDER, .retries = true},
    {"read_clip PATTERN", read_clip, "sway/sway_*.obj", PATTERN, .retries = true},
    {"read_hosted_clip", read_hosted_clip, PAK "sway/sway_*.obj", PATTERN, .retries = true},
    {"read_clip GLTF", read_clip, "rising.gltf", GLTF, .retries = true},
    {"read_pose", read_pose, "rising.gltf", GLTF, .retries = true},
    {"read_clip GLB", read_clip, "mesh.glb", GLB, .retries = true},
    BRIEF_FILE(save_and_load_edits, OUT "hills.edits"),
    BRIEF_FILE(save_and_load_edits, "hills.edits"),
    BRIEF_FILE(copy_key, OUT "keys.txt"),
    JOB(load_scene, 0),
    BRIEF_FILE(copy_scene, OUT "scene.ini"),
    {0},
};

int main(int argc, char **argv)
{
    return faults_try(scenarios, argc > 1 ? argv[1] : "*");
}
