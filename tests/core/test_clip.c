#include "support/testing.h"

static void *duplicate(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    require(copy, "no memory");
    return memcpy(copy, bytes, size);
}

/* One face through all of the points, in order. */
static relief_model *polygon(const float *points, uint32_t count)
{
    relief_model model = {.positions = duplicate(points, sizeof(float[3]) * count),
                          .corners = calloc(count, sizeof(relief_corner)),
                          .faces = duplicate(&(relief_face){0, count, -1, -1}, sizeof(relief_face)),
                          .position_count = count,
                          .corner_count = count,
                          .face_count = 1};
    require(model.corners, "no memory");
    for (uint32_t k = 0; k < count; k++)
        model.corners[k] = (relief_corner){(int32_t)k, -1, -1};
    return duplicate(&model, sizeof model);
}

/* A triangle whose second corner swings around the z axis, one second a key unless `times` says. */
static relief_clip *swing(const double *degrees, const double *times, int count,
                          relief_clip_options options)
{
    static const double seconds[] = {0, 1, 2, 3, 4, 5, 6, 7};
    float poses[8][9] = {0};
    for (int k = 0; k < count; k++) {
        relief_point_set(poses[k], 1, relief_vec3_from_angles(90 - degrees[k], 0));
        poses[k][8] = 1;
    }
    relief_keys keys = {.count = count, .times = times ? times : seconds, .positions = poses[0]};
    relief_error error;
    relief_clip *clip = relief_clip_adopt(polygon(poses[0], 3), &keys, &options, NULL, &error);
    assert_ok(clip, error);
    return clip;
}

static relief_vec3 tip_at(const relief_clip *clip, double seconds)
{
    float pose[9];
    relief_clip_pose(clip, seconds, pose, NULL);
    return relief_point_at(pose, 1);
}

static double apart(relief_vec3 a, relief_vec3 b)
{
    return relief_vec3_distance(a, b);
}

static const double full_turn[] = {0, 45, 90, 135, 180, 225, 270, 315};

TEST(linear_shrinks_limbs_and_normals_where_smooth_does_not)
{
    relief_clip_options options = relief_clip_defaults();
    relief_clip *smooth = swing(full_turn, NULL, 8, options);
    options.interpolation = RELIEF_INTERPOLATION_LINEAR;
    relief_clip *linear = swing(full_turn, NULL, 8, options);
    float normals[9];
    assert_near(relief_vec3_length(tip_at(linear, 2.5)), 0.92388, 1e-5);
    relief_clip_pose(linear, 2.5, NULL, normals);
    assert_near(relief_vec3_length(relief_point_at(normals, 0)), 0.92388, 1e-5);
    for (int step = -40; step < 120; step++) {
        relief_vec3 truth = relief_vec3_from_angles(90 - 4.5 * step, 0);
        assert_near(apart(tip_at(smooth, step / 10.0), truth), 0, step % 10 ? 0.002 : 1e-6);
        relief_clip_pose(smooth, step / 10.0, NULL, normals);
        assert_near(relief_vec3_length(relief_point_at(normals, 0)), 1, 1e-6);
        assert_near(relief_vec3_dot(relief_point_at(normals, 0), truth), 0, 0.01);
    }
    relief_clip_destroy(smooth);
    relief_clip_destroy(linear);
}

TEST(velocity_is_continuous_at_uneven_keys_and_at_the_loop)
{
    const double times[] = {0, 1, 1.5, 3.5};
    relief_clip *clip = swing((double[]){0, 30, 20, -15}, times, 4, relief_clip_defaults());
    assert_near(clip->duration, 5.5, 0);
    for (int k = 0; k < 4; k++) {
        relief_vec3 at = tip_at(clip, times[k]);
        relief_vec3 before = relief_vec3_sub(at, tip_at(clip, times[k] - 1e-3));
        relief_vec3 after = relief_vec3_sub(tip_at(clip, times[k] + 1e-3), at);
        assert_near(apart(before, after) / 1e-3, 0, 0.005);
        assert_true(k > 0 ||
                    relief_vec3_length(after) / 1e-3 > 0.2); /* It does not stop to wrap. */
    }
    relief_clip_destroy(clip);
}

TEST(two_keys_far_apart_keep_a_limb_long_and_its_root_still)
{
    relief_clip *clip = swing((double[]){0, 90}, NULL, 2, relief_clip_defaults());
    assert_int_equal(clip->key_count, 2);
    for (int step = 0; step <= 40; step++) {
        float pose[9];
        relief_clip_pose(clip, step / 20.0, pose, NULL);
        assert_near(relief_vec3_length(relief_point_at(pose, 1)), 1, 0.04); /* Linear: 0.71. */
        assert_near(relief_vec3_length(relief_point_at(pose, 0)), 0, 0.002);
    }
    assert_near(apart(tip_at(clip, 1), relief_vec3_make(0, 1, 0)), 0, 1e-6);
    relief_clip_destroy(clip);
}

