// The fitted look, as high/look_block.c fills it in.

// A repeating image on the map.
struct Laid {
    vec4 phase; // Copies from its start to the anchor, along x, y and z; its layer in the array.
    vec4 scale; // Copies a metre along x and y; metres a texel of its source; texels a metre here.
};

// A margin: see relief_rule. Its weights are for the inputs' first four and last two.
struct Margin {
    vec4 first;
    vec4 last; // Then the low and the high end.
};

struct Detail {
    Laid laid;
    vec4 amounts; // Tone, hue, bump.
};

struct Material {
    vec4 colors[2]; // The first ends with the mottle, the second with the last detail's texel.
    Margin variety;
    vec4 texels; // Of the first four details. One that is missing is huge.
    // An image has its two copies and their blotches here. The first two amounts are its mean and
    // disguise, then its size.
    Detail details[5];
};

struct Rule {
    Margin limits[3], scatter;
    vec4 gains; // Of the limits; then the spread.
};

layout(std140) uniform Look
{
    Material materials[8];
    Rule rules[8];
    Detail noises[20]; // Ten for each input, with the weight first among the amounts.
    Laid ripples[3];
    vec4 steepening[23];
    vec4 row_scales[33]; // At even steps from south to north: the cell over the true one.
    vec4 belt;           // The tree line, 1 over the metres to the snow line, and the pole.
    vec4 shore;          // The water's level, the depth unit, the shore's reach; 1 on an island.
    vec4 deep_sea;       // Its color; then the emphasis of slopes.
    vec4 blend_color;
};
