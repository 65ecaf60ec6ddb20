/* Netpbm's PGM and PPM, in text or binary, and PFM. */
#include "io/raster/raster.h"

#include "base/c_locale.h"
#include "base/memory.h"

#include <ctype.h>

enum { LONGEST_WORD = 32 };

typedef struct pnm_input {
    relief_reader *reader;
    relief_byte_stream stream;
} pnm_input;

/* A comment counts as the line end that closes it. */
static int next_letter(pnm_input *in)
{
    int letter = relief_next_byte(&in->stream);
    if (letter == '#')
        while (letter != '\n' && letter != '\r' && letter >= 0)
            letter = relief_next_byte(&in->stream);
    return letter;
}

/* Takes the one space after it too. Runs in the C locale. */
static bool read_number(pnm_input *in, double *number)
{
    int letter = next_letter(in);
    while (isspace(letter))
        letter = next_letter(in);
    char word[LONGEST_WORD + 1];
    size_t length = 0;
    for (; letter >= 0 && !isspace(letter) && length < LONGEST_WORD; letter = next_letter(in))
        word[length++] = (char)letter;
    word[length] = '\0';
    char *end = NULL;
    *number = strtod(word, &end);
    if (length == 0)
        return relief_reader_cut_short(in->reader);
    return (end == word + length && length < LONGEST_WORD) ||
           relief_reader_damaged(in->reader, "PGM", "a number is not one");
}

static bool read_whole(pnm_input *in, double least, double most, double *number)
{
    return read_number(in, number) &&
           ((*number >= least && *number <= most && *number == floor(*number)) ||
            relief_reader_damaged(in->reader, "PGM", "a number is out of range"));
}

static bool read_text_rows(pnm_input *in)
{
    relief_reader *reader = in->reader;
    const relief_raster *raster = &reader->raster;
    size_t count = (size_t)raster->width * (size_t)raster->channels;
    void *samples = relief_job_allocate(in->reader->job, count, sizeof(uint16_t), reader->error);
    bool done = samples != NULL;
    for (int row = 0; done && row < reader->wanted.row + reader->wanted.height; row++) {
        done = relief_reader_progress(reader, row);
        double value = 0;
        for (size_t k = 0; k < count && done && (done = read_whole(in, 0, raster->white, &value));
             k++) {
            if (raster->type == RELIEF_SAMPLE_U8)
                ((uint8_t *)samples)[k] = (uint8_t)value;
            else
                ((uint16_t *)samples)[k] = (uint16_t)value;
        }
        if (done)
            relief_reader_put(reader, 0, row, (int)raster->width, 1, samples);
    }
    relief_free(samples);
    return done;
}

static bool decode(pnm_input *in)
{
    relief_reader *reader = in->reader;
    relief_next_byte(&in->stream);
    int kind = relief_next_byte(&in->stream);
    bool floats = kind == 'f' || kind == 'F';
    bool color = kind == '3' || kind == '6' || kind == 'F';
    double width = 0;
    double height = 0;
    double last = 0; /* White, or for floats a number whose sign gives the byte order. */
    if (!read_whole(in, 0, 1e15, &width) || !read_whole(in, 0, 1e15, &height) ||
        !(floats ? read_number(in, &last) : read_whole(in, 1, UINT16_MAX, &last)))
        return false;
    relief_raster raster = relief_raster_of(floats  ? "PFM"
                                            : color ? "PPM"
                                                    : "PGM",
                                            (int64_t)width, (int64_t)height, color ? 3 : 1,
                                            floats             ? RELIEF_SAMPLE_F32
                                            : last > UINT8_MAX ? RELIEF_SAMPLE_U16
                                                               : RELIEF_SAMPLE_U8);
    raster.white = floats ? 0 : last;
    raster.flip_rows = floats;
    if (!relief_reader_begin(reader, &raster))
        return false;
    if (kind == '2' || kind == '3')
        return read_text_rows(in);
    uint64_t start = in->stream.cursor.offset - (in->stream.end - in->stream.next);
    uint64_t bytes = (uint64_t)(raster.width * raster.height) * relief_raster_pixel_bytes(&raster);
    if (start + bytes > reader->source->size)
        return relief_reader_cut_short(reader);
    /* Programs on Windows may end the header with CR LF, where the format allows one byte. */
    uint8_t ending[2] = {0};
    relief_source_read(reader->source, start - 1, ending, 2);
    bool crlf = ending[0] == '\r' && ending[1] == '\n' && start + bytes < reader->source->size;
    return relief_reader_put_plain(reader, start + crlf, last > 0);
}

bool relief_pnm_decode(relief_reader *reader)
{
    pnm_input in = {.reader = reader, .stream = {.cursor = {reader->source, 0}}};
    locale_t locale = relief_c_locale_enter();
    bool done = decode(&in);
    relief_c_locale_leave(locale);
    return done;
}
