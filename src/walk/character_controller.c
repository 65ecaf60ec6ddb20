/* A fixed time step with a carried remainder, after Fiedler, "Fix Your Timestep!". Inside this
 * file z is up. */
#include <relief/vec3.h>
#include <relief/walk.h>

#include "base/scalar.h"
#include "field/facet.h"

#define TICK (1.0 / 240)
#define LONGEST_STEP 60.0
#define TIME_TOLERANCE 1e-9   /* Sixty sixtieths of a second may add up to less than one. */
#define HEIGHT_TOLERANCE 1e-6 /* Metres. */
#define AIR_CONTROL 0.25
#define DRAFT 0.75 /* The share of the eye's height that is under water when afloat. */

relief_walk_options relief_walk_defaults(void)
{
    return (relief_walk_options){.axes = RELIEF_Z_UP,
                                 .eye_height = 1.7,
                                 .walk_speed = 3,
                                 .run_speed = 9,
                                 .agility = 0.15,
                                 .jump_height = 1,
                                 .gravity = 9.81,
                                 .max_slope = 50,
                                 .water = NAN};
}

static relief_walk_options chosen(const relief_walk_options *options)
{
    return options ? *options : relief_walk_defaults();
}

static relief_vec3 onto_ground(const relief_field *field, relief_vec3 point)
{
    point.z = relief_field_height(field, point.x, point.y);
    return point;
}

/* The height of the feet at rest there, on the ground or afloat; NaN in a hole. */
static double footing(const relief_field *field, const relief_walk_options *options, relief_vec3 at)
{
    double ground = relief_field_height(field, at.x, at.y);
    double afloat = options->water - DRAFT * options->eye_height;
    return afloat > ground ? afloat : ground;
}

/* The cell of row `j` that is no hole and is nearest to `column`, within `reach` of it; or -1. */
static int nearest_in_row(const relief_field *field, int column, int j, int reach)
{
    for (int away = 0; away <= reach; away++) {
        int west = relief_maxi(column - away, 0);
        int east = relief_mini(column + away, field->width - 2);
        if (!relief_cell_is_hole(relief_field_cell(field, west, j)))
            return west;
        if (!relief_cell_is_hole(relief_field_cell(field, east, j)))
            return east;
    }
    return -1;
}

/* Searches rows ever further from `place`, which is on the map. With no ground at all, it stays. */
static relief_vec3 nearest_cell(const relief_field *field, relief_vec3 place)
{
    relief_vec3 found = place;
    int column = relief_mini((int)(place.x / field->cell_x), field->width - 2);
    int row = relief_mini((int)(place.y / field->cell_y), field->height - 2);
    int widest = relief_maxi(column, field->width - column);
    double least = INFINITY;
    for (int k = 0; k < 2 * field->height; k++) {
        int j = k % 2 ? row - (k + 1) / 2 : row + k / 2;
        double north = (j - row) * field->cell_y;
        if (j < 0 || j > field->height - 2 || fabs(north) >= least)
            continue;
        int i = nearest_in_row(field, column, j, (int)fmin(least / field->cell_x, widest));
        double distance = hypot((i - column) * field->cell_x, north);
        if (i >= 0 && distance < least) {
            least = distance;
            found = (relief_vec3){(i + 0.5) * field->cell_x, (j + 0.5) * field->cell_y, 0};
        }
    }
    return found;
}

/* A streamed terrain is searched only near `place`, and then among its overview's cells. */
static relief_vec3 nearest_paged_cell(const relief_field *field, relief_vec3 place)
{
    enum { REACH = 32, SIDE = 2 * REACH };
    const relief_pager *pager = relief_field_pager(field);
    int i = (int)floor(place.x / field->cell_x);
    int j = (int)floor(place.y / field->cell_y);
    relief_subgrid around = relief_subgrid_meet(
        (relief_subgrid){i - REACH, j - REACH, i + REACH, j + REACH}, pager->samples);
    float heights[SIDE * SIDE];
    pager->read(pager->context, around, heights);
    relief_field near = {around.east - around.west, around.north - around.south, field->cell_x,
                         field->cell_y, .heights = heights};
    relief_vec3 corner = {around.west * field->cell_x, around.south * field->cell_y, 0};
    relief_vec3 found =
        relief_vec3_add(nearest_cell(&near, relief_vec3_sub(place, corner)), corner);
    if (!isnan(onto_ground(field, found).z) || relief_field_is_endless(field))
        return found;
    return relief_field_clamp(field, nearest_cell(pager->overview, place));
}

