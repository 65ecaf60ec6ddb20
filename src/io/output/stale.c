/* The sidecars by which GDAL, other GIS programs, Unreal and relief take a raster's place, layout,
 * voids and overviews. One that outlives its raster is applied to the next of that name. */
#include "io/output/output.h"

#include <relief/io.h>

#include "base/memory.h"
#include "io/writing.h"

#include <ctype.h>
#include <strings.h>
#include <unistd.h>

enum { PEEKED_BYTES = 1024, LONGEST_SUFFIX = 16 };

/* A role tells which rasters a sidecar misleads about, if it stays. */
typedef enum role {
    OVERRIDES,      /* All. */
    PLACES,         /* Those that GDAL finds no place in. */
    LAYS_OUT,       /* Those that GDAL cannot tell from raw samples. */
    SIZES_RAW,      /* Unreal's raw files. It describes nothing else. */
    NAMES_ITS_FILE, /* None, while the file that it names is there. */
    ADDS_SYSTEM     /* None: it counts only along with a world file or a header. */
} role;

typedef struct sidecar {
    const char *suffix; /* NULL for a world file named after the extension, such as .tfw. */
    bool shared; /* It replaces the extension, so it may be another file's. Else it follows it. */
    role role;
    const char *mark; /* If not NULL, a file without this in it only has the same extension. */
} sidecar;

static const sidecar sidecars[] = {
    {RELIEF_SIDECAR_SUFFIX, false, OVERRIDES, NULL},
    {".aux.xml", false, OVERRIDES, NULL},
    {".aux", false, OVERRIDES, NULL},
    {".ovr", false, OVERRIDES, NULL},
    {".ovr.aux.xml", false, OVERRIDES, NULL},
    {".msk", false, OVERRIDES, NULL},
    {".msk.ovr", false, OVERRIDES, NULL},
    {".msk.aux.xml", false, OVERRIDES, NULL},
    {".hdr", false, LAYS_OUT, NULL},
    {".prj", false, ADDS_SYSTEM, NULL},
    {"w", false, PLACES, NULL},
    {NULL, true, PLACES, NULL},
    {".wld", true, PLACES, NULL},
    {".tab", true, PLACES, "\"RASTER\""},
    {".hdr", true, LAYS_OUT, NULL},
    {".prj", true, ADDS_SYSTEM, NULL}, /* After all that place or lay out. */
    {".aux", true, NAMES_ITS_FILE, "EHFA_HEADER_TAG"},
    {".rrd", true, NAMES_ITS_FILE, "EHFA_HEADER_TAG"},
    {".json", true, SIZES_RAW, "\"bbp\""},
};

static const char *const tiffs[] = {".tif", ".tiff", NULL};
static const char *const pictures[] = {".tif", ".tiff", ".png", ".jpg", ".jpeg", NULL};
static const char *const plain_samples[] = {".r16", ".raw", ".r32", ".pfm", ".exr", NULL};
/* What often shares a raster's stem, and has no such sidecars. */
static const char *const undescribed[] = {
    ".aux", ".glb", ".hdr",  ".import", ".ini", ".json", ".meta", ".mkv", ".mov",   ".mp4", ".msk",
    ".mtl", ".obj", ".ovr",  ".path",   ".ply", ".prj",  ".rrd",  ".stl", ".stx",   ".tfw", ".tifw",
    ".pgw", ".jgw", ".pngw", ".jpgw",   ".wld", ".xml",  ".webm", ".clr", ".tiffw", NULL};