TEST(a_clip_played_once_holds_its_ends)
{
    relief_clip_options options = relief_clip_defaults();
    options.once = true;
    relief_clip *clip = swing(full_turn, NULL, 3, options);
    assert_near(clip->duration, 2, 0);
    assert_near(apart(tip_at(clip, -5), relief_vec3_make(1, 0, 0)), 0, 1e-6);
    assert_near(apart(tip_at(clip, 1e9), relief_vec3_make(0, 1, 0)), 0, 1e-6);
    assert_near(relief_vec3_length(tip_at(clip, 0.5)), 1, 0.03);
    relief_clip_destroy(clip);
}

TEST(given_normals_turn_with_their_faces)
{
    const float poses[] = {0, 0, 0, 1, 0, 0, 0,  1, 0, /* A quarter turn about z: */
                           0, 0, 0, 0, 1, 0, -1, 0, 0};
    relief_model *model = polygon(poses, 3);
    model->normals = duplicate((float[]){3, 0, 4}, sizeof(float[3]));
    model->normal_count = 1;
    model->corners[0].normal = 0;
    relief_keys keys = {.count = 2, .times = (double[]){0, 1}, .positions = poses};
    relief_error error;
    relief_clip *clip = relief_clip_adopt(model, &keys, NULL, NULL, &error);
    assert_ok(clip, error);
    float normals[9];
    relief_clip_pose(clip, 1, NULL, normals);
    assert_near(
        apart(relief_point_at(normals, model->corners[0].normal), (relief_vec3){0, 0.6, 0.8}), 0,
        1e-6);
    assert_near(apart(relief_point_at(normals, model->corners[1].normal), (relief_vec3){0, 0, 1}),
                0, 1e-6);
    relief_clip_destroy(clip);
}

