/* Running another program, with no shell. Tests and benchmarks share this. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

typedef struct process_result {
    int status;         /* The exit status, 128 + a fatal signal, or 127 if it could not start. */
    double seconds;     /* From start to exit. */
    double cpu_seconds; /* Of all its threads, in the kernel too. */
    double peak_mb;     /* Linux counts the caller's own peak so far in it. */
    char out[1 << 16], err[1 << 14]; /* The start of each stream. */
} process_result;

/* `words` ends with NULL. `input`, which may be NULL, is the program's standard input. */
process_result process_run(const char *const *words, const char *input);

#define PROCESS_RUN(...) process_run((const char *const[]){__VA_ARGS__, NULL}, NULL)

/* A steady clock. */
double process_seconds(void);

#endif
