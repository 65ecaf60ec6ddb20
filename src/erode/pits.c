/* Cordonnier, Bovy and Braun, "A Versatile, Linear Complexity Algorithm for Flow Routing in
 * Topographies with Depressions" (2019). The basins of the pits, joined by their lowest passes,
 * make a graph. Its minimum spanning tree, by Boruvka's method, says where each basin overflows. */
#include "erode/drainage.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/scalar.h"

#include <stdatomic.h>
#include <string.h>

enum { OUTSIDE = 0 }; /* The one basin of all the outlets. */
enum { RECENT_PASSES = 1 << 12 };

typedef struct pass {
    uint32_t basins[2];
    uint32_t sample; /* In the first basin. */
    uint32_t course; /* From there into the second. */
    float height;
} pass;

typedef struct band_passes {
    uint32_t first_basin;
    pass *passes;
    size_t count;
} band_passes;

/* One worker's passes, for the band at hand. It keeps its room from band to band. */
typedef struct pass_list {
    pass *passes;
    size_t count, capacity;
} pass_list;

typedef struct basin {
    uint32_t parent;     /* Toward the basin that stands for its group. */
    uint32_t branches;   /* Passes of the tree that touch it. */
    uint32_t mixed;      /* Their indices, XORed: the last to be left is its way out. */
    float lowest_height; /* Of the lowest pass out of its group, */
    uint32_t lowest;     /* and that pass's number. */
} basin;

typedef struct search {
    relief_drainage *drainage;
    uint32_t *labels; /* Each sample's basin. */
    band_passes *bands;
    pass_list *lists; /* One a worker. */
    atomic_bool out_of_memory;
} search;

static size_t band_start(const relief_drainage *all, int band)
{
    return (size_t)relief_mini(band * all->band_rows, all->field->height) *
           (size_t)all->field->width;
}

/* Numbers the band's pits from its `first_basin`, and leaves there the number after its last. */
static void number_pits(void *context, int band, int worker)
{
    (void)worker;
    const search *find = context;
    const uint8_t *courses = find->drainage->courses;
    size_t first = band_start(find->drainage, band);
    const uint8_t *end = courses + band_start(find->drainage, band + 1);
    uint32_t number = find->bands[band].first_basin;
    for (const uint8_t *at = courses + first; (at = memchr(at, RELIEF_PIT, (size_t)(end - at)));
         at++, number++)
        if (find->labels)
            find->labels[at - courses] = number;
    find->bands[band].first_basin = number;
}

static void label_run(void *context, relief_basin_run run)
{
    const search *find = context;
    const relief_drainage *all = find->drainage;
    uint32_t *restrict labels = find->labels;
    for (size_t k = run.count; k-- > 0;) {
        uint32_t sample = run.samples[k];
        int course = all->courses[sample];
        labels[sample] = course > RELIEF_PIT ? OUTSIDE : labels[sample + all->steps[course]];
    }
}

/* Keeps a pass unless a recent one between the same basins is as low. The list must have room. */
static void offer(const search *find, pass_list *list, uint32_t *recent, uint32_t sample,
                  int course)
{
    const float *heights = find->drainage->field->heights;
    uint32_t next = sample + find->drainage->steps[course];
    pass found = {{find->labels[sample], course == RELIEF_OFF_MAP ? OUTSIDE : find->labels[next]},
                  sample,
                  (uint32_t)course,
                  relief_maxf(heights[sample], heights[next])};
    uint32_t a = found.basins[0];
    uint32_t b = found.basins[1];
    if (a == b)
        return;
    uint32_t *slot = &recent[((a + b) * 0x9e3779b1U + (a ^ b) * 0x85ebca6bU) >> 20];
    pass *known = *slot ? &list->passes[*slot - 1] : NULL;
    if (known && known->basins[0] + known->basins[1] == a + b &&
        (known->basins[0] == a || known->basins[0] == b)) {
        if (found.height < known->height)
            *known = found;
    } else {
        list->passes[list->count++] = found;
        *slot = (uint32_t)list->count;
    }
}

/* Offers the passes east and north of `count` samples, none of which is on an edge. */
static void offer_inland(const search *find, pass_list *list, uint32_t *recent, uint32_t first,
                         int count)
{
    enum { PIECE = 16 };
    const uint32_t *row = find->labels + first;
    const uint32_t *north = row + find->drainage->field->width;
    for (int at = 0; at < count; at += PIECE) {
        int end = relief_mini(at + PIECE, count);
        uint32_t differing[PIECE] = {0};
        uint64_t found = 0;
#pragma omp simd
        for (int k = at; k < end; k++)
            differing[k - at] = (row[k] != row[k + 1]) | (row[k] != north[k + 1]) << 1 |
                                (row[k] != north[k]) << 2 | (row[k] != north[k - 1]) << 3;
        for (int k = 0; k < PIECE; k++)
            found |= (uint64_t)differing[k] << 4 * k;
        for (; found; found &= found - 1) {
            int bit = __builtin_ctzll(found);
            offer(find, list, recent, first + (uint32_t)(at + bit / 4), bit % 4);
        }
    }
}

