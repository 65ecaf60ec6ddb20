/* Opening a draped image: whole if it fits, and otherwise as a stream that the cache keeps. */
#include <relief/dataset.h>

#include "base/memory.h"
#include "io/dataset/cache.h"
#include "io/dataset/keeping.h"
#include "io/dataset/picture.h"
#include "io/dataset/stamp.h"
#include "io/image/fit.h"
#include "io/image/picture.h"
#include "io/lookup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Of the memory. The shelf takes the rest, for the file's blocks. */
#define STREAM_SHARE 0.85

typedef struct opening {
    relief_reader reader; /* It reads the header alone. */
    const char *path;
    const relief_field *field;
    double megabytes;
    const relief_job *job;
    uint64_t key;
    char name[32]; /* Of the cache's entry; empty for the host's files, which cannot be stamped. */

    relief_inputs inputs;
    relief_picture *picture;
    bool may_be_counts;
    relief_fitting *fit; /* NULL if the image is stretched. */
    bool fits;           /* In memory. */
} opening;

static relief_picture *create_picture(const opening *open, relief_error *error)
{
    return relief_picture_create(open->job, fmax(open->megabytes, RELIEF_LEAST_TEXTURE_MEMORY),
                                 error);
}

/* The cache's; or NULL. */
static relief_picture *find_picture(const opening *open)
{
    void *record = NULL;
    size_t size = 0;
    relief_entry *entry =
        *open->name ? relief_entry_open(open->name, &record, &size, open->job) : NULL;
    relief_picture *picture = entry ? create_picture(open, NULL) : NULL;
    if (!picture)
        relief_entry_close(entry);
    uint64_t stamp = 0;
    bool found = picture && relief_picture_load(picture, entry, record, size) &&
                 relief_stamp_files(&open->path, 1, &picture->files, &stamp, open->job, NULL) &&
                 stamp == picture->facts.stamp;
    relief_free(record);
    if (found)
        return picture;
    relief_picture_destroy(picture);
    return NULL;
}

static bool take_header(relief_reader *reader, int width, int height)
{
    opening *open = (opening *)reader;
    const relief_raster *raster = &reader->raster;
    relief_picture *picture = open->picture;
    picture->grid.width = width;
    picture->grid.height = height;
    picture->facts.nodata = raster->nodata;
    picture->facts.rotated = raster->rotated;
    open->may_be_counts = relief_picture_may_be_counts(raster);
    if (relief_maxi(width, height) > RELIEF_MAX_TEXTURE_SIDE)
        return relief_fail(reader->error, RELIEF_ERROR_LIMIT,
                           "%dx%d pixels is past the limit of %d a side", width, height,
                           RELIEF_MAX_TEXTURE_SIDE);
    return raster->rotated ||
           relief_place_copy(&picture->grid.place, &raster->place, reader->error);
}

static bool read_header(opening *open)
{
    relief_reader *reader = &open->reader;
    open->picture = create_picture(open, reader->error);
    if (!open->picture)
        return false;
    reader->files = &open->picture->files;
    if (!relief_inputs_open(&open->inputs, reader, &open->path, 1))
        return false;
    reader->job = &open->picture->job; /* A whole reading would say it all again. */
    return relief_reader_run_file(reader, open->inputs.rasters.items[0]);
}

/* Sets `fit` and `fits`. */
static bool place(opening *open, relief_error *error)
{
    const relief_field *grid = &open->picture->grid;
    double pixels = (double)relief_field_samples(grid);
    if (grid->place.step_x > 0 && open->field && open->field->place.step_x > 0) {
        relief_image image = {grid->width, grid->height, .place = grid->place};
        open->fit = relief_fitting_create(&image, open->field, open->job, error);
        if (!open->fit)
            return relief_fail_in(error, open->path);
        pixels = fmax(pixels, fmin(open->fit->size[0], RELIEF_LONGEST_FIT) *
                                  fmin(open->fit->size[1], RELIEF_LONGEST_FIT));
    }
    open->fits = RELIEF_TEXTURE_BYTES * pixels <= open->megabytes * 1e6 &&
                 relief_maxi(grid->width, grid->height) <= RELIEF_MAX_SIDE;
    return true;
}

