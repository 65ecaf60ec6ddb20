// The ground under an opaque, unlit draped texture. It needs MOST_TAPS, and may have HAZE defined.

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
uniform mat4 clip_from_eye;
uniform vec3 mesh_from_eye;
uniform vec4 drape; // Scale, then offset, from the mesh to the texture.
out vec2 texel;
#ifdef HAZE
out ViewRay view;
#endif

void main()
{
    texel = vertex.xy * drape.xy + drape.zw;
    vec3 position = vertex.xyz + mesh_from_eye;
    gl_Position = clip_from_eye * vec4(position, 1.0);
#ifdef HAZE
    view = view_ray(position);
#endif
}
#else
uniform sampler2D image;
in vec2 texel;
#ifdef HAZE
in ViewRay view;
#endif
out vec4 color;

#if MOST_TAPS > 1
// Anisotropic filtering, after McCormack and others, "Feline: Fast Elliptical Lines for Anisotropic
// Texture Mapping" (1999): weighted trilinear taps along the major axis of the pixel's footprint.
// In pixels: how far the taps span, and how wide each is. More is softer, with less moire.
const float REACH = 1.6, WIDTH = 1.2;

vec4 filtered(vec2 at)
{
    vec2 size = vec2(textureSize(image, 0));
    vec2 across = dFdx(at) * size;
    vec2 up = dFdy(at) * size;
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
    for (float tap = (1.0 - taps) / 2.0; tap < taps / 2.0; tap++) {
        float weight = taps * taps - 3.5 * tap * tap;
        sum += weight * textureLod(image, at + tap * stride, level);
    }
    return sum / sum.a; // The image is opaque, so that is the sum of the weights.
}
#else
vec4 filtered(vec2 at)
{
    return texture(image, at);
}
#endif

void main()
{
    color = filtered(texel);
#ifdef HAZE
    color.rgb = seen_along(view, color.rgb * color.rgb, 0.0);
#endif
}
#endif