static bool list_passes(const search *find, int band, pass_list *list)
{
    const relief_drainage *all = find->drainage;
    int width = all->field->width;
    int height = all->field->height;
    uint32_t recent[RECENT_PASSES] = {0};
    for (int y = band * all->band_rows; y < relief_mini((band + 1) * all->band_rows, height); y++) {
        size_t most = list->count + (size_t)width * RELIEF_HEADINGS;
        if (!relief_job_reserve(find->drainage->job, &list->passes, &list->capacity, most,
                                sizeof *list->passes, NULL))
            return false;
        uint32_t first = (uint32_t)y * (uint32_t)width;
        bool edge = y == 0 || y == height - 1;
        if (!edge)
            offer_inland(find, list, recent, first + 1, width - 2);
        for (int x = 0; x < width; x += edge ? 1 : width - 1)
            for (int heading = 0; heading < RELIEF_HEADINGS; heading++)
                offer(find, list, recent, first + (uint32_t)x,
                      relief_drainage_course(all, x, y, heading));
    }
    return true;
}

/* On noise the passes outweigh the terrain, so each band keeps just the room that its own take. */
static void find_passes(void *context, int item, int worker)
{
    search *find = context;
    if (find->out_of_memory)
        return;
    band_passes *band = &find->bands[item];
    pass_list list = find->lists[worker]; /* A copy, since neighbors share its cache line. */
    list.count = 0;
    if (list_passes(find, item, &list) &&
        relief_job_reserve(find->drainage->job, &band->passes, &(size_t){0}, list.count + 1,
                           sizeof *band->passes, NULL)) {
        memcpy(band->passes, list.passes, list.count * sizeof *list.passes);
        band->count = list.count;
    } else {
        find->out_of_memory = true;
    }
    find->lists[worker] = list;
}

static bool find_all_passes(search *find, relief_error *error)
{
    relief_job job = find->drainage->job ? *find->drainage->job : relief_job_defaults();
    job.threads = relief_job_threads(&job);
    find->lists = relief_job_allocate_zeroed(find->drainage->job, (size_t)job.threads,
                                             sizeof *find->lists, error);
    if (!find->lists)
        return false;
    relief_parallel_for(&job, find->drainage->band_count, find_passes, find);
    for (int worker = 0; worker < job.threads; worker++)
        relief_free(find->lists[worker].passes);
    relief_free(find->lists);
    return !find->out_of_memory ||
           relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory to drain the terrain's pits");
}

static uint32_t group_of(basin *basins, uint32_t at)
{
    while (basins[at].parent != at)
        at = basins[at].parent = basins[basins[at].parent].parent;
    return at;
}

/* Renames each pass's basins for their groups, and drops the passes within a group. */
static void drop_inner_passes(basin *basins, band_passes *band)
{
    pass *passes = band->passes;
    size_t kept = 0;
    for (size_t k = 0, count = band->count; k < count; k++) {
        pass each = passes[k];
        each.basins[0] = group_of(basins, each.basins[0]);
        each.basins[1] = group_of(basins, each.basins[1]);
        passes[kept] = each;
        kept += each.basins[0] != each.basins[1];
    }
    band->count = kept;
}

/* Passes are numbered through all bands, from 1. This band's start at `number`. */
static void note_lowest(basin *basins, band_passes band, uint32_t number)
{
    for (const pass *each = band.passes; each < band.passes + band.count; each++, number++) {
        for (int side = 0; side < 2; side++) {
            basin *group = &basins[each->basins[side]];
            bool lower = !group->lowest | (each->height < group->lowest_height);
            group->lowest = lower ? number : group->lowest;
            group->lowest_height = lower ? each->height : group->lowest_height;
        }
    }
}

/* Adds the passes that it uses at `tree`, and returns the end of them. */
static pass *join_over_lowest(basin *basins, band_passes band, uint32_t number, pass *tree)
{
    for (const pass *each = band.passes; each < band.passes + band.count; each++, number++) {
        basin *a = &basins[each->basins[0]];
        basin *b = &basins[each->basins[1]];
        if (a->lowest != number && b->lowest != number)
            continue;
        if (a->lowest == number)
            a->parent = each->basins[1];
        else
            b->parent = each->basins[0];
        a->lowest = a->lowest == number ? 0 : a->lowest;
        b->lowest = b->lowest == number ? 0 : b->lowest;
        *tree++ = *each;
    }
    return tree;
}

