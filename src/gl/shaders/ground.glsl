// The ground from its painted tiles: see ground.h. It needs TAPS and SCALE. It may have LEVELS
// defined, and either WATER or VEILED, which finds the haze at the vertices alone. Places are in
// tiles of level 0, counted from the one under the eye; if HOMED, each triangle knows its tile
// and they are the mesh's own.

const float STEP = 60.0, SIDE = 62.0; // Of a tile, in texels.
const int STACK = 64;                 // Tiles in a layer of the atlas, one above another.

#ifdef VERTEX
layout(location = 0) in vec4 vertex;
uniform mat4 clip_from_eye;
uniform vec3 mesh_from_eye;
uniform vec3 placing; // The eye's place, and tiles a metre.
out vec2 place;
#ifdef HOMED
layout(location = 1) in vec3 mapping; // A relief_tile_home.
layout(location = 2) in int slot;
flat out vec4 home;
#endif
#ifdef VEILED
out vec4 air;
#else
out Sight view;
#endif
#ifdef LEVELS
flat out vec3 tint;
#endif

void main()
{
    vec3 position = vertex.xyz + mesh_from_eye;
    gl_Position = clip_from_eye * vec4(position, 1.0);
#ifdef HOMED
    place = vertex.xy;
    home = vec4(mapping.xy, mapping.z + float(slot % STACK), slot / STACK);
#else
    place = position.xy * placing.z + placing.xy;
#endif
#ifdef VEILED
    Sight view = sight(position);
    float range = length(view.path) + 1e-9;
    air = veil(haze_color(view.sunward.x / range), range, view.clearness);
#else
    view = sight(position);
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
#ifdef HOMED
flat in vec4 home;
#endif
#ifdef VEILED
in vec4 air;
#else
in Sight view;
#endif
#ifdef LEVELS
flat in vec3 tint;
#endif
out vec4 color;

// From the finest tile at hand whose texels have no more than that area, in tiles of level 0.
vec4 fetch(vec2 at, float area)
{
    vec2 whole = floor(at);
    ivec2 finest = eye_tile + ivec2(whole);
    // A hair over, so that rounding never wants a tile that was not asked for.
    int octaves = floatBitsToInt(area * (2.06 * SCALE * SCALE * STEP * STEP)) >> 24;
    int level = clamp(octaves - 64, 0, last_level) - 1;
    ivec2 tile;
    int entry;
    // An entry's low 16 bits say which tile it is for. With 1 taken from its slot, an empty one is
    // negative, and so matches no tile.
    const int SIGN_AND_TILE = ~0x7fff0000;
    do {
        tile = finest >> ++level;
        entry = texelFetch(pages, (tile & 127) + ivec2(0, level << 7), 0).r - 0x10000;
    } while ((entry & SIGN_AND_TILE) != ((tile.x << 1 & 0xff00) | (tile.y >> 7 & 0xff)) &&
             level < last_level);
    vec2 inside = vec2(finest - (tile << level)) + (at - whole);
    vec2 texel = inside * (STEP / SIDE * intBitsToFloat((127 - level) << 23)) + 1.0 / SIDE;
    texel.y = (texel.y + float(entry >> 16 & STACK - 1)) / float(STACK);
    return textureLod(atlas, vec3(texel, entry >> 22), 0.0);
}

void main()
{
    vec2 across = dFdx(place);
    vec2 up = dFdy(place);
    float area = abs(across.x * up.y - across.y * up.x);
#if defined(HOMED)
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
#ifdef VEILED
    color = vec4(sqrt(shown * air.a + air.rgb), 1.0);
#else
    color = vec4(seen_along(view, shown, ground.a), 1.0);
#endif
}
#endif
