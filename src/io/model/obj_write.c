/* A model as OBJ, with its MTL file and textures. */
#include "parts.h"

#include <relief/io.h>

#include "base/memory.h"
#include "base/srgb.h"
#include "io/obj_text.h"
#include "io/output/companions.h"
#include "io/output/pending.h"
#include "io/writing.h"

#include <string.h>

enum { OBJ, MTL, FIRST_TEXTURE, LINES_A_REPORT = 1 << 16 };

static void put_numbers(FILE *stream, const char *before, const float *numbers, int count)
{
    char text[RELIEF_OBJ_NUMBERS_SIZE];
    const char *at = relief_obj_put_numbers(text, numbers, count);
    fputs_unlocked(before, stream);
    fwrite_unlocked(text, 1, (size_t)(at - text), stream);
}

/* A name must not start a line of its own. */
static void put_name(FILE *stream, const char *before, const char *name)
{
    fprintf(stream, "\n%s %.*s", before, (int)strcspn(name, "\r\n"), name);
}

static void put_material(FILE *stream, const char *before, const relief_model *model, int index)
{
    if (index >= 0 && model->materials[index].name)
        put_name(stream, before, model->materials[index].name);
    else
        fprintf(stream, "\n%s material.%d", before, index + 1);
}

static void put_vertices(FILE *stream, const relief_model *model)
{
    for (size_t k = 0; k < model->position_count; k++) {
        put_numbers(stream, "\nv", model->positions + 3 * k, 3);
        for (size_t c = 3 * k; model->colors && c < 3 * k + 3; c++)
            put_numbers(stream, "", &(float){relief_to_srgb(model->colors[c])}, 1);
    }
    for (size_t k = 0; k < model->texcoord_count; k++)
        put_numbers(stream, "\nvt", model->texcoords + 2 * k, 2);
    for (size_t k = 0; k < model->normal_count; k++)
        put_numbers(stream, "\nvn", model->normals + 3 * k, 3);
}

static void put_corner(FILE *stream, relief_corner corner)
{
    char text[RELIEF_OBJ_CORNER_SIZE];
    const char *at = relief_obj_put_corner(text, corner);
    fwrite_unlocked(text, 1, (size_t)(at - text), stream);
}

static bool put_faces(FILE *stream, const relief_model *model, const relief_job *job,
                      relief_error *error)
{
    relief_face before = {.material = -1, .object = -1};
    for (size_t f = 0; f < model->face_count; before = model->faces[f++]) {
        const relief_face *face = &model->faces[f];
        if (f % LINES_A_REPORT == 0 &&
            !relief_job_progress(job, "writing", (double)f / (double)model->face_count, error))
            return false;
        if (face->object != before.object && face->object >= 0)
            put_name(stream, "o", model->objects.items[face->object]);
        if (face->material != before.material)
            put_material(stream, "usemtl", model, face->material);
        fputs_unlocked("\nf", stream);
        for (uint32_t k = 0; k < face->corner_count; k++)
            put_corner(stream, model->corners[face->first_corner + k]);
    }
    fputc('\n', stream);
    return true;
}

static void put_map(const relief_output *outputs, const char *keyword,
                    const relief_model_material *material, int texture)
{
    if (texture < 0)
        return;
    FILE *stream = outputs[MTL].stream;
    fputs(keyword, stream);
    if (material->wrap[0] == RELIEF_WRAP_CLAMP && material->wrap[1] == RELIEF_WRAP_CLAMP)
        fputs(" -clamp on", stream);
    bool placed = material->texture_scale[0] != 1 || material->texture_scale[1] != 1 ||
                  material->texture_offset[0] != 0 || material->texture_offset[1] != 0;
    if (placed) {
        put_numbers(stream, " -s", material->texture_scale, 2);
        put_numbers(stream, " 1 -o", material->texture_offset, 2);
        fputs(" 0", stream);
    }
    fprintf(stream, " %s", basename(outputs[FIRST_TEXTURE + texture].path));
}

