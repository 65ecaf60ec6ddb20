#include "io/dataset/entry.h"

#include "base/memory.h"
#include "io/dataset/cache.h"
#include "io/raster/source.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/crc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

struct relief_entry {
    int descriptor;
    _Atomic uint64_t end;
    char folder[PATH_MAX];
    bool cached;             /* That folder is the cache. */
    char *path, *unfinished; /* The name that it is to have, and that it has; each or NULL. */
};

/* A row of a table. An empty piece has the row's own offset, so that zeros do not pass for one. */
typedef struct slot {
    uint64_t offset;
    uint32_t size, checksum;
} slot;

/* The file's time is set to one in the past, which any later write gives away at once. */
typedef struct head {
    char magic[8];
    uint64_t size;
    int64_t modified;
    slot record;
} head;

static const char magic[8] = "reliefix";

/* It covers the slot's own place, so that no piece passes for another. */
static uint32_t checksum(uint64_t slot_offset, const void *bytes, size_t size)
{
    return crc32_gzip_refl((uint32_t)slot_offset, bytes, size);
}

static bool refuse_to_write(const relief_entry *entry, relief_error *error)
{
    return relief_fail(error, RELIEF_ERROR_FILE,
                       "its index cannot be written in %s (%s); %s names another folder",
                       entry->folder, strerror(errno), entry->cached ? "XDG_CACHE_HOME" : "TMPDIR");
}

