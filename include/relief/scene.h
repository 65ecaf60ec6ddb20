/* A scene: a terrain with everything that says how to read and draw it. Link with relief-io. */
#ifndef RELIEF_SCENE_H
#define RELIEF_SCENE_H

#include <relief/crowd.h>
#include <relief/generate.h>
#include <relief/io.h>
#include <relief/lod.h>
#include <relief/look.h>

RELIEF_BEGIN_API

/* The picture and its camera. NaN, NULL and negative choices are unset. */
typedef struct relief_shot {
    int size[2];
    double eye[3], look[3];
    double from[2]; /* The overview's azimuth and altitude, where no eye is given. */
    double fov;
    bool ortho;
    const char *path; /* A file of camera keys. */
    double orbit;     /* Seconds for one turn around the terrain. */
    double fps;
    int quality; /* A relief_quality. */
    relief_lod_options lod;
    bool wireframe, diagonals, axes, boxes;
    double detail_eye[3], detail_look[3]; /* Another camera, for which detail is chosen. */

    uint64_t reserved[32];
} relief_shot;

/* The picture's width and height. A `size` with no height is the width of a 16:9 picture. */
void relief_shot_size(const relief_shot *shot, int size[2]);

/* Whether it has a path or an orbit. */
bool relief_shot_moves(const relief_shot *shot);

/* Fills in and returns `view`, for the shot's `detail_eye` with the camera's lens; or NULL. */
const relief_view *relief_shot_detail_view(const relief_shot *shot, const relief_camera *camera,
                                           int width, int height, relief_view *view);

/* A layer, with the files of its images. */
typedef struct relief_scene_layer {
    relief_layer layer;
    const char *image, *mask;

    uint64_t reserved[8];
} relief_scene_layer;

enum { RELIEF_MAX_CHARACTERS = 16 };

/* One kind of character, and where its crowd walks. */
typedef struct relief_character {
    const char *name;  /* Of its section in a scene file. */
    const char *model; /* As for relief_clip_read; NULL for the generated walker. */
    relief_clip_options clip;
    relief_crowd_options crowd; /* A negative count is unset. */
    const char *route;          /* Waypoints as text, "X,Y X,Y ...", or NULL. */
    double time;                /* Seconds added to the scene's. */

    uint64_t reserved[16];
} relief_character;

relief_character relief_character_defaults(void);

/* relief_crowd_create with the character's options and route; one walker if its count is unset. */
relief_crowd *relief_character_crowd(const relief_character *character, const relief_field *field,
                                     const relief_clip *clip, const relief_job *job,
                                     relief_error *error);

typedef struct relief_scene {
    const char **terrain; /* One file, or several adjoining tiles. */
    int terrain_count;    /* 0 for a generated world, or else the demo world. */
    relief_read_options reading;
    relief_shot shot;
    relief_look look;
    const char *texture; /* The file of look.texture or look.streamed_texture. */
    const char *splats[RELIEF_MAX_LAYERS / 4];
    relief_scene_layer layers[RELIEF_MAX_LAYERS]; /* Loading the images puts them in the look. */
    int layer_count;
    relief_character character;                         /* Present if it has a model or a count. */
    relief_character characters[RELIEF_MAX_CHARACTERS]; /* From a scene file's sections. */
    int character_count;
    double time; /* Seconds on the characters' clock. */
    struct {
        double exaggerate, water; /* As they were last settled; an `exaggerate` of 0 for none. */
        bool refits;
    } migrated;                        /* Private: see relief_scene_settle. */
    struct relief_scene_block *blocks; /* Private: what was kept of the scene's file. */
    /* In place of `terrain`, unless the method is RELIEF_GENERATOR_NONE. The cell and range are
     * those of `reading`. With no size, an endless world has no edge. */
    relief_generate_options generating;

    uint64_t reserved[36];
} relief_scene;

relief_scene relief_scene_defaults(void);

/* Reads a scene file into `scene`, over the defaults; the paths in it are made to lead from the
 * current folder, and an older version is migrated. An error names FILE:LINE. Release the scene
 * afterward. */
bool relief_scene_read(relief_scene *scene, const char *path, relief_error *error);

/* The same from the job's files. */
bool relief_scene_read_with(relief_scene *scene, const char *path, const relief_job *job,
                            relief_error *error);

/* Call it once options have overridden the scene's: it sets the look's exaggeration. The heights in
 * a file of version 1 were after `exaggerate`, so those follow a new one, but for a new water
 * level. Copying, writing and loading the images do this themselves. */
void relief_scene_settle(relief_scene *scene);

/* Writes what differs from the defaults, so that it reads back exactly. Files in or under the
 * scene's folder are named from there, and others in full. The file appears whole or not at all. */
bool relief_scene_write(const relief_scene *scene, const char *path, relief_error *error);

/* Reads the images that the scene names, and puts them and its layers in its look. The texture is
 * opened over `field` by relief_texture_open, with a quarter of the memory. The scene owns them
 * all. */
bool relief_scene_load_images(relief_scene *scene, const relief_field *field, const relief_job *job,
                              relief_error *error);

/* Frees what the scene owns. */
void relief_scene_release(relief_scene *scene);

RELIEF_END_API

#endif
