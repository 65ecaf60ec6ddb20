/* The faces of a closed piece cancel when their areas are added as vectors. Those of a sheet do
 * not. */
#include "gl/figures/sheets.h"

#include "base/memory.h"
#include "gl/figures/levels.h"

#define LEAST_FLATNESS 0.6 /* Of a sheet. A plane has 1, and a half sphere 0.5. */
#define LEAST_SHARE 0.05   /* Of the model's area. Sheets that come to less are trim on its body. */

typedef struct piece {
    uint32_t parent; /* Another position in it, or itself for the one that has its sums. */
    relief_vec3 sum;
    double area;
} piece;

static uint32_t root_of(piece *pieces, uint32_t place)
{
    while (pieces[place].parent != place)
        place = pieces[place].parent = pieces[pieces[place].parent].parent;
    return place;
}

static void places_of(const relief_clip *clip, size_t triangle, uint32_t places[3])
{
    for (size_t k = 0; k < 3; k++)
        places[k] = clip->twins[clip->model->corners[clip->triangles[3 * triangle + k]].position];
}

static void measure_pieces(const relief_clip *clip, const float *pose, piece *pieces)
{
    for (uint32_t k = 0; k < clip->model->position_count; k++)
        pieces[k] = (piece){.parent = k};
    uint32_t places[3];
    for (size_t triangle = 0; triangle < clip->triangle_count; triangle++) {
        places_of(clip, triangle, places);
        uint32_t root = root_of(pieces, places[0]);
        for (int k = 1; k < 3; k++)
            pieces[root_of(pieces, places[k])].parent = root;
    }
    for (size_t triangle = 0; triangle < clip->triangle_count; triangle++) {
        places_of(clip, triangle, places);
        piece *own = &pieces[root_of(pieces, places[0])];
        relief_vec3 area = relief_triangle_area(pose, places);
        own->sum = relief_vec3_add(own->sum, area);
        own->area += relief_vec3_length(area);
    }
}

static bool is_flat(const piece *each)
{
    return relief_vec3_length(each->sum) > LEAST_FLATNESS * each->area;
}

bool *relief_find_sheets(const relief_clip *clip, const float *pose, const relief_job *job,
                         relief_error *error)
{
    size_t count = clip->model->position_count;
    piece *pieces = relief_job_allocate(job, count, sizeof *pieces, error);
    bool *in_sheet =
        pieces ? relief_job_allocate_zeroed(job, count, sizeof *in_sheet, error) : NULL;
    if (in_sheet) {
        measure_pieces(clip, pose, pieces);
        double whole = 0;
        double flat = 0;
        for (size_t k = 0; k < count; k++) {
            whole += pieces[k].area;
            flat += is_flat(&pieces[k]) ? pieces[k].area : 0;
        }
        for (uint32_t k = 0; flat > LEAST_SHARE * whole && k < count; k++)
            in_sheet[k] = is_flat(&pieces[root_of(pieces, k)]);
    }
    relief_free(pieces);
    return in_sheet;
}
