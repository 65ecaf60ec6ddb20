/* A world's characters: a group for each model, which walks by the clock or is steered. */
#include "world/world.h"

#include <relief/model_io.h>

#include "base/memory.h"
#include "base/report.h"
#include "io/scene/contents.h"

#include <math.h>
#include <string.h>

static void destroy_group(relief_group *group)
{
    if (!group)
        return;
    relief_crowd_destroy(group->crowd);
    relief_clip_destroy(group->clip);
    relief_free(group->placements);
    relief_free(group->steered);
    relief_free(group);
}

void relief_world_release_characters(relief_world *world)
{
    while (world->groups) {
        relief_group *group = world->groups;
        world->groups = group->next;
        destroy_group(group);
    }
}

static void append_group(relief_world *world, relief_group *group)
{
    relief_group **end = &world->groups;
    while (*end)
        end = &(*end)->next;
    *end = group;
}

static bool is_solo(const relief_world *world, const relief_group *group)
{
    return world->solo && group->view.entry == 0;
}

static bool read_clip(relief_world *world, relief_group *group, const relief_job *job,
                      relief_error *error)
{
    relief_character *character = &group->view.character;
    character->clip.in_place = true;
    character->clip.prefer_walk = !is_solo(world, group);
    if (is_solo(world, group))
        group->clip = relief_clip_read(world->scene->terrain, world->scene->terrain_count,
                                       &character->clip, job, error);
    else if (character->model)
        group->clip = relief_clip_read(&character->model, 1, &character->clip, job, error);
    else
        group->clip = relief_clip_walker(&character->clip, job, error);
    group->view.clip = group->clip;
    if (!group->clip)
        return false;
    const relief_lines *files = &group->clip->model->files;
    for (size_t k = 0; k < files->count; k++)
        if (!relief_lines_add(&world->description.files, error, "%s", files->items[k]))
            return false;
    return true;
}

/* With its clip, and nobody in it yet. */
static relief_group *read_group(relief_world *world, const relief_character *character, int entry,
                                const relief_job *job, relief_error *error)
{
    relief_group *group = relief_job_allocate_zeroed(job, 1, sizeof *group, error);
    if (!group)
        return NULL;
    group->view.entry = entry;
    group->number = entry;
    group->view.character = *character;
    if (read_clip(world, group, job, error))
        return group;
    destroy_group(group);
    return NULL;
}

bool relief_world_read_characters(relief_world *world, relief_error *error)
{
    for (int entry = 0; entry <= world->scene->character_count; entry++) {
        relief_character character = *relief_scene_entry(world->scene, entry);
        character.crowd.count =
            world->solo ? entry == 0 : relief_scene_count_entry(world->scene, entry);
        if (character.crowd.count == 0)
            continue;
        relief_group *group = read_group(world, &character, entry, &world->job, error);
        if (!group)
            return false;
        append_group(world, group);
    }
    return true;
}

static void show_group(const relief_group *group)
{
    if (group->figure)
        relief_figure_show(group->figure, group->placements, (size_t)group->view.count);
}

/* Those who stay keep their places. */
static bool resize_group(relief_group *group, int count, const relief_job *job, relief_error *error)
{
    if (group->placements && count == group->view.count)
        return true;
    size_t room = (size_t)count + 1;
    relief_placement *placements =
        relief_job_allocate_zeroed(job, 2 * room, sizeof *placements, error);
    bool *steered =
        placements ? relief_job_allocate_zeroed(job, room, sizeof *steered, error) : NULL;
    if (!steered) {
        relief_free(placements);
        return false;
    }
    for (int k = 0; group->placements && k < count && k < group->view.count; k++) {
        placements[k] = group->placements[k];
        steered[k] = group->steered[k];
    }
    relief_free(group->placements);
    relief_free(group->steered);
    group->view.placements = group->placements = placements;
    group->by_clock = placements + room;
    group->steered = steered;
    group->view.count = count;
    show_group(group);
    return true;
}

static void place_group(const relief_world *world, relief_group *group, double seconds)
{
    double time = world->scene->time + seconds;
    size_t count = (size_t)group->view.count;
    bool any_steered = memchr(group->steered, true, count);
    relief_placement *by_clock = any_steered ? group->by_clock : group->placements;
    if (group->crowd) {
        relief_crowd_place(group->crowd, time + group->view.character.time, by_clock);
    } else {
        by_clock[0] = relief_solo_placement(world->field, group->view.character.crowd.height);
        by_clock[0].seconds = time;
    }
    for (size_t k = 0; any_steered && k < count; k++)
        if (!group->steered[k])
            group->placements[k] = by_clock[k];
}

