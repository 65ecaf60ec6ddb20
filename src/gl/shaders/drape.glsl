// The draped image, multiplied by its alpha. With MOST_TAPS it is filtered here, and otherwise by
// the driver. If it is STREAMED, it comes from tiles: see high/texture_tiles.h.

uniform vec4 drape_placing; // Scale, then offset, from metres to the image.

vec2 drape_place(vec2 position)
{
    return position * drape_placing.xy + drape_placing.zw;
}

#ifdef FRAGMENT
#ifdef STREAMED
uniform isampler2D drape; // The page table.
uniform sampler2DArray drape_tiles;
uniform vec4 drape_levels; // Its width and height, its last level, and texels a metre.
uniform int drape_wrap;    // As relief_texture_wrap.

const int DRAPE_TABLE_SIDE = 128;
const float DRAPE_TILE_SIDE = 128.0, DRAPE_TILE_STEP = 126.0;

vec2 drape_size()
{
    return drape_levels.xy;
}

// Texels of level 0 across the finest that is loaded where a pixel spans so many metres.
float finest_texel(float pixel)
{
    return pixel * drape_levels.w;
}

// From that level, or from the next coarser one that is there.
vec4 tap_level(vec2 texels, int wanted)
{
    int level = wanted - 1;
    vec2 place, tile;
    int entry;
    bool found;
    do {
        level++;
        place = texels * intBitsToFloat((127 - level) << 23); // Times 2 to the power of -level.
        tile = floor(place / DRAPE_TILE_STEP);
        ivec2 page = ivec2(tile) & (DRAPE_TABLE_SIDE - 1);
        ivec2 laps = ivec2(tile) >> 7;
        entry = texelFetch(drape, page + ivec2(0, level * DRAPE_TABLE_SIDE), 0).r;
        found = entry >> 14 == (laps.x | laps.y << 8) && entry != 0;
    } while (!found && level < int(drape_levels.z));
    int slot = (entry & 0x3fff) - 1;
    vec2 corner = vec2(ivec2(slot, slot >> 2) & 3) * DRAPE_TILE_SIDE;
    // In 256ths, as filters take it, so that adding the corner rounds nothing.
    vec2 inside = floor((place - tile * DRAPE_TILE_STEP + 1.0) * 256.0 + 0.5) / 256.0;
    return textureLod(drape_tiles, vec3((corner + inside) / (4.0 * DRAPE_TILE_SIDE), slot >> 4),
                      0.0);
}

vec4 tap_drape(vec2 at, float level)
{
    vec2 folded = drape_wrap == 0   ? fract(at)
                  : drape_wrap == 1 ? at
                                    : 1.0 - abs(mod(at, 2.0) - 1.0);
    vec2 texels = clamp(vec2(folded.x, 1.0 - folded.y), 0.0, 0.9999998) * drape_levels.xy;
    level = clamp(level, 0.0, drape_levels.z);
    vec4 finer = tap_level(texels, int(level));
    return mix(finer, tap_level(texels, int(ceil(level))), fract(level));
}
#else
uniform sampler2D drape;

vec2 drape_size()
{
    return vec2(textureSize(drape, 0));
}

vec4 tap_drape(vec2 at, float level)
{
    return textureLod(drape, at, level);
}
#endif

#ifdef MOST_TAPS
// Anisotropic filtering, after McCormack and others, "Feline: Fast Elliptical Lines for Anisotropic
// Texture Mapping" (1999): weighted trilinear taps along the major axis of the pixel's footprint.
// In pixels: how far the taps span, and how wide each is. More is softer, with less moire.
const float REACH = 1.6, WIDTH = 1.2;

vec4 fetch_drape(vec2 at, vec2 one_axis, vec2 other_axis, float pixel)
{
    vec2 size = drape_size();
    vec2 across = one_axis * size;
    vec2 up = other_axis * size;
    // The footprint's axes, in texels, are the eigenvectors of this symmetric matrix.
    vec2 diagonal = across * across + up * up;
    float skew = across.x * across.y + up.x * up.y;
    float mean = (diagonal.x + diagonal.y) / 2.0;
    float apart = length(vec2(diagonal.x - mean, skew));
    float major = sqrt(mean + apart);
    // No tap is under a texel wide, and a texel that fills its pixel stays as it is.
    float minor = 1.0 + WIDTH * max(sqrt(max(mean - apart, 0.0)) - 1.0, 0.0);
#ifdef STREAMED
    minor = max(minor, finest_texel(pixel));
#endif
    vec2 axis = diagonal.x > diagonal.y ? vec2(diagonal.x - mean + apart, skew)
                                        : vec2(skew, diagonal.y - mean + apart);

    float span = REACH * max(major - minor, 0.0);
    float taps = min(ceil(span / minor + 0.9), float(MOST_TAPS));
    float spacing = span / max(taps - 1.0, 1.0);
    float level = log2(max(minor, spacing));
    vec2 stride = axis * (spacing / (length(axis) + 1e-9)) / size;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    float tap = (1.0 - taps) / 2.0;
    do {
        float weight = taps * taps - 3.5 * tap * tap;
        sum += weight * tap_drape(at + tap * stride, level);
        total += weight;
    } while (++tap < taps / 2.0);
    return sum / total;
}
#elif defined(STREAMED)
vec4 fetch_drape(vec2 at, vec2 one_axis, vec2 other_axis, float pixel)
{
    float major = max(length(one_axis * drape_size()), length(other_axis * drape_size()));
    return tap_drape(at, log2(max(major, finest_texel(pixel))));
}
#else
vec4 fetch_drape(vec2 at, vec2 one_axis, vec2 other_axis, float pixel)
{
    return textureGrad(drape, at, one_axis, other_axis);
}
#endif
#endif
