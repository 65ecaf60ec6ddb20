// Light and air, for every stage of every program. Positions are metres from the eye, z up.
//
// A "shown" color is the square of an sRGB one: near enough to linear for blending haze, and
// undone exactly by one square root.
//
// On llvmpipe each uniform float that a pixel reads costs as much as ten multiplications. So what
// is linear in the position goes into a ViewRay, for the vertex stage to make and pass on.

uniform vec4 atmosphere[7]; // A relief_air. One call sets it all.
#define sun_direction atmosphere[0].xyz
#define is_hdr atmosphere[0].w
// These three are linear: see relief_light.
#define sun_light atmosphere[1].rgb
#define sky_light atmosphere[2].rgb
#define bounce_light atmosphere[3].rgb
// Its shown color, and how much it glows toward the sun.
#define horizon atmosphere[4]
// Metres of the lowest air that hide a third; then its thinning, a + b * z.
#define haze atmosphere[5].xyz
// 1 / haze.x with the eye under water, or else 0.
#define murk atmosphere[5].w
// The view's direction and 1, or zero in a perspective view.
#define parallel atmosphere[6]

#ifdef DISTANT
uniform vec4 distances[3]; // A relief_distances.
#define per_border distances[0]
#define per_farthest distances[1].x
#define per_horizon distances[1].y
#define melting distances[1].z
#define dip distances[1].w
#define plain_background distances[2]
#endif

const vec3 ZENITH = vec3(0.13, 0.36, 0.72); // As shares of the horizon's color.
const vec3 GLOW = vec3(1.0, 0.56, 0.1);
const vec3 ABSORPTION = vec3(12.0, 2.0, 0.8); // By water, which takes red first.

// What falls on a surface whose normal has the upward part `up`, and that gets so much of the sun
// and of the sky.
vec3 irradiance_of(float sun, float sky, float up)
{
    return vec3(relief_irradiance(sun_light.r, sky_light.r, bounce_light.r, sun, sky, up),
                relief_irradiance(sun_light.g, sky_light.g, bounce_light.g, sun, sky, up),
                relief_irradiance(sun_light.b, sky_light.b, bounce_light.b, sun, sky, up));
}

// The same for one that those shares of them reach.
vec3 irradiance(vec3 normal, float sun, float sky)
{
    return irradiance_of(sun * max(dot(normal, sun_direction), 0.0), sky, normal.z);
}

// From a linear color to a shown one.
vec3 show(vec3 linear)
{
    vec3 held = clamp(linear, 0.0, 1.0);
    vec3 encoded = vec3(relief_to_srgb(held.r), relief_to_srgb(held.g), relief_to_srgb(held.b));
    return encoded * encoded;
}

// The same for a color times its irradiance.
vec3 expose(vec3 lit)
{
    return show(vec3(relief_expose(lit.r), relief_expose(lit.g), relief_expose(lit.b)));
}

struct ViewRay {
    vec3 path;       // From the eye.
    float clearness; // Metres of this path's air that hide a third.
    vec2 sunward;    // The path's length toward the sun, and toward its image in water.
#ifdef DISTANT
    vec2 place; // On the map, from the eye.
#endif
};

// Air thins upward as 1 / (1 + z)^2, whose mean along a ray is 1 / ((1 + z0) (1 + z1)).
ViewRay view_ray(vec3 position)
{
    vec3 path = mix(position, parallel.xyz * dot(position, parallel.xyz), parallel.w);
    float level = dot(path.xy, sun_direction.xy);
    ViewRay view;
    view.path = path;
    view.clearness = haze.x * max(haze.y + haze.z * position.z, 1.0);
    view.sunward = level + vec2(1.0, -1.0) * path.z * sun_direction.z;
#ifdef DISTANT
    view.place = position.xy;
#endif
    return view;
}

// The sky's color at the horizon, in a direction with that cosine toward the sun.
// `air` is `horizon`, which a pixel has more cheaply from the vertex stage.
vec3 haze_color_in(vec4 air, float sunward)
{
    float near = 0.5 + 0.5 * sunward;
    near *= near;
    return air.rgb * (1.0 + GLOW * (near * near * (near * air.a)));
}

vec3 haze_color(float sunward)
{
    return haze_color_in(horizon, sunward);
}

// The sky without its clouds and its sun. `low` is its color at the horizon, and `up` is the sine
// of the angle from there.
float sky_thickness(float up)
{
    return 1.0 / (1.0 + 6.0 * up);
}

vec3 clear_sky(vec4 air, vec3 low, float up)
{
    float thick = sky_thickness(up);
    return mix(air.rgb * ZENITH, low, thick * (0.6 + 0.4 * thick));
}

vec3 under_horizon(vec3 low, float up)
{
    return low * mix(vec3(1.0), vec3(0.55, 0.55, 0.57), up / (0.35 + up));
}

// What the sun adds around itself, as a share of `low`.
float sun_halo(float sunward)
{
    return 0.4 / (1.0 + 250.0 * (1.0 - sunward));
}

