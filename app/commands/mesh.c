#include "io/scene/tables.h"
#include "io/writing.h"
#include "mesh/check.h"
#include "needs.h"
#include "report.h"
#include "terrain.h"

#include <limits.h>
#include <math.h>

/* Millimetres. */
#define LARGEST_PRINT 1000.0
#define THINNEST_WALL 0.4 /* A usual nozzle. */
#define THINNEST_LAYER 0.1

typedef relief_mesh_export_options mesh_settings;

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
    {"tiles", "CxR", &relief_option_size, AT(pieces.tiles),
     "Cut into pieces that meet; the other options are of them all together", .min = 1,
     .max = RELIEF_MAX_TILES},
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

#define SHADED RELIEF_IS("output", ".obj|.glb")
#define TEXTURED RELIEF_ALL(SHADED, RELIEF_WITHOUT("no-texture"))
#define BAKED RELIEF_ALL(TEXTURED, RELIEF_WITHOUT("texture"))

static const relief_option texture_options[] = {
    {"texture-size", "N|WxH", &relief_option_size, AT(writing.texture_size),
     "Pixels of the baked texture (default: two a cell, from 512 to 4096)", .min = 2, .max = 16384,
     .needs = TEXTURED},
    {"unlit", NULL, &relief_option_negation, AT(writing.lit),
     .help = "Bake the ground's own color, with no sun or shadows, for an engine to light",
     .needs = BAKED},
    {"no-texture", NULL, &relief_option_negation, AT(textured), .help = "Write the bare shape",
     .needs = SHADED},
    {0},
};

static const relief_option_group shape_group = {"Triangles", shape_options};
static const relief_option_group print_group = {"Printing", print_options};
static const relief_option_group texture_group = {"The texture of OBJ and GLB", texture_options};

static const relief_need *const traits[RELIEF_TRAIT_COUNT] = {
    [RELIEF_TRAIT_LIGHT] = RELIEF_ALL(BAKED, RELIEF_WITHOUT("unlit")),
    [RELIEF_TRAIT_WATER] = RELIEF_ALWAYS,
    [RELIEF_TRAIT_TEXTURE] = TEXTURED,
    [RELIEF_TRAIT_COLORS] = RELIEF_ALL(TEXTURED, &needs_bare_ground),
};

static void set_defaults(void *settings)
{
    *(mesh_settings *)settings = relief_mesh_export_defaults();
}

static bool names_tiles(const invocation *call)
{
    return ((const mesh_settings *)call->settings)->pieces.tiles[0] > 0;
}

/* A cell in degrees, say, is made true at the middle of each cut, so a neighbor to the north would
 * be narrower. */
static bool cell_depends_on_cut(const relief_field *field)
{
    return field->place.step_x > 0 && field->place.step_x != field->cell_x;
}

static bool is_piece(const invocation *call)
{
    const relief_description *source = &call->source;
    bool piece = source->cropped;
    for (size_t k = 0; source->files.count <= 2 && k < source->files.count; k++)
        piece |= relief_file_has_mark(source->files.items[k], RELIEF_TILE_MARK);
    return piece;
}

static void tell_how_to_match(invocation *call, const relief_mesh *mesh, const relief_field *field,
                              bool voids)
{
    const mesh_settings *settings = call->settings;
    report_add(call, "{sf sf s[ff]}", "print_scale", mesh->print_scale, "datum", mesh->datum,
               "cell", field->cell_x, field->cell_y);
    char base[40] = "";
    char exaggerate[40] = "";
    char water[40] = "";
    char cell[64] = "";
    /* A piece cannot tell by itself which voids the whole terrain would fill. */
    bool holes = call->scene.reading.voids == RELIEF_VOIDS_KEEP || voids;
    if (!isnan(settings->mesh.water))
        snprintf(water, sizeof water, " --water %.9g", call->scene.look.water);
    if (!isnan(settings->mesh.base_mm))
        snprintf(base, sizeof base, " --base-mm %.9g", settings->mesh.base_mm);
    if (call->scene.reading.exaggerate != 1)
        snprintf(exaggerate, sizeof exaggerate, " --exaggerate %.9g",
                 call->scene.reading.exaggerate);
    if (cell_depends_on_cut(field))
        snprintf(cell, sizeof cell, " --cell %.9g,%.9g", field->cell_x, field->cell_y);
    command_say(call, "To match this print: --print-scale %.9g --datum %.9g%s%s%s%s%s",
                mesh->print_scale, mesh->datum, base, exaggerate, water,
                holes ? " --voids keep" : "", cell);
    if (*cell)
        command_say(call, "Its --cell is only for a neighboring piece of the same grid.");
    if (!holes && is_piece(call))
        command_say(call, "If the whole terrain has voids, give every piece --voids keep, this one "
                          "too: each would fill them in its own way.");
}

