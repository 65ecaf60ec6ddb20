/* Reading through a job's `files` gives what reading the same bytes from disk gives. */
#include "inputs.h"
#include "pak.h"
#include "support/process.h"

#include <relief/world.h>

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>

#define FOR_EACH(name, ...)                                                                        \
    for (const char *const *name = (const char *const[]){__VA_ARGS__, NULL}; *(name); (name)++)

static void *scratch;
static inputs given;
static relief_memory_file *pak;
static relief_files memory;
static relief_job job; /* Reads the pak, through the functions below. */
static atomic_int open_files;
static uint64_t readable_bytes = UINT64_MAX; /* Of each file. */

static void *open_counted(void *context, const char *name, uint64_t *size)
{
    void *file = memory.open(context, name, size);
    open_files += file != NULL;
    return file;
}

/* Less than is asked for, as a stream may give. */
static size_t read_a_little(void *file, uint64_t offset, void *buffer, size_t size)
{
    if (size == 0 || offset + size > ((const relief_memory_file *)file)->size)
        abort(); /* cmocka's checks may not fail on another thread. */
    return offset < readable_bytes ? memory.read(file, offset, buffer, size < 100 ? size : 100) : 0;
}

static void close_counted(void *file)
{
    (void)file;
    open_files--;
}

/* It lasts until the next call. */
static const char *in_pak(const char *path)
{
    static char name[PATH_MAX];
    snprintf(name, sizeof name, "./" PAK "named/..//%s", path);
    return name;
}

static uint64_t hash_place(const relief_place *place)
{
    double numbers[] = {place->x, place->y, place->step_x, place->step_y, place->north};
    return test_hash(numbers, sizeof numbers) +
           (place->crs ? test_hash(place->crs, strlen(place->crs)) : 0);
}

static uint64_t hash_image(const relief_image *image)
{
    return test_hash(image->pixels, relief_image_stride(image) * (size_t)image->height) +
           hash_place(&image->place);
}

static uint64_t read_terrain(const char *path, const relief_job *with)
{
    relief_error error;
    relief_description told;
    relief_field *field = relief_field_read_described(&path, 1, NULL, &told, with, &error);
    assert_ok(field, error);
    double facts[] = {field->width, field->cell_x, field->cell_y, (double)told.assumptions.count};
    uint64_t hash = test_hash(field->heights, relief_field_samples(field) * sizeof(float)) +
                    hash_place(&field->place) + test_hash(facts, sizeof facts) +
                    test_hash(told.format, strlen(told.format));
    relief_description_release(&told);
    relief_field_destroy(field);
    return hash;
}

static uint64_t read_image(const char *path, const relief_job *with)
{
    relief_error error;
    relief_image *image = relief_image_read(path, with, &error);
    assert_ok(image, error);
    uint64_t hash = hash_image(image);
    relief_image_destroy(image);
    return hash;
}

static uint64_t read_clip(const char *path, const relief_job *with)
{
    relief_error error;
    relief_clip *clip = relief_clip_read(&path, 1, NULL, with, &error);
    assert_ok(clip, error);
    require(clip->model->texture_count == 1, "%s has no texture", path);
    size_t points = clip->model->position_count * (size_t)clip->knot_count;
    uint64_t hash = test_hash(clip->positions, points * sizeof(float[3])) +
                    hash_image(clip->model->textures[0]);
    relief_clip_destroy(clip);
    return hash;
}

static uint64_t draw_world(const char *path, const relief_job *with)
{
    relief_error error;
    relief_world *world = relief_world_open(path, with, &error);
    relief_image *picture = relief_image_create(64, 36, 4, RELIEF_PIXEL_U8, &error);
    assert_ok(world && picture && relief_headless_use(given.context, 64, 36, &error) &&
                  relief_world_capture(world, 1, NULL, NULL, picture, NULL, NULL, &error),
              error);
    uint64_t hash = hash_image(picture);
    relief_image_destroy(picture);
    relief_world_destroy(world);
    return hash;
}

static void expect_same(uint64_t (*read)(const char *, const relief_job *), const char *path)
{
    require(read(in_pak(path), &job) == read(path, NULL), "%s differs", path);
    assert_int_equal(open_files, 0);
}

static void expect_refusal(const char *path, const relief_job *with, relief_status status,
                           const char *cause)
{
    relief_error error;
    assert_null(relief_field_read(&path, 1, NULL, with, &error));
    assert_contains(error.message, cause);
    assert_int_equal(error.status, status);
    assert_int_equal(open_files, 0);
}

TEST(terrains_are_the_same)
{
    FOR_EACH (path, "survey.png", "survey.tif", "survey.exr", "survey.r16", "survey.r32",
              "gray.pgm", "gray.bmp", "gray.tga", "grid.asc", "grid.csv", "N42E001.hgt",
              "placed.png", "described.png", "named", "named/")
        expect_same(read_terrain, *path);
}

