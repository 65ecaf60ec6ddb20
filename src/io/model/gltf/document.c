/* The container, the JSON in it, and the memory of all that is read from them. */
#include "document.h"

#include "base/memory.h"
#include "io/model/words.h"
#include "io/paths.h"

#include <endian.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* A few bytes of JSON can ask for any number of zeros, so memory is bound by the files' size. */
enum { FREE_ALLOWANCE = 64 << 20, ALLOWANCE_A_BYTE = 1024 };

size_t relief_gltf_whole(const json_t *number)
{
    double value = json_number_value(number);
    bool whole = json_is_number(number) && value >= 0 && value == floor(value);
    return whole && value < (double)(SIZE_MAX / 2) ? (size_t)value : RELIEF_GLTF_NONE;
}

void relief_gltf_vector(const json_t *object, const char *key, double *values, size_t count)
{
    const json_t *array = json_object_get(object, key);
    for (size_t k = 0; k < count; k++)
        if (json_is_number(json_array_get(array, k)))
            values[k] = json_number_value(json_array_get(array, k));
}

bool relief_gltf_refuse(const relief_gltf *gltf, const char *list, size_t index, const char *fault)
{
    if (index == RELIEF_GLTF_NONE)
        return relief_fail(gltf->error, RELIEF_ERROR_DATA,
                           "%s: not valid glTF: an index into its %s is missing or no whole number",
                           gltf->path, list);
    return relief_fail(gltf->error, RELIEF_ERROR_DATA, "%s: not valid glTF: %s[%zu] %s", gltf->path,
                       list, index, relief_gltf_item(gltf, list, index) ? fault : "does not exist");
}

/* Takes over `block`, which is NULL if it could not be had. Frees it on failure. */
static void *keep(relief_gltf *gltf, void *block)
{
    if (!block || !relief_job_reserve(gltf->job, &gltf->blocks, &gltf->block_capacity,
                                      gltf->block_count + 1, sizeof *gltf->blocks, gltf->error)) {
        relief_free(block);
        return NULL;
    }
    gltf->blocks[gltf->block_count++] = block;
    return block;
}

void *relief_gltf_allocate(relief_gltf *gltf, size_t count, size_t item_size)
{
    if (count > gltf->allowance / item_size) {
        relief_fail(gltf->error, RELIEF_ERROR_LIMIT,
                    "%s: its data unpacks to more than the limit of %d times its size", gltf->path,
                    ALLOWANCE_A_BYTE);
        return NULL;
    }
    gltf->allowance -= count * item_size;
    return keep(gltf, relief_job_allocate_zeroed(gltf->job, count, item_size, gltf->error));
}

bool relief_gltf_read_file(relief_gltf *gltf, const char *path, relief_gltf_bytes *bytes)
{
    bytes->data = keep(gltf, relief_job_read_file(gltf->job, path, RELIEF_LARGEST_MODEL_FILE,
                                                  &bytes->size, gltf->error));
    if (!bytes->data)
        return false;
    gltf->allowance += ALLOWANCE_A_BYTE * bytes->size;
    return relief_lines_add(gltf->files, gltf->error, "%s", path);
}

