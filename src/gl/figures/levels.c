/* Levels of detail by edge collapse (Garland and Heckbert, 1997), through meshoptimizer.
 *
 * It keeps every seam between vertices that differ, so it is given fewer of them. Near levels keep
 * the seams of color and texture, and each corner then takes the normal that best suits its new
 * triangle. Far levels keep none, and each vertex takes the mean color of the surface around it. */
#include "gl/figures/levels.h"
#include "gl/figures/sheets.h"

#include <relief/vec3.h>

#include "base/memory.h"

#include <meshoptimizer.h>
#include <string.h>

/* In heights. A near level is allowed twice the error of the one before. Far levels, in which most
 * of a crowd is drawn, lie closer. */
#define FINEST_ERROR (1.0 / 1024)
#define NEAR_LEVELS 4
#define FIRST_FAR_ERROR (1.0 / 96)
#define FAR_LEVELS 12
#define FAR_LEVELS_A_DOUBLING 3

/* A far level also loses texture and sharp edges, however well it keeps the shape. */
#define LEAST_FAR_ERROR (FIRST_FAR_ERROR / 2)

#define LEAST_SAVING 0.85 /* A level has at most this share of the triangles of the one before. */
#define NONE UINT32_MAX

enum { MOST_COMPARED = 64, MOST_SPREADING_PASSES = 256, FEWEST_INDICES = 3 * 16 };

/* The bits of a far part's number. Far levels are drawn from the front alone, so a sheet gets a
 * second side. */
enum { SHEET = 1, SHEER = 2, FAR_PARTS = 4, LEFT_OUT = FAR_PARTS };

/* What is known of each vertex of the whole model. */
typedef struct origin {
    uint32_t wedge;   /* Shared with those that differ from it only in their normal. */
    uint32_t earlier; /* Another vertex at that place, or NONE. */
    uint32_t place;   /* Its position's twin. */
    uint32_t batch;
} origin;

typedef struct builder {
    relief_figure_levels *out;
    const relief_clip *clip;
    const relief_job *job;
    relief_error *error;
    const float *pose, *normals; /* The knot that is simplified. */
    origin *origins;
    uint32_t *newest; /* For each place, its last vertex. */
    uint32_t *wedges; /* For each wedge, its first vertex. */
    float *wedge_points;
    size_t wedge_count;
    uint32_t *working;          /* The last level's triangles, as wedges or as places. */
    relief_figure_batch *parts; /* Of `working`. */
    size_t part_count;
    relief_figure_batch *near_parts, far_parts[FAR_PARTS]; /* What `parts` is, in turn. */
    bool far;                                              /* The levels that are being made. */
    double error_so_far;
    size_t vertex_capacity, index_capacity, batch_capacity, point_capacity;
} builder;

/* The knot least like the rest pose, since a straight limb would lose its joints. */
static void choose_pose(builder *b)
{
    const relief_clip *clip = b->clip;
    size_t size = 3 * clip->model->position_count;
    const float *rest = clip->positions + (size_t)clip->knot_count * size;
    double most = 0;
    b->pose = clip->positions;
    b->normals = clip->normals;
    for (size_t knot = 0; knot < (size_t)clip->knot_count; knot++) {
        double apart = 0;
        for (size_t k = 0; k < size; k++)
            apart += fabsf(clip->positions[knot * size + k] - rest[k]);
        if (apart > most) {
            most = apart;
            b->pose = clip->positions + knot * size;
            b->normals = clip->normals + knot * 3 * clip->model->normal_count;
        }
    }
}

static relief_model_material material_of(const relief_model *model, const relief_face *face)
{
    return face->material < 0 ? relief_model_material_defaults() : model->materials[face->material];
}

static bool look_alike(const relief_figure_vertex *a, const relief_figure_vertex *b)
{
    bool alike = a->texcoord[0] == b->texcoord[0] && a->texcoord[1] == b->texcoord[1];
    for (int k = 0; k < 4; k++)
        alike &= a->color[k] == b->color[k];
    return alike;
}

