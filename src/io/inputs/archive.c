#include "io/inputs/archive.h"

#include "base/memory.h"
#include "io/paths.h"
#include "io/raster/raster.h"
#include "io/raster/sidecars.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE_BYTES = 1 << 18, TAR_MARK_AT = 257, MOST_MEMBERS = 100000 };

typedef enum packing { PLAIN, GZIP, STREAM, MEMBERS } packing;

static packing packing_of(const char *path, const relief_job *job)
{
    static const struct {
        const char *signature;
        size_t offset, length;
        packing kind;
    } kinds[] = {
        {"PK\3\4", 0, 4, MEMBERS},          {"7z\xbc\xaf\x27\x1c", 0, 6, MEMBERS},
        {"ustar", TAR_MARK_AT, 5, MEMBERS}, {"\x1f\x8b\x08", 0, 3, GZIP},
        {"1AY&SY", 4, 6, STREAM},           {"\xfd\x37zXZ", 0, 6, STREAM},
        {"\x28\xb5\x2f\xfd", 0, 4, STREAM},
    };
    char start[TAR_MARK_AT + 8] = {0};
    relief_source source;
    if (relief_source_open(&source, path, job, NULL))
        relief_source_read(&source, 0, start, sizeof start);
    relief_source_close(&source);
    for (size_t k = 0; k < RELIEF_COUNT_OF(kinds); k++)
        if (memcmp(start + kinds[k].offset, kinds[k].signature, kinds[k].length) == 0)
            return kinds[k].kind;
    return PLAIN;
}

bool relief_archive_named(const char *path)
{
    static const char *const endings[] = {".zip", ".gz", ".bz2", ".xz",
                                          ".zst", ".7z", ".tar", ".tgz"};
    bool named = false;
    for (size_t k = 0; k < RELIEF_COUNT_OF(endings); k++)
        named |= relief_path_ends_with(path, endings[k]);
    return named;
}

bool relief_archive_recognized(const char *path, const relief_job *job)
{
    /* GDAL reads a KMZ as one picture. */
    return !relief_path_ends_with(path, ".kmz") && packing_of(path, job) != PLAIN;
}

typedef struct unpacking {
    const char *path, *folder;
    const double *bounds;
    const relief_job *job;
    relief_error *error;
    char *piece;
    double room; /* Bytes that are free in the folder. */
    gzFile gzip;
    struct archive *archive;
} unpacking;

static bool refuse_damaged(const unpacking *all)
{
    int code = Z_OK;
    const char *cause = all->gzip ? gzerror(all->gzip, &code) : archive_error_string(all->archive);
    if (code == Z_MEM_ERROR || (all->archive && archive_errno(all->archive) == ENOMEM))
        return relief_fail_memory(all->error);
    if (all->gzip && strncmp(cause, all->path, strlen(all->path)) == 0)
        cause += strlen(all->path) + strlen(": ");
    return relief_fail(all->error, RELIEF_ERROR_DATA,
                       "an archive that is damaged or cut short: %.*s",
                       cause ? (int)strcspn(cause, "\n") : 0, cause ? cause : "");
}

static bool refuse_to_write(const unpacking *all, const char *cause)
{
    return relief_fail(all->error, RELIEF_ERROR_FILE,
                       "it cannot be unpacked into the temporary folder (%s); TMPDIR names another",
                       cause);
}

/* A member's name may be anything, and must not lead out of the folder. */
static FILE *create_member(const unpacking *all, const char *name)
{
    char path[PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof path, "%s", all->folder);
    for (size_t part; (name += strspn(name, "/\\")), (part = strcspn(name, "/\\")); name += part) {
        if (strspn(name, ".") >= part)
            continue;
        mkdir(path, S_IRWXU);
        length += (size_t)snprintf(path + length, sizeof path - length, "/%.*s", (int)part, name);
        if (length >= sizeof path) {
            errno = ENAMETOOLONG;
            return NULL;
        }
    }
    return fopen(path, "wbe");
}

/* Returns how many bytes it read into the piece: 0 at the member's end, and less on failure. */
static ptrdiff_t read_piece(const unpacking *all)
{
    if (!all->gzip)
        return archive_read_data(all->archive, all->piece, PIECE_BYTES);
    int code = Z_OK;
    int count = gzread(all->gzip, all->piece, PIECE_BYTES);
    gzerror(all->gzip, &code);
    return code == Z_OK ? count : -1;
}

static bool copy_member(unpacking *all, const char *name)
{
    FILE *stream = create_member(all, name);
    if (!stream)
        return refuse_to_write(all, strerror(errno));
    bool done = true;
    for (ptrdiff_t count; done && (count = read_piece(all)) != 0;) {
        all->room -= (double)count;
        if (count < 0)
            done = refuse_damaged(all);
        else if (all->room < 0 || fwrite(all->piece, (size_t)count, 1, stream) != 1)
            done = refuse_to_write(all, strerror(all->room < 0 ? ENOSPC : errno));
        else
            done = relief_job_progress(all->job, "unpacking", 0, all->error);
    }
    bool closed = fclose(stream) == 0;
    return done && (closed || refuse_to_write(all, strerror(errno)));
}

/* An SRTM tile's name and size are all of its header, so one that is not wanted stays empty. */
static bool stand_in_for_member(const unpacking *all, const char *name, off_t size)
{
    FILE *stream = create_member(all, name);
    bool done = stream && ftruncate(fileno(stream), size) == 0;
    if (!done)
        refuse_to_write(all, strerror(errno));
    if (stream)
        fclose(stream);
    return done;
}