#ifdef DISTANT
// The shown color of the background behind a point, and how far the point has faded into it. At the
// map's border and the horizon, what stands well up in the sky stays.
vec4 fading_along(vec4 air, ViewRay view)
{
    const float START = 0.25; // As in distances.c.
    vec3 ray = vec3(view.path.xy, view.path.z - fall_at(view.place));
    ray *= inversesqrt(dot(ray, ray) + 1e-12);
    float sunward = dot(ray, sun_direction);
    float up = ray.z + dip;
    vec3 low = haze_color_in(air, sunward);
    vec3 sky =
        up < 0.0 ? under_horizon(low, -up) : clear_sky(air, low, up) + sun_halo(sunward) * low;
    vec2 sides = max(view.place * per_border.xy, view.place * per_border.zw);
    float level = length(view.place);
    vec3 shares = smoothstep(
        START, 1.0, vec3(level * per_farthest, max(sides.x, sides.y), level * per_horizon));
    shares.xy *= shares.xy; // Perspective already crowds the last of the way to a horizon.
    vec2 lowness = 1.0 - smoothstep(vec2(0.03, 0.0), vec2(0.09, 0.015), vec2(up));
    vec2 melted = melting * shares.yz * lowness;
    float left = (1.0 - shares.x) * (1.0 - melted.x) * (1.0 - melted.y);
    return vec4(mix(sky, plain_background.rgb, plain_background.a), 1.0 - left);
}
#endif

// The light that haze adds, and the share that it lets through. Blue gathers first.
vec4 fog_along(vec3 low, float range, float clearness)
{
    float share = range / (range + clearness);
    share *= 0.4 + 0.6 * share; // The foreground stays clear.
    return vec4(low * share * mix(vec3(0.72, 0.92, 1.2), vec3(1.0), share), 1.0 - share);
}

// From a shown color to the pixel's sRGB. `gloss` is 0 on land and 0.6 on level water, and ripples
// move it either way. Water mirrors the sky, by Schlick's approximation, and glitters under the
// sun.
vec3 seen_through(vec4 air, ViewRay view, vec3 shown, float gloss)
{
    float squared = dot(view.path, view.path);
    float range = sqrt(squared);
    float nearness = range / squared;
    vec3 low = haze_color_in(air, view.sunward.x * nearness);
#ifdef WATER
    float down = min(abs(view.path.z) * nearness, 0.6);
    float grazing = min(0.72 - down + 0.4 * gloss, 1.0);
    float mirror =
        min(gloss * 4.0, 1.0) * (0.02 + 0.85 * grazing * (grazing * grazing) * (grazing * grazing));
    float off_sun = 1.0 - view.sunward.y * nearness;
    float glitter = gloss * gloss * gloss / (0.25 + off_sun * (8.0 + 500.0 * off_sun));
    shown += (low * (0.95 + (ZENITH - 1.0) * (1.6 * down)) - shown) * mirror +
             low * (glitter * (0.3 + mirror));
#endif
    vec4 fog = fog_along(low, range, view.clearness);
    shown = shown * fog.a + fog.rgb;
#ifdef DISTANT
    vec4 fading = fading_along(air, view);
    shown = fading.a < 1.0 ? mix(shown, fading.rgb, fading.a) : fading.rgb;
#endif
    return sqrt(shown);
}

vec3 seen_along(ViewRay view, vec3 shown, float gloss)
{
    return seen_through(horizon, view, shown, gloss);
}

// From a model's color times its irradiance to the pixel's sRGB. Water dims and tints it, as the
// ground's own color has been already.
vec3 model_seen(vec3 lit, vec3 position)
{
    ViewRay view = view_ray(position);
    vec3 left = lit / (1.0 + ABSORPTION * (murk * length(view.path)));
    return seen_along(view, expose(left), 0.0);
}

vec3 linear_output(vec3 pixel)
{
    vec3 held = clamp(pixel, 0.0, 1.0);
    return vec3(relief_unexpose(relief_to_linear(held.r), is_hdr),
                relief_unexpose(relief_to_linear(held.g), is_hdr),
                relief_unexpose(relief_to_linear(held.b), is_hdr));
}

// From the pixel's sRGB to what is written for it.
vec3 emit(vec3 pixel)
{
#ifdef LINEAR
    return linear_output(pixel);
#else
    return pixel;
#endif
}

// From a color times its irradiance to what is written for it, through the haze.
vec3 seen(vec3 lit, vec3 position)
{
    return emit(seen_along(view_ray(position), expose(lit), 0.0));
}

// A shadow that is laid over the picture multiplies it by the `dimming` of a ratio of two of these.
// Linear output goes by square roots, so that soft edges fade as they do in sRGB.
vec3 middling_ground(vec3 position, vec3 normal, float sun, float sky)
{
    vec3 written = seen(0.15 * irradiance(normal, sun, sky), position);
#ifdef LINEAR
    written = sqrt(written);
#endif
    return max(written, 1e-3);
}

vec4 dimming(vec3 ratio)
{
#ifdef LINEAR
    ratio *= ratio;
#endif
    return vec4(ratio, 1.0);
}
