/* Polygon models, in the coordinates and units of their files.
 *
 * Positions, texture coordinates and normals are separate arrays. A face is a run of corners, and a
 * corner indexes each of the three:
 *
 *     const relief_face *face = &model->faces[f];
 *     for (uint32_t k = 0; k < face->corner_count; k++)
 *         visit(&model->positions[3 * model->corners[face->first_corner + k].position]);
 */
#ifndef RELIEF_MODEL_H
#define RELIEF_MODEL_H

#include <relief/image.h>
#include <relief/look.h>
#include <relief/vec3.h>

RELIEF_BEGIN_API

/* The most positions, texture coordinates, normals or corners in a model. */
#define RELIEF_MAX_MODEL_ITEMS (1 << 26)

/* As a corner's normal: that of its own face, with no smoothing across edges. */
#define RELIEF_FLAT_NORMAL (-2)

/* Indices count from 0. */
typedef struct relief_corner {
    int32_t position;
    int32_t texcoord, normal; /* -1 for none, or RELIEF_FLAT_NORMAL. */
} relief_corner;

/* Counter-clockwise from the front. It may be concave. */
typedef struct relief_face {
    uint32_t first_corner, corner_count; /* At least three. */
    int32_t material, object;            /* -1 for none. */
} relief_face;

/* Start from relief_model_material_defaults. */
typedef struct relief_model_material {
    char *name;
    float color[3]; /* Linear RGB. It multiplies the texture and the positions' colors. */
    int texture;    /* An index into the model's textures, or -1. */
    float texture_scale[2], texture_offset[2]; /* Applied to texture coordinates in this order. */

    /* Alpha is `opacity` times that of the texture and of the positions. It counts only in a
     * cutout, which has holes where it is below `cutoff`, or if the material is `blended` with what
     * lies behind it. */
    bool cutout, blended;
    float opacity, cutoff;

    relief_texture_wrap wrap[2]; /* Along u and v. */
    bool nearest;                /* Enlarged texels stay squares. */
    bool single_sided;           /* Its faces are not drawn from behind. */

    /* The light that it gives off, as linear RGB. If any, it is multiplied by `emission_texture`
     * unless that is -1, which lies and wraps as `texture` does. */
    float emission[3];
    int emission_texture;

    uint64_t reserved[8];
} relief_model_material;

/* It owns all that it points to. To hand in arrays of your own, fill one in and never pass it to
 * relief_model_destroy or relief_clip_adopt. */
typedef struct relief_model {
    float *positions; /* Three each. */
    float *colors;    /* Linear RGB for each position, or NULL. */
    float *texcoords; /* Two each, from the texture's bottom left. */
    float *normals;   /* Three each. */
    relief_corner *corners;
    relief_face *faces;
    relief_model_material *materials;
    relief_image **textures; /* 8-bit sRGB with alpha. */
    size_t position_count, texcoord_count, normal_count, corner_count, face_count, material_count,
        texture_count;
    relief_lines objects;
    relief_lines files; /* Every file that it was read from. */
    float *opacities;   /* From 0 to 1 for each position, or NULL. */
} relief_model;

/* A model that shares no memory with `model`. */
relief_model *relief_model_copy(const relief_model *model, relief_error *error);

void relief_model_destroy(relief_model *model);

/* A light gray with no name or texture: what a face without a material has. */
relief_model_material relief_model_material_defaults(void);

static inline bool relief_model_material_glows(const relief_model_material *material)
{
    return material->emission[0] + material->emission[1] + material->emission[2] > 0;
}

/* A face of n corners makes n - 2. */
size_t relief_model_triangle_count(const relief_model *model);

/* Cuts every face into triangles that cover it exactly, and returns three indices into `corners`
 * for each, face by face. The caller frees them. */
uint32_t *relief_model_triangulate(const relief_model *model, relief_error *error);

/* Read and write one item of an array of positions or normals. */
static inline relief_vec3 relief_point_at(const float *points, size_t index)
{
    const float *point = points + 3 * index;
    return relief_vec3_make(point[0], point[1], point[2]);
}

static inline void relief_point_set(float *points, size_t index, relief_vec3 value)
{
    float *point = points + 3 * index;
    point[0] = (float)value.x;
    point[1] = (float)value.y;
    point[2] = (float)value.z;
}

RELIEF_END_API

#endif