TEST(keys_that_make_no_sense_are_refused)
{
    float poses[18] = {0};
    relief_keys keys = {.count = 2, .times = (double[]){0, 0}, .positions = poses};
    relief_error error;
    assert_null(relief_clip_adopt(polygon(poses, 3), &keys, NULL, NULL, &error));
    assert_contains(error.message, "times");
    keys.times = (double[]){0, 1};
    poses[17] = NAN;
    assert_null(relief_clip_adopt(polygon(poses, 3), &keys, NULL, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_DATA);
    keys.count = RELIEF_MAX_CLIP_POINTS;
    assert_null(relief_clip_adopt(polygon(poses, 3), &keys, NULL, NULL, &error));
    assert_int_equal(error.status, RELIEF_ERROR_LIMIT);
}

/* The triangles must all turn as the outline does, and add up to its area. */
static void check_triangulation(const float *points, uint32_t count, relief_vec3 area)
{
    relief_model *model = polygon(points, count);
    relief_error error;
    uint32_t *triangles = relief_model_triangulate(model, &error);
    assert_ok(triangles, error);
    double sum = 0;
    for (const uint32_t *t = triangles; t < triangles + 3 * relief_model_triangle_count(model);
         t += 3) {
        relief_vec3 first = relief_point_at(points, t[0]);
        relief_vec3 twice =
            relief_vec3_cross(relief_vec3_sub(relief_point_at(points, t[1]), first),
                              relief_vec3_sub(relief_point_at(points, t[2]), first));
        assert_true(relief_vec3_dot(twice, area) >= 0);
        sum += relief_vec3_length(twice) / 2;
    }
    assert_near(sum, relief_vec3_length(area), 1e-6);
    free(triangles);
    relief_model_destroy(model);
}

TEST(concave_faces_are_covered_exactly)
{
    const float dart[] = {0, 0, 0, 2, 0, 1, 4, 0, 0, 2, 0, 4};
    check_triangulation(dart, 4, (relief_vec3){0, -6, 0});
    const float keyhole[] = {0, 0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0, 0, 0,
                             0, 1, 1, 0, 1, 3, 0, 3, 3, 0, 3, 1, 0, 1, 1};
    check_triangulation(keyhole, 10, (relief_vec3){12, 0, 0});

    enum { TEETH = 5000 };
    static float comb[3 * (4 * TEETH + 2)];
    for (size_t k = 0; k < 4 * (size_t)TEETH; k++) {
        size_t x = (k + 1) / 2;
        relief_point_set(comb, k, relief_vec3_make((double)x, k % 4 < 2 ? 3 : 1, 0));
    }
    relief_point_set(comb, 4 * (size_t)TEETH, relief_vec3_make(2 * TEETH, 0, 0));
    check_triangulation(comb, 4 * TEETH + 2, (relief_vec3){0, 0, -4 * TEETH});
}

static relief_clip *make_walker(const relief_job *job)
{
    relief_error error;
    relief_clip *clip = relief_clip_walker(NULL, job, &error);
    assert_ok(clip, error);
    return clip;
}

TEST(the_walkers_feet_neither_slide_nor_sink)
{
    relief_clip *clip = make_walker(NULL);
    assert_near(clip->body.height, 1.8, 0.01);
    assert_near(clip->body.forward.z, 1, 0);
    assert_near(clip->body.stride, 1.42, 1e-3);
    size_t count = clip->model->position_count;
    float *now = calloc(2 * count, sizeof(float[3]));
    require(now, "no memory");
    float *next = now + 3 * count;
    enum { STEPS = 200 };
    for (int step = 0; step < STEPS; step++) {
        relief_clip_pose(clip, clip->duration * step / STEPS, now, NULL);
        relief_clip_pose(clip, clip->duration * (step + 1) / STEPS, next, NULL);
        double least_slide = INFINITY;
        for (size_t k = 0; k < count; k++) {
            relief_vec3 at = relief_point_at(now, k);
            relief_vec3 moved = relief_vec3_sub(relief_point_at(next, k), at);
            assert_true(at.y > -0.008);
            if (at.y < 0.004)
                least_slide =
                    fmin(least_slide, hypot(moved.x, moved.z + clip->body.stride / STEPS));
        }
        assert_near(least_slide / (clip->body.stride / STEPS), 0, 0.05);
    }
    free(now);
    relief_clip_destroy(clip);
}

/* The walker, with z up and facing -x, walking away at `speed` instead of in place. */
static relief_clip *turned_walker(double speed)
{
    relief_clip *walker = make_walker(NULL);
    size_t count = walker->model->position_count;
    for (size_t k = 0; k < count * (size_t)walker->key_count; k++) {
        relief_vec3 p = relief_point_at(walker->positions, k);
        relief_point_set(walker->positions, k,
                         relief_vec3_make(-p.z - speed * walker->times[k / count], -p.x, p.y + 5));
    }
    relief_clip_options options = relief_clip_defaults();
    options.axes = RELIEF_Z_UP;
    options.in_place = true;
    relief_keys keys = {
        .count = walker->key_count, .times = walker->times, .positions = walker->positions};
    relief_error error;
    relief_clip *clip = relief_clip_create(walker->model, &keys, &options, NULL, &error);
    assert_ok(clip, error);
    relief_clip_destroy(walker);
    return clip;
}

TEST(ground_facing_and_stride_are_read_from_the_keys)
{
    for (int travels = 0; travels < 2; travels++) {
        relief_clip *clip = turned_walker(travels * 1.42 / 1.08);
        assert_near(clip->body.forward.x, -1, 1e-3);
        assert_near(clip->body.origin.z, 5, 0.01);
        assert_near(clip->body.stride, 1.42, 0.03);
        assert_true(clip->body.high.y - clip->body.low.y < 1.2);
        relief_clip_destroy(clip);
    }
}

TEST(a_clip_is_the_same_on_any_number_of_threads)
{
    relief_clip *one = make_walker(&(relief_job){.threads = 1});
    relief_clip *five = make_walker(&(relief_job){.threads = 5});
    size_t pose_bytes = (size_t)one->knot_count * sizeof(float[3]);
    assert_memory_equal(one->velocities, five->velocities, pose_bytes * one->model->position_count);
    assert_memory_equal(one->normals, five->normals, pose_bytes * one->model->normal_count);
    relief_clip_destroy(one);
    relief_clip_destroy(five);
}

TEST(a_clip_leaves_the_callers_model_alone)
{
    float points[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    relief_corner corners[] = {{0, -1, -1}, {1, -1, -1}, {2, -1, -1}};
    relief_image skin = {.width = 1, .height = 1, .channels = 4, .pixels = (uint8_t[]){1, 2, 3, 4}};
    relief_model_material material = {.name = (char[]){"skin"}};
    const relief_model model = {.positions = points,
                                .corners = corners,
                                .faces = &(relief_face){0, 3, 0, -1},
                                .materials = &material,
                                .textures = (relief_image *[]){&skin},
                                .position_count = 3,
                                .corner_count = 3,
                                .face_count = 1,
                                .material_count = 1,
                                .texture_count = 1};
    relief_keys keys = {.count = 1, .times = (double[]){0}, .positions = points};
    relief_error error;
    relief_clip *clip = relief_clip_create(&model, &keys, NULL, NULL, &error);
    assert_ok(clip, error);
    assert_int_equal(corners[0].normal, -1);
    assert_string_equal(clip->model->materials[0].name, "skin");
    assert_memory_equal(clip->model->textures[0]->pixels, skin.pixels, 4);
    relief_clip_destroy(clip);
}

enum { MOVE_KEYS = 24 };

/* Three points, with y up: two feet and a head at 1.8. */
static relief_body body_of(relief_vec3 (*place)(double phase, size_t point))
{
    float poses[MOVE_KEYS][9];
    double times[MOVE_KEYS];
    for (int key = 0; key < MOVE_KEYS; key++) {
        times[key] = (double)key / MOVE_KEYS;
        for (size_t point = 0; point < 3; point++)
            relief_point_set(poses[key], point, place(times[key], point));
    }
    relief_keys keys = {.count = MOVE_KEYS, .times = times, .positions = poses[0]};
    relief_clip_options options = relief_clip_defaults();
    options.in_place = true;
    relief_clip *clip = relief_clip_adopt(polygon(poses[0], 3), &keys, &options, NULL, NULL);
    require(clip, "no clip");
    relief_body body = clip->body;
    relief_clip_destroy(clip);
    return body;
}

static relief_vec3 side_steps(double phase, size_t point)
{
    double angle = 2 * RELIEF_PI * (phase + (double)point / 2);
    return point == 2 ? relief_vec3_make(0, 1.8, 0)
                      : relief_vec3_make(-0.3 * cos(angle), fmax(0.2 * sin(angle), 0), 0);
}

static relief_vec3 lunge(double phase, size_t point)
{
    return point == 0 ? relief_vec3_make(0, 0, 0) : side_steps(phase, point);
}

static relief_vec3 fall(double phase, size_t point)
{
    return relief_vec3_scale(relief_vec3_from_angles(90 * phase, 0), point == 2 ? 1.8 : 0);
}

TEST(a_lunge_and_a_fall_have_no_stride_where_steps_do)
{
    assert_true(body_of(side_steps).stride > 1);
    assert_near(body_of(side_steps).forward.x, 1, 0);
    assert_near(body_of(lunge).stride, 0, 0);
    assert_near(body_of(lunge).forward.z, 1, 0);
    assert_near(body_of(fall).stride, 0, 0);
    assert_near(body_of(fall).forward.z, 1, 0);
}

TEST(a_gait_may_face_any_way)
{
    for (int degrees = 20; degrees < 360; degrees += 65) {
        relief_clip *walker = make_walker(NULL);
        double sine = sin(relief_radians(degrees));
        double cosine = cos(relief_radians(degrees));
        for (size_t k = 0; k < walker->model->position_count * (size_t)walker->key_count; k++) {
            relief_vec3 p = relief_point_at(walker->positions, k);
            relief_point_set(
                walker->positions, k,
                relief_vec3_make(cosine * p.x + sine * p.z, p.y, cosine * p.z - sine * p.x));
        }
        relief_keys keys = {
            .count = walker->key_count, .times = walker->times, .positions = walker->positions};
        relief_clip *clip = relief_clip_create(walker->model, &keys, NULL, NULL, NULL);
        require(clip, "no memory");
        assert_near(clip->body.forward.x, sine, 0.01);
        assert_near(clip->body.forward.z, cosine, 0.01);
        assert_near(clip->body.stride, 1.42, 0.03);
        relief_clip_destroy(clip);
        relief_clip_destroy(walker);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_shrinks_limbs_and_normals_where_smooth_does_not),
        cmocka_unit_test(velocity_is_continuous_at_uneven_keys_and_at_the_loop),
        cmocka_unit_test(two_keys_far_apart_keep_a_limb_long_and_its_root_still),
        cmocka_unit_test(a_clip_played_once_holds_its_ends),
        cmocka_unit_test(given_normals_turn_with_their_faces),
        cmocka_unit_test(keys_that_make_no_sense_are_refused),
        cmocka_unit_test(concave_faces_are_covered_exactly),
        cmocka_unit_test(the_walkers_feet_neither_slide_nor_sink),
        cmocka_unit_test(ground_facing_and_stride_are_read_from_the_keys),
        cmocka_unit_test(a_clip_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_clip_leaves_the_callers_model_alone),
        cmocka_unit_test(a_lunge_and_a_fall_have_no_stride_where_steps_do),
        cmocka_unit_test(a_gait_may_face_any_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
