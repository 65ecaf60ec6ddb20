#include "support/testing.h"

#include "base/random.h"
#include "base/scalar.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static float value_noise(int i, int j, int spacing, uint32_t seed)
{
    uint32_t x = (uint32_t)(i / spacing);
    uint32_t y = (uint32_t)(j / spacing);
    float u = (float)(i % spacing) / (float)spacing;
    float v = (float)(j % spacing) / (float)spacing;
    float rows[2];
    for (uint32_t k = 0; k < 2; k++)
        rows[k] = relief_mixf(relief_hash_unit(relief_hash_point(x, y + k, seed)),
                              relief_hash_unit(relief_hash_point(x + 1, y + k, seed)), u);
    return relief_mixf(rows[0], rows[1], v);
}

relief_field *test_hills(int width, int height, double cell, double relief, uint32_t seed)
{
    relief_error error;
    relief_field *field = relief_field_create(width, height, cell, cell, &error);
    assert_ok(field, error);
    for (int j = 0; j < height; j++) {
        for (int i = 0; i < width; i++) {
            float sum = 0;
            for (int spacing = relief_maxi(width, height) / 3 + 1; spacing > 0; spacing /= 2)
                sum += (float)spacing *
                       value_noise(i, j, spacing, relief_hash(seed * 131 + (uint32_t)spacing));
            relief_field_row(field, j)[i] = sum;
        }
    }
    relief_field_stats stats = relief_field_measure(field, NULL);
    double factor = relief / (stats.max - stats.min);
    relief_field_scale(field, factor, -stats.min * factor, NULL);
    return field;
}

uint64_t test_hash(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ ((const uint8_t *)bytes)[k]) * 0x100000001b3U;
    return hash;
}

int test_enter_scratch(void **state)
{
    char *folder = strdup(P_tmpdir "/relief-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int test_leave_scratch(void **state)
{
    int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void test_write_file(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    require(stream, "cannot create %s", path);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void test_write_text(const char *path, const char *text)
{
    test_write_file(path, text, strlen(text));
}

int test_count_files(void)
{
    DIR *folder = opendir(".");
    require(folder, "cannot list the scratch folder");
    int count = -2; /* . and .. */
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static bool read_field(void *context, int level, relief_rect rect, float *heights,
                       relief_error *error)
{
    (void)error;
    const relief_field *field = context;
    for (int b = rect.row; b < rect.row + rect.height; b++)
        for (int a = rect.column; a < rect.column + rect.width; a++)
            *heights++ = relief_field_row(field, b << level)[a << level];
    return true;
}

relief_terrain_source test_source(relief_field *field)
{
    relief_terrain_source source = relief_field_as_source(field);
    source.read = read_field;
    return source;
}
