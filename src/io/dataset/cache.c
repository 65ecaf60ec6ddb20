#include "io/dataset/cache.h"

#include "base/memory.h"
#include "io/decimal.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define USUAL_BOUND 20000.0 /* Megabytes. */

bool relief_cache_folder(char folder[PATH_MAX])
{
    enum { ROOM_FOR_NAMES = 64 };
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = caches && *caches == '/' ? snprintf(folder, PATH_MAX, "%s/relief", caches)
                 : home && *home == '/'   ? snprintf(folder, PATH_MAX, "%s/.cache/relief", home)
                                          : snprintf(folder, PATH_MAX, "~/.cache/relief");
    errno = ENOENT;
    return *folder == '/' && length < PATH_MAX - ROOM_FOR_NAMES;
}

bool relief_cache_make_folder(char folder[PATH_MAX])
{
    if (!relief_cache_folder(folder))
        return false;
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
    }
    return mkdir(folder, S_IRWXU) == 0 || errno == EEXIST;
}

/* Each key has a byte of one empty file. The kernel gives a lock up when its holder dies. */
bool relief_cache_lock(uint64_t key, int *lock, const relief_job *job, relief_error *error)
{
    char path[PATH_MAX];
    *lock = -1;
    if (!relief_cache_make_folder(path))
        return true;
    memcpy(path + strlen(path), "/lock", sizeof "/lock");
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key % INT_MAX), .l_len = 1};
    while (*lock >= 0 && fcntl(*lock, F_OFD_SETLK, &byte) != 0 &&
           (errno == EAGAIN || errno == EACCES)) {
        if (!relief_job_progress(job, "waiting for another run's index", 0, error))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
    return true;
}

static double bound_in_bytes(void)
{
    const char *text = secure_getenv("RELIEF_CACHE_MB");
    double megabytes = 0;
    bool given = text && *text && !*relief_take_decimal(text, &megabytes) && megabytes >= 0;
    return (given ? megabytes : USUAL_BOUND) * 1e6;
}

static void remove_if_abandoned(int folder, const char *name)
{
    int descriptor = openat(folder, name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(descriptor);
}

typedef struct listed {
    char name[NAME_MAX + 1];
    double used, bytes;
} listed;

static int latest_first(const void *first, const void *second)
{
    double later = ((const listed *)second)->used - ((const listed *)first)->used;
    return (later > 0) - (later < 0);
}

void relief_cache_trim(const char *folder, const char *kept, const relief_job *job)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    listed *entries = NULL;
    size_t count = 0;
    size_t capacity = 0;
    double total = 0;
    for (const struct dirent *file; (file = readdir(listing));) {
        struct stat status;
        if (relief_path_ends_with(file->d_name, RELIEF_UNFINISHED_ENDING))
            remove_if_abandoned(dirfd(listing), file->d_name);
        if (!relief_path_ends_with(file->d_name, RELIEF_ENTRY_ENDING) ||
            fstatat(dirfd(listing), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        double bytes = (double)status.st_blocks * S_BLKSIZE;
        if (kept && strcmp(file->d_name, basename(kept)) == 0) {
            total = bytes;
        } else if (relief_job_reserve(job, &entries, &capacity, count + 1, sizeof *entries, NULL)) {
            double used = (double)status.st_atim.tv_sec + 1e-9 * (double)status.st_atim.tv_nsec;
            entries[count] = (listed){.used = used, .bytes = bytes};
            memcpy(entries[count++].name, file->d_name, strlen(file->d_name));
        }
    }
    if (count > 0)
        qsort(entries, count, sizeof *entries, latest_first);
    for (size_t k = 0; k < count; k++) {
        total += entries[k].bytes;
        if (total > bound_in_bytes())
            unlinkat(dirfd(listing), entries[k].name, 0);
    }
    relief_free(entries);
    closedir(listing);
}
