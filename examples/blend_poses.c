/* Blend two poses of a model: an arm that swings through a right angle. Link with relief.
 * relief_clip_read, in relief-io, makes such a clip from OBJ frames or a glTF file. */
#include <relief/relief.h>

#include <stdio.h>

/* One triangle: two corners on the hinge, and the tip. */
static float poses[2][9] = {{0, 0, 0, 0, 0, 0.2F, 1, 0, 0}, {0, 0, 0, 0, 0, 0.2F, 0, 1, 0}};

static bool show_halfway(relief_interpolation interpolation, const char *name, relief_error *error)
{
    relief_corner corners[] = {{0, -1, -1}, {1, -1, -1}, {2, -1, -1}};
    relief_face face = {.corner_count = 3, .material = -1, .object = -1};
    relief_model model = {.positions = poses[0],
                          .corners = corners,
                          .faces = &face,
                          .position_count = 3,
                          .corner_count = 3,
                          .face_count = 1};
    const double seconds[] = {0, 1};
    relief_keys keys = {.count = 2, .times = seconds, .positions = (const float *)poses};
    relief_clip_options options = relief_clip_defaults();
    options.interpolation = interpolation;
    relief_clip *clip = relief_clip_create(&model, &keys, &options, NULL, error);
    if (!clip)
        return false;
    float positions[9];
    relief_clip_pose(clip, 0.5, positions, NULL);
    relief_vec3 arm = relief_vec3_sub(relief_point_at(positions, 2), relief_point_at(positions, 0));
    printf("%s: %.3f of the arm's length, halfway\n", name, relief_vec3_length(arm));
    relief_clip_destroy(clip);
    return true;
}

int main(void)
{
    relief_error error;
    bool done = show_halfway(RELIEF_INTERPOLATION_LINEAR, "linear", &error) &&
                show_halfway(RELIEF_INTERPOLATION_SMOOTH, "smooth", &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    return !done;
}
