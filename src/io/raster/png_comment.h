/* A comment as the last chunk of a PNG file, where it is found without decoding. */
#ifndef RELIEF_IO_PNG_COMMENT_H
#define RELIEF_IO_PNG_COMMENT_H

#include "io/output/pending.h"

/* Bytes: its checksum, and the end chunk. */
enum { RELIEF_PNG_AFTER_COMMENT = 16 };

/* Adds it to an output that holds a whole PNG, and is still open. */
bool relief_png_add_comment(relief_output *output, const char *text, relief_error *error);

#endif
