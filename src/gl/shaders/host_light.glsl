// What a host's shaders call: see docs/games.md. Positions and normals are in its own world. This
// follows atmosphere.glsl and model_shadows.glsl, and cmake/prefix_glsl.cmake joins them.

uniform highp usampler2D ceilings; // See sun_shadows.glsl.
uniform vec4 host_view[3];         // A host_view of host_scene.c.
#define host_eye host_view[0].xyz
#define is_y_up (host_view[0].w > 0.0)
// Texels a metre, then the eye's place in texels.
#define ceiling_grid host_view[1]
// Light gained for each metre above a ceiling; and the water's level.
#define ceiling_sharpness host_view[2].x
#define lowest_height host_view[2].y
// Metres across a texel of the models' shadows.
#define model_texel host_view[2].z
#define is_linear (host_view[2].w > 0.0)

vec3 to_z_up(vec3 v)
{
    return is_y_up ? vec3(v.x, -v.z, v.y) : v;
}

float ceiling_at(ivec2 texel)
{
    ivec2 held = clamp(texel, ivec2(0), textureSize(ceilings, 0) - 1);
    return uintBitsToFloat(texelFetch(ceilings, held, 0).r);
}

// The share of the sun that the terrain leaves at a point that is so many metres from the eye.
float terrain_sunlight(vec3 position)
{
    vec2 place = position.xy * ceiling_grid.xy + ceiling_grid.zw;
    vec2 size = vec2(textureSize(ceilings, 0));
    if (any(lessThan(place, vec2(0.0))) || any(greaterThan(place, size)))
        return 1.0;
    ivec2 corner = ivec2(floor(place - 0.5));
    vec2 past = fract(place - 0.5);
    float south = mix(ceiling_at(corner), ceiling_at(corner + ivec2(1, 0)), past.x);
    float north = mix(ceiling_at(corner + ivec2(0, 1)), ceiling_at(corner + ivec2(1, 1)), past.x);
    float above = max(position.z + host_eye.z, lowest_height) - mix(south, north, past.y);
    return relief_sunlit(255.0 * (0.5 + above * ceiling_sharpness));
}

vec3 relief_sun_direction()
{
    return is_y_up ? vec3(sun_direction.x, sun_direction.z, -sun_direction.y) : sun_direction;
}

float relief_sun_share(vec3 position, vec3 normal)
{
    vec3 from_eye = to_z_up(position) - host_eye;
    // A little way off the surface, or it would shade itself.
    vec3 lifted = from_eye + to_z_up(normal) * (2.0 * model_texel);
    return terrain_sunlight(from_eye) * model_sunlight(lifted);
}

vec3 relief_light_on(vec3 position, vec3 normal)
{
    return irradiance(to_z_up(normal), relief_sun_share(position, normal), 1.0);
}

vec3 relief_seen(vec3 light, vec3 position)
{
    vec3 pixel = model_seen(light, to_z_up(position) - host_eye);
    return is_linear ? linear_output(pixel) : pixel;
}

vec3 relief_shade(vec3 albedo, vec3 position, vec3 normal)
{
    return relief_seen(albedo * relief_light_on(position, normal), position);
}
