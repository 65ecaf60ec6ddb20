/* A live terrain: heights that can change at any time, and all that is derived from them.
 *
 * Any number of threads may read, query and cast at once, and select through a relief_lod each. A
 * change belongs to one thread, with none of those running. */
#ifndef RELIEF_TERRAIN_H
#define RELIEF_TERRAIN_H

#include <relief/look.h>
#include <relief/ray.h>

RELIEF_BEGIN_API

typedef struct relief_terrain relief_terrain;

/* Samples, counted from the south-west. */
typedef struct relief_rect {
    int column, row, width, height;
} relief_rect;

/* Borrows `field`, which must outlive the terrain and change only through it. Writes reach it. */
relief_terrain *relief_terrain_create(relief_field *field, const relief_job *job,
                                      relief_error *error);

/* The most samples along a side of a terrain that is streamed. */
#define RELIEF_MAX_STREAMED_SIDE 2097153
/* The samples that an endless terrain has each way from its origin. */
#define RELIEF_ENDLESS_REACH 1000000000

enum { RELIEF_TERRAIN_TILE_POINTS = 65, RELIEF_TERRAIN_TILE_BLOCKS = 8 };

/* A square of one level's points, with bounds on the ground that they leave out. Point (a, b) of
 * the tile at (level, column, row) is sample ((64 column + a) << level, (64 row + b) << level), or
 * past the map the nearest on its border. All three arrays have the southern row first. */
typedef struct relief_terrain_tile {
    float heights[RELIEF_TERRAIN_TILE_POINTS][RELIEF_TERRAIN_TILE_POINTS];
    /* Under each 8×8 of its cells: the lowest and the highest sample, and the most metres by which
     * the surface strays from those cells. */
    relief_span spans[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS];
    float errors[RELIEF_TERRAIN_TILE_BLOCKS][RELIEF_TERRAIN_TILE_BLOCKS];
} relief_terrain_tile;

/* Sets the spans and errors of a tile of level 0, from its heights. */
void relief_terrain_tile_measure(relief_terrain_tile *tile, const relief_job *job);

/* Makes a tile of a level up to 4 from all the samples under it, (64 << level) + 1 a side, whose
 * rows lie `stride` apart. Its errors are exact. */
void relief_terrain_tile_subsample(relief_terrain_tile *tile, int level, const float *samples,
                                   ptrdiff_t stride, const relief_job *job);

/* Makes a tile from the four of the level below: south-west, south-east, north-west, north-east.
 * One that has none of the map's cells is NULL. */
void relief_terrain_tile_join(relief_terrain_tile *tile,
                              const relief_terrain_tile *const children[4], const relief_job *job);

/* Heights that come a tile at a time. Members that you do not set must be zero. */
typedef struct relief_terrain_source {
    /* Samples, each from 2 to RELIEF_MAX_SIDE, or to RELIEF_MAX_STREAMED_SIDE for streaming. */
    int width, height;
    double cell_x, cell_y;     /* Ground metres between them. */
    const relief_place *place; /* It is copied. May be NULL. */

    /* Fills `heights` for a rectangle on the map, the southern row first, with NaN for voids; or
     * fills `error` and returns false. At `level`, the rectangle counts every 2^level-th sample:
     * point (a, b) is sample (a << level, b << level), not an average. Tiles overlap by a sample,
     * which must get the same height each time. Several threads may call this at once. */
    bool (*read)(void *context, int level, relief_rect rect, float *heights, relief_error *error);
    void *context; /* Must outlive the terrain. */

    /* The rest is for streaming. */

    /* An index: the tiles of `indexed_level`, which is at most 4, and of each level above it, up to
     * the first that has only one. With it, `read` is asked for level 0 alone. May be NULL. */
    bool (*read_tile)(void *context, int level, int column, int row, relief_terrain_tile *tile,
                      relief_error *error);
    int indexed_level;
    /* The ground goes on past all four sides, to RELIEF_ENDLESS_REACH, and `read` must take any
     * rectangle. The size is then that of the part which an overview shows. */
    bool endless;
    uint64_t reserved[14];
} relief_terrain_source;

/* A terrain that keeps its heights in tiles of its own, and in no one array. */
relief_terrain *relief_terrain_create_from(const relief_terrain_source *source,
                                           const relief_job *job, relief_error *error);

/* A terrain that reads its source only where it is asked about or seen, and keeps about `megabytes`
 * of it, its views' share included. Queries wait for the source. Views load on threads of their
 * own, which call the source at any time until they are destroyed. Edits stay in memory. */
relief_terrain *relief_terrain_stream(const relief_terrain_source *source, double megabytes,
                                      const relief_job *job, relief_error *error);

/* What a streamed terrain's source fails to give reads as voids. This fails with the first such
 * error, if there has been one since the last retry. */
bool relief_terrain_check(const relief_terrain *terrain, relief_error *error);

/* Has the source asked again for all that it failed to give. If there is any, this is a change, as
 * a write is, and views start again from coarse ground. */
