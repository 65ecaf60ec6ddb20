/* Reading the tiles as mipmaps, and choosing the places that stand for the terrain in a survey. */
#include "shading/paged.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "shading/ground_painter.h"

#include <string.h>

enum { CELLS = RELIEF_TILE_CELLS, APRON = RELIEF_LIGHT_APRON };

/* Value (a, b) of a tile. Heights reach into its apron. */
static inline float value_of(const relief_light_tile *tile, relief_paged_plane plane, int a, int b)
{
    if (plane == PLANE_HEIGHTS || plane == PLANE_FLATS)
        return tile->means[b + APRON][a + APRON];
    const relief_tile_light *light = &tile->light;
    a = relief_clampi(a, 0, CELLS - 1);
    b = relief_clampi(b, 0, CELLS - 1);
    return plane == PLANE_SKY ? light->open[b][a] : light->clearance[b][a];
}

static void copy_run(const relief_light_tile *tile, relief_paged_plane plane, int a, int b,
                     int count, float *out)
{
    if (plane == PLANE_HEIGHTS || plane == PLANE_FLATS) {
        memcpy(out, &tile->means[b + APRON][a + APRON], (size_t)count * sizeof *out);
        return;
    }
    b = relief_mini(b, CELLS - 1);
    const uint8_t *bytes = plane == PLANE_SKY ? tile->light.open[b] : tile->light.clearance[b];
    int inside = relief_mini(count, CELLS - a);
    for (int k = 0; k < inside; k++)
        out[k] = bytes[a + k];
    for (int k = inside; k < count; k++)
        out[k] = bytes[CELLS - 1];
}

/* Values of `level`, from a tile that is coarser, or at the top finer. */
static void enlarge_run(const relief_light_tile *tile, const relief_plane_level *wanted, int row,
                        int first, int count, float *out)
{
    relief_node node = tile->tree.node;
    double scale = ldexp(1, wanted->level - node.level);
    double v = fmin((row + 0.5) * scale - 0.5 - node.row * CELLS, CELLS);
    double start = (first + 0.5) * scale - 0.5 - node.column * CELLS;
    int b = (int)floor(v);
    float up = (float)(v - b);
    int known = INT32_MIN;
    float west = 0;
    float east = 0;
    for (int k = 0; k < count; k++) {
        float u = relief_minf((float)(start + k * scale), CELLS);
        int a = relief_floori(u);
        if (a != known) {
            west = relief_mixf(value_of(tile, wanted->plane, a, b),
                               value_of(tile, wanted->plane, a, b + 1), up);
            east = relief_mixf(value_of(tile, wanted->plane, a + 1, b),
                               value_of(tile, wanted->plane, a + 1, b + 1), up);
            known = a;
        }
        out[k] = relief_mixf(west, east, u - (float)a);
    }
}

static void read_level(const void *context, int row, int first, int count, float *out)
{
    const relief_plane_level *wanted = context;
    const relief_paged *paged = wanted->painter->paged;
    const relief_tile_tree *tree = &paged->tree;
    relief_subgrid on_map = relief_tile_tree_level(tree, wanted->level);
    relief_node node = {wanted->level, 0, relief_mini(row / CELLS, on_map.north - 1)};
    for (int done = 0, run = 0; done < count; done += run) {
        node.column = relief_mini((first + done) / CELLS, on_map.east - 1);
        int a = first + done - node.column * CELLS;
        run = node.column == on_map.east - 1 ? count - done : relief_mini(count - done, CELLS - a);
        const relief_light_tile *tile =
            paged->fetch ? paged->fetch(tree->context, node)
                         : (const relief_light_tile *)relief_tile_tree_nearest(tree, node);
        if (!tile)
            memset(out + done, 0, (size_t)run * sizeof *out);
        else if (tile->tree.node.level == node.level)
            copy_run(tile, wanted->plane, a, row - node.row * CELLS, run, out + done);
        else
            enlarge_run(tile, wanted, row, first + done, run, out + done);
    }
    float flat = (float)wanted->painter->survey.flat;
    for (int k = 0; wanted->plane == PLANE_FLATS && k < count; k++)
        out[k] = out[k] == flat ? 255 : 0;
}

