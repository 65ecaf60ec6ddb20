/* A file of edits is their packed bytes in one Zstandard frame, with its size and a checksum. */
#include <relief/edits.h>

#include "base/memory.h"
#include "io/output/pending.h"

#include <zstd.h>
#include <zstd_errors.h>

static bool check_size(const char *path, unsigned long long size, relief_error *error)
{
    return size <= RELIEF_MAX_EDITS_BYTES ||
           relief_fail(error, RELIEF_ERROR_LIMIT, "%s: edits of %.1f GB pass the limit of %.0f GB",
                       path, (double)size / 1e9, RELIEF_MAX_EDITS_BYTES / 1e9);
}

/* Returns the frame's size, or 0. */
static size_t compress(const void *bytes, size_t size, void *frame, relief_error *error)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    size_t result = 0;
    if (zstd) {
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
        result = ZSTD_compress2(zstd, frame, ZSTD_compressBound(size), bytes, size);
    }
    ZSTD_freeCCtx(zstd);
    return zstd && !ZSTD_isError(result) ? result : relief_fail_memory(error);
}

bool relief_terrain_save_edits(const relief_terrain *terrain, const char *path,
                               const relief_job *job, relief_error *error)
{
    size_t size = 0;
    void *bytes = relief_terrain_pack_edits(terrain, &size, error);
    void *frame = bytes && check_size(path, size, error)
                      ? relief_job_allocate(job, ZSTD_compressBound(size), 1, error)
                      : NULL;
    size_t frame_size = frame ? compress(bytes, size, frame, error) : 0;
    relief_output output = {0};
    bool ready = frame_size > 0 && relief_output_open(&output, path, error);
    if (ready)
        fwrite(frame, 1, frame_size, output.stream);
    relief_free(frame);
    relief_free(bytes);
    return relief_output_finish(&output, 1, ready, error);
}

static void *decompress(const char *path, const void *frame, size_t frame_size, size_t *size,
                        const relief_job *job, relief_error *error)
{
    unsigned long long stated = ZSTD_getFrameContentSize(frame, frame_size);
    if (stated == ZSTD_CONTENTSIZE_ERROR || stated == ZSTD_CONTENTSIZE_UNKNOWN) {
        relief_fail(error, RELIEF_ERROR_DATA, "%s: not a file of a terrain's edits", path);
        return NULL;
    }
    void *bytes =
        check_size(path, stated, error) ? relief_job_allocate(job, stated + 1, 1, error) : NULL;
    if (!bytes)
        return NULL;
    *size = ZSTD_decompress(bytes, stated, frame, frame_size);
    if (!ZSTD_isError(*size))
        return bytes;
    if (ZSTD_getErrorCode(*size) == ZSTD_error_memory_allocation)
        relief_fail_memory(error);
    else
        relief_fail(error, RELIEF_ERROR_DATA, "%s: the edits are damaged or cut short", path);
    relief_free(bytes);
    return NULL;
}

bool relief_terrain_load_edits(relief_terrain *terrain, const char *path, const relief_job *job,
                               relief_error *error)
{
    size_t frame_size = 0;
    size_t size = 0;
    void *frame = relief_job_read_file(job, path, ZSTD_compressBound(RELIEF_MAX_EDITS_BYTES),
                                       &frame_size, error);
    void *bytes = frame ? decompress(path, frame, frame_size, &size, job, error) : NULL;
    relief_free(frame);
    if (!bytes)
        return false;
    relief_error cause = {0};
    bool done = relief_terrain_unpack_edits(terrain, bytes, size, &cause) ||
                relief_fail(error, cause.status, "%s: %s", path, cause.message);
    relief_free(bytes);
    return done;
}