static uint32_t find_vertex(builder *b, const relief_model_material *material, size_t part,
                            relief_corner corner)
{
    const relief_model *model = b->clip->model;
    relief_figure_vertex vertex = {.point = (uint32_t)corner.normal};
    const relief_draw_state *state = &b->parts[part].state;
    bool mapped = state->texture >= 0 || state->emission_texture >= 0;
    for (int k = 0; k < 2 && mapped && corner.texcoord >= 0; k++)
        vertex.texcoord[k] =
            model->texcoords[2 * (size_t)corner.texcoord + (size_t)k] * material->texture_scale[k] +
            material->texture_offset[k];
    vertex.texcoord[1] = 1 - vertex.texcoord[1];
    relief_vertex_color(model, material, (size_t)corner.position, vertex.color);
    uint32_t place = b->clip->twins[corner.position];
    origin added = {NONE, b->newest[place], place, (uint32_t)part};
    uint32_t other = added.earlier;
    for (int k = 0; other != NONE && k < MOST_COMPARED; k++, other = b->origins[other].earlier) {
        const relief_figure_vertex *known = &b->out->vertices[other];
        if (b->origins[other].batch != added.batch || !look_alike(known, &vertex))
            continue;
        if (known->point == vertex.point)
            return other;
        added.wedge = b->origins[other].wedge;
    }
    uint32_t index = (uint32_t)b->out->vertex_count++;
    if (added.wedge == NONE) {
        added.wedge = (uint32_t)b->wedge_count++;
        b->wedges[added.wedge] = index;
        memcpy(b->wedge_points + 3 * (size_t)added.wedge, b->pose + 3 * (size_t)place,
               3 * sizeof(float));
    }
    b->out->vertices[index] = vertex;
    b->out->positions[vertex.point] = (uint32_t)corner.position;
    b->origins[index] = added;
    return b->newest[place] = index;
}

/* The whole model's triangles, part by part, as vertices and in `working` as wedges. There is a
 * part for each draw state. */
static void gather_triangles(builder *b)
{
    const relief_model *model = b->clip->model;
    for (size_t f = 0; f < model->face_count; f++) {
        relief_model_material material = material_of(model, &model->faces[f]);
        relief_figure_batch *part =
            &b->parts[relief_draw_state_number(model, model->faces[f].material)];
        part->count += 3 * (size_t)(model->faces[f].corner_count - 2);
        part->state = relief_draw_state_of(&material);
    }
    for (size_t k = 0, first = 0; k < b->part_count; k++) {
        b->parts[k].first = first;
        first += b->parts[k].count;
        b->parts[k].count = 0;
    }
    const uint32_t *corner = b->clip->triangles;
    for (size_t f = 0; f < model->face_count; f++) {
        relief_model_material material = material_of(model, &model->faces[f]);
        size_t number = relief_draw_state_number(model, model->faces[f].material);
        relief_figure_batch *part = &b->parts[number];
        for (size_t k = 0; k < 3 * (size_t)(model->faces[f].corner_count - 2); k++) {
            size_t at = part->first + part->count++;
            b->out->indices[at] = find_vertex(b, &material, number, model->corners[*corner++]);
            b->working[at] = b->origins[b->out->indices[at]].wedge;
        }
    }
}

static size_t sides_of(const builder *b, size_t part)
{
    return b->far && part & SHEET ? 2 : 1;
}

static size_t working_count(const builder *b)
{
    size_t count = 0;
    for (size_t k = 0; k < b->part_count; k++)
        count += sides_of(b, k) * b->parts[k].count;
    return count;
}

/* Lists the parts as a new level, whose indices are to follow those so far. */
static bool add_level(builder *b)
{
    relief_figure_levels *out = b->out;
    size_t count = working_count(b);
    if (!relief_job_reserve(b->job, &out->batches, &b->batch_capacity,
                            out->batch_count + b->part_count, sizeof *out->batches, b->error) ||
        !relief_job_reserve(b->job, &out->indices, &b->index_capacity, out->index_count + count,
                            sizeof *out->indices, b->error))
        return false;
    relief_figure_level *level = &out->levels[out->count++];
    double error = fmax(b->error_so_far, b->far ? LEAST_FAR_ERROR : 0);
    *level = (relief_figure_level){error, b->far, out->batch_count, 0, count / 3};
    for (size_t k = 0; k < b->part_count; k++) {
        if (b->parts[k].count == 0)
            continue;
        relief_figure_batch *batch = &out->batches[out->batch_count++];
        *batch = b->parts[k];
        batch->count *= sides_of(b, k);
        batch->first = out->index_count;
        out->index_count += batch->count;
        level->batch_count++;
    }
    return true;
}

/* Whether what is left within `error` is worth a level. Errors are root mean squares, and add so.
 */