bool relief_entry_write(const relief_entry *entry, int descriptor, uint64_t offset,
                        const void *bytes, size_t size, relief_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR)
            return refuse_to_write(entry, error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool read_bytes(const relief_entry *entry, uint64_t offset, void *bytes, size_t size)
{
    relief_source source = {.descriptor = entry->descriptor, .size = entry->end};
    return relief_source_read(&source, offset, bytes, size) == size;
}

static int create_file(const char *folder, char path[PATH_MAX])
{
    errno = ENAMETOOLONG;
    if (snprintf(path, PATH_MAX, "%s/relief-XXXXXX" RELIEF_UNFINISHED_ENDING, folder) >= PATH_MAX)
        return -1;
    return mkostemps(path, strlen(RELIEF_UNFINISHED_ENDING), O_CLOEXEC);
}

int relief_entry_scratch(const relief_entry *entry, relief_error *error)
{
    char path[PATH_MAX];
    if (entry->cached)
        relief_cache_make_folder(path); /* It may have been deleted meanwhile. */
    int descriptor = create_file(entry->folder, path);
    if (descriptor >= 0)
        unlink(path);
    else
        refuse_to_write(entry, error);
    return descriptor;
}

/* Leaves the descriptor at -1 if the cache cannot be written. */
static bool create_in_cache(relief_entry *entry, const char *name, const relief_job *job,
                            relief_error *error)
{
    char path[PATH_MAX];
    if (relief_cache_make_folder(entry->folder)) {
        relief_cache_trim(entry->folder, NULL, job);
        entry->descriptor = create_file(entry->folder, path);
    }
    if (entry->descriptor < 0) {
        relief_job_note(job,
                        "%s cannot be written (%s), so the index is not kept for the next run; "
                        "XDG_CACHE_HOME names another folder",
                        entry->folder, strerror(errno));
        return true;
    }
    flock(entry->descriptor, LOCK_EX | LOCK_NB);
    entry->cached = true;
    entry->unfinished = relief_format(error, "%s", path);
    if (!entry->unfinished)
        unlink(path);
    entry->path = relief_format(error, "%s/%s" RELIEF_ENTRY_ENDING, entry->folder, name);
    return entry->unfinished && entry->path;
}

relief_entry *relief_entry_create(const char *name, const relief_job *job, relief_error *error)
{
    relief_entry *entry = relief_job_allocate_zeroed(job, 1, sizeof *entry, error);
    if (!entry)
        return NULL;
    entry->descriptor = -1;
    entry->end = sizeof(head);
    bool done = !name || create_in_cache(entry, name, job, error);
    if (done && entry->descriptor < 0) {
        const char *temporary = secure_getenv("TMPDIR");
        snprintf(entry->folder, PATH_MAX, "%s", temporary && *temporary ? temporary : P_tmpdir);
        entry->descriptor = relief_entry_scratch(entry, error);
    }
    if (done && entry->descriptor >= 0)
        return entry;
    relief_entry_close(entry);
    return NULL;
}

void relief_entry_close(relief_entry *entry)
{
    if (!entry)
        return;
    if (entry->unfinished)
        unlink(entry->unfinished);
    if (entry->descriptor >= 0)
        close(entry->descriptor);
    relief_free(entry->unfinished);
    relief_free(entry->path);
    relief_free(entry);
}

bool relief_entry_check_room(const relief_entry *entry, double bytes, relief_error *error)
{
    struct statvfs disk;
    if (fstatvfs(entry->descriptor, &disk) != 0 || disk.f_blocks == 0 ||
        bytes <= (double)disk.f_bavail * (double)disk.f_frsize)
        return true;
    errno = ENOSPC;
    refuse_to_write(entry, error);
    return relief_fail(error, error->status, "a copy of it takes %.0f MB, and %s",
                       ceil(bytes / 1e6), error->message);
}

bool relief_entry_add_table(relief_entry *entry, uint64_t count, uint64_t *table,
                            relief_error *error)
{
    enum { RUN = 1024 };
    *table = atomic_fetch_add(&entry->end, count * sizeof(slot));
    for (uint64_t first = 0; first < count; first += RUN) {
        slot rows[RUN];
        size_t length = count - first < RUN ? (size_t)(count - first) : RUN;
        for (size_t k = 0; k < length; k++)
            rows[k] = (slot){.offset = *table + (first + k) * sizeof(slot)};
        if (!relief_entry_write(entry, entry->descriptor, *table + first * sizeof(slot), rows,
                                length * sizeof(slot), error))
            return false;
    }
    return true;
}

bool relief_entry_drop_table(relief_entry *entry, uint64_t table, relief_error *error)
{
    entry->end = table;
    return ftruncate(entry->descriptor, (off_t)table) == 0 || refuse_to_write(entry, error);
}

static bool put_at(relief_entry *entry, uint64_t at, const void *bytes, size_t size,
                   relief_error *error)
{
    slot row = {atomic_fetch_add(&entry->end, size), (uint32_t)size, checksum(at, bytes, size)};
    return relief_entry_write(entry, entry->descriptor, row.offset, bytes, size, error) &&
           relief_entry_write(entry, entry->descriptor, at, &row, sizeof row, error);
}

bool relief_entry_put(relief_entry *entry, uint64_t table, uint64_t piece, const void *bytes,
                      size_t size, relief_error *error)
{
    return put_at(entry, table + piece * sizeof(slot), bytes, size, error);
}

static bool get_at(const relief_entry *entry, uint64_t at, void *bytes, size_t *size)
{
    slot row;
    if (!read_bytes(entry, at, &row, sizeof row) || row.size > *size)
        return false;
    *size = row.size;
    if (row.size == 0)
        return row.offset == at && row.checksum == 0;
    return read_bytes(entry, row.offset, bytes, row.size) &&
           checksum(at, bytes, row.size) == row.checksum;
}

bool relief_entry_get(relief_entry *entry, uint64_t table, uint64_t piece, void *bytes,
                      size_t *size, relief_error *error)
{
    if (get_at(entry, table + piece * sizeof(slot), bytes, size))
        return true;
    if (entry->path)
        unlink(entry->path);
    return relief_fail(error, RELIEF_ERROR_FILE,
                       "an index in %s is damaged; the next opening makes it again", entry->folder);
}

bool relief_entry_finish(relief_entry *entry, const void *record, size_t size,
                         const relief_job *job, relief_error *error)
{
    enum { SECONDS_AGO = 4 }; /* Some file systems count time in twos. */
    if (!entry->unfinished)
        return true;
    time_t past = time(NULL) / 2 * 2 - SECONDS_AGO;
    head start = {.size = entry->end + size, .modified = past};
    memcpy(start.magic, magic, sizeof magic);
    if (!relief_entry_write(entry, entry->descriptor, 0, &start, sizeof start, error) ||
        !put_at(entry, offsetof(head, record), record, size, error))
        return false;
    if (fdatasync(entry->descriptor) != 0)
        return refuse_to_write(entry, error);
    futimens(entry->descriptor, (const struct timespec[]){{0, UTIME_NOW}, {past, 0}});
    /* If the folder has been deleted meanwhile, the entry serves this run alone. */
    if (rename(entry->unfinished, entry->path) != 0)
        unlink(entry->unfinished);
    relief_free(entry->unfinished);
    entry->unfinished = NULL;
    flock(entry->descriptor, LOCK_UN);
    relief_cache_trim(entry->folder, entry->path, job);
    return true;
}

static bool read_record(relief_entry *entry, void **record, size_t *size, const relief_job *job)
{
    struct stat status;
    head start;
    if (fstat(entry->descriptor, &status) != 0 || status.st_uid != geteuid())
        return false;
    entry->end = (uint64_t)status.st_size;
    if (!read_bytes(entry, 0, &start, sizeof start) ||
        memcmp(start.magic, magic, sizeof magic) != 0 || start.size != entry->end ||
        start.modified != status.st_mtim.tv_sec || status.st_mtim.tv_nsec != 0 ||
        start.record.size == 0 || start.record.size > start.size)
        return false;
    *size = start.record.size;
    *record = relief_job_allocate(job, *size, 1, NULL);
    return *record && get_at(entry, offsetof(head, record), *record, size);
}

relief_entry *relief_entry_open(const char *name, void **record, size_t *size,
                                const relief_job *job)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    *record = NULL;
    if (!relief_cache_folder(folder) ||
        snprintf(path, sizeof path, "%s/%s" RELIEF_ENTRY_ENDING, folder, name) >= PATH_MAX)
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (descriptor < 0)
        return NULL;
    relief_entry *entry = relief_job_allocate_zeroed(job, 1, sizeof *entry, NULL);
    if (!entry) {
        close(descriptor);
        return NULL;
    }
    entry->descriptor = descriptor;
    entry->cached = true;
    memcpy(entry->folder, folder, strlen(folder));
    entry->path = relief_format(NULL, "%s", path);
    if (entry->path && read_record(entry, record, size, job)) {
        futimens(descriptor, (const struct timespec[]){{0, UTIME_NOW}, {0, UTIME_OMIT}});
        return entry;
    }
    relief_free(*record);
    *record = NULL;
    relief_entry_close(entry);
    return NULL;
}
