// The ground from its painted tiles: see ground.h. It needs TAPS and SCALE. It may have LEVELS
// defined, and either WATER or VERTEX_FOG, which finds the haze at the vertices alone. Places are
// in tiles of level 0, counted from the one under the eye; with SINGLE_TILE, each triangle knows
// its tile and they are the mesh's own.

const float STEP = 60.0, SIDE = 62.0; // Of a tile, in texels.
const int STACK = 64;                 // Tiles in a layer of the atlas, one above another.

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
uniform mat4 clip_from_eye;
uniform vec3 mesh_from_eye;
uniform vec3 placing; // The eye's place, and tiles a metre.
out vec2 place;
#ifdef SINGLE_TILE
layout(location = 1) in vec3 mapping; // A relief_tile_home.
layout(location = 2) in int slot;
flat out vec4 home;
#endif
#ifdef VERTEX_FOG
out vec4 fog;
#else
out ViewRay view;
#endif
#ifdef LEVELS
flat out vec3 tint;
#endif

void main()
{
    vec3 position = vertex.xyz + mesh_from_eye;
    gl_Position = clip_from_eye * vec4(position, 1.0);
#ifdef SINGLE_TILE
    place = vertex.xy;
    home = vec4(mapping.xy, mapping.z + float(slot % STACK), slot / STACK);
#else
    place = position.xy * placing.z + placing.xy;
#endif
#ifdef VERTEX_FOG
    ViewRay view = view_ray(position);
    float range = length(view.path) + 1e-9;
    fog = fog_along(haze_color(view.sunward.x / range), range, view.clearness);
#else
    view = view_ray(position);
#endif
#ifdef LEVELS
    tint = 0.9 + 0.8 * cos(vertex.w * 0.9 + vec3(0.0, -2.1, 2.1));
#endif
}
#else
uniform sampler2DArray atlas;
uniform isampler2D pages;
uniform int last_level;
uniform ivec2 eye_tile;
uniform vec4 map; // The places of its corners.
in vec2 place;
#ifdef SINGLE_TILE
flat in vec4 home;
#endif
#ifdef VERTEX_FOG
in vec4 fog;
#else
in ViewRay view;
#endif
#ifdef LEVELS
flat in vec3 tint;
#endif
out vec4 color;

const int PAGE_BITS = 7;  // A level of the page table has 2^7 entries a side, and wraps around.
const int STACK_BITS = 6; // STACK is 2^6.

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
    vec2 whole = floor(at);
    ivec2 finest = eye_tile + ivec2(whole);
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
    vec2 texel = inside * (STEP / SIDE * halved(level)) + 1.0 / SIDE;
    int slot = entry >> 16;
    texel.y = (texel.y + float(slot & (STACK - 1))) / float(STACK);
    return textureLod(atlas, vec3(texel, slot >> STACK_BITS), 0.0);
}

void main()
{
    vec2 across = dFdx(place);
    vec2 up = dFdy(place);
    float area = abs(across.x * up.y - across.y * up.x);
#if defined(SINGLE_TILE)
    vec2 texel = (place * home.x + home.yz) * vec2(1.0, 1.0 / float(STACK));
    vec4 ground = textureLod(atlas, vec3(texel, home.w), 0.0);
#elif TAPS == 1
    vec4 ground = fetch(place, area);
#else
    // Along the pixel's footprint, and over an octave of levels, so that no step between two shows.
    vec2 along = dot(across, across) > dot(up, up) ? across : up;
    vec4 ground = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 at = place + along * ((float(tap) + 0.5) / float(TAPS) - 0.5);
        float octave = float((tap * 3 + 1) % TAPS) / float(TAPS);
        ground += fetch(clamp(at, map.xy, map.zw), area * exp2(2.0 * octave)) / float(TAPS);
    }
#endif
    vec3 shown = ground.rgb * ground.rgb;
#ifdef LEVELS
    shown *= tint;
#endif
#ifdef VERTEX_FOG
    color = vec4(sqrt(shown * fog.a + fog.rgb), 1.0);
#else
    color = vec4(seen_along(view, shown, ground.a), 1.0);
#endif
}
#endif
