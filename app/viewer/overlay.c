#include "viewer/overlay.h"

#include "viewer/keymap.h"

#include <string.h>

enum { TEXT_PIXELS = 16, SMALLEST_TEXT = 8, MOST_LINES = 8, HELP_COLUMNS = 2 };

#define WHITE 0xf4f6f8ffU
#define GRAY 0xaeb8c2ffU
#define GOLD 0xffd479ffU
#define BLUE 0x8cc8ffffU
#define PANEL 0x10151cc0U
#define SOLID_PANEL 0x10151cecU
#define RED_PANEL 0x8c1d18ecU
#define TRACK 0xffffff30U

#define QUIET_LOAD_SECONDS 0.2

/* Every length follows the text's size. */
typedef struct layout {
    canvas *canvas;
    int size;
    double line, margin, width, height;
} layout;

static layout lay_out(canvas *onto, const window_state *screen, int size)
{
    return (layout){onto,          size,          round(size * 1.35), round(size * 0.7),
                    screen->width, screen->height};
}

static double measure(const layout *in, const char *text)
{
    return canvas_measure(in->canvas, in->size, text, strlen(text));
}

static double put(const layout *in, double left, double top, const char *text, rgba color)
{
    return canvas_text(in->canvas, left, top, in->size, text, strlen(text), color);
}

/* Behind text that takes this room. */
static void panel(const layout *in, double left, double top, double width, double height,
                  rgba color)
{
    double pad = in->margin;
    canvas_box(in->canvas, round(left - pad), round(top - pad), round(width + 2 * pad),
               round(height + 2 * pad - (in->line - in->size)), pad * 0.6, color);
}

typedef struct figure {
    const char *name;
    char value[96];
} figure;

static void describe_mesh(const workspace *space, char *text, size_t size)
{
    relief_shot shot = viewport_scene(&space->viewport).shot;
    const char *frozen = isnan(shot.detail_eye[0]) ? "" : ", frozen";
    if (shot.lod.method == RELIEF_LOD_GRID)
        snprintf(text, size, "%zu triangles, grid %d%s", space->viewport.triangles, shot.lod.grid,
                 frozen);
    else if (shot.lod.method == RELIEF_LOD_FULL)
        snprintf(text, size, "%zu triangles, full%s", space->viewport.triangles, frozen);
    else
        snprintf(text, size, "%zu triangles, %s %.3g px%s", space->viewport.triangles,
                 shot.lod.method == RELIEF_LOD_BLOCKS ? "blocks" : "adaptive", shot.lod.pixel_error,
                 frozen);
}

static void draw_status(const workspace *space, const layout *in)
{
    static const char *const modes[] = {"Orbit", "Fly", "Walk"};
    figure figures[] = {
        {space->characters.following ? "Steer" : modes[space->navigator.mode], "h for help"},
        {"Frame", ""},
        {"Mesh", ""},
        {"Eye", ""},
        {"Ground", "–"}};
    enum { COUNT = sizeof figures / sizeof *figures, SIZE = sizeof figures->value };
    snprintf(figures[1].value, SIZE, "%.1f ms, %d×%d", space->viewport.frame_seconds * 1000,
             space->viewport.target.width, space->viewport.target.height);
    describe_mesh(space, figures[2].value, SIZE);
    relief_vec3 at = space->navigator.camera.eye;
    snprintf(figures[3].value, SIZE, "%.1f, %.1f, %.1f m", at.x, at.y, at.z);
    if (navigator_pick(&space->navigator, &space->viewport.screen, &at))
        snprintf(figures[4].value, SIZE, "%.1f m high at %.1f, %.1f", at.z, at.x, at.y);

    double left = 2 * in->margin;
    double indent = measure(in, "Ground") + in->margin;
    double width = 0;
    for (int k = 0; k < COUNT; k++)
        width = fmax(width, measure(in, figures[k].value));
    /* In steps, so that the panel does not quiver with its figures. */
    width = ceil(width / (3 * in->size)) * 3 * in->size;
    panel(in, left, left, indent + width, COUNT * in->line, PANEL);
    for (int k = 0; k < COUNT; k++) {
        put(in, left, left + k * in->line, figures[k].name, k ? GRAY : GOLD);
        put(in, left + indent, left + k * in->line, figures[k].value, k ? WHITE : GRAY);
    }
}

