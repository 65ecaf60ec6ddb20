#version 330 core

in vec2 texel;
in vec4 box;          // Pixels from its middle, and half its size.
flat in float radius; // Negative for a glyph.
flat in vec4 color;

uniform sampler2D glyphs;

out vec4 result;

void main()
{
    float cover;
    if (radius < 0.0) {
        cover = texelFetch(glyphs, ivec2(texel), 0).r;
    } else {
        vec2 past = abs(box.xy) - box.zw + radius;
        float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
        cover = clamp(0.5 - outside, 0.0, 1.0);
    }
    result = vec4(color.rgb, color.a * cover);
}
