// The earth's curve. Every program starts with this. Positions are true ones, in metres from the
// eye, and fall only on their way into the picture.

uniform float curvature; // See relief_view_curvature.

float fall_at(vec2 position)
{
    return curvature * dot(position, position);
}

vec3 fallen(vec3 position)
{
    return vec3(position.xy, position.z - fall_at(position.xy));
}
