#include "io/output/scratch.h"

#include "base/memory.h"
#include "io/output/output.h"
#include "io/raster/encode.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int relief_scratch_open(const char *beside, relief_error *error)
{
    char *name = relief_hidden_name(beside, "", error);
    int file = name ? open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    if (file >= 0)
        unlink(name);
    else if (name)
        relief_fail_writing(error);
    relief_free(name);
    return file;
}

bool relief_write_at(int file, const void *bytes, size_t size, uint64_t offset, relief_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return relief_fail_writing(error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool relief_read_at(int file, void *bytes, size_t size, uint64_t offset, relief_error *error)
{
    for (size_t done = 0; done < size;) {
        errno = EIO; /* Stays if the file is cut short. */
        ssize_t count = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR)
            return relief_fail_writing(error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void relief_scratch_drop(int file, size_t size, uint64_t offset)
{
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
}