static bool plan_crowd(const relief_world *world, relief_group *group, double shore,
                       const relief_job *job, relief_error *error)
{
    relief_character character = group->view.character;
    character.crowd.water = shore;
    /* So that groups with one seed do not walk inside each other. */
    character.crowd.seed += (uint64_t)group->number << 32;
    relief_crowd *crowd = relief_character_crowd(&character, world->field, group->clip, job, error);
    if (!crowd || !resize_group(group, relief_crowd_count(crowd), job, error)) {
        relief_crowd_destroy(crowd);
        return false;
    }
    relief_crowd_destroy(group->crowd);
    group->crowd = crowd;
    return true;
}

/* Plans the walks of `first` and of the groups after it. */
static bool plan_groups(const relief_world *world, relief_group *first, const relief_job *job,
                        relief_error *error)
{
    if (!first)
        return true;
    if (!relief_world_check_time(world, 0, error))
        return false;
    double shore = relief_look_shore(&world->scene->look, world->field);
    for (relief_group *group = first; group; group = group->next) {
        bool planned = is_solo(world, group) ? resize_group(group, 1, job, error)
                                             : plan_crowd(world, group, shore, job, error);
        if (!planned)
            return false;
        place_group(world, group, 0);
    }
    return true;
}

bool relief_world_plan_walks(relief_world *world, const relief_job *job, relief_error *error)
{
    return plan_groups(world, world->groups, job, error);
}

/* The point that the scene's first picture looks at. */
static bool find_gathering_place(const relief_world *world, relief_vec3 *place, relief_error *error)
{
    const relief_shot *shot = &world->scene->shot;
    relief_camera camera;
    if (!relief_world_frame_shot(world, shot, &camera, error))
        return false;
    *place = camera.look;
    if (!shot->path)
        return true;
    size_t count = 0;
    relief_camera_key *keys = relief_camera_keys_read_with(shot->path, &count, &world->job, error);
    if (!keys)
        return false;
    *place = keys[0].look;
    relief_free(keys);
    return true;
}

static void gather(relief_character *character, relief_vec3 place)
{
    if (isnan(character->crowd.at[0])) {
        character->crowd.at[0] = place.x;
        character->crowd.at[1] = place.y;
    }
}

bool relief_world_start_characters(relief_world *world, relief_error *error)
{
    if (!world->groups)
        return true;
    relief_vec3 place;
    if (!find_gathering_place(world, &place, error))
        return false;
    for (relief_group *group = world->groups; group && !world->solo; group = group->next) {
        gather(&group->view.character, place);
        gather(relief_scene_entry(world->scene, group->view.entry), place);
    }
    return relief_world_plan_walks(world, &world->job, error);
}

static bool add_figure(const relief_world *world, relief_group *group, relief_error *error)
{
    group->figure = relief_renderer_add_figure(world->renderer, group->clip, error);
    show_group(group);
    return group->figure;
}

bool relief_world_add_figures(relief_world *world, relief_error *error)
{
    for (relief_group *group = world->groups; group; group = group->next)
        if (!add_figure(world, group, error))
            return false;
    return true;
}

const relief_characters *relief_world_add_characters(relief_world *world,
                                                     const relief_character *character,
                                                     const relief_job *job, relief_error *error)
{
    relief_vec3 place = {0};
    if (isnan(character->crowd.at[0]) && !find_gathering_place(world, &place, error))
        return NULL;
    relief_group *group = read_group(world, character, -1, job, error);
    if (!group)
        return NULL;
    gather(&group->view.character, place);
    group->number = RELIEF_MAX_CHARACTERS + 1;
    for (const relief_group *other = world->groups; other; other = other->next)
        group->number++;
    if (!plan_groups(world, group, job, error) ||
        (world->renderer && !add_figure(world, group, error))) {
        destroy_group(group);
        return NULL;
    }
    append_group(world, group);
    return &group->view;
}

const relief_characters *relief_world_characters(const relief_world *world, int index)
{
    const relief_group *group = index >= 0 ? world->groups : NULL;
    for (; group && index > 0; index--)
        group = group->next;
    return group ? &group->view : NULL;
}

bool relief_world_steer(relief_world *world, const relief_characters *characters, int member,
                        const relief_placement *placement, relief_error *error)
{
    relief_group *group = world->groups;
    while (group && &group->view != characters)
        group = group->next;
    if (!group)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "those characters are not this world's");
    if (member < 0 || member >= group->view.count)
        return relief_fail(error, RELIEF_ERROR_ARGUMENT, "there is no character %d among %d",
                           member, group->view.count);
    group->steered[member] = placement != NULL;
    if (placement)
        group->placements[member] = *placement;
    return true;
}

bool relief_world_place_characters(relief_world *world, double seconds, relief_error *error)
{
    if (!relief_world_check_time(world, seconds, error))
        return false;
    for (relief_group *group = world->groups; group; group = group->next)
        place_group(world, group, seconds);
    return true;
}
