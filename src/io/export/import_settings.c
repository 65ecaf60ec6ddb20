/* The small files by which an engine knows how to import the one beside them. */
#include "io/export/engines.h"

#include "io/paths.h"

enum { LARGEST_SETTINGS = 1 << 14 };

bool relief_unreal_describe_raw(const char *path, const int size[2], relief_output *output,
                                relief_error *error)
{
    if (!relief_path_ends_with(path, ".raw"))
        return true;
    char name[PATH_MAX];
    char earlier[LARGEST_SETTINGS];
    snprintf(name, sizeof name, "%.*s.json", relief_path_stem_length(path), path);
    if (relief_file_peek(name, earlier, sizeof earlier) > 0 && !strstr(earlier, "\"bbp\""))
        return relief_fail(error, RELIEF_ERROR_FILE,
                           "%s: holds something else, where Unreal looks for the size of %s; "
                           "choose another name, or .r16",
                           name, path);
    if (!relief_output_open(output, name, error))
        return false;
    fprintf(output->stream, "{\"width\": %d, \"height\": %d, \"bbp\": 16}\n", size[0], size[1]);
    return true;
}

#define FIX_ALPHA "process/fix_alpha_border="

/* By default Godot repaints the pixels whose alpha is near 0, and compresses a texture with loss
 * once it is used in 3D. Versions 3 and 4 each pass over the other's key for that. */
static const char exact_import[] = "[remap]\n\nimporter=\"texture\"\n\n[params]\n\n"
                                   "compress/mode=0\n" FIX_ALPHA "false\n"
                                   "detect_3d=false\ndetect_3d/compress_to=0\n";

/* Settings that Godot has filled in are kept, since scenes refer to the ID in them. */
bool relief_godot_describe_splat(const char *path, const int size[2], relief_output *output,
                                 relief_error *error)
{
    (void)size;
    char name[PATH_MAX];
    char earlier[LARGEST_SETTINGS];
    snprintf(name, sizeof name, "%s.import", path);
    relief_file_peek(name, earlier, sizeof earlier);
    if (!relief_output_open(output, name, error))
        return false;
    const char *key = strstr(earlier, FIX_ALPHA);
    if (key)
        fprintf(output->stream, "%.*s" FIX_ALPHA "false%s", (int)(key - earlier), earlier,
                key + strcspn(key, "\r\n"));
    else
        fputs(exact_import, output->stream);
    return true;
}
