/* What goes through the GDAL plug-in. */
#include "terrain_files.h"

#include "io/paths.h"
#include "support/process.h"

#include <arpa/inet.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#define GRID(corner, cell)                                                                         \
    "ncols 3\nnrows 2\n" corner "\ncellsize " cell "\nNODATA_value -9\n1 2 3\n4 -9 6\n"

static void write_mosaic(const char *source, const char *system, const char *band)
{
    char text[1000];
    snprintf(
        text, sizeof text,
        "<VRTDataset rasterXSize='3' rasterYSize='2'><SRS>%s</SRS>"
        "<GeoTransform>2000000,10,0,600000,0,10</GeoTransform>"
        "<VRTRasterBand dataType='Float32' band='1'><NoDataValue>-9</NoDataValue>%s<SimpleSource>"
        "<SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
        system, band, source);
    test_write_text("m.vrt", text);
}

TEST(an_ascii_grid_in_unlabeled_degrees_gets_ground_metres)
{
    test_write_text("a.asc", GRID("xllcorner 1\nyllcorner 59.999", "0.001"));
    const char *path = "a.asc";
    relief_description description;
    relief_field *field = relief_field_read_described(&path, 1, NULL, &description, NULL, NULL);
    assert_non_null(field);
    assert_near(field->cell_x, 55.800, 1e-3);
    assert_near(field->cell_y, 111.412, 1e-3);
    assert_true(field->heights[0] == 4 && isnan(field->heights[1]) && field->heights[5] == 3);
    assert_contains(description.assumptions.items[0], "degrees");
    relief_description_release(&description);
    relief_field_destroy(field);
    assert_int_equal(truncate("a.asc", 80), 0);
    expect_refusal("a.asc", NULL, RELIEF_ERROR_DATA, "cut short");
}

TEST(a_south_up_mosaic_in_feet_becomes_north_up_metres)
{
    test_write_text("a.asc", GRID("xllcorner 0\nyllcorner 0", "1"));
    write_mosaic("a.asc", "EPSG:2264", "<Scale>2</Scale><Offset>100</Offset>");
    const double foot = 1200.0 / 3937;
    const char *path = "m.vrt";
    relief_description description;
    relief_field *field = relief_field_read_described(&path, 1, NULL, &description, NULL, NULL);
    assert_non_null(field);
    assert_near(field->cell_x, 10 * foot, 1e-9);
    assert_near(field->heights[0], 102 * foot, 1e-5);
    assert_near(field->place.y, 600005, 0);
    assert_true(
        relief_path_same_file(description.files.items[description.files.count - 1], "a.asc"));
    relief_description_release(&description);

    write_terrain(field, "t.tif");
    test_write_text("t.tfw", "1\n0\n0\n-1\n5\n5\n");
    test_write_text("t.tif.aux.xml",
                    "<PAMDataset><GeoTransform>0,1,0,0,0,-1</GeoTransform><PAMRasterBand "
                    "band='1'><Scale>9</Scale></PAMRasterBand></PAMDataset>");
    expect_terrain(read_terrain("t.tif", NULL), field, 0);
    relief_field_destroy(field);

    write_mosaic("a.asc", "EPSG:2264", "<UnitType>m</UnitType>");
    field = read_terrain("m.vrt", NULL);
    assert_near(field->heights[0], 1, 0);
    relief_field_destroy(field);
}

TEST(heights_in_feet_are_converted_once)
{
    test_write_text("a.asc", GRID("xllcorner 0\nyllcorner 0", "1"));
    write_mosaic("a.asc", "EPSG:26910+6360", "");
    relief_field *field = read_terrain("m.vrt", NULL);
    assert_near(field->heights[0], 1200.0 / 3937, 1e-7);
    static const char *const paths[] = {"t.tif", "t.exr", "t.png", "t.r32"};
    for (int k = 0; k < 4; k++) {
        write_terrain(field, paths[k]);
        relief_field *back = read_terrain(paths[k], NULL);
        assert_near(back->heights[2], field->heights[2], 1e-4);
        relief_field_destroy(back);
    }
    relief_field_destroy(field);
}

TEST(a_prj_file_gives_a_text_grid_its_units)
{
    test_write_text("a.asc", GRID("xllcorner 2000000\nyllcorner 600000", "10"));
    test_write_text(
        "a.prj",
        "Projection STATEPLANE\r\nFipszone 3200\r\nDatum NAD83\r\nUnits FEET\r\nParameters\r\n");
    relief_field *field = read_terrain("a.asc", NULL);
    assert_near(field->cell_x, 3.048, 1e-4);
    assert_near(field->heights[0], 4 * 0.3048, 1e-4);
    relief_field_destroy(field);
}

TEST(a_world_file_places_a_picture)
{
    relief_image image = {.width = 2, .height = 2, .channels = 1, .pixels = (uint8_t[4]){9}};
    assert_true(relief_image_write(&image, "p.png", NULL, NULL));
    test_write_text("p.pgw", "20\r\n0\r\n0\r\n-30\r\n5000\r\n7000\r\n");
    relief_field *field = read_terrain("p.png", NULL);
    assert_true(field->cell_x == 20 && field->place.x == 5000 && field->place.y == 6970);
    relief_field_destroy(field);
}

