/* MTL files: each material's diffuse color and texture, its alpha and its emission. */
#include "parts.h"
#include "words.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/paths.h"

#include <math.h>

enum { LARGEST_FILE = 64 << 20, MOST_LIBRARIES = 256 };

typedef struct reader {
    relief_texture_shelf shelf;
    const char *path;               /* Of the MTL file. */
    relief_model_material *current; /* NULL in one that the model does not use. */
    bool *defined;                  /* For each of the model's materials. */
    bool has_dissolve;              /* The current one has a `d`, which overrules `Tr`. */
    bool lacks_glow_map;            /* Its `map_Ke` could not be read. */
    const relief_job *job;
    relief_error *error;
} reader;

/* Exporters are not consistent about letter case, so an exact match is only preferred. */
static void start_material(reader *in, relief_word name)
{
    relief_model *model = in->shelf.model;
    in->current = NULL;
    in->has_dissolve = in->lacks_glow_map = false;
    for (size_t k = 0; k < model->material_count; k++) {
        const char *known = model->materials[k].name;
        if (!relief_word_is(name, known))
            continue;
        if (strncmp(name.start, known, (size_t)name.length) == 0) {
            in->current = &model->materials[k];
            break;
        }
        in->current = in->defined[k] ? in->current : &model->materials[k];
    }
    if (!in->current)
        return;
    in->defined[in->current - model->materials] = true;
    char *kept = in->current->name;
    *in->current = relief_model_material_defaults();
    in->current->name = kept;
    in->current->color[0] = NAN;
}

static void read_color(reader *in, const char *at, float color[3], float most)
{
    float numbers[3];
    int count = relief_take_numbers(&at, numbers, 3);
    if (count != 1 && count != 3) {
        relief_job_note(in->job, "%s: the color of '%s' is not three numbers", in->path,
                        in->current->name);
        return;
    }
    for (int k = 0; k < 3; k++)
        color[k] = relief_clampf(numbers[count == 3 ? k : 0], 0, most);
}

/* Moves past the options before a texture's name, and keeps those that place it. */
static void take_map_options(relief_model_material *material, const char **at)
{
    static const char *const with_a_word[] = {"-blendu",  "-blendv", "-cc",        "-clamp",
                                              "-imfchan", "-type",   "-colorspace"};
    while (*relief_skip_blanks(*at) == '-') {
        const char *after = *at;
        relief_word option = relief_take_word(&after);
        float numbers[3];
        int count = relief_take_numbers(&after, numbers, 3);
        for (size_t k = 0; k < RELIEF_COUNT_OF(with_a_word) && count == 0; k++)
            if (relief_word_is(option, with_a_word[k]))
                count = relief_take_word(&after).length > 0;
        if (count == 0) /* A name that starts with a dash. */
            return;
        const char *value = *at;
        relief_take_word(&value);
        if (relief_word_is(option, "-clamp") && relief_word_is(relief_take_word(&value), "on"))
            material->wrap[0] = material->wrap[1] = RELIEF_WRAP_CLAMP;
        for (int k = 0; k < count && k < 2; k++) {
            if (relief_word_is(option, "-s"))
                material->texture_scale[k] = numbers[k];
            if (relief_word_is(option, "-o"))
                material->texture_offset[k] = numbers[k];
        }
        *at = after;
    }
}

static bool read_texture(reader *in, const char *at, int *texture)
{
    take_map_options(in->current, &at);
    relief_word word = relief_take_name(&at);
    char *name = relief_format(in->error, "%.*s", word.length, word.start);
    bool done = name && (!*name || relief_texture_find(&in->shelf, in->path, name, NULL, 0, texture,
                                                       in->job, in->error));
    relief_free(name);
    return done;
}

/* Some exporters have the scale backward, so what would be wholly clear is taken as opaque. */
static void read_dissolve(reader *in, const char *at, bool inverted)
{
    float value = 0;
    if (relief_take_numbers(&at, &value, 1) != 1 || (inverted && in->has_dissolve))
        return;
    in->has_dissolve = !inverted;
    float opacity = inverted ? 1 - value : value;
    in->current->blended = opacity > 0 && opacity < 1;
    in->current->opacity = in->current->blended ? opacity : 1;
}

static void read_remark(relief_model_material *material, const char *at)
{
    relief_word subject = relief_take_word(&at);
    material->nearest |= relief_word_is(subject, "nearest");
    material->single_sided |= relief_word_is(subject, "single-sided");
    for (int axis = 0; axis < 2 && relief_word_is(subject, "wrap"); axis++) {
        relief_word name = relief_take_word(&at);
        for (relief_texture_wrap wrap = 0; wrap <= RELIEF_WRAP_MIRROR; wrap++)
            if (relief_word_is(name, relief_wrap_name(wrap)))
                material->wrap[axis] = wrap;
    }
    if (!relief_word_is(subject, "blend") && !relief_word_is(subject, "cutout"))
        return;
    float numbers[2] = {material->opacity, material->cutoff};
    relief_take_numbers(&at, numbers, 2);
    material->blended = relief_word_is(subject, "blend");
    material->cutout = !material->blended;
    material->opacity = fminf(fmaxf(numbers[0], 0), 1);
    material->cutoff = fminf(fmaxf(numbers[1], 0), 2);
}

