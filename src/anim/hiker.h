/* The generated hiker's skeleton. Metres, with x to its right, y ahead and z up. */
#ifndef RELIEF_ANIM_HIKER_H
#define RELIEF_ANIM_HIKER_H

#include <relief/vec3.h>

#define RELIEF_HIKER_SECONDS 1.08 /* For two steps. */
#define RELIEF_HIKER_STRIDE 1.42

/* The limbs' bones are the right ones; the left follow in the same order. */
typedef enum relief_bone_name {
    RELIEF_PELVIS,
    RELIEF_CHEST,
    RELIEF_HEAD,
    RELIEF_THIGH,
    RELIEF_SHIN,
    RELIEF_FOOT,
    RELIEF_TOES,
    RELIEF_UPPER_ARM,
    RELIEF_FOREARM,
    RELIEF_LIMB_BONES = RELIEF_FOREARM - RELIEF_THIGH + 1,
    RELIEF_BONES = RELIEF_THIGH + 2 * RELIEF_LIMB_BONES
} relief_bone_name;

/* Where a bone takes the origin and the axes of the figure as it is modeled: upright, with its
 * limbs hanging straight. */
typedef struct relief_bone {
    relief_vec3 origin, x, y, z;
} relief_bone;

static inline relief_vec3 relief_bone_move(const relief_bone *bone, relief_vec3 point)
{
    relief_vec3 moved = relief_vec3_along(bone->origin, bone->x, point.x);
    return relief_vec3_along(relief_vec3_along(moved, bone->y, point.y), bone->z, point.z);
}

/* The right side's joints, as modeled. */
#define RELIEF_HIP_X 0.09
#define RELIEF_HIP_Z 0.93
#define RELIEF_KNEE_Z 0.51
#define RELIEF_ANKLE_Z 0.09
#define RELIEF_HEEL_Y (-0.06)
#define RELIEF_BALL_Y 0.135
#define RELIEF_SHOULDER_X 0.195
#define RELIEF_SHOULDER_Z 1.42
#define RELIEF_ELBOW_Z 1.14

/* At a share of the cycle, from the right heel's landing. */
void relief_gait_walk(double phase, relief_bone bones[RELIEF_BONES]);

void relief_gait_stand(relief_bone bones[RELIEF_BONES]);

#endif
