#include "base/report.h"
#include "faults.h"

enum { SMALL = 33 };

/* Each is true if there was something to destroy. */
static bool made_field(relief_field *field)
{
    bool made = field != NULL;
    relief_field_destroy(field);
    return made;
}

static bool made_path(relief_camera_path *path)
{
    bool made = path != NULL;
    relief_camera_path_destroy(path);
    return made;
}

static bool use_basics(const trial *run)
{
    relief_lines lines = {0};
    relief_pool *pool = relief_pool_create(run->error);
    bool done = pool && relief_lines_add(&lines, run->error, "first") &&
                relief_lines_add(&lines, run->error, "second") &&
                made_field(relief_field_crop(run->inputs->survey, 1, 2, 9, 7, run->error));
    relief_lines_release(&lines);
    relief_pool_destroy(pool);
    return done;
}

static bool generate(const trial *run)
{
    relief_generate_options options = relief_generate_defaults();
    options.method = run->scenario->variant;
    options.size[0] = options.size[1] = SMALL;
    options.wrap = options.method == RELIEF_GENERATOR_RIDGED;
    return made_field(relief_generate(&options, run->job, run->error));
}

static bool read_endless(const trial *run)
{
    relief_generate_options options = relief_generate_defaults();
    options.method = RELIEF_GENERATOR_RIDGED;
    options.size[0] = options.size[1] = 0;
    relief_endless *world = relief_endless_create(&options, run->job, run->error);
    if (!world)
        return false;
    relief_terrain_source source = relief_endless_source(world);
    float heights[9 * 9];
    bool done = source.read(source.context, 3, (relief_rect){-4, -4, 9, 9}, heights, run->error);
    relief_endless_destroy(world);
    return done;
}

static double saddle(void *context, double x, double y)
{
    (void)context;
    return x * y;
}

static bool generate_from_function(const trial *run)
{
    relief_field *field = relief_field_create(SMALL, SMALL, 1, 1, run->error);
    bool done = field && relief_generate_from(field, saddle, NULL, run->job, run->error);
    return made_field(field) && done;
}

static bool erode(const trial *run)
{
    relief_erode_options options = relief_erode_defaults();
    options.method = run->scenario->variant;
    options.scale = 2 * run->inputs->survey->cell_x;
    if (options.method == RELIEF_EROSION_HYDRAULIC)
        options.sea = relief_field_measure(run->inputs->survey, NULL).mean;
    if (options.method != RELIEF_EROSION_DROPLETS)
        options.iterations = 2;
    if (options.method == RELIEF_EROSION_DROPLETS || options.method == RELIEF_EROSION_NATURAL)
        options.droplets = 200;
    relief_field *sediment = NULL;
    relief_field *field = relief_field_copy(run->inputs->survey, run->error);
    bool done = field && relief_erode(field, &options, &sediment, run->job, run->error) &&
                made_field(sediment);
    return made_field(field) && done;
}

static bool run_rivers(const trial *run)
{
    relief_field *field = relief_field_copy(run->inputs->hills, run->error);
    bool done = field && relief_rivers_run(field, NULL, run->job, run->error);
    return made_field(field) && done;
}

enum { FILL, COUNT_SPIKES, DESPIKE, SMOOTH };

static bool repair(const trial *run)
{
    relief_field *field = relief_field_copy(run->inputs->survey, run->error);
    if (!field)
        return false;
    int kind = run->scenario->variant;
    size_t count = 0;
    bool done = kind == FILL      ? relief_field_fill_voids(field, &count, run->job, run->error)
                : kind == DESPIKE ? relief_field_despike(field, NULL, &count, run->job, run->error)
                : kind == SMOOTH
                    ? relief_field_smooth_steps(field, 1, run->job, run->error)
                    : relief_field_count_spikes(field, NULL, &count, run->job, run->error);
    return made_field(field) && done;
}

static bool cut_missing_land(const trial *run)
{
    relief_field *field = relief_field_copy(run->inputs->survey, run->error);
    relief_mend_options options = relief_mend_defaults();
    options.cut = true;
    relief_void_counts counts;
    bool done = field && relief_field_mend_voids(field, &options, &counts, run->job, run->error);
    return made_field(field) && done;
}

