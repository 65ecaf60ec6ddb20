/* A comment as the last chunk of a PNG file, where it is found without decoding. */
#ifndef RELIEF_IO_PNG_COMMENT_H
#define RELIEF_IO_PNG_COMMENT_H

#include <relief/file.h>

/* Adds it to an output that holds a whole PNG, and is still open. */
bool relief_png_add_comment(relief_output *output, const char *text, relief_error *error);

bool relief_png_has_comment(const char *path, const char *text);

#endif