void relief_paged_lay(relief_painter *painter, relief_paged_plane plane, relief_mipmap *mipmap)
{
    const relief_field *field = painter->field;
    *mipmap = (relief_mipmap){.floats = plane == PLANE_HEIGHTS,
                              .edge = plane == PLANE_HEIGHTS ? EDGE_SLOPE : EDGE_CLAMP,
                              .filter = FILTER_CUBIC,
                              .west = -field->cell_x / 2,
                              .south = -field->cell_y / 2,
                              .step_x = field->cell_x,
                              .step_y = field->cell_y};
    for (int level = 0; level <= painter->paged->tree.top + 1; level++) {
        relief_plane_level *wanted = &painter->paged->levels[plane][level];
        *wanted = (relief_plane_level){painter, plane, level};
        mipmap->levels[mipmap->level_count++] =
            (relief_grid){((field->width - 1) >> level) + 1, ((field->height - 1) >> level) + 1,
                          .read = read_level, .context = wanted};
    }
}

static bool is_land(const relief_field *overview, size_t k)
{
    return fabsf(overview->heights[k] - overview->heights[k - 1]) > 0;
}

/* Spreads the sites over the overview's points that are neither void nor level. */
static int choose_sites(const relief_field *streamed, relief_rect sites[RELIEF_MOST_SITES])
{
    const relief_pager *pager = relief_field_pager(streamed);
    const relief_field *overview = pager->overview;
    relief_subgrid map = pager->samples;
    size_t land = 0;
    for (size_t k = 1; k < relief_field_samples(overview); k++)
        land += is_land(overview, k);
    int width = relief_mini(RELIEF_SITE_SIDE, map.east - map.west);
    int height = relief_mini(RELIEF_SITE_SIDE, map.north - map.south);
    int step = (int)lround(overview->cell_x / streamed->cell_x);
    int shift = relief_field_is_endless(streamed) ? overview->width / 2 : 0;
    int count = 0;
    size_t passed = 0;
    for (size_t k = 1; k < relief_field_samples(overview) && count < RELIEF_MOST_SITES; k++) {
        /* The golden ratio keeps them from lining up. */
        double due = (count + fmod(0.5 + 0.618 * count, 1)) / RELIEF_MOST_SITES;
        if (!is_land(overview, k) || (double)passed++ < due * (double)land)
            continue;
        int column = ((int)(k % (size_t)overview->width) - shift) * step - width / 2;
        int row = ((int)(k / (size_t)overview->width) - shift) * step - height / 2;
        sites[count++] =
            (relief_rect){relief_clampi(column, map.west, map.east - width),
                          relief_clampi(row, map.south, map.north - height), width, height};
    }
    return count;
}

typedef struct siting {
    relief_paged *paged;
    relief_rect rects[RELIEF_MOST_SITES];
    relief_job job;
} siting;

static void read_site(void *context, int item, int worker)
{
    (void)worker;
    const siting *work = context;
    relief_paged *paged = work->paged;
    relief_mipmap *heights = &paged->sites[item].heights;
    if (paged->read_site(paged->tree.context, work->rects[item], heights->levels[0].values))
        relief_mipmap_reduce(heights, &work->job);
    else
        relief_mipmap_release(heights);
}

bool relief_paged_take_heights(relief_painter *painter, const relief_job *job, relief_error *error)
{
    relief_paged *paged = painter->paged;
    const relief_field *field = painter->field;
    painter->height_state =
        (relief_height_state){*paged->fitted, .ever = relief_field_pager(paged->streamed)->span};
    painter->sky_level = painter->shadow_level = 0;
    relief_paged_lay(painter, PLANE_HEIGHTS, &painter->heights);

    siting work = {paged, .job = *paged->tree.job};
    paged->site_count = choose_sites(paged->streamed, work.rects);
    for (int k = 0; k < paged->site_count; k++) {
        relief_site *site = &paged->sites[k];
        *site = (relief_site){
            {.floats = true, .edge = EDGE_SLOPE, .step_x = field->cell_x, .step_y = field->cell_y},
            work.rects[k].row};
        if (!relief_mipmap_allocate(&site->heights, work.rects[k].width, work.rects[k].height, job,
                                    error))
            return false;
    }
    relief_parallel_for(job, paged->site_count, read_site, &work);
    return true;
}

void relief_paged_release_heights(relief_paged *paged)
{
    for (int k = 0; k < paged->site_count; k++)
        relief_mipmap_release(&paged->sites[k].heights);
    paged->site_count = 0;
}
