/* An animation's channels, and their values between keys: appendix C of the glTF specification. */
#include "scene.h"

#include <float.h>

#define STEP_MARGIN 1e-4 /* Seconds. A key's time is rounded, and must not miss its sample. */
#define LEAST_SINE 1e-6  /* Of the angle between two rotations that is worth an arc. */

static bool times_rise(relief_gltf_numbers times)
{
    for (size_t k = 0; k < times.count; k++)
        if (!isfinite(times.values[k]) || (k > 0 && times.values[k] < times.values[k - 1]))
            return false;
    return true;
}

static bool read_channel(relief_gltf *gltf, size_t index, const json_t *sampler,
                         relief_gltf_path path, relief_gltf_channel *channel)
{
    static const size_t widths[RELIEF_GLTF_PATHS] = {3, 4, 3, 1};
    if (!sampler)
        return relief_gltf_refuse(gltf, "animations", index, "has a channel with no sampler");
    relief_gltf_numbers times;
    relief_gltf_numbers values;
    if (!relief_gltf_accessor(gltf, relief_gltf_member(sampler, "input"), 1, 1, &times) ||
        !relief_gltf_accessor(gltf, relief_gltf_member(sampler, "output"), widths[path],
                              widths[path], &values))
        return false;
    const char *interpolation = relief_gltf_text(sampler, "interpolation");
    *channel = (relief_gltf_channel){.times = times.values,
                                     .values = values.values,
                                     .key_count = times.count,
                                     .stepped = strcmp(interpolation, "STEP") == 0,
                                     .cubic = strcmp(interpolation, "CUBICSPLINE") == 0};
    size_t elements_a_key = values.count / (channel->cubic ? 3 * times.count : times.count);
    channel->width = path == RELIEF_GLTF_WEIGHTS ? elements_a_key : widths[path];
    if (elements_a_key == 0)
        return relief_gltf_refuse(gltf, "animations", index, "has fewer values than keys");
    return times_rise(times) ||
           relief_gltf_refuse(gltf, "animations", index, "has times that do not rise");
}

/* RELIEF_GLTF_PATHS for one that belongs to an extension. */
static relief_gltf_path path_of(const json_t *target)
{
    static const char *const names[] = {"translation", "rotation", "scale", "weights"};
    relief_gltf_path path = 0;
    while (path < RELIEF_GLTF_PATHS && strcmp(relief_gltf_text(target, "path"), names[path]) != 0)
        path++;
    return path;
}

bool relief_gltf_read_animation(relief_gltf *gltf, size_t index, relief_gltf_animation *animation)
{
    size_t node_count = relief_gltf_count(gltf, "nodes");
    *animation = (relief_gltf_animation){
        .channels = relief_gltf_allocate(gltf, node_count, sizeof *animation->channels)};
    if (!animation->channels)
        return false;
    double first = INFINITY;
    const json_t *json = relief_gltf_item(gltf, "animations", index);
    const json_t *channels = json_object_get(json, "channels");
    for (size_t k = 0; k < json_array_size(channels); k++) {
        const json_t *source = json_array_get(channels, k);
        const json_t *target = json_object_get(source, "target");
        size_t node = relief_gltf_member(target, "node");
        relief_gltf_path path = path_of(target);
        if (node >= node_count || path == RELIEF_GLTF_PATHS)
            continue;
        const json_t *sampler = json_array_get(json_object_get(json, "samplers"),
                                               relief_gltf_member(source, "sampler"));
        relief_gltf_channel *channel = &animation->channels[node][path];
        if (!read_channel(gltf, index, sampler, path, channel))
            return false;
        if (channel->key_count > 1)
            first = fmin(first, channel->times[0]);
        animation->end = fmax(animation->end, channel->times[channel->key_count - 1]);
    }
    animation->start = relief_clamp(first, 0, animation->end);
    return true;
}

/* The keys around a moment. Both are the same one where the value is held. */
typedef struct segment {
    size_t from, to;
    double t, seconds;
} segment;

static segment find_segment(const relief_gltf_channel *channel, double seconds)
{
    const float *times = channel->times;
    if (channel->stepped)
        seconds += STEP_MARGIN;
    size_t from = 0;
    for (size_t end = channel->key_count; end - from > 1;) {
        size_t middle = from + (end - from) / 2;
        if (times[middle] <= seconds)
            from = middle;
        else
            end = middle;
    }
    if (channel->stepped || seconds <= times[from] || from + 1 == channel->key_count)
        return (segment){.from = from, .to = from};
    double length = (double)times[from + 1] - times[from];
    return (segment){from, from + 1, (seconds - times[from]) / length, length};
}

static double interpolate(const relief_gltf_channel *channel, segment at, size_t component)
{
    size_t width = channel->width;
    const float *values = channel->values + component;
    double t = at.t;
    if (!channel->cubic)
        return (1 - t) * values[at.from * width] + t * values[at.to * width];
    /* A key has its in-tangent, its value and its out-tangent. */
    const float *from = values + 3 * at.from * width;
    const float *to = values + 3 * at.to * width;
    double eased = relief_smoothstep(t);
    double tangents = (1 - t) * from[2 * width] - t * to[0];
    return (1 - eased) * from[width] + eased * to[width] + at.seconds * t * (1 - t) * tangents;
}

double relief_gltf_channel_value(const relief_gltf_channel *channel, double seconds,
                                 size_t component)
{
    return interpolate(channel, find_segment(channel, seconds), component);
}

static double dot(const float *a, const float *b)
{
    return relief_vec3_dot(relief_point_at(a, 0), relief_point_at(b, 0)) + (double)a[3] * b[3];
}

/* The short way round. Quantized keys are not quite of unit length. */
static void slerp(const float *from, const float *to, double t, double quaternion[4])
{
    double from_length = fmax(sqrt(dot(from, from)), FLT_MIN);
    double to_length = fmax(sqrt(dot(to, to)), FLT_MIN);
    double cosine = dot(from, to) / (from_length * to_length);
    double angle = acos(fmin(fabs(cosine), 1));
    bool arcs = sin(angle) > LEAST_SINE;
    double from_weight = arcs ? sin((1 - t) * angle) : 1 - t;
    double to_weight = copysign(arcs ? sin(t * angle) : t, cosine);
    for (int k = 0; k < 4; k++)
        quaternion[k] = from_weight * from[k] / from_length + to_weight * to[k] / to_length;
}

void relief_gltf_channel_rotation(const relief_gltf_channel *channel, double seconds,
                                  double quaternion[4])
{
    segment at = find_segment(channel, seconds);
    if (channel->cubic)
        for (size_t k = 0; k < 4; k++)
            quaternion[k] = interpolate(channel, at, k);
    else
        slerp(channel->values + 4 * at.from, channel->values + 4 * at.to, at.t, quaternion);
}