static relief_vec3 nearest_ground(const relief_field *field, relief_vec3 place)
{
    relief_vec3 found = onto_ground(field, place);
    if (!isnan(found.z))
        return found;
    found = onto_ground(field, relief_field_pager(field) ? nearest_paged_cell(field, place)
                                                         : nearest_cell(field, place));
    return isnan(found.z) ? place : found;
}

relief_walker relief_walker_start(const relief_field *field, relief_vec3 place,
                                  const relief_walk_options *options)
{
    relief_walk_options with = chosen(options);
    relief_vec3 feet =
        nearest_ground(field, relief_field_clamp(field, relief_vec3_from_axes(place, with.axes)));
    feet.z = fmax(feet.z, footing(field, &with, feet));
    return (relief_walker){.feet = relief_vec3_to_axes(feet, with.axes), .grounded = true};
}

/* What stays the same for all the ticks of one step. */
typedef struct stride {
    const relief_field *field;
    relief_walk_options options;
    relief_vec3 wanted; /* Level velocity. */
    double speed;       /* At full input. */
    double steepest;    /* Rise over run. */
} stride;

static relief_vec3 level(relief_vec3 v)
{
    return (relief_vec3){v.x, v.y, 0};
}

static void steer(const stride *with, relief_walker *walker)
{
    relief_vec3 change = relief_vec3_sub(with->wanted, level(walker->velocity));
    double needed = relief_vec3_length(change);
    double speed = fmax(with->speed, relief_vec3_length(level(walker->velocity)));
    double most = speed * TICK / with->options.agility * (walker->grounded ? 1 : AIR_CONTROL);
    walker->velocity =
        relief_vec3_along(walker->velocity, change, needed > most ? most / needed : 1);
}

static bool is_too_steep(const stride *with, relief_vec3 at)
{
    relief_vec3 normal = relief_field_normal(with->field, at.x, at.y);
    return relief_vec3_length(level(normal)) > with->steepest * normal.z &&
           footing(with->field, &with->options, at) == onto_ground(with->field, at).z;
}

/* Moves over the map, unless that ends in a hole or goes up ground that is too steep. */
static bool try_move(const stride *with, relief_walker *walker, relief_vec3 velocity)
{
    relief_vec3 free_end = relief_vec3_along(walker->feet, velocity, TICK);
    relief_vec3 end = relief_field_clamp(with->field, free_end);
    double rise = footing(with->field, &with->options, end) - walker->feet.z;
    if (isnan(rise))
        return false;
    if (rise > HEIGHT_TOLERANCE &&
        (rise > with->steepest * relief_vec3_length(velocity) * TICK + HEIGHT_TOLERANCE ||
         is_too_steep(with, end)))
        return false;
    walker->feet = end;
    walker->velocity.x = end.x == free_end.x ? velocity.x : 0;
    walker->velocity.y = end.y == free_end.y ? velocity.y : 0;
    return true;
}

/* What is in the way turns the walker along it: a slope's contour, or a hole's rim. */
static void move_over_map(const stride *with, relief_walker *walker)
{
    relief_vec3 velocity = level(walker->velocity);
    if (try_move(with, walker, velocity))
        return;
    relief_vec3 ahead =
        relief_field_clamp(with->field, relief_vec3_along(walker->feet, velocity, TICK));
    relief_vec3 downhill = level(relief_field_normal(with->field, ahead.x, ahead.y));
    bool turned = false;
    if (isnan(downhill.x)) {
        turned = try_move(with, walker, (relief_vec3){velocity.x, 0, 0}) ||
                 try_move(with, walker, (relief_vec3){0, velocity.y, 0});
    } else {
        downhill = relief_vec3_unit(downhill);
        turned =
            try_move(with, walker,
                     relief_vec3_along(velocity, downhill, -relief_vec3_dot(velocity, downhill)));
    }
    if (!turned)
        walker->velocity.x = walker->velocity.y = 0;
}

