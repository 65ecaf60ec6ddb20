#include "io/output/companions.h"

#include "base/memory.h"
#include "io/paths.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_NUMBERS = 100, HEADER_BYTES = 1 << 14, LARGEST_LIBRARY = 1 << 24 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The rest of the line at `name`, in the folder of `path`. False if it leads elsewhere. */
static bool place_beside(const char *path, const char *name, char placed[PATH_MAX])
{
    int length = (int)strcspn(name, "/\n");
    snprintf(placed, PATH_MAX, "%.*s%.*s", relief_path_folder_length(path), path, length, name);
    return name[length] == '\n';
}

static bool find_library(const char *path, char library[PATH_MAX])
{
    char header[HEADER_BYTES];
    relief_file_peek(path, header, sizeof header);
    bool ours = starts_with(header, RELIEF_MODEL_OPENING) || strstr(header, "\no terrain\nmtllib ");
    const char *line = ours ? strstr(header, "\nmtllib ") : NULL;
    return line && place_beside(path, line + strlen("\nmtllib "), library);
}

static bool is_our_library(const char *library)
{
    char header[sizeof RELIEF_TERRAIN_LIBRARY_OPENING];
    relief_file_peek(library, header, sizeof header);
    return starts_with(header, RELIEF_MODEL_OPENING) ||
           starts_with(header, RELIEF_TERRAIN_LIBRARY_OPENING);
}

static bool is_listed(const relief_lines *names, const char *name)
{
    bool listed = false;
    for (size_t k = 0; k < names->count; k++)
        listed |= strcmp(names->items[k], name) == 0;
    return listed;
}

/* A link to a file is that file, but a second hard link will keep the earlier content. */
static bool is_same_name(const char *first, const char *second)
{
    char resolved[2][PATH_MAX];
    return realpath(first, resolved[0]) && realpath(second, resolved[1]) &&
           strcmp(resolved[0], resolved[1]) == 0;
}

static bool mentions(const char *path, const char *name)
{
    char header[HEADER_BYTES];
    size_t size = relief_file_peek(path, header, sizeof header);
    for (const char *at = header + 1; size > 0 && (at = strstr(at, name)); at++)
        if (strchr(" \t/", at[-1]) && strchr(" \t\r\n", at[strlen(name)]))
            return true;
    return false;
}

/* Whether another file of the same folder and kind as `user` names the companion. */
static bool is_shared(const char *companion, const char *user)
{
    DIR *folder = relief_path_open_folder(user);
    if (!folder)
        return false;
    bool shared = false;
    for (const struct dirent *entry; !shared && (entry = readdir(folder));) {
        char other[PATH_MAX];
        snprintf(other, sizeof other, "%.*s%s", relief_path_folder_length(user), user,
                 entry->d_name);
        shared = relief_path_ends_with(other, relief_path_extension(user)) &&
                 mentions(other, basename(companion)) && !is_same_name(other, user);
    }
    closedir(folder);
    return shared;
}

/* Adds the library and its pictures, if relief wrote them and only the OBJ at `path` uses them. */
static bool add_library(const char *path, const char *library, relief_lines *earlier,
                        relief_error *error)
{
    if (!is_our_library(library) || is_shared(library, path))
        return true;
    /* Its own pictures are named after it. */
    char stem[PATH_MAX];
    const char *own_name = basename(library);
    snprintf(stem, sizeof stem, " %.*s_", relief_path_stem_length(own_name), own_name);
    char *text = relief_file_read(library, LARGEST_LIBRARY, NULL, error);
    bool done = text && relief_lines_add(earlier, error, "%s", library);
    for (const char *line = text; done && (line = strstr(line, "\nmap_Kd")); line++) {
        const char *name = memmem(line, strcspn(line + 1, "\n"), stem, strlen(stem));
        char picture[PATH_MAX];
        if (name && place_beside(library, name + 1, picture) && !is_listed(earlier, picture) &&
            !is_shared(picture, library))
            done = relief_lines_add(earlier, error, "%s", picture);
    }
    relief_free(text);
    return done;
}

bool relief_companions_find(const char *path, relief_lines *earlier, relief_error *error)
{
    char library[PATH_MAX];
    return !find_library(path, library) || add_library(path, library, earlier, error);
}

/* OBJ has no quoting: readers cut a name at a space, and a line end would start a statement. */
static void put_name(const char *path, int number, const char *ending, char name[PATH_MAX])
{
    char numbered[16] = "";
    if (number > 1)
        snprintf(numbered, sizeof numbered, "_%d", number);
    snprintf(name, PATH_MAX, "%.*s%s%s", relief_path_stem_length(path), path, numbered, ending);
    for (char *letter = basename(name); *letter; letter++)
        if ((unsigned char)*letter <= ' ' || *letter == '#')
            *letter = '_';
}

static bool is_available(const char *name, const relief_commit_options *placing,
                         const relief_lines *orphans)
{
    relief_guard guard = placing->guard;
    relief_error refusal;
    if (access(name, F_OK) != 0)
        return true;
    return (is_listed(&placing->leftovers, name) || is_listed(orphans, name)) &&
           (!guard.allows || guard.allows(guard.context, name, &refusal));
}

/* The first number whose names are all available, or 0. */
static int find_number(const char *path, const relief_lines *endings,
                       const relief_commit_options *placing, const relief_lines *orphans)
{
    for (int number = 1; number <= MOST_NUMBERS; number++) {
        bool available = true;
        for (size_t k = 0; available && k < endings->count; k++) {
            char name[PATH_MAX];
            put_name(path, number, endings->items[k], name);
            available = is_available(name, placing, orphans);
        }
        if (available)
            return number;
    }
    return 0;
}

bool relief_companions_name(const char *path, const relief_lines *endings,
                            const relief_commit_options *placing, relief_lines *names,
                            relief_error *error)
{
    /* relief's own NAME.mtl may have outlived its OBJ. */
    char name[PATH_MAX];
    put_name(path, 1, ".mtl", name);
    relief_lines orphans = {0};
    bool done = add_library(path, name, &orphans, error);
    int number = find_number(path, endings, placing, &orphans);
    relief_lines_release(&orphans);
    if (done && number == 0)
        return relief_fail(error, RELIEF_ERROR_FILE, "%s: no name is free for its material", path);
    for (size_t k = 0; done && k < endings->count; k++) {
        put_name(path, number, endings->items[k], name);
        done = relief_lines_add(names, error, "%s", name);
    }
    return done;
}
