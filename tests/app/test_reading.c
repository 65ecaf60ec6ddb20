#include "io/paths.h"
#include "relief_command.h"

#include <sys/resource.h>

static void write_hills(const char *path, float spike)
{
    relief_field *field = test_hills(64, 64, 10, 500, 1);
    relief_field_row(field, 30)[30] = spike;
    assert_true(relief_field_write(field, path, NULL, NULL, NULL));
    relief_field_destroy(field);
}

TEST(info_names_each_fault_with_the_option_that_mends_it)
{
    write_hills("marked.tif", 32767);
    assert_contains(run_ok("info", "marked.tif").out, "0 to 500 m");
    assert_contains(run_ok("info", "marked.tif", "--nodata", "32767").out, "--voids fill");
    assert_contains(run_ok("convert", "marked.tif", "-o", "a.r32").err, "samples of 32767");
    write_hills("spiked.tif", 2500);
    assert_contains(run_ok("info", "spiked.tif").out, "--despike");
    json_t *report = run_json("info", "spiked.tif", "--despike", "--scores");
    assert_near(report_number(report, "max"), 500, 0.01);
    assert_near(report_number(report, "voids"), 0, 0);
    assert_true(report_number(report, "erosion_score") > 0);
    assert_int_equal(json_array_size(json_object_get(report, "warnings")), 0);
    json_decref(report);

    uint8_t bytes[64 * 64][2];
    for (int k = 0; k < 64 * 64; k++)
        memcpy(bytes[k], (const uint8_t[]){(k % 64 * 41 + k / 64) >> 8, k % 64 * 41 + k / 64}, 2);
    test_write_file("swapped.raw", bytes, sizeof bytes);
    assert_contains(run_ok("info", "swapped.raw", "--raw", "64x64:u16le").out, "--raw 64x64:u16be");
    assert_null(strstr(run_ok("info", "swapped.raw", "--raw", "64x64:u16be").out, "Warning"));
    for (int k = 0; k < 64 * 64; k++)
        memcpy(bytes[k], (const uint8_t[]){0, k % 64}, 2);
    test_write_file("widened.raw", bytes, sizeof bytes);
    process_result widened = run_ok("info", "widened.raw");
    assert_contains(widened.out, "--smooth-steps");
    assert_contains(widened.out, "assumed 1 m cells");
}

static process_result sample(const char *coordinates, const char *input)
{
    return process_run(RELIEF_WORDS("sample", "t.r32", "--coords", coordinates), input);
}

TEST(sample_reads_points_as_people_write_them)
{
    float heights[] = {0, 10, 100, 110};
    relief_field field = {2,  2,       10,
                          10, heights, .place = {7, 46, 0.5, 0.5, .crs = (char *)"EPSG:4326"}};
    assert_true(relief_field_write(&field, "t.r32", NULL, NULL, NULL));
    assert_string_equal(
        sample("local", "\xef\xbb\xbfx,y\r\n5,0\r\n\r\n# far\r\n\"11\";0\r0\t2.5 name").out,
        "5\nnan\n25\n");
    assert_string_equal(sample("lonlat", "latitude,longitude\n46.5,7\n46.5,367\n").out,
                        "100\n100\n");
    assert_string_equal(sample("map", "7.5 46\n").out, "10\n");
    assert_string_equal(sample("local", "2,5;0\n\"2,5\",\"0,0\"\n").out, "2.5\n2.5\n");
    process_result named =
        process_run(RELIEF_WORDS("sample", "t.r32"), "name,lat,lon\nTop #1,46.5,7\n");
    assert_string_equal(named.out, "100\n");
    assert_string_equal(sample("local", "x (cm),y (cm)\n500,0\n").out, "5\n");
    assert_string_equal(sample("lonlat", "lon (W),lat\n353,46.5\n").out, "100\n");
    assert_contains(sample("lonlat", "46.5N 7E\n").err, "standard input:1");
    assert_contains(sample("local", "7.25 46.25\n").err, "--coords lonlat");
    static const char *const faulty[] = {"1 1\n1,250 2\n", "1 1\n#N/A,2\n", "x,y\n1,5,2,5\n",
                                         "\n7\n"};
    for (int k = 0; k < 4; k++) {
        process_result result = sample("local", faulty[k]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "standard input:2");
    }
    assert_contains(
        run_ok("render", "t.r32", "--eye", "7.25,46.25,500", "--size", "16", "-o", "p.png").err,
        "--eye is in metres");
    write_hills("t.r32", 0);
    assert_contains(sample("lonlat", "").err, "--coords");
}

