// The ground at `high` quality: each pixel is colored, lit, draped and flooded here, in the order
// of shading/composite_simd.c. With DEFERRED it covers the screen, and shades the positions that
// deferred.glsl left.

#ifdef VERTEX
#ifdef DEFERRED
void main()
{
    gl_Position = screen_corner();
}
#else
centroid out vec3 surface; // Beyond an edge-on triangle, it would be anywhere.
#ifdef CHUNKS
out vec3 central;          // The same, on the ray through the pixel's center.
#endif
#if defined(CHUNKS) && defined(WATER)
centroid out float freeboard;
#endif
#ifdef LEVELS
flat out vec3 tint;
#endif

void main()
{
    surface = mesh_position();
    gl_Position = clip_from_eye * vec4(fallen(surface), 1.0);
#ifdef CHUNKS
    central = surface;
#endif
#if defined(CHUNKS) && defined(WATER)
    freeboard = freeboard_at(surface);
#endif
#ifdef LEVELS
    tint = level_tint();
#endif
}
#endif
#else
uniform vec4 pixel_size; // Metres: its dot product with a position and 1.
uniform vec3 eye_from_anchor;
uniform float eye_height;
out vec4 color;

vec3 as_drawn(vec3 position)
{
#ifdef DISTANT
    return fallen(position);
#else
    return position;
#endif
}

// The unit direction in which a ray meets the true ground there. The curve bends it upward.
vec3 arriving(vec3 straight, vec3 position)
{
#ifdef DISTANT
    return normalize(straight + vec3(0.0, 0.0, fall_at(position.xy) / length(position)));
#else
    return straight;
#endif
}

// Metres across a pixel there.
float pixel_at(vec3 position)
{
    return max(dot(pixel_size, vec4(as_drawn(position), 1.0)), 1e-9);
}

// What falls on white ground there.
vec3 find_light(Site site, Albedo albedo, float clearance, float past_models)
{
    vec2 rise = deep_sea.w * site.rise;
    relief_lean lean = relief_lean_at(rise.x, rise.y, albedo.bump.x, albedo.bump.y);
    float up = lean.up;
    float away = lean.east * sun_direction.x + lean.north * sun_direction.y;
    float aside = lean.east * sun_direction.y - lean.north * sun_direction.x;
    float sun = relief_ground_sun(sun_direction.z * up - away, clearance, albedo.tone);
    float sky = relief_ground_sky(255.0 * site.maps.y, away, aside, up, lean.smooth_up);
    return irradiance_of(sun * past_models, sky, up);
}

#ifdef DRAPE
vec3 lay_drape(vec3 ground, vec3 white, vec3 position, Footprint footprint)
{
    vec4 texel =
        255.0 * fetch_drape(drape_place(position.xy), footprint.major.xy * drape_placing.xy,
                            footprint.minor.xy * drape_placing.xy, footprint.pixel);
    vec3 draped;
    for (int c = 0; c < 3; c++)
        draped[c] = relief_draped(DRAPE, ground[c], texel[c], texel.a, white[c], blend_color[c]);
    return draped;
}
#endif

#ifdef FLOOD
float find_ripples(Footprint footprint)
{
    // No more than three are near the pixel's scale, and the first is the finest.
    int k = int(ripples[0].scale.z / footprint.step <= LEAST_DETAIL_ZOOM) +
            int(ripples[1].scale.z / footprint.step <= LEAST_DETAIL_ZOOM);
    float sum = 0.0;
    float zoom;
    do {
        zoom = ripples[k].scale.z / footprint.step;
        float octave = float(FIRST_RIPPLE_OCTAVE + k * RIPPLE_OCTAVE_STEP);
        sum += relief_ripple_weight(zoom, octave) *
               (fetch_laid(patterns, ripples[k], footprint, 0).r - PATTERN_MEAN);
    } while (++k < 3 && relief_detail_bump(zoom * float(1 << RIPPLE_OCTAVE_STEP)) > 0.0);
    return sum;
}

