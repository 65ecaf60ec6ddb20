// One pass over the grid of casters, toward the sun. A texel's ceiling is the height below which it
// is in shadow. The first pass finds it from the next RADIX casters, and each later one from RADIX
// ceilings that lie a whole span apart, so the span grows as a power. With CLEARANCE, the ceiling
// becomes the byte that horizon.h describes.
//
// Floats are kept as their bits, since WebGL2 need not draw to a float texture.

#ifdef VERTEX
void main()
{
    gl_Position = screen_corner();
}
#else
uniform usampler2D source;
uniform float lowest; // Lower ground counts as this high, and so do voids.

float height_at(usampler2D heights, ivec2 texel, float if_void)
{
    uint bits = texelFetch(heights, clamp(texel, ivec2(0), textureSize(heights, 0) - 1), 0).r;
    bool is_nan = (bits & 0x7fffffffu) > 0x7f800000u;
    return is_nan ? if_void : max(uintBitsToFloat(bits), lowest);
}

#ifdef CLEARANCE
uniform usampler2D casters;
uniform vec2 light; // Gained for each metre above the ceiling; and 0 once the sun has set.
out vec4 clearance;

void main()
{
    ivec2 texel = min(ivec2(gl_FragCoord.xy), textureSize(source, 0) - 1);
    float ceiling = uintBitsToFloat(texelFetch(source, texel, 0).r);
    clearance = vec4(relief_saturate(0.5 + (height_at(casters, texel, 1e20) - ceiling) * light.x) *
                     light.y);
}
#else
uniform vec3 stride; // Texels toward the sun, whole along one axis, and the metres that it rises.
uniform int first;   // Stride: 1 among casters, and 0 among ceilings.
uniform float open;  // A ceiling that shades nothing.
out uvec4 bits;

void main()
{
    float ceiling = open;
    for (int k = first; k < first + RADIX; k++) {
        vec3 offset = stride * float(k);
        vec2 past = fract(offset.xy);
        ivec2 near = ivec2(gl_FragCoord.xy) + ivec2(floor(offset.xy));
        ivec2 far = near + ivec2(ceil(past));
        float top =
            mix(height_at(source, near, open), height_at(source, far, open), past.x + past.y);
        vec2 place = gl_FragCoord.xy + offset.xy;
        bool on_map = place == clamp(place, vec2(0.0), vec2(textureSize(source, 0)));
        ceiling = on_map ? max(ceiling, top - offset.z) : ceiling;
    }
    bits = uvec4(floatBitsToUint(ceiling));
}
#endif
#endif