/* A single compressed file keeps its name, less the last extension. */
static bool copy_only_member(unpacking *all)
{
    const char *own = basename(all->path);
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", relief_path_stem_length(own), own);
    return copy_member(all, name[strspn(name, ".")] ? name : "unpacked");
}

static bool copy_members(unpacking *all)
{
    struct archive_entry *entry = NULL;
    for (int count = 0; count < MOST_MEMBERS; count++) {
        int status = archive_read_next_header(all->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return refuse_damaged(all);
        if (archive_format(all->archive) == ARCHIVE_FORMAT_RAW)
            return copy_only_member(all);
        const char *name = archive_entry_pathname(entry);
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        if (!name)
            return refuse_damaged(all);
        if (archive_entry_is_data_encrypted(entry))
            return relief_fail(all->error, RELIEF_ERROR_DATA, "it has a password: unpack it first");
        if ((double)archive_entry_size(entry) > all->room)
            return refuse_to_write(all, strerror(ENOSPC));
        bool unwanted = all->bounds && relief_srtm_outside(name, all->bounds);
        if (unwanted ? !stand_in_for_member(all, name, archive_entry_size(entry))
                     : !copy_member(all, name))
            return false;
    }
    return relief_fail(all->error, RELIEF_ERROR_LIMIT, "it holds more than %d files", MOST_MEMBERS);
}

static bool unpack_with_libarchive(unpacking *all, packing kind)
{
    struct archive *archive = all->archive = archive_read_new();
    if (!archive)
        return relief_fail_memory(all->error);
    /* A filter that only warns would run another program. */
    bool built_in = kind != STREAM || (archive_read_support_filter_bzip2(archive) == ARCHIVE_OK &&
                                       archive_read_support_filter_xz(archive) == ARCHIVE_OK &&
                                       archive_read_support_filter_zstd(archive) == ARCHIVE_OK);
    if (kind == STREAM) {
        archive_read_support_format_raw(archive);
    } else {
        /* By its directory, without which a ZIP that is cut between two files would pass. */
        archive_read_support_format_zip_seekable(archive);
        archive_read_support_format_tar(archive);
        archive_read_support_format_7zip(archive);
    }
    /* libarchive gives names in the thread's character set. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(unicode);
    bool opened =
        built_in && archive_read_open_filename(archive, all->path, PIECE_BYTES) == ARCHIVE_OK;
    bool done = opened ? copy_members(all) : refuse_damaged(all);
    archive_read_free(archive);
    uselocale(previous);
    if (unicode)
        freelocale(unicode);
    return done;
}

/* libarchive does not verify gzip's checksum. */
static bool unpack_with_zlib(unpacking *all)
{
    all->gzip = gzopen(all->path, "rbe");
    if (!all->gzip)
        return relief_fail(all->error, RELIEF_ERROR_FILE, "%s", strerror(errno));
    gzbuffer(all->gzip, PIECE_BYTES / 4);
    bool done = copy_only_member(all);
    gzclose(all->gzip);
    return done;
}

bool relief_archive_unpack(const char *path, const char *folder, const double *bounds,
                           const relief_job *go_on, relief_error *error)
{
    struct statvfs disk;
    unpacking all = {path,
                     folder,
                     bounds,
                     go_on,
                     error,
                     relief_job_allocate(go_on, PIECE_BYTES, 1, error),
                     .room = INFINITY};
    if (statvfs(folder, &disk) == 0 && disk.f_blocks > 0)
        all.room = (double)disk.f_bavail * (double)disk.f_frsize;
    packing kind = packing_of(path, NULL);
    bool done =
        all.piece && (kind == GZIP ? unpack_with_zlib(&all) : unpack_with_libarchive(&all, kind));
    relief_free(all.piece);
    return done;
}

/* One that the archive has itself stays, and one that is plain outranks its compressed copy. */
static bool bring_sidecar(const char *beside, const char *folder, const relief_job *go_on,
                          relief_error *error)
{
    char plain[PATH_MAX];
    char inside[PATH_MAX];
    bool compressed = relief_path_ends_with(beside, ".gz");
    snprintf(plain, PATH_MAX, "%.*s", compressed ? relief_path_stem_length(beside) : PATH_MAX,
             beside);
    if (snprintf(inside, PATH_MAX, "%s/%s", folder, basename(plain)) >= PATH_MAX ||
        faccessat(AT_FDCWD, inside, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return true;
    char target[PATH_MAX];
    if (realpath(plain, target))
        return symlink(target, inside) == 0 || relief_fail_file(error, inside);
    return !compressed || relief_archive_unpack(beside, folder, NULL, go_on, error) ||
           relief_fail_in(error, beside);
}

bool relief_archive_bring_sidecars(const char *path, const char *folder, const relief_job *go_on,
                                   relief_error *error)
{
    const char *name = basename(path);
    size_t stem = strcspn(name, ".");
    DIR *listing = relief_path_open_folder(path);
    bool done = true;
    for (const struct dirent *entry; done && listing && (entry = readdir(listing));) {
        char beside[PATH_MAX];
        if (strncmp(entry->d_name, name, stem + 1) == 0 && relief_sidecar_named(entry->d_name) &&
            snprintf(beside, PATH_MAX, "%.*s%s", relief_path_folder_length(path), path,
                     entry->d_name) < PATH_MAX)
            done = bring_sidecar(beside, folder, go_on, error);
    }
    if (listing)
        closedir(listing);
    return done;
}
