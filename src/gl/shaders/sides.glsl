// The cut faces of the block that a terrain stands on: water, then soil, then beds of stone.

#ifdef VERTEX
#ifndef CHUNKS
layout(location = 1) in vec2 facing; // The vertex's last is metres below the ground.
#endif
out vec3 position;
out float buried;
flat out vec3 normal;

void main()
{
#ifdef CHUNKS
    // Water has sides of its own, from its level down to its bed.
    vec3 ground = ground_position();
    float foot = held.x == held.y ? min(ground.z, held.x) : cell.z;
    position = vertex_kind() == SIDE_FOOT ? vec3(ground.xy, foot) : mesh_position();
    buried = ground.z - position.z;
    float turn = radians(360.0 / 256.0) * float(lattice_point.y & 255);
    normal = vec3(cos(turn), sin(turn), 0.0);
#else
    position = mesh_position();
    buried = vertex.w;
    normal = vec3(facing, 0.0);
#endif
    gl_Position = clip_from_eye * vec4(fallen(position), 1.0);
}
#else
uniform vec3 beds; // The eye's height in beds, and beds a metre; the level of an open sea.
uniform vec3 sea;
in vec3 position;
in float buried;
flat in vec3 normal;
out vec4 color;

// From -0.5 to 0.5, and 0 once a bed is thinner than a pixel.
float bed(float place)
{
    float width = fwidth(place);
    uvec2 bits = uvec2(ivec2(floor(place)) + ivec2(0, 1)) * 0x9e3779b1u;
    vec2 shades = vec2((bits ^ bits >> 15) * 0x85ebca6bu >> 16) / 65536.0 - 0.5;
    float edge = smoothstep(0.85 - width, 1.0, fract(place));
    return mix(shades.x, shades.y, edge) * clamp(1.5 - 2.0 * width, 0.0, 1.0);
}

void main()
{
    float depth = buried * beds.y;
    float place = beds.x + position.z * beds.y - 0.22 * (beds.x + position.z * beds.y + depth);
    float shade = bed(place) + 0.6 * bed(place * 3.7) + 0.4 * bed(place * 17.0);
    vec3 stone = vec3(0.19, 0.145, 0.105) * (1.0 + shade * vec3(0.42, 0.42, 0.34));
    vec3 earth = mix(vec3(0.075, 0.05, 0.03), stone, smoothstep(0.0, 0.8, depth));
    float dry = clamp(1.0 + buried / (fwidth(buried) + 1e-6), 0.0, 1.0);
    vec3 lit = mix(2.5 * sea, earth, dry) * (irradiance(normal, 0.6, 1.0) + 0.6 * bounce_light);
    color = vec4(seen(lit, position), 1.0);
    if (position.z < beds.z || (beds.z > -1e30 && buried < 0.0))
        discard;
}
#endif
