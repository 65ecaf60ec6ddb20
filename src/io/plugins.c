#include "io/plugins.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* From the folder of the file that holds this code: a shared library's, an installed program's, or
 * the top of a build tree. The last serves a program that links the static library. */
static const char *const folders[] = {
    "relief",
    RELIEF_PLUGIN_FOLDER,
    ("../" RELIEF_PLUGIN_FOLDER),
    RELIEF_INSTALLED_PLUGIN_FOLDER,
};

static bool find_plugin(const char *name, char path[PATH_MAX])
{
    Dl_info unused;
    struct link_map *module = NULL;
    dladdr1(folders, &unused, (void **)&module, RTLD_DL_LINKMAP);
    char own[PATH_MAX] = "";
    if (realpath(module && module->l_name[0] ? module->l_name : "/proc/self/exe", own))
        strrchr(own, '/')[1] = '\0';
    for (size_t k = 0; k < RELIEF_COUNT_OF(folders); k++) {
        int length = snprintf(path, PATH_MAX, "%s%s/%s" RELIEF_PLUGIN_SUFFIX,
                              folders[k][0] == '/' ? "" : own, folders[k], name);
        if (length < PATH_MAX && path[0] == '/' && access(path, F_OK) == 0)
            return true;
    }
    return false;
}

const void *relief_plugin_load(const char *name, const char *variable, const char *symbol,
                               const char **failure)
{
    char found[PATH_MAX];
    const char *path = secure_getenv(variable);
    if (!path && find_plugin(name, found))
        path = found;
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    const void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        *failure = path ? dlerror() : "it was not found";
    return address;
}
