// The draped image, multiplied by its alpha. With MOST_TAPS it is filtered here, and otherwise by
// the driver.

uniform vec4 drape_placing; // Scale, then offset, from metres to the image.

vec2 drape_place(vec2 position)
{
    return position * drape_placing.xy + drape_placing.zw;
}

#ifdef FRAGMENT
uniform sampler2D drape;

#ifdef MOST_TAPS
// Anisotropic filtering, after McCormack and others, "Feline: Fast Elliptical Lines for Anisotropic
// Texture Mapping" (1999): weighted trilinear taps along the major axis of the pixel's footprint.
// In pixels: how far the taps span, and how wide each is. More is softer, with less moire.
const float REACH = 1.6, WIDTH = 1.2;

vec4 fetch_drape(vec2 at, vec2 one_axis, vec2 other_axis)
{
    vec2 size = vec2(textureSize(drape, 0));
    vec2 across = one_axis * size;
    vec2 up = other_axis * size;
    // The footprint's axes, in texels, are the eigenvectors of this symmetric matrix.
    vec2 diagonal = across * across + up * up;
    float skew = across.x * across.y + up.x * up.y;
    float mean = (diagonal.x + diagonal.y) / 2.0;
    float apart = length(vec2(diagonal.x - mean, skew));
    float major = sqrt(mean + apart);
    // No tap is under a texel wide, and a texel that fills its pixel stays as it is.
    float minor = 1.0 + WIDTH * max(sqrt(max(mean - apart, 0.0)) - 1.0, 0.0);
    vec2 axis = diagonal.x > diagonal.y ? vec2(diagonal.x - mean + apart, skew)
                                        : vec2(skew, diagonal.y - mean + apart);

    float span = REACH * max(major - minor, 0.0);
    float taps = min(ceil(span / minor + 0.9), float(MOST_TAPS));
    float spacing = span / max(taps - 1.0, 1.0);
    float level = log2(max(minor, spacing));
    vec2 stride = axis * (spacing / (length(axis) + 1e-9)) / size;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    float tap = (1.0 - taps) / 2.0;
    do {
        float weight = taps * taps - 3.5 * tap * tap;
        sum += weight * textureLod(drape, at + tap * stride, level);
        total += weight;
    } while (++tap < taps / 2.0);
    return sum / total;
}
#else
vec4 fetch_drape(vec2 at, vec2 one_axis, vec2 other_axis)
{
    return textureGrad(drape, at, one_axis, other_axis);
}
#endif
#endif
