/* Files that are read and written at any place, from any threads. Errors do not name them. */
#ifndef RELIEF_IO_OUTPUT_SCRATCH_H
#define RELIEF_IO_OUTPUT_SCRATCH_H

#include <relief/base.h>

/* A file in the folder of `beside` that has no name, and goes when it is closed; or -1. */
int relief_scratch_open(const char *beside, relief_error *error);

bool relief_write_at(int file, const void *bytes, size_t size, uint64_t offset,
                     relief_error *error);
bool relief_read_at(int file, void *bytes, size_t size, uint64_t offset, relief_error *error);

/* Gives back the room of bytes that are done with, where the file system can. */
void relief_scratch_drop(int file, size_t size, uint64_t offset);

#endif
