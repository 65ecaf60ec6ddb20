// What the height tiles say of a place: see high/height_tiles.h.

uniform sampler2DArray tile_heights, tile_maps, tile_paint, tile_shadows;
uniform isampler2D tile_pages;
uniform ivec4 tile_grid; // The sample nearest the eye, the last level, and a level's rows of pages.
uniform vec4 tile_cells; // Cells a metre, then the eye's place from that sample.
uniform vec2 last_sample;
uniform vec2 tile_levels; // Pixels across the widest texel; 1 over the octaves in which two blend.

const int TILE_STEP = 252, PAGE_SIDE = 128;
const float TILE_SIDE = 256.0;

struct Site {
    float height;
    vec2 rise;   // To the east and north, a metre.
    vec4 maps;   // As relief_painter_texels makes them, from 0 to 1.
    float exact; // The height of the surface's own triangle, at level 0.
    float steepening;
    float clearance; // With TILE_SHADOWS: see ground_clearance.
#ifdef PAINT
    vec4 paint[3]; // Eight layers' weights, and a color.
#endif
};

// The cubic's four weights, and their slopes.
void find_cubic(float t, float blur, out vec4 weights, out vec4 slopes)
{
    float s = 1.0 - t;
    vec2 outer = vec2(relief_cubic_outer(t, blur), relief_cubic_outer(s, blur));
    vec2 change = vec2(relief_cubic_outer_slope(t, blur), -relief_cubic_outer_slope(s, blur));
    float after = t + outer.x - 2.0 * outer.y;
    float rising = 1.0 + change.x - 2.0 * change.y;
    weights = vec4(outer.x, 1.0 - outer.x - after - outer.y, after, outer.y);
    slopes = vec4(change.x, -change.x - rising - change.y, rising, change.y);
}

vec4 fetch_row(ivec3 first)
{
    return vec4(texelFetch(tile_heights, first, 0).r,
                texelFetch(tile_heights, first + ivec3(1, 0, 0), 0).r,
                texelFetch(tile_heights, first + ivec3(2, 0, 0), 0).r,
                texelFetch(tile_heights, first + ivec3(3, 0, 0), 0).r);
}

// The cell's triangles, as in field/facet.h.
float facet_height(vec2 south, vec2 north, ivec2 corner, vec2 t)
{
    bool northeast = ((corner.x + corner.y) & 1) == 0;
    vec4 h = northeast ? vec4(south, north) : vec4(south.yx, north.yx);
    float u = northeast ? t.x : 1.0 - t.x;
    return u > t.y ? h.x + u * (h.y - h.x) + t.y * (h.w - h.y)
                   : h.x + u * (h.w - h.z) + t.y * (h.z - h.x);
}

float fetch_clearance(vec3 place, vec2 t)
{
    vec2 back, ahead, upper;
    find_spline_taps(t, back, ahead, upper);
    vec3 low = place - vec3(back / TILE_SIDE, 0.0);
    vec3 high = place + vec3(ahead / TILE_SIDE, 0.0);
    float south = mix(textureLod(tile_shadows, low, 0.0).r,
                      textureLod(tile_shadows, vec3(high.x, low.yz), 0.0).r, upper.x);
    float north = mix(textureLod(tile_shadows, vec3(low.x, high.yz), 0.0).r,
                      textureLod(tile_shadows, high, 0.0).r, upper.x);
    return 255.0 * mix(south, north, upper.y);
}

// Adds a share of one level, or of the next coarser one that is there. `place` is in cells from the
// sample nearest the eye.
void add_level(inout Site site, vec2 place, int wanted, float blur, float share)
{
    int level = wanted - 1;
    int entry;
    float scale;
    vec2 t;
    ivec2 texel, tile;
    do {
        level++;
        scale = intBitsToFloat((127 - level) << 23); // 2 to the power of -level.
        ivec2 whole = tile_grid.xy >> level;
        vec2 rest = (vec2(tile_grid.xy - (whole << level)) + place + 0.5) * scale + 0.5;
        t = fract(rest);
        texel = max(whole + ivec2(floor(rest)), 0);
        tile = ivec2((vec2(texel) + 0.5) / float(TILE_STEP));
        entry =
            texelFetch(tile_pages, (tile & (PAGE_SIDE - 1)) + ivec2(0, level * tile_grid.w), 0).r;
    } while (entry == 0 && level < tile_grid.z);

    ivec3 first = ivec3(texel - tile * TILE_STEP, (entry & 0xffff) - 1);
    mat4 heights = mat4(fetch_row(first), fetch_row(first + ivec3(0, 1, 0)),
                        fetch_row(first + ivec3(0, 2, 0)), fetch_row(first + ivec3(0, 3, 0)));
    float base = heights[1].y; // Small steps stay exact beside it.
    heights -= base;
    vec4 across, across_slopes, along, along_slopes;
    find_cubic(t.x, blur, across, across_slopes);
    find_cubic(t.y, blur, along, along_slopes);
    vec4 row = heights * along;
    site.height += share * (base + dot(row, across));
    site.rise += share * scale * tile_cells.xy *
                 vec2(dot(row, across_slopes), dot(heights * along_slopes, across));
    site.exact += share * (base + facet_height(heights[1].yz, heights[2].yz, texel, t));
    site.steepening += share * steepening[level].x;
    vec2 inside = (vec2(first.xy) + 1.5 + t) / TILE_SIDE;
    site.maps += share * textureLod(tile_maps, vec3(inside, first.z), 0.0);
#ifdef TILE_SHADOWS
    site.clearance += share * fetch_clearance(vec3(inside, first.z), t);
#endif
#ifdef PAINT
    if (entry > 0xffff)
        for (int k = 0; k < 3; k++)
            site.paint[k] +=
                share * textureLod(tile_paint, vec3(inside, 3 * ((entry >> 16) - 1) + k), 0.0);
#endif
}

// From 0 at the south-west sample to 1 at the north-east.
vec2 map_share(vec2 position)
{
    return (vec2(tile_grid.xy) + position * tile_cells.xy + tile_cells.zw) / last_sample;
}

// `pixel` is the metres that one spans there, seen face on.
Site find_site(vec2 position, float pixel)
{
    vec2 nearest = vec2(tile_grid.xy);
    vec2 place = clamp(position * tile_cells.xy + tile_cells.zw, -nearest, last_sample - nearest);
    float cells = pixel * sqrt(tile_cells.x * tile_cells.y);
    float coarseness = clamp(log2(cells * tile_levels.x), 0.0, float(tile_grid.z));
    int level = int(coarseness);
    float next = relief_saturate((fract(coarseness) - 1.0) * tile_levels.y + 1.0);
    float blur = max(relief_cubic_blur(cells), 0.25);

    Site site;
    site.height = site.exact = site.steepening = site.clearance = 0.0;
    site.rise = vec2(0.0);
    site.maps = vec4(0.0);
#ifdef PAINT
    site.paint[0] = site.paint[1] = site.paint[2] = vec4(0.0);
#endif
    float share = 1.0 - next;
    do {
        add_level(site, place, level++, blur, share);
        share = next;
        next = 0.0;
    } while (share > 0.0);
#ifdef ROW_SCALES
    float knot = clamp(map_share(position).y, 0.0, 0.9999) * 32.0;
    site.rise *= mix(row_scales[int(knot)].xy, row_scales[int(knot) + 1].xy, fract(knot));
#endif
    return site;
}