/* Folded text, centered above `bottom`. Returns the bottom for what comes above it. */
static double draw_banner(const layout *in, double bottom, const char *text, rgba color)
{
    size_t ends[MOST_LINES + 1] = {0};
    int count = 0;
    double width = 0;
    for (; count < MOST_LINES && text[ends[count]]; count++) {
        const char *line = text + ends[count];
        size_t length = canvas_wrap(in->canvas, in->size, line, in->width - 4 * in->margin);
        width = fmax(width, canvas_measure(in->canvas, in->size, line, length));
        ends[count + 1] = ends[count] + length;
    }
    double left = (in->width - width) / 2;
    double top = bottom - count * in->line;
    panel(in, left, top, width, count * in->line, color);
    for (int k = 0; k < count; k++)
        canvas_text(in->canvas, left, top + k * in->line, in->size, text + ends[k],
                    ends[k + 1] - ends[k], WHITE);
    return top - 2.5 * in->margin;
}

static void draw_progress(const workspace *space, const layout *in, double bottom)
{
    job_progress progress = background_job_progress(&space->loader.loading->job);
    const char *name = space->loader.loading->name;
    char text[sizeof space->loader.loading->name + sizeof progress.step + 2];
    snprintf(text, sizeof text, "%s: %s", *name ? name : "The demo world",
             *progress.step ? progress.step : "opening");
    double width = fmax(measure(in, text), 18 * in->size);
    double left = (in->width - width) / 2;
    double top = bottom - 1.6 * in->line;
    double thickness = round(in->size / 3.0);
    panel(in, left, top, width, bottom - top, PANEL);
    put(in, left, top, text, WHITE);
    top = round(top + 1.15 * in->line);
    canvas_box(in->canvas, left, top, width, thickness, thickness / 2, TRACK);
    canvas_box(in->canvas, left, top, fmax(width * progress.done, thickness), thickness,
               thickness / 2, BLUE);
}

/* With its title and the gap after it. */
static double count_lines(const key_group *group)
{
    double lines = 1.5;
    for (const key_binding *binding = group->bindings; binding->label; binding++)
        lines++;
    return lines;
}

typedef struct help_column {
    const key_group *const *first, *const *end;
    double lines, label_width, help_width;
} help_column;

typedef struct help_sheet {
    help_column columns[HELP_COLUMNS];
    double width, height;
} help_sheet;

/* Draws a label's words as key caps, unless `top` is NaN. Returns their width. */
static double put_caps(const layout *in, double left, double top, const char *label)
{
    double gap = round(in->size / 4.0);
    double width = 0;
    while (*label) {
        size_t length = strcspn(label, " ");
        double letters = canvas_measure(in->canvas, in->size, label, length);
        double cap = fmax(letters + 2 * gap, in->size + gap / 2);
        if (!isnan(top)) {
            canvas_box(in->canvas, round(left + width), round(top) - 1, round(cap), in->size + 2,
                       gap, TRACK);
            canvas_text(in->canvas, left + width + (cap - letters) / 2, top, in->size, label,
                        length, GOLD);
        }
        width += round(cap) + gap;
        label += length + strspn(label + length, " ");
    }
    return width;
}

static void extend_column(const layout *in, help_column *column, const key_group *group)
{
    column->lines += count_lines(group);
    for (const key_binding *binding = group->bindings; binding->label; binding++) {
        column->label_width =
            fmax(column->label_width, put_caps(in, 0, NAN, binding->label) + in->margin);
        column->help_width = fmax(column->help_width, measure(in, binding->help));
    }
}

static help_sheet plan_help(const workspace *space, const layout *in)
{
    double lines = 0;
    const key_group *const *group = key_groups;
    for (; *group; group++)
        lines += keymap_applies(*group, space) ? count_lines(*group) : 0;
    help_sheet sheet = {.width = (HELP_COLUMNS - 1) * 2 * in->size};
    group = key_groups;
    for (help_column *column = sheet.columns; column < sheet.columns + HELP_COLUMNS; column++) {
        bool is_last = column == sheet.columns + HELP_COLUMNS - 1;
        column->first = group;
        for (;
             *group && (is_last || column->lines + count_lines(*group) / 2 <= lines / HELP_COLUMNS);
             group++)
            if (keymap_applies(*group, space))
                extend_column(in, column, *group);
        column->end = group;
        sheet.width += column->label_width + column->help_width;
        sheet.height = fmax(sheet.height, (column->lines - 0.5) * in->line);
    }
    return sheet;
}

