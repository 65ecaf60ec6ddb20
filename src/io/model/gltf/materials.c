/* A material's base color: its factor, its texture and where that lies, and its alpha. Also the
 * light that it gives off. */
#include "scene.h"

#include "base/memory.h"

#include <stdio.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

typedef struct base_color {
    double factor[4];
    const json_t *texture;   /* A textureInfo, or NULL. */
    const json_t *placing;   /* The one whose coordinates are used: that, or else the emission's. */
    const json_t *transform; /* Its KHR_texture_transform, or NULL. */
} base_color;

static base_color base_color_of(const json_t *material)
{
    const json_t *glossy = relief_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const json_t *holder = glossy ? glossy : json_object_get(material, "pbrMetallicRoughness");
    base_color color = {.factor = {1, 1, 1, 1}};
    relief_gltf_vector(holder, glossy ? "diffuseFactor" : "baseColorFactor", color.factor, 4);
    color.texture = json_object_get(holder, glossy ? "diffuseTexture" : "baseColorTexture");
    color.placing = color.texture ? color.texture : json_object_get(material, "emissiveTexture");
    color.transform = relief_gltf_extension(color.placing, "KHR_texture_transform");
    return color;
}

static const json_t *material_of(const relief_gltf *gltf, const json_t *primitive)
{
    return relief_gltf_item(gltf, "materials", relief_gltf_member(primitive, "material"));
}

static size_t set_of(const json_t *texture)
{
    return relief_gltf_member_or(relief_gltf_extension(texture, "KHR_texture_transform"),
                                 "texCoord", relief_gltf_member_or(texture, "texCoord", 0));
}

size_t relief_gltf_texcoord_set(const relief_gltf *gltf, const json_t *primitive)
{
    return set_of(base_color_of(material_of(gltf, primitive)).placing);
}

void relief_gltf_place_texcoords(const relief_gltf *gltf, const relief_gltf_primitive *primitive,
                                 float *texcoords)
{
    const json_t *transform = base_color_of(material_of(gltf, primitive->json)).transform;
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    relief_gltf_vector(transform, "offset", offset, 2);
    relief_gltf_vector(transform, "scale", scale, 2);
    double rotation = json_number_value(json_object_get(transform, "rotation"));
    double cosine = cos(rotation);
    double sine = sin(rotation);
    for (size_t k = 0; k < 2 * primitive->texcoords.count; k += 2) {
        double u = scale[0] * primitive->texcoords.values[k];
        double v = scale[1] * primitive->texcoords.values[k + 1];
        /* Counter-clockwise in the picture, where glTF's v points down and a model's up. */
        texcoords[k] = (float)(offset[0] + cosine * u + sine * v);
        texcoords[k + 1] = (float)(1 - (offset[1] - sine * u + cosine * v));
    }
}

static relief_texture_wrap wrap_of(const json_t *sampler, const char *key)
{
    size_t mode = relief_gltf_member(sampler, key);
    if (mode == CLAMP_TO_EDGE)
        return RELIEF_WRAP_CLAMP;
    return mode == MIRRORED_REPEAT ? RELIEF_WRAP_MIRROR : RELIEF_WRAP_REPEAT;
}

static bool read_image(relief_gltf *gltf, size_t index, relief_texture_shelf *shelf, int *texture)
{
    const json_t *image = relief_gltf_item(gltf, "images", index);
    if (!image)
        return relief_gltf_refuse(gltf, "images", index, "");
    const char *uri = relief_gltf_text(image, "uri");
    relief_gltf_bytes found;
    if (*uri ? !relief_gltf_decode_uri(gltf, uri, "images", index, &found)
             : !relief_gltf_view(gltf, relief_gltf_member(image, "bufferView"), &found))
        return false;
    if (*uri && !relief_uri_is_data(uri))
        return relief_texture_find(shelf, gltf->path, (const char *)found.data, NULL, 0, texture,
                                   gltf->job, gltf->error);
    char number[24];
    snprintf(number, sizeof number, "%zu", index);
    return relief_texture_find(shelf, gltf->path, number, found.data, found.size, texture,
                               gltf->job, gltf->error);
}

static bool read_texture(relief_gltf *gltf, size_t index, relief_texture_shelf *shelf,
                         relief_model_material *material, int *found)
{
    const json_t *texture = relief_gltf_item(gltf, "textures", index);
    if (!texture)
        return relief_gltf_refuse(gltf, "textures", index, "");
    const json_t *sampler =
        relief_gltf_item(gltf, "samplers", relief_gltf_member(texture, "sampler"));
    material->wrap[0] = wrap_of(sampler, "wrapS");
    material->wrap[1] = wrap_of(sampler, "wrapT");
    material->nearest = relief_gltf_member(sampler, "magFilter") == NEAREST;
    size_t image = relief_gltf_member_or(relief_gltf_extension(texture, "EXT_texture_webp"),
                                         "source", relief_gltf_member(texture, "source"));
    if (image != RELIEF_GLTF_NONE)
        return read_image(gltf, image, shelf, found);
    relief_job_note(gltf->job, "%s: textures[%zu] has no PNG, JPEG or WebP, and is left out",
                    gltf->path, index);
    return true;
}

/* Without its texture the whole surface would glow, so then none of it does. */
static bool read_emission(relief_gltf *gltf, const json_t *json, relief_texture_shelf *shelf,
                          relief_model_material *material)
{
    double factor[3] = {0};
    relief_gltf_vector(json, "emissiveFactor", factor, 3);
    const json_t *strength = json_object_get(
        relief_gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength");
    double scale = json_is_number(strength) ? json_number_value(strength) : 1;
    for (int k = 0; k < 3; k++)
        material->emission[k] = (float)relief_clamp(scale * factor[k], 0, RELIEF_MOST_EMISSION);
    const json_t *texture = json_object_get(json, "emissiveTexture");
    if (!texture || !relief_model_material_glows(material))
        return true;
    bool done = set_of(texture) != set_of(base_color_of(json).placing) ||
                read_texture(gltf, relief_gltf_member(texture, "index"), shelf, material,
                             &material->emission_texture);
    if (material->emission_texture < 0)
        memset(material->emission, 0, sizeof material->emission);
    return done;
}

bool relief_gltf_read_material(relief_gltf *gltf, size_t index, relief_texture_shelf *shelf,
                               relief_model_material *material)
{
    const json_t *json = relief_gltf_item(gltf, "materials", index);
    base_color color = base_color_of(json);
    *material = relief_model_material_defaults();
    for (int k = 0; k < 3; k++)
        material->color[k] = (float)relief_clamp(color.factor[k], 0, 1);
    material->opacity = (float)relief_clamp(color.factor[3], 0, 1);
    material->cutout = strcmp(relief_gltf_text(json, "alphaMode"), "MASK") == 0;
    material->blended = strcmp(relief_gltf_text(json, "alphaMode"), "BLEND") == 0;
    material->single_sided = json && !json_is_true(json_object_get(json, "doubleSided"));
    const json_t *cutoff = json_object_get(json, "alphaCutoff");
    if (json_is_number(cutoff))
        material->cutoff = (float)relief_clamp(json_number_value(cutoff), 0, 2);
    /* glTF's names may be missing or alike; those of an MTL file may not. */
    const char *name = relief_gltf_text(json, "name");
    material->name = relief_format(gltf->error, "%s.%zu", *name ? name : "material", index);
    if (!material->name || !read_emission(gltf, json, shelf, material))
        return false;
    return !color.texture || read_texture(gltf, relief_gltf_member(color.texture, "index"), shelf,
                                          material, &material->texture);
}
