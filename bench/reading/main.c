/* Reading, converting and querying terrains, beside GDAL's programs. Each argument is a further
 * terrain to convert and query. */
#include "support/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGE = 4097, RUNS = 5, QUERIES = 1 << 22, RAYS = 1 << 17 };

#define SMALL_SIDE "257"
#define LARGE_SIDE "4097"

static bool start_up(void)
{
    bool met = true;
    static const char *const files[] = {"small.png", "small.tif"};
    for (int k = 0; k < 2; k++) {
        double ours = BENCH_COMMAND(21, RELIEF_PROGRAM, "info", files[k]).seconds;
        double peer = BENCH_COMMAND(9, "gdalinfo", files[k]).seconds;
        met &= bench_ratio(k == 0 ? "info, 257² PNG" : "info, 257² GeoTIFF", "ms", ours * 1e3,
                           peer * 1e3, 5);
    }
    return met;
}

/* What reading a large file takes beyond reading a small one of the same kind. */
static bool memory(const char *what, const char *small, const char *large)
{
    double megabytes = BENCH_COMMAND(1, RELIEF_PROGRAM, "info", large).peak_mb -
                       BENCH_COMMAND(1, RELIEF_PROGRAM, "info", small).peak_mb;
    return bench_at_most(what, megabytes * 1e6 / LARGE / LARGE, 6);
}

/* Both stretch the same heights over 16 bits. */
static bool to_png(const char *name, const char *path)
{
    process_result ours = BENCH_COMMAND(3, RELIEF_PROGRAM, "convert", path, "-o", "ours.png");
    process_result alone =
        BENCH_COMMAND(3, RELIEF_PROGRAM, "convert", path, "-o", "ours.png", "--threads", "1");
    process_result about = BENCH_COMMAND(1, RELIEF_PROGRAM, "info", path, "--json");
    char limits[2][32];
    for (int k = 0; k < 2; k++)
        snprintf(limits[k], sizeof limits[k], "%.9g",
                 strtod(strstr(about.out, k ? "\"max\":" : "\"min\":") + 6, NULL));
    process_result peer = BENCH_COMMAND(1, "gdal_translate", "-q", "-ot", "UInt16", "-scale",
                                        limits[0], limits[1], "0", "65535", path, "peer.png");
    char what[200];
    snprintf(what, sizeof what, "%.100s to 16-bit PNG", name);
    bool met = bench_ratio(what, "s", ours.seconds, peer.seconds, 3);
    bench_compare("  on one thread", "s", alone.seconds, peer.seconds);
    return bench_at_most("  its size over GDAL's",
                         bench_file_bytes("ours.png") / bench_file_bytes("peer.png"), 1.1) &&
           met;
}

typedef struct queries {
    const relief_field *field;
    const relief_pyramid *pyramid;
    relief_vec3 *origins, *directions;
    double sum;
} queries;

static double shorter_extent(const relief_field *field)
{
    return fmin(relief_field_extent_x(field), relief_field_extent_y(field));
}

/* A spiral across the map, in steps of about a tenth of a cell. */
static void query_heights(void *context)
{
    queries *all = context;
    double middle = shorter_extent(all->field) / 2;
    double x = middle * 0.99;
    double y = 0;
    const double turn = 1e-4;
    for (int k = 0; k < QUERIES; k++) {
        all->sum += relief_field_height(all->field, middle + x, middle + y);
        double next = x * (1 - 1e-6) - turn * y;
        y = y * (1 - 1e-6) + turn * x;
        x = next;
    }
}

static void cast_rays(void *context)
{
    queries *all = context;
    for (int k = 0; k < RAYS; k++) {
        relief_hit hit;
        if (relief_ray_cast(all->pyramid, all->origins[k], all->directions[k], INFINITY, &hit))
            all->sum += hit.distance;
    }
}

/* From random places, this far above the ground, in random directions down to this steep. */
static double ray_rate(queries *all, double above, double steepest)
{
    unsigned short seed[3] = {1, 2, 3};
    double extent = shorter_extent(all->field);
    for (int k = 0; k < RAYS; k++) {
        double x = erand48(seed) * extent;
        double y = erand48(seed) * extent;
        double azimuth = erand48(seed) * 2 * M_PI;
        double dip = erand48(seed) * steepest * M_PI / 180;
        all->origins[k] = (relief_vec3){x, y, relief_field_height(all->field, x, y) + above};
        all->directions[k] =
            (relief_vec3){cos(dip) * sin(azimuth), cos(dip) * cos(azimuth), -sin(dip)};
    }
    return RAYS / bench_time(cast_rays, all, 3) / 1e6;
}

