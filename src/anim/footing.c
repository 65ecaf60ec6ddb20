/* Tests of the ground, and detours: Lee's breadth-first search on a grid ("An Algorithm for Path
 * Connections and Its Applications", 1961), then pulled straight wherever the ground allows. */
#include "footing.h"

#include <relief/vec3.h>

#include "base/memory.h"

enum { MOST_TESTS = 1 << 16, SEARCH_SIDE = 256, SEARCH_NODES = SEARCH_SIDE * SEARCH_SIDE };

bool relief_waypoints_add(relief_waypoints *points, relief_vec3 point, const relief_job *job,
                          relief_error *error)
{
    if (!relief_job_reserve(job, &points->items, &points->capacity, points->count + 1, sizeof point,
                            error))
        return false;
    points->items[points->count++] = point;
    return true;
}

bool relief_footing_allows(const relief_footing *ground, relief_vec3 point)
{
    if (!(relief_field_height(ground->field, point.x, point.y) >= ground->shore))
        return false;
    relief_vec3 normal = relief_field_normal(ground->field, point.x, point.y);
    double most = ground->steepest * normal.z;
    return normal.x * normal.x + normal.y * normal.y <= most * most;
}

bool relief_footing_is_clear(const relief_footing *ground, relief_vec3 from, relief_vec3 to)
{
    relief_vec3 line = relief_vec3_sub(to, from);
    int tests = (int)fmin(relief_vec3_length(line) / ground->step + 1, MOST_TESTS);
    for (int k = tests; k > 0; k--)
        if (!relief_footing_allows(ground, relief_vec3_along(from, line, (double)k / tests)))
            return false;
    return true;
}

typedef struct search {
    relief_vec3 origin; /* The first node. */
    double spacing;
    int goal;
    int toward_goal[SEARCH_NODES]; /* The next node on the way; -1 until reached. */
    int queue[SEARCH_NODES];
} search;

static relief_vec3 node_point(const search *grid, int node)
{
    int row = node / SEARCH_SIDE;
    return relief_vec3_along(grid->origin, relief_vec3_make(node % SEARCH_SIDE, row, 0),
                             grid->spacing);
}

/* Floods out from the goal. Returns the first node that is a clear step from `start`, or -1. */
static int flood(search *grid, const relief_footing *ground, relief_vec3 start)
{
    static const int steps[8][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                    {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (int node = 0; node < SEARCH_NODES; node++)
        grid->toward_goal[node] = -1;
    grid->queue[0] = grid->toward_goal[grid->goal] = grid->goal;
    for (int taken = 0, queued = 1; taken < queued; taken++) {
        int node = grid->queue[taken];
        relief_vec3 here = node_point(grid, node);
        if (relief_vec3_distance(here, start) < 2 * grid->spacing &&
            relief_footing_is_clear(ground, start, here))
            return node;
        for (int k = 0; k < 8; k++) {
            int i = node % SEARCH_SIDE + steps[k][0];
            int j = node / SEARCH_SIDE + steps[k][1];
            int next = j * SEARCH_SIDE + i;
            if (i < 0 || j < 0 || i >= SEARCH_SIDE || j >= SEARCH_SIDE ||
                grid->toward_goal[next] >= 0 ||
                !relief_footing_is_clear(ground, here, node_point(grid, next)))
                continue;
            grid->toward_goal[next] = node;
            grid->queue[queued++] = next;
        }
    }
    return -1;
}

bool relief_footing_find_way(const relief_footing *ground, relief_vec3 from, relief_vec3 to,
                             double margin, relief_waypoints *corners, bool *found,
                             const relief_job *job, relief_error *error)
{
    *found = relief_footing_is_clear(ground, from, to);
    if (*found)
        return true;
    search *grid = relief_job_allocate(job, 1, sizeof *grid, error);
    if (!grid)
        return false;
    int middle = SEARCH_SIDE / 2;
    grid->spacing = (2 * relief_vec3_distance(to, from) + margin) / middle;
    grid->origin = relief_vec3_along(to, relief_vec3_make(-middle, -middle, 0), grid->spacing);
    grid->goal = middle * SEARCH_SIDE + middle;
    int node = flood(grid, ground, from);
    *found = node >= 0;
    bool done = true;
    for (; done && *found && node != grid->goal; node = grid->toward_goal[node]) {
        if (relief_footing_is_clear(ground, from, node_point(grid, grid->toward_goal[node])))
            continue;
        from = node_point(grid, node);
        done = relief_waypoints_add(corners, from, job, error);
    }
    relief_free(grid);
    return done;
}
