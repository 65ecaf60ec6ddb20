// The ground under an opaque, unlit draped image. It may have HAZE defined.

#ifdef VERTEX
out vec2 texel;
#ifdef HAZE
out ViewRay view;
#endif

void main()
{
    vec3 position = mesh_position();
    texel = drape_place(position.xy);
    gl_Position = clip_from_eye * vec4(fallen(position), 1.0);
#ifdef HAZE
    view = view_ray(position);
#endif
}
#else
in vec2 texel;
#ifdef HAZE
in ViewRay view;
#endif
out vec4 color;

void main()
{
#ifdef MOST_TAPS
    color = fetch_drape(texel, dFdx(texel), dFdy(texel), 0.0);
#else
    color = texture(drape, texel);
#endif
#ifdef HAZE
    color.rgb = seen_along(view, color.rgb * color.rgb, 0.0);
#endif
    color.rgb = emit(color.rgb);
}
#endif