static bool query(const char *path)
{
    relief_error error = {RELIEF_ERROR_MEMORY, "not enough memory"};
    relief_field *field = bench_read(path);
    relief_pyramid *pyramid = relief_pyramid_create(field, NULL, &error);
    relief_vec3 *vectors = calloc(2 * (size_t)RAYS, sizeof *vectors);
    bench_require(pyramid && vectors, &error);
    queries all = {field, pyramid, vectors, vectors + RAYS, 0};
    bool met = bench_at_least("million heights a second, along a path",
                              QUERIES / bench_time(query_heights, &all, 3) / 1e6, 50);
    met &= bench_at_least("million rays a second, from 500 m up", ray_rate(&all, 500, 90), 1);
    met &= bench_at_least("million rays a second, grazing from 2 m up", ray_rate(&all, 2, 5), 1);
    free(vectors);
    relief_pyramid_destroy(pyramid);
    relief_field_destroy(field);
    return met;
}

/* Each run writes a new file, as replacing one this large would mostly time the disk. */
static bool resample(const char *what, const char *path, const char *side, const char *filter)
{
    double ours[RUNS];
    double peer[RUNS];
    for (int k = 0; k < RUNS; k++) {
        remove("out.tif");
        ours[k] = BENCH_COMMAND(1, RELIEF_PROGRAM, "convert", path, "--size", side, "-o", "out.tif")
                      .seconds;
        remove("out.tif");
        peer[k] = BENCH_COMMAND(1, "gdal_translate", "-q", "-r", filter, "-outsize", side, side,
                                path, "out.tif")
                      .seconds;
    }
    return bench_ratio(what, "s", bench_quantile(ours, RUNS, 0.5), bench_quantile(peer, RUNS, 0.5),
                       2);
}

static void make_inputs(void)
{
    static const char *const kinds[][4] = {{SMALL_SIDE, "small.png", "small.tif", "small.bt"},
                                           {LARGE_SIDE, "large.png", "large.tif", "large.bt"}};
    for (int k = 0; k < 2 && isnan(bench_file_bytes("whole-metres.tif")); k++) {
        const char *const *names = kinds[k];
        BENCH_COMMAND(1, RELIEF_PROGRAM, "generate", "ridged", "--size", names[0], "--cell", "10",
                      "--range", "0,2500", "--wavelength", "8000", "--octaves", "10", "-o",
                      names[1]);
        BENCH_COMMAND(1, RELIEF_PROGRAM, "convert", names[1], "-o", "plain.tif");
        BENCH_COMMAND(1, "gdal_translate", "-q", "-a_srs", "EPSG:32632", "plain.tif", names[2]);
        BENCH_COMMAND(1, "gdal_translate", "-q", names[2], names[3]);
    }
    if (isnan(bench_file_bytes("whole-metres.tif")))
        BENCH_COMMAND(1, "gdal_translate", "-q", "-ot", "Int16", "-a_nodata", "none", "-co",
                      "COMPRESS=DEFLATE", "-co", "PREDICTOR=2", "-co", "TILED=YES", "large.tif",
                      "whole-metres.tif");
}

/* GDAL reads no folder, so both sides get its tiles as one file. */
static bool measure_given(const char *given)
{
    const char *path = given;
    struct stat status;
    if (stat(given, &status) == 0 && S_ISDIR(status.st_mode)) {
        path = "joined.tif";
        bench_write_plain_tiff(given, path);
    }
    bool met = to_png(basename(given), path);
    met &= resample("  resampled to 1500²", path, "1500", "bilinear");
    return query(given) && met;
}

int main(int argc, char **argv)
{
    make_inputs();
    bool met = start_up();
    met &= memory("bytes a sample, reading PNG", "small.png", "large.png");
    met &= memory("bytes a sample, reading GeoTIFF", "small.tif", "large.tif");
    met &= memory("bytes a sample, reading through GDAL", "small.bt", "large.bt");
    met &= to_png("large.tif", "large.tif");
    met &= to_png("whole-metres.tif", "whole-metres.tif");
    met &= resample("shrinking 4097² to 1500²", "large.tif", "1500", "bilinear");
    met &= resample("enlarging 257² to 4097²", "small.tif", LARGE_SIDE, "cubic");
    met &= query("large.tif");
    for (int k = 1; k < argc; k++)
        met &= measure_given(argv[k]);
    return !met;
}
