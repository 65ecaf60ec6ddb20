// The passes before and after a deferred one: see high/deferred.h. With POSITIONS it stores what
// each pixel's center shows. Otherwise each fragment takes the shaded color of its pixel, or, if
// that shows other ground, of the neighbor that is nearest to it in depth.

#ifdef VERTEX
centroid out vec3 surface;
#ifdef CHUNKS
centroid out float freeboard;
#endif

void main()
{
    surface = mesh_position();
    gl_Position = clip_from_eye * vec4(fallen(surface), 1.0);
#ifdef CHUNKS
    freeboard = freeboard_at(surface);
#endif
}
#else
centroid in vec3 surface;
#ifdef CHUNKS
centroid in float freeboard;
#endif
out vec4 color;

#ifdef POSITIONS
void main()
{
#ifdef CHUNKS
    if (freeboard < 0.0)
        discard;
#endif
    color = vec4(surface, 1.0);
}
#else
uniform sampler2D source; // Shaded. Its last is the depth, or 0 where there is no ground.
uniform vec4 depth_axis;

void main()
{
    float depth = dot(depth_axis, vec4(fallen(surface), 1.0));
    ivec2 last = textureSize(source, 0) - 1;
    color = vec4(1.0);
    float least_gap = 1e30;
    ivec2 offset = ivec2(0);
    int tried = 0;
    do {
        ivec2 texel = ivec2(gl_FragCoord.xy) + offset;
        vec4 found = texelFetch(source, clamp(texel, ivec2(0), last), 0);
        float gap = found.a > 0.0 ? abs(found.a - depth) : 1e29;
        color.rgb = gap < least_gap ? found.rgb : color.rgb;
        least_gap = min(gap, least_gap);
        offset = tried == 0 ? ivec2(0, -1) : ivec2(-offset.y, offset.x);
    } while (++tried < 5 && least_gap > 0.03 * depth);
    if (least_gap >= 1e29)
        discard;
}
#endif
#endif
