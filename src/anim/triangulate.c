/* Ear clipping (Meisters, "Polygons Have Ears", 1975), in the plane that best fits each face. */
#include "faces.h"

#include "anim/clip_parts.h"
#include "base/memory.h"

/* Tests of a corner that one face may take, which a face of a million corners keeps well under. */
#define MOST_STEPS 400000000

typedef struct outline_point {
    double x, y;
    uint32_t previous, next;
    bool clipped;
} outline_point;

/* A corner that was not convex at the start. Only those can lie inside an ear. */
typedef struct notch {
    double x;
    uint32_t point;
} notch;

typedef struct outline {
    outline_point *points;
    notch *notches; /* From left to right. */
    size_t notch_count, steps;
} outline;

/* Positive if a, b, c turn left. */
static double turn(const outline_point *a, const outline_point *b, const outline_point *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const outline_point *a, const outline_point *b)
{
    return a->x == b->x && a->y == b->y;
}

static int compare_notches(const void *first, const void *second)
{
    double a = ((const notch *)first)->x;
    double b = ((const notch *)second)->x;
    return (a > b) - (a < b);
}

/* Lays the face flat, counter-clockwise. */
static void trace(outline *shape, const relief_model *model, const relief_face *face)
{
    relief_vec3 normal = relief_face_area(model, face, model->positions);
    double area[3] = {normal.x, normal.y, normal.z};
    int across = fabs(area[0]) > fabs(area[1]) ? 0 : 1;
    across = fabs(area[2]) > fabs(area[across]) ? 2 : across;
    uint32_t count = face->corner_count;
    outline_point *points = shape->points;
    for (uint32_t k = 0; k < count; k++) {
        const float *at =
            model->positions + 3 * (size_t)model->corners[face->first_corner + k].position;
        points[k] = (outline_point){.x = at[(across + 1) % 3],
                                    .y = at[(across + 2) % 3] * copysign(1, area[across]),
                                    .previous = k ? k - 1 : count - 1,
                                    .next = k + 1 < count ? k + 1 : 0};
    }
    shape->notch_count = shape->steps = 0;
    for (uint32_t k = 0; k < count; k++)
        if (turn(&points[points[k].previous], &points[k], &points[points[k].next]) <= 0)
            shape->notches[shape->notch_count++] = (notch){points[k].x, k};
    qsort(shape->notches, shape->notch_count, sizeof(notch), compare_notches);
}

static size_t first_notch_from(const outline *shape, double x)
{
    size_t low = 0;
    for (size_t high = shape->notch_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (shape->notches[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ear(outline *shape, uint32_t tip)
{
    const outline_point *b = &shape->points[tip];
    const outline_point *a = &shape->points[b->previous];
    const outline_point *c = &shape->points[b->next];
    shape->steps++;
    if (turn(a, b, c) <= 0)
        return coincide(a, b) || coincide(b, c) || coincide(c, a);
    double right = fmax(a->x, fmax(b->x, c->x));
    for (size_t k = first_notch_from(shape, fmin(a->x, fmin(b->x, c->x)));
         k < shape->notch_count && shape->notches[k].x <= right; k++, shape->steps++) {
        const outline_point *p = &shape->points[shape->notches[k].point];
        if (!p->clipped && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static bool clip_ears(outline *shape, const relief_face *face, uint32_t *triangles)
{
    outline_point *points = shape->points;
    uint32_t tip = 1;
    uint32_t misses = 0;
    bool earless = false; /* It crosses itself or has no area, so any triangles will do. */
    for (uint32_t left = face->corner_count; left >= 3 && shape->steps < MOST_STEPS;) {
        outline_point *point = &points[tip];
        if (left > 3 && !earless && !is_ear(shape, tip)) {
            earless = ++misses > left;
            tip = point->next;
            continue;
        }
        *triangles++ = face->first_corner + point->previous;
        *triangles++ = face->first_corner + tip;
        *triangles++ = face->first_corner + point->next;
        points[point->previous].next = point->next;
        points[point->next].previous = point->previous;
        point->clipped = true;
        tip = points[point->next].next; /* Skipping one makes fewer slivers than a fan. */
        misses = 0;
        left--;
    }
    return shape->steps < MOST_STEPS;
}

uint32_t *relief_job_triangulate_model(const relief_job *job, const relief_model *model,
                                       relief_error *error)
{
    size_t most = 0;
    for (size_t f = 0; f < model->face_count; f++)
        most = model->faces[f].corner_count > most ? model->faces[f].corner_count : most;
    outline shape = {.points = relief_job_allocate(job, most, sizeof(outline_point), error),
                     .notches = relief_job_allocate(job, most, sizeof(notch), error)};
    uint32_t *triangles =
        relief_job_allocate(job, relief_model_triangle_count(model), 3 * sizeof *triangles, error);
    bool done = shape.points && shape.notches && triangles;
    for (size_t f = 0, count = 0; done && f < model->face_count; f++) {
        const relief_face *face = &model->faces[f];
        trace(&shape, model, face);
        done = clip_ears(&shape, face, triangles + 3 * count) ||
               relief_fail(error, RELIEF_ERROR_LIMIT,
                           "face %zu, of %u corners, is too intricate to cut into triangles", f + 1,
                           face->corner_count);
        count += face->corner_count - 2;
    }
    relief_free(shape.points);
    relief_free(shape.notches);
    if (done)
        return triangles;
    relief_free(triangles);
    return NULL;
}

uint32_t *relief_model_triangulate(const relief_model *model, relief_error *error)
{
    return relief_job_triangulate_model(NULL, model, error);
}
