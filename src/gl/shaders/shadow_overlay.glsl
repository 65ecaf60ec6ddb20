// Ground under a host's models, drawn again to darken it: see shadow_overlay.h.

#ifdef VERTEX
layout(location = 1) in vec3 normal;
out vec3 position;
out vec3 facing;

void main()
{
    position = mesh_position();
    gl_Position = clip_from_eye * vec4(fallen(position), 1.0);
    facing = normal;
}
#else
in vec3 position;
in vec3 facing;
out vec4 color;

void main()
{
    float covered = 1.0 - model_sunlight(position);
    if (covered <= 0.0)
        discard;
    float sun = relief_sunlit(ground_clearance(position.xy, 0.0));
    // For each pixel, since the corners of a plain's triangle may be lost in haze.
    const float USUAL_SKY = 0.95;
    vec3 normal = normalize(facing);
    vec3 without_sun = middling_ground(position, normal, 0.0, USUAL_SKY) /
                       middling_ground(position, normal, 1.0, USUAL_SKY);
    color = dimming(mix(vec3(1.0), without_sun, covered * sun));
}
#endif
