#include "gl/figures/shadows.h"

#include "base/memory.h"

/* In heights. */
#define LONGEST_SHADOW 5.0
#define CONTACT_MARGIN 0.12 /* The sky's shadow reaches this far beyond the body. */
#define CELL_MARGIN 1.06    /* So that no outline touches the edge of its cell. */

#define FOLLOWS_GROUND 60.0 /* Pixels of height. A smaller character's patch is flat. */

enum { COLUMNS = 4, ROWS = 12, VECTORS = 4 };

struct relief_shadow_vertex {
    float position[3], lift; /* Metres from the eye; how much nearer it is tested. */
    float outline[2];        /* Its place as the sun sees it. */
    float contact[2];        /* Its place under the body, from -1 to 1. */
    float normal[3], sun;
    float cell; /* Negative for an ellipse in place of an outline. */
    float fade, sky;
};

relief_sun_view relief_figure_sun_view(const relief_figure *figure, relief_vec3 toward_sun)
{
    relief_vec3 away = relief_vec3_unit(relief_vec3_make(-toward_sun.x, -toward_sun.y, 0));
    away = relief_vec3_length(away) > 0.5 ? away : relief_vec3_make(0, 1, 0);
    relief_vec3 across = {away.y, -away.x, 0};
    relief_vec3 up = relief_vec3_cross(toward_sun, across);
    double half_width = CELL_MARGIN * figure->radius + 1e-3;
    double half_height =
        half_width * fabs(toward_sun.z) + CELL_MARGIN * (0.55 + figure->radius / 2) * up.z;
    return (relief_sun_view){toward_sun, away, relief_vec3_scale(across, 1 / half_width),
                             relief_vec3_scale(up, 1 / half_height), relief_vec3_make(0, 0, 0.5)};
}

double relief_shadow_length(const relief_sun_view *sun, const relief_placement *placement)
{
    double level = -relief_vec3_dot(sun->toward, sun->away);
    double rise = placement->slope[0] * sun->away.x + placement->slope[1] * sun->away.y;
    return level / fmax(sun->toward.z + rise * level, level / LONGEST_SHADOW + 1e-9);
}

/* A patch, in heights: across it, and along it from the feet. */
typedef struct patch {
    const relief_sighting *seen;
    int cell, columns, rows;
    double half_width, start, end;
    double girth[2]; /* Half of the body's width and length. */
} patch;

static patch plan_patch(const relief_figure *figure, const relief_sun_view *sun, size_t index)
{
    const relief_body *body = &figure->clip->body;
    patch plan = {.seen = &figure->seen[index],
                  .cell = index < figure->outline_count ? (int)index : -1,
                  .girth = {(body->high.x - body->low.x) / body->height / 2,
                            body->length / body->height / 2}};
    bool follows = plan.seen->pixels > FOLLOWS_GROUND;
    plan.columns = follows ? COLUMNS : 1;
    plan.rows = follows ? ROWS : 1;
    double length = plan.seen->light.sun > 0 ? relief_shadow_length(sun, plan.seen->placement) : 0;
    plan.half_width = plan.cell < 0 ? 0.7 * sqrt(plan.girth[0] * plan.girth[1]) + 0.02
                                    : figure->radius + CONTACT_MARGIN;
    plan.start = -plan.half_width;
    plan.end = plan.half_width + (plan.cell < 0 ? length : fmin(1.3 * length, LONGEST_SHADOW));
    return plan;
}

