/* What follows from a shot's options. */
#include <relief/scene.h>

#include <math.h>

void relief_shot_size(const relief_shot *shot, int size[2])
{
    size[0] = shot->size[0];
    size[1] = shot->size[1] ? shot->size[1] : (shot->size[0] * 9 + 8) / 16;
}

bool relief_shot_moves(const relief_shot *shot)
{
    return shot->path || !isnan(shot->orbit);
}

const relief_view *relief_shot_detail_view(const relief_shot *shot, const relief_camera *camera,
                                           int width, int height, relief_view *view)
{
    if (isnan(shot->detail_eye[0]))
        return NULL;
    relief_camera other = *camera;
    other.eye = (relief_vec3){shot->detail_eye[0], shot->detail_eye[1], shot->detail_eye[2]};
    if (!isnan(shot->detail_look[0]))
        other.look =
            (relief_vec3){shot->detail_look[0], shot->detail_look[1], shot->detail_look[2]};
    *view = relief_camera_view(&other, width, height);
    return view;
}
