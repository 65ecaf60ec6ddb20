/* Which files of a folder or an archive are the terrain. Downloads come with previews, masks and
 * counts that cover the same ground as the heights: of such rivals only the best is kept, and
 * rasters that cover other ground are tiles. */
#include "io/inputs/inputs.h"

#include "base/memory.h"
#include "base/naming.h"
#include "base/scalar.h"
#include "io/decimal.h"
#include "io/gis/gis.h"
#include "io/inputs/archive.h"
#include "io/paths.h"

#include <stdio.h>
#include <strings.h>

#define COVERED 0.95 /* The share of a raster that a rival must cover. */

/* What makes one raster better than a rival, from the weightiest. */
enum { PLACED, NAMED, SUITED, FINE, LARGE, DEEP, MERITS };
enum { NAMED_OTHERWISE, UNNAMED, NAMED_HEIGHTS };

typedef struct member {
    const char *path;
    bool is_raster, unrecognized, failed_download, dropped;
    bool placed, color, indexed;
    bool of_model[2]; /* It is named as the bare ground; as the top of what stands on it. */
    int index[2];
    int epsg;              /* Or 0. */
    double box[4];         /* West, south, east and north. */
    double merits[MERITS]; /* More is better. */
    relief_error failure;  /* If it is no raster. */
} member;

typedef struct prober {
    relief_reader reader;
    member *found;
} prober;

static bool note_header(relief_reader *reader, int width, int height)
{
    member *found = ((prober *)reader)->found;
    const relief_raster *raster = &reader->raster;
    const relief_place *place = &raster->place;
    int rank = relief_name_rank_height(basename(found->path));
    found->is_raster = true;
    found->placed = place->step_x > 0;
    found->epsg = relief_gis_code_of(place->crs);
    found->of_model[0] = relief_name_has(basename(found->path), "dtm dgm mnt");
    found->of_model[1] = relief_name_has(basename(found->path), "dsm dom mns");
    found->color = raster->channels >= 3;
    found->indexed = !found->placed && relief_tile_named(found->path, found->index);
    const double box[4] = {place->x, place->y, place->x + width * place->step_x,
                           place->y + height * place->step_y};
    int named = rank >= RELIEF_RANK_SURE ? NAMED_HEIGHTS : rank > 0 ? UNNAMED : NAMED_OTHERWISE;
    const double merits[MERITS] = {[PLACED] = found->placed,
                                   [NAMED] = reader->heights ? named : UNNAMED,
                                   [SUITED] = found->color != reader->heights,
                                   [FINE] = -(float)place->step_x,
                                   [LARGE] = (double)width * height,
                                   [DEEP] = raster->type != RELIEF_SAMPLE_U8};
    memcpy(found->box, box, sizeof box);
    memcpy(found->merits, merits, sizeof merits);
    return true;
}

/* Above zero if the first is the better. */
static int compare(const member *first, const member *second)
{
    for (int k = 0; k < MERITS; k++)
        if (first->merits[k] != second->merits[k])
            return first->merits[k] > second->merits[k] ? 1 : -1;
    return 0;
}

/* The share of the second's ground that the first has too. */
static double share_covered(const member *first, const member *second)
{
    if (!first->placed || !second->placed)
        return !(first->indexed && second->indexed) ||
               memcmp(first->index, second->index, sizeof first->index) == 0;
    if (first->epsg && second->epsg && first->epsg != second->epsg)
        return 0; /* As in two zones of UTM, where the same numbers are other ground. */
    double share = 1;
    for (int axis = 0; axis < 2; axis++)
        share *= fmax(fmin(first->box[axis + 2], second->box[axis + 2]) -
                          fmax(first->box[axis], second->box[axis]),
                      0) /
                 (second->box[axis + 2] - second->box[axis]);
    return share;
}

static bool covers(const member *first, const member *second)
{
    return share_covered(first, second) >= COVERED;
}

