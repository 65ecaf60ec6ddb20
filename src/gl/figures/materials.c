#include "gl/figures/materials.h"

#include "base/srgb.h"

#include <string.h>

enum { WRAPS = RELIEF_WRAP_MIRROR + 1, ALPHA_MODES = RELIEF_ALPHA_BLENDED + 1 };

static relief_alpha_mode alpha_mode_of(const relief_model_material *material)
{
    if (material->blended)
        return RELIEF_ALPHA_BLENDED;
    return material->cutout && material->cutoff > 0 ? RELIEF_ALPHA_CUTOUT : RELIEF_ALPHA_IGNORED;
}

relief_draw_state relief_draw_state_of(const relief_model_material *material)
{
    relief_draw_state state = {.texture = material->texture,
                               .single_sided = material->single_sided,
                               .alpha = alpha_mode_of(material),
                               .glows = relief_model_material_glows(material)};
    memcpy(state.emission, material->emission, sizeof state.emission);
    state.emission_texture = state.glows ? material->emission_texture : -1;
    if (state.texture >= 0 || state.emission_texture >= 0) {
        memcpy(state.wrap, material->wrap, sizeof state.wrap);
        state.nearest = material->nearest;
    }
    return state;
}

/* Of the states that do not glow. */
static size_t shared_number(const relief_draw_state *state)
{
    size_t number = state->texture < 0 ? 0 : 1 + (size_t)state->texture;
    number = number * WRAPS + state->wrap[0];
    number = number * WRAPS + state->wrap[1];
    number = number * 2 + state->nearest;
    number = number * 2 + state->single_sided;
    return number * ALPHA_MODES + state->alpha;
}

static size_t shared_count(const relief_model *model)
{
    return shared_number(&(relief_draw_state){.texture = (int)model->texture_count});
}

size_t relief_draw_state_number(const relief_model *model, int material)
{
    if (material < 0)
        return 0;
    relief_draw_state state = relief_draw_state_of(&model->materials[material]);
    return state.glows ? shared_count(model) + (size_t)material : shared_number(&state);
}

size_t relief_draw_state_count(const relief_model *model)
{
    return shared_count(model) + model->material_count;
}

void relief_vertex_color(const relief_model *model, const relief_model_material *material,
                         size_t position, float color[4])
{
    for (size_t k = 0; k < 3; k++)
        color[k] = material->color[k] * (model->colors ? model->colors[3 * position + k] : 1);
    relief_alpha_mode mode = alpha_mode_of(material);
    color[3] = 1;
    if (mode != RELIEF_ALPHA_IGNORED)
        color[3] = material->opacity * (model->opacities ? model->opacities[position] : 1);
    if (mode == RELIEF_ALPHA_CUTOUT)
        color[3] *= 0.5F / material->cutoff;
}

static int texel_along(double coordinate, relief_texture_wrap wrap, int count)
{
    if (wrap == RELIEF_WRAP_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == RELIEF_WRAP_MIRROR)
        coordinate = fabs(remainder(coordinate, 2));
    return (int)fmax(fmin(coordinate * count, count - 1), 0);
}

/* Linear RGB, and alpha: white for a texture of -1. */
static void read_texel(const relief_model *model, const relief_draw_state *state, int texture,
                       const double uv[2], double color[4])
{
    color[0] = color[1] = color[2] = color[3] = 1;
    if (texture < 0)
        return;
    const relief_image *image = model->textures[texture];
    const uint8_t *row = relief_image_row(image, texel_along(uv[1], state->wrap[1], image->height));
    const uint8_t *texel = row + 4 * (size_t)texel_along(uv[0], state->wrap[0], image->width);
    for (int c = 0; c < 3; c++)
        color[c] = relief_to_linear((float)texel[c] / UINT8_MAX);
    color[3] = (double)texel[3] / UINT8_MAX;
}

void relief_apply_texel(const relief_model *model, const relief_draw_state *state,
                        const double uv[2], double color[4])
{
    double skin[4];
    double glow[4];
    read_texel(model, state, state->texture, uv, skin);
    read_texel(model, state, state->emission_texture, uv, glow);
    for (int c = 0; c < 3; c++)
        color[c] = color[c] * skin[c] + state->emission[c] * glow[c];
    if (state->alpha != RELIEF_ALPHA_IGNORED)
        color[3] *= skin[3];
}
