// The ground from its painted tiles: see ground.h. It needs SCALE. It may have LEVELS defined, and
// either WATER or VERTEX_FOG, which finds the haze at the vertices alone. With PAGES, places are in
// tiles of level 0, counted from the one under the eye. With SINGLE_TILE or QUAD, each triangle
// knows its tiles, and places are the mesh's own.

const float STEP = 60.0, SIDE = 62.0; // Of a tile, in texels.
// The atlas holds each tile as strips, end to end: see tiles.c.
const vec2 LAYER = vec2(16.0, 4096.0);
const float STRIP_STEP = 15.0, SLOT_HEIGHT = 5.0 * SIDE, TILES_A_LAYER = 13.0;

// A slot's layer of the atlas, plus how far up that it starts.
float start_of(float slot)
{
    float layer = floor((slot + 0.5) * (1.0 / TILES_A_LAYER));
    return layer + (slot - layer * TILES_A_LAYER) * (SLOT_HEIGHT / LAYER.y);
}

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
uniform mat4 clip_from_eye;
uniform vec3 mesh_from_eye;
uniform vec3 placing; // The eye's place, and tiles a metre.
out vec2 place;
#ifdef PAGES
uniform ivec3 paging;
flat out ivec3 table;
#else
layout(location = 1) in vec3 mapping; // A relief_vertex_home.
layout(location = 2) in vec4 slots;
flat out vec4 home;
#endif
#ifdef QUAD
flat out vec4 starts;
#endif
#ifdef VERTEX_FOG
out vec4 fog;
#else
out ViewRay view;
flat out vec4 air;
#endif
#ifdef LEVELS
flat out vec3 tint;
#endif

void main()
{
    vec3 position = vertex.xyz + mesh_from_eye;
    gl_Position = clip_from_eye * vec4(fallen(position), 1.0);
#if defined(PAGES)
    place = position.xy * placing.z + placing.xy;
    table = paging;
#else
    place = vertex.xy;
    home = vec4(mapping * SIDE, start_of(slots.x));
#endif
#ifdef QUAD
    starts = vec4(home.w, start_of(slots.y), start_of(slots.z), start_of(slots.w));
#endif
#ifdef VERTEX_FOG
    ViewRay view = view_ray(position);
    float range = length(view.path) + 1e-9;
    fog = fog_along(haze_color(view.sunward.x / range), range, view.clearness);
#ifdef DISTANT
    vec4 fading = fading_along(horizon, view);
    fog = mix(fog, vec4(fading.rgb, 0.0), fading.a);
#endif
#else
    view = view_ray(position);
    air = horizon;
#endif
#ifdef LEVELS
    tint = 0.9 + 0.8 * cos(vertex.w * 0.9 + vec3(0.0, -2.1, 2.1));
#endif
}
#else
uniform sampler2DArray atlas;
uniform isampler2D pages;
in vec2 place;
#ifdef PAGES
flat in ivec3 table; // The tile under the eye, and the last level.
#else
flat in vec4 home;
#endif
#ifdef QUAD
flat in vec4 starts;
#endif
#ifdef VERTEX_FOG
in vec4 fog;
#else
in ViewRay view;
flat in vec4 air;
#endif
#ifdef LEVELS
flat in vec3 tint;
#endif
out vec4 color;

// `at` is in texels, from the corner of the tile's border.
vec4 fetch_in_tile(float start, vec2 at)
{
    float strip = floor(at.x * (1.0 / STRIP_STEP) - 0.5 / STRIP_STEP);
    vec2 inside = (at + strip * vec2(-STRIP_STEP, SIDE)) * (1.0 / LAYER);
    float layer = floor(start);
    // The atlas repeats, and from 1 to 2 floats round alike, so no slot gives a pixel other bits.
    return textureLod(atlas, vec3(inside.x, inside.y + (start - (layer - 1.0)), layer), 0.0);
}

#ifdef PAGES
const int PAGE_BITS = 7; // A level of the page table has 2^7 entries a side, and wraps around.

// A float's bits are its sign, its exponent plus 127, and 23 of fraction. So shifts and sums do the
// work of log2 and exp2, which cost a software renderer many times as much.

// floor(log4(x / 2)), for x above 0: the 24th shift halves the exponent, and 64 is half of 128.
int floor_log4_of_half(float x)
{
    return (floatBitsToInt(x) >> 24) - 64;
}

// 2 to the power of -n.
float halved(int n)
{
    return intBitsToFloat((127 - n) << 23);
}

// An entry holds its slot plus 1 above 16 bits that tag its tile. With that 1 taken off, an empty
// entry is negative, and so matches no tag.
int find_entry(ivec2 tile, int level)
{
    ivec2 wrapped = tile & ((1 << PAGE_BITS) - 1);
    return texelFetch(pages, wrapped + ivec2(0, level << PAGE_BITS), 0).r - 0x10000;
}

// The tag is a byte of x, then a byte of y, from just above the bits that wrapping keeps.
bool is_entry_of(ivec2 tile, int entry)
{
    const int SIGN_AND_TAG = ~0x7fff0000;
    int tag = (tile.x << (8 - PAGE_BITS) & 0xff00) | (tile.y >> PAGE_BITS & 0xff);
    return (entry & SIGN_AND_TAG) == tag;
}

// From the finest tile at hand whose texels have no more than that area, in tiles of level 0.
vec4 fetch(vec2 at, float area)
{
    int last_level = table.z;
    vec2 whole = floor(at);
    ivec2 finest = table.xy + ivec2(whole);
    // Each level's texels have four times the area. The factor is a hair over 2, so that rounding
    // never wants a tile that was not asked for.
    int wanted = floor_log4_of_half(area * (2.06 * SCALE * SCALE * STEP * STEP));
    int level = clamp(wanted, 0, last_level) - 1;
    ivec2 tile;
    int entry;
    do {
        level++;
        tile = finest >> level;
        entry = find_entry(tile, level);
    } while (!is_entry_of(tile, entry) && level < last_level);
    vec2 inside = vec2(finest - (tile << level)) + (at - whole);
    return fetch_in_tile(start_of(float(entry >> 16)), inside * (STEP * halved(level)) + 1.0);
}
#endif

void main()
{
#if defined(SINGLE_TILE)
    vec4 ground = fetch_in_tile(home.w, place * home.x + home.yz);
#elif defined(QUAD)
    // Tiles overlap by their borders, so the change is made a little way into the next.
    vec2 at = place * home.x + home.yz;
    bvec2 next = greaterThan(at, vec2(STEP + 1.4));
    vec2 row = next.y ? starts.zw : starts.xy;
    vec4 ground = fetch_in_tile(next.x ? row.y : row.x, at - vec2(next) * STEP);
#else
    vec2 across = dFdx(place);
    vec2 up = dFdy(place);
    vec4 ground = fetch(place, abs(across.x * up.y - across.y * up.x));
#endif
    vec3 shown = ground.rgb * ground.rgb;
#ifdef LEVELS
    shown *= tint;
#endif
#ifdef VERTEX_FOG
    color = vec4(emit(sqrt(shown * fog.a + fog.rgb)), 1.0);
#else
    color = vec4(emit(seen_through(air, view, shown, ground.a)), 1.0);
#endif
}
#endif