/* One round: joins each group to another over its lowest pass. Returns the tree's new end. */
static pass *join_groups(const search *find, basin *basins, pass *tree)
{
    band_passes *end = find->bands + find->drainage->band_count;
    uint32_t number = 1;
    for (band_passes *band = find->bands; band < end; band++) {
        drop_inner_passes(basins, band);
        note_lowest(basins, *band, number);
        number += (uint32_t)band->count;
    }
    number = 1;
    for (band_passes *band = find->bands; band < end; band++) {
        tree = join_over_lowest(basins, *band, number, tree);
        number += (uint32_t)band->count;
    }
    return tree;
}

static uint32_t far_basin(const search *find, const pass *over)
{
    return over->course == RELIEF_OFF_MAP
               ? OUTSIDE
               : find->labels[over->sample + find->drainage->steps[over->course]];
}

/* Sends `sample` on `course`, and reverses the path that led from it to the pit. */
static void reverse_path(relief_drainage *all, uint32_t sample, int course)
{
    for (;;) {
        int old = all->courses[sample];
        all->courses[sample] = (uint8_t)course;
        if (old == RELIEF_PIT)
            return;
        sample += all->steps[old];
        course = old ^ RELIEF_HEADINGS / 2;
    }
}

/* Peels the tree from its leaves inward: a leaf's one pass is its way out. */
static void drain_tree(const search *find, basin *basins, uint32_t count, pass *tree)
{
    relief_drainage *all = find->drainage;
    for (uint32_t k = 0; k + 1 < count; k++) {
        tree[k].basins[0] = find->labels[tree[k].sample];
        tree[k].basins[1] = far_basin(find, &tree[k]);
        for (int side = 0; side < 2; side++) {
            basins[tree[k].basins[side]].branches++;
            basins[tree[k].basins[side]].mixed ^= k;
        }
    }
    for (uint32_t start = 1; start < count; start++) {
        for (uint32_t leaf = start; leaf != OUTSIDE && basins[leaf].branches == 1;) {
            const pass *out = &tree[basins[leaf].mixed];
            bool forward = out->basins[0] == leaf;
            if (forward)
                reverse_path(all, out->sample, (int)out->course);
            else
                reverse_path(all, out->sample + all->steps[out->course],
                             (int)out->course ^ RELIEF_HEADINGS / 2);
            uint32_t below = out->basins[forward];
            basins[leaf].branches = 0;
            basins[below].branches--;
            basins[below].mixed ^= basins[leaf].mixed;
            leaf = below;
        }
    }
}

static bool connect_basins(const search *find, uint32_t count, relief_error *error)
{
    pass *tree = relief_job_allocate(find->drainage->job, count, sizeof *tree, error);
    basin *basins =
        tree ? relief_job_allocate(find->drainage->job, count, sizeof *basins, error) : NULL;
    if (basins) {
        for (uint32_t k = 0; k < count; k++)
            basins[k] = (basin){.parent = k};
        for (pass *end = tree; end < tree + count - 1;)
            end = join_groups(find, basins, end);
        drain_tree(find, basins, count, tree);
    }
    relief_free(tree);
    relief_free(basins);
    return basins;
}

bool relief_drainage_open_pits(relief_drainage *drainage, bool *changed, relief_error *error)
{
    int bands = drainage->band_count;
    search find = {.drainage = drainage,
                   .bands = relief_job_allocate_zeroed(drainage->job, (size_t)bands,
                                                       sizeof *find.bands, error)};
    if (!find.bands)
        return false;
    relief_parallel_for(drainage->job, bands, number_pits, &find);
    uint32_t count = OUTSIDE + 1;
    for (int band = 0; band < bands; band++) {
        uint32_t pits = find.bands[band].first_basin;
        find.bands[band].first_basin = count;
        count += pits;
    }
    *changed = count > 1;
    if (*changed) {
        find.labels = (uint32_t *)(void *)drainage->areas;
        relief_parallel_for(drainage->job, bands, number_pits, &find);
        relief_drainage_climb(drainage, label_run, &find);
    }
    bool done =
        !*changed || (find_all_passes(&find, error) && relief_drainage_report(drainage, error) &&
                      connect_basins(&find, count, error));
    for (int band = 0; band < bands; band++)
        relief_free(find.bands[band].passes);
    relief_free(find.bands);
    return done;
}
