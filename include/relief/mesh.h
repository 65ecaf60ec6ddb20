/* Terrains as triangles in plain arrays: for engines, printers and files. */
#ifndef RELIEF_MESH_H
#define RELIEF_MESH_H

#include <relief/terrain.h>

RELIEF_BEGIN_API

/* The most triangles in a mesh, and the most vertices in a chunk of one. */
#define RELIEF_MESH_MAX_TRIANGLES 1000000000
#define RELIEF_CHUNK_MAX_VERTICES 65535

typedef struct relief_mesh_options {
    /* Set at most one of these three. With none, the error is a thousandth of the height range, or
     * more where that would take over about two million triangles. */
    double max_error; /* Vertical metres at every sample; 0 gives the surface itself. NaN: unset. */
    int triangles;    /* The best mesh of at most this many, walls and base included. 0: unset. */
    int grid[2];      /* Even cells across x and y, no finer than the field's. 0: unset. */

    /* A watertight solid in millimetres, standing on z = 0. Any of the next four, which are NaN
     * unless set, implies it. */
    bool solid;
    double width_mm;    /* From west to east: 150 unless print_scale is set. */
    double print_scale; /* N of 1:N. */
    double base_mm;     /* The base's thickness: 3 unless set. */
    double datum;       /* The height in metres at the top of the base: the lowest unless set. */

    relief_axes axes;
    bool normals, texcoords; /* Whether to make them. A solid has sharp edges, and no normals. */

    double water; /* Lower ground is raised to this height, as a flat sea. NaN: none. */

    uint64_t reserved[16];
} relief_mesh_options;

/* A z-up open surface at the default error, with normals and texture coordinates. */
relief_mesh_options relief_mesh_defaults(void);

typedef struct relief_mesh {
    size_t vertex_count, triangle_count;
    float *positions;  /* Three a vertex, from the field's south-west sample. */
    float *normals;    /* Three a vertex, of unit length; or NULL. */
    float *texcoords;  /* Two a vertex, (0, 0) in the north-west and (1, 1) south-east; or NULL. */
    uint32_t *indices; /* Three a triangle, counter-clockwise from outside. */
    relief_axes axes;
    float min[3], max[3]; /* The bounds of the positions. */

    double error;       /* The largest vertical error at a sample, in the field's metres. */
    bool solid;         /* If so, positions are millimetres, not metres. */
    double print_scale; /* A solid's N of 1:N. */
    double datum;       /* A solid's height in metres at the top of its base. */
    relief_place place; /* The field's. */
    double relief_mm;   /* A solid's rise from its lowest ground to its highest. */
} relief_mesh;

/* Meshes a field, with no seams. A cell with a void at a corner is a hole. `options` may be NULL.
 * If `triangles` cannot hold the rims, they are followed in coarser steps, with a note.
 * Fails with RELIEF_ERROR_ARGUMENT if the options conflict or `triangles` cannot hold a rectangle,
 * and with RELIEF_ERROR_DATA if every cell is a hole. */
relief_mesh *relief_mesh_create(const relief_field *field, const relief_mesh_options *options,
                                const relief_job *job, relief_error *error);
void relief_mesh_destroy(relief_mesh *mesh);

/* Meshes a terrain that need not fit in memory, whole or as pieces that meet without cracks. */
typedef struct relief_mesher relief_mesher;

/* `stats` are the source's, whose context must outlive the mesher. `tiles` are the columns and rows
 * of pieces; the options' triangles, grid and width are those of all of them together.
 *
 * The terrain and one piece take about `megabytes` at most, but two million triangles are always
 * allowed; a larger mesh fails with RELIEF_ERROR_LIMIT. Very few `triangles` are chosen on a
 * coarser copy of a large terrain, with a note. The error is always that at every sample. */
relief_mesher *relief_mesher_create(const relief_terrain_source *source, relief_field_stats stats,
                                    const int tiles[2], double megabytes,
                                    const relief_mesh_options *options, const relief_job *job,
                                    relief_error *error);
void relief_mesher_destroy(relief_mesher *mesher);

/* The piece in that column and row, from the south-west. Its positions and texture coordinates are
 * those of the whole terrain. One of several may have no triangles. The caller destroys it. */
relief_mesh *relief_mesher_piece(relief_mesher *mesher, int column, int row, const relief_job *job,
                                 relief_error *error);

/* A part of a mesh that 16-bit indices can address. Its arrays are laid out as the mesh's. */
typedef struct relief_mesh_chunk {
    int vertex_count, triangle_count;
    float *positions, *normals, *texcoords;
    uint16_t *indices; /* Never 65535, which glTF forbids and GPUs take as a restart. */
} relief_mesh_chunk;

typedef struct relief_mesh_chunks {
    relief_mesh_chunk *items;
    size_t count;
} relief_mesh_chunks;

/* Copies a mesh into chunks, each of neighboring triangles. A vertex on a border between chunks is
 * repeated exactly, so no seam shows. */
relief_mesh_chunks *relief_mesh_split(const relief_mesh *mesh, const relief_job *job,
                                      relief_error *error);
void relief_mesh_chunks_destroy(relief_mesh_chunks *chunks);

RELIEF_END_API

#endif
