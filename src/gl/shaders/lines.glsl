// Lines of one color. Core OpenGL draws them a pixel wide, so each further instance is nudged
// aside.

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
uniform mat4 clip_from_eye;
uniform vec3 mesh_from_eye;
uniform vec2 pixel; // Its size in clip space.

void main()
{
    gl_Position = clip_from_eye * vec4(fallen(vertex.xyz + mesh_from_eye), 1.0);
    gl_Position.xy += vec2(gl_InstanceID & 1, gl_InstanceID >> 1) * pixel * gl_Position.w;
}
#else
uniform vec4 ink;
out vec4 color;

void main()
{
    color = ink;
}
#endif
