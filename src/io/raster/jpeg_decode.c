#include "io/raster/jpeg_errors.h"
#include "io/raster/raster.h"

#include "base/memory.h"

#include <string.h>

enum { BUFFER_BYTES = 1 << 15, EXIF_MARKER = JPEG_APP0 + 1, ORIENTATION_TAG = 0x112 };

typedef struct jpeg_input {
    struct jpeg_source_mgr manager;
    struct jpeg_decompress_struct jpeg;
    relief_jpeg_errors errors;
    relief_reader *reader;
    relief_cursor cursor;
    JSAMPROW row;
    JOCTET buffer[BUFFER_BYTES];
} jpeg_input;

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static boolean refill(j_decompress_ptr jpeg)
{
    jpeg_input *input = (jpeg_input *)jpeg->src;
    input->manager.next_input_byte = input->buffer;
    input->manager.bytes_in_buffer =
        relief_cursor_read(&input->cursor, input->buffer, BUFFER_BYTES);
    if (input->manager.bytes_in_buffer == 0)
        ERREXIT(jpeg, JERR_INPUT_EOF);
    return TRUE;
}

static void skip(j_decompress_ptr jpeg, long count)
{
    jpeg_input *input = (jpeg_input *)jpeg->src;
    input->cursor.offset += (uint64_t)(count > 0 ? count : 0) - input->manager.bytes_in_buffer;
    input->manager.bytes_in_buffer = 0;
}

/* The unsigned number of `bytes` at `offset` in an EXIF block's TIFF structure; 0 past its end. */
static size_t exif_number(const JOCTET *tiff, size_t size, size_t offset, size_t bytes)
{
    size_t number = 0;
    for (size_t k = 0; k < bytes && offset + bytes <= size; k++)
        number = number << 8 | tiff[offset + (tiff[0] == 'M' ? k : bytes - 1 - k)];
    return number;
}

static int exif_orientation(const struct jpeg_decompress_struct *jpeg)
{
    static const char signature[6] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length < sizeof signature ||
            memcmp(marker->data, signature, sizeof signature) != 0)
            continue;
        const JOCTET *tiff = marker->data + sizeof signature;
        size_t size = marker->data_length - sizeof signature;
        size_t directory = exif_number(tiff, size, 4, 4);
        for (size_t k = 0; k < exif_number(tiff, size, directory, 2); k++)
            if (exif_number(tiff, size, directory + 2 + 12 * k, 2) == ORIENTATION_TAG)
                return (int)exif_number(tiff, size, directory + 10 + 12 * k, 2);
    }
    return 1;
}

/* Inks are stored inverted, as Adobe's programs began doing. */
static void cmyk_to_rgb(JSAMPROW row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        int paper = row[4 * i + 3];
        for (size_t c = 0; c < 3; c++)
            row[3 * i + c] = (JSAMPLE)((row[4 * i + c] * paper + 127) / 255);
    }
}

static bool read_image(jpeg_input *input)
{
    struct jpeg_decompress_struct *jpeg = &input->jpeg;
    relief_reader *reader = input->reader;
    jpeg_create_decompress(jpeg);
    jpeg->src = &input->manager;
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    bool inks = jpeg->out_color_space == JCS_CMYK;
    int channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (channels == 3 && !inks) {
        channels = reader->heights ? 3 : 4;
        jpeg->out_color_space = reader->heights ? JCS_RGB : JCS_EXT_RGBA;
    }
    relief_raster raster =
        relief_raster_of("JPEG", jpeg->image_width, jpeg->image_height, channels, RELIEF_SAMPLE_U8);
    relief_raster_orient(&raster, exif_orientation(jpeg));
    if (!relief_reader_begin(reader, &raster) ||
        !(input->row =
              relief_job_allocate(input->reader->job, jpeg->image_width, 4, reader->error)))
        return false;
    if (reader->wanted.height > 0)
        jpeg_start_decompress(jpeg);
    for (int row = 0; row < reader->wanted.row + reader->wanted.height; row++) {
        if (!relief_reader_progress(reader, row))
            return false;
        jpeg_read_scanlines(jpeg, &input->row, 1);
        if (inks)
            cmyk_to_rgb(input->row, jpeg->image_width);
        relief_reader_put(reader, 0, row, (int)raster.width, 1, input->row);
    }
    return true;
}

static bool decode(jpeg_input *input)
{
    if (!setjmp(input->errors.escape))
        return read_image(input);
    if (input->errors.manager.msg_code == JERR_OUT_OF_MEMORY)
        return relief_fail_memory(input->reader->error);
    return input->errors.manager.msg_code == JERR_INPUT_EOF
               ? relief_reader_cut_short(input->reader)
               : relief_reader_damaged(input->reader, "JPEG", input->errors.message);
}

bool relief_jpeg_decode(relief_reader *reader)
{
    jpeg_input input = {.manager = {.init_source = do_nothing,
                                    .fill_input_buffer = refill,
                                    .skip_input_data = skip,
                                    .resync_to_restart = jpeg_resync_to_restart,
                                    .term_source = do_nothing},
                        .reader = reader,
                        .cursor = {reader->source, 0}};
    input.jpeg.err = relief_jpeg_catch(&input.errors);
    bool done = decode(&input);
    jpeg_destroy_decompress(&input.jpeg);
    relief_free(input.row);
    return done;
}