static bool resample(const trial *run)
{
    int side = run->scenario->variant;
    return made_field(relief_field_resample(run->inputs->survey, side, side, run->job, run->error));
}

static bool resample_source(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->survey);
    return made_field(relief_terrain_source_resample(&source, 20, 20, 0, run->job, run->error));
}

static bool crop_source(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->survey);
    relief_rect window = {3, 4, 20, 20};
    return made_field(relief_terrain_source_crop(&source, window, run->job, run->error));
}

static bool resample_around(const trial *run)
{
    relief_sampling sampling = {-3, 5, 0.7, 2.5, true};
    relief_field *target = relief_field_create(SMALL, SMALL, 1, 1, run->error);
    bool done = target && relief_field_resample_into(run->inputs->hills, target, sampling, run->job,
                                                     run->error);
    return made_field(target) && done;
}

static bool score(const trial *run)
{
    relief_scores scores;
    return relief_score(run->inputs->survey, false, &scores, run->job, run->error);
}

static bool build_pyramid(const trial *run)
{
    relief_pyramid *pyramid = relief_pyramid_create(run->inputs->survey, run->job, run->error);
    bool done = pyramid != NULL;
    relief_pyramid_destroy(pyramid);
    return done;
}

static bool select_detail(const trial *run)
{
    relief_camera camera = inputs_camera();
    relief_view view = relief_camera_view(&camera, 320, 180);
    relief_lod_options options = relief_lod_defaults();
    options.method = run->scenario->variant;
    relief_lod *lod = relief_lod_create(run->inputs->survey, run->job, run->error);
    bool done = lod && relief_lod_select(lod, &view, &options, run->job, run->error);
    relief_lod_destroy(lod);
    return done;
}

static bool ignore_size(void *context, int slots, relief_error *error)
{
    (void)context, (void)slots, (void)error;
    return true;
}

static void ignore_tile(void *context, int slot, const uint8_t *pixels)
{
    (void)context, (void)slot, (void)pixels;
}

static void ignore_entry(void *context, int level, int column, int row, uint32_t entry)
{
    (void)context, (void)level, (void)column, (void)row, (void)entry;
}

/* One complete frame, then one with another look that leaves its painting under way. */
static bool paint_ground(const trial *run)
{
    relief_camera camera = inputs_camera();
    relief_view view = relief_camera_view(&camera, 48, 27);
    relief_lod_options detail = relief_lod_defaults();
    relief_look other = run->inputs->look;
    other.texture = run->inputs->photo;
    other.sun[0] = other.sun[1] = 30;
    relief_ground_frame frame = {.view = &view,
                                 .scale = 4,
                                 .complete = true,
                                 .most_slots = 64,
                                 .resize = ignore_size,
                                 .store_tile = ignore_tile,
                                 .store_entry = ignore_entry};
    relief_lod *lod = relief_lod_create(run->inputs->hills, run->job, run->error);
    frame.mesh = lod ? relief_lod_select(lod, &view, &detail, run->job, run->error) : NULL;
    relief_ground *ground =
        frame.mesh
            ? relief_ground_create(run->inputs->hills, &run->inputs->look, run->job, run->error)
            : NULL;
    bool settled = false;
    bool done = ground && relief_ground_update(ground, &frame, &settled, run->job, run->error);
    frame.complete = false;
    done = done && relief_ground_set_look(ground, &other, run->job, run->error) &&
           relief_ground_update(ground, &frame, &settled, run->job, run->error);
    relief_ground_destroy(ground);
    relief_lod_destroy(lod);
    return done;
}

static bool load_tiles(const trial *run)
{
    relief_field field = *run->inputs->survey;
    relief_terrain_source source = test_source(&field);
    relief_terrain *terrain = relief_terrain_create_from(&source, run->job, run->error);
    relief_layer_weights layers;
    bool done = terrain && relief_terrain_layers(terrain, 1, 1, &layers, run->error) &&
                relief_terrain_write(terrain, (relief_rect){5, 5, 1, 1}, &(float){NAN}, run->error);
    relief_terrain_destroy(terrain);
    return done;
}

