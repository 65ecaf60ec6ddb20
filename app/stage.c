#include "stage.h"

#include "hint.h"
#include "terrain.h"

#include <stdlib.h>
#include <string.h>

/* Characters start around the point that the first picture looks at. */
static bool plan_cast(stage *set, invocation *call)
{
    const relief_shot *shot = &call->scene.shot;
    relief_camera camera = {0};
    if (!stage_camera(set, shot, &camera, &call->error))
        return false;
    if (shot->path) {
        size_t count = 0;
        relief_camera_key *keys = relief_camera_keys_read(shot->path, &count, &call->error);
        if (!keys)
            return false;
        camera.look = keys[0].look;
        free(keys);
    }
    cast_note_size(&set->cast, call, &camera);
    cast_gather(&set->cast, &call->scene, camera.look);
    double shore = relief_look_shore(&call->scene.look, set->field);
    return cast_plan(&set->cast, set->field, shore, &call->job, &call->error);
}

/* A longitude and a latitude make a point near the south-west corner, with no other sign. */
static void hint_at_camera(const invocation *call, const relief_field *field)
{
    const relief_shot *shot = &call->scene.shot;
    const double *points[] = {shot->eye, shot->look};
    for (int k = 0; k < 2; k++) {
        const char *likely = hint_coordinates(call, field, points[k][0], points[k][1]);
        if (likely)
            relief_job_note(&call->job,
                            "--%s is in metres from the south-west sample, and looks like %s",
                            k == 0 ? "eye" : "look",
                            strcmp(likely, "map") == 0 ? "a point of the map" : "degrees");
    }
}

bool stage_load(stage *set, invocation *call)
{
    bool solo = cast_is_input(call);
    if (!solo)
        set->field = terrain_load(call, RELIEF_VOIDS_CUT);
    if (!(solo || set->field) || !cast_read(&set->cast, call))
        return false;
    if (solo)
        set->field = cast_floor(&set->cast, &call->scene, &call->error);
    else
        hint_at_camera(call, set->field);
    set->water = relief_look_water(&call->scene.look);
    set->lod = set->field ? relief_lod_create(set->field, &call->job, &call->error) : NULL;
    return set->lod &&
           relief_scene_load_images(&call->scene, set->field, &call->job, &call->error) &&
           (set->cast.count == 0 || plan_cast(set, call));
}

bool stage_light(stage *set, invocation *call)
{
    set->renderer = relief_renderer_create(set->lod, &call->job, &call->error);
    if (!set->renderer ||
        !relief_renderer_set_look(set->renderer, &call->scene.look, &call->error) ||
        !cast_enter(&set->cast, set->renderer, &call->error))
        return false;
    cast_show(&set->cast, call->scene.time);
    return true;
}

typedef struct opening {
    stage *set;
    invocation *call;
    bool loaded;
    relief_error graphics_error;
} opening;

static void open_part(void *context, int part)
{
    opening *both = context;
    if (part == 0)
        both->loaded = stage_load(both->set, both->call);
    else
        both->set->headless = relief_headless_create(&both->graphics_error);
}

bool stage_open_headless(stage *set, invocation *call, int width, int height)
{
    /* The driver takes as long to start as a large terrain to read, so they go side by side. The
     * job's own pool stays free for the reading. */
    relief_pool *pair = relief_pool_create(&call->error);
    if (!pair)
        return false;
    opening both = {.set = set, .call = call};
    relief_pool_run(pair, 2, open_part, &both);
    relief_pool_destroy(pair);
    if (both.loaded && !set->headless)
        call->error = both.graphics_error;
    return both.loaded && set->headless &&
           relief_headless_use(set->headless, width, height, &call->error) &&
           stage_light(set, call);
}

void stage_release(stage *set)
{
    relief_renderer_destroy(set->renderer);
    relief_headless_destroy(set->headless);
    cast_release(&set->cast);
    relief_lod_destroy(set->lod);
    relief_field_destroy(set->field);
    *set = (stage){0};
}

void stage_size(const relief_shot *shot, int size[2])
{
    size[0] = shot->size[0];
    size[1] = shot->size[1] ? shot->size[1] : (shot->size[0] * 9 + 8) / 16;
}

