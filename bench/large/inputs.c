#include "inputs.h"

#include "io/output/pending.h"

#define TILE_FILE "large-tile.tif"

static int mirror(int index)
{
    return index <= SQUARE ? index : PERIOD - index;
}

double inputs_write_tile(const char *real)
{
    relief_error error;
    relief_field *ground =
        real ? bench_read(real) : bench_generate(RELIEF_GENERATOR_WILDS, SQUARE + 1);
    bench_require(
        (ground->width > SQUARE && ground->height > SQUARE) ||
            relief_fail(&error, RELIEF_ERROR_DATA, "%s: under %d samples a side", real, SQUARE + 1),
        &error);
    double cell = round(sqrt(ground->cell_x * ground->cell_y));
    relief_field *tile = relief_field_create(PERIOD, PERIOD, cell, cell, &error);
    bench_require(tile, &error);
    /* The north-east of it, which in the Himalaya has the mountains. */
    int west = ground->width - SQUARE - 1;
    int south = ground->height - SQUARE - 1;
    for (int j = 0; j < PERIOD; j++)
        for (int i = 0; i < PERIOD; i++)
            relief_field_row(tile, j)[i] =
                relief_field_row(ground, south + mirror(j))[west + mirror(i)];
    bench_require(relief_field_write(tile, "floats.tif", NULL, NULL, &error), &error);
    BENCH_COMMAND(1, "gdal_translate", "-q", "-ot", "Int16", "-co", "TILED=YES", "floats.tif",
                  TILE_FILE);
    remove("floats.tif");
    relief_field_destroy(tile);
    relief_field_destroy(ground);
    return cell;
}

/* The first tile lies in the south-west corner, so that all sizes have the same ground there. */
void inputs_write_mosaic(const char *vrt, int side, double cell)
{
    relief_error error;
    relief_output output;
    bench_require(relief_output_open(&output, vrt, &error), &error);
    fprintf(output.stream,
            "<VRTDataset rasterXSize='%d' rasterYSize='%d'>"
            "<GeoTransform>1e5,%g,0,2e7,0,-%g</GeoTransform>"
            "<VRTRasterBand dataType='Int16'><UnitType>m</UnitType>\n",
            side, side, cell, cell);
    for (int top = side - PERIOD; top > -PERIOD; top -= PERIOD)
        for (int left = 0; left < side; left += PERIOD)
            fprintf(output.stream,
                    "<SimpleSource><SourceFilename relativeToVRT='1'>" TILE_FILE "</SourceFilename>"
                    "<SrcRect xOff='0' yOff='0' xSize='%d' ySize='%d'/>"
                    "<DstRect xOff='%d' yOff='%d' xSize='%d' ySize='%d'/></SimpleSource>\n",
                    PERIOD, PERIOD, left, top, PERIOD, PERIOD);
    fputs("</VRTRasterBand></VRTDataset>\n", output.stream);
    bench_require(relief_output_finish(&output, 1, true, &error), &error);
}

void inputs_write_tiff(const char *tiff, int side, double cell)
{
    inputs_write_mosaic("scratch.vrt", side, cell);
    BENCH_COMMAND(1, "gdal_translate", "-q", "-co", "TILED=YES", "scratch.vrt", tiff);
    remove("scratch.vrt");
}
