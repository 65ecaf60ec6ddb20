#version 330 core

layout(location = 0) in vec4 position_and_texel;
layout(location = 1) in vec4 offset_and_half_size;
layout(location = 2) in float corner_radius;
layout(location = 3) in uint packed_color;

uniform vec2 picture_size;

out vec2 texel;
out vec4 box;
flat out float radius;
flat out vec4 color;

void main()
{
    vec2 uv = position_and_texel.xy / picture_size;
    gl_Position = vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
    texel = position_and_texel.zw;
    box = offset_and_half_size;
    radius = corner_radius;
    color = vec4((uvec4(packed_color) >> uvec4(24, 16, 8, 0)) & 255u) / 255.0;
}
