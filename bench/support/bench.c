#include "support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_RUNS = 101 };

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

double bench_quantile(double *values, int count, double share)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[lround(share * (count - 1))];
}

void bench_mean_add(bench_mean *mean, double value)
{
    mean->log_sum += log(value);
    mean->count++;
}

double bench_mean_of(const bench_mean *mean)
{
    return exp(mean->log_sum / mean->count);
}

double bench_time(void (*work)(void *context), void *context, int runs)
{
    double seconds[MOST_RUNS];
    int count = 0;
    do {
        double started = process_seconds();
        work(context);
        seconds[count++] = process_seconds() - started;
    } while (count < runs && count < MOST_RUNS);
    return bench_quantile(seconds, count, 0.5);
}

typedef struct timed_command {
    const char *const *words;
    process_result result;
} timed_command;

static void run_command(void *context)
{
    timed_command *timed = context;
    timed->result = process_run(timed->words, NULL);
    if (timed->result.status != 0) {
        fprintf(stderr, "%s exited %d: %s\n", timed->words[0], timed->result.status,
                timed->result.err);
        exit(EXIT_FAILURE);
    }
}

process_result bench_command(const char *const *words, int runs)
{
    timed_command timed = {.words = words};
    double seconds = bench_time(run_command, &timed, runs);
    timed.result.seconds = seconds;
    return timed.result;
}

double bench_file_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_size : NAN;
}

relief_field *bench_read(const char *path)
{
    relief_read_options options = relief_read_defaults();
    options.voids = RELIEF_VOIDS_FILL;
    relief_error error;
    relief_field *field = relief_field_read(&path, 1, &options, NULL, &error);
    bench_require(field, &error);
    return field;
}

relief_field *bench_generate(relief_generator method, int side)
{
    relief_generate_options options = relief_generate_defaults();
    options.method = method;
    options.size[0] = options.size[1] = side;
    relief_error error;
    relief_field *field = relief_generate(&options, NULL, &error);
    bench_require(field, &error);
    return field;
}

void bench_write_plain_tiff(const char *path, const char *tiff)
{
    BENCH_COMMAND(1, RELIEF_PROGRAM, "convert", path, "--cog", "-o", "packed.tif");
    BENCH_COMMAND(1, "gdal_translate", "-q", "-co", "TILED=YES", "packed.tif", tiff);
    remove("packed.tif");
}

void bench_require(bool done, const relief_error *error)
{
    if (!done) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

bool bench_wants(const char *part)
{
    const char *only = getenv("RELIEF_ONLY");
    return !only || strstr(part, only);
}

static void print_costs(const char *what, const char *unit, double ours, double peer)
{
    printf("%-52s %9.4g against %9.4g %-3s %7.2fx", what, ours, peer, unit, peer / ours);
}

void bench_compare(const char *what, const char *unit, double ours, double peer)
{
    print_costs(what, unit, ours, peer);
    putchar('\n');
}

static bool print_verdict(bool holds)
{
    puts(holds ? "holds" : "MISSED");
    fflush(stdout);
    return holds;
}

bool bench_ratio(const char *what, const char *unit, double ours, double peer, double target)
{
    print_costs(what, unit, ours, peer);
    printf(", target %gx: ", target);
    return print_verdict(peer / ours >= target);
}

bool bench_at_least(const char *what, double value, double limit)
{
    printf("%-52s %9.4g, target at least %g: ", what, value, limit);
    return print_verdict(value >= limit);
}

bool bench_at_most(const char *what, double value, double limit)
{
    printf("%-52s %9.4g, target at most %g: ", what, value, limit);
    return print_verdict(value <= limit);
}
