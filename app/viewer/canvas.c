#include "viewer/canvas.h"

#include "io/paths.h"

#include <epoxy/gl.h>
#include <locale.h>
#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Glyphs are drawn once, as they are first needed, into a square of cells in a texture. */
enum { ATLAS_CELLS = 16, MOST_GLYPHS = ATLAS_CELLS * ATLAS_CELLS, LARGEST_CELL = 128 };
enum { MOST_VERTICES = 6 * 1024, LARGEST_FONT_FILE = 16 << 20, REPLACEMENT_CHARACTER = 0xfffd };

typedef struct vertex {
    float x, y, texel_x, texel_y;
    float offset_x, offset_y, half_width, half_height;
    float radius;
    rgba color;
} vertex;

typedef struct glyph {
    int code, size;
    int left, top, width, height; /* Of its ink, from the pen on the baseline. */
} glyph;

struct canvas {
    char *font_file;
    stbtt_fontinfo font;
    locale_t utf8;
    GLuint program, vertex_array, buffer, atlas;
    int cell;
    glyph glyphs[MOST_GLYPHS];
    int glyph_count;
    vertex vertices[MOST_VERTICES];
    int vertex_count;
};

static void attach_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool create_program(canvas *self, relief_error *error)
{
    static const char vertex_source[] = {
#include "canvas.vert.glsl.inc"
    };
    static const char fragment_source[] = {
#include "canvas.frag.glsl.inc"
    };
    self->program = glCreateProgram();
    attach_shader(self->program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(self->program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(self->program);
    GLint linked = 0;
    char log[512] = "";
    glGetProgramiv(self->program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(self->program, sizeof log, NULL, log);
    return linked || relief_fail(error, RELIEF_ERROR_GRAPHICS, "the overlay's shaders: %s", log);
}

static void create_vertex_array(canvas *self)
{
    glGenTextures(1, &self->atlas);
    glGenBuffers(1, &self->buffer);
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    /* NOLINTBEGIN(performance-no-int-to-ptr): OpenGL takes offsets as pointers. */
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offsetof(vertex, x));
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex),
                          (void *)offsetof(vertex, offset_x));
    glVertexAttribPointer(2, 1, GL_FLOAT, GL_FALSE, sizeof(vertex),
                          (void *)offsetof(vertex, radius));
    glVertexAttribIPointer(3, 1, GL_UNSIGNED_INT, sizeof(vertex), (void *)offsetof(vertex, color));
    /* NOLINTEND(performance-no-int-to-ptr) */
    for (GLuint k = 0; k < 4; k++)
        glEnableVertexAttribArray(k);
    glBindVertexArray(0);
}

static bool load_font(canvas *self, relief_error *error)
{
    self->font_file = relief_file_read(RELIEF_FONT, LARGEST_FONT_FILE, NULL, error);
    if (!self->font_file || !stbtt_InitFont(&self->font, (unsigned char *)self->font_file, 0))
        return relief_fail(error, RELIEF_ERROR_UNSUPPORTED,
                           "%s: the viewer's font cannot be read; install fonts-dejavu-core",
                           RELIEF_FONT);
    self->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return self->utf8 || relief_fail_file(error, "the C.UTF-8 locale");
}

canvas *canvas_create(relief_error *error)
{
    canvas *self = calloc(1, sizeof *self);
    if (!self) {
        relief_fail_memory(error);
        return NULL;
    }
    create_vertex_array(self);
    if (load_font(self, error) && create_program(self, error))
        return self;
    canvas_destroy(self);
    return NULL;
}

void canvas_destroy(canvas *self)
{
    if (!self)
        return;
    glDeleteProgram(self->program);
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->buffer);
    glDeleteTextures(1, &self->atlas);
    if (self->utf8)
        freelocale(self->utf8);
    free(self->font_file);
    free(self);
}

void canvas_begin(canvas *self, int width, int height, int largest_text)
{
    glViewport(0, 0, width, height);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "picture_size"), (float)width, (float)height);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBindTexture(GL_TEXTURE_2D, self->atlas);
    /* A multiple of four bytes, as OpenGL expects of rows. */
    int cell = largest_text < LARGEST_CELL - 8 ? (largest_text + 8) & ~3 : LARGEST_CELL;
    if (cell != self->cell) {
        self->cell = cell;
        self->glyph_count = 0;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_CELLS * cell, ATLAS_CELLS * cell, 0, GL_RED,
                     GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
}

static void flush(canvas *self)
{
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(vertex) * self->vertex_count, self->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, self->vertex_count);
    self->vertex_count = 0;
}

void canvas_end(canvas *self)
{
    flush(self);
    glBindVertexArray(0);
    glUseProgram(0);
    glDisable(GL_BLEND);
}