/* Streams a terrain, selects from it, edits it, and makes the edits again. */
static bool stream_and_edit(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->hills);
    relief_terrain *terrain = relief_terrain_stream(&source, 1, run->job, run->error);
    relief_lod *lod = terrain ? relief_lod_create_on(terrain, run->error) : NULL;
    relief_view view =
        relief_camera_view(&(relief_camera){{0, 0, 90}, {50, 50, 0}, 60, false}, 64, 48);
    relief_lod_options options = relief_lod_defaults();
    relief_rect spot = {5, 5, 1, 1};
    relief_layer_weights layers;
    size_t size = 0;
    void *edits = NULL;
    if (lod && relief_terrain_write(terrain, spot, &(float){9}, run->error) &&
        relief_terrain_paint_layer(terrain, spot, "rock", NULL, run->error) &&
        relief_terrain_layers(terrain, 1, 1, &layers, run->error))
        edits = relief_terrain_pack_edits(terrain, &size, run->error);
    bool done = edits && relief_terrain_unpack_edits(terrain, edits, size, run->error) &&
                relief_lod_select(lod, &view, &options, run->job, run->error) &&
                relief_terrain_check(terrain, run->error);
    free(edits);
    relief_lod_destroy(lod);
    relief_terrain_destroy(terrain);
    return done;
}

/* Paint, a query, a small edit that makes the first hole, and one so large that the sky is swept.
 */
static bool edit_and_paint(const trial *run)
{
    relief_field *field = relief_field_copy(run->inputs->hills, run->error);
    relief_terrain *terrain = field ? relief_terrain_create(field, run->job, run->error) : NULL;
    const relief_look *look = &run->inputs->look;
    relief_rect spot = {5, 5, 1, 1};
    relief_layer_weights layers;
    relief_ground *ground =
        terrain ? relief_ground_create_on(terrain, look, run->job, run->error) : NULL;
    bool done = ground && relief_terrain_set_look(terrain, look, run->error) &&
                relief_terrain_layers(terrain, 1, 1, &layers, run->error) &&
                relief_terrain_paint_layer(terrain, spot, layers.names[0], NULL, run->error) &&
                relief_terrain_paint_color(terrain, spot, (relief_color){0}, NULL, run->error) &&
                relief_terrain_erase_paint(terrain, spot, NULL, run->error) &&
                relief_terrain_write(terrain, spot, &(float){NAN}, run->error) &&
                relief_terrain_write(terrain, (relief_rect){0, 0, field->width, field->height},
                                     run->inputs->hills->heights, run->error);
    relief_ground_destroy(ground);
    ground = done ? relief_ground_create_on(terrain, look, run->job, run->error) : NULL;
    done = ground != NULL;
    relief_ground_destroy(ground);
    relief_terrain_destroy(terrain);
    relief_field_destroy(field);
    return done;
}

static bool bake(const trial *run)
{
    relief_bake_options options = relief_bake_defaults();
    options.size[0] = SMALL;
    relief_image *map = relief_bake(run->inputs->survey, run->scenario->variant, &run->inputs->look,
                                    &options, run->job, run->error);
    bool done = map != NULL;
    relief_image_destroy(map);
    return done;
}

/* Its cells narrow toward the north. */
static bool bake_in_degrees(const trial *run)
{
    relief_field field = *run->inputs->survey;
    field.place = (relief_place){0, 0, 1, 1, .scale = {0, field.height, .factors = {{0}}}};
    for (int k = 0; k < RELIEF_SCALE_KNOTS; k++) {
        field.place.scale.factors[k][0] = 1.5F - (float)k / RELIEF_SCALE_KNOTS;
        field.place.scale.factors[k][1] = 1;
    }
    relief_bake_options options = relief_bake_defaults();
    options.size[0] = SMALL;
    relief_image *map =
        relief_bake(&field, run->scenario->variant, NULL, &options, run->job, run->error);
    bool done = map != NULL;
    relief_image_destroy(map);
    return done;
}

static bool bake_within(const trial *run, int size, double megabytes)
{
    relief_field *field = run->inputs->survey;
    relief_terrain_source source = test_source(field);
    relief_bake_options options = relief_bake_defaults();
    options.size[0] = size;
    relief_baker *baker =
        relief_baker_create(&source, relief_field_measure(field, NULL), run->scenario->variant,
                            megabytes, &run->inputs->look, &options, run->job, run->error);
    uint8_t pixels[5][5][4];
    bool done = baker && relief_baker_read(baker, 0, (relief_rect){1, 2, 5, 5}, pixels, run->job,
                                           run->error);
    relief_baker_destroy(baker);
    return done;
}

