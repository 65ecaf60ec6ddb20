#include "io/export/mesh_file.h"

#include <math.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/memory.h"
#include "field/check.h"
#include "io/writing.h"

enum { MOST_FILES = 3 };
enum { COMMENT_LETTERS = 200 }; /* PLY readers have line buffers of fixed size. */

typedef struct mesh_format {
    const char *extension;
    bool (*write)(relief_mesh_file *file, relief_error *error);
    relief_axes axes;
    bool shaded; /* It holds normals and a texture. */
} mesh_format;

static const mesh_format formats[] = {
    {".stl", relief_stl_write, RELIEF_Z_UP, false},
    {".ply", relief_ply_write, RELIEF_Z_UP, false},
    {".obj", relief_obj_write, RELIEF_Y_UP, true},
    {".glb", relief_glb_write, RELIEF_Y_UP, true},
};

static const mesh_format *find_format(const char *path, relief_error *error)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(formats); k++)
        if (relief_path_ends_with(path, formats[k].extension))
            return &formats[k];
    relief_fail(error, RELIEF_ERROR_ARGUMENT, "%s: a mesh is written as .stl, .ply, .obj or .glb",
                path);
    return NULL;
}

bool relief_mesh_suit_format(relief_mesh_options *options, const char *path, relief_error *error)
{
    const mesh_format *format = find_format(path, error);
    if (format) {
        options->axes = format->axes;
        options->normals = options->texcoords = format->shaded;
    }
    return format;
}

relief_mesh_write_options relief_mesh_write_defaults(void)
{
    return (relief_mesh_write_options){.lit = true};
}

void relief_mesh_file_comment(const relief_mesh_file *file, const char *prefix)
{
    const relief_mesh *mesh = file->mesh;
    FILE *stream = file->outputs->stream;
    fprintf(stream, "%s relief %d\n%s units %s\n%s max_error %.9g\n", prefix,
            RELIEF_MESH_METADATA_VERSION, prefix, mesh->solid ? "mm" : "m", prefix, mesh->error);
    if (mesh->solid)
        fprintf(stream, "%s print_scale %.12g\n%s datum %.12g\n", prefix, mesh->print_scale, prefix,
                mesh->datum);
    if (mesh->place.step_x > 0)
        fprintf(stream, "%s origin %.15g %.15g\n", prefix, mesh->place.x, mesh->place.y);
    for (const char *rest = file->crs; rest && *rest; rest += strnlen(rest, COMMENT_LETTERS))
        fprintf(stream, "%s crs %.*s\n", prefix, COMMENT_LETTERS, rest);
}

static char *put_vectors(const relief_mesh_file *file, const float *vectors, size_t first,
                         size_t end, char *to)
{
    for (size_t vertex = first; vertex < end; vertex++) {
        float vector[3];
        relief_mesh_file_vector(file, vectors, vertex, vector);
        to = mempcpy(to, vector, sizeof vector);
    }
    return to;
}

char *relief_mesh_file_put_positions(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh_file *file = context;
    return put_vectors(file, file->mesh->positions, first, end, to);
}

char *relief_mesh_file_put_normals(const void *context, size_t first, size_t end, char *to)
{
    const relief_mesh_file *file = context;
    return put_vectors(file, file->mesh->normals, first, end, to);
}

/* Readers take headers as ASCII, and a line end would end a comment. */
static bool copy_crs(relief_mesh_file *file, relief_error *error)
{
    file->crs = relief_format(error, "%s", file->mesh->place.crs);
    for (unsigned char *at = (unsigned char *)file->crs; at && *at; at++)
        *at = *at < ' ' ? ' ' : *at > '~' ? '?' : *at;
    return file->crs;
}

bool relief_mesh_file_write(const relief_mesh *mesh, const char *path, relief_texturing *texturing,
                            relief_tile_set *set, const relief_job *job, relief_error *error)
{
    const mesh_format *format = find_format(path, error);
    relief_output *outputs = format ? relief_tile_set_add(set, MOST_FILES, job, error) : NULL;
    if (!outputs)
        return false;
    relief_mesh_file file = {
        mesh, format->axes, .texture.scale = {1, 1}, .outputs = outputs, &set->placing, job};
    bool textured = format->shaded && texturing && mesh->texcoords;
    bool has_sampler = format->write == relief_glb_write;
    bool done = relief_output_open(file.outputs, path, error) &&
                (!mesh->place.crs || copy_crs(&file, error)) &&
                (!textured || relief_mesh_texture_create(&file.texture, texturing, mesh,
                                                         has_sampler, job, error));
    locale_t locale = relief_c_locale_enter();
    done = done && format->write(&file, error);
    relief_c_locale_leave(locale);
    relief_free(file.crs);
    relief_free(file.texture.bytes);
    return done;
}

typedef struct lone_mesh {
    const relief_mesh *mesh;
    relief_texturing texturing;
    relief_tile_set set;
} lone_mesh;

static bool write_lone(void *context, const int tile[2], const char *path, const relief_job *job,
                       relief_error *error)
{
    (void)tile;
    lone_mesh *work = context;
    relief_texturing *texturing = work->texturing.source ? &work->texturing : NULL;
    return relief_mesh_file_write(work->mesh, path, texturing, &work->set, job, error);
}

bool relief_mesh_write(const relief_mesh *mesh, const char *path,
                       const relief_mesh_write_options *options, const relief_job *job,
                       relief_error *error)
{
    relief_mesh_write_options chosen = options ? *options : relief_mesh_write_defaults();
    relief_tile_options one = {.guard = chosen.guard, .files = chosen.files};
    lone_mesh work = {.mesh = mesh};
    relief_terrain_source source;
    if (chosen.field) {
        if (!relief_field_check(chosen.field, error))
            return false;
        source = relief_field_as_source(chosen.field);
        work.texturing = (relief_texturing){
            &source, relief_field_measure(chosen.field, job), &chosen, {1, 1}, INFINITY, NULL};
    }
    bool done = relief_tile_set_begin(&work.set, &one, job, error) &&
                relief_tile_set_write(&work.set, path, write_lone, &work, job, error);
    relief_baker_destroy(work.texturing.baker);
    return relief_tile_set_commit(&work.set, done, job, error);
}
