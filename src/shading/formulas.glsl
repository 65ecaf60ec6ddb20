// The look, for one point and one channel of linear color. The painter's kernels compile this as C,
// through formulas.h, and the shaders as GLSL, after gl/shaders/dialect.glsl. So it has only
// scalars and structs, every literal is a float, and there are no casts.
//
// `east` and `north` are metres of rise a metre. A `zoom` is a pattern's texel over the distance
// between the points that are shaded.

// Mask inputs: quantities of about -1 to 1 that make edges and colors follow the land.
#define INPUT_PATCHES 0  // Noise that is mostly broad.
#define INPUT_MOTTLE 1   // Noise that is rough at every scale.
#define INPUT_RIDGE 2    // Curvature.
#define INPUT_ALPINE 3   // 0 in the lowlands, 1 at the snow line.
#define INPUT_NORTHERN 4 // How far the ground leans away from the noon sun.
#define INPUT_STEEP 5
#define INPUT_COUNT 6

// A pattern's bytes have this mean and standard deviation.
#define PATTERN_MEAN 128.0F
#define PATTERN_SPREAD 40.0F

// Water this many of the rules' depth units deep hides its bed.
#define OPAQUE_DEPTH 12.0F

FORMULA float relief_saturate(float value)
{
    return relief_clampf(value, 0.0F, 1.0F);
}

// From 0 at 0 and below to 1 at 1 and above, level at both ends.
FORMULA float relief_ease(float value)
{
    float share = relief_saturate(value);
    return share * share * (3.0F - 2.0F * share);
}

// Degrees, within 0.001. Hastings, "Approximations for Digital Computers" (1955).
FORMULA float relief_slope_degrees(float tangent)
{
    float t = tangent > 1.0F ? 1.0F / tangent : tangent;
    float s = t * t;
    float angle = t * (57.288102F +
                       s * (-18.924767F + s * (10.321319F + s * (-4.8777616F + s * 1.1937633F))));
    return tangent > 1.0F ? 90.0F - angle : angle;
}

// A cubic filter goes through the values when they are near, and is ever smoother as they spread:
// Mitchell and Netravali, "Reconstruction Filters in Computer Graphics" (1988). `stride` is values
// a point.
FORMULA float relief_cubic_blur(float stride)
{
    return 0.8F * relief_saturate(1.0F - 2.0F * stride);
}

// Its weight for the value before the two that a point lies between, `t` of the way along.
FORMULA float relief_cubic_outer(float t, float blur)
{
    float s = 1.0F - t;
    return relief_mixf(-0.5F * t * s * s, s * s * s * (1.0F / 6.0F), blur);
}

// How fast that weight changes with `t`.
FORMULA float relief_cubic_outer_slope(float t, float blur)
{
    float s = 1.0F - t;
    return relief_mixf(s * (t - 0.5F * s), -0.5F * s * s, blur);
}

// Where each layer lies.

FORMULA float relief_steep_input(float degrees_of_slope)
{
    return relief_minf(degrees_of_slope * (1.0F / 22.0F), 1.0F);
}

FORMULA float relief_northern_input(float poleward_rise)
{
    return relief_clampf(-poleward_rise, -0.6F, 0.6F);
}

FORMULA float relief_alpine_input(float above_tree_line, float per_belt)
{
    return relief_clampf(above_tree_line * per_belt, 0.0F, 2.0F);
}

// Whether an octave of noise is coarse enough to show.
FORMULA bool relief_noise_shows(float zoom)
{
    return zoom * 40.0F > 1.0F;
}

// A margin is 0 at a layer's edge and 0.5 where its cover is whole. The least margin decides.
FORMULA float relief_limit_margin(float value, float low, float high, float gain)
{
    return relief_minf(value - low, high - value) * gain;
}

FORMULA float relief_margin_cover(float margin)
{
    return relief_ease(0.5F + margin);
}

// A layer's cover is its weight's share of all the weights so far, its own too. They are bytes.
FORMULA float relief_weight_cover(float weight, float total)
{
    return weight / relief_maxf(total, 1e-3F);
}

// Paint takes its share from all the rules' weights, and a layer's first rule draws it. This is a
// rule's cover after that. `showing` is the share that the later rules' own covers leave, and
// `unpainted` the share that all paint leaves. `paint` is the weight that this rule draws, and
// `paint_so_far` that of this rule and those before it. All are from 0 to 1.
FORMULA float relief_painted_cover(float cover, float showing, float unpainted, float paint,
                                   float paint_so_far)
{
    float own = relief_maxf(unpainted * showing, 1e-6F);
    return (own * cover + paint) / (own + paint_so_far);
}