TEST(formats_of_the_plug_in_are_the_same)
{
    FOR_EACH (path, "lambert.tif", "labeled.bil", "survey.bt")
        expect_same(read_terrain, *path);
}

TEST(images_are_the_same)
{
    FOR_EACH (path, "photo.png", "photo.jpg", "photo.tif", "photo.exr", "photo.pfm", "gray.bmp",
              "gray.tga", "gray.gif", "placed.png", "lambert.tif")
        expect_same(read_image, *path);
}

TEST(characters_are_the_same)
{
    FOR_EACH (path, "model.obj", "sway", "sway/sway_*.obj", "rising.gltf", "mesh.glb")
        expect_same(read_clip, *path);
}

TEST(scenes_are_the_same)
{
    FOR_EACH (path, "scene.ini", "flight.ini", "sway")
        expect_same(draw_world, *path);
}

TEST(what_cannot_be_read_is_refused)
{
    expect_refusal("survey.png", &job, RELIEF_ERROR_FILE, "survey.png: No such file");
    expect_refusal(PAK "tiles.tgz", &job, RELIEF_ERROR_UNSUPPORTED, "read only from disk");
    expect_refusal(PAK "survey.nc", &job, RELIEF_ERROR_DATA, "(netCDF) is read only from disk");
    expect_refusal(PAK "mosaic.vrt", &job, RELIEF_ERROR_DATA, "(VRT) is read only from disk");
    relief_job lacking = job;
    lacking.files.list = NULL;
    expect_refusal(PAK "named", &lacking, RELIEF_ERROR_FILE, "No such file");
    assert_true(read_terrain(PAK "survey.r16", &lacking) == read_terrain("survey.r16", NULL));
    lacking.files.read = NULL;
    expect_refusal(PAK "survey.png", &lacking, RELIEF_ERROR_ARGUMENT, "no `read`");
}

TEST(a_fault_of_the_host_is_an_error)
{
    readable_bytes = 300;
    expect_refusal(PAK "survey.png", &job, RELIEF_ERROR_DATA, "cut short");
    relief_error error;
    assert_null(relief_clip_read(&(const char *){PAK "mesh.glb"}, 1, NULL, &job, &error));
    assert_contains(error.message, "only 300 of its");
    readable_bytes = UINT64_MAX;
}

TEST(writing_goes_to_the_disk)
{
    relief_error error;
    assert_ok(relief_field_write(given.survey, "again.r16", NULL, &job, &error), error);
    assert_true(read_terrain("again.r16", NULL) == read_terrain("survey.r16", NULL));
}

#define TRANSLATE(...) assert_int_equal(PROCESS_RUN("gdal_translate", __VA_ARGS__).status, 0)

static void write_more_inputs(void)
{
    enum { SRTM_SIDE = 1201 };
    static uint8_t samples[2 * SRTM_SIDE * SRTM_SIDE];
    for (size_t k = 0; k < sizeof samples / 2; k++)
        samples[2 * k + 1] = (uint8_t)(k % SRTM_SIDE / 8);
    test_write_file("N42E001.hgt", samples, sizeof samples);
    TRANSLATE("-b", "1", "gray.bmp", "placed.png");
    test_write_text("placed.pgw", "10\n0\n0\n-10\n500000\n4700000\n");
    test_write_text("placed.prj", "EPSG:32631");
    TRANSLATE("-ot", "UInt16", "-a_nodata", "0", "survey.tif", "described.png"); /* And .aux.xml */
    TRANSLATE("-a_srs", "EPSG:2154", "survey.tif", "lambert.tif");
    TRANSLATE("-of", "BT", "survey.tif", "survey.bt");
    TRANSLATE("survey.tif", "mosaic.vrt");
    test_write_text("flight.ini", "terrain = survey.r16\npath = keys.txt\n"
                                  "[character one]\nmodel = rising.gltf\n");
}

static int set_up(void **state)
{
    (void)state;
    if (test_enter_scratch(&scratch) != 0)
        return -1;
    given = inputs_create();
    write_more_inputs();
    pak = pak_create();
    memory = relief_files_in_memory(pak);
    job = relief_job_defaults();
    job.threads = 3;
    job.files = memory;
    job.files.open = open_counted;
    job.files.read = read_a_little;
    job.files.close = close_counted;
    return setenv("TMPDIR", "/nowhere", 1); /* So that a temporary file would fail. */
}

static int tear_down(void **state)
{
    (void)state;
    pak_destroy(pak);
    inputs_release(&given);
    return test_leave_scratch(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terrains_are_the_same),
        cmocka_unit_test(formats_of_the_plug_in_are_the_same),
        cmocka_unit_test(images_are_the_same),
        cmocka_unit_test(characters_are_the_same),
        cmocka_unit_test(scenes_are_the_same),
        cmocka_unit_test(what_cannot_be_read_is_refused),
        cmocka_unit_test(a_fault_of_the_host_is_an_error),
        cmocka_unit_test(writing_goes_to_the_disk),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
