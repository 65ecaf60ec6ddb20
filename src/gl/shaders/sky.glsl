// One half of the background: above the horizon if ABOVE is defined, and otherwise below it, where
// WATER puts an open sea. With PLAIN it is all of it, in one color.

uniform float sea_level;

#ifdef VERTEX
uniform mat3 origins, directions; // Of the ray through (x, y, 1) in clip space.
uniform float far_z;
uniform float least_rise; // Of the directions that this half may show.
out ViewRay view;
flat out vec4 air;
out float drop; // Metres down to the sea.

// Of a rectangle in clip space that covers as much of the viewport as has dot(line, (x, y, 1))
// between 0 and `most`, and has sides along that line.
vec2 band_corner(vec3 line, float most)
{
    float steepness = length(line.xy);
    vec2 inward = steepness > 1e-12 ? line.xy / steepness : vec2(0.0, 1.0);
    float reach = abs(inward.x) + abs(inward.y);
    float level = gl_VertexID < 2 ? 0.0 : most;
    float along = clamp((level - line.z) / max(steepness, 1e-12), -reach, reach);
    float across = (gl_VertexID & 1) == 0 ? -reach : reach;
    return inward * along + vec2(inward.y, -inward.x) * across;
}

void main()
{
    vec3 rise = vec3(directions[0].z, directions[1].z, directions[2].z);
#if defined(PLAIN)
    vec3 corner = vec3(band_corner(vec3(0.0, 0.0, 1.0), 1e9), 1.0);
#elif defined(ABOVE)
    // The halves overlap, lest a crack show.
    vec3 corner = vec3(band_corner(rise - vec3(0.0, 0.0, least_rise), 1e9), 1.0);
#else
    vec3 corner = vec3(band_corner(vec3(0.0, 0.0, 1e-9) - rise, -least_rise), 1.0);
#endif
    view = view_ray(directions * corner);
    view.clearness = view_ray(vec3(0.0, 0.0, sea_level)).clearness;
    air = horizon;
#ifdef DISTANT
    view.place = (origins * corner).xy;
#endif
    drop = (origins * corner).z - sea_level;
    gl_Position = vec4(corner.xy, far_z, 1.0);
}
#elif defined(PLAIN)
uniform vec4 plain;
out vec4 color;

void main()
{
    color = plain;
}
#else
uniform sampler2D clouds;
uniform vec3 sea; // Its shown color.
in ViewRay view;
flat in vec4 air;
in float drop;
out vec4 color;

// Each texel holds the four values to blend, since one fetch costs llvmpipe a quarter of a filter.
float cloud_at(vec2 place)
{
    const float SIDE = 512.0;
    vec2 at = place * SIDE - 0.5;
    vec2 corner = floor(at);
    vec4 four = textureLod(clouds, (corner + 0.5) * (1.0 / SIDE), 0.0);
    vec2 pair = mix(four.xy, four.zw, at.y - corner.y);
    return mix(pair.x, pair.y, at.x - corner.x);
}

// The sine of the ray's angle over the horizon.
float elevation(float scale)
{
#ifdef DISTANT
    return view.path.z * scale + dip;
#else
    return view.path.z * scale;
#endif
}

vec3 sky(float scale)
{
    float sunward = view.sunward.x * scale;
    vec3 low = haze_color_in(air, sunward);
    float up = abs(elevation(scale));
#ifdef ABOVE
    float cloud = cloud_at(view.path.xy * vec2(0.8, 1.2) * (scale * sky_thickness(up)));
    vec3 white = mix(low, vec3(low.g * 0.6 + low.b * 0.7), 0.7);
    float halo = sun_halo(sunward) + 2.0 * clamp(2.0 - 2e4 * (1.0 - sunward), 0.0, 1.0);
#ifdef DISTANT
    cloud *= clamp(8.0 * up - 0.25, 0.0, 1.0); // Faded land would show against low clouds.
#else
    cloud *= min(7.0 * up, 1.0);
#endif
    return mix(clear_sky(air, low, up), white, cloud) + halo * low;
#else
    return under_horizon(low, up);
#endif
}

vec3 open_sea()
{
#ifdef DISTANT
    // The nearer place where the ray meets the fallen sea.
    float descent = max(-view.path.z, 1e-9);
    float root = sqrt(max(descent * descent - 4.0 * drop * fall_at(view.path.xy), 0.0));
    float depth = 2.0 * max(drop, 1e-3) / (descent + root);
    ViewRay to_sea = view_ray(vec3(view.place + view.path.xy * depth, sea_level));
#else
    // Thinner air for a short path is the same as a long path to the sea.
    ViewRay to_sea = view;
    to_sea.clearness = view.clearness * max(-view.path.z, 1e-9) / max(drop, 1e-3);
#endif
    return seen_through(air, to_sea, sea, 0.6);
}

void main()
{
    float scale = inversesqrt(dot(view.path, view.path));
#if defined(DISTANT) && !defined(ABOVE)
    if (elevation(scale) > 0.0) // A horizon that dips is an arc, which both halves cover.
        discard;
#endif
#ifdef WATER
    vec3 pixel = open_sea();
#else
    vec3 pixel = sqrt(sky(scale));
#endif
    // Dither, or 8 bits would band so smooth a gradient.
    vec2 ramps = fract(view.path.xy * 517.3 + view.path.z * 923.1);
    float grain = fract(53.0 * ramps.x * ramps.y) - 0.5;
    color = vec4(emit(pixel + grain * (1.0 / 255.0)), 1.0);
}
#endif