// A layer's painted weight, from its byte. A cubic filter overshoots.
FORMULA float relief_paint_weight(float weight)
{
    return relief_saturate(weight * (1.0F / 255.0F));
}

// The ground's own color under painted color, whose bytes are sRGB times `alpha`. The paint keeps
// some of the material's `tone`, so that it looks like the ground and not like a sheet on it.
FORMULA float relief_painted_color(float ground, float paint, float alpha, float tone)
{
    float own = relief_to_linear(relief_saturate(paint / relief_maxf(alpha, 1e-3F)));
    float grained = own * relief_maxf(1.0F + 0.7F * tone, 0.15F);
    // Square roots blend nearly as sRGB does, so that a dark edge fades evenly.
    float root =
        relief_mixf(sqrtf(relief_maxf(ground, 0.0F)), sqrtf(grained), relief_paint_weight(alpha));
    return root * root;
}

// The materials.

// The share of its textures that ground takes from the sides. Up to about 46 degrees it is
// stretched too little to need them. `rise2` is the square of its slope.
FORMULA float relief_side_share(float rise2)
{
    return relief_ease((rise2 - 1.1F) * 0.9F);
}

// Of that, the share that is projected along y.
FORMULA float relief_side_facing(float north2, float rise2)
{
    return relief_ease((north2 / (rise2 + 1e-6F) - 0.35F) * 3.4F);
}

// Enlarged, a detail octave's bump goes first.
FORMULA float relief_detail_bump(float zoom)
{
    return relief_saturate(1.25F - zoom * (1.0F / 16.0F));
}

// It is weighed only between these zooms. Shrunk, it fades before it is seen to repeat, and
// enlarged, before it is seen to be flat.
#define LEAST_DETAIL_ZOOM 0.0625F
#define MOST_DETAIL_ZOOM 48.0F

FORMULA float relief_detail_weight(float zoom)
{
    return relief_saturate(8.0F * (zoom - LEAST_DETAIL_ZOOM)) *
           relief_saturate((MOST_DETAIL_ZOOM - zoom) * (1.0F / 32.0F)) *
           (0.5F + 0.5F * relief_detail_bump(zoom)) / PATTERN_SPREAD;
}

// `hue` and `tone` are the sums of a material's detail and variety.
FORMULA float relief_material_color(float first, float second, float hue, float tone)
{
    return relief_mixf(first, second, relief_clampf(0.4F + hue, -0.15F, 1.15F)) *
           relief_maxf(1.0F + tone, 0.15F);
}

// Where there are enough of an image's tiles for a grid to show, two copies of unlike size take
// turns in blotches (Quilez, "Texture Repetition", 2015), and from afar it gives way to its mottled
// mean. `blotch` is in standard deviations.
#define SECOND_COPY_SIZE 1.236F
#define BLOTCH_TEXELS 20.0F // Of the clouds, across a tile.

FORMULA float relief_image_disguise(float tiles_across)
{
    return relief_saturate(tiles_across / 16.0F - 1.0F);
}

FORMULA float relief_image_fading(float disguise, float points_across)
{
    return 0.85F * disguise * relief_saturate(1.15F - points_across / 70.0F);
}

// `first` and `second` are the two copies less the image's `mean`, all in bytes.
FORMULA float relief_image_color(float mean, float first, float second, float blotch, float mottle,
                                 float disguise, float fading)
{
    float detail = relief_mixf(first, second, disguise * relief_ease(0.5F + 1.5F * blotch));
    float encoded = relief_saturate((mean + detail * (1.0F - fading)) * (1.0F / 255.0F));
    return relief_to_linear(encoded) *
           (1.0F + (0.07F * disguise * mottle + 0.09F * fading * blotch));
}

// What bumps are multiplied by. Ridges are worn bare and rough, and hollows are filled smooth.
FORMULA float relief_roughness(float ridge, float mottle)
{
    return relief_clampf(0.85F + 0.9F * ridge + 0.22F * mottle, 0.3F, 1.4F);
}

