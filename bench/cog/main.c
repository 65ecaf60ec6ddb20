/* Writing a cloud-optimized GeoTIFF beside gdal_translate, as whole commands. Each argument is a
 * further terrain, which may be a folder of tiles. */
#include "support/bench.h"

#include <stdio.h>
#include <string.h>

enum { RUNS = 5 };

/* Both read the same plain GeoTIFF, and each run writes a new file. */
static bool race(const char *name)
{
    double ours[RUNS];
    double peer[RUNS];
    process_result our_run;
    process_result peer_run;
    for (int k = 0; k < RUNS; k++) {
        remove("ours.tif");
        our_run =
            BENCH_COMMAND(1, RELIEF_PROGRAM, "convert", "input.tif", "--cog", "-o", "ours.tif");
        remove("peer.tif");
        peer_run =
            BENCH_COMMAND(1, "gdal_translate", "-q", "-of", "COG", "-co", "COMPRESS=ZSTD", "-co",
                          "PREDICTOR=YES", "-co", "NUM_THREADS=ALL_CPUS", "input.tif", "peer.tif");
        ours[k] = our_run.seconds;
        peer[k] = peer_run.seconds;
    }
    bool met =
        bench_ratio(name, "s", bench_quantile(ours, RUNS, 0.5), bench_quantile(peer, RUNS, 0.5), 3);
    bench_compare("  processor time", "s", our_run.cpu_seconds, peer_run.cpu_seconds);
    double growth = bench_file_bytes("ours.tif") / bench_file_bytes("peer.tif");
    return bench_at_most("  its size over GDAL's", growth, 1.1) && met;
}

int main(int argc, char **argv)
{
    BENCH_COMMAND(1, RELIEF_PROGRAM, "generate", "ridged", "--size", "4097", "-o", "input.tif");
    bool met = race("ridged, 4097² floats");
    BENCH_COMMAND(1, RELIEF_PROGRAM, "generate", "mountains", "--size", "4097", "-o", "input.tif");
    met &= race("mountains, 4097² floats");
    for (int k = 1; k < argc; k++) {
        bench_write_plain_tiff(argv[k], "input.tif");
        met &= race(basename(argv[k]));
    }
    return !met;
}
