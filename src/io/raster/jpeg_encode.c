#include "io/raster/encode.h"
#include "io/raster/jpeg_errors.h"

#include "base/memory.h"

enum { QUALITY = 92, ROWS_PER_REPORT = 64 };

typedef struct jpeg_output {
    struct jpeg_compress_struct jpeg;
    relief_jpeg_errors errors;
    void *scratch;
} jpeg_output;

static bool write_image(jpeg_output *out, const relief_rows *rows, FILE *stream,
                        relief_error *error)
{
    struct jpeg_compress_struct *jpeg = &out->jpeg;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = (JDIMENSION)rows->width;
    jpeg->image_height = (JDIMENSION)rows->height;
    jpeg->input_components = rows->channels;
    jpeg->in_color_space = rows->channels == 1   ? JCS_GRAYSCALE
                           : rows->channels == 3 ? JCS_RGB
                                                 : JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    /* Color at full resolution: a normal map's channels are not colors. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (int row = 0; row < rows->height; row++) {
        if (row % ROWS_PER_REPORT == 0 &&
            !relief_job_progress(rows->job, "writing", (double)row / rows->height, error))
            return false;
        if (!relief_rows_prepare(rows, row, row + 1, error))
            return false;
        JSAMPROW pixels = (JSAMPROW)rows->fetch(rows, row, out->scratch);
        jpeg_write_scanlines(jpeg, &pixels, 1);
    }
    jpeg_finish_compress(jpeg);
    return relief_job_progress(rows->job, "writing", 1, error);
}

static bool encode(jpeg_output *out, const relief_rows *rows, FILE *stream, relief_error *error)
{
    if (!setjmp(out->errors.escape))
        return write_image(out, rows, stream, error);
    int code = out->errors.manager.msg_code;
    if (code == JERR_FILE_WRITE)
        return relief_fail_writing(error);
    return relief_fail(error, code == JERR_OUT_OF_MEMORY ? RELIEF_ERROR_MEMORY : RELIEF_ERROR_LIMIT,
                       "%s", out->errors.message);
}

bool relief_jpeg_encode(const relief_rows *rows, relief_output *output, relief_error *error)
{
    jpeg_output out = {.scratch =
                           relief_job_allocate(rows->job, relief_rows_stride(rows), 1, error)};
    out.jpeg.err = relief_jpeg_catch(&out.errors);
    bool done = out.scratch && encode(&out, rows, output->stream, error);
    jpeg_destroy_compress(&out.jpeg);
    relief_free(out.scratch);
    return done;
}