// Across an edge, whichever material stands higher shows: stones among grass, not a fade. `lead` is
// how far the upper one's tone is above the lower's.
FORMULA float relief_height_blend(float cover, float lead)
{
    return relief_saturate(cover + 7.0F * cover * (1.0F - cover) * lead);
}

// Light.

struct relief_lean {
    float east, north; // The level part of the unit normal, negated: it points uphill.
    float up;
    float smooth_up; // The same without bumps.
};

// Bumps stand out along the normal, which on a cliff is far from up: Mikkelsen, "Bump Mapping
// Unparametrized Surfaces on the GPU" (2010). Theirs are slopes along the map too.
FORMULA relief_lean relief_lean_at(float east, float north, float bump_east, float bump_north)
{
    relief_lean lean;
    lean.smooth_up = 1.0F / sqrtf(1.0F + east * east + north * north);
    float up = lean.smooth_up * (1.0F - (east * bump_east + north * bump_north) * lean.smooth_up);
    float x = east * up + bump_east;
    float y = north * up + bump_north;
    float scale = 1.0F / sqrtf(x * x + y * y + up * up);
    lean.east = x * scale;
    lean.north = y * scale;
    lean.up = up * scale;
    return lean;
}

// The share of the sun that a clearance lets through: see horizon.h.
#define SHADED_CLEARANCE 84.0F
#define SUNLIT_CLEARANCE 132.0F

FORMULA float relief_sunlit(float clearance)
{
    return relief_ease((clearance - SHADED_CLEARANCE) *
                       (1.0F / (SUNLIT_CLEARANCE - SHADED_CLEARANCE)));
}

// What stands high keeps the sun longest, which frays a shadow's edge.
FORMULA float relief_ground_sun(float cosine, float clearance, float tone)
{
    return relief_maxf(cosine, 0.0F) * relief_sunlit(clearance + 24.0F * tone);
}

// The light that gives shape to the shade. Sunlit slopes light those that face them, and more of
// that reaches a steep one. One side of the sky is the brighter, and on a cliff a ledge sees more
// of it than an overhang.
//
// `open` is a byte. `away` and `aside` are how far the normal leans from the sun and across it, on
// the level; `up` is its upward part, and `smooth_up` the same without bumps.
FORMULA float relief_ground_sky(float open, float away, float aside, float up, float smooth_up)
{
    float share = relief_saturate(open * (1.0F / 255.0F));
    float steep = 1.0F - smooth_up;
    float shape = 1.0F + 0.5F * away + 0.7F * aside + 3.0F * steep * (up - smooth_up);
    return (0.36F + 0.64F * share * share) * (1.0F + 0.9F * steep) * relief_maxf(shape, 0.3F);
}

// What falls on a surface whose normal has the upward part `up`, and that gets those shares of the
// sun and the sky. The lights are a relief_light's.
FORMULA float relief_irradiance(float sun_light, float sky_light, float bounce_light, float sun,
                                float sky, float up)
{
    return sun_light * sun + sky * relief_mixf(bounce_light, sky_light, 0.5F + 0.5F * up);
}

// Rolls highlights off, so that sunlit snow keeps its shape.
FORMULA float relief_expose(float light)
{
    return light / sqrtf(1.0F + light * light);
}

// Undoes that, up to a light of 16, if `undone` is 1 and not 0.
FORMULA float relief_unexpose(float exposed, float undone)
{
    return exposed / sqrtf(1.0F - undone * relief_minf(exposed * exposed, 255.0F / 256.0F));
}

// These follow relief_texture_mode's.
#define DRAPE_DECAL 0
#define DRAPE_MODULATE 1
#define DRAPE_BLEND 2

// Lit ground under a draped texel, which is multiplied by its alpha; both are bytes. `white` is the
// light that falls there.
FORMULA float relief_draped(int mode, float ground, float texel, float alpha, float white,
                            float blend_color)
{
    float own = relief_to_linear(relief_saturate(texel / relief_maxf(alpha, 1e-3F)));
    float draped = mode == DRAPE_BLEND      ? relief_mixf(ground, blend_color, own)
                   : mode == DRAPE_MODULATE ? own * relief_expose(white)
                                            : own;
    return relief_mixf(ground, draped, relief_saturate(alpha / 255.0F));
}

// Water. Depths in `units` are in the rules' depth unit.

