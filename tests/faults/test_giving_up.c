/* When memory runs out, a failed allocation is slow: a job must not go on asking. */
#include "allocator.h"

#include "base/random.h"
#include "support/testing.h"

/* Those that are asked for together, and checked after. */
enum { MOST_MORE = 5 };

static void expect_to_give_up(bool (*run)(const relief_field *noise, const relief_job *job))
{
    relief_field *noise = test_hills(130, 1100, 10, 100, 1);
    for (uint32_t k = 0; k < relief_field_samples(noise); k++)
        noise->heights[k] = 100 * relief_hash_unit(relief_hash(k));
    relief_job job = {.threads = 1};
    allocator_arm(-1, NULL);
    assert_true(run(noise, &job));
    long calls = allocator_calls();
    for (long failing = 0; failing < calls; failing += calls / 20 + 1) {
        allocator_arm(failing, NULL);
        assert_false(run(noise, &job));
        assert_in_range(allocator_calls() - failing, 1, 1 + MOST_MORE);
    }
    allocator_arm(-1, NULL);
    relief_field_destroy(noise);
}

static bool trace_streams(const relief_field *noise, const relief_job *job)
{
    relief_field *map = relief_flow_map(noise, false, job, NULL);
    relief_field_destroy(map);
    return map;
}

static bool make_mesh(const relief_field *noise, const relief_job *job)
{
    relief_mesh_options options = relief_mesh_defaults();
    options.max_error = 70;
    relief_mesh *mesh = relief_mesh_create(noise, &options, job, NULL);
    relief_mesh_destroy(mesh);
    return mesh;
}

TEST(draining_pits_gives_up_at_once)
{
    expect_to_give_up(trace_streams);
}

TEST(meshing_gives_up_at_once)
{
    expect_to_give_up(make_mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draining_pits_gives_up_at_once),
        cmocka_unit_test(meshing_gives_up_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
