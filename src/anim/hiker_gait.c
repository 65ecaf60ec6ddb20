/* The generated hiker's gait, after the rockers of Perry's "Gait Analysis": a foot lands on its
 * heel, lies flat, and rolls off its ball, and whichever point is down moves back exactly as the
 * ground does. The legs then reach for the feet. Angles are in degrees. */
#include "hiker.h"

/* Shares of the cycle. */
#define FLAT 0.10
#define HEEL_OFF 0.32
#define TOE_OFF 0.60

#define LANDING_Y 0.275 /* Of the heel. */
#define LANDING_PITCH 20.0
#define LEAVING_PITCH (-52.0)
#define FOOT_X 0.078

static const relief_bone unmoved = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Slides a bone so that it takes the point `modeled` to `target`. */
static relief_bone pin(relief_bone bone, relief_vec3 modeled, relief_vec3 target)
{
    bone.origin =
        relief_vec3_add(bone.origin, relief_vec3_sub(target, relief_bone_move(&bone, modeled)));
    return bone;
}

/* Turns a bone about one of its joints: to the left, then its right side down, then its front up.
 */
static relief_bone turn(relief_bone bone, relief_vec3 joint, double yaw, double roll, double pitch)
{
    relief_vec3 target = relief_bone_move(&bone, joint);
    bone.x = relief_vec3_rotate(bone.x, bone.z, yaw);
    bone.y = relief_vec3_cross(bone.z, bone.x);
    bone.z = relief_vec3_rotate(bone.z, bone.y, roll);
    bone.x = relief_vec3_cross(bone.y, bone.z);
    bone.y = relief_vec3_rotate(bone.y, bone.x, pitch);
    bone.z = relief_vec3_cross(bone.x, bone.y);
    return pin(bone, joint, target);
}

/* A bone that hangs from `top` toward `bottom`, with its right side toward `right`. */
static relief_bone aim(relief_vec3 modeled_top, relief_vec3 top, relief_vec3 bottom,
                       relief_vec3 right)
{
    relief_bone bone = {.z = relief_vec3_unit(relief_vec3_sub(top, bottom))};
    bone.y = relief_vec3_unit(relief_vec3_cross(bone.z, right));
    bone.x = relief_vec3_cross(bone.y, bone.z);
    return pin(bone, modeled_top, top);
}

static double wave(double cycles)
{
    return cos(2 * RELIEF_PI * cycles);
}

static double ease(double share)
{
    return relief_smoothstep(relief_clamp(share, 0, 1));
}

/* In the hiker's plane of symmetry. */
typedef struct footing {
    relief_vec3 ankle;
    double pitch;
} footing;

static footing foot_down(double phase)
{
    double landing = fmax(1 - phase / FLAT, 0);
    double leaving = fmax((phase - HEEL_OFF) / (TOE_OFF - HEEL_OFF), 0);
    double pitch = LANDING_PITCH * landing * landing +
                   LEAVING_PITCH * leaving * leaving * (0.5 + 0.5 * leaving);
    double pivot = pitch > 0 ? RELIEF_HEEL_Y : RELIEF_BALL_Y;
    relief_vec3 ankle =
        relief_vec3_rotate(relief_vec3_make(0, -pivot, RELIEF_ANKLE_Z), unmoved.x, pitch);
    ankle.y += LANDING_Y - RELIEF_HEEL_Y + pivot - RELIEF_HIKER_STRIDE * phase;
    return (footing){ankle, pitch};
}

/* A Catmull-Rom curve from toe-off to landing, in which the heel kicks up and the toes just clear
 * the ground. */
static footing foot_up(double phase)
{
    enum { GAPS = 5 };
    double gap = (1 - TOE_OFF) / GAPS;
    const footing path[GAPS + 3] = {
        foot_down(TOE_OFF - gap),
        foot_down(TOE_OFF),
        {{0, -0.345, 0.265}, -66},
        {{0, -0.150, 0.200}, -37},
        {{0, 0.085, 0.128}, -6},
        {{0, 0.275, 0.122}, 15},
        foot_down(0),
        foot_down(gap),
    };
    double u = (phase - TOE_OFF) / gap;
    int first = (int)fmin(u, GAPS - 1);
    u -= first;
    double weights[4] = {u * ((2 - u) * u - 1) / 2, (u * u * (3 * u - 5) + 2) / 2,
                         u * ((4 - 3 * u) * u + 1) / 2, u * u * (u - 1) / 2};
    footing mixed = {0};
    for (int k = 0; k < 4; k++) {
        mixed.ankle = relief_vec3_along(mixed.ankle, path[first + k].ankle, weights[k]);
        mixed.pitch += weights[k] * path[first + k].pitch;
    }
    return mixed;
}

/* `side` is 1 for the right and -1 for the left. `limb` is that side's bones, by the right's names.
 */