/* A rectangle around `middle`, turned by an angle. `margin` leaves room for a soft edge. */
static void add_rectangle(canvas *self, vertex middle, double radians, float margin)
{
    static const float corners[6][2] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
    if (self->vertex_count == MOST_VERTICES)
        flush(self);
    float cosine = (float)cos(radians);
    float sine = (float)sin(radians);
    for (int k = 0; k < 6; k++) {
        vertex corner = middle;
        corner.offset_x = corners[k][0] * (middle.half_width + margin);
        corner.offset_y = corners[k][1] * (middle.half_height + margin);
        corner.x += corner.offset_x * cosine - corner.offset_y * sine;
        corner.y += corner.offset_x * sine + corner.offset_y * cosine;
        corner.texel_x += corner.offset_x;
        corner.texel_y += corner.offset_y;
        self->vertices[self->vertex_count++] = corner;
    }
}

static vertex middle_of(double left, double top, double width, double height, double radius,
                        rgba color)
{
    return (vertex){.x = (float)(left + width / 2),
                    .y = (float)(top + height / 2),
                    .half_width = (float)(width / 2),
                    .half_height = (float)(height / 2),
                    .radius = (float)radius,
                    .color = color};
}

void canvas_box(canvas *self, double left, double top, double width, double height,
                double corner_radius, rgba color)
{
    add_rectangle(self, middle_of(left, top, width, height, corner_radius, color), 0, 1);
}

void canvas_line(canvas *self, double from_x, double from_y, double to_x, double to_y,
                 double thickness, rgba color)
{
    double length = hypot(to_x - from_x, to_y - from_y);
    vertex middle = middle_of((from_x + to_x - length) / 2, (from_y + to_y - thickness) / 2, length,
                              thickness, 0, color);
    add_rectangle(self, middle, atan2(to_y - from_y, to_x - from_x), 1);
}

static float font_scale(const canvas *self, int size)
{
    return stbtt_ScaleForPixelHeight(&self->font, (float)size);
}

/* The glyph's cell in the atlas. */
static int find_glyph(canvas *self, int code, int size)
{
    for (int k = 0; k < self->glyph_count; k++)
        if (self->glyphs[k].code == code && self->glyphs[k].size == size)
            return k;
    if (self->glyph_count == MOST_GLYPHS) {
        flush(self);
        self->glyph_count = 0;
    }
    int index = self->glyph_count++;
    int cell = self->cell;
    float scale = font_scale(self, size);
    int box[4] = {0};
    stbtt_GetCodepointBitmapBox(&self->font, code, scale, scale, box, box + 1, box + 2, box + 3);
    glyph *made = &self->glyphs[index];
    *made = (glyph){code,
                    size,
                    box[0],
                    box[1],
                    (int)fmin(box[2] - box[0], cell),
                    (int)fmin(box[3] - box[1], cell)};
    unsigned char ink[LARGEST_CELL * LARGEST_CELL] = {0};
    stbtt_MakeCodepointBitmap(&self->font, ink, made->width, made->height, cell, scale, scale,
                              code);
    glTexSubImage2D(GL_TEXTURE_2D, 0, index % ATLAS_CELLS * cell, index / ATLAS_CELLS * cell, cell,
                    cell, GL_RED, GL_UNSIGNED_BYTE, ink);
    return index;
}

/* Reads the glyph at text[*at], moves past it, and adds its width to `pen`. */
static int take_glyph(const canvas *self, int size, const char *text, size_t *at, double *pen)
{
    wchar_t code = 0;
    locale_t previous = uselocale(self->utf8);
    size_t bytes = mbrtowc(&code, text + *at, strnlen(text + *at, 4), &(mbstate_t){0});
    uselocale(previous);
    bool valid = bytes >= 1 && bytes <= 4;
    code = valid ? code : REPLACEMENT_CHARACTER;
    *at += valid ? bytes : 1;
    int advance = 0;
    stbtt_GetCodepointHMetrics(&self->font, (int)code, &advance, NULL);
    *pen += roundf((float)advance * font_scale(self, size));
    return (int)code;
}

double canvas_text(canvas *self, double left, double top, int size, const char *text, size_t length,
                   rgba color)
{
    int ascent = 0;
    stbtt_GetFontVMetrics(&self->font, &ascent, NULL, NULL);
    double baseline = round(top + (float)ascent * font_scale(self, size));
    double pen = 0;
    for (size_t at = 0; at < length;) {
        double x = round(left) + pen;
        int index = find_glyph(self, take_glyph(self, size, text, &at, &pen), size);
        const glyph *ink = &self->glyphs[index];
        vertex middle =
            middle_of(x + ink->left, baseline + ink->top, ink->width, ink->height, -1, color);
        int row = index / ATLAS_CELLS;
        middle.texel_x = (float)(index % ATLAS_CELLS * self->cell) + middle.half_width;
        middle.texel_y = (float)(row * self->cell) + middle.half_height;
        add_rectangle(self, middle, 0, 0);
    }
    return pen;
}

double canvas_measure(const canvas *self, int size, const char *text, size_t length)
{
    double pen = 0;
    for (size_t at = 0; at < length;)
        take_glyph(self, size, text, &at, &pen);
    return pen;
}

size_t canvas_wrap(const canvas *self, int size, const char *text, double width)
{
    size_t after_space = 0;
    size_t at = 0;
    for (double pen = 0; text[at];) {
        size_t before = at;
        if (take_glyph(self, size, text, &at, &pen) == ' ')
            after_space = at;
        else if (pen > width && before > 0)
            return after_space ? after_space : before;
    }
    return at;
}
