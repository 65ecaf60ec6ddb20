#include "io/scene/tables.h"

#define AT(member) offsetof(relief_scene, generating.member)
#define UNLESS(methods) RELIEF_ALL(RELIEF_WITH("generate"), RELIEF_IS_NOT("generate", methods))

static const relief_option options[] = {
    {"generate", RELIEF_GENERATOR_NAMES, &relief_option_choice, AT(method),
     .help = "Make the terrain, in place of a file; --cell and --range are then as in `relief "
             "generate`"},
    {"samples", "N|WxH", &relief_option_size, AT(size),
     "Its size (default: no edge for an endless method, else 1025)", .min = 2,
     .max = RELIEF_MAX_STREAMED_SIDE, .needs = RELIEF_WITH("generate")},
    RELIEF_WORLD_OPTIONS(AT, UNLESS),
    {0},
};

const relief_option_group relief_generating_options = {"Generating a terrain", options};
