/* A scene's parts as one model. */
#include "scene.h"

#include "base/memory.h"

typedef struct maker {
    relief_gltf *gltf;
    relief_model *model;
    relief_texture_shelf shelf;
    size_t *materials; /* For each of the file's and then the default: 1 + the model's, or 0. */
} maker;

static bool allocate_arrays(const relief_gltf_scene *scene, relief_model *model,
                            const relief_job *job, relief_error *error)
{
    bool mapped = false;
    size_t color_width = 0;
    for (size_t k = 0; k < scene->part_count; k++) {
        const relief_gltf_primitive *primitive = scene->parts[k].primitive;
        mapped |= primitive->texcoords.count > 0;
        if (primitive->colors.width > color_width)
            color_width = primitive->colors.width;
    }
    size_t count = model->position_count = model->normal_count = scene->position_count;
    model->texcoord_count = mapped ? count : 0;
    model->positions = relief_job_allocate(job, count, sizeof(float[3]), error);
    model->normals = relief_job_allocate_zeroed(job, count, sizeof(float[3]), error);
    model->texcoords =
        relief_job_allocate_zeroed(job, model->texcoord_count, sizeof(float[2]), error);
    model->colors =
        color_width >= 3 ? relief_job_allocate(job, count, sizeof(float[3]), error) : NULL;
    model->opacities =
        color_width == 4 ? relief_job_allocate(job, count, sizeof(float), error) : NULL;
    model->corners =
        relief_job_allocate(job, scene->triangle_count, sizeof(relief_corner[3]), error);
    model->faces = relief_job_allocate(job, scene->triangle_count, sizeof(relief_face), error);
    return model->positions && model->normals && model->texcoords && model->corners &&
           model->faces && (model->colors || color_width < 3) &&
           (model->opacities || color_width < 4);
}

static void copy_colors(relief_model *model, const relief_gltf_part *part)
{
    relief_gltf_numbers colors = part->primitive->colors;
    for (size_t k = 0; k < part->primitive->positions.count; k++) {
        float rgba[4] = {1, 1, 1, 1};
        for (size_t c = 0; c < colors.width; c++)
            rgba[c] = fminf(fmaxf(colors.values[k * colors.width + c], 0), 1);
        memcpy(model->colors + 3 * (part->first + k), rgba, sizeof(float[3]));
        if (model->opacities)
            model->opacities[part->first + k] = rgba[3];
    }
}

/* The model's own pose is the unmoved one, which its normals go with. A part that the poses mirror
 * is mirrored there too, so that its faces can be turned to the front. */
static void copy_vertices(const maker *work, const relief_gltf_part *part)
{
    relief_model *model = work->model;
    const relief_gltf_primitive *primitive = part->primitive;
    size_t count = primitive->positions.count;
    float *positions = model->positions + 3 * part->first;
    float *normals = model->normals + 3 * part->first;
    memcpy(positions, primitive->positions.values, count * sizeof(float[3]));
    if (primitive->normals.values)
        memcpy(normals, part->normals ? part->normals : primitive->normals.values,
               count * sizeof(float[3]));
    for (size_t k = 0; part->mirrored && k < count; k++) {
        positions[3 * k] = -positions[3 * k];
        normals[3 * k] = -normals[3 * k];
    }
    if (primitive->texcoords.values)
        relief_gltf_place_texcoords(work->gltf, primitive, model->texcoords + 2 * part->first);
    if (model->colors)
        copy_colors(model, part);
}

static void add_faces(relief_model *model, const relief_gltf_part *part, int32_t material)
{
    const relief_gltf_primitive *primitive = part->primitive;
    int32_t object = (int32_t)model->objects.count - 1;
    for (size_t t = 0; t < primitive->triangle_count; t++) {
        model->faces[model->face_count++] =
            (relief_face){(uint32_t)model->corner_count, 3, material, object};
        for (size_t k = 0; k < 3; k++) {
            size_t corner = 3 * t + (part->mirrored ? 2 - k : k);
            int32_t at = (int32_t)(part->first + primitive->triangles[corner]);
            model->corners[model->corner_count++] =
                (relief_corner){at, primitive->texcoords.values ? at : -1,
                                primitive->normals.values ? at : RELIEF_FLAT_NORMAL};
        }
    }
}

/* Reads the part's material if no earlier part has it. */
static bool find_material(maker *work, const relief_gltf_part *part, int32_t *found)
{
    relief_model *model = work->model;
    size_t count = relief_gltf_count(work->gltf, "materials");
    size_t index = relief_gltf_member_or(part->primitive->json, "material", count);
    if (index >= count && json_object_get(part->primitive->json, "material"))
        return relief_gltf_refuse(work->gltf, "materials", index, "");
    if (work->materials[index] == 0) {
        relief_model_material *added = &model->materials[model->material_count++];
        work->materials[index] = model->material_count;
        if (!relief_gltf_read_material(work->gltf, index, &work->shelf, added))
            return false;
    }
    *found = (int32_t)work->materials[index] - 1;
    return true;
}

static bool add_part(maker *work, const relief_gltf_part *part)
{
    relief_lines *objects = &work->model->objects;
    relief_error *error = work->gltf->error;
    const char *name = relief_gltf_text(relief_gltf_item(work->gltf, "meshes", part->mesh), "name");
    bool named = *name ? relief_lines_add(objects, error, "%s", name)
                       : relief_lines_add(objects, error, "meshes[%zu]", part->mesh);
    int32_t material = -1;
    if (!named || !find_material(work, part, &material))
        return false;
    if (part->flips) /* Its faces are wound backward for some of the time. */
        work->model->materials[material].single_sided = false;
    copy_vertices(work, part);
    add_faces(work->model, part, material);
    return true;
}

bool relief_gltf_make_model(relief_gltf *gltf, const relief_gltf_scene *scene, relief_model *model)
{
    size_t most_materials = relief_gltf_count(gltf, "materials") + 1;
    maker work = {.gltf = gltf,
                  .model = model,
                  .shelf.model = model,
                  .materials = relief_gltf_allocate(gltf, most_materials, sizeof(size_t))};
    model->materials =
        relief_job_allocate(gltf->job, most_materials, sizeof *model->materials, gltf->error);
    bool done =
        work.materials && model->materials && allocate_arrays(scene, model, gltf->job, gltf->error);
    for (size_t k = 0; done && k < scene->part_count; k++)
        done = add_part(&work, &scene->parts[k]);
    relief_lines_release(&work.shelf.sources);
    return done;
}
