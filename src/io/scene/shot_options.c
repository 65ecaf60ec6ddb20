#include "io/scene/tables.h"

#include <relief/scene.h>

#include <stdio.h>

#define AT(member) offsetof(relief_scene, shot.member)

#define NO_PATH RELIEF_WITHOUT("path")
#define LOD(methods) RELIEF_IS("lod", methods)

static const relief_option options[] = {
    {"size", "WxH", &relief_option_size, AT(size), .help = "The picture's size in pixels"},
    {"eye", "X,Y,Z", &relief_option_numbers, AT(eye),
     "Where the camera is, with z up (default: an overview)", .min = -1e12, .max = 1e12,
     .needs = NO_PATH},
    {"look", "X,Y,Z", &relief_option_numbers, AT(look),
     "The point that it looks at (default: the terrain's middle)", .min = -1e12, .max = 1e12,
     .needs = NO_PATH},
    {"from", "AZIMUTH,ALTITUDE", &relief_option_numbers, AT(from),
     "The side from which the overview is seen, in degrees", .min = -360, .max = 360,
     .needs = RELIEF_ALL(NO_PATH, RELIEF_ANY(RELIEF_WITHOUT("eye"), RELIEF_WITHOUT("look")))},
    {"fov", "DEG", &relief_option_numbers, AT(fov), "Vertical field of view", .min = 0.01,
     .max = 170},
    {"ortho", NULL, &relief_option_flag, AT(ortho), .help = "Parallel projection"},
    {"flat-earth", NULL, &relief_option_flag, AT(lod.flat_earth),
     .help = "Do not let a placed terrain fall away with the earth's curve",
     .needs = RELIEF_ALL(RELIEF_HAS(PLACED), RELIEF_WITHOUT("ortho"))},
    {"path", "FILE", &relief_option_path, AT(path),
     .help = "Camera keys, a line each: SECONDS EX EY EZ LX LY LZ"},
    {"orbit", "SECONDS", &relief_option_numbers, AT(orbit), "One turn around the terrain",
     .min = RELIEF_POSITIVE, .max = 86400},
    {"fps", "N", &relief_option_numbers, AT(fps), "Frames a second", .min = 0.01, .max = 1000,
     .needs = RELIEF_HAS(FRAMES)},
    {"quality", "fast|high", &relief_option_choice, AT(quality),
     .help = "Picture quality (default: high for render and on a GPU, else fast)"},
    {"lod", "adaptive|blocks|grid|full", &relief_option_choice, AT(lod.method),
     .help = "How the level of detail is chosen"},
    {"pixel-error", "PX", &relief_option_numbers, AT(lod.pixel_error),
     "The most that a pixel strays from the surface (default: 2 at fast, 1 at high)", .min = 0.01,
     .max = 1000, .needs = LOD("adaptive|blocks")},
    {"grid", "N", &relief_option_integers, AT(lod.grid), "Subdivisions a side", .min = 1,
     .max = 4096, .needs = LOD("grid")},
    {"no-stitch", NULL, &relief_option_negation, AT(lod.stitch),
     .help = "Show the cracks between blocks", .needs = LOD("blocks")},
    {"no-backface-culling", NULL, &relief_option_negation, AT(lod.cull_hidden),
     .help = "Also draw what faces away or lies behind a hill"},
    {"wireframe", NULL, &relief_option_flag, AT(wireframe), .help = "Draw the mesh's edges"},
    {"no-diagonals", NULL, &relief_option_negation, AT(diagonals),
     .help = "Draw the wireframe's cells as quads", .needs = RELIEF_WITH("wireframe")},
    {"axes", NULL, &relief_option_flag, AT(axes), .help = "Draw x red, y green and z blue"},
    {"boxes", NULL, &relief_option_flag, AT(boxes), .help = "Draw the blocks' quadtree",
     .needs = LOD("blocks")},
    {"detail-eye", "X,Y,Z", &relief_option_numbers, AT(detail_eye),
     "Choose detail and cull for a camera here, to see what it leaves out", .min = -1e12,
     .max = 1e12},
    {"detail-look", "X,Y,Z", &relief_option_numbers, AT(detail_look),
     "The point that that camera looks at (default: as --look)", .min = -1e12, .max = 1e12,
     .needs = RELIEF_WITH("detail-eye")},
    {0},
};

const relief_option_group relief_shot_options = {"Camera and detail", options};