static void place_leg(const relief_bone *pelvis, relief_bone *limb, double side, footing foot,
                      double toe_bend)
{
    double x = side * RELIEF_HIP_X;
    relief_vec3 modeled_hip = {x, 0, RELIEF_HIP_Z};
    relief_vec3 modeled_ankle = {x, 0, RELIEF_ANKLE_Z};
    limb[RELIEF_FOOT] =
        pin(turn(unmoved, modeled_ankle, 0, 0, foot.pitch), modeled_ankle, foot.ankle);
    limb[RELIEF_TOES] =
        turn(limb[RELIEF_FOOT], relief_vec3_make(x, RELIEF_BALL_Y, 0), 0, 0, toe_bend);

    /* Thigh and shin are equally long, so the knee is straight ahead of the middle of the leg. */
    double bone = RELIEF_HIP_Z - RELIEF_KNEE_Z;
    relief_vec3 hip = relief_bone_move(pelvis, modeled_hip);
    relief_vec3 half = relief_vec3_scale(relief_vec3_sub(foot.ankle, hip), 0.5);
    relief_vec3 knee = relief_vec3_along(relief_vec3_add(hip, half),
                                         relief_vec3_unit(relief_vec3_cross(unmoved.x, half)),
                                         sqrt(fmax(bone * bone - relief_vec3_dot(half, half), 0)));
    limb[RELIEF_THIGH] = aim(modeled_hip, hip, knee, unmoved.x);
    limb[RELIEF_SHIN] = aim(relief_vec3_make(x, 0, RELIEF_KNEE_Z), knee, foot.ankle, unmoved.x);
}

static void place_arm(const relief_bone *chest, relief_bone *limb, double side, double swing,
                      double bend)
{
    double x = side * RELIEF_SHOULDER_X;
    limb[RELIEF_UPPER_ARM] =
        turn(*chest, relief_vec3_make(x, 0, RELIEF_SHOULDER_Z), side * 8, side * -6, swing);
    limb[RELIEF_FOREARM] =
        turn(limb[RELIEF_UPPER_ARM], relief_vec3_make(x, 0, RELIEF_ELBOW_Z), 0, 0, bend);
}

static const relief_vec3 hips = {0, 0, RELIEF_HIP_Z};
static const relief_vec3 waist = {0, 0, 1.05};
static const relief_vec3 neck = {0, 0, 1.53};

void relief_gait_walk(double phase, relief_bone bones[RELIEF_BONES])
{
    /* The hips are highest over the standing leg and sway toward it; the shoulders turn against
     * them, and the head stays level. */
    relief_vec3 middle = {0.016 * wave(phase - 0.28), 0, 0.905 + 0.018 * wave(2 * phase - 0.57)};
    double twist = 6 * wave(phase);
    double tilt = -3 * wave(phase - 0.16);
    bones[RELIEF_PELVIS] = pin(turn(unmoved, hips, twist, tilt, -1), hips, middle);
    bones[RELIEF_CHEST] = turn(bones[RELIEF_PELVIS], waist, -1.8 * twist, -1.25 * tilt,
                               -3 + 0.7 * wave(2 * phase - 0.6));
    bones[RELIEF_HEAD] = turn(bones[RELIEF_CHEST], neck, 0.7 * twist, 0.2 * tilt, 3);
    for (int k = 0; k < 2; k++) {
        double side = k ? -1 : 1;
        double own = fmod(phase + 0.5 * k, 1);
        footing foot = own < TOE_OFF ? foot_down(own) : foot_up(own);
        foot.ankle.x = side * FOOT_X;
        double toe_bend = fmax(-foot.pitch, 0) * (1 - ease((own - TOE_OFF) / 0.1));
        relief_bone *limb = bones + (size_t)k * RELIEF_LIMB_BONES;
        place_leg(&bones[RELIEF_PELVIS], limb, side, foot, toe_bend);
        place_arm(&bones[RELIEF_CHEST], limb, side, -6 - 18 * wave(own - 0.01),
                  26 - 13 * wave(own - 0.06));
    }
}

void relief_gait_stand(relief_bone bones[RELIEF_BONES])
{
    bones[RELIEF_PELVIS] = pin(unmoved, hips, relief_vec3_make(0, 0.01, RELIEF_HIP_Z - 0.003));
    bones[RELIEF_CHEST] = bones[RELIEF_HEAD] = bones[RELIEF_PELVIS];
    for (int k = 0; k < 2; k++) {
        double side = k ? -1 : 1;
        relief_bone *limb = bones + (size_t)k * RELIEF_LIMB_BONES;
        place_leg(&bones[RELIEF_PELVIS], limb, side, (footing){{side * 0.11, 0, RELIEF_ANKLE_Z}, 0},
                  0);
        place_arm(&bones[RELIEF_CHEST], limb, side, -2, 14);
    }
}