bool stage_camera(const stage *set, const relief_shot *shot, relief_camera *camera,
                  relief_error *error)
{
    if (fabs(shot->from[1]) > 90)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "--from: the altitude is from -90 to 90");
    int size[2];
    stage_size(shot, size);
    relief_overview overview = {
        .azimuth = shot->from[0],
        .altitude = shot->from[1],
        .fov = shot->fov,
        .ortho = shot->ortho,
        .aspect = (double)size[0] / size[1],
        .water = shot->axes ? NAN : set->water}; /* The axes stand at a corner, out at sea. */
    const relief_pyramid *pyramid = relief_lod_pyramid(set->lod);
    *camera = isnan(shot->orbit) ? relief_camera_overview(pyramid, &overview)
                                 : relief_camera_turntable(pyramid, &overview);
    if (!isnan(shot->look[0])) {
        relief_vec3 look = {shot->look[0], shot->look[1], shot->look[2]};
        camera->eye = relief_vec3_add(camera->eye, relief_vec3_sub(look, camera->look));
        camera->look = look;
    }
    if (!isnan(shot->eye[0]))
        camera->eye = (relief_vec3){shot->eye[0], shot->eye[1], shot->eye[2]};
    return relief_vec3_distance(camera->look, camera->eye) > 0 ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT, "--eye and --look are the same point");
}

bool stage_has_path(const relief_shot *shot)
{
    return shot->path || !isnan(shot->orbit);
}

relief_camera_path *stage_path(const stage *set, const relief_shot *shot,
                               const relief_camera *start, relief_error *error)
{
    if (!stage_has_path(shot))
        return relief_camera_path_tour(start, set->field, error);
    if (!shot->path)
        return relief_camera_path_orbit(start, shot->orbit, set->field, error);
    if (!isnan(shot->orbit)) {
        relief_fail(error, RELIEF_ERROR_ARGUMENT, "--path and --orbit: give only one of them");
        return NULL;
    }
    size_t count = 0;
    relief_camera_key *keys = relief_camera_keys_read(shot->path, &count, error);
    relief_camera_path *path =
        keys ? relief_camera_path_create(keys, count, set->field, error) : NULL;
    free(keys);
    return path;
}

relief_draw_options stage_draw_options(const relief_shot *shot, relief_quality quality)
{
    relief_draw_options options = relief_draw_defaults();
    options.lod = shot->lod;
    options.quality = shot->quality < 0 ? quality : (relief_quality)shot->quality;
    options.wireframe = shot->wireframe;
    options.diagonals = shot->diagonals;
    options.axes = shot->axes;
    options.boxes = shot->boxes;
    return options;
}

const relief_view *stage_detail_view(const relief_shot *shot, const relief_camera *camera,
                                     int width, int height, relief_view *view)
{
    if (isnan(shot->detail_eye[0]))
        return NULL;
    relief_camera other = *camera;
    other.eye = (relief_vec3){shot->detail_eye[0], shot->detail_eye[1], shot->detail_eye[2]};
    if (!isnan(shot->detail_look[0]))
        other.look =
            (relief_vec3){shot->detail_look[0], shot->detail_look[1], shot->detail_look[2]};
    *view = relief_camera_view(&other, width, height);
    return view;
}

int stage_channels(const relief_look *look)
{
    return look->background.kind == RELIEF_BACKGROUND_TRANSPARENT ? 4 : 3;
}

bool stage_capture(const stage *set, const relief_shot *shot, const relief_camera *camera,
                   relief_image *color, relief_image *depth, relief_draw_stats *stats,
                   relief_error *error)
{
    relief_view view = relief_camera_view(camera, color->width, color->height);
    relief_view detail;
    relief_draw_options options = stage_draw_options(shot, RELIEF_QUALITY_HIGH);
    options.detail_view = stage_detail_view(shot, camera, view.width, view.height, &detail);
    return relief_renderer_capture(set->renderer, &view, &options, color, depth, stats, error);
}

relief_quality stage_live_quality(void)
{
    return relief_gl_is_software() ? RELIEF_QUALITY_FAST : RELIEF_QUALITY_HIGH;
}
