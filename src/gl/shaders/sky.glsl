// One half of the background: above the horizon if ABOVE is defined, and otherwise below it, where
// WATER puts an open sea. With PLAIN it is all of it, in one color.

#ifdef VERTEX
uniform mat3 origins, directions; // Of the ray through (x, y, 1) in clip space.
uniform float far_z;
uniform float sea_level;
uniform float least_rise; // Of the directions that the ground may leave open.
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
    vec3 corner = vec3(band_corner(rise + vec3(0.0, 0.0, 1e-3), 1e9), 1.0);
#else
    vec3 corner = vec3(band_corner(vec3(0.0, 0.0, 1e-9) - rise, -least_rise), 1.0);
#endif
    view = view_ray(directions * corner);
    view.clearness = view_ray(vec3(0.0, 0.0, sea_level)).clearness;
    air = horizon;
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

vec3 sky()
{
    float scale = inversesqrt(dot(view.path, view.path));
    float sunward = view.sunward.x * scale;
    vec3 low = haze_color_in(air, sunward);
    float up = abs(view.path.z) * scale;
#ifdef ABOVE
    float thick = 1.0 / (1.0 + 6.0 * up);
    float cloud = cloud_at(view.path.xy * vec2(0.8, 1.2) * (scale * thick));
    vec3 white = mix(low, vec3(low.g * 0.6 + low.b * 0.7), 0.7);
    float off_sun = 1.0 - sunward;
    float halo = 0.4 / (1.0 + 250.0 * off_sun) + 2.0 * clamp(2.0 - 2e4 * off_sun, 0.0, 1.0);
    vec3 clear = mix(air.rgb * ZENITH, low, thick * (0.6 + 0.4 * thick));
    return mix(clear, white, cloud * min(7.0 * up, 1.0)) + halo * low;
#else
    return low * mix(vec3(1.0), vec3(0.55, 0.55, 0.57), up / (0.35 + up));
#endif
}

void main()
{
#ifdef WATER
    // Thinner air for a short path is the same as a long path to the sea.
    float clearness = view.clearness * max(-view.path.z, 1e-9) / max(drop, 1e-3);
    vec3 pixel = seen_through(air, ViewRay(view.path, clearness, view.sunward), sea, 0.6);
#else
    vec3 pixel = sqrt(sky());
#endif
    // Dither, or 8 bits would band so smooth a gradient.
    vec2 ramps = fract(view.path.xy * 517.3 + view.path.z * 923.1);
    float grain = fract(53.0 * ramps.x * ramps.y) - 0.5;
    color = vec4(emit(pixel + grain * (1.0 / 255.0)), 1.0);
}
#endif