// Waves lie at every third octave, each while it is near the scale of the points.
#define FIRST_RIPPLE_OCTAVE 2
#define LAST_RIPPLE_OCTAVE 8
#define RIPPLE_OCTAVE_STEP 3

FORMULA float relief_ripple_weight(float zoom, float octave)
{
    return relief_saturate(8.0F * (zoom - LEAST_DETAIL_ZOOM)) * relief_detail_bump(zoom) *
           (1.0F - octave / 12.0F) / PATTERN_SPREAD;
}

// Metres from the water's level within which ground counts as its shore.
FORMULA float relief_shore_reach(float depth_unit, float cell)
{
    return 2.0F * depth_unit + 0.1F * cell;
}

// Up close, the shore must lie where the triangles meet the water, not where the smooth ground that
// is shaded does, or water would climb the bank.
FORMULA float relief_shore_depth(float exact, float smoothed, float reach)
{
    return relief_mixf(exact, smoothed, relief_ease(fabsf(exact) / reach));
}

// Elevation data gives a sea its surface and not its bed, so a dead flat deepens offshore. `here`
// and `around` are bytes: how much of the ground is that flat.
FORMULA float relief_flat_deepening(float units, float here, float around)
{
    float inside = relief_ease((here - 100.0F) / 150.0F) * relief_saturate(2.0F + 20.0F * units);
    return inside * (3.0F + OPAQUE_DEPTH * relief_ease((around - 128.0F) / 150.0F));
}

// From 0 on an island's border, where its water meets the open sea, to 1 further in. `inset` is the
// distance from the border, as a share of the shorter side.
FORMULA float relief_shelter(float inset)
{
    return relief_ease(14.0F * inset);
}

// Near e^-x, from 0 up.
FORMULA float relief_fade(float x)
{
    return 1.0F / (1.0F + x * (1.0F + x * (0.5F + 0.25F * x)));
}

struct relief_flood {
    float wet, damp, foam, deep, clear;
    float sun;   // The share of the sun that falls on the water.
    float gloss; // How much of the sky it mirrors.
};

// `rise` is the units by which the bed rises from one point to the next.
FORMULA relief_flood relief_flood_at(float depth, float rise, float ripples, float shelter,
                                     float sun_height, float clearance)
{
    relief_flood flood;
    float ripple = ripples * shelter;
    float units = relief_clampf(depth, -1e3F, 1e3F);
    float edge = relief_minf(rise, OPAQUE_DEPTH) + 1e-4F;
    flood.wet = relief_saturate(0.5F + (units + 1e-4F) / edge);
    flood.damp = 1.0F - 0.3F * relief_ease(1.0F + 9.0F * units);
    units =
        relief_maxf(units, 0.0F) / (shelter + 1e-3F) + 3.0F * (1.0F - shelter) * (1.0F - shelter);
    flood.foam = 0.55F * relief_ease(0.75F + 0.3F * ripple - 22.0F * units - 2.0F * edge);
    flood.deep = 1.0F - relief_fade(0.27F * units);
    flood.clear = relief_fade(0.62F * units * relief_clampf(1.0F + 0.1F * ripple, 0.7F, 1.3F)) *
                  relief_saturate(3.0F - units * (3.1F / OPAQUE_DEPTH));
    flood.sun = relief_maxf(sun_height, 0.0F) * (1.0F + 0.07F * ripple) *
                relief_mixf(1.0F, relief_sunlit(clearance), 0.7F * shelter);
    flood.gloss = flood.wet * (1.0F - flood.foam) * relief_saturate(0.6F + 0.13F * ripple);
    return flood;
}

// Channel `c` of ground that had the color `dry`. Red is lost first.
FORMULA float relief_flooded(relief_flood flood, int c, float dry, float sun_light, float sky_light,
                             float sea)
{
    float clear = flood.clear;
    float passing = c == 0   ? clear * clear * clear
                    : c == 1 ? clear * (0.85F + 0.15F * clear)
                             : clear;
    float shallows = c == 0 ? 0.006F : c == 1 ? 0.150F : 0.175F;
    float falling = sun_light * flood.sun + sky_light;
    float body = relief_mixf(shallows, sea, flood.deep) * falling;
    float bed = dry * flood.damp;
    float water = relief_mixf(body, bed, 0.85F * passing);
    water = relief_mixf(water, 0.6F * relief_minf(falling, 1.4F), flood.foam);
    return bed * (1.0F - flood.wet) + water * flood.wet;
}
