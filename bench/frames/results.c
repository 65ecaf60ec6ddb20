#include "results.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static result read_result(json_t *report)
{
    result read = {0};
    const char *renderer = NULL;
    if (json_unpack(report, "{s{sFsF} s?F sF s?F s?F s?F ss}", "frame_ms", "median", &read.median,
                    "p99", &read.p99, "cpu_ms", &read.cpu_ms, "triangles", &read.triangles,
                    "most_triangles", &read.most_triangles, "first_frame_ms", &read.first_frame_ms,
                    "peak_mb", &read.peak_mb, "renderer", &renderer) != 0) {
        fputs("a benchmark's report is incomplete\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (getenv("GALLIUM_NOOP") && strcmp(renderer, "NOOP") != 0) {
        fprintf(stderr, "GALLIUM_NOOP is set, but one side drew on %s\n", renderer);
        exit(EXIT_FAILURE);
    }
    return read;
}

void read_results(const process_result *run, result *results, int count)
{
    json_t *json = json_loads(run->out, 0, NULL);
    for (int k = 0; k < count; k++)
        results[k] = read_result(json_is_array(json) ? json_array_get(json, (size_t)k) : json);
    json_decref(json);
}

result middle_of_three(const result runs[3])
{
    double medians[] = {runs[0].median, runs[1].median, runs[2].median};
    double middle = bench_quantile(medians, 3, 0.5);
    for (int k = 0; k < 2; k++)
        if (runs[k].median == middle)
            return runs[k];
    return runs[2];
}
