#include "drawing.h"
#include "io/writing.h"
#include "report.h"
#include "video/video.h"

#include <string.h>

#define USUAL_ORBIT_SECONDS 10

typedef struct settings {
    const char *depth;
} settings;

static const relief_option options[] = {
    {"depth", "FILE.pfm", &relief_option_text, offsetof(settings, depth),
     .help = "Also write each pixel's metres along the view axis; 0 for the sky"},
    {0},
};

static const relief_option_group group = {"Rendering", options};

static bool writes_video(const void *call)
{
    return video_is_named(((const invocation *)call)->output);
}

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    DRAWING_TRAITS,
    [RELIEF_TRAIT_FRAMES] =
        RELIEF_ANY(RELIEF_WITH("path"), RELIEF_WITH("orbit"), RELIEF_TEST("a video", writes_video)),
    [RELIEF_TRAIT_TEMPO] = RELIEF_ANY(&needs_terrain, RELIEF_WITH("time"), RELIEF_HAS(FRAMES)),
};

typedef struct filming {
    invocation *call;
    offscreen scene;
    const relief_camera_path *path; /* NULL for a still. */
    relief_camera camera;           /* Of the last frame. */
    size_t most_triangles;
} filming;

static bool draw_frame(void *context, int frame, relief_image *color, relief_image *depth)
{
    filming *film = context;
    relief_world *world = film->scene.world;
    relief_error *error = &film->call->error;
    double fps = film->call->scene.shot.fps;
    double seconds = film->path ? relief_camera_path_frame_time(film->path, fps, frame) : 0;
    relief_draw_stats stats = {0};
    if (!relief_world_camera(world, seconds, &film->camera, error) ||
        !relief_world_capture(world, seconds, &film->camera, NULL, color, depth, &stats, error))
        return false;
    if (stats.triangles > film->most_triangles)
        film->most_triangles = stats.triangles;
    return true;
}

static bool render_still(filming *film, const video_plan *plan)
{
    invocation *call = film->call;
    relief_error *error = &call->error;
    relief_image *color =
        relief_image_create(plan->width, plan->height, plan->channels, RELIEF_PIXEL_U8, error);
    relief_image *depth = color && plan->depth ? relief_image_create(plan->width, plan->height, 1,
                                                                     RELIEF_PIXEL_F32, error)
                                               : NULL;
    relief_output files[2] = {0};
    bool done =
        color && (depth || !plan->depth) && draw_frame(film, 0, color, depth) &&
        (!depth || relief_image_write_pending(depth, plan->depth, &files[1], &call->job, error)) &&
        relief_image_write_pending(color, call->output, &files[0], &call->job, error);
    done = command_commit(call, files, 2, done);
    relief_image_destroy(color);
    relief_image_destroy(depth);
    return done;
}

static bool render_frames(filming *film, video_plan *plan)
{
    invocation *call = film->call;
    film->path = relief_world_path(film->scene.world, &call->error);
    if (!film->path)
        return false;
    plan->frame_count = relief_camera_path_frames(film->path, plan->fps);
    return video_record(call, plan);
}

static bool holds_transparency(const char *path)
{
    static const char *const extensions[] = {".png", ".tif", ".tiff", ".exr", ".webm", ".gif"};
    bool holds = false;
    for (size_t k = 0; k < sizeof extensions / sizeof *extensions; k++)
        holds |= relief_path_ends_with(path, extensions[k]);
    return holds;
}

/* The usual causes of a picture that is not what was asked for. */
static void note_surprises(const filming *film)
{
    const relief_job *job = &film->call->job;
    const relief_scene *scene = &film->call->scene;
    const relief_field *field = relief_world_field(film->scene.world);
    relief_vec3 eye = film->camera.eye;
    double ground = relief_field_height(field, eye.x, eye.y);
    if (eye.z < ground)
        relief_job_note(job, "the eye is under the ground, which is at %g m there", ground);
    else if (film->most_triangles == 0 &&
             relief_terrain_get_shape(relief_world_terrain(film->scene.world)).endless)
        relief_job_note(job, "no ground is in view");
    else if (film->most_triangles == 0)
        relief_job_note(job,
                        "no ground is in view: --eye and --look are in metres from the south-west "
                        "corner, and the terrain ends at %g,%g",
                        relief_field_extent_x(field), relief_field_extent_y(field));
    if (scene->look.background.kind == RELIEF_BACKGROUND_TRANSPARENT &&
        !holds_transparency(film->call->output))
        relief_job_note(job,
                        "--background transparent: %s has no transparency; .png and .webm have",
                        relief_path_extension(film->call->output));
}

static bool names_frames(const invocation *call)
{
    return relief_shot_moves(&call->scene.shot) && !video_is_named(call->output);
}

static bool check_outputs(invocation *call, const char *depth)
{
    relief_error *error = &call->error;
    if (!video_is_named(call->output) && !relief_image_check_format(call->output, NULL, error))
        return relief_fail(error, error->status, "%s; or for a video " VIDEO_EXTENSIONS,
                           error->message);
    if (!depth)
        return true;
    bool floats = false;
    if (!relief_image_check_format(depth, &floats, NULL) || !floats)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT,
                           "--depth: %s cannot hold metres; name a .pfm file", depth);
    return command_check_apart(call, depth, call->output) &&
           (relief_shot_moves(&call->scene.shot) || command_check_output(call, depth));
}

static bool run(invocation *call)
{
    const settings *own = call->settings;
    relief_shot *shot = &call->scene.shot;
    if (video_is_named(call->output) && !relief_shot_moves(shot)) {
        shot->orbit = USUAL_ORBIT_SECONDS;
        relief_job_note(&call->job, "no --path or --orbit was given: one turn in %g seconds",
                        shot->orbit);
    }
    int size[2];
    relief_shot_size(shot, size);
    filming film = {.call = call};
    video_plan plan = {size[0],
                       size[1],
                       drawing_channels(&call->scene.look),
                       .fps = shot->fps,
                       .depth = own->depth,
                       .draw = draw_frame,
                       .context = &film};
    bool done =
        check_outputs(call, own->depth) && offscreen_open(&film.scene, call, 1, 1) &&
        (relief_shot_moves(shot) ? render_frames(&film, &plan) : render_still(&film, &plan));
    bool drew = relief_part_run(call->part, plan.frame_count).count > 0 || call->part.count == 0;
    if (done && drew)
        note_surprises(&film);
    offscreen_release(&film.scene);
    report_add(call, "{sisisI}", "width", size[0], "height", size[1], "triangles",
               (json_int_t)film.most_triangles);
    return done;
}

const command render_command = {
    .name = "render",
    .usage = "[INPUT...] -o FILE",
    .summary = "Draw a picture, numbered frames or a video, with no display",
    .details = "With --path or --orbit, a picture's name gives numbered frames: -o f.png writes "
               "f_0000.png and on, and a %04d in the name places the number. A name that ends "
               "in " VIDEO_EXTENSIONS " gives a video, through ffmpeg.",
    .most_operands = INT32_MAX,
    .writes = true,
    .scene_groups = {DRAWING_OPTION_GROUPS},
    .own_groups = {&group},
    .traits = traits,
    .settings_size = sizeof(settings),
    .names_a_set = names_frames,
    .run = run,
};
