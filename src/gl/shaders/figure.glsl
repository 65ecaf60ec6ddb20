// Characters, blended from two poses. NEAR lights each pixel and FAR each vertex; OUTLINE draws
// them as the sun sees them, each in a cell of its own. TEXTURED, ALPHA and GLOWING are for the
// materials that need them. Without RESTING, all walk, which saves a fetch. It follows
// atmosphere.glsl.

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#ifdef FAR
VARYING vec3 paint; // As shown.
#endif
#ifdef NEAR
VARYING vec3 paint; // Linear, unlit.
VARYING vec3 surface_normal;
VARYING vec3 place;      // From the eye.
flat VARYING vec2 light; // The shares of sun and sky.
#endif
#if defined(TEXTURED) || defined(GLOWING)
VARYING vec2 skin_place;
#endif
#ifdef ALPHA
VARYING float opacity;
#endif

#ifdef VERTEX

layout(location = 0) in int point;
layout(location = 1) in vec2 texcoord;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 feet;   // w is the height.
layout(location = 4) in vec4 ground; // The facing, then the slope to its right and ahead.
layout(location = 5) in vec4 blend;  // relief_blend's share, lead, trail and turn.
layout(location = 6) in vec4 state;  // Rest, sun, sky and cell.
layout(location = 7) in ivec2 knots;

uniform mat4 clip_from_eye;
uniform usampler2D poses; // Of relief_packed_point.
uniform int pose_row_bits, rest_pose, cells;
uniform float position_step, pitching, swell;
uniform vec3 sun_across, sun_up, sun_middle;

const float LEG_HEIGHT = 0.55;

uvec4 fetch_point(int pose)
{
    int index = pose + point;
    int row = index >> pose_row_bits;
    return texelFetch(poses, ivec2(index - (row << pose_row_bits), row), 0);
}

vec3 position_of(uvec4 bits)
{
    return vec3(ivec3(bits.xyz & 65535u) - 32768);
}

vec3 velocity_of(uvec4 bits)
{
    return vec3(ivec3(bits.xyz >> 16) - 32768);
}

vec3 normal_of(uvec4 bits)
{
    return vec3(ivec3(uvec3(bits.w, bits.w >> 10, bits.w >> 20) & 1023u) - 512) / 511.0;
}

// Pitches it, by an angle whose cosine and sine are given, and turns it to its facing.
vec3 orient(vec3 v, vec2 pitch)
{
    vec2 pitched = v.y * pitch + v.z * vec2(-pitch.y, pitch.x);
    return vec3(v.x * vec2(ground.y, -ground.x) + pitched.x * ground.xy, pitched.y);
}

void main()
{
    uvec4 from = fetch_point(knots.x);
    uvec4 to = fetch_point(knots.y);
#ifdef RESTING
    uvec4 rest = fetch_point(rest_pose);
    float settled = smoothstep(0.0, 1.0, state.x);
#else
    uvec4 rest = from;
    const float settled = 0.0;
#endif
    vec3 p = mix(position_of(from), position_of(to), blend.x) + blend.y * velocity_of(from) +
             blend.z * velocity_of(to);
    p = mix(p, position_of(rest), settled) * position_step;
    // A body on four legs pitches with the ground. The legs take up the rest of the slope.
    vec2 pitch = normalize(vec2(1.0, pitching * ground.w));
    vec2 unpitched = vec2(ground.z, (1.0 - pitching) * ground.w * pitch.x);
    float reach = dot(p.xy, unpitched) * clamp(1.15 - p.z / LEG_HEIGHT, 0.0, 1.0);
    p = orient(p, pitch);
    p.z += reach;

#ifdef OUTLINE
    vec2 cell = vec2(int(state.w) % cells, int(state.w) / cells);
    vec2 inside = clamp(vec2(dot(p, sun_across), dot(p - sun_middle, sun_up)), -0.96, 0.96);
    gl_Position = vec4((2.0 * cell + 1.0 + inside) / float(cells) - 1.0, 0.5, 1.0);
#else
    vec3 n = mix(mix(normal_of(from), normal_of(to), blend.w), normal_of(rest), settled);
    n = orient(n, pitch);
#ifdef FAR
    n *= inversesqrt(dot(n, n) + 1e-9);
    p += swell * n;
#endif
    p = feet.xyz + feet.w * p;
    gl_Position = clip_from_eye * vec4(fallen(p), 1.0);
#ifdef FAR
    float sun = sun_share(feet.xy, state.y) * model_sunlight(p);
    vec3 lit = color.rgb * irradiance(n, sun, state.z);
    paint = model_seen(lit, p);
#else
    paint = color.rgb;
    surface_normal = n;
    place = p;
    light = vec2(sun_share(feet.xy, state.y), state.z);
#endif
#endif
#if defined(TEXTURED) || defined(GLOWING)
    skin_place = texcoord;
#endif
#ifdef ALPHA
    opacity = color.a;
#endif
}

#else

uniform sampler2D skin, glow_map;
uniform vec3 emission;
uniform bool has_glow_map;
uniform float unit_normals;
uniform vec2 alpha_range; // What is drawn: from the first, and below the second.
out vec4 fragment;

void main()
{
    vec4 texel = vec4(1.0);
#ifdef TEXTURED
    texel = texture(skin, skin_place);
#endif
#if defined(GLOWING) && defined(NEAR)
    // Before any discard, which would spoil its derivatives.
    vec3 glow = has_glow_map ? emission * texture(glow_map, skin_place).rgb : emission;
#endif
    float alpha = 1.0;
#ifdef ALPHA
    float own = opacity * texel.a;
    if (own < alpha_range.x || own >= alpha_range.y)
        discard;
    if (alpha_range.y < 1.0) // The sheer layer.
        alpha = own;
#endif
#if defined(OUTLINE)
    fragment = vec4(1.0);
#elif defined(FAR)
    fragment = vec4(emit(paint), alpha);
#else
    vec3 albedo = paint * texel.rgb;
    vec3 n = surface_normal *
             mix(1.0, inversesqrt(dot(surface_normal, surface_normal) + 1e-9), unit_normals);
    // The back of a sheet is lit as a front. A face that is only wound backward is left alone.
    n = !gl_FrontFacing && dot(n, view_ray(place).path) > 0.0 ? -n : n;
    vec3 lit = albedo * irradiance(n, light.x * model_sunlight(place), light.y);
#ifdef GLOWING
    lit += glow;
#endif
    fragment = vec4(emit(model_seen(lit, place)), alpha);
#endif
}

#endif