static size_t word_at(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

/* Takes the chunk at the start of `rest`, if it is whole and of that type. */
static bool take_chunk(relief_gltf_bytes *rest, const char type[4], relief_gltf_bytes *chunk)
{
    if (rest->size < CHUNK_HEADER || memcmp(rest->data + 4, type, 4) != 0 ||
        word_at(rest->data) > rest->size - CHUNK_HEADER)
        return false;
    *chunk = (relief_gltf_bytes){rest->data + CHUNK_HEADER, word_at(rest->data)};
    *rest = (relief_gltf_bytes){chunk->data + chunk->size, rest->size - CHUNK_HEADER - chunk->size};
    return true;
}

static bool refuse_version(const relief_gltf *gltf)
{
    return relief_fail(gltf->error, RELIEF_ERROR_DATA, "%s: only version 2 of glTF is read",
                       gltf->path);
}

static bool find_json(relief_gltf *gltf, relief_gltf_bytes file, relief_gltf_bytes *text)
{
    *text = file;
    if (file.size < GLB_HEADER || memcmp(file.data, "glTF", 4) != 0)
        return true;
    if (word_at(file.data + 4) != 2)
        return refuse_version(gltf);
    relief_gltf_bytes rest = {file.data + GLB_HEADER, file.size - GLB_HEADER};
    if (word_at(file.data + 8) > file.size || !take_chunk(&rest, "JSON", text))
        return relief_fail(gltf->error, RELIEF_ERROR_DATA, "%s: cut short or damaged", gltf->path);
    take_chunk(&rest, "BIN", &gltf->binary_chunk);
    return true;
}

/* Every number is read as a double, as in JavaScript: 3.0 is 3, and no integer is too large. */
static bool parse(relief_gltf *gltf, relief_gltf_bytes text)
{
    size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t failure;
    gltf->root =
        json_loadb((const char *)text.data + mark, text.size - mark,
                   JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_DISABLE_EOF_CHECK, &failure);
    if (!gltf->root && (failure.line < 0 || json_error_code(&failure) == json_error_out_of_memory))
        return relief_fail(gltf->error, RELIEF_ERROR_MEMORY, "%s: not enough memory", gltf->path);
    if (!gltf->root)
        return relief_fail(gltf->error, RELIEF_ERROR_DATA, "%s:%d: not glTF: %s", gltf->path,
                           failure.line, failure.text);
    return relief_gltf_text(json_object_get(gltf->root, "asset"), "version")[0] == '2' ||
           refuse_version(gltf);
}

static bool is_honored(const char *extension)
{
    static const char *const read[] = {"EXT_meshopt_compression", "EXT_texture_webp",
                                       "KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                       "KHR_texture_transform"};
    /* These families leave the shape, the motion and the base color alone, but for
     * KHR_materials_pbrSpecularGlossiness, which is read. */
    static const char *const harmless[] = {"KHR_materials_", "KHR_lights_", "EXT_lights_",
                                           "KHR_xmp"};
    for (size_t k = 0; k < RELIEF_COUNT_OF(read); k++)
        if (strcmp(extension, read[k]) == 0)
            return true;
    for (size_t k = 0; k < RELIEF_COUNT_OF(harmless); k++)
        if (strncmp(extension, harmless[k], strlen(harmless[k])) == 0)
            return true;
    return false;
}

static bool check_extensions(const relief_gltf *gltf)
{
    for (size_t k = 0; k < relief_gltf_count(gltf, "extensionsRequired"); k++) {
        const char *name = json_string_value(relief_gltf_item(gltf, "extensionsRequired", k));
        if (name && !is_honored(name))
            return relief_fail(gltf->error, RELIEF_ERROR_DATA,
                               "%s: it requires the extension %.80s, which relief does not read; "
                               "export it without that",
                               gltf->path, name);
    }
    return true;
}

bool relief_gltf_open(relief_gltf *gltf)
{
    gltf->allowance = FREE_ALLOWANCE;
    relief_gltf_bytes file;
    relief_gltf_bytes text;
    if (!relief_gltf_read_file(gltf, gltf->path, &file) || !find_json(gltf, file, &text) ||
        !parse(gltf, text) || !check_extensions(gltf))
        return false;
    gltf->buffers =
        relief_gltf_allocate(gltf, relief_gltf_count(gltf, "buffers"), sizeof *gltf->buffers);
    gltf->views =
        relief_gltf_allocate(gltf, relief_gltf_count(gltf, "bufferViews"), sizeof *gltf->views);
    gltf->accessors =
        relief_gltf_allocate(gltf, relief_gltf_count(gltf, "accessors"), sizeof *gltf->accessors);
    return gltf->buffers && gltf->views && gltf->accessors;
}

void relief_gltf_close(relief_gltf *gltf)
{
    for (size_t k = 0; k < gltf->block_count; k++)
        relief_free(gltf->blocks[k]);
    relief_free(gltf->blocks);
    json_decref(gltf->root);
}
