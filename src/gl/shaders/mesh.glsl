// The terrain's vertices, in metres from the eye. With CHUNKS they are relief_chunk_vertex, and
// otherwise those of one view's mesh.

#ifdef VERTEX
uniform mat4 clip_from_eye;

#ifdef CHUNKS
layout(location = 0) in ivec2 lattice_point;
layout(location = 1) in float ground_height;

uniform ivec2 eye_sample; // The nearest on the map.
uniform vec3 sample_from_eye;
uniform vec3 cell; // Then the foot of the solid sides.
// The lowest and the highest that ground is drawn, which for water are both its level. Then a
// skirt's length in metres, and more for each metre of distance.
uniform vec4 held;
uniform float drowned; // Ground is hidden below this.

const int SKIRT_FOOT = 1, SIDE_FOOT = 2;

int vertex_kind()
{
    return lattice_point.x & 255;
}

vec3 ground_position()
{
    return vec3(vec2((lattice_point >> 8) - eye_sample) * cell.xy, ground_height) + sample_from_eye;
}

vec3 mesh_position()
{
    vec3 position = ground_position();
    position.z = clamp(position.z, held.x, held.y);
    if (vertex_kind() == SKIRT_FOOT)
        position.z = max(position.z - held.z - held.w * length(fallen(position)), cell.z);
    return position;
}

// Negative where ground is hidden. Unlike a height, its sign outlasts an inexact interpolation.
float freeboard_at(vec3 position)
{
    return min(position.z - drowned, 1e12);
}
#else
layout(location = 0) in vec4 vertex;
uniform vec3 mesh_from_eye;

vec3 mesh_position()
{
    return vertex.xyz + mesh_from_eye;
}

// A color for how coarse the mesh is there.
vec3 level_tint()
{
    return 0.9 + 0.8 * cos(vertex.w * 0.9 + vec3(0.0, -2.1, 2.1));
}
#endif
#endif
