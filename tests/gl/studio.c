#include "studio.h"

static relief_headless *context;

int studio_enter_context(void **state)
{
    (void)state;
    /* Mesa would otherwise hand out a later version, and accept what 3.3 lacks. */
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
    relief_error error;
    context = relief_headless_create(&error);
    assert_ok(context && relief_headless_use(context, STUDIO_WIDTH, STUDIO_HEIGHT, &error), error);
    return 0;
}

int studio_leave_context(void **state)
{
    (void)state;
    relief_headless_destroy(context);
    return 0;
}

relief_field *studio_place(relief_field *field)
{
    relief_place place = {
        .step_x = field->cell_x, .step_y = field->cell_y, .crs = (char[]){"EPSG:32632"}};
    assert_true(relief_place_copy(&field->place, &place, NULL));
    return field;
}

static studio add_renderer(studio set, const relief_look *look)
{
    relief_error error;
    set.renderer = relief_renderer_create(set.lod, NULL, &error);
    assert_ok(set.renderer && (!look || relief_renderer_set_look(set.renderer, look, &error)),
              error);
    return set;
}

studio studio_open(relief_field *field, const relief_look *look)
{
    relief_error error;
    studio set = {field, .lod = relief_lod_create(field, NULL, &error)};
    assert_ok(set.lod, error);
    return add_renderer(set, look);
}

studio studio_open_streamed(relief_field *field, const relief_look *look)
{
    studio set = {field, .source = calloc(1, sizeof(test_streamed))};
    require(set.source, "no memory");
    set.source->field = field;
    relief_terrain_source source = test_streamed_source(set.source, true);
    relief_error error;
    relief_terrain *terrain = relief_terrain_stream(&source, 200, NULL, &error);
    set.lod = terrain ? relief_lod_create_on(terrain, &error) : NULL;
    assert_ok(set.lod, error);
    return add_renderer(set, look);
}

void studio_close(studio *set)
{
    relief_terrain *streamed = set->source ? relief_lod_terrain(set->lod) : NULL;
    relief_renderer_destroy(set->renderer);
    relief_lod_destroy(set->lod);
    relief_terrain_destroy(streamed);
    free(set->source);
    relief_field_destroy(set->field);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

relief_image *studio_capture(studio *set, const relief_view *view,
                             const relief_draw_options *options, relief_image **depth)
{
    relief_error error;
    relief_image *color =
        relief_image_create(view->width, view->height, 4, RELIEF_PIXEL_U8, &error);
    assert_ok(color, error);
    if (depth)
        *depth = relief_image_create(view->width, view->height, 1, RELIEF_PIXEL_F32, &error);
    assert_ok(!depth || *depth, error);
    assert_ok(relief_renderer_capture(set->renderer, view, options, color, depth ? *depth : NULL,
                                      NULL, &error),
              error);
    return color;
}

int studio_count_changes(const relief_image *first, const relief_image *second, int tolerance)
{
    const uint8_t *a = first->pixels;
    const uint8_t *b = second->pixels;
    int changes = 0;
    for (int k = 0; k < 4 * first->width * first->height; k += 4) {
        bool changed = false;
        for (int channel = k; channel < k + 4; channel++)
            changed |= abs(a[channel] - b[channel]) > tolerance;
        changes += changed;
    }
    return changes;
}

uint64_t studio_hash_state(void)
{
    static const GLenum names[] = {GL_ACTIVE_TEXTURE,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_BLEND,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_ALPHA,
                                   GL_COLOR_CLEAR_VALUE,
                                   GL_COLOR_WRITEMASK,
                                   GL_CULL_FACE,
                                   GL_CURRENT_PROGRAM,
                                   GL_DEPTH_CLEAR_VALUE,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_WRITEMASK,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_FRAMEBUFFER_SRGB,
                                   GL_DEPTH_CLAMP,
                                   GL_POLYGON_OFFSET_FILL,
                                   GL_FRONT_FACE,
                                   GL_PACK_ROW_LENGTH,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_POLYGON_MODE,
                                   GL_POLYGON_OFFSET_FACTOR,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_SCISSOR_TEST,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_VIEWPORT,
                                   GL_CLIP_DEPTH_MODE};
    GLfloat values[sizeof names / sizeof *names][4] = {{0}};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        glGetFloatv(names[k], values[k]);
    return test_hash(values, sizeof values);
}
