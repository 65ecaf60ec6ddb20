/* How much of the large jobs' memory comes from the host. faults.c checks, for every scenario, that
 * all of it goes back. */
#include "allocator.h"
#include "counting.h"
#include "support/testing.h"

enum { SIDE = 257, WIDTH = 160, HEIGHT = 90 };

typedef struct host {
    counting counts;
    relief_job job;
    size_t heap_bytes; /* At the last check. */
} host;

static void enter(host *self)
{
    *self = (host){.job = relief_job_defaults(), .heap_bytes = allocator_bytes()};
    self->job.threads = 3;
    self->job.allocator = counting_allocator(&self->counts);
}

/* Of all that relief has taken since the last check. */
static void expect_bulk_from_host(host *self, const char *step)
{
    size_t hosted = atomic_exchange(&self->counts.bytes, 0);
    size_t heap = allocator_bytes() - self->heap_bytes;
    require(hosted > 0 && heap <= hosted / 100, "%s: %zu bytes from the host, %zu from the heap",
            step, hosted, heap);
    self->heap_bytes += heap;
}

static relief_field *generate(const relief_job *job, relief_error *error)
{
    relief_generate_options options = relief_generate_defaults();
    options.size[0] = options.size[1] = SIDE;
    return relief_generate(&options, job, error);
}

static uint64_t hash_heights(const relief_field *field)
{
    return test_hash(field->heights, relief_field_samples(field) * sizeof(float));
}

TEST(offline_jobs_take_the_hosts_memory)
{
    relief_error error;
    relief_field *usual = generate(NULL, &error);
    assert_ok(usual && relief_erode(usual, NULL, NULL, NULL, &error), error);
    host self;
    enter(&self);
    relief_field *field = generate(&self.job, &error);
    assert_ok(field, error);
    expect_bulk_from_host(&self, "generate");
    assert_ok(relief_erode(field, NULL, NULL, &self.job, &error), error);
    expect_bulk_from_host(&self, "erode");
    assert_true(hash_heights(field) == hash_heights(usual));
    relief_mesh *mesh = relief_mesh_create(field, NULL, &self.job, &error);
    assert_ok(mesh, error);
    expect_bulk_from_host(&self, "mesh");
    for (relief_map map = RELIEF_MAP_COLOR; map <= RELIEF_MAP_WALKABLE; map++) {
        relief_image *image = relief_bake(field, map, NULL, NULL, &self.job, &error);
        assert_ok(image, error);
        expect_bulk_from_host(&self, "bake");
        relief_image_destroy(image);
    }
    relief_clip *clip = relief_clip_walker(NULL, &self.job, &error);
    assert_ok(clip, error);
    expect_bulk_from_host(&self, "clip");
    relief_clip_destroy(clip);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
    relief_field_destroy(usual);
    assert_int_equal(self.counts.live_blocks, 0);
}

TEST(reading_takes_the_hosts_memory)
{
    static const char *const paths[] = {"a.png", "a.tif", "a.exr", "a.r16"};
    relief_error error;
    relief_field *hills = test_hills(SIDE, SIDE, 10, 300, 1);
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        assert_ok(relief_field_write(hills, paths[k], NULL, NULL, &error), error);
        host self;
        enter(&self);
        relief_field *field = relief_field_read(&paths[k], 1, NULL, &self.job, &error);
        relief_image *image = field ? relief_image_read(paths[k], &self.job, &error) : NULL;
        assert_ok(image, error);
        expect_bulk_from_host(&self, paths[k]);
        relief_image_destroy(image);
        relief_field_destroy(field);
        assert_int_equal(self.counts.live_blocks, 0);
    }
    relief_field_destroy(hills);
}

static void draw_frames(relief_renderer *renderer, relief_quality quality)
{
    relief_error error;
    relief_draw_options options = relief_draw_defaults();
    options.quality = quality;
    for (int frame = 0; frame < 3; frame++) { /* The first two leave work to other threads. */
        relief_camera camera = {{100 + 400 * frame, -300, 700}, {1280, 1280, 100}, 50, false};
        relief_view view = relief_camera_view(&camera, WIDTH, HEIGHT);
        options.complete = frame == 2;
        assert_ok(relief_renderer_draw(renderer, &view, &options, NULL, &error), error);
    }
}

