/* Commands give the heights that commit 593caf1 gave, their defaults included. Each hash is of the
 * .r32 file that its command wrote there: never take one from a later relief. */
#include "io/paths.h"
#include "support/process.h"
#include "support/testing.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_WORDS = 20, MOST_BYTES = 1 << 23 };

typedef struct world {
    const char *command;
    uint64_t hash;
    double cell[2];
} world;

static const world generated[] = {
    {"generate", 0x1241d0992903f9a1U, {10, 10}},
    {"generate island", 0xf99e3db8daf4f174U, {10, 10}},
    {"generate fbm", 0x917fb5f8e5efeb4aU, {10, 10}},
    {"generate ridged", 0x4fd1052e82ccb5d6U, {10, 10}},
    {"generate voronoi", 0x3ae671d07d32bf3dU, {10, 10}},
    {"generate diamond-square", 0x3c1052dada483986U, {10, 10}},
    {"generate fault", 0x9f96c44bc3ce1731U, {10, 10}},
    {"generate deposit", 0x690d439b61cf5570U, {10, 10}},
    {"generate olsen", 0xae20707baf86b2cbU, {10, 10}},
    {"generate waves", 0x72eb33440860fc6cU, {10, 10}},
    {"generate flat", 0x1afcbb8fa96893f5U, {10, 10}},
    {"generate island --seed 4 --cell 7 --range -80,700 --size 257", 0xce22826fa312f1c2U, {7, 7}},
    {"generate mountains --seed 18446744073709551615 --size 150x90 --cell 400",
     0xdd3c0c5c3bbba560U,
     {400, 400}},
    {"generate mountains --seed 0 --size 129 --wavelength 3000 --warp 0",
     0x5c107a7711b0e26cU,
     {80, 80}},
    {"generate fbm --seed 2 --size 90 --octaves 3 --wavelength 500 --offset -70,900",
     0x0a9bc544c3b0a7cfU,
     {10, 10}},
    {"generate ridged --seed 2 --size 90 --warp 0.3 --offset 1000000000,0",
     0x4d61f07a0a91c359U,
     {10, 10}},
    {"generate voronoi --seed 2 --size 90 --octaves 3 --cell 20,30 --offset 5,-5",
     0xf17ffd7338a6893aU,
     {20, 30}},
    {"generate diamond-square --seed 2 --size 100x70 --octaves 4 --wrap",
     0x79b32b60e4eedad7U,
     {10, 10}},
    {"generate fault --seed 2 --size 90 --wavelength 400 --octaves 3",
     0xd9536eb553d282a2U,
     {10, 10}},
    {"generate deposit --seed 2 --size 90 --wavelength 400 --range 10,90",
     0x44d2dcd73702819eU,
     {10, 10}},
    {"generate olsen --seed 2 --size 128 --warp 0 --wrap", 0xe5c6f27b7ed851a1U, {10, 10}},
    {"generate waves --size 90 --wavelength 333 --offset 11,12", 0x90c0639f5a8a6486U, {10, 10}},
};

static const world eroded[] = {
    {"erode hills.r32", 0x251d4b3db06c952aU, {10, 10}},
    {"erode hills.r32 --seed 2 --uplift", 0x62c8f16dcf622648U, {10, 10}},
    {"erode hills.r32 --method thermal", 0xa65d35ad53dd6f2fU, {10, 10}},
    {"erode hills.r32 --method hydraulic", 0xc9b223cb9f9d1059U, {10, 10}},
    {"erode hills.r32 --method olsen --scale 40", 0x37f0242e458aa416U, {10, 10}},
    {"erode hills.r32 --method droplets", 0x010bc72cae6b329dU, {10, 10}},
    {"erode hills.r32 --method rivers --wrap", 0x2478b1b92fc20347U, {10, 10}},
};

static void run(const char *command, const char *output)
{
    char text[128];
    snprintf(text, sizeof text, "%s -o %s", command, output);
    const char *words[MOST_WORDS + 1] = {RELIEF_PROGRAM};
    char *rest = text;
    for (int k = 1; rest && k < MOST_WORDS; k++)
        words[k] = strsep(&rest, " ");
    process_result result = process_run(words, NULL);
    require(result.status == 0, "relief %s exited %d: %s", command, result.status, result.err);
}

static void expect_worlds(const world *worlds, size_t count)
{
    const char *path = "world.r32";
    for (const world *each = worlds; each < worlds + count; each++) {
        run(each->command, path);
        size_t size = 0;
        relief_error error;
        void *bytes = relief_file_read(path, MOST_BYTES, &size, &error);
        assert_ok(bytes, error);
        uint64_t hash = test_hash(bytes, size);
        free(bytes);
        require(hash == each->hash, "relief %s gives 0x%016" PRIx64, each->command, hash);
        relief_field *field = relief_field_read(&path, 1, NULL, NULL, &error);
        assert_ok(field, error);
        assert_near(field->cell_x, each->cell[0], 1e-9);
        assert_near(field->cell_y, each->cell[1], 1e-9);
        relief_field_destroy(field);
    }
}

TEST(generators_keep_their_seeds)
{
    expect_worlds(generated, sizeof generated / sizeof *generated);
}

TEST(erosion_keeps_its_seeds)
{
    run("generate fbm --size 300x200", "hills.r32");
    expect_worlds(eroded, sizeof eroded / sizeof *eroded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(generators_keep_their_seeds),
        scratch_test(erosion_keeps_its_seeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