static bool bake_in_windows(const trial *run)
{
    return bake_within(run, run->scenario->variant == RELIEF_MAP_OCCLUSION ? SMALL : 0, 0.001);
}

static bool bake_lit_on_a_copy(const trial *run)
{
    return bake_within(run, SMALL, 0.02);
}

static bool bake_splat(const trial *run)
{
    relief_splat *splat =
        relief_bake_splat(run->inputs->survey, 1, NULL, NULL, run->job, run->error);
    bool done = splat != NULL;
    relief_splat_destroy(splat);
    return done;
}

enum { BY_ERROR, BY_COUNT, BY_FEW, BY_GRID, EXACT, SOLID };

static bool mesh_a_piece(const trial *run)
{
    relief_terrain_source source = test_source(run->inputs->survey);
    relief_mesh_options options = relief_mesh_defaults();
    options.solid = true;
    options.max_error = run->scenario->variant == BY_ERROR ? 20 : NAN;
    options.triangles = run->scenario->variant == BY_COUNT ? 400 : 0;
    relief_field_stats stats;
    if (!relief_terrain_source_measure(&source, &stats, run->job, run->error))
        return false;
    relief_mesher *mesher =
        relief_mesher_create(&source, stats, (int[]){1, 2}, 0.001, &options, run->job, run->error);
    relief_mesh *mesh = mesher ? relief_mesher_piece(mesher, 0, 1, run->job, run->error) : NULL;
    bool done = mesh != NULL;
    relief_mesh_destroy(mesh);
    relief_mesher_destroy(mesher);
    return done;
}

static bool mesh_and_split(const trial *run)
{
    int kind = run->scenario->variant;
    relief_mesh_options options = relief_mesh_defaults();
    options.max_error = kind == EXACT ? 0 : kind == BY_ERROR || kind == SOLID ? 4 : NAN;
    options.triangles = kind == BY_COUNT ? 500 : kind == BY_FEW ? 30 : 0;
    options.grid[0] = options.grid[1] = kind == BY_GRID ? 9 : 0;
    options.solid = kind == SOLID;
    options.water = options.solid ? 50 : NAN;
    relief_mesh *mesh = relief_mesh_create(run->inputs->survey, &options, run->job, run->error);
    relief_mesh_chunks *chunks = mesh ? relief_mesh_split(mesh, run->job, run->error) : NULL;
    bool done = chunks != NULL;
    relief_mesh_chunks_destroy(chunks);
    relief_mesh_destroy(mesh);
    return done;
}

static bool plan_paths(const trial *run)
{
    const relief_field *ground = run->inputs->hills;
    relief_camera start = inputs_camera();
    relief_camera_key keys[] = {{0, start.eye, start.look}, {2, {400, 400, 0}, start.look}};
    return made_path(relief_camera_path_create(keys, 2, ground, run->error)) &&
           made_path(relief_camera_path_orbit(&start, 2, ground, run->error)) &&
           made_path(relief_camera_path_tour(&start, ground, run->error));
}

static bool make_walker(const trial *run)
{
    relief_clip *clip = relief_clip_walker(NULL, run->job, run->error);
    bool done = clip != NULL;
    relief_clip_destroy(clip);
    return done;
}

static bool copy_clip(const trial *run)
{
    const relief_clip *from = run->inputs->clip;
    relief_keys keys = {.count = 1, .times = from->times, .positions = from->positions};
    relief_clip *clip = relief_clip_create(from->model, &keys, NULL, run->job, run->error);
    bool done = clip != NULL;
    relief_clip_destroy(clip);
    return done;
}

static bool plan_crowd(const trial *run)
{
    relief_crowd_options options = relief_crowd_defaults();
    options.count = 3;
    options.water = run->inputs->look.water;
    options.waypoint_count = run->scenario->variant;
    options.route = options.waypoint_count ? (const double[]){60, 60, 450, 90, 250, 450} : NULL;
    relief_crowd *crowd =
        relief_crowd_create(run->inputs->hills, run->inputs->clip, &options, run->job, run->error);
    bool done = crowd != NULL;
    relief_crowd_destroy(crowd);
    return done;
}

