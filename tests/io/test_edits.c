/* Files of edits. tests/core/test_edits.c has what is in them. */
#include "io/paths.h"
#include "support/sources.h"

static relief_terrain *open_world(relief_endless *world)
{
    relief_terrain_source source = relief_endless_source(world);
    return relief_terrain_stream(&source, 1, NULL, NULL);
}

static void require_refusal(relief_terrain *terrain, const char *path, const char *message)
{
    relief_error error;
    assert_false(relief_terrain_load_edits(terrain, path, NULL, &error));
    assert_string_equal(error.message, message);
}

TEST(a_file_gives_its_edits_back_or_says_why_not)
{
    relief_endless *world = test_endless_world();
    relief_terrain *saved = open_world(world);
    relief_terrain *loaded = open_world(world);
    relief_rect spot = {-5, 70000000, 1, 1};
    assert_true(relief_terrain_write(saved, spot, &(float){1234.5F}, NULL));
    assert_true(relief_terrain_save_edits(saved, "a.edits", NULL, NULL));

    size_t size = 0;
    char *bytes = relief_file_read("a.edits", 100000, &size, NULL);
    test_write_file("short.edits", bytes, size - 1);
    bytes[size / 2] ^= 1;
    test_write_file("flipped.edits", bytes, size);
    free(bytes);
    test_write_text("text.edits", "some words");
    test_write_file("vast.edits", "\x28\xb5\x2f\xfd\xe0\0\0\0\0\1\0\0\0", 13);
    require_refusal(loaded, "short.edits", "short.edits: the edits are damaged or cut short");
    require_refusal(loaded, "flipped.edits", "flipped.edits: the edits are damaged or cut short");
    require_refusal(loaded, "text.edits", "text.edits: not a file of a terrain's edits");
    require_refusal(loaded, "vast.edits", "vast.edits: edits of 4.3 GB pass the limit of 2 GB");

    float height = 0;
    assert_true(relief_terrain_load_edits(loaded, "a.edits", NULL, NULL));
    relief_terrain_read(loaded, spot, &height);
    assert_near(height, 1234.5, 0);
    relief_terrain_destroy(saved);
    relief_terrain_destroy(loaded);
    relief_endless_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_gives_its_edits_back_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
