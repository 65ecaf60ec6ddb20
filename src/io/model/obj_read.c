/* Wavefront OBJ, as its specification has it and as exporters write it. */
#include "parts.h"
#include "words.h"

#include "base/memory.h"
#include "base/srgb.h"
#include "io/paths.h"

#include <math.h>
#include <stdio.h>

enum { MOST_MATERIALS = 4096, QUOTED_LETTERS = 40 };

typedef struct reader {
    const char *path, *text;
    const char *at;
    const relief_job *job;
    relief_error *error;
    relief_model *model;
    struct {
        size_t positions, colors, texcoords, normals, corners, faces, materials;
    } capacity;
    relief_lines libraries;
    relief_word material_name, object_name; /* In force, but not yet given to a face. */
    int32_t material, object;
    bool has_objects; /* Without `o` lines, groups stand in for them. */
    size_t colored;   /* Positions that have a color so far. */
    /* A face may come before its vertices, so only the highest is checked, at the end. */
    int32_t highest;
    const char *highest_at;
    const char *short_face_at, *unknown_at; /* The first of each. */
} reader;

static size_t line_of(const reader *in, const char *at)
{
    size_t line = 1;
    for (const char *letter = in->text; letter < at; letter++)
        line += *letter == '\n';
    return line;
}

static bool refuse(const reader *in, const char *expected)
{
    const char *at = relief_skip_blanks(in->at);
    int length = (int)strcspn(at, " \t\n");
    if (length == 0)
        return relief_fail(in->error, RELIEF_ERROR_DATA, "%s:%zu: expected %s, but the line ends",
                           in->path, line_of(in, at), expected);
    return relief_fail(in->error, RELIEF_ERROR_DATA, "%s:%zu: expected %s, not '%.*s'", in->path,
                       line_of(in, at), expected, length < QUOTED_LETTERS ? length : QUOTED_LETTERS,
                       at);
}

/* Makes room for one more after `count` items. */
static bool grow(const reader *in, void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count >= RELIEF_MAX_MODEL_ITEMS)
        return relief_fail(in->error, RELIEF_ERROR_LIMIT,
                           "%s:%zu: above the limit of %d vertices or corners", in->path,
                           line_of(in, in->at), RELIEF_MAX_MODEL_ITEMS);
    return count < *capacity ||
           relief_job_reserve(in->job, items, capacity, count + 1, item_size, in->error);
}

/* Three coordinates, then perhaps a weight or a color. Returns how many, or 0 on failure. */
static int take_vertex(reader *in, float numbers[6])
{
    int count = relief_take_numbers(&in->at, numbers, 6);
    return count >= 3 || refuse(in, "three coordinates") ? count : 0;
}

/* Positions with no color of their own are marked, to become white. */
static bool color_up_to(reader *in, size_t count)
{
    relief_model *model = in->model;
    if (!relief_job_reserve(in->job, &model->colors, &in->capacity.colors, count, 3 * sizeof(float),
                            in->error))
        return false;
    for (size_t k = 3 * in->colored; k < 3 * count; k++)
        model->colors[k] = INFINITY;
    in->colored = count;
    return true;
}

static bool read_position(reader *in)
{
    relief_model *model = in->model;
    float numbers[6];
    int count = take_vertex(in, numbers);
    size_t index = model->position_count;
    if (!count || !grow(in, &model->positions, &in->capacity.positions, index, 3 * sizeof(float)))
        return false;
    memcpy(model->positions + 3 * index, numbers, 3 * sizeof(float));
    model->position_count++;
    if (count < 6)
        return true;
    if (!color_up_to(in, index + 1))
        return false;
    memcpy(model->colors + 3 * index, numbers + 3, 3 * sizeof(float));
    return true;
}

/* A normal or a texture coordinate. Exporters write NaN for those of a face with no area. */
static bool read_attribute(reader *in, float **items, size_t *capacity, size_t *count, int width)
{
    float numbers[3] = {0};
    if (relief_take_numbers(&in->at, numbers, width) < (width == 3 ? 3 : 1) ||
        (!relief_ends_line(*in->at) && !strchr("+-.0123456789", *in->at))) {
        const char *word = in->at + (*in->at == '-');
        if (strncasecmp(word, "nan", 3) != 0 && strncasecmp(word, "inf", 3) != 0 &&
            strncmp(word, "1.#", 3) != 0)
            return refuse(in, width == 3 ? "the three numbers of a normal" : "texture coordinates");
        memset(numbers, 0, sizeof numbers);
    }
    if (!grow(in, items, capacity, *count, (size_t)width * sizeof(float)))
        return false;
    memcpy(*items + (size_t)width * (*count)++, numbers, (size_t)width * sizeof(float));
    return true;
}

