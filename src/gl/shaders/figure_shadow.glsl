// A patch of ground that a character shades. It multiplies what is drawn by how much darker ground
// of a middling color is there without the sun. Its shape is an ellipse unless OUTLINED. It follows
// atmosphere.glsl.

#ifdef VERTEX

layout(location = 0) in vec4 position; // From the eye; w is the metres to lift it by.
layout(location = 1) in vec4 places;   // In the outline, then under the body.
layout(location = 2) in vec4 light;    // The normal, and the share of sunlight.
layout(location = 3) in vec3 state;    // The cell, the fading toward its end, and the share of sky.

uniform mat4 clip_from_eye;
out vec4 place;
out vec4 without_sun; // w is the fading.
out vec3 without_sky;
flat out int cell;

void main()
{
    // Along the line of sight, so that it stays where it is in the picture.
    vec3 drawn = fallen(position.xyz);
    vec3 path = view_ray(drawn).path;
    vec3 back = path * min(position.w / length(path), 0.5);
    vec4 true_place = clip_from_eye * vec4(drawn, 1.0);
    vec4 lifted = clip_from_eye * vec4(drawn - back, 1.0);
    gl_Position = vec4(true_place.xy, lifted.z * (lifted.w == 0.0 ? 1.0 : true_place.w / lifted.w),
                       true_place.w);

    float sun = min(sun_share(position.xy, light.w), light.w) * model_sunlight(position.xyz);
    vec3 lit = middling_ground(position.xyz, light.xyz, sun, state.z);
    without_sun = vec4(middling_ground(position.xyz, light.xyz, 0.0, state.z) / lit, state.y);
    without_sky = middling_ground(position.xyz, light.xyz, 0.8 * sun, 0.5 * state.z) / lit;
    place = places;
    cell = int(state.x);
}

#else

uniform sampler2D skin; // The atlas of outlines.
uniform int cells;
in vec4 place;
in vec4 without_sun;
in vec3 without_sky;
flat in int cell;
out vec4 fragment;

float outline()
{
    vec2 at = (vec2(cell % cells, cell / cells) + 0.5 + 0.5 * clamp(place.xy, -0.985, 0.985)) /
              float(cells);
    vec2 step = vec2(0.6, 0.3) / vec2(textureSize(skin, 0));
    vec2 turned = vec2(-step.y, step.x);
    return 0.25 * (textureLod(skin, at + step, 0.0).r + textureLod(skin, at - step, 0.0).r +
                   textureLod(skin, at + turned, 0.0).r + textureLod(skin, at - turned, 0.0).r);
}

void main()
{
#ifdef OUTLINED
    float covered = outline() * clamp(without_sun.w, 0.0, 1.0);
    float under = 1.0 - smoothstep(0.0, 1.0, length(place.zw));
    fragment =
        dimming(mix(vec3(1.0), without_sun.rgb, covered) * mix(vec3(1.0), without_sky, under));
#else
    float covered = clamp(2.0 - 2.0 * dot(place.xy, place.xy), 0.0, 1.0);
    fragment = dimming(mix(vec3(1.0), without_sun.rgb, covered));
#endif
}

#endif