static bool ends_with_any(const char *path, const char *const *extensions)
{
    while (*extensions && !relief_path_ends_with(path, *extensions))
        extensions++;
    return *extensions;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void relief_stale_sort_written(relief_stale_search *search)
{
    qsort(search->written, search->written_count, sizeof *search->written, compare_paths);
}

bool relief_stale_is_written(const relief_stale_search *search, const char *path)
{
    return search->written_count > 0 && bsearch(&path, search->written, search->written_count,
                                                sizeof *search->written, compare_paths);
}

/* Programs look for the suffix in small letters and in capitals. */
static void name_sidecar(const sidecar *kind, const char *path, bool capitals, char name[PATH_MAX])
{
    const char *extension = relief_path_extension(path);
    char suffix[LONGEST_SUFFIX];
    if (kind->suffix)
        snprintf(suffix, sizeof suffix, "%s", kind->suffix);
    else
        snprintf(suffix, sizeof suffix, "%.2s%cw", extension, path[strlen(path) - 1]);
    for (char *letter = suffix; *letter; letter++)
        *letter = (char)(capitals ? toupper : tolower)((unsigned char)*letter);
    int kept = kind->shared ? relief_path_stem_length(path) : (int)strlen(path);
    snprintf(name, PATH_MAX, "%.*s%s", kept, path, suffix);
}

static bool is_sidecar(const sidecar *kind, const char *name)
{
    struct stat status;
    if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[PEEKED_BYTES];
    relief_file_peek(name, start, sizeof start);
    bool radiance_picture = strncmp(start, "#?", 2) == 0; /* Those end in .hdr too. */
    return !radiance_picture && (!kind->mark || strstr(start, kind->mark));
}

/* Whether the sidecar `name` of `path` may as well be that of `other`, which has the same stem. */
static bool may_describe(const sidecar *kind, const char *name, const char *path, const char *other)
{
    if (!kind->suffix) {
        char its_own[PATH_MAX];
        name_sidecar(kind, other, false, its_own);
        return strcasecmp(its_own, name) == 0 && strcmp(other, name) != 0;
    }
    if (kind->role == SIZES_RAW)
        return relief_path_ends_with(other, ".raw");
    /* Between raw samples and a picture, a header belongs to the samples. */
    if (kind->role == LAYS_OUT && ends_with_any(other, pictures) &&
        ends_with_any(path, plain_samples) && access(path, F_OK) == 0)
        return false;
    return strcmp(other, name) != 0 && !ends_with_any(other, undescribed);
}

/* Fails, naming the file, if the sidecar may describe one that stays. */
static bool check_unshared(const relief_stale_search *search, const sidecar *kind, const char *name,
                           const char *path, relief_error *error)
{
    DIR *folder = relief_path_open_folder(path);
    if (!folder)
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: may belong to another file", name);
    int start = relief_path_folder_length(path);
    size_t stem = (size_t)(relief_path_stem_length(path) - start);
    char other[PATH_MAX];
    bool shared = false;
    for (const struct dirent *entry; !shared && (entry = readdir(folder));) {
        if (strncasecmp(entry->d_name, path + start, stem) != 0 ||
            !strchr(".", entry->d_name[stem]))
            continue;
        snprintf(other, sizeof other, "%.*s%s", start, path, entry->d_name);
        shared = entry->d_type != DT_DIR && strcmp(other, path) != 0 &&
                 !relief_stale_is_written(search, other) && may_describe(kind, name, path, other);
    }
    closedir(folder);
    return !shared || relief_fail(error, RELIEF_ERROR_FILE, "%s: may belong to %s", name, other);
}

static bool misleads(const sidecar *kind, const char *path, relief_successor successor)
{
    if (successor == RELIEF_SUCCESSOR_NONE)
        return false;
    switch (kind->role) {
    case PLACES:
        return ends_with_any(path, pictures) &&
               (successor == RELIEF_SUCCESSOR_UNPLACED || !ends_with_any(path, tiffs));
    case LAYS_OUT:
        return ends_with_any(path, plain_samples);
    case NAMES_ITS_FILE:
    case ADDS_SYSTEM:
        return false;
    default:
        return true;
    }
}

/* A shared sidecar may be a document in its own right. It goes only if it describes the earlier
 * file or would be applied to the next; `located` if a world file or a header goes too. */
static bool is_bystander(const sidecar *kind, const char *path, relief_successor successor,
                         bool located)
{
    if (!kind->shared || !kind->suffix || kind->role == NAMES_ITS_FILE)
        return false;
    if (kind->role == ADDS_SYSTEM && !located)
        return true;
    return access(path, F_OK) != 0 && !misleads(kind, path, successor);
}

static bool consider(relief_stale_search *search, const sidecar *kind, const char *name,
                     const char *path, relief_successor successor, relief_error *error)
{
    if (relief_stale_is_written(search, name))
        return true;
    relief_error obstacle = {0};
    struct stat status;
    if ((!kind->shared || check_unshared(search, kind, name, path, &obstacle)) &&
        relief_check_replaceable(name, search->guard, &status, &obstacle))
        return relief_lines_add(&search->found, error, "%s", name);
    return !misleads(kind, path, successor) ||
           relief_fail(error, obstacle.status,
                       "%s: programs would misread it by %s; move that, or choose another name",
                       path, obstacle.message);
}

bool relief_stale_find(relief_stale_search *search, const char *path, relief_successor successor,
                       relief_error *error)
{
    if (!ends_with_any(path, pictures) && !ends_with_any(path, plain_samples))
        return true;
    bool located = false;
    for (const sidecar *kind = sidecars; kind < sidecars + RELIEF_COUNT_OF(sidecars); kind++) {
        if (kind->role == SIZES_RAW && !relief_path_ends_with(path, ".raw"))
            continue;
        size_t found = search->found.count;
        for (int capitals = 0; capitals < 2; capitals++) {
            char name[PATH_MAX];
            name_sidecar(kind, path, capitals, name);
            if (is_sidecar(kind, name) && !is_bystander(kind, path, successor, located) &&
                !consider(search, kind, name, path, successor, error))
                return false;
        }
        located |= search->found.count > found && (kind->role == PLACES || kind->role == LAYS_OUT);
    }
    return true;
}
