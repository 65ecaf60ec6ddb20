/* The material library and pictures that go with NAME.obj. The user names none of them, so where
 * another's file has such a name, they are NAME_2.mtl and so on. */
#ifndef RELIEF_IO_COMPANIONS_H
#define RELIEF_IO_COMPANIONS_H

#include "io/output/pending.h"

/* How relief's own files start: a model's OBJ and library, and a terrain's library. */
#define RELIEF_MODEL_OPENING "# Written by relief"
#define RELIEF_TERRAIN_LIBRARY_OPENING "newmtl terrain\nKa 0 0 0\nKd 1 1 1\nKs 0 0 0\nillum "

/* If relief wrote the OBJ at `path`, adds the companions that it wrote with it. */
bool relief_companions_find(const char *path, relief_lines *earlier, relief_error *error);

/* Adds a name for each of `endings`, such as ".mtl" and "_color.png". Each is free, or is a
 * file of relief's for that OBJ which the guard allows. */
bool relief_companions_name(const char *path, const relief_lines *endings,
                            const relief_commit_options *placing, relief_lines *names,
                            relief_error *error);

#endif
