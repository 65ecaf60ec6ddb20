/* A text near the end of a file, where it is found without decoding. */
#include "io/output/output.h"

#include <relief/io.h>

#include "base/memory.h"
#include "io/raster/png_comment.h"
#include "io/writing.h"

#include <unistd.h>

enum { MOST_KEPT = 1000 };

typedef struct markable {
    const char *extension;
    bool (*add)(relief_output *output, const char *text, relief_error *error);
    long trailer; /* Bytes between the text and the end of the file. */
} markable;

static bool seek_back(relief_output *output, long bytes, relief_error *error)
{
    return fseek(output->stream, -bytes, SEEK_END) == 0 || relief_fail_file(error, output->path);
}

/* A comment segment, before the end-of-image marker. */
static bool add_to_jpeg(relief_output *output, const char *text, relief_error *error)
{
    int size = (int)strlen(text) + 2;
    if (!seek_back(output, 2, error))
        return false;
    fprintf(output->stream, "\xFF\xFE%c%c%s\xFF\xD9", size >> 8, size, text);
    return true;
}

/* TIFF and OpenEXR are read by offsets, and none leads here. */
static bool append(relief_output *output, const char *text, relief_error *error)
{
    if (!seek_back(output, 0, error))
        return false;
    fputs(text, output->stream);
    return true;
}

static bool add_to_sidecar(relief_output *output, const char *text, relief_error *error)
{
    if (!seek_back(output, (long)strlen("}\n"), error))
        return false;
    fprintf(output->stream, ", \"mark\": \"%s\"}\n", text);
    return true;
}

static const markable formats[] = {
    {".png", relief_png_add_comment, RELIEF_PNG_AFTER_COMMENT},
    {".jpg", add_to_jpeg, 2},
    {".jpeg", add_to_jpeg, 2},
    {".tif", append, 0},
    {".tiff", append, 0},
    {".exr", append, 0},
    {RELIEF_SIDECAR_SUFFIX, add_to_sidecar, 3},
};

static const markable *find_format(const char *path)
{
    for (size_t k = 0; k < RELIEF_COUNT_OF(formats); k++)
        if (relief_path_ends_with(path, formats[k].extension))
            return &formats[k];
    return NULL;
}

bool relief_output_mark(relief_output *output, const char *text, relief_error *error)
{
    const markable *format = find_format(output->path);
    return !format || format->add(output, text, error);
}

bool relief_file_has_mark(const char *path, const char *text)
{
    const markable *format = find_format(path);
    char found[PATH_MAX];
    size_t size = strlen(text);
    struct stat status;
    if (!format || size > sizeof found || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    bool read = fseek(stream, -(long)size - format->trailer, SEEK_END) == 0 &&
                fread(found, 1, size, stream) == size;
    fclose(stream);
    return read && memcmp(found, text, size) == 0;
}

bool relief_output_keep_earlier(relief_output *output, relief_error *error)
{
    if (access(output->target, F_OK) != 0)
        return true;
    for (int number = 1; number <= MOST_KEPT; number++) {
        char name[PATH_MAX];
        struct stat status;
        snprintf(name, sizeof name, "%s.~%d~", output->target, number);
        if (lstat(name, &status) != 0)
            return (output->keep_as = relief_format(error, "%s", name)) != NULL;
    }
    return relief_fail(error, RELIEF_ERROR_FILE, "%s: no name is free to keep it under",
                       output->path);
}

bool relief_output_mark_numbered(relief_output *output, const char *text, relief_error *error)
{
    bool foreign = find_format(output->path) && !relief_file_has_mark(output->path, text);
    return relief_output_mark(output, text, error) &&
           (!foreign || relief_output_keep_earlier(output, error));
}
