/* Meshes in files, and terrains as game engines import them. Link with relief-io.
 *
 * One call may write several files. They appear together and whole, or not at all, and what an
 * earlier call to that name wrote besides them is removed: see docs/outputs.md. */
#ifndef RELIEF_EXPORT_H
#define RELIEF_EXPORT_H

#include <relief/bake.h>
#include <relief/io.h>
#include <relief/look.h>
#include <relief/mesh.h>
#include <relief/source.h>

#include <stdalign.h>

RELIEF_BEGIN_API

typedef struct relief_mesh_write_options {
    /* The mesh's terrain, from which OBJ and GLB get a texture, or NULL for none. The mesh needs
     * texture coordinates. Borrowed, as is the look, which may be NULL. */
    const relief_field *field;
    const relief_look *look;
    int texture_size[2]; /* As a baked map's size. {0, 0} chooses one, or keeps a draped image's. */
    bool lit; /* Sun and shadows are baked in and the material is unlit, unless draped. */
    relief_guard guard;
    relief_lines *files; /* If not NULL, gets the paths written. Release them, also on failure. */

    uint64_t reserved[16];
} relief_mesh_write_options;

relief_mesh_write_options relief_mesh_write_defaults(void);

/* The extension picks the format, and with it the axes: STL and PLY are z-up, OBJ and GLB y-up. A
 * textured NAME.obj gets NAME.mtl and NAME_color.png or .jpg, or numbered names if others' files
 * have those. A GLB is in metres, even of a solid. `options` may be NULL. */
bool relief_mesh_write(const relief_mesh *mesh, const char *path,
                       const relief_mesh_write_options *options, const relief_job *job,
                       relief_error *error);

/* Writes the bytes that relief_field_write would, a band of rows at a time. A PNG has at most a
 * million samples a side. */
bool relief_terrain_source_write(const relief_terrain_source *source, const char *path,
                                 const relief_write_options *options, const relief_job *job,
                                 relief_error *error);

typedef enum relief_engine {
    RELIEF_ENGINE_NONE = -1,
    RELIEF_ENGINE_UNREAL, /* A Landscape: .png, .r16 or .raw. */
    RELIEF_ENGINE_UNITY,  /* A Terrain: .raw or .r16. */
    RELIEF_ENGINE_GODOT   /* The Terrain3D add-on: .exr. */
} relief_engine;

/* How an outline is made to suit an engine that takes only squares. */
typedef enum relief_fit {
    RELIEF_FIT_PAD, /* With low ground to the north or east. */
    RELIEF_FIT_CROP /* To the middle. */
} relief_fit;

/* A share of a job that writes many files, for one of many machines. All zero is the whole job. */
typedef struct relief_part {
    int number, count; /* The number is from 1 to the count. */
} relief_part;

typedef struct relief_run {
    int first, count;
} relief_run;

/* The items, counted from 0, that the part does of the job's `item_count`. There may be none. */
relief_run relief_part_run(relief_part part, int item_count);
bool relief_part_has(relief_part part, int item, int item_count);

/* The most tiles along a side. */
#define RELIEF_MAX_TILES 256

/* How a map or a mesh is cut into files, which are named and cut as an export's plain tiles. */
typedef struct relief_tile_options {
    int tiles[2]; /* Columns and rows; {N, 0} for N of each; {0, 0} for one plain file. */
    relief_part part;
    relief_guard guard;
    relief_lines *files; /* If not NULL, gets the paths written. Release them, also on failure. */

    uint64_t reserved[8];
} relief_tile_options;

relief_tile_options relief_tile_defaults(void);

/* Writes a baker's map, a band of rows at a time, in a format of relief_image_write. The second
 * image of a splat map is NAME_1.EXT. `options` may be NULL. */
bool relief_baker_write(relief_baker *baker, const char *path, const relief_tile_options *options,
                        const relief_job *job, relief_error *error);

/* What relief_terrain_source_write_mesh makes, and how. */
typedef struct relief_mesh_export_options {
    relief_mesh_options mesh;          /* The format sets its axes and attributes. */
    relief_mesh_write_options writing; /* But for its field, guard and files. */
    bool textured;
    relief_tile_options pieces;
    /* Megabytes. With NaN, a quarter of the machine's, but the mesh itself may take all. */
    double memory;

    uint64_t reserved[8];
} relief_mesh_export_options;

relief_mesh_export_options relief_mesh_export_defaults(void);

/* Meshes a source as relief_mesher_create does, and writes each piece that has ground as
 * relief_mesh_write does. The result has no arrays, and tells the counts, bounds and error of those
 * pieces together; the caller destroys it. `options` may be NULL. */
relief_mesh *relief_terrain_source_write_mesh(const relief_terrain_source *source,
                                              relief_field_stats stats, const char *path,
                                              const relief_mesh_export_options *options,
                                              const relief_job *job, relief_error *error);

typedef struct relief_export_options {
    relief_engine engine; /* With none, the heights are cut into tiles as they are. */
    relief_fit fit;
    int tiles[2]; /* Columns and rows; {N, 0} for N of each; {0, 0} for one plain file. */
    int size[2];  /* For an engine: the least samples over all tiles, as {W, H} or {N, 0}; or 0. */
    relief_write_options writing; /* An engine decides all of these but the range. */
    const relief_look *look;      /* Gives the layers and the water. Borrowed; may be NULL. */
    relief_guard guard;
    bool batch; /* For Unity: sides of 2^n samples, as the Terrain Toolbox takes, not 2^n + 1. */
    alignas(8) relief_part part; /* Of the tiles. It leaves the other parts' files alone. */

    uint64_t reserved[15];
} relief_export_options;

relief_export_options relief_export_defaults(void);

/* What was written, and what to type into the engine. Other engines' numbers are zero. */
typedef struct relief_export {
    int tiles[2];
    int size[2];     /* Samples of a tile. With no engine, some tiles may have one more. */
    double cell[2];  /* Metres. */
    double range[2]; /* The heights of black and white in every tile of a 16-bit format. For
                      * floats they may be NaN. */
    struct {
        double scale[3], location_z; /* Centimetres. */
        int section_quads;           /* Along a section, of which a component has 2x2. */
        int components;              /* Along a side. */
    } unreal;
    struct {
        double size[3], position_y; /* Metres, with y up. */
    } unity;
    struct {
        double vertex_spacing;
        double import_scale; /* 1, unless a cell is outside the spacings that Terrain3D takes. */
        int region_size;
        int position[2]; /* Samples: the north-west tile's. The others follow it, `size` apart. */
    } godot;
    relief_lines layers; /* Their names, in the order of the splat maps' channels. */
    relief_lines files;
    double water_level; /* Along the engine's up axis, in its units; NaN for none. */
} relief_export;

/* Writes a terrain for an engine, as tiles, or both: docs/engines.md names the files. Tiles share
 * one range and, except for Godot, their border samples. For an engine, voids are filled. `options`
 * may be NULL. The caller destroys the result. */
relief_export *relief_field_export(const relief_field *field, const char *path,
                                   const relief_export_options *options, const relief_job *job,
                                   relief_error *error);

/* The same within the `memory` of the options' `writing`. */
relief_export *relief_terrain_source_export(const relief_terrain_source *source, const char *path,
                                            const relief_export_options *options,
                                            const relief_job *job, relief_error *error);
void relief_export_destroy(relief_export *result);

RELIEF_END_API

#endif
