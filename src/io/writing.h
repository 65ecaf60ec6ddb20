/* The steps of writing terrains, images and meshes, for sets of files and for refusing early. */
#ifndef RELIEF_IO_WRITING_H
#define RELIEF_IO_WRITING_H

#include "io/output/pending.h"

#include <relief/export.h>

RELIEF_BEGIN_API

/* Follows the whole name of a raw file, in that of its sidecar. */
#define RELIEF_SIDECAR_SUFFIX ".relief.json"

/* Fails, naming the formats, unless relief_field_write knows the extension: for refusing an output
 * before a long job. If `floats` is not NULL it tells whether the format holds floats, and so voids
 * that other programs recognize; in the others a void is black. */
bool relief_field_check_format(const char *path, bool *floats, relief_error *error);

/* relief_field_write for sets of files that must appear together: it opens and fills `outputs`, the
 * second only for a sidecar. The caller passes both to relief_output_finish, also on failure. */
bool relief_field_write_pending(const relief_field *field, const char *path,
                                const relief_write_options *options, relief_output outputs[2],
                                const relief_job *job, relief_error *error);

/* The same for relief_terrain_source_write. */
bool relief_terrain_source_write_pending(const relief_terrain_source *source, const char *path,
                                         const relief_write_options *options,
                                         relief_output outputs[2], const relief_job *job,
                                         relief_error *error);

/* Fails where that would refuse the name, or a terrain of this size. */
bool relief_write_check(const char *path, const relief_write_options *options, int width,
                        int height, const relief_job *job, relief_error *error);

/* The megabytes that a writer takes for heights. The rest is for whatever supplies them. */
double relief_write_share(const relief_write_options *options);

/* Whether a writer, under these options, may hold that many heights as one field. */
bool relief_write_may_hold(const relief_write_options *options, int width, int height);

/* Fails, naming the formats, unless relief_image_write knows the extension. `floats` is as above.
 */
bool relief_image_check_format(const char *path, bool *floats, relief_error *error);

/* relief_image_write, leaving `output` for the caller to pass to relief_output_finish, also on
 * failure. */
bool relief_image_write_pending(const relief_image *image, const char *path, relief_output *output,
                                const relief_job *job, relief_error *error);

/* Sets the axes and the vertex attributes that the format of `path` holds, so that nothing is made
 * in vain. Fails, naming the formats, unless the extension is .stl, .ply, .obj or .glb. */
bool relief_mesh_suit_format(relief_mesh_options *options, const char *path, relief_error *error);

/* For relief_file_has_mark: in the heights of each tile, or the sidecar of raw ones. */
#define RELIEF_TILE_MARK "relief's tile"

/* Fails, naming the option or the extension, where relief_field_export would without looking at a
 * terrain: for refusing before a long job. */
bool relief_export_check(const char *path, const relief_export_options *options,
                         const relief_job *job, relief_error *error);

RELIEF_END_API

#endif
