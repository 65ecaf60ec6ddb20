// The ground's own color and bumps at one pixel, from the same formulas and the same fitted rules
// as the painter's kernels. high/pixel_ground.c lists what is defined.
//
// Loops test at their end: a software renderer runs a loop's whole body even as it leaves.

uniform sampler2DArray patterns, layer_images, layer_masks;

const float SHARPNESS = 0.7; // Of a pixel. A trilinear filter blurs over more than its width.

struct Footprint {
    vec3 place;         // Metres from the anchor.
    vec3 major, minor;  // The pixel's axes on the ground.
    bvec2 joined;       // Along the screen's x and y: whether the next pixel shows the same ground.
    float step;         // Metres between the points that a painter would shade here.
    vec3 sides;         // The shares of the projections from above, along y and along x.
    float pixel, reach; // Metres along the minor and the major axis.
};

Footprint find_footprint(vec3 place, vec3 toward, float pixel, vec2 rise)
{
    vec3 normal = normalize(vec3(-rise, 1.0));
    float cosine = dot(normal, toward);
    float stretch = 1.0 / max(abs(cosine), 1.0 / 24.0);
    vec3 along = normalize(toward - normal * cosine + vec3(1e-5, 0.0, 0.0));
    Footprint footprint;
    footprint.place = place;
    footprint.major = along * (pixel * stretch);
    footprint.minor = cross(normal, along) * pixel;
    footprint.step = 0.6 * pixel;
    vec2 gaps = vec2(length(dFdx(place)), length(dFdy(place)));
    footprint.joined = lessThan(gaps, vec2(4.0 * pixel * stretch));
    float rise2 = dot(rise, rise);
    float steep = relief_side_share(rise2);
    float facing = relief_side_facing(rise.y * rise.y, rise2);
    footprint.sides = vec3(1.0 - steep, steep * facing, steep * (1.0 - facing));
    footprint.pixel = pixel;
    footprint.reach = pixel * stretch;
    return footprint;
}

// Projected from above, along y or along x.
vec2 project(vec3 vector, int side)
{
    return side == 0 ? vector.xy : side == 1 ? vector.xz : vector.yz;
}

// In bytes.
vec3 fetch_laid(sampler2DArray images, Laid laid, Footprint footprint, int side)
{
    vec2 at = project(laid.phase.xyz, side) + project(footprint.place, side) * laid.scale.xy;
    vec2 major = project(footprint.major, side) * laid.scale.xy;
#ifdef ANISOTROPIC
    vec2 minor = project(footprint.minor, side) * laid.scale.xy * SHARPNESS;
    return 255.0 * textureGrad(images, vec3(at, laid.phase.w), major * SHARPNESS, minor).rgb;
#else
    // Fewer taps than would cover it. What they miss looks like the ground's own grain.
    float width = SHARPNESS * footprint.pixel * laid.scale.w;
    float taps = ceil(sqrt(footprint.reach * laid.scale.w / max(width, 2.0)) - 0.7);
    taps = max(taps, 1.0);
    float level = log2(width);
    vec2 stride = major / taps;
    at -= 0.5 * (major - stride);
    vec3 sum = vec3(0.0);
    float tap = 0.0;
    do {
        sum += textureLod(images, vec3(at + tap * stride, laid.phase.w), level).rgb;
    } while (++tap < taps);
    return sum * (255.0 / taps);
#endif
}

// From above, and from the sides where the ground is steep. A pattern's last two channels are its
// slopes, which become those along the map.
vec3 fetch_triplanar(sampler2DArray images, Laid laid, Footprint footprint, vec3 zero, vec2 rise,
                     bool has_slopes)
{
    vec3 sum = vec3(0.0);
    vec3 left = footprint.sides;
    do {
        int side = left.x > 0.0 ? 0 : left.y > 0.0 ? 1 : 2;
        vec3 chosen = vec3(equal(ivec3(side), ivec3(0, 1, 2)));
        vec3 value = fetch_laid(images, laid, footprint, side) - zero;
        if (has_slopes && side > 0)
            value.yz = value.y * chosen.yz + value.z * rise;
        sum += dot(left, chosen) * value;
        left *= 1.0 - chosen;
    } while (left.y + left.z > 0.0);
    return sum;
}

// Noise changes slowly, so it needs no more than one tap.
float fetch_noise(Laid laid, Footprint footprint)
{
    vec2 at = laid.phase.xy + footprint.place.xy * laid.scale.xy;
    float level = log2(1.5 * footprint.step * laid.scale.w);
    return 255.0 * textureLod(patterns, vec3(at, laid.phase.w), level).r - PATTERN_MEAN;
}

struct Inputs {
    vec4 first;
    vec2 last;
    vec3 limited; // What the limits test: height, slope and curvature.
};