/* From 0, where `count` have come so far. Negative if it is missing, 0, or before the first. */
static int32_t take_index(const char **at, size_t count)
{
    bool relative = **at == '-';
    int64_t number = 0;
    for (*at += relative || **at == '+'; relief_is_digit(**at); ++*at)
        number = number < RELIEF_MAX_MODEL_ITEMS + 1 ? 10 * number + (**at - '0') : number;
    int64_t index = relative && number ? (int64_t)count - number : number - 1;
    return index < 0 ? -1 : (int32_t)index;
}

static bool read_corner(reader *in)
{
    relief_model *model = in->model;
    const char *at = in->at;
    relief_corner corner = {take_index(&at, model->position_count), -1, -1};
    if (*at == '/') {
        at++;
        corner.texcoord = take_index(&at, model->texcoord_count);
    }
    if (*at == '/') {
        at++;
        corner.normal = take_index(&at, model->normal_count);
    }
    if (corner.position < 0 || !relief_ends_word(*at))
        return refuse(in, "the number of a vertex");
    if (corner.position > in->highest) {
        in->highest = corner.position;
        in->highest_at = in->at;
    }
    if (!grow(in, &model->corners, &in->capacity.corners, model->corner_count, sizeof corner))
        return false;
    model->corners[model->corner_count++] = corner;
    in->at = relief_skip_blanks(at);
    return true;
}

static bool settle_material(reader *in)
{
    relief_model *model = in->model;
    relief_word name = in->material_name;
    in->material_name.start = NULL;
    for (in->material = 0; (size_t)in->material < model->material_count; in->material++) {
        const char *known = model->materials[in->material].name;
        if (strncmp(known, name.start, (size_t)name.length) == 0 && !known[name.length])
            return true;
    }
    if (model->material_count == MOST_MATERIALS)
        return relief_fail(in->error, RELIEF_ERROR_LIMIT, "%s:%zu: above the limit of %d materials",
                           in->path, line_of(in, name.start), MOST_MATERIALS);
    if (!grow(in, &model->materials, &in->capacity.materials, model->material_count,
              sizeof *model->materials))
        return false;
    relief_model_material *added = &model->materials[model->material_count++];
    *added = relief_model_material_defaults();
    added->name = relief_format(in->error, "%.*s", name.length, name.start);
    return added->name != NULL;
}

static bool add_name(relief_lines *names, relief_word name, relief_error *error)
{
    return relief_lines_add(names, error, "%.*s", name.length, name.start);
}

static bool read_face(reader *in)
{
    relief_model *model = in->model;
    size_t first = model->corner_count;
    for (in->at = relief_skip_blanks(in->at); !relief_ends_line(*in->at);)
        if (!read_corner(in))
            return false;
    if (model->corner_count - first < 3) {
        model->corner_count = first;
        in->short_face_at = in->short_face_at ? in->short_face_at : in->at;
        return true;
    }
    if (in->material_name.start && !settle_material(in))
        return false;
    if (in->object_name.start) {
        in->object = (int32_t)model->objects.count;
        if (!add_name(&model->objects, in->object_name, in->error))
            return false;
        in->object_name.start = NULL;
    }
    if (!grow(in, &model->faces, &in->capacity.faces, model->face_count, sizeof(relief_face)))
        return false;
    model->faces[model->face_count++] = (relief_face){
        (uint32_t)first, (uint32_t)(model->corner_count - first), in->material, in->object};
    return true;
}

static bool read_statement(reader *in)
{
    relief_model *model = in->model;
    relief_word keyword = relief_take_word(&in->at);
    if (relief_word_is(keyword, "v"))
        return read_position(in);
    if (relief_word_is(keyword, "f") || relief_word_is(keyword, "fo"))
        return read_face(in);
    if (relief_word_is(keyword, "vn"))
        return read_attribute(in, &model->normals, &in->capacity.normals, &model->normal_count, 3);
    if (relief_word_is(keyword, "vt"))
        return read_attribute(in, &model->texcoords, &in->capacity.texcoords,
                              &model->texcoord_count, 2);
    if (relief_word_is(keyword, "mtllib"))
        return add_name(&in->libraries, relief_take_name(&in->at), in->error);
    in->has_objects |= relief_word_is(keyword, "o");
    if (relief_word_is(keyword, "usemtl"))
        in->material_name = relief_take_name(&in->at);
    else if (relief_word_is(keyword, in->has_objects ? "o" : "g"))
        in->object_name = relief_take_name(&in->at);
    else if (keyword.length && !in->unknown_at && !relief_word_is(keyword, "g") &&
             !relief_word_is(keyword, "s"))
        in->unknown_at = keyword.start;
    return true;
}

