#include "gl/high/look_textures.h"

#include "base/memory.h"
#include "gl/program.h"
#include "shading/texels.h"

enum { MOST_IMAGE_TEXELS = 4096, MOST_MASK_TEXELS = 8193, NONE = -1 };

/* One level of one layer of the active array, and what fills it. */
typedef struct sheet {
    int layer, level, width, height;
    relief_patch first;           /* Its south-west texel, and the steps from there. */
    const relief_mipmap *pattern; /* Or else the sources. */
    relief_texel_source sources[4];
} sheet;

typedef struct filling {
    const relief_painter *painter;
    const relief_frame *frame;
    relief_canvas *canvas;
} filling;

static void fill(const filling *work, const sheet *target)
{
    glPixelStorei(GL_UNPACK_ROW_LENGTH, PATCH_SIDE);
    for (int row = 0; row < target->height; row += PATCH_INNER) {
        for (int column = 0; column < target->width; column += PATCH_INNER) {
            relief_patch patch = target->first;
            patch.x += (column - 1) * patch.step_x;
            patch.y += (row - 1) * patch.step_y;
            uint8_t texels[PATCH_SIDE][PATCH_SIDE][4];
            if (target->pattern)
                relief_pattern_texels(target->pattern, &patch, work->frame->job, work->canvas,
                                      (uint8_t *)texels);
            else
                relief_mipmap_texels(target->sources, &patch, work->frame->job, work->canvas,
                                     (uint8_t *)texels);
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, target->level, column, row, target->layer,
                            relief_mini(PATCH_INNER, target->width - column),
                            relief_mini(PATCH_INNER, target->height - row), 1, GL_RGBA,
                            GL_UNSIGNED_BYTE, texels[1][1]);
        }
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

/* With all of its levels. */
static bool make_array(const filling *work, GLuint *texture, relief_texture_unit unit, GLint wrap,
                       const int size[3], relief_error *error)
{
    relief_texture_bind(texture, unit, GL_LINEAR_MIPMAP_LINEAR, wrap);
    float anisotropy = work->frame->driver->anisotropy;
    if (anisotropy > 1 && wrap == GL_REPEAT)
        glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    for (int level = 0; (size[0] | size[1]) >> level; level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, relief_maxi(size[0] >> level, 1),
                     relief_maxi(size[1] >> level, 1), size[2], 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return relief_gl_check("making room for the look's images", error);
}

/* One copy of a repeating mipmap over a square of that many texels. */
static sheet repeating_sheet(const relief_mipmap *mipmap, int layer, int level, int texels)
{
    double step_x = mipmap->step_x * mipmap->levels[0].width / texels;
    double step_y = mipmap->step_y * mipmap->levels[0].height / texels;
    return (sheet){
        .layer = layer,
        .level = level,
        .width = texels,
        .height = texels,
        .first = {mipmap->west + step_x / 2, mipmap->south + step_y / 2, step_x, step_y}};
}

static bool make_patterns(relief_look_textures *textures, const filling *work, relief_error *error)
{
    const int size[] = {PATTERN_TEXELS, PATTERN_TEXELS, PATTERN_COUNT};
    if (!make_array(work, &textures->patterns, UNIT_PATTERNS, GL_REPEAT, size, error))
        return false;
    for (int layer = 0; layer < PATTERN_COUNT; layer++) {
        const relief_mipmap *pattern = &work->painter->patterns[layer];
        for (int level = 0; PATTERN_TEXELS >> level; level++) {
            sheet target = repeating_sheet(pattern, layer, level, PATTERN_TEXELS >> level);
            target.pattern = pattern;
            fill(work, &target);
        }
    }
    return true;
}

static bool make_images(relief_look_textures *textures, const filling *work, relief_error *error)
{
    const relief_channels *images = work->painter->images;
    int count = 0;
    int side = 0;
    for (int rule = 0; rule < RELIEF_MAX_LAYERS; rule++) {
        const relief_image *source = &images[rule].source;
        textures->image_layers[rule] = source->pixels ? count++ : NONE;
        side = relief_maxi(side, relief_maxi(source->width, source->height));
    }
    side = relief_mini(side, relief_mini(MOST_IMAGE_TEXELS, work->frame->driver->most_side));
    textures->image_texels = side;
    if (count == 0)
        return true;
    const int size[] = {side, side, count};
    if (!make_array(work, &textures->images, UNIT_LAYER_IMAGES, GL_REPEAT, size, error))
        return false;
    for (int rule = 0; rule < RELIEF_MAX_LAYERS; rule++) {
        if (textures->image_layers[rule] == NONE)
            continue;
        relief_mipmap laid[4];
        for (int c = 0; c < 4; c++) {
            laid[c] = images[rule].mipmaps[c];
            laid[c].step_x = laid[c].step_y = 1;
        }
        sheet target = repeating_sheet(laid, textures->image_layers[rule], 0, side);
        for (int c = 0; c < 4; c++)
            target.sources[c].mipmap = &laid[c];
        fill(work, &target);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    return true;
}

/* Widens `size` to hold these maps. If there are any, it gives them two more layers. */
static int add_layers(int size[3], const relief_channels *maps, int count)
{
    int widest = 0;
    for (int k = 0; k < count; k++) {
        widest = relief_maxi(widest, maps[k].source.width);
        size[1] = relief_maxi(size[1], maps[k].source.height);
    }
    size[0] = relief_maxi(size[0], widest);
    size[2] += widest > 0 ? 2 : 0;
    return widest > 0 ? size[2] - 2 : NONE;
}

static bool make_masks(relief_look_textures *textures, const filling *work, relief_error *error)
{
    const relief_painter *painter = work->painter;
    int size[] = {2, 2, 0};
    textures->mask_layer = add_layers(size, painter->masks, RELIEF_MAX_LAYERS);
    textures->splat_layer = add_layers(size, painter->splats, RELIEF_MAX_LAYERS / 4);
    if (size[2] == 0)
        return true;
    for (int axis = 0; axis < 2; axis++)
        size[axis] =
            relief_mini(size[axis], relief_mini(MOST_MASK_TEXELS, work->frame->driver->most_side));
    if (!make_array(work, &textures->masks, UNIT_LAYER_MASKS, GL_CLAMP_TO_EDGE, size, error))
        return false;
    relief_terrain_shape shape = relief_terrain_get_shape(work->frame->terrain);
    sheet target = {.width = size[0],
                    .height = size[1],
                    .first = {0, 0, (shape.width - 1) * shape.cell_x / (size[0] - 1),
                              (shape.height - 1) * shape.cell_y / (size[1] - 1)}};
    for (; target.layer < size[2]; target.layer++) {
        int half = target.layer % 2;
        const relief_channels *splat = &painter->splats[half];
        for (int c = 0; c < 4; c++) {
            const relief_mipmap *mask = painter->masks[4 * half + c].mipmaps;
            bool inverted = c == 0 && splat->source.pixels && splat->source.channels < 3;
            target.sources[c] = target.layer - half == textures->mask_layer
                                    ? (relief_texel_source){mask, mask->level_count ? 0 : 255}
                                    : (relief_texel_source){&splat->mipmaps[c], inverted ? 255 : 0};
        }
        fill(work, &target);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    return true;
}

static uint32_t revision_of_images(const relief_painter *painter)
{
    uint32_t sum = 0;
    for (int k = 0; k < RELIEF_MAX_LAYERS; k++)
        sum += painter->images[k].revision + painter->masks[k].revision +
               painter->splats[k / 4].revision;
    return sum;
}

bool relief_look_textures_prepare(relief_look_textures *textures, const relief_painter *painter,
                                  const relief_frame *frame, relief_error *error)
{
    uint32_t revision = revision_of_images(painter);
    if (textures->current && textures->revision == revision)
        return true;
    filling work = {painter, frame,
                    relief_job_allocate_zeroed(frame->job, 1, sizeof *work.canvas, error)};
    bool done = work.canvas && (textures->patterns || make_patterns(textures, &work, error)) &&
                make_images(textures, &work, error) && make_masks(textures, &work, error);
    relief_free(work.canvas);
    textures->current = true;
    textures->revision = revision;
    if (!done)
        relief_look_textures_release(textures);
    return done;
}

void relief_look_textures_use(const relief_look_textures *textures)
{
    relief_texture_use(textures->patterns, UNIT_PATTERNS);
    if (textures->images)
        relief_texture_use(textures->images, UNIT_LAYER_IMAGES);
    if (textures->masks)
        relief_texture_use(textures->masks, UNIT_LAYER_MASKS);
}

void relief_look_textures_release(relief_look_textures *textures)
{
    const GLuint all[] = {textures->patterns, textures->images, textures->masks};
    glDeleteTextures(RELIEF_COUNT_OF(all), all);
    *textures = (relief_look_textures){0};
}
