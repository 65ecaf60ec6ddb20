#include "io/raster/metadata.h"

#include <relief/terrain.h>

#include "base/c_locale.h"
#include "base/memory.h"
#include "base/random.h"
#include "io/raster/raw_layout.h"

#include <endian.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { VERSION = 1, PIECES = 256, PIECE_WORDS = 256 };

static bool add(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static json_t *to_json(const relief_metadata *data)
{
    const relief_place *place = &data->place;
    json_t *object =
        json_pack("{si si si s[ff]}", RELIEF_METADATA_KEY, VERSION, "width", data->width, "height",
                  data->height, "cell", data->cell[0], data->cell[1]);
    bool done = object != NULL;
    if (done && !isnan(data->range[0]))
        done = add(object, "range", json_pack("[ff]", data->range[0], data->range[1]));
    if (done && !isnan(data->nodata))
        done = add(object, "nodata", json_real(data->nodata));
    if (done && place->step_x > 0)
        done = add(object, "origin", json_pack("[ff]", place->x, place->y)) &&
               add(object, "step", json_pack("[ff]", place->step_x, place->step_y));
    if (done && place->crs)
        done = add(object, "crs", json_string(place->crs));
    if (done && data->true_cell)
        done = add(object, "true_cell", json_true());
    if (done && data->assumed_range[0] != data->assumed_range[1])
        done = add(object, "assumed_range",
                   json_pack("[ff]", data->assumed_range[0], data->assumed_range[1]));
    if (done && data->raw_type >= 0)
        done = add(object, "type", json_string(relief_raw_type_name(data->raw_type))) &&
               add(object, "south_first", json_boolean(data->south_first)) &&
               add(object, "fingerprint", json_string(data->fingerprint));
    if (!done)
        json_decref(object);
    return done ? object : NULL;
}

char *relief_metadata_format(const relief_metadata *metadata, relief_error *error)
{
    const size_t flags = JSON_ENSURE_ASCII;
    locale_t locale = relief_c_locale_enter();
    json_t *object = to_json(metadata);
    size_t size = object ? json_dumpb(object, NULL, 0, flags) : 0;
    /* On the C heap, as text is. */
    char *text = size > 0 ? relief_allocate_zeroed(size + 1, 1, error) : NULL;
    if (!text || json_dumpb(object, text, size, flags) != size) {
        relief_fail_memory(error);
        relief_free(text);
        text = NULL;
    }
    json_decref(object);
    relief_c_locale_leave(locale);
    return text;
}

static bool refuse(relief_error *error, const char *cause)
{
    return relief_fail(error, RELIEF_ERROR_DATA, "%s", cause);
}

static bool from_json(json_t *object, relief_metadata *data, relief_error *error)
{
    json_int_t version = json_integer_value(json_object_get(object, RELIEF_METADATA_KEY));
    if (version != VERSION)
        return refuse(error, version > VERSION ? "written by a later version of relief"
                                               : "it lacks the format version, \"relief\": 1");
    relief_place *place = &data->place;
    json_int_t sides[2] = {0};
    const char *crs = NULL;
    const char *type = NULL;
    const char *fingerprint = "";
    int south_first = 0;
    int true_cell = 0;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0,
                       "{sI sI s[FF!] s?[FF!] s?F s?[FF!] s?[FF!] s?s s?s s?b s?s s?b s?[FF!]}",
                       "width", &sides[0], "height", &sides[1], "cell", &data->cell[0],
                       &data->cell[1], "range", &data->range[0], &data->range[1], "nodata",
                       &data->nodata, "origin", &place->x, &place->y, "step", &place->step_x,
                       &place->step_y, "crs", &crs, "type", &type, "south_first", &south_first,
                       "fingerprint", &fingerprint, "true_cell", &true_cell, "assumed_range",
                       &data->assumed_range[0], &data->assumed_range[1]) != 0)
        return refuse(error, fault.text);
    if (sides[0] < 1 || sides[1] < 1 || sides[0] > RELIEF_MAX_STREAMED_SIDE ||
        sides[1] > RELIEF_MAX_STREAMED_SIDE)
        return refuse(error, "\"width\" and \"height\" must be from 1 to 2097153");
    if (data->cell[0] <= 0 || data->cell[1] <= 0 || place->step_x < 0 || place->step_y < 0 ||
        (place->step_x > 0) != (place->step_y > 0))
        return refuse(error, "\"cell\" and \"step\" must be above zero");
    for (int k = 0; type && relief_raw_type_name(k); k++)
        if (strcmp(type, relief_raw_type_name(k)) == 0)
            data->raw_type = k;
    if (type && data->raw_type < 0)
        return refuse(error, "\"type\" is not a type of raw sample, such as u16le");
    data->width = (int)sides[0];
    data->height = (int)sides[1];
    data->south_first = south_first;
    data->true_cell = true_cell;
    snprintf(data->fingerprint, sizeof data->fingerprint, "%s", fingerprint);
    return !crs || (place->crs = relief_format(error, "%s", crs));
}

bool relief_metadata_parse(const char *text, relief_metadata *metadata, relief_error *error)
{
    *metadata = (relief_metadata){.range = {NAN, NAN}, .nodata = NAN, .raw_type = -1};
    json_error_t fault;
    locale_t locale = relief_c_locale_enter();
    json_t *object = json_loads(text, 0, &fault);
    relief_c_locale_leave(locale);
    bool done = object
                    ? from_json(object, metadata, error)
                    : relief_fail(error, RELIEF_ERROR_DATA, "line %d: %s", fault.line, fault.text);
    json_decref(object);
    return done;
}

void relief_metadata_fingerprint(const relief_source *source, char fingerprint[17])
{
    uint64_t hash = source->size;
    uint64_t words[PIECE_WORDS];
    uint64_t pace = source->size / PIECES > sizeof words ? source->size / PIECES : sizeof words;
    for (uint64_t offset = 0; offset < source->size; offset += pace) {
        memset(words, 0, sizeof words);
        relief_source_read(source, offset, words, sizeof words);
        for (size_t k = 0; k < PIECE_WORDS; k++) {
            hash ^= le64toh(words[k]);
            hash = relief_random_next(&hash);
        }
    }
    snprintf(fingerprint, 17, "%016" PRIx64, hash);
}
