/* A terrain meshed and written a piece at a time. */
#include <relief/dataset.h>

#include "base/memory.h"
#include "base/scalar.h"
#include "io/export/mesh_file.h"
#include "io/writing.h"

#include <math.h>

/* Of the memory. A finished piece is held meanwhile. */
#define TEXTURE_SHARE 0.6

relief_mesh_export_options relief_mesh_export_defaults(void)
{
    return (relief_mesh_export_options){relief_mesh_defaults(), relief_mesh_write_defaults(),
                                        .textured = true, relief_tile_defaults(), .memory = NAN};
}

typedef struct piecing {
    relief_mesher *mesher;
    relief_texturing *texturing; /* Or NULL. */
    relief_tile_set set;
    int left, empty; /* Pieces. */
    relief_mesh *total;
} piecing;

static bool add_to_total(relief_mesh *total, const relief_mesh *piece, relief_error *error)
{
    if (total->triangle_count == 0) {
        *total = *piece;
        total->positions = total->normals = total->texcoords = NULL;
        total->indices = NULL;
        total->place.crs = NULL;
        return relief_place_copy(&total->place, &piece->place, error);
    }
    total->triangle_count += piece->triangle_count;
    total->vertex_count += piece->vertex_count;
    total->error = fmax(total->error, piece->error);
    for (int k = 0; k < 3; k++) {
        total->min[k] = relief_minf(piece->min[k], total->min[k]);
        total->max[k] = relief_maxf(piece->max[k], total->max[k]);
    }
    return true;
}

static bool write_piece(void *context, const int tile[2], const char *path, const relief_job *job,
                        relief_error *error)
{
    piecing *work = context;
    relief_mesh *piece = relief_mesher_piece(work->mesher, tile[0], tile[1], job, error);
    if (!piece)
        return false;
    if (--work->left == 0) {
        relief_mesher_destroy(work->mesher);
        work->mesher = NULL;
    }
    bool empty = piece->triangle_count == 0;
    work->empty += empty;
    bool done =
        empty ? relief_lines_add(&work->set.placing.leftovers, error, "%s", path)
              : relief_mesh_file_write(piece, path, work->texturing, &work->set, job, error) &&
                    add_to_total(work->total, piece, error);
    relief_mesh_destroy(piece);
    return done;
}

relief_mesh *relief_terrain_source_write_mesh(const relief_terrain_source *source,
                                              relief_field_stats stats, const char *path,
                                              const relief_mesh_export_options *options,
                                              const relief_job *job, relief_error *error)
{
    relief_mesh_export_options chosen = options ? *options : relief_mesh_export_defaults();
    piecing work = {0};
    const int *tiles = work.set.tiles;
    if (relief_tile_set_begin(&work.set, &chosen.pieces, job, error) &&
        relief_mesh_suit_format(&chosen.mesh, path, error))
        work.mesher = relief_mesher_create(
            source, stats, tiles, relief_whole_job_memory(chosen.memory), &chosen.mesh, job, error);
    double budget = chosen.memory > 0 ? chosen.memory : relief_read_memory(NULL);
    relief_texturing texturing = {
        source, stats, &chosen.writing, {tiles[0], tiles[1]}, TEXTURE_SHARE * budget, NULL};
    work.texturing = chosen.textured ? &texturing : NULL;
    if (work.mesher) {
        work.left = relief_part_run(chosen.pieces.part, tiles[0] * tiles[1]).count;
        work.total = relief_job_allocate_zeroed(job, 1, sizeof *work.total, error);
    }
    bool done =
        work.total && relief_tile_set_write(&work.set, path, write_piece, &work, job, error);
    relief_mesher_destroy(work.mesher);
    relief_baker_destroy(texturing.baker);
    if (!relief_tile_set_commit(&work.set, done, job, error)) {
        relief_mesh_destroy(work.total);
        return NULL;
    }
    if (work.empty > 0)
        relief_job_note(job, "%s: %d %s no ground, and so no file", path, work.empty,
                        work.empty == 1 ? "piece has" : "pieces have");
    return work.total;
}