static void move_vertically(const stride *with, relief_walker *walker)
{
    double ground = footing(with->field, &with->options, walker->feet);
    if (isnan(ground))
        return;
    /* On the way down a walkable slope, the feet keep to it. */
    double grip = with->steepest * relief_vec3_length(level(walker->velocity)) * TICK;
    if (!walker->grounded || walker->feet.z - ground > grip + HEIGHT_TOLERANCE) {
        walker->feet.z += (walker->velocity.z - with->options.gravity * TICK / 2) * TICK;
        walker->velocity.z -= with->options.gravity * TICK;
        walker->grounded = walker->feet.z <= ground;
    }
    if (walker->grounded) {
        walker->feet.z = ground;
        walker->velocity.z = 0;
    }
}

static void tick(const stride *with, relief_walker *walker, bool jump)
{
    /* A cliff gives no foothold, or it could be climbed by hopping. */
    if (jump && walker->grounded && !is_too_steep(with, walker->feet)) {
        walker->velocity.z = sqrt(2 * with->options.gravity * with->options.jump_height);
        walker->grounded = false;
    }
    steer(with, walker);
    move_over_map(with, walker);
    move_vertically(with, walker);
}

static stride plan_stride(const relief_field *field, const relief_walk_input *input,
                          const relief_walk_options *options)
{
    stride plan = {.field = field, .options = chosen(options)};
    plan.speed = input->run ? plan.options.run_speed : plan.options.walk_speed;
    plan.steepest = tan(relief_radians(fmin(plan.options.max_slope, 89.99)));
    relief_vec3 ahead = relief_vec3_from_angles(input->heading, 0);
    relief_vec3 push = relief_vec3_along(relief_vec3_scale(ahead, input->forward),
                                         (relief_vec3){ahead.y, -ahead.x, 0}, input->right);
    double strength = relief_vec3_length(push);
    if (isfinite(strength))
        plan.wanted = relief_vec3_scale(push, plan.speed / fmax(strength, 1));
    return plan;
}

relief_walker relief_walker_step(const relief_field *field, relief_walker walker,
                                 const relief_walk_input *input, double seconds,
                                 const relief_walk_options *options)
{
    stride plan = plan_stride(field, input, options);
    relief_axes axes = plan.options.axes;
    walker.feet = relief_vec3_from_axes(walker.feet, axes);
    walker.velocity = relief_vec3_from_axes(walker.velocity, axes);
    walker.jump_waiting |= input->jump;
    walker.spare_seconds += fmin(fmax(seconds, 0), LONGEST_STEP);
    while (walker.spare_seconds >= TICK - TIME_TOLERANCE) {
        tick(&plan, &walker, walker.jump_waiting || input->jump);
        walker.jump_waiting = false;
        walker.spare_seconds -= TICK;
    }
    walker.feet = relief_vec3_to_axes(walker.feet, axes);
    walker.velocity = relief_vec3_to_axes(walker.velocity, axes);
    return walker;
}

relief_vec3 relief_walker_eye(const relief_field *field, const relief_walker *walker,
                              const relief_walk_options *options)
{
    relief_walk_options with = chosen(options);
    relief_vec3 feet = relief_vec3_from_axes(walker->feet, with.axes);
    relief_vec3 velocity = relief_vec3_from_axes(walker->velocity, with.axes);
    relief_vec3 now =
        relief_field_clamp(field, relief_vec3_along(feet, velocity, walker->spare_seconds));
    double ground = footing(field, &with, now);
    if (isnan(ground))
        now = feet;
    else if (walker->grounded || now.z < ground)
        now.z = ground;
    now.z += with.eye_height;
    return relief_vec3_to_axes(now, with.axes);
}
