// The terrain's shadows on its own ground: see high/sun_shadows.h.

uniform sampler2D clearances;
uniform vec4 clearance_grid; // Texels a metre, then the eye's place in texels.
uniform vec2 clearance_size; // Texels of the texture that are in use.

// A cubic B-spline from four bilinear taps: Sigg and Hadwiger, "Fast Third-Order Texture Filtering"
// (GPU Gems 2, 2005). For a point `t` past a texel's center: how far before it and beyond it the
// taps are, and the share of those beyond.
void find_spline_taps(vec2 t, out vec2 back, out vec2 ahead, out vec2 upper)
{
    float blur = relief_cubic_blur(0.0);
    vec2 before = max(vec2(relief_cubic_outer(t.x, blur), relief_cubic_outer(t.y, blur)), 0.0);
    vec2 beyond =
        max(vec2(relief_cubic_outer(1.0 - t.x, blur), relief_cubic_outer(1.0 - t.y, blur)), 0.0);
    upper = t + before - beyond;
    back = t + before / max(1.0 - upper, 1e-6);
    ahead = 1.0 - t + beyond / max(upper, 1e-6);
}

// As a byte, at a point that is so many metres from the eye. `width` is the metres to blur over.
float ground_clearance(vec2 position, float width)
{
    vec2 place = position * clearance_grid.xy + clearance_grid.zw - 0.5;
    float texels = width * max(clearance_grid.x, clearance_grid.y);
    vec2 back, ahead, upper;
    find_spline_taps(fract(place), back, ahead, upper);
    vec2 per_size = 1.0 / vec2(textureSize(clearances, 0));
    float spread = relief_saturate(2.0 - 2.0 * texels);
    float level = log2(max(texels, 1.0));
    vec2 last = clearance_size - 0.5 * clamp(2.0 * texels - 1.0, 1.0, 8.0);
    vec2 low = place + 0.5 - spread * back;
    vec2 high = place + 0.5 + spread * ahead;
    low = min(low, last) * per_size;
    high = min(high, last) * per_size;
    float south = mix(textureLod(clearances, low, level).r,
                      textureLod(clearances, vec2(high.x, low.y), level).r, upper.x);
    float north = mix(textureLod(clearances, vec2(low.x, high.y), level).r,
                      textureLod(clearances, high, level).r, upper.x);
    return 255.0 * mix(south, north, upper.y);
}

// The share of the sun for what stands on the ground there. Without SUNLIGHT the processor has
// found it already.
float sun_share(vec2 position, float found)
{
#ifdef SUNLIGHT
    return relief_sunlit(ground_clearance(position, 0.0));
#else
    return found;
#endif
}
