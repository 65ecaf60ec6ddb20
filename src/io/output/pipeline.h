/* A file's content as numbered blocks, made on every thread while earlier ones are written. */
#ifndef RELIEF_IO_OUTPUT_PIPELINE_H
#define RELIEF_IO_OUTPUT_PIPELINE_H

#include <relief/base.h>

typedef struct relief_pipeline {
    int count;   /* Of blocks. */
    size_t room; /* Bytes for making one. */
    /* Makes a block at the start of `room`, whose rest is scratch space, and returns its size, or 0
     * if memory ran out. Called from any thread. */
    size_t (*make)(void *context, int block, uint8_t *room);
    /* Called for each block in order, by one thread at a time. */
    bool (*write)(void *context, int block, uint8_t *bytes, size_t size, relief_error *error);
    void *context;
    const char *stage; /* For the job's progress. */
    /* Called before the blocks from `first` up to `end` are made, while no others are. Or NULL. */
    bool (*prepare)(void *context, int first, int end, relief_error *error);
} relief_pipeline;

bool relief_pipeline_run(const relief_pipeline *pipeline, const relief_job *job,
                         relief_error *error);

#endif