static void put_remarks(FILE *stream, const relief_model_material *material)
{
    if (material->wrap[0] != material->wrap[1] || material->wrap[0] == RELIEF_WRAP_MIRROR)
        fprintf(stream, "\n" RELIEF_MTL_REMARK " wrap %s %s", relief_wrap_name(material->wrap[0]),
                relief_wrap_name(material->wrap[1]));
    if (material->nearest)
        fputs("\n" RELIEF_MTL_REMARK " nearest", stream);
    if (material->single_sided)
        fputs("\n" RELIEF_MTL_REMARK " single-sided", stream);
    if (material->blended)
        put_numbers(stream, "\n" RELIEF_MTL_REMARK " blend", &material->opacity, 1);
    else if (material->cutout)
        put_numbers(stream, "\n" RELIEF_MTL_REMARK " cutout",
                    (float[]){material->opacity, material->cutoff}, 2);
}

static void put_library(const relief_output *outputs, const relief_model *model)
{
    FILE *stream = outputs[MTL].stream;
    fputs(RELIEF_MODEL_OPENING, stream);
    for (size_t k = 0; k < model->material_count; k++) {
        const relief_model_material *material = &model->materials[k];
        put_material(stream, "\nnewmtl", model, (int)k);
        put_numbers(stream, "\nKd", material->color, 3);
        bool has_alpha = material->blended || (material->cutout && material->cutoff > 0);
        if (has_alpha && material->opacity < 1)
            put_numbers(stream, "\nd", &material->opacity, 1);
        put_map(outputs, "\nmap_Kd", material, material->texture);
        if (has_alpha)
            put_map(outputs, "\nmap_d", material, material->texture);
        if (relief_model_material_glows(material)) {
            put_numbers(stream, "\nKe", material->emission, 3);
            put_map(outputs, "\nmap_Ke", material, material->emission_texture);
        }
        put_remarks(stream, material);
    }
    fputc('\n', stream);
}

static bool spares_sources(void *context, const char *path, relief_error *error)
{
    const relief_lines *files = context;
    for (size_t k = 0; k < files->count; k++)
        if (relief_path_same_file(files->items[k], path))
            return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                               "%s: is an input, and relief never overwrites one", path);
    return true;
}

/* Opens the library, and writes the textures. */
static bool open_companions(relief_output *outputs, const relief_model *model,
                            const relief_commit_options *placing, const relief_job *job,
                            relief_error *error)
{
    relief_lines endings = {0};
    relief_lines names = {0};
    bool done = relief_lines_add(&endings, error, ".mtl");
    for (size_t k = 0; done && k < model->texture_count; k++)
        done = relief_lines_add(&endings, error, "_%zu.png", k + 1);
    done = done && relief_companions_name(outputs[OBJ].path, &endings, placing, &names, error) &&
           relief_output_open(&outputs[MTL], names.items[0], error);
    for (size_t k = 0; done && k < model->texture_count; k++)
        done = relief_image_write_pending(model->textures[k], names.items[k + 1],
                                          &outputs[FIRST_TEXTURE + k], job, error);
    relief_lines_release(&endings);
    relief_lines_release(&names);
    return done;
}

bool relief_model_write(const relief_model *model, const char *path, const relief_job *job,
                        relief_error *error)
{
    if (!relief_path_ends_with(path, ".obj"))
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: a model is written as .obj", path);
    size_t count = model->material_count ? FIRST_TEXTURE + model->texture_count : 1;
    relief_output *outputs = relief_job_allocate_zeroed(job, count, sizeof *outputs, error);
    relief_lines sources = model->files;
    relief_commit_options placing = {.guard = {spares_sources, &sources, NULL}};
    bool done = outputs && spares_sources(&sources, path, error) &&
                relief_output_open(&outputs[OBJ], path, error) &&
                relief_companions_find(path, &placing.leftovers, error) &&
                (count == 1 || open_companions(outputs, model, &placing, job, error));
    if (done) {
        FILE *stream = outputs[OBJ].stream;
        fputs(RELIEF_MODEL_OPENING, stream);
        if (count > MTL) {
            put_name(stream, "mtllib", basename(outputs[MTL].path));
            put_library(outputs, model);
        }
        put_vertices(stream, model);
        done = put_faces(stream, model, job, error);
    }
    done = outputs && relief_output_commit(outputs, count, done, &placing, job, error);
    relief_lines_release(&placing.leftovers);
    relief_free(outputs);
    return done;
}