/* The text shrinks until all of it fits the window. */
static void draw_help(const workspace *space, layout in)
{
    help_sheet sheet = plan_help(space, &in);
    while (in.size > SMALLEST_TEXT &&
           (sheet.width + 4 * in.margin > in.width || sheet.height + 4 * in.margin > in.height)) {
        in = lay_out(in.canvas, &space->viewport.screen, in.size - 1);
        sheet = plan_help(space, &in);
    }
    double left = fmax(in.width - sheet.width, 0) / 2;
    double top = fmax(in.height - sheet.height, 0) / 2;
    in.margin *= 1.8;
    panel(&in, left, top, sheet.width, sheet.height, SOLID_PANEL);
    for (const help_column *column = sheet.columns; column < sheet.columns + HELP_COLUMNS;
         column++) {
        double y = top;
        for (const key_group *const *group = column->first; group < column->end; group++) {
            if (!keymap_applies(*group, space))
                continue;
            put(&in, left, y, (*group)->title, BLUE);
            for (const key_binding *binding = (*group)->bindings; binding->label; binding++) {
                y += in.line;
                put_caps(&in, left, y, binding->label);
                put(&in, left + column->label_width, y, binding->help, WHITE);
            }
            y += 1.5 * in.line;
        }
        left += column->label_width + column->help_width + 2 * in.size;
    }
}

static void draw_segment(const layout *in, const relief_view *view, relief_vec3 from,
                         relief_vec3 to)
{
    from = relief_view_project(view, from);
    to = relief_view_project(view, to);
    if (view->ortho || (from.z > 0 && to.z > 0))
        canvas_line(in->canvas, from.x, from.y, to.x, to.y, in->size / 10.0, GOLD);
}

/* The frozen camera, as a small pyramid. */
static void draw_frozen_camera(const layout *in, const relief_view *view, const relief_view *frozen)
{
    double depth = relief_vec3_distance(view->eye, frozen->eye) / 12;
    relief_vec3 starts[4];
    relief_vec3 ends[4];
    for (int k = 0; k < 4; k++) {
        relief_view_ray(frozen, k == 1 || k == 2 ? frozen->width : 0, k < 2 ? 0 : frozen->height,
                        &starts[k], &ends[k]);
        ends[k] = relief_vec3_along(starts[k], ends[k], depth);
    }
    for (int k = 0; k < 4 && depth > 0; k++) {
        draw_segment(in, view, starts[k], ends[k]);
        draw_segment(in, view, ends[k], ends[(k + 1) % 4]);
    }
}

static void draw_dot(const layout *in, double x, double y)
{
    double radius = in->size / 6.0;
    canvas_box(in->canvas, x - 1.6 * radius, y - 1.6 * radius, 3.2 * radius, 3.2 * radius,
               1.6 * radius, PANEL);
    canvas_box(in->canvas, x - radius, y - radius, 2 * radius, 2 * radius, radius, WHITE);
}

static void draw_markers(const workspace *space, const layout *in)
{
    const navigator *steering = &space->navigator;
    relief_view view = relief_camera_view(&steering->camera, (int)in->width, (int)in->height);
    relief_view frozen;
    if (relief_shot_detail_view(&document_scene(&space->document)->shot, &steering->camera,
                                view.width, view.height, &frozen))
        draw_frozen_camera(in, &view, &frozen);
    relief_vec3 pivot =
        relief_view_lower(&view, navigator_curvature(steering, &view), steering->pivot);
    pivot = relief_view_project(&view, pivot);
    if (space->viewport.screen.captured && !space->characters.following)
        draw_dot(in, view.axis_x, view.axis_y);
    else if (steering->mode == TRAVEL_ORBIT && steering->drag == DRAG_TURN)
        draw_dot(in, pivot.x, pivot.y);
}

void overlay_draw(canvas *onto, const workspace *space, double now)
{
    layout in = lay_out(onto, &space->viewport.screen,
                        (int)lround(TEXT_PIXELS * space->viewport.screen.scale));
    canvas_begin(onto, space->viewport.screen.width, space->viewport.screen.height, in.size);
    if (space->document.world && !space->status_hidden && !space->help_shown) {
        draw_markers(space, &in);
        draw_status(space, &in);
    }
    if (space->help_shown)
        draw_help(space, in);
    double bottom = space->document.world ? in.height - 2.5 * in.margin : in.height / 2 + in.line;
    if (*space->messages.error)
        bottom = draw_banner(&in, bottom, space->messages.error, RED_PANEL);
    if (*space->messages.toast)
        bottom = draw_banner(&in, bottom, space->messages.toast, PANEL);
    if (space->loader.loading && now - space->loader.started > QUIET_LOAD_SECONDS)
        draw_progress(space, &in, bottom);
    canvas_end(onto);
}
