#include "terrain_files.h"

relief_field *read_terrain(const char *path, const relief_read_options *options)
{
    relief_error error;
    relief_field *field = relief_field_read(&path, 1, options, NULL, &error);
    assert_ok(field, error);
    return field;
}

void write_terrain(const relief_field *field, const char *path)
{
    relief_error error;
    assert_ok(relief_field_write(field, path, NULL, NULL, &error), error);
}

void expect_refusal(const char *path, const relief_read_options *options, relief_status status,
                    const char *cause)
{
    relief_error error;
    require(!relief_field_read(&path, 1, options, NULL, &error), "%s was read", path);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
    assert_int_equal(error.status, status);
}

void expect_terrain(relief_field *found, const relief_field *expected, double tolerance)
{
    require(found && found->width == expected->width && found->height == expected->height,
            "the size differs");
    assert_near(found->cell_x / expected->cell_x, 1, 1e-9);
    assert_near(found->cell_y / expected->cell_y, 1, 1e-9);
    assert_near(found->place.x, expected->place.x, 1e-7);
    assert_near(found->place.y, expected->place.y, 1e-7);
    assert_near(found->place.step_y, expected->place.step_y, 1e-12);
    assert_string_equal(found->place.crs ? found->place.crs : "",
                        expected->place.crs ? expected->place.crs : "");
    for (size_t k = 0; k < relief_field_samples(found); k++)
        if (!isnan(found->heights[k]) || !isnan(expected->heights[k]))
            assert_near(found->heights[k], expected->heights[k], tolerance);
    relief_field_destroy(found);
}

float summit_at(int column, int row)
{
    double x = (double)column / SUMMIT_WIDTH - 0.25;
    double y = (double)row / SUMMIT_HEIGHT - 0.25;
    return roundf((float)(100 + 300 * exp(-(x * x + y * y) / 0.09)));
}

void write_summit(const char *path, double factor, double offset, const relief_place *place)
{
    float heights[SUMMIT_HEIGHT][SUMMIT_WIDTH];
    for (int row = 0; row < SUMMIT_HEIGHT; row++)
        for (int column = 0; column < SUMMIT_WIDTH; column++)
            heights[row][column] = (float)(summit_at(column, row) * factor + offset);
    const relief_place utm = {500005, 5299525, 10, 10, .crs = (char *)"EPSG:32632"};
    relief_image image = {SUMMIT_WIDTH,     SUMMIT_HEIGHT, 1,
                          RELIEF_PIXEL_F32, heights,       place ? *place : utm};
    relief_error error;
    assert_ok(relief_image_write(&image, path, NULL, &error), error);
}

size_t expect_summit(const char *path, const relief_read_options *options, double factor,
                     double offset, double cell)
{
    relief_field *field = read_terrain(path, options);
    require(field->width == SUMMIT_WIDTH && field->height == SUMMIT_HEIGHT, "%s is %dx%d", path,
            field->width, field->height);
    require(cell == 0 || fabs(field->cell_x / cell - 1) < 0.01, "%s has cells of %g", path,
            field->cell_x);
    size_t voids = 0;
    for (int k = 0; k < SUMMIT_WIDTH * SUMMIT_HEIGHT; k++) {
        div_t at = div(k, SUMMIT_WIDTH);
        double height = relief_field_row(field, SUMMIT_HEIGHT - 1 - at.quot)[at.rem];
        double expected = summit_at(at.rem, at.quot) * factor + offset;
        voids += isnan(height) != 0;
        require(!(fabs(height - expected) > 0.06), "%s has %g for %g", path, height, expected);
    }
    relief_field_destroy(field);
    return voids;
}