static bool simplify(builder *b, const float *points, size_t point_count, double error)
{
    double scale =
        meshopt_simplifyScale(points, point_count, 3 * sizeof(float)) / b->clip->body.height;
    float worst = 0;
    for (size_t k = 0; k < b->part_count && scale > 0; k++) {
        relief_figure_batch *part = &b->parts[k];
        uint32_t *indices = b->working + part->first;
        float reached = 0;
        if (part->count > FEWEST_INDICES)
            part->count = meshopt_simplify(
                indices, indices, part->count, points, point_count, 3 * sizeof(float),
                FEWEST_INDICES,
                (float)(sqrt(error * error - b->error_so_far * b->error_so_far) / scale), 0,
                &reached);
        meshopt_optimizeVertexCache(indices, indices, part->count, point_count);
        worst = fmaxf(worst, reached);
    }
    b->error_so_far = hypot(b->error_so_far, worst * scale);
    double before = 3.0 * (double)b->out->levels[b->out->count - 1].triangle_count;
    return working_count(b) > 0 && (double)working_count(b) < LEAST_SAVING * before;
}

static uint32_t best_vertex(const builder *b, uint32_t wedge, relief_vec3 facing)
{
    uint32_t best = b->wedges[wedge];
    double most = -INFINITY;
    uint32_t each = b->newest[b->origins[best].place];
    for (int k = 0; each != NONE && k < MOST_COMPARED; k++, each = b->origins[each].earlier) {
        double match =
            relief_vec3_dot(facing, relief_point_at(b->normals, b->out->vertices[each].point));
        if (b->origins[each].wedge == wedge && match > most) {
            most = match;
            best = each;
        }
    }
    return best;
}

static bool add_near_level(builder *b)
{
    size_t at = b->out->index_count;
    if (!add_level(b))
        return false;
    for (const relief_figure_batch *part = b->parts; part < b->parts + b->part_count; part++) {
        for (size_t k = part->first; k < part->first + part->count; k += 3) {
            relief_vec3 facing = relief_triangle_area(b->wedge_points, b->working + k);
            for (size_t corner = k; corner < k + 3; corner++)
                b->out->indices[at++] = best_vertex(b, b->working[corner], facing);
        }
    }
    return true;
}

static const relief_draw_state *state_of(const builder *b, uint32_t vertex)
{
    return &b->near_parts[b->origins[vertex].batch].state;
}

/* The color and alpha at the middle of a triangle of the whole model's vertices. */
static void triangle_color(const builder *b, const uint32_t corners[3], double color[4])
{
    double uv[2] = {0};
    memset(color, 0, sizeof(double[4]));
    for (int k = 0; k < 3; k++) {
        const relief_figure_vertex *vertex = &b->out->vertices[corners[k]];
        for (int c = 0; c < 4; c++)
            color[c] += vertex->color[c] / 3;
        uv[0] += vertex->texcoord[0] / 3;
        uv[1] += vertex->texcoord[1] / 3;
    }
    relief_apply_texel(b->clip->model, state_of(b, corners[0]), uv, color);
}

static bool is_sheer(const relief_draw_state *state, double alpha)
{
    return state->alpha == RELIEF_ALPHA_BLENDED && alpha < RELIEF_NEARLY_OPAQUE;
}

/* For a triangle of the whole model's vertices. Far levels have no textures to cut holes with. */
static size_t far_part_of(const builder *b, const uint32_t corners[3], const bool *in_sheet)
{
    const relief_draw_state *state = state_of(b, corners[0]);
    size_t part = !state->single_sided && in_sheet[b->origins[corners[0]].place] ? SHEET : 0;
    if (state->alpha == RELIEF_ALPHA_IGNORED)
        return part;
    double color[4];
    triangle_color(b, corners, color);
    bool blended = state->alpha == RELIEF_ALPHA_BLENDED;
    if (color[3] < (blended ? RELIEF_NEARLY_CLEAR : RELIEF_CUTOFF))
        return LEFT_OUT;
    return is_sheer(state, color[3]) ? part | SHEER : part;
}

/* Sorts the triangles of `working` into the far parts of `fine`, as places. */
static void drop_seams(const builder *b, const bool *in_sheet, uint32_t *fine,
                       relief_figure_batch parts[FAR_PARTS])
{
    size_t count = 0;
    for (size_t number = 0; number < FAR_PARTS; number++) {
        size_t first = count;
        for (const relief_figure_batch *part = b->parts; part < b->parts + b->part_count; part++) {
            for (size_t k = part->first; k < part->first + part->count; k += 3) {
                const uint32_t *wedge = b->working + k;
                uint32_t corners[3] = {b->wedges[wedge[0]], b->wedges[wedge[1]],
                                       b->wedges[wedge[2]]};
                if (far_part_of(b, corners, in_sheet) != number)
                    continue;
                for (int corner = 0; corner < 3; corner++)
                    fine[count++] = b->origins[corners[corner]].place;
            }
        }
        relief_draw_state state = {.texture = -1,
                                   .emission_texture = -1,
                                   .single_sided = true,
                                   .alpha = number & SHEER ? RELIEF_ALPHA_BLENDED
                                                           : RELIEF_ALPHA_IGNORED};
        parts[number] = (relief_figure_batch){first, count - first, state};
    }
}

