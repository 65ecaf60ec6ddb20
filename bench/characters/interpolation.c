/* Keeps every n-th frame of a loop, and compares the poses between with the frames left out. */
#include "characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STARTS = 3 }; /* Of the frames that are kept. */

typedef struct misses {
    double position, length, normal; /* Sums of squares, but for the last. */
    double weight;                   /* The edges' true length, squared. */
    int poses;
} misses;

static void *duplicate(const void *items, size_t count, size_t item_size)
{
    void *copy = malloc(count * item_size + 1);
    if (!copy)
        abort();
    return memcpy(copy, items, count * item_size);
}

static const float *frame_of(const relief_clip *clip, int frame)
{
    return clip->positions + 3 * clip->model->position_count * (size_t)(frame % clip->key_count);
}

/* The last key repeats the first, so that the loop keeps its length. */
static relief_clip *thin_out(const relief_clip *whole, int start, int gaps,
                             relief_interpolation interpolation)
{
    const relief_model *from = whole->model;
    size_t size = 3 * from->position_count;
    double *times = duplicate(whole->times, (size_t)gaps + 1, sizeof(double));
    float *poses = duplicate(whole->positions, size * ((size_t)gaps + 1), sizeof(float));
    for (int key = 0; key <= gaps; key++) {
        times[key] = round((double)key * whole->key_count / gaps);
        memcpy(poses + size * (size_t)key, frame_of(whole, start + (int)times[key]),
               size * sizeof(float));
    }
    relief_clip_options options = relief_clip_defaults();
    options.interpolation = interpolation;
    relief_keys keys = {.count = gaps + 1, .times = times, .positions = poses, .may_close = true};
    relief_error error;
    relief_clip *clip = relief_clip_create(from, &keys, &options, NULL, &error);
    bench_require(clip, &error);
    free(times);
    free(poses);
    return clip;
}

static double edge_length(const relief_clip *clip, const float *pose, size_t corner)
{
    const relief_corner *corners = clip->model->corners;
    size_t next = corner % 3 < 2 ? corner + 1 : corner - 2;
    return relief_vec3_distance(relief_point_at(pose, corners[clip->triangles[corner]].position),
                                relief_point_at(pose, corners[clip->triangles[next]].position));
}

static void compare(const relief_clip *thin, int frame, const float *truth, misses *sum)
{
    const relief_model *model = thin->model;
    relief_clip_pose(thin, frame, model->positions, model->normals);
    for (size_t k = 0; k < 3 * model->position_count; k++)
        sum->position += pow(model->positions[k] - truth[k], 2) / (double)model->position_count;
    for (size_t k = 0; k < 3 * thin->triangle_count; k++) {
        sum->length += pow(edge_length(thin, model->positions, k) - edge_length(thin, truth, k), 2);
        sum->weight += pow(edge_length(thin, truth, k), 2);
    }
    for (size_t k = 0; k < model->normal_count; k++)
        sum->normal +=
            relief_vec3_length(relief_point_at(model->normals, k)) / (double)model->normal_count;
    sum->poses++;
}

/* In percent: of the height, of the edges' length, and of a unit normal. */
static misses measure(const relief_clip *whole, int gaps, relief_interpolation interpolation)
{
    misses sum = {0};
    for (int start = 0; start < STARTS; start++) {
        relief_clip *thin = thin_out(whole, start, gaps, interpolation);
        for (int frame = 0, key = 0; frame < whole->key_count; frame++) {
            if (frame == lround((double)key * whole->key_count / gaps))
                key++;
            else
                compare(thin, frame, frame_of(whole, start + frame), &sum);
        }
        relief_clip_destroy(thin);
    }
    return (misses){.position = 100 * sqrt(sum.position / sum.poses) / whole->body.height,
                    .length = 100 * sqrt(sum.length / sum.weight),
                    .normal = 100 * sum.normal / sum.poses};
}

bool bench_interpolation(const relief_clip *clip)
{
    static const int spacings[] = {2, 3, 4, 6};
    bool held = true;
    for (size_t k = 0; k < sizeof spacings / sizeof *spacings; k++) {
        int gaps = (int)lround((double)clip->key_count / spacings[k]);
        if (gaps < 2 || gaps >= clip->key_count)
            continue;
        misses linear = measure(clip, gaps, RELIEF_INTERPOLATION_LINEAR);
        misses smooth = measure(clip, gaps, RELIEF_INTERPOLATION_SMOOTH);
        printf("%d of %d frames kept: normals are %.1f%% of unit length smooth, %.1f%% linear\n",
               gaps, clip->key_count, smooth.normal, linear.normal);
        held &= bench_ratio("  RMS miss of a vertex, beside linear", "% of height", smooth.position,
                            linear.position, 1);
        held &= bench_ratio("  RMS miss of an edge's length, beside linear", "%", smooth.length,
                            linear.length, 1);
    }
    return held;
}
