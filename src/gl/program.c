#include "gl/program.h"

#include "base/memory.h"

static const char curve_glsl[] = {
#include "curve.glsl.inc"
};

enum { MOST_PIECES = 24, LOG_SIZE = 900 };

/* Mesa compiles and bins as it draws, and crashes if an allocation fails there. */
#define DRIVER_ROOM ((size_t)96 << 20)
#define ROOM_A_TRIANGLE 384 /* Its buffers, and its bins while they wait for the rasterizer. */

/* Programs that share an edge, or draw over one another, must place a vertex alike. */
#define VERTEX_PREAMBLE "#define VERTEX\ninvariant gl_Position;\n"
#define FRAGMENT_PREAMBLE "#define FRAGMENT\n"

const char *relief_glsl_version(bool embedded)
{
    return embedded ? "#version 300 es\n"
                      "precision highp float;\n"
                      "precision highp int;\n"
                      "precision highp sampler2D;\n"
                      "precision highp isampler2D;\n"
                      "precision highp usampler2D;\n"
                      "precision highp sampler2DArray;\n"
                    : "#version 330 core\n";
}

static bool attach_stage(GLuint program, GLenum stage, const char *const *pieces,
                         relief_error *error)
{
    const char *sources[MOST_PIECES] = {
        relief_glsl_version(!epoxy_is_desktop_gl()),
        stage == GL_VERTEX_SHADER ? VERTEX_PREAMBLE : FRAGMENT_PREAMBLE, curve_glsl};
    int count = 3;
    while (*pieces && count < MOST_PIECES)
        sources[count++] = *pieces++;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, sources, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[LOG_SIZE] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ||
           relief_fail(error, RELIEF_ERROR_GRAPHICS, "a shader did not compile: %s", log);
}

static bool link_program(GLuint program, relief_error *error)
{
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[LOG_SIZE] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || relief_fail(error, RELIEF_ERROR_GRAPHICS, "a shader did not link: %s", log);
}

bool relief_gl_check_room(size_t triangles, const char *doing, relief_error *error)
{
    return relief_has_room(DRIVER_ROOM + triangles * ROOM_A_TRIANGLE) ||
           relief_fail(error, RELIEF_ERROR_MEMORY,
                       "not enough memory left for the OpenGL driver while %s", doing);
}

GLuint relief_program_create(const char *const *pieces, relief_error *error)
{
    if (!relief_gl_check_room(0, "compiling a shader", error))
        return 0;
    GLuint program = glCreateProgram();
    if (attach_stage(program, GL_VERTEX_SHADER, pieces, error) &&
        attach_stage(program, GL_FRAGMENT_SHADER, pieces, error) && link_program(program, error)) {
        relief_texture_assign_units(program);
        return program;
    }
    glDeleteProgram(program);
    return 0;
}

void relief_program_use(GLuint program, const relief_frame *frame)
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_eye"), 1, GL_FALSE,
                       frame->clip_from_eye);
    glUniform3fv(glGetUniformLocation(program, "mesh_from_eye"), 1, frame->mesh_from_eye);
    glUniform1f(glGetUniformLocation(program, "curvature"), (float)frame->curvature);
}

bool relief_gl_check_errors(const char *doing, relief_error *error)
{
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return relief_fail(error, RELIEF_ERROR_MEMORY, "not enough graphics memory while %s",
                           doing);
    return code == GL_NO_ERROR ||
           relief_fail(error, RELIEF_ERROR_GRAPHICS, "OpenGL error 0x%x while %s", code, doing);
}

bool relief_gl_check(const char *doing, relief_error *error)
{
    return relief_gl_check_errors(doing, error) && relief_gl_check_room(0, doing, error);
}
