// The shadows of a host's models: see model_shadows.h. Without MODEL_SHADOWS there are none.

#ifdef MODEL_SHADOWS
uniform highp sampler2DShadow model_depths;
uniform mat4 model_map; // From metres from the eye to that texture, and to depth in it.

// The share of the sun that the models leave there. They fade out toward the map's sides.
float model_sunlight(vec3 position)
{
    vec3 at = (model_map * vec4(position, 1.0)).xyz;
    float inside = relief_saturate(20.0 * (0.5 - max(abs(at.x - 0.5), abs(at.y - 0.5))));
    if (inside == 0.0)
        return 1.0;
    at.z = min(at.z, 1.0);
    vec3 aside = vec3(vec2(0.7, 0.35) / vec2(textureSize(model_depths, 0)), 0.0);
    vec3 turned = vec3(-aside.y, aside.x, 0.0);
    float lit =
        textureLod(model_depths, at + aside, 0.0) + textureLod(model_depths, at - aside, 0.0) +
        textureLod(model_depths, at + turned, 0.0) + textureLod(model_depths, at - turned, 0.0);
    return mix(1.0, 0.25 * lit, inside);
}
#else
float model_sunlight(vec3 position)
{
    return 1.0;
}
#endif
