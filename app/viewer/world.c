#include "viewer/world.h"

#include "drawing.h"
#include "io/scene/contents.h"
#include "io/scene/upkeep.h"
#include "naming.h"

#include <stdlib.h>
#include <string.h>

static void load(void *context)
{
    world *self = context;
    self->solo = relief_scene_is_solo(&self->call.scene, NULL);
    self->loaded = drawing_load(&self->call);
}

world *world_create(const invocation *launch, const relief_scene *scene, const char *scene_file,
                    relief_error *error)
{
    world *self = calloc(1, sizeof *self);
    if (self) {
        self->call.job = background_job_init(&self->job, load, self, &launch->job);
        self->scene_file = scene_file ? strdup(scene_file) : NULL;
    }
    if (!self || (scene_file && !self->scene_file)) {
        relief_fail_memory(error);
    } else if (relief_scene_copy(&self->call.scene, scene, error)) {
        const char *file = scene_file ? scene_file : scene->terrain_count ? scene->terrain[0] : "";
        snprintf(self->name, sizeof self->name, "%s", basename(file));
        self->call.command = launch->command;
        naming_attach(&self->call, launch, scene_file != NULL);
        self->call.inputs = self->call.scene.terrain;
        self->call.input_count = self->call.scene.terrain_count;
        return self;
    }
    world_destroy(self);
    return NULL;
}

void world_destroy(world *self)
{
    if (!self)
        return;
    background_job_release(&self->job);
    relief_world_destroy(self->loaded);
    relief_scene_release(&self->call.scene);
    relief_description_release(&self->call.source);
    free(self->scene_file);
    free(self);
}

void world_start_loading(world *self, const window *waiter)
{
    self->watcher = file_watcher_start(&self->call.scene, self->scene_file);
    background_job_start(&self->job, waiter, &self->call.error);
}