void relief_terrain_retry(relief_terrain *terrain);

void relief_terrain_destroy(relief_terrain *terrain);

/* The terrain as the walker, the crowd and the cameras take it. Both follow its changes, and last
 * as long as it does. The field is the borrowed one, if there is one. Otherwise its `heights` is
 * NULL: calls that ask the surface work, and those that need an array refuse it, but take its
 * relief_field_copy. */
const relief_field *relief_terrain_field(const relief_terrain *terrain);
const relief_pyramid *relief_terrain_pyramid(const relief_terrain *terrain);

typedef struct relief_terrain_shape {
    int width, height;         /* Samples. */
    double cell_x, cell_y;     /* Ground metres between them. */
    const relief_place *place; /* The terrain's. */
    relief_span span;          /* Of the heights as they are now. */
    bool streamed, endless;
} relief_terrain_shape;

relief_terrain_shape relief_terrain_get_shape(const relief_terrain *terrain);

/* As relief_field_height, relief_field_normal and relief_field_drop. */
double relief_terrain_height(const relief_terrain *terrain, double x, double y);
relief_vec3 relief_terrain_normal(const relief_terrain *terrain, double x, double y);
bool relief_terrain_drop(const relief_terrain *terrain, relief_axes axes, relief_vec3 *point,
                         relief_vec3 *normal);

/* As relief_ray_cast_in. */
bool relief_terrain_cast(const relief_terrain *terrain, relief_axes axes, relief_vec3 origin,
                         relief_vec3 direction, double reach, relief_hit *hit);

/* Copies a rectangle's heights, the southern row first. What lies off the map reads as NaN. */
void relief_terrain_read(const relief_terrain *terrain, relief_rect rect, float *heights);

/* Replaces a rectangle's heights, the southern row first; what lies off the map is left out. NaN
 * makes a hole. Infinite heights are refused, and nothing changes. If memory runs out, either
 * nothing changes, or the heights are written and their light is left for the next frame. The time
 * that it takes depends on the rectangle, and hardly on the terrain, but for the first hole. */
bool relief_terrain_write(relief_terrain *terrain, relief_rect rect, const float *heights,
                          relief_error *error);

/* Multiplies the heights by a positive factor. */
void relief_terrain_exaggerate(relief_terrain *terrain, double factor, const relief_job *job);

/* Sets the look of all the terrain's views, and of its layers and paint. Copies `look`, and borrows
 * its images until the next look. */
bool relief_terrain_set_look(relief_terrain *terrain, const relief_look *look, relief_error *error);

/* The default layers, the haze and the foot of the solid sides are fitted to the heights once, so
 * that an edit moves nothing else. This fits them again, to the heights as they are now. It is a
 * change, as a write is. */
void relief_terrain_refit_look(relief_terrain *terrain);

/* Paint covers the ground, and earlier paint, by a strength from 0 to 1 at each of a rectangle's
 * samples, the southern row first; NULL is 1 all over. It is a change, as a write is. After a
 * failure nothing has changed.
 *
 * `layer` names one of the look's layers: by default grass, soil, rock, snow or sand. */
bool relief_terrain_paint_layer(relief_terrain *terrain, relief_rect rect, const char *layer,
                                const float *strengths, relief_error *error);

/* The color is lit as the ground is, and lies under a draped texture and under water. */
bool relief_terrain_paint_color(relief_terrain *terrain, relief_rect rect, relief_color color,
                                const float *strengths, relief_error *error);

bool relief_terrain_erase_paint(relief_terrain *terrain, relief_rect rect, const float *strengths,
                                relief_error *error);

/* All that has been written and painted, as bytes for a saved game, which the caller releases with
 * free(). It holds only the squares of 64x64 samples that have changed. */
void *relief_terrain_pack_edits(const relief_terrain *terrain, size_t *size, relief_error *error);

/* Makes those edits again: they replace the paint of their squares, and the heights of those that
 * were written. It is a change, as a write is. If the bytes are damaged, or were made on other
 * ground, nothing changes. If memory runs out, some squares have been replaced. */
bool relief_terrain_unpack_edits(relief_terrain *terrain, const void *bytes, size_t size,
                                 relief_error *error);

/* Takes back all writes and paint. It is a change. Unless the terrain is streamed it keeps no
 * earlier heights, so it fails if any were written. */
bool relief_terrain_revert(relief_terrain *terrain, relief_error *error);

typedef struct relief_layer_weights {
    int count;
    int strongest; /* An index. */
    char names[RELIEF_MAX_LAYERS][RELIEF_LAYER_NAME_SIZE];
    float weights[RELIEF_MAX_LAYERS]; /* They sum to 1. */
} relief_layer_weights;

/* What the ground at (x, y) is made of: as relief_bake_splat finds it, and then painted. Off the
 * map, it gives the nearest edge's. */
bool relief_terrain_layers(relief_terrain *terrain, double x, double y,
                           relief_layer_weights *layers, relief_error *error);

RELIEF_END_API

#endif