TEST(a_pictures_nodata_border_is_clear)
{
    relief_image image = {
        .width = 3, .height = 1, .channels = 3, .pixels = (uint8_t[9]){0, 0, 0, 0, 80, 0, 1, 2, 3}};
    assert_true(relief_image_write(&image, "p.png", NULL, NULL));
    assert_int_equal(PROCESS_RUN("gdal_translate", "-a_nodata", "0", "p.png", "p.tif").status, 0);
    relief_error error;
    relief_image *read = relief_image_read("p.tif", NULL, &error);
    assert_ok(read, error);
    assert_memory_equal(read->pixels, ((uint8_t[]){0, 0, 0, 0, 0, 80, 0, 255, 1, 2, 3, 255}), 12);
    relief_image_destroy(read);
}

TEST(longitude_and_latitude_find_their_samples)
{
    relief_field *field = test_hills(101, 101, 100, 10, 1);
    relief_place_copy(&field->place,
                      &(relief_place){495000, -5000, 100, 100, .crs = (char *)"EPSG:32632"}, NULL);
    double x[] = {9, 9};
    double y[] = {0, 91};
    assert_true(relief_field_convert_points(field, RELIEF_COORDINATES_LONLAT,
                                            RELIEF_COORDINATES_LOCAL, x, y, 2, NULL));
    assert_near(x[0], 5000, 1e-6);
    assert_near(y[0], 5000, 1e-6);
    assert_true(isnan(x[1]));
    write_terrain(field, "t.tif");
    relief_read_options options = relief_read_defaults();
    memcpy(options.bounds, (const double[]){9, -1, 9.01, 0}, sizeof options.bounds);
    relief_field *part = relief_field_crop(field, 50, 0, 12, 51, NULL);
    expect_terrain(read_terrain("t.tif", &options), part, 0);
    relief_field_destroy(part);
    relief_field_destroy(field);
}

TEST(a_mosaic_reaches_no_server)
{
    int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    assert_true(bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 4) == 0 &&
                getsockname(server, (struct sockaddr *)&address, &size) == 0);
    static const char *const prefixes[] = {"", "/vsicurl/", "/vsizip//vsicurl/"};
    for (int k = 0; k < 3; k++) {
        char source[100];
        snprintf(source, sizeof source, "%shttp://127.0.0.1:%d/a.zip", prefixes[k],
                 ntohs(address.sin_port));
        write_mosaic(source, "", "");
        expect_refusal("m.vrt", NULL, RELIEF_ERROR_DATA, "not a local file");
    }
    assert_int_equal(accept(server, NULL, NULL), -1);
    close(server);
}

static int count_filters(const char *status_path)
{
    char text[8192] = {0};
    FILE *stream = fopen(status_path, "r");
    size_t size = stream ? fread(text, 1, sizeof text - 1, stream) : 0;
    if (stream)
        fclose(stream);
    const char *line = size > 0 ? strstr(text, "Seccomp_filters:") : NULL;
    return line ? (int)strtol(line + strlen("Seccomp_filters:"), NULL, 10) : 0;
}

typedef struct watch {
    pid_t caller;
    bool elsewhere; /* A callback came on another thread. */
    bool confined;  /* Meanwhile some thread had more filters than the caller's. */
} watch;

static bool look_at_threads(void *listener, const char *stage, double done)
{
    (void)stage;
    (void)done;
    watch *seen = listener;
    seen->elsewhere |= gettid() != seen->caller;
    glob_t threads;
    glob("/proc/self/task/*/status", 0, NULL, &threads);
    for (size_t k = 0; k < threads.gl_pathc; k++)
        seen->confined |=
            count_filters(threads.gl_pathv[k]) > count_filters("/proc/thread-self/status");
    globfree(&threads);
    return true;
}

TEST(gdal_runs_on_a_confined_thread_and_the_hosts_callbacks_do_not)
{
    test_write_text("a.asc", GRID("xllcorner 0\nyllcorner 0", "1"));
    write_mosaic("a.asc", "", "");
    const char *path = "m.vrt";
    watch seen = {.caller = gettid()};
    relief_job job = {.threads = 1, .progress = look_at_threads, .listener = &seen};
    relief_error error;
    relief_field *field = relief_field_read(&path, 1, NULL, &job, &error);
    assert_ok(field, error);
    relief_field_destroy(field);
    assert_true(seen.confined);
    assert_false(seen.elsewhere);
}

TEST(without_the_plugin_the_message_says_what_to_install)
{
    test_write_text("a.asc", GRID("xllcorner 0\nyllcorner 0", "1"));
    write_mosaic("a.asc", "", "");
    setenv("RELIEF_GDAL_PLUGIN", "./absent.so", 1);
    expect_refusal("m.vrt", NULL, RELIEF_ERROR_UNSUPPORTED, "install");
    unsetenv("RELIEF_GDAL_PLUGIN");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_ascii_grid_in_unlabeled_degrees_gets_ground_metres),
        scratch_test(a_south_up_mosaic_in_feet_becomes_north_up_metres),
        scratch_test(heights_in_feet_are_converted_once),
        scratch_test(a_prj_file_gives_a_text_grid_its_units),
        scratch_test(a_world_file_places_a_picture),
        scratch_test(a_pictures_nodata_border_is_clear),
        scratch_test(longitude_and_latitude_find_their_samples),
        scratch_test(a_mosaic_reaches_no_server),
        scratch_test(gdal_runs_on_a_confined_thread_and_the_hosts_callbacks_do_not),
        scratch_test(without_the_plugin_the_message_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
