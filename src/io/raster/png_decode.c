#include "io/raster/metadata.h"
#include "io/raster/raster.h"

#include "base/memory.h"

#include <png.h>
#include <string.h>

typedef struct png_input {
    relief_reader *reader;
    relief_cursor cursor;
    png_structp png;
    png_infop info;
    png_bytep row;
    bool plain;       /* Its rows hold the pixels as they are. */
    bool in_metadata; /* The last chunk that was read is relief's. */
    bool damaged_metadata;
    bool explained; /* The reader's error is set already. */
} png_input;

static void on_error(png_structp png, png_const_charp message)
{
    png_input *input = png_get_error_ptr(png);
    if (!input->explained)
        relief_reader_damaged(input->reader, "PNG", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    png_input *input = png_get_error_ptr(png);
    input->damaged_metadata |= input->in_metadata && strstr(message, "CRC error");
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_input *input = png_get_mem_ptr(png);
    void *block = relief_job_allocate(input->reader->job, size, 1, input->reader->error);
    input->explained |= !block;
    return block;
}

static void release(png_structp png, png_voidp block)
{
    (void)png;
    relief_free(block);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_input *input = png_get_io_ptr(png);
    if (relief_cursor_read(&input->cursor, bytes, size) == size) {
        /* Shorter reads are of a chunk's length, type or checksum. */
        if (size > 8)
            input->in_metadata = memmem(bytes, size < 32 ? size : 32, RELIEF_METADATA_KEY,
                                        strlen(RELIEF_METADATA_KEY));
        return;
    }
    input->explained = !relief_reader_cut_short(input->reader);
    png_error(png, "cut short");
}

static const char *find_metadata(const png_input *input)
{
    png_textp texts = NULL;
    int count = png_get_text(input->png, input->info, &texts, NULL);
    for (int k = 0; k < count; k++)
        if (strcmp(texts[k].key, RELIEF_METADATA_KEY) == 0)
            return texts[k].text;
    return NULL;
}

static bool read_header(png_input *input)
{
    png_structp png = input->png;
    png_infop info = input->info;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_read_fn(png, input, read_bytes);
    png_read_info(png, info);
    if (input->explained) /* libpng passes over a text chunk that it has no memory for. */
        return false;

    int color = png_get_color_type(png, info);
    int depth = png_get_bit_depth(png, info);
    png_color_16p clear = NULL;
    png_get_tRNS(png, info, NULL, NULL, &clear);
    bool keyed = png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    bool key_is_nodata =
        keyed && color == PNG_COLOR_TYPE_GRAY && depth >= 8 && input->reader->heights;
    int channels = (color & PNG_COLOR_MASK_COLOR ? 3 : 1) +
                   ((color & PNG_COLOR_MASK_ALPHA) || (keyed && !key_is_nodata));
    relief_raster raster =
        relief_raster_of("PNG", png_get_image_width(png, info), png_get_image_height(png, info),
                         channels, depth == 16 ? RELIEF_SAMPLE_U16 : RELIEF_SAMPLE_U8);
    input->plain = color != PNG_COLOR_TYPE_PALETTE && depth >= 8 && keyed == key_is_nodata;
    raster.metadata = find_metadata(input);
    if (input->damaged_metadata && input->reader->heights)
        return relief_reader_damaged(input->reader, "PNG",
                                     "the text chunk that holds its scale fails its checksum");
    if (key_is_nodata)
        raster.nodata = clear->gray;
    else
        png_set_expand(png);
    return relief_reader_begin(input->reader, &raster);
}

/* Each pass of an interlaced file comes as a small image of its own. */
static bool read_pass(png_input *input, int pass, bool interlaced)
{
    relief_reader *reader = input->reader;
    const relief_raster *raster = &reader->raster;
    int column = interlaced ? PNG_PASS_START_COL(pass) : 0;
    int step = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
    int count = ((int)raster->width - column + step - 1) / step;
    int row_step = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;
    int end = interlaced ? (int)raster->height : reader->wanted.row + reader->wanted.height;
    for (int row = interlaced ? PNG_PASS_START_ROW(pass) : 0; count > 0 && row < end;
         row += row_step) {
        if (!relief_reader_progress(reader, row))
            return false;
        png_read_row(input->png, input->row, NULL);
        if (raster->type == RELIEF_SAMPLE_U16 && !RELIEF_BIG_ENDIAN)
            RELIEF_PICK_KERNEL(reader->job, relief_samples_swap)
        (input->row, (size_t)count * (size_t)raster->channels, 2, input->row);
        relief_reader_put(reader, column, row, count, step, input->row);
    }
    return true;
}

static bool read_pixels(png_input *input)
{
    bool interlaced = png_get_interlace_type(input->png, input->info) != PNG_INTERLACE_NONE;
    if (input->plain && !interlaced) /* libpng has read that chunk's length and type. */
        return relief_png_put_rows(input->reader, input->cursor.offset - 8);
    png_read_update_info(input->png, input->info);
    input->row = relief_job_allocate(input->reader->job, png_get_rowbytes(input->png, input->info),
                                     1, input->reader->error);
    bool done = input->row != NULL;
    for (int pass = 0; done && pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        done = read_pass(input, pass, interlaced);
    return done;
}

static bool decode(png_input *input)
{
    if (setjmp(png_jmpbuf(input->png)))
        return false;
    return read_header(input) && (input->reader->wanted.height == 0 || read_pixels(input));
}

bool relief_png_decode(relief_reader *reader)
{
    png_input input = {.reader = reader, .cursor = {reader->source, 0}};
    input.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &input, on_error, on_warning,
                                         &input, allocate, release);
    input.info = png_create_info_struct(input.png);
    bool done = input.info && decode(&input);
    png_destroy_read_struct(&input.png, &input.info, NULL);
    relief_free(input.row);
    return done;
}