/* A line of the current material. */
static bool read_statement(reader *in, const char *line)
{
    relief_model_material *material = in->current;
    const char *at = relief_skip_blanks(line);
    if (strncmp(at, RELIEF_MTL_REMARK " ", strlen(RELIEF_MTL_REMARK " ")) == 0) {
        read_remark(material, at + strlen(RELIEF_MTL_REMARK));
        return true;
    }
    relief_word keyword = relief_take_word(&at);
    bool done = true;
    if (relief_word_is(keyword, "Kd")) {
        read_color(in, at, material->color, 1);
    } else if (relief_word_is(keyword, "Ke")) {
        read_color(in, at, material->emission, RELIEF_MOST_EMISSION);
    } else if (relief_word_is(keyword, "d") || relief_word_is(keyword, "Tr")) {
        read_dissolve(in, at, relief_word_is(keyword, "Tr"));
    } else if (relief_word_is(keyword, "map_d")) {
        material->cutout = true;
    } else if (relief_word_is(keyword, "map_Kd")) {
        done = read_texture(in, at, &material->texture);
    } else if (relief_word_is(keyword, "map_Ke")) {
        done = read_texture(in, at, &material->emission_texture);
        in->lacks_glow_map = material->emission_texture < 0;
    }
    if (in->lacks_glow_map) /* Or the whole surface would glow. */
        memset(material->emission, 0, sizeof material->emission);
    return done;
}

static bool read_file(reader *in, const char *path)
{
    relief_error failure;
    char *text = relief_job_read_text(in->job, path, LARGEST_FILE, NULL, &failure);
    if (!text && failure.status == RELIEF_ERROR_MEMORY)
        return relief_fail(in->error, failure.status, "%s", failure.message);
    if (!text)
        relief_job_note(in->job, "%s; its materials are gray", failure.message);
    in->path = path;
    in->current = NULL;
    bool done = relief_lines_add(&in->shelf.model->files, in->error, "%s", path);
    for (const char *at = text; done && at && *at; at = relief_next_line(at)) {
        const char *line = at;
        if (relief_word_is(relief_take_word(&at), "newmtl"))
            start_material(in, relief_take_name(&at));
        else if (in->current)
            done = read_statement(in, line);
    }
    relief_free(text);
    return done;
}

/* Sets `found` if there is such a file. */
static bool try_file(reader *in, const char *base, const char *name, bool *found)
{
    char *path = NULL;
    bool done =
        relief_find_beside(base, name, &path, in->job, in->error) && (!path || read_file(in, path));
    *found |= path != NULL;
    relief_free(path);
    return done;
}

/* A line gives one name that may have blanks in it, or several. */
static bool read_library(reader *in, const char *base, const char *line, bool *found)
{
    bool done = try_file(in, base, line, found);
    char *names = done && !*found ? relief_format(in->error, "%s", line) : NULL;
    done &= *found || names;
    char *rest = names;
    for (char *name = NULL; done && names && (name = strtok_r(rest, " \t", &rest));)
        done = try_file(in, base, name, found);
    relief_free(names);
    return done;
}

static bool read_libraries(reader *in, const char *path, const relief_lines *libraries)
{
    bool any = false;
    for (size_t k = 0; k < libraries->count && k < MOST_LIBRARIES; k++) {
        bool found = false;
        if (!read_library(in, path, libraries->items[k], &found))
            return false;
        if (!found)
            relief_job_note(in->job, "%s: its material file '%s' is missing", path,
                            libraries->items[k]);
        any |= found;
    }
    const relief_model *model = in->shelf.model;
    for (size_t k = 0; any && k < model->material_count; k++)
        if (!in->defined[k])
            relief_job_note(in->job, "%s: the material '%s' is not defined, and is gray", path,
                            model->materials[k].name);
    return true;
}

/* A texture with no color is shown as it is. So is one with black, which is what Maya writes. */
static void settle_color(relief_model_material *material)
{
    bool unset = isnan(material->color[0]);
    bool black = material->color[0] + material->color[1] + material->color[2] == 0 &&
                 !relief_model_material_glows(material);
    for (int k = 0; k < 3; k++) {
        if (material->texture >= 0 && (unset || black))
            material->color[k] = 1;
        else if (unset)
            material->color[k] = relief_model_material_defaults().color[k];
    }
}

bool relief_mtl_read(relief_model *model, const char *path, const relief_lines *libraries,
                     const relief_job *job, relief_error *error)
{
    reader in = {.shelf.model = model,
                 .defined =
                     relief_job_allocate_zeroed(job, model->material_count, sizeof(bool), error),
                 .job = job,
                 .error = error};
    bool done = in.defined && read_libraries(&in, path, libraries);
    for (size_t k = 0; k < model->material_count; k++)
        settle_color(&model->materials[k]);
    relief_lines_release(&in.shelf.sources);
    relief_free(in.defined);
    return done;
}
