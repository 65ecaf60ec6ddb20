/* Level of detail: a view goes in, the triangles to draw come out. It needs no graphics API.
 *
 * The pixel-error bound: for every pixel that shows terrain, the shown point's vertical distance
 * from the surface × the view's focal length / the point's depth is at most `pixel_error`. */
#ifndef RELIEF_LOD_H
#define RELIEF_LOD_H

#include <relief/camera.h>
#include <relief/terrain.h>

RELIEF_BEGIN_API

typedef enum relief_lod_method {
    RELIEF_LOD_ADAPTIVE, /* The fewest triangles within the bound. */
    RELIEF_LOD_BLOCKS,   /* The classic quadtree of 16×16 blocks, also within the bound. */
    RELIEF_LOD_GRID,     /* A fixed number of subdivisions a side. */
    RELIEF_LOD_FULL      /* Every cell in view. */
} relief_lod_method;

typedef struct relief_lod_options {
    relief_lod_method method;
    double pixel_error; /* Half the error takes about three times the triangles. NaN for 2. */
    int grid;           /* Subdivisions a side, for RELIEF_LOD_GRID. */
    bool stitch;        /* Off shows the cracks between blocks. */
    bool cull_hidden;   /* Leave out what faces away or lies behind a hill. */
    double water;       /* Ground below this level is raised to it, if the eye is above. Or NaN. */
    /* Metres from the eye, on the map. What lies wholly beyond is left out, and a renderer has
     * faded the ground into the background by then. INFINITY for no limit. */
    double farthest;
    /* In a renderer's own frames, a placed terrain curves as relief_view_curvature says, unless
     * `flat_earth`. In a host's scene and in relief_lod_select it does so only with `host_curves`,
     * by which the host promises to lower its models, and a mesh's vertices, itself. */
    bool flat_earth, host_curves;

    uint64_t reserved[6];
} relief_lod_options;

relief_lod_options relief_lod_defaults(void);

typedef struct relief_lod_vertex {
    float x, y, z; /* Metres from the mesh's origin. */
    float level;   /* How coarse the mesh is here: log2 of its spacing in cells. */
} relief_lod_vertex;

typedef struct relief_box {
    relief_vec3 low, high;
} relief_box;

/* Triangles are counter-clockwise seen from above, and come front to back, a strip of the picture
 * at a time. */
typedef struct relief_lod_mesh {
    relief_vec3 origin; /* Near the eye, so that floats are finest where it matters. */
    const relief_lod_vertex *vertices;
    const uint32_t *indices; /* Three a triangle. */
    size_t vertex_count, triangle_count;
    /* The edges that face the eye on the map's borders and around its holes, as two indices each,
     * with the ground to their left. Solid sides run from them down to the height `base`. */
    const uint32_t *rim;
    size_t rim_count;
    double base;
    const relief_box *boxes; /* With RELIEF_LOD_BLOCKS, the quadtree's nodes in view. */
    size_t box_count;
    double curvature; /* Vertices are true. Draw each this × (x² + y²) lower. */
} relief_lod_mesh;

/* Work on a mesh reports progress, and can be canceled, after each so many triangles. */
enum { RELIEF_LONG_MESH = 1 << 20 };

/* One view's detail of a terrain. Any number of them can share it. */
typedef struct relief_lod relief_lod;

/* With a terrain of its own: see relief_terrain_create. */
relief_lod *relief_lod_create(relief_field *field, const relief_job *job, relief_error *error);

/* Borrows `terrain`, which must outlive it. */
relief_lod *relief_lod_create_on(relief_terrain *terrain, relief_error *error);
void relief_lod_destroy(relief_lod *lod);

relief_terrain *relief_lod_terrain(const relief_lod *lod);

/* The field's pyramid, for ray casts. It belongs to `lod`. */
const relief_pyramid *relief_lod_pyramid(const relief_lod *lod);

/* The same, but for a streamed terrain the ground as this view last had it: within the pixel error
 * where it looks, and coarser elsewhere. After a frame, asking it waits for the source only
 * past what an endless terrain's view could reach, so it suits a camera and a cursor. Use it, and
 * its field, only between frames. */
const relief_pyramid *relief_lod_shown(const relief_lod *lod);

/* Multiplies the field's heights by a positive factor, and keeps `lod` and its pyramid right. */
void relief_lod_exaggerate(relief_lod *lod, double factor, const relief_job *job);

/* The mesh for a view. It belongs to `lod` and lasts until the next call. */
const relief_lod_mesh *relief_lod_select(relief_lod *lod, const relief_view *view,
                                         const relief_lod_options *options, const relief_job *job,
                                         relief_error *error);

/* False if the last selection proves that the box is out of view or behind a hill. */
bool relief_lod_sees(const relief_lod *lod, relief_box box);

RELIEF_END_API

#endif
