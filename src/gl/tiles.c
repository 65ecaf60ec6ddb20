#include "gl/tiles.h"

#include <relief/vec3.h>

#include "base/memory.h"
#include "base/scalar.h"
#include "gl/atmosphere.h"
#include "gl/program.h"

#include <stdio.h>
#include <string.h>

static const char ground_glsl[] = {
#include "ground.glsl.inc"
};

/* A software renderer spends a quarter of its time waiting for texels. So a layer of the atlas is
 * one cache line wide, and a tile is cut into strips that overlap by a texel and lie end to end:
 * the texels above and below are then the next in memory, which the processor reads ahead. A
 * layer's sides are powers of two, and it repeats, since llvmpipe then takes fewest steps. */
enum {
    LAYER_WIDTH = 16,
    LAYER_HEIGHT = 4096,
    STRIP_STEP = LAYER_WIDTH - 1,
    STRIPS_A_TILE = (RELIEF_TILE_SIDE - 2) / STRIP_STEP + 1,
    SLOT_HEIGHT = STRIPS_A_TILE * RELIEF_TILE_SIDE,
    TILES_A_LAYER = LAYER_HEIGHT / SLOT_HEIGHT,
    MOST_TILES = 16384
};

/* A level spans an octave, so texels are from half of this to all of it, in pixels. */
#define TEXEL_SCALE 1.4

void relief_tiles_reset(relief_tiles *tiles)
{
    relief_ground_destroy(tiles->ground);
    tiles->ground = NULL;
}

void relief_tiles_release(relief_tiles *tiles)
{
    relief_tiles_reset(tiles);
    relief_batches_release(&tiles->batches);
    glDeleteTextures(1, &tiles->atlas);
    glDeleteTextures(1, &tiles->pages);
    for (size_t k = 0; k < RELIEF_COUNT_OF(tiles->programs); k++)
        glDeleteProgram(tiles->programs[k]);
}

/* The atlas is on unit 0 and the page table on unit 1. Leaves that unit active. */
static void bind_texture(GLuint *texture, int unit)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    GLenum target = unit ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
    bool fresh = !*texture;
    if (fresh)
        glGenTextures(1, texture);
    glBindTexture(target, *texture);
    if (!fresh)
        return;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, unit ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, unit ? GL_NEAREST : GL_LINEAR);
}

static bool resize_atlas(void *context, int slots, relief_error *error)
{
    (void)context;
    glActiveTexture(GL_TEXTURE0);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, LAYER_WIDTH, LAYER_HEIGHT,
                 (slots + TILES_A_LAYER - 1) / TILES_A_LAYER, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return relief_gl_check("making room for the ground", error);
}

static void store_tile(void *context, int slot, const uint8_t *pixels)
{
    (void)context;
    enum { LAST = STRIPS_A_TILE - 1, LAST_WIDTH = RELIEF_TILE_SIDE - LAST * STRIP_STEP };
    const size_t texel = sizeof(uint32_t);
    uint32_t strips[STRIPS_A_TILE][RELIEF_TILE_SIDE][LAYER_WIDTH];
    memset(strips[LAST], 0, sizeof strips[LAST]);
    for (int row = 0; row < RELIEF_TILE_SIDE; row++, pixels += RELIEF_TILE_SIDE * texel) {
        for (int strip = 0; strip < LAST; strip++)
            memcpy(strips[strip][row], pixels + texel * STRIP_STEP * strip, LAYER_WIDTH * texel);
        memcpy(strips[LAST][row], pixels + texel * STRIP_STEP * LAST, LAST_WIDTH * texel);
    }
    glActiveTexture(GL_TEXTURE0);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, slot % TILES_A_LAYER * SLOT_HEIGHT,
                    slot / TILES_A_LAYER, LAYER_WIDTH, SLOT_HEIGHT, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    strips);
}

static void store_entry(void *context, int level, int column, int row, uint32_t entry)
{
    (void)context;
    glActiveTexture(GL_TEXTURE1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, column, level * RELIEF_PAGE_SIDE + row, 1, 1, GL_RED_INTEGER,
                    GL_INT, &entry);
}

static bool create_ground(relief_tiles *tiles, const relief_frame *frame, const relief_job *job,
                          relief_error *error)
{
    tiles->ground = relief_ground_create_on(frame->terrain, frame->given_look, job, error);
    if (!tiles->ground)
        return false;
    int rows = relief_ground_get_layout(tiles->ground).level_count * RELIEF_PAGE_SIDE;
    uint32_t *empty =
        relief_job_allocate_zeroed(job, (size_t)rows * RELIEF_PAGE_SIDE, sizeof *empty, error);
    if (!empty)
        return false;
    glActiveTexture(GL_TEXTURE1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, RELIEF_PAGE_SIDE, rows, 0, GL_RED_INTEGER, GL_INT,
                 empty);
    relief_free(empty);
    return true;
}

