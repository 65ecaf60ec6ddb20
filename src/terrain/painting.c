#include "base/memory.h"
#include "base/pinned.h"
#include "shading/ground_painter.h"
#include "terrain/terrain.h"

bool relief_painting_create(relief_terrain *terrain, const relief_job *job, relief_error *error)
{
    relief_painting *painting = &terrain->painting;
    /* A task system and listeners need not outlive the call that they were given to. */
    relief_job given = relief_job_pin(job);
    painting->job = (relief_job){.threads = given.run ? 1 : given.threads,
                                 .max_isa = given.max_isa,
                                 .allocator = given.allocator};
    painting->span = relief_terrain_get_shape(terrain).span;
    painting->look = relief_look_defaults();
    painting->look_count = 1;
    painting->painter = relief_painter_create(terrain->field, job, error);
    if (!painting->painter)
        return false;
    painting->painter->editable = true;
    return true;
}

void relief_painting_release(relief_painting *painting)
{
    relief_painter_destroy(painting->painter);
    relief_free(painting->layer_cache);
}

relief_painter *relief_terrain_painter(const relief_terrain *terrain)
{
    return terrain->painting.painter;
}

void relief_terrain_before_write(relief_terrain *terrain)
{
    relief_gate_await_readers(&terrain->painting.painter->gate);
}

bool relief_terrain_after_write(relief_terrain *terrain, relief_rect rect, relief_error *error)
{
    relief_painting *painting = &terrain->painting;
    if (!painting->drawn && !painting->painter->heights.level_count)
        painting->span = relief_terrain_get_shape(terrain).span;
    return relief_painter_edit(painting->painter, relief_subgrid_of(rect), &painting->job, error);
}

void relief_terrain_refit_look(relief_terrain *terrain)
{
    relief_terrain_shape shape = relief_terrain_get_shape(terrain);
    relief_painter_reset(terrain->painting.painter);
    if (shape.span.low <= shape.span.high) {
        terrain->painting.span = shape.span;
        terrain->footing = shape.span.low;
    }
    relief_terrain_change_all(terrain);
}

static bool check_stretched(const relief_field *field, const relief_look *look, relief_error *error)
{
    bool stretches = relief_look_is_draped(look) || look->splats[0] || look->splats[1];
    for (int k = 0; k < look->layer_count; k++)
        stretches |= look->layers[k].mask != NULL;
    return !stretches || !relief_field_is_endless(field) ||
           relief_fail(error, RELIEF_ERROR_ARGUMENT,
                       "an endless terrain has no edges to stretch a texture, a splat map or a "
                       "mask between");
}

/* A painter that is in use takes the look at once, and so lets go of the last one's images. */
static bool take_look(relief_painting *painting, const relief_look *look, const relief_job *job,
                      relief_error *error)
{
    relief_painter *painter = painting->painter;
    if (!relief_look_check(look, error) || !check_stretched(painter->field, look, error))
        return false;
    bool done = true;
    if (painter->heights.level_count)
        done = relief_painter_set_look(painter, look, job, error);
    else
        relief_painter_release_images(painter);
    painting->look = done ? *look : relief_look_defaults();
    painting->look_count++;
    return done;
}

bool relief_terrain_set_look(relief_terrain *terrain, const relief_look *look, relief_error *error)
{
    relief_painting *painting = &terrain->painting;
    relief_gate_lock(&painting->painter->gate);
    bool done = take_look(painting, look, &painting->job, error);
    if (done)
        painting->shared_look = painting->look_count;
    if (done && painting->owners_look)
        *painting->owners_look = painting->look;
    relief_gate_unlock(&painting->painter->gate);
    return done;
}

bool relief_view_look_set(relief_view_look *view, relief_terrain *terrain, const relief_look *look,
                          const relief_job *job, relief_error *error)
{
    relief_painting *painting = &terrain->painting;
    relief_gate_lock(&painting->painter->gate);
    bool done = take_look(painting, look, job, error);
    if (done)
        *view = (relief_view_look){painting->look, painting->look_count, true};
    relief_gate_unlock(&painting->painter->gate);
    return done;
}

bool relief_view_look_follow(relief_view_look *view, relief_terrain *terrain)
{
    relief_painting *painting = &terrain->painting;
    relief_gate_lock(&painting->painter->gate);
    painting->drawn = true;
    bool behind = view->count < (view->own ? painting->shared_look : painting->look_count);
    if (behind)
        *view = (relief_view_look){painting->look, painting->look_count, false};
    relief_gate_unlock(&painting->painter->gate);
    return behind;
}

void relief_view_look_release(relief_view_look *view, relief_terrain *terrain)
{
    relief_painting *painting = &terrain->painting;
    relief_gate_lock(&painting->painter->gate);
    if (view->own && view->count == painting->look_count) {
        relief_gate_await_readers(&painting->painter->gate);
        relief_painter_release_images(painting->painter);
        painting->look = relief_look_defaults();
        painting->look_count++;
    }
    relief_gate_unlock(&painting->painter->gate);
    *view = (relief_view_look){0};
}