// Returns the color and its gloss.
vec4 flood_ground(vec3 dry, Site site, Footprint level, vec2 share, float clearance)
{
    float depth = shore.x - site.height;
    float near = relief_saturate(2.0 - 4.0 * level.step * max(tile_cells.x, tile_cells.y));
    depth = mix(depth, relief_shore_depth(shore.x - site.exact, depth, shore.z), near);
    float units = depth / shore.y;
#ifdef FLATS
    units += relief_flat_deepening(units, 255.0 * site.maps.z, 255.0 * site.maps.w);
#endif
    vec2 extent = last_sample / tile_cells.xy;
    vec2 inset = (0.5 - abs(share - 0.5)) * extent / min(extent.x, extent.y);
    float shelter = mix(1.0, relief_shelter(inset.x) * relief_shelter(inset.y), shore.w);
    float rise = level.step * (abs(site.rise.x) + abs(site.rise.y)) / shore.y;
    // A software renderer takes both ways of a branch, so give it few taps on land.
    bool is_wet = units + rise > -1e-3;
    level.reach = is_wet ? level.reach : 0.0;
    float waves = 0.0;
    if (is_wet)
        waves = find_ripples(level);
    relief_flood flood = relief_flood_at(units, rise, waves, shelter, sun_direction.z, clearance);
    vec4 flooded = vec4(flood.gloss);
    for (int c = 0; c < 3; c++)
        flooded[c] = relief_flooded(flood, c, dry[c], sun_light[c], sky_light[c], deep_sea[c]);
    return flooded;
}
#endif

#ifdef CHUNKS
in vec3 central;

// Where the ray through the pixel's center meets the tiles' own ground, if that is near the
// triangle. Chunks do not morph, and the grain would otherwise jump as one gives way to another.
vec3 settle(vec3 on_triangle)
{
    vec3 path = view_ray(central).path;
    vec3 toward = normalize(dot(path, view_ray(on_triangle).path) < 0.0 ? -path : path);
    vec3 position = central - path + toward * dot(on_triangle, toward);
    float pixel = pixel_at(position);
    toward = arriving(toward, position);
    Site site = find_site(position.xy, pixel);
    float ground = site.exact;
    float descent = dot(site.rise, toward.xy) - toward.z;
#ifdef WATER
    descent = ground < shore.x ? -toward.z : descent;
    ground = max(ground, shore.x);
#endif
    float above = clamp(position.z + eye_height - ground, -2.0 * pixel, 2.0 * pixel);
    return position + toward * (above * descent / (descent * descent + 0.004));
}
#endif

// Returns the shown color and its gloss.
vec4 shade_ground(vec3 position, vec3 path)
{
    vec3 toward = arriving(normalize(path), position);
    float pixel = pixel_at(position);
    vec2 share = map_share(position.xy);
    Site site = find_site(position.xy, pixel);
    vec3 place = position + eye_from_anchor;
    Footprint footprint = find_footprint(place, toward, pixel, site.rise);
#if defined(BARE)
    Albedo albedo = Albedo(vec3(0.0), 0.0, vec2(0.0));
#elif defined(FLOOD)
    Albedo albedo =
        find_albedo(site, footprint, share, site.height < shore.x - OPAQUE_DEPTH * shore.y);
#else
    Albedo albedo = find_albedo(site, footprint, share, false);
#endif
#ifdef TILE_SHADOWS
    float clearance = site.clearance;
#else
    float clearance = ground_clearance(position.xy, pixel);
#endif
    float past_models = model_sunlight(position);
    vec3 white = find_light(site, albedo, clearance, past_models);
    vec3 lit = albedo.color * white;
    vec4 ground = vec4(relief_expose(lit.r), relief_expose(lit.g), relief_expose(lit.b), 0.0);
#ifdef DRAPE
    ground.rgb = lay_drape(ground.rgb, white, position, footprint);
#endif
#ifdef FLOOD
#ifdef MODEL_SHADOWS
    clearance = min(clearance, mix(SHADED_CLEARANCE, SUNLIT_CLEARANCE, past_models));
#endif
    ground = flood_ground(ground.rgb, site, find_footprint(place, toward, pixel, vec2(0.0)), share,
                          clearance);
#endif
    return vec4(show(ground.rgb), ground.a);
}

#ifdef DEFERRED
uniform sampler2D source; // Positions.
uniform vec4 depth_axis;

void main()
{
    vec4 position = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    ViewRay view = view_ray(position.xyz);
    vec4 shown = shade_ground(position.xyz, view.path);
    float depth = dot(depth_axis.xyz, as_drawn(position.xyz));
    color = vec4(emit(seen_along(view, shown.rgb, shown.a)), depth);
}
#else
centroid in vec3 surface;
#if defined(CHUNKS) && defined(WATER)
centroid in float freeboard;
#endif
#ifdef LEVELS
flat in vec3 tint;
#endif

void main()
{
#ifdef CHUNKS
    vec3 position = settle(surface);
#else
    vec3 position = surface;
#endif
    ViewRay view = view_ray(position);
    vec4 shown = shade_ground(position, view.path);
#ifdef LEVELS
    shown.rgb *= tint;
#endif
    color = vec4(emit(seen_along(view, shown.rgb, shown.a)), 1.0);
#if defined(CHUNKS) && defined(WATER)
    if (freeboard < 0.0) // Last, or its neighbors would have no derivatives.
        discard;
#endif
}
#endif
#endif