/* `size` is in millimetres: east, north and up. */
static void note_unprintable(invocation *call, const relief_mesh *mesh, const double size[3])
{
    const relief_job *job = &call->job;
    double base = ((const mesh_settings *)call->settings)->mesh.base_mm;
    double longer = fmax(size[0], size[1]);
    if (size[2] > LARGEST_PRINT || (size[2] > 2 * longer && call->part.count == 0))
        relief_job_note(job, "the print is %.4g mm high: check --cell, --exaggerate and --datum",
                        size[2]);
    else if (longer > LARGEST_PRINT && !names_tiles(call))
        relief_job_note(job, "the print is %.4g mm long, more than printers take", longer);
    if (fmin(fmin(size[0], size[1]), base) < THINNEST_WALL)
        relief_job_note(job,
                        "the print is %.2g mm thin: check --width-mm, --print-scale and --base-mm",
                        fmin(fmin(size[0], size[1]), base));
    if (mesh->relief_mm < THINNEST_LAYER)
        relief_job_note(
            job, "the ground rises by %.2g mm, so the print will be flat; --exaggerate raises it",
            mesh->relief_mm);
}

static void tell(invocation *call, const relief_mesh *mesh, const relief_field *field, bool voids,
                 const relief_lines *files)
{
    if (files->count == 0) { /* A part may have no pieces. */
        report_add(call, "{sisis[]}", "triangles", 0, "vertices", 0, "files");
        return;
    }
    int north = mesh->axes == RELIEF_Y_UP ? 2 : 1;
    int up = 3 - north;
    double size[3] = {mesh->max[0] - mesh->min[0], mesh->max[north] - mesh->min[north],
                      mesh->max[up] - mesh->min[up]};
    const char *units = mesh->solid ? "mm" : "m";
    report_add(call, "{sIsIsfsss[fff]so}", "triangles", (json_int_t)mesh->triangle_count,
               "vertices", (json_int_t)mesh->vertex_count, "max_error", mesh->error, "units", units,
               "size", size[0], size[1], size[2], "files", report_lines(files));
    if (mesh->place.step_x > 0)
        report_add(call, "{s[ff]}", "origin", mesh->place.x, mesh->place.y);
    command_say(call,
                "%s: %zu triangles, %zu vertices, %.6g x %.6g x %.6g %s; largest error %.4g m",
                call->output, mesh->triangle_count, mesh->vertex_count, size[0], size[1], size[2],
                units, mesh->error);
    if (names_tiles(call))
        command_say(call, "  in %zu file%s such as %s", files->count, files->count == 1 ? "" : "s",
                    files->items[0]);
    for (size_t k = 1; !names_tiles(call) && k < files->count; k++)
        command_say(call, "  with %s", files->items[k]);
    if (mesh->solid) {
        tell_how_to_match(call, mesh, field, voids);
        note_unprintable(call, mesh, size);
    } else if (relief_path_ends_with(call->output, ".stl")) {
        relief_job_note(&call->job, "%s: an open surface in metres; --solid makes one to print",
                        call->output);
    }
}

static bool write_mesh(invocation *call, const relief_scene_terrain *terrain)
{
    mesh_settings *settings = call->settings;
    relief_scene *scene = &call->scene;
    relief_field grid = relief_terrain_source_grid(&terrain->source);
    bool needs_look =
        (settings->textured && settings->mesh.texcoords) || !isnan(relief_look_water(&scene->look));
    relief_field_stats stats;
    if ((needs_look && !relief_scene_load_images(scene, &grid, &call->job, &call->error)) ||
        !terrain_measure(call, terrain, &stats))
        return false;
    relief_lines files = {0};
    settings->mesh.water = relief_look_water(&scene->look);
    settings->writing.look = &scene->look;
    settings->memory = scene->reading.memory > 0 ? relief_scene_spare_memory(scene) : NAN;
    mesh_settings chosen = *settings;
    chosen.pieces = terrain_tiles(call, settings->pieces.tiles, &files);
    relief_mesh *mesh = relief_terrain_source_write_mesh(&terrain->source, stats, call->output,
                                                         &chosen, &call->job, &call->error);
    bool done = mesh != NULL;
    if (done)
        tell(call, mesh, &grid, stats.voids > 0, &files);
    relief_lines_release(&files);
    relief_mesh_destroy(mesh);
    return done;
}

static bool run(invocation *call)
{
    mesh_settings *settings = call->settings;
    if (!relief_mesh_suit_format(&settings->mesh, call->output, &call->error) ||
        !relief_mesh_check(&settings->mesh, &call->job, &call->error))
        return false;
    call->scene.reading.even_cells = true;
    relief_scene_terrain terrain;
    bool done = terrain_open(call, RELIEF_VOIDS_CUT, &terrain) && write_mesh(call, &terrain);
    relief_scene_terrain_release(&terrain);
    return done;
}

const command mesh_command = {
    .name = "mesh",
    .usage = "[INPUT...] -o FILE",
    .summary = "Make a triangle mesh, for an engine or a 3D printer",
    .details = "FILE ends in .stl or .ply (z up), or .obj or .glb (y up, with normals and a "
               "texture). The mesh is the open surface in metres, from the south-west corner, "
               "unless it is a solid for printing. Missing land is cut out, and --water makes a "
               "flat sea. With --voids keep, every void is a hole.",
    .most_operands = INT_MAX,
    .writes = true,
    .scene_groups = {&relief_reading_options, &relief_look_options},
    .own_groups = {&shape_group, &print_group, &texture_group},
    .traits = traits,
    .settings_size = sizeof(mesh_settings),
    .set_defaults = set_defaults,
    .names_a_set = names_tiles,
    .run = run,
};
