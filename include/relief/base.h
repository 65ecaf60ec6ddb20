/* Errors, threads, progress and vectors: what every other header builds on.
 *
 * These rules hold for the whole library unless a function says otherwise.
 * - Units: metres, seconds and degrees. x points east, y north and z up.
 * - Errors: a function that can fail returns false or NULL, fills its last argument `error` (which
 *   may be NULL) and leaves nothing to free. The library never prints or exits.
 * - Ownership: what `_create`, `_read` and the like return is the caller's, to pass to the matching
 *   `_destroy`, which accepts NULL. Pointers passed in are borrowed for the length of the call.
 * - Options: start each from its `_defaults()`, copy it whole, and leave its `reserved` alone.
 *   Later versions put new members there, so a compiled program gets their defaults.
 * - Threads: the library has no global state of its own. Any number of threads may share an object
 * that they all pass as const; an object passed as non-const belongs to that call alone. */
#ifndef RELIEF_BASE_H
#define RELIEF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Declarations between these two have C linkage and are exported from a shared build. */
#ifdef __cplusplus
#define RELIEF_BEGIN_API                                                                           \
    _Pragma("GCC visibility push(default)") extern "C"                                             \
    {
#define RELIEF_END_API                                                                             \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define RELIEF_BEGIN_API _Pragma("GCC visibility push(default)")
#define RELIEF_END_API _Pragma("GCC visibility pop")
#endif

RELIEF_BEGIN_API

/* The library's version, as static text: "MAJOR.MINOR.PATCH". */
const char *relief_version(void);

typedef enum relief_status {
    RELIEF_OK,
    RELIEF_ERROR_ARGUMENT,    /* An option or argument that makes no sense. */
    RELIEF_ERROR_FILE,        /* The system could not open, read or write a file. */
    RELIEF_ERROR_DATA,        /* The content is damaged, ambiguous or of the wrong kind. */
    RELIEF_ERROR_LIMIT,       /* The input is past a stated limit. */
    RELIEF_ERROR_UNSUPPORTED, /* A plug-in, program or driver is missing. */
    RELIEF_ERROR_MEMORY,
    RELIEF_ERROR_GRAPHICS,
    RELIEF_ERROR_CANCELED
} relief_status;

typedef struct relief_error {
    relief_status status;
    char message[1024]; /* One line that names the file or option at fault, and the cause. */
} relief_error;

/* Lines of text, each owned by the list. All zero is empty. */
typedef struct relief_lines {
    char **items;
    size_t count, capacity;
} relief_lines;

/* Frees the lines and leaves the list empty. */
void relief_lines_release(relief_lines *lines);

/* Vector instruction sets. All give the same bits. */
typedef enum relief_isa { RELIEF_ISA_BASELINE, RELIEF_ISA_AVX2, RELIEF_ISA_AVX512 } relief_isa;

typedef void relief_work_fn(void *context, int worker);

/* The host's memory. Both functions may be called from several threads at once. */
typedef struct relief_allocator {
    /* As malloc, but any alignment will do. NULL fails the call with RELIEF_ERROR_MEMORY. */
    void *(*allocate)(void *context, size_t size);
    /* Told the size that was asked for. May be NULL, as for an arena. */
    void (*release)(void *context, void *block, size_t size);
    void *context; /* Must outlive all that was made with it. */
} relief_allocator;

typedef void relief_name_fn(void *listener, const char *name);

/* The host's files, such as a pak's, to be read in place of the disk's. A name is a path that you
 * gave or that a file holds, with '/' between its parts and with "." and "folder/.." taken out.
 * The functions may be called from several of the job's threads at once, `read` for one file too.
 */
typedef struct relief_files {
    /* A handle, and the file's size; or NULL if there is no such file. relief looks for sidecars
     * this way, and may open a file several times. */
    void *(*open)(void *context, const char *name, uint64_t *size);
    /* Asked only for bytes within that size. Returns how many it read: 0 on a fault. */
    size_t (*read)(void *file, uint64_t offset, void *buffer, size_t size);
    void (*close)(void *file); /* May be NULL. */
    /* Tells the whole name of each file that starts with `prefix`, and of any others that it likes.
     * If NULL, folders and patterns are not found, nor a texture in another letter case. */
    void (*list)(void *context, const char *prefix, relief_name_fn *tell, void *listener);
    void *context;
} relief_files;

/* How a long call runs. Wherever a job is taken, NULL means relief_job_defaults(). */
typedef struct relief_job {
    int threads;        /* 0 for one a core. Results never depend on it. */
    relief_isa max_isa; /* The widest set to use, if the processor has it. */

    /* The host's task system, or relief_pool_run. It calls work(context, w) once for each w below
     * `workers`, in any order and on any threads, and returns when all have. If NULL, each parallel
     * loop starts its own threads. */
    void (*run)(void *runner, int workers, relief_work_fn *work, void *context);
    void *runner;

    /* Told the share of a stage that is done, from 0 to 1, by one thread at a time. Returning false
     * cancels the call with RELIEF_ERROR_CANCELED. May be NULL. */
    bool (*progress)(void *listener, const char *stage, double done);
    /* Told, a line at a time, what was assumed or mended. May be NULL. */
    void (*note)(void *listener, const char *text);
    void *listener;

    /* Messages name an option as `member`, or with a value as `member = value`. This may write what
     * your users call it, and if `with_value` what leads up to the value. An empty name, or one
     * with a %, is passed over. Called from any thread. May be NULL. */
    void (*name_option)(void *namer, const char *member, bool with_value, char *name, size_t size);
    void *namer;

    /* Gives the call's scratch, and the memory of what it returns, which the matching `_destroy`
     * gives back. All zero for the C heap. docs/library.md lists what does not come from it. */
    relief_allocator allocator;
    /* What the call reads from. All zero for the disk, which is always what it writes to. */
    relief_files files;

    uint64_t reserved[16];
} relief_job;

/* Every core, the widest instructions, no callbacks. */
relief_job relief_job_defaults(void);

/* Threads that outlive a call, for programs that make many short ones, such as one a frame. Set a
 * job's `run` to relief_pool_run and its `runner` to the pool. Threads start on first use. */
typedef struct relief_pool relief_pool;

relief_pool *relief_pool_create(relief_error *error);
void relief_pool_destroy(relief_pool *pool);

/* Safe from any thread. While the pool is busy, further callers do their work themselves. */
void relief_pool_run(void *runner, int workers, relief_work_fn *work, void *context);

typedef struct relief_vec3 {
    double x, y, z;
} relief_vec3;

/* Which axis points up. Y-up writes the z-up point (x, y, z) as (x, z, -y). */
typedef enum relief_axes { RELIEF_Z_UP, RELIEF_Y_UP } relief_axes;

/* A point or direction of the library's z-up space, as `axes` writes it. */
relief_vec3 relief_vec3_to_axes(relief_vec3 v, relief_axes axes);

/* The inverse: one written in `axes`, as the library takes it. */
relief_vec3 relief_vec3_from_axes(relief_vec3 v, relief_axes axes);

RELIEF_END_API

#endif
