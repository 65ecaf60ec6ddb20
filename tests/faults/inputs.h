/* What the scenarios work on. */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "support/testing.h"

/* Made once, before any fault. */
typedef struct inputs {
    relief_field *hills;  /* Whole, with no place. */
    relief_field *survey; /* With a place, voids and a spike. */
    relief_image *photo;  /* RGBA, over part of the survey. */
    relief_look look;     /* With water, and the photo in a layer. */
    relief_clip *clip;    /* A swaying box, which model.obj and the frames in sway/ also hold. */
    relief_mesh *mesh;    /* Of the hills. */
    relief_headless *context;
    relief_memory_file *pak; /* The files, as pak.h names them. */
} inputs;

/* Also fills the current folder with the files that the scenarios read. */
inputs inputs_create(void);
void inputs_release(inputs *all);

/* Looks across the hills from near the ground. */
relief_camera inputs_camera(void);

#endif