/* Gives each place that has no vertex in `owners` that of a place near it along the surface. */
static void spread_owners(const builder *b, uint32_t *owners)
{
    const uint32_t *indices = b->out->indices;
    size_t count = 3 * b->clip->triangle_count;
    for (int pass = 0, changed = 1; changed && pass < MOST_SPREADING_PASSES; pass++) {
        changed = 0;
        for (size_t k = 0; k < count; k++) {
            uint32_t *here = &owners[b->origins[indices[k]].place];
            uint32_t next = owners[b->origins[indices[k % 3 < 2 ? k + 1 : k - 2]].place];
            changed |= *here == NONE && next != NONE;
            *here = *here == NONE ? next : *here;
        }
    }
}

/* The mean is of square roots, as the eye takes it, and favors large triangles: small ones are
 * mostly trim, much of it hidden. */
static bool color_far_vertices(builder *b, size_t first, const uint32_t *owners, bool sheer)
{
    relief_figure_levels *out = b->out;
    enum { WEIGHT = 4 };
    double(*sums)[WEIGHT + 1] =
        relief_job_allocate_zeroed(b->job, out->vertex_count - first, sizeof *sums, b->error);
    if (!sums)
        return false;
    for (size_t k = 0; k < 3 * b->clip->triangle_count; k += 3) {
        uint32_t places[3];
        for (size_t corner = 0; corner < 3; corner++)
            places[corner] = b->origins[out->indices[k + corner]].place;
        if (owners[places[0]] == NONE && owners[places[1]] == NONE && owners[places[2]] == NONE)
            continue;
        double color[WEIGHT + 1] = {[WEIGHT] = 1};
        triangle_color(b, out->indices + k, color);
        double area = relief_vec3_length(relief_triangle_area(b->pose, places));
        bool belongs = is_sheer(state_of(b, out->indices[k]), color[3]) == sheer;
        area = (belongs ? area * fmin(color[3], 1) : 0) + 1e-30;
        for (int c = 0; c <= WEIGHT; c++)
            color[c] = area * sqrt(area * color[c]);
        for (int corner = 0; corner < 3; corner++)
            for (int c = 0; c <= WEIGHT && owners[places[corner]] != NONE; c++)
                sums[owners[places[corner]] - first][c] += color[c];
    }
    for (size_t k = first; k < out->vertex_count; k++)
        for (int c = 0; c < WEIGHT; c++)
            out->vertices[k].color[c] = (float)pow(sums[k - first][c] / sums[k - first][WEIGHT], 2);
    relief_free(sums);
    return true;
}

/* Writes one side of a part to the indices from `at` on. */
static bool add_far_side(builder *b, const relief_figure_batch *part, bool back, size_t at)
{
    relief_figure_levels *out = b->out;
    size_t first = out->vertex_count;
    size_t count = part->count;
    if (!relief_job_reserve(b->job, &out->vertices, &b->vertex_capacity, first + count,
                            sizeof *out->vertices, b->error) ||
        !relief_job_reserve(b->job, &out->positions, &b->point_capacity, out->point_count + count,
                            sizeof *out->positions, b->error))
        return false;
    uint32_t *owners = b->newest; /* The near levels are done with it. */
    memset(owners, 0xff, b->clip->model->position_count * sizeof *owners);
    for (size_t k = 0; k < count; k++) {
        uint32_t place = b->working[part->first + (back ? count - 1 - k : k)];
        if (owners[place] == NONE) {
            owners[place] = (uint32_t)out->vertex_count;
            out->vertices[out->vertex_count++] =
                (relief_figure_vertex){.point = (uint32_t)out->point_count};
            out->positions[out->point_count++] = place;
        }
        out->indices[at + k] = owners[place];
    }
    spread_owners(b, owners);
    return color_far_vertices(b, first, owners, part->state.alpha == RELIEF_ALPHA_BLENDED);
}

static bool add_far_level(builder *b)
{
    size_t at = b->out->index_count;
    bool done = add_level(b);
    for (size_t k = 0; k < b->part_count; k++) {
        for (size_t side = 0; done && b->parts[k].count > 0 && side < sides_of(b, k); side++) {
            done = add_far_side(b, &b->parts[k], side, at);
            at += b->parts[k].count;
        }
    }
    return done;
}