static const scenario scenarios[] = {
    BRIEF(use_basics),
    JOB(generate, RELIEF_GENERATOR_MOUNTAINS),
    JOB(generate, RELIEF_GENERATOR_ISLAND),
    JOB(generate, RELIEF_GENERATOR_FBM),
    JOB(generate, RELIEF_GENERATOR_RIDGED),
    JOB(generate, RELIEF_GENERATOR_VORONOI),
    JOB(generate, RELIEF_GENERATOR_DIAMOND_SQUARE),
    JOB(generate, RELIEF_GENERATOR_FAULT),
    JOB(generate, RELIEF_GENERATOR_DEPOSIT),
    JOB(generate, RELIEF_GENERATOR_OLSEN),
    JOB(generate, RELIEF_GENERATOR_WAVES),
    JOB(generate, RELIEF_GENERATOR_FLAT),
    JOB(generate, RELIEF_GENERATOR_WILDS),
    BRIEF(read_endless),
    JOB(generate_from_function, 0),
    JOB(erode, RELIEF_EROSION_NATURAL),
    JOB(erode, RELIEF_EROSION_THERMAL),
    JOB(erode, RELIEF_EROSION_HYDRAULIC),
    JOB(erode, RELIEF_EROSION_OLSEN),
    JOB(erode, RELIEF_EROSION_DROPLETS),
    JOB(erode, RELIEF_EROSION_RIVERS),
    JOB(run_rivers, 0),
    JOB(repair, FILL),
    JOB(cut_missing_land, 0),
    JOB(repair, COUNT_SPIKES),
    JOB(repair, DESPIKE),
    JOB(repair, SMOOTH),
    JOB(resample, 20),
    JOB(resample, 400),
    JOB(resample_source, 0),
    JOB(crop_source, 0),
    JOB(resample_around, 0),
    JOB(score, 0),
    JOB(build_pyramid, 0),
    JOB(select_detail, RELIEF_LOD_ADAPTIVE),
    JOB(select_detail, RELIEF_LOD_BLOCKS),
    JOB(select_detail, RELIEF_LOD_GRID),
    JOB(select_detail, RELIEF_LOD_FULL),
    JOB(paint_ground, 0),
    JOB(edit_and_paint, 0),
    JOB(load_tiles, 0),
    BRIEF(stream_and_edit),
    JOB(bake, RELIEF_MAP_COLOR),
    JOB(bake, RELIEF_MAP_BANDS),
    JOB(bake, RELIEF_MAP_HILLSHADE),
    JOB(bake, RELIEF_MAP_NORMAL),
    JOB(bake, RELIEF_MAP_SLOPE),
    JOB(bake, RELIEF_MAP_OCCLUSION),
    JOB(bake, RELIEF_MAP_SHADOW),
    JOB(bake, RELIEF_MAP_FLOW),
    JOB(bake, RELIEF_MAP_WALKABLE),
    JOB(bake_in_degrees, RELIEF_MAP_SHADOW),
    JOB(bake_in_degrees, RELIEF_MAP_OCCLUSION),
    JOB(bake_in_windows, RELIEF_MAP_COLOR),
    JOB(bake_in_windows, RELIEF_MAP_NORMAL),
    JOB(bake_in_windows, RELIEF_MAP_OCCLUSION),
    JOB(bake_in_windows, RELIEF_MAP_SPLAT),
    JOB(bake_lit_on_a_copy, RELIEF_MAP_COLOR),
    JOB(bake_splat, 0),
    JOB(mesh_a_piece, BY_ERROR),
    JOB(mesh_a_piece, BY_COUNT),
    JOB(mesh_and_split, BY_ERROR),
    JOB(mesh_and_split, BY_COUNT),
    JOB(mesh_and_split, BY_FEW),
    JOB(mesh_and_split, BY_GRID),
    JOB(mesh_and_split, EXACT),
    JOB(mesh_and_split, SOLID),
    BRIEF(plan_paths),
    BRIEF(make_walker),
    BRIEF(copy_clip),
    JOB(plan_crowd, 0),
    JOB(plan_crowd, 3),
    {0},
};

int main(int argc, char **argv)
{
    return faults_try(scenarios, argc > 1 ? argv[1] : "*");
}