float weigh(Margin margin, Inputs inputs)
{
    return dot(margin.first, inputs.first) + dot(margin.last.xy, inputs.last);
}

float sum_noise(int input_index, Footprint footprint)
{
    int octave = 10 * input_index;
    float sum = 0.0;
    do {
        sum += noises[octave].amounts.x * fetch_noise(noises[octave].laid, footprint);
    } while (++octave < 10 * input_index + 10 &&
             relief_noise_shows(noises[octave].laid.scale.z / footprint.step));
    return sum;
}

Inputs find_inputs(Site site, Footprint footprint)
{
    vec2 noise = vec2(sum_noise(INPUT_PATCHES, footprint), sum_noise(INPUT_MOTTLE, footprint));
    float ridge = 2.0 * site.maps.x - 1.0;
    float slope = relief_slope_degrees(length(site.rise) * site.steepening);
    return Inputs(vec4(noise, ridge, relief_alpine_input(site.height - belt.x, belt.y)),
                  vec2(relief_northern_input(dot(site.rise, belt.zw)), relief_steep_input(slope)),
                  vec3(site.height, slope, ridge));
}

// `terms` has a bit for each limit that the rule has, and then one for its scatter.
float rule_cover(Rule rule, int terms, Inputs inputs, Footprint footprint)
{
    float margin = (terms & 8) != 0 ? rule.gains.w + weigh(rule.scatter, inputs) : 1.0;
    for (int k = 0; k < 3; k++) {
        Margin limit = rule.limits[k];
        if ((terms >> k & 1) != 0)
            margin = min(margin, relief_limit_margin(inputs.limited[k], limit.last.z, limit.last.w,
                                                     rule.gains[k]) +
                                     weigh(limit, inputs));
    }
    // No edge is narrower than a pixel.
    vec2 change = mix(vec2(0.0), vec2(dFdx(margin), dFdy(margin)), footprint.joined);
    return relief_margin_cover(margin * inversesqrt(1.0 + 3.0 * dot(change, change)));
}

// Four channels of the maps that are stretched over the terrain, corner pixels on its corners.
vec4 fetch_masks(vec2 share, float step, int layer)
{
    vec2 size = vec2(textureSize(layer_masks, 0).xy);
    vec2 texels = step * tile_cells.xy / last_sample * size;
    return textureLod(layer_masks, vec3((share * (size - 1.0) + 0.5) / size, layer),
                      log2(max(texels.x, texels.y)));
}

float splat_cover(float weight, inout float total)
{
    total += weight;
    return relief_weight_cover(weight, total);
}

