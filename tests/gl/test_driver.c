/* Choosing a device, and what the host and the system may have done to the driver. */
#include "studio.h"
#include "support/process.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static bool capture_hills(studio *set, relief_quality quality, relief_error *error)
{
    static uint8_t pixels[18][32][4];
    relief_image color = {32, 18, 4, RELIEF_PIXEL_U8, .pixels = pixels};
    relief_camera camera = {{10, -40, 60}, {30, 30, 0}, 60, false};
    relief_view view = relief_camera_view(&camera, color.width, color.height);
    relief_draw_options options = relief_draw_defaults();
    options.quality = quality;
    return relief_renderer_capture(set->renderer, &view, &options, &color, NULL, NULL, error);
}

static studio open_hills(void)
{
    return studio_open(test_hills(30, 30, 2, 20, 6), NULL);
}

TEST(the_hosts_old_error_is_not_reliefs)
{
    studio set = open_hills();
    glEnable(GL_TRIANGLES);
    relief_error error;
    assert_ok(capture_hills(&set, RELIEF_QUALITY_FAST, &error), error);
    studio_close(&set);
}

/* Leaves the process that many megabytes of address space. Returns the limit to restore. */
static struct rlimit leave_megabytes(rlim_t megabytes)
{
    char pages[64] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    require(sizes && fgets(pages, sizeof pages, sizes) && fclose(sizes) == 0, "no statm");
    rlim_t used = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    setrlimit(RLIMIT_AS, &(struct rlimit){used + (megabytes << 20), usual.rlim_max});
    return usual;
}

TEST(the_driver_is_not_entered_without_room)
{
    studio set = open_hills();
    relief_error starting = {0};
    relief_error drawing = {0};
    struct rlimit usual = leave_megabytes(64);
    relief_headless *context = relief_headless_create(&starting);
    bool drawn = capture_hills(&set, RELIEF_QUALITY_FAST, &drawing);
    setrlimit(RLIMIT_AS, &usual);
    assert_false(context || drawn);
    assert_int_equal(starting.status, RELIEF_ERROR_MEMORY);
    assert_int_equal(drawing.status, RELIEF_ERROR_MEMORY);
    studio_close(&set);
}

TEST(a_device_is_chosen_by_name_or_number)
{
    relief_error error;
    const char *const devices[] = {"software", "0"};
    for (int k = 0; k < 2; k++) {
        relief_headless *context = relief_headless_create_on(devices[k], &error);
        assert_ok(context, error);
        relief_headless_destroy(context);
    }
    setenv("RELIEF_DEVICE", "99", 1);
    relief_headless *absent = relief_headless_create(&error);
    unsetenv("RELIEF_DEVICE");
    assert_null(absent);
    assert_contains(error.message, "RELIEF_DEVICE: there is no device '99'");
    assert_contains(error.message, "(software)");
}

/* Mesa picks its driver once a process, so this program starts itself again. */
static int draw_on_softpipe(void)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "softpipe", 1);
    studio_enter_context(NULL);
    studio set = open_hills();
    relief_error error;
    assert_ok(capture_hills(&set, RELIEF_QUALITY_HIGH, &error), error);
    studio_close(&set);
    return studio_leave_context(NULL);
}

TEST(high_quality_draws_on_a_driver_with_one_sample_a_pixel)
{
    process_result result = PROCESS_RUN("/proc/self/exe", "softpipe");
    require(result.status == 0, "exited %d: %s", result.status, result.err);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "softpipe") == 0)
        return draw_on_softpipe();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_old_error_is_not_reliefs),
        cmocka_unit_test(the_driver_is_not_entered_without_room),
        cmocka_unit_test(a_device_is_chosen_by_name_or_number),
        cmocka_unit_test(high_quality_draws_on_a_driver_with_one_sample_a_pixel),
    };
    return cmocka_run_group_tests(tests, studio_enter_context, studio_leave_context);
}