static relief_shadow_vertex make_vertex(const patch *plan, const relief_sun_view *sun,
                                        const relief_frame *frame, double u, double v)
{
    const relief_placement *at = plan->seen->placement;
    double along = plan->start + v * (plan->end - plan->start);
    relief_vec3 p = relief_vec3_along(relief_vec3_scale(sun->away, along),
                                      relief_vec3_make(sun->away.y, -sun->away.x, 0),
                                      (2 * u - 1) * plan->half_width);
    p.z = p.x * at->slope[0] + p.y * at->slope[1];
    relief_vec3 feet = relief_vec3_sub(at->feet, frame->origin);
    double ground =
        relief_terrain_height(frame->terrain, feet.x + p.x * at->height, feet.y + p.y * at->height);
    if (plan->rows > 1 && !isnan(ground))
        p.z = (fmax(ground, relief_look_water(frame->look)) - at->feet.z) / at->height;
    relief_vec3 position =
        relief_vec3_along(relief_vec3_sub(feet, frame->view->eye), p, at->height);
    relief_vec3 normal = relief_vec3_unit(relief_vec3_make(-at->slope[0], -at->slope[1], 1));
    bool outlined = plan->cell >= 0;
    return (relief_shadow_vertex){
        .position = {(float)position.x, (float)position.y, (float)position.z},
        /* The drawn ground strays from the true by a few pixels, and from the patch by more. */
        .lift = (float)(at->height * (0.25 + 12 / plan->seen->pixels)),
        .outline = {(float)(outlined ? relief_vec3_dot(p, sun->across) : 2 * u - 1),
                    (float)(outlined ? relief_vec3_dot(relief_vec3_sub(p, sun->middle), sun->up)
                                     : 2 * v - 1)},
        .contact = {(float)((p.x * at->facing[1] - p.y * at->facing[0]) /
                            (plan->girth[0] + CONTACT_MARGIN)),
                    (float)((p.x * at->facing[0] + p.y * at->facing[1]) /
                            (plan->girth[1] + CONTACT_MARGIN))},
        .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
        .sun = isnan(ground) ? 0 : plan->seen->light.sun,
        .sky = plan->seen->light.sky,
        .cell = (float)plan->cell,
        .fade = (float)((LONGEST_SHADOW - along) / 2)};
}

static bool add_patch(relief_shadows *out, const patch *plan, const relief_sun_view *sun,
                      const relief_frame *frame, relief_error *error)
{
    uint32_t width = (uint32_t)plan->columns + 1;
    size_t count = (size_t)width * (size_t)(plan->rows + 1);
    if (!relief_job_reserve(frame->job, &out->vertices, &out->vertex_capacity,
                            out->vertex_count + count, sizeof *out->vertices, error) ||
        !relief_job_reserve(frame->job, &out->indices, &out->index_capacity,
                            out->index_count + 6 * count, sizeof *out->indices, error))
        return false;
    for (int row = 0; row <= plan->rows; row++) {
        for (int column = 0; column <= plan->columns; column++) {
            uint32_t here = (uint32_t)out->vertex_count++;
            out->vertices[here] = make_vertex(plan, sun, frame, (double)column / plan->columns,
                                              (double)row / plan->rows);
            uint32_t cell[6] = {here,         here - 1, here - width,
                                here - width, here - 1, here - width - 1};
            for (int k = 0; k < 6 && row && column; k++)
                out->indices[out->index_count++] = cell[k];
        }
    }
    return true;
}

static void send(relief_shadows *shadows)
{
    if (!shadows->array) {
        glGenVertexArrays(1, &shadows->array);
        glGenBuffers(2, shadows->buffers);
    }
    glBindVertexArray(shadows->array);
    glBindBuffer(GL_ARRAY_BUFFER, shadows->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(shadows->vertex_count * sizeof *shadows->vertices),
                 shadows->vertices, GL_STREAM_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shadows->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(shadows->index_count * sizeof(uint32_t)),
                 shadows->indices, GL_STREAM_DRAW);
    for (GLuint k = 0; k < VECTORS; k++) {
        glVertexAttribPointer(k, k + 1 < VECTORS ? 4 : 3, GL_FLOAT, GL_FALSE,
                              sizeof *shadows->vertices,
                              relief_buffer_offset(sizeof(float[4]) * k));
        glEnableVertexAttribArray(k);
    }
}

bool relief_shadows_draw(relief_shadows *shadows, const relief_figure *figure, size_t first,
                         size_t end, const relief_sun_view *sun, const relief_frame *frame,
                         relief_error *error)
{
    shadows->vertex_count = shadows->index_count = 0;
    for (size_t k = first; k < end; k++) {
        patch plan = plan_patch(figure, sun, k);
        if (!add_patch(shadows, &plan, sun, frame, error))
            return false;
    }
    send(shadows);
    glActiveTexture(GL_TEXTURE0 + RELIEF_SKIN_UNIT);
    glBindTexture(GL_TEXTURE_2D, figure->atlas);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    glDrawElements(GL_TRIANGLES, (GLsizei)shadows->index_count, GL_UNSIGNED_INT, NULL);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    return true;
}

void relief_shadows_release(relief_shadows *shadows)
{
    glDeleteVertexArrays(1, &shadows->array);
    glDeleteBuffers(2, shadows->buffers);
    relief_free(shadows->vertices);
    relief_free(shadows->indices);
}