TEST(assumed_heights_stay_assumed_through_convert_and_erode)
{
    test_write_file("t.r8", (const uint8_t[81]){255}, 81);
    run_ok("convert", "t.r8", "-o", "a.tif");
    run_ok("erode", "a.tif", "--method", "thermal", "--iterations", "0", "-o", "b.r32");
    json_t *report = run_json("info", "b.r32", "--range", "0,800");
    assert_near(report_number(report, "max"), 800, 1e-3);
    json_decref(report);
}

TEST(convert_keeps_voids_only_where_others_would_know_them)
{
    write_hills("t.tif", NAN);
    static const char *const outputs[] = {"a.png", "a.exr"};
    for (int k = 0; k < 2; k++) {
        run_ok("convert", "t.tif", "--size", "127", "-o", outputs[k]);
        json_t *report = run_json("info", outputs[k]);
        assert_near(report_number(report, "width"), 127, 0);
        assert_int_equal(report_number(report, "voids") > 0, k);
        json_decref(report);
    }
    run_ok("convert", "t.tif", "--voids", "cut", "-o", "cut.exr");
    assert_null(strstr(run_ok("info", "cut.exr").out, "void"));
    run_refused(2, "a.gif", "convert", "t.tif", "-o", "a.gif");
}

TEST(an_output_replaces_no_source_of_a_mosaic)
{
    write_hills("part.tif", 0);
    test_write_text("m.vrt", "<VRTDataset rasterXSize='64' rasterYSize='64'><VRTRasterBand "
                             "dataType='Float32'><SimpleSource><SourceFilename>part.tif</"
                             "SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
    run_refused(2, "is an input", "convert", "m.vrt", "--size", "9", "-o", "part.tif");
    assert_contains(run_ok("info", "part.tif").out, "64 x 64");
}

TEST(a_full_disk_leaves_the_earlier_output)
{
    write_hills("t.r32", 0);
    static const char *const outputs[] = {"a.png", "a.tif", "a.exr", "a.r16"};
    for (int k = 0; k < 4; k++) {
        test_write_text(outputs[k], "earlier");
        int files = test_count_files();
        struct rlimit limit;
        getrlimit(RLIMIT_FSIZE, &limit);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){3000, limit.rlim_max});
        process_result result =
            process_run(RELIEF_WORDS("convert", "t.r32", "-o", outputs[k]), NULL);
        setrlimit(RLIMIT_FSIZE, &limit);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, outputs[k]);
        assert_contains(result.err, "too large");
        char *text = relief_file_read(outputs[k], 100, NULL, NULL);
        assert_string_equal(text, "earlier");
        free(text);
        assert_int_equal(test_count_files(), files);
    }
}

TEST(a_message_names_an_option_as_it_was_given)
{
    write_hills("hills.tif", 0);
    run_refused(2, "hills.tif: --crop 60,0,9,9 is not", "info", "hills.tif", "--crop", "60,0,9,9");
    test_write_text("a.ini", "terrain = hills.tif\ncrop = 60,0,9,9\n");
    run_refused(2, "hills.tif: the scene's crop = 60,0,9,9 is not", "info", "a.ini");
    run_refused(2, "hills.tif: --crop 61,0,9,9 is not", "info", "a.ini", "--crop", "61,0,9,9");
    run_refused(2, "give the scene's crop or --bounds,", "info", "a.ini", "--bounds", "1,1,2,2");
    run_refused(2, "--out-range must", "convert", "hills.tif", "-o", "a.png", "--out-range", "2,1");
}

TEST(a_file_named_like_an_option_keeps_its_name)
{
    write_hills("`crop` --cell %s.tif", 0);
    const char *const *words = RELIEF_WORDS("info", "`crop` --cell %s.tif", "--crop", "60,0,9,9");
    assert_contains(process_run(words, NULL).err, "`crop` --cell %s.tif: --crop 60,0,9,9 is not");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(info_names_each_fault_with_the_option_that_mends_it),
        scratch_test(sample_reads_points_as_people_write_them),
        scratch_test(assumed_heights_stay_assumed_through_convert_and_erode),
        scratch_test(convert_keeps_voids_only_where_others_would_know_them),
        scratch_test(an_output_replaces_no_source_of_a_mosaic),
        scratch_test(a_full_disk_leaves_the_earlier_output),
        scratch_test(a_message_names_an_option_as_it_was_given),
        scratch_test(a_file_named_like_an_option_keeps_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
