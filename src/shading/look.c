#include <relief/look.h>

#include <relief/vec3.h>

#include "base/report.h"
#include "shading/patch.h"

#include <float.h>
#include <stdio.h>
#include <strings.h>

relief_layer relief_layer_defaults(const char *name)
{
    static const char *const materials[] = {"grass", "soil", "rock", "snow", "sand"};
    relief_layer layer = {.color = {NAN, NAN, NAN},
                          .tile_size = 4,
                          .height = {NAN, NAN},
                          .slope = {NAN, NAN},
                          .curvature = {NAN, NAN},
                          .softness = 0.3};
    snprintf(layer.name, sizeof layer.name, "%s", name);
    while (layer.material < RELIEF_MATERIAL_PLAIN &&
           strcasecmp(name, materials[layer.material]) != 0)
        layer.material++;
    return layer;
}

relief_look relief_look_defaults(void)
{
    return (relief_look){.snow = 0.2,
                         .rock = 0.3,
                         .texture_repeat = 1,
                         .texture_mode = RELIEF_TEXTURE_MODULATE,
                         .sun = {NAN, NAN},
                         .haze = 1,
                         .water = NAN,
                         .exaggeration = 1};
}

/* Rounded as the field's heights were, so that a flat at the very level stays at it. */
static double exaggerate(const relief_look *look, double height)
{
    double raised = height * look->exaggeration;
    return look->exaggeration != 1 && fabs(raised) < FLT_MAX ? (float)raised : raised;
}

bool relief_look_is_draped(const relief_look *look)
{
    return look->texture || look->streamed_texture;
}

double relief_look_water(const relief_look *look)
{
    return exaggerate(look, look->water);
}

relief_look relief_look_on_grid(const relief_look *look, const relief_field *field)
{
    relief_look laid = *look;
    laid.water = relief_look_water(look);
    for (int k = 0; k < relief_mini(look->layer_count, RELIEF_MAX_LAYERS); k++)
        for (int end = 0; end < 2; end++)
            laid.layers[k].height[end] = exaggerate(look, look->layers[k].height[end]);
    laid.exaggeration = 1;
    if (look->texture)
        laid.streamed_texture = NULL;
    relief_look_sun(look, laid.sun);
    laid.sun[0] += field->place.north;
    return laid;
}

void relief_look_sun(const relief_look *look, double sun[2])
{
    bool unset = isnan(look->sun[0]) || isnan(look->sun[1]);
    sun[0] = unset ? 245 : look->sun[0];
    sun[1] = unset ? 25 : look->sun[1];
}

static bool holds(bool condition, const char *what, relief_error *error)
{
    return condition || relief_fail(error, RELIEF_ERROR_ARGUMENT, "a look needs %s", what);
}

bool relief_look_check(const relief_look *look, relief_error *error)
{
    bool sound =
        holds(look->layer_count >= 0 && look->layer_count <= RELIEF_MAX_LAYERS, "0 to 8 layers",
              error) &&
        holds(look->texture_repeat > 0 && look->texture_repeat <= 1e6,
              "a texture_repeat above 0, up to a million", error) &&
        holds(look->haze >= 0 && isfinite(look->haze), "a haze from 0 up", error) &&
        holds(look->exaggeration > 0 && isfinite(look->exaggeration), "an exaggeration above 0",
              error) &&
        holds(!isinf(look->sun[0]) && !isinf(look->sun[1]) &&
                  !(fabs(relief_look_water(look)) > 1e30),
              "a finite sun and water level", error) &&
        holds(!look->texture || look->texture->type == RELIEF_PIXEL_U8, "an 8-bit texture", error);
    for (int k = 0; sound && k < look->layer_count; k++) {
        const relief_layer *layer = &look->layers[k];
        sound =
            holds((unsigned)layer->material <= RELIEF_MATERIAL_PLAIN, "known materials", error) &&
            holds(layer->tile_size > 0 && isfinite(layer->tile_size), "tile sizes above 0",
                  error) &&
            holds(layer->softness >= 0 && layer->softness <= 1, "softness from 0 to 1", error);
    }
    return sound;
}

relief_light relief_look_light(const relief_look *look)
{
    /* Each is given for a sun on the horizon and for a high one. */
    static const float sun[2][3] = {{1.0F, 0.45F, 0.18F}, {1.0F, 0.93F, 0.80F}};
    static const float sky[2][3] = {{0.32F, 0.32F, 0.48F}, {0.31F, 0.40F, 0.57F}};
    static const float bounce[2][3] = {{0.18F, 0.12F, 0.08F}, {0.27F, 0.26F, 0.20F}};
    static const float horizon[2][3] = {{0.42F, 0.36F, 0.42F}, {0.50F, 0.66F, 0.82F}};
    static const float sea[3] = {0.002F, 0.042F, 0.096F};

    double angles[2];
    relief_look_sun(look, angles);
    relief_light light = {.direction = relief_vec3_from_angles(angles[0], angles[1])};
    float height = (float)light.direction.z;
    float low = 1 - relief_saturate(height / 0.5F);
    float high = 1 - low * low;
    float day = relief_mixf(0.06F, 1, relief_ease(1 + height / 0.2F));
    /* The eye adapts, so level ground dims less than the cosine says as the sun sinks. */
    float strength = 2.3F / (0.5F + relief_maxf(height, 0)) * relief_ease(0.3F + height / 0.05F);
    for (int c = 0; c < 3; c++) {
        light.sun[c] = strength * relief_mixf(sun[0][c], sun[1][c], high);
        light.sky[c] = day * relief_mixf(sky[0][c], sky[1][c], high);
        light.bounce[c] = day * relief_mixf(bounce[0][c], bounce[1][c], high);
        light.horizon[c] = day * relief_mixf(horizon[0][c], horizon[1][c], high);
        light.sea[c] = sea[c];
    }
    light.glow = relief_mixf(1.9F, 0.5F, high);
    return light;
}