static const char *without_dot(const char *path)
{
    return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

static bool is_listed(const relief_lines *files, const char *path)
{
    for (size_t k = 0; k < files->count; k++)
        if (strcmp(without_dot(files->items[k]), without_dot(path)) == 0)
            return true;
    return false;
}

/* A file that another draws on, such as a mosaic's source, is part of that one. */
static bool probe(const relief_reader *reader, member *all, size_t count, size_t index)
{
    relief_lines files = {0};
    relief_lines lost = {0};
    member *one = &all[index];
    prober probing = {{.begin = note_header,
                       .job = reader->job,
                       .error = &one->failure,
                       .raw = reader->raw,
                       .heights = reader->heights,
                       .band = reader->band_found ? NULL : reader->band,
                       .files = &files,
                       .lost = reader->lost ? &lost : NULL},
                      one};
    one->is_raster = relief_reader_run_file(&probing.reader, one->path);
    relief_status status = one->is_raster ? RELIEF_OK : one->failure.status;
    one->unrecognized = probing.reader.unrecognized || status == RELIEF_ERROR_UNSUPPORTED;
    for (size_t k = 0; k < count && one->is_raster && files.count > 1; k++)
        all[k].dropped |= k != index && is_listed(&files, all[k].path);
    relief_lines_release(&files);
    relief_lines_release(&lost);
    if (status == RELIEF_ERROR_CANCELED || status == RELIEF_ERROR_MEMORY) {
        *reader->error = one->failure;
        return false;
    }
    one->failed_download = !one->is_raster && relief_archive_named(one->path) &&
                           !relief_archive_recognized(one->path, reader->job);
    if (one->failed_download)
        relief_fail(&one->failure, RELIEF_ERROR_DATA,
                    "%s: named as an archive, but it is none: its download may have failed",
                    one->path);
    return true;
}

static bool is_kept(const member *one)
{
    return one->is_raster && !one->dropped;
}

static bool is_lesser(const member *one, const member *other)
{
    return compare(other, one) > 0 &&
           (one->merits[NAMED] < other->merits[NAMED] || one->merits[FINE] < other->merits[FINE]);
}

/* A hillshade or a preview may cover several of the tiles that are better than it. Other heights
 * stay where they reach farther, or are a finer patch. */
static bool gives_way(const member *one, const member *other)
{
    bool derived = one->merits[NAMED] == NAMED_OTHERWISE || one->merits[DEEP] < other->merits[DEEP];
    if (derived && is_lesser(one, other) && covers(one, other))
        return true;
    bool patch = !derived && one->merits[FINE] > other->merits[FINE] && !covers(one, other);
    return compare(other, one) > 0 && covers(other, one) && !patch;
}

/* Whether the better tiles have its ground between them. */
static bool is_overview(const member *one, const member *all, size_t count)
{
    double share = 0;
    for (const member *other = all; other < all + count; other++)
        if (is_kept(other) && is_lesser(one, other) && one->merits[FINE] <= other->merits[FINE])
            share += share_covered(other, one);
    return share >= COVERED;
}

/* Returns the best of all, or NULL. */
static const member *drop_rivals(member *all, size_t count, const member **left_out)
{
    const member *best = NULL;
    for (member *one = all; one < all + count; one++)
        if (is_kept(one) && (!best || compare(one, best) > 0))
            best = one;
    for (member *one = all; best && one < all + count; one++) {
        if (!is_kept(one))
            continue;
        one->dropped =
            one->placed != best->placed || one->color != best->color ||
            (one->merits[NAMED] == NAMED_OTHERWISE && best->merits[NAMED] == NAMED_HEIGHTS);
        for (const member *other = all; other < all + count && !one->dropped; other++)
            one->dropped = is_kept(other) && gives_way(one, other);
        *left_out = one->dropped ? one : *left_out;
    }
    for (member *one = all; one < all + count; one++) {
        if (is_kept(one) && is_overview(one, all, count)) {
            one->dropped = true;
            *left_out = one;
        }
    }
    return best;
}

/* The bare ground and the top of what stands on it do not join, wherever they lie. */
static bool are_other_models(const member *first, const member *second)
{
    return first->of_model[0] != second->of_model[0] && first->of_model[1] != second->of_model[1];
}

static bool check_ties(relief_reader *reader, const char *name, const member *all, size_t count)
{
    for (const member *one = all; one < all + count; one++)
        for (const member *other = all; is_kept(one) && other < one; other++)
            if (is_kept(other) && (!reader->heights || are_other_models(one, other) ||
                                   (compare(one, other) == 0 && covers(one, other))))
                return relief_fail(
                    reader->error, RELIEF_ERROR_DATA,
                    "%s: it holds several rasters%s, such as %s and %s: %s", name,
                    one->placed || !reader->heights ? "" : " with no place", basename(other->path),
                    basename(one->path),
                    reader->heights
                        ? RELIEF_NAMED(reader->job, "`band` picks files by a part of their names")
                        : "unpack it, and name one");
    return true;
}

/* A zipped SRTM tile's name tells where it would lie. */
static bool is_outside_bounds(const relief_reader *reader, const char *archive)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(relief_path_extension(archive) - archive), archive);
    return reader->bounds && relief_srtm_outside(name, reader->bounds);
}