static GLuint *find_program(relief_tiles *tiles, const relief_frame *frame, int kind, char *defines,
                            size_t size)
{
    /* A pixel's centre may then lie far outside its triangle, and so outside that one's tiles. */
    if (tiles->multisampled)
        kind += LOOKUP_PAGES - kind % LOOKUPS;
    bool water = kind >= BATCH_EXACT && frame->view->eye.z >= frame->look->water;
    static const char *const lookups[LOOKUPS] = {"#define SINGLE_TILE\n", "#define QUAD\n",
                                                 "#define PAGES\n"};
    bool levels = frame->look->colors == RELIEF_COLORS_LEVELS;
    snprintf(defines, size, "%s#define SCALE %de-2\n%s%s%s%s", relief_frame_defines(frame),
             (int)lround(100 * TEXEL_SCALE), water ? "#define WATER\n" : "",
             lookups[kind % LOOKUPS], kind < BATCH_EXACT ? "#define VERTEX_FOG\n" : "",
             levels ? "#define LEVELS\n" : "");
    return &tiles->programs[levels | water << 1 | relief_frame_variant(frame) << 2 | kind << 4];
}

static bool compile(relief_tiles *tiles, const relief_frame *frame, int kind, relief_error *error)
{
    char defines[160];
    return relief_atmosphere_compile(find_program(tiles, frame, kind, defines, sizeof defines),
                                     defines, ground_glsl, error);
}

bool relief_tiles_prepare(relief_tiles *tiles, const relief_frame *frame, const relief_job *job,
                          bool *settled, relief_error *error)
{
    bind_texture(&tiles->atlas, 0);
    bind_texture(&tiles->pages, 1);
    int most_slots = relief_mini(TILES_A_LAYER * frame->driver->most_layers, MOST_TILES);
    relief_ground_frame wanted = {.view = frame->view,
                                  .mesh = frame->mesh,
                                  .scale = TEXEL_SCALE,
                                  .complete = frame->options->complete,
                                  .most_slots = most_slots,
                                  .resize = resize_atlas,
                                  .store_tile = store_tile,
                                  .store_entry = store_entry};
    bool done = false;
    bool ready = tiles->ground || create_ground(tiles, frame, job, error);
    ready = ready && relief_batches_reserve(&tiles->batches, frame->mesh, job, error);
    wanted.homes = tiles->batches.homes;
    if (!ready || !relief_ground_update(tiles->ground, &wanted, &done, job, error)) {
        relief_tiles_reset(tiles);
        return false;
    }
    glGetIntegerv(GL_SAMPLE_BUFFERS, &tiles->multisampled);
    relief_batches_sort(&tiles->batches, frame, tiles->ground);
    for (int kind = 0; kind < BATCH_KINDS; kind++)
        if (tiles->batches.counts[kind] > 0 && !compile(tiles, frame, kind, error))
            return false;
    *settled &= done;
    return true;
}

static void use_program(relief_tiles *tiles, const relief_frame *frame, int kind)
{
    GLuint program = *find_program(tiles, frame, kind, NULL, 0);
    relief_atmosphere_use(program, frame);
    bind_texture(&tiles->pages, 1);
    bind_texture(&tiles->atlas, 0);
    glUniform1i(glGetUniformLocation(program, "pages"), 1);

    const relief_field *field = relief_terrain_field(frame->terrain);
    const relief_view *view = frame->view;
    relief_ground_layout layout = relief_ground_get_layout(tiles->ground);
    double per_metre = 1 / (layout.texel * RELIEF_TILE_STEP);
    double width = relief_field_extent_x(field);
    double height = relief_field_extent_y(field);
    double tile_x = floor((relief_clamp(view->eye.x, 0, width) - layout.west) * per_metre);
    double tile_y = floor((relief_clamp(view->eye.y, 0, height) - layout.south) * per_metre);
    double x = -layout.west * per_metre - tile_x; /* The place of the map's south-west corner. */
    double y = -layout.south * per_metre - tile_y;
    glUniform3i(glGetUniformLocation(program, "paging"), (int)tile_x, (int)tile_y,
                layout.level_count - 1);
    glUniform3f(glGetUniformLocation(program, "placing"), (float)(x + view->eye.x * per_metre),
                (float)(y + view->eye.y * per_metre), (float)per_metre);
}

bool relief_tiles_draw(relief_tiles *tiles, const relief_frame *frame, relief_stream *stream,
                       relief_error *error)
{
    relief_batches_send(&tiles->batches, frame->mesh, stream);
    for (int kind = 0; kind < BATCH_KINDS; kind++) {
        if (tiles->batches.counts[kind] > 0) {
            use_program(tiles, frame, kind);
            if (!relief_batches_draw(&tiles->batches, frame, kind, error))
                return false;
        }
    }
    return true;
}