// What each rule hides of those before it.
void find_covers(Inputs inputs, vec2 share, Footprint footprint, out float covers[8])
{
    covers = float[8](0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
#ifdef SPLATS
    mat2x4 weights = 255.0 * mat2x4(fetch_masks(share, footprint.step, SPLATS),
                                    fetch_masks(share, footprint.step, SPLATS + 1));
    float total = 0.0;
#define COVER(r, terms, layer) covers[r] = splat_cover(weights[r / 4][r % 4], total);
#else
#define COVER(r, terms, layer) covers[r] = rule_cover(rules[r], terms, inputs, footprint);
#endif
    EACH_RULE(COVER)
#ifdef MASKS
    mat2x4 masks = mat2x4(fetch_masks(share, footprint.step, MASKS),
                          fetch_masks(share, footprint.step, MASKS + 1));
#define MASK(r, terms, layer) covers[r] *= masks[r / 4][r % 4];
    EACH_RULE(MASK)
#endif
    covers[0] = 1.0;
}

#ifdef PAINT
// A rule's `layer` is negative unless it draws that layer's paint.
float take_paint(Site site, int layer, inout float total)
{
    float weight = layer < 0 ? 0.0 : site.paint[max(layer, 0) / 4][max(layer, 0) % 4];
    total += weight;
    return weight;
}

void add_paint(Site site, inout float covers[8])
{
    float paint[8];
    float so_far = 0.0;
#define TAKE(r, terms, layer) paint[r] = take_paint(site, layer, so_far);
    EACH_RULE(TAKE)
    if (so_far == 0.0)
        return;
    float unpainted = 1.0 - so_far;
    float showing = 1.0;
    for (int r = RULES - 1; r > 0; r--) {
        float own = covers[r];
        covers[r] = relief_painted_cover(own, showing, unpainted, paint[r], max(so_far, paint[r]));
        showing *= 1.0 - own;
        so_far -= paint[r];
    }
}
#endif

struct Albedo {
    vec3 color; // Linear.
    float tone; // How far its material stands above its mean.
    vec2 bump;
};

Albedo lay_material(int rule, Inputs inputs, Footprint footprint, vec2 rise)
{
    vec4 first = materials[rule].colors[0];
    vec4 second = materials[rule].colors[1];
    vec4 zooms = materials[rule].texels / footprint.step;
    int detail = int(dot(step(zooms, vec4(LEAST_DETAIL_ZOOM)), vec4(1.0)));
    int end = int(dot(step(zooms, vec4(MOST_DETAIL_ZOOM)), vec4(1.0)) +
                  step(second.w / footprint.step, MOST_DETAIL_ZOOM));
    vec4 sum = vec4(0.0); // Tone, hue and bump.
    do {
        Detail octave = materials[rule].details[detail];
        float zoom = octave.laid.scale.z / footprint.step;
        vec3 value =
            fetch_triplanar(patterns, octave.laid, footprint, vec3(PATTERN_MEAN), rise, true);
        sum += relief_detail_weight(zoom) *
               vec4(octave.amounts.xy * value.x,
                    octave.amounts.z * relief_detail_bump(zoom) * value.yz);
    } while (++detail < end);
    float hue = sum.y + weigh(materials[rule].variety, inputs);
    float tone = sum.x + first.w * inputs.first[INPUT_MOTTLE];
    return Albedo(vec3(relief_material_color(first.r, second.r, hue, tone),
                       relief_material_color(first.g, second.g, hue, tone),
                       relief_material_color(first.b, second.b, hue, tone)),
                  sum.x, sum.zw);
}

Albedo lay_image(int rule, Inputs inputs, Footprint footprint)
{
    Detail first = materials[rule].details[0];
    Detail second = materials[rule].details[1];
    vec3 mean = first.amounts.rgb;
    float disguise = first.amounts.a;
    float fading = relief_image_fading(disguise, second.amounts.x / footprint.step);
    float blotch = fetch_noise(materials[rule].details[2].laid, footprint) / PATTERN_SPREAD;
    vec3 one = fetch_triplanar(layer_images, first.laid, footprint, mean, vec2(0.0), false);
    vec3 other = fetch_triplanar(layer_images, second.laid, footprint, mean, vec2(0.0), false);
    vec3 color = materials[rule].colors[0].rgb;
    for (int c = 0; c < 3; c++)
        color[c] *= relief_image_color(mean[c], one[c], other[c], blotch,
                                       inputs.first[INPUT_MOTTLE], disguise, fading);
    return Albedo(color, 0.0, vec2(0.0));
}

Albedo lay_rule(int rule, Inputs inputs, Footprint footprint, vec2 rise)
{
#ifdef IMAGES
    if ((IMAGES >> rule & 1) != 0)
        return lay_image(rule, inputs, footprint);
#endif
    return lay_material(rule, inputs, footprint, rise);
}

// Even a NaN leaves a bit set, so that no index falls outside the rules.
int note_rule(int present, int rule, float cover)
{
    return cover >= 1.0 ? 1 << rule : cover > 0.0 ? present | 1 << rule : present;
}

// Layer over layer, from the last one that hides all before it. It takes derivatives, so every
// pixel must call it, even those where it is `hidden`.
Albedo find_albedo(Site site, Footprint footprint, vec2 share, bool hidden)
{
    Inputs inputs = find_inputs(site, footprint);
    float covers[8];
    find_covers(inputs, share, footprint, covers);
#ifdef PAINT
    add_paint(site, covers);
#endif
    int present = 0; // A bit for each rule.
#define NOTE(r, terms, layer) present = note_rule(present, r, covers[r]);
    EACH_RULE(NOTE)

    Albedo albedo = Albedo(vec3(0.0), 0.0, vec2(0.0));
    if (hidden)
        return albedo;
    do {
        int lowest = present & -present;
        present -= lowest;
        int rule = (floatBitsToInt(float(lowest)) >> 23) - 127; // Its exponent.
        float cover = 0.0;
#define PICK(r, terms, layer) cover = rule == r ? covers[r] : cover;
        EACH_RULE(PICK)
        Albedo over = lay_rule(rule, inputs, footprint, site.rise);
        cover = relief_height_blend(cover, over.tone - albedo.tone);
        albedo = Albedo(mix(albedo.color, over.color, cover), mix(albedo.tone, over.tone, cover),
                        mix(albedo.bump, over.bump, cover));
    } while (present != 0);
    albedo.bump *= relief_roughness(inputs.first[INPUT_RIDGE], inputs.first[INPUT_MOTTLE]);
#ifdef PAINT
    vec4 paint = 255.0 * site.paint[2];
    for (int c = 0; c < 3; c++)
        albedo.color[c] = relief_painted_color(albedo.color[c], paint[c], paint.a, albedo.tone);
#endif
    return albedo;
}
