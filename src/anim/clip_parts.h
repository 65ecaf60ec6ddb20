/* The steps that turn keys into a clip, in the order in which relief_clip_create takes them. */
#ifndef RELIEF_ANIM_CLIP_PARTS_H
#define RELIEF_ANIM_CLIP_PARTS_H

#include <relief/clip.h>

/* Floats in one pose. */
static inline size_t relief_pose_size(const relief_clip *clip)
{
    return 3 * clip->model->position_count;
}

static inline float *relief_knot_pose(const relief_clip *clip, int knot)
{
    return clip->positions + (size_t)knot * relief_pose_size(clip);
}

/* How many gaps between knots there are: in a loop, one follows the last. */
static inline int relief_clip_gaps(const relief_clip *clip)
{
    return clip->knot_count - (clip->once || clip->knot_count == 1);
}

/* Seconds from a knot to the next. */
static inline double relief_knot_gap(const relief_clip *clip, int knot)
{
    return (knot + 1 < clip->knot_count ? clip->times[knot + 1] : clip->duration) -
           clip->times[knot];
}

/* relief_model_copy and relief_model_triangulate, with the memory from a job's allocator. */
relief_model *relief_job_copy_model(const relief_job *job, const relief_model *model,
                                    relief_error *error);
uint32_t *relief_job_triangulate_model(const relief_job *job, const relief_model *model,
                                       relief_error *error);

/* Takes steady travel over the ground out of the keys, and returns it, a second, with z up. */
relief_vec3 relief_clip_hold_in_place(relief_clip *clip, relief_axes axes);

/* Whether the last key repeats the first. */
bool relief_clip_is_closed(const relief_clip *clip);

/* Fills in `body`, and the rest pose unless `has_rest`. */
bool relief_clip_measure_body(relief_clip *clip, const relief_clip_options *options,
                              relief_vec3 travel, bool has_rest, const relief_job *job,
                              relief_error *error);

/* Fills in `velocities`, replacing any. */
bool relief_clip_fit_spline(relief_clip *clip, const relief_job *job, relief_error *error);

/* Adds knots where the spline shortens limbs, and fits it again. */
bool relief_clip_keep_limbs(relief_clip *clip, const relief_job *job, relief_error *error);

/* Renumbers the model's normals and fills in `normals`. */
bool relief_clip_make_normals(relief_clip *clip, const relief_job *job, relief_error *error);

#endif
