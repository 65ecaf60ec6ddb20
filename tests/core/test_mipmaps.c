/* The mipmaps that the ground is painted from. */
#include "shading/mipmap.h"
#include "support/testing.h"

static relief_mipmap lay_heights(const relief_field *field, bool lean)
{
    relief_mipmap mipmap = {.floats = true,
                            .borrowed = true,
                            .lean = lean,
                            .edge = EDGE_SLOPE,
                            .filter = FILTER_CUBIC,
                            .step_x = 1,
                            .step_y = 1,
                            .levels[0].values = field->heights};
    assert_true(relief_mipmap_allocate(&mipmap, field->width, field->height, NULL, NULL));
    relief_mipmap_reduce(&mipmap, NULL);
    return mipmap;
}

static void sample(const relief_mipmap *mipmap, relief_patch patch, float *out)
{
    relief_mipmap_scratch *scratch = calloc(1, sizeof *scratch);
    RELIEF_PICK_KERNEL(NULL, relief_mipmap_sample)(mipmap, &patch, 0, scratch, out);
    free(scratch);
}

TEST(a_plane_stays_a_plane_at_every_scale_and_past_the_edges)
{
    relief_field *field = relief_field_create(301, 259, 1, 1, NULL);
    for (int j = 0; j < field->height; j++)
        for (int i = 0; i < field->width; i++)
            relief_field_row(field, j)[i] = (float)(0.5 * (i + 0.5) - 0.25 * (j + 0.5));
    relief_mipmap mipmap = lay_heights(field, false);
    static const double steps[] = {0.01, 0.37, 1, 1.49, 2, 3.3, 4};
    for (size_t s = 0; s < sizeof steps / sizeof *steps; s++) {
        relief_plane heights;
        relief_patch patch = {-3.5, 270 - 63 * steps[s], steps[s], steps[s]};
        sample(&mipmap, patch, heights);
        for (int j = 0; j < PATCH_SIDE; j++)
            for (int i = 0; i < PATCH_SIDE; i++)
                assert_near(heights[j * PATCH_SIDE + i],
                            0.5 * (patch.x + i * steps[s]) - 0.25 * (patch.y + j * steps[s]), 1e-3);
    }
    relief_mipmap_release(&mipmap);
    relief_field_destroy(field);
}

TEST(a_lean_mipmap_reads_like_a_whole_one)
{
    for (int side = 256; side <= 257; side++) {
        relief_field *field = test_hills(side, side, 1, 40, 6);
        relief_mipmap whole = lay_heights(field, false);
        relief_mipmap lean = lay_heights(field, true);
        assert_null(lean.levels[1].values);
        for (int step = 2; step <= 4; step++) {
            relief_plane expected;
            relief_plane averaged;
            relief_patch patch = {side - 63 * step, side - 63 * step, step, step};
            sample(&whole, patch, expected);
            sample(&lean, patch, averaged);
            assert_memory_equal(averaged, expected, PATCH_AREA * sizeof(float));
        }
        relief_mipmap_release(&whole);
        relief_mipmap_release(&lean);
        relief_field_destroy(field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_stays_a_plane_at_every_scale_and_past_the_edges),
        cmocka_unit_test(a_lean_mipmap_reads_like_a_whole_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
