#include "viewer/character_keys.h"

#include "io/scene/contents.h"

#include <stdlib.h>

enum { MOST_DOUBLINGS = 5 };

static const relief_characters *first_of(const workspace *self)
{
    return document_characters(&self->document);
}

static void say_clock(workspace *self)
{
    const relief_clip *clip = first_of(self)->clip;
    double time = document_scene(&self->document)->time;
    if (self->document.world->solo && clip->duration > 0)
        time = clip->once ? fmin(time, clip->duration)
                          : time - floor((time - clip->start) / clip->duration) * clip->duration;
    messages_show(&self->messages, "%s %.3f s, speed ×%g",
                  self->characters.paused ? "Paused at" : "Playing from", time,
                  ldexp(1, self->characters.doublings));
    viewport_invalidate(&self->viewport);
}

/* Space also jumps and climbs, so it pauses only an orbit. */
static void pause_or_play(workspace *self, int which)
{
    if (which == 1 && self->navigator.mode != TRAVEL_ORBIT)
        return;
    const relief_clip *clip = first_of(self)->clip;
    double *time = &document_scene(&self->document)->time;
    bool ended = self->document.world->solo && clip->once && *time >= clip->duration;
    self->characters.paused = !self->characters.paused && !ended;
    *time = ended ? 0 : *time;
    say_clock(self);
}

/* To the keys, and to the poses half-way between them. */
static void step(workspace *self, int which)
{
    double rate = 2 * first_of(self)->character.clip.key_rate;
    double *time = &document_scene(&self->document)->time;
    *time = (round(*time * rate) + (which ? 1 : -1)) / rate;
    self->characters.paused = true;
    say_clock(self);
}

static void change_speed(workspace *self, int which)
{
    int doublings = self->characters.doublings + (which ? 1 : -1);
    if (abs(doublings) <= MOST_DOUBLINGS)
        self->characters.doublings = doublings;
    say_clock(self);
}

static void toggle_interpolation(workspace *self, int which)
{
    (void)which;
    relief_scene scene = *document_scene(&self->document);
    bool linear = first_of(self)->clip->interpolation == RELIEF_INTERPOLATION_SMOOTH;
    for (int k = 0; k <= scene.character_count; k++)
        relief_scene_entry(&scene, k)->clip.interpolation =
            linear ? RELIEF_INTERPOLATION_LINEAR : RELIEF_INTERPOLATION_SMOOTH;
    loader_add(&self->loader, &scene);
}

static void next_clip(workspace *self, int which)
{
    (void)which;
    const relief_characters *first = first_of(self);
    const relief_lines *names = &first->clip->animations;
    if (names->count < 2) {
        messages_show(&self->messages, "It has no other clip");
        return;
    }
    relief_scene scene = *document_scene(&self->document);
    relief_scene_entry(&scene, first->entry)->clip.name =
        names->items[(size_t)(first->clip->animation + 1) % names->count];
    loader_add(&self->loader, &scene);
}

static bool has_characters(const workspace *self)
{
    return first_of(self);
}

static const key_binding clock_bindings[] = {
    {"/ Space", "Pause or play", {'/', ' '}, pause_or_play, false},
    {"; '", "Step back, forward", {';', '\''}, step, true},
    {"8 9", "Slower, faster", {'8', '9'}, change_speed, false},
    {"7", "Smooth or linear poses", {'7'}, toggle_interpolation, false},
    {"6", "Next clip", {'6'}, next_clip, false},
    {0},
};

const key_group character_keys = {"Characters", clock_bindings, has_characters};