/* Colors are sRGB, from 0 to 1 or from 0 to 255. */
static bool finish_colors(reader *in)
{
    relief_model *model = in->model;
    if (!color_up_to(in, model->position_count))
        return false;
    float white = 1;
    for (size_t k = 0; k < 3 * model->position_count; k++)
        white = model->colors[k] > 1.5F && isfinite(model->colors[k]) ? 255 : white;
    for (size_t k = 0; k < 3 * model->position_count; k++)
        model->colors[k] = relief_to_linear(fminf(fmaxf(model->colors[k] / white, 0), 1));
    return true;
}

static bool finish(reader *in, const relief_job *job)
{
    relief_model *model = in->model;
    if (model->position_count == 0)
        return relief_fail(in->error, RELIEF_ERROR_DATA, "%s: has no vertices; is it an OBJ file?",
                           in->path);
    if (in->highest >= (int32_t)model->position_count) {
        in->at = in->highest_at;
        char expected[64];
        snprintf(expected, sizeof expected, "one of the %zu vertices", model->position_count);
        return refuse(in, expected);
    }
    size_t strays = 0;
    for (size_t k = 0; k < model->corner_count; k++) {
        relief_corner *corner = &model->corners[k];
        bool texcoord = corner->texcoord < (int32_t)model->texcoord_count;
        bool normal = corner->normal < (int32_t)model->normal_count;
        *corner = (relief_corner){corner->position, texcoord ? corner->texcoord : -1,
                                  normal ? corner->normal : -1};
        strays += !texcoord || !normal;
    }
    if (strays)
        relief_job_note(job, "%s: %zu corners name a normal or texture coordinate that it lacks",
                        in->path, strays);
    if (in->short_face_at)
        relief_job_note(job, "%s:%zu: left out faces with fewer than three corners", in->path,
                        line_of(in, in->short_face_at));
    if (in->unknown_at) {
        relief_word word = relief_take_word(&in->unknown_at);
        relief_job_note(job, "%s:%zu: left out what is not a polygon, starting with '%.*s'",
                        in->path, line_of(in, word.start),
                        word.length < QUOTED_LETTERS ? word.length : QUOTED_LETTERS, word.start);
    }
    return !model->colors || finish_colors(in);
}

static bool read_statements(reader *in, size_t size, const relief_job *job)
{
    for (size_t lines = 1; *in->at; in->at = relief_next_line(in->at), lines++) {
        double done = (double)(in->at - in->text) / (double)size;
        if (!read_statement(in) ||
            (lines % (1 << 16) == 0 && !relief_job_progress(job, "reading", done, in->error)))
            return false;
    }
    return true;
}

relief_model *relief_model_read(const char *path, const relief_job *job, relief_error *error)
{
    size_t size = 0;
    char *text = relief_job_read_text(job, path, RELIEF_LARGEST_MODEL_FILE, &size, error);
    reader in = {.path = path,
                 .text = text,
                 .at = text,
                 .job = job,
                 .error = error,
                 .model =
                     text ? relief_job_allocate_zeroed(job, 1, sizeof(relief_model), error) : NULL,
                 .material = -1,
                 .object = -1,
                 .highest = -1};
    bool done = in.model && relief_lines_add(&in.model->files, error, "%s", path) &&
                read_statements(&in, size, job) && finish(&in, job) &&
                relief_mtl_read(in.model, path, &in.libraries, job, error);
    relief_lines_release(&in.libraries);
    relief_free(text);
    if (done)
        return in.model;
    relief_model_destroy(in.model);
    return NULL;
}

bool relief_obj_read_positions(const char *path, float *positions, size_t room, size_t *count,
                               const relief_job *job, relief_error *error)
{
    char *text = relief_job_read_text(job, path, RELIEF_LARGEST_MODEL_FILE, NULL, error);
    reader in = {.path = path, .text = text, .at = text, .error = error};
    bool done = text != NULL;
    for (*count = 0; done && *in.at; in.at = relief_next_line(in.at)) {
        if (!relief_word_is(relief_take_word(&in.at), "v"))
            continue;
        float numbers[6];
        done = take_vertex(&in, numbers) > 0;
        if (done && *count < room)
            memcpy(positions + 3 * *count, numbers, 3 * sizeof(float));
        ++*count;
    }
    relief_free(text);
    return done;
}