/* A file that fails is a damaged tile if it is named as the tiles are or as an archive, or if there
 * are no tiles. */
static bool check_failures(relief_reader *reader, const char *name, const member *all, size_t count,
                           const member *best)
{
    for (const member *one = all; one < all + count; one++) {
        if (one->is_raster || one->dropped ||
            (one->failed_download && is_outside_bounds(reader, one->path)))
            continue;
        bool document = one->unrecognized && (relief_path_ends_with(one->path, ".txt") ||
                                              relief_path_ends_with(one->path, ".csv"));
        bool is_tile = one->failed_download || (!best && !one->unrecognized);
        for (const member *other = all; other < all + count && !document; other++)
            is_tile |= is_kept(other) && strcasecmp(relief_path_extension(one->path),
                                                    relief_path_extension(other->path)) == 0;
        if (!is_tile)
            continue;
        if (!best || !reader->lost || !relief_is_damage(&one->failure)) {
            *reader->error = one->failure;
            return false;
        }
        if (!relief_lines_add(reader->lost, reader->error, "%s", one->failure.message))
            return false;
    }
    return best || relief_fail(reader->error, RELIEF_ERROR_DATA,
                               "%s: it holds no raster that relief knows", name);
}

/* If `band` is part of some files' names, it picks those and no band in them. */
static void pick_by_name(relief_reader *reader, member *all, size_t count)
{
    bool any = false;
    for (size_t k = 0; k < count && reader->band && count > 1; k++)
        any |= !relief_is_digit(*reader->band) && strcasestr(basename(all[k].path), reader->band);
    for (size_t k = 0; k < count && any; k++)
        all[k].dropped = !strcasestr(basename(all[k].path), reader->band);
    reader->band_found |= any;
}

/* Each zoom of a web map has the same ground again. */
static bool pick_deepest_zoom(relief_reader *reader, member *all, size_t count)
{
    int deepest = -1;
    for (size_t k = 0; k < count; k++)
        deepest = relief_maxi(relief_tile_zoom(all[k].path), deepest);
    bool any = false;
    for (size_t k = 0; k < count; k++) {
        int zoom = relief_tile_zoom(all[k].path);
        bool coarser = zoom >= 0 && zoom < deepest;
        all[k].dropped |= coarser;
        any |= coarser;
    }
    return !any ||
           relief_reader_assume(reader, "it reads zoom %d; name the folder of another to read that",
                                deepest);
}

static bool choose(relief_reader *reader, const char *name, member *all, size_t count)
{
    pick_by_name(reader, all, count);
    if (!pick_deepest_zoom(reader, all, count))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!all[k].dropped && !probe(reader, all, count, k))
            return false;
    const member *left_out = NULL;
    const member *best = drop_rivals(all, count, &left_out);
    return check_failures(reader, name, all, count, best) && check_ties(reader, name, all, count) &&
           (!left_out || relief_reader_assume(
                             reader,
                             "it reads %s, and leaves out others such as %s; `band` picks files "
                             "by a part of their names",
                             basename(best->path), basename(left_out->path)));
}

bool relief_members_choose(relief_reader *reader, const char *name, const relief_lines *members,
                           relief_lines *chosen)
{
    if (members->count == 1)
        return relief_lines_add(chosen, reader->error, "%s", members->items[0]);
    member *all =
        relief_job_allocate_zeroed(reader->job, members->count + 1, sizeof *all, reader->error);
    for (size_t k = 0; all && k < members->count; k++)
        all[k].path = members->items[k];
    bool done = all && choose(reader, name, all, members->count);
    for (size_t k = 0; done && k < members->count; k++)
        if (is_kept(&all[k]))
            done = relief_lines_add(chosen, reader->error, "%s", all[k].path);
    relief_free(all);
    return done;
}

bool relief_members_find_raster(const relief_reader *reader, const relief_lines *members,
                                bool *found)
{
    *found = false;
    for (size_t k = 0; k < members->count && !*found; k++) {
        member one = {.path = members->items[k]};
        if (!probe(reader, &one, 1, 0))
            return false;
        *found = !one.unrecognized;
    }
    return true;
}
