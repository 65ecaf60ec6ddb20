/* Slopes are from Horn, "Hill Shading and the Reflectance Map" (1981), as gdaldem's are. Along the
 * edges, differences are taken to one side. */
#include "shading/maps.h"

#include "shading/horizon.h"

#include <math.h>

enum { RUN = 1024 };

static inline void store_spaced(const float *restrict shares, int count, relief_pixel_type type,
                                void *row, size_t at, size_t stride)
{
    if (type == RELIEF_PIXEL_U8) {
        uint8_t *out = (uint8_t *)row + at;
        FOR_LANES (k, count)
            out[k * stride] = (uint8_t)(int)(shares[k] * 255 + 0.5F);
    } else if (type == RELIEF_PIXEL_U16) {
        uint16_t *out = (uint16_t *)row + at;
        FOR_LANES (k, count)
            out[k * stride] = (uint16_t)(int)(shares[k] * 65535 + 0.5F);
    } else {
        float *out = (float *)row + at;
        FOR_LANES (k, count)
            out[k * stride] = shares[k];
    }
}

/* Writes shares from 0 to 1 to one channel of a run of pixels. */
static void store_shares(const float *shares, int count, relief_image *image, int row, int column,
                         int channel)
{
    void *pixels = relief_image_row(image, image->height - 1 - row);
    size_t channels = (size_t)image->channels;
    if (channels == 1)
        store_spaced(shares, count, image->type, pixels, (size_t)column, 1);
    else
        store_spaced(shares, count, image->type, pixels, column * channels + channel, channels);
}

typedef struct rows {
    const float *south, *middle, *north;
    float per_x, per_y; /* From a sum of four differences to a slope. */
} rows;

static inline void find_slope(const rows *at, int west, int i, int east, float *to_east,
                              float *to_north)
{
    *to_east = ((at->south[east] - at->south[west]) + (at->north[east] - at->north[west]) +
                2 * (at->middle[east] - at->middle[west])) *
               at->per_x;
    *to_north = ((at->north[west] - at->south[west]) + (at->north[east] - at->south[east]) +
                 2 * (at->north[i] - at->south[i])) *
                at->per_y;
}

static void find_slopes(const relief_field *field, int j, int first, int count,
                        float *restrict east, float *restrict north)
{
    int below = relief_maxi(j - 1, 0);
    int above = relief_mini(j + 1, field->height - 1);
    double cell[2];
    relief_field_row_cell(field, j, cell);
    const rows at = {relief_field_row(field, below), relief_field_row(field, j),
                     relief_field_row(field, above), (float)(1 / (8 * cell[0])),
                     (float)(1 / (4 * (above - below) * cell[1]))};
    int last = field->width - 1;
    int end = relief_mini(first + count, last);
#pragma omp simd
    for (int i = relief_maxi(first, 1); i < end; i++)
        find_slope(&at, i - 1, i, i + 1, &east[i - first], &north[i - first]);
    if (first == 0) {
        find_slope(&at, 0, 0, 1, east, north);
        east[0] *= 2;
    }
    if (first + count > last) {
        find_slope(&at, last - 1, last, last, &east[count - 1], &north[count - 1]);
        east[count - 1] *= 2;
    }
}

static void level_water(const float *heights, float water, int count, float *restrict east,
                        float *restrict north)
{
    FOR_LANES (k, count) {
        east[k] = heights[k] <= water ? 0 : east[k];
        north[k] = heights[k] <= water ? 0 : north[k];
    }
}

void RELIEF_KERNEL(relief_gradient_rows)(const relief_field *field,
                                         const relief_gradient_map *wanted, int first, int end,
                                         relief_image *image)
{
    float sun_x = (float)wanted->sun.x;
    float sun_y = (float)wanted->sun.y;
    float sun_z = (float)wanted->sun.z;
    float green = wanted->green_down ? 0.5F : -0.5F;
    float per_degree = image->type == RELIEF_PIXEL_F32 ? 1 : 1.0F / 90;
    float planes[3][RUN];
    float *east = planes[0];
    float *north = planes[1];
    for (int j = first; j < end; j++) {
        for (int i = 0; i < field->width; i += RUN) {
            int count = relief_mini(RUN, field->width - i);
            find_slopes(field, j, i, count, east, north);
            if (!isnan(wanted->water))
                level_water(relief_field_row(field, j) + i, wanted->water, count, east, north);
            if (wanted->map == RELIEF_MAP_SLOPE) {
                FOR_LANES (k, count) {
                    float rise = sqrtf(east[k] * east[k] + north[k] * north[k]);
                    east[k] = relief_slope_degrees(rise) * per_degree;
                }
            } else if (wanted->map == RELIEF_MAP_HILLSHADE) {
                /* The darkest is 1 of 255, which leaves 0 for voids. */
                FOR_LANES (k, count) {
                    float facing = (sun_z - east[k] * sun_x - north[k] * sun_y) /
                                   sqrtf(1 + east[k] * east[k] + north[k] * north[k]);
                    east[k] = relief_mixf(1.0F / 255, 1, relief_saturate(facing));
                }
            } else {
                FOR_LANES (k, count) {
                    float up = 1 / sqrtf(1 + east[k] * east[k] + north[k] * north[k]);
                    east[k] = relief_saturate(0.5F - 0.5F * east[k] * up);
                    north[k] = relief_saturate(0.5F + green * north[k] * up);
                    planes[2][k] = 0.5F + 0.5F * up;
                }
            }
            for (int c = 0; c < (wanted->map == RELIEF_MAP_NORMAL ? 3 : 1); c++)
                store_shares(planes[c], count, image, j, i, c);
        }
    }
}

static void load_shares(const relief_shares *source, size_t at, int count, float *restrict out)
{
    if (source->clearance)
        FOR_LANES (k, count)
            out[k] = relief_sunlit(source->clearance[at + k]);
    if (source->open)
        FOR_LANES (k, count)
            out[k] = (float)source->open[at + k] / OPEN_SKY;
    if (source->floats)
        FOR_LANES (k, count)
            out[k] = relief_saturate(source->floats[at + k]);
}

void RELIEF_KERNEL(relief_share_rows)(const relief_shares *source, int first, int end,
                                      relief_image *image)
{
    float shares[RUN] = {0};
    for (int row = first; row < end; row++) {
        for (int i = 0; i < image->width; i += RUN) {
            int count = relief_mini(RUN, image->width - i);
            size_t at = (size_t)row * (size_t)image->width + (size_t)i;
            load_shares(source, at, count, shares);
            store_shares(shares, count, image, row, i, 0);
        }
    }
}