static relief_image *read_whole(const opening *open, relief_error *error)
{
    const char *path = open->inputs.rasters.count > 0 ? open->inputs.rasters.items[0] : open->path;
    relief_image *read = relief_image_read(path, open->job, error);
    if (!read || !open->fit)
        return read;
    relief_image *fitted = relief_image_fit(read, open->field, open->job, error);
    relief_image_destroy(read);
    if (!fitted)
        relief_fail_in(error, open->path);
    return fitted;
}

static bool shelve(const opening *open, relief_error *error)
{
    relief_picture *picture = open->picture;
    const relief_raster *raster = &open->reader.raster;
    const char *path = open->inputs.rasters.items[0];
    relief_tile_file header = {
        picture->grid.width, picture->grid.height, raster->channels,
        raster->type,        raster->white,        raster->flip_columns,
        raster->flip_rows,   raster->transpose,    .access = open->reader.access};
    bool needs_copy =
        header.access.kind == RELIEF_ACCESS_NONE || relief_inputs_unpacked(&open->inputs, path);
    return relief_shelf_add(&picture->shelf, path, &header, error) &&
           (!needs_copy || relief_shelf_spool(&picture->shelf, 0, &open->reader, open->job, error));
}

static bool build(const opening *open, relief_error *error)
{
    relief_picture *picture = open->picture;
    bool kept = *open->name;
    if (kept && !relief_stamp_inputs(&open->path, 1, &open->inputs, &picture->files,
                                     &picture->facts.stamp, open->job, error))
        return false;
    picture->shelf.entry = relief_entry_create(kept ? open->name : NULL, open->job, error);
    return picture->shelf.entry && shelve(open, error) &&
           (!open->may_be_counts || relief_picture_meter(picture, open->job, error)) &&
           relief_picture_index(picture, open->job, error) &&
           relief_shelf_anchor(&picture->shelf, error) &&
           (!kept || relief_picture_save(picture, open->job, error));
}

/* Or takes the index that another run is making. */
static bool make_index(opening *open, relief_error *error)
{
    int lock = -1;
    bool done = !*open->name || relief_cache_lock(open->key, &lock, open->job, error);
    relief_picture *found = done ? find_picture(open) : NULL;
    if (found) {
        relief_picture_destroy(open->picture);
        open->picture = found;
    }
    done = done && (found || build(open, error));
    if (lock >= 0)
        close(lock);
    return done;
}

static relief_streamed_texture *stream(opening *open, relief_error *error)
{
    if (!open->picture->shelf.entry && !make_index(open, error))
        return NULL;
    if (open->picture->facts.rotated)
        relief_picture_note_rotation(open->job, open->path);
    relief_texture_source source = relief_picture_source(open->picture);
    relief_fitting *fit = open->fit;
    open->picture = NULL;
    open->fit = NULL;
    if (fit && !relief_texture_source_fit(&source, fit, open->job, error))
        return NULL;
    return relief_texture_stream(&source, STREAM_SHARE * open->megabytes, open->job, error);
}

bool relief_texture_open(const char *path, const relief_field *field, double megabytes,
                         relief_image **whole, relief_streamed_texture **streamed,
                         const relief_job *job, relief_error *error)
{
    relief_error unused;
    error = error ? error : &unused;
    opening open = {
        {.begin = take_header, .job = job, .error = error}, path, field, megabytes, .job = job};
    if (!relief_job_has_files(job)) {
        relief_read_options none = relief_read_defaults();
        open.key = relief_stamp_key(&path, 1, &none, job);
        snprintf(open.name, sizeof open.name, "%016" PRIx64 "-texture", open.key);
    }
    open.picture = find_picture(&open);
    bool placed = (open.picture || read_header(&open)) && place(&open, error);
    *whole = placed && open.fits ? read_whole(&open, error) : NULL;
    *streamed = placed && !open.fits ? stream(&open, error) : NULL;
    bool done = *whole || *streamed;
    relief_inputs_close(&open.inputs, done ? NULL : error);
    /* The file's own failures name it, and the cache's do not. */
    if (!done && placed && error->status == RELIEF_ERROR_FILE && !strstr(error->message, path))
        relief_fail_in(error, path);
    relief_picture_destroy(open.picture);
    relief_free(open.fit);
    return done;
}
