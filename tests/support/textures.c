#include "support/textures.h"

#include "base/random.h"
#include "base/report.h"
#include "base/scalar.h"
#include "field/pixels.h"

#include <unistd.h>

relief_image *test_photo(int width, int height, bool opaque)
{
    relief_image *image = relief_image_create(width, height, 4, RELIEF_PIXEL_U8, NULL);
    assert_non_null(image);
    uint8_t *pixel = image->pixels;
    for (int j = 0; j < height; j++) {
        for (int i = 0; i < width; i++, pixel += 4) {
            uint32_t sum = 0;
            for (int size = 1; size < 200; size *= 5) {
                uint64_t seed = (uint64_t)(i / size) << 40 | (uint64_t)(j / size) << 8 | size;
                sum += relief_random_next(&seed) & 0x3f3f3f3f;
            }
            memcpy(pixel, &sum, 4);
            pixel[3] = opaque || pixel[3] > 128 ? 255 : pixel[3] < 100 ? 0 : pixel[3];
        }
    }
    return image;
}

static uint8_t *pixel_at(const relief_image *image, int column, int row)
{
    return (uint8_t *)relief_image_row(image, relief_mini(row, image->height - 1)) +
           4 * (size_t)relief_mini(column, image->width - 1);
}

static bool read_pixels(void *context, int level, relief_rect rect, uint8_t *pixels,
                        relief_error *error)
{
    test_texture *texture = context;
    texture->waiting++;
    while (texture->held)
        usleep(1000);
    texture->waiting--;
    relief_rect broken = texture->broken;
    if (texture->down)
        return relief_fail(error, RELIEF_ERROR_FILE, "photo.tif: cut short");
    if (level == 0 && rect.column < broken.column + broken.width &&
        broken.column < rect.column + rect.width && rect.row < broken.row + broken.height &&
        broken.row < rect.row + rect.height)
        return relief_fail(error, RELIEF_ERROR_FILE, "photo.tif: cut short");
    const relief_image *image = texture->levels[level];
    if (rect.column < 0 || rect.row < 0 || rect.column + rect.width > image->width ||
        rect.row + rect.height > image->height)
        abort();
    texture->pixels_read += (long long)rect.width * rect.height;
    for (int j = 0; j < rect.height; j++, pixels += 4 * (size_t)rect.width)
        memcpy(pixels, pixel_at(image, rect.column, rect.row + j), 4 * (size_t)rect.width);
    return true;
}

static void release(void *context)
{
    test_texture *texture = context;
    while (texture->level_count > 0)
        relief_image_destroy(texture->levels[--texture->level_count]);
}

static uint8_t find_value(const test_texture *texture, const relief_image *image, int i, int j,
                          int c)
{
    int level = texture->level_count;
    if (level == 0) {
        const uint8_t *pixel = pixel_at(image, i, image->height - 1 - j);
        return c == 3 ? pixel[3] : (uint8_t)lround(pixel[c] * pixel[3] / 255.0);
    }
    int sum = 1 + level % 2; /* Ties go each way in turn. */
    for (int k = 0; k < 4; k++)
        sum += pixel_at(texture->levels[level - 1], 2 * i + k % 2, 2 * j + k / 2)[c];
    return (uint8_t)(sum / 4);
}

relief_texture_source test_texture_source(test_texture *texture, const relief_image *image)
{
    for (int width = image->width, height = image->height;;
         width = (width + 1) / 2, height = (height + 1) / 2) {
        relief_image *level = relief_image_create(width, height, 4, RELIEF_PIXEL_U8, NULL);
        assert_non_null(level);
        uint8_t *out = level->pixels;
        for (int j = 0; j < height; j++)
            for (int k = 0; k < 4 * width; k++)
                *out++ = find_value(texture, image, k / 4, j, k % 4);
        texture->levels[texture->level_count++] = level;
        if (width == 1 && height == 1)
            break;
    }
    return (relief_texture_source){image->width, image->height, relief_image_is_opaque(image),
                                   read_pixels,  release,       .context = texture};
}