TEST(drawing_takes_the_hosts_memory)
{
    relief_error error;
    relief_headless *context = relief_headless_create(&error);
    assert_ok(context && relief_headless_use(context, WIDTH, HEIGHT, &error), error);
    relief_field *hills = test_hills(SIDE, SIDE, 10, 300, 1);
    relief_clip *clip = relief_clip_walker(NULL, NULL, &error);
    host self;
    enter(&self);
    relief_lod *lod = relief_lod_create(hills, &self.job, &error);
    assert_ok(clip && lod, error);
    expect_bulk_from_host(&self, "lod");
    relief_renderer *renderer = relief_renderer_create(lod, &self.job, &error);
    assert_ok(renderer, error);
    draw_frames(renderer, RELIEF_QUALITY_FAST);
    expect_bulk_from_host(&self, "fast");
    relief_figure *figure = relief_renderer_add_figure(renderer, clip, &error);
    assert_ok(figure, error);
    expect_bulk_from_host(&self, "figure");
    relief_placement giant = {.feet = {1280, 1280, 300}, .facing = {0, 1}, .height = 200};
    relief_figure_show(figure, &giant, 1);
    draw_frames(renderer, RELIEF_QUALITY_HIGH);
    expect_bulk_from_host(&self, "high");
    relief_renderer_destroy(renderer);
    relief_lod_destroy(lod);
    assert_int_equal(self.counts.live_blocks, 0);
    relief_clip_destroy(clip);
    relief_field_destroy(hills);
    relief_headless_destroy(context);
}

TEST(a_refusal_fails_the_call)
{
    host self;
    enter(&self);
    self.counts.largest = 10000;
    relief_error error;
    assert_null(generate(&self.job, &error));
    assert_int_equal(error.status, RELIEF_ERROR_MEMORY);
    assert_int_equal(self.counts.live_blocks, 0);
}

static void *take_from_arena(void *context, size_t size)
{
    char **next = context;
    *next += size;
    return *next - size;
}

TEST(an_arena_need_not_release)
{
    static char arena[1 << 20];
    char *next = arena;
    relief_job job = relief_job_defaults();
    job.threads = 1;
    job.allocator = (relief_allocator){.allocate = take_from_arena, .context = &next};
    relief_field *hills = test_hills(9, 9, 10, 30, 1);
    relief_error error;
    relief_field *finer = relief_field_resample(hills, 17, 17, &job, &error);
    assert_ok(finer, error);
    assert_in_range((uintptr_t)finer->heights, (uintptr_t)arena, (uintptr_t)next);
    relief_field_destroy(finer);
    relief_field_destroy(hills);
}

/* What the headers give the caller to free, and what a caller puts into relief's structs. */
TEST(free_and_malloc_still_serve)
{
    host self;
    enter(&self);
    relief_error error;
    relief_field *hills = test_hills(33, 33, 10, 30, 1);
    relief_image *image = relief_bake(hills, RELIEF_MAP_SLOPE, NULL, NULL, &self.job, &error);
    assert_ok(image, error);
    size_t size = 0;
    void *bytes = relief_image_encode(image, ".png", &size, &self.job, &error);
    test_write_text("keys.txt", "0 0 0 200 100 100 0\n");
    relief_camera_key *keys = relief_camera_keys_read_with("keys.txt", &size, &self.job, &error);
    assert_ok(bytes && keys, error);
    free(bytes);
    free(keys);
    relief_image_destroy(image);
    assert_int_equal(self.counts.live_blocks, 0);

    relief_field *copies[64]; /* So many that the names start at every offset. */
    for (size_t k = 0; k < 64; k++) {
        copies[k] = relief_field_resample(hills, 2, 2, &self.job, &error);
        assert_ok(copies[k], error);
        copies[k]->place.crs = k % 2 ? aligned_alloc(64, 64) : strdup("EPSG:32631");
    }
    for (size_t k = 0; k < 64; k++)
        relief_field_destroy(copies[k]);
    assert_int_equal(self.counts.live_blocks, 0);
    relief_field_destroy(hills);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offline_jobs_take_the_hosts_memory),
        scratch_test(reading_takes_the_hosts_memory),
        cmocka_unit_test(drawing_takes_the_hosts_memory),
        cmocka_unit_test(a_refusal_fails_the_call),
        cmocka_unit_test(an_arena_need_not_release),
        scratch_test(free_and_malloc_still_serve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
