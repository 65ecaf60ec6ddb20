#include "report.h"
#include "terrain.h"

#include <limits.h>

typedef struct mesh_settings {
    relief_mesh_options mesh;
    relief_mesh_write_options writing;
    bool textured;
} mesh_settings;

#define AT(member) offsetof(mesh_settings, member)

static const relief_option shape_options[] = {
    {"max-error", "METRES", &relief_option_numbers, AT(mesh.max_error),
     "The largest vertical error at a sample; 0 for the exact surface (default: 0.1% of the "
     "height range, or more for a huge terrain)",
     .min = 0, .max = 1e30},
    {"triangles", "N", &relief_option_integers, AT(mesh.triangles),
     "The best mesh of at most this many triangles", .min = 2, .max = RELIEF_MESH_MAX_TRIANGLES},
    {"grid", "N[,N]", &relief_option_integers, AT(mesh.grid),
     "A plain grid of this many cells a side", .min = 1, .max = INT_MAX},
    {0},
};

static const relief_option print_options[] = {
    {"solid", NULL, &relief_option_flag, AT(mesh.solid),
     .help = "Add walls and a base, in millimetres; the options below imply it"},
    {"width-mm", "MM", &relief_option_numbers, AT(mesh.width_mm),
     "The print's width from west to east (default: 150)", .min = 1e-3, .max = 1e9},
    {"print-scale", "N", &relief_option_numbers, AT(mesh.print_scale),
     "Print at 1:N, in place of a width", .min = 1e-6, .max = 1e12},
    {"base-mm", "MM", &relief_option_numbers, AT(mesh.base_mm), "The base's thickness (default: 3)",
     .min = 1e-3, .max = 1e9},
    {"datum", "METRES", &relief_option_numbers, AT(mesh.datum),
     .help = "The height at the top of the base (default: the lowest)"},
    {0},
};

static const relief_option texture_options[] = {
    {"texture-size", "N|WxH", &relief_option_size, AT(writing.texture_size),
     "Pixels of the baked texture (default: two a cell, from 512 to 4096)", .min = 2, .max = 16384},
    {"unlit", NULL, &relief_option_negation, AT(writing.lit),
     .help = "Bake the ground's own color, with no sun or shadows, for an engine to light"},
    {"no-texture", NULL, &relief_option_negation, AT(textured), .help = "Write the bare shape"},
    {0},
};

static const relief_option_group shape_group = {"Triangles", shape_options};
static const relief_option_group print_group = {"Printing", print_options};
static const relief_option_group texture_group = {"The texture of OBJ and GLB", texture_options};

static void set_defaults(void *settings)
{
    *(mesh_settings *)settings =
        (mesh_settings){relief_mesh_defaults(), relief_mesh_write_defaults(), true};
}

static void tell(invocation *call, const relief_mesh *mesh)
{
    int north = mesh->axes == RELIEF_Y_UP ? 2 : 1;
    int up = 3 - north;
    double size[3] = {mesh->max[0] - mesh->min[0], mesh->max[north] - mesh->min[north],
                      mesh->max[up] - mesh->min[up]};
    const char *units = mesh->solid ? "mm" : "m";
    report_add(call, "{sIsIsfsss[fff]}", "triangles", (json_int_t)mesh->triangle_count, "vertices",
               (json_int_t)mesh->vertex_count, "max_error", mesh->error, "units", units, "size",
               size[0], size[1], size[2]);
    if (mesh->place.step_x > 0)
        report_add(call, "{s[ff]}", "origin", mesh->place.x, mesh->place.y);
    command_say(call,
                "%s: %zu triangles, %zu vertices, %.6g x %.6g x %.6g %s; largest error %.4g m",
                call->output, mesh->triangle_count, mesh->vertex_count, size[0], size[1], size[2],
                units, mesh->error);
    if (mesh->solid) {
        report_add(call, "{sf sf}", "print_scale", mesh->print_scale, "datum", mesh->datum);
        command_say(call, "To match this print: --print-scale %.9g --datum %.9g", mesh->print_scale,
                    mesh->datum);
    }
}

static bool run(invocation *call)
{
    mesh_settings *settings = call->settings;
    if (!relief_mesh_suit_format(&settings->mesh, call->output, &call->error) ||
        !relief_mesh_check(&settings->mesh, &call->error))
        return false;
    bool textured = settings->textured && settings->mesh.texcoords;
    relief_field *field = terrain_load(call, RELIEF_VOIDS_FILL);
    relief_mesh *mesh = NULL;
    if (field &&
        (!textured || relief_scene_load_images(&call->scene, field, &call->job, &call->error)))
        mesh = relief_mesh_create(field, &settings->mesh, &call->job, &call->error);
    settings->writing.field = textured ? field : NULL;
    settings->writing.look = &call->scene.look;
    settings->writing.guard = command_guard(call);
    bool done =
        mesh && relief_mesh_write(mesh, call->output, &settings->writing, &call->job, &call->error);
    if (done)
        tell(call, mesh);
    relief_mesh_destroy(mesh);
    relief_field_destroy(field);
    return done;
}

const command mesh_command = {
    .name = "mesh",
    .usage = "[INPUT...] -o FILE",
    .summary = "Make a triangle mesh, for an engine or a 3D printer",
    .details = "FILE ends in .stl or .ply (z up), or .obj or .glb (y up, with normals and a "
               "texture). The mesh is the open surface in metres, from the south-west corner, "
               "unless it is a solid for printing. With --voids keep, voids become holes.",
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_reading_options, &relief_look_options},
    .own_groups = {&shape_group, &print_group, &texture_group},
    .settings_size = sizeof(mesh_settings),
    .set_defaults = set_defaults,
    .run = run,
};
