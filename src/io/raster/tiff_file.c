#include "io/raster/tiff_file.h"

#include <stdio.h>

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    relief_tiff *file = context;
    if (file && !file->message[0])
        vsnprintf(file->message, sizeof file->message, format, arguments);
    return 1;
}

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t size)
{
    relief_tiff *file = handle;
    size_t count = relief_cursor_read(&file->cursor, buffer, (size_t)size);
    file->cut_short |= count < (size_t)size;
    return (tmsize_t)count;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    relief_cursor *cursor = &((relief_tiff *)handle)->cursor;
    cursor->offset = offset + (whence == SEEK_SET   ? 0
                               : whence == SEEK_CUR ? cursor->offset
                                                    : cursor->source->size);
    return cursor->offset;
}

static toff_t measure(thandle_t handle)
{
    return ((relief_tiff *)handle)->cursor.source->size;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

static TIFFOpenOptions *create_options(relief_tiff *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
        TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
    }
    return options;
}

void relief_tiff_open(relief_tiff *file, const relief_source *source)
{
    *file = (relief_tiff){.cursor = {source, 0}};
    TIFFOpenOptions *options = create_options(file);
    if (options)
        file->tiff = TIFFClientOpenExt("TIFF", "rm", file, read_bytes, read_bytes, seek, leave_open,
                                       measure, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
}

void relief_tiff_create(relief_tiff *file, int descriptor, bool big)
{
    *file = (relief_tiff){0};
    TIFFOpenOptions *options = create_options(file);
    if (options)
        file->tiff = TIFFFdOpenExt(descriptor, "TIFF", big ? "w8" : "w", options);
    TIFFOpenOptionsFree(options);
}

void relief_tiff_close(relief_tiff *file)
{
    if (file->tiff)
        TIFFCleanup(file->tiff); /* Unlike TIFFClose, it leaves the descriptor open. */
    file->tiff = NULL;
}