static bool add_near_levels(builder *b, const relief_job *job)
{
    memset(b->newest, 0xff, b->clip->model->position_count * sizeof *b->newest);
    choose_pose(b);
    gather_triangles(b);
    bool done = add_level(b);
    for (int k = 0; done && k < NEAR_LEVELS; k++)
        done = relief_job_progress(job, "simplifying", (double)k / NEAR_LEVELS, b->error) &&
               (!simplify(b, b->wedge_points, b->wedge_count, ldexp(FINEST_ERROR, k)) ||
                add_near_level(b));
    return done;
}

/* Each is made from one fine mesh rather than from the level before, so that errors do not add. */
static bool add_far_levels(builder *b)
{
    const relief_clip *clip = b->clip;
    size_t count = clip->model->position_count;
    float *points = relief_job_allocate(b->job, count, 3 * sizeof(float), b->error);
    uint32_t *fine = relief_job_allocate(b->job, working_count(b), sizeof *fine, b->error);
    bool *in_sheet = relief_find_sheets(clip, b->pose, b->job, b->error);
    bool done = points && fine && in_sheet;
    /* Twins that are not used would count as seams, so they are put out of the way. */
    for (size_t k = 0; done && k < count; k++)
        relief_point_set(points, k,
                         clip->twins[k] == k ? relief_point_at(b->pose, k) : clip->body.origin);
    relief_figure_batch fine_parts[FAR_PARTS] = {0};
    if (done)
        drop_seams(b, in_sheet, fine, fine_parts);
    size_t fine_count = fine_parts[FAR_PARTS - 1].first + fine_parts[FAR_PARTS - 1].count;
    double fine_error = b->error_so_far;
    b->parts = b->far_parts;
    b->part_count = FAR_PARTS;
    b->far = true;
    b->out->first_far_index = b->out->index_count;
    for (int k = 0; done && k < FAR_LEVELS; k++) {
        memcpy(b->working, fine, fine_count * sizeof *fine);
        memcpy(b->parts, fine_parts, sizeof fine_parts);
        b->error_so_far = fine_error;
        double error = FIRST_FAR_ERROR * exp2((double)k / FAR_LEVELS_A_DOUBLING);
        done = !simplify(b, points, count, error) || add_far_level(b);
    }
    relief_free(points);
    relief_free(fine);
    relief_free(in_sheet);
    return done;
}

bool relief_figure_levels_build(relief_figure_levels *levels, const relief_clip *clip,
                                const relief_job *job, relief_error *error)
{
    const relief_model *model = clip->model;
    size_t most = model->corner_count;
    size_t index_count = 3 * clip->triangle_count;
    *levels = (relief_figure_levels){
        .vertices = relief_job_allocate(job, most, sizeof *levels->vertices, error),
        .indices = relief_job_allocate(job, index_count, sizeof *levels->indices, error),
        .positions =
            relief_job_allocate(job, model->normal_count, sizeof *levels->positions, error),
        .point_count = model->normal_count};
    builder b = {.out = levels,
                 .clip = clip,
                 .job = job,
                 .error = error,
                 .origins = relief_job_allocate(job, most, sizeof(origin), error),
                 .newest = relief_job_allocate(job, model->position_count, sizeof(uint32_t), error),
                 .wedges = relief_job_allocate(job, most, sizeof(uint32_t), error),
                 .wedge_points = relief_job_allocate(job, most, 3 * sizeof(float), error),
                 .working = relief_job_allocate(job, index_count, sizeof(uint32_t), error),
                 .parts = relief_job_allocate_zeroed(job, relief_draw_state_count(model),
                                                     sizeof(relief_figure_batch), error),
                 .part_count = relief_draw_state_count(model),
                 .vertex_capacity = most,
                 .index_capacity = index_count,
                 .point_capacity = model->normal_count};
    b.near_parts = b.parts;
    bool done = levels->vertices && levels->indices && levels->positions && b.origins && b.newest &&
                b.wedges && b.wedge_points && b.working && b.parts && add_near_levels(&b, job) &&
                add_far_levels(&b);
    relief_free(b.origins);
    relief_free(b.newest);
    relief_free(b.wedges);
    relief_free(b.wedge_points);
    relief_free(b.working);
    relief_free(b.near_parts);
    return done;
}

void relief_figure_levels_release(relief_figure_levels *levels)
{
    relief_free(levels->vertices);
    relief_free(levels->indices);
    relief_free(levels->batches);
    relief_free(levels->positions);
    *levels = (relief_figure_levels){0};
}
